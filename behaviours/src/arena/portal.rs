use rekindle::prelude::*;

/// Warns the player of where an enemy is about to appear.
#[behaviour]
pub struct Portal {
    /// Seconds.
    #[field(default = 0.8, range = 0.0..=3.0)]
    pub warning: f32,
}

impl Behaviour for Portal {}

impl Portal {
    pub fn open(&self, ctx: &mut Ctx, enemy: Asset<Prefab>) {
        ctx.start_coroutine(bring(enemy, self.warning));
    }
}

#[routine]
async fn bring(co: Co<Portal>, enemy: Asset<Prefab>, seconds: f32) {
    co.each_frame(seconds, |_, ctx, progress| {
        let width = 2.5.lerp(0.6, progress);
        ctx.transform_mut().scale = vec3(width, 0.05, width);
    })
    .await;
    co.run(|_, ctx| {
        ctx.spawn(enemy, ctx.world_position());
        ctx.destroy(ctx.entity());
    })
    .await;
}
