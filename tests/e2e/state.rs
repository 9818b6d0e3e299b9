//! Globals, saved games, properties and tags, and the scene keys that hold them.

use crate::assert_says;
use crate::support::*;
use serde_json::{Value as Json, json};

const SOURCE: &str = include_str!("../fixtures/state.rs");

fn press(game: &mut Game, button: &str, slot: &str) -> Vec<String> {
    let edit = json!({"entity": "cube", "component": "Menu", "field": "slot", "value": slot});
    game.server.call("set", edit);
    game.server.call("press", json!({"entity": "cube", "component": "Menu", "button": button}));
    game.heard()
}

fn globals(game: &mut Game) -> Json {
    game.world()["globals"].take()
}

#[test]
fn globals_outlive_scenes_and_builds_but_not_stop() {
    let mut game = Game::new(SOURCE, &[]);
    game.play_one("Menu", "");
    game.step(2);
    press(&mut game, "save", "old");
    press(&mut game, "leave", "");
    game.step(1);
    assert_eq!(globals(&mut game), json!({"Progress": {"lives": 3, "coins": 3}}));
    game.edit(&[
        ("Progress", "Run"),
        ("coins", "gold"),
        ("#[global]", "#[global] struct Added { on: bool }\n#[global(was = \"Progress\")]"),
        ("gold: i32", "#[field(was = \"coins\")] gold: u64"),
        ("default = 3", "default = 5"),
    ]);
    assert_eq!(globals(&mut game), json!({"Run": {"lives": 5, "gold": 3}, "Added": {"on": false}}));
    assert_eq!(press(&mut game, "load", "old"), ["3 loaded: true"]);
    assert_eq!(globals(&mut game)["Run"], json!({"lives": 3, "gold": 2}));
    game.play_one("Menu", "");
    assert_eq!(globals(&mut game)["Run"], json!({"lives": 5, "gold": 0}));
}

#[test]
fn a_saved_game_keeps_what_it_does_not_know_and_a_bad_one_changes_nothing() {
    let foreign =
        "format = 1\n[global.Progress]\ncoins = 7\nhat = \"red\"\n[global.Pets]\ncats = 2\n";
    let mut game = Game::new(
        SOURCE,
        &[
            ("saves/foreign.toml", foreign),
            ("saves/torn.toml", "format = 1\n[global.Prog"),
            ("saves/newer.toml", "format = 2\n"),
            ("saves/flat.toml", "format = 1\nglobal = { Progress = 4 }\n"),
            ("assets/click.wav", ""),
        ],
    );
    game.play_one("Menu", "");
    assert_eq!(press(&mut game, "load", "foreign"), ["0 loaded: true"]);
    assert_eq!(press(&mut game, "load", "absent"), ["0 loaded: false"]);
    for (slot, cause) in [
        ("torn", "saves/torn.toml:2"),
        ("newer", "no saved game of format 1"),
        ("flat", "each global must be a table"),
        ("../Cargo", "cannot name a saved game"),
    ] {
        let heard = press(&mut game, "load", slot);
        assert_says!(heard[0], cause);
        assert_eq!(heard[1], "0 loaded: false");
    }
    assert_says!(press(&mut game, "save", "a/b")[0], "cannot name a saved game");
    game.step(1);
    press(&mut game, "save", "copy");
    let copy = game.project.read("saves/copy.toml");
    for line in ["coins = 8", "lives = 3", "hat = \"red\"", "[global.Pets]", "cats = 2"] {
        assert_says!(copy, line);
    }

    // Neither the tick that faults nor the replay that follows may write or sound again.
    game.play_one("Menu", "slot = \"auto\", saves_each_tick = true");
    game.fault_at("frame() < 30");
    assert_says!(game.project.read("saves/auto.toml"), "coins = 29");
    assert_eq!(game.server.drain("sound").len(), 29);
    std::fs::remove_file(game.project.path("saves/auto.toml")).unwrap();
    game.fault_at("frame() < 30");
    assert!(!game.project.path("saves/auto.toml").exists());
}

const CHEST: &str = r#"[[entity]]
id = "chest"
tags = ["chest"]
properties = { gold = 5 }
collider = { shape = "sphere", trigger = true }
body = { kind = "fixed" }
"#;

const VAULT: &str = r#"[[entity]]
id = "plain"
prefab = "prefabs/chest.toml"

[[entity]]
id = "rich"
prefab = "prefabs/chest.toml"

[[entity]]
id = "thief" # a comment
script = [{ behaviour = "Looter" }]
"#;

#[test]
fn tags_properties_and_physics_keys_go_through_files_overrides_and_play() {
    let mut game = Game::new(SOURCE, &[("prefabs/chest.toml", CHEST)]);
    game.build_twin();
    game.play(VAULT);
    game.server.ask("stop");
    for component in ["Tags", "Collider", "Body"] {
        game.server.call("attach", json!({"entity": "thief", "component": component}));
    }
    for (entity, component, field, value) in [
        ("rich", "Properties", "gold", json!(50)),
        ("rich", "Collider", "layer", json!("loot")),
        ("rich", "Tags", "tags", json!(["chest", "big"])),
        ("thief", "Properties", "bag", json!({"size": 2})),
        ("thief", "Tags", "tags", json!(["player"])),
        ("thief", "Body", "kind", json!("kinematic")),
    ] {
        let edit =
            json!({"entity": entity, "component": component, "field": field, "value": value});
        game.server.call("set", edit);
    }
    let edited = game.world();
    game.server.ask("save");
    let saved = game.project.read("scenes/main.toml");
    for part in ["# a comment", "tags = [\"player\"]", "kind = \"kinematic\"", "gold = 50"] {
        assert_says!(saved, part);
    }
    assert_eq!(game.project.open().ask("entities"), edited);

    game.server.play_paused();
    assert_eq!(
        game.step(2),
        [
            "1 chest has 5",
            "1 Looter: the property `gold` cannot be read as `bool`",
            "1 chest has 50"
        ]
    );
    let rich = &game.world()["entities"][1];
    assert_eq!(rich["tags"], json!(["big", "looted"]));
    assert_eq!(rich["properties"], json!({"looter": "thief"}));
    assert_eq!(
        json!([rich["collider"]["layer"], rich["collider"]["trigger"]]),
        json!(["loot", true])
    );
    game.swap_builds();
    assert_eq!(game.step(1), [""; 0], "a tag that only code gave is still known");
}

#[test]
fn check_reports_each_asset_path_that_names_no_file() {
    let scene = scene_with("levels = [\"scenes/main.toml\", \"scenes/nxt.toml\"]")
        .replace("Probe", "Menu")
        + "[[entity]]\nid = \"box\"\nprefab = \"prefabs/box.toml\"\n\
           overrides = { box = { mesh = { texture = \"assets/wod.png\" } } }\n";
    let project = Project::new(SOURCE, &scene);
    project.write(
        "prefabs/box.toml",
        "[[entity]]\nid = \"box\"\nmesh = { model = \"assets/b.glb\" }\n",
    );
    let output = rekindle().arg("check").arg(&project.root).output().unwrap();
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(1));
    for (place, cause) in [
        ("scenes/main.toml:4", "Menu.click: there is no file `assets/click.wav`"),
        ("scenes/main.toml:8", "Menu.levels: there is no file `scenes/nxt.toml`"),
        ("scenes/main.toml:12", "Mesh.texture: there is no file `assets/wod.png`"),
        ("prefabs/box.toml:3", "Mesh.model: there is no file `assets/b.glb`"),
    ] {
        assert!(said.lines().any(|line| line.contains(place) && line.contains(cause)), "{said}");
    }
    assert_eq!(said.matches("there is no file").count(), 4, "{said}");
}
