use rekindle::prelude::*;

/// Turns its entity about the vertical axis.
#[behaviour]
pub struct Spinner {
    /// Degrees per second.
    #[field(default = 90.0, range = 0.0..=720.0)]
    pub speed: f32,
    /// Degrees so far.
    turned: f32,
}

impl Behaviour for Spinner {
    fn start(&mut self, ctx: &mut Ctx) {
        info!("{} starts", ctx.name());
    }

    fn update(&mut self, ctx: &mut Ctx, dt: f32) {
        self.turned += self.speed * dt;
        // While the game plays, make this `rotate_x` and save.
        ctx.transform_mut().rotate_y((self.speed * dt).to_radians());
    }
}
