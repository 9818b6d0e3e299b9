//! What a session and its builder's thread say to each other.

use super::artifact::Artifact;
use rekindle_model::diagnostic::Diagnostic;
use rekindle_model::settings::Settings;

pub(crate) enum BuildRequest {
    /// Build now, whether or not anything changed.
    Build,
    /// Look for changes now, and then send [`BuildEvent::Checked`].
    Check,
    /// Overrides the `auto-build` setting.
    SetAutomatic(bool),
    /// While true, no change starts a build.
    Hold(bool),
    /// Chooses whether builds are for a debugger, and builds.
    SetDebug(bool),
    Quit,
}

pub(crate) enum BuildEvent {
    Settings(Settings),
    /// Also sent when a newer save restarts a build.
    Started,
    Progress(Progress),
    Built(Artifact),
    Failed(Vec<Diagnostic>),
    /// The sources are back to those of the last build, so the running one was stopped.
    Abandoned,
    Checked,
}

/// How far a build is.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Progress {
    /// The packages that are done.
    pub done: usize,
    /// All packages.
    pub total: usize,
    /// The package that was compiled last.
    pub package: String,
}
