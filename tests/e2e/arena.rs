//! The arena shooter, played by script.

use crate::assert_says;
use crate::support::*;
use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::{Value as Json, json};
use std::collections::BTreeSet;
use std::process::Command;

const NOTHING: [Json; 0] = [];

fn score(game: &mut Server, field: &str) -> Json {
    game.get_of("#globals", "Score", field)
}

fn health(game: &mut Server) -> Json {
    game.get_of("player", "Health", "amount")
}

/// Points the right stick at the nearest enemy, or lets it go.
fn aim(game: &mut Server, world: &Json) {
    let entities = world["entities"].as_array().unwrap();
    let flat = |entity: &Json| [0, 2].map(|axis| entity["position"][axis].as_f64().unwrap());
    let [own_x, own_z] = flat(entities.iter().find(|it| it["id"] == "player").unwrap());
    let enemies = entities.iter().filter(|it| it["collider"]["layer"] == "enemy");
    let ways = enemies.map(flat).map(|[x, z]| [x - own_x, own_z - z]);
    let nearest = ways.min_by(|a, b| a[0].hypot(a[1]).total_cmp(&b[0].hypot(b[1])));
    game.input(
        "PadRightStick",
        nearest.map_or([0.0; 2], |[x, y]| [x / x.hypot(y), y / x.hypot(y)]),
    );
}

/// As `assert_eq`, but it names the first place that differs instead of printing two worlds.
fn assert_same(left: &Json, right: &Json, path: &str) {
    match (left, right) {
        _ if left == right => return,
        (Json::Array(left), Json::Array(right)) => {
            (0..).zip(left.iter().zip(right)).for_each(|(index, (left, right))| {
                assert_same(left, right, &format!("{path}[{index}]"))
            })
        }
        (Json::Object(left), _) => left
            .iter()
            .for_each(|(key, left)| assert_same(left, &right[key], &format!("{path}.{key}"))),
        _ => {}
    }
    panic!("{path} is {left}, and then {right}");
}

/// Starts a new game on one wave of these commands.
fn play_script(project: &Project, game: &mut Server, commands: &str) {
    game.ask("stop");
    project.write("assets/arena.waves", &format!("wave 1:\n{commands}\nwait(999)\nend wave"));
    game.play_paused();
}

#[test]
fn a_player_clears_a_wave_dies_keeps_the_best_score_and_plays_again() {
    let project = Project::sample("arena");
    let game = &mut project.play_paused();
    game.step(1);
    assert!(game.shows("Wave 1"));
    game.step_until(4, |game| {
        let world = game.ask("entities");
        aim(game, &world);
        game.shows("Wave 2")
    });
    assert_eq!(score(game, "points"), 100, "ten grunts");
    let sounds = game.drain("sound");
    let count = |name: &str| sounds.iter().filter(|it| it["path"] == name).count();
    assert_eq!(count("assets/sounds/burst.wav"), 10);
    assert!(count("assets/sounds/shot.wav") >= 20, "each takes two bullets");

    game.input("PadRightStick", [0.0, 0.0]);
    game.step_until(30, |game| game.shows("Game over"));
    let points = score(game, "points");
    assert_eq!([health(game), score(game, "best")], [json!(0.0), points.clone()]);
    game.click_hud("Play again");
    game.step(1);
    assert_eq!([health(game), score(game, "points")], [json!(100.0), json!(0)]);
    assert!(game.shows("Wave 1") && !game.shows("Game over") && game.named("Grunt").is_empty());

    game.ask("stop");
    game.play_paused();
    assert_eq!(score(game, "best"), points, "from {}", project.read("saves/arena.toml"));
    assert_eq!(game.complaints(), NOTHING);
}

#[test]
fn the_pause_menu_remembers_its_volume_fires_no_gun_rewinds_and_quits() {
    let project = Project::sample("arena");
    let game = &mut project.play_paused();
    let volume = |game: &mut Server| game.get_of("#globals", "Options", "volume");
    for control in ["PadStart", "PadDown", "PadLeft", "PadLeft"] {
        game.tap(control);
        game.step(2);
    }
    let (frame, paused) = (game.ask("status")["frame"].as_u64().unwrap(), game.ask("overlay"));
    game.click_hud("Resume");
    game.step(20);
    assert!(!game.shows("Paused") && game.named("Bullet").is_empty());
    game.seek(frame);
    assert_eq!(game.ask("overlay"), paused);
    game.seek(1);
    assert_eq!(volume(game), 1.0);

    game.ask("stop");
    game.play_paused();
    assert_eq!(volume(game), 0.9, "from {}", project.read("saves/player.settings.toml"));
    game.drain("sound");
    game.tap("MouseLeft");
    game.step(1);
    let loudness = game.drain("sound")[0]["volume"].as_f64().unwrap();
    assert!((loudness - 0.3 * 0.9).abs() < 1e-6, "{loudness}");
    game.tap("Escape");
    game.step(2);
    game.click_hud("Quit");
    game.take(|it| it["method"] == "quit");
    assert_eq!(game.complaints(), NOTHING);
}

#[test]
fn keys_and_mouse_power_ups_enemies_and_the_message_examples_do_as_they_say() {
    let project = Project::sample("arena");
    let game = &mut project.play_paused();
    let tell = |game: &mut Server, topic: &str, payload: Json| {
        game.call("send", json!({"entity": "player", "topic": topic, "payload": payload}));
    };

    // The wall stops the ship, which leaves a breadcrumb every 0.4 m on the way.
    play_script(&project, game, "");
    game.input("W", true);
    let mut crumbs = BTreeSet::new();
    for _ in 0..9 {
        game.step(10);
        crumbs.extend(game.named("Trail").iter().map(|it| it["id"].to_string()));
    }
    let [x, _, z] = game.position_of("player");
    assert!(x.abs() < 0.01 && (z + 7.55).abs() < 0.05, "{x}, {z}");
    assert!((18..=19).contains(&crumbs.len()), "{crumbs:?}");

    // Health stays in its bounds, and announces death once: that is one burst of sparks.
    let changes = [
        ("decrease", json!(30), 70.0),
        ("decrease", json!(-5), 70.0),
        ("increase", json!(10), 80.0),
        ("increase", json!(500), 100.0),
        ("decrease", json!(99), 1.0),
        ("refill", Json::Null, 100.0),
    ];
    for (topic, payload, amount) in changes {
        tell(game, topic, payload);
        game.step(1);
        assert_eq!(health(game), amount, "after {topic}");
    }
    game.step(60);
    tell(game, "die", Json::Null);
    tell(game, "increase", json!(10));
    tell(game, "decrease", json!(50));
    tell(game, "die", Json::Null);
    game.step(3);
    assert_eq!((health(game), game.named("Spark").len()), (json!(0.0), 40));

    // The gun follows the pointer, and a spread makes three bullets of one.
    play_script(&project, game, "spawn power up(2, 0, Spread)");
    game.input("Pointer", [0.9, 0.5]);
    game.input("D", true);
    game.step(20);
    game.tap("MouseLeft");
    game.step(11);
    let bullets = game.named("Bullet");
    assert_eq!((bullets.len(), game.named("Spread").len()), (3, 0));
    assert!(bullets.iter().all(|it| it["position"][0].as_f64().unwrap() > 4.0), "{bullets:#?}");
    game.step(60);
    assert_eq!(game.named("Bullet"), NOTHING, "they end at the wall");

    // A sniper hits from afar, and two bombs break a brute into three grunts.
    play_script(&project, game, "spawn enemy(0, 7, Green)");
    game.step_until(10, |game| health(game) != 100.0);
    assert_eq!(health(game), 88.0);
    let bombs = "spawn enemy(12, 0, Purple) wait(1) loop(2) { spawn power up(0, 3, Bomb) }";
    play_script(&project, game, bombs);
    game.step(120);
    game.input("W", true);
    game.step(30);
    assert_eq!((score(game, "points"), game.named("Grunt").len()), (json!(50), 3));
    assert_eq!(game.complaints(), NOTHING);
}

#[test]
fn restoring_at_every_tick_gives_the_same_world_as_never_stopping() {
    let project = Project::sample("arena");
    // A crowded start, to have everything happen within a few hundred ticks.
    let crowd = "wave 1: loop(9) { loop(random(1, 2)) { spawn enemy(random(-3, 3), 3, Red) }\n\
                 spawn enemy(-4, 0, Yellow) spawn enemy(6, 0, Green) wait(random(0, 0.2)) } end wave";
    project.write("assets/arena.waves", crowd);
    // A death would leave a saved game for the second play.
    project.replace("src/health.rs", "default = 100.0", "default = 1000.0");
    let game = &mut project.open();
    project.replace("src/lib.rs", "mod arena;", "mod arena; // The same logic.");
    game.reloaded();

    let mut play = |is_restored: bool| {
        game.call("play", json!({"paused": true, "seed": 7}));
        let mut looks = Vec::new();
        for tick in 1..=200 {
            match tick {
                20 | 150 => game.input("A", tick == 20),
                60 | 170 => game.input("D", tick == 60),
                _ => {}
            }
            game.step(1);
            if is_restored {
                game.ask("revert_build");
                game.reloaded();
            }
            // A difference would last, so a look now and then will do.
            if tick % 10 == 0 {
                let world = game.ask("entities");
                aim(game, &world);
                looks.push(json!([world, game.ask("overlay"), game.drain("sound")]));
            }
        }
        let (points, health) = (score(game, "points"), health(game));
        assert!(points != 0 && health != 1000.0, "blows are traded: {points}, {health}");
        assert_eq!(game.get_of("game", "Spawner", "waves.cursor.loops[0].rounds"), 9);
        game.ask("stop");
        looks
    };
    let (straight, restored) = (play(false), play(true));
    for (straight, (restored, look)) in straight.iter().zip(restored.iter().zip(1..)) {
        assert_same(straight, restored, &format!("tick {}", 10 * look));
    }
    assert_eq!(game.complaints(), NOTHING);
}

#[test]
fn any_tick_of_ten_minutes_with_five_reloads_is_shown_as_it_was() {
    const TICKS: u64 = 10 * 60 * 60;
    let changes = [
        ("src/arena/enemy.rs", "self.age * 4.0", "self.age * 3.0"),
        ("src/arena/bullet.rs", "default = 10.0", "default = 15.0"),
        ("src/arena/player.rs", "    aims_by_stick: bool,", "aims_by_stick: bool, added: Vec3,"),
        ("src/arena/enemy.rs", "    next_bite: Timer,", "next_bite: Timer, pub rank: u8,"),
        ("src/arena/player.rs", " added: Vec3,", ""),
    ];
    let project = Project::sample("arena");
    project.replace("src/health.rs", "default = 100.0", "default = 1e6");
    let game = &mut project.play_paused();
    let mut dice = TestRng::deterministic_rng(RngAlgorithm::ChaCha);

    let (mut frame, mut reloads, mut seen) = (0, 0, Vec::new());
    while frame < TICKS {
        frame = game.step(dice.random_range(1..150))["frame"].as_u64().unwrap();
        let world = game.ask("entities");
        aim(game, &world);
        game.input("PadLeftStick", [dice.random_range(-1.0..1.0), dice.random_range(-1.0..1.0)]);
        let reloads_here = frame * 6 / TICKS > reloads && reloads < 5;
        if reloads_here || dice.random_ratio(1, 10) {
            seen.push((dice.random::<u32>(), frame, world));
        }
        if reloads_here {
            let (file, old, new) = changes[reloads as usize];
            project.replace(file, old, new);
            game.reloaded();
            reloads += 1;
        }
        game.drain("sound");
    }
    assert!(score(game, "points").as_u64() > Some(2000), "it was played");
    assert!(reloads == 5 && seen.len() > 30, "{reloads}, {}", seen.len());

    seen.sort_by_key(|(lot, ..)| *lot);
    for (_, frame, world) in seen {
        assert_eq!(game.seek(frame)["frame"], frame);
        assert_same(&world, &game.ask("entities"), &format!("tick {frame}"));
    }
    assert_eq!(game.complaints(), NOTHING);
}

#[test]
fn the_samples_recordings_pass_until_a_bullet_does_more_damage() {
    let project = Project::sample("arena");
    let test = || {
        let output = rekindle().arg("test").arg(&project.root).output().unwrap();
        (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
    };
    let (status, report) = test();
    assert_eq!((status, report.matches("as recorded").count()), (0, 3), "{report}");

    let game = &mut project.open();
    game.call("open_recording", json!({"path": "recordings/arena.json", "frame": 1}));
    let is_wounded = |grunt: &Json| {
        let mut scripts = grunt["scripts"].as_array().unwrap().iter();
        let health = &scripts.find(|it| it["behaviour"] == "Health").unwrap()["fields"];
        health["amount"] == health["full"].as_f64().unwrap() - 10.0
    };
    game.step_until(1, |game| game.named("Grunt").iter().any(is_wounded));
    let first_hit = game.ask("status")["frame"].take();
    game.kill();

    project.replace("src/arena/bullet.rs", "DECREASE, self.damage", "DECREASE, self.damage + 1.0");
    let (status, report) = test();
    assert_eq!((status, report.matches("as recorded").count()), (1, 2), "{report}");
    assert_says!(
        report,
        &format!("FAILED recordings/arena.json: Health.amount first differs at tick {first_hit};")
    );
}

#[test]
fn a_broken_prefab_fails_a_recording_only_against_the_current_scenes() {
    let project = Project::sample("arena");
    let test = |flags: &str| outcome(&project.root, format!("test {flags}").trim());
    assert_eq!(test("--current-scenes").0, 0);
    project.replace("prefabs/bullet.toml", "trigger = true", "trigger = true, center = [0, 99, 0]");
    assert_eq!(test("").0, 0);
    let (status, report, progress) = test("--current-scenes");
    assert_eq!((status, report.matches("as recorded").count()), (1, 2), "{report}");
    assert_says!(&(report + &progress), "prefabs/bullet.toml");

    assert_eq!(test("--current-scenes --bless").0, 0);
    assert_eq!([test("").0, test("--current-scenes").0], [0, 0]);
    project.write("prefabs/bullet.toml", "[[entity]\n");
    let (status, report, progress) = test("--current-scenes");
    assert_eq!(status, 1);
    assert_says!(&(report + &progress), "prefabs/bullet.toml:1");
}

#[test]
fn the_arena_template_builds_with_plain_cargo_passes_check_and_plays() {
    let project = Project::empty();
    run(rekindle().arg("new").arg(&project.root).args(["--template", "arena"]));
    project.write("Cargo.lock", include_str!("../../behaviours/Cargo.lock"));
    project.warm("target/rekindle");
    let check = rekindle().arg("check").arg(&project.root).output().unwrap();
    let progress = String::from_utf8_lossy(&check.stderr);
    assert!(check.status.success() && !progress.contains("warning"), "{progress}");
    // In the same folder, so that the dependencies are not compiled again.
    let cargo = ["build", "--target-dir", "target/rekindle"];
    run(Command::new("cargo").args(cargo).current_dir(&project.root));

    let game = &mut project.play_paused();
    game.step(1);
    game.click_hud("Play");
    game.step_until(30, |game| !game.named("Grunt").is_empty());
    assert_eq!(game.complaints(), NOTHING);
}
