-- Colours for a MindSpore dump: from tree-sitter, or from the daemon where parsing would freeze the editor.
local columns = require("irnav.columns")
local install = require("irnav.install")
local paint = require("irnav.paint")
local task = require("irnav.task")

local M = {}

---@param buf integer
local function paint_from_daemon(buf)
  paint.set_painter(buf, function(first, last)
    local tick = vim.b[buf].changedtick
    ---@return boolean
    local function shows_the_file()
      return vim.api.nvim_buf_is_loaded(buf) and vim.b[buf].changedtick == tick and not vim.bo[buf].modified
    end
    if not shows_the_file() then
      return
    end
    ---@async
    task.background(function()
      local tokens = task.ask("tokens", { path = vim.api.nvim_buf_get_name(buf), first = first, last = last })
      for _, token in ipairs(shows_the_file() and tokens or {}) do
        local start = columns.to_buffer(buf, token.line, token.column)
        paint.span(buf, token.line, start, columns.to_buffer(buf, token.line, token.column + token.length), token.kind)
      end
    end)
  end)
end

---Plugins for folds, scopes and indents parse any buffer whose language is installed. They all share the buffer's
---one parser, so this confines that parser to the first line.
---@param buf integer
local function keep_from_parsing(buf)
  if vim.fn.has("nvim-0.11") == 0 then
    return -- there, asking for the parser parses the file
  end
  local is_installed, parser = pcall(vim.treesitter.get_parser, buf, "mindir")
  if is_installed and parser then
    ---@diagnostic disable-next-line: invisible
    parser:set_included_regions({ { { 0, 0, 1, 0 } } })
  end
end

---@param buf integer
function M.start(buf)
  if not require("irnav").is_large(buf) and not install.load_grammar() then
    paint.set_painter(buf, nil)
    if not vim.treesitter.highlighter.active[buf] then
      vim.treesitter.start(buf, "mindir")
    end
    return
  end
  paint_from_daemon(buf)
  keep_from_parsing(buf)
  vim.schedule(function() -- after any other FileType autocommand that starts tree-sitter for every buffer
    if vim.treesitter.highlighter.active[buf] then
      vim.treesitter.stop(buf)
    end
  end)
end

return M
