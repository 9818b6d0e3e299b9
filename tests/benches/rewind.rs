//! What rewinding costs with 1,000 moving behaviours: `cargo bench --bench rewind`.

#![allow(
    clippy::unwrap_used,
    unreachable_pub,
    dead_code,
    unused_imports,
    reason = "it borrows the tests' support"
)]

#[path = "../support/mod.rs"]
mod support;

use serde_json::json;
use std::time::{Duration, Instant};
use support::*;

const MOVERS: usize = 1000;
const TICKS: u64 = 10 * 60 * 60;
const PACED_SECONDS: u64 = 20;

const FIELDS: &str = "#[field(default = 2.0)] pub speed: f32, pub home: Vec3, heading: Vec3, turn: Timer, travelled: f32, turns: u32,";
const UPDATE: &str = "fn update(&mut self, ctx: &mut Ctx, dt: f32) {
    if self.turn.every(ctx, 1.0) {
        (self.heading, self.turns) = (ctx.rng().direction(), self.turns + 1);
    }
    ctx.translate((self.heading + ctx.input().axis2(\"move\").extend(0.0)) * self.speed * dt);
    self.travelled += self.speed * dt;
}";

/// The processor time of all threads of some processes.
fn busy_ms(pids: &[u64]) -> f64 {
    let threads =
        pids.iter().flat_map(|pid| std::fs::read_dir(format!("/proc/{pid}/task")).unwrap());
    let stats = threads
        .map(|thread| std::fs::read_to_string(thread.unwrap().path().join("schedstat")).unwrap());
    stats.map(|stat| stat.split(' ').next().unwrap().parse::<f64>().unwrap() / 1e6).sum()
}

fn main() {
    let entity = |n| {
        format!("[[entity]]\nid = \"e{n}\"\nmesh = {{}}\nscript = [{{ behaviour = \"Probe\" }}]\n")
    };
    let project =
        Project::new(&probe(FIELDS, UPDATE), &(0..MOVERS).map(entity).collect::<String>());
    let mut server = project.play_paused();

    let pids = [u64::from(server.child.id()), server.runner_pid().as_u64().unwrap()];
    let before = busy_ms(&pids);
    server.ask("resume");
    std::thread::sleep(Duration::from_secs(PACED_SECONDS));
    let paced = server.ask("pause")["frame"].as_u64().unwrap();
    let per_tick = (busy_ms(&pids) - before) / paced as f64;
    let profile = server.ask("timeline")["profile"].take();
    let costs =
        profile.as_array().unwrap().iter().map(|it| it["microseconds_per_tick"].as_f64().unwrap());
    println!("a tick alone: {:.3} ms", costs.sum::<f64>() / 1000.0);
    println!(
        "a tick at 60 Hz, in both processes, recording included: {per_tick:.3} ms, {:.1}% of a frame",
        per_tick * 6.0
    );

    // A stick that moves in every tick is the most that a player can add to the log.
    for frame in paced..TICKS {
        server.send(
            "input",
            json!({"control": "PadLeftStick", "value": [(frame as f32).sin(), 0.0]}),
        );
        server.step(1);
        server.unread.clear();
    }
    let status = server.ask("status");
    let mib = status["history_bytes"].as_f64().unwrap() / f64::from(1 << 20);
    println!("ten minutes: {mib:.0} MiB, from tick {}", status["history"]["first"]);

    let seek = |index: u64| {
        let (frame, began) = (index * 7919 % TICKS, Instant::now());
        assert_eq!(server.seek(frame)["frame"], frame);
        began.elapsed().as_secs_f64() * 1000.0
    };
    println!("a seek: {}", summary((1..=500).map(seek).collect()));
}
