-- The compact view: a stage with one line for each node, as `irnav show` prints it. Every command works in it,
-- because each line knows its place in the file.
local folders = require("irnav.folders")
local page = require("irnav.page")
local task = require("irnav.task")

local M = {}

local views = {} ---@type table<string, {buf: integer, stamp: string}> by path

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

---@param path string
---@return integer buf
local function create(path)
  local buf = vim.fn.bufadd("irnav://" .. path)
  vim.bo[buf].buftype = "nofile"
  vim.bo[buf].bufhidden = "hide"
  vim.bo[buf].swapfile = false
  vim.fn.bufload(buf)
  vim.bo[buf].filetype = "irnav"
  vim.bo[buf].iskeyword = "@,48-57,_,192-255,%"
  folders.add(buf, path)
  require("irnav.mappings").add(buf)
  return buf
end

---The view of a dump, made or brought up to date.
---@async
---@param path string
---@return integer buf
function M.buffer(path)
  local stamp = stamp_of(path)
  ---@return integer?
  local function existing()
    return views[path] and page.of(views[path].buf) and views[path].buf or nil
  end
  if not existing() or views[path].stamp ~= stamp then
    local lines = page.render("show", { path = path })
    views[path] = { buf = existing() or create(path), stamp = stamp }
    page.fill(views[path].buf, lines)
  end
  return views[path].buf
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

local function refresh_visible()
  for path, view in pairs(views) do
    if page.of(view.buf) and vim.fn.bufwinid(view.buf) ~= -1 then
      ---@async
      task.background(function()
        M.buffer(path)
      end)
    end
  end
end

vim.api.nvim_create_autocmd("User", { group = group, pattern = "IrnavChanged", callback = refresh_visible })
vim.api.nvim_create_autocmd("BufWinEnter", {
  group = group,
  pattern = "irnav://*",
  callback = function()
    page.dress(vim.api.nvim_get_current_win())
    refresh_visible()
  end,
})

return M
