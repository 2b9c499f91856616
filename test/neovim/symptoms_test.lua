local Editor = require("editor")
local files = require("files")

local SCRIPT = files.example("attention/train.py")
local SOFTMAX_LINE = 21

return function(test)
  test("from the Python file, memory and time lead to nodes and lines", function()
    local editor = Editor.open(SCRIPT):type(":Irnav memory<CR>"):expect_list("memory", "Alive at the peak")
    editor:type("/ops.softmax<CR><CR>"):expect("place", "train.py:" .. SOFTMAX_LINE)
    editor:type(":Irnav profile<CR>"):expect_list("profile", "By kernel")
    editor:type(":Irnav memory<CR>"):expect_list("memory", "Alive at the peak") -- from a line that leads nowhere
    editor:type(":Irnav profile<CR>"):expect_list("profile", "By kernel")
    editor:type("/By kernel<CR>j<CR>"):expect_in("place", "graph_build_0_")
    editor:type("K"):expect_in("screen", "in 5 calls")
  end)

  test("a log's error and a recompilation are places to go", function()
    local editor = Editor.open(files.example("index-error/train.py")):type(":Irnav overview<CR>")
    editor:expect_list("overview", "The run failed"):type("<CR>"):expect_in("line", "RuntimeError")
    editor:type(":Irnav explain<CR>"):expect_list("explain", "self.weekdays(weekday)")
    editor:type("/Your code<CR><CR>"):expect("place", "train.py:20")
    editor:type(":Irnav compilations " .. vim.fn.fnameescape(files.example("recompile")) .. "<CR>")
    editor:expect_list("compilations", "temperature"):type("/#3<CR><CR>"):expect_in("line", "subgraph @")
  end)

  test("annotate shows each line's cost in a narrow window, and hides it again", function()
    local editor = Editor.open(SCRIPT, SOFTMAX_LINE, nil, { is_narrow = true }):type(":Irnav annotate<CR>")
    editor:expect_in("screen", "↳ (4, 256, 256)"):expect_in("screen", "4.2 MB at peak  3 kernels")
    editor:type(":Irnav annotate<CR>"):expect("screen", function(screen)
      return not screen:find("at peak")
    end)
  end)

  test("nonfinite and diverge lead to their kernels, and hover has the values", function()
    local editor = Editor.open(files.example("nan-gradient/train.py")):type(":Irnav nonfinite<CR>")
    editor:expect_list("nonfinite", "train.py:"):type("<CR>"):expect_in("place", "graph_build_0_")
    editor:type("K"):expect_in("screen", " in step ")
    editor:edit(files.example("values-bad/train.py"))
    local runs = vim.tbl_map(vim.fn.fnameescape, { files.example("values-good"), files.example("values-bad") })
    editor:type(":Irnav diverge " .. table.concat(runs, " ") .. "<CR>"):expect_list("diverge", "train.py:")
  end)

  test("annotate says where it works", function()
    local editor = Editor.open(files.lenet(files.KERNELS)):type(":Irnav annotate<CR>")
    editor:expect_in("messages", "works in a Python file")
  end)
end
