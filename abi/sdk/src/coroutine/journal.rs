//! What a coroutine has done so far.

use crate::export::{Of, borrow};
use crate::field::Reader;
use crate::{Ctx, Field};
use std::any::{TypeId, type_name};

/// The steps of one stretch of code: a routine, or the inside of a `scope`, `race` or `repeat`.
#[derive(Field, Clone, Default)]
pub(super) struct Journal {
    pub done: Vec<Done>,
    pub pending: Option<Pending>,
    /// Finished steps that an edit has moved past the pending one. They will not run again.
    pub spent: Vec<Done>,
}

#[derive(Field, Clone)]
pub(super) struct Done {
    pub key: Key,
    pub result: Kept,
}

#[derive(Field, Clone)]
pub(super) struct Pending {
    pub key: Key,
    /// The time on its clock at which it was reached.
    pub since: f64,
    pub branches: Vec<Journal>,
}

/// What a step is known by. Steps with the same key are told apart by their order.
#[derive(Field, Clone, Copy, PartialEq)]
pub(super) struct Key {
    pub kind: Kind,
    /// A hash of a scope's label or of a plain step's text, or else 0.
    pub label: u32,
    /// A hash of the name of its result's type, or 0 for `()`.
    pub result: u32,
}

#[derive(Field, Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Run,
    Wait,
    Until,
    EachFrame,
    Message,
    Scope,
    Race,
    Timeout,
    Repeat,
    UnscaledWait,
    UnscaledEachFrame,
    UnscaledTimeout,
}

impl Kind {
    pub(super) fn is_unscaled(self) -> bool {
        matches!(self, Self::UnscaledWait | Self::UnscaledEachFrame | Self::UnscaledTimeout)
    }

    /// The time on its clock.
    pub(super) fn now(self, ctx: &Ctx) -> f64 {
        if self.is_unscaled() { ctx.unscaled_time() } else { ctx.time() }
    }
}

impl Key {
    pub(super) fn new<R: 'static>(kind: Kind, label: u32) -> Self {
        let is_unit = TypeId::of::<R>() == TypeId::of::<()>();
        Self { kind, label, result: if is_unit { 0 } else { hash_type(type_name::<R>()) } }
    }

    /// Whether the code after it can do without it.
    pub(super) fn can_be_skipped(self) -> bool {
        self.result == 0
    }
}

/// FNV-1a, never 0.
pub(super) fn hash(bytes: impl Iterator<Item = u8>) -> u32 {
    bytes.fold(0x811c_9dc5, |hash: u32, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
        | 1
}

/// Leaves modules out, so that a type may move.
fn hash_type(name: &str) -> u32 {
    let paths = name.split(['<', '>', '(', ')', '[', ']', ',', ' ']);
    hash(paths.filter_map(|path| path.rsplit("::").next()).flat_map(str::bytes))
}

/// A value that a later build can still read, with the host's help.
#[derive(Field, Clone, Default)]
pub struct Kept {
    pub(super) layout: u32,
    pub(super) bytes: Vec<u8>,
}

impl Kept {
    pub(super) fn new<T: Field>(value: &T) -> Self {
        Self { layout: layout_of(Of::field::<T>()), bytes: crate::field::encode(value) }
    }

    /// The value, unless its type has changed too much.
    pub fn get<T: Field>(&self) -> Option<T> {
        if TypeId::of::<T>() == TypeId::of::<()>() || self.layout == layout_of(Of::field::<T>()) {
            return Reader::decode(&self.bytes);
        }
        borrow(|_, ctx| ctx.link().convert(self.layout, &self.bytes, Of::field::<T>()).0)?
    }
}

fn layout_of(of: Of) -> u32 {
    borrow(|_, ctx| ctx.link().layout(of)).unwrap_or(u32::MAX)
}
