//! The traits that behaviours can be reached by.
//!
//! Each library casts with its own tables of methods, so a patch has every implementor of the traits
//! that it uses.

use crate::entity::host_name;
use crate::registry::Registry;
use std::any::{TypeId, type_name};

/// What `#[behaviour(implements = …)]` registers.
pub struct Implementation {
    pub(super) behaviour: TypeId,
    pub(super) behaviour_name: fn() -> &'static str,
    pub(super) of: TypeId,
    pub(super) trait_name: fn() -> &'static str,
    /// A [`Cast`] to that trait.
    cast: &'static dyn Sync,
}

/// From a behaviour's state.
pub(super) type Cast<T> = fn(*mut ()) -> *mut T;

pub(super) static IMPLEMENTATIONS: Registry<Implementation> = Registry::new();

impl Implementation {
    /// `cast` takes its argument for a `B`.
    pub const fn new<B: 'static, T: ?Sized + 'static>(cast: &'static Cast<T>) -> Self {
        Self {
            behaviour: TypeId::of::<B>(),
            behaviour_name: host_name::<B>,
            of: TypeId::of::<T>(),
            trait_name: host_name::<T>,
            cast,
        }
    }

    /// Makes it known.
    pub fn register(&'static self) {
        IMPLEMENTATIONS.add(self);
    }

    /// `None` unless `T` is its trait.
    #[inline]
    pub(super) fn cast<T: ?Sized>(&self) -> Option<Cast<T>> {
        refuse_borrowing_arguments(type_name::<T>());
        let cast = std::ptr::from_ref(self.cast).cast::<Cast<T>>();
        // SAFETY: it is a `Cast` to this trait. Only the lifetime of the `dyn` may be another, and shorter.
        (self.of == typeid::of::<T>()).then(|| unsafe { *cast })
    }
}

/// Types that differ in a lifetime have one id, so a `Holder<&'static str>` could be handed a shorter one.
#[inline]
fn refuse_borrowing_arguments(name: &str) {
    let arguments = name.split_once('<').map_or("", |it| it.1);
    assert!(
        !arguments.contains(['&', '\'']) && !arguments.contains("dyn "),
        "`{name}` has a reference, a lifetime or a `dyn` among its arguments: use a struct that owns its data"
    );
}
