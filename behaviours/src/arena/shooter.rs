use super::guns::Gun;
use rekindle::prelude::*;

/// Both carry the seconds that they last.
const RAPID_FIRE: Topic<f32> = Topic::new("rapid fire");
const SPREAD: Topic<f32> = Topic::new("spread");

/// Shoots the way that its entity faces.
#[behaviour]
pub struct Shooter {
    /// The first is the one in use.
    pub guns: Vec<Ref<dyn Gun>>,
    #[field(default = "assets/sounds/shot.wav")]
    pub sound: Asset<Sound>,
    cooldown: Timer,
    rapid_fire: Timer,
    spread: Timer,
}

impl Shooter {
    /// Shoots, unless it is too soon.
    pub fn fire(&mut self, ctx: &mut Ctx) {
        let Some(&gun) = self.guns.first() else { return };
        let Some(rate) = ctx.get::<dyn Gun>(gun).map(Gun::rate) else { return };
        let rate = if self.rapid_fire.is_running(ctx) { rate * 2.0 } else { rate };
        if !self.cooldown.every(ctx, rate.recip()) {
            return;
        }
        let angles: &[f32] = if self.spread.is_running(ctx) { &[-0.2, 0.0, 0.2] } else { &[0.0] };
        for &angle in angles {
            let mut muzzle = ctx.world_transform();
            muzzle.position += muzzle.forward() * 0.4;
            muzzle.rotate_y(angle);
            ctx.with(gun, |gun: &mut dyn Gun, ctx| gun.shoot(ctx, muzzle));
        }
        ctx.play_sound(self.sound, 0.3);
    }

    pub fn next_gun(&mut self, _: &mut Ctx) {
        if !self.guns.is_empty() {
            self.guns.rotate_left(1);
        }
    }
}

impl Behaviour for Shooter {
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
    use crate::arena::bullet::Bullet;
    use crate::health::Health;
    use rekindle_test::TestWorld;

    fn arena() -> (TestWorld, Entity) {
        let world = TestWorld::load("scenes/arena.toml");
        let player = world.find("player");
        (world, player)
    }

    fn bullets(world: &mut TestWorld) -> usize {
        world.run(|ctx| ctx.all::<Bullet>().len())
    }

    #[test]
    fn a_gun_waits_between_shots_and_a_spread_fires_three() {
        let (mut world, player) = arena();
        world.with(player, Shooter::fire);
        world.with(player, Shooter::fire);
        assert_eq!(bullets(&mut world), 1);

        world.run(|ctx| ctx.send(player, SPREAD, 5.0));
        world.step(10);
        world.with(player, Shooter::fire);
        assert_eq!(bullets(&mut world), 4);
    }

    #[test]
    fn each_gun_hurts_what_is_ahead_in_its_own_way() {
        for (switches, health) in [(0, 90.0), (1, 40.0), (2, 40.0), (3, 90.0)] {
            let (mut world, player) = arena();
            let target = world.spawn_with::<Health>(Vec3::NEG_Z * 2.0);
            world.run(|ctx| ctx.attach::<Collider>(target));
            (0..switches).for_each(|_| world.with(player, Shooter::next_gun));
            world.with(player, Shooter::fire);
            world.step(20);
            let left = (world.get::<Health>(target).share() * 100.0).round();
            assert_eq!((left, bullets(&mut world)), (health, 0), "after {switches} switches");
        }
    }
}
