//! Another release may compute physics differently, so this asserts only what a player would see.

use crate::{is_near, note};
use rekindle::prelude::*;
use rekindle::{Hit, Query, Slide};

#[behaviour]
pub struct Faller;

impl Behaviour for Faller {
    fn start(&mut self, ctx: &mut Ctx) {
        let me = ctx.entity();
        ctx.set_component(me, Collider::new(ColliderShape::Sphere));
        ctx.set_component(me, Body::new(BodyKind::Dynamic));
        ctx.set_velocity(me, Vec3::NEG_Y);
        ctx.push(me, Vec3::NEG_Y);
        assert_eq!(
            (ctx.velocity(), ctx.velocity_of(me)),
            (Vec3::NEG_Y * 2.0, Some(ctx.velocity()))
        );
        ctx.steer(Vec3::NEG_Y * 2.0, 1.0);

        let Collider { shape, size, center, trigger, layer, ignores, friction, bounce, .. } =
            Collider::trigger(ColliderShape::Box);
        assert_eq!(
            (shape, size, center, trigger),
            (ColliderShape::Box, Vec3::ONE, Vec3::ZERO, true)
        );
        assert_eq!((&*layer, ignores.len(), friction, bounce), ("default", 0, 0.5, 0.0));
        let Body {
            kind,
            mass,
            gravity_scale,
            damping,
            lock_position,
            lock_rotation,
            velocity,
            spin,
            ..
        } = Body::default();
        assert_eq!((kind, mass, gravity_scale, damping), (BodyKind::Dynamic, 1.0, 1.0, 0.0));
        assert_eq!((lock_position, velocity), (lock_rotation, spin));
    }

    fn collision_enter(&mut self, ctx: &mut Ctx, collision: Collision) {
        let Collision { other, point, normal, is_trigger, .. } = collision;
        assert!(is_trigger || is_near(point, Vec3::ZERO) && is_near(normal.abs(), Vec3::Y));
        note(ctx, &format!("met {}", ctx.name_of(other).unwrap()));
    }

    fn collision_exit(&mut self, ctx: &mut Ctx, collision: Collision) {
        if collision.is_trigger {
            note(ctx, "left the trigger");
        }
    }
}

#[behaviour]
pub struct Walker;

impl Behaviour for Walker {
    fn update(&mut self, ctx: &mut Ctx, _dt: f32) {
        if ctx.frame() != 20 {
            return;
        }
        let (floor, down) =
            (ctx.find("floor").unwrap(), Ray::new(vec3(3.0, 2.0, 0.0), Vec3::NEG_Y));
        let query: Query<'_> = ctx.query().layer("ground").with_triggers();
        let Hit { entity, point, normal, distance, .. } = query.raycast(down, 9.0).unwrap();
        assert!(entity == floor && is_near(normal, Vec3::Y));
        assert!(is_near(point, down.origin + down.direction * distance));
        assert!(is_near(point, down.meet_plane(Vec3::ZERO, Vec3::Y).unwrap()));
        assert_eq!(
            (query.overlap_sphere(point, 1.0), query.overlap_box(point, Vec3::ONE)),
            (vec![floor], vec![floor])
        );
        let Slide { moved, hit, is_grounded, .. } = ctx.move_and_slide(Vec3::NEG_Y * 9.0);
        assert!(
            is_near(moved, Vec3::NEG_Y) && is_grounded && hit.is_some_and(|it| it.entity == floor)
        );
        note(ctx, "queries");
    }
}
