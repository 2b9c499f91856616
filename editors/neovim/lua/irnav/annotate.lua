-- Shows beside each line of a Python file what it became and cost: shapes, kernels, time and memory.
local folders = require("irnav.folders")
local message = require("irnav.message")
local task = require("irnav.task")

local M = {}

---@class irnav.Annotation
---@field line integer
---@field hint string

local namespace = vim.api.nvim_create_namespace("irnav.annotate")
local runs = {} ---@type table<integer, string> for each annotated buffer, the run that it shows
local shown = {} ---@type table<integer, table<integer, string>> by buffer and extmark

vim.api.nvim_set_hl(0, "IrnavAnnotation", { link = "LspInlayHint", default = true })

---A hint goes after its line if the window has room, and else below it.
---@param buf integer
---@param row integer from 0
---@param hint string
---@param id? integer
---@return integer id
local function place(buf, row, hint, id)
  local window = vim.fn.getwininfo(vim.fn.bufwinid(buf))[1]
  local width = window and window.width - window.textoff or vim.o.columns
  local line = vim.api.nvim_buf_get_lines(buf, row, row + 1, false)[1] or ""
  local mark = { id = id, strict = false, hl_mode = "combine" }
  if vim.fn.strdisplaywidth(line .. "  " .. hint) <= width then
    mark.virt_text = { { " " .. hint, "IrnavAnnotation" } }
  else
    local indent = math.min(vim.fn.strdisplaywidth(line:match("^%s*")) + 2, width - vim.fn.strdisplaywidth(hint) - 2)
    mark.virt_lines = { { { (" "):rep(indent) }, { "↳ " .. hint, "IrnavAnnotation" } } }
  end
  return vim.api.nvim_buf_set_extmark(buf, namespace, row, 0, mark)
end

---@param buf integer
---@param annotations irnav.Annotation[]
local function show(buf, annotations)
  vim.api.nvim_buf_clear_namespace(buf, namespace, 0, -1)
  shown[buf] = {}
  for _, annotation in ipairs(annotations) do
    shown[buf][place(buf, annotation.line - 1, annotation.hint)] = annotation.hint
  end
end

---@param buf integer
local function hide(buf)
  vim.api.nvim_buf_clear_namespace(buf, namespace, 0, -1)
  runs[buf], shown[buf] = nil, nil
end

---The first of these runs that has lines of the file.
---@async
---@param path string
---@param candidates string[]
---@return string run
---@return irnav.Annotation[]
local function first_with_lines(path, candidates)
  local first_problem ---@type string?
  for _, run in ipairs(candidates) do
    local annotations, problem = task.try("annotations", { path = path, run = run })
    if not problem and #annotations > 0 then
      return run, annotations
    end
    first_problem = first_problem or problem or ("no kernel of %s comes from this file"):format(run)
  end
  return task.fail(assert(first_problem)), {}
end

---Without `run`, it looks in the dump that was seen last, below the file's folder, and below the current one.
---@async
---@param run? string
function M.toggle(run)
  local buf, path = vim.api.nvim_get_current_buf(), vim.api.nvim_buf_get_name(0)
  if runs[buf] and not run then
    hide(buf)
    return
  elseif vim.b.irnav_dump or vim.bo.buftype ~= "" or path == "" then
    task.fail("annotate works in a Python file of the program")
  elseif vim.bo.modified then
    task.fail("this buffer has unsaved changes, and answers come from the file: save it or undo them")
  end
  local nearby = vim.list_extend({ folders.last_dump }, { vim.fs.dirname(path), vim.fn.getcwd() })
  local found, annotations = first_with_lines(path, run and { run } or nearby)
  if vim.api.nvim_buf_is_loaded(buf) then
    runs[buf] = found
    show(buf, annotations)
    local folder = vim.fn.isdirectory(found) == 1 and found or vim.fs.dirname(found)
    message.info("annotated from " .. vim.fn.fnamemodify(folder, ":~"))
  end
end

local group = vim.api.nvim_create_augroup("irnav.annotate", {})

-- The script may have been edited, or run again in another window.
vim.api.nvim_create_autocmd({ "BufWritePost", "BufEnter", "FocusGained" }, {
  group = group,
  callback = function(event)
    local buf = event.buf
    if not runs[buf] or vim.bo[buf].modified then
      return
    end
    ---@async
    task.background(function()
      local annotations = task.ask("annotations", { path = vim.api.nvim_buf_get_name(buf), run = runs[buf] })
      if runs[buf] and not vim.bo[buf].modified then
        show(buf, annotations)
      end
    end)
  end,
})

vim.api.nvim_create_autocmd("WinResized", {
  group = group,
  callback = function()
    for buf, hints in pairs(shown) do
      for _, mark in ipairs(vim.api.nvim_buf_get_extmarks(buf, namespace, 0, -1, {})) do
        place(buf, mark[2], hints[mark[1]], mark[1])
      end
    end
  end,
})

vim.api.nvim_create_autocmd("BufUnload", {
  group = group,
  callback = function(event)
    hide(event.buf)
  end,
})

return M
