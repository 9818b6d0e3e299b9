#![expect(unsafe_code, reason = "views a reference as one to a transparent wrapper")]

use super::read_floats::from_str_with_named_floats;
use super::write_floats::Naming;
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

impl<T> Serde<T> {
    /// The value as a field to save.
    pub fn wrap(value: &T) -> &Self {
        // SAFETY: `Serde<T>` is a transparent `T`.
        unsafe { &*std::ptr::from_ref(value).cast::<Self>() }
    }

    /// The value as a field to load.
    pub fn wrap_mut(value: &mut T) -> &mut Self {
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
        match serde_json::to_string(&Naming(&self.0)) {
            Ok(json) => save_text(&with_nulls(&self.0, &json).unwrap_or(json), out),
            Err(error) => panic!("cannot keep a `{}` as JSON: {error}", type_name::<T>()),
        }
    }

    fn load(&mut self, input: &mut Reader<'_>) {
        let json = input.text();
        // Nearly every value has no such float, and is read the quick way.
        let retry = |error| from_str_with_named_floats(json).ok_or(error);
        match serde_json::from_str(json).or_else(retry) {
            Ok(value) => self.0 = value,
            Err(error) => input.fail(&error.to_string()),
        }
    }
}

/// `named` with `null` for the floats that it names, if the type itself reads those back. Recordings
/// hold the hashes of such values.
fn with_nulls<T: SerdeType>(value: &T, named: &str) -> Option<String> {
    if !named.contains("nan\"") && !named.contains("inf\"") {
        return None;
    }
    let plain = serde_json::to_string(value).ok().filter(|plain| plain != named)?;
    let read: T = serde_json::from_str(&plain).ok()?;
    let tree = |value: &T| serde_json::to_value(Naming(value)).ok();
    (tree(&read)? == tree(value)?).then_some(plain)
}
