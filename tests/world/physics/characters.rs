//! Steps, slopes and the way down.

use super::FLOOR;
use crate::support::*;
use rekindle::prelude::*;
use rekindle_test::TestWorld;

#[behaviour]
pub struct Climber {
    pub pace: f32,
    fall: f32,
    ticks_in_air: u32,
}

impl Behaviour for Climber {
    fn update(&mut self, ctx: &mut Ctx, dt: f32) {
        self.fall += 10.0 * dt;
        let is_grounded = ctx.move_and_slide(vec3(self.pace, -self.fall, 0.0) * dt).is_grounded;
        self.fall *= f32::from(!is_grounded);
        self.ticks_in_air += u32::from(!is_grounded && ctx.frame() > 5);
    }
}

const SOLIDS: [&str; 3] = ["box", "convex", "mesh"];

fn solid(shape: &str, keys: &str) -> String {
    format!("solid: mesh = {{ shape = 'cube' }}; collider = {{ shape = '{shape}' }}; {keys}")
}

/// `sole` is where its feet begin.
fn hiker(shape: &str, sole: Vec2, pace: f32, character: &str) -> String {
    let Vec2 { x, y } = sole + Vec2::Y * if shape == "capsule" { 1.01 } else { 0.51 };
    format!(
        "hiker: position = [{x}, {y}, 0]; collider = {{ shape = '{shape}' }}; body = {{ kind = 'kinematic' }}; \
         character = {{ {character} }}; {}",
        script("Climber", &format!("pace = {pace:?}"))
    )
}

fn walk(entities: &[&str], metres: f32, pace: f32) -> TestWorld {
    let mut world = play(entities);
    world.step((60.0 * metres / pace) as u64);
    world
}

fn walkers() -> impl Iterator<Item = (&'static str, &'static str, f32)> {
    let paces = |(own, other)| [1.0, 4.0, 9.0].map(|pace| (own, other, pace));
    ["capsule", "box", "cylinder"]
        .into_iter()
        .flat_map(|own| SOLIDS.map(|it| (own, it)))
        .flat_map(paces)
}

#[test]
fn it_walks_up_a_step_of_its_height_and_no_higher_one() {
    for (own, other, pace) in walkers() {
        for (limit, height) in [(0.3, 0.1), (0.3, 0.28), (0.3, 0.36), (0.6, 0.55), (0.6, 0.7)] {
            let step =
                solid(other, &format!("position = [10, {}, 0]; scale = [20, 2, 9]", height - 1.0));
            let hiker = hiker(own, vec2(-1.13, 0.0), pace, &format!("step_height = {limit}"));
            let end = walk(&[FLOOR, &step, &hiker], 3.0, pace).at("hiker");
            assert_eq!(
                end.x > 1.0,
                height < limit,
                "{own} at {pace} on a {other} of {height}: {end}"
            );
        }
    }
}

#[test]
fn it_climbs_slopes_up_to_its_limit() {
    for (own, other, pace) in walkers() {
        for (limit, degrees) in [(20, 17), (20, 25), (45, 42), (45, 50), (60, 57), (60, 66)] {
            let ramp = solid(other, &format!("rotation = [0, 0, {degrees}]; scale = [60, 0.1, 9]"));
            let hiker = hiker(own, vec2(-1.5, 0.0), pace, &format!("slope_limit = {limit}"));
            let end = walk(&[FLOOR, &ramp, &hiker], 8.0, pace).at("hiker");
            assert_eq!(
                end.x > 1.0,
                degrees < limit,
                "{own} at {pace} on a {other} of {degrees}: {end}"
            );
        }
    }
}

#[test]
fn it_keeps_to_the_ground_down_a_step_within_its_snap() {
    for (own, other, pace) in walkers() {
        for (snap, height) in [(0.4, 0.3), (0.4, 1.5), (0.0, 0.3)] {
            let ledge =
                solid(other, &format!("position = [-10, {}, 0]; scale = [20, 4, 9]", height - 2.0));
            let hiker = hiker(own, vec2(-1.5, height), pace, &format!("ground_snap = {snap:?}"));
            let world = walk(&[FLOOR, &ledge, &hiker], 4.0, pace);
            let in_air = world.get::<Climber>(world.find("hiker")).ticks_in_air;
            assert_eq!(
                in_air == 0,
                height < snap,
                "{own} at {pace} off a {other} of {height}: {in_air}"
            );
        }
    }
}

#[test]
fn a_restored_character_takes_the_same_way() {
    let step = solid("mesh", "position = [1, -0.75, 0]; scale = [2, 2, 9]");
    let hiker = hiker("capsule", vec2(-1.0, 0.0), 5.0, "");
    assert_survives(|| play(&[FLOOR, &step, &hiker]), 60, |_, _| {});
}
