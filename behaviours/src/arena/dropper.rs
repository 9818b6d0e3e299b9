use super::on_floor;
use rekindle::prelude::*;
use std::f32::consts::TAU;

/// Leaves prefabs behind when its entity hears a topic: sparks, a trail, loot or offspring.
#[behaviour]
pub struct Dropper {
    pub drops: Vec<Drop>,
}

#[derive(Field)]
pub struct Drop {
    /// When to drop it.
    #[field(default = "died")]
    pub on: Topic,
    /// One of these, at random.
    pub prefabs: Vec<Asset<Prefab>>,
    #[field(default = 1, range = 1..=50)]
    pub count: u32,
    #[field(default = 1.0, range = 0.0..=1.0)]
    pub chance: f32,
    /// The metres from the entity.
    #[field(range = 0.0..=3.0)]
    pub scatter: f32,
    /// Whether it takes the entity's colour.
    pub tinted: bool,
}

impl Behaviour for Dropper {
    fn subscribe(&self, subscriptions: &mut Subscriptions) {
        for drop in &self.drops {
            subscriptions.to(drop.on);
        }
    }

    fn message(&mut self, ctx: &mut Ctx, message: &Message) {
        for drop in &self.drops {
            if message.is(drop.on) && ctx.rng().chance(drop.chance) {
                (0..drop.count).for_each(|_| drop.spawn_one(ctx));
            }
        }
    }
}

impl Drop {
    fn spawn_one(&self, ctx: &mut Ctx) {
        let Some(&prefab) = ctx.rng().pick(&self.prefabs) else { return };
        let offset = on_floor(Vec2::from_angle(ctx.rng().range(0.0..TAU))) * self.scatter;
        let dropped = ctx.spawn(prefab, ctx.world_position() + offset);
        if let Some(mesh) = ctx.component::<Mesh>(ctx.entity()).filter(|_| self.tinted) {
            ctx.set_color(dropped, mesh.color);
        }
    }
}
