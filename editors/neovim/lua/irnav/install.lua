-- Finds the program, the parser and the queries: where the user put them, else beside this plugin.
local config = require("irnav.config")

local M = {}

local plugin = vim.fn.fnamemodify(debug.getinfo(1, "S").source:sub(2), ":p:h:h:h")
local checkout = vim.fn.fnamemodify(plugin, ":h:h")

---@return string[]
function M.command()
  if config.options.cmd then
    return config.options.cmd
  end
  local candidates = { "irnav", plugin .. "/bin/irnav", checkout .. "/build/irnav" }
  for parent in vim.fs.parents(plugin) do
    if vim.fs.basename(parent) == "share" then
      table.insert(candidates, vim.fs.dirname(parent) .. "/bin/irnav")
    end
  end
  local program = vim.iter(candidates):find(function(candidate)
    return vim.fn.executable(candidate) == 1
  end)
  return { program or "irnav", "serve", "--stdio" }
end

---Runs the plugin managers' build step in a terminal, where sudo can ask for a password.
function M.build()
  local script = checkout .. "/scripts/setup-plugin"
  if vim.fn.executable(script) == 0 then
    require("irnav.message").warn("this copy of the plugin is not in a checkout, so there is nothing to build")
    return
  end
  vim.cmd("botright split | terminal " .. vim.fn.shellescape(script, true))
end

---@return string? path
function M.parser()
  local built = checkout .. "/build/parser/mindir.so"
  return vim.api.nvim_get_runtime_file("parser/mindir.*", false)[1] or (vim.uv.fs_stat(built) and built or nil)
end

---Makes the grammar and its queries known to Neovim.
---@return string? problem
function M.load_grammar()
  local parser = M.parser()
  if not parser then
    return "there is no parser/mindir.so on 'runtimepath'"
  end
  local has_queries = #vim.api.nvim_get_runtime_file("queries/mindir/highlights.scm", false) > 0
  if not has_queries and vim.uv.fs_stat(checkout .. "/queries/mindir") then
    vim.opt.runtimepath:append(checkout)
  end
  local ok, result = pcall(function()
    vim.treesitter.language.add("mindir", { path = parser })
    return vim.treesitter.query.get("mindir", "highlights")
  end)
  if not ok then
    return tostring(result)
  end
  return not result and "there is no queries/mindir/highlights.scm on 'runtimepath'" or nil
end

return M
