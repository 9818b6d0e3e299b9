use crate::Transform;
use crate::components::*;
use crate::handle::handle_traits;
use crate::tags::Tags;
use rekindle_abi::RkEntity;
use std::any::{TypeId, type_name};
use std::fmt;
use std::marker::PhantomData;

/// A handle to an entity. One that is unset, or whose entity is gone, gives `None` wherever it is
/// used; it never comes to mean another entity.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Entity(pub(crate) RkEntity);

impl Entity {
    /// For calls in which an unset entity would stand for the world's origin.
    pub(crate) fn or_gone(self) -> Self {
        if self == Self::NONE {
            Self(RkEntity { index: u32::MAX, generation: u32::MAX })
        } else {
            self
        }
    }

    /// The unset handle.
    pub const NONE: Self = Self(RkEntity { index: 0, generation: 0 });

    pub(crate) fn if_set(raw: RkEntity) -> Option<Self> {
        (raw.generation != 0).then_some(Self(raw))
    }
}

impl fmt::Debug for Entity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            RkEntity { generation: 0, .. } => f.write_str("Entity::NONE"),
            RkEntity { index, generation } => write!(f, "Entity({index}v{generation})"),
        }
    }
}

/// What an entity can have: its [`Transform`], a [`BuiltIn`](crate::BuiltIn) or a behaviour.
#[diagnostic::on_unimplemented(
    message = "a `Ref` cannot point at `{Self}`",
    note = "use `Ref<Transform>`, `Ref<Mesh>`, a `Ref` to a `#[behaviour]` struct, `Ref<dyn Trait>` or `Entity`"
)]
pub trait Component: 'static {
    #[doc(hidden)]
    const NAME: &'static str;
}

/// What the host knows a component or a trait by.
#[inline]
pub(crate) fn host_name<T: ?Sized>() -> &'static str {
    name_of_type(typeid::of::<T>(), type_name::<T>())
}

/// A behaviour may have a built-in component's name, and then keeps it.
fn name_of_type(id: TypeId, path: &'static str) -> &'static str {
    macro_rules! qualified_names {
        ($($key:ident: $component:ident,)*) => {
            &[
                (TypeId::of::<Transform>(), "rekindle::Transform"),
                $((TypeId::of::<$component>(), concat!("rekindle::", stringify!($component)))),*
            ]
        };
    }
    const BUILT_INS: &[(TypeId, &str)] = crate::__built_ins!(qualified_names);
    if path.starts_with("dyn ") || path.ends_with('>') {
        return path;
    }
    let name = path.rsplit(':').next().unwrap_or(path).trim_start_matches("r#");
    let built_in = BUILT_INS.iter().find(|it| it.0 == id && crate::export::is_taken(name));
    built_in.map_or(name, |it| it.1)
}

impl Component for Transform {
    const NAME: &'static str = "Transform";
}

/// A handle to an entity that has a `T`. The inspector offers only such entities, and
/// `rekindle check` reports any other. It goes wherever an [`Entity`] does.
///
/// `T` is a [`Component`], or `dyn Trait` for any behaviour with `#[behaviour(implements = Trait)]`.
pub struct Ref<T: ?Sized>(Entity, PhantomData<fn() -> T>);

impl<T: ?Sized> Ref<T> {
    /// The entity that it points at.
    pub fn entity(self) -> Entity {
        self.0
    }
}

impl<T: ?Sized> From<Ref<T>> for Entity {
    fn from(reference: Ref<T>) -> Self {
        reference.0
    }
}

impl<T: ?Sized> From<Entity> for Ref<T> {
    fn from(entity: Entity) -> Self {
        Self(entity, PhantomData)
    }
}

handle_traits!(Ref, Entity::NONE, ?Sized);
