local Editor = require("editor")
local files = require("files")

local MLIR_LOG = [[
// -----// IR Dump After Inliner (inline) //----- //
func.func @f(%arg0: i32) -> i32 {
  %0 = arith.addi %arg0, %arg0 : i32
  %1 = arith.addi %arg0, %arg0 : i32
  %2 = arith.muli %0, %1 : i32
  return %2 : i32
}

// -----// IR Dump After CSE (cse) //----- //
func.func @f(%arg0: i32) -> i32 {
  %0 = arith.addi %arg0, %arg0 : i32
  %1 = arith.muli %0, %0 : i32
  return %1 : i32
}
]]

local PYPTO = [[
{
  "entryhash": "1",
  "functions": [
    {
      "func_magicname": "TENSOR_f_2", "funcmagic": 2, "kind": 3, "incasts": [ [1, [0] ] ],
      "operations": [
        { "ioperands": [1], "kind": 2, "ooperands": [2], "opcode": "VIEW", "opmagic": 10000 },
        { "ioperands": [2], "kind": 2, "ooperands": [3], "opcode": "EXP", "opmagic": 10001 }
      ],
      "rawtensors": [{ "datatype": 7, "kind": 0, "rawmagic": 9, "rawshape": [32, 64] }],
      "tensors": [
        { "kind": 1, "magic": 1, "nodetype": 1, "rawtensor": 9, "shape": [32, 64] },
        { "kind": 1, "magic": 2, "nodetype": 0, "rawtensor": 9, "shape": [16, 64] },
        { "kind": 1, "magic": 3, "nodetype": 0, "rawtensor": 9, "shape": [16, 64] }
      ]
    }
  ],
  "version": "2.0"
}
]]

-- A language server inside the editor, whose every definition is line 1.
local OTHER_SERVER = [[
  local function server()
    local function request(method, parameters, reply)
      local start = { line = 0, character = 0 }
      local answers = {
        initialize = { capabilities = { definitionProvider = true } },
        ["textDocument/definition"] = {
          uri = vim.tbl_get(parameters or {}, "textDocument", "uri"),
          range = { start = start, ["end"] = start },
        },
      }
      vim.schedule(function() reply(nil, answers[method]) end)
      return true, 1
    end
    local function nothing() end
    return { request = request, notify = nothing, is_closing = nothing, terminate = nothing }
  end
  vim.api.nvim_create_autocmd("FileType", {
    pattern = "mlir",
    callback = function(event)
      vim.keymap.set("n", "K", "<Cmd>let g:theirs = 1<CR>", { buffer = event.buf })
      vim.lsp.start({ name = "other", cmd = server })
    end,
  })
]]

return function(test)
  test("an MLIR log is navigated and stepped through, whatever its name", function()
    for _, name in ipairs({ "passes.mlir", "passes.log" }) do
      local editor = Editor.open(files.scratch(name, MLIR_LOG), 5, "%1"):expect("vim.bo.filetype", "mlir")
      editor:type("gd"):expect("place", name .. ":4")
      editor:type("j]s"):expect("place", name .. ":12"):expect_in("require('irnav').statusline()", "cse")
      editor:type("[s"):expect("place", name .. ":5")
    end
  end)

  test("two stages of one log stand side by side", function()
    local editor = Editor.open(files.scratch("passes.mlir", MLIR_LOG), 12):type("\\d"):expect_in("screen", "-1")
    local left_line = "vim.api.nvim_win_call(vim.fn.win_getid(1), vim.api.nvim_get_current_line)"
    editor:expect_in("line", "%1 = arith.muli"):expect_in(left_line, "%2 = arith.muli")
    editor:expect_in("text", "IR Dump After CSE")
    editor:type("j"):expect_in(left_line, "return(%2)")
  end)

  test("MLIR that is no pass dump is left alone until asked", function()
    local editor = Editor.open(files.scratch("source.mlir", (MLIR_LOG:gsub("//[^\n]*", ""))), 5, "%1")
    editor:expect("vim.fn.maparg('gd', 'n')", "")
    editor:type(":Irnav attach<CR>gd"):expect("place", "source.mlir:4")
  end)

  test("another MLIR server keeps its keys, and gets what irnav cannot answer", function()
    local editor = Editor.open(files.scratch("passes.mlir", MLIR_LOG), 5, "%1", { init = OTHER_SERVER })
    editor:expect("#vim.lsp.get_clients({ bufnr = 0 })", 1)
    editor:type("K"):expect("vim.g.theirs", 1)
    editor:type("gd"):expect("place", "passes.mlir:4")
    editor:put_cursor(4, "i32"):type("gd"):expect("place", "passes.mlir:1")
  end)

  test("PyPTO's JSON is read in the compact view", function()
    local editor = Editor.open(files.scratch("After_000_Pass_TENSOR_f.json", PYPTO), 8, "2]")
    editor:expect("vim.bo.filetype", "json"):type("gd"):expect("vim.fn.line('.')", 7)
    editor:type("\\c"):expect_in("line", "VIEW("):expect_in("line", "(16, 64)")
  end)
end
