use super::hero::Hero;
use rekindle::prelude::*;

/// Bursts into sparks when the hero takes it.
#[behaviour]
pub struct Coin;

impl Behaviour for Coin {
    fn collision_enter(&mut self, ctx: &mut Ctx, touch: Collision) {
        let taken = ctx.with(touch.other, |hero: &mut Hero, _| {
            hero.coins += 1;
            hero.coins
        });
        if let Some(coins) = taken {
            let pitch = 1.0 + coins as f32 / 30.0;
            ctx.sound("assets/platformer/coin.wav").pitch(pitch).at(ctx.world_position()).play();
            // The particles outlive it.
            ctx.emit(ctx.entity(), 40);
            ctx.destroy(ctx.entity());
        }
    }
}
