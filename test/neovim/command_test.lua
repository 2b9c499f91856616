local Editor = require("editor")
local files = require("files")

local OPT_A, KERNELS = files.OPT_A, files.KERNELS
local PATH = files.lenet(OPT_A)

return function(test)
  test("a position is honoured, wherever the cursor is", function()
    local editor = Editor.open(files.lenet(KERNELS), 1)
    editor:type(":Irnav describe " .. PATH .. ":262<CR>"):expect_in("screen", "%14 = Load")
    editor:type(":Irnav references " .. PATH .. ":262<CR>"):expect("quickfix_lines", function(lines)
      return lines[1] == 275
    end)
    editor:type(":cclose<CR>:Irnav definition " .. PATH .. ":275:42<CR>"):expect_in("place", OPT_A)
    editor:type("gg:Irnav next-stage --adjacent " .. OPT_A .. ":262<CR>"):expect_in("place", "_0017.ir:262")
    editor:type(":Irnav stage " .. PATH .. ":275 " .. KERNELS .. "<CR>"):expect("place", KERNELS .. ":207")
    editor:type("gg:Irnav python " .. PATH .. ":275<CR>"):expect("place", "train.py:26")
    editor:type(":Irnav compact " .. PATH .. ":262<CR>"):expect_in("line", "%14 = Load(")
    editor:type(":Irnav compare " .. PATH .. ":275 " .. KERNELS .. "<CR>"):expect("vim.fn.tabpagenr()", 2)
    editor:expect_in("line", "%15 = MatMul(")
  end)

  test("the picker opens on a folder, with no dump open", function()
    local editor = Editor.start():type(":Irnav stages " .. files.example("parallel-mlp/dump") .. "<CR>")
    editor:expect_in("text", "step_parallel"):type("/step_parallel_end<CR><CR>"):expect_in("place", "step_parallel_end")
  end)

  test(":Irnav in a folder's buffer picks one of its stages", function()
    local editor = Editor.open(files.example("parallel-mlp/dump/rank_0/00_bootstrap_0000.ir"))
    editor:type(":edit " .. files.example("lenet") .. "<CR>"):expect("vim.bo.filetype", "netrw")
    editor:type(":Irnav<CR>"):expect_in("text", "graph_build"):type("/graph_build<CR><CR>")
    editor:expect("place", KERNELS .. ":1")
  end)

  test(":Irnav in a Python file lists the nodes of its line, with no dump open", function()
    local editor = Editor.open(files.example("lenet/train.py"), 26):type(":Irnav<CR>"):expect_list("find", "MatMul")
    editor:expect("vim.fn.line('$') < 20", true):type("/MatMul<CR><CR>"):expect_in("line", "MatMul(")
    editor:edit(files.example("lenet/train.py"), 1):type(":Irnav<CR>"):expect_in("messages", "comes from this line")
    Editor.open(files.scratch("lonely.py", "x = 1\n")):type(":Irnav<CR>"):expect_in("messages", "there is no dump")
  end)

  test("a plugin's vim.ui.select picks the stage", function()
    local init = [[
      function vim.ui.select(items, options, on_choice)
        local labels = vim.tbl_map(options.format_item, items)
        vim.g.offered = vim.list_extend(vim.g.offered or {}, { #labels })
        on_choice(items[vim.fn.match(labels, "^loop_unroll") + 1] or items[#items])
      end
    ]]
    local editor = Editor.open(PATH, 275, nil, { init = init }):type("\\s"):expect_in("place", "loop_unroll")
    editor:expect_in("line", "MatMul("):expect("#vim.g.offered == 2 and vim.g.offered[1] < vim.g.offered[2]", true)
    editor:lua("require('irnav').setup({ picker = 'window' })")
    editor:type("\\s"):expect("vim.bo.filetype", "irnav")
  end)

  test("words are quoted as in a shell, and none is ignored", function()
    local editor = Editor.open(PATH, 275)
    editor:type(':Irnav find --shape "(4, 120)"<CR>'):expect_list("find", "BiasAdd")
    editor:type("q:Irnav find --op='Conv'2D<CR>"):expect_list("find", "Conv2D")
    editor:type("q:Irnav follow --to=" .. KERNELS .. "<CR>"):expect("place", KERNELS .. ":207")
    editor:type(':Irnav find --op "Cast<CR>'):expect_in("messages", "a quote is not closed")
    editor:type(":Irnav next-stage --far<CR>"):expect_in("messages", "has no flag --far")
    editor:type(":Irnav cancel all<CR>"):expect_in("messages", "what to do with 'all'")
    editor:type(":Irnav describe here<CR>"):expect_in("messages", "FILE:LINE")
  end)
end
