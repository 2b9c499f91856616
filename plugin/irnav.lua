if vim.fn.has("nvim-0.10") == 0 then
  vim.notify("irnav needs Neovim 0.10 or later", vim.log.levels.WARN)
  return
end
require("irnav").load()
