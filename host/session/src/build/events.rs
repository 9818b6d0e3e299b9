//! What a session and its builder's thread say to each other.

use super::artifact::Artifact;
use super::layout::Profile;
use crate::project::Project;
use crossbeam_channel::Sender;
use rekindle_model::diagnostic::Diagnostic;
use rekindle_model::settings::Settings;
use std::path::PathBuf;

pub(crate) struct BuilderSetup {
    pub project: Project,
    /// Where libraries are copied to.
    pub scratch: PathBuf,
    /// Unless it does, only a request starts a build.
    pub watches: bool,
    pub profile: Profile,
    /// As in [`Options`](crate::Options).
    pub executable: PathBuf,
}

pub(crate) enum BuildRequest {
    /// Build now, whether or not anything changed.
    Build,
    /// Build without a patch, since the runner has refused one for this reason.
    BuildInFull(String),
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
    /// The builder starts nothing more for a moment, or until the sender is dropped.
    Built(Artifact, Sender<()>),
    /// With the number of the save, here and below.
    Failed(u64, Vec<Diagnostic>),
    /// The full build behind a patch has succeeded, with these warnings.
    Confirmed(u64, Vec<Diagnostic>),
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
