//! Runs cargo.

use super::events::Progress;
use super::layout::{Layout, Profile};
use crate::project::Project;
use cargo_metadata::{Message, PackageId};
use crossbeam_channel::Receiver;
use rekindle_model::diagnostic::Diagnostic;
use rekindle_runner::os::Tether;
use std::collections::HashSet;
use std::io::{self, BufRead, BufReader, Read};
use std::process::{Command, Stdio};

/// What it takes to catch a fault, and to name its line.
const ANY_PROFILE: [&str; 4] =
    ["debug='line-tables-only'", "split-debuginfo='off'", "strip=false", "panic='unwind'"];

/// Dependencies are built once and run all the time; the user's crate is built on every save.
const EDITOR_PROFILE: [&str; 8] = [
    "opt-level=1",
    "lto='off'",
    "incremental=true",
    "package.'*'.opt-level=3",
    "package.'*'.debug=false",
    "package.'*'.debug-assertions=false",
    // With no LTO, nothing is inlined from one unit into another.
    "package.rekindle.codegen-units=1",
    "package.rekindle.incremental=false",
];

/// What a debugger needs on top. Dependencies stay as they are, and so are not built again.
const DEBUG_PROFILE: [&str; 2] = ["opt-level=0", "debug='full'"];

/// A running cargo. Dropping it ends cargo and all its children.
pub(super) struct Run {
    pub output: Receiver<Output>,
    tether: Tether,
}

impl Run {
    /// Once cargo has failed: the error if that was for wanting the terminal.
    pub(super) fn wanted_terminal(&mut self) -> Option<Diagnostic> {
        self.tether.end().then(|| {
            Diagnostic::error(
                "the build asked for something on the terminal, such as an ssh passphrase, and \
                 was stopped: run `cargo fetch` in the project's folder or add the key with \
                 `ssh-add`, and build again",
            )
        })
    }
}

#[derive(Default)]
pub(super) struct Output {
    pub is_success: bool,
    pub stdout: Vec<String>,
    /// Cargo's own errors arrive here, not as JSON.
    pub stderr: String,
}

impl Output {
    /// Skips whatever else a proc macro has printed.
    pub(super) fn messages(&self) -> impl Iterator<Item = Message> {
        self.stdout.iter().filter_map(|line| serde_json::from_str(line).ok())
    }

    /// What cargo built or found fresh, but for build scripts.
    pub(super) fn libraries(&self) -> impl Iterator<Item = cargo_metadata::Artifact> {
        self.messages().filter_map(|message| match message {
            Message::CompilerArtifact(it) if !it.target.is_custom_build() => Some(it),
            _ => None,
        })
    }
}

pub(super) fn metadata(project: &Project) -> Result<Run, Diagnostic> {
    let mut command = cargo(project, "metadata");
    start(command.args(["--format-version=1", "--filter-platform=host-tuple"]), |_| {})
}

pub(super) fn build(
    project: &Project,
    layout: &Layout,
    is_debug: bool,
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
    let mut command = Command::new("cargo");
    command.args([subcommand, "--quiet", "--color=never"]).current_dir(project.root());
    // rustc's allocator then asks for huge pages, which saves it many page faults.
    if cfg!(target_os = "linux") && std::env::var_os("MALLOC_CONF").is_none() {
        command.env("MALLOC_CONF", "thp:always,metadata_thp:always");
    }
    // Under `cargo run` these describe Rekindle's own package and toolchain, not the user's.
    if std::env::var_os("CARGO_MANIFEST_DIR").is_some() {
        let prefixes = ["CARGO_PKG_", "CARGO_MANIFEST_", "CARGO_BIN_", "RUSTUP_TOOLCHAIN"];
        let names = ["CARGO", "CARGO_CRATE_NAME", "CARGO_PRIMARY_PACKAGE", "OUT_DIR"];
        for name in std::env::vars_os().filter_map(|(name, _)| name.into_string().ok()) {
            if names.contains(&name.as_str()) || prefixes.iter().any(|it| name.starts_with(it)) {
                command.env_remove(name);
            }
        }
    }
    command
}

fn start(
    command: &mut Command,
    mut on_line: impl FnMut(&str) + Send + 'static,
) -> Result<Run, Diagnostic> {
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let (tether, mut child) = Tether::spawn(command).map_err(|error| {
        Diagnostic::error(match error.kind() {
            io::ErrorKind::NotFound => {
                "cannot find `cargo`: install Rust with rustup, and put cargo on the PATH".into()
            }
            _ => format!("cannot run `cargo`: {error}"),
        })
    })?;
    let (Some(stdout), Some(mut stderr)) = (child.stdout.take(), child.stderr.take()) else {
        unreachable!("both are piped");
    };
    let (sender, output) = crossbeam_channel::bounded(1);
    std::thread::spawn(move || {
        let errors = std::thread::spawn(move || {
            let mut bytes = Vec::new();
            stderr.read_to_end(&mut bytes).map(|_| String::from_utf8_lossy(&bytes).into_owned())
        });
        let lines = BufReader::new(stdout).split(b'\n').map_while(Result::ok);
        let lines = lines.map(|line| String::from_utf8_lossy(&line).into_owned());
        let stdout = lines.inspect(|line| on_line(line)).collect();
        let stderr = errors.join().ok().and_then(Result::ok).unwrap_or_default();
        let is_success = child.wait().is_ok_and(|status| status.success());
        // Nobody listens if the run was cancelled.
        let _ = sender.send(Output { is_success, stdout, stderr });
    });
    Ok(Run { output, tether })
}
