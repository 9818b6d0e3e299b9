use crate::Transform;
use crate::handle::handle_traits;
use rekindle_abi::RkEntity;
use std::fmt;
use std::marker::PhantomData;

/// A handle to an entity. One that is unset, or whose entity is gone, gives `None` wherever it is
/// used; it never comes to mean another entity.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Entity(pub(crate) RkEntity);

impl Entity {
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
    note = "use `Ref<Transform>`, `Ref<Mesh>`, a `Ref` to a `#[behaviour]` struct, or `Entity`"
)]
pub trait Component: 'static {
    #[doc(hidden)]
    const NAME: &'static str;

    /// A built-in component's name where a behaviour has taken the plain one.
    #[doc(hidden)]
    const QUALIFIED_NAME: Option<&'static str> = None;
}

/// What the host knows `T` by. A behaviour may have a built-in component's name, and then keeps it.
#[inline]
pub(crate) fn host_name<T: Component>() -> &'static str {
    match T::QUALIFIED_NAME {
        Some(qualified) if crate::export::is_taken(T::NAME) => qualified,
        _ => T::NAME,
    }
}

impl Component for Transform {
    const NAME: &'static str = "Transform";
    const QUALIFIED_NAME: Option<&'static str> = Some("rekindle::Transform");
}

/// A handle to an entity that has a `T`. The inspector offers only such entities, and
/// `rekindle check` reports any other. It goes wherever an [`Entity`] does.
pub struct Ref<T>(Entity, PhantomData<fn() -> T>);

impl<T> Ref<T> {
    /// The entity that it points at.
    pub fn entity(self) -> Entity {
        self.0
    }
}

impl<T> From<Ref<T>> for Entity {
    fn from(reference: Ref<T>) -> Self {
        reference.0
    }
}

impl<T> From<Entity> for Ref<T> {
    fn from(entity: Entity) -> Self {
        Self(entity, PhantomData)
    }
}

handle_traits!(Ref, Entity::NONE);
