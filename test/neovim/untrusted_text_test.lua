-- Dumps are mailed and pasted. Whatever they say stays text.
local Editor = require("editor")
local files = require("files")

return function(test)
  test("a modeline in a dump is not obeyed", function()
    local editor = Editor.start({ init = "vim.o.modeline = true" })
    editor:edit(files.scratch("notes.py", "# vim: set tabstop=3:\n")):expect("vim.bo.tabstop", 3)
    editor:edit(files.scratch("a.ir", files.RELU .. "# vim: set tabstop=3:\n")):expect("vim.bo.tabstop", 8)
  end)

  test("a frame's path is opened only if it is a file", function()
    local text = files.stage({ "  %0(a) = ReLU(%para1_x)", "      # In file term://true:3/x = f()/", "  Return(%0)" })
    local editor = Editor.open(files.scratch("a.ir", text), 5):type("\\p"):expect_in("messages", "is not here")
    editor:type(":Irnav source<CR>"):expect_list("source", "x = f()"):type("<CR>Q"):expect("vim.bo.buftype", "quickfix")
    editor:expect("vim.fn.execute('ls!'):find('term:') == nil", true)
  end)

  test("file names are neither commands nor status line code", function()
    local folder = files.folder() .. "/网络 a|b #1"
    vim.fn.mkdir(folder)
    local name = "01_%{execute('let g:ran=1')}|let g:ran=1|_0001.ir"
    files.write(folder .. "/" .. name, files.CAST)
    local init = [[vim.o.statusline = "stage %{%v:lua.require'irnav'.statusline()%}"]]
    local editor = Editor.open(files.write(folder .. "/00_parse_0000.ir", files.RELU), 6, nil, { init = init })
    editor:type("]s"):expect("place", name .. ":7"):expect_in("screen", "stage ％{execute")
    editor:type("\\d"):expect_in("screen", name .. "  +1"):expect("vim.g.ran == nil", true)
  end)

  test("control characters and Markdown are shown, not obeyed", function()
    local text = files.stage({ '  %0(a) = Print("\27[2J**[x](y)**", %para1_x)', "  Return(%0)" })
    local editor = Editor.open(files.scratch("a.ir", text), 5):type("K"):expect("#vim.api.nvim_list_wins()", 2)
    editor:type("K"):expect("vim.bo.buftype", "nofile"):expect_in("screen", "**[x](y)**")
    assert(not editor:text():find("\27"))
    editor:type("q\\c"):expect_in("line", "%0 = Print(")
    assert(not editor:text():find("\27"))
  end)
end
