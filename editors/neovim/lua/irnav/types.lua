---@meta
-- What the daemon answers. docs/reference.md has every key.

---@class irnav.Place
---@field path string
---@field line? integer from 1
---@field column? integer bytes of the file, from 1

---@class irnav.Location: irnav.Place
---@field text? string
---@field omitted? integer how many more were cut from the list

---@class irnav.Match: irnav.Location
---@field name? string
---@field op? string
---@field relation string
---@field evidence? string
---@field stage? string
---@field what? string[]
---@field details? string[]
---@field shape? integer[]
---@field where? string the other rank or run that it is in

---@alias irnav.Step "next_stage"|"previous_stage"|"next_change"|"previous_change"

---@class irnav.Stage: irnav.Place
---@field name string
---@field track string
---@field compilation integer
---@field rank? string
---@field view? boolean
---@field nodes? integer
---@field added? integer
---@field removed? integer
---@field modified? integer

---@class irnav.Symbol: irnav.Location
---@field kind string
---@field first_line integer
---@field last_line integer

---@class irnav.Line
---@field text string
---@field spans [integer, integer, string][] start and end in bytes from 0, and a kind of token
---@field location? irnav.Place

---@class irnav.Argument
---@field name string
---@field type string
---@field required boolean

---@class irnav.Method
---@field name string
---@field arguments irnav.Argument[]

---@class irnav.Hello
---@field version string
---@field methods string[]
---@field protocol? integer
