//! What a pad reports.

use glam::Vec2;

/// A stick or trigger at rest is never quite at zero.
const STICK_DEAD_ZONE: f32 = 0.2;
const TRIGGER_DEAD_ZONE: f32 = 0.05;

/// A control's name, and its new value.
pub(super) type Change = (&'static str, Vec2);

/// It is given the pad's number too.
pub(super) type Listener = dyn Fn(u32, Change) + Send + Sync;

/// The value of a button.
pub(super) fn along_x(value: impl Into<f32>) -> Vec2 {
    Vec2::new(value.into(), 0.0)
}

/// The value of a trigger that is pulled this far.
pub(super) fn pull_of(share: f32) -> Vec2 {
    along_x(beyond(TRIGGER_DEAD_ZONE, share))
}

/// The value of a stick that stands here, with Y up.
pub(super) fn tilt_of(stick: Vec2) -> Vec2 {
    stick.normalize_or_zero() * beyond(STICK_DEAD_ZONE, stick.length())
}

/// From 0 at the edge of the dead zone to 1.
fn beyond(dead_zone: f32, amount: f32) -> f32 {
    ((amount - dead_zone) / (1.0 - dead_zone)).clamp(0.0, 1.0)
}
