local Editor = require("editor")
local files = require("files")

local OPT_A, KERNELS = files.OPT_A, files.KERNELS

local function two_stages()
  local folder = files.folder()
  files.write(folder .. "/01_cast_0001.ir", files.CAST)
  return files.write(folder .. "/00_parse_0000.ir", files.RELU), folder
end

-- Types the keys and waits until another file is shown.
local function step(editor, keys)
  local before = editor:get("vim.fn.expand('%:t')")
  editor:type(keys):expect("vim.fn.expand('%:t')", function(name)
    return name ~= before
  end)
end

return function(test)
  test("fc2's MatMul is followed into the kernel graph and back", function()
    local editor = Editor.open(files.lenet(OPT_A), 275, "Bool(0)") -- the statement counts, not the operand
    local steps = 0
    repeat
      step(editor, "]s")
      steps = steps + 1
      editor:expect_in("line", "MatMul("):expect_in("vim.fn.getline(vim.fn.search('cope: (', 'n'))", "fc2-Dense")
    until editor:get("vim.fn.getline(1)"):find("kernel_graph")
    editor:type(("[s"):rep(steps)):expect("place", OPT_A .. ":275") -- typed faster than they are answered
    editor:type("<C-o>"):expect("vim.fn.expand('%:t') ~= '" .. OPT_A .. "'", true)
  end)

  test("]S takes the very next stage, and the last stage says that it is", function()
    Editor.open(files.lenet(OPT_A), 275):type("]S"):expect_in("place", "_0017.ir:275")
    local editor = Editor.open(two_stages(), 6):type("5]s"):expect_in("messages", "no later stage")
    editor:expect("place", "01_cast_0001.ir:7")
  end)

  test("]h and [h pass over the stages that leave the node alone", function()
    local editor = Editor.open(files.lenet(OPT_A), 275):type("]h")
    editor:expect("place", "opt_pass_19_add_recomputation_0033.ir:275"):expect_in("messages", "checkpoint")
    editor:type("2[h"):expect_in("place", "03_auto_monad_0003.ir")
    editor:type("2[h"):expect_in("messages", "no earlier stage changes this node")
  end)

  test("the node is found on another rank, and in a run that is named", function()
    local init =
      [[function vim.ui.select(items, options, pick) vim.g.label = options.format_item(items[1]) pick(items[1]) end]]
    local run = files.folder()
    for rank, text in ipairs({ files.RELU, files.CAST, files.RELU }) do
      vim.fn.mkdir(("%s/a/dump/rank_%d"):format(run, rank - 1), "p")
      files.write(("%s/a/dump/rank_%d/00_parse_0000.ir"):format(run, rank - 1), text)
    end
    local editor = Editor.open(run .. "/a/dump/rank_0/00_parse_0000.ir", 6, nil, { init = init }):type("\\r")
    editor:expect("vim.fn.expand('%:p:h:t')", "rank_1"):expect_in("line", "%2(b) = Neg")
    editor:expect_in("vim.g.label", "rank_1  same  Neg")
    local other = files.scratch("00_parse_0000.ir", files.RELU)
    editor:type(":Irnav elsewhere --in " .. vim.fs.dirname(other) .. "<CR>"):expect("vim.fn.expand('%:p')", other)
  end)

  test("stepping stays in the compact view", function()
    local editor = Editor.open(two_stages(), 6):type("\\c"):expect_in("line", "%1 = Neg(")
    editor:type("]s"):expect_in("line", "%2 = Neg("):expect("vim.bo.filetype", "irnav")
  end)

  test("the picker hides idle stages until asked, and keeps the node", function()
    local editor = Editor.open(files.lenet(OPT_A), 275):type("\\s"):expect_in("line", "opt_a")
    editor:expect("vim.fn.line('$') < 45", true):expect("vim.fn.search('loop_unroll', 'n')", 0)
    editor:type("a"):expect_in("text", "loop_unroll"):expect_in("line", "opt_a")
    editor:type("a"):expect("vim.fn.search('loop_unroll', 'n')", 0):expect_in("text", "graph_build")
    editor:type("G<CR>"):expect("place", KERNELS .. ":207")
    editor:type("<C-o>"):expect("place", OPT_A .. ":275")
    editor:type("\\s"):expect_in("line", "opt_a"):type("/loop_unroll<CR>"):expect_in("line", "loop_unroll")
  end)

  test("a stage can be named, with completion", function()
    local editor = Editor.open(files.lenet(OPT_A), 275)
    editor:type(":Irnav stage graph_bui<Tab><CR>"):expect("place", KERNELS .. ":207")
    editor:type(":Irnav stage type_inference<CR>"):expect("place", "01_type_inference_0001.ir:5058")
    editor:type(":Irnav stage nonsense<CR>"):expect_in("messages", "there is no stage 'nonsense'")
  end)

  test("an open picker shows stages as they are written", function()
    local first, folder = two_stages()
    local editor = Editor.open(first, 6):type("\\s"):expect_in("text", "cast")
    files.write(folder .. "/02_latecomer_0002.ir", files.RELU)
    editor:expect_in("text", "latecomer"):type("/latecomer<CR><CR>"):expect("place", "02_latecomer_0002.ir:6")
  end)

  test("a rewritten dump is shown anew, as text and compactly", function()
    local path = two_stages()
    local editor = Editor.open(path, 6):type(":vsplit<CR>\\c"):expect_in("text", "%0 = ReLU(")
    files.write(path, files.CAST)
    editor:expect_in("text", "%0 = Cast("):type("<C-w>w"):expect_in("text", "%0(c) = Cast(")
  end)

  test("history is a list to jump from", function()
    local editor = Editor.open(files.lenet(KERNELS), 207):type("\\h"):expect_list("history", "opt_a")
    editor:type("/opt_a<CR><CR>"):expect("place", OPT_A .. ":275")
    editor:type("<C-w>jQ"):expect("quickfix_lines", function(lines)
      return vim.list_contains(lines, 275)
    end)
  end)

  test("side by side marks the changes and keeps both cursors on one node", function()
    local _, folder = two_stages()
    local editor = Editor.open(folder .. "/01_cast_0001.ir", 7):type("\\d"):expect("screen", function(screen)
      return screen:find("%+ +5 +%%0 = Cast") and screen:find("00_parse_0000.ir", 1, true)
    end)
    local left_line = "vim.api.nvim_win_call(vim.fn.win_getid(1), vim.api.nvim_get_current_line)"
    editor:expect_in("line", "%2 = Neg("):expect_in(left_line, "%1 = Neg(")
    editor:type("k"):expect_in(left_line, "%0 = ReLU(")
    editor:type("gg]c"):expect_in("line", "Cast(")
    editor
      :type("<C-w>hG")
      :expect_in("vim.api.nvim_win_call(vim.fn.win_getid(2), vim.api.nvim_get_current_line)", "Return")
    editor:type(":tabclose<CR>"):expect("place", "01_cast_0001.ir:7")
    editor
      :type("\\c")
      :expect_in("line", "%2 = Neg(")
      :expect("vim.api.nvim_buf_get_extmarks(0, -1, 0, -1, { type = 'sign' })", {})
  end)

  test("side by side shows both shapes and the change, and ]c takes a count", function()
    local editor = Editor.open(files.example("parallel-mlp/dump/rank_0/step_parallel_end_0020.ir"), 16):type("\\d")
    editor:expect_in("screen", "shape (64, 128) → (64, 32)"):expect("screen", function(screen)
      return screen:find("fc1.weight +Float32 %(64, 128%)[^\n]*fc1.weight +Float32 %(64, 32%)") ~= nil
    end)
    editor:lua("vim.cmd('normal gg]c]c]c')")
    local third = editor:place()
    editor:type("gg"):expect("vim.fn.line('.')", 1):type("3]c"):expect("place", third)
    editor:expect("vim.api.nvim_win_call(vim.fn.win_getid(1), vim.fn.winline) - vim.fn.winline()", 0)
    editor:type(":resize 20<CR>/%3 = Load<CR>"):expect_in("line", "%3 = Load"):expect("screen", function(screen)
      return screen:find("%%2 = Load[^\n]*%%3 = Load") ~= nil
    end)
  end)

  test("a step's message starts with the relation", function()
    Editor.open(two_stages(), 6):type("]s"):expect("messages", function(messages)
      return messages:find("\nsame · .* · cast$") ~= nil
    end)
  end)

  test("side by side works across two runs", function()
    local name = "graph_build_0_0094.ir"
    local editor = Editor.open(files.example("precision-b/dump/" .. name), 235)
    editor:type(":Irnav compare " .. files.example("precision-a/dump/" .. name) .. "<CR>")
    editor:expect_in("screen", "precision-a/dump/" .. name):expect("screen", function(screen)
      return screen:find("%+ +%d+ +%%%d+ = Cast")
    end)
  end)

  test("diff lists what a pass did", function()
    local _, folder = two_stages()
    local editor = Editor.open(folder .. "/01_cast_0001.ir", 7):type(":Irnav diff<CR>"):expect_list("diff", "+1 Cast")
    editor:type("/= Cast<CR><CR>"):expect("place", "01_cast_0001.ir:5")
  end)

  test("the status line names the stage", function()
    local init = [[vim.o.statusline = "stage %{v:lua.require'irnav'.statusline()}"]]
    Editor.open(files.lenet(OPT_A), 275, nil, { init = init }):expect_in("screen", "stage opt_a [main ")
  end)
end
