//! One enter and one exit for each touch.

use super::course::*;
use crate::support::*;
use rekindle::prelude::*;
use rekindle_test::TestWorld;

const BULLET: &str = "collider = { trigger = true }; body = { kind = 'kinematic' }";

fn counts(world: &TestWorld, id: &str) -> [u32; 2] {
    world.get::<TouchCount>(world.find(id)).counts()
}

#[test]
fn what_walks_or_flies_into_a_wall_enters_once() {
    let wall = format!("wall: position = [1, 0, 0]; scale = [1, 9, 9]; collider = {{}}; {COUNTS}");
    let mut course = Course::default();
    for (shape, height) in SHAPES {
        for speed in [0.5, 5.0, 40.0] {
            for start in (0..6).map(|it| vec3(-0.1 - it as f32 * 0.0137, height, 0.0)) {
                let hero = hiker(shape, start, &format!("walk = [{speed}, 0, 1]"));
                course.add(&[&format!("{GROUND}; {COUNTS}"), &wall, &hero], |lane| {
                    assert_eq!([lane.counts("wall"), lane.counts("ground")], [[1, 0]; 2]);
                });
                for bounce in [0, 1] {
                    let ball = format!(
                        "ball: position = {start}; collider = {{ shape = '{shape}', bounce = {bounce} }}; \
                         body = {{ gravity_scale = 0, velocity = [{speed}, 0, 0] }}; {COUNTS}"
                    );
                    course.add(&[&wall, &ball], move |lane| {
                        // Whether it has come away is the solver's affair.
                        let way = (lane.rotation("ball").inverse() * Vec3::X).abs();
                        let width = match shape {
                            "box" => way.element_sum(),
                            "capsule" => 1.0 + way.y,
                            _ => 1.0,
                        };
                        let exits = u32::from(0.5 - lane.at("ball").x - width / 2.0 > 0.025);
                        assert!(bounce == 0 || exits == 1, "it bounces");
                        assert_eq!([lane.counts("wall"), lane.counts("ball")], [[1, exits]; 2]);
                    });
                }
            }
        }
    }
    course.run(36);
}

#[test]
fn what_is_dropped_lands_once_and_falls_asleep() {
    let mut course = Course::default();
    for (shape, height) in SHAPES {
        for drop in [0.0, 0.017, 0.3, 1.0, 1.37, 2.5, 4.0] {
            let at = Vec3::Y * (height - 0.01 + drop);
            let load =
                format!("load: position = {at}; collider = {{ shape = '{shape}' }}; body = {{}}");
            course.add(&[&format!("{GROUND}; {COUNTS}"), &load], |lane| {
                assert_eq!(
                    (lane.counts("ground"), lane.body("load").velocity),
                    ([1, 0], Vec3::ZERO)
                );
            });
        }
    }
    course.run(130);
}

#[test]
fn a_graze_and_each_hop_are_touches_of_their_own() {
    let mut course = Course::default();
    for (shape, height) in SHAPES {
        let start = Vec3::Y * height;
        // A box would stop at the post.
        for speed in [3, 11, 19].into_iter().filter(|_| shape != "box") {
            let post = format!(
                "post: position = [1.3, 0.6, 0.9]; collider = {{ shape = 'sphere' }}; {COUNTS}"
            );
            let hero = hiker(shape, start, &format!("walk = [{speed}, 0, 0]"));
            course.add(&[GROUND, &post, &hero], |lane| assert_eq!(lane.counts("post"), [1, 1]));
        }
        // A hop at 2 m/s takes 24 ticks.
        course.add(&[&format!("{GROUND}; {COUNTS}"), &hiker(shape, start, "jump = 2")], |lane| {
            assert_eq!(lane.counts("ground"), [3, 3]);
        });
    }
    course.run(60);
}

#[test]
fn a_bullet_that_switches_itself_off_hits_one_target() {
    let targets = ["a", "b"].map(|id| format!("{id}: collider = {{}}; {COUNTS}"));
    let bullet = format!("bullet: {BULLET}; {}", script("TouchCount", "switches_off = true"));
    let entities = [&*bullet, &targets[0], &targets[1]];
    let mut world = play(&entities);
    for shots in 1..=3 {
        world.step(3);
        let all = ["bullet", "a", "b"].map(|id| counts(&world, id));
        assert_eq!(all, [[shots; 2], [shots; 2], [0; 2]]);
        let bullet = world.find("bullet");
        world.run(|ctx| ctx.set_active(bullet, true));
    }
    assert_reloading_changes_nothing(&scene(&entities), 4);
}

/// Switches `bullet` off and on again, in the ticks given.
#[behaviour]
pub struct Recycler {
    pub off_at: u64,
    pub on_at: u64,
    pub is_late: bool,
}

impl Recycler {
    fn switch(&self, ctx: &mut Ctx) {
        let bullet = ctx.find("bullet").unwrap();
        for (frame, is_on) in [(self.off_at, false), (self.on_at, true)] {
            if ctx.frame() == frame {
                ctx.set_active(bullet, is_on);
            }
        }
    }
}

impl Behaviour for Recycler {
    fn update(&mut self, ctx: &mut Ctx, _: f32) {
        if !self.is_late {
            self.switch(ctx);
        }
    }

    fn late_update(&mut self, ctx: &mut Ctx, _: f32) {
        if self.is_late {
            self.switch(ctx);
        }
    }
}

#[test]
fn off_and_on_again_is_an_exit_and_an_enter() {
    for (on_at, is_late) in [(3, false), (3, true), (4, false), (5, true)] {
        let fields = format!("off_at = 3, on_at = {on_at}, is_late = {is_late}");
        let text = scene(&[
            &format!("pool: {}", script("Recycler", &fields)),
            &format!("target: collider = {{}}; {COUNTS}"),
            &format!("bullet: {BULLET}; {COUNTS}"),
        ]);
        let mut world = TestWorld::from_scene(&text);
        world.step(8);
        assert_eq!(["bullet", "target"].map(|id| counts(&world, id)), [[2, 1]; 2], "{fields}");
        assert_reloading_changes_nothing(&text, 8);
    }
}
