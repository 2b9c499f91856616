-- Shows what `verify` finds in a dump as diagnostics.
local config = require("irnav.config")
local message = require("irnav.message")
local task = require("irnav.task")

local M = {}

local namespace = vim.api.nvim_create_namespace("irnav.findings")
local running = {} ---@type table<integer, irnav.Task> by buffer

---@class irnav.Finding
---@field line integer
---@field column integer
---@field rule string
---@field message string
---@field source? { path: string, line: integer }

---@param finding irnav.Finding
---@return vim.Diagnostic.Set
local function diagnostic_of(finding)
  local source = finding.source
  local origin = source and ("%s:%d: "):format(vim.fs.basename(source.path), source.line) or ""
  return {
    lnum = finding.line - 1,
    col = finding.column - 1,
    severity = vim.diagnostic.severity.ERROR,
    source = "irnav",
    code = finding.rule,
    message = message.plain(origin .. finding.message),
  }
end

---@param buf integer
---@param path string
function M.show(buf, path)
  if not config.options.diagnostics then
    return
  end
  task.cancel(running[buf])
  ---@async
  running[buf] = task.background(function()
    local findings = task.try("verify", { path = path }) or {} ---@type irnav.Finding[]
    running[buf] = nil
    if vim.api.nvim_buf_is_loaded(buf) then
      -- A language server that is attached too publishes the same findings.
      local is_served = #vim.lsp.get_clients({ bufnr = buf, name = "irnav" }) > 0
      vim.diagnostic.set(namespace, buf, is_served and {} or vim.tbl_map(diagnostic_of, findings))
    end
  end)
end

vim.api.nvim_create_autocmd("BufUnload", {
  group = vim.api.nvim_create_augroup("irnav.findings", {}),
  callback = function(event)
    task.cancel(running[event.buf])
    running[event.buf] = nil
  end,
})

return M
