-- Makes a buffer that holds a dump navigable.
local colours = require("irnav.colours")
local folders = require("irnav.folders")
local mappings = require("irnav.mappings")

local M = {}

---@param buf integer
function M.attach(buf)
  vim.bo[buf].modeline = false -- a dump quotes other people's strings and comments
  if vim.bo[buf].filetype == "mindir" then
    colours.start(buf)
  end
  local path = vim.api.nvim_buf_get_name(buf)
  if path == "" or vim.bo[buf].buftype ~= "" then
    return -- such as another plugin's preview
  end
  if require("irnav").is_large(buf) then
    vim.bo[buf].swapfile = false
    vim.bo[buf].bufhidden = "unload" -- stepping would pile up gigabytes
  end
  folders.add(buf, path)
  if vim.bo[buf].filetype == "mindir" then
    require("irnav.folds").start(buf)
    require("irnav.findings").show(buf, path)
  end
  mappings.add(buf)
end

return M
