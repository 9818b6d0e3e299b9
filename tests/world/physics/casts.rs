//! Shape casts, what touches what, and which collider of a body it was.

use super::FLOOR;
use crate::support::*;
use rekindle::prelude::*;

#[test]
fn a_shape_stops_short_of_each_kind_of_collider_by_its_own_reach() {
    for shape in ["box", "sphere", "capsule", "cylinder", "convex", "mesh"] {
        let target = format!(
            "part: parent = 'body'; mesh = {{ shape = 'cube' }}; collider = {{ shape = '{shape}' }}"
        );
        let mut world = play(&["body: position = [10, 0, 0]; body = { kind = 'fixed' }", &target]);
        let (body, part) = (world.find("body"), world.find("part"));
        world.run(|ctx| {
            let (ray, turned) =
                (Ray::new(Vec3::ZERO, Vec3::X), Quat::from_rotation_y(45f32.to_radians()));
            for size in [0.05, 0.3, 2.0] {
                for (hit, reach) in [
                    (ctx.query().raycast(ray, 99.0), 0.0),
                    (ctx.query().sphere_cast(ray, size, 99.0), size),
                    (ctx.query().capsule_cast(ray, size, 5.0, 99.0), size),
                    (
                        ctx.query().box_cast(ray, Vec3::splat(size), Quat::IDENTITY, 99.0),
                        size / 2.0,
                    ),
                    (
                        ctx.query().box_cast(ray, Vec3::splat(size), turned, 99.0),
                        size / 2f32.sqrt(),
                    ),
                ] {
                    let hit = hit.unwrap();
                    assert_eq!((hit.entity, hit.collider), (body, part));
                    let is_right = (hit.distance + reach - 9.5).abs() < 0.01
                        && (hit.point.x - 9.5).abs() < 0.01;
                    assert!(is_right && hit.normal.x < -0.7, "{shape}, {size}, {reach}: {hit:?}");
                }
                assert!(ctx.query().sphere_cast(ray, size, 9.4 - size).is_none());
            }
            let inside = Ray::new(Vec3::X * 9.4, Vec3::X);
            assert_eq!(ctx.query().sphere_cast(inside, 0.5, 9.0).map(|it| it.distance), Some(0.0));
        });
    }
}

/// Keeps its own account of what it touches, and says which colliders met.
#[behaviour]
pub struct Bookkeeper {
    touched: Vec<Entity>,
}

impl Behaviour for Bookkeeper {
    fn collision_enter(&mut self, ctx: &mut Ctx, it: Collision) {
        let names = [it.own_collider, it.collider, it.other].map(|it| ctx.name_of(it).unwrap());
        info!("{}", names.join(" "));
        self.touched.push(it.other);
    }

    fn collision_exit(&mut self, _: &mut Ctx, it: Collision) {
        self.touched.retain(|other| *other != it.other);
    }

    fn update(&mut self, ctx: &mut Ctx, _: f32) {
        let [mut own, mut given] = [self.touched.clone(), ctx.touching()];
        own.sort();
        given.sort();
        assert_eq!(given, own);
    }
}

#[test]
fn a_collision_names_the_colliders_of_both_bodies() {
    let scene = [
        "giant: body = { kind = 'kinematic' }",
        "head: parent = 'giant'; position = [0, 2, 0]; collider = { shape = 'sphere' }",
        "belly: parent = 'giant'; collider = {}",
        "spear: position = [-3, 2, 0]; body = { kind = 'kinematic', velocity = [50, 0, 0] }; script = [{ behaviour = 'Bookkeeper' }]",
        "tip: parent = 'spear'; position = [1, 0, 0]; scale = [0.2, 0.2, 0.2]; collider = {}",
        "butt: parent = 'spear'; position = [-1, 0, 9]; collider = {}",
    ];
    assert_eq!(assert_survives(|| play(&scene), 9, |_, _| {}), ["2 tip head giant"]);
}

#[test]
fn touching_is_what_the_hooks_have_told_in_a_heap_that_changes() {
    let scene = [
        FLOOR,
        "stirrer: script = [{ behaviour = 'Stirrer' }]",
        "zone: position = [0, 1, 0]; scale = [2, 2, 2]; collider = { trigger = true }; script = [{ behaviour = 'Bookkeeper' }]",
        "rock: position = [0, 0.5, 0]; collider = {}; body = {}; script = [{ behaviour = 'Bookkeeper' }]",
    ];
    let log = assert_survives(|| play(&scene), 60, |_, _| {});
    assert!(log.iter().filter(|it| it.ends_with("zone body body")).count() > 10, "{log:?}");
}
