//! Catches a build that cargo wrongly took to be up to date.

use super::diagnostics;
use super::inputs::Contents;
use super::layout::Layout;
use super::ledger::Ledger;
use super::process::Output;
use super::sources::Sources;
use cargo_metadata::PackageId;
use rekindle_model::diagnostic::Diagnostic;
use std::collections::BTreeSet;
use std::path::PathBuf;

/// The packages that cargo may not have compiled, or whose scripts it may not have run, although
/// their files changed.
pub(super) fn packages(
    layout: &Layout,
    build: &Output,
    now: &Contents,
    loose: &BTreeSet<PathBuf>,
) -> Vec<PackageId> {
    let ledger = Ledger::read(layout);
    let fresh: Vec<PackageId> =
        build.libraries().filter(|it| it.fresh).map(|it| it.package_id).collect();
    let changed = ledger.changed(now).map(|file| layout.owner_of(file));
    let mut stale: BTreeSet<&PackageId> = changed.filter(|it| fresh.contains(it)).collect();
    stale.extend(ledger.unstamped(now, loose).map(|file| layout.owner_of(file)));
    if !stale.is_empty() {
        // Cargo does not say which package read a file, and it need not be the one that holds it.
        stale.extend(layout.local.iter().filter(|it| !it.is_sdk()).map(|it| &it.id));
    }
    stale.into_iter().cloned().collect()
}

pub(super) fn failure_to_clean(clean: &Output, sources: &Sources) -> Vec<Diagnostic> {
    let mut problems = diagnostics::read(clean, sources);
    let why = "a file changed without getting a newer time stamp, and `cargo clean` failed: ";
    for problem in &mut problems {
        problem.message.insert_str(0, why);
        problem.rendered.insert_str(0, &format!("error: {}\n", why.trim_end()));
    }
    problems
}
