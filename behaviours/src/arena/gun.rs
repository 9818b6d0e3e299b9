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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::health::Health;
    use rekindle_test::TestWorld;

    fn bullets(world: &mut TestWorld) -> usize {
        world.run(|ctx| ctx.all::<Bullet>().len())
    }

    #[test]
    fn a_gun_waits_between_shots_and_a_spread_fires_three() {
        let mut world = TestWorld::new();
        let gun = world.spawn_with::<Gun>(Vec3::ZERO);
        world.with(gun, Gun::fire);
        world.with(gun, Gun::fire);
        assert_eq!(bullets(&mut world), 1);

        world.run(|ctx| ctx.send(gun, SPREAD, 5.0));
        world.step(10);
        world.with(gun, Gun::fire);
        assert_eq!(bullets(&mut world), 4);
    }

    #[test]
    fn a_bullet_hurts_what_it_hits_and_is_gone() {
        let mut world = TestWorld::new();
        let gun = world.spawn_with::<Gun>(Vec3::ZERO);
        let target = world.spawn_with::<Health>(Vec3::NEG_Z * 5.0);
        world.run(|ctx| ctx.attach::<Collider>(target));
        world.with(gun, Gun::fire);
        world.step(30);
        assert_eq!((world.get::<Health>(target).share(), bullets(&mut world)), (0.9, 0));
    }
}
