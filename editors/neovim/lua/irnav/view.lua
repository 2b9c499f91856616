-- Between windows and places: what the cursor is on, and how to show a place. A window holds a dump's text,
-- its compact view, or a list.
local columns = require("irnav.columns")
local compact = require("irnav.compact")
local folders = require("irnav.folders")
local message = require("irnav.message")
local page = require("irnav.page")
local task = require("irnav.task")

local M = {}

---The place of the cursor. In a page, that of its line.
---@param win integer
---@return irnav.Place?
function M.place(win)
  local buf = vim.api.nvim_win_get_buf(win)
  local row, offset = unpack(vim.api.nvim_win_get_cursor(win))
  local shown = page.of(buf)
  if not shown then
    local path = vim.api.nvim_buf_get_name(buf)
    local is_file = path ~= "" and vim.bo[buf].buftype == ""
    return is_file and { path = path, line = row, column = columns.to_file(buf, row, offset) } or nil
  end
  local location = shown.lines[row] and shown.lines[row].location
  if location then
    return { path = location.path, line = location.line, column = location.column }
  end
  return compact.is_view(buf) and { path = vim.b[buf].irnav_dump, line = 1 } or nil
end

---The folder that the current buffer lists, as those of netrw and oil.nvim do.
---@return string?
function M.folder()
  local path = vim.bo.filetype == "netrw" and vim.b.netrw_curdir or vim.api.nvim_buf_get_name(0):gsub("^%a+://", "")
  return vim.fn.isdirectory(path) == 1 and vim.fs.normalize(path, { expand_env = false }) or nil
end

---The position to ask the daemon about. Ends the task if there is none that the daemon would see alike.
---@async
---@return irnav.Place
function M.cursor()
  local buf = vim.api.nvim_get_current_buf()
  if vim.bo[buf].modified then
    task.fail("this buffer has unsaved changes, and answers come from the file: save it or undo them")
  end
  folders.reload_if_stale(buf)
  local place = M.place(0)
  if not place then
    task.fail(page.of(buf) and "this line leads nowhere" or "this buffer is not a file: save it first")
  elseif compact.is_view(buf) then
    local row, offset = unpack(vim.api.nvim_win_get_cursor(0))
    local line = assert(page.of(buf)).lines[row]
    place = line and compact.place_in(line, offset) or place
  end
  return vim.deepcopy(assert(place))
end

---The node whose statement the cursor is in, even if it happens to rest on an operand.
---@async
---@return irnav.Place
function M.statement()
  local own = page.of(vim.api.nvim_get_current_buf()) and M.place(0)
  if own then
    return own
  end
  local place = M.cursor()
  local defined = task.ask("definition", place)[1]
  if not defined or defined.line ~= place.line then -- else one of several names that the line defines
    place.column = nil
  end
  return place
end

---The window that places open in: from a list, the one that it was asked from.
---@return integer
function M.window()
  local shown = page.of(vim.api.nvim_get_current_buf())
  if not shown or not shown.origin then
    return vim.api.nvim_get_current_win()
  end
  if not vim.api.nvim_win_is_valid(shown.origin) then
    shown.origin = vim.api.nvim_open_win(vim.api.nvim_create_buf(false, true), false, { split = "above", win = -1 })
  end
  return shown.origin
end

---A check for when an answer arrives: if the user has gone elsewhere, it must not pull them back.
---@return fun(): boolean
function M.watch_focus()
  local win, buf = vim.api.nvim_get_current_win(), vim.api.nvim_get_current_buf()
  return function()
    return vim.api.nvim_get_current_win() == win and vim.api.nvim_get_current_buf() == buf
  end
end

---A path can come from a dump's text, and Neovim would run `term://…` or fetch `scp://…`.
---@param path string
---@return boolean
function M.can_open(path)
  local stat = vim.startswith(path, "/") and vim.uv.fs_stat(path)
  return stat and stat.type == "file" or false
end

---@param buf integer
---@param place irnav.Place
---@return integer row
---@return integer offset
function M.locate(buf, place)
  local line = math.max(place.line or 1, 1)
  if compact.is_view(buf) then
    return compact.locate(buf, { path = place.path, line = line, column = place.column })
  end
  line = math.min(line, vim.api.nvim_buf_line_count(buf))
  return line, columns.to_buffer(buf, line, math.max(place.column or 1, 1))
end

---Moves the cursor within the window's buffer.
---@param win integer
---@param place irnav.Place
---@param screen_row? integer where in the window the line should be
function M.move(win, place, screen_row)
  local row, offset = M.locate(vim.api.nvim_win_get_buf(win), place)
  vim.api.nvim_win_call(win, function()
    vim.api.nvim_win_set_cursor(win, { row, offset })
    vim.cmd("normal! zv")
    if screen_row then
      vim.fn.winrestview({ topline = math.max(row - screen_row + 1, 1), leftcol = 0 })
      for top = vim.fn.line("w0") + 1, row do -- notes and wrapped lines take rows too
        if vim.fn.winline() <= screen_row then
          break
        end
        vim.fn.winrestview({ topline = top, topfill = 0 })
        vim.fn.winrestview({ topfill = math.max(screen_row - vim.fn.winline(), 0) }) -- the note that went with it
      end
    end
  end)
end

---@async
---@param place irnav.Place
---@param as_compact boolean
---@param win integer
---@return integer
local function buffer_for(place, as_compact, win)
  if not M.can_open(place.path) then
    task.fail(("%s is not a file on this machine"):format(place.path))
  end
  local buf = as_compact and compact.buffer(place.path, vim.fn.winwidth(win))
  if buf and compact.reaches(buf, place) then
    return buf
  elseif buf then
    message.warn("this file has too many nodes for the compact view, which ends above this line")
  end
  return vim.fn.bufadd(place.path)
end

---Shows a place and enters the jump list. A window in the compact view stays in it, unless told otherwise.
---@async
---@param win integer
---@param place irnav.Place
---@param as_compact? boolean
function M.jump(win, place, as_compact)
  local from = vim.api.nvim_win_get_buf(win)
  if as_compact == nil and compact.is_view(from) then
    as_compact = M.can_open(place.path) and task.try("outline", { path = place.path, first = 1, last = 1 }) ~= nil
  end
  local buf = buffer_for(place, as_compact or false, win)
  if not vim.api.nvim_win_is_valid(win) then
    return
  end
  vim.api.nvim_set_current_win(win)
  vim.cmd("normal! m'")
  -- In another stage the node stays where the eye is.
  local screen_row = buf ~= from and vim.fn.winline() or nil
  if buf ~= from then
    vim.bo[buf].buflisted = not compact.is_view(buf)
    local ok, problem = pcall(vim.api.nvim_command, "silent keepjumps buffer " .. buf)
    if not ok and vim.api.nvim_get_current_buf() ~= buf then
      task.fail(tostring(problem))
    end
    folders.reload_if_stale(buf)
  end
  M.move(win, place, screen_row)
end

---Fills the quickfix list with those of the locations that can be opened.
---@param title string
---@param locations irnav.Location[]
function M.set_quickfix(title, locations)
  local buffers = {} ---@type table<string, integer|false>
  local items = {}
  for _, location in ipairs(locations) do
    if buffers[location.path] == nil then
      buffers[location.path] = M.can_open(location.path) and vim.fn.bufadd(location.path)
    end
    local buf, column = buffers[location.path], location.column
    if buf then
      if column and location.line and vim.api.nvim_buf_is_loaded(buf) then
        column = columns.to_buffer(buf, location.line, column) + 1
      end
      table.insert(
        items,
        { bufnr = buf, lnum = location.line, col = column, text = message.plain(location.text or "") }
      )
    end
  end
  vim.fn.setqflist({}, " ", { title = "irnav " .. title, items = items })
end

---@param title string
---@param locations irnav.Location[]
function M.open_quickfix(title, locations)
  M.set_quickfix(title, locations)
  vim.cmd("botright copen " .. math.max(math.min(#locations, 10), 3))
end

return M
