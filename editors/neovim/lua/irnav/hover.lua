-- The floating window of K. Inside it, keys act on the node of the cursor's line, as in a list.
local page = require("irnav.page")

local M = {}

local floating ---@type integer?

function M.close()
  if floating and vim.api.nvim_win_is_valid(floating) then
    vim.api.nvim_win_close(floating, true)
  end
end

---Enters the window instead, if it is open already.
---@param lines irnav.Line[]
---@param subject irnav.Place for the lines that name nothing else
---@param origin integer
function M.show(lines, subject, origin)
  if vim.api.nvim_get_current_win() == floating then
    vim.api.nvim_set_current_win(origin)
    M.close()
  end
  for _, line in ipairs(lines) do
    line.location = line.location or subject
  end
  -- With no syntax given, the text is not read as Markdown.
  local buf, win = vim.lsp.util.open_floating_preview(page.texts(lines), "", {
    border = "rounded",
    focus_id = "irnav",
    max_width = vim.o.columns - 4,
  })
  floating = win
  page.fill(buf, lines, origin)
  if vim.api.nvim_get_current_win() ~= win and #lines > 1 and lines[1].location.path ~= subject.path then
    vim.api.nvim_win_set_cursor(win, { 2, 0 }) -- on the node, below the user's line
  end
  require("irnav.mappings").add(buf)
  vim.api.nvim_create_autocmd("WinLeave", {
    group = vim.api.nvim_create_augroup("irnav.hover", {}),
    buffer = buf,
    callback = vim.schedule_wrap(function()
      if floating == win then
        M.close()
      end
    end),
  })
end

return M
