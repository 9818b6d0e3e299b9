-- What the session calls. Each gives `true` and its result, or `false` and an error.

local private = ...

---Runs what was typed at the prompt: an expression, or else statements.
---@param code string
function private.eval(code)
  local chunk, problem = private.compile_either(code, "console")
  if not chunk then return false, problem end
  return private.try(function()
    local results = table.pack(chunk())
    local words = {}
    for index = 1, results.n do words[index] = private.show(results[index]) end
    local is_plain, value = pcall(private.plain, results[1])
    -- Asking is how to learn whether it can leave Lua; a function cannot, and goes as words.
    if not (is_plain and private.ask("nothing", { value = value })) then value = words[1] end
    return { value = value, text = table.concat(words, "  ") }
  end)
end

---The ways to finish the name at the end of `text`, as whole lines. Of what was typed it runs only
---`find("…")`, and otherwise just looks.
---@param text string
function private.complete(text)
  local head, stem = text:match("^(.-)([%w_]*)$")
  local path, separator = head:match("([%w_.]*)([.:])$")
  local is_ok, lines = private.try(function()
    local owner, found = private.globals(), {}
    if path then
      local name = head:sub(1, -#path - 2):match("find%s*%(?%s*[\"']([^\"']*)[\"']%s*%)?$")
      if name then owner = find(name) end
      for key in path:gmatch("[%w_]+") do owner = owner[key] end
    end
    local typed = text:match("find%s*%(?%s*[\"']([^\"']*)$")
    if typed then
      head, stem, owner, separator = text:sub(1, -#typed - 1), typed, {}, nil
      for _, name in ipairs(private.call("names")) do owner[name] = true end
    end
    for key, value in pairs(owner) do
      local suits = type(key) == "string" and (separator ~= ":" or type(value) == "function")
      if suits and key:sub(1, #stem) == stem then found[#found + 1] = head .. key end
    end
    table.sort(found)
    return found
  end)
  return true, is_ok and lines or {}
end

---@param path string
---@param text string
---@param seed integer
---@param time number
function private.start_mod(path, text, seed, time)
  math.randomseed(seed)
  local chunk, problem = private.compile(text, path)
  if not chunk then return false, problem end
  return true, private.take_turn(time, {}, chunk)
end

---@param time number
---@param messages table[]
function private.resume_mod(time, messages)
  return true, private.take_turn(time, messages)
end

local condition

---@param code string an expression, or else statements that return a value
function private.set_condition(code)
  local problem
  condition, problem = private.compile_either(code, "condition")
  local has_value = code:find("%f[%w]return%f[%W]") or code:find("%S") and private.compile("return " .. code, "condition")
  if condition and not has_value then return false, "a condition is an expression, or has a `return`" end
  return condition ~= nil, problem
end

---@return true, boolean|string # whether it holds, or else its error
function private.try_condition()
  local is_ok, result = private.try(condition)
  return true, not is_ok and result or not not result
end

---@param settings DebugSettings?
function private.set_debugger(settings)
  private.follow_debugger(settings)
  return true
end

---Stops a mod that is between two turns, where it waits.
function private.pause_mod()
  private.stop(private.last_to_wait(), { reason = "pause" })
  return true, private.wishes()
end
