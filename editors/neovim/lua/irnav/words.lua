-- Splits what follows :Irnav as a shell would, so that a command can be pasted from a terminal.
local M = {}

---@param text string
---@return string[]? words nil if a quote is not closed
function M.split(text)
  local words = {} ---@type string[]
  local word, quote ---@type string?, string?
  local at = 1
  while at <= #text do
    local byte, following = text:sub(at, at), text:sub(at + 1, at + 1)
    if byte == "\\" and following ~= "" and (not quote or (quote == '"' and following:find('["\\]'))) then
      word, at = (word or "") .. following, at + 1
    elseif byte == quote then
      quote = nil
    elseif not quote and byte:find("[\"']") then
      word, quote = word or "", byte
    elseif not quote and byte:find("[ \t]") then
      words[#words + 1], word = word, nil
    else
      word = (word or "") .. byte
    end
    at = at + 1
  end
  words[#words + 1] = word
  return not quote and words or nil
end

return M
