local Editor = require("editor")
local files = require("files")

local KERNELS = files.KERNELS

return function(test)
  test("gd goes to the definition, and CTRL-O and CTRL-T come back", function()
    local editor = Editor.open(files.lenet(KERNELS), 207, "%14")
    editor:type("gd"):expect("place", KERNELS .. ":204"):expect("vim.fn.col('.')", 3)
    editor:type("<C-o>"):expect("place", KERNELS .. ":207")
    editor:type("gd"):expect("place", KERNELS .. ":204")
    editor:type("<C-t>"):expect("place", KERNELS .. ":207")
  end)

  test("gd on a constant stays and says so", function()
    local editor = Editor.open(files.lenet(KERNELS), 207, "Bool(0)")
    editor:type("gd"):expect_in("messages", "no definition"):expect("place", KERNELS .. ":207")
  end)

  test("an ambiguous name lists its candidates instead of guessing", function()
    local text = files.stage({ "  %0(a) = ReLU(%para1_x)", "  %1(a) = Neg(%0)", "  Return(@inner)" })
      .. "subgraph @inner parent: [subgraph @net]() {\n  Return($(@net:a))\n}\n"
    Editor.open(files.scratch("a.ir", text), 10, "$("):type("gd"):expect("quickfix_lines", { 5, 6 })
  end)

  test("references fill the quickfix list", function()
    local editor = Editor.open(files.lenet(KERNELS), 207, "%15"):type("grr"):expect("quickfix_lines", { 225, 1882 })
    editor:type("<CR>"):expect("place", KERNELS .. ":225"):expect_in("rest_of_line", "%15, %16")
  end)

  test("K describes the node in plain text", function()
    local editor = Editor.open(files.lenet(KERNELS), 207, "MatMul"):type("K"):expect("#vim.api.nvim_list_wins()", 2)
    editor:type("K"):expect("vim.api.nvim_win_get_config(0).relative ~= ''", true)
    editor:expect_in("text", "(4, 84)"):expect_in("text", "cell        fc2"):expect("vim.bo.filetype", "")
  end)

  test("columns are right in a file that is not UTF-8", function()
    local text = files.stage({
      "  %0(a) = ReLU(%para1_x)",
      "  %1(b) = Neg(%0)",
      '  %2(c) = Print("\205\248\194\231", %0, %1)',
      "  Return(%2)",
    })
    local editor = Editor.open(files.scratch("gbk.ir", text), 7, "%0"):expect("vim.bo.fileencoding", "latin1")
    editor:type("gd"):expect("place", "gbk.ir:5")
    editor:type("grr"):expect("quickfix_lines", { 6, 7 }):type(":cc 2<CR>"):expect("rest_of_line", "%0, %1)")
  end)

  test("unsaved edits are refused, not answered from stale text", function()
    local editor = Editor.open(files.scratch("a.ir", files.RELU)):type("O<Esc>"):expect("vim.bo.modified", true)
    editor:put_cursor(7, "%0"):type("gd"):expect_in("messages", "unsaved"):expect("place", "a.ir:7")
  end)

  test("mappings can be turned off or changed", function()
    local off = Editor.open(files.lenet(KERNELS), 207, "%14", { init = "vim.g.irnav = { mappings = false }" })
    off:expect("vim.api.nvim_buf_get_keymap(0, 'n')", {})
    off:type(":Irnav definition<CR>"):expect("place", KERNELS .. ":204")

    local init = "require('irnav').setup({ mappings = { definition = 'gz', describe = false } })"
    local changed = Editor.open(files.lenet(KERNELS), 207, "%14", { init = init })
    changed:expect("vim.fn.maparg('gd', 'n') .. vim.fn.maparg('K', 'n')", "")
    changed:type("gz"):expect("place", KERNELS .. ":204")
  end)

  test("the compact view has one line a node, and navigates like the text", function()
    local editor = Editor.open(files.lenet(KERNELS), 212):type("\\c"):expect_in("rest_of_line", "%15 = MatMul(")
    editor:expect_in("line", "(4, 84)"):expect_in("line", "fc2-Dense"):expect_in("line", "train.py:26")
    editor:expect("vim.fn.line('$') < 160", true):expect("colours", "IrnavVariable")
    editor:put_cursor(editor:get("vim.fn.line('.')"), "%14"):type("gd"):expect_in("rest_of_line", "%14 = Load(")
    editor:type("<C-o>"):expect_in("line", "%15 = MatMul(")
    editor:type("0\\c"):expect("place", KERNELS .. ":207"):expect("vim.bo.filetype", "mindir")
  end)

  test("past the end of a compact view that was cut short, the text stays", function()
    local statements = {}
    for i = 1, 100100 do
      statements[i] = ("  %%%d(a) = Neg(%%para1_x)"):format(i - 1)
    end
    local editor = Editor.open(files.scratch("a.ir", files.stage(statements)), 100100):type("\\c")
    editor:expect_in("messages", "too many nodes"):expect("vim.bo.filetype", "mindir"):expect("place", "a.ir:100100")
  end)

  test("the outline lists graphs and nodes to jump to", function()
    local editor = Editor.open(files.lenet(KERNELS)):type("gO"):expect_list("outline", "@kernel_graph0")
    editor:type("/%15 = MatMul<CR><CR>"):expect("place", KERNELS .. ":207")
  end)

  test("text objects select nodes and graphs", function()
    local editor = Editor.open(files.lenet(KERNELS), 212)
    editor:type("yan"):expect('{ vim.fn.line("\'["), vim.fn.line("\']") }', { 207, 221 })
    editor:put_cursor(212):type("vin<Esc>"):expect('{ vim.fn.line("\'<"), vim.fn.line("\'>") }', { 207, 207 })
    editor:edit(files.scratch("a.ir", files.RELU), 6)
    editor:type("yaf"):expect('{ vim.fn.line("\'["), vim.fn.line("\']") }', { 4, 8 })
    editor:put_cursor(6):type("yif"):expect('{ vim.fn.line("\'["), vim.fn.line("\']") }', { 5, 7 })
    editor:put_cursor(1):type("danG"):expect("place", "a.ir:8"):expect("vim.bo.modified", false)
  end)

  test("motions go from node to node and from graph to graph", function()
    local editor = Editor.open(files.lenet(KERNELS), 207)
    editor:type("]n"):expect("place", KERNELS .. ":222")
    editor:type("2[n"):expect("place", KERNELS .. ":204")
    editor:type("[["):expect_in("line", "subgraph @kernel_graph0")
  end)
end
