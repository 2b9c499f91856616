-- Messages can quote a dump, so they are shown as plain text without control characters.
local M = {}

---@param text string
---@return string
function M.plain(text)
  return (text:gsub("%c", " "):gsub("\194[\128-\159]", " "))
end

---One line that never asks for Enter.
---@param text string
---@param highlight? string
---@param is_fleeting? boolean keeps it out of :messages
function M.echo(text, highlight, is_fleeting)
  text = M.plain(text)
  local room = math.max(vim.v.echospace, 20)
  if vim.fn.strdisplaywidth(text) > room then
    text = vim.fn.strcharpart(text, 0, room - 1)
    while vim.fn.strdisplaywidth(text) >= room do
      text = vim.fn.strcharpart(text, 0, vim.fn.strchars(text) - 1)
    end
    text = text .. "…"
  end
  vim.cmd.redraw() -- or a pending redraw would wipe it
  vim.api.nvim_echo({ { text, highlight } }, not is_fleeting, {})
end

---@param text string
function M.info(text)
  M.echo("irnav: " .. text)
end

---@param text string
function M.warn(text)
  vim.notify("irnav: " .. M.plain(text), vim.log.levels.WARN)
end

return M
