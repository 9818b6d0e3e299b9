//! How the camera hears sounds with a pitch, a place or a channel.

use crate::support::*;
use rekindle::prelude::*;
use rekindle_test::{TestSetup, TestWorld};

const HUM: &str = "assets/hum.wav";

#[behaviour]
pub struct Humming;

impl Behaviour for Humming {
    fn start(&mut self, ctx: &mut Ctx) {
        ctx.sound(HUM).from(ctx.entity()).reach(20.0).pitch(1.5).repeat();
        ctx.sound("assets/theme.mp3").music().volume(0.5).repeat();
    }
}

fn stage(camera: &str) -> TestWorld {
    let entities = [
        &format!("ear: position = [0, 0, 10]; {camera}"),
        &*format!("bee: {}", script("Humming", "")),
    ];
    TestSetup::new().file(HUM, "").file("assets/theme.mp3", "").scene(&scene(&entities))
}

/// The volume, pitch and pan of each loop, in hundredths.
fn loops(world: &TestWorld) -> Vec<[i32; 3]> {
    let cues = world.game().overlay().loops.iter().map(|(_, it)| [it.volume, it.pitch, it.pan]);
    cues.map(|it| it.map(|part| (part * 100.0).round() as i32)).collect()
}

#[test]
fn a_loop_fades_with_its_distance_and_comes_from_its_side_of_the_camera() {
    for (camera, place, expected) in [
        ("camera = {}", vec3(0.0, 0.0, 0.0), [50, 150, 0]),
        ("camera = {}", vec3(5.0, 0.0, 10.0), [75, 150, 80]),
        ("camera = {}; rotation = [0, 180, 0]", vec3(5.0, 0.0, 10.0), [75, 150, -80]),
        ("camera = {}", vec3(0.0, 30.0, 0.0), [0, 150, 0]),
        ("camera = {}", Vec3::NAN, [0, 150, 0]),
        ("camera = { projection = 'orthographic' }", vec3(-5.0, 0.0, 0.0), [75, 150, -40]),
        ("tags = []", vec3(0.0, 0.0, -2.0), [90, 150, 0]),
    ] {
        let mut world = stage(camera);
        let bee = world.find("bee");
        world.run(|ctx| ctx.teleport(bee, place));
        assert_eq!(loops(&world), [expected, [50, 100, 0]], "{camera} {place}");
    }
}

#[test]
fn music_and_effects_have_their_own_volumes_which_survive_restoring() {
    let turn_down = |ctx: &mut Ctx| {
        ctx.set_volume(0.5);
        ctx.set_music_volume(0.4);
        ctx.set_effects_volume(2.0);
    };
    let mut world = stage("camera = {}");
    world.run(turn_down);
    assert_eq!(loops(&world), [[50, 150, 0], [10, 100, 0]]);
    world.run(|ctx| {
        ctx.set_music_volume(f32::NAN);
        ctx.sound(HUM).pitch(0.0).play();
    });
    assert_eq!(
        (world.run(|ctx| (ctx.music_volume(), ctx.effects_volume())), world.warnings().len()),
        ((0.4, 2.0), 2)
    );
    assert_survives(
        || stage("camera = {}; body = {}"),
        9,
        |world, tick| {
            if tick == 2 {
                world.run(turn_down)
            }
        },
    );
}
