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
