//! Change any of this while the example runs, and save.

use rekindle::prelude::*;

rekindle::export!();

/// Goes where the arrow keys say.
#[behaviour]
pub struct Paddle {
    /// Metres per second.
    #[field(default = 7.0)]
    pub speed: f32,
}

impl Behaviour for Paddle {
    fn update(&mut self, ctx: &mut Ctx, dt: f32) {
        let step = ctx.input().axis2("move") * self.speed * dt;
        ctx.transform_mut().position += step.extend(0.0);
    }
}

/// Has the host draw a ripple wherever it bounces.
#[behaviour]
pub struct Ball;

impl Behaviour for Ball {
    fn collision_enter(&mut self, ctx: &mut Ctx, hit: Collision) {
        let ripples: u32 = ctx.service("ripple", hit.point.xy()).unwrap_or(0);
        let color = if ripples > 1 { Color::WHITE } else { Color::hex(0xf08c42) };
        ctx.set_color(ctx.entity(), color);
    }
}
