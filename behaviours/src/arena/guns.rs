//! Three guns behind one trait. A `Shooter` fires them, and knows none by name.

use super::bullet::Bullet;
use crate::health::DECREASE;
use rekindle::prelude::*;

pub trait Gun {
    /// Shots per second.
    fn rate(&self) -> f32;
    /// One shot, from a place in the world and the way that it faces.
    fn shoot(&mut self, ctx: &mut Ctx, muzzle: Transform);
}

/// One bullet at a time.
#[behaviour(implements = Gun)]
pub struct Blaster {
    #[field(default = "prefabs/bullet.toml")]
    pub bullet: Asset<Prefab>,
    /// Shots per second.
    #[field(default = 7.0, range = 0.1..=30.0)]
    pub rate: f32,
}

impl Behaviour for Blaster {}

impl Gun for Blaster {
    fn rate(&self) -> f32 {
        self.rate
    }

    fn shoot(&mut self, ctx: &mut Ctx, muzzle: Transform) {
        launch(ctx, self.bullet, muzzle.position, muzzle.rotation);
    }
}

/// A handful of bullets, scattered.
#[behaviour(implements = Gun)]
pub struct Shotgun {
    #[field(default = 6, range = 1..=20)]
    pub pellets: u32,
}

impl Behaviour for Shotgun {}

impl Gun for Shotgun {
    fn rate(&self) -> f32 {
        1.5
    }

    fn shoot(&mut self, ctx: &mut Ctx, muzzle: Transform) {
        for _ in 0..self.pellets {
            let stray = Quat::from_rotation_y(ctx.rng().range(-0.25..0.25));
            launch(ctx, "prefabs/bullet.toml".into(), muzzle.position, muzzle.rotation * stray);
        }
    }
}

/// Hits at once, and hard.
#[behaviour(implements = Gun)]
pub struct Railgun {
    #[field(default = 60.0, range = 0.0..=200.0)]
    pub damage: f32,
}

impl Behaviour for Railgun {}

impl Gun for Railgun {
    fn rate(&self) -> f32 {
        1.0
    }

    fn shoot(&mut self, ctx: &mut Ctx, muzzle: Transform) {
        // It begins clear of the ship.
        let ray = Ray::new(muzzle.position + muzzle.forward() * 0.3, muzzle.forward());
        let Some(hit) = ctx.query().sphere_cast(ray, 0.15, 50.0) else { return };
        ctx.send(hit.entity, DECREASE, self.damage);

        let position = ray.origin + ray.direction * hit.distance / 2.0;
        let beam = ctx.spawn("prefabs/beam.toml", position);
        let scale = vec3(0.2, 0.2, hit.distance);
        ctx.set_world_transform(beam, Transform { position, scale, ..muzzle });
    }
}

fn launch(ctx: &mut Ctx, bullet: Asset<Prefab>, position: Vec3, heading: Quat) {
    let bullet = ctx.spawn(bullet, position);
    ctx.with(bullet, |bullet: &mut Bullet, ctx| bullet.launch(ctx, heading));
}
