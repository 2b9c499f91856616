-- Choices that go through vim.ui.select, which Telescope, fzf-lua and others take over.
local message = require("irnav.message")
local stepping = require("irnav.stepping")
local task = require("irnav.task")
local view = require("irnav.view")

local M = {}

---Whether a plugin has replaced Neovim's own numbered list.
---@return boolean
function M.has_plugin()
  return not debug.getinfo(vim.ui.select, "S").source:find("vim/ui%f[^%w_]")
end

---Runs `on_choice` as a task, in the window that the question came from.
---@generic T
---@param items T[]
---@param options {prompt: string, kind: string, format_item: fun(item: T): string}
---@param on_choice async fun(item: T)
local function select(items, options, on_choice)
  local origin, format = vim.api.nvim_get_current_win(), options.format_item
  options.format_item = function(item)
    return message.plain(format(item))
  end
  vim.ui.select(
    items,
    options,
    vim.schedule_wrap(function(item) -- once the picker's own window has closed
      if item and vim.api.nvim_win_is_valid(origin) then
        vim.api.nvim_set_current_win(origin)
        ---@async
        task.run(function()
          on_choice(item)
        end)
      end
    end)
  )
end

local IDLE_STAGES = { name = "… and the stages that change nothing" }

---The name comes first, so a narrow picker cuts the numbers off instead.
---@param stage irnav.Stage
---@return string
local function stage_label(stage)
  if stage == IDLE_STAGES then
    return stage.name
  end
  local parts = { ("%-34s"):format(stage.name), stage.track, stage.rank }
  table.insert(parts, stage.compilation > 0 and "compilation " .. stage.compilation or nil)
  table.insert(parts, stage.nodes and stage.nodes .. " nodes")
  for _, count in ipairs({ { "+", stage.added }, { "-", stage.removed }, { "~", stage.modified } }) do
    table.insert(parts, (count[2] or 0) > 0 and count[1] .. count[2] or nil)
  end
  return table.concat(parts, "  ")
end

---@async
---@param shows_all boolean
---@param here irnav.Place a dump or a folder
---@param at? irnav.Place the node to follow, if not the cursor's
function M.stage(shows_all, here, at)
  local is_still_here = view.watch_focus()
  local stages = task.ask("stages", { path = here.path, changed = not shows_all, ends = not shows_all })
  if #stages == 0 then
    task.fail("there are no stages in " .. here.path)
  elseif not is_still_here() then
    return
  end
  table.insert(stages, not shows_all and IDLE_STAGES or nil)
  local prompt = (shows_all and "All stages" or "Stages") .. " (+added -removed ~changed)"
  ---@async
  select(stages, { prompt = prompt, kind = "irnav.stage", format_item = stage_label }, function(stage)
    if stage == IDLE_STAGES then
      M.stage(true, here, at)
    else
      stepping.go_to({ path = stage.path, line = stage.line }, at)
    end
  end)
end

---@param match irnav.Match
---@return string
local function counterpart_label(match)
  local shape = match.shape and (" (%s)"):format(table.concat(match.shape, ", ")) or ""
  return ("%s  %s  %s%s"):format(match.where, match.relation, match.op or match.name or "", shape)
end

---Goes to this node on another rank or in another run, and asks which if there are several.
---@async
---@param arguments table
function M.elsewhere(arguments)
  local is_still_here, win = view.watch_focus(), view.window()
  local matches = task.ask("elsewhere", arguments) ---@type irnav.Match[]
  ---@async
  ---@param match irnav.Match
  local function go(match)
    view.jump(win, match)
    stepping.report({ match })
  end
  if not is_still_here() then
    return
  elseif #matches == 0 then
    task.fail("no node is here, or no other rank or run has its stage; name a run with :Irnav elsewhere --in")
  elseif #matches == 1 then
    go(matches[1])
  else
    local prompt = "This node on other ranks and in other runs"
    select(matches, { prompt = prompt, kind = "irnav.elsewhere", format_item = counterpart_label }, go)
  end
end

return M
