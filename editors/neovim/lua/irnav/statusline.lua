-- The stage's name for a status line. A redraw never waits: the name appears when the daemon has answered.
local message = require("irnav.message")
local task = require("irnav.task")
local view = require("irnav.view")

local M = {}

local labels = {} ---@type table<string, {line: integer, text: string}[]> by path; a log holds many stages
local is_fresh = {} ---@type table<string, true>

---@async
---@param path string
local function fetch(path)
  local stages = task.ask("stages", { path = path, quick = true }) ---@type irnav.Stage[]
  ---@param stage irnav.Stage
  ---@return string
  local function track_of(stage)
    return ("%s %d %s"):format(stage.rank or "", stage.compilation, stage.track)
  end
  local totals, positions = vim.defaulttable(function()
    return 0
  end), {}
  for index, stage in ipairs(stages) do
    totals[track_of(stage)] = totals[track_of(stage)] + (stage.view and 0 or 1)
    positions[index], labels[stage.path], is_fresh[stage.path] = totals[track_of(stage)], {}, true
  end
  for index, stage in ipairs(stages) do
    local where = stage.view and stage.track
      or ("%s %d/%d"):format(stage.track, positions[index], totals[track_of(stage)])
    table.insert(labels[stage.path], { line = stage.line, text = ("%s [%s]"):format(stage.name, where) })
  end
  vim.cmd.redrawstatus({ bang = true })
end

---@return string
function M.text()
  local place = view.place(0)
  if not place then
    return ""
  end
  if not is_fresh[place.path] then
    is_fresh[place.path] = true
    ---@async
    task.background(function()
      fetch(place.path)
    end)
  end
  local text = ""
  for index, label in ipairs(labels[place.path] or {}) do
    text = (index == 1 or label.line <= place.line) and label.text or text
  end
  -- Status line plugins evaluate what they are given, and `%{…}` would run a name from the dump as code.
  return (message.plain(vim.trim(text .. " " .. (task.progress() or ""))):gsub("%%", "％"))
end

vim.api.nvim_create_autocmd("User", {
  group = vim.api.nvim_create_augroup("irnav.statusline", {}),
  pattern = "IrnavChanged",
  callback = function()
    is_fresh = {}
    vim.cmd.redrawstatus({ bang = true })
  end,
})

return M
