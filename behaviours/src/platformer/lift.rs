use rekindle::prelude::*;
use std::f32::consts::TAU;

/// A platform that goes there and back. Whoever stands on it rides along.
#[behaviour]
pub struct Lift {
    /// From where it starts to its far end.
    #[field(default = Vec3::Y)]
    pub way: Vec3,
    /// For there and back.
    #[field(default = 5.0, range = 1.0..=20.0)]
    pub seconds: f32,
    home: Vec3,
    rounds: f32,
}

impl Behaviour for Lift {
    fn start(&mut self, ctx: &mut Ctx) {
        self.home = ctx.transform().position;
    }

    fn update(&mut self, ctx: &mut Ctx, dt: f32) {
        self.rounds = (self.rounds + dt / self.seconds).fract();
        ctx.transform_mut().position =
            self.home + self.way * (1.0 - (self.rounds * TAU).cos()) / 2.0;
    }
}
