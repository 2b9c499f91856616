local Editor = require("editor")
local files = require("files")

local KERNELS = files.KERNELS

local function with_command(command)
  return { init = "vim.g.irnav = { cmd = " .. vim.inspect(command) .. " }" }
end

-- A stand-in that sends these messages whatever it is asked.
local function canned(messages)
  local replies = files.scratch("replies", table.concat(vim.tbl_map(vim.mpack.encode, messages)))
  return with_command({ "sh", "-c", 'cat "$0"; cat >/dev/null', replies })
end

local function on_operand(options)
  return Editor.open(files.lenet(KERNELS), 207, "%14", options)
end

return function(test)
  test("Neovim's own RPC channel outlives a notification that the daemon cannot use", function()
    local channel = vim.fn.jobstart({ files.build .. "/irnav", "serve", "--stdio" }, { rpc = true })
    vim.rpcnotify(channel, "cancel", 1, "two")
    assert(vim.rpcrequest(channel, "hello").protocol == 1)
    vim.fn.jobstop(channel)
  end)

  test("the editor goes on while the daemon is stuck, shows that it waits, and can cancel", function()
    local editor = on_operand()
    local pid = editor:daemon_pid()
    vim.uv.kill(pid, "sigstop")
    local ok, problem = pcall(function()
      editor:type("gd"):type("j"):expect("place", KERNELS .. ":208")
      editor:expect_in("require('irnav').statusline()", "definition…")
      editor:type("<C-c>"):expect_in("messages", "cancelled")
    end)
    vim.uv.kill(pid, "sigcont")
    assert(ok, problem)
    editor:type("grr"):expect("quickfix_lines", { 225, 1882 }):type("<C-w>p"):expect("place", KERNELS .. ":208")
  end)

  test("a late answer does not pull the user out of another buffer", function()
    local editor = on_operand()
    local pid = editor:daemon_pid()
    vim.uv.kill(pid, "sigstop")
    editor:type("gd:edit notes<CR>"):expect("place", "notes:1")
    vim.uv.kill(pid, "sigcont")
    editor:type(":Irnav hello<CR>"):expect_in("text", "methods"):type("q"):expect("place", "notes:1")
  end)

  test("a killed daemon is started again, and the open request is answered", function()
    local editor = on_operand()
    local pid = editor:daemon_pid()
    vim.uv.kill(pid, "sigstop")
    editor:type("gd"):expect_in("require('irnav').statusline()", "definition…")
    vim.uv.kill(pid, "sigkill")
    editor:expect("place", KERNELS .. ":204")
    assert(editor:daemon_pid() ~= pid)
  end)

  test("folders are still followed after a restart", function()
    local path = files.scratch("00_parse_0000.ir", files.RELU)
    local editor = Editor.open(path, 6, "%0")
    vim.uv.kill(editor:daemon_pid(), "sigkill")
    editor:type("gd"):expect("place", "00_parse_0000.ir:5")
    files.write(path, files.CAST)
    editor:expect_in("text", "Cast")
  end)

  test("the daemon ends with the editor", function()
    local editor = on_operand()
    local pid = editor:daemon_pid()
    editor:type(":quit<CR>")
    assert(vim.wait(30000, function()
      local exists, status = pcall(files.read, ("/proc/%d/stat"):format(pid))
      return not exists or not status or status:find("%) Z") ~= nil -- in a container, nobody may reap it
    end, 20))
  end)

  test("a missing, failing or noisy command is explained, and colours remain", function()
    local missing = on_operand(with_command({ "no-such-irnav" }))
    missing:type("gd"):expect_in("messages", "cannot start 'no-such-irnav'"):expect_in("colours", "@variable")
    on_operand(with_command({ "sh", "-c", "echo no route >&2; exit 3" }))
      :type("gd")
      :expect_in("messages", "exited with status 3. no route")
    on_operand(with_command({ "sh", "-c", "echo Welcome; cat >/dev/null" }))
      :type("gd")
      :expect_in("messages", "other than msgpack-RPC: Welcome")
  end)

  test("an older daemon is noticed", function()
    local hello = { version = "0.0.1", protocol = 1, methods = { "hello", "definition" } }
    on_operand(canned({ { 1, 1, vim.NIL, hello } })):expect_in("messages", "(0.0.1) is older than this plugin")
  end)

  test("the daemon cannot run code in the editor", function()
    local editor = on_operand(canned({
      { 0, 1, "nvim_command", { "let g:ran = 1" } },
      { 2, "nvim_command", { "let g:ran = 1" } },
      { 1, 1, vim.NIL, { version = "9", protocol = 9 } },
    }))
    editor:expect_in("messages", "newer than this plugin"):expect("vim.g.ran == nil", true)
  end)

  test("checkhealth reports what works and what does not", function()
    local editor = Editor.start():type(":checkhealth irnav<CR>")
    editor:expect_in("text", " answers"):expect_in("text", "the parser and its queries load")
    assert(not editor:text():find("ERROR") and not editor:text():find("WARNING"))
    Editor.start(with_command({ "no-such-irnav" }))
      :type(":checkhealth irnav<CR>")
      :expect_in("text", "ERROR cannot start")
  end)
end
