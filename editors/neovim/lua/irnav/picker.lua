-- The stage picker: the timeline of `irnav stages` in a floating window that follows the folder as it grows.
local page = require("irnav.page")
local stepping = require("irnav.stepping")
local task = require("irnav.task")
local view = require("irnav.view")

local namespace = vim.api.nvim_create_namespace("irnav.picker")
local NAMES_FIRST_AFTER_MS = 250

---@class irnav.Listing
---@field stages irnav.Stage[]
---@field all irnav.Line[]
---@field changed irnav.Line[]

---@class irnav.Picker
---@field private origin integer
---@field private here irnav.Place
---@field private at? irnav.Place the node to follow, if not the cursor's
---@field private shows_all boolean
---@field private buf integer
---@field private win integer
---@field private listing? irnav.Listing
---@field private loading? irnav.Task
---@field private is_outdated? boolean
local Picker = {}
Picker.__index = Picker

---@return integer columns without the border, the margin and the sign
local function text_width()
  return vim.o.columns - 6
end

---@param stage irnav.Place
---@return string
local function key_of(stage)
  return stage.path .. ":" .. (stage.line or 1)
end

---The row of the stage at a place. A hidden stage is represented by the last shown one before it on its track.
---@param lines irnav.Line[]
---@param stages irnav.Stage[]
---@param place irnav.Place
---@return integer?
local function row_of(lines, stages, place)
  local rows = {} ---@type table<string, integer>
  for row = #lines, 1, -1 do
    if lines[row].location then
      rows[key_of(lines[row].location)] = row
    end
  end
  local own ---@type irnav.Stage?
  for stage in vim.iter(stages):rev() do
    own = own or (stage.path == place.path and stage.line <= place.line and stage or nil)
    if own and stage.track == own.track and rows[key_of(stage)] then
      return rows[key_of(stage)]
    end
  end
end

---@private
---@param lines irnav.Line[]
---@return vim.api.keyset.win_config
function Picker:layout(lines)
  local footer = (" <CR> go   / search   d side by side   a %s idle stages   q close "):format(
    self.shows_all and "hide" or "show"
  )
  local width = #footer
  for _, line in ipairs(lines) do
    width = math.max(width, vim.api.nvim_strwidth(line.text) + 2)
  end
  width = math.min(width, vim.o.columns - 4)
  local height = math.max(math.min(#lines + 1, vim.o.lines - 6), 2) -- with the headings
  return {
    relative = "editor",
    row = math.floor((vim.o.lines - height) / 2) - 2,
    col = math.floor((vim.o.columns - width) / 2) - 1,
    width = width,
    height = height,
    style = "minimal",
    border = "rounded",
    title = self.shows_all and " All stages " or " Stages that change the graph ",
    footer = footer,
  }
end

---@private
---@param listing irnav.Listing
function Picker:show(listing)
  self.listing = listing
  if not vim.api.nvim_win_is_valid(self.win) then
    return
  end
  local lines, stages = self.shows_all and listing.all or listing.changed, listing.stages
  -- The headings of the columns go into the window bar, where they stay in sight.
  local headings = lines[2] and lines[2].text:match("^ +nodes [%l ]*$")
  lines = headings and vim.list_extend({ lines[1] }, lines, 3) or lines
  local selected = view.place(self.win) or self.here
  page.fill(self.buf, lines, self.origin)
  vim.api.nvim_win_set_config(self.win, self:layout(lines))
  page.dress(self.win)
  vim.api.nvim_set_option_value("signcolumn", "yes:1", { scope = "local", win = self.win })
  vim.api.nvim_set_option_value("winbar", "  " .. (headings or "  stage"), { scope = "local", win = self.win })
  vim.api.nvim_buf_clear_namespace(self.buf, namespace, 0, -1)
  local current = row_of(lines, stages, self.here)
  if current then
    vim.api.nvim_buf_set_extmark(
      self.buf,
      namespace,
      current - 1,
      0,
      { sign_text = "▶", sign_hl_group = "IrnavHeading" }
    )
  end
  vim.api.nvim_win_set_cursor(self.win, { row_of(lines, stages, selected) or 1, 0 })
  vim.api.nvim_win_call(self.win, function()
    local top = math.min(vim.fn.line("w0"), math.max(#lines - vim.fn.winheight(0) + 1, 1))
    vim.fn.winrestview({ topline = top })
  end)
end

---Comparing the stages of a large run takes a while. Meanwhile their names are enough to pick from.
---@private
---@param stages irnav.Stage[]
function Picker:show_names_if_slow(stages)
  vim.defer_fn(function()
    ---@async
    task.background(function()
      local root = page.root_of(stages)
      local names = not self.listing
        and page.render("stages", { path = self.here.path, quick = true }, root, text_width())
      if names and not self.listing then
        self:show({ stages = stages, all = names, changed = names })
      end
    end)
  end, NAMES_FIRST_AFTER_MS)
end

---A folder that is being written changes faster than it is compared, so a change waits for the load in progress.
---@private
function Picker:load()
  self.is_outdated = true
  if task.is_running(self.loading) then
    return
  end
  ---@async
  self.loading = task.run(function()
    while self.is_outdated do
      self.is_outdated = false
      local stages, problem = task.try("stages", { path = self.here.path, quick = true })
      if problem then
        local lines = { page.note(problem, "error") }
        self:show({ stages = {}, all = lines, changed = lines })
      else
        self:show_names_if_slow(stages)
        local root = page.root_of(stages)
        local all = page.render("stages", { path = self.here.path }, root, text_width())
        local changed =
          page.render("stages", { path = self.here.path, changed = true, ends = true }, root, text_width())
        self:show({ stages = stages, all = all, changed = changed })
      end
    end
  end)
end

---@private
---@param shows_all boolean
function Picker:set_shows_all(shows_all)
  self.shows_all = shows_all
  if self.listing then
    self:show(self.listing)
  end
end

---@private
function Picker:close()
  if vim.api.nvim_win_is_valid(self.win) then
    vim.api.nvim_win_close(self.win, true)
  end
end

---@private
---@param action async fun(stage: irnav.Place, at?: irnav.Place)
function Picker:pick(action)
  local stage = view.place(self.win)
  if stage then
    self:close()
    ---@async
    task.run(function()
      action({ path = stage.path, line = stage.line }, self.at)
    end)
  end
end

---@private
function Picker:add_keys()
  ---@param key string
  ---@param action fun()
  local function map(key, action)
    vim.keymap.set("n", key, action, { buffer = self.buf, nowait = true })
  end
  map("<CR>", function()
    self:pick(stepping.go_to)
  end)
  map("d", function()
    self:pick(require("irnav.side_by_side").open)
  end)
  map("a", function()
    self:set_shows_all(not self.shows_all)
  end)
  map("/", function() -- a stage that is looked for by name may well be idle
    self:set_shows_all(true)
    vim.cmd.redraw()
    vim.api.nvim_feedkeys("/", "ni", false)
  end)
  for _, key in ipairs({ "q", "<Esc>", "<C-c>" }) do
    map(key, function()
      self:close()
    end)
  end
end

---@private
function Picker:add_autocommands()
  local listener = vim.api.nvim_create_autocmd("User", {
    pattern = "IrnavChanged",
    callback = function()
      self:load()
    end,
  })
  vim.api.nvim_create_autocmd("BufWipeout", {
    buffer = self.buf,
    callback = function()
      vim.api.nvim_del_autocmd(listener)
      task.cancel(self.loading)
    end,
  })
  vim.api.nvim_create_autocmd("WinLeave", {
    buffer = self.buf,
    callback = vim.schedule_wrap(function()
      self:close()
    end),
  })
end

---@param shows_all boolean
---@param here irnav.Place a dump or a folder
---@param at? irnav.Place the node to follow, if not the cursor's
function Picker.open(shows_all, here, at)
  local self = setmetatable({ origin = view.window(), here = here, at = at, shows_all = shows_all }, Picker)
  local waiting = { page.note("Reading the folder…", "comment") }
  self.buf = vim.api.nvim_create_buf(false, true)
  vim.bo[self.buf].bufhidden = "wipe"
  page.fill(self.buf, waiting, self.origin)
  self.win = vim.api.nvim_open_win(self.buf, true, self:layout(waiting))
  vim.bo[self.buf].filetype = "irnav"
  self:add_keys()
  self:add_autocommands()
  self:load()
end

return Picker
