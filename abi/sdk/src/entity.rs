use crate::Transform;
use rekindle_abi::RkEntity;
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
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

/// What a [`Ref`] can ask of its entity: [`Transform`], [`Mesh`] or a behaviour.
#[diagnostic::on_unimplemented(
    message = "a `Ref` cannot point at `{Self}`",
    note = "use `Ref<Transform>`, `Ref<Mesh>`, a `Ref` to a `#[behaviour]` struct, or `Entity`"
)]
pub trait Component: 'static {
    #[doc(hidden)]
    const NAME: &'static str;
}

impl Component for Transform {
    const NAME: &'static str = "Transform";
}

/// The visible shape of an entity, as in `Ref<Mesh>`.
#[non_exhaustive]
pub struct Mesh;

impl Component for Mesh {
    const NAME: &'static str = "Mesh";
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

// Derives would ask each trait of `T` too.
impl<T> Default for Ref<T> {
    fn default() -> Self {
        Entity::NONE.into()
    }
}

impl<T> Copy for Ref<T> {}

impl<T> Clone for Ref<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Eq for Ref<T> {}

impl<T> PartialEq for Ref<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> Ord for Ref<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.cmp(&other.0)
    }
}

impl<T> PartialOrd for Ref<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> Hash for Ref<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl<T> fmt::Debug for Ref<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
