//! Pictures in the world.

use crate::{Asset, Color, Field, Image};
use glam::{UVec2, UVec4, Vec2};
use std::collections::BTreeMap;

/// How something covers what is behind it.
#[derive(Field, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Blend {
    /// Each pixel is solid or clear.
    #[default]
    Cutout,
    /// What is behind shows through, as through glass or smoke.
    Alpha,
    /// It adds light, as fire does.
    Add,
}

/// How a picture is enlarged.
#[derive(Field, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Filter {
    /// As a model says. An image is sharp if it has at most 64 pixels a side.
    #[default]
    Auto,
    /// Its pixels are squares.
    Sharp,
    /// Its pixels run into each other.
    Smooth,
}

/// A picture, or one frame of a sheet. It stands, faces +Z and ignores lights.
#[derive(Field, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sprite {
    /// The picture or sheet.
    pub image: Asset<Image>,
    /// The columns and rows of a sheet.
    #[field(range = 1..)]
    pub grid: UVec2,
    /// The cell to show: from 0 at the top left, row by row. An animator sets it.
    pub frame: u32,
    /// The part of the image that the grid divides: left, top, width and height, in pixels.
    pub region: Option<UVec4>,
    /// Without it, a frame is one metre tall.
    pub pixels_per_metre: Option<f32>,
    /// The point of a frame that is at the entity, in shares from its bottom left.
    pub pivot: Vec2,
    /// Mirrors it from left to right, about the pivot.
    pub flip_x: bool,
    /// Mirrors it from top to bottom.
    pub flip_y: bool,
    /// A sprite is drawn over those of a lower order. Among equals, the nearer is on top.
    pub order: i32,
    /// Its tint and opacity.
    pub color: Color,
    /// How it covers what is behind it.
    pub blend: Blend,
    /// Sharp for pixel art, or smooth.
    pub filter: Filter,
    /// The runs of frames that an animator can play, by name.
    pub clips: BTreeMap<String, Frames>,
}

/// A run of a [`Sprite`]'s frames.
#[derive(Field, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Frames {
    /// The first frame.
    pub from: u32,
    /// The last frame, which may be before the first.
    pub to: u32,
    /// Frames per second.
    #[field(range = 0.1..)]
    pub rate: f32,
}

impl Frames {
    /// The frames from `from` to `to`, at `rate` a second.
    pub fn new(from: u32, to: u32, rate: f32) -> Self {
        Self { from, to, rate }
    }
}

impl Default for Frames {
    fn default() -> Self {
        Self::new(0, 0, 10.0)
    }
}

impl Sprite {
    /// All of an image.
    pub fn new(image: impl Into<Asset<Image>>) -> Self {
        Self { image: image.into(), ..Self::default() }
    }
}

impl Default for Sprite {
    fn default() -> Self {
        Self {
            image: Asset::default(),
            grid: UVec2::ONE,
            frame: 0,
            region: None,
            pixels_per_metre: None,
            pivot: Vec2::splat(0.5),
            flip_x: false,
            flip_y: false,
            order: 0,
            color: Color::WHITE,
            blend: Blend::Alpha,
            filter: Filter::Sharp,
            clips: BTreeMap::new(),
        }
    }
}
