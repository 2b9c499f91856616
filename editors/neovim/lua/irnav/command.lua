-- :Irnav. Any method of the daemon is a subcommand whose answer becomes a list; those below do more.
local arguments = require("irnav.arguments")
local config = require("irnav.config")
local daemon = require("irnav.daemon")
local folders = require("irnav.folders")
local list = require("irnav.list")
local message = require("irnav.message")
local navigate = require("irnav.navigate")
local stepping = require("irnav.stepping")
local task = require("irnav.task")
local view = require("irnav.view")

local M = {}

-- For completion before the daemon has run.
local USUAL_METHODS = { "calls", "comm", "explain", "history", "ops", "outline", "scopes", "source", "trace" }
local STAGE_TAKERS = { "compare", "diff", "follow", "stage" }

---@return string
local function current_dump()
  local place = view.place(view.window())
  return vim.b.irnav_dump or folders.last_dump or (place and place.path) or task.fail("open a dump first")
end

---@async
---@param name string
---@param words string[]
---@return table
local function flags(name, words)
  return (arguments.parse(arguments.method(name), words))
end

-- These read a line as "only this stage of a log" or "only this graph", not as a node.
local IS_ABOUT_THE_STAGE = { comm = true, find = true, ops = true, outline = true, scopes = true, show = true }

---The flags, and a path or position from the words or else from the cursor.
---@async
---@param name string
---@param words string[]
---@return table
local function arguments_for(name, words)
  local method = arguments.method(name)
  local given, rest = arguments.parse(method, words)
  local takes = {} ---@type table<string, string>
  for _, argument in ipairs(method.arguments) do
    takes[argument.name] = argument.type
  end
  if #rest > (takes.path and 1 or 0) then
    task.fail(("%s does not know what to do with '%s'"):format(name, rest[#rest]))
  end
  if takes.map and not given.map then
    given.map = config.options.source_map
  end
  if rest[1] then
    given.path = vim.fn.fnamemodify(rest[1], ":p")
  elseif takes.path == "position" or (takes.path == "place" and not IS_ABOUT_THE_STAGE[name]) then
    given = vim.tbl_extend("force", given, view.cursor())
  elseif takes.path then
    local place = view.place(view.window())
    given.path = current_dump()
    given.line = takes.path == "place" and place and place.path == given.path and place.line or nil
  end
  return given
end

---@async
---@param words string[]
---@param usage string
---@return irnav.Place
local function stage_from(words, usage)
  return stepping.resolve(#words > 0 and table.concat(words, " ") or task.fail(usage), current_dump())
end

---@type table<string, async fun(words: string[])>
local commands = {
  compact = navigate.toggle_compact,
  definition = navigate.definition,
  python = navigate.python,
  restart = daemon.restart,
}

function commands.attach()
  require("irnav.buffer").attach(vim.api.nvim_get_current_buf())
end

function commands.cancel()
  message.info(task.cancel_all() and "cancelled" or "nothing is running")
end

---@async
function commands.compare(words)
  require("irnav.side_by_side").open(words[1] and stage_from(words, ""))
end

---@async
function commands.describe(words)
  navigate.hover(flags("describe", words))
end

---@async
function commands.diff(words)
  local given, names = arguments.parse(arguments.method("diff"), words)
  local sides = {}
  for index, name in ipairs(names) do
    local is_folder = vim.fn.isdirectory(vim.fn.fnamemodify(name, ":p")) == 1
    sides[index] = is_folder and vim.fn.fnamemodify(name, ":p") or stepping.resolve(name, current_dump())
  end
  if #sides < 2 then
    local here = view.statement()
    sides[1] = sides[1] or task.ask("previous_stage", here)[1] or task.fail("no earlier stage differs from this one")
    sides[2] = type(sides[1]) == "string" and vim.fs.dirname(here.path) or here
  end
  list.ask("diff", vim.tbl_extend("force", given, { from = sides[1], to = sides[2] }))
end

---In a Python buffer, finds the nodes of the cursor's line in the dump that was looked at last.
---@async
function commands.find(words)
  local place = view.place(0)
  if #words == 0 and place and not vim.b.irnav_dump and not vim.b.irnav_list then
    words = { "--source", ("%s:%d"):format(place.path, place.line) }
  end
  list.ask("find", arguments_for("find", words))
end

---@async
function commands.graph(words)
  require("irnav.picture").show(arguments_for("graph", words))
end

---@async
function commands.references(words)
  navigate.references(flags("references", words))
end

---@async
function commands.stage(words)
  stepping.go_to(stage_from(
    vim.tbl_filter(function(word)
      return word ~= "--to"
    end, words),
    "name a stage, or pick one with :Irnav stages"
  ))
end
commands.follow = commands.stage

function commands.stages(words)
  require("irnav.picker").open(vim.list_contains(words, "--all"))
end

for _, method in ipairs({ "next_stage", "previous_stage" }) do
  commands[method] = function(words)
    stepping.step(method, { adjacent = vim.list_contains(words, "--adjacent") }, 1)
  end
end

---@param words string[] the subcommand and its arguments
function M.run(words)
  local name = (words[1] or "stages"):gsub("-", "_")
  words = vim.list_slice(words, 2)
  ---@async
  task.run(function()
    if commands[name] then
      commands[name](words)
    else
      list.ask(name, arguments_for(name, words))
    end
  end)
end

---@return string[]
local function subcommands()
  local names = vim.list_extend(vim.tbl_keys(commands), USUAL_METHODS)
  for _, method in ipairs(daemon.methods) do
    table.insert(names, method.name ~= "render" and method.name or nil)
  end
  return vim.tbl_map(function(name)
    return (name:gsub("_", "-"))
  end, names)
end

---@param lead string the word being typed
---@param line string the command line up to the cursor
---@return string[]
function M.complete(lead, line)
  local name = line:match("Irn?a?v?%s+(%S+)%s")
  local candidates = {} ---@type string[]
  if not name then
    candidates = subcommands()
  elseif vim.startswith(lead, "-") then
    local method = arguments.known_method((name:gsub("-", "_")))
    for _, argument in ipairs(method and method.arguments or {}) do
      table.insert(candidates, not argument.required and arguments.flag_of(argument) or nil)
    end
    candidates = name == "stages" and { "--all" } or candidates
  elseif vim.list_contains(STAGE_TAKERS, name) and folders.last_dump and not lead:find("/") then
    for file in vim.fs.dir(vim.fs.dirname(folders.last_dump) or ".") do
      table.insert(candidates, file:find(lead, 1, true) and (file:gsub(" ", "\\ ")) or nil)
    end
    return vim.fn.sort(candidates)
  else
    return vim.fn.getcompletion(lead, "file")
  end
  return vim.fn.uniq(vim.fn.sort(vim.tbl_filter(function(candidate)
    return vim.startswith(candidate, lead)
  end, candidates))) --[[@as string[] ]]
end

return M
