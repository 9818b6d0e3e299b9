use rekindle::prelude::*;

/// Tells its entity each time that it has travelled a set distance: for trails and footsteps.
#[behaviour]
pub struct Breadcrumbs {
    /// What it sends.
    #[field(default = "breadcrumb")]
    pub topic: Topic,
    /// The metres from one message to the next, along the path.
    #[field(default = 1.0, range = MIN_DISTANCE..=10.0)]
    pub distance: f32,
    last_position: Vec3,
    travelled: f32,
}

const MIN_DISTANCE: f32 = 0.01;
/// A teleport across the world must not flood the game.
const MAX_PER_TICK: u32 = 100;

impl Behaviour for Breadcrumbs {
    fn start(&mut self, ctx: &mut Ctx) {
        self.last_position = ctx.world_position();
    }

    // After physics, so that it sees where the entity has ended up.
    fn late_update(&mut self, ctx: &mut Ctx, _dt: f32) {
        let distance = self.distance.max(MIN_DISTANCE);
        self.travelled += ctx.world_position().distance(self.last_position);
        self.last_position = ctx.world_position();
        for _ in 0..MAX_PER_TICK.min((self.travelled / distance) as u32) {
            ctx.notify(self.topic, ());
        }
        self.travelled %= distance;
    }
}
