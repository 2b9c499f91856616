-- The public face of the plugin. Everything else is loaded when the first dump is opened.
local M = {}

---Registers file detection and :Irnav. plugin/irnav.lua and setup() both call it.
function M.load()
  if vim.g.loaded_irnav then
    return
  end
  vim.g.loaded_irnav = true
  local detect = require("irnav.detect")
  detect.register()

  local group = vim.api.nvim_create_augroup("irnav", {})
  vim.api.nvim_create_autocmd("BufReadCmd", {
    group = group,
    pattern = "irnav://*",
    nested = true,
    callback = function(event)
      require("irnav.compact").read(event.buf)
    end,
  })
  vim.api.nvim_create_autocmd("FileType", {
    group = group,
    pattern = { "mindir", "mlir", "json" },
    callback = function(event)
      if detect.is_dump(event.buf) then
        require("irnav.buffer").attach(event.buf)
      end
    end,
  })

  vim.api.nvim_create_user_command("Irnav", function(command)
    require("irnav.command").run_line(command.args)
  end, {
    desc = "Navigate compiler IR dumps",
    nargs = "*",
    complete = function(lead, line, column)
      return require("irnav.command").complete(lead, line:sub(1, column))
    end,
  })
end

---Optional: the plugin works without it.
---@param options? irnav.Options
function M.setup(options)
  require("irnav.config").set(options or {})
  M.load()
end

---The stage in the current window, and any work in progress. Empty outside dumps.
---@return string
function M.statusline()
  return vim.b.irnav_dump and require("irnav.statusline").text() or ""
end

---Whether a buffer is too large for tree-sitter, and gets its colours from the daemon.
---@param buf integer
---@return boolean
function M.is_large(buf)
  local bytes = vim.api.nvim_buf_get_offset(buf, vim.api.nvim_buf_line_count(buf))
  return bytes > require("irnav.config").options.max_parse_bytes
end

return M
