use rekindle_model::diagnostic::{Diagnostic, Level};
use std::fmt;

/// Why the game has not done what was asked. The texts are for people to read.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// There is no code yet: the first build is running, or has failed and waits for a fix.
    NotBuilt,
    /// A behaviour has panicked, crashed or hung; the text names its line. The game waits at the
    /// last good tick, until a fix is saved or [`Host::seek`](crate::Host::seek) is called.
    Fault(String),
    /// It cannot be done, and nothing has changed.
    Refused(String),
}

/// Something that has happened, in words for a console.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// New code is in use.
    Reloaded,
    /// The compiler's errors. The last good build stays in use.
    BuildFailed(String),
    /// A line from a behaviour's `info!` or the like, or a warning of Rekindle's.
    Log(String),
    /// The game has called `quit`, and has ended. Another [`Host::tick`](crate::Host::tick) starts it afresh.
    Quit,
}

impl Event {
    pub(crate) fn of(event: rekindle_session::Event) -> Option<Self> {
        use rekindle_session::Event::{BuildFailed, Log, Quit, Reloaded};
        match event {
            Reloaded(_) => Some(Self::Reloaded),
            Quit(_) => Some(Self::Quit),
            BuildFailed(diagnostics) => {
                let rendered: Vec<String> = diagnostics.into_iter().map(|it| it.rendered).collect();
                Some(Self::BuildFailed(rendered.join("\n")))
            }
            Log(line) if line.level <= Level::Info => Some(Self::Log(line.message)),
            Log(line) => Some(Self::Log(format!("{}: {}", line.level, line.message))),
            _ => None,
        }
    }
}

pub(crate) fn refused(problem: Diagnostic) -> Error {
    Error::Refused(problem.to_string())
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotBuilt => f.write_str("waiting for the first build"),
            Self::Fault(text) | Self::Refused(text) => f.write_str(text),
        }
    }
}

impl std::error::Error for Error {}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Reloaded => f.write_str("new code is in use"),
            Self::Quit => f.write_str("the game has quit"),
            Self::BuildFailed(text) | Self::Log(text) => f.write_str(text),
        }
    }
}
