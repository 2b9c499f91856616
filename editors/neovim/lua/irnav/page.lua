-- A buffer that shows an answer as the daemon rendered it: coloured lines that lead to places.
local message = require("irnav.message")
local paint = require("irnav.paint")
local task = require("irnav.task")

local M = {}

---@class irnav.Page
---@field lines irnav.Line[]
---@field origin? integer the window that its places open in; without one, its own

local pages = {} ---@type table<integer, irnav.Page>

---@param buf integer
---@return irnav.Page?
function M.of(buf)
  return pages[buf]
end

---@param text string
---@param kind string
---@return irnav.Line
function M.note(text, kind)
  text = message.plain(text)
  return { text = text, spans = { { 0, #text, kind } } }
end

---The folder that holds all these stages.
---@param stages irnav.Stage[]
---@return string?
function M.root_of(stages)
  local root = stages[1] and vim.fs.dirname(stages[1].path)
  for _, stage in ipairs(stages) do
    while root ~= "/" and not vim.startswith(stage.path, root .. "/") do
      root = vim.fs.dirname(root)
    end
  end
  return root
end

---A method's answer as text, followed by its warnings.
---@async
---@param method string
---@param arguments table
---@param near? string a file or folder that paths are shown relative to
---@param width? integer of the window, which no line will exceed unless one word does
---@return irnav.Line[]
function M.render(method, arguments, near, width)
  local base = near and (vim.fn.isdirectory(near) == 1 and near or vim.fs.dirname(near))
  local rendered = task.ask("render", { method = method, arguments = arguments, base = base, width = width })
  for _, warning in ipairs(rendered.warnings or {}) do
    table.insert(rendered.lines, M.note("warning: " .. warning, "warning"))
  end
  return rendered.lines
end

---@param lines irnav.Line[]
---@return string[]
function M.texts(lines)
  return vim.tbl_map(function(line)
    return line.text
  end, lines)
end

---@param buf integer
---@param lines irnav.Line[]
---@param origin? integer
function M.fill(buf, lines, origin)
  if not pages[buf] then
    vim.api.nvim_create_autocmd("BufUnload", {
      buffer = buf,
      once = true,
      callback = function()
        pages[buf] = nil
      end,
    })
  end
  pages[buf] = { lines = lines, origin = origin }
  vim.bo[buf].modeline = false
  vim.bo[buf].undolevels = -1
  vim.bo[buf].modifiable = true
  vim.api.nvim_buf_set_lines(buf, 0, -1, false, M.texts(lines))
  vim.bo[buf].modifiable = false
  paint.set_painter(buf, function(first, last)
    for row = first, math.min(last, #lines) do
      for _, span in ipairs(lines[row].spans) do
        paint.span(buf, row, span[1], span[2], span[3])
      end
    end
  end)
end

---Pages are tables with line numbers of their own. What is too wide wraps, so that nothing is out of sight.
---@param win integer
function M.dress(win)
  local options = {
    wrap = true,
    linebreak = true,
    foldenable = false,
    number = false,
    relativenumber = false,
    spell = false,
    list = false,
  }
  options.statuscolumn, options.foldcolumn = "", "0"
  for name, value in pairs(options) do
    vim.api.nvim_set_option_value(name, value, { scope = "local", win = win })
  end
  vim.api.nvim_set_option_value("cursorline", true, { scope = "local", win = win })
end

return M
