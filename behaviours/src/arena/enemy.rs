use super::effects::SHAKE;
use super::player::Player;
use super::referee::Score;
use super::shooter::Shooter;
use crate::health::{DECREASE, DIED};
use rekindle::prelude::*;

/// Hunts the player. Its kinds differ only in their prefabs; one with a `Shooter` shoots.
#[behaviour]
pub struct Enemy {
    /// Metres per second.
    #[field(default = 3.2, range = 0.0..=12.0)]
    pub speed: f32,
    /// How far it swerves from side to side.
    #[field(range = 0.0..=3.0)]
    pub weave: f32,
    /// The metres that it stays away.
    #[field(range = 0.0..=15.0)]
    pub shyness: f32,
    /// The health that its touch takes, twice a second.
    #[field(default = 10.0, range = 0.0..=100.0)]
    pub bite: f32,
    /// What it is worth.
    #[field(default = 10)]
    pub points: u32,
    age: f32,
    victim: Option<Entity>,
    next_bite: Timer,
}

impl Behaviour for Enemy {
    fn update(&mut self, ctx: &mut Ctx, dt: f32) {
        let Some(prey) = ctx.first::<Player>().and_then(|it| ctx.world_position_of(it)) else {
            return;
        };
        self.age += dt;
        ctx.look_at(prey);
        let approach = (prey.distance(ctx.world_position()) - self.shyness).clamp(-1.0, 1.0);
        let swerve = (self.age * 4.0).sin() * self.weave;
        let way = ctx.transform().forward() * approach + ctx.transform().right() * swerve;
        ctx.steer(way.clamp_length_max(1.0) * self.speed, 5.0);

        ctx.with(ctx.entity(), Shooter::fire);
        if let Some(victim) = self.victim
            && self.next_bite.every(ctx, 0.5)
        {
            ctx.send(victim, DECREASE, self.bite);
        }
    }

    fn collision_enter(&mut self, ctx: &mut Ctx, touch: Collision) {
        if ctx.has::<Player>(touch.other) {
            self.victim = Some(touch.other);
        }
    }

    fn collision_exit(&mut self, _: &mut Ctx, touch: Collision) {
        self.victim.take_if(|victim| *victim == touch.other);
    }

    fn subscribe(&self, subscriptions: &mut Subscriptions) {
        subscriptions.to(DIED);
    }

    fn message(&mut self, ctx: &mut Ctx, _died: &Message) {
        ctx.global_mut::<Score>().points += self.points;
        ctx.play_sound("assets/sounds/burst.wav", 0.6);
        ctx.broadcast(SHAKE, 0.12 * ctx.transform().scale.x);
        ctx.destroy(ctx.entity());
    }
}
