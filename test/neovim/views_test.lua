local Editor = require("editor")
local files = require("files")

local OPT_A = files.OPT_A

local function compact()
  return Editor.open(files.lenet(OPT_A), 275):type("\\c"):expect_in("line", "%15 = MatMul(")
end

local function inside_hover()
  local editor = Editor.open(files.lenet(OPT_A), 275):type("K"):expect("#vim.api.nvim_list_wins()", 2)
  return editor:type("K"):expect("vim.api.nvim_win_get_config(0).relative ~= ''", true)
end

return function(test)
  test("the compact view survives :edit", function()
    local editor = compact()
    editor:lua("vim.cmd.edit()")
    editor:expect_in("line", "%15 = MatMul("):type("\\c"):expect("place", OPT_A .. ":275")
  end)

  test("a session brings the compact view back", function()
    local session = files.folder() .. "/Session.vim"
    compact():lua("vim.cmd.mksession(...)", session)
    local editor = Editor.start():type(":source " .. session .. "<CR>"):expect_in("line", "%15 = MatMul(")
    editor:type("\\c"):expect("place", OPT_A .. ":275")
  end)

  test("the compact view keeps its shapes in a narrow window", function()
    local editor = compact():type(":vnew<CR>:vertical resize 99<CR><C-w>l")
    editor:expect_in("screen", "Float32 (4, 16, 10, 10)"):expect("vim.fn.winwidth(0)", 60)
    editor:expect("screen", function(screen)
      return screen:find("%%15 = MatMul[^\n]*Float32 %(4, 84%)") ~= nil
    end)
  end)

  test("keys in the hover act on the node of their line", function()
    inside_hover():type("/%14<CR>gd"):expect("place", OPT_A .. ":262"):expect("#vim.api.nvim_list_wins()", 1)
    inside_hover():type("/%14<CR>K"):expect_in("screen", "%14 = Load"):expect("place", OPT_A .. ":275")
    inside_hover():type("]S"):expect_in("place", "_0017.ir:275"):expect("#vim.api.nvim_list_wins()", 1)
  end)

  test("]n follows an operator", function()
    local editor = Editor.open(files.scratch("a.ir", files.CAST), 5, "%0")
    editor:type("y2]n"):expect("vim.fn.getreg('0')", function(text)
      return text:find("^%%0%(c%).*ReLU%(%%0%)%s*$") ~= nil
    end)
  end)
end
