-- The bundled runs, and scratch files.
local M = {}

M.root = vim.fn.fnamemodify(debug.getinfo(1, "S").source:sub(2), ":p:h:h:h")
M.build = M.root .. "/build"

function M.example(relative)
  return M.build .. "/examples/" .. relative
end

function M.lenet(name)
  return M.example("lenet/dump/" .. name)
end

M.OPT_A = "opt_pass_2_opt_a_0016.ir"
M.KERNELS = "graph_build_0_0136.ir"

function M.read(path)
  local file = assert(io.open(path, "rb"))
  local text = file:read("*a")
  file:close()
  return text
end

function M.folder()
  local path = vim.fn.tempname()
  vim.fn.mkdir(path, "p")
  return path
end

function M.write(path, text)
  local file = assert(io.open(path, "wb"))
  file:write(text)
  file:close()
  return path
end

function M.scratch(name, text)
  return M.write(M.folder() .. "/" .. name, text)
end

-- A stage whose statements start at line 5.
function M.stage(statements)
  local head = "# IR entry: @net\n# Total params: 1\n%para1_x: <Tensor[Float32], (3)>\nsubgraph @net() {\n"
  return head .. table.concat(statements, "\n") .. "\n}\n"
end

M.RELU = M.stage({ "  %0(a) = ReLU(%para1_x)", "  %1(b) = Neg(%0)", "  Return(%1)" })
M.CAST = M.stage({ "  %0(c) = Cast(%para1_x)", "  %1(a) = ReLU(%0)", "  %2(b) = Neg(%1)", "  Return(%2)" })

return M
