-- Tells dumps from other files by their first lines. It runs before any daemon does, and on every start-up.
local M = {}

local LINES_TO_SEARCH = 500 -- a pasted dump can follow a log

local MINDIR_HEADINGS = {
  "^# ?IR entry%s*: @",
  "^subgraph @",
  "^subgraph attr:",
  "^funcgraph fg_%d",
  "^graph g_%d+%(",
  "^# %[No%.%d+%] ",
  "^# 1%.This file shows the parsed IR",
  "^# The following shows the last analyze fail",
}
-- An excerpt has no heading. LLVM's `%1 = add` and MLIR's `%1 = arith.addi` match neither of these.
local MINDIR_STATEMENTS = { "^%s*%%%d+%b() = ", "^%s*%%%d+ .*= %a*Primitive%a*::" }
local MLIR_BANNERS = { "^// %-%-%-%-%-// IR Dump ", "^// %*%*%* IR Dump " }
local PYPTO_KEYS = { '"entryhash"%s*:', '"func_magicname"%s*:' }

---@param buf integer
---@param patterns string[]
---@return boolean
local function holds(buf, patterns)
  for _, line in ipairs(vim.api.nvim_buf_get_lines(buf, 0, LINES_TO_SEARCH, false)) do
    local start = line:sub(1, 400):gsub("^\239\187\191", "") -- a BOM stays when the rest is not UTF-8
    for _, pattern in ipairs(patterns) do
      if start:find(pattern) then
        return true
      end
    end
  end
  return false
end

---@param path string
---@param buf? integer
---@return string? filetype
local function by_content(path, buf)
  if not buf or buf < 0 then
    return nil
  end
  local may_be_prose = path:find("%.txt$") or path:find("%.log$")
  if holds(buf, MINDIR_HEADINGS) or (not may_be_prose and holds(buf, MINDIR_STATEMENTS)) then
    return "mindir"
  end
  return holds(buf, MLIR_BANNERS) and "mlir" or nil
end

function M.register()
  -- Patterns, not extensions: when one returns nothing, Neovim's own rule for `.dat` still applies.
  local patterns = { [".+"] = { by_content, { priority = -math.huge } } }
  for _, extension in ipairs({ "ir", "dat", "txt", "log" }) do
    patterns[".+%." .. extension] = { by_content, { priority = 10 } }
  end
  vim.filetype.add({ pattern = patterns })
end

---Whether to attach. MLIR and JSON that people wrote themselves are left to other tools.
---@param buf integer
---@return boolean
function M.is_dump(buf)
  local filetype = vim.bo[buf].filetype
  return filetype == "mindir"
    or (filetype == "mlir" and holds(buf, MLIR_BANNERS))
    or (filetype == "json" and holds(buf, PYPTO_KEYS))
end

return M
