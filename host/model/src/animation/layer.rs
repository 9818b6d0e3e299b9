//! The clips that an animator is playing: the newest, over those that it is fading from.

use rekindle::{Frames, Sprite};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// With more changes of clip within one fade, the faintest gives way.
const MAX_LAYERS: usize = 6;
/// Rounding must not make a clip, or a frame of one, a tick too long.
const SLACK_SECONDS: f64 = 1e-5;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Layer {
    /// Empty for the rest pose.
    pub clip: Arc<str>,
    pub is_once: bool,
    pub speed: f32,
    /// Whether it is at its end, or as a loop has passed that in the last tick.
    pub has_ended: bool,
    /// Seconds from the clip's start.
    time: f64,
    /// How much it covers the layers before it, from 0 to 1.
    weight: f32,
    /// The seconds in which that rises.
    fade: f32,
    /// How far `time` and `weight` went in the last tick.
    steps: (f32, f32),
}

/// A wish for a clip.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub clip: &'a str,
    pub fade: f32,
    pub speed: f32,
    pub is_once: bool,
    pub restarts: bool,
}

/// How long a sprite's clip plays.
pub(super) fn seconds_of(frames: &Frames) -> f32 {
    count_of(frames) / rate_of(frames)
}

fn count_of(frames: &Frames) -> f32 {
    frames.from.abs_diff(frames.to) as f32 + 1.0
}

fn rate_of(frames: &Frames) -> f32 {
    frames.rate.max(1e-3)
}

/// Makes the wished clip the newest layer, unless it is. `seconds` is its length, and `pace` the
/// animator's speed.
pub fn play(layers: &mut Vec<Layer>, request: Request<'_>, seconds: f32, pace: f32) {
    let Request { clip, fade, speed, is_once, restarts } = request;
    if let Some(newest) = layers.last_mut().filter(|it| *it.clip == *clip && !restarts) {
        newest.has_ended &= newest.is_once == is_once && newest.speed * speed >= 0.0;
        (newest.speed, newest.is_once) = (speed, is_once);
        return;
    }
    // A loop that is still fading out keeps its step, so that the feet do not jump.
    let fading =
        layers.iter().rfind(|it| *it.clip == *clip && !it.is_once && !is_once && !restarts);
    let start = if is_once && speed * pace < 0.0 { f64::from(seconds) } else { 0.0 };
    let time = fading.map_or(start, |it| it.time);
    let weight = if fade > 0.0 { 0.0 } else { 1.0 };
    if weight == 1.0 {
        layers.clear();
    } else if layers.len() == MAX_LAYERS {
        let faintest =
            (1..MAX_LAYERS).min_by(|&a, &b| layers[a].weight.total_cmp(&layers[b].weight));
        layers.remove(faintest.unwrap_or(0));
    }
    layers.push(Layer { is_once, speed, time, weight, fade, ..Layer::still(clip, 0.0) });
}

impl Layer {
    /// A loop that stands at `time`.
    pub fn still(clip: &str, time: f64) -> Self {
        let (is_once, has_ended, steps) = Default::default();
        Self {
            clip: clip.into(),
            is_once,
            speed: 1.0,
            has_ended,
            time,
            weight: 1.0,
            fade: 0.0,
            steps,
        }
    }

    /// Plays a tick of `dt` on each of `layers`, and forgets those that are covered.
    pub(super) fn advance_all(
        layers: &mut Vec<Self>,
        seconds_of: impl Fn(&str) -> f32,
        pace: f32,
        dt: f64,
    ) {
        // One that was covered in the last tick still showed on the way there.
        layers.drain(..layers.iter().rposition(|it| it.weight >= 1.0).unwrap_or(0));
        for layer in layers {
            layer.advance(seconds_of(&layer.clip).into(), pace, dt);
        }
    }

    fn advance(&mut self, seconds: f64, pace: f32, dt: f64) {
        let step =
            Some(dt * f64::from(self.speed * pace)).filter(|it| it.is_finite()).unwrap_or(0.0);
        let (before, unbounded) = (self.time, self.time + step);
        let is_past_end = step > 0.0 && unbounded > seconds - SLACK_SECONDS;
        if self.is_once || seconds == 0.0 {
            let is_at_end = is_past_end || step < 0.0 && unbounded < SLACK_SECONDS;
            self.has_ended = is_at_end || self.has_ended && step == 0.0;
            self.time = if is_past_end { seconds } else { unbounded.clamp(0.0, seconds) };
            self.steps.0 = (self.time - before) as f32;
        } else {
            self.has_ended =
                is_past_end || step < 0.0 && before > SLACK_SECONDS && unbounded < SLACK_SECONDS;
            self.time = ((unbounded + SLACK_SECONDS).rem_euclid(seconds) - SLACK_SECONDS).max(0.0);
            self.steps.0 = step as f32;
        }
        let weight = if self.weight < 1.0 { self.weight + dt as f32 / self.fade } else { 1.0 };
        let weight = if weight > 0.9999 { 1.0 } else { weight };
        (self.steps.1, self.weight) = (weight - self.weight, weight);
    }

    /// For a tick in which its entity is inactive.
    pub fn stand_still(&mut self) {
        self.steps = (0.0, 0.0);
    }

    pub(super) fn is_moving(&self) -> bool {
        self.steps != (0.0, 0.0)
    }

    pub(super) fn weight_at(&self, lag: f32) -> f32 {
        self.weight - self.steps.1 * lag
    }

    pub(super) fn time_at(&self, lag: f32, seconds: f32) -> f32 {
        let (time, seconds) = (self.time - f64::from(self.steps.0 * lag), f64::from(seconds));
        let is_bounded = self.is_once || seconds == 0.0;
        (if is_bounded { time.clamp(0.0, seconds) } else { time.rem_euclid(seconds) }) as f32
    }

    /// From 0 to 1, in a clip of this length.
    pub fn progress(&self, seconds: f32) -> f32 {
        if seconds > 0.0 { self.time_at(0.0, seconds) / seconds } else { 1.0 }
    }

    /// The cell of a sheet that it shows.
    pub fn frame_of(&self, sprite: &Sprite) -> Option<u32> {
        let frames = sprite.clips.get(&*self.clip)?;
        let time = self.time_at(0.0, seconds_of(frames)) + SLACK_SECONDS as f32;
        let passed = ((time * rate_of(frames)) as u32).min(frames.from.abs_diff(frames.to));
        Some(if frames.from <= frames.to { frames.from + passed } else { frames.from - passed })
    }
}
