-- A real Neovim in a child process, set up as the README says: three folders on 'runtimepath', irnav on PATH.
local files = require("files")

local PATIENCE_MS = tonumber(vim.env.IRNAV_PATIENCE_MS) or 30000

local Editor = {}
Editor.__index = Editor

local running = {}

-- `options.runtimepath` and `options.path` replace the usual ones; `options.init` is Lua that runs first.
-- `options.is_narrow` gives it 80 columns.
function Editor.start(options)
  options = options or {}
  local folders = options.runtimepath or { files.root, files.root .. "/editors/neovim", files.build }
  local home = files.folder()
  local size = options.is_narrow and "columns=80 lines=24" or "columns=160 lines=50"
  local command = { vim.v.progpath, "--clean", "--embed", "--headless", "-n" }
  vim.list_extend(command, { "--cmd", ("set %s runtimepath^=%s"):format(size, table.concat(folders, ",")) })
  vim.list_extend(command, { "--cmd", "let g:netrw_dirhistmax = 0" }) -- it would write into the checkout
  vim.list_extend(command, { "--cmd", "luafile " .. files.write(home .. "/init.lua", options.init or "") })
  local env = { PATH = options.path or (files.build .. ":" .. vim.env.PATH), XDG_STATE_HOME = home }
  local self = setmetatable({ channel = vim.fn.jobstart(command, { rpc = true, env = env, cwd = home }) }, Editor)
  self.home = home
  table.insert(running, self)
  return self
end

-- With the cursor on `word` in that line, or at the line's start.
function Editor.open(path, line, word, options)
  return Editor.start(options):edit(path, line, word)
end

function Editor:lua(code, ...)
  local result = vim.rpcrequest(self.channel, "nvim_exec_lua", code, { ... })
  if result ~= vim.NIL then
    return result
  end
end

function Editor:get(expression)
  return self:lua("return " .. expression)
end

function Editor:edit(path, line, word)
  self:lua("vim.cmd.edit(vim.fn.fnameescape(...))", path)
  return self:put_cursor(line or 1, word)
end

function Editor:put_cursor(line, word)
  local column = assert(self:lua("return vim.fn.getline(...)", line):find(word or "", 1, true), word)
  self:lua("vim.fn.cursor(...)", line, column)
  return self
end

function Editor:type(keys)
  vim.rpcrequest(self.channel, "nvim_input", keys)
  return self
end

-- Waits until `probe` (a method's name, or a Lua expression for the child) gives what is expected.
-- `expected` may be a function that judges it.
function Editor:expect(probe, expected)
  local actual
  local is_met = vim.wait(PATIENCE_MS, function()
    if Editor[probe] then
      actual = self[probe](self)
    else
      actual = self:get(probe)
    end
    return type(expected) == "function" and expected(actual) or vim.deep_equal(actual, expected)
  end, 10)
  if not is_met then
    error(("%s is %s, not %s"):format(probe, vim.inspect(actual):sub(1, 600), vim.inspect(expected)), 2)
  end
  return self
end

function Editor:expect_in(probe, text)
  return self:expect(probe, function(actual)
    return actual:find(text, 1, true) ~= nil
  end)
end

-- Waits until the cursor is in that method's list, and the list holds the text.
function Editor:expect_list(method, text)
  return self:expect("vim.b.irnav_list", method):expect_in("text", text)
end

-- "file:line"
function Editor:place()
  return self:get("vim.fn.expand('%:t') .. ':' .. vim.fn.line('.')")
end

function Editor:line()
  return self:get("vim.fn.getline('.')")
end

function Editor:rest_of_line()
  return self:get("vim.fn.getline('.'):sub(vim.fn.col('.'))")
end

function Editor:text()
  return self:get("table.concat(vim.fn.getline(1, '$'), '\\n')")
end

function Editor:messages()
  return self:get("vim.fn.execute('messages')")
end

function Editor:quickfix_lines()
  return self:get("vim.tbl_map(function(item) return item.lnum end, vim.fn.getqflist())")
end

function Editor:screen()
  return self:lua([[
    vim.cmd.redraw()
    local rows = {}
    for row = 1, vim.o.lines do
      local cells = {}
      for column = 1, vim.o.columns do
        cells[column] = vim.fn.screenstring(row, column)
      end
      rows[row] = table.concat(cells):gsub("%s+$", "")
    end
    return (table.concat(rows, "\n"):gsub("\n[~\n]+", "\n"))
  ]])
end

-- The highlight groups under the cursor, from tree-sitter and from the daemon.
function Editor:colours()
  return self:lua([[
    vim.cmd.redraw()
    local found, names = vim.inspect_pos(), {}
    for _, capture in ipairs(found.treesitter) do
      table.insert(names, "@" .. capture.capture)
    end
    for _, extmark in ipairs(found.extmarks) do
      table.insert(names, extmark.opts.hl_group)
    end
    return table.concat(names, " ")
  ]])
end

-- Of the daemon that this editor started, once it has answered.
function Editor:daemon_pid()
  self:expect("require('irnav.daemon').hello ~= nil", true)
  local children = self:get("vim.api.nvim_get_proc_children(vim.fn.getpid())")
  assert(#children == 1, vim.inspect(children))
  return children[1]
end

function Editor.screens()
  return table.concat(vim.tbl_map(function(editor)
    local ok, shown = pcall(function()
      return editor:screen() .. "\nmessages:" .. editor:messages()
    end)
    return "\n" .. (ok and shown or "(the editor is gone)")
  end, running))
end

-- Returns any Lua errors that the editors showed.
function Editor.close_all()
  local errors = ""
  for _, editor in ipairs(running) do
    local ok, messages = pcall(editor.messages, editor)
    if ok and (messages:find("stack traceback") or messages:find("E%d+:")) then
      errors = errors .. messages
    end
    vim.fn.jobstop(editor.channel)
  end
  running = {}
  return errors
end

return Editor
