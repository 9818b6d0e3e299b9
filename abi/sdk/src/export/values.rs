//! Values of any field type, as the host takes them.

use crate::Field;
use crate::field::Types;
use rekindle_abi::{RkStr, RkValueType};
use std::any::{TypeId, type_name};
use std::cell::{Cell, RefCell};

thread_local! {
    static DESCRIBED: RefCell<Vec<(TypeId, Types, Box<RkValueType>)>> = const { RefCell::new(Vec::new()) };
    /// The buffer of the last `Encoded`, so that sending allocates nothing.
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

pub(crate) struct Encoded {
    pub of: Of,
    pub bytes: Vec<u8>,
}

impl Encoded {
    pub(crate) fn new<T: Field>(value: &T) -> Self {
        let mut bytes = SPARE.take();
        bytes.clear();
        value.save(&mut bytes);
        Self { of: Of::field::<T>(), bytes }
    }
}

impl Drop for Encoded {
    fn drop(&mut self) {
        SPARE.set(std::mem::take(&mut self.bytes));
    }
}
