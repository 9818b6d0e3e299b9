use rekindle::prelude::*;

/// Trails behind another entity.
#[behaviour]
pub struct Follower {
    /// Whom to follow.
    pub target: Ref<Transform>,
    /// Where to stay, measured from the target.
    #[field(default = Vec3::Y)]
    pub offset: Vec3,
    /// How quickly it catches up.
    #[field(default = 2.0, range = 0.1..=20.0)]
    pub eagerness: f32,
}

impl Behaviour for Follower {
    // After every `update`, so that it sees where the target has ended up.
    fn late_update(&mut self, ctx: &mut Ctx, dt: f32) {
        let Some(target) = ctx.world_transform_of(self.target) else { return };
        let share = 1.0 - (-self.eagerness * dt).exp();
        let transform = ctx.transform_mut();
        transform.position = transform.position.lerp(target.position + self.offset, share);
        transform.look_at(target.position);
    }
}
