//! 1,000 reloads and 200 faults during one play: `cargo bench --bench soak`.
//!
//! Every reload is a real save and a real build. It fails if any state is lost, if file
//! descriptors or threads grow, or if memory grows by 20 MiB beyond what the history holds.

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
use std::time::Instant;
use support::*;

const RELOADS: u64 = 1000;
const RELOADS_PER_FAULT: u64 = 5;
const ENTITIES: usize = 100;
const FAULTS: [&str; 9] = [
    "panic!()",
    "unsafe { std::hint::black_box(8 as *mut u8).write_volatile(1) }",
    "fn dive(n: u64) -> u64 { std::hint::black_box(dive(std::hint::black_box(n + 1))) + 1 } dive(0);",
    "std::process::abort()",
    "std::process::exit(1)",
    "loop {}",
    "let lock = std::sync::Mutex::new(0); let held = lock.lock(); drop(lock.lock());",
    "loop { std::hint::black_box(vec![1u8; 8 << 20].leak()); }",
    "std::process::Command::new(\"kill\").args([\"-9\", &std::process::id().to_string()]).status(); loop {}",
];

/// The layout changes with every third version, which then migrates. The others are patches.
fn source(version: u64, fault: &str) -> String {
    let fields = format!(
        "{} ticks: u64, sum: u64, version: u64,",
        ["", "extra: Vec<u8>,"][version as usize / 3 % 2]
    );
    let body = format!(
        "self.ticks += 1; if ctx.name() == \"cube\" {{ {fault} }} self.sum += ctx.frame(); self.version = {version};"
    );
    probe(&fields, &format!("fn update(&mut self, ctx: &mut Ctx, _: f32) {{ {body} }}"))
}

#[derive(Debug)]
struct Usage {
    descriptors: usize,
    threads: u64,
    resident_mib: f64,
    history_mib: f64,
}

/// Of the editor and its runner together, with no build running.
fn usage(server: &mut Server) -> Usage {
    server.ask("await_build");
    // The builder answers this one only once it has started the compiler for the next patch.
    let status = server.ask("await_build");
    let pids = [json!(server.child.id()), status["runner_pid"].clone()];
    let total = |key: &str| pids.iter().map(|pid| proc_status(pid, key)).sum::<u64>();
    Usage {
        descriptors: pids
            .iter()
            .map(|pid| std::fs::read_dir(format!("/proc/{pid}/fd")).unwrap().count())
            .sum(),
        threads: total("Threads"),
        resident_mib: total("VmRSS") as f64 / 1024.0,
        history_mib: status["history_bytes"].as_f64().unwrap() / f64::from(1 << 20),
    }
}

fn main() {
    let others = (1..ENTITIES)
        .map(|n| format!("[[entity]]\nid = \"e{n}\"\nscript = [{{ behaviour = \"Probe\" }}]\n"));
    let project = Project::new(&source(0, ""), &(scene_with("") + &others.collect::<String>()));
    project.configure("hang-limit = 0.5\nmemory-limit-mib = 256");
    let mut server = project.open();
    server.ask("play");
    let (began, before) = (Instant::now(), usage(&mut server));
    let (mut faults, mut patches, mut loops, mut swaps) = (0, 0, Vec::new(), Vec::new());

    for version in 1..=RELOADS {
        let is_faulty = version % RELOADS_PER_FAULT == 1;
        let saved = Instant::now();
        project.write(
            "src/lib.rs",
            &source(version, if is_faulty { FAULTS[faults % FAULTS.len()] } else { "" }),
        );
        let reloaded = server.reloaded();
        swaps.push(reloaded["swap_ms"].as_f64().unwrap());
        patches += u64::from(reloaded["patch"] == true);
        loops.push(saved.elapsed().as_secs_f64() * 1000.0);
        if is_faulty {
            assert_eq!(server.fault()["entity"], "cube");
            faults += 1;
        } else {
            eventually("the new code runs", || server.get("version") == version);
        }
        server.unread.clear();
    }

    let frame = server.ask("pause")["frame"].as_u64().unwrap();
    for id in (1..ENTITIES).map(|n| format!("e{n}")).chain(["cube".into()]) {
        let state = ["ticks", "sum"].map(|field| server.get_of(&id, "Probe", field));
        assert_eq!(state, [frame, frame * (frame + 1) / 2], "{id} lost state");
    }
    let after = usage(&mut server);
    println!(
        "{RELOADS} reloads, {patches} of them patches, and {faults} faults in {frame} ticks and {:.0?}; no state lost",
        began.elapsed()
    );
    println!("save to reloaded: {}\nswap: {}", summary(loops), summary(swaps));
    println!("before: {before:.1?}\nafter:  {after:.1?}");
    assert!(after.descriptors <= before.descriptors && after.threads <= before.threads);
    assert!(after.resident_mib - after.history_mib < before.resident_mib + 20.0);
}
