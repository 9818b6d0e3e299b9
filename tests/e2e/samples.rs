//! The gap and the guard, played by script.

use crate::support::*;
use serde_json::{Value as Json, json};

const NOTHING: [Json; 0] = [];

#[test]
fn the_gap_takes_a_late_jump_and_follows_its_tuning() {
    let project = Project::sample("gap");
    run(rekindle().arg("check").arg(&project.root));
    let game = &mut project.open();
    // Runs to the right and jumps at `x`. Gives whether that reaches the flag.
    let mut attempt = |x: f64, tuning: &[(&str, f64)]| {
        game.play_paused();
        for (field, value) in tuning {
            let set =
                json!({"entity": "hero", "component": "Jumper", "field": field, "value": value});
            game.call("set", set);
        }
        game.input("D", true);
        game.step_until(1, |game| game.position_of("hero")[0] >= x);
        game.tap("Space");
        game.step_until(5, |game| game.shows("Made it!") || game.shows("Falls 1"));
        let has_arrived = game.shows("Made it!");
        game.ask("stop");
        has_arrived
    };
    assert!(attempt(-2.3, &[]), "from the edge");
    assert!(!attempt(-4.0, &[]), "too early");
    assert!(attempt(-4.0, &[("jump_speed", 14.0)]));
    assert!(attempt(-1.6, &[]), "just past the edge");
    assert!(!attempt(-1.6, &[("coyote_time", 0.0)]));
    assert!(attempt(-2.3, &[("coyote_time", 0.0)]));
    assert_eq!(game.complaints(), NOTHING);
}

/// Plays to the dialogue's end with these answers, and gives the lines up to then.
fn talk(game: &mut Server, answers: &[&str]) -> Vec<String> {
    let mut lines = Vec::<String>::new();
    game.step_until(10, |game| {
        lines.push(game.get_of("guard", "Guard", "line").as_str().unwrap().to_owned());
        if let Some(answer) = answers.iter().find(|answer| game.shows(answer)) {
            game.click_hud(answer);
        }
        game.shows("Start again")
    });
    lines.dedup();
    lines
}

#[test]
fn the_guard_branches_fights_and_goes_on_through_an_edit() {
    let project = Project::sample("guard");
    let game = &mut project.play_paused();
    let outcome = |game: &mut Server| {
        let is_open = game.get_of("gate", "Transform", "rotation")[1].as_f64().unwrap() > 80.0;
        let health = ["guard", "traveller"].map(|id| game.get_of(id, "Health", "amount"));
        game.click_hud("Start again");
        game.step(2);
        json!([is_open, health])
    };
    game.step(1);

    let lines = talk(game, &["A merchant", "Pay"]);
    assert_eq!(lines[..3], ["Halt!", "Nobody passes this gate after dark.", "Who goes there?"]);
    assert_eq!(lines[4..], ["The toll is ten crowns.", "Welcome to town, friend."]);
    assert_eq!(outcome(game), json!([true, [100.0, 100.0]]));

    let lines = talk(game, &["A merchant", "Refuse", "Strike"]);
    assert_eq!(lines[7..].join(" "), "Ha! Ouch! Ha! Ouch! Ha! Ouch! Enough! Go through.");
    assert_eq!(outcome(game), json!([true, [0.0, 100.0]]));

    // At the question, a line is inserted before it and one is reworded after it.
    game.step_until(10, |game| game.shows("Your doom"));
    let source = project.read("src/guard.rs");
    let source = source.replace(r#""Halt!""#, r#""Hey!").await; say(co, "Halt!""#);
    project.write("src/guard.rs", &source.replace("That is what the last one said.", "How rude."));
    game.reloaded();
    let lines = talk(game, &["Your doom"]);
    assert_eq!(lines[..3], ["Who goes there?", "How rude.", "Draw your sword!"]);
    assert_eq!(lines[lines.len() - 2..], ["Too slow!", "And stay out."]);
    assert_eq!(outcome(game), json!([false, [100.0, 0.0]]));
    assert!(game.shows("Hey!"));
    assert_eq!(game.complaints(), NOTHING);
}
