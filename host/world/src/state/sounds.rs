//! The volumes, and the sounds that go on.

use super::entities::HandleDef;
use glam::Vec3;
use rekindle_abi::{RkEntity, RkSound};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(crate) struct Sounds {
    /// The factor on every sound.
    pub volume: f32,
    /// Further factors, on effects and on music.
    pub channels: [f32; 2],
    /// Each with the slot of the entity that it ends with.
    pub loops: Vec<(usize, Voice)>,
}

/// A sound as a behaviour has asked for it. The ABI's `RkSound` describes the fields.
#[derive(Serialize, Deserialize)]
pub(crate) struct Voice {
    pub path: String,
    pub volume: f32,
    pub pitch: f32,
    pub reach: f32,
    #[serde(with = "HandleDef")]
    pub source: RkEntity,
    pub point: Vec3,
    pub is_music: bool,
}

impl Default for Sounds {
    fn default() -> Self {
        Self { volume: 1.0, channels: [1.0; 2], loops: Vec::new() }
    }
}

impl Voice {
    pub(crate) fn new(path: &str, raw: RkSound) -> Self {
        let RkSound { volume, pitch, reach, source, point, is_music, .. } = raw;
        Self {
            path: path.to_owned(),
            volume,
            pitch,
            reach,
            source,
            point: point.xyz.into(),
            is_music,
        }
    }

    /// An effect with no place.
    pub(crate) fn plain(path: &str, volume: f32) -> Self {
        let source = RkEntity { index: 0, generation: 0 };
        Self {
            path: path.to_owned(),
            volume,
            pitch: 1.0,
            reach: 0.0,
            source,
            point: Vec3::ZERO,
            is_music: false,
        }
    }
}
