//! What a pad reports.

use glam::Vec2;

/// A control's name, and its new value.
pub(super) type Change = (&'static str, Vec2);

pub(super) type Listener = dyn Fn(Change) + Send + Sync;
