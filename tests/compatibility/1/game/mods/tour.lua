local cube_entity = find("Cube")
if not cube_entity then return end

local pings = 0
on("ping", function(payload, message)
  assert(message.topic == "ping")
  pings = pings + payload
end)
start(function()
  local _, message = wait_for("done")
  assert(message.sender == find("tour") and pings == 10 and time() > 0 and frame() > 0)
  cube_entity.Properties.gold = include("mods/lib/util.lua").twice(cube_entity.Properties.gold)
end)

wait(0.25)
local ball = sphere { name = "Ball", position = vec(1, 2, 3), color = "#40e0ff" }
ball:translate(0, 1, 0)
ball.position.x = 2
ball:attach("Witness", { worth = 4 })
assert(ball:has("Witness") and ball:is_alive() and #tagged("loot") == 1 and #all("Tour") == 1)
assert(cube_entity:has("Tags") and #cube_entity:children() == 1 and ahead(1).z == 9)
for _, make in ipairs { cube, capsule, cylinder, tube, plane, quad, empty } do make():destroy() end
spawn("prefabs/tower.toml", "Tower"):detach("Witness")
find("tour"):send("ping", 5)
send("inn", "ping", 6)
broadcast("ping", 7)
globals.Seen.lives = 4
