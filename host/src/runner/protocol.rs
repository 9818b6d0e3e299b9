//! What the editor and its runner say to each other: postcard frames, each after its length.
//! Both ends are the same executable, so this has no version.

use crate::catalog::Digest;
use crate::library::Failure;
use crate::schema::{Migration, Schema};
use crate::view::EntityView;
use crate::world::{Action, Cost, Effect, Genesis, LogLine, Notes, Restore, Snapshot, Watch};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use std::io::{self, Read, Write};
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

const LENGTH_BYTES: usize = size_of::<u32>();

pub(super) fn write_frame(to: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    let mut frame =
        postcard::to_extend(message, vec![0; LENGTH_BYTES]).map_err(io::Error::other)?;
    let length = u32::try_from(frame.len() - LENGTH_BYTES).map_err(io::Error::other)?;
    frame[..LENGTH_BYTES].copy_from_slice(&length.to_le_bytes());
    to.write_all(&frame)
}

pub(super) fn read_frame<T: DeserializeOwned>(from: &mut impl Read) -> io::Result<T> {
    let mut length = [0; LENGTH_BYTES];
    from.read_exact(&mut length)?;
    // The buffer grows only as bytes arrive, since a sick runner may claim any length.
    let mut frame = Vec::new();
    from.take(u32::from_le_bytes(length).into()).read_to_end(&mut frame)?;
    postcard::from_bytes(&frame).map_err(io::Error::other)
}
