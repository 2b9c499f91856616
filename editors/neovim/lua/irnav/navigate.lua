-- Questions about the name under the cursor, within one stage.
local compact = require("irnav.compact")
local config = require("irnav.config")
local hover = require("irnav.hover")
local message = require("irnav.message")
local page = require("irnav.page")
local task = require("irnav.task")
local view = require("irnav.view")

local M = {}

---An MLIR server knows dialects that irnav does not, so it gets the questions that irnav cannot answer.
---@param request "definition"|"references"|"hover"
---@param nothing_found string
---@param at? irnav.Place it is not asked about one of these, as it would answer for the cursor
local function pass_on(request, nothing_found, at)
  local clients = package.loaded["vim.lsp"] and vim.lsp.get_clients({ bufnr = 0, method = "textDocument/" .. request })
  if not at and clients and #clients > 0 then
    vim.lsp.buf[request]()
  else
    message.info(nothing_found)
  end
end

---@async
---@param at? irnav.Place instead of the cursor
function M.definition(at)
  local is_still_here, win = view.watch_focus(), view.window()
  local tag = { tagname = vim.fn.expand("<cword>"), from = { vim.fn.bufnr(), vim.fn.line("."), vim.fn.col("."), 0 } }
  local place = at or view.cursor()
  local is_link = not at and win ~= vim.api.nvim_get_current_win() -- a line of a list or the hover
  local found = (is_link and task.try or task.ask)("definition", place) or {}
  if is_link and #found == 0 then -- such as a Python line
    found = { place }
  end
  if not is_still_here() then
    return
  elseif #found == 0 then
    pass_on("definition", "this file has no definition for what is " .. (at and "there" or "under the cursor"), at)
  elseif #found == 1 then
    vim.fn.settagstack(win, { items = { tag } }, "t")
    view.jump(win, found[1])
  else
    view.open_quickfix("definitions", found)
    message.info(("the dump does not say which of these %d is meant"):format(#found))
  end
end

---@async
---@param arguments table
---@param at? irnav.Place instead of the cursor
function M.references(arguments, at)
  local is_still_here = view.watch_focus()
  local is_compact = compact.is_view(vim.api.nvim_get_current_buf())
  arguments = vim.tbl_extend("force", at or view.cursor(), arguments)
  local found = task.ask("references", arguments)
  if not is_still_here() then
    return
  elseif #found == 0 then
    pass_on("references", "no uses found", at)
  elseif is_compact then -- the quickfix list would lead out of the compact view
    require("irnav.list").ask("references", arguments)
  else
    view.open_quickfix("references", found)
  end
end

---@async
---@param arguments table
---@param at? irnav.Place instead of the cursor
function M.hover(arguments, at)
  local is_still_here, origin = view.watch_focus(), view.window()
  local place = at or view.cursor()
  arguments = vim.tbl_extend("force", place, arguments)
  local described = task.ask("describe", arguments)
  local lines = described.path and page.render("describe", arguments, place.path, vim.o.columns - 4) or {}
  if not is_still_here() then
    return
  elseif #lines == 0 then
    pass_on("hover", "there is no node here", at)
    return
  end
  if at then
    hover.close()
  end
  hover.show(lines, { path = described.path, line = described.line, column = described.column }, origin)
end

---Goes to the user's own Python line, or else to the innermost frame.
---@async
---@param at? irnav.Place instead of the cursor
function M.python(at)
  local is_still_here, win = view.watch_focus(), view.window()
  local frames =
    task.ask("source", vim.tbl_extend("force", at or view.statement(), { map = config.options.source_map }))
  local frame = vim.iter(frames):find(function(candidate)
    return candidate.user
  end) or frames[1]
  if not frame then
    message.info("the dump gives no source line for this node")
  elseif not frame.found then
    message.warn(
      ("%s:%d is not here (see :help irnav-source_map): %s"):format(frame.path, frame.line, frame.text or "")
    )
  elseif is_still_here() then
    view.jump(win, frame, false)
    if frame.shared then
      message.info("the dump warns that this line may belong to another use of the same Cell")
    end
  end
end

---@async
---@param at? irnav.Place to show compactly, whatever the window holds now
function M.toggle_compact(at)
  local win = view.window()
  local was_compact = compact.is_view(vim.api.nvim_win_get_buf(win))
  view.jump(win, at or view.cursor(), at ~= nil or not was_compact)
end

return M
