use crate::health::DECREASE;
use rekindle::prelude::*;

/// Flies straight on, and hurts the first thing that it meets.
#[behaviour]
pub struct Bullet {
    /// The health that it takes.
    #[field(default = 10.0, range = 0.0..=100.0)]
    pub damage: f32,
    /// Metres per second.
    #[field(default = 26.0, range = 1.0..=40.0)]
    pub speed: f32,
    /// How hard it shoves what it hits.
    #[field(default = 3.0, range = 0.0..=20.0)]
    pub punch: f32,
}

impl Bullet {
    pub fn launch(&self, ctx: &mut Ctx, heading: Quat) {
        ctx.transform_mut().rotation = heading;
        ctx.set_velocity(ctx.entity(), ctx.transform().forward() * self.speed);
    }
}

impl Behaviour for Bullet {
    fn collision_enter(&mut self, ctx: &mut Ctx, hit: Collision) {
        if !ctx.is_doomed(ctx.entity()) {
            ctx.send(hit.other, DECREASE, self.damage);
            ctx.push(hit.other, ctx.transform().forward() * self.punch);
            ctx.destroy(ctx.entity());
        }
    }
}
