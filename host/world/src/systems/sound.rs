//! Takes what behaviours play, and works out how the camera hears it.

use super::show::has_room;
use crate::game::Game;
use crate::report::Effect;
use crate::state::sounds::Voice;
use glam::Vec3;
use rekindle::{Projection, Transform};
use rekindle_abi::RK_BY_COMPONENT;
use rekindle_model::presentation::Cue;
use std::ops::RangeInclusive;

const MAX_SOUNDS: usize = 64;
const MAX_VOLUME: f32 = 4.0;
const PITCHES: RangeInclusive<f32> = 0.0625..=16.0;
/// A sound that is all on one side is unpleasant in headphones.
const WIDEST_PAN: f32 = 0.8;

/// The oldest active camera, or else the origin.
#[derive(Default)]
struct Listener {
    at: Transform,
    /// That of an orthographic camera's picture. Such a camera hears no depth.
    height: Option<f32>,
}

impl Listener {
    /// The distance of a point, and its side from -1 to 1.
    fn locate(&self, point: Vec3) -> (f32, f32) {
        let way = self.at.rotation.inverse() * (point - self.at.position);
        match self.height {
            Some(height) => (way.truncate().length(), (way.x / height).clamp(-1.0, 1.0)),
            None => (way.length(), way.x / way.length().max(1.0)),
        }
    }
}

pub(crate) fn checked_volume(volume: f32) -> Result<f32, String> {
    let refusal = || format!("the volume is from 0 to {MAX_VOLUME}, so it stays as it was");
    (0.0..=MAX_VOLUME).contains(&volume).then_some(volume).ok_or_else(refusal)
}

impl Game {
    pub(crate) fn play_sound(&mut self, voice: Voice) -> Result<(), String> {
        has_room(self.effects.len(), MAX_SOUNDS, "sounds in one tick")?;
        self.check_voice(&voice)?;
        let listener = self.listener(voice.reach > 0.0);
        let cue = Some(self.heard_as(&voice, &listener)).filter(|cue| cue.volume > 0.0);
        self.effects.extend(cue.map(Effect::Sound));
        Ok(())
    }

    pub(crate) fn loop_sound(&mut self, entity: usize, voice: Voice) -> Result<(), String> {
        self.check_voice(&voice)?;
        let loops = &mut self.state.sounds.loops;
        loops.retain(|(owner, known)| *owner != entity || known.path != voice.path);
        has_room(loops.len(), MAX_SOUNDS, "looping sounds")?;
        loops.extend((voice.volume > 0.0).then_some((entity, voice)));
        Ok(())
    }

    /// Brings the overlay's loops up to date.
    pub(crate) fn mix_loops(&mut self) {
        let listener = self.listener(self.state.sounds.loops.iter().any(|it| it.1.reach > 0.0));
        let heard = |(owner, voice): &(usize, Voice)| {
            (self.state.entities.nodes[*owner].id.to_string(), self.heard_as(voice, &listener))
        };
        self.state.overlay.loops = self.state.sounds.loops.iter().map(heard).collect();
    }

    fn check_voice(&self, voice: &Voice) -> Result<(), String> {
        self.files.entry(&voice.path)?;
        if !PITCHES.contains(&voice.pitch) {
            return Err(format!("a pitch is from 1/16 to 16, so {} is not played", voice.path));
        }
        Ok(())
    }

    fn listener(&mut self, is_needed: bool) -> Listener {
        let cameras =
            is_needed.then(|| self.find_all(RK_BY_COMPONENT, "rekindle::Camera", true, 1));
        let Some(entity) = cameras.into_iter().flatten().next() else { return Listener::default() };
        let camera = self.state.entities.nodes[entity].built_ins.camera.as_deref();
        let height =
            camera.filter(|it| it.projection == Projection::Orthographic).map(|it| it.height);
        Listener { at: self.state.world_transform(entity), height }
    }

    fn heard_as(&self, voice: &Voice, listener: &Listener) -> Cue {
        let state = &self.state;
        let point = match voice.source.generation {
            0 => Some(voice.point),
            _ => state.entities.slot(voice.source).map(|it| state.world_transform(it).position),
        };
        let (nearness, side) = match point.map(|point| listener.locate(point)) {
            _ if voice.reach <= 0.0 => (1.0, 0.0),
            Some((distance, side)) if distance < voice.reach && side.is_finite() => {
                (1.0 - distance / voice.reach, side)
            }
            _ => (0.0, 0.0),
        };
        let factor = state.sounds.volume * state.sounds.channels[usize::from(voice.is_music)];
        let volume = voice.volume.clamp(0.0, MAX_VOLUME) * factor * nearness;
        Cue {
            path: voice.path.clone(),
            volume: volume.clamp(0.0, MAX_VOLUME),
            pitch: voice.pitch,
            pan: side * WIDEST_PAN,
        }
    }
}
