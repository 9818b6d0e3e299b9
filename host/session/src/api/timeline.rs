//! What the timeline panel shows.

use crate::history::Mark;
use glam::Vec3;
use rekindle_world::{Cost, Pin};
use serde::Serialize;

/// All that is known of a play's course.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Timeline {
    /// Reloads, edits, faults and log lines.
    pub marks: Vec<Mark>,
    /// What the user has done in the past, which counts once the game goes on.
    pub tuning: Vec<String>,
    /// Whether the tick that is shown was played by an earlier build than the newest.
    #[serde(rename = "newer_code")]
    pub has_newer_code: bool,
    /// The pinned fields.
    pub plots: Vec<Plot>,
    /// The paths of the selected entity from the past tick that is shown, once they are known.
    pub trails: Option<Trails>,
    /// Where the time of the last ticks went, the most first.
    pub profile: Vec<Cost>,
}

/// A field over time.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Plot {
    /// The field.
    #[serde(flatten)]
    pub pin: Pin,
    /// Ticks and values. Of a long history, only the lows and highs of each stretch.
    pub points: Vec<(u64, f32)>,
    /// Whether all of the history has been gone through.
    #[serde(rename = "complete")]
    pub is_complete: bool,
}

/// An entity's place in the world in each of the next ticks, as long as it exists.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Trails {
    /// As it was.
    pub recorded: Vec<Vec3>,
    /// As a replay would have it now.
    pub predicted: Vec<Vec3>,
    /// Why that replay would end early.
    pub problem: Option<String>,
}
