//! Runs cargo.

use super::events::Progress;
use super::layout::{Layout, Profile};
use super::process::{self, Run, start};
use super::wrapper;
use crate::project::Project;
use cargo_metadata::{Message, PackageId};
use rekindle_model::diagnostic::Diagnostic;
use std::collections::HashSet;
use std::path::Path;
use std::process::Command;

/// What it takes to catch a fault, and to name its line.
const ANY_PROFILE: [&str; 4] = ["debug='line-tables-only'", LINES, "strip=false", "panic='unwind'"];

const LINES: &str = cfg_select! {
    // Apple's linker puts none in the library, which only points to the object files that have them.
    target_vendor = "apple" => "split-debuginfo='unpacked'",
    _ => "split-debuginfo='off'",
};

/// Dependencies are built once and run all the time; the user's crate is built on every save.
const EDITOR_PROFILE: [&str; 10] = [
    "opt-level=1",
    "lto='off'",
    "incremental=true",
    // One for each module. With fewer, rustc merges them by size, and an edit may reshuffle them all.
    "codegen-units=8192",
    "package.'*'.codegen-units=16",
    "package.'*'.opt-level=3",
    "package.'*'.debug=false",
    "package.'*'.debug-assertions=false",
    // With no LTO, nothing is inlined from one unit into another.
    "package.rekindle.codegen-units=1",
    "package.rekindle.incremental=false",
];

/// What a debugger needs on top. Dependencies stay as they are, and so are not built again.
const DEBUG_PROFILE: [&str; 2] = ["opt-level=0", "debug='full'"];

pub(super) fn metadata(project: &Project) -> Result<Run, Diagnostic> {
    let mut command = cargo(project, "metadata");
    start(command.args(["--format-version=1", "--filter-platform=host-tuple"]), |_| {})
}

pub(super) fn build(
    project: &Project,
    layout: &Layout,
    is_debug: bool,
    executable: &Path,
    on_progress: impl Fn(Progress) + Send + 'static,
) -> Result<Run, Diagnostic> {
    let mut command = in_own_target(project, layout, "build");
    command.args(["--lib", "--message-format=json", "--package", &layout.root.repr]);
    let (name, own): (_, &[&str]) = match layout.profile {
        Profile::Editor => ("dev", &EDITOR_PROFILE),
        Profile::Release => ("release", &[]),
    };
    let settings = ANY_PROFILE.iter().chain(own).chain(DEBUG_PROFILE.iter().filter(|_| is_debug));
    command.args(settings.map(|setting| format!("--config=profile.{name}.{setting}")));
    if layout.profile == Profile::Editor {
        wrapper::install(&mut command, executable, project, layout);
    }
    let (total, mut done) = (layout.package_count, HashSet::new());
    start(&mut command, move |line| {
        if let Ok(Message::CompilerArtifact(artifact)) = serde_json::from_str(line)
            && !artifact.target.is_custom_build()
            && done.insert(artifact.package_id)
            && !artifact.fresh
        {
            on_progress(Progress {
                done: done.len().min(total),
                total,
                package: artifact.target.name,
            });
        }
    })
}

pub(super) fn clean(
    project: &Project,
    layout: &Layout,
    packages: &[PackageId],
) -> Result<Run, Diagnostic> {
    let mut command = in_own_target(project, layout, "clean");
    let names = layout.local.iter().filter(|it| packages.contains(&it.id)).map(|it| &it.name);
    start(command.args(names.map(|name| format!("--package={name}"))), |_| {})
}

/// A target directory of our own, so that rust-analyzer's lock and flags never stall a reload.
fn in_own_target(project: &Project, layout: &Layout, subcommand: &str) -> Command {
    layout.tag_targets();
    let mut command = cargo(project, subcommand);
    command
        .args((layout.profile == Profile::Release).then_some("--release"))
        .arg("--target-dir")
        .arg(&layout.own_target)
        .env("CARGO_BUILD_BUILD_DIR", &layout.own_target);
    command
}

fn cargo(project: &Project, subcommand: &str) -> Command {
    let mut command = process::command("cargo");
    command.args([subcommand, "--quiet", "--color=never"]).current_dir(project.root());
    command
}
