use rekindle_world::{Operation, Restore, TickHash};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use std::sync::Arc;

/// Something that was done to the world between two ticks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Entry {
    /// The tick that it came after.
    pub frame: u64,
    #[serde(rename = "do")]
    pub operation: Operation,
    /// Whether a mod did it. Mods run again in a replay, so what they did the first time is left out.
    #[serde(rename = "scripted", default, skip_serializing_if = "std::ops::Not::not")]
    pub is_scripted: bool,
    /// Which, unless it is from a recording.
    #[serde(skip)]
    pub script: Option<Script>,
    /// Whether a mod did it on starting again, which must leave the tick gone on from as it was.
    #[serde(skip)]
    pub is_lead_in: bool,
    /// The scene that the user did it in, if it is about entities. Another may have the same ids.
    #[serde(skip)]
    pub scene: Option<String>,
    #[serde(skip)]
    pub undo: Option<UndoPart>,
}

/// What has made a scripted entry.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Script {
    /// By its path.
    Mod(Arc<str>),
    /// The user's edits are made again when their scene restarts.
    Restart,
}

/// What an entry is to the undo step of this number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct UndoPart {
    pub step: u64,
    pub is_reversal: bool,
}

impl Entry {
    pub(crate) fn new(frame: u64, operation: Operation) -> Self {
        Self {
            frame,
            operation,
            is_scripted: false,
            script: None,
            is_lead_in: false,
            scene: None,
            undo: None,
        }
    }

    /// Whether it is part of the state of `frame`. Input belongs to the tick that it leads to.
    pub(crate) fn is_within(&self, frame: u64) -> bool {
        self.frame + u64::from(self.is_lead_in || matches!(self.operation, Operation::Input(_)))
            <= frame
    }

    pub(super) fn bytes(&self) -> usize {
        size_of::<Self>() + postcard::to_stdvec(&self.operation).map_or(0, |bytes| bytes.len())
    }
}

/// A checkpoint and what happened after it, all under one build.
#[derive(Clone)]
pub(crate) struct Segment<B> {
    pub build: B,
    pub checkpoint: Arc<ByteBuf>,
    /// Whether the build before saved it, so that restoring it does the reload again.
    pub is_inherited: bool,

    /// The tick of the checkpoint, and the last that it leads to.
    pub frame: u64,
    pub end: u64,
    pub log: Vec<Entry>,
    /// What those ticks came to, for a replay to be held against.
    pub tick_hashes: Vec<TickHash>,
    /// What the log and the prints take.
    pub(super) log_bytes: usize,
}

impl<B: Clone> Segment<B> {
    pub(crate) fn new(build: B, frame: u64, checkpoint: Arc<ByteBuf>) -> Self {
        Self {
            build,
            checkpoint,
            is_inherited: false,
            frame,
            end: frame,
            log: Vec::new(),
            tick_hashes: Vec::new(),
            log_bytes: 0,
        }
    }

    /// Whether its checkpoint is all that there is to it.
    pub(crate) fn is_bare(&self) -> bool {
        !self.is_inherited && self.is_uneventful()
    }

    /// Whether it has no tick, and nothing in its log.
    pub(crate) fn is_uneventful(&self) -> bool {
        self.log.is_empty() && self.end == self.frame
    }

    /// How to restore its checkpoint, where one that its own build had saved would take `how`.
    pub(crate) fn restore(&self, how: Restore) -> Restore {
        if self.is_inherited { Restore::Reload } else { how }
    }

    /// Its checkpoint, with nothing after it.
    pub(super) fn beginning(&self) -> Self {
        let bare = Self::new(self.build.clone(), self.frame, Arc::clone(&self.checkpoint));
        Self { is_inherited: self.is_inherited, ..bare }
    }

    pub(crate) fn without_hashes(&self) -> Self {
        Self { end: self.end, log: self.log.clone(), ..self.beginning() }
    }

    /// The part that leads to the state of `frame`.
    pub(crate) fn up_to(&self, frame: u64) -> Self {
        let mut part = self.beginning();
        self.log.iter().filter(|entry| entry.is_within(frame)).for_each(|it| part.push(it.clone()));
        part.extend_to(
            frame,
            self.tick_hashes.iter().take_while(|tick_hash| tick_hash.frame <= frame).cloned(),
        );
        part
    }

    pub(super) fn push(&mut self, entry: Entry) {
        self.log_bytes += entry.bytes();
        self.log.push(entry);
    }

    pub(super) fn extend_to(&mut self, end: u64, tick_hashes: impl IntoIterator<Item = TickHash>) {
        self.end = end;
        for tick_hash in tick_hashes {
            self.log_bytes += tick_hash.bytes();
            self.tick_hashes.push(tick_hash);
        }
    }

    /// The first tick that a replay got wrong, and the index of a column that differs in it.
    pub(crate) fn divergence(&self, replayed: &[TickHash]) -> Option<(u64, usize)> {
        replayed.iter().find_map(|tick_hash| {
            let index = self
                .tick_hashes
                .binary_search_by_key(&tick_hash.frame, |known| known.frame)
                .ok()?;
            Some((tick_hash.frame, self.tick_hashes[index].differences(tick_hash).next()?))
        })
    }
}
