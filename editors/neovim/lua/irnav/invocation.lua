-- What the words after `:Irnav NAME` ask for. Every command gets its flags and its position from here.
local arguments = require("irnav.arguments")
local folders = require("irnav.folders")
local stepping = require("irnav.stepping")
local task = require("irnav.task")
local view = require("irnav.view")

local M = {}

---@class irnav.Invocation
---@field method irnav.Method
---@field flags table
---@field at? irnav.Place the position or path that was given; without one, the cursor is meant
---@field stages string[] names of stages

---@class irnav.Syntax
---@field method? string whose arguments the command takes, if not its namesake's
---@field arguments? irnav.Argument[] for a command that is no method
---@field stages? integer how many stages it may name, after any position

---@return string?
function M.nearest_dump()
  local place = view.place(view.window())
  local is_python = vim.bo[vim.api.nvim_win_get_buf(view.window())].filetype == "python"
  local own = place and (is_python and vim.fs.dirname(place.path) or place.path)
  return vim.b.irnav_dump or view.folder() or folders.last_dump or own
end

---The dump that a command is about.
---@param at? irnav.Place
---@return string
function M.dump(at)
  return at and at.path or M.nearest_dump() or task.fail("open a dump first")
end

---PATH[:LINE[:COLUMN]], from the current directory or else from the current dump's.
---@param word string
---@return irnav.Place
local function place_from(word)
  local file, line, column = word:match("^(.+):(%d+):(%d+)$")
  if not file then
    file, line = word:match("^(.+):(%d+)$")
  end
  if not file or vim.uv.fs_stat(word) then
    file, line, column = word, nil, nil
  end
  local path, near = vim.fn.fnamemodify(file, ":p"), M.nearest_dump()
  local beside = near and vim.fs.joinpath(vim.fn.isdirectory(near) == 1 and near or vim.fs.dirname(near), file)
  if beside and not vim.uv.fs_stat(path) and vim.uv.fs_stat(beside) then
    path = beside
  end
  return { path = vim.fs.normalize(path, { expand_env = false }), line = tonumber(line), column = tonumber(column) }
end

---@async
---@param name string
---@param words string[]
---@param syntax irnav.Syntax
---@return irnav.Invocation
function M.parse(name, words, syntax)
  local method = syntax.arguments and { name = name, arguments = syntax.arguments }
    or arguments.method(syntax.method or name)
  local flags, rest = arguments.parse(method, words)
  local path_type, stage_count = arguments.type_of(method, "path"), syntax.stages or 0
  local at ---@type irnav.Place?
  if path_type and #rest > (flags.to and 0 or stage_count) then
    at = place_from(table.remove(rest, 1))
    if path_type == "position" and not at.line then
      task.fail(("%s takes a position as FILE:LINE[:COL]"):format(name))
    end
  end
  if #rest > (flags.to and 0 or stage_count) then
    task.fail(("%s does not know what to do with '%s'"):format(name, rest[#rest]))
  end
  for _, argument in ipairs(method.arguments) do
    if argument.type == "stage" and flags[argument.name] then
      flags[argument.name] = stepping.resolve(flags[argument.name], M.dump(at))
    end
  end
  return { method = method, flags = flags, at = at, stages = rest }
end

return M
