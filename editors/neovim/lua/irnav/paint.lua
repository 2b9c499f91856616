-- Colours a buffer block by block as it comes into view, so that its length costs nothing.
local M = {}

local BLOCK_LINES = 100
local BLOCKS_KEPT = 100

---The daemon's kinds of token, and what else the plugin colours.
local LINKS = {
  Variable = "@variable",
  Parameter = "@variable.parameter",
  Function = "@function.call",
  Keyword = "@keyword",
  Type = "@type",
  Number = "@number",
  String = "@string",
  Constant = "@constant",
  Property = "@property",
  Namespace = "@module",
  Comment = "@comment",
  Path = "Directory",
  Error = "DiagnosticError",
  Warning = "DiagnosticWarn",
  Heading = "Title",
  Added = "Added",
  Removed = "Removed",
  Changed = "Changed",
  AddedLine = "DiffAdd",
  RemovedLine = "DiffDelete",
  ChangedLine = "DiffChange",
}
for name, target in pairs(LINKS) do
  vim.api.nvim_set_hl(0, "Irnav" .. name, { link = target, default = true })
end

---@alias irnav.Painter fun(first: integer, last: integer) colours these lines, now or later

local namespace = vim.api.nvim_create_namespace("irnav.paint")
local buffers = {} ---@type table<integer, {painter: irnav.Painter, blocks: table<integer, true>}>

---Also starts afresh.
---@param buf integer
---@param painter irnav.Painter? nil to stop
function M.set_painter(buf, painter)
  buffers[buf] = painter and { painter = painter, blocks = {} }
  vim.api.nvim_buf_clear_namespace(buf, namespace, 0, -1)
end

---@param buf integer
---@param line integer from 1
---@param start integer bytes from 0
---@param finish integer
---@param kind string
function M.span(buf, line, start, finish, kind)
  local group = "Irnav" .. kind:gsub("^%l", string.upper)
  vim.api.nvim_buf_set_extmark(buf, namespace, line - 1, start, { end_col = finish, hl_group = group, strict = false })
end

vim.api.nvim_set_decoration_provider(namespace, {
  on_win = function(_, _, buf, top, bottom)
    if not buffers[buf] then
      return false
    end
    if vim.tbl_count(buffers[buf].blocks) > BLOCKS_KEPT then
      M.set_painter(buf, buffers[buf].painter)
    end
    local state = buffers[buf]
    local first = math.floor(top / BLOCK_LINES)
    -- With closed folds, a window can span the whole buffer.
    for block = first, math.min(math.floor(bottom / BLOCK_LINES), first + BLOCKS_KEPT / 4) do
      if not state.blocks[block] then
        state.blocks[block] = true
        state.painter(block * BLOCK_LINES + 1, (block + 1) * BLOCK_LINES)
      end
    end
    return false
  end,
})

vim.api.nvim_create_autocmd("BufUnload", {
  group = vim.api.nvim_create_augroup("irnav.paint", {}),
  callback = function(event)
    if buffers[event.buf] then
      M.set_painter(event.buf, nil)
    end
  end,
})

return M
