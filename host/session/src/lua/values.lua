-- Vectors, fields that write through, and values in words.

local private = ...
local AXES = { x = 1, y = 2, z = 3, w = 4 }
local MAX_DEPTH, MAX_SHOWN = 64, 40

-- What each view and entity stands for. Scripts see only empty tables.
local contents = setmetatable({}, { __mode = "k" })
private.contents = contents

---@param value any
---@return any # with no views or entities in it
function private.plain(value, depth)
  value, depth = contents[value] or value, depth or 0
  if type(value) ~= "table" then return value end
  if depth > MAX_DEPTH then error("a table holds itself, or nests too deep", 0) end
  local copy = {}
  for key, item in next, value do copy[key] = private.plain(item, depth + 1) end
  return copy
end

---@param value any
---@return string
function private.show(value, depth)
  depth = depth or 0
  if value == private.null then return "none" end
  if type(value) == "string" then return (("%q"):format(value):gsub("\n", "n")) end
  if math.type(value) == "float" then return ("%.7g"):format(value) end
  if type(value) ~= "table" then return tostring(value) end
  if not contents[value] and (getmetatable(value) or {}).__tostring or type(contents[value]) == "string" then
    return tostring(value)
  end
  if depth > 4 then return "{…}" end
  local items, named = {}, {}
  value = contents[value] or value
  for key, item in pairs(value) do
    if #items + #named == MAX_SHOWN then
      named[#named + 1] = "…"
      break
    elseif key == #items + 1 then
      items[key] = private.show(item, depth + 1)
    else
      local name = type(key) == "string" and key:match("^[%a_][%w_]*$") or "[" .. private.show(key, depth + 1) .. "]"
      named[#named + 1] = name .. " = " .. private.show(item, depth + 1)
    end
  end
  table.sort(named)
  return "{" .. table.concat(table.move(named, 1, #named, #items + 1, items), ", ") .. "}"
end

---@param operate fun(a: number, b: number): number
local function by_axis(operate)
  return function(a, b)
    local function part(operand, axis) return type(operand) == "table" and operand[axis] or operand end
    local result = {}
    for axis = 1, #(type(a) == "table" and a or b) do result[axis] = operate(part(a, axis), part(b, axis)) end
    return private.view(result)
  end
end

local writers = setmetatable({}, { __mode = "k" })

---@return string|integer key, string step
local function place_in(data, key)
  key = #data > 0 and AXES[key] or key
  return key, math.type(key) == "integer" and ("[%d]"):format(key - 1) or "." .. tostring(key)
end

local View = {
  __add = by_axis(function(a, b) return a + b end),
  __sub = by_axis(function(a, b) return a - b end),
  __mul = by_axis(function(a, b) return a * b end),
  __div = by_axis(function(a, b) return a / b end),
  __unm = function(view) return view * -1 end,
  __len = function(view) return #contents[view] end,
  __tostring = function(view) return private.show(view) end,
}

function View.__index(view, key)
  local key, step = place_in(contents[view], key)
  local write = writers[view]
  return private.view(contents[view][key], write and function(path, value) write(step .. path, value) end)
end

function View.__newindex(view, key, value)
  local key, step = place_in(contents[view], key)
  if writers[view] then writers[view](step, value) end
  contents[view][key] = private.plain(value)
end

function View.__pairs(view)
  return function(_, key)
    key = next(contents[view], key)
    if key ~= nil then return key, view[key] end
  end, view, nil
end

---Gives a table axes and arithmetic. What is assigned inside it goes to `write` too.
---@param value any
---@param write? fun(path: string, value: any)
function private.view(value, write)
  if type(value) ~= "table" then return value end
  local view = setmetatable({}, View)
  contents[view], writers[view] = value, write
  return view
end

---@vararg number
function vec(...)
  return private.view { ... }
end

---Stands for `None` where `nil` cannot: in a list.
none = private.null

function print(...)
  local words = table.pack(...)
  for index = 1, words.n do
    words[index] = type(words[index]) == "string" and words[index] or private.show(words[index])
  end
  private.call("print", { text = table.concat(words, " ") })
end
