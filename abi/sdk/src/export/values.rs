//! Values of any field type, as the host takes them.

use crate::Field;
use crate::field::Types;
use rekindle_abi::{RkStr, RkValueType};
use std::any::{TypeId, type_name};
use std::cell::{Cell, RefCell};
use std::ops::{Deref, DerefMut};

thread_local! {
    static DESCRIBED: RefCell<Vec<(TypeId, Types, Box<RkValueType>)>> = const { RefCell::new(Vec::new()) };
    /// The bytes of the last `Buffer`, so that passing a value allocates nothing.
    static SPARE: Cell<Vec<u8>> = const { Cell::new(Vec::new()) };
}

/// A type's description. It lasts as long as the library's thread.
#[derive(Clone, Copy)]
pub(crate) struct Of(*const RkValueType);

impl Of {
    pub(crate) fn field<T: Field>() -> Self {
        Self::describe(TypeId::of::<T>(), type_name::<T>(), T::describe)
    }

    pub(super) fn as_ptr(self) -> *const RkValueType {
        self.0
    }

    fn describe(id: TypeId, name: &'static str, describe: fn(&mut Types) -> u32) -> Self {
        let known =
            DESCRIBED.with_borrow(|all| all.iter().find(|it| it.0 == id).map(|it| Self(&*it.2)));
        known.unwrap_or_else(|| {
            let mut types = Types::default();
            let root = describe(&mut types);
            let (first, type_count) = (types.as_slice().as_ptr(), types.as_slice().len());
            let raw = RkValueType { name: RkStr::text(name), types: first, type_count, root };
            DESCRIBED.with_borrow_mut(|all| Self(&*all.push_mut((id, types, Box::new(raw))).2))
        })
    }
}

/// Room for an encoding, which is used again once it is dropped.
pub(crate) struct Buffer(Vec<u8>);

impl Buffer {
    pub(super) fn take() -> Self {
        let mut bytes = SPARE.take();
        bytes.clear();
        Self(bytes)
    }
}

impl Deref for Buffer {
    type Target = Vec<u8>;

    fn deref(&self) -> &Vec<u8> {
        &self.0
    }
}

impl DerefMut for Buffer {
    fn deref_mut(&mut self) -> &mut Vec<u8> {
        &mut self.0
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        SPARE.set(std::mem::take(&mut self.0));
    }
}

pub(crate) struct Encoded {
    pub of: Of,
    pub bytes: Buffer,
}

impl Encoded {
    pub(crate) fn new<T: Field>(value: &T) -> Self {
        let mut bytes = Buffer::take();
        value.save(&mut bytes);
        Self { of: Of::field::<T>(), bytes }
    }
}
