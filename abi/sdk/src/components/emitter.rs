//! Particles.

use crate::{Asset, Blend, Color, Field, Image};
use glam::Vec3;

/// Gives off particles along the entity's +Y. They stay in the world when it moves or is destroyed.
#[derive(Field, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Emitter {
    /// Particles per second.
    #[field(range = 0.0..)]
    pub rate: f32,
    /// How many come at once whenever the entity becomes active.
    pub burst: u32,
    /// The seconds that a particle lasts.
    #[field(range = 0.0..=60.0)]
    pub lifetime: f32,
    /// Metres per second at birth.
    pub speed: f32,
    /// The degrees by which its way may differ from +Y. At 180, it goes anywhere.
    #[field(range = 0.0..=180.0)]
    pub spread: f32,
    /// Particles are born within this many metres of the entity.
    #[field(range = 0.0..)]
    pub radius: f32,
    /// Their acceleration in the world, in metres per second squared.
    pub gravity: Vec3,
    /// Metres across at birth.
    #[field(range = 0.0..)]
    pub size: f32,
    /// Metres across at the end.
    #[field(range = 0.0..)]
    pub end_size: f32,
    /// Colour and opacity at birth.
    pub color: Color,
    /// Colour and opacity at the end.
    pub end_color: Color,
    /// The most that a particle turns, in degrees per second.
    pub spin: f32,
    /// The share by which lifetime, speed and size may each be less.
    #[field(range = 0.0..=1.0)]
    pub variety: f32,
    /// A particle's picture. Without one, it is a soft dot.
    pub image: Asset<Image>,
    /// How particles cover what is behind them.
    pub blend: Blend,
    /// Their place among sprites, as a [`Sprite`](crate::Sprite)'s `order`.
    pub order: i32,
}

impl Default for Emitter {
    fn default() -> Self {
        Self {
            rate: 20.0,
            burst: 0,
            lifetime: 1.0,
            speed: 2.0,
            spread: 25.0,
            radius: 0.0,
            gravity: Vec3::ZERO,
            size: 0.25,
            end_size: 0.25,
            color: Color::WHITE,
            end_color: Color { a: 0.0, ..Color::WHITE },
            spin: 0.0,
            variety: 0.25,
            image: Asset::default(),
            blend: Blend::Alpha,
            order: 0,
        }
    }
}
