mod collections;
mod leaves;
mod read_floats;
mod reader;
mod through_serde;
mod types;
mod write_floats;

use crate::{Ref, Transform};
pub use reader::Reader;
pub use through_serde::Serde;
use types::shown;
pub use types::{Member, Types, Variant, row};

use std::marker::PhantomData;

/// A type that a behaviour can keep across reloads and show in the inspector.
///
/// | Kind | Types |
/// |---|---|
/// | Plain | `bool`, integers, floats, `String` |
/// | Maths | glam's vectors, `Quat`, [`Transform`](crate::Transform), [`Color`](crate::Color) |
/// | Time | `Duration`, [`Timer`](crate::Timer), [`UnscaledTimer`](crate::UnscaledTimer), [`Ease`](crate::Ease) |
/// | References | [`Entity`](crate::Entity), [`Ref`](crate::Ref), [`Asset`](crate::Asset), [`Topic`](crate::Topic), [`Task`](crate::Task) |
/// | Containers | `Option`, `Box`, tuples, arrays, `Vec`, `VecDeque`, maps and sets |
/// | Your own | structs and enums with [`#[derive(Field)]`](macro@crate::Field) |
///
/// Derive it. Of its functions, only [`defaults`](Self::defaults) is part of the API.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be kept in a field",
    label = "not a field type",
    note = "if it is your own struct or enum, put `#[derive(Field)]` on it",
    note = "or mark the field `#[field(serde)]` to keep it through serde, or `#[field(skip)]` to \
            reset it on each reload"
)]
pub trait Field: 'static {
    /// The value that the inspector starts with: each `#[field(default = …)]` is in it.
    fn defaults() -> Self
    where
        Self: Sized,
    {
        Self::initial()
    }

    #[doc(hidden)]
    #[inline]
    fn erased(&mut self) -> &mut dyn Field
    where
        Self: Sized,
    {
        self
    }

    #[doc(hidden)]
    fn describe(types: &mut Types) -> u32
    where
        Self: Sized;

    #[doc(hidden)]
    fn initial() -> Self
    where
        Self: Sized;

    #[doc(hidden)]
    fn save(&self, out: &mut Vec<u8>);

    #[doc(hidden)]
    fn load(&mut self, input: &mut Reader<'_>);

    /// Saves the items of a list. Numbers do that as one block.
    #[doc(hidden)]
    fn save_all(items: &[Self], out: &mut Vec<u8>)
    where
        Self: Sized,
    {
        items.iter().for_each(|item| item.save(out));
    }

    /// Reads a list, with its count.
    #[doc(hidden)]
    fn load_list(input: &mut Reader<'_>) -> Vec<Self>
    where
        Self: Sized,
    {
        input.items().collect()
    }
}

/// A field type for which `range` makes sense.
#[diagnostic::on_unimplemented(
    message = "`range` needs a field of numbers, and `{Self}` is not one",
    label = "not a number",
    note = "remove `range` from the `#[field]` attribute"
)]
pub trait Numeric: Field {}

/// What a `skip` or `serde` field without a `default` asks of its type.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no `Default` for this field to start from",
    label = "needs a starting value",
    note = "add `default = …` to the `#[field]` attribute, or implement `Default`"
)]
pub trait HasDefault: Default {}

#[diagnostic::do_not_recommend]
impl<T: Default> HasDefault for T {}

/// The starting value of a field whose type is not a [`Field`].
pub fn foreign_default<T: HasDefault>() -> T {
    T::default()
}

/// `DefaultOf::<T>::MAKE` is `T::default` if there is one: an inherent constant hides a trait's,
/// but only where its bounds hold.
pub struct DefaultOf<T>(PhantomData<T>);

impl<T: Default> DefaultOf<T> {
    /// The type's own `Default`.
    pub const MAKE: Option<fn() -> T> = Some(T::default);
}

/// The other half of [`DefaultOf`].
pub trait NoDefault<T> {
    /// The type has no `Default`.
    const MAKE: Option<fn() -> T> = None;
}

impl<T> NoDefault<T> for DefaultOf<T> {}

/// `TargetOf::<Ref<T>>::TARGET` names `T` unless that is a trait, in the way of [`DefaultOf`].
pub struct TargetOf<R>(PhantomData<R>);

impl<T> TargetOf<Ref<T>> {
    /// What has to be a component.
    pub const TARGET: PhantomData<T> = PhantomData;
}

/// The other half of [`TargetOf`].
pub trait NoTarget {
    /// Any component will do.
    const TARGET: PhantomData<Transform> = PhantomData;
}

impl<R> NoTarget for TargetOf<R> {}

fn save_count(count: usize, out: &mut Vec<u8>) {
    u32::try_from(count).expect("a field holds fewer than 2^32 items").save(out);
}

fn save_text(text: &str, out: &mut Vec<u8>) {
    save_count(text.len(), out);
    out.extend_from_slice(text.as_bytes());
}

pub(crate) fn encode(value: &dyn Field) -> Vec<u8> {
    let mut bytes = Vec::new();
    value.save(&mut bytes);
    bytes
}
