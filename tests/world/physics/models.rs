//! Colliders that are made of a model's triangles.

use super::{FLOOR, assert_at};
use crate::support::*;
use rekindle::prelude::*;
use rekindle_test::TestWorld;

/// Two slopes that meet at Y = 0, and rise to Y = 2 at X = ±2.
const VALLEY: &str = "mesh = { model = 'assets/valley.gltf' }";

#[test]
fn a_ball_rolls_into_a_mesh_and_lies_on_its_hull() {
    for (shape, keys, rest) in [
        ("mesh", "", [0.0, 0.707, 0.0]),
        ("convex", "", [0.3, 2.5, 0.0]),
        ("convex", "; scale = [2, 0.5, 1]", [0.3, 1.5, 0.0]),
        ("mesh", "; scale = [-1, 1, 1]; position = [0, -1, 0]", [0.0, -0.293, 0.0]),
    ] {
        let valley = format!("valley: {VALLEY}; collider = {{ shape = '{shape}' }}{keys}");
        let ball = "ball: position = [0.3, 4, 0]; collider = { shape = 'sphere' }; body = {}";
        assert_survives(|| play(&[&valley, ball]), 90, |_, _| {});
        let mut world = play(&[&valley, ball]);
        assert_eq!(world.hear(300), [""; 0]);
        assert_at(&world, "ball", rest);
    }
}

#[test]
fn a_cylinder_stands_and_rolls_and_a_hull_lies_on_its_side() {
    let mut world = play(&[
        FLOOR,
        "upright: position = [0, 3, 0]; scale = [1, 3, 1]; collider = { shape = 'cylinder' }; body = {}",
        "roller: position = [5, 0.5, 0]; rotation = [0, 0, 90]; collider = { shape = 'cylinder' }; body = { velocity = [0, 0, 3] }",
        &format!(
            "wedge: position = [-9, 3, 0]; rotation = [180, 0, 0]; {VALLEY}; collider = {{ shape = 'convex' }}; body = {{}}"
        ),
    ]);
    world.step(120);
    assert_at(&world, "upright", [0.0, 1.5, 0.0]);
    assert_at(&world, "wedge", [-9.0, 2.0, 0.0]);
    assert!(world.at("roller").z > 3.5, "{}", world.at("roller"));
}

#[test]
fn a_checkpoint_holds_no_triangles() {
    let size = |shape: &str| {
        let mut world = play(&[&format!(
            "it: mesh = {{ shape = 'sphere' }}; collider = {{ shape = '{shape}' }}"
        )]);
        world.step(1);
        world.game_mut().checkpoint().unwrap().len()
    };
    assert!(size("mesh").max(size("convex")) < size("sphere") + 100);
}

#[test]
fn what_gives_no_collider_says_why_and_a_shape_stands_in() {
    for (keys, advice) in [
        ("mesh = { model = 'assets/empty.gltf' }", "assets/empty.gltf: it has no triangles"),
        ("mesh = { model = 'assets/none.gltf' }", "assets/none.gltf"),
        ("tags = []", "give it a mesh"),
        ("mesh = {}; body = { gravity_scale = 0 }", "acts as `convex`"),
    ] {
        let mut world: TestWorld = play(&[&format!("it: collider = {{ shape = 'mesh' }}; {keys}")]);
        let hit = world.run(|ctx| ctx.query().raycast(Ray::new(Vec3::Y * 2.0, Vec3::NEG_Y), 9.0));
        assert_eq!(hit.map(|it| (it.distance * 10.0).round()), Some(15.0), "{keys}");
        assert_says(&world.warnings().concat(), advice);
    }
}
