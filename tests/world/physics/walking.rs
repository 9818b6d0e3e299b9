//! `move_and_slide` among things that stand still.

use super::course::*;
use crate::support::*;
use rekindle::prelude::*;

/// A slab whose top rises along X through the origin.
fn slope(degrees: f32) -> String {
    let center = Quat::from_rotation_z(degrees.to_radians()) * Vec3::NEG_Y * 0.5;
    let rest = "scale = [40, 1, 40]; collider = {}";
    format!("slope: position = {center}; rotation = [0, 0, {degrees}]; {rest}")
}

/// How high a shape's centre is over the point of a slope below it.
fn height_on(shape: &str, degrees: f32) -> f32 {
    let (sin, cos) = degrees.to_radians().abs().sin_cos();
    let extent = match shape {
        "sphere" => 0.5,
        "capsule" => 0.5 + 0.5 * cos,
        _ => 0.5 * (sin + cos),
    };
    (extent + 0.01) / cos
}

#[test]
fn it_walks_freely_on_any_floor_and_over_seams() {
    let tiles = Vec::from_iter((-1..7).map(|x| {
        format!("tile{x}-: position = [{x}, -0.5, 0]; scale = [1, 1, 9]; collider = {{}}")
    }));
    let floors = [vec![GROUND.into()], vec![format!("{GROUND}; {KINEMATIC}")], tiles];
    let mut course = Course::default();
    for (shape, height) in SHAPES {
        for floor in &floors {
            for (speed, sunk) in [(0.05, 0.0), (1.0, 0.01), (5.0, 0.2)] {
                let walk = vec3(speed, 0.0, speed / 2.0);
                let hero = hiker(shape, Vec3::Y * (height - sunk), &format!("walk = {walk}"));
                let entities = Vec::from_iter(floor.iter().chain([&hero]).map(String::as_str));
                course.add(&entities, move |lane| {
                    lane.assert_at("hero", walk.with_y(height), 0.004);
                    assert_eq!(lane.hero().airborne_ticks, 0);
                });
            }
        }
    }
    course.run(60);
}

#[test]
fn it_keeps_its_footing_and_heading_on_slopes_of_up_to_45_degrees() {
    let mut course = Course::default();
    for (shape, _) in SHAPES {
        for degrees in [5.0_f32, 30.0, 45.0] {
            let (height, rise) = (height_on(shape, degrees), degrees.to_radians().tan());
            for walk in [Vec3::ZERO, Vec3::X, vec3(6.0, 0.0, 6.0), Vec3::Z * 3.0, Vec3::X * -9.0] {
                let hero = hiker(shape, Vec3::Y * height, &format!("walk = {walk}"));
                course.add(&[&slope(degrees), &hero], move |lane| {
                    let way = walk.with_y(walk.x * rise);
                    let way = if walk.x > 0.0 { way.normalize() * walk.length() } else { way };
                    lane.assert_at("hero", way + Vec3::Y * height, 0.02);
                    assert_eq!(lane.hero().airborne_ticks, 0);
                });
            }
        }
    }
    course.run(60);
}

#[test]
fn it_walks_onto_a_ramp_and_off_its_top() {
    let mut course = Course::default();
    for (shape, height) in SHAPES {
        for degrees in [10.0_f32, 44.0] {
            // The ramp is two metres long, and a terrace goes on from its top.
            let turn = Quat::from_rotation_z(degrees.to_radians());
            let (center, top) = (turn * vec3(0.0, -0.5, 0.0), turn * Vec3::X * 2.0);
            let ramp = format!(
                "ramp: position = {center}; rotation = [0, 0, {degrees}]; scale = [4, 1, 9]; collider = {{}}"
            );
            let center = top + vec3(10.0, -0.5, 0.0);
            let terrace =
                format!("terrace: position = {center}; scale = [20, 1, 9]; collider = {{}}");
            for speed in [5.0_f32, 14.0, -5.0, -14.0] {
                let [low, high] = [vec3(-1.0, height, 0.0), top + vec3(1.0, height, 0.0)];
                let (start, end) = if speed > 0.0 { (low, high) } else { (high, low) };
                let hero = hiker(shape, start, &format!("walk = [{speed}, 0, 0]"));
                // Uphill it has its speed along the ramp, and downhill over the ground.
                let lost = if speed > 0.0 { 2.0 - top.x } else { 0.0 };
                course.add(&[GROUND, &ramp, &terrace, &hero], move |lane| {
                    lane.assert_at("hero", end.with_x(start.x + speed - lost), 0.1);
                    assert!((lane.at("hero").y - end.y).abs() < 0.003);
                    assert_eq!(lane.hero().airborne_ticks, 0);
                });
            }
        }
    }
    course.run(60);
}

#[test]
fn it_neither_stands_on_nor_climbs_a_steeper_slope() {
    let mut course = Course::default();
    for (shape, height) in SHAPES {
        for degrees in [47.0_f32, 60.0, 85.0, 90.0] {
            for jump in [0.0_f32, 3.0] {
                let fields = format!("walk = [4, 0, 1], jump = {jump}");
                let hero = hiker(shape, vec3(-1.5, height, 0.0), &fields);
                course.add(&[GROUND, &slope(degrees), &hero], move |lane| {
                    // Each tick takes its gravity first, which costs half a tick of the rise.
                    let apex = jump * jump / (2.0 * 9.81) - jump / 120.0;
                    assert!((lane.hero().top - height - apex).abs() < 0.01, "{}", lane.hero().top);
                    assert!((lane.at("hero").z - 1.5).abs() < 0.01, "it slides along");
                });
            }
        }
        let hero = hiker(shape, Vec3::Y * height_on(shape, 50.0), "");
        course.add(&[&slope(50.0), &hero], |lane| {
            assert_eq!(lane.hero().airborne_ticks, 90);
            assert!(lane.at("hero").y < -4.0, "it slides down");
        });
    }
    course.run(90);
}

#[test]
fn a_round_shape_takes_the_steps_that_it_meets_at_45_degrees_or_less() {
    let mut course = Course::default();
    for (shape, height) in SHAPES {
        for rise in [0.0_f32, 0.015, 0.05, 0.12, 0.2, 0.6] {
            for speed in [2.0, 9.0] {
                let center = vec3(10.0, rise - 0.5, 0.0);
                let step =
                    format!("step: position = {center}; scale = [18, 1, 4]; collider = {{}}");
                let hero = hiker(shape, Vec3::Y * height, &format!("walk = [{speed}, 0, 0]"));
                course.add(&[GROUND, &step, &hero], move |lane| {
                    if rise < 0.02 || shape != "box" && rise < 0.5 * (1.0 - 0.5_f32.sqrt()) {
                        lane.assert_at("hero", vec3(speed, height + rise, 0.0), 0.1);
                        assert!((lane.at("hero").y - height - rise).abs() < 0.003);
                    } else {
                        let over = if shape == "box" { 0.0 } else { (0.51 - rise).max(0.0) };
                        let reach = (0.51_f32.powi(2) - over * over).sqrt();
                        lane.assert_at("hero", vec3(1.0 - reach, height, 0.0), 0.005);
                    }
                    assert_eq!(lane.hero().airborne_ticks, 0);
                });
            }
        }
    }
    course.run(60);
}

#[test]
fn it_stops_in_corners_under_ceilings_and_at_other_characters() {
    let mut course = Course::default();
    for (shape, height) in SHAPES {
        let start = Vec3::Y * height;
        for (degrees, speed) in [(20.0_f32, 4), (45.0, 300), (70.0, 4)] {
            // Two walls that meet at x = 3, each at this angle to the way.
            let walls = [("left", degrees), ("right", -degrees)].map(|(id, turn)| {
                let back = Quat::from_rotation_y(turn.to_radians()) * Vec3::Z * turn.signum() / 2.0;
                let (center, rest) = (Vec3::X * 3.0 + back, "scale = [20, 9, 1]; collider = {}");
                format!("{id}: position = {center}; rotation = [0, {turn}, 0]; {rest}")
            });
            let hero = hiker(shape, start + Vec3::Z * 0.1, &format!("walk = [{speed}, 0, 0]"));
            course.add(&[GROUND, &walls[0], &walls[1], &hero], move |lane| {
                let (sin, cos) = degrees.to_radians().sin_cos();
                let extent = if shape == "box" { 0.5 * (sin + cos) } else { 0.5 };
                lane.assert_at("hero", start.with_x(3.0 - (extent + 0.01) / sin), 0.01);
            });
        }
        let roof =
            GROUND.replace("ground", "roof").replace("-0.5", &(2.0 * height + 0.7).to_string());
        let hero = hiker(shape, start, "walk = [2, 0, 0], jump = 5");
        course.add(&[GROUND, &roof, &hero], move |lane| {
            assert!((lane.hero().top - height - 0.2).abs() < 0.003);
            assert!((lane.at("hero").x - 2.0).abs() < 0.003);
        });
        let hero = hiker(shape, start.with_x(-2.0), "walk = [4, 0, 0]");
        let rival = hiker(shape, start.with_x(2.0), "walk = [-4, 0, 0]").replace("hero", "rival");
        course.add(&[GROUND, &hero, &rival], |lane| {
            assert!((lane.at("rival").x - lane.at("hero").x - 1.01).abs() < 0.003);
        });
    }
    course.run(60);
}

#[test]
fn the_seams_of_a_wall_are_no_ledges() {
    let blocks = (0..6).map(|y| format!("block{y}-: position = [1.01, {y}, 0]; collider = {{}}"));
    let (blocks, mut course) = (Vec::from_iter(blocks), Course::default());
    for (shape, _) in SHAPES {
        for start in [5.0, 5.012, 5.4] {
            let hero = hiker(shape, Vec3::Y * start, "walk = [3, 0, 0]");
            let entities = Vec::from_iter(blocks.iter().chain([&hero]).map(String::as_str));
            course.add(&entities, move |lane| {
                let fallen = 9.81 * (50.0 * 51.0 / 2.0) / 3600.0;
                lane.assert_at("hero", Vec3::Y * (start - fallen), 0.003);
                assert_eq!(lane.hero().airborne_ticks, 50);
            });
        }
    }
    course.run(50);
}

/// `overlap_sphere` is rapier's, so it checks the slide's own geometry.
#[test]
fn no_move_ends_inside_a_heap_of_turned_shapes() {
    for (shape, _) in SHAPES {
        let mut world = play(&[GROUND, &hiker(shape, Vec3::Y * 6.0, "")]);
        world.run(|ctx| {
            let shapes = [ColliderShape::Box, ColliderShape::Sphere, ColliderShape::Capsule];
            for index in 0..24 {
                let [place, axis, size] = [0; 3].map(|_| ctx.rng().direction());
                let rock = ctx.spawn_empty("rock", place * vec3(4.0, 1.0, 4.0));
                let at = ctx.transform_of_mut(rock).unwrap();
                (at.rotation, at.scale) = (Quat::from_scaled_axis(axis * 2.0), size.abs() + 0.3);
                ctx.set_component(rock, Collider::new(shapes[index % 3]));
            }
        });
        let hits = world.with(world.find("hero"), |_: &mut Hiker, ctx| {
            let mut hits = 0;
            for _ in 0..600 {
                let motion = ctx.rng().direction() * 2.0 - ctx.world_position() * 0.3;
                let hit = ctx.move_and_slide(motion).hit;
                if let Some(hit) = hit {
                    assert!(ctx.query().overlap_sphere(hit.point, 0.02).contains(&hit.entity));
                    hits += 1;
                }
                let (at, query) = (ctx.world_position(), ctx.query());
                let inside = match shape {
                    "box" => query.overlap_box(at, Vec3::ONE),
                    "sphere" => query.overlap_sphere(at, 0.5),
                    _ => [-0.5, 0.0, 0.5]
                        .map(|y| query.overlap_sphere(at + Vec3::Y * y, 0.5))
                        .concat(),
                };
                assert_eq!(inside, [], "a {shape} at {at}");
            }
            hits
        });
        assert!(hits > 150, "{hits}");
    }
}
