-- nvim --clean -l test/neovim/run.lua [PART OF A NAME]
-- Each test gets a fresh Neovim in a child process, and types into it as a user would.
local here = vim.fs.dirname(vim.fn.fnamemodify(arg[0], ":p"))
package.path = here .. "/?.lua;" .. package.path
local Editor = require("editor")

local passed, failed = 0, 0
for _, file in ipairs(vim.fn.glob(here .. "/*_test.lua", true, true)) do
  dofile(file)(function(title, body)
    local name = ("%s: %s"):format(vim.fs.basename(file):gsub("_test.lua", ""), title)
    if not name:find(arg[1] or "", 1, true) then
      return
    end
    local ok, problem = xpcall(body, function(reason)
      return debug.traceback(reason, 2):gsub("\n%s*%[C%]: in function 'xpcall'.*", "") .. Editor.screens()
    end)
    local errors = Editor.close_all()
    if ok and errors == "" then
      passed = passed + 1
    else
      failed = failed + 1
      io.write(("FAILED %s\n%s\n%s\n"):format(name, problem or "", errors))
    end
  end)
end
io.write(("Neovim %s: %d passed, %d failed\n"):format(vim.version(), passed, failed))
vim.cmd.cquit({ count = (failed > 0 or passed == 0) and 1 or 0 })
