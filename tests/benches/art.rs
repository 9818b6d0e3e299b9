//! What animation and particles cost, drawing aside: `cargo bench --bench art`.

#![allow(
    clippy::unwrap_used,
    unreachable_pub,
    dead_code,
    unused_imports,
    reason = "it borrows the tests' support"
)]

#[path = "speed/report.rs"]
mod report;
#[path = "../support/mod.rs"]
mod support;

use rekindle::prelude::*;
use rekindle_model::gltf::sketch::Sketch;
use rekindle_model::snapshot::Snapshot;
use rekindle_model::snapshot_update::SnapshotUpdate;
use rekindle_player::render::{Renderer, headless_device};
use rekindle_test::TestSetup;
use report::Samples;
use serde_json::json;
use support::*;

const CHARACTERS: usize = 200;
/// As many as a rig from Mixamo has, with its fingers.
const BONES: usize = 65;
const KEYS: usize = 31;
const WARM_UP: usize = 120;
const FRAMES: usize = 600;
const HISTORY_BUDGET_MIB: f64 = 256.0;

/// Changes its clip every two seconds, with a fade of a quarter second, and walks in a circle.
#[behaviour]
pub struct Wanderer {
    pub phase: u64,
    pub has_clips: bool,
}

impl Behaviour for Wanderer {
    fn update(&mut self, ctx: &mut Ctx, dt: f32) {
        if self.has_clips {
            let clip = ["walk", "run"][((ctx.frame() + self.phase) / 120 % 2) as usize];
            ctx.animate(ctx.entity(), clip).fade(0.25);
        }
        ctx.transform_mut().rotate_y(dt);
        ctx.translate(ctx.transform().forward() * dt);
    }
}

/// As Blender writes one: each bone has keys for its position and scale too, which never change.
fn character() -> String {
    let times: [f32; KEYS] = std::array::from_fn(|it| it as f32 / 30.0);
    let mut sketch = Sketch::square();
    for bone in 1..=BONES {
        let children =
            Vec::from_iter([2 * bone, 2 * bone + 1].into_iter().filter(|&it| it <= BONES));
        sketch = sketch.with(&format!("nodes.{bone}"), json!({ "name": format!("bone {bone}"), "children": children, "translation": [0, 0.1, 0] }));
        for (clip, swing) in [("walk", 0.4), ("run", 0.9)] {
            let turns = times.map(|it| {
                Quat::from_rotation_x(swing * (it * std::f32::consts::TAU + bone as f32).sin())
                    .to_array()
            });
            sketch = sketch
                .keys(clip, (bone, "translation"), "LINEAR", &times, &[[0.0, 0.1, 0.0]; KEYS])
                .keys(clip, (bone, "rotation"), "LINEAR", &times, &turns)
                .keys(clip, (bone, "scale"), "LINEAR", &times, &[[1.0; 3]; KEYS]);
        }
    }
    sketch.skinned(&Vec::from_iter(1..=BONES)).to_string()
}

fn crowd(count: usize, keys: &str) -> String {
    let has_clips = keys.contains("model");
    let entity = |n| {
        format!(
            "[[entity]]\nid = 'e{n}'\nposition = [{n}, 0, 0]\n{keys}\n\
        script = [{{ behaviour = 'Wanderer', fields = {{ phase = {n}, has_clips = {has_clips} }} }}]\n"
        )
    };
    (0..count).map(entity).collect::<String>()
        + "[[entity]]\nid = 'eye'\nrotation = [-20, 30, 0]\ncamera = {}\n"
}

/// A frame is a tick, its view in and out of bytes, and all that the renderer does before it draws.
fn frames(scene: &str) -> Samples {
    let (folder, model) = (Project::empty(), character());
    folder.write("assets/a.gltf", &model);
    let mut world = TestSetup::new().file("assets/a.gltf", &model).scene(scene);
    let (device, queue) = headless_device().unwrap();
    let mut renderer = Renderer::new(&device, &queue);
    let mut snapshot = world.game_mut().view(true).apply(Snapshot::default());
    renderer.read_from(&folder.root);
    renderer.wait_for_files(&snapshot);
    let (shot, mut samples) = (renderer.game_shot(&snapshot), Samples::new("ms"));
    world.step(WARM_UP as u64);
    for _ in 0..FRAMES {
        samples.time(|| {
            world.step(1);
            let bytes = postcard::to_stdvec(&world.game_mut().view(false)).unwrap();
            snapshot = postcard::from_bytes::<SnapshotUpdate>(&bytes)
                .unwrap()
                .apply(std::mem::take(&mut snapshot));
            renderer.prepare(&snapshot.interpolated(0.5), &shot);
        });
    }
    assert_eq!((world.warnings(), renderer.take_complaints()), (vec![], vec![]));
    samples
}

/// The hero runs in a circle and jumps twice a second, with a stick that moves in every tick.
fn history_of_the_platformer() -> Samples {
    let project = Project::sample("platformer");
    let mut game = project.play_paused();
    for frame in 0..10 * 60 * 60 {
        let way = Vec2::from_angle(frame as f32 / 15.0);
        game.send("input", json!({ "control": "PadLeftStick", "value": [way.x, way.y] }));
        if frame % 15 == 0 {
            game.input("Space", frame % 30 == 0);
        }
        game.step(1);
        game.unread.clear();
    }
    let (status, mut samples) = (game.ask("status"), Samples::new("MiB"));
    assert_eq!(status["history"]["first"], 0);
    samples.push(status["history_bytes"].as_f64().unwrap() / f64::from(1 << 20));
    samples
}

fn main() {
    report::heading();
    let characters = crowd(CHARACTERS, "mesh = { model = 'assets/a.gltf' }");
    report::under("200 characters of 65 bones", &frames(&characters), 2.0);
    let sword =
        |n| format!("[[entity]]\nid = 's{n}'\nparent = 'e{n}'\nsocket = {{ bone = 'bone 40' }}\n");
    report::under(
        "The same, each with a socket",
        &frames(&(characters + &(0..CHARACTERS).map(sword).collect::<String>())),
        2.0,
    );
    for (count, blend) in [(1, "alpha"), (100, "alpha"), (100, "add")] {
        let emitter = format!(
            "emitter = {{ rate = {}, variety = 0, gravity = [0, -3, 0], blend = '{blend}' }}",
            20_000 / count
        );
        report::under(
            &format!("20,000 particles, `{blend}`, from {count} moving"),
            &frames(&crowd(count, &emitter)),
            1.0,
        );
    }
    report::under(
        "The history of ten minutes of the platformer",
        &history_of_the_platformer(),
        HISTORY_BUDGET_MIB,
    );
}
