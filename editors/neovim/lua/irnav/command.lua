-- :Irnav. Any method of the daemon is a subcommand whose answer becomes a list; those below do more.
local arguments = require("irnav.arguments")
local config = require("irnav.config")
local daemon = require("irnav.daemon")
local folders = require("irnav.folders")
local invocation = require("irnav.invocation")
local list = require("irnav.list")
local message = require("irnav.message")
local navigate = require("irnav.navigate")
local stepping = require("irnav.stepping")
local task = require("irnav.task")
local view = require("irnav.view")

local M = {}

-- For completion before the daemon has run.
local USUAL_METHODS = {
  "calls",
  "comm",
  "compilations",
  "explain",
  "history",
  "nonfinite",
  "ops",
  "outline",
  "overview",
  "profile",
  "scopes",
  "shapes",
  "source",
  "trace",
  "verify",
}
local STAGE_TAKERS = { "compare", "diff", "follow", "stage" }

local POSITION = { name = "path", type = "position", required = true }

---@param name string
---@return irnav.Argument
local function flag(name)
  return { name = name, type = "flag", required = false }
end

---Where a command's words are not just those of the method of its name.
---@type table<string, irnav.Syntax>
local SYNTAX = {
  annotate = { arguments = { { name = "path", type = "path", required = true } } },
  attach = { arguments = {} },
  build = { arguments = {} },
  cancel = { arguments = {} },
  compact = { arguments = { { name = "path", type = "place", required = true } } },
  compare = { arguments = { POSITION }, stages = 1 },
  diff = { stages = 2 },
  diverge = { stages = 2 },
  follow = { stages = 1 },
  hover = { arguments = { POSITION } },
  python = { arguments = { POSITION } },
  restart = { arguments = {} },
  stage = { method = "follow", stages = 1 },
  stages = {
    arguments = {
      { name = "path", type = "path", required = true },
      flag("all"),
      flag("changed"),
      flag("ends"),
      flag("quick"),
    },
  },
}

-- As keys, these do not first wait for the daemon's table of methods: the cursor might move meanwhile.
local READS_THE_CURSOR_AT_ONCE = { definition = true, describe = true, references = true }

-- These read a line as "only this stage of a log" or "only this graph", not as a node.
local IS_ABOUT_THE_STAGE =
  { comm = true, explain = true, find = true, memory = true, ops = true, outline = true, scopes = true, show = true }

---The flags, and a path or position from the words or else from the cursor.
---@async
---@param asked irnav.Invocation
---@return table
local function arguments_for(asked)
  local given, path_type = vim.deepcopy(asked.flags), arguments.type_of(asked.method, "path")
  if arguments.type_of(asked.method, "map") and not given.map then
    given.map = config.options.source_map
  end
  if path_type == "path" then
    given.path = invocation.dump(asked.at)
  elseif path_type == "place" and not asked.at and (view.folder() or vim.bo.filetype == "python") then
    given.path = invocation.dump()
  elseif
    asked.at
    or path_type == "position"
    or (path_type == "place" and not IS_ABOUT_THE_STAGE[asked.method.name])
  then
    given = vim.tbl_extend("force", given, asked.at or view.cursor())
  elseif path_type then
    local place = view.place(view.window())
    given.path = invocation.dump()
    given.line = place and place.path == given.path and place.line or nil
  end
  return given
end

---@async
---@param asked irnav.Invocation
---@return irnav.Place?
local function named_stage(asked)
  return asked.flags.to or (asked.stages[1] and stepping.resolve(asked.stages[1], invocation.dump(asked.at)))
end

---@type table<string, async fun(asked: irnav.Invocation)>
local commands = { build = require("irnav.install").build, restart = daemon.restart }

---@async
function commands.annotate(asked)
  require("irnav.annotate").toggle(asked.at and asked.at.path)
end

function commands.attach()
  require("irnav.buffer").attach(vim.api.nvim_get_current_buf())
end

function commands.cancel()
  message.info(task.cancel_all() and "cancelled" or "nothing is running")
end

---@async
function commands.compact(asked)
  navigate.toggle_compact(asked.at)
end

---@async
function commands.compare(asked)
  require("irnav.side_by_side").open(named_stage(asked), asked.at)
end

---@async
function commands.definition(asked)
  navigate.definition(asked.at)
end

---@async
function commands.describe(asked)
  navigate.hover(asked.flags, asked.at)
end

---@async
function commands.elsewhere(asked)
  require("irnav.choose").elsewhere(vim.tbl_extend("force", asked.at or view.statement(), asked.flags))
end

---@async
function commands.hover(asked)
  navigate.hover({ brief = true }, asked.at)
end

---@async
function commands.diff(asked)
  local sides = {}
  for index, name in ipairs(asked.stages) do
    local path = vim.fn.fnamemodify(name, ":p")
    sides[index] = vim.fn.isdirectory(path) == 1 and path or stepping.resolve(name, invocation.nearest_dump())
  end
  if #sides < 2 then
    local here = view.statement()
    sides[1] = sides[1] or stepping.stage_before(here)
    sides[2] = type(sides[1]) == "string" and vim.fs.dirname(here.path) or here
  end
  list.ask("diff", vim.tbl_extend("keep", asked.flags, { from = sides[1], to = sides[2] }))
end

---With one run, that is the good one, and the current one is compared with it.
---@async
function commands.diverge(asked)
  local good, bad = unpack(vim.tbl_map(function(name)
    return vim.fn.fnamemodify(name, ":p")
  end, asked.stages))
  if not good then
    task.fail("name the run that is right, as in :Irnav diverge ../good")
  end
  list.ask("diverge", vim.tbl_extend("keep", asked.flags, { from = good, to = bad or invocation.dump() }))
end

---In a Python buffer and with no flags, finds the nodes of the cursor's line.
---@async
function commands.find(asked)
  local place = view.place(0)
  if not next(asked.flags) and place and not vim.b.irnav_dump and not vim.b.irnav_list and not view.folder() then
    if not asked.at then
      require("irnav.python_line").list_nodes(place)
      return
    end
    asked.flags.source = ("%s:%d"):format(place.path, place.line)
  end
  list.ask("find", arguments_for(asked))
end

---@async
function commands.graph(asked)
  require("irnav.picture").show(arguments_for(asked))
end

---@async
function commands.memory(asked)
  local given = arguments_for(asked)
  if given.format == "svg" then
    require("irnav.picture").show_rendered("memory", given)
  else
    list.ask("memory", given)
  end
end

---@async
function commands.python(asked)
  navigate.python(asked.at)
end

---@async
function commands.references(asked)
  navigate.references(asked.flags, asked.at)
end

---@async
function commands.stage(asked)
  stepping.go_to(named_stage(asked) or task.fail("name a stage, or pick one with :Irnav stages"), asked.at)
end
commands.follow = commands.stage

---@async
function commands.stages(asked)
  local shows_all = asked.flags.all or false
  asked.flags.all = nil
  if next(asked.flags) then -- the picker chooses these itself
    list.ask("stages", arguments_for(asked))
    return
  end
  local is_in_dump = not asked.at and (vim.b.irnav_dump or vim.b.irnav_list) and view.place(0)
  local here = is_in_dump or { path = invocation.dump(asked.at), line = asked.at and asked.at.line or 1 }
  local node = asked.at and asked.at.line and asked.at or nil
  local choose, picker = require("irnav.choose"), config.options.picker
  if picker == "select" or (picker ~= "window" and choose.has_plugin()) then
    choose.stage(shows_all, here, node)
  else
    require("irnav.picker").open(shows_all, here, node)
  end
end

for _, method in ipairs({ "next_stage", "previous_stage", "next_change", "previous_change" }) do
  commands[method] = function(asked)
    stepping.step(method, asked.flags, 1, asked.at)
  end
end

---@param words string[] the subcommand and its arguments
function M.run(words)
  local name = (words[1] or (vim.bo.filetype == "python" and "find" or "stages")):gsub("-", "_")
  ---@async
  task.run(function()
    local syntax = #words < 2 and READS_THE_CURSOR_AT_ONCE[name] and { arguments = {} } or SYNTAX[name] or {}
    local asked = invocation.parse(name, vim.list_slice(words, 2), syntax)
    if commands[name] then
      commands[name](asked)
    else
      list.ask(name, arguments_for(asked))
    end
  end)
end

---@param line string what follows :Irnav
function M.run_line(line)
  local words = require("irnav.words").split(line)
  if words then
    M.run(words)
  else
    message.warn("a quote is not closed")
  end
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
