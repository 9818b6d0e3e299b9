-- Breakpoints and steps. Lines are hooked only while a debugger is attached.

local private = ...
local debug, create, wrap = private.debug, coroutine.create, coroutine.wrap
local running, status = coroutine.running, coroutine.status
local CHECK_EVERY, CHECK_EVERY_LINES, MAX_FRAMES = 10000, 1000, 200

---@alias Breakpoint { id: integer, source: string, line: integer, condition: string? }
---@alias DebugSettings { breakpoints: Breakpoint[], stops_at_errors: boolean, wants_pause: boolean, stop_count: integer }

---@type DebugSettings?
local settings
---@type table<integer, Breakpoint[]>
local by_line = {}
---@type { kind: string, thread: thread?, depth: integer, call: table?, stop_count: integer }?
local step
---Every coroutine, with when it last had the turn.
---@type table<thread, integer>
local threads = setmetatable({}, { __mode = "k" })
local current, turn_count, line_count, is_busy, is_hooking = nil, 0, 0, false, false
local is_stopped, hook = false, nil

---A hook of Lua's replaces the one that keeps the time, so it must do that too.
---@param thread thread
local function follow(thread)
  threads[thread] = threads[thread] or 0
  if is_hooking then debug.sethook(thread, hook, settings and "l" or "", CHECK_EVERY) end
  return thread
end

function coroutine.create(work)
  return follow(create(work))
end

function coroutine.wrap(work)
  local resume = wrap(work)
  follow((select(2, debug.getupvalue(resume, 1))))
  return resume
end

---@param new DebugSettings?
function private.follow_debugger(new)
  local is_switched = (new == nil) ~= (settings == nil)
  settings, by_line, is_hooking = new, {}, true
  for _, breakpoint in ipairs(new and new.breakpoints or {}) do
    by_line[breakpoint.line] = by_line[breakpoint.line] or {}
    table.insert(by_line[breakpoint.line], breakpoint)
  end
  -- A stop in another mod ends a step in this one.
  if step and step.stop_count ~= (new or {}).stop_count then step = nil end
  for thread in pairs(is_switched and threads or {}) do follow(thread) end
end

---@param report table
---@return { command: string, arguments: table } # what the debugger wants next
local function tell(report)
  local _, order = private.ask("debugger", report)
  private.follow_debugger(order.settings)
  return order
end

---Runs `work` on a thread of its own, with a time limit of its own, and with no stop in it.
---@return boolean, any
local function aside(work, ...)
  local was_busy, thread = is_busy, follow(create(work))
  is_busy = true
  local _, is_ok, result = private.raw_pcall(private.resume, thread, ...)
  is_busy = was_busy
  if private.is_overdue() then return false, private.restart_clock() end
  if status(thread) ~= "dead" then return false, "it cannot wait here" end
  return is_ok, result
end

---The frames of a thread, and of those that wait for it to yield.
---@param thread thread?
---@return Frame[]
local function stack_of(thread)
  local frames, resumers = thread and private.add_frames({}, thread, MAX_FRAMES) or {}, {}
  for other in pairs(threads) do
    if other ~= thread and status(other) == "normal" then resumers[#resumers + 1] = other end
  end
  table.sort(resumers, function(a, b) return threads[a] > threads[b] end)
  for _, resumer in ipairs(resumers) do private.add_frames(frames, resumer, MAX_FRAMES) end
  return frames
end

---The top level of a frame's file, if that has yet to end.
---@param frame Frame
---@return Frame?
function private.top_level_of(frame)
  for thread in pairs(threads) do
    for _, it in ipairs(thread ~= running() and status(thread) ~= "dead" and private.add_frames({}, thread, MAX_FRAMES) or {}) do
      if it.is_top_level and it.file == frame.file then return it end
    end
  end
end

---@param thread thread
---@return integer depth, table? innermost
local function depth_of(thread)
  local depth, innermost = 0, nil
  for level = 0, math.huge do
    local info = debug.getinfo(thread, level, "Stf")
    if not info then return depth, innermost end
    if info.source:sub(1, 1) == "@" then depth, innermost = depth + 1, innermost or info end
  end
end

---Answers the debugger until that has the mod go on.
---@param thread thread?
---@param why { reason: string, text: string?, hitBreakpointIds: integer[]? }
function private.stop(thread, why)
  local order, answers = tell { stopped = why }, nil
  is_stopped = true
  while order.is_question do
    private.restart_clock()
    -- It is worked out on that thread, so that the levels of all others stay as they are.
    local is_ok, result = aside(function()
      answers = answers or private.answers(stack_of(thread), why.reason == "exception" and why.text or nil)
      return answers[order.command](order.arguments)
    end)
    order = tell(is_ok and { body = result } or { error = result })
  end
  private.restart_clock()
  is_stopped, step = false, nil
  if order.command ~= "continue" and settings then
    step = { kind = order.command, thread = thread, stop_count = settings.stop_count }
    if thread then
      local depth, innermost = depth_of(thread)
      step.depth, step.call = depth, innermost
    end
  end
end

---@param thread thread
---@param problem string
function private.stop_at_error(thread, problem)
  if settings and settings.stops_at_errors and not is_busy then private.stop(thread, { reason = "exception", text = problem }) end
end

---@param thread thread the one that has come to a new line
local function ends_step(thread)
  if not step.thread or status(step.thread) == "dead" then return true end
  if thread ~= step.thread then return step.kind == "stepIn" and status(step.thread) == "normal" end
  local depth, innermost = depth_of(thread)
  -- A tail call takes its caller's place, and is a call all the same.
  local is_same_call = depth == step.depth and (not innermost.istailcall or step.call.istailcall and innermost.func == step.call.func)
  return step.kind == "stepIn" or depth < step.depth or step.kind == "next" and is_same_call
end

---A condition that fails stops too, and says why.
---@return table?
local function hit(thread, source, line)
  for _, breakpoint in ipairs(by_line[line] or {}) do
    if breakpoint.source == source then
      local is_ok, holds = true, true
      if breakpoint.condition then
        is_ok, holds = aside(function() return private.evaluate(private.add_frames({}, thread, 1)[1], breakpoint.condition) end)
      end
      local text = not is_ok and "The condition has failed: " .. holds or nil
      if holds then return { reason = "breakpoint", hitBreakpointIds = { breakpoint.id }, text = text } end
    end
  end
end

---Lets the editor and the debugger be heard during a long run.
local function poll()
  if is_stopped then
    if select(2, private.ask("debugger", { is_evaluating = true })) then private.give_up("it was interrupted") end
  elseif not is_busy then
    tell {}
  end
end

---@param event string
---@param line integer?
function hook(event, line)
  -- Lua drops a count that runs out inside this function, as it may every time.
  line_count = line_count + 1
  if event == "count" or line_count % CHECK_EVERY_LINES == 0 then
    if private.check_time() and settings then poll() end
  end
  if is_busy or not settings or not line then return end
  local thread = running()
  if thread ~= current then
    current, turn_count = thread, turn_count + 1
    threads[thread] = turn_count
  end
  if not (by_line[line] or step or settings.wants_pause) then return end
  local source = debug.getinfo(2, "S").source
  if source:sub(1, 1) ~= "@" then return end
  local why = hit(thread, source, line) or settings.wants_pause and { reason = "pause" } or step and ends_step(thread) and { reason = "step" }
  if why then private.stop(thread, why) end
end
