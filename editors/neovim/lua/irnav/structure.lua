-- Text objects and motions over nodes and graphs. They come from the daemon's outline, so they work in every
-- format and at every size.
local daemon = require("irnav.daemon")
local message = require("irnav.message")
local view = require("irnav.view")

local M = {}

-- An operator needs its range before the mapping returns, so this is the one place that waits for the daemon.
local WAIT_MS = 1000
local NEARBY_LINES = 500

---@param arguments table
---@return irnav.Symbol[]
local function symbols(arguments)
  local answer, failure ---@type table?, string?
  local id = daemon.request({
    method = "outline",
    arguments = arguments,
    on_reply = function(problem, result)
      answer, failure = result, problem
    end,
  })
  vim.wait(WAIT_MS, function()
    return answer ~= nil or failure ~= nil
  end, 1)
  daemon.cancel(id)
  if not answer then
    message.warn(failure or "the daemon is still reading this file; try again")
  end
  return answer and answer.symbols or {}
end

---@return irnav.Place?
local function saved_place()
  if vim.bo.modified then
    message.warn("this buffer has unsaved changes, and answers come from the file: save it or undo them")
    return nil
  end
  return view.place(0)
end

---@param kind "node"|"graph"
---@param is_inner boolean
---@return integer? first
---@return integer? last
local function lines_of(kind, is_inner)
  local place = saved_place()
  if not place then
    return nil
  end
  local around = symbols({ path = place.path, first = place.line, last = place.line, graphs = kind == "graph" })
  local symbol = vim.iter(around):rev():find(function(candidate)
    return (candidate.kind == "graph") == (kind == "graph")
  end)
  if not symbol then
    return nil
  elseif not is_inner then
    return symbol.first_line, symbol.last_line
  elseif kind == "node" then
    return symbol.line, symbol.line
  end
  local first, last ---@type integer?, integer?
  for _, inside in ipairs(symbols({ path = place.path, first = symbol.line, last = symbol.last_line })) do
    if inside.kind == "node" and inside.line > symbol.line then
      first, last = first or inside.first_line, math.max(last or 0, inside.last_line)
    end
  end
  return first, last
end

---For an expression mapping: the keys that select the object's lines, or that cancel the operator.
---@param kind "node"|"graph"
---@param is_inner boolean
---@return string
function M.select(kind, is_inner)
  local first, last = lines_of(kind, is_inner)
  local is_operator = vim.startswith(vim.fn.mode(true), "no")
  if not first or not last then
    return is_operator and "<Esc>" or ""
  end
  local buf, path = vim.api.nvim_get_current_buf(), assert(view.place(0)).path
  local top = view.locate(buf, { path = path, line = first })
  local bottom = view.locate(buf, { path = path, line = last, column = 2 ^ 24 })
  return ("%s<Cmd>keepjumps normal! %dGV%dG<CR>"):format(is_operator and "" or "<Esc>", top, bottom)
end

---@param kind "node"|"graph"
---@param direction 1|-1
function M.move(kind, direction)
  local place, count = saved_place(), vim.v.count1
  if not place then
    return
  end
  local found = {} ---@type irnav.Symbol[]
  for _, reach in ipairs({ NEARBY_LINES, 2 ^ 30 }) do
    local far = math.max(place.line + direction * reach, 1)
    local range = { path = place.path, first = math.min(place.line, far), last = math.max(place.line, far) }
    range.graphs = kind == "graph"
    found = vim.tbl_filter(function(symbol)
      return symbol.kind == kind and (symbol.line - place.line) * direction > 0
    end, symbols(range))
    if #found >= count then
      break
    end
  end
  count = math.min(count, #found)
  if count > 0 then
    if kind == "graph" then
      vim.cmd("normal! m'")
    end
    view.move(0, found[direction > 0 and count or #found - count + 1])
  end
end

return M
