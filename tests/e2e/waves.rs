//! Wave scripts in a running game. The language itself is tested in its crate.

use crate::assert_says;
use crate::support::*;
use serde_json::{Value as Json, json};

const FILE: &str = "assets/test.waves";

/// What the script says in the next `commands` intervals.
fn hear(game: &mut Server, commands: u64) -> Json {
    game.set("said", json!([]));
    game.step(30 * commands);
    game.get("said")
}

#[test]
fn a_script_follows_saves_with_no_build_and_outlives_errors_and_reloads() {
    let project = Project::new(include_str!("../fixtures/caller.rs"), &scene_with(""));
    project.depend_on_waves();
    project.write(FILE, "wave 1:\n  loop(4) { say(1) }\n  say(2)\nend wave\n");
    let game = &mut project.play_paused();
    assert_eq!(hear(game, 2), json!([1, 1]));

    // Half way through the loop: it has two rounds to go, and the line before it has had its turn.
    project.write(FILE, "wave 1:\n  say(9)\n  loop(4) { say(3) }\n  say(4)\nend wave\n");
    assert_eq!(hear(game, 5), json!([3, 3, 4, 9, 3]));
    assert_eq!(game.ask("status")["generation"], 1);

    project.write(FILE, "wave 1:\n  say(5)\n  shout(6)\nend wave\n");
    assert_eq!(hear(game, 1), json!([3]));
    let error = game.log_with("assets/test.waves:3:3: expected one of `say`");
    assert_eq!(error["level"], "error");

    // The last good script is state, so a reload keeps it although the file is still wrong.
    project.replace("src/lib.rs", "as u32", "as u32 * 10");
    game.reloaded();
    assert_eq!(hear(game, 3), json!([30, 30, 40]));

    // A build that adds the command mends the file.
    let shout = r#"Commands::new().with("shout", [Parameter::Number], |_, _| info!("heard"))"#;
    project.replace("src/lib.rs", "Commands::new()", shout);
    game.reloaded();
    assert_eq!(hear(game, 2), json!([50]));
    game.log_with("heard");
    assert_eq!(game.get("waves.problem"), Json::Null);

    // With no interval it never waits. It halts, until a save mends that.
    game.set("interval", json!(0));
    assert_eq!(hear(game, 1), json!([]));
    assert_says!(game.get("waves.problem"), "test.waves:1:1: 10000 steps ran in one tick");
    assert!(game.get("waves.cursor.laps").as_u64() < Some(10), "it has not raced ahead");
    project.write(FILE, "wave 1: say(7) say(8) wait(1) end wave");
    assert_eq!(hear(game, 4).as_array().unwrap().last(), Some(&json!(80)));
    assert_eq!(hear(game, 2), json!([70, 80]));
    assert_eq!(game.complaints().len(), 1, "each problem is logged once");
}
