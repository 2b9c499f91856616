-- msgpack-RPC with one child process. Neovim's own RPC channels would block the UI on every request, and would
-- let the other end, which may be remote, run code in the editor.
local REQUEST, REPLY, NOTIFICATION = 0, 1, 2
local STDERR_BYTES_KEPT = 1000

---@class irnav.Listener
---@field reply fun(id: integer, problem: string?, result: any)
---@field notification fun(name: string, body: table)
---@field ended fun(reason: string) called once, and last

---@class irnav.Connection
---@field private process vim.SystemObj
---@field private listener irnav.Listener
---@field private unpack fun(bytes: string, position: integer): any, integer
---@field package stderr string
---@field private has_ended boolean
local Connection = {}
Connection.__index = Connection

---Throws if the command cannot be started.
---@param command string[]
---@param listener irnav.Listener
---@return irnav.Connection
function Connection.open(command, listener)
  local self = setmetatable({ listener = listener, stderr = "", has_ended = false }, Connection)
  self.unpack = vim.mpack.Unpacker() ---@diagnostic disable-line: undefined-field
  local on_exit = vim.schedule_wrap(function(exit)
    local how = exit.signal ~= 0 and "was ended by signal " .. exit.signal or "exited with status " .. exit.code
    self:close(vim.trim(("%s %s. %s"):format(command[1], how, self.stderr)))
  end)
  self.process = vim.system(command, {
    stdin = true,
    stdout = vim.schedule_wrap(function(_, bytes)
      self:receive(bytes or "")
    end),
    stderr = function(_, text)
      self.stderr = (self.stderr .. (text or "")):sub(-STDERR_BYTES_KEPT)
    end,
  }, on_exit)
  return self
end

---@package
---@param bytes string
function Connection:receive(bytes)
  local position = 1
  while position <= #bytes and not self.has_ended do
    local ok, message, after = pcall(self.unpack, bytes, position)
    if not ok or (message ~= nil and type(message) ~= "table") then
      self:close("the daemon's command printed something other than msgpack-RPC: " .. bytes:sub(1, 60))
      return
    end
    position = after
    if message then
      self:dispatch(message)
    end
  end
end

---@private
---@param message any[]
function Connection:dispatch(message)
  if message[1] == REPLY then
    local failure, result = message[3], message[4]
    local problem = failure ~= vim.NIL and tostring(type(failure) == "table" and failure[2] or failure) or nil
    self.listener.reply(message[2], problem, result ~= vim.NIL and result or nil)
  elseif message[1] == NOTIFICATION and type(message[3]) == "table" then
    self.listener.notification(message[2], message[3][1] or message[3])
  end
end

---@private
---@param message any[]
function Connection:send(message)
  -- Writing fails only once the process is gone, and `ended` reports that.
  pcall(self.process.write, self.process, vim.mpack.encode(message))
end

---@param id integer
---@param method string
---@param arguments table
function Connection:request(id, method, arguments)
  self:send({ REQUEST, id, method, { next(arguments) and arguments or vim.empty_dict() } })
end

---@param id integer
function Connection:cancel(id)
  self:send({ NOTIFICATION, "cancel", { { id = id } } })
end

---@param reason string
function Connection:close(reason)
  if self.has_ended then
    return
  end
  self.has_ended = true
  if not self.process:is_closing() then
    self.process:kill("sigterm")
  end
  self.listener.ended(reason)
end

return Connection
