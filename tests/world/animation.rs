//! Clips of models and sprites, bones and parts.

use crate::support::*;
use rekindle::prelude::*;
use rekindle::{Animator, Parts, Socket, Sprite};
use rekindle_model::gltf::sketch::Sketch;
use rekindle_test::{TestSetup, TestWorld};
use serde_json::json;

const HERO: &str = "hero: mesh = { model = 'assets/hero.gltf' }";
const SWORD: &str = "sword: parent = 'hero'; socket = { bone = 'hand' }";

/// A rig in centimetres. In `reach` its hand goes a metre along X in a second, and in `raise` it is at a
/// height of two metres.
fn hero() -> Sketch {
    Sketch::square()
        .with(
            "nodes.1",
            json!({ "name": "armature", "scale": [0.01, 0.01, 0.01], "children": [2] }),
        )
        .with("nodes.2.name", "hand".into())
        .keys("reach", (2, "translation"), "LINEAR", &[0.0, 1.0], &[[0.0; 3], [100.0, 0.0, 0.0]])
        .keys("raise", (2, "translation"), "STEP", &[0.5], &[[0.0, 200.0, 0.0]])
}

fn stage(entities: &[&str]) -> TestWorld {
    TestSetup::new()
        .file("assets/hero.gltf", &hero().to_string())
        .file("assets/broken.gltf", "{")
        .scene(&scene(entities))
}

fn with_hero<R>(world: &mut TestWorld, work: impl FnOnce(&mut Ctx, Entity) -> R) -> R {
    let hero = world.find("hero");
    world.run(|ctx| work(ctx, hero))
}

#[track_caller]
fn assert_near(found: Vec3, expected: Vec3) {
    assert!(found.distance(expected) < 1e-3, "{found} is not {expected}");
}

#[test]
fn a_clip_loops_or_stays_at_its_end_at_any_speed_and_asking_again_does_not_restart_it() {
    for speed in [0.5, 1.0, 3.0, -1.0, -2.0_f32] {
        for is_once in [false, true] {
            let mut world = stage(&[HERO, SWORD]);
            let length = (60.0 / speed.abs()) as u32;
            for tick in 1..=2 * length + 5 {
                with_hero(&mut world, |ctx, hero| {
                    let clip = ctx.animate(hero, "reach").speed(speed);
                    drop(if is_once { clip.once() } else { clip });
                });
                world.step(1);
                let (progress, has_ended) = with_hero(&mut world, |ctx, it| {
                    (ctx.clip_progress(it), ctx.clip_has_ended(it))
                });
                assert_eq!(
                    has_ended,
                    if is_once { tick >= length } else { tick % length == 0 },
                    "{speed} {is_once} {tick}"
                );
                let played = tick as f32 / length as f32 * speed.signum();
                let expected = if is_once {
                    (played + f32::from(speed < 0.0)).clamp(0.0, 1.0)
                } else {
                    played.rem_euclid(1.0)
                };
                assert_near(world.at("sword"), Vec3::X * expected);
                assert!((progress - expected).abs() < 1e-3);
            }
        }
    }
}

#[test]
fn one_clip_fades_into_the_next_also_in_the_middle_of_a_fade() {
    let mut world =
        stage(&[&format!("{HERO}; animator = {{ clip = 'raise', fade = 0.5 }}"), SWORD]);
    assert_near(world.at("sword"), Vec3::Y * 2.0);
    with_hero(&mut world, |ctx, hero| drop(ctx.animate(hero, "reach")));
    world.step(15);
    assert_near(world.at("sword"), vec3(0.125, 1.0, 0.0));
    let mut last = world.at("sword");
    for tick in 0..200 {
        with_hero(&mut world, |ctx, hero| {
            drop(ctx.animate(hero, ["raise", "", "reach"][tick / 7 % 3]).fade(0.4).speed(0.1))
        });
        world.step(1);
        assert!(
            std::mem::replace(&mut last, world.at("sword")).distance(last) < 0.25,
            "a jump in tick {tick}"
        );
    }
    world.set("hero", "Animator", "clip", json!("raise"));
    world.step(30);
    assert_near(world.at("sword"), Vec3::Y * 2.0);
}

#[test]
fn clips_follow_the_time_scale_and_wait_while_their_entity_is_off() {
    let mut world =
        stage(&[&format!("{HERO}; animator = {{ clip = 'reach', speed = 0.5 }}"), SWORD]);
    world.run(|ctx| ctx.set_time_scale(2.0));
    world.step(15);
    with_hero(&mut world, |ctx, hero| ctx.set_active(hero, false));
    world.step(15);
    assert_near(world.at("sword"), Vec3::X * 0.25);
}

#[test]
fn an_item_follows_a_bone_at_its_own_size_until_it_is_let_go() {
    let mut world = stage(&[
        &format!(
            "{HERO}; position = [0, 0, 5]; rotation = [0, 0, 90]; scale = [4, 4, 4]; animator = {{ clip = 'reach' }}"
        ),
        "cup: scale = [2, 2, 2]",
    ]);
    let cup = world.find("cup");
    with_hero(&mut world, |ctx, hero| {
        ctx.attach_to_bone(cup, hero, "hand");
        ctx.edit(cup, |socket: &mut Socket| socket.offset = Vec3::Z);
        ctx.show_part(hero, "square", false);
    });
    world.step(30);
    assert_near(
        with_hero(&mut world, |ctx, hero| ctx.bone(hero, "hand")).unwrap().position,
        vec3(0.0, 2.0, 5.0),
    );
    world.run(|ctx| ctx.detach::<Socket>(cup));
    world.step(10);
    assert_near(world.at("cup"), vec3(0.0, 2.0, 9.0));
    assert_near(world.world_transform(cup).scale, Vec3::splat(2.0));
    assert_eq!(world.component::<Parts>(world.find("hero")).hidden, ["square"]);
    assert_eq!(world.warnings(), [""; 0]);
}

#[test]
fn a_sprite_shows_each_frame_for_as_long_in_either_direction() {
    for (from, to, rate) in [(1, 4, 10), (4, 1, 12), (0, 5, 60), (2, 2, 5_u32)] {
        let clips = format!("{{ run = {{ from = {from}, to = {to}, rate = {rate} }} }}");
        let mut world = play(&[&format!(
            "hero: sprite = {{ grid = [3, 2], clips = {clips} }}; animator = {{ clip = 'run' }}"
        )]);
        let frames: Vec<u32> =
            if from < to { (from..=to).collect() } else { (to..=from).rev().collect() };
        for tick in 0..200 {
            assert_eq!(
                world.component::<Sprite>(world.find("hero")).frame,
                frames[(tick * rate / 60) as usize % frames.len()],
                "{clips} {tick}"
            );
            world.step(1);
        }
    }
}

#[behaviour]
pub struct Dancer;

#[routine]
async fn dance(co: Co<Dancer>) {
    for _ in 0..2 {
        co.play_clip("raise").await;
        co.run(|_, _| info!("raised")).await;
    }
    let me = co
        .run(|_, ctx| {
            ctx.animate(ctx.entity(), "reach").fade(0.3);
            ctx.entity()
        })
        .await;
    for _ in 0..2 {
        co.clip_end(me).await;
        co.run(|_, _| info!("a round")).await;
    }
}

impl Behaviour for Dancer {
    fn start(&mut self, ctx: &mut Ctx) {
        ctx.start_coroutine(dance());
    }
}

#[test]
fn coroutines_await_clips_and_all_of_it_survives_a_reload_a_recovery_and_a_seek() {
    let entities = [
        &format!("{HERO}; {}", script("Dancer", "")),
        &*format!("{SWORD}; emitter = {{ burst = 5 }}"),
        "flame: sprite = { grid = [4, 1], clips = { burn = { to = 3 } } }; animator = { clip = 'burn' }",
    ];
    let log = assert_survives(|| stage(&entities), 190, |_, _| {});
    assert_eq!(log, ["31 raised", "61 raised", "121 a round", "181 a round"]);
}

#[test]
fn a_clip_that_is_cut_short_is_awaited_no_longer() {
    let mut world = stage(&[&format!("{HERO}; {}", script("Dancer", ""))]);
    world.step(5);
    world.set("hero", "Animator", "clip", json!("reach"));
    assert_eq!(world.hear(1), ["6 raised"]);
}

#[test]
fn the_slot_of_a_destroyed_character_keeps_nothing_of_its_clip() {
    let mut world = stage(&[&format!("{HERO}; animator = {{ clip = 'reach' }}"), SWORD]);
    with_hero(&mut world, |ctx, hero| ctx.destroy(hero));
    let heirs = world.run(|ctx| [(); 2].map(|()| ctx.spawn(Shape::Cube, Vec3::ONE)));
    world.step(2);
    assert_eq!(heirs.map(|it| world.position(it)), [Vec3::ONE; 2]);
    assert_eq!(world.game_mut().view(true).animation.layers, []);
}

#[test]
fn each_misuse_warns_once_and_names_the_fix() {
    for (entity, warning) in [
        (format!("{HERO}; animator = {{ clip = 'reech' }}"), "did you mean `reach`?"),
        (format!("{HERO}; animator = {{ clip = 'swim' }}"), "it has `reach`, `raise`"),
        (format!("{HERO}; parts = {{ hidden = ['squar'] }}"), "did you mean `square`?"),
        (
            "hero: animator = { clip = 'run' }".into(),
            "animate the entity that has the model or sprite",
        ),
        ("hero: socket = { bone = 'hand' }".into(), "make it a child of the entity with the model"),
        ("hero: sprite = { frame = 1 }".into(), "past the last of its `grid`"),
        ("hero: sprite = { grid = [0, 1] }".into(), "at least one column"),
        ("hero: sprite = { clips = { a = { rate = -1 } } }".into(), "swap `from` and `to`"),
        ("hero: sprite = { pixels_per_metre = -4 }".into(), "set `flip_x`"),
        ("hero: emitter = { lifetime = 100 }".into(), "end after 60 seconds"),
        (
            "hero: mesh = { model = 'assets/broken.gltf' }; animator = { clip = 'run' }".into(),
            "cannot animate assets/broken.gltf: it is damaged",
        ),
    ] {
        let mut world = stage(&[&entity]);
        world.step(3);
        let [found] = &world.warnings()[..] else { panic!("{entity}: {:?}", world.warnings()) };
        assert_says(found, warning);
    }
    let mut world = stage(&[&format!("{HERO}; animator = {{ clip = 'reach' }}")]);
    let bone = with_hero(&mut world, |ctx, hero| {
        ctx.animate(hero, "swim");
        ctx.emit(hero, 1);
        ctx.bone(hero, "foot")
    });
    assert_eq!((bone, world.warnings().len()), (None, 3));
    assert_eq!(world.component::<Animator>(world.find("hero")).clip, "reach");
}
