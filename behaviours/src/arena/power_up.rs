use super::player::Player;
use crate::health::INCREASE;
use rekindle::prelude::*;

/// Sends a message when the player picks it up. What that does is up to whoever hears it.
#[behaviour]
pub struct PowerUp {
    #[field(default = INCREASE)]
    pub topic: Topic<f32>,
    /// The message's payload: health, or seconds.
    #[field(default = 30.0, range = 0.0..=100.0)]
    pub amount: f32,
    /// Where the message goes, if not to the player.
    pub address: String,
    /// The seconds until it is gone.
    #[field(default = 10.0, range = 1.0..=60.0)]
    pub lifetime: f32,
    age: f32,
}

impl Behaviour for PowerUp {
    fn update(&mut self, ctx: &mut Ctx, dt: f32) {
        self.age += dt;
        let is_fading = self.age > self.lifetime - 2.0;
        ctx.transform_mut().rotate_y(if is_fading { 12.0 } else { 2.5 } * dt);
        if self.age > self.lifetime {
            ctx.destroy(ctx.entity());
        }
    }

    fn collision_enter(&mut self, ctx: &mut Ctx, touch: Collision) {
        if !ctx.has::<Player>(touch.other) {
            return;
        }
        match self.address.as_str() {
            "" => ctx.send(touch.other, self.topic, self.amount),
            address => ctx.send(address, self.topic, self.amount),
        }
        ctx.play_sound("assets/sounds/pickup.wav", 0.7);
        ctx.destroy(ctx.entity());
    }
}
