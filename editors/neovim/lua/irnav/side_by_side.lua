-- Two stages in a tab page of their own, with what changed marked and both cursors on the same node.
-- Either window can step to another stage or leave the compact view; the comparison follows.
local message = require("irnav.message")
local task = require("irnav.task")
local view = require("irnav.view")

local namespace = vim.api.nvim_create_namespace("irnav.side_by_side")

local NOTE_MARGIN = 6 -- the sign column and the arrow

local MARKS = {
  added = { sign_text = "+", sign_hl_group = "IrnavAdded", line_hl_group = "IrnavAddedLine" },
  removed = { sign_text = "-", sign_hl_group = "IrnavRemoved", line_hl_group = "IrnavRemovedLine" },
  changed = { sign_text = "~", sign_hl_group = "IrnavChanged", line_hl_group = "IrnavChangedLine" },
}

---@class irnav.Side
---@field win integer
---@field buf? integer the one that is marked
---@field stage? irnav.Stage
---@field counterparts table<integer, irnav.Place> by row, a place on the other side

---@class irnav.SideBySide
---@field private sides irnav.Side[] left and right
---@field private group integer
---@field private comparing? irnav.Task
local SideBySide = {}
SideBySide.__index = SideBySide

local current ---@type irnav.SideBySide?

---@async
---@param place irnav.Place
---@return irnav.Stage stage
---@return integer index in the order that they were dumped
local function stage_at(place)
  local found, index = { path = place.path, line = 1, name = "" }, 0
  for i, stage in ipairs(task.ask("stages", { path = place.path, quick = true })) do
    if stage.path == place.path and (index == 0 or stage.line <= place.line) then
      found, index = stage, i
    end
  end
  return found, index
end

---@param side irnav.Side
---@param node irnav.Place
---@param kind string
---@param notes? string[] lines that go below the node, where they cover nothing
local function mark(side, node, kind, notes)
  local options = vim.deepcopy(MARKS[kind])
  options.virt_lines = notes and vim.tbl_map(function(note)
    return { { note, "IrnavChanged" } }
  end, notes)
  vim.api.nvim_buf_set_extmark(side.buf, namespace, view.locate(side.buf, node) - 1, 0, options)
end

---The first folder of a path that the other path does not share, such as `rank_1`.
---@param path string
---@param other string
---@return string?
local function own_folder(path, other)
  local others = vim.split(vim.fs.dirname(other), "/")
  for depth, folder in ipairs(vim.split(vim.fs.dirname(path), "/")) do
    if folder ~= others[depth] then
      return folder
    end
  end
end

---Names the stage by what tells it from the other: its place in a log, its file, or its whole path.
---Where that is too wide, it gives the stage's own name.
---@param side irnav.Side
---@param other irnav.Side
---@param counts string
---@return boolean fits
local function set_title(side, other, counts)
  local path = side.stage.path
  local name = vim.fn.fnamemodify(path, vim.fs.dirname(path) == vim.fs.dirname(other.stage.path) and ":t" or ":~:.")
  if path == other.stage.path then
    name = ("%s:%d %s"):format(name, side.stage.line, side.stage.name)
  end
  local title, room = name .. "  " .. counts, vim.fn.winwidth(side.win) - 1
  if vim.api.nvim_strwidth(title) > room then
    title = vim.trim(("%s %s  %s"):format(own_folder(path, other.stage.path) or "", side.stage.name, counts))
  end
  vim.w[side.win].irnav_title = message.plain(title)
  vim.api.nvim_set_option_value("winbar", " %<%{w:irnav_title}", { scope = "local", win = side.win })
  vim.api.nvim_set_option_value("signcolumn", "yes:1", { scope = "local", win = side.win })
  return vim.api.nvim_strwidth(title) <= room
end

---@private
function SideBySide:clear()
  for _, side in ipairs(self.sides) do
    if side.buf and vim.api.nvim_buf_is_loaded(side.buf) then
      vim.api.nvim_buf_clear_namespace(side.buf, namespace, 0, -1)
    end
    side.buf, side.counterparts = nil, {}
  end
end

---@private
---@param diff table
function SideBySide:show(diff)
  local left, right = self.sides[1], self.sides[2]
  for _, node in ipairs(diff.removed) do
    mark(left, node, "removed")
  end
  for _, node in ipairs(diff.added) do
    mark(right, node, "added")
  end
  for _, change in ipairs(diff.changed) do
    local details = #change.details > 0 and change.details or change.what
    local notes, blanks = message.wrap(table.concat(details, "; "), vim.fn.winwidth(right.win) - NOTE_MARGIN), {}
    for row, note in ipairs(notes) do
      notes[row], blanks[row] = (row == 1 and "  ↳ " or "    ") .. note, ""
    end
    mark(left, change.from, "changed", blanks) -- keeps the two sides level
    mark(right, change.to, "changed", notes)
  end
  for _, pair in ipairs(diff.pairs) do
    local from = { path = left.stage.path, line = pair[1], column = pair[2] }
    local to = { path = right.stage.path, line = pair[3], column = pair[4] }
    local from_row, to_row = view.locate(left.buf, from), view.locate(right.buf, to)
    left.counterparts[from_row] = left.counterparts[from_row] or to
    right.counterparts[to_row] = right.counterparts[to_row] or from
  end
  local left_fits = set_title(left, right, ("-%d"):format(#diff.removed))
  local right_fits = set_title(right, left, ("+%d ~%d"):format(#diff.added, #diff.changed))
  if not (left_fits and right_fits) and vim.fn.winwidth(right.win) < vim.o.columns then
    vim.api.nvim_win_set_config(right.win, { split = "below", win = left.win }) -- each gets the whole width
  end
end

---@private
function SideBySide:compare()
  task.cancel(self.comparing)
  self:clear()
  ---@async
  self.comparing = task.run(function()
    for _, side in ipairs(self.sides) do
      local place = vim.b[vim.api.nvim_win_get_buf(side.win)].irnav_dump and view.place(side.win)
      if not place then
        return -- such as a Python file; the comparison is back when the dump is
      end
      side.stage = stage_at(place)
    end
    local diff = task.ask("diff", { from = self.sides[1].stage, to = self.sides[2].stage, pairs = true })
    for _, side in ipairs(self.sides) do
      side.buf = vim.api.nvim_win_get_buf(side.win)
    end
    self:show(diff)
    self:link_cursors()
  end)
end

---A node without a counterpart takes the other cursor to that of the nearest node above.
---@private
function SideBySide:link_cursors()
  for index, side in ipairs(self.sides) do
    if side.win == vim.api.nvim_get_current_win() and side.buf == vim.api.nvim_get_current_buf() then
      local row = vim.fn.line(".")
      while row > 1 and not side.counterparts[row] do
        row = row - 1
      end
      if side.counterparts[row] then
        local rows_below = vim.api.nvim_win_text_height(
          0,
          { start_row = row - 1, start_vcol = 0, end_row = vim.fn.line(".") - 1, end_vcol = 1 }
        ).all - 1
        view.move(self.sides[3 - index].win, side.counterparts[row], math.max(vim.fn.winline() - rows_below, 1))
      end
    end
  end
end

---@private
function SideBySide:stop()
  current = nil
  vim.api.nvim_del_augroup_by_id(self.group)
  task.cancel(self.comparing)
  self:clear()
  for _, side in ipairs(self.sides) do
    if vim.api.nvim_win_is_valid(side.win) then
      vim.api.nvim_win_call(side.win, function()
        vim.cmd("setlocal winbar< signcolumn<")
      end)
    end
  end
end

---@private
---@param win integer?
---@return boolean
function SideBySide:owns(win)
  return win == self.sides[1].win or win == self.sides[2].win
end

---@private
function SideBySide:add_autocommands()
  ---@param events string|string[]
  ---@param callback fun(event: {event: string, match: string, data: any})
  local function on(events, callback)
    vim.api.nvim_create_autocmd(events, { group = self.group, callback = callback })
  end
  on({ "CursorMoved", "WinScrolled" }, function()
    self:link_cursors()
  end)
  on("WinClosed", function(event)
    if self:owns(tonumber(event.match)) then
      self:stop()
    end
  end)
  on({ "BufWinEnter", "User" }, function(event)
    local is_redrawn = event.match == "IrnavViewFilled"
      and vim.iter(vim.fn.win_findbuf(event.data.buf)):any(function(win)
        return self:owns(win)
      end)
    if
      is_redrawn
      or event.match == "IrnavChanged"
      or (event.event ~= "User" and self:owns(vim.api.nvim_get_current_win()))
    then
      task.cancel(self.comparing)
      vim.schedule(function() -- once the cursor is in place: in a log, it says which stage is meant
        if current == self then
          self:compare()
        end
      end)
    end
  end)
end

---Goes to the next or previous run of marked lines.
---@param direction 1|-1
---@param count integer as many as there are, if fewer
function SideBySide.move_to_change(direction, count)
  local is_marked = {} ---@type table<integer, true>
  for _, extmark in ipairs(vim.api.nvim_buf_get_extmarks(0, namespace, 0, -1, {})) do
    is_marked[extmark[2] + 1] = true
  end
  local target ---@type integer?
  for row = vim.fn.line(".") + direction, direction > 0 and vim.fn.line("$") or 1, direction do
    if count > 0 and is_marked[row] and not is_marked[row - 1] then
      target, count = row, count - 1
    end
  end
  if target then
    vim.cmd(("normal! %dG"):format(target))
  else
    message.info(
      next(is_marked) and "no more changes on this side" or "nothing is marked here; see :help :Irnav-compare"
    )
  end
end

---Compares the cursor's stage with another; by default, with the last one that differs from it.
---@async
---@param other? irnav.Place
---@param at? irnav.Place instead of the cursor
function SideBySide.open(other, at)
  local is_still_here = view.watch_focus()
  local here = at or view.statement()
  other = other or require("irnav.stepping").stage_before(here)
  local is_other_later = vim.fs.dirname(other.path) == vim.fs.dirname(here.path)
    and select(2, stage_at(other)) > select(2, stage_at(here))
  local places = is_other_later and { here, other } or { other, here }
  local buffers = {}
  for index, place in ipairs(places) do
    buffers[index] = require("irnav.compact").buffer(place.path, math.floor((vim.o.columns - 1) / 2))
  end
  if not is_still_here() then
    return
  elseif current then
    current:stop()
  end

  vim.cmd("tab sbuffer " .. buffers[1])
  local wins = { vim.api.nvim_get_current_win(), vim.api.nvim_open_win(buffers[2], false, { split = "right" }) }
  local self = setmetatable({ sides = {}, group = vim.api.nvim_create_augroup("irnav.side_by_side", {}) }, SideBySide)
  for index, win in ipairs(wins) do
    self.sides[index] = { win = win, counterparts = {} }
    require("irnav.page").dress(win)
    view.move(win, places[index], math.floor(vim.api.nvim_win_get_height(win) / 2))
  end
  vim.api.nvim_set_current_win(wins[is_other_later and 1 or 2])
  current = self
  self:add_autocommands()
  self:compare()
end

return SideBySide
