-- Moves to another stage with the cursor kept on the same node.
local message = require("irnav.message")
local task = require("irnav.task")
local view = require("irnav.view")

local M = {}

local queue = {} ---@type {method: string, arguments: table, at?: irnav.Place}[]
local stepper ---@type irnav.Task?

---@param matches irnav.Match[]
local function report(matches)
  local match = matches[1]
  local text = match.relation
  if match.relation == "candidate" then
    text = text .. " (not sure)"
  elseif match.what and #match.what > 0 then
    text = ("%s %s"):format(text, table.concat(match.what, ", "))
  end
  if #matches > 1 then
    view.set_quickfix("matches", matches)
    text = ("%s, 1 of %d (:cnext)"):format(text, #matches)
  end
  local is_doubtful = match.relation == "gone" or match.relation == "candidate"
  text = match.evidence and text .. " · " .. match.evidence or text
  -- The stage comes last: its name can fill the line, and the window shows it anyway.
  message.echo(text .. " · " .. (match.stage or vim.fs.basename(match.path)), is_doubtful and "WarningMsg" or nil)
end

---@async
---@param method string
---@param arguments table
---@param at? irnav.Place
---@return boolean has_moved
local function step(method, arguments, at)
  local is_still_here, win = view.watch_focus(), view.window()
  local matches = task.ask(method, vim.tbl_extend("force", at or view.statement(), arguments))
  if not is_still_here() then
    return false
  elseif #matches == 0 then
    local which = method == "next_stage" and "later" or "earlier"
    message.info(("there is no %s stage%s"):format(which, arguments.adjacent and "" or " that differs"))
    return false
  end
  view.jump(win, matches[1])
  report(matches)
  return true
end

---Keys that are typed faster than the daemon answers each start where the one before ended.
---@param method "next_stage"|"previous_stage"
---@param arguments table
---@param count integer
---@param at? irnav.Place instead of the cursor
function M.step(method, arguments, count, at)
  local is_idle = not task.is_running(stepper)
  if is_idle then
    queue = {}
  end
  for _ = 1, count do
    table.insert(queue, { method = method, arguments = arguments, at = at })
  end
  if is_idle then
    ---@async
    stepper = task.run(function()
      repeat
        local wanted = table.remove(queue, 1)
      until not wanted or not step(wanted.method, wanted.arguments, wanted.at)
    end)
  end
end

---Goes to the node's counterpart in a stage, or to the stage's start if it has none.
---@async
---@param stage irnav.Place
---@param at? irnav.Place instead of the cursor
function M.go_to(stage, at)
  local is_still_here, win = view.watch_focus(), view.window()
  local matches, problem ---@type irnav.Match[]?, string?
  if at or view.place(0) then
    matches, problem = task.try("follow", vim.tbl_extend("force", at or view.statement(), { to = stage }))
  end
  if not is_still_here() then
    return
  end
  view.jump(win, matches and matches[1] or stage)
  if matches and matches[1] then
    report(matches)
  else
    message.info(problem or "no node leads here, so this is the start of the stage")
  end
end

---The stage that a name means: a path, a file name, or a stage's name if only one has it.
---@async
---@param name string
---@param near? string a dump of the same run
---@return irnav.Place
function M.resolve(name, near)
  local file, line = name:match("^(.*):(%d+)$")
  file = vim.fs.normalize(file or name, { expand_env = false })
  local paths = { vim.fn.fnamemodify(file, ":p") }
  if near then
    table.insert(paths, 1, vim.fs.joinpath(vim.fs.dirname(near), file))
  end
  for _, path in ipairs(paths) do
    if vim.uv.fs_stat(path) then
      return { path = path, line = tonumber(line) or 1 }
    end
  end
  local named = vim.tbl_filter(function(stage)
    return vim.fs.basename(stage.path) == name or (stage.name == name and not stage.view)
  end, near and task.ask("stages", { path = near, quick = true }) or {})
  if #named ~= 1 then
    task.fail(
      #named == 0 and ("there is no stage '%s'"):format(name)
        or ("%d stages are called '%s': give the file's name"):format(#named, name)
    )
  end
  return { path = named[1].path, line = named[1].line }
end

return M
