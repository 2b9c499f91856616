-- :checkhealth irnav
local daemon = require("irnav.daemon")
local install = require("irnav.install")

local M = {}

local WAIT_MS = 5000

local function check_daemon()
  vim.health.start("The daemon")
  local command = install.command()
  vim.health.info("command: " .. table.concat(command, " "))
  local hello, failure ---@type irnav.Hello?, string?
  local id = daemon.request({
    method = "hello",
    arguments = {},
    on_reply = function(problem, result)
      hello, failure = result, problem
    end,
  })
  vim.wait(WAIT_MS, function()
    return hello ~= nil or failure ~= nil
  end, 10)
  daemon.cancel(id)
  local problem = hello and daemon.incompatibility(hello)
  if not hello then
    vim.health.error(failure or "it does not answer", "Put irnav on PATH, or run :Irnav build.")
  elseif problem then
    vim.health.error(problem)
  else
    vim.health.ok(("irnav %s answers"):format(hello.version))
  end
end

local function check_colours()
  vim.health.start("Colours")
  local problem = install.load_grammar()
  if problem then
    vim.health.warn(problem, "Until then the daemon colours dumps. See :help irnav-install.")
  else
    vim.health.ok("the parser and its queries load: " .. install.parser())
  end
end

local function check_the_rest()
  vim.health.start("Options and extras")
  for _, name in ipairs(require("irnav.mappings").unknown_actions()) do
    vim.health.warn(("`mappings` names '%s', which is no action"):format(name), "See :help irnav-keys.")
  end
  if vim.fn.executable("dot") == 1 then
    vim.health.ok("Graphviz is installed, so :Irnav graph draws SVG")
  else
    vim.health.info("Graphviz is not installed, so :Irnav graph gives DOT text")
  end
end

function M.check()
  check_daemon()
  check_colours()
  check_the_rest()
end

return M
