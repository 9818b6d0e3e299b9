-- A mod's coroutines: what each waits for, and whose turn it is.

local private = ...
local SLACK_SECONDS = 1e-4

---@type { thread: thread, time: number?, topic: string? }[]
local waiting = {}
---@type { topic: string, handler: function }[]
local handlers = {}
local ours = setmetatable({}, { __mode = "k" })
local now = nil

local function in_mod(what)
  if not now then error(what .. " works in a mod, and not at the prompt", 0) end
end

---An error ends only this coroutine.
local function run(thread, ...)
  local is_ok, wish = private.resume(thread, ...)
  if not is_ok then
    private.call("report", { text = wish })
    private.stop_at_error(thread, wish)
  elseif coroutine.status(thread) == "suspended" then
    -- A bare `coroutine.yield` waits for the next tick.
    wish = type(wish) == "table" and wish or { time = now }
    waiting[#waiting + 1] = { thread = thread, time = wish.time, topic = wish.topic }
  end
end

---Runs a function beside the others, so that it can wait by itself.
---@param work function
function start(work, ...)
  in_mod("`start`")
  local thread = coroutine.create(work)
  ours[thread] = true
  run(thread, ...)
end

local function suspend(what, wish)
  in_mod(what)
  if not ours[coroutine.running()] then error(what .. " needs a coroutine from `start`", 0) end
  return coroutine.yield(wish)
end

---Waits for game time to pass: at least until the next tick.
---@param seconds number?
function wait(seconds)
  in_mod("`wait`")
  if math.type(seconds or 0) == nil or seconds ~= seconds then error("`wait` takes a number of seconds", 0) end
  suspend("`wait`", { time = now + math.max(seconds or 0, 0) - SLACK_SECONDS })
end

---Waits for a message of this topic, wherever it is sent.
---@param topic string
---@return any payload, table message
function wait_for(topic)
  return suspend("`wait_for`", { topic = tostring(topic) })
end

---@param topic string
---@param handler fun(payload: any, message: table)
function on(topic, handler)
  in_mod("`on`")
  if type(handler) ~= "function" then error("`on` takes a topic and a function", 0) end
  handlers[#handlers + 1] = { topic = tostring(topic), handler = handler }
end

---@return number # seconds of game time
function time()
  in_mod("`time`")
  return now
end

---@return thread? # the one that has waited the least
function private.last_to_wait()
  return (waiting[#waiting] or {}).thread
end

---@return table[] # those that were waiting and are due, which wait no longer
local function take(is_due)
  local due, rest = {}, {}
  for _, task in ipairs(waiting) do table.insert(is_due(task) and due or rest, task) end
  waiting = rest
  return due
end

---Runs all that is due at a game time, and says what the mod then waits for.
---@param time number
---@param messages table[]
---@param first function? the mod's own text, in its first turn
---@return { time: number?, topics: string[] }
function private.take_turn(time, messages, first)
  now = time
  local timely = take(function(task) return task.time and task.time <= now end)
  if first then start(first) end
  for _, message in ipairs(messages) do
    local about = { topic = message.topic, sender = private.entity(message.sender) }
    if type(message.to) == "table" then
      about.to, about.address = private.entity(message.to.entity), message.to.address
    end
    for _, task in ipairs(take(function(task) return task.topic == message.topic end)) do
      run(task.thread, private.view(message.payload), about)
    end
    for index = 1, #handlers do
      if handlers[index].topic == message.topic then start(handlers[index].handler, private.view(message.payload), about) end
    end
  end
  for _, task in ipairs(timely) do run(task.thread) end
  return private.wishes()
end

---@return { time: number?, topics: string[] }
function private.wishes()
  local wishes, topics = { topics = {} }, {}
  for _, list in ipairs { waiting, handlers } do
    for _, wish in ipairs(list) do
      if wish.time then wishes.time = math.min(wish.time, wishes.time or math.huge) end
      if wish.topic and not topics[wish.topic] then topics[wish.topic], wishes.topics[#wishes.topics + 1] = true, wish.topic end
    end
  end
  return wishes
end
