use crate::entity::host_name;
use crate::export::{Encoded, Frame, Of, index_of};
use crate::{Behaviour, BuiltIn, Color, Component, Ctx, Entity, Field, Global, Mesh, Sprite};
use rekindle_abi::RK_BY_COMPONENT;
use std::any::TypeId;

/// # Behaviours, components and shared state
impl Ctx {
    /// Another entity's behaviour, or another behaviour of this entity.
    ///
    /// As in [`with`](Self::with), `T` may be `dyn Trait`. That means the entity's first script with
    /// `#[behaviour(implements = Trait)]`; one that is switched on goes before one that is not.
    ///
    /// # Panics
    /// If that script is running: this one, or one that has reached it through [`with`](Self::with).
    #[track_caller]
    #[inline]
    pub fn get<T: ?Sized + 'static>(&self, entity: impl Into<Entity>) -> Option<&T> {
        self.call.script(entity.into())
    }

    /// Changes a script, or calls its methods. The closure gets the context back, and in there it is
    /// that script's: `ctx.entity()` is `entity`, as in its own hooks.
    ///
    /// # Panics
    /// As [`get`](Self::get) does.
    #[track_caller]
    #[inline]
    // One lifetime for both lets a closure say `&mut dyn Gun`, which means `&'a mut (dyn Gun + 'a)`.
    pub fn with<'a, T: ?Sized + 'a, R>(
        &'a mut self,
        entity: impl Into<Entity>,
        work: impl FnOnce(&'a mut T, &mut Ctx) -> R,
    ) -> Option<R> {
        Frame::with(self, entity.into(), work)
    }

    /// Whether an entity has this behaviour or component, or a behaviour of this trait.
    #[inline]
    pub fn has<T: ?Sized + 'static>(&self, entity: impl Into<Entity>) -> bool {
        self.link().has(entity.into(), RK_BY_COMPONENT, host_name::<T>())
    }

    /// Gives an entity a behaviour or component with its defaults, unless it has one. A behaviour
    /// can be used at once, and starts in the next tick.
    #[inline]
    pub fn attach<T: Component>(&mut self, entity: impl Into<Entity>) {
        self.link().attach(entity.into(), host_name::<T>());
        self.link().unwind_if_faulted();
    }

    /// Removes a component at once, or a behaviour at the end of the tick.
    #[inline]
    pub fn detach<T: Component>(&mut self, entity: impl Into<Entity>) {
        self.link().detach(entity.into(), host_name::<T>());
    }

    /// Switches a script on or off, at the end of the tick.
    #[inline]
    pub fn set_enabled<T: Behaviour + Component>(
        &mut self,
        entity: impl Into<Entity>,
        is_enabled: bool,
    ) {
        if let Some(behaviour) = index_of(TypeId::of::<T>()) {
            self.link().set_enabled(entity.into(), behaviour, is_enabled);
        }
    }

    /// A copy of an entity's built-in component, such as its mesh or its body.
    pub fn component<T: BuiltIn>(&self, entity: impl Into<Entity>) -> Option<T> {
        self.link().component(entity.into(), T::NAME, Of::field::<T>()).0
    }

    /// Replaces a component, or adds it.
    pub fn set_component<T: BuiltIn>(&mut self, entity: impl Into<Entity>, component: T) {
        self.link().set_component(entity.into(), T::NAME, &Encoded::new(&component));
    }

    /// Changes a component, if the entity has it: `ctx.edit(lamp, |it: &mut Light| it.reach = 4.0)`.
    pub fn edit<T: BuiltIn, R>(
        &mut self,
        entity: impl Into<Entity>,
        change: impl FnOnce(&mut T) -> R,
    ) -> Option<R> {
        let entity = entity.into();
        let mut component = self.component(entity)?;
        let result = change(&mut component);
        self.set_component(entity, component);
        Some(result)
    }

    /// Sets the colour of an entity's mesh, or else of its sprite.
    pub fn set_color(&mut self, entity: impl Into<Entity>, color: Color) {
        let entity = entity.into();
        self.edit(entity, |mesh: &mut Mesh| mesh.color = color)
            .or_else(|| self.edit(entity, |sprite: &mut Sprite| sprite.color = color));
    }

    /// A named value on an entity. One that is not a `T` warns once, and gives `None`.
    pub fn property<T: Field>(&self, entity: impl Into<Entity>, name: &str) -> Option<T> {
        self.link().property(entity.into(), name, Of::field::<T>()).0
    }

    /// Puts a named value on an entity.
    pub fn set_property<T: Field>(&mut self, entity: impl Into<Entity>, name: &str, value: T) {
        self.link().set_property(entity.into(), name, &Encoded::new(&value));
    }

    /// Takes a named value from an entity.
    pub fn remove_property(&mut self, entity: impl Into<Entity>, name: &str) {
        self.link().remove_property(entity.into(), name);
    }

    /// The game's one `T`.
    #[inline]
    pub fn global<T: Global>(&self) -> &T {
        self.call.global()
    }

    /// The game's one `T`, to change.
    #[inline]
    pub fn global_mut<T: Global>(&mut self) -> &mut T {
        self.call.global_mut()
    }
}
