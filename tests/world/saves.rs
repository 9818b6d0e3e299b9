//! Saved games: what they refuse, and what timers and references mean in another play.
#![allow(clippy::unwrap_used, unreachable_pub, reason = "tests")]

use rekindle::prelude::*;
use rekindle_model::catalog::MAX_FILE_BYTES;
use rekindle_test::{TestSetup, TestWorld};
use rekindle_world::Effect;
use serde_json::{Value as Json, json};

#[derive(Field, Default)]
pub struct Buff {
    timer: Timer,
    giver: Entity,
}

#[derive(Field, Default)]
pub struct Chain {
    next: Option<Box<Chain>>,
}

#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct Lopsided(#[serde(deserialize_with = "even")] u8);

fn even<'de, D: serde::Deserializer<'de>>(from: D) -> Result<u8, D::Error> {
    let number: u8 = serde::Deserialize::deserialize(from)?;
    number.is_multiple_of(2).then_some(number).ok_or_else(|| serde::de::Error::custom("it is odd"))
}

#[global]
pub struct Slot {
    text: String,
    timer: Timer,
    friend: Entity,
    buffs: BTreeMap<String, Vec<Option<Buff>>>,
    debts: BTreeMap<Entity, u8>,
    maybe: Option<Entity>,
    grid: Vec<u8>,
    rows: Vec<Vec<(bool, Vec2)>>,
    chain: Chain,
    #[field(serde)]
    tree: Json,
    #[field(serde)]
    lopsided: Lopsided,
    #[field(serde)]
    floats: Vec<f32>,
}

/// Its saved table looks like `None`.
#[global]
pub struct Lookalike {
    #[field(default = true)]
    none: bool,
}

#[global(settings)]
pub struct Preferences {
    #[field(default = 1.0)]
    volume: f32,
}

const SCENE: &str = "[[entity]]\nid = 'door'\n";

fn play(scene: &str, save: &str) -> TestWorld {
    TestSetup::new().file(scene, SCENE).file("saves/a.toml", save).load(scene)
}

/// The text that is to be written, if any.
fn save(world: &mut TestWorld, change: impl FnOnce(&mut Slot)) -> Option<String> {
    world.run(|ctx| {
        change(ctx.global_mut());
        ctx.save_game("a");
    });
    let text = |effect| if let Effect::Save { text, .. } = effect { text } else { None };
    world.game_mut().take_effects().into_iter().find_map(text)
}

fn load(world: &mut TestWorld) -> &Slot {
    assert!(world.run(|ctx| ctx.load_game("a")), "{:?}", world.warnings());
    world.global()
}

fn started(world: &mut TestWorld, seconds: f32) -> Timer {
    let mut timer = Timer::default();
    world.run(|ctx| timer.start(ctx, seconds));
    timer
}

fn spawned(world: &mut TestWorld) -> Entity {
    world.run(|ctx| ctx.spawn_empty("spark", Vec3::ZERO))
}

fn buffs(timer: Timer, giver: Entity) -> BTreeMap<String, Vec<Option<Buff>>> {
    [("x".to_owned(), vec![Some(Buff { timer, giver })])].into()
}

fn buff(slot: &Slot) -> &Buff {
    slot.buffs["x"][0].as_ref().unwrap()
}

#[test]
fn what_would_not_load_is_refused_and_the_older_save_stays() {
    type Spoil = fn(&mut Slot);
    let spoilers: [(Spoil, &str); 4] = [
        (|slot| slot.text = "\0".repeat(MAX_FILE_BYTES as usize / 6 + 1), "more than 64 MiB"),
        (|slot| slot.tree = (0..100).fold(json!(1), |it, _| json!([it])), "Slot.tree: it nests"),
        (|slot| slot.lopsided = Lopsided(1), "Slot.lopsided: it does not load"),
        (
            |slot| {
                slot.chain =
                    (0..100).fold(Chain::default(), |it, _| Chain { next: Some(it.into()) })
            },
            "Slot.chain: it nests",
        ),
    ];
    for (spoil, cause) in spoilers {
        let mut world = TestWorld::new();
        assert!(save(&mut world, |slot| slot.text = "older".into()).is_some());
        assert!(save(&mut world, spoil).is_none());
        assert_eq!(load(&mut world).text, "older");
        let [warning] = &world.warnings()[..] else { panic!("{:?}", world.warnings()) };
        assert!(warning.contains("saves/a.toml") && warning.contains(cause), "{warning}");
    }
}

#[test]
fn at_every_depth_a_value_is_refused_or_loads_again() {
    let saved = (55..70).filter(|&depth| {
        let (mut world, tree) = (TestWorld::new(), (0..depth).fold(json!(1), |it, _| json!([it])));
        let Some(text) = save(&mut world, |slot| slot.tree = tree.clone()) else { return false };
        assert_eq!(load(&mut play("scenes/a.toml", &text)).tree, tree);
        true
    });
    assert_eq!(saved.max(), Some(63));
}

#[test]
fn a_timer_keeps_its_time_left() {
    let mut first = TestWorld::new();
    let done = started(&mut first, 3.0);
    first.step(600);
    let running = started(&mut first, 5.0);
    let text = save(&mut first, |it| (it.timer, it.buffs) = (done, buffs(running, Entity::NONE)));
    assert_eq!(buff(load(&mut first)).timer, running);
    first.step(100);
    // Nothing was wrong with its deadline, so its bytes are those that recordings know.
    assert_eq!(load(&mut first).timer, done);

    for mut world in [first, play("scenes/a.toml", &text.unwrap())] {
        let slot = load(&mut world);
        let timers = [slot.timer, buff(slot).timer];
        assert_eq!(world.run(|ctx| timers.map(|it| it.remaining(ctx))), [0.0, 5.0]);
        assert_eq!(world.warnings(), [""; 0]);
    }
}

#[test]
fn a_reference_means_the_same_entity_or_none() {
    let mut first = play("scenes/a.toml", "");
    let (door, sparks) = (first.find("door"), [spawned(&mut first), spawned(&mut first)]);
    let text = save(&mut first, |slot| {
        (slot.friend, slot.maybe) = (door, Some(sparks[0]));
        slot.buffs = buffs(Timer::default(), sparks[1]);
        slot.debts = [(door, 1), (sparks[0], 2), (sparks[1], 2)].into();
    });
    let slot = load(&mut first);
    assert_eq!((slot.friend, slot.maybe, buff(slot).giver), (door, Some(sparks[0]), sparks[1]));

    for scene in ["scenes/a.toml", "scenes/b.toml"] {
        let mut world = play(scene, text.as_ref().unwrap());
        assert_eq!([spawned(&mut world), spawned(&mut world)], sparks);
        let door = if scene == "scenes/a.toml" { door } else { Entity::NONE };
        let slot = load(&mut world);
        assert_eq!((slot.friend, slot.maybe), (door, Some(Entity::NONE)));
        assert_eq!(buff(slot).giver, Entity::NONE);
        assert!(slot.debts.keys().all(|it| [door, Entity::NONE].contains(it)));
        assert!(door == Entity::NONE || slot.debts[&door] == 1);
        let warning =
            "saves/a.toml: Slot.maybe loses a reference: `#1` was spawned in another play";
        assert!(world.warnings().iter().any(|it| it.ends_with(warning)), "{:?}", world.warnings());
    }
}

#[test]
fn a_map_whose_keys_have_died_keeps_its_other_entries() {
    let mut world = play("scenes/a.toml", "");
    let (door, sparks) = (world.find("door"), [spawned(&mut world), spawned(&mut world)]);
    world.run(|ctx| sparks.into_iter().for_each(|spark| ctx.destroy(spark)));
    save(&mut world, |slot| slot.debts = [(door, 1), (sparks[0], 2), (sparks[1], 3)].into());
    assert_eq!(load(&mut world).debts[&door], 1);
}

#[test]
fn a_build_that_lacks_a_field_passes_on_its_meaning() {
    let mut first = TestWorld::new();
    first.step(60);
    let buffs = buffs(started(&mut first, 5.0), spawned(&mut first));
    let text = save(&mut first, |slot| slot.buffs = buffs).unwrap();
    let mut second = play("scenes/a.toml", &text.replace("buffs", "unknown"));
    load(&mut second);
    second.step(200);
    let text = save(&mut second, |_| {}).unwrap();
    assert!(!text.contains("\"#1\""), "{text}");
    let mut third =
        play("scenes/a.toml", &text.replace("buffs", "other").replace("unknown", "buffs"));
    let timer = buff(load(&mut third)).timer;
    assert_eq!(third.run(|ctx| timer.remaining(ctx)), 5.0);
}

#[test]
fn plain_deadlines_and_ids_load_whatever_the_line_ends() {
    let text = "format = 1\n[global.Slot]\ntext = '''\na\nb'''\ntimer = 2.0\nfriend = 'door'\nmaybe = '#1'\n";
    let mut world = play("scenes/a.toml", &text.replace('\n', "\r\n"));
    let (door, timer, _) = (world.find("door"), started(&mut world, 2.0), spawned(&mut world));
    let slot = load(&mut world);
    assert_eq!((slot.text.as_str(), slot.timer), ("a\nb", timer));
    assert_eq!((slot.friend, slot.maybe), (door, Some(Entity::NONE)));
}

#[test]
fn line_ends_and_infinities_come_back_as_they_were() {
    let values = ("a\r\nb\n".to_owned(), vec![0.1, f32::NEG_INFINITY]);
    let text = save(&mut TestWorld::new(), |it| (it.text, it.floats) = values.clone()).unwrap();
    let mut world = play("scenes/a.toml", &text.replace('\n', "\r\n"));
    let slot = load(&mut world);
    assert_eq!((slot.text.clone(), slot.floats.clone()), values);
    assert!(world.global::<Lookalike>().none);
}

#[test]
fn large_lists_are_saved_as_blocks_and_smaller_ones_as_people_write_them() {
    for (count, is_packed) in
        [(0, false), (255, false), (256, false), (3000, false), (70_000, true)]
    {
        let grid: Vec<u8> = (0..count).map(|it| (it % 253) as u8).collect();
        let rows = vec![vec![(true, vec2(0.1, -2.0)); count / 10]; 3];
        let fill = |slot: &mut Slot| (slot.grid, slot.rows) = (grid.clone(), rows.clone());
        let text = save(&mut play("scenes/a.toml", ""), fill).unwrap();
        assert_eq!(text.matches("packed-list-of").count(), if is_packed { 4 } else { 0 });
        let mut world = play("scenes/a.toml", &text);
        assert!(world.run(|ctx| ctx.load_game("a")));
        assert_eq!((&world.global::<Slot>().grid, &world.global::<Slot>().rows), (&grid, &rows));
    }
}

#[test]
fn a_block_reads_as_its_list_and_a_damaged_one_is_refused() {
    let load = |block: &str| {
        let mut world =
            play("scenes/a.toml", &format!("format = 1\n[global.Slot]\ngrid = {{ {block} }}\n"));
        (world.run(|ctx| ctx.load_game("a")), world.global::<Slot>().grid.clone(), world.warnings())
    };
    assert_eq!(load("packed-list-of = 'u8', base64 = 'AQID'"), (true, vec![1, 2, 3], vec![]));
    assert_eq!(load("packed-list-of = 'i16', base64 = 'AQAFAA=='"), (true, vec![1, 5], vec![]));
    for (of, bytes) in [
        ("'u8'", "A?"),
        ("'u16'", "AQID"),
        ("'u7'", "AQID"),
        ("[]", ""),
        ("'bool'", "Ag=="),
        ("'A|B|'", "AgAAAA=="),
    ] {
        let (is_loaded, _, warnings) = load(&format!("packed-list-of = {of}, base64 = '{bytes}'"));
        assert!(
            !is_loaded
                && warnings[0].ends_with("saves/a.toml:3: the packed list in Slot.grid is damaged"),
            "{warnings:?}"
        );
    }
}

fn written(world: &mut TestWorld) -> Vec<(String, Option<String>)> {
    let file = |it| if let Effect::Save { path, text } = it { Some((path, text)) } else { None };
    world.game_mut().take_effects().into_iter().filter_map(file).collect()
}

#[test]
fn slots_are_listed_and_deleted_as_a_model_says() {
    let mut world = play("scenes/a.toml", "format = 1");
    let mut model = std::collections::BTreeSet::from(["a"]);
    for turn in 0..60usize {
        let slot = ["a", "b", "ü-1"][turn * turn / 5 % 3];
        if turn % 4 < 2 {
            world.run(|ctx| ctx.delete_saved_game(slot));
            model.remove(slot);
        } else {
            world.run(|ctx| (ctx.save_game(slot), ctx.save_settings()));
            model.insert(slot);
        }
        let (path, text) = written(&mut world).remove(0);
        assert_eq!((path, text.is_some()), (format!("saves/{slot}.toml"), model.contains(slot)));
        world.reload();
        assert_eq!(world.run(|ctx| ctx.saved_games()), Vec::from_iter(model.iter().copied()));
        let found = world.run(|ctx| [ctx.has_saved_game(slot), ctx.load_game(slot)]);
        assert_eq!(found, [model.contains(slot); 2]);
    }
    assert_eq!(world.warnings(), [""; 0]);
    world.run(|ctx| ctx.delete_saved_game("../scenes/a"));
    assert!(written(&mut world).is_empty() && world.warnings()[0].contains("cannot name"));
}

#[test]
fn settings_outlast_a_loaded_game_and_come_back_at_the_next_start() {
    let mut world = play("scenes/a.toml", "format = 1\n[global.Preferences]\nvolume = 0.1");
    world.run(|ctx| {
        ctx.global_mut::<Preferences>().volume = 0.5;
        assert!(ctx.load_game("a"));
        (ctx.save_settings(), ctx.save_game("a"))
    });
    assert_eq!(world.global::<Preferences>().volume, 0.5);
    let [(path, settings), (_, game)] = written(&mut world).try_into().unwrap();
    assert!(!game.unwrap().contains("Preferences"));

    let start = |text: &str| TestSetup::new().file(&path, text).scene(SCENE);
    assert_eq!(start(&settings.unwrap()).global::<Preferences>().volume, 0.5);
    let damaged = start("format = 1\n[global");
    assert_eq!(damaged.global::<Preferences>().volume, 1.0);
    assert!(damaged.warnings()[0].contains("saves/player.settings.toml:2"));
}
