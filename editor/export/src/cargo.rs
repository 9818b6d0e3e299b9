//! Runs cargo for a target, and shows its progress.

use crate::target::Target;
use anyhow::{Context, Result, bail};
use cargo_metadata::{Message, Metadata, MetadataCommand};
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{ChildStderr, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

/// Cargo says nothing for the minutes in which it optimises a whole program.
const LONGEST_SILENCE: Duration = Duration::from_secs(60);

/// Where cargo runs.
pub(crate) struct Workspace {
    pub folder: PathBuf,
    /// Rustup's name for it, if the folder is not to choose.
    toolchain: Option<String>,
}

impl Workspace {
    pub(crate) fn at(folder: &Path) -> Self {
        Self { folder: folder.into(), toolchain: None }
    }

    /// The project may pin one, and the user adds targets to that.
    pub(crate) fn with_toolchain_of(project: &Path, folder: PathBuf) -> Self {
        let shown =
            Command::new("rustup").args(["show", "active-toolchain"]).current_dir(project).output();
        let shown = shown
            .ok()
            .filter(|it| it.status.success())
            .and_then(|it| String::from_utf8(it.stdout).ok());
        Self { folder, toolchain: shown.and_then(|it| Some(it.split_once(" (")?.0.into())) }
    }

    fn variables(&self) -> Option<(&str, &String)> {
        self.toolchain.as_ref().map(|it| ("RUSTUP_TOOLCHAIN", it))
    }
}

/// A release build of one artifact.
pub(crate) struct Build<'a> {
    pub workspace: &'a Workspace,
    pub target: &'a Target,
    pub target_folder: &'a Path,
    /// Cargo's, which name the artifact.
    pub arguments: &'a [&'a str],
    /// For that artifact alone.
    pub linker_arguments: &'a [String],
}

pub(crate) struct Built {
    /// Of the artifact.
    files: Vec<PathBuf>,
    /// Where build scripts have told the linker to look.
    pub link_folders: Vec<PathBuf>,
}

impl Built {
    /// The one that is no import library, nor a file of debug information.
    pub(crate) fn file(&self, extension: &str) -> Result<&Path> {
        let file = self.files.iter().find(|it| it.extension().unwrap_or_default() == extension);
        Ok(file.with_context(|| format!("cargo has built no .{extension} file"))?)
    }
}

impl Build<'_> {
    pub(crate) fn run(&self) -> Result<Built> {
        let mut cargo = Command::new("cargo")
            .args([
                "rustc",
                "--release",
                "--color=never",
                "--message-format=json-render-diagnostics",
            ])
            .args(["--target", &self.target.triple])
            .arg("--target-dir")
            .arg(self.target_folder)
            .args(self.arguments)
            .arg("--")
            .args(self.linker_arguments.iter().map(|it| format!("-Clink-arg={it}")))
            .env("CARGO_BUILD_BUILD_DIR", self.target_folder)
            .envs(self.workspace.variables())
            .current_dir(&self.workspace.folder)
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .context("cannot run `cargo`")?;
        let (Some(stdout), Some(stderr)) = (cargo.stdout.take(), cargo.stderr.take()) else {
            unreachable!("both are piped");
        };
        let complaint = std::thread::spawn(|| relay(stderr));
        let mut built = Built { files: Vec::new(), link_folders: Vec::new() };
        for message in Message::parse_stream(BufReader::new(stdout)).map_while(Result::ok) {
            match message {
                // It comes last, as it needs all the others.
                Message::CompilerArtifact(it) => {
                    built.files = it.filenames.into_iter().map(Into::into).collect()
                }
                Message::BuildScriptExecuted(script) => {
                    let without_kind = |path: &str| {
                        self.workspace.folder.join(path.split_once('=').map_or(path, |it| it.1))
                    };
                    built
                        .link_folders
                        .extend(script.linked_paths.iter().map(|it| without_kind(it.as_str())));
                }
                _ => {}
            }
        }
        if !cargo.wait()?.success() {
            let remedy = self.target.remedy(&complaint.join().unwrap_or_default());
            bail!(remedy.unwrap_or_else(|| format!("the build for {} failed", self.target.triple)));
        }
        Ok(built)
    }
}

/// Passes on what cargo says, and returns it.
fn relay(stderr: ChildStderr) -> String {
    let (sender, lines) = mpsc::channel();
    std::thread::spawn(move || {
        BufReader::new(stderr).split(b'\n').map_while(Result::ok).try_for_each(|it| sender.send(it))
    });
    let (began, mut said) = (Instant::now(), String::new());
    loop {
        let line = match lines.recv_timeout(LONGEST_SILENCE) {
            Ok(line) => String::from_utf8_lossy(&line).into_owned(),
            Err(RecvTimeoutError::Timeout) => {
                format!("{:>12} compiling, after {} min", "Still", began.elapsed().as_secs() / 60)
            }
            Err(RecvTimeoutError::Disconnected) => return said,
        };
        let _ = writeln!(std::io::stderr(), "{line}");
        said.extend([&line, "\n"]);
    }
}

pub(crate) fn is_installed() -> bool {
    Command::new("cargo").arg("--version").output().is_ok_and(|it| it.status.success())
}

pub(crate) fn metadata(workspace: &Workspace, target: &Target) -> Result<Metadata> {
    let mut command = MetadataCommand::new();
    command.cargo_path("cargo").current_dir(&workspace.folder);
    command.other_options([format!("--filter-platform={}", target.triple)]);
    if let Some((name, value)) = workspace.variables() {
        command.env(name, value);
    }
    Ok(command.exec()?)
}
