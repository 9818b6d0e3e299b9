use super::{Evaluation, Filter, Letter, Pin, Status, Timeline, Verdict, View};
use crate::edit::Edit;
use crate::input::InputEvent;
use crate::scene::Arrangement;
use crate::value::{FieldPath, Value};
use crate::view::EntityView;
use std::path::PathBuf;

/// All that can be asked of a session. The reply is the [`Status`] unless it says otherwise.
#[derive(Clone, Debug)]
pub enum Command {
    /// Does nothing.
    Status,
    /// Replies once what is on disk now has been built and loaded, or has failed.
    AwaitBuild,
    /// Replies once there is a build, or the first has failed.
    AwaitFirstBuild,
    /// Builds, and replies once that has been loaded or has failed.
    Build,
    /// Overrides the `auto-build` setting for this session.
    SetAutoBuild(bool),
    /// While true, saves start no build; they are caught up with afterwards.
    HoldBuilds(bool),
    /// Builds for a debugger from now on, or no longer, and replies as [`Command::Build`] does.
    SetDebug(bool),
    /// Loads the previous good build again.
    RevertBuild,

    /// Builds a world from the document and runs every `start`. Waits for a running build.
    Play(PlayOptions),
    /// Stops ticking.
    Pause,
    /// Ticks again. After a fault this is the retry, and in the past it takes over.
    Resume,
    /// Pauses, and runs this many ticks.
    Step(u64),
    /// Throws the world away.
    Stop,
    /// Tells the game what the player does. It takes effect in the next tick.
    Input(Vec<InputEvent>),
    /// Sends a message, which arrives in the next tick.
    Send(Letter),

    /// Pauses, and shows a tick of the history as it was.
    Seek(u64),
    /// The same as part of a drag, so that it may be left out if the next is waiting.
    Scrub(u64),
    /// Goes on from the tick that is shown, under the newest code and values.
    GoOn {
        /// Whether with the recorded input, rather than live input.
        replays: bool,
        /// Whether to wait there.
        paused: bool,
    },
    /// Replays from one tick to another, over and over, and from the start after each reload.
    Loop(Option<(u64, u64)>),
    /// Plots a field, or ceases to.
    Pin(Pin, bool),
    /// Replies with a [`Reply::Timeline`].
    Timeline,
    /// Writes the play up to the tick that is shown, and replies with a [`Reply::Value`]: the path.
    Record {
        /// The file's name, without folder or extension.
        name: String,
        /// Whether it may replace one of that name.
        overwrite: bool,
    },
    /// Plays a recording aside, and replies with a [`Reply::Verdict`]. Waits for a running build.
    TestRecording {
        /// Its path in the project.
        path: String,
        /// Whether to accept what differs.
        bless: bool,
    },
    /// Plays a recording, and pauses. Waits for a running build.
    OpenRecording {
        /// Its path in the project.
        path: String,
        /// The tick to pause at, rather than the first that differs, or else its last.
        frame: Option<u64>,
    },

    /// Replies with a [`Reply::Value`], from the world during play and else from the document.
    Get {
        /// The entity's id.
        entity: String,
        /// `"Transform"`, `"Mesh"` or a behaviour's name.
        component: String,
        /// The field.
        path: FieldPath,
    },
    /// Changes the world during play, and else the document, as one step of the undo stack.
    Edit {
        /// In order. The document takes all of them or none.
        edits: Vec<Edit>,
        /// A number for the drag that they come from. Edits that repeat it join the same step.
        gesture: Option<u64>,
    },
    /// Adds, removes or moves entities, and replies with a [`Reply::Value`]: a list of new ids.
    Arrange(Arrangement),
    /// Replies with a [`Reply::Value`]: the text of these entities, to paste.
    Copy(Vec<String>),
    /// Adds an instance, and replies as [`Command::Arrange`] does.
    PlacePrefab {
        /// Its path in the project.
        prefab: String,
        /// Where to put it.
        position: glam::Vec3,
    },
    /// Moves an entity and its children into a new file in `prefabs/`, and leaves an instance.
    MakePrefab(String),
    /// Writes an instance's overrides into its prefab's file.
    ApplyOverrides(String),
    /// Drops an instance's overrides.
    RevertOverrides(String),
    /// Takes back the last step: of the world during play, and else of the document.
    Undo,
    /// Takes it again.
    Redo,
    /// Ends the offer of the last play's edits, and makes those at these indices as one step.
    KeepPlayEdits(Vec<usize>),
    /// Writes a new behaviour of this name, and builds it.
    NewBehaviour(String),
    /// Replies with [`Reply::Entities`]: all of them.
    Entities,
    /// Replies with a [`Reply::Entity`]: the one with this id.
    Describe(String),
    /// Replies with a [`Reply::Value`]: a list of ids.
    Find(Filter),
    /// Replies with a [`Reply::Value`]: the camera's `position` and `forward`.
    Viewpoint,
    /// Says where the editor's camera is.
    SetViewpoint(rekindle::Transform),
    /// Runs Lua at the console, as one step of the undo stack.
    Eval {
        /// An expression, or statements.
        code: String,
        /// Whether to reply with a [`Reply::Evaluation`], rather than just its [`Reply::Value`].
        in_full: bool,
    },
    /// Replies with a [`Reply::Value`]: the ways to finish the name at the end of a line of Lua.
    Complete(String),
    /// Replies with a [`Reply::View`].
    View,
    /// Chooses the entity that views show in full.
    Select(Option<String>),

    /// Writes the document.
    Save {
        /// Whether to write over changes that someone else made to the file.
        overwrite: bool,
    },
    /// Writes the document to a file that does not exist yet, and goes on with that one.
    SaveAs(PathBuf),
    /// Opens another scene of the project. Refused during play, or with unsaved edits.
    OpenScene(PathBuf),
    /// The same for an empty scene, in a file that does not exist yet.
    NewScene(PathBuf),
    /// Gives up the unsaved edits, and reads the file again.
    RevertScene,
    /// Takes up the unsaved edits that an earlier session left.
    Recover,
    /// Deletes them.
    DiscardRecovery,
}

impl Command {
    /// Whether it waits until what is on disk has been built.
    pub(crate) fn awaits_build(&self) -> bool {
        use Command::*;
        matches!(
            self,
            Play(_)
                | Build
                | SetDebug(_)
                | AwaitBuild
                | TestRecording { .. }
                | OpenRecording { .. }
        )
    }

    /// Whether it means little without a build.
    pub(crate) fn needs_schema(&self) -> bool {
        use Command::*;
        let reads = matches!(self, Get { .. } | Entities | Describe(_) | Find(_) | Pin(..));
        reads
            || matches!(
                self,
                Edit { .. } | Arrange(_) | MakePrefab(_) | ApplyOverrides(_) | Eval { .. }
            )
    }

    /// Whether this is the next move of the same drag, which leaves `earlier` nothing to do.
    pub(super) fn supersedes(&self, earlier: &Self) -> bool {
        if let (Self::Scrub(_), Self::Scrub(_)) | (Self::SetViewpoint(_), Self::SetViewpoint(_)) =
            (self, earlier)
        {
            return true;
        }
        let (Self::Edit { edits, gesture }, Self::Edit { edits: before, gesture: same }) =
            (self, earlier)
        else {
            return false;
        };
        let is_all_sets = before.iter().all(|edit| edit.place().is_some());
        gesture.is_some()
            && gesture == same
            && is_all_sets
            && edits.iter().map(Edit::place).eq(before.iter().map(Edit::place))
    }
}

impl From<Edit> for Command {
    fn from(edit: Edit) -> Self {
        Self::Edit { edits: vec![edit], gesture: None }
    }
}

impl From<Arrangement> for Command {
    fn from(arrangement: Arrangement) -> Self {
        Self::Arrange(arrangement)
    }
}

/// How to play.
#[derive(Clone, Debug, Default)]
pub struct PlayOptions {
    /// Whether to pause before the first tick.
    pub paused: bool,
    /// The seed of the random numbers.
    pub seed: u64,
    /// The tick to pause after.
    pub until: Option<u64>,
    /// Whether to tick as fast as possible, rather than in real time.
    pub unpaced: bool,
}

/// The result of a [`Command`].
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "the commands say which they give")]
pub enum Reply {
    Status(Box<Status>),
    Value(Value),
    Entities(Vec<EntityView>),
    Entity(Box<EntityView>),
    Evaluation(Evaluation),
    View(View),
    Timeline(Box<Timeline>),
    Verdict(Box<Verdict>),
}
