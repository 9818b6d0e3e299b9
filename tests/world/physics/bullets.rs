//! Fast bodies and thin walls.

use crate::support::*;
use rekindle::prelude::*;

/// Notes where it first met something, and stays there unless physics has stopped it.
#[behaviour]
pub struct Slug {
    /// Metres per second that code moves it by.
    pub pace: f32,
    met_at: Option<f32>,
}

impl Behaviour for Slug {
    fn update(&mut self, ctx: &mut Ctx, dt: f32) {
        ctx.translate(Vec3::X * self.pace * dt);
    }

    fn collision_enter(&mut self, ctx: &mut Ctx, _: Collision) {
        self.met_at.get_or_insert(ctx.world_position().x);
        self.pace = 0.0;
        ctx.set_velocity(ctx.entity(), Vec3::ZERO);
    }
}

const WALLS: [&str; 4] = [
    "collider = {}",
    "collider = { trigger = true }",
    "collider = {}; body = { kind = 'kinematic' }",
    "mesh = { shape = 'cube' }; collider = { shape = 'mesh' }",
];

/// Each with `{}` for its speed.
const BULLETS: [&str; 4] = [
    "body = { gravity_scale = 0, velocity = [{}, 0, 0] }; script = [{ behaviour = 'Slug' }]",
    "body = { kind = 'kinematic', velocity = [{}, 0, 0] }; script = [{ behaviour = 'Slug' }]",
    "body = { kind = 'kinematic', continuous = true }; script = [{ behaviour = 'Slug', fields = { pace = {} } }]",
    "body = { gravity_scale = 0, mass = 0.01, velocity = [{}, 0, 0], spin = [9, 9, 9] }; script = [{ behaviour = 'Slug' }]",
];

/// One bullet for each speed from 20 to 200 m/s, each in its own lane.
fn range(wall: &str, bullet: &str, collider: &str, start: f32) -> String {
    let lane = |lane: u32| {
        let keys = bullet.replace("{}", &format!("{}.0", 20 + lane * 10));
        format!(
            "b{lane}: position = [{start}, {lane}, 0]; scale = [0.1, 0.1, 0.1]; collider = {{ {collider} }}; {keys}"
        )
    };
    let entities =
        Vec::from_iter((0..19).map(lane).chain([format!("wall: scale = [0.05, 60, 60]; {wall}")]));
    scene(&Vec::from_iter(entities.iter().map(String::as_str)))
}

#[test]
fn no_bullet_from_20_to_200_metres_a_second_crosses_a_wall_of_5_centimetres() {
    for (wall, bullet) in WALLS.into_iter().flat_map(|wall| BULLETS.map(|it| (wall, it))) {
        let is_led_through_air = wall.contains("trigger") && bullet.contains("pace");
        for collider in ["shape = 'sphere'", "shape = 'box'", "shape = 'capsule', trigger = true"] {
            for start in [-0.3, -1.0, -2.71, -4.13] {
                let mut world =
                    rekindle_test::TestWorld::from_scene(&range(wall, bullet, collider, start));
                world.step(20);
                for id in (0..19).map(|lane| format!("b{lane}")) {
                    let (met_at, end) =
                        (world.get::<Slug>(world.find(&id)).met_at, world.at(&id).x);
                    // One that moves less than its own length in a tick is met once it overlaps.
                    let is_stopped = met_at.is_some_and(|x| (-0.5..0.025).contains(&x))
                        && (end < 0.025 || is_led_through_air);
                    assert!(
                        is_stopped,
                        "{id} from {start}: {met_at:?}, {end}\n{wall}\n{bullet}\n{collider}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_restored_bullet_meets_its_wall_in_the_same_place() {
    for bullet in BULLETS {
        assert_reloading_changes_nothing(&range(WALLS[3], bullet, "shape = 'sphere'", -3.0), 12);
    }
}
