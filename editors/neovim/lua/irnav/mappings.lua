-- The keys of dumps, compact views and lists. All are local to the buffer.
local config = require("irnav.config")

local M = {}

---@class irnav.Mapping
---@field key string
---@field help string
---@field run fun(): string?
---@field modes? string[]
---@field is_expression? boolean
---@field needs_dump? boolean so a list does not get it

---@param key string
---@param help string
---@param ... string the words after :Irnav
---@return irnav.Mapping
local function command(key, help, ...)
  local words = { ... }
  local function run()
    require("irnav.command").run(words)
  end
  return { key = key, help = help, run = run }
end

---@param key string
---@param help string
---@param method irnav.Step
---@param adjacent? boolean
---@return irnav.Mapping
local function step(key, help, method, adjacent)
  local function run()
    require("irnav.stepping").step(method, { adjacent = adjacent }, vim.v.count1)
  end
  return { key = key, help = help, run = run }
end

---@param key string
---@param help string
---@param kind "node"|"graph"|"change"
---@param direction 1|-1
---@return irnav.Mapping
local function motion(key, help, kind, direction)
  local function run()
    if kind ~= "change" then
      require("irnav.structure").move(kind --[[@as "node"|"graph"]], direction)
    elseif vim.wo.diff then
      vim.cmd("normal! " .. vim.v.count1 .. (direction > 0 and "]c" or "[c"))
    else
      require("irnav.side_by_side").move_to_change(direction, vim.v.count1)
    end
  end
  return { key = key, help = help, run = run, modes = { "n", "x", "o" }, needs_dump = true }
end

---@param key string
---@param help string
---@param kind "node"|"graph"
---@param is_inner boolean
---@return irnav.Mapping
local function object(key, help, kind, is_inner)
  local function run()
    return require("irnav.structure").select(kind, is_inner)
  end
  return { key = key, help = help, run = run, modes = { "o", "x" }, is_expression = true, needs_dump = true }
end

---@type table<string, irnav.Mapping>
local MAPPINGS = {
  definition = command("gd", "Go to the definition", "definition"),
  references = command("grr", "List the uses", "references"),
  describe = command("K", "Describe the node", "hover"),
  outline = command("gO", "Outline", "outline"),
  next_stage = step("]s", "Next stage that differs", "next_stage", false),
  previous_stage = step("[s", "Previous stage that differs", "previous_stage", false),
  next_adjacent_stage = step("]S", "Very next stage", "next_stage", true),
  previous_adjacent_stage = step("[S", "Very previous stage", "previous_stage", true),
  next_in_history = step("]h", "Next stage that changes this node", "next_change"),
  previous_in_history = step("[h", "Previous stage that changes this node", "previous_change"),
  elsewhere = command("<LocalLeader>r", "This node on another rank or in another run", "elsewhere"),
  stages = command("<LocalLeader>s", "Pick a stage", "stages"),
  compact = command("<LocalLeader>c", "Toggle the compact view", "compact"),
  compare = command("<LocalLeader>d", "Side by side with the previous stage", "compare"),
  history = command("<LocalLeader>h", "The node's history", "history"),
  trace = command("<LocalLeader>t", "Trace upstream", "trace"),
  python = command("<LocalLeader>p", "Go to the Python line", "python"),
  explain = command("<LocalLeader>e", "Explain the failure", "explain"),
  verify = command("<LocalLeader>v", "Check the shapes", "verify"),
  cancel = command("<C-c>", "Cancel what is running", "cancel"),
  next_node = motion("]n", "Next node", "node", 1),
  previous_node = motion("[n", "Previous node", "node", -1),
  next_graph = motion("]]", "Next graph", "graph", 1),
  previous_graph = motion("[[", "Previous graph", "graph", -1),
  next_change = motion("]c", "Next change", "change", 1),
  previous_change = motion("[c", "Previous change", "change", -1),
  a_node = object("an", "A node with its types and comments", "node", false),
  inner_node = object("in", "A node's own line", "node", true),
  a_graph = object("af", "A graph", "graph", false),
  inner_graph = object("if", "A graph's nodes", "graph", true),
}

---@return string[] names in the `mappings` option that are no action
function M.unknown_actions()
  local chosen = config.options.mappings
  return vim.tbl_filter(function(name)
    return not MAPPINGS[name]
  end, type(chosen) == "table" and vim.tbl_keys(chosen) or {})
end

---Leaves alone any key that the user or another plugin has mapped in this buffer.
---@param buf integer
function M.add(buf)
  local chosen = config.options.mappings
  if not chosen then
    return
  end
  vim.api.nvim_buf_call(buf, function()
    for name, mapping in pairs(MAPPINGS) do
      local key = mapping.key ---@type string|false
      if type(chosen) == "table" and chosen[name] ~= nil then
        key = chosen[name]
      end
      local applies = vim.b.irnav_dump or not mapping.needs_dump
      for _, mode in ipairs(mapping.modes or { "n" }) do
        if key and applies and vim.fn.maparg(key, mode, false, true).buffer ~= 1 then
          vim.keymap.set(mode, key, mapping.run, { buffer = buf, desc = mapping.help, expr = mapping.is_expression })
        end
      end
    end
  end)
end

return M
