-- The compact view: a stage with one line for each node, as `irnav show` prints it. Every command works in it,
-- because each line knows its place in the file.
local folders = require("irnav.folders")
local page = require("irnav.page")
local task = require("irnav.task")

local M = {}

local PREFIX = "irnav://"
local SIGN_COLUMNS = 2
local SPARE_COLUMNS = 8 -- a window may grow by this much before the view is laid out anew
local READ_WAIT_MS = 2000

---@type table<string, {buf: integer, stamp: string, columns: integer, completing?: irnav.Task}> by path
local views = {}
local is_creating = false

---@param path string
---@return string
local function stamp_of(path)
  local stat = vim.uv.fs_stat(path)
  return stat and table.concat({ stat.ino, stat.size, stat.mtime.sec, stat.mtime.nsec }, " ") or ""
end

---@param buf integer
---@return boolean
function M.is_view(buf)
  return page.of(buf) ~= nil and vim.b[buf].irnav_dump ~= nil
end

---@param buf integer
---@param path string
local function prepare(buf, path)
  vim.bo[buf].buftype = "nowrite" -- a session would not read a "nofile" buffer again
  vim.bo[buf].bufhidden = "hide"
  vim.bo[buf].swapfile = false
  vim.bo[buf].filetype = "irnav"
  vim.bo[buf].iskeyword = "@,48-57,_,192-255,%"
  folders.add(buf, path)
  require("irnav.mappings").add(buf)
end

---@param path string
---@return integer buf
local function create(path)
  local buf = vim.fn.bufadd(PREFIX .. path)
  vim.bo[buf].swapfile = false
  is_creating = true
  vim.fn.bufload(buf)
  is_creating = false
  prepare(buf, path)
  return buf
end

---@param buf integer
---@param lines irnav.Line[]
local function fill(buf, lines)
  page.fill(buf, lines)
  vim.api.nvim_exec_autocmds("User", { pattern = "IrnavViewFilled", modeline = false, data = { buf = buf } })
end

---The view of a dump, made or brought up to date.
---@async
---@param path string
---@param columns integer of the window that it is for
---@return integer buf
function M.buffer(path, columns)
  local stamp = stamp_of(path)
  ---@return integer?
  local function existing()
    return views[path] and page.of(views[path].buf) and views[path].buf or nil
  end
  local spare = existing() and columns - views[path].columns or -1
  if spare < 0 or spare > SPARE_COLUMNS or views[path].stamp ~= stamp then
    local arguments = { path = path, width = math.max(columns - SIGN_COLUMNS, 1) }
    local lines = page.render("show", vim.tbl_extend("force", arguments, { quick = true }))
    local buf = existing() or create(path)
    task.cancel(views[path] and views[path].completing)
    views[path] = { buf = buf, stamp = stamp, columns = columns }
    fill(buf, lines)
    -- Source lines can take the reading of other stages, so they fill in afterwards.
    ---@async
    views[path].completing = task.background(function()
      local whole = page.render("show", arguments)
      if page.of(buf) and not vim.deep_equal(page.texts(whole), page.texts(lines)) then
        fill(buf, whole)
      end
    end)
  end
  return views[path].buf
end

---Fills a view that Neovim reads: for :edit, a session, or a jump back to one that was unloaded.
---@param buf integer
function M.read(buf)
  if is_creating then
    return
  end
  local path = vim.api.nvim_buf_get_name(buf):sub(#PREFIX + 1)
  prepare(buf, path)
  page.fill(buf, { page.note(path .. " has not been read", "comment") })
  views[path] = { buf = buf, stamp = "unread", columns = 0 }
  ---@async
  local reading = task.run(function()
    M.buffer(path, vim.fn.winwidth(0))
  end)
  vim.wait(READ_WAIT_MS, function() -- Neovim puts the cursor back as soon as this returns
    return not task.is_running(reading)
  end, 1)
end

---False where the daemon cut the view short before this place.
---@param buf integer
---@param place irnav.Place
---@return boolean
function M.reaches(buf, place)
  local lines = assert(page.of(buf)).lines
  local last = vim.iter(lines):rev():find(function(line)
    return line.location ~= nil
  end)
  local is_cut = vim.iter(lines):any(function(line)
    return line.location == nil and vim.startswith(line.text, "warning: the list is cut")
  end)
  return not is_cut or (last ~= nil and (place.line or 1) <= last.location.line)
end

---The row of the node at a place: the last that starts at or before it.
---@param buf integer
---@param place irnav.Place
---@return integer row
---@return integer offset of the node's name
function M.locate(buf, place)
  local lines = assert(page.of(buf)).lines
  ---@param row integer
  ---@return irnav.Place
  local function start_of(row)
    while row > 1 and not lines[row].location do
      row = row - 1
    end
    return lines[row].location or { path = place.path, line = 0 }
  end
  local low, high = 1, #lines
  while low < high do
    local middle = math.ceil((low + high) / 2)
    local start = start_of(middle)
    local is_before = start.line < place.line
      or (start.line == place.line and (start.column or 1) <= (place.column or 1))
    low, high = is_before and middle or low, is_before and high or middle - 1
  end
  if lines[low + 1] and start_of(low).line < place.line and start_of(low + 1).line == place.line then
    low = low + 1 -- the place is in the indentation before the name
  end
  while low > 1 and (not lines[low].location or vim.deep_equal(lines[low].location, lines[low - 1].location)) do
    low = low - 1
  end
  for _, span in ipairs(lines[low] and lines[low].spans or {}) do
    if span[1] > 0 and span[3] ~= "error" and span[3] ~= "warning" then -- past the line number and its mark
      return low, span[1]
    end
  end
  return low, 0
end

---Where the operand under the cursor stands in the file; else the row's own place.
---@async
---@param line irnav.Line
---@param offset integer
---@return irnav.Place?
function M.place_in(line, offset)
  local place = line.location
  local span = vim.iter(line.spans):find(function(candidate)
    return candidate[1] <= offset and offset < candidate[2]
  end)
  if not place or not span then
    return place
  end
  local word = line.text:sub(span[1] + 1, span[2])
  for _, row in ipairs(task.ask("show", { path = place.path, first = place.line, last = place.line })) do
    local is_this_row = row.line == place.line and row.column == place.column
    for _, operand in ipairs(is_this_row and vim.list_extend({ row.called }, row.operands) or {}) do
      if operand.text == word and operand.line then
        return { path = place.path, line = operand.line, column = operand.column }
      end
    end
  end
  return place
end

local group = vim.api.nvim_create_augroup("irnav.compact", {})

local refreshing = {} ---@type table<string, irnav.Task> by path

local function refresh_visible()
  local narrowest = {} ---@type table<string, integer> by path
  for _, win in ipairs(vim.api.nvim_tabpage_list_wins(0)) do
    local buf = vim.api.nvim_win_get_buf(win)
    if M.is_view(buf) then
      local path = vim.b[buf].irnav_dump
      narrowest[path] = math.min(narrowest[path] or math.huge, vim.api.nvim_win_get_width(win))
    end
  end
  for path, columns in pairs(narrowest) do
    task.cancel(refreshing[path])
    ---@async
    refreshing[path] = task.background(function()
      M.buffer(path, columns)
    end)
  end
end

vim.api.nvim_create_autocmd("User", { group = group, pattern = "IrnavChanged", callback = refresh_visible })
vim.api.nvim_create_autocmd(
  { "WinResized", "TabEnter" },
  { group = group, callback = vim.schedule_wrap(refresh_visible) }
)
vim.api.nvim_create_autocmd("BufWinEnter", {
  group = group,
  pattern = "irnav://*",
  callback = function()
    page.dress(vim.api.nvim_get_current_win())
    vim.schedule(refresh_visible) -- once the windows have their sizes
  end,
})

return M
