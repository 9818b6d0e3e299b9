use crate::entity::host_name;
use crate::sealed::Sealed;
use crate::tags::Tags;
use crate::{Asset, Ctx, Entity, Mesh, Prefab, Shape, Sprite};
use glam::Vec3;
use rekindle_abi::{RK_BY_COMPONENT, RK_BY_NAME, RK_BY_TAG};

/// What [`Ctx::spawn`] takes: a prefab or its path, a [`Shape`], a [`Mesh`] or a [`Sprite`].
pub trait Spawnable: Sealed {
    #[doc(hidden)]
    fn spawn(self, ctx: &mut Ctx, position: Vec3) -> Entity;
}

impl Sealed for Asset<Prefab> {}
impl Sealed for Shape {}

impl Spawnable for &str {
    fn spawn(self, ctx: &mut Ctx, position: Vec3) -> Entity {
        ctx.call.add(|link| link.spawn(self, position))
    }
}

impl Spawnable for Asset<Prefab> {
    fn spawn(self, ctx: &mut Ctx, position: Vec3) -> Entity {
        self.path().spawn(ctx, position)
    }
}

impl Spawnable for Mesh {
    fn spawn(self, ctx: &mut Ctx, position: Vec3) -> Entity {
        let entity = ctx.spawn_empty(&format!("{:?}", self.shape), position);
        ctx.set_component(entity, self);
        entity
    }
}

impl Spawnable for Sprite {
    fn spawn(self, ctx: &mut Ctx, position: Vec3) -> Entity {
        let entity = ctx.spawn_empty("Sprite", position);
        ctx.set_component(entity, self);
        entity
    }
}

impl Spawnable for Shape {
    fn spawn(self, ctx: &mut Ctx, position: Vec3) -> Entity {
        Mesh::from(self).spawn(ctx, position)
    }
}

/// # Making and finding entities
impl Ctx {
    /// Adds an entity that can be used at once, behaviours included. They start in the next tick.
    /// A prefab that is unset, missing or damaged warns once, and gives [`Entity::NONE`].
    pub fn spawn(&mut self, what: impl Spawnable, position: Vec3) -> Entity {
        what.spawn(self, position)
    }

    /// Adds an entity with nothing but a transform.
    pub fn spawn_empty(&mut self, name: &str, position: Vec3) -> Entity {
        self.call.add(|link| link.create(name, position))
    }

    /// Removes an entity and its children at the end of the tick.
    pub fn destroy(&mut self, entity: impl Into<Entity>) {
        self.link().destroy(entity.into());
    }

    /// Whether the handle is set and its entity still exists.
    pub fn is_alive(&self, entity: impl Into<Entity>) -> bool {
        self.link().is_alive(entity.into())
    }

    /// Whether an entity, or a parent of it, has been destroyed in this tick.
    pub fn is_doomed(&self, entity: impl Into<Entity>) -> bool {
        self.link().is_doomed(entity.into())
    }

    /// Whether an entity and all its parents are switched on.
    pub fn is_active(&self, entity: impl Into<Entity>) -> bool {
        self.link().is_active(entity.into())
    }

    /// Switches an entity, and so its children, on or off. Their scripts follow at the end of the tick.
    pub fn set_active(&mut self, entity: impl Into<Entity>, is_active: bool) {
        self.link().set_active(entity.into(), is_active);
    }

    /// This entity's name.
    pub fn name(&self) -> &str {
        self.name_of(self.entity()).unwrap_or_default()
    }

    /// An entity's name.
    pub fn name_of(&self, entity: impl Into<Entity>) -> Option<&str> {
        self.link().name(entity.into())
    }

    /// Gives an entity another name.
    pub fn set_name(&mut self, entity: impl Into<Entity>, name: &str) {
        self.call.link.set_name(entity.into(), name);
    }

    /// The oldest entity of this name, active or not.
    pub fn find(&self, name: &str) -> Option<Entity> {
        self.link().find(RK_BY_NAME, name, 1).pop()
    }

    /// The oldest active entity with this behaviour, component or trait.
    #[inline]
    pub fn first<T: ?Sized + 'static>(&self) -> Option<Entity> {
        self.first_with(host_name::<T>())
    }

    fn first_with(&self, component: &str) -> Option<Entity> {
        self.link().find(RK_BY_COMPONENT, component, 1).pop()
    }

    /// The active entities with this behaviour, component or trait, oldest first.
    #[inline]
    pub fn all<T: ?Sized + 'static>(&self) -> Vec<Entity> {
        self.link().find(RK_BY_COMPONENT, host_name::<T>(), u32::MAX)
    }

    /// The active entities with this tag, oldest first.
    pub fn tagged(&self, tag: &str) -> Vec<Entity> {
        self.link().find(RK_BY_TAG, tag, u32::MAX)
    }

    /// Whether an entity has this tag.
    pub fn has_tag(&self, entity: impl Into<Entity>, tag: &str) -> bool {
        self.link().has(entity.into(), RK_BY_TAG, tag)
    }

    /// Gives an entity a tag.
    pub fn add_tag(&mut self, entity: impl Into<Entity>, tag: &str) {
        self.retag(entity.into(), tag, true);
    }

    /// Takes a tag from an entity.
    pub fn remove_tag(&mut self, entity: impl Into<Entity>, tag: &str) {
        self.retag(entity.into(), tag, false);
    }

    fn retag(&mut self, entity: Entity, tag: &str, is_wanted: bool) {
        let Tags { mut tags } = self.component(entity).unwrap_or_default();
        tags.retain(|known| known != tag);
        tags.extend(is_wanted.then(|| tag.to_owned()));
        self.set_component(entity, Tags { tags });
    }
}
