//! Lets a patch stand beside the library that it is for, its base.
//!
//! A patch is a library of its own, with the few behaviours that an edit has changed, and mostly with
//! just their hooks. The others that those name are its guests: it has only their types and methods.

use super::class::{self, BEHAVIOURS};
use super::table;
use crate::registry::Registry;
use rekindle_abi::{RK_OK, RK_REJECTED, RkStatus, RkStr};
use std::alloc::Layout;
use std::any::TypeId;
use std::sync::OnceLock;

/// What two libraries must agree on before one touches the other's instances.
#[derive(Clone, Copy, PartialEq)]
pub struct Identity {
    pub(super) type_id: TypeId,
    pub(super) layout: Layout,
}

impl Identity {
    pub(super) const fn of<T: 'static>() -> Self {
        Self { type_id: TypeId::of::<T>(), layout: Layout::new::<T>() }
    }
}

/// No part of the ABI. The host calls only `join`, and the rest is between two copies of one SDK
/// from one compiler.
#[repr(C)]
pub struct Patching {
    /// Has the open patch know every behaviour by its place in the open `base`, and writes the places
    /// of its own to `places`, which has room for them.
    pub join: unsafe extern "C" fn(base: &'static Patching, places: *mut Place) -> RkStatus,
    /// `u32::MAX` for none.
    place_of: extern "C" fn(&Identity) -> u32,
    name_of: extern "C" fn(u32) -> RkStr,
    is_taken: unsafe extern "C" fn(RkStr) -> bool,
}

/// Which of the base's behaviours one of a patch's stands for.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Place {
    /// In the base's schema.
    pub index: u32,
    /// Whether the patch has its fields too, and makes and drops its instances.
    pub is_whole: bool,
}

#[unsafe(export_name = "rekindle_patching_1")]
static PATCHING: Patching = Patching { join, place_of, name_of, is_taken };

static BASE: OnceLock<&Patching> = OnceLock::new();
static GUESTS: Registry<Identity> = Registry::new();

/// Makes `T` known as a guest. The loader calls it.
pub extern "C" fn register_guest<T: 'static>() {
    add_guest(const { &Identity::of::<T>() });
}

fn add_guest(identity: &'static Identity) {
    GUESTS.add(identity);
}

/// Stands for the body of a guest's hook that nothing seems to call. There is no such symbol, so a
/// patch that calls the hook after all does not load.
#[inline(always)]
pub fn left_out() -> ! {
    unsafe extern "C" {
        safe fn rekindle_hook_left_out_of_the_patch() -> !;
    }
    rekindle_hook_left_out_of_the_patch()
}

/// `None` unless this is a patch, here and below.
pub(super) fn name_in_base(behaviour: u32) -> Option<&'static str> {
    // SAFETY: it is a literal of the base, which outlives the patch.
    str::from_utf8(unsafe { (BASE.get()?.name_of)(behaviour).get() }).ok()
}

pub(super) fn is_taken_in_base(built_in: &str) -> Option<bool> {
    // SAFETY: the text outlives the call.
    Some(unsafe { (BASE.get()?.is_taken)(RkStr::text(built_in)) })
}

unsafe extern "C" fn join(base: &'static Patching, places: *mut Place) -> RkStatus {
    BASE.get_or_init(|| base);
    let all = BEHAVIOURS.iter().map(|code| &code.identity).chain(GUESTS.iter());
    let known: Vec<(TypeId, u32)> = all.map(|it| (it.type_id, (base.place_of)(it))).collect();
    if known.iter().any(|&(_, place)| place == u32::MAX) {
        return RK_REJECTED;
    }
    for (own, (code, &(_, index))) in BEHAVIOURS.iter().zip(&known).enumerate() {
        // SAFETY: there is room for each behaviour.
        unsafe { places.add(own).write(Place { index, is_whole: code.create.is_some() }) };
    }
    table::renumber(&known);
    RK_OK
}

extern "C" fn place_of(identity: &Identity) -> u32 {
    let place = table::index_of(identity.type_id);
    place.filter(|&place| table::code(place).0.identity == *identity).unwrap_or(u32::MAX)
}

extern "C" fn name_of(behaviour: u32) -> RkStr {
    RkStr::text(table::name_of(behaviour))
}

unsafe extern "C" fn is_taken(built_in: RkStr) -> bool {
    // SAFETY: the text outlives the call.
    str::from_utf8(unsafe { built_in.get() }).is_ok_and(class::is_taken)
}
