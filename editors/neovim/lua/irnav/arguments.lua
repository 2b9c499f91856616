-- Reads the words after `:Irnav METHOD` as the command line does, by the daemon's own table of arguments.
local daemon = require("irnav.daemon")
local task = require("irnav.task")

local M = {}

---@param name string
---@return irnav.Method?
function M.known_method(name)
  return vim.iter(daemon.methods):find(function(method)
    return method.name == name
  end)
end

---@async
---@param name string
---@return irnav.Method
function M.method(name)
  if #daemon.methods == 0 then
    daemon.methods = task.ask("commands", {})
  end
  return M.known_method(name) or task.fail(("there is no command '%s'; see :help :Irnav"):format(name))
end

---@param method irnav.Method
---@param name string
---@return string? type nil if the method has no such argument
function M.type_of(method, name)
  local argument = vim.iter(method.arguments):find(function(candidate)
    return candidate.name == name
  end)
  return argument and argument.type
end

---@param argument irnav.Argument
---@return string
function M.flag_of(argument)
  return "--" .. argument.name:gsub("_", "-")
end

---@param argument irnav.Argument
---@param text string
---@param before any its value so far
---@return any
local function convert(argument, text, before)
  if argument.type == "integer" then
    return tonumber(text) or text -- the daemon says what is wrong with it
  elseif argument.type == "strings" then
    return vim.list_extend(before or {}, { text })
  elseif argument.type == "path" and text ~= "" then
    return vim.fn.fnamemodify(text, ":p") -- the daemon does not follow :cd
  end
  return text
end

---@param method irnav.Method
---@param words string[]
---@return table arguments from the flags
---@return string[] rest the other words
function M.parse(method, words)
  local arguments, rest = {}, {}
  local unread = vim.iter(words)
  for word in unread do
    local flag, equals, value = word:match("^(%-%-[^=]+)(=?)(.*)$")
    local argument = vim.iter(method.arguments):find(function(candidate)
      return M.flag_of(candidate) == flag and candidate.name ~= "path"
    end)
    if word == "--" then
      return arguments, vim.list_extend(rest, unread:totable())
    elseif not flag then
      table.insert(rest, word)
    elseif not argument then
      task.fail(("%s has no flag %s"):format(method.name, flag))
    elseif argument.type == "flag" then
      arguments[argument.name] = true
    else
      if equals == "" and unread:peek() and not vim.startswith(unread:peek(), "--") then
        value = unread:next()
      end
      arguments[argument.name] = convert(argument, value, arguments[argument.name])
    end
  end
  return arguments, rest
end

return M
