//! What the picture and the controls need of whoever runs the game: a session, or a web page.

use crate::render::Complaint;
use rekindle_model::input::InputEvent;
use rekindle_model::snapshot::Snapshot;
use std::path::PathBuf;
use std::time::Duration;
use web_time::Instant;

pub trait Host {
    /// The project's folder, and the revision of its assets.
    fn asset_source(&self) -> (PathBuf, u64);

    /// Logs what is wrong with an asset: once, however many views come upon it.
    fn report_asset(&self, complaint: Complaint);

    /// Takes that back, once it is no longer so.
    fn withdraw(&self, complaint: &str);

    /// Gives the game what the player has done.
    fn feed(&self, events: Vec<InputEvent>);
}

/// The world or the document, as it was at one time.
pub trait Shown: 'static {
    fn snapshot(&self) -> &Snapshot;

    /// While the game runs: when its last tick was due, and how long it is until the next.
    fn pace(&self) -> Option<(Instant, Duration)>;
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Phase {
    #[default]
    NoGame,
    Paused,
    Running,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Standing {
    pub phase: Phase,
    /// The process that has the game. A new one has yet to hear where the pointer is.
    pub runner: Option<u32>,
}
