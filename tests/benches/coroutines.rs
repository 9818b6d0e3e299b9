//! What 10,000 coroutines add to a tick: `cargo bench --bench coroutines`.
//!
//! It reads the ticks' own time from the profile, and times `step`, which includes the history.

#![allow(
    clippy::unwrap_used,
    unreachable_pub,
    dead_code,
    unused_imports,
    reason = "it borrows the tests' support"
)]

#[path = "../support/mod.rs"]
mod support;

use std::time::Instant;
use support::*;

const COROUTINES: usize = 10_000;
const SAMPLES: usize = 9;

const ROUTINE: &str = "
#[routine]
async fn work(co: Co<Probe>, seconds: f32) {
    co.repeat(async || {
        co.run(|probe, _| probe.rounds += 1).await;
        co.wait(seconds).await;
    })
    .await;
}";

fn main() {
    let start = "fn start(&mut self, ctx: &mut Ctx) { ctx.start_coroutine(work(self.seconds)); }";
    let mut game = Game::new(&(probe("pub seconds: f32, rounds: u64,", start) + ROUTINE), &[]);
    for (what, seconds, ticks) in [("sleeping", 1e6, 2_000), ("running each tick", 0.0, 10)] {
        let entity = |n| {
            format!(
                "[[entity]]\nid = \"e{n}\"\n\
                 script = [{{ behaviour = \"Probe\", fields = {{ seconds = {seconds} }} }}]\n"
            )
        };
        game.play(&(0..COROUTINES).map(entity).collect::<String>());
        game.step(1);
        let mut milliseconds = [(); SAMPLES].map(|()| {
            let began = Instant::now();
            game.step(ticks);
            began.elapsed().as_secs_f64() * 1000.0 / ticks as f64
        });
        let profile = game.server.ask("timeline")["profile"].take();
        let costs = profile
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["microseconds_per_tick"].as_f64().unwrap());
        let alone = costs.sum::<f64>() / 1000.0;
        assert!(alone > 0.0);
        let rounds = 1 + if seconds == 0.0 { SAMPLES as u64 * ticks } else { 0 };
        assert_eq!(game.server.get_of("e0", "Probe", "rounds"), rounds);
        milliseconds.sort_by(f64::total_cmp);
        println!(
            "{COROUTINES} coroutines, {what}: mean {alone:.4} ms a tick; with the history, median {:.4} ms",
            milliseconds[SAMPLES / 2]
        );
    }
}
