-- The daemon counts bytes of the file. Neovim reads a file with invalid UTF-8 as Latin-1 or the like, and then
-- counts bytes of the converted text.
local M = {}

---@param buf integer
---@return string? encoding nil where both count alike
local function converted_from(buf)
  local encoding = vim.bo[buf].fileencoding
  return encoding ~= "" and not encoding:find("^utf") and not encoding:find("^ucs") and encoding or nil
end

---@param buf integer
---@param line integer
---@return string
local function text_of(buf, line)
  return vim.api.nvim_buf_get_lines(buf, line - 1, line, false)[1] or ""
end

---@param buf integer
---@param line integer
---@param offset integer in the buffer's line, from 0
---@return integer column in the file's line, from 1
function M.to_file(buf, line, offset)
  local encoding = converted_from(buf)
  local before = encoding and vim.iconv(text_of(buf, line):sub(1, offset), "utf-8", encoding)
  return (before and #before or offset) + 1
end

---@param buf integer
---@param line integer
---@param column integer in the file's line, from 1
---@return integer offset in the buffer's line, from 0
function M.to_buffer(buf, line, column)
  local encoding = converted_from(buf)
  local original = encoding and vim.iconv(text_of(buf, line), "utf-8", encoding)
  local before = encoding and original and vim.iconv(original:sub(1, column - 1), encoding, "utf-8")
  return before and #before or column - 1
end

return M
