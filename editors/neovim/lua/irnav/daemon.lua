-- The one daemon of this Neovim: started by the first request, and again after it dies.
local Connection = require("irnav.connection")
local install = require("irnav.install")
local message = require("irnav.message")

local M = {}

local PROTOCOL = 1
local METHODS_NEEDED = {
  "commands",
  "definition",
  "describe",
  "diff",
  "elsewhere",
  "follow",
  "next_change",
  "next_stage",
  "outline",
  "previous_stage",
  "references",
  "render",
  "show",
  "stage_before",
  "stages",
  "tokens",
}
-- A daemon that dies younger than this is not started again until somebody asks it something.
local HEALTHY_AFTER_MS = 2000

---@class irnav.Request
---@field method string
---@field arguments table
---@field on_reply fun(problem: string?, result: any)
---@field on_notification? fun(name: string, body: table) gets its `progress` and `warning`
---@field was_retried? boolean

local connection ---@type irnav.Connection?
local pending = {} ---@type table<integer, irnav.Request>
local subscriptions = {} ---@type table<string, fun()>
local last_id = 0
local start ---@type fun(): string?

---@type irnav.Hello?
M.hello = nil

---The daemon's own table of methods, once it has answered.
---@type irnav.Method[]
M.methods = {}

---@param hello irnav.Hello
---@return string? problem
function M.incompatibility(hello)
  local missing = vim.tbl_filter(function(name)
    return not vim.list_contains(hello.methods or {}, name)
  end, METHODS_NEEDED)
  if (hello.protocol or 0) > PROTOCOL then
    return ("the daemon (%s) is newer than this plugin: update the plugin"):format(hello.version)
  elseif hello.protocol ~= PROTOCOL or #missing > 0 then
    local lack = #missing > 0 and " and lacks " .. table.concat(missing, ", ") or ""
    return ("the daemon (%s) is older than this plugin%s: update it, then :Irnav restart"):format(hello.version, lack)
  end
end

---@param id integer
---@param problem string?
---@param result any
local function finish(id, problem, result)
  local request = pending[id]
  pending[id] = nil
  if request then
    request.on_reply(problem, result)
  end
end

---@param id integer
local function send(id)
  local problem = not connection and start() or nil
  if connection then
    connection:request(id, pending[id].method, pending[id].arguments)
  else
    vim.schedule(function()
      finish(id, problem)
    end)
  end
end

---Returns at once. `on_reply` is called later, exactly once, unless the request is cancelled.
---@param request irnav.Request
---@return integer id
function M.request(request)
  last_id = last_id + 1
  local id = last_id
  pending[id] = request
  send(id)
  return id
end

---@param id integer
function M.cancel(id)
  if pending[id] and connection then
    connection:cancel(id)
  end
  pending[id] = nil
end

---For the requests that set a connection up. The next connection makes its own, so they are never retried.
---@param method string
---@param arguments table
---@param on_result? fun(result: any)
local function tell(method, arguments, on_result)
  M.request({
    method = method,
    arguments = arguments,
    was_retried = true,
    on_reply = function(_, result)
      if result and on_result then
        on_result(result)
      end
    end,
  })
end

---@param name string
---@param body table
local function on_notification(name, body)
  local request = pending[body.id]
  if request and request.on_notification then
    request.on_notification(name, body)
  elseif name == "changed" and subscriptions[body.path] then
    subscriptions[body.path]()
  end
end

---No method changes anything, so each open request can be sent again. Once only: it may be what kills the daemon.
---@param reason string
---@param was_healthy boolean
local function on_ended(reason, was_healthy)
  connection, M.hello = nil, nil
  if vim.v.exiting ~= vim.NIL then
    return
  end
  for _, id in ipairs(vim.fn.sort(vim.tbl_keys(pending), "n")) do
    if pending[id] and not pending[id].was_retried then
      pending[id].was_retried = true
      send(id)
    else
      finish(id, reason)
    end
  end
  if was_healthy and not connection and next(subscriptions) then
    start()
  end
end

local has_run = false

function start()
  local command = install.command()
  local started = vim.uv.now()
  local ok, opened = pcall(Connection.open, command, {
    reply = finish,
    notification = on_notification,
    ended = function(reason)
      on_ended(reason, M.hello ~= nil and vim.uv.now() - started > HEALTHY_AFTER_MS)
    end,
  })
  if not ok then
    return ("cannot start '%s': put irnav on PATH, set `cmd`, or run :Irnav build"):format(command[1])
  end
  connection = opened
  local is_restart = has_run
  tell("hello", {}, function(hello)
    M.hello, has_run = hello, true
    local problem = M.incompatibility(hello)
    if problem then
      message.warn(problem)
    end
  end)
  tell("commands", {}, function(methods)
    M.methods = methods
  end)
  for path, on_change in pairs(subscriptions) do
    tell("subscribe", { path = path }, is_restart and on_change or nil) -- changes in between were missed
  end
end

function M.restart()
  if connection then
    connection:close("the daemon was restarted")
  end
  local problem = not connection and start() or nil
  if problem then
    message.warn(problem)
  end
end

---@param path string a dump, which stands for all the stages that belong with it
---@param on_change fun()
function M.subscribe(path, on_change)
  subscriptions[path] = on_change
  if connection then
    tell("subscribe", { path = path })
  else
    start()
  end
end

---@param path string
function M.unsubscribe(path)
  subscriptions[path] = nil
  if connection then
    tell("unsubscribe", { path = path })
  end
end

return M
