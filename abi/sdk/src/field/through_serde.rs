#![expect(unsafe_code, reason = "views a reference as one to a transparent wrapper")]

use super::{Field, Reader, Types, save_text};
use rekindle_abi::RK_KIND_JSON;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::any::type_name;

/// A `#[field(serde)]` field, kept as JSON.
#[repr(transparent)]
pub struct Serde<T>(T);

/// What `#[field(serde)]` asks of a type.
#[diagnostic::on_unimplemented(
    message = "`#[field(serde)]` needs `{Self}` to implement `Serialize` and `Deserialize`",
    note = "derive both, or use `#[field(skip)]` to reset the field on each reload"
)]
pub trait SerdeType: Serialize + DeserializeOwned + 'static {}

#[diagnostic::do_not_recommend]
impl<T: Serialize + DeserializeOwned + 'static> SerdeType for T {}

impl<T: SerdeType> Serde<T> {
    /// The value as a field to save.
    pub fn wrap(value: &T) -> &dyn Field {
        // SAFETY: `Serde<T>` is a transparent `T`.
        unsafe { &*std::ptr::from_ref(value).cast::<Self>() }
    }

    /// The value as a field to load.
    pub fn wrap_mut(value: &mut T) -> &mut dyn Field {
        // SAFETY: `Serde<T>` is a transparent `T`.
        unsafe { &mut *std::ptr::from_mut(value).cast::<Self>() }
    }
}

impl<T: SerdeType> Field for Serde<T> {
    fn describe(types: &mut Types) -> u32 {
        types.leaf(RK_KIND_JSON, 0, type_name::<T>())
    }

    fn initial() -> Self {
        unreachable!("the macros make a serde field with `Default` or its `default`")
    }

    fn save(&self, out: &mut Vec<u8>) {
        match serde_json::to_string(&self.0) {
            Ok(json) => save_text(&json, out),
            Err(error) => panic!("cannot keep a `{}` as JSON: {error}", type_name::<T>()),
        }
    }

    fn load(&mut self, input: &mut Reader<'_>) {
        match serde_json::from_str(input.text()) {
            Ok(value) => self.0 = value,
            Err(error) => input.fail(&error.to_string()),
        }
    }
}
