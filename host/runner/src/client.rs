//! The editor's end of a runner.

use crate::black_box::Mapped;
use crate::fault::{Cause, RawFault};
use crate::os::{LIBRARY_PATH, Tether};
use crate::pipe::{read_frame, write_frame};
use crate::protocol::Limits;
use crate::protocol::{Message, Request, RunnerSetup};
use crossbeam_channel::Receiver;
use rekindle_model::diagnostic::LogLine;
use rekindle_world::Panic;
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, Command, ExitStatus, Stdio};
use std::sync::Arc;
use tempfile::{NamedTempFile, TempPath};

#[derive(Clone)]
pub struct RunnerOptions {
    pub executable: PathBuf,
    /// The working directory.
    pub project: PathBuf,
    /// Where the black box goes.
    pub scratch: PathBuf,
    pub limits: Limits,
    /// Takes what behaviours print. Without it, that goes to this process's stderr.
    pub printed: Option<Arc<dyn Fn(LogLine) + Send + Sync>>,
}

/// A running runner. Dropping it kills the process, and any that it started.
pub struct Runner {
    /// Disconnects when the process ends.
    pub messages: Receiver<Message>,
    limits: Limits,
    /// Absent once another thread waits for its end.
    child: Option<Child>,
    pid: u32,
    input: ChildStdin,
    black_box: Mapped,
    _black_box_file: TempPath,
    _tether: Tether,
}

impl Runner {
    /// It looks for shared libraries in `native` first.
    pub fn spawn(options: &RunnerOptions, native: Option<&Path>) -> Result<Self, String> {
        Self::launch(options.clone(), native)
            .map_err(|error| format!("cannot start the runner: {error}"))
    }

    fn launch(options: RunnerOptions, native: Option<&Path>) -> io::Result<Self> {
        let black_box_file =
            NamedTempFile::with_prefix_in("black-box-", options.scratch)?.into_temp_path();
        let black_box = Mapped::open(&black_box_file)?;
        let mut command = Command::new(options.executable);
        crate::os::name_process(&mut command, "rekindle");
        command.arg(crate::server::SUBCOMMAND);
        // A play outlasts its project's folder.
        if options.project.is_dir() {
            command.current_dir(options.project);
        }
        // A backtrace symbolised inside the library is leaked with it.
        command.env("RUST_BACKTRACE", "0").stdin(Stdio::piped()).stdout(Stdio::piped());
        command.stderr(Stdio::piped());
        if let Some(native) = native {
            let inherited = std::env::var_os(LIBRARY_PATH);
            let folders = std::iter::once(native.to_owned())
                .chain(inherited.iter().flat_map(std::env::split_paths));
            command.env(LIBRARY_PATH, std::env::join_paths(folders).map_err(io::Error::other)?);
        }
        let (tether, mut child) = Tether::spawn(&mut command)?;
        let (Some(mut input), Some(output), Some(mut printed)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            unreachable!("all three are piped");
        };
        crate::os::widen_pipe(&input);
        crate::os::widen_pipe(&output);
        std::thread::Builder::new().name("runner output".into()).spawn(move || {
            match options.printed {
                Some(log) => crate::output::drain(printed, &*log),
                None => drop(io::copy(&mut printed, &mut io::stderr())),
            }
        })?;

        // Bounded, so that a flood of log lines waits in the runner.
        let (sender, messages) = crossbeam_channel::bounded(256);
        std::thread::Builder::new().name("runner messages".into()).spawn(move || {
            let mut output = BufReader::new(output);
            while read_frame(&mut output).is_ok_and(|message| sender.send(message).is_ok()) {}
        })?;
        let limits = options.limits;
        let setup = RunnerSetup { black_box: black_box_file.to_path_buf(), limits };
        // If it has died already, `messages` says so.
        let _ = write_frame(&mut input, &setup);
        Ok(Self {
            messages,
            limits,
            pid: child.id(),
            child: Some(child),
            input,
            black_box,
            _black_box_file: black_box_file,
            _tether: tether,
        })
    }

    pub fn pid(&self) -> u32 {
        self.pid
    }

    pub fn limits(&self) -> Limits {
        self.limits
    }

    /// The reply arrives in `messages`, unless the runner dies.
    pub fn send(&mut self, request: &Request) {
        if write_frame(&mut self.input, request).is_err() {
            self.kill();
        }
    }

    /// Returns how it ended. One that is dying keeps its own status.
    fn kill(&mut self) -> ExitStatus {
        let Some(child) = &mut self.child else { return ExitStatus::default() };
        let is_debugged = crate::os::is_debugged(self.pid);
        // These fail only if it is gone already.
        let _ = child.kill();
        if !is_debugged {
            return child.wait().unwrap_or_default();
        }
        // Its end is told to the debugger first, which may be in no hurry to listen.
        self.child.take().map(|mut child| std::thread::Builder::new().spawn(move || child.wait()));
        crate::os::killed()
    }

    /// What is known of a panic that it has just reported.
    pub fn raw_fault_of(&self, panic: Panic) -> RawFault {
        RawFault::read(&self.black_box, Cause::Panic(panic), self.limits)
    }

    /// What is known of its death, once `messages` has disconnected.
    pub fn raw_fault_of_death(&mut self) -> RawFault {
        // It may only have closed or garbled its pipe.
        let status = self.kill();
        RawFault::read(&self.black_box, Cause::Ended(status), self.limits)
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        self.kill();
    }
}
