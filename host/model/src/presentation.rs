//! What a game shows and plays besides its meshes, and what it tells the editor.

use crate::value::Value;
use glam::{UVec2, Vec2, Vec3};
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
    pub window: Window,
}

/// What a game has asked of its window.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Window {
    pub title: Option<String>,
    /// In the desktop's points.
    pub size: Option<UVec2>,
    #[serde(rename = "fullscreen")]
    pub is_fullscreen: bool,
    pub cursor: Cursor,
}

/// As the SDK's, and in the order of the ABI.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Cursor {
    #[default]
    Visible,
    Hidden,
    Locked,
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
    /// The path of their font, unless that is Rekindle's own.
    pub font: Option<String>,
    /// What takes the place of the anchor's point of the picture.
    pub place: Option<Place>,
}

/// A point of the world.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Place {
    /// The id of the entity that it is measured from, along the world's axes.
    pub entity: Option<String>,
    pub point: Vec3,
}

impl HudItem {
    /// The height of the picture.
    pub const HEIGHT: f32 = rekindle_abi::RK_HUD_HEIGHT;
    /// Where a slider's track begins and ends, in shares of its width.
    pub const TRACK: [f32; 2] = [0.45, 0.93];

    /// Its top left corner in a picture of this size, if its `size` is all there is to know of that.
    pub fn corner(&self, screen: Vec2) -> Vec2 {
        self.offset + self.anchor * (screen - self.size)
    }

    /// What it says, if anything.
    pub fn words(&self) -> Option<&str> {
        match &self.kind {
            HudKind::Text(label)
            | HudKind::Label(label)
            | HudKind::Button { label, .. }
            | HudKind::Slider { label, .. }
            | HudKind::Toggle { label, .. }
            | HudKind::TextField { label, .. } => Some(label),
            HudKind::Bar(_) | HudKind::Image(_) | HudKind::Panel => None,
        }
    }

    /// Whether it has a menu's focus, or else is a button under the pointer.
    pub fn is_lit(&self) -> bool {
        match self.kind {
            HudKind::Button { is_hovered: is_lit, .. }
            | HudKind::Slider { is_focused: is_lit, .. }
            | HudKind::Toggle { is_focused: is_lit, .. } => is_lit,
            HudKind::TextField { caret, .. } => caret.is_some(),
            _ => false,
        }
    }
}

/// The sorts of [`HudItem`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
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
        /// Whether the pointer is on it, or it has a menu's focus.
        #[serde(rename = "hovered")]
        is_hovered: bool,
    },
    /// An area in its colour.
    Panel,
    /// Text in the middle of its `size`.
    Label(String),
    Slider {
        label: String,
        /// From 0 to 1.
        share: f32,
        #[serde(rename = "focused")]
        is_focused: bool,
    },
    Toggle {
        label: String,
        #[serde(rename = "on")]
        is_on: bool,
        #[serde(rename = "focused")]
        is_focused: bool,
    },
    TextField {
        label: String,
        text: String,
        /// While it has the focus: how many characters come before the caret.
        caret: Option<usize>,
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
    /// A factor on its speed.
    pub pitch: f32,
    /// From -1 at the left to 1 at the right.
    pub pan: f32,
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
