//! What a tick costs, beside the same logic in plain Rust and in Lua.

use crate::crowd;
use crate::report::{self, Samples};
use crate::support::{Project, rekindle, run};
use glam::Vec3;
use rekindle::Transform;
use std::hint::black_box;
use std::process::Command;

const MOVERS: usize = 100_000;
const CHATTERS: usize = 10_000;
const ROUNDS: usize = 5;
const DT: f32 = 1.0 / 60.0;

const LUA: &str = "
    local count = ...
    local Mover = {}
    Mover.__index = Mover
    function Mover:update(position, dt)
      local velocity = self.velocity
      position.x = position.x + velocity.x * dt
      position.y = position.y + velocity.y * dt
      position.z = position.z + velocity.z * dt
      self.travelled = self.travelled + dt
      if self.travelled > 1 then
        velocity.x, velocity.y, velocity.z, self.travelled = -velocity.x, -velocity.y, -velocity.z, 0
      end
    end
    local movers, positions = {}, {}
    for n = 1, count do
      movers[n] = setmetatable({ velocity = { x = 1.0, y = 0.0, z = 0.5 }, travelled = 0.0 }, Mover)
      positions[n] = { x = 0.0, y = 0.0, z = 0.0 }
    end
    return function(dt) for n = 1, count do movers[n]:update(positions[n], dt) end end";

fn plain_tick(movers: &mut [(Vec3, f32)], transforms: &mut [Transform], dt: f32) {
    for ((velocity, travelled), transform) in movers.iter_mut().zip(transforms) {
        transform.position += *velocity * dt;
        *travelled += dt;
        if *travelled > 1.0 {
            (*velocity, *travelled) = (-*velocity, 0.0);
        }
    }
}

/// The seconds and the allocations of each tick of a play.
fn laps(project: &Project, scene: &str, flags: &[&str]) -> Vec<(f64, f64)> {
    let mut command = rekindle();
    command.args(["run", "--headless", "--frames", "200", "--scene", scene]).args(flags);
    command.current_dir(&project.root).env("LD_PRELOAD", project.path("allocations.so"));
    let printed = String::from_utf8(command.output().unwrap().stderr).unwrap();
    let laps = printed.lines().filter_map(|line| line.strip_prefix("lap ")?.split_once(' '));
    let laps: Vec<_> = laps.map(|(a, b)| (a.parse().unwrap(), b.parse().unwrap())).collect();
    assert!(!laps.is_empty(), "{printed}");
    laps
}

pub fn measure() {
    let project = crowd::project();
    project.write("allocations.c", include_str!("fixtures/allocations.c"));
    let compile = ["-O2", "-shared", "-fPIC", "allocations.c", "-o", "allocations.so"];
    run(Command::new("cc").args(compile).current_dir(&project.root));
    let stopwatch = crowd::entities(1, "Stopwatch");
    project.write("movers.toml", &(crowd::entities(MOVERS, "Mover") + &stopwatch));
    project.write("chatters.toml", &(crowd::entities(CHATTERS, "Chatter") + &stopwatch));

    let lua = mlua::Lua::new();
    let lua_tick: mlua::Function = lua.load(LUA).call(MOVERS).unwrap();
    let mut movers = vec![(Vec3::new(1.0, 0.0, 0.5), 0.0); MOVERS];
    let mut transforms = vec![Transform::IDENTITY; MOVERS];
    let [mut release, mut editor, mut plain, mut in_lua] = [(); 4].map(|()| Samples::new("ms"));
    let (mut message, mut allocations) = (Samples::new("ns"), Samples::new("a message"));
    for _ in 0..ROUNDS {
        for (samples, flags) in [(&mut release, &["--release"][..]), (&mut editor, &[])] {
            laps(&project, "movers.toml", flags).iter().for_each(|lap| samples.push(lap.0 * 1e3));
        }
        for _ in 0..180 {
            plain.time(|| plain_tick(black_box(&mut movers), &mut transforms, black_box(DT)));
        }
        (0..20).for_each(|_| in_lua.time(|| lua_tick.call::<()>(DT).unwrap()));
        for (seconds, count) in laps(&project, "chatters.toml", &["--release"]) {
            message.push(seconds * 1e9 / CHATTERS as f64);
            allocations.push(count / CHATTERS as f64);
        }
    }
    assert!(transforms[0].position != Vec3::ZERO);

    let measure = "A tick of 100,000 movers";
    report::beside(measure, &release, ("a plain loop", &plain), 1.3);
    report::beside(measure, &release, ("Lua 5.4", &in_lua), 1.0 / 40.0);
    report::beside("The same in the editor's profile", &editor, ("release", &release), 3.0);
    report::under("Send and deliver a message", &message, 100.0);
    report::under("Its allocations", &allocations, 0.001);
}
