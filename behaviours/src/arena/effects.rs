//! What only looks good.

use rekindle::prelude::*;

/// Shakes the camera by this many metres.
pub const SHAKE: Topic<f32> = Topic::new("shake");

/// Flies off, shrinks and is gone.
#[behaviour]
pub struct Spark {
    /// The most metres per second that it starts with.
    #[field(default = 12.0, range = 0.0..=30.0)]
    pub speed: f32,
    /// Seconds.
    #[field(default = 0.5, range = 0.05..=3.0)]
    pub lifetime: f32,
    velocity: Vec3,
    age: f32,
}

impl Behaviour for Spark {
    fn start(&mut self, ctx: &mut Ctx) {
        let direction = ctx.rng().direction();
        self.velocity =
            direction.with_y(direction.y.abs()) * self.speed * ctx.rng().range(0.3..1.0);
    }

    fn update(&mut self, ctx: &mut Ctx, dt: f32) {
        let left = self.lifetime - self.age;
        if left <= dt {
            return ctx.destroy(ctx.entity());
        }
        self.age += dt;
        self.velocity *= (-3.0 * dt).exp();
        ctx.translate(self.velocity * dt);
        ctx.transform_mut().scale *= 1.0 - dt / left;
    }
}

/// Jolts its entity about when it hears `shake`.
#[behaviour]
pub struct Shaker {
    strength: f32,
    offset: Vec3,
}

impl Behaviour for Shaker {
    fn late_update(&mut self, ctx: &mut Ctx, dt: f32) {
        self.strength = if dt == 0.0 { 0.0 } else { (self.strength - 1.5 * dt).max(0.0) };
        let offset = ctx.rng().direction() * self.strength;
        ctx.translate(offset - std::mem::replace(&mut self.offset, offset));
    }

    fn subscribe(&self, subscriptions: &mut Subscriptions) {
        subscriptions.to(SHAKE);
    }

    fn message(&mut self, _: &mut Ctx, message: &Message) {
        self.strength = self.strength.max(message.read(SHAKE).unwrap_or(0.0));
    }
}
