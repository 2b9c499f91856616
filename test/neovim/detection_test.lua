local Editor = require("editor")
local files = require("files")

local FUNCGRAPH = "# [No.1] net.1\nfuncgraph fg_1(\n        %para1    # x\n    ) {\n    Primitive::return(%para1)\n}\n"

local function filetypes(editor, cases)
  for _, case in ipairs(cases) do
    local name, text, expected = unpack(case)
    local actual = editor:edit(files.scratch(name, text)):get("vim.bo.filetype")
    assert(actual == expected, ("%s is '%s', not '%s'"):format(name, actual, expected))
  end
end

return function(test)
  test("dumps are known by their content", function()
    filetypes(Editor.start(), {
      { "a.ir", files.RELU, "mindir" },
      { "a.dat", FUNCGRAPH, "mindir" },
      { "trace_code_graph_0137", files.RELU, "mindir" },
      { "renamed.txt", files.RELU, "mindir" },
      { "name (1).ir", "\239\187\191" .. files.RELU:gsub("\n", "\r\n"), "mindir" },
      { "train.log", ("[INFO] step\n"):rep(100) .. files.RELU, "mindir" },
      { "excerpt.ir", "  %24(output) = Conv2D(%23, %21)\n", "mindir" },
      { "analyze_fail.ir", files.read(files.example("shape-error/rank_0/om/analyze_fail.ir")), "mindir" },
    })
  end)

  test("other files keep their own type, and start no daemon", function()
    local editor = Editor.start()
    filetypes(editor, {
      { "llvm.ir", "define i32 @f() {\n  %1 = add i32 1, 2\n}\n", "" },
      { "0_actor_set.ir", "[Device tensor stores]\n%0 = kernel_graph_0_Data\n", "" },
      { "numbers.dat", "1 2 3\n", "" },
      { "robot.dat", "&ACCESS RVP\nDEFDAT robot\n", "krl" },
      { "notes.md", files.RELU, "markdown" },
      { "notes.txt", "plain words\n", "text" },
      { "package.json", '{"name": "x"}\n', "json" },
    })
    editor:expect("vim.api.nvim_get_proc_children(vim.fn.getpid())", {})
    editor:expect("vim.fn.maparg('gd', 'n')", "")
  end)

  test("tree-sitter colours a real dump", function()
    local editor = Editor.open(files.lenet(files.KERNELS), 207, "MatMul"):expect_in("colours", "@function.call")
    editor:put_cursor(204, "%para4"):expect_in("colours", "@variable.parameter")
  end)

  test("the plugin's folder alone is enough in a built checkout", function()
    local bare = { runtimepath = { files.root .. "/editors/neovim" }, path = files.folder() }
    local editor = Editor.open(files.lenet(files.KERNELS), 207, "%14", bare):expect_in("colours", "@variable")
    editor:type("gd"):expect("place", files.KERNELS .. ":204")
  end)

  test("the repository's root alone is enough, even before plugins are loaded", function()
    local bare = { runtimepath = { files.root }, init = "require('irnav').setup({})" }
    local editor = Editor.open(files.lenet(files.KERNELS), 207, "%14", bare):expect_in("colours", "@variable")
    editor:type("gd"):expect("place", files.KERNELS .. ":204"):expect("vim.bo.commentstring", "# %s")
  end)

  test("frames start folded, and one that is opened stays open", function()
    local editor = Editor.open(files.lenet(files.OPT_A), 275):expect_in("screen", "# 12 frames")
    editor:expect("{ vim.fn.foldclosed(277), vim.fn.foldclosed(279), vim.fn.foldclosedend(279) }", { -1, 278, 289 })
    editor:type("279Gzo275G]S"):expect_in("place", "_0017.ir"):type("<C-o>"):expect("place", files.OPT_A .. ":275")
    editor:expect("vim.fn.foldclosed(279)", -1)
    local unfolded = { init = "vim.g.irnav = { fold_frames = false }" }
    Editor.open(files.lenet(files.OPT_A), 275, nil, unfolded):expect("vim.fn.foldclosed(279)", -1)
  end)

  test("a large file's frames fold where they are seen, and no 'foldexpr' runs on it", function()
    local init = [[
      vim.g.irnav = { max_parse_bytes = 1000 }
      function Fold() vim.g.has_folded = true end
      vim.api.nvim_create_autocmd("VimEnter", { command = "autocmd FileType * setlocal fdm=expr fde=v:lua.Fold()" })
    ]]
    local editor = Editor.start({ init = init }):expect("vim.v.vim_did_enter", 1)
    editor:edit(files.lenet("01_type_inference_0001.ir")):expect("vim.fn.foldclosed(5062)", -1)
    editor:type("5058G"):expect("vim.fn.foldclosed(5062)", 5061):expect("vim.g.has_folded == nil", true)
  end)

  test("without the parser, the daemon colours", function()
    local copy = files.folder() .. "/plugins/irnav"
    vim.fn.mkdir(vim.fs.dirname(copy))
    vim.fn.system({ "cp", "-r", files.root .. "/editors/neovim", copy })
    Editor.open(files.lenet(files.KERNELS), 207, "MatMul", { runtimepath = { copy } })
      :expect("colours", "IrnavFunction")
  end)

  test("a large file is never parsed, is coloured where it is seen, and can be navigated", function()
    local statements = { "  %0(a) = ReLU(%para1_x)" }
    for i = 1, 50000 do
      statements[i + 1] = ("  %%%d(a) = Neg(%%%d)\n      # %s"):format(i, i - 1, ("padding "):rep(10))
    end
    local editor = Editor.open(files.scratch("00_large_0000.ir", files.stage(statements)), 90004, "Neg")
    editor:expect("colours", "IrnavFunction")
    editor:expect("vim.treesitter.highlighter.active[vim.fn.bufnr()] == nil", true)
    if vim.fn.has("nvim-0.11") == 1 then -- another plugin that parses it gets one line
      editor:expect("vim.treesitter.get_parser():parse(true)[1]:root():end_() + 0", 1)
    end
    editor:expect("#vim.api.nvim_buf_get_extmarks(0, -1, 0, -1, {}) < 5000", true)
    editor:put_cursor(90004, "%44999"):type("gd"):expect("place", "00_large_0000.ir:90002")
  end)

  test("help opens, and its tags are current", function()
    local copy = files.folder()
    files.write(copy .. "/irnav.txt", files.read(files.root .. "/editors/neovim/doc/irnav.txt"))
    vim.cmd.helptags(copy)
    assert(files.read(copy .. "/tags") == files.read(files.root .. "/editors/neovim/doc/tags"), "run :helptags")
    Editor.start():type(":help irnav-keys<CR>"):expect_in("line", "*irnav-keys*")
  end)
end
