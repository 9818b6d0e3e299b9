-- Entities and their components, and the game as a whole.

local private = ...
local call, contents = private.call, private.contents

---Under it, a component's metatable has the function that gives its fields.
private.fields_key = {}

---The keys that are short for a component's field.
local TRANSFORM = "rekindle::Transform"
local SHORTHANDS = { position = TRANSFORM, rotation = TRANSFORM, scale = TRANSFORM, color = "rekindle::Mesh" }

---@param fields boolean?
local function describe(entity, fields)
  return call("describe", { entity = entity, fields = fields or false })
end

local function set(entity, component, field, value)
  if value == nil then value = private.null end
  call("set", { entity = entity, component = component, field = field, value = value })
end

local function get(entity, component, field)
  local value = call("get", { entity = entity, component = component, field = field })
  return private.view(value, function(path, inner) set(entity, component, field .. path, inner) end)
end

---@param fields boolean? whether a script's are needed
---@return table<string, table> # the fields of each component and script
local function components_of(entity, fields)
  local all = describe(entity, fields)
  local found = {}
  for _, name in ipairs(call("built_ins", {})) do found[name] = all[name:lower()] end
  found.Transform = all.position and { position = all.position, rotation = all.rotation, scale = all.scale }
  found.Tags = all.tags and { tags = all.tags }
  for _, script in ipairs(all.scripts) do found[script.behaviour] = script.fields end
  return found
end

private.components_of = components_of

local function component(entity, name)
  local function fields() return components_of(entity, true)[name] or error(("%s has no `%s`"):format(entity.id, name), 0) end
  return setmetatable({}, {
    [private.fields_key] = fields,
    __index = function(_, field) return get(entity, name, field) end,
    __newindex = function(_, field, value) set(entity, name, field, value) end,
    __pairs = function() return next, fields() end,
    __tostring = function() return private.show(fields()) end,
  })
end

local Entity, methods = {}, {}
local known = setmetatable({}, { __mode = "v" })

---One table for each id, so that entities compare and serve as keys.
---@param id string?
function private.entity(id)
  if id == nil then return nil end
  local entity = known[id] or setmetatable({}, Entity)
  known[id], contents[entity] = entity, id
  return entity
end

local function entities(filter)
  local found = call("find", filter)
  for index, id in ipairs(found) do found[index] = private.entity(id) end
  return found
end

local function is_component(key)
  return type(key) == "string" and key:find("^%u")
end

function Entity.__index(entity, key)
  if key == "id" then return contents[entity] end
  if key == "name" or key == "active" then return describe(entity)[key] end
  if key == "parent" then return private.entity(describe(entity).parent) end
  if SHORTHANDS[key] then return get(entity, SHORTHANDS[key], key) end
  return methods[key] or is_component(key) and component(entity, key) or error(("an entity has no `%s`"):format(key), 0)
end

function Entity.__newindex(entity, key, value)
  if key == "name" then
    call("rename", { entity = entity, name = value })
  elseif key == "active" then
    call("enable", { entity = entity, enabled = value })
  elseif key == "parent" then
    call("reparent", { entities = { entity }, parent = value })
  elseif SHORTHANDS[key] then
    local is_uniform = key == "scale" and type(value) == "number"
    set(entity, SHORTHANDS[key], key, is_uniform and { value, value, value } or value)
  elseif is_component(key) and type(value) == "table" then
    if not entity:has(key) then entity:attach(key) end
    for field, inner in pairs(value) do set(entity, key, field, inner) end
  else
    error(("cannot assign an entity's `%s`"):format(key), 0)
  end
end

function Entity.__pairs(entity)
  local keys = components_of(entity)
  for _, group in ipairs { SHORTHANDS, methods, { id = 1, name = 1, active = 1, parent = 1 } } do
    for key in pairs(group) do keys[key] = true end
  end
  return function(_, key)
    key = next(keys, key)
    if key then return key, methods[key] or true end
  end
end

function Entity.__tostring(entity)
  local is_alive, all = private.ask("describe", { entity = entity.id, fields = false })
  return is_alive and ("%s (%s)"):format(all.name, all.id) or entity.id .. " (gone)"
end

---@param by table|number a vector, or the first of three numbers
function methods:translate(by, y, z)
  self.position = self.position + (y and { by, y, z or 0 } or by)
  return self
end

---@param name string
---@param fields table?
function methods:attach(name, fields)
  call("attach", { entity = self, component = name })
  for field, value in pairs(fields or {}) do set(self, name, field, value) end
  return self
end

---@param name string
function methods:detach(name)
  call("detach", { entity = self, component = name })
  return self
end

---@param name string
function methods:has(name)
  return components_of(self)[name] ~= nil
end

function methods:is_alive()
  return #entities { id = self } > 0
end

function methods:children()
  return entities { parent = self }
end

function methods:destroy()
  call("delete", { entities = { self } })
end

---@param topic string
function methods:send(topic, payload)
  send(self, topic, payload)
end

---The entity with this name, or else with this id.
---@param name string
function find(name)
  if type(name) ~= "string" then error("`find` takes a name or an id, and got " .. type(name), 0) end
  return entities({ name = name })[1] or entities({ id = name })[1]
end

---Every entity, or those with a component or behaviour.
---@param name string?
function all(name)
  return entities { component = name }
end

---@param tag string
function tagged(tag)
  if type(tag) ~= "string" then error("`tagged` takes a tag, and got " .. type(tag), 0) end
  return entities { tag = tag }
end

---@param options table|string|nil keys to assign, a position, or a name
local function with_options(options, make)
  if type(options) == "string" then options = { name = options } end
  if options and #options > 0 then options = { position = options } end
  options = options or {}
  local entity = private.entity(make(options)[1])
  local keys = {}
  for key in pairs(options) do keys[#keys + 1] = key end
  -- A new parent changes the local transform, so it comes before that.
  table.sort(keys, function(a, b) return (a == "parent" and "" or a) < (b == "parent" and "" or b) end)
  for _, key in ipairs(keys) do entity[key] = options[key] end
  return entity
end

for _, shape in ipairs { "cube", "sphere", "capsule", "cylinder", "tube", "plane", "quad", "empty" } do
  _G[shape] = function(options)
    return with_options(options, function(given)
      local parts = shape ~= "empty" and { mesh = { shape = shape } } or nil
      return call("create", { name = given.name or shape:gsub("^%l", string.upper), components = parts })
    end)
  end
end

---@param prefab string its path in the project
function spawn(prefab, options)
  return with_options(options, function() return call("place_prefab", { prefab = prefab }) end)
end

---The point in front of the camera.
---@param metres number?
function ahead(metres)
  local viewpoint = call("viewpoint")
  return private.view(viewpoint.forward) * (metres or 5) + viewpoint.position
end

---@param to table|string an entity, or a named address
---@param topic string
function send(to, topic, payload)
  call("send", { [type(to) == "string" and "address" or "entity"] = assert(to, "there is nobody to send to"), topic = topic, payload = payload })
end

---@param topic string
function broadcast(topic, payload)
  call("send", { topic = topic, payload = payload })
end

globals = private.entity("#globals")

for _, method in ipairs { "play", "pause", "resume", "stop" } do
  _G[method] = function() call(method) end
end

---@param frames integer?
function step(frames)
  call("step", { frames = frames })
end

---@param frame integer
function seek(frame)
  call("seek", { frame = frame })
end

---@return integer
function frame()
  return call("status").frame
end
