//! What a pad reports.

use glam::Vec2;

/// A control's name, and its new value.
pub(super) type Change = (&'static str, Vec2);

/// It is given the pad's number too.
pub(super) type Listener = dyn Fn(u32, Change) + Send + Sync;
