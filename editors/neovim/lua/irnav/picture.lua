-- Shows what `graph` and `memory` draw: SVG in the system's viewer, DOT in a buffer.
local message = require("irnav.message")
local task = require("irnav.task")

local M = {}

---@param lines string[]
local function open_svg(lines)
  local path = vim.fn.tempname() .. ".svg"
  vim.fn.writefile(lines, path)
  vim.ui.open(path) -- on a server there is no viewer, and the path is the answer
  message.info("drew " .. path)
end

---@async
---@param arguments table
function M.show(arguments)
  arguments.format = arguments.format or (vim.fn.executable("dot") == 1 and "svg" or "dot")
  local picture = task.ask("graph", arguments)
  local lines = vim.split(picture.text, "\n", { trimempty = true })
  if picture.format ~= "svg" then
    vim.cmd("botright new")
    vim.bo.buftype, vim.bo.bufhidden, vim.bo.modeline = "nofile", "wipe", false
    vim.api.nvim_buf_set_lines(0, 0, -1, false, lines)
    vim.bo.filetype = "dot"
    return
  end
  open_svg(lines)
end

---For a method whose text is SVG.
---@async
---@param method string
---@param arguments table
function M.show_rendered(method, arguments)
  open_svg(require("irnav.page").texts(task.ask("render", { method = method, arguments = arguments }).lines))
end

return M
