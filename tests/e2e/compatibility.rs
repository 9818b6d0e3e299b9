//! What users wrote and stored with a release. See `tests/compatibility/README.md`.

use crate::assert_says;
use crate::support::*;
use serde_json::{Value as Json, json};
use std::path::PathBuf;
use std::process::Command;

fn sample(path: &str) -> PathBuf {
    checkout().join("tests/compatibility").join(path)
}

fn read(path: &str) -> String {
    std::fs::read_to_string(sample(path)).unwrap()
}

fn game() -> Project {
    let project = Project::new("", "");
    run(Command::new("cp").arg("-r").arg(sample("1/game/.")).arg(&project.root));
    project.configure(&read("1/game/settings.toml"));
    project.depend_on_waves();
    project
}

fn second_game() -> Project {
    let project = Project::new("", "");
    let folders =
        ["src", "scenes", "assets", "recordings", "saves"].map(|it| sample("2/game").join(it));
    run(Command::new("cp").arg("-r").args(folders).arg(&project.root));
    project.configure("tick-rate = 64\npatches = true");
    project
}

fn use_sdk(project: &Project, archive: &str) {
    run(Command::new("tar").arg("-xzf").arg(sample(archive)).current_dir(&project.root));
    project.replace("Cargo.toml", checkout().join("abi").to_str().unwrap(), "rekindle-sdk");
    project.replace("Cargo.toml", "[workspace]", "[workspace]\nexclude = [\"rekindle-sdk\"]");
}

/// Where `actual` lacks something of `expected`, if it does. Its objects may have more keys.
fn difference(expected: &Json, actual: &Json) -> Option<String> {
    let inside =
        |key: &dyn std::fmt::Display, found: Option<String>| Some(format!("/{key}{}", found?));
    match (expected, actual) {
        (Json::Object(expected), Json::Object(actual)) => {
            expected.iter().find_map(|(key, value)| {
                inside(
                    key,
                    actual.get(key).map_or(Some(" is missing".into()), |it| difference(value, it)),
                )
            })
        }
        (Json::Array(expected), Json::Array(actual)) if expected.len() == actual.len() => {
            (0..actual.len()).find_map(|at| inside(&at, difference(&expected[at], &actual[at])))
        }
        _ => (expected != actual).then(|| format!(" was {expected}, and is now {actual}")),
    }
}

#[track_caller]
fn check_game(project: &Project) {
    let passes = |arguments: &str| {
        let (status, stdout, stderr) = outcome(&project.root, arguments);
        assert_eq!(status, 0, "{arguments}: {stdout}{stderr}");
        (stdout, stderr)
    };
    assert!(!passes("check").1.contains("warning: scenes"));
    assert!(passes("test").0.starts_with("ok recordings/everything.json"));

    let world = final_world(&project.root, "run --headless --frames 64 --seed 7 --json");
    assert_eq!(difference(&serde_json::from_str(&read("1/world.json")).unwrap(), &world), None);
    let world =
        final_world(&project.root, "run --headless --frames 128 --scene scenes/saves.toml --json");
    let events = ["left the trigger", "met floor", "met gate", "queries", "saved"];
    assert_eq!(world["globals"]["Seen"], json!({"lives": 7, "events": events}));
}

#[test]
fn a_game_of_release_1_plays_the_same_with_its_own_sdk_and_after_an_upgrade() {
    let project = game();
    use_sdk(&project, "1/sdk.tar.gz");
    let save_a_body = |old: &str, new: &str| {
        let mut server = project.open();
        project.replace("src/lib.rs", old, new);
        server.reloaded()
    };
    check_game(&project);
    let reloaded = save_a_body("event: &str) {", "event: &str) { let _first = 1;");
    assert_says!(reloaded["why_in_full"], "run `rekindle upgrade`");
    let elsewhere = "export --out dist --target riscv64gc-unknown-linux-gnu";
    assert_says!(outcome(&project.root, elsewhere).2, "another system: run `rekindle upgrade`");
    assert_eq!(outcome(&project.root, "upgrade").0, 0);
    check_game(&project);
    let reloaded = save_a_body("_first = 1", "_first = 2");
    assert_eq!(reloaded["patch"], true, "{reloaded}");

    assert_eq!(outcome(&project.root, "export --out dist").0, 0);
    let mut player = Command::new(project.path("dist/game"));
    player
        .args(["--headless", "--frames", "64", "--json"])
        .env("XDG_DATA_HOME", project.path("data"));
    let (status, world, stderr) = output_of(&mut player);
    assert_eq!((status, &world.parse::<Json>().unwrap()["frame"]), (0, &json!(64)), "{stderr}");
}

#[test]
fn a_game_of_release_2_plays_the_same_with_its_own_sdk() {
    let project = second_game();
    use_sdk(&project, "2/sdk.tar.gz");
    check_second_game(&project);
}

#[test]
fn a_game_a_client_and_a_fault_of_release_2_work_with_this_sdk() {
    let project = second_game();
    check_second_game(&project);
    let mut server = project.open();
    assert_eq!(server.call("open_recording", json!({"path": sample("2/fault.json")}))["frame"], 39);
    server.step(1);
    assert_eq!(server.fault()["message"], "doomed");
    server.finish();
    follow_transcript(&project, "2/transcript.jsonl");
}

#[track_caller]
fn check_second_game(project: &Project) {
    assert_says!(outcome(&project.root, "test").1, "ok recordings/everything.json");
    let world = final_world(&project.root, "run --headless --frames 128 --json");
    assert_eq!(difference(&read("2/world.json").parse().unwrap(), &world), None);
    let world =
        final_world(&project.root, "run --headless --frames 64 --scene scenes/physics.toml --json");
    assert_eq!(world["globals"]["Seen"]["events"], json!(["cast"]));
}

#[test]
fn a_client_of_release_1_gets_the_same_answers() {
    follow_transcript(&game(), "1/transcript.jsonl");
}

fn follow_transcript(project: &Project, transcript: &str) {
    let mut server = project.serve();
    for line in read(transcript).lines() {
        let entry: Json = serde_json::from_str(line).unwrap();
        if let Some(method) = entry["call"].as_str() {
            let response = server.response(method, entry["params"].clone());
            assert_eq!(difference(&entry["response"], &response), None, "{line:.200}\n{response}");
        } else if let Some(file) = entry["save"].as_str() {
            project.replace(file, entry["old"].as_str().unwrap(), entry["new"].as_str().unwrap());
        } else {
            server.take(|message| difference(&entry["hear"], message).is_none());
        }
    }
}

#[test]
fn a_scene_of_format_1_is_saved_with_nothing_lost() {
    let project = game();
    let mut server = project.open();
    let before = server.ask("entities");
    server.ask("save");
    server.ask("revert_scene");
    assert_eq!(server.ask("entities"), before);
    assert!(project.read("scenes/main.toml").contains("# A comment."));
}

#[test]
fn a_library_in_c_for_abi_1_runs() {
    let project = Project::empty();
    project.write("Cargo.toml", "[package.metadata.rekindle]\nlibrary = \"c.so\"\ntick-rate = 4\n");
    project.write("scenes/main.toml", &scene_with("speed = 3").replace("Probe", "Riser"));
    let flags = ["-shared", "-fPIC", "-std=c11", "-o", "c.so"];
    run(Command::new("cc").args(flags).arg(sample("1/c/riser.c")).current_dir(&project.root));
    let world = final_world(&project.root, "run --headless --frames 8 --json");
    let cube =
        json!({"position": [0.0, 6.0, 0.0], "scripts": [{"fields": {"speed": 3.0, "ticks": 8}}]});
    assert_eq!(difference(&json!({"entities": [cube, {"name": "cube"}]}), &world), None);
}

#[test]
fn every_declaration_of_abi_1_stands() {
    // Each `#define` and `typedef`, without its comments or its spacing.
    let declarations = |header: &str| -> Vec<String> {
        let code = header.lines().map(|line| line.split("//").next().unwrap().trim());
        let code = code.filter(|line| !line.starts_with(['/', '*']));
        let code = code.filter(|line| !line.starts_with('#') || line.starts_with("#define"));
        let code = code.collect::<Vec<&str>>().join(" ");
        let parted = code.replace("#define", "\0#define").replace("typedef", "\0typedef");
        parted.split('\0').map(|it| it.split_whitespace().collect()).collect()
    };
    let today = declarations(include_str!("../../abi/include/rekindle.h"));
    let released = ["1/c/rekindle.h", "2/rekindle.h"].map(|it| declarations(&read(it))).concat();
    assert!(released.len() > 100);
    released.iter().for_each(|it| assert!(today.contains(it), "this has changed: {it}"));
}
