use super::bullet::Bullet;
use rekindle::prelude::*;

/// Both carry the seconds that they last.
const RAPID_FIRE: Topic<f32> = Topic::new("rapid fire");
const SPREAD: Topic<f32> = Topic::new("spread");

/// Shoots the way that its entity faces.
#[behaviour]
pub struct Gun {
    #[field(default = "prefabs/bullet.toml")]
    pub bullet: Asset<Prefab>,
    /// Shots per second.
    #[field(default = 7.0, range = 0.1..=30.0)]
    pub rate: f32,
    #[field(default = "assets/sounds/shot.wav")]
    pub sound: Asset<Sound>,
    cooldown: Timer,
    rapid_fire: Timer,
    spread: Timer,
}

impl Gun {
    /// Shoots, unless it is too soon.
    pub fn fire(&mut self, ctx: &mut Ctx) {
        let rate = if self.rapid_fire.is_running(ctx) { self.rate * 2.0 } else { self.rate };
        if !self.cooldown.every(ctx, rate.recip()) {
            return;
        }
        let angles: &[f32] = if self.spread.is_running(ctx) { &[-0.2, 0.0, 0.2] } else { &[0.0] };
        for &angle in angles {
            let heading = ctx.transform().rotation * Quat::from_rotation_y(angle);
            let bullet =
                ctx.spawn(self.bullet, ctx.world_position() + ctx.transform().forward() * 0.4);
            ctx.with(bullet, |bullet: &mut Bullet, ctx| bullet.launch(ctx, heading));
        }
        ctx.play_sound(self.sound, 0.3);
    }
}

impl Behaviour for Gun {
    fn subscribe(&self, subscriptions: &mut Subscriptions) {
        subscriptions.to(RAPID_FIRE).to(SPREAD);
    }

    fn message(&mut self, ctx: &mut Ctx, message: &Message) {
        if let Some(seconds) = message.read(RAPID_FIRE) {
            self.rapid_fire.start(ctx, seconds);
        } else if let Some(seconds) = message.read(SPREAD) {
            self.spread.start(ctx, seconds);
        }
    }
}
