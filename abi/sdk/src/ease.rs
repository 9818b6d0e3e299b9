use crate::Field;
use std::f32::consts::{FRAC_PI_2, TAU};

/// A way from 0 to 1 that is not at one speed. `In` starts gently, `Out` ends so, and `InOut` does both.
///
/// ```
/// # use rekindle::prelude::*;
/// use rekindle::Ease;
///
/// let (closed, open, progress) = (Vec3::ZERO, Vec3::Y, 0.5);
/// assert_eq!(closed.lerp(open, Ease::OutQuad.at(progress)).y, 0.75);
/// ```
#[derive(Field, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names are those of every engine")]
#[non_exhaustive]
pub enum Ease {
    #[default]
    Linear,
    InQuad,
    OutQuad,
    InOutQuad,
    InCubic,
    OutCubic,
    InOutCubic,
    InSine,
    OutSine,
    InOutSine,
    InExpo,
    OutExpo,
    InOutExpo,
    InBack,
    OutBack,
    InOutBack,
    InElastic,
    OutElastic,
    InOutElastic,
    InBounce,
    OutBounce,
    InOutBounce,
}

impl Ease {
    /// How far it has come at `progress`, which is kept from 0 to 1. The ends are exact. Between them,
    /// `Back` and `Elastic` overshoot.
    pub fn at(self, progress: f32) -> f32 {
        // After `Linear` come the three forms of each curve.
        let Some(index) =
            (self as usize).checked_sub(1).filter(|_| 0.0 < progress && progress < 1.0)
        else {
            return if progress.is_nan() { 0.0 } else { progress.clamp(0.0, 1.0) };
        };
        let curve = CURVES[index / 3];
        match index % 3 {
            0 => curve(progress),
            1 => 1.0 - curve(1.0 - progress),
            _ if progress < 0.5 => curve(2.0 * progress) / 2.0,
            _ => 1.0 - curve(2.0 - 2.0 * progress) / 2.0,
        }
    }
}

/// It makes `Back` overshoot by a tenth.
const OVERSHOOT: f32 = 1.70158;

/// The `In` form of each.
const CURVES: [fn(f32) -> f32; 7] = [
    |t| t * t,
    |t| t * t * t,
    |t| 1.0 - (t * FRAC_PI_2).cos(),
    doubling,
    |t| t * t * (t + OVERSHOOT * (t - 1.0)),
    |t| doubling(t) * ((t - 1.0) * TAU / 0.3).cos(),
    bouncing,
];

/// Ten times over.
fn doubling(t: f32) -> f32 {
    ((10.0 * t).exp2() - 1.0) / 1023.0
}

/// Three arcs, each twice as long as the last, and the first half of a fourth.
fn bouncing(t: f32) -> f32 {
    let x = 11.0 * t;
    let arc = |(middle, half): (f32, f32)| (half * half - (x - middle) * (x - middle)) / 16.0;
    [(0.5, 0.5), (2.0, 1.0), (5.0, 2.0), (11.0, 4.0)].into_iter().map(arc).fold(0.0, f32::max)
}
