//! From what the black box holds to a report that names the line.

use crate::black_box::{BlackBox, HUNG, IN_PATCH, OUT_OF_MEMORY, STACK_OVERFLOW};
use crate::os;
use crate::protocol::{LibraryFiles, Limits};
use crate::symbols::{self, Frame};
use rekindle_model::diagnostic::{Diagnostic, Level};
use rekindle_world::Panic;
use serde::Serialize;
use std::fmt;
use std::process::ExitStatus;

/// Something that stopped a behaviour halfway.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Fault {
    /// What sort of thing happened.
    pub kind: FaultKind,
    /// The cause in words.
    pub message: String,
    /// The behaviour that was running.
    pub behaviour: Option<String>,
    /// The id of its entity.
    pub entity: Option<String>,
    /// Relative to the project if it is inside it.
    pub file: Option<String>,
    /// From 1.
    pub line: Option<u32>,
    /// The text of that line.
    pub source: Option<String>,
    /// The tick that it happened in, or after.
    pub frame: u64,
}

/// The sorts of [`Fault`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum FaultKind {
    /// A Rust panic.
    Panic,
    /// A segfault, stack overflow or abort, or the runner was killed.
    Crash,
    /// An endless loop or a deadlock.
    Hang,
    /// A call to `exit`.
    Exit,
    /// An allocation past the limit.
    Memory,
}

pub enum Cause {
    Panic(Panic),
    Ended(ExitStatus),
}

/// Makes sense of the file names in a panic or in debug information.
pub trait SourceFiles {
    /// Whether the user wrote this file, as opposed to std, the SDK or a published crate.
    fn is_users(&self, file: &str) -> bool;

    /// How messages name it.
    fn name(&self, file: &str) -> String;

    /// The text of a line, counted from 1, unless the file has changed since the build.
    fn line(&self, file: &str, line: u32) -> Option<String>;
}

/// What the black box held when a call failed: a [`Fault`] before it is symbolised.
pub struct RawFault {
    pub cause: Cause,
    /// The index of the entity that was running.
    pub entity: Option<u32>,
    /// The last tick that ran to its end.
    pub finished_frame: u64,
    pub is_out_of_memory: bool,
    frame: u64,
    behaviour: Option<String>,
    stack: Vec<u64>,
    is_in_patch: bool,
    is_hang: bool,
    is_stack_overflow: bool,
    limits: Limits,
}

impl RawFault {
    pub(crate) fn read(black_box: &BlackBox, cause: Cause, limits: Limits) -> Self {
        let activity = &black_box.activity;
        let was_running = matches!(cause, Cause::Panic(_)) || activity.running_call().is_some();
        Self {
            cause,
            entity: activity.entity().filter(|_| was_running),
            finished_frame: activity.finished_frame(),
            frame: activity.frame(),
            behaviour: activity.behaviour().filter(|_| was_running),
            stack: black_box.stack(),
            is_out_of_memory: black_box.has(OUT_OF_MEMORY),
            is_in_patch: black_box.has(IN_PATCH),
            is_hang: black_box.has(HUNG),
            is_stack_overflow: black_box.has(STACK_OVERFLOW),
            limits,
        }
    }

    /// Whether the runner was killed, through no fault of the library.
    pub fn is_from_outside(&self) -> bool {
        matches!(self.cause, Cause::Ended(status) if os::death_of(status).is_some_and(|it| it.is_from_outside))
    }

    /// The report, but for the entity's id. `library` is the one that was being called.
    pub fn to_fault(&self, library: &LibraryFiles, sources: &impl SourceFiles) -> Fault {
        let file = library.patch.as_ref().filter(|_| self.is_in_patch).unwrap_or(&library.base);
        let frames = symbols::symbolise(file, &self.stack);
        let (kind, message) = self.explain(&frames);
        let stated = match &self.cause {
            Cause::Panic(Panic { file, line, .. }) if !file.is_empty() => {
                Some((file.as_str(), *line))
            }
            _ => None,
        };
        // A panic inside std or a dependency is better shown at the user's call.
        let traced = frames.iter().filter_map(|frame| Some((frame.file.as_deref()?, frame.line?)));
        let mut places = stated.into_iter().chain(traced);
        let place = places.find(|(file, _)| sources.is_users(file)).or(stated);
        Fault {
            kind,
            message,
            behaviour: self.behaviour.clone(),
            entity: None,
            file: place.map(|(file, _)| sources.name(file)),
            line: place.map(|(_, line)| line),
            source: place.and_then(|(file, line)| sources.line(file, line)),
            frame: self.frame,
        }
    }

    fn explain(&self, frames: &[Frame]) -> (FaultKind, String) {
        let status = match &self.cause {
            Cause::Panic(panic) => return (FaultKind::Panic, panic.message.clone()),
            Cause::Ended(status) => *status,
        };
        let Limits { hang: hang_limit, memory_bytes: memory_limit } = self.limits;
        let is_out_of_memory = self.is_out_of_memory
            || frames.iter().any(|frame| {
                ["handle_alloc_error", "rust_oom"].iter().any(|name| frame.function.contains(name))
            });
        match os::death_of(status) {
            _ if self.is_hang => (
                FaultKind::Hang,
                format!(
                    "no return for {hang_limit:?}, the `hang-limit`: an endless loop or a deadlock"
                ),
            ),
            _ if self.is_stack_overflow => (FaultKind::Crash, "stack overflow".into()),
            Some(death) if death.is_abort && is_out_of_memory => {
                let limit = memory_limit >> 20;
                (FaultKind::Memory, format!("out of memory: `memory-limit-mib` is {limit}"))
            }
            Some(death) => (FaultKind::Crash, death.description),
            None => (
                FaultKind::Exit,
                format!("`exit` was called with status {}", status.code().unwrap_or(0)),
            ),
        }
    }
}

impl Fault {
    /// The fault as the reason why a build is not used.
    pub fn to_refusal(&self) -> Diagnostic {
        let within = self.behaviour.as_ref().map(|name| format!(" in {name}")).unwrap_or_default();
        let message =
            format!("the build is refused after a {}{within}: {}", self.kind, self.message);
        Diagnostic::new(Level::Error, message, self.file.as_deref(), self.line)
    }
}

impl fmt::Display for FaultKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Panic => "panic",
            Self::Crash => "crash",
            Self::Hang => "hang",
            Self::Exit => "call to exit",
            Self::Memory => "memory fault",
        })
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let (Some(file), Some(line)) = (&self.file, self.line) {
            write!(f, "{file}:{line}: ")?;
        }
        write!(f, "{}", self.kind)?;
        self.behaviour.iter().try_for_each(|behaviour| write!(f, " in {behaviour}"))?;
        self.entity.iter().try_for_each(|entity| write!(f, " on `{entity}`"))?;
        write!(f, " at tick {}: {}", self.frame, self.message)
    }
}
