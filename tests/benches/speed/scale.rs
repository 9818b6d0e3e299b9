//! Large worlds: how long the editor's commands take, and how that grows.

use crate::crowd;
use crate::report::{self, Samples};
use crate::support::{Project, Server, proc_status};
use serde_json::json;
use std::collections::BTreeMap;

const ROUNDS: usize = 7;
const GROWTH: f64 = 12.0;

#[derive(Default)]
struct Results(BTreeMap<&'static str, Samples>);

impl Results {
    fn of(&mut self, what: &'static str) -> &mut Samples {
        self.0.entry(what).or_insert(Samples::new(if what == "Memory" { "MiB" } else { "ms" }))
    }
}

/// Of the editor and its runner, less the history.
fn memory_mib(server: &mut Server) -> f64 {
    let status = server.ask("status");
    let pids = [server.child.id().into(), status["runner_pid"].as_u64().unwrap()];
    let resident_kib: u64 = pids.iter().map(|pid| proc_status(pid, "VmRSS")).sum();
    (resident_kib * 1024 - status["history_bytes"].as_u64().unwrap()) as f64 / f64::from(1 << 20)
}

fn go_through(project: &Project, size: usize, results: &mut Results) {
    project.write("scenes/main.toml", "");
    project.write("crowd.toml", &crowd::entities(size, "Mover"));
    let server = &mut project.open();
    results.of("Open").time(|| server.call("open_scene", json!({"path": "crowd.toml"})));
    server.call("rename", json!({"entity": "Mover0", "name": "First"}));
    results.of("Save").time(|| server.ask("save"));
    results.of("Play").time(|| (server.play_paused(), server.step(1)));
    let status = server.step(300);
    results.of("Checkpoint").push(status["checkpoint_ms"].as_f64().unwrap());
    results.of("Memory").push(memory_mib(server));

    server.ask("resume");
    project.write("src/lib.rs", &(project.read("src/lib.rs") + "// An edit.\n"));
    results.of("Swap").push(server.reloaded()["swap_ms"].as_f64().unwrap());
    results.of("Stop").time(|| server.ask("stop"));

    project.write("fountain.toml", &crowd::entities(1, "Fountain"));
    server.call("open_scene", json!({"path": "fountain.toml"}));
    server.play_paused();
    let count =
        json!({"entity": "Fountain0", "component": "Fountain", "field": "count", "value": size});
    server.call("set", count);
    results.of("Spawn").time(|| server.step(2));
    assert_eq!(server.get_of(&format!("#{size}"), "Mover", "travelled"), 0.016666668);
    server.finish();
}

pub fn measure() {
    let (project, mut small, mut large) =
        (crowd::project(), Results::default(), Results::default());
    for _ in 0..ROUNDS {
        go_through(&project, 10_000, &mut small);
        go_through(&project, 100_000, &mut large);
    }
    report::under("Play's stall during a swap, 10,000 behaviours", small.of("Swap"), 16.7);
    report::under("Play to the first tick, 10,000 entities", small.of("Play"), 100.0);
    report::under("Stop, 10,000 entities", small.of("Stop"), 100.0);
    for what in ["Open", "Save", "Play", "Checkpoint", "Spawn", "Memory"] {
        let measure = format!("{what}, 100,000 entities");
        report::beside(&measure, large.of(what), ("10,000", small.of(what)), GROWTH);
    }
    report::under("Memory, 100,000 entities", large.of("Memory"), 150.0);
    report::under("Open, 100,000 entities", large.of("Open"), 1000.0);
}
