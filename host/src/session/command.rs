use super::{Status, View};
use crate::edit::Edit;
use crate::value::{FieldPath, Value};
use crate::view::EntityView;

/// All that can be asked of a session. The reply is the [`Status`] unless it says otherwise.
#[derive(Clone, Debug)]
pub enum Command {
    /// Does nothing.
    Status,
    /// Replies once what is on disk now has been built and loaded, or has failed.
    AwaitBuild,
    /// Builds, and replies once that has been loaded or has failed.
    Build,
    /// Overrides the `auto-build` setting for this session.
    SetAutoBuild(bool),
    /// Loads the previous good build again.
    RevertBuild,

    /// Builds a world from the document and runs every `start`. Waits for a running build.
    Play(PlayOptions),
    /// Stops ticking.
    Pause,
    /// Ticks again. After a fault, this is the retry.
    Resume,
    /// Pauses, and runs this many ticks.
    Step(u64),
    /// Throws the world away.
    Stop,

    /// Replies with a [`Reply::Value`], from the world during play and else from the document.
    Get {
        /// The entity's id.
        entity: String,
        /// `"Transform"`, `"Mesh"` or a behaviour's name.
        component: String,
        /// The field.
        path: FieldPath,
    },
    /// Changes the world during play, and else the document.
    Edit(Edit),
    /// Replies with [`Reply::Entities`]: all of them.
    Entities,
    /// Replies with a [`Reply::View`].
    View,
    /// Chooses the entity that views show in full.
    Select(Option<String>),

    /// Writes the document.
    Save {
        /// Whether to write over changes that someone else made to the file.
        overwrite: bool,
    },
    /// Gives up the unsaved edits, and reads the file again.
    RevertScene,
    /// Takes up the unsaved edits that an earlier session left.
    Recover,
    /// Deletes them.
    DiscardRecovery,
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
    View(View),
}
