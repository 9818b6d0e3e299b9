use crate::note;
use rekindle::prelude::*;
use rekindle::{Joint, JointKind};

/// Stands on the floor, whose top is at 0.
#[behaviour]
pub struct Tester {
    pub floor: Entity,
    pub loose: Entity,
}

impl Behaviour for Tester {
    fn start(&mut self, ctx: &mut Ctx) {
        let joints =
            [Joint::hinge(Vec3::Y, Vec3::Z), Joint::spring(Vec3::Y, 10.0, 1.0), Joint::fixed()];
        for joint in joints {
            ctx.join(self.loose, self.floor, joint);
        }
        assert_eq!(ctx.component::<Joint>(self.loose).unwrap().kind, JointKind::Fixed);
    }

    fn update(&mut self, ctx: &mut Ctx, _: f32) {
        if ctx.frame() == 60 {
            assert_eq!(ctx.touching(), [self.floor]);
            assert!(ctx.touching_of(self.floor).contains(&ctx.entity()));
            let down = Ray::new(vec3(-8.0, 5.0, 0.0), Vec3::NEG_Y);
            let hits = [
                ctx.query().sphere_cast(down, 1.0, 10.0),
                ctx.query().capsule_cast(down, 0.5, 2.0, 10.0),
                ctx.query().box_cast(down, Vec3::splat(2.0), Quat::IDENTITY, 10.0),
            ];
            for hit in hits.map(Option::unwrap) {
                assert!(hit.collider == self.floor && (hit.distance - 4.0).abs() < 0.01);
            }
            note(ctx, "cast");
        }
    }

    fn collision_enter(&mut self, ctx: &mut Ctx, collision: Collision) {
        assert_eq!((collision.collider, collision.own_collider), (self.floor, ctx.entity()));
    }
}
