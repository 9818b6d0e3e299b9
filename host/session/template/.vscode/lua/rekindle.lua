---@meta
-- What mods and the console can call, for the Lua language server. It never runs.

---@class Vector
---@field x number
---@field y number
---@field z number
---@field w number
---@field [integer] number
---@operator add(Vector|number[]|number): Vector
---@operator sub(Vector|number[]|number): Vector
---@operator mul(Vector|number[]|number): Vector
---@operator div(Vector|number[]|number): Vector
---@operator unm: Vector

---A key with a capital is a component or a behaviour, as in `it.Health.amount`.
---@class Entity
---@field id string
---@field name string
---@field active boolean
---@field parent Entity?
---@field position Vector|number[]
---@field rotation Vector|number[] in degrees
---@field scale Vector|number[]|number
---@field color string
---@field [string] any
local Entity = {}

---@param x number|Vector|number[]
---@param y? number
---@param z? number
---@return Entity
function Entity:translate(x, y, z) end

---@param component string
---@param fields? table
---@return Entity
function Entity:attach(component, fields) end

---@param component string
---@return Entity
function Entity:detach(component) end

---@param component string
---@return boolean
function Entity:has(component) end

---@return boolean
function Entity:is_alive() end

---@return Entity[]
function Entity:children() end

function Entity:destroy() end

---@param topic string
---@param payload? any
function Entity:send(topic, payload) end

---@class Message
---@field topic string
---@field sender Entity?
---@field to Entity?
---@field address string?

---A name, a position, or keys to assign.
---@alias Options string|Vector|number[]|table<string, any>

---The `#[global]` structs, as in `globals.Score.points`.
---@type table<string, table>
globals = {}

---Stands for `None` in a table, which cannot hold `nil`.
---@type any
none = {}

---@param ... number
---@return Vector
function vec(...) end

---The entity with this name, or else with this id.
---@param name string
---@return Entity?
function find(name) end

---Every entity, or those with a component or a behaviour.
---@param component? string
---@return Entity[]
function all(component) end

---@param tag string
---@return Entity[]
function tagged(tag) end

---@param options? Options
---@return Entity
function cube(options) end

---@param options? Options
---@return Entity
function sphere(options) end

---@param options? Options
---@return Entity
function capsule(options) end

---@param options? Options
---@return Entity
function cylinder(options) end

---@param options? Options
---@return Entity
function tube(options) end

---@param options? Options
---@return Entity
function plane(options) end

---@param options? Options
---@return Entity
function quad(options) end

---@param options? Options
---@return Entity
function empty(options) end

---@param prefab string its path in the project
---@param options? Options
---@return Entity
function spawn(prefab, options) end

---The point in front of the camera.
---@param metres? number
---@return Vector
function ahead(metres) end

---@param to Entity|string an entity, or a named address
---@param topic string
---@param payload? any
function send(to, topic, payload) end

---@param topic string
---@param payload? any
function broadcast(topic, payload) end

---Runs another Lua file of the project, and returns its result.
---@param path string
---@return any
function include(path) end

---@return integer # the tick that is shown
function frame() end

function pause() end

-- Only in a mod.

---Waits for game time to pass, at least until the next tick.
---@param seconds? number
function wait(seconds) end

---Waits for a message of this topic, wherever it is sent.
---@param topic string
---@return any payload, Message message
function wait_for(topic) end

---@param topic string
---@param handler fun(payload: any, message: Message)
function on(topic, handler) end

---Runs a function beside the rest of the mod, so that it can wait by itself.
---@param work function
---@param ... any
function start(work, ...) end

---@return number # seconds of game time
function time() end

-- Only at the console.

function play() end

function resume() end

function stop() end

---@param ticks? integer
function step(ticks) end

---@param tick integer
function seek(tick) end
