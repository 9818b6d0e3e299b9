-- Takes away what reaches outside, and runs users' code so that an error has its file and line.

local private = ...
local getinfo, unsafe_load = debug.getinfo, load
local create, resume = coroutine.create, coroutine.resume

private.debug, private.raw_pcall = debug, pcall
debug, dofile, loadfile, warn, string.dump = nil, nil, nil, nil, nil

local users_globals

---Users get a copy of the globals, so that calling something `table` or `start` breaks nothing here.
---@return table
function private.globals()
  if not users_globals then
    users_globals = {}
    for name, value in pairs(_G) do users_globals[name] = value end
    users_globals._G = users_globals
  end
  return users_globals
end

function load(chunk, name, _, globals)
  return unsafe_load(chunk, name, "t", globals or private.globals())
end

-- Running out of time is the one error that cannot be caught.
local function unless_overdue(...)
  if private.is_overdue() then error("overdue", 0) end
  return ...
end

for home, names in pairs { [_G] = { "pcall", "xpcall" }, [coroutine] = { "resume", "close" } } do
  for _, name in ipairs(names) do
    local catching = home[name]
    home[name] = function(...) return unless_overdue(catching(...)) end
  end
end

---Runs a method of the control protocol.
---@param method string
---@param params table?
---@return any
function private.call(method, params)
  local is_ok, result = private.ask(method, private.plain(params or {}))
  if not is_ok then error(result, 0) end
  return result
end

---@param text string
---@param name string
---@param globals table?
---@return function? chunk
---@return string? syntax_error
function private.compile(text, name, globals)
  -- The idle variable keeps a last call from being a tail call, which would lose its line.
  local guard = text:find("^\27") and "" or "local _no_tail_call <close> = nil "
  return load(guard .. text:gsub("^\u{feff}", ""), "@" .. name, "t", globals)
end

---The same for an expression, or else for statements.
---@param code string
---@param name string
---@param globals table?
function private.compile_either(code, name, globals)
  local chunk = private.compile("return " .. code, name, globals)
  if chunk then return chunk end
  return private.compile(code, name, globals)
end

---@param thread thread
---@param problem any
---@return string
local function locate(thread, problem)
  local message = tostring(problem):gsub("^%[rekindle%] %a+:%d+: ", "")
  if message == "not enough memory" then
    message = "it needs more memory than its " .. private.memory_limit
  end
  if message:find("^[^\n]-:%d+: ") then return message end
  for level = 0, math.huge do
    local frame = getinfo(thread, level, "Sl")
    if not frame then return message end
    if frame.currentline > 0 and frame.short_src:sub(1, 1) ~= "[" then
      return ("%s:%d: %s"):format(frame.short_src, frame.currentline, message)
    end
  end
end

-- Let go after an error, so that a script that has used up the memory leaves room to say where.
local ballast

---@param thread thread
---@param is_ok boolean
local function conclude(thread, is_ok, ...)
  if is_ok then return unless_overdue(true, ...) end
  ballast = nil
  return unless_overdue(false, locate(thread, (...)))
end

---As `coroutine.resume`, but an error is a string that begins with its place.
---@param thread thread
---@return boolean, ...
function private.resume(thread, ...)
  if not ballast then ballast = select(2, pcall(string.rep, " ", 1 << 18)) end
  return conclude(thread, resume(thread, ...))
end

---@param work function
---@return boolean, ...
function private.try(work, ...)
  return private.resume(create(work), ...)
end

---Runs another Lua file of the project, and returns what that returns.
---@param path string
function include(path)
  local text = private.call("include", { path = path })
  -- Breakpoints know a file by its plain name.
  local chunk, problem = private.compile(text, (path:gsub("/%.%f[/]", ""):gsub("/+", "/")))
  if not chunk then error(problem, 0) end
  return chunk()
end
