use rekindle::prelude::*;

/// Falls, bounces, and jumps again when it has come to rest.
#[behaviour(button = jump)]
pub struct Bouncer {
    /// Metres per second squared. The moon's is 1.6.
    #[field(default = 9.8, range = 0.5..=30.0)]
    pub gravity: f32,
    /// The share of its speed that a bounce leaves it.
    #[field(default = 0.75, range = 0.0..=1.0)]
    pub bounciness: f32,
    /// The height of its centre when it lies on the ground.
    #[field(default = 0.4)]
    pub floor: f32,
    velocity: f32,
    bounces: u32,
}

impl Bouncer {
    fn jump(&mut self, ctx: &mut Ctx) {
        self.velocity = ctx.rng().range(5.5..7.5);
    }
}

impl Behaviour for Bouncer {
    fn update(&mut self, ctx: &mut Ctx, dt: f32) {
        self.velocity -= self.gravity * dt;
        ctx.translate(Vec3::Y * self.velocity * dt);

        if ctx.transform().position.y < self.floor {
            ctx.transform_mut().position.y = self.floor;
            self.velocity *= -self.bounciness;
            self.bounces += 1;
            if self.velocity < 1.0 {
                self.jump(ctx);
            }
        }
    }
}
