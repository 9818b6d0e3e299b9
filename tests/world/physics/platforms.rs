//! `move_and_slide` on and beside things that move.

use super::course::*;
use crate::support::*;
use rekindle::prelude::*;

fn driven(velocity: Vec3) -> String {
    format!("body = {{ kind = 'kinematic', velocity = {velocity} }}")
}

/// The keys for each way to move an entity.
fn drives(velocity: Vec3) -> [String; 3] {
    let tugged = |by| format!("{KINEMATIC}; {}", script(by, &format!("velocity = {velocity}")));
    [driven(velocity), tugged("EarlyTug"), tugged("LateTug")]
}

#[test]
fn it_rides_what_it_stands_on_and_walks_freely_there() {
    let mut course = Course::default();
    for (shape, height) in SHAPES {
        for velocity in [Vec3::X * 0.02, Vec3::Y * 9.0, Vec3::Y * -9.0, vec3(-3.0, 1.0, 2.0)] {
            for (way, drive) in drives(velocity).into_iter().enumerate() {
                for walk in [Vec3::ZERO, vec3(5.0, 0.0, -1.0)] {
                    let hero = hiker(shape, Vec3::Y * height, &format!("walk = {walk}"));
                    // Physics learns of a move in `late_update` in the next tick.
                    let carried = velocity * if way == 2 { 59.0 / 60.0 } else { 1.0 };
                    course.add(&[&format!("{GROUND}; {drive}"), &hero], move |lane| {
                        lane.assert_at("hero", carried + walk.with_y(height), 0.01);
                        assert_eq!(lane.hero().airborne_ticks, 0);
                    });
                }
            }
        }
    }
    course.run(60);
}

#[test]
fn a_ride_is_one_touch_whatever_the_platform_is() {
    let mut course = Course::default();
    for (shape, height) in SHAPES {
        let start = vec3(2.0, height, 0.0);
        let velocity = vec3(1.0, -4.0, 0.0);
        for (body, end) in [
            (driven(velocity), start + velocity),
            (driven(-velocity), start - velocity),
            (format!("body = {{ gravity_scale = 0, velocity = {velocity} }}"), start + velocity),
            (
                "body = { kind = 'kinematic', spin = [0, 2, 0] }".into(),
                Quat::from_rotation_y(2.0) * start,
            ),
        ] {
            course.add(
                &[&format!("{GROUND}; {body}; {COUNTS}"), &hiker(shape, start, "")],
                move |lane| {
                    lane.assert_at("hero", end, 0.01);
                    assert_eq!((lane.counts("ground"), lane.hero().airborne_ticks), ([1, 0], 0));
                },
            );
        }
        // It lands on a lift that comes up to meet it.
        let lift = format!("{GROUND}; {}; {COUNTS}", driven(Vec3::Y * 3.0));
        course.add(&[&lift, &hiker(shape, start + Vec3::Y, "")], move |lane| {
            lane.assert_at("hero", start + Vec3::Y * 3.0, 0.005);
            assert_eq!(lane.counts("ground"), [1, 0]);
        });
    }
    course.run(60);
}

#[test]
fn a_wall_pushes_it_and_never_drags_it() {
    let wall =
        |x: f32| format!("wall: position = [{x}, 0, 0]; scale = [1, 30, 30]; collider = {{}}");
    let mut course = Course::default();
    for (shape, height) in SHAPES {
        let start = Vec3::Y * height;
        for velocity in [Vec3::ZERO, Vec3::Y * 3.0, Vec3::Y * -3.0, Vec3::Z * 3.0, Vec3::X * 3.0] {
            for walk in [Vec3::ZERO, vec3(2.0, 0.0, -1.0)] {
                let wall = format!("{}; {}", wall(1.01), driven(velocity));
                let hero = hiker(shape, start, &format!("walk = {walk}"));
                course.add(&[GROUND, &wall, &hero], move |lane| {
                    lane.assert_at("hero", start + walk.with_x(walk.x.min(velocity.x)), 0.04);
                    assert_eq!(lane.hero().airborne_ticks, 0);
                });
            }
        }
        let (hero, stop) = (hiker(shape, start, ""), wall(-2.0).replace("wall", "stop"));
        let ram = format!("{}; {}; {COUNTS}", wall(1.2), driven(vec3(-2.0, 1.0, 1.0)));
        course.add(&[GROUND, &ram, &hero], move |lane| {
            // It gets out of the way in the tick after.
            lane.assert_at("hero", start.with_x(1.2 - 1.01 - 2.0 * 59.0 / 60.0), 0.005);
            assert_eq!(lane.counts("wall"), [2, 0], "the ground and the hero");
        });
        let belt = format!("{GROUND}; {}", driven(vec3(-4.0, 0.0, 1.0)));
        course.add(&[&belt, &stop, &hero], move |lane| {
            lane.assert_at("hero", vec3(-0.99, height, 1.0), 0.005);
        });
        let press = format!("{}; {}", wall(1.01), driven(Vec3::X * -1.4));
        course.add(&[GROUND, &press, &stop, &hero], move |lane| {
            lane.assert_at("hero", start.with_x(-0.99), 0.005);
        });
        let ball = "ball: position = [3, 0.5, 0]; collider = { shape = 'sphere' }; \
                    body = { gravity_scale = 0, velocity = [-9, 0, 0] }";
        course.add(&[GROUND, ball, &hero], move |lane| lane.assert_at("hero", start, 0.001));
    }
    course.run(60);
}

#[test]
fn a_teleport_or_a_jump_ends_the_ride() {
    let belt = format!("{GROUND}; {}", driven(Vec3::X));
    let start = Vec3::Y * 0.51;
    for moved in ["ground", "hero"] {
        let mut world = play(&[&belt, &hiker("box", start, "")]);
        world.step(60);
        world.edit("hero", rekindle_model::edit::Change::Detach { component: "Hiker".into() });
        let entity = world.find(moved);
        world.run(|ctx| ctx.teleport(entity, Vec3::Y * 5.0));
        let left_at = world.at("hero");
        world.step(10);
        assert_eq!(world.at("hero"), left_at, "{moved}");
    }

    let mut world = play(&[&belt, &hiker("box", start, "jump = 5")]);
    world.step(30);
    assert!((world.at("hero").x - 1.0 / 60.0).abs() < 1e-4, "{}", world.at("hero"));
}

#[test]
fn a_child_of_a_ship_gets_its_motion_once() {
    let (start, velocity) = (Vec3::Y * 0.51, vec3(1.0, 0.5, 0.0));
    for drive in drives(velocity) {
        for deck in [GROUND.to_owned(), format!("{GROUND}; {KINEMATIC}")] {
            let hero = hiker("box", start, "walk = [0, 0, 2]");
            let [deck, hero] = [deck, hero].map(|it| format!("{it}; parent = 'ship'"));
            let entities = [&*format!("ship: {drive}"), &deck, &hero];
            let mut world = play(&entities);
            world.step(60);
            // A slide sees the deck where the last step left it, which is worth one tick's way.
            let (found, expected) = (world.at("hero"), start + velocity + Vec3::Z * 2.0);
            assert!(found.abs_diff_eq(expected, 0.02), "{found} in {entities:?}");
            assert_reloading_changes_nothing(&scene(&entities), 5);
        }
    }
}
