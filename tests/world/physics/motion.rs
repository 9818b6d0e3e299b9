//! Slow and fast bodies, and mirrored parents.

use super::course::*;
use crate::support::*;
use rekindle::prelude::*;

#[test]
fn slow_bodies_keep_moving() {
    let mut course = Course::default();
    for speed in [0.0005, 0.01, 0.09] {
        let (way, spin) = (Vec3::Y * speed, Vec3::X * speed);
        let rock =
            |keys: String| format!("rock: collider = {{}}; body = {{ gravity_scale = 0, {keys} }}");
        course.add(&[&rock(format!("velocity = {way}"))], move |lane| {
            lane.assert_at("rock", way * 2.0, speed / 50.0);
        });
        course.add(&[&rock(format!("spin = {spin}"))], move |lane| {
            assert!(lane.body("rock").spin.abs_diff_eq(spin, speed / 50.0));
        });
    }
    for speed in [0.01, 0.09] {
        let puck = format!(
            "puck: position = [0, 0.5, 0]; collider = {{ friction = 0 }}; \
             body = {{ velocity = [0, 0, {speed}] }}"
        );
        course.add(&[GROUND, &puck], move |lane| {
            lane.assert_at("puck", vec3(0.0, 0.5, 2.0 * speed), 0.002);
        });
    }
    course.run(120);
}

#[test]
fn a_stack_at_rest_still_falls_asleep() {
    let boxes =
        (0..5).map(|y| format!("box{y}: position = [0, {y}.6, 0]; collider = {{}}; body = {{}}"));
    let boxes = Vec::from_iter(boxes.chain([GROUND.into()]));
    let mut world = play(&Vec::from_iter(boxes.iter().map(String::as_str)));
    world.step(240);
    assert_eq!(world.component::<Body>(world.find("box4")).velocity, Vec3::ZERO);
}

/// The limits that docs/physics.md states.
#[test]
fn fast_bodies_are_capped_and_meet_all_on_their_way() {
    let shot = |speed: u32| {
        format!(
            "shot: scale = [0.2, 0.2, 0.2]; collider = {{ shape = 'sphere' }}; \
             body = {{ gravity_scale = 0, velocity = [0, {speed}, 0], spin = [0, 99, 0] }}"
        )
    };
    let mut course = Course::default();
    course.add(&[&shot(900)], |lane| {
        let Body { velocity, spin, .. } = lane.body("shot");
        assert!(
            (velocity.y - 400.0).abs() < 0.01 && (spin.y.to_degrees() - 45.0 * 60.0).abs() < 1.0
        );
    });
    for (keys, stops) in [
        ("collider = {}", true),
        ("collider = { trigger = true }", false),
        ("collider = {}; body = { kind = 'kinematic' }", true),
    ] {
        let sheet = format!("sheet: position = [0, 7, 0]; scale = [9, 0.05, 9]; {keys}; {COUNTS}");
        course.add(&[&shot(300), &sheet], move |lane| {
            assert_eq!((lane.at("shot").y < 7.0, lane.counts("sheet")[0]), (stops, 1));
        });
    }
    course.run(6);
}

#[test]
fn a_mirrored_parent_mirrors_places_turns_and_colliders() {
    for signs in 0..8 {
        let scale = Vec3::from([1, 2, 4].map(|bit| if signs & bit == 0 { 2.0 } else { -2.0 }));
        let mut world = play(&[
            &format!("figure: rotation = [10, 20, 30]; scale = {scale}; {KINEMATIC}"),
            "arm: parent = 'figure'; position = [1, 2, 3]; rotation = [25, -40, 30]",
            "hand: parent = 'arm'; position = [2, 0.5, 1]; rotation = [5, 60, 0]; \
             collider = { size = [4, 0.1, 0.1] }",
        ]);
        let [figure, arm, hand] = ["figure", "arm", "hand"].map(|id| world.find(id));
        world.step(1);
        world.run(|ctx| {
            let [a, b, c] = [figure, arm, hand].map(|it| ctx.transform_of(it).unwrap().to_affine());
            let (expected, found) = (a * b * c, ctx.world_transform_of(hand).unwrap());
            assert!(found.to_affine().abs_diff_eq(expected, 1e-4), "{scale}");
            let tip = expected.transform_point3(Vec3::X * 1.9);
            assert_eq!(ctx.query().overlap_sphere(tip, 0.01), [figure], "{scale}");
            for parent in [Entity::NONE, figure] {
                ctx.set_parent(hand, parent);
                let kept = ctx.world_transform_of(hand).unwrap().to_affine();
                assert!(kept.abs_diff_eq(expected, 1e-4), "{scale}");
            }
        });
    }
}
