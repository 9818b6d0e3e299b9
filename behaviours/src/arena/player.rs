use super::effects::SHAKE;
use super::on_floor;
use super::referee::GAME_OVER;
use super::shooter::Shooter;
use crate::health::{DIED, HURT};
use rekindle::prelude::*;

/// The ship: WASD and the mouse, or two sticks. Q or the top button changes the gun.
#[behaviour]
pub struct Player {
    /// Metres per second.
    #[field(default = 8.0, range = 1.0..=20.0)]
    pub speed: f32,
    /// How quickly it gets up to speed.
    #[field(default = 14.0, range = 1.0..=50.0)]
    pub grip: f32,
    aims_by_stick: bool,
}

impl Behaviour for Player {
    fn update(&mut self, ctx: &mut Ctx, dt: f32) {
        if dt == 0.0 {
            return;
        }

        ctx.steer(on_floor(ctx.input().axis2("move")) * self.speed, self.grip);

        let is_aiming = ctx.input().held("aim");
        self.aims_by_stick = is_aiming || (self.aims_by_stick && !ctx.input().held(Mouse::Left));
        if is_aiming {
            ctx.look_at(ctx.world_position() + on_floor(ctx.input().axis2("aim")));
        } else if !self.aims_by_stick
            && let Some(ray) = ctx.input().pointer_ray()
            && let Some(point) = ray.meet_plane(ctx.world_position(), Vec3::Y)
        {
            ctx.look_at(point);
        }
        if is_aiming || ctx.input().held("fire") {
            ctx.with(ctx.entity(), Shooter::fire);
        }
        if ctx.input().pressed(Key::Q) || ctx.input().pressed(Pad::North) {
            ctx.with(ctx.entity(), Shooter::next_gun);
        }
    }

    fn subscribe(&self, subscriptions: &mut Subscriptions) {
        subscriptions.to(HURT).to(DIED);
    }

    fn message(&mut self, ctx: &mut Ctx, message: &Message) {
        ctx.play_sound("assets/sounds/hurt.wav", 0.8);
        ctx.broadcast(SHAKE, 0.5);
        if message.is(DIED) {
            ctx.broadcast(GAME_OVER, ());
            ctx.set_active(ctx.entity(), false);
        }
    }
}
