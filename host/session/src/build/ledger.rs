//! What the files held when they were last compiled, kept beside the build.
//!
//! Cargo goes by time stamps, so it misses an older file that is moved over a newer one. This
//! record is how such a change is caught, even if no editor was open when it happened.

use super::inputs::Contents;
use super::layout::Layout;
use std::path::PathBuf;

/// Stands for "compiled, perhaps, from something else".
const UNKNOWN: u64 = 0;

fn path(layout: &Layout) -> PathBuf {
    layout.own_target.join("compiled-from.json")
}

pub(super) fn read(layout: &Layout) -> Contents {
    let bytes = std::fs::read(path(layout)).unwrap_or_default();
    serde_json::from_slice(&bytes).unwrap_or_default()
}

pub(super) fn write(layout: &Layout, compiled: &Contents) {
    // Without the record, builds are still as right as cargo's own.
    let _ = serde_json::to_vec(compiled).map(|json| std::fs::write(path(layout), json));
}

/// Called before a build, which may compile the changed files and then fail or be stopped.
pub(super) fn mark_changed(layout: &Layout, now: &Contents) {
    let mut compiled = read(layout);
    for (path, hash) in &mut compiled {
        if now.get(path) != Some(hash) {
            *hash = UNKNOWN;
        }
    }
    write(layout, &compiled);
}

/// The files that differ from what was last compiled.
pub(super) fn changed(layout: &Layout, now: &Contents) -> Vec<PathBuf> {
    let differs = |(path, hash): &(PathBuf, u64)| now.get(path).is_some_and(|now| now != hash);
    read(layout).into_iter().filter(differs).map(|(path, _)| path).collect()
}
