//! Work that must outlast a restart of the scene, a damaged checkpoint, a kill, or a folder that
//! moves, vanishes or cannot be written.

use crate::assert_says;
use crate::support::*;
use serde_json::json;
use std::fs;

const SOURCE: &str = r#"
#![allow(unused, invalid_null_arguments)]
use rekindle::prelude::*;
rekindle::export!();

#[global]
pub struct Progress { pub tick: u64 }

#[behaviour]
pub struct Probe { #[field(default = 7)] pub jump: i64, pub friend: Entity, pub does: String, at_start: i64, ticks: u64 }

impl Behaviour for Probe {
    fn start(&mut self, ctx: &mut Ctx) { self.at_start = self.jump; }

    fn update(&mut self, ctx: &mut Ctx, _: f32) {
        self.ticks += 1;
        match (self.does.as_str(), ctx.frame()) {
            ("restart", frame) if frame % 10 == 0 => ctx.restart_scene(),
            ("travel", 2) => ctx.load_scene(Asset::new("scenes/level.toml")),
            ("spawn", 1) => drop(ctx.spawn("prefabs/coin.toml", Vec3::X)),
            ("panic", _) => panic!("as asked"),
            ("scribble", 100) => unsafe { ctx.name().as_ptr().cast_mut().write_volatile(0xff) },
            ("scribble", 300) => panic!("much later"),
            ("save", frame) => { ctx.global_mut::<Progress>().tick = frame; ctx.save_game("a") }
            _ => {}
        }
    }
}
"#;

const COIN: &str = "[[entity]]\nid = 'cube'\nscript = [{ behaviour = 'Probe' }]\n\n\
    [[entity]]\nid = 'glint'\nparent = 'cube'\nlight = {}\n";

fn game(does: &str) -> Game {
    let level = scene_with("does = 'spawn'");
    let mut game = Game::new(SOURCE, &[("prefabs/coin.toml", COIN), ("scenes/level.toml", &level)]);
    game.play_one("Probe", &format!("does = '{does}'"));
    game
}

fn set(server: &mut Server, entity: &str, component: &str, field: &str, value: serde_json::Value) {
    server.call(
        "set",
        json!({"entity": entity, "component": component, "field": field, "value": value}),
    );
}

#[test]
fn tuning_outlasts_a_restart_also_in_a_seek_a_replay_and_a_recording() {
    let Game { mut server, project: _project } = game("restart");
    server.step(3);
    server.set("jump", json!(11));
    server.set("ticks", json!(500));
    let state = |server: &mut Server| {
        json!([server.get("jump"), server.get("at_start"), server.get("ticks")])
    };
    server.step(32);
    assert_eq!(state(&mut server), json!([11, 11, 5]));
    server.seek(15);
    assert_eq!(state(&mut server), json!([11, 11, 5]));

    server.set("jump", json!(12));
    server.call("replay", json!({"paused": true}));
    server.step(20);
    assert_eq!(state(&mut server), json!([12, 12, 5]));
    let path = server.call("record", json!({"name": "tuned"}));
    server.ask("stop");
    server.call("open_recording", json!({"path": path}));
    assert_eq!(state(&mut server), json!([12, 12, 5]));

    server.ask("stop");
    server.play_paused();
    server.set("jump", json!(13));
    server.ask("undo");
    server.step(15);
    assert_eq!(state(&mut server), json!([7, 7, 5]));
}

#[test]
fn stop_says_why_a_change_is_not_offered() {
    let Game { mut server, project: _project } = game("");
    server.set("ticks", json!(500));
    server.set("at_start", json!(1));
    assert_eq!(server.ask("stop")["play_edits"], json!([]));
    let line = server.log_with("cannot be kept for `cube`");
    assert_says!(line["message"], "exists only during play (and 1 more)");
}

#[test]
fn kept_edits_go_to_the_scene_or_prefab_that_they_were_made_in() {
    let Game { mut server, project } = game("travel");
    let level =
        scene_with("jump = 2") + "\n[[entity]]\nid = 'gold'\nprefab = 'prefabs/coin.toml'\n";
    project.write("scenes/level.toml", &level);
    server.set("jump", json!(20));
    server.step(3);
    assert_eq!(server.get("jump"), 2);
    server.set("jump", json!(30));
    set(&mut server, "gold/glint", "Light", "reach", json!(3.0));
    let coin = server.call("place_prefab", json!({"prefab": "prefabs/coin.toml"}))[0].take();
    let coin = coin.as_str().unwrap();
    set(&mut server, coin, "Probe", "jump", json!(40));
    set(&mut server, &format!("{coin}/glint"), "Light", "intensity", json!(5.0));
    // Neither means in the prefab what it means here.
    set(&mut server, coin, "Probe", "friend", json!("cube"));
    set(&mut server, coin, "Transform", "position", json!([9, 9, 9]));

    let offered = server.ask("stop")["play_edits"].take();
    assert_eq!(offered.as_array().unwrap().len(), 5, "{offered:#}");
    assert_says!(offered[1], "in scenes/level.toml");
    server.call("keep_play_edits", json!({"indices": [0, 1, 2, 3, 4]}));
    assert_eq!((server.get("jump"), &server.ask("status")["unsaved"]), (json!(20), &json!(true)));
    let (level, coin) = (project.read("scenes/level.toml"), project.read("prefabs/coin.toml"));
    assert!(level.contains("jump = 30") && level.contains("reach = 3"), "{level}");
    assert!(coin.contains("jump = 40") && coin.contains("intensity = 5"), "{coin}");
    assert!(
        !coin.contains("friend") && !coin.contains('9') && !coin.contains("reach = 3"),
        "{coin}"
    );
}

#[test]
fn a_recording_holds_the_files_that_it_used_and_newer_code_finds_the_rest() {
    let mut game = game("");
    game.project.write("assets/secret.txt", "nobody reads this");
    game.project.write("saves/mine.toml", "format = 1 # my own progress");
    game.play_one("Probe", "");
    game.step(5);
    let path = game.server.call("record", json!({"name": "lean"}));
    let holds = |game: &Game, text: &str| game.project.read("recordings/lean.json").contains(text);
    assert_eq!(["nobody reads", "my own", "glint"].map(|it| holds(&game, it)), [false; 3]);

    game.edit(&[("(\"spawn\", 1)", "(\"\", 5) if ctx.name() == \"cube\"")]);
    let verdict = game.server.call("test_recording", json!({"path": path, "bless": true}));
    assert_eq!(verdict["verdict"], "blessed");
    assert_eq!(["nobody reads", "glint"].map(|it| holds(&game, it)), [false, true]);
}

#[test]
fn recovery_gets_past_checkpoints_that_a_stray_write_has_damaged() {
    let Game { mut server, project: _project } = game("scribble");
    assert_eq!(server.step(400)["frame"], 299);
    assert_says!(server.fault()["message"], "much later");
    server.log_with("an older one is used");
    assert_eq!((server.seek(50)["frame"].take(), server.get("ticks")), (json!(50), json!(50)));
}

#[test]
fn the_saved_game_is_never_behind_the_tick_that_a_kill_pauses_on() {
    let Game { mut server, project } = game("save");
    for _ in 0..10 {
        let before = server.step(1)["frame"].as_u64().unwrap();
        let saved = || {
            project
                .read("saves/a.toml")
                .split(' ')
                .next_back()
                .unwrap()
                .trim()
                .parse::<u64>()
                .unwrap()
        };
        let pid = server.runner_pid();
        server.send("step", json!({"frames": 1_000_000}));
        eventually("it has saved again", || saved() > before);
        signal("KILL", pid);
        let frame = (server.fault(), server.ask("status")["frame"].as_u64().unwrap()).1;
        assert!((frame..=frame + 1).contains(&saved()), "tick {frame}, and saved {}", saved());
    }
}

#[test]
fn edits_and_the_play_outlast_a_deleted_or_unwritable_backup_folder_and_a_rename() {
    let Game { mut server, project } = game("");
    let backups = |project: &Project| {
        let sessions = fs::read_dir(project.path(".rekindle")).into_iter().flatten().flatten();
        sessions
            .map(|it| it.path().join("unsaved.json"))
            .filter(|it| it.is_file())
            .collect::<Vec<_>>()
    };
    let holds = |project: &Project, jump: u32| {
        let holds =
            |file| fs::read_to_string(file).is_ok_and(|it| it.contains(&format!("jump = {jump}")));
        backups(project).iter().any(holds)
    };
    let outlasts_a_fault = |server: &mut Server| {
        server.set("does", json!("panic"));
        let (before, after) = (server.ask("status"), server.step(1));
        assert_eq!((&after["state"], &after["frame"]), (&json!("paused"), &before["frame"]));
        assert_eq!(server.fault()["file"], "src/lib.rs");
        server.set("does", json!(""));
        assert!(server.step(70)["fault"].is_null() && server.seek(3)["frame"] == 3);
    };
    server.ask("stop");
    for jump in 100..120 {
        server.set("jump", json!(jump));
        assert!(holds(&project, jump));
    }

    // A folder in the file's place fails each write, as a full disk would.
    let backup = backups(&project).remove(0);
    fs::remove_file(&backup).and_then(|()| fs::create_dir(&backup)).unwrap();
    server.set("jump", json!(200));
    server.log_with("will try again");
    fs::remove_dir(&backup).unwrap();
    eventually("the backup is tried again", || holds(&project, 200));

    server.play_paused();
    server.step(70);
    fs::rename(project.path(".rekindle"), project.path("swept")).unwrap();
    fs::remove_dir_all(project.path("swept")).unwrap();
    outlasts_a_fault(&mut server);
    eventually("the backup is back", || holds(&project, 200));
    eventually("the socket is back", || outcome(&project.root, "ctl status").0 == 0);

    let outer = Project::empty();
    let moved = Project::at(outer.path("new name"));
    fs::rename(&project.root, &moved.root).unwrap();
    outlasts_a_fault(&mut server);
    server.ask("stop");
    server.set("jump", json!(300));
    assert!(holds(&moved, 300));
    server.ask("save");
    assert!(moved.read("scenes/main.toml").contains("jump = 300") && !project.root.exists());
    moved.replace("src/lib.rs", "default = 7", "default = 8");
    server.ask("await_build");
    server.call("reset", json!({"entity": "cube", "component": "Probe", "field": "jump"}));
    assert_eq!(server.get("jump"), 8);

    fs::remove_file(moved.path("Cargo.toml")).unwrap();
    assert_says!(server.refusal("save", json!({})), "no longer in");
}

#[test]
fn a_raised_limit_holds_at_the_next_retry_and_old_drafts_are_swept() {
    let start = "fn start(&mut self, _: &mut Ctx) { std::thread::sleep(Duration::from_secs(1)); }";
    let project = Project::new(&probe("", start), &scene_with(""));
    project.configure("hang-limit = 0.2");
    let drafts = ["scenes/.saving-a1B2c3", "saves/.saving-zzzzzz", "scenes/.saving-my-notes"];
    drafts.iter().for_each(|draft| project.write(draft, "half a file"));
    let mut server = project.open();
    assert_eq!(drafts.map(|draft| project.path(draft).exists()), [false, false, true]);

    assert_says!(server.play_paused()["fault"]["message"], "`hang-limit`");
    server.call("auto_build", json!({"enabled": false}));
    project.replace("Cargo.toml", "hang-limit = 0.2", "hang-limit = 300");
    server.ask("await_build");
    let status = server.step(1);
    assert_eq!(json!([status["fault"], status["frame"]]), json!([null, 1]));
}

#[test]
fn an_edit_stays_in_its_scene_although_another_has_the_same_ids() {
    let Game { mut server, project } = game("travel");
    project.write("scenes/level.toml", &scene_with("jump = 2"));
    server.step(5);
    server.set("jump", json!(30));
    server.seek(1);
    server.set("jump", json!(20));
    server.call("replay", json!({"paused": true}));
    assert_eq!(server.get("jump"), 20);
    server.step(4);
    assert_eq!(server.get("jump"), 30);
    // It takes back the edit of the first scene.
    server.ask("undo");
    assert_eq!(server.get("jump"), 30);
    let offered = server.ask("stop")["play_edits"].take();
    assert_eq!(offered.as_array().unwrap().len(), 1, "{offered:#}");
    assert_says!(offered[0], "in scenes/level.toml");
}

#[test]
fn what_was_undone_or_left_in_another_future_is_neither_replayed_nor_kept() {
    let Game { mut server, project: _project } = game("");
    server.step(5);
    server.set("jump", json!(11));
    server.step(5);
    server.ask("undo");
    server.seek(2);
    server.set("jump", json!(12));
    server.call("replay", json!({"paused": true}));
    server.step(10);
    assert_eq!(server.get("jump"), 12);

    server.call("attach", json!({"entity": "cube", "component": "Light"}));
    server.seek(3);
    server.call("take_over", json!({"paused": true}));
    let offered = server.ask("stop")["play_edits"].take();
    assert_eq!(offered.as_array().unwrap().len(), 1, "{offered:#}");
}

#[test]
fn kept_edits_outlast_a_rename_and_a_broken_file_and_refer_within_their_prefab() {
    let mut game = game("");
    game.server.set("jump", json!(11));
    let coin = game.server.call("place_prefab", json!({"prefab": "prefabs/coin.toml"}))[0].take();
    let coin = coin.as_str().unwrap();
    set(&mut game.server, coin, "Probe", "friend", json!(format!("{coin}/glint")));
    game.edit(&[
        ("#[behaviour]\npub struct Probe", "#[behaviour(was = \"Probe\")]\npub struct Sonde"),
        ("for Probe", "for Sonde"),
    ]);
    let Game { mut server, project } = game;
    project.write("prefabs/coin.toml", "[[entity");
    assert_eq!(server.ask("stop")["play_edits"].as_array().unwrap().len(), 2);
    project.write("prefabs/coin.toml", COIN);
    server.call("keep_play_edits", json!({"indices": [0, 1]}));
    assert_eq!(server.get_of("cube", "Sonde", "jump"), 11);
    assert_says!(project.read("prefabs/coin.toml"), "friend = \"glint\"");
}
