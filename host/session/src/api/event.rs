//! What a session tells its front ends.

use crate::api::explanation::Explanation;
use crate::api::timeline::Timeline;
use crate::build::BuildState;
use crate::filing::Move;
use rekindle_model::diagnostic::Diagnostic;
use rekindle_model::diagnostic::LogLine;
use rekindle_model::edit::PlayEdit;
use rekindle_model::mixed::Mixed;
use rekindle_model::presentation::{Cue, Traffic};
use rekindle_model::schema::{Migration, Schema};
use rekindle_model::snapshot::Snapshot;
use rekindle_model::view::EntityView;
use rekindle_runner::Fault;
use rekindle_world::Pin;
use serde::Serialize;
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// Something that happened in a session.
#[derive(Clone, Debug)]
pub enum Event {
    /// The status has changed.
    Status(Box<Status>),
    /// There is something new to draw.
    View(View),
    /// New code is in use.
    Reloaded(Reloaded),
    /// A build failed or was refused. The last good one stays in use.
    BuildFailed(Vec<Diagnostic>),
    /// The full build behind a patch has ended, and has other warnings than the patch had.
    Warnings(Vec<Diagnostic>),
    /// A behaviour faulted, and the world is back at the last good tick, paused.
    Fault(Fault),
    /// A watched field has changed, and the game has paused.
    Changed(Box<Explanation>),
    /// A play is about to begin.
    PlayBegins,
    /// The game has asked to end, in this tick.
    Quit(u64),
    /// A line for the console.
    Log(LogLine),
    /// What a line with this message complained of is no longer so.
    Fixed(String),
    /// The game plays a sound once.
    Sound(Cue),
    /// Messages have arrived. Only a session that sends views tells of them.
    Traffic(Traffic),
    /// The marks, plots, trails or profile have changed. Only an editor with views is told.
    Timeline(Arc<Timeline>),
}

/// Whether the game runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    /// There is no world, only the document.
    #[default]
    Editing,
    /// The world ticks.
    Playing,
    /// There is a world, and it waits.
    Paused,
}

/// Where a session stands.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Status {
    /// Whether the game runs.
    pub state: State,
    /// The last tick that ran, or the past one that is shown.
    pub frame: u64,
    /// The ticks that there are.
    pub span: Span,
    /// How many times code has been loaded.
    pub generation: u64,
    /// The session's copy of the library in use.
    pub library: Option<PathBuf>,
    /// The folder of the shared libraries that it needs, if the project has its own.
    pub native_libraries: Option<PathBuf>,
    /// The runner's process id.
    pub runner_pid: Option<u32>,
    /// The fault that the game is paused at.
    pub fault: Option<Fault>,
    /// Whether it is paused because it has quit.
    pub has_quit: bool,
    /// What checkpoints and the tick log take.
    pub history_bytes: usize,
    /// What the newest checkpoint takes.
    pub checkpoint_bytes: usize,
    /// The time that it took.
    pub checkpoint_time: Duration,
    /// How the newest build is doing.
    pub build: BuildState,
    /// Whether saving a source file starts a build.
    pub auto_build: bool,
    /// Whether builds are for a debugger.
    pub is_debug: bool,
    /// Whether a debugger holds the runner or a mod still.
    pub is_at_breakpoint: bool,
    /// Whether there is a previous good build.
    pub can_revert_build: bool,
    /// Whether there is a step to take back.
    pub can_undo: bool,
    /// Whether there is one to take again.
    pub can_redo: bool,
    /// What the user changed by hand in the last play, until they keep it or not.
    pub play_edits: Arc<[PlayEdit]>,
    /// The project's scenes, prefabs, assets and recordings, sorted, if the session sends views.
    pub files: Arc<[String]>,
    /// The folders that the first three are in, or may be.
    pub folders: Arc<[String]>,
    /// The files that scenes miss, and where they seem to have gone.
    pub moved_files: Arc<[Move]>,
    /// Changes whenever an asset or a prefab does.
    pub assets_revision: u64,
    /// What a client has last asked to be selected, after the count of such requests.
    pub selection: (u64, Option<String>),
    /// The fields whose changes pause the game.
    pub watched: Arc<[Pin]>,
    /// Where the project's folder is now.
    pub root: PathBuf,
    /// How the document stands to its file.
    pub document: DocumentStatus,
}

/// The reach of a play's history, and where the game stands in it.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Span {
    /// The oldest tick that can be shown.
    pub first: u64,
    /// The newest tick that has run.
    pub present: u64,
    /// The last tick that there is input for. It is ahead of the present during a replay.
    pub last: u64,
    /// Ticks per second.
    pub tick_rate: f64,
    /// Whether a past tick is shown.
    #[serde(rename = "past")]
    pub is_past: bool,
    /// Whether the next tick gets recorded input.
    #[serde(rename = "replaying")]
    pub is_replaying: bool,
    /// The ticks that are replayed over and over.
    #[serde(rename = "loop")]
    pub looped: Option<(u64, u64)>,
    /// Why the last seek stopped short of its tick.
    pub divergence: Option<String>,
}

/// How the document stands to its file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct DocumentStatus {
    /// The file, relative to the project.
    pub name: String,
    /// Whether it has edits that are not in the file.
    pub has_unsaved_edits: bool,
    /// Whether the file has changes that are not in it, so that saving would lose them.
    pub has_conflict: bool,
    /// Whether an earlier session left unsaved edits.
    pub can_recover: bool,
    /// Why the file cannot be read now.
    pub problem: Option<Diagnostic>,
}

/// All that a front end draws: the world during play, and else the document.
#[derive(Clone, Debug, Default)]
pub struct View {
    /// The path of the document that it shows. It is empty for a world.
    pub scene: String,
    /// Every entity.
    pub snapshot: Snapshot,
    /// The selected one.
    pub selected: Option<EntityView>,
    /// Where the others that are selected differ from it.
    pub mixed: Arc<Mixed>,
    /// The behaviours of the build in use.
    pub schema: Arc<Schema>,
    /// While the game runs: when its last tick was due, and how long it is until the next.
    pub pace: Option<(Instant, Duration)>,
}

/// What a reload did.
#[derive(Clone, Debug, Serialize)]
pub struct Reloaded {
    /// 1 for the first load.
    pub generation: u64,
    /// Whether only what the save changed has been compiled.
    pub patch: bool,
    /// Why not, if it might have been.
    pub why_in_full: Option<String>,
    /// The time in cargo or rustc.
    pub build_ms: f64,
    /// The time that the game stood still.
    pub swap_ms: f64,
    /// What changed in the behaviours and their fields.
    pub migrations: Vec<Migration>,
    /// The compiler's warnings.
    pub warnings: Vec<Diagnostic>,
}

impl fmt::Display for Reloaded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { generation, build_ms, swap_ms, .. } = self;
        let verb = if *generation == 1 { "Loaded" } else { "Reloaded" };
        write!(f, "{verb}: built in {build_ms:.0} ms, swapped in {swap_ms:.0} ms")?;
        match &self.why_in_full {
            _ if self.patch => f.write_str(", as a patch"),
            Some(why) => write!(f, ", in full: {why}"),
            None => Ok(()),
        }
    }
}
