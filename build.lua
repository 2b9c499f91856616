-- lazy.nvim runs this file in a coroutine after each install and update, and shows what it yields.
-- A shell command in the plugin's spec would not do: lazy.nvim ends one after two minutes.
local root = vim.fn.fnamemodify(debug.getinfo(1, "S").source:sub(2), ":p:h")

local result ---@type vim.SystemCompleted?
vim.system({ root .. "/scripts/setup-plugin" }, { text = true }, function(completed)
  result = completed
end)
coroutine.yield("Looking for irnav, and building it if it is missing")
while not vim.wait(10, function()
  return result ~= nil
end) do
  coroutine.yield()
end
assert(result and result.code == 0, result and result.stderr)
coroutine.yield(vim.trim(result.stderr or ""))
