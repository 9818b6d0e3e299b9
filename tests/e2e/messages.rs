//! Messages across a reload, and at a fault.

use crate::assert_says;
use crate::support::*;
use serde_json::json;

const COURT: &str = r#"
[[entity]]
id = "herald"
script = [{ behaviour = "Mouth" }, { behaviour = "Ear" }]
"#;

fn game() -> Game {
    let mut game = Game::new(include_str!("../fixtures/messages.rs"), &[]);
    game.play(COURT);
    game
}

fn press(game: &mut Game, button: &str) {
    game.server.call("press", json!({"entity": "herald", "component": "Mouth", "button": button}));
}

#[test]
fn a_message_in_flight_migrates() {
    let mut game = game();
    press(&mut game, "post");
    game.edit(&[
        ("weight: u8,", "label: String, #[field(was = \"weight\")] mass: f64,"),
        ("weight: 9,", "mass: 9.0,"),
    ]);
    assert_eq!(game.step(1), ["1 herald gets Parcel { label: \"\", mass: 9.0 }"]);
}

#[test]
fn a_storm_of_sends_is_a_fault_on_the_users_line() {
    let mut game = game();
    game.play_one("Shouter", "count = 4_000_000_000");
    assert_says!(game.fault_at("NOTE, shout")["message"], "a message storm, last of `note`");
}
