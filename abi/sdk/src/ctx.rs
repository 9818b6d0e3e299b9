#![expect(unsafe_code, reason = "calls the host's world table and reaches its transforms")]

use crate::{Entity, Rng, Transform};
use glam::Vec3;
use rekindle_abi::{RkCall, RkEntity, RkHook, RkWorld, RkWorldTable};
use std::any::TypeId;

/// A hook's way to its entity and to the world.
///
/// Reading takes `&self`, so calls nest. Functions about another entity take an [`Entity`] or a
/// [`Ref`](crate::Ref), and give `None` if it is unset or gone.
pub struct Ctx {
    table: &'static RkWorldTable,
    world: *const RkWorld,
    transforms: *mut Transform,
    entity: RkEntity,
    frame: u64,
    time: f64,
    dt: f32,
    unused: Option<(TypeId, RkHook)>,
}

impl Ctx {
    /// # Safety
    /// `call` is the host's running call, which the result must not outlive. [`Self::enter`] is
    /// called before a behaviour sees the result.
    #[inline]
    pub(crate) unsafe fn new(table: &'static RkWorldTable, call: &RkCall) -> Self {
        Self {
            table,
            world: call.world,
            transforms: call.transforms.cast(),
            entity: RkEntity::default(),
            frame: call.frame,
            time: call.time,
            dt: call.dt,
            unused: None,
        }
    }

    /// # Safety
    /// `entity` is alive.
    #[inline]
    pub(crate) unsafe fn enter(&mut self, entity: RkEntity) {
        self.entity = entity;
    }

    /// A hook's default body says so here, which saves the host from calling it every tick.
    #[inline]
    pub(crate) fn note_unused(&mut self, behaviour: TypeId, hook: RkHook) {
        self.unused = Some((behaviour, hook));
    }

    #[inline]
    pub(crate) fn is_unused(&self, behaviour: TypeId, hook: RkHook) -> bool {
        self.unused == Some((behaviour, hook))
    }

    pub(crate) fn random_bits(&self) -> u64 {
        // SAFETY: `world` is valid during the call, which `self` does not outlive.
        unsafe { (self.table.random)(self.world) }
    }

    /// 0 in the first `start`s, 1 in the first `update`s, and so on.
    #[inline]
    pub fn frame(&self) -> u64 {
        self.frame
    }

    /// Seconds of game time since Play.
    #[inline]
    pub fn time(&self) -> f64 {
        self.time
    }

    /// The length of a tick in seconds.
    #[inline]
    pub fn dt(&self) -> f32 {
        self.dt
    }

    /// Random numbers that follow from the seed of this play.
    #[inline]
    pub fn rng(&self) -> Rng<'_> {
        Rng(self)
    }

    /// The entity that this behaviour is attached to.
    #[inline]
    pub fn entity(&self) -> Entity {
        Entity(self.entity)
    }

    /// This entity's name.
    pub fn name(&self) -> &str {
        self.name_of(self.entity()).unwrap_or_default()
    }

    /// This entity's transform, relative to its parent.
    #[inline]
    pub fn transform(&self) -> &Transform {
        // SAFETY: a living entity's index is in the array, and writing to it needs `&mut self`.
        unsafe { &*self.transforms.add(self.entity.index as usize) }
    }

    /// This entity's transform, to change.
    #[inline]
    pub fn transform_mut(&mut self) -> &mut Transform {
        // SAFETY: a living entity's index is in the array, and `&mut self` excludes other borrows.
        unsafe { &mut *self.transforms.add(self.entity.index as usize) }
    }

    /// Moves this entity along its parent's axes.
    #[inline]
    pub fn translate(&mut self, by: Vec3) {
        self.transform_mut().position += by;
    }

    /// This entity's transform with those of all its parents applied.
    pub fn world_transform(&self) -> Transform {
        self.world_transform_of(self.entity()).unwrap_or_default()
    }

    /// This entity's parent.
    pub fn parent(&self) -> Option<Entity> {
        self.parent_of(self.entity())
    }

    /// This entity's children, in order.
    pub fn children(&self) -> Vec<Entity> {
        self.children_of(self.entity())
    }

    /// Whether the handle is set and its entity still exists.
    pub fn is_alive(&self, entity: impl Into<Entity>) -> bool {
        // SAFETY: `world` is valid during the call, and the host checks the handle.
        unsafe { (self.table.is_alive)(self.world, entity.into().0) }
    }

    /// An entity's name.
    pub fn name_of(&self, entity: impl Into<Entity>) -> Option<&str> {
        let entity = self.alive(entity.into())?;
        // SAFETY: the host keeps the text until the call returns, which is after this borrow.
        str::from_utf8(unsafe { (self.table.name)(self.world, entity).get() }).ok()
    }

    /// An entity's transform, relative to its parent.
    pub fn transform_of(&self, entity: impl Into<Entity>) -> Option<&Transform> {
        let entity = self.alive(entity.into())?;
        // SAFETY: as in `transform`.
        Some(unsafe { &*self.transforms.add(entity.index as usize) })
    }

    /// An entity's transform, to change.
    pub fn transform_of_mut(&mut self, entity: impl Into<Entity>) -> Option<&mut Transform> {
        let entity = self.alive(entity.into())?;
        // SAFETY: as in `transform_mut`.
        Some(unsafe { &mut *self.transforms.add(entity.index as usize) })
    }

    /// An entity's transform with those of all its parents applied.
    pub fn world_transform_of(&self, entity: impl Into<Entity>) -> Option<Transform> {
        self.compose(entity.into())
    }

    /// An entity's parent.
    pub fn parent_of(&self, entity: impl Into<Entity>) -> Option<Entity> {
        // SAFETY: as in `is_alive`.
        Entity::if_set(unsafe { (self.table.parent)(self.world, entity.into().0) })
    }

    /// An entity's children, in order.
    pub fn children_of(&self, entity: impl Into<Entity>) -> Vec<Entity> {
        let entity = entity.into().0;
        // SAFETY: as in `is_alive`.
        let child = |index| unsafe { (self.table.child)(self.world, entity, index) };
        (0..).map(child).map_while(Entity::if_set).collect()
    }

    fn alive(&self, entity: Entity) -> Option<RkEntity> {
        self.is_alive(entity).then_some(entity.0)
    }

    fn compose(&self, entity: Entity) -> Option<Transform> {
        let local = *self.transform_of(entity)?;
        let parent = self.parent_of(entity).and_then(|parent| self.compose(parent));
        Some(parent.map_or(local, |parent| parent * local))
    }
}
