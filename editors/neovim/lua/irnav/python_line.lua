-- From a line of a Python file to the nodes that it became.
local folders = require("irnav.folders")
local list = require("irnav.list")
local task = require("irnav.task")

local M = {}

---The last stage of each compilation below a folder, newest first. Ranks are alike, so the first stands for all.
---@async
---@param folder string
---@return string[] paths
local function final_stages(folder)
  local stages = task.try("stages", { path = folder, quick = true }) or {} ---@type irnav.Stage[]
  local paths, is_taken = {}, {}
  for stage in vim.iter(stages):rev() do
    if
      stage.rank == stages[1].rank
      and stage.track == "main"
      and not stage.view
      and not is_taken[stage.compilation]
    then
      is_taken[stage.compilation] = true
      table.insert(paths, stage.path)
    end
  end
  return paths
end

---Looks in the dump that was seen last. If there is none, it looks below the file's folder, then the current one.
---@async
---@param place irnav.Place
function M.list_nodes(place)
  local dumps = { folders.last_dump }
  for _, folder in ipairs({ vim.fs.dirname(place.path), vim.fn.getcwd() }) do
    dumps = #dumps > 0 and dumps or final_stages(folder)
  end
  if #dumps == 0 then
    task.fail("there is no dump below this file's folder or the current one: open a dump first")
  end
  local source = ("%s:%d"):format(place.path, place.line)
  for _, dump in ipairs(dumps) do
    if #task.ask("find", { path = dump, source = source }) > 0 then
      list.ask("find", { path = dump, source = source })
      return
    end
  end
  task.fail(("no node of %s comes from this line"):format(vim.fs.basename(dumps[1])))
end

return M
