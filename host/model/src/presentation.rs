//! What a game shows and plays besides its meshes, and what it tells the editor.

use crate::value::Value;
use glam::{Vec2, Vec3};
use rekindle::Color;
use serde::{Deserialize, Serialize};

/// What the last tick drew, and the sounds that go on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Overlay {
    /// From back to front.
    pub hud: Vec<HudItem>,
    /// The debug lines.
    pub lines: Vec<Line>,
    /// The looping sounds, each with the id of its entity.
    pub loops: Vec<(String, Cue)>,
}

/// Something drawn over the game, in units of which the picture's height has [`HudItem::HEIGHT`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HudItem {
    /// What it is.
    pub kind: HudKind,
    /// The point of the picture, and of the item, that `offset` joins: shares from the top left.
    pub anchor: Vec2,
    /// To the right and down.
    pub offset: Vec2,
    /// For text, only the width to wrap at, if that is not 0.
    pub size: Vec2,
    /// Of its letters or filling, or its tint.
    pub color: Color,
    /// The height of its letters.
    pub font_size: f32,
}

impl HudItem {
    /// The height of the picture.
    pub const HEIGHT: f32 = rekindle_abi::RK_HUD_HEIGHT;
}

/// The sorts of [`HudItem`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum HudKind {
    /// Text.
    Text(String),
    /// A bar, filled from 0 to 1.
    Bar(f32),
    /// The image at this path.
    Image(String),
    /// A button.
    Button {
        /// What it says.
        label: String,
        /// Whether the pointer is on it.
        #[serde(rename = "hovered")]
        is_hovered: bool,
    },
}

/// A line in the world.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Line {
    /// Its ends.
    pub ends: [Vec3; 2],
    /// sRGB and alpha.
    pub color: [u8; 4],
}

/// A sound to play.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cue {
    /// Its file in the project.
    pub path: String,
    /// A factor on its amplitude.
    pub volume: f32,
}

/// The messages that arrived in one tick.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Traffic {
    /// The tick.
    pub frame: u64,
    /// The first few of them.
    pub messages: Vec<Delivered>,
    /// How many more there were.
    pub more: usize,
}

/// One message.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Delivered {
    /// Its topic.
    pub topic: String,
    /// The id of the entity that sent it, if one did.
    pub sender: Option<String>,
    /// Where it went.
    pub to: Recipient,
    /// What it carried.
    pub payload: Value,
    /// How many scripts got it.
    pub receivers: usize,
}

/// Where a message goes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Recipient {
    /// To the entity with this id.
    Entity(String),
    /// To a named address.
    Address(String),
    /// To every subscriber.
    All,
}
