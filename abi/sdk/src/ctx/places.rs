use crate::{Ctx, Entity, Transform};
use glam::Vec3;

/// # Transforms and parents
impl Ctx {
    /// This entity's transform, relative to its parent.
    #[inline]
    pub fn transform(&self) -> &Transform {
        self.call.own_transform()
    }

    /// This entity's transform, to change.
    #[inline]
    pub fn transform_mut(&mut self) -> &mut Transform {
        self.call.own_transform_mut()
    }

    /// Moves this entity along its parent's axes.
    #[inline]
    pub fn translate(&mut self, by: Vec3) {
        self.transform_mut().position += by;
    }

    /// Where this entity is in the world.
    pub fn world_position(&self) -> Vec3 {
        self.world_transform().position
    }

    /// This entity's transform with those of all its parents applied.
    pub fn world_transform(&self) -> Transform {
        self.world_transform_of(self.entity()).unwrap_or_default()
    }

    /// Turns this entity to face a point in the world.
    pub fn look_at(&mut self, point: Vec3) {
        let mut turned = self.world_transform();
        turned.look_at(point);
        self.transform_mut().rotation = self.local_for(self.entity(), turned).rotation;
    }

    /// An entity's transform, relative to its parent.
    pub fn transform_of(&self, entity: impl Into<Entity>) -> Option<&Transform> {
        self.call.transform(entity.into())
    }

    /// An entity's transform, to change.
    pub fn transform_of_mut(&mut self, entity: impl Into<Entity>) -> Option<&mut Transform> {
        self.call.transform_mut(entity.into())
    }

    /// Where an entity is in the world.
    pub fn world_position_of(&self, entity: impl Into<Entity>) -> Option<Vec3> {
        Some(self.compose(entity.into())?.position)
    }

    /// An entity's transform with those of all its parents applied.
    pub fn world_transform_of(&self, entity: impl Into<Entity>) -> Option<Transform> {
        self.compose(entity.into())
    }

    /// Gives an entity the local transform that puts it at `world`.
    pub fn set_world_transform(&mut self, entity: impl Into<Entity>, world: Transform) {
        let entity = entity.into();
        let local = self.local_for(entity, world);
        self.transform_of_mut(entity).into_iter().for_each(|transform| *transform = local);
    }

    /// Puts an entity at a point in the world, without being seen or felt on the way.
    pub fn teleport(&mut self, entity: impl Into<Entity>, point: Vec3) {
        let entity = entity.into();
        let position = self.local_for(entity, Transform::at(point)).position;
        self.transform_of_mut(entity).into_iter().for_each(|it| it.position = position);
        self.link().note_jump(entity);
    }

    /// This entity's parent.
    pub fn parent(&self) -> Option<Entity> {
        self.parent_of(self.entity())
    }

    /// This entity's children, in order.
    pub fn children(&self) -> Vec<Entity> {
        self.children_of(self.entity())
    }

    /// An entity's parent.
    pub fn parent_of(&self, entity: impl Into<Entity>) -> Option<Entity> {
        self.link().parent(entity.into())
    }

    /// An entity's children, in order.
    pub fn children_of(&self, entity: impl Into<Entity>) -> Vec<Entity> {
        let entity = entity.into();
        (0..).map_while(|index| self.link().child(entity, index)).collect()
    }

    /// Gives an entity another parent, or with [`Entity::NONE`] none, and keeps it where it is in
    /// the world. A parent that would close a cycle is refused with a warning.
    pub fn set_parent(&mut self, entity: impl Into<Entity>, parent: impl Into<Entity>) {
        let entity = entity.into();
        let world = self.compose(entity).unwrap_or_default();
        if self.link().set_parent(entity, parent.into()) {
            self.set_world_transform(entity, world);
        }
    }

    pub(crate) fn local_for(&self, entity: Entity, world: Transform) -> Transform {
        let parent = self.parent_of(entity).and_then(|parent| self.compose(parent));
        parent.map_or(world, |parent| world.relative_to(&parent))
    }

    fn compose(&self, entity: Entity) -> Option<Transform> {
        let local = *self.transform_of(entity)?;
        let parent = self.parent_of(entity).and_then(|parent| self.compose(parent));
        Some(parent.map_or(local, |parent| parent * local))
    }
}
