-- The window at the bottom that shows an answer, such as a history or a trace, as a list to jump from.
local message = require("irnav.message")
local page = require("irnav.page")
local task = require("irnav.task")
local view = require("irnav.view")

local M = {}

---@return integer? win
local function open_list()
  return vim.iter(vim.api.nvim_tabpage_list_wins(0)):find(function(win)
    return vim.b[vim.api.nvim_win_get_buf(win)].irnav_list ~= nil
  end)
end

---@param should_stay boolean
local function jump(should_stay)
  ---@async
  task.run(function()
    local list = vim.api.nvim_get_current_win()
    view.jump(view.window(), view.cursor())
    if should_stay and vim.api.nvim_win_is_valid(list) then
      vim.api.nvim_set_current_win(list)
    end
  end)
end

---@param buf integer
---@param title string
---@param lines irnav.Line[]
local function add_keys(buf, title, lines)
  require("irnav.mappings").add(buf)
  vim.keymap.set("n", "<CR>", function()
    jump(false)
  end, { buffer = buf, desc = "Go to this place" })
  vim.keymap.set("n", "p", function()
    jump(true)
  end, { buffer = buf, desc = "Show this place and stay in the list" })
  vim.keymap.set("n", "q", "<Cmd>quit<CR>", { buffer = buf, nowait = true, desc = "Close the list" })
  vim.keymap.set("n", "Q", function()
    local locations = {}
    for _, line in ipairs(lines) do
      table.insert(locations, line.location and vim.tbl_extend("force", line.location, { text = line.text }))
    end
    vim.cmd.quit()
    view.open_quickfix(title, locations)
  end, { buffer = buf, desc = "Move the list to the quickfix list" })
end

---Replaces the list of this tab page, and enters it.
---@param title string
---@param lines irnav.Line[]
function M.show(title, lines)
  local origin = view.window()
  local buf = vim.api.nvim_create_buf(false, true)
  vim.bo[buf].bufhidden = "wipe"
  vim.b[buf].irnav_list = title
  page.fill(buf, lines, origin)
  add_keys(buf, title, lines)

  local win = open_list() or vim.api.nvim_open_win(buf, false, { split = "below", win = -1 })
  vim.api.nvim_win_set_buf(win, buf)
  vim.api.nvim_set_current_win(win)
  vim.api.nvim_win_set_height(win, math.max(math.min(#lines, math.floor(vim.o.lines * 0.4)), 3))
  vim.bo[buf].filetype = "irnav"
  page.dress(win)
  vim.opt_local.winfixheight = true
  vim.opt_local.signcolumn = "no"
  vim.opt_local.statusline = " irnav %{b:irnav_list}%=<CR> go   p show   Q quickfix   q close "
end

---Asks, and shows the answer.
---@async
---@param method string
---@param arguments table
function M.ask(method, arguments)
  local is_still_here = view.watch_focus()
  local near = arguments.path or (type(arguments.to) == "table" and arguments.to.path or arguments.to)
  local stages = near and task.try("stages", { path = near, quick = true })
  local lines = page.render(method, arguments, page.root_of(stages or {}) or near, vim.o.columns)
  if #lines == 0 then
    message.info(method .. " found nothing")
  elseif is_still_here() then
    M.show(method, lines)
  end
end

return M
