//! The clips that an entity can play.

use super::layer::{Layer, seconds_of};
use super::rig::Rig;
use crate::built_ins::BuiltIns;
use crate::diagnostic::not_among;
use rekindle::Sprite;

/// Where an entity's clips come from.
#[derive(Clone, Copy)]
pub enum Clips<'a> {
    /// With its path.
    Model(&'a str, &'a Rig),
    Sprite(&'a Sprite),
    None,
}

impl<'a> Clips<'a> {
    /// `rig` is that of the entity's model.
    pub fn of(built_ins: &'a BuiltIns, rig: Option<&'a Rig>) -> Self {
        match (built_ins.model().zip(rig), &built_ins.sprite) {
            (Some((path, rig)), _) => Self::Model(path, rig),
            (None, Some(sprite)) => Self::Sprite(sprite),
            (None, None) => Self::None,
        }
    }

    pub fn names(self) -> Vec<&'a str> {
        match self {
            Self::Model(_, rig) => rig.clips.iter().map(|clip| clip.name.as_str()).collect(),
            Self::Sprite(sprite) => sprite.clips.keys().map(String::as_str).collect(),
            Self::None => Vec::new(),
        }
    }

    /// The length of a clip, if there is one of this name.
    pub fn seconds(self, clip: &str) -> Option<f32> {
        match self {
            Self::Model(_, rig) => rig.clip(clip).map(|clip| clip.seconds),
            Self::Sprite(sprite) => sprite.clips.get(clip).map(seconds_of),
            Self::None => None,
        }
    }

    /// Plays a tick of `dt` on each of `layers`, at the animator's speed `pace`.
    pub fn advance(self, layers: &mut Vec<Layer>, pace: f32, dt: f64) {
        Layer::advance_all(layers, |clip| self.seconds(clip).unwrap_or(0.0), pace, dt);
    }

    /// Why `clip` cannot be played, unless it can.
    pub fn check(self, clip: &str) -> Result<(), String> {
        let owner = match self {
            _ if clip.is_empty() || self.seconds(clip).is_some() => return Ok(()),
            Self::Model(path, _) => format!("{path}, among its clips,"),
            Self::Sprite(_) => "the sprite, among its `clips`,".into(),
            Self::None => {
                return Err(format!(
                    "there is nothing to play `{clip}` on: animate the entity that has the model or sprite"
                ));
            }
        };
        let names = self.names();
        Err(match not_among(&owner, clip, names.iter().copied()) {
            missing if missing.ends_with('?') => missing,
            missing if names.is_empty() => format!("{missing}: it has no clips at all"),
            missing => format!("{missing}: it has `{}`", names[..names.len().min(12)].join("`, `")),
        })
    }
}
