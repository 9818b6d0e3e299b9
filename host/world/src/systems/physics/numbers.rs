//! Keeps NaN and huge numbers out of rapier.

use glam::{Quat, Vec3};
use rapier3d::prelude::Pose;
use rekindle::Transform;

/// Beyond this many metres, or metres a second, rapier's sums could overflow.
pub(crate) const MAX_MAGNITUDE: f32 = 1e9;

pub(crate) fn is_usable(vector: Vec3) -> bool {
    vector.abs().cmplt(Vec3::splat(MAX_MAGNITUDE)).all()
}

pub(crate) fn check_query(vectors: &[Vec3]) -> Result<(), String> {
    match vectors.iter().copied().all(is_usable) {
        true => Ok(()),
        false => Err("a physics query holds NaN or a huge number, and finds nothing".into()),
    }
}

/// As `clamp`, but NaN gives `low`.
pub(crate) fn within(number: f32, low: f32, high: f32) -> f32 {
    if number.is_nan() { low } else { number.clamp(low, high) }
}

pub(crate) fn pose_of(transform: Transform) -> Option<Pose> {
    let rotation = glam::Vec4::from(transform.rotation).try_normalize().map(Quat::from_vec4)?;
    is_usable(transform.position).then(|| Pose::from_parts(transform.position, rotation))
}
