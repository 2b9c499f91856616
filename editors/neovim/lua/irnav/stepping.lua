-- Moves to another stage with the cursor kept on the same node.
local message = require("irnav.message")
local task = require("irnav.task")
local view = require("irnav.view")

local M = {}

local queue = {} ---@type {method: string, arguments: table, at?: irnav.Place}[]
local stepper ---@type irnav.Task?

local NO_STEP = {
  next_stage = "there is no later stage that differs",
  previous_stage = "there is no earlier stage that differs",
  next_change = "no later stage changes this node",
  previous_change = "no earlier stage changes this node",
}

---Says in one line how the first match relates to the node.
---@param matches irnav.Match[]
function M.report(matches)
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
  local reason = match.details and match.details[1] and table.concat(match.details, "; ") or match.evidence
  -- A line that is too long would wait for Enter. The reason gives way, and the stage's name stays whole.
  local stage = match.where or match.stage or vim.fs.basename(match.path)
  local room = vim.v.echospace - vim.api.nvim_strwidth(stage) - 3
  text = message.shorten(reason and text .. " · " .. reason or text, room >= 12 and room or vim.v.echospace)
  message.echo(room >= 12 and text .. " · " .. stage or text, is_doubtful and "WarningMsg" or nil)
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
    message.info(arguments.adjacent and NO_STEP[method]:gsub(" that differs", "") or NO_STEP[method])
    return false
  end
  view.jump(win, matches[1])
  M.report(matches)
  return true
end

---Keys that are typed faster than the daemon answers each start where the one before ended.
---@param method irnav.Step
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
  local has_node = at or ((vim.b.irnav_dump or vim.b.irnav_list) and view.place(0))
  if has_node then
    matches, problem = task.try("follow", vim.tbl_extend("force", at or view.statement(), { to = stage }))
  end
  if not is_still_here() then
    return
  end
  view.jump(win, matches and matches[1] or stage)
  if matches and matches[1] then
    M.report(matches)
  elseif has_node then
    message.info(problem or "no node leads here, so this is the start of the stage")
  end
end

---The stage that a diff compares this one with.
---@async
---@param place irnav.Place
---@return irnav.Place
function M.stage_before(place)
  local stage = task.ask("stage_before", place)[1] or task.fail("no earlier stage differs from this one")
  return { path = stage.path, line = stage.line }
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
    table.insert(paths, 1, vim.fs.joinpath(vim.fn.isdirectory(near) == 1 and near or vim.fs.dirname(near), file))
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
