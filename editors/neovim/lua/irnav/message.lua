-- Messages can quote a dump, so they are shown as plain text without control characters.
local M = {}

---@param text string
---@return string
function M.plain(text)
  return (text:gsub("%c", " "):gsub("\194[\128-\159]", " "))
end

---The words of a text, in lines of at most `width` columns. A bracketed shape counts as one word.
---@param text string
---@param width integer
---@return string[]
function M.wrap(text, width)
  local lines = {} ---@type string[]
  local unbroken = M.plain(text):gsub("%([-%d, ]*%)", function(shape)
    return (shape:gsub(" ", "\n"))
  end)
  for word in unbroken:gmatch("[^ ]+") do
    word = word:gsub("\n", " ")
    local longer = #lines > 0 and lines[#lines] .. " " .. word
    if longer and vim.api.nvim_strwidth(longer) <= width then
      lines[#lines] = longer
    else
      table.insert(lines, word)
    end
  end
  return lines
end

---As many whole words as fit.
---@param text string
---@param width integer
---@return string
function M.shorten(text, width)
  if vim.api.nvim_strwidth(text) <= width then
    return text
  end
  local start = M.wrap(text, width - 2)[1] or ""
  return vim.api.nvim_strwidth(start) <= width - 2 and start .. " …" or "…"
end

---@param text string
---@param highlight? string
---@param is_fleeting? boolean keeps it out of :messages, and to one line
function M.echo(text, highlight, is_fleeting)
  text = M.plain(text)
  vim.cmd.redraw() -- or a pending redraw would wipe it
  vim.api.nvim_echo({ { is_fleeting and M.shorten(text, vim.v.echospace) or text, highlight } }, not is_fleeting, {})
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
