use rekindle::prelude::*;
use std::f32::consts::TAU;

/// The outline of one swell.
#[derive(Field, Clone, Copy)]
pub enum Swell {
    Sine,
    Sawtooth,
    Pulse,
}

/// Sends a wave through the heights of its children.
#[behaviour]
pub struct Wave {
    pub swell: Swell,
    /// Metres from trough to crest.
    #[field(default = 1.2, range = 0.0..=4.0)]
    pub height: f32,
    /// Laps per second.
    #[field(default = 0.4, range = -2.0..=2.0)]
    pub speed: f32,
    phase: f32,
}

impl Behaviour for Wave {
    fn update(&mut self, ctx: &mut Ctx, dt: f32) {
        self.phase += self.speed * dt;
        let pillars = ctx.children();
        for (index, &pillar) in pillars.iter().enumerate() {
            let along = (self.phase + index as f32 / pillars.len() as f32).rem_euclid(1.0);
            let level = match self.swell {
                Swell::Sine => 0.5 + 0.5 * (along * TAU).sin(),
                Swell::Sawtooth => along,
                Swell::Pulse => (1.0 - along).powi(6),
            };
            if let Some(transform) = ctx.transform_of_mut(pillar) {
                transform.scale.y = 0.3 + self.height * level;
                transform.position.y = transform.scale.y / 2.0;
            }
        }
    }
}
