//! What a game tells of its ticks, and what can be asked for.

use glam::Vec3;
use rekindle::Component;
use thin_vec::ThinVec;

use rekindle_model::component::{Pose, QUALIFIED_TRANSFORM};
use rekindle_model::presentation::{Cue, Delivered, Traffic};
use rekindle_model::schema::Schema;

use rekindle_model::value::FieldPath;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

pub(crate) const TRANSFORM_FIELDS: [&str; 3] = ["position", "rotation", "scale"];

/// What to note of some ticks.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct TickOptions {
    /// Whether a front end will draw the last of them.
    pub is_drawn: bool,
    pub hashing: Hashing,
    pub probes: Vec<Probe>,
    pub alarm: Alarm,
}

/// What ends a run of ticks early, so that the session or a mod gets its turn.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Alarm {
    /// A game time.
    pub time: Option<f64>,
    /// The arrival of any message of these topics.
    pub topics: Vec<String>,
    /// The loading of any scene.
    pub scenes: bool,
    /// A call of `quit`.
    pub quit: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Hashing {
    #[default]
    Never,
    /// Every tick, or for a large world or field every few.
    Affordably,
    Always,
}

/// What was noted.
#[derive(Default, Serialize, Deserialize)]
pub struct TickReport {
    pub tick_hashes: Vec<TickHash>,
    /// For each tick, its number and a reading of each probe. NaN stands for none.
    pub readings: Vec<(u64, Vec<Vec3>)>,
    /// The game time after the last of them.
    pub time: f64,
    /// The messages of the alarm's topics.
    pub overheard: Vec<Delivered>,
    /// The scene that the last of them has loaded or restarted.
    pub loaded_scene: Option<String>,
    /// Whether the game has asked to end.
    pub has_quit: bool,
}

/// A tick's fingerprint: a hash for each of [`columns`], over all the entities that have it, and
/// then one for the other built-in components.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TickHash {
    pub frame: u64,
    pub hashes: Arc<[u16]>,
    /// The columns that were too large to hash in this tick, in order.
    pub left_out: ThinVec<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Probe {
    /// Where the entity with this id is in the world.
    Position(String),
    /// A number, in X.
    Field(Pin),
}

/// A numeric field to plot.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pin {
    /// The entity's id.
    pub entity: String,
    /// A built-in component or a behaviour.
    pub component: String,
    /// The field, or a number inside it.
    #[serde(rename = "field")]
    pub path: FieldPath,
}

/// The time that one behaviour's hooks take, or the host's own work.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cost {
    /// The behaviour. Without one, it is physics, messages and the rest of a tick.
    pub behaviour: Option<String>,
    /// How many scripts it has.
    pub scripts: usize,
    /// The mean over the ticks since the last profile.
    pub microseconds_per_tick: f64,
}

/// The component and field of each hash in a [`TickHash`]. The transform comes last, because a
/// field that differs explains more than a position that follows from it.
pub fn columns(schema: &Schema) -> impl Iterator<Item = (&str, &str)> {
    let fields = schema.behaviours.iter().flat_map(|behaviour| {
        behaviour.fields.iter().map(|field| (behaviour.name.as_str(), field.name.as_str()))
    });
    let transform = if schema.has_taken(Pose::NAME) { QUALIFIED_TRANSFORM } else { Pose::NAME };
    fields.chain(TRANSFORM_FIELDS.map(|field| (transform, field)))
}

impl TickHash {
    pub fn bytes(&self) -> usize {
        size_of::<Self>()
            + 2 * size_of::<usize>()
            + size_of_val(&*self.hashes)
            + size_of_val(&*self.left_out)
    }

    pub fn differences(&self, other: &Self) -> impl Iterator<Item = usize> {
        (0..self.hashes.len())
            .filter(|&column| other.hashes.get(column) != Some(&self.hashes[column]))
            .filter(|column| !self.left_out.contains(column) && !other.left_out.contains(column))
    }
}

impl TickReport {
    pub fn have_set_off(&self, alarm: &Alarm) -> bool {
        !self.overheard.is_empty()
            || alarm.quit && self.has_quit
            || alarm.scenes && self.loaded_scene.is_some()
            || alarm.time.is_some_and(|time| time <= self.time)
    }
}

/// Something that a tick does outside the world. It is let out only once the tick has ended well.
#[derive(Serialize, Deserialize)]
pub enum Effect {
    Sound(Cue),
    /// Without a text, the file is deleted.
    Save {
        path: String,
        text: Option<String>,
    },
    Traffic(Traffic),
}
