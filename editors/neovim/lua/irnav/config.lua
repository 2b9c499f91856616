local M = {}

---@class irnav.Options
---@field cmd? string[] starts a daemon that speaks msgpack-RPC on its standard streams
---@field diagnostics? boolean whether each stage that is opened is verified
---@field fold_frames? boolean whether a node's source frames start folded
---@field mappings? boolean|table<string, string|false> false for none, or the key for each action to change
---@field max_parse_bytes? integer larger dumps are coloured by the daemon, not by tree-sitter
---@field picker? "select"|"window" by default, vim.ui.select if a plugin provides it
---@field source_map? string[] "THERE=HERE" for Python files that were elsewhere when the dump was written

---@type table<string, string[]>
local TYPES = {
  cmd = { "table" },
  diagnostics = { "boolean" },
  fold_frames = { "boolean" },
  mappings = { "boolean", "table" },
  max_parse_bytes = { "number" },
  picker = { "string" },
  source_map = { "table" },
}

---@type irnav.Options
local DEFAULTS = {
  diagnostics = true,
  fold_frames = true,
  mappings = true,
  max_parse_bytes = 4 * 1024 * 1024,
  source_map = {},
}

---@type irnav.Options
M.options = DEFAULTS

---Options that are misspelt or of the wrong type are reported and left at their defaults.
---@param given irnav.Options
function M.set(given)
  local options = vim.deepcopy(DEFAULTS)
  for name, value in pairs(given) do
    if not TYPES[name] then
      require("irnav.message").warn(("there is no option '%s'; see :help irnav-options"):format(name))
    elseif not vim.list_contains(TYPES[name], type(value)) then
      require("irnav.message").warn(("'%s' must be a %s"):format(name, table.concat(TYPES[name], " or ")))
    else
      options[name] = value
    end
  end
  M.options = options
end

M.set(vim.g.irnav or {})

return M
