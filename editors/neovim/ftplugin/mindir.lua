vim.bo.commentstring = "# %s"
vim.bo.comments = ":#"
vim.opt_local.iskeyword:append("%") -- so that * finds %14, not every 14
vim.opt_local.wrap = false -- type lines reach 100,000 characters
vim.b.undo_ftplugin = "setlocal commentstring< comments< iskeyword< wrap<"
