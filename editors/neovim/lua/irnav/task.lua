-- Code that asks the daemon runs in a coroutine, so it reads top to bottom while the editor stays free.
local daemon = require("irnav.daemon")
local message = require("irnav.message")

local M = {}

local SLOW_AFTER_MS = 300

---@class irnav.Task
---@field thread thread
---@field is_quiet boolean
---@field request? integer the one that it waits for
---@field progress? string

local tasks = {} ---@type table<thread, irnav.Task>

---@param task irnav.Task
---@param progress string?
local function show_progress(task, progress)
  if task.is_quiet or progress == task.progress then
    return
  end
  task.progress = progress
  if vim.fn.mode() ~= "c" then
    message.echo(progress and ("irnav: %s (CTRL-C cancels)"):format(progress) or "", nil, true)
  end
  vim.cmd.redrawstatus({ bang = true })
end

---@param task irnav.Task
---@param ... any
local function resume(task, ...)
  local ok, failure = coroutine.resume(task.thread, ...)
  if coroutine.status(task.thread) == "dead" then
    tasks[task.thread] = nil
  end
  if ok then
    return
  elseif type(failure) ~= "table" then
    vim.notify(debug.traceback(task.thread, "irnav: " .. tostring(failure)), vim.log.levels.ERROR)
  elseif not task.is_quiet then
    message.warn(failure.reason)
  end
end

---@param work async fun()
---@param is_quiet boolean
---@return irnav.Task
local function start(work, is_quiet)
  local task = { thread = coroutine.create(work), is_quiet = is_quiet }
  tasks[task.thread] = task
  resume(task)
  return task
end

---Work that the user asked for: it shows its progress, warnings and failure, and CTRL-C cancels it.
---@param work async fun()
---@return irnav.Task
function M.run(work)
  return start(work, false)
end

---Work that nobody waits for, and that fails silently.
---@param work async fun()
---@return irnav.Task
function M.background(work)
  return start(work, true)
end

---Ends the running task with a message for the user.
---@param reason string
---@return any never
function M.fail(reason)
  error({ reason = reason })
end

---@async
---@param method string
---@param arguments table
---@return any result
---@return string? problem
function M.try(method, arguments)
  local task = assert(tasks[coroutine.running()], "not inside a task")
  local is_slow, progress = false, (method == "render" and arguments.method or method) .. "…"
  local id = daemon.request({
    method = method,
    arguments = arguments,
    on_reply = function(problem, result)
      task.request = nil
      show_progress(task, nil)
      resume(task, result, problem)
    end,
    on_notification = function(name, body)
      if name == "progress" then
        progress = ("%s %d/%d"):format(body.what, body.done, body.total)
        show_progress(task, is_slow and progress or nil)
      elseif name == "warning" and not task.is_quiet and method ~= "render" then -- a page shows its own
        vim.notify_once("irnav: " .. message.plain(body.message), vim.log.levels.WARN)
      end
    end,
  })
  task.request = id
  vim.defer_fn(function()
    is_slow = true
    if task.request == id then
      show_progress(task, progress)
    end
  end, SLOW_AFTER_MS)
  return coroutine.yield()
end

---Like try, but an error from the daemon ends the task.
---@async
---@param method string
---@param arguments table
---@return any
function M.ask(method, arguments)
  local result, problem = M.try(method, arguments)
  if problem then
    M.fail(problem)
  end
  return result
end

---@param task irnav.Task?
---@return boolean
function M.is_running(task)
  return task ~= nil and tasks[task.thread] ~= nil
end

---@param task irnav.Task?
function M.cancel(task)
  if task and task.request then
    daemon.cancel(task.request)
    task.request, tasks[task.thread] = nil, nil
    show_progress(task, nil)
  end
end

---Cancels all that the user asked for.
---@return boolean any_was_running
function M.cancel_all()
  local running = vim.tbl_filter(function(task)
    return not task.is_quiet and task.request ~= nil
  end, vim.tbl_values(tasks))
  vim.iter(running):each(M.cancel)
  return #running > 0
end

---@return string?
function M.progress()
  for _, task in pairs(tasks) do
    if task.progress then
      return task.progress
    end
  end
end

return M
