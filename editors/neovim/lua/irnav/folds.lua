-- Folds each node's source frames, which are most of a dump's lines. It never parses the file.
local config = require("irnav.config")

local M = {}

local FRAME = [[^ *# \+\%(- \|inlined:\)\=In file ]]
local FOLD_TEXT = [[repeat(' ', indent(v:foldstart)) . '# ' . (v:foldend - v:foldstart + 1) . ' frames']]
local frame = vim.regex(FRAME)

---In a large dump, only the frames around the window's lines are folded, each once.
local function fold_frames_in_sight()
  local done = vim.w.irnav_folded ---@type {buf: integer, first: integer}?
  local row, last = math.max(vim.fn.line("w0") - 200, 1), math.min(vim.fn.line("w0") + 3000, vim.fn.line("$"))
  if done and done.buf == vim.fn.bufnr() and done.first <= row and row <= done.first + 1000 then
    return
  end
  vim.w.irnav_folded = { buf = vim.fn.bufnr(), first = row }
  ---@param line integer
  ---@return boolean
  local function is_frame(line)
    return line >= 1 and line <= vim.fn.line("$") and frame:match_line(0, line - 1) ~= nil
  end
  while is_frame(row - 1) do
    row = row - 1
  end
  while row <= last do
    local first = row
    while is_frame(row) do
      row = row + 1
    end
    if row - first > 1 and vim.fn.foldlevel(first) == 0 then
      vim.cmd(("%d,%dfold"):format(first, row - 1))
    end
    row = row + 1
  end
end

---@param is_large boolean
local function set_up_window(is_large)
  local options = vim.wo[0][0]
  if is_large then
    -- Any other method looks at every line first, and a tree-sitter 'foldexpr' parses the whole file.
    options.foldmethod, options.foldexpr = "manual", "0"
  end
  if not config.options.fold_frames then
    return
  end
  options.foldtext = FOLD_TEXT
  vim.opt_local.fillchars:append({ fold = " " })
  if is_large then
    vim.w.irnav_folded = nil
    fold_frames_in_sight()
  elseif not vim.wo.foldexpr:find(FRAME, 1, true) then -- else keep the folds that the user has opened
    options.foldmethod, options.foldexpr, options.foldlevel = "expr", ("getline(v:lnum) =~# '%s'"):format(FRAME), 0
  end
end

---@param buf integer a MindSpore dump
function M.start(buf)
  local is_large = require("irnav").is_large(buf)
  local group = vim.api.nvim_create_augroup("irnav.folds", { clear = false })
  vim.api.nvim_clear_autocmds({ group = group, buffer = buf })
  local function set_up()
    set_up_window(is_large)
  end
  -- BufWinEnter comes after the FileType autocommands in which other plugins choose their own folding.
  vim.api.nvim_create_autocmd("BufWinEnter", { group = group, buffer = buf, callback = set_up })
  if is_large and config.options.fold_frames then
    vim.api.nvim_create_autocmd({ "CursorMoved", "WinScrolled" }, {
      group = group,
      buffer = buf,
      callback = function()
        if vim.api.nvim_get_current_buf() == buf and vim.wo.foldmethod == "manual" then
          fold_frames_in_sight()
        end
      end,
    })
  end
  vim.api.nvim_buf_call(buf, set_up)
end

return M
