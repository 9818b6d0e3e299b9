//! What a host that the behaviours are linked into may do besides calling hooks.

use super::frame::Frame;
use super::host::host;
use crate::{Ctx, Entity};
use rekindle_abi::{RkCall, RkEntity};

/// Gives `work` the context of no script: its entity is [`Entity::NONE`].
///
/// # Safety
/// The host has opened [`LINKED`](super::LINKED) on this thread. `call` lends its world for as long
/// as this runs, and has a transform at index 0.
pub unsafe fn with_ctx<R>(call: &RkCall, work: impl FnOnce(&mut Ctx) -> R) -> R {
    let host = host().expect("the library is open");
    // SAFETY: the context ends with this function, and `Entity::NONE` has the index 0.
    work(&mut Ctx::new(unsafe { Frame::new(host, u32::MAX, call) }, call))
}

/// The SDK's form of a handle.
pub fn entity_from_abi(raw: RkEntity) -> Entity {
    Entity(raw)
}

/// The ABI's form of a handle.
pub fn entity_to_abi(entity: Entity) -> RkEntity {
    entity.0
}
