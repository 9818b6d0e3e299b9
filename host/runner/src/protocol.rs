//! What a session and its runner say to each other. Both ends are the same executable, so this
//! has no version.

use rekindle_model::catalog::{Digest, KeptText};
use rekindle_model::diagnostic::LogLine;
use rekindle_model::edit::{Change, Edit};
use rekindle_model::extract::Extract;
use rekindle_model::filter::Filter;
use rekindle_model::mixed::Mixed;
use rekindle_model::scene::Entity;
use rekindle_model::schema::{Migration, Schema};
use rekindle_model::snapshot_update::SnapshotUpdate;
use rekindle_model::value::{FieldPath, Value};
use rekindle_model::view::{EntityView, Focus};
use rekindle_world::Failure;
use rekindle_world::ServiceCall;
use rekindle_world::{
    Cost, Effect, GameSetup, Operation, Pin, Restore, TickOptions, TickReport, Watched,
};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

/// The first frame that a runner gets.
#[derive(Serialize, Deserialize)]
pub(crate) struct RunnerSetup {
    pub black_box: PathBuf,
    pub limits: Limits,
}

/// What a runner is held to. They are fixed when it starts.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    /// How long one call into a behaviour may take.
    pub hang: Duration,
    pub memory_bytes: u64,
}

/// The code of one build.
#[derive(Clone, Serialize, Deserialize)]
pub struct LibraryFiles {
    pub base: PathBuf,
    /// A library with newer code for some of its behaviours.
    pub patch: Option<PathBuf>,
    /// Whether the `log` crate is free to be led to the console.
    pub sets_no_logger: bool,
}

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// Loads a library, and restores a checkpoint into it. Any failure leaves the last one in use.
    Open {
        library: LibraryFiles,
        game: Option<(Arc<ByteBuf>, Restore)>,
    },
    /// Unloads the library that the last `Open` replaced.
    Retire,
    /// Asks whether the next library had better go to a fresh runner.
    IsWorn,
    SetPlayback(Playback),
    WelcomeDebuggers,
    /// Texts that catalogs refer to.
    Texts(Vec<(Digest, KeptText)>),
    Create(GameSetup),
    /// Replaces the world with that of a checkpoint of the same build.
    Restore(Arc<ByteBuf>, Restore),
    /// Runs at least one tick and at most `count`, for about `budget`.
    Tick {
        count: u64,
        budget: Duration,
        options: TickOptions,
    },
    /// Ticks up to `to`, and on the way applies each operation after its tick, as `ApplyAll` does.
    PlayLog {
        log: Vec<(u64, Operation, Option<String>)>,
        to: u64,
        options: TickOptions,
    },
    /// Notes who changes these fields, until `Unwatch`. A `Tick` then ends with the first that does.
    Watch(Vec<Pin>),
    Unwatch,
    /// Runs the hooks of a reload, after a `Restore` that left them out.
    GreetNewCode,
    Checkpoint,
    Apply(Operation),
    /// Several in turn. One that names a scene is refused in any other.
    ApplyAll(Vec<(Operation, Option<String>)>),
    /// The same for an edit that is to be undoable.
    Edit(Edit),
    InspectAll,
    Inspect(String, Focus),
    /// Where these entities differ from the last of them.
    Mixed(Vec<String>),
    /// These entities and all below them, as a scene would store them.
    Capture {
        ids: Vec<String>,
        keep_parents: bool,
    },
    Get {
        entity: String,
        component: String,
        path: FieldPath,
    },
    Find(Filter),
    /// What has changed since the last, or else all of it.
    Snapshot {
        is_afresh: bool,
    },
    IdOf(u32),
    /// The path of the scene that is playing.
    Scene,

    UsedTexts,
    Profile,
    Time,
    /// Follows each [`Message::ServiceCall`] and [`Message::ModelWanted`], and gets no reply.
    ServiceAnswer(Result<Value, String>),
}

impl Request {
    /// Whether its answer mostly comes at once, and more like it may follow, as in a loop in Lua.
    pub fn is_quick(&self) -> bool {
        matches!(
            self,
            Self::Apply(_)
                | Self::ApplyAll(_)
                | Self::Edit(_)
                | Self::Inspect(..)
                | Self::Get { .. }
                | Self::Find(_)
                | Self::Scene
        )
    }
}

/// Whether ticks are played for the first time.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Playback {
    Live,
    /// They make no sound and save no game.
    Replay,
    /// Nor do they log or print.
    Silent,
}

#[derive(Serialize, Deserialize)]
pub enum Answer {
    Done,
    Opened {
        schema: Schema,
        orphaned: Vec<Migration>,
    },
    IsWorn(bool),
    Ticked(u64, TickReport),
    Watched(Vec<Watched>),
    Profile(Vec<Cost>),
    Time(f64),
    Checkpoint(ByteBuf),
    Edited(Edited),
    /// For each operation, why it was refused, if it was.
    Refusals(Vec<Option<String>>),
    Entities(Vec<EntityView>),
    Mixed(Mixed),
    Captured(Vec<Entity>),
    Value(Value),
    Ids(Vec<String>),
    Snapshot(SnapshotUpdate),
    Id(Option<String>),
    Scene(String),
    Texts(Vec<Digest>),
}

/// How things stood before an edit.
#[derive(Serialize, Deserialize)]
pub struct Edited {
    /// The changes that take it back.
    pub reversal: Vec<Change>,
    /// The scene or prefab that its entity was read from, if it was.
    pub file: Option<String>,
    /// The scene that was playing.
    pub scene: String,
}

#[derive(Serialize, Deserialize)]
pub enum Message {
    /// One for each request.
    Reply(Result<Answer, Failure>),
    Log(LogLine),
    Effect(Effect),
    /// A hook waits for the answer.
    ServiceCall(ServiceCall),
    /// The game waits for the text of a model's triangles, by its path and digest.
    ModelWanted(String, Extract, Digest),
}
