//! Rekindle beside its peers: `cargo bench --bench speed [-- edit arena start ticks scale large]`.
//!
//! `docs/performance.md` has the method. The generated projects stay in `target/tmp/speed`.

#![allow(
    clippy::unwrap_used,
    unreachable_pub,
    dead_code,
    unused_imports,
    reason = "it borrows the tests' support"
)]

mod arena;
mod contenders;
mod crowd;
mod edit_loop;
mod large;
mod report;
mod scale;
mod start;
#[path = "../../support/mod.rs"]
mod support;
mod ticks;

use std::path::Path;
use support::Project;

/// A folder that outlives the run, so that dependencies are built once.
fn workshop(name: &str) -> Project {
    Project::at(Path::new(env!("CARGO_TARGET_TMPDIR")).join("speed").join(name))
}

fn main() {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|it| !it.starts_with('-')).collect();
    let parts: [(&str, fn()); 6] = [
        ("edit", edit_loop::measure),
        ("arena", arena::measure),
        ("start", start::measure),
        ("ticks", ticks::measure),
        ("scale", scale::measure),
        ("large", large::measure),
    ];
    report::heading();
    for (name, measure) in parts {
        if wanted.is_empty() || wanted.iter().any(|it| it == name) {
            measure();
        }
    }
}
