//! Runs cargo or rustc in the background.

use cargo_metadata::Message;
use crossbeam_channel::Receiver;
use rekindle_model::diagnostic::Diagnostic;
use rekindle_runner::os::Tether;
use std::io::{self, BufRead, BufReader, Read};
use std::process::{Command, Stdio};

/// A running cargo or rustc. Dropping it ends that and all its children.
pub(super) struct Run {
    pub output: Receiver<Output>,
    tether: Tether,
}

impl Run {
    pub(super) fn give_way(&self) {
        self.tether.give_way();
    }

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

pub(super) fn command(program: &str) -> Command {
    let mut command = Command::new(program);
    command.stdin(Stdio::null());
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

pub(super) fn start(
    command: &mut Command,
    mut on_line: impl FnMut(&str) + Send + 'static,
) -> Result<Run, Diagnostic> {
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    let program = command.get_program().display().to_string();
    let (tether, mut child) = Tether::spawn(command).map_err(|error| {
        Diagnostic::error(match error.kind() {
            io::ErrorKind::NotFound if program == "cargo" => {
                "cannot find `cargo`: install Rust with rustup, and put cargo on the PATH".into()
            }
            _ => format!("cannot run `{program}`: {error}"),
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
