//! Why a command, or a request to a runner, has no result.

use rekindle_runner::RawFault;

pub(crate) enum SessionError {
    /// Nothing has changed.
    Refused(String),
    /// The runner is dead, or its game cannot be trusted.
    Faulted(Box<RawFault>),
    /// No runner could be started, as on a full disk. The history is whole, so it may be tried again.
    NoRunner(String),
    /// The play must end: the user would not wait for a stuck runner, or it cannot be restored.
    Aborted,
}

impl From<String> for SessionError {
    fn from(reason: String) -> Self {
        Self::Refused(reason)
    }
}

impl From<&str> for SessionError {
    fn from(reason: &str) -> Self {
        Self::Refused(reason.to_owned())
    }
}
