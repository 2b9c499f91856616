-- Follows the folders that open dumps are in, and says when one changes: `User IrnavChanged`.
local daemon = require("irnav.daemon")

local M = {}

local group = vim.api.nvim_create_augroup("irnav.folders", {})
local dumps = {} ---@type table<integer, string> by buffer
local subscribed = {} ---@type table<string, string> for each folder, the dump that stands for it

---The dump that was looked at last, for questions asked from elsewhere.
---@type string?
M.last_dump = nil

---Reloads a dump that was rewritten, so that the buffer and the daemon see the same text.
---@param buf integer
function M.reload_if_stale(buf)
  if vim.bo[buf].buftype == "" and not vim.bo[buf].modified and vim.uv.fs_stat(vim.api.nvim_buf_get_name(buf)) then
    pcall(vim.api.nvim_command, "silent checktime " .. buf) -- not allowed in the command-line window
  end
end

---@param folder string
local function announce_change(folder)
  for _, win in ipairs(vim.api.nvim_list_wins()) do
    local buf = vim.api.nvim_win_get_buf(win)
    if dumps[buf] then
      M.reload_if_stale(buf)
    end
  end
  vim.api.nvim_exec_autocmds("User", { pattern = "IrnavChanged", modeline = false, data = { folder = folder } })
end

local function drop_unused()
  local used = {} ---@type table<string, true>
  for _, path in pairs(dumps) do
    used[vim.fs.dirname(path)] = true
  end
  for folder, path in pairs(subscribed) do
    if not used[folder] then
      subscribed[folder] = nil
      daemon.unsubscribe(path)
    end
  end
end

---@param buf integer
---@param path string the dump that it shows
function M.add(buf, path)
  dumps[buf], vim.b[buf].irnav_dump, M.last_dump = path, path, path
  local folder = vim.fs.dirname(path)
  if not subscribed[folder] then
    subscribed[folder] = path
    daemon.subscribe(path, function()
      announce_change(folder)
    end)
  end
end

vim.api.nvim_create_autocmd("BufEnter", {
  group = group,
  callback = function(event)
    M.last_dump = dumps[event.buf] or M.last_dump
  end,
})

vim.api.nvim_create_autocmd("BufUnload", {
  group = group,
  callback = function(event)
    if dumps[event.buf] then
      dumps[event.buf] = nil
      vim.defer_fn(drop_unused, 1000) -- the next stage is usually about to be opened
    end
  end,
})

return M
