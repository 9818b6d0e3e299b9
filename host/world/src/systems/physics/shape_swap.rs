//! Changes a collider's shape without rapier noticing.
//!
//! `set_shape` has the next step wake all that touches the collider and find their contacts afresh.
//! A game that is restored from a checkpoint would then not go on as the one that saved it does.
#![expect(unsafe_code, reason = "rapier has no such setter")]

use rapier3d::prelude::{Collider, SharedShape};

pub(super) fn swap_shape(collider: &mut Collider, shape: SharedShape) {
    let offset = std::ptr::from_ref(collider.shared_shape())
        .addr()
        .wrapping_sub(std::ptr::from_ref(collider).addr());
    assert!(
        offset <= size_of::<Collider>() - size_of::<SharedShape>(),
        "a collider holds its shape"
    );
    // SAFETY: that part of the collider is a `SharedShape`, and all of it is borrowed mutably.
    unsafe { *std::ptr::from_mut(collider).byte_add(offset).cast::<SharedShape>() = shape };
}
