use crate::{Ctx, Entity, Parts, Socket, Transform};
use glam::{Quat, Vec3};
use rekindle_abi::{RkAnimation, RkBone, RkStr};

/// A clip that is about to play, from [`Ctx::animate`]. It takes effect as the statement ends.
///
/// ```
/// # use rekindle::prelude::*;
/// # fn animate(ctx: &mut Ctx, hero: Entity, pace: f32) {
/// ctx.animate(hero, "run").fade(0.2).speed(pace / 5.0);
/// ctx.animate(hero, "wave").once();
/// # }
/// ```
pub struct Animation<'a> {
    ctx: &'a Ctx,
    entity: Entity,
    /// Its text lives as long as `ctx` is borrowed.
    clip: RkAnimation,
}

impl Animation<'_> {
    /// Has it take over in this many seconds, whatever the animator's `fade` is.
    pub fn fade(mut self, seconds: f32) -> Self {
        self.clip.fade = seconds.max(0.0);
        self
    }

    /// Plays it faster or slower, or below 0 backwards. This may change in every tick.
    pub fn speed(mut self, factor: f32) -> Self {
        self.clip.speed = factor;
        self
    }

    /// Has it stay at its end.
    pub fn once(mut self) -> Self {
        self.clip.is_once = true;
        self
    }

    /// Begins again, if it is the clip that is playing.
    pub fn restart(mut self) -> Self {
        self.clip.restarts = true;
        self
    }
}

impl Drop for Animation<'_> {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.ctx.link().animate(self.entity, self.clip);
        }
    }
}

/// # Animation and particles
impl Ctx {
    /// Plays a clip of an entity's model or sprite, in a loop. If that is playing it goes on, so this
    /// can be called in every tick. A clip that does not exist warns once, and changes nothing.
    // With `&mut self`, neither `ctx.entity()` nor `ctx.velocity()` could stand in the chain.
    pub fn animate<'a>(&'a self, entity: impl Into<Entity>, clip: &'a str) -> Animation<'a> {
        let clip = RkStr::text(clip);
        let clip = RkAnimation { clip, fade: -1.0, speed: 1.0, is_once: false, restarts: false };
        Animation { ctx: self, entity: entity.into(), clip }
    }

    /// How far an entity's clip has come, from 0 to 1.
    pub fn clip_progress(&self, entity: impl Into<Entity>) -> f32 {
        self.link().clip_state(entity.into()).progress
    }

    /// Whether an entity's clip is at its end, or it has none. For a loop, that holds for one tick
    /// after each round.
    pub fn clip_has_ended(&self, entity: impl Into<Entity>) -> bool {
        self.link().clip_state(entity.into()).has_ended
    }

    /// Where a bone of an entity's model is in the world, and which way it faces.
    pub fn bone(&self, entity: impl Into<Entity>, name: &str) -> Option<Transform> {
        let RkBone { position, rotation, is_found } = self.link().bone(entity.into(), name);
        let (position, rotation) = (position.xyz.into(), Quat::from_array(rotation));
        is_found.then_some(Transform { position, rotation, scale: Vec3::ONE })
    }

    /// Makes `item` a child of `holder` that follows a bone of its model, and keeps its size.
    /// `ctx.detach::<Socket>(item)` lets it go.
    pub fn attach_to_bone(
        &mut self,
        item: impl Into<Entity>,
        holder: impl Into<Entity>,
        bone: &str,
    ) {
        let (item, holder) = (item.into(), holder.into());
        let scales =
            [item, holder].map(|it| self.world_transform_of(it).map_or(Vec3::ONE, |it| it.scale));
        let scale = Some(scales[0] / scales[1]).filter(|it| it.is_finite());
        self.set_parent(item, holder);
        self.transform_of_mut(item).zip(scale).into_iter().for_each(|(it, scale)| it.scale = scale);
        let socket = self.component(item).unwrap_or_default();
        self.set_component(item, Socket { bone: bone.to_owned(), ..socket });
    }

    /// Shows or hides the part of an entity's model that has this name.
    pub fn show_part(&mut self, entity: impl Into<Entity>, name: &str, is_shown: bool) {
        let entity = entity.into();
        let Parts { mut hidden } = self.component(entity).unwrap_or_default();
        if hidden.iter().any(|known| known == name) == is_shown {
            hidden.retain(|known| known != name);
            hidden.extend((!is_shown).then(|| name.to_owned()));
            self.set_component(entity, Parts { hidden });
        }
    }

    /// Has an entity's [`Emitter`](crate::Emitter) give off particles at once.
    pub fn emit(&self, entity: impl Into<Entity>, count: u32) {
        self.link().emit(entity.into(), count);
    }
}
