-- What a debugger is shown of a mod that stands still. It sees only frames of the user's own code.

local private = ...
local debug, contents = private.debug, private.contents
local MAX_ROWS, MAX_TEXT = 5000, 400

---@alias Frame { thread: thread, level: integer, func: function, name: string, file: string, line: integer, is_top_level: boolean }
---@alias Row { name: string, value: any, code: string?, set: fun(value: any)? }

---Adds a thread's frames, the innermost first. Their levels hold while another thread runs.
---@param frames Frame[]
---@param thread thread
---@param most integer
function private.add_frames(frames, thread, most)
  for level = 0, math.huge do
    local info = #frames < most and debug.getinfo(thread, level, "Slnf")
    if not info then return frames end
    if info.source:sub(1, 1) == "@" then
      local name = info.name or info.what == "main" and "(top level)" or "(function at line " .. info.linedefined .. ")"
      frames[#frames + 1] = {
        thread = thread, level = level, func = info.func, name = name,
        file = info.source:sub(2), line = info.currentline, is_top_level = info.what == "main",
      }
    end
  end
end

---Of those with one name, the last hides the others.
---@param get fun(index: integer): string?, any
---@param set fun(index: integer, value: any)
---@return Row[]
local function named(get, set)
  local rows, places = {}, {}
  for index = 1, math.huge do
    local name, value = get(index)
    if not name then return rows end
    if name:find("^[%a_]") and name ~= "_ENV" and name ~= "_no_tail_call" then
      places[name] = places[name] or #rows + 1
      rows[places[name]] = { name = name, value = value, code = name, set = function(new) set(index, new) end }
    end
  end
end

---@param frame Frame
local function locals(frame)
  local rows = named(
    function(index) return debug.getlocal(frame.thread, frame.level, index) end,
    function(index, value) debug.setlocal(frame.thread, frame.level, index, value) end
  )
  for index = 1, MAX_ROWS do
    local name, value = debug.getlocal(frame.thread, frame.level, -index)
    if not name then break end
    rows[#rows + 1] = { name = ("...[%d]"):format(index), value = value }
  end
  return rows
end

---@param frame Frame
local function upvalues(frame)
  return named(
    function(index) return debug.getupvalue(frame.func, index) end,
    function(index, value) debug.setupvalue(frame.func, index, value) end
  )
end

---The keys of a table in order, without running its metamethods.
---@param code string? what the table is in Lua
---@return Row[]
local function entries(values, code)
  local keys, rows = {}, {}
  for key in next, values do keys[#keys + 1] = key end
  table.sort(keys, function(a, b)
    if type(a) ~= type(b) then return type(a) < type(b) end
    return (type(a) == "number" or type(a) == "string") and a < b
  end)
  for index = 1, math.min(#keys, MAX_ROWS) do
    local key = keys[index]
    local is_word = type(key) == "string" and key:find("^[%a_][%w_]*$") and load("local " .. key)
    local name = is_word and key or "[" .. private.show(key) .. "]"
    local is_spelt = is_word or type(key) == "string" or math.type(key) == "integer"
    local path = code and is_spelt and code .. (is_word and "." or "") .. name or nil
    rows[index] = { name = name, value = rawget(values, key), code = path }
  end
  if #keys > MAX_ROWS then rows[#rows + 1] = { name = "…", value = #keys - MAX_ROWS .. " more" } end
  return rows
end

---@return Row[]
local function own_globals()
  local own = {}
  for name, value in next, private.globals() do
    if name ~= "_G" and not rawequal(value, _G[name]) then own[name] = value end
  end
  return entries(own, "_G")
end

---@param code string?
---@return Row[]
local function children(value, code)
  local inner, fields = contents[value], rawget(debug.getmetatable(value) or {}, private.fields_key)
  if type(inner) ~= "string" then return entries(inner or fields and fields() or value, code) end
  local rows = entries(private.components_of(value, true), code)
  for index, key in ipairs { "id", "name", "active", "parent" } do
    table.insert(rows, index, { name = key, value = value[key], code = code and code .. "." .. key })
  end
  return rows
end

---Runs code with a frame's variables in scope. What it assigns to one goes to that.
---@param frame Frame?
---@param code string
function private.evaluate(frame, code)
  local visible, globals, varargs = {}, private.globals(), { n = 0 }
  -- A function has only the upvalues that it uses, and whoever wrote it sees all of the file's locals.
  local top_level = frame and private.top_level_of(frame)
  for _, rows in ipairs(frame and { top_level and locals(top_level) or {}, upvalues(frame), locals(frame) } or {}) do
    for _, row in ipairs(rows) do visible[row.name] = row end
  end
  while visible[("...[%d]"):format(varargs.n + 1)] do
    varargs.n = varargs.n + 1
    varargs[varargs.n] = visible[("...[%d]"):format(varargs.n)].value
  end
  local scope = setmetatable({}, {
    __index = function(_, name)
      if visible[name] then return visible[name].value end
      return globals[name]
    end,
    __newindex = function(_, name, value)
      if not visible[name] then globals[name] = value return end
      visible[name].value = value
      visible[name].set(value)
    end,
  })
  local chunk, problem = private.compile_either(code, "debugger", scope)
  return (chunk or error(problem, 0))(table.unpack(varargs, 1, varargs.n))
end

---The answer to each request about one stop, by its name in the Debug Adapter Protocol.
---@param frames Frame[]
---@param problem string? the error that it has stopped at
---@return table<string, fun(arguments: table): table>
function private.answers(frames, problem)
  local answers, lists = {}, {}

  ---@param list fun(): Row[]
  local function reference(list)
    lists[#lists + 1] = list
    return #lists
  end

  ---@param key string what the protocol calls the text
  local function describe(key, value, code)
    local is_shown, text = pcall(private.show, value, 3)
    text = is_shown and text or type(value)
    return {
      [key] = #text > MAX_TEXT and text:sub(1, utf8.offset(text, 0, MAX_TEXT) - 1) .. "…" or text,
      type = type(contents[value]) == "string" and "entity" or type(value),
      variablesReference = type(value) == "table" and reference(function() return children(value, code) end) or 0,
    }
  end

  local function frame_of(arguments)
    if arguments.frameId == nil then return frames[1] end
    return frames[arguments.frameId] or error("there is no such frame", 0)
  end

  local function text_of(arguments, key)
    return type(arguments[key]) == "string" and arguments[key] or error(("`%s` must be a string"):format(key), 0)
  end

  function answers.stackTrace()
    local listed = {}
    for id, frame in ipairs(frames) do listed[id] = { id = id, name = frame.name, file = frame.file, line = frame.line } end
    return { stackFrames = listed }
  end

  function answers.scopes(arguments)
    local frame, scopes = frame_of(arguments) or error("there is no frame", 0), {}
    for index, scope in ipairs { { "Locals", locals }, { "Upvalues", upvalues }, { "Globals", own_globals } } do
      scopes[index] = { name = scope[1], expensive = false, variablesReference = reference(function() return scope[2](frame) end) }
    end
    scopes[1].presentationHint = "locals"
    return { scopes = scopes }
  end

  function answers.variables(arguments)
    local variables = {}
    for index, row in ipairs((lists[arguments.variablesReference or 0] or error("there are no such variables", 0))()) do
      variables[index] = describe("value", row.value, row.code)
      variables[index].name, variables[index].evaluateName = row.name, row.code
    end
    return { variables = variables }
  end

  function answers.evaluate(arguments)
    local code = text_of(arguments, "expression")
    return describe("result", private.evaluate(frame_of(arguments), code), code:find("^[%w_.]+$") and code or nil)
  end

  function answers.setExpression(arguments)
    local code = text_of(arguments, "expression")
    private.evaluate(frame_of(arguments), code .. " = " .. text_of(arguments, "value"))
    return describe("value", private.evaluate(frame_of(arguments), code), code)
  end

  function answers.exceptionInfo()
    return { exceptionId = "error", breakMode = "unhandled", description = problem or error("it has not stopped at an error", 0) }
  end

  return answers
end
