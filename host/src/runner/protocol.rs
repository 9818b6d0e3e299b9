//! What the editor and its runner say to each other. Both ends are the same executable, so this
//! has no version.

use crate::catalog::Digest;
use crate::diagnostic::LogLine;
use crate::library::Failure;
use crate::schema::{Migration, Schema};
use crate::view::EntityView;
use crate::world::{Action, Cost, Effect, Genesis, Notes, Restore, Snapshot, Watch};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

/// The first frame that a runner gets.
#[derive(Serialize, Deserialize)]
pub(super) struct Setup {
    pub black_box: PathBuf,
    pub hang_limit: Duration,
    pub memory_limit_bytes: u64,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Request {
    /// Loads a library, and restores a checkpoint into it. Any failure leaves the last one in use.
    Open {
        library: PathBuf,
        world: Option<(Arc<ByteBuf>, Restore)>,
    },
    /// Unloads the library that the last `Open` replaced.
    Retire,
    /// Asks whether the next library had better go to a fresh runner.
    IsWorn,
    SetPlayback(Playback),
    WelcomeDebuggers,
    /// Texts that catalogs refer to.
    Texts(Vec<(Digest, Arc<str>)>),
    Create(Genesis),
    /// Replaces the world with that of a checkpoint of the same build.
    Restore(Arc<ByteBuf>, Restore),
    /// Runs at least one tick and at most `count`, for about `budget`.
    Tick {
        count: u64,
        budget: Duration,
        watch: Watch,
    },
    Act(Action),
    Checkpoint,
    /// This entity, or all.
    Inspect(Option<String>),
    Stage {
        with_outline: bool,
    },
    IdOf(u32),
    Profile,
    Time,
}

/// Whether ticks are played for the first time.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Playback {
    Live,
    /// They make no sound and save no game.
    Replay,
    /// Nor do they log or print.
    Silent,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Answer {
    Done,
    Opened { schema: Schema, orphaned: Vec<Migration> },
    IsWorn(bool),
    Ticked(u64, Notes),
    Profile(Vec<Cost>),
    Time(f64),
    Checkpoint(ByteBuf),
    Entities(Vec<EntityView>),
    Stage(Snapshot),
    Id(Option<String>),
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Message {
    /// One for each request.
    Reply(Result<Answer, Failure>),
    Log(LogLine),
    Effect(Effect),
}
