local Editor = require("editor")
local files = require("files")

local OPT_A = files.OPT_A
local LONG_STAGE = "hwopt_d_before_optimization_without_backend_graph_0_0081.ir"

local function narrow(path, line)
  return Editor.open(path, line, nil, { is_narrow = true })
end

-- Every shape that starts on a row of the screen must end there, or in an ellipsis after a whole number.
local function has_whole_shapes(screen)
  for shape in screen:gmatch("[^%w_]%(%-?%d[-%d, ]*[^-%d, ]?") do
    if not shape:find("%)$") and not shape:find(", \226$") then
      return false
    end
  end
  return true
end

return function(test)
  test("K starts with the user's line, and fits", function()
    local editor = narrow(files.lenet(OPT_A), 275):type("K"):expect_in("screen", "%15 = MatMul  Float32 (4, 84)")
    editor:type("K"):expect("vim.fn.getline(1)", "train.py:26  x = self.relu(self.fc2(x))")
    editor:expect("vim.fn.line('$') <= 9", true)
  end)

  test("the compact view has whole shapes, plain numbers and the source line", function()
    local editor = narrow(files.lenet(OPT_A), 305):type("\\c"):expect_in("line", "%17 = BiasAdd(%15, %16, 0)")
    editor:expect_in("line", "train.py:26"):expect("screen", has_whole_shapes)
    editor:expect("vim.fn.max(vim.tbl_map(vim.fn.strwidth, vim.fn.getline(1, '$'))) <= 80", true)
  end)

  test("side by side keeps shapes and the names of both stages", function()
    local editor = narrow(files.lenet(OPT_A), 123):type("\\d"):expect_in("screen", "rewriter_before_opt_a")
    editor:expect_in("screen", "2_opt_a"):expect_in("screen", "(4, 16, 10, 10)"):expect("screen", has_whole_shapes)
    narrow(files.lenet(LONG_STAGE), 187):type("\\d"):expect_in("screen", "d_before_optimization_without_backend")
  end)

  test("a list shows the whole of an error, and of each stage's name", function()
    local editor = narrow(files.example("shape-error/rank_0/om/analyze_fail.ir")):type("\\e")
    editor:expect_in("screen", "'x2_row': 1024."):expect("screen", has_whole_shapes)
    editor = narrow(files.lenet(OPT_A), 275):type("\\h"):expect_list("history", "opt_a"):type("/without_backend<CR>")
    editor:expect_in("screen", LONG_STAGE):expect("screen", has_whole_shapes)
  end)

  test("the picker has headings that stay, and whole names", function()
    local editor = narrow(files.lenet(LONG_STAGE), 187):type("\\s"):expect_in("screen", LONG_STAGE .. " ")
    editor:expect_in("text", "graph_build"):type("G"):expect_in("screen", "nodes   added removed changed  stage")
  end)

  test("a step's message keeps the stage's name", function()
    local editor = narrow(files.lenet("opt_pass_19_add_recomputation_0033.ir"), 275):type("]h")
    editor:expect("messages", function(messages)
      return messages:find("\nchanged .*hwopt_d_before_optimization_without_backend_graph_0$") ~= nil
    end)
    editor:expect("vim.api.nvim_get_mode().blocking", false)
  end)
end
