//! Who hears what, and when.

use crate::assert_says;
use crate::support::*;
use serde_json::json;

const COURT: &str = r#"
[[entity]]
id = "herald"
script = [{ behaviour = "Mouth" }, { behaviour = "Ear" }]

[[entity]]
id = "king"
script = [{ behaviour = "Ear" }]

[[entity]]
id = "guard"
script = [{ behaviour = "Ear", fields = { address = "guards" } }]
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
fn messages_arrive_once_in_the_next_tick_in_the_order_sent() {
    let mut game = game();
    press(&mut game, "greet");
    assert_eq!(game.heard(), [""; 0]);
    let heard = [
        "guard hears 1",
        "king hears 2",
        "herald hears 3",
        "herald hears 4",
        "king hears 4",
        "guard hears 4",
    ];
    assert_eq!(game.step(2), heard.map(|line| format!("1 {line} from Some(\"herald\")")));
    press(&mut game, "perish");
    assert_eq!(game.step(1), ["3 guard hears 8 from None"]);

    let rewire = json!({"entity": "king", "component": "Ear", "field": "topic", "value": "tax"});
    game.server.call("set", rewire);
    game.server.call("enable", json!({"entity": "guard", "enabled": false}));
    game.server.call("send", json!({"topic": "note", "payload": 9}));
    game.server.call("send", json!({"entity": "king", "topic": "tax", "payload": 10}));
    assert_eq!(game.step(1), ["4 king hears 10 from None"]);
}

#[test]
fn a_wrong_payload_names_both_ends_and_one_in_flight_migrates() {
    let mut game = game();
    (0..2).for_each(|_| press(&mut game, "mistype"));
    game.server.call("send", json!({"address": "guards", "topic": "note", "payload": "one"}));
    let heard = game.step(1);
    assert_eq!(heard.len(), 2, "{heard:#?}");
    assert_says!(heard[0], "`herald` sent `note` with a `f32`, but Ear on `king` expects a `u32`");
    assert_says!(heard[1], "the editor sent `note` with \"one\", but Ear on `guard`");

    press(&mut game, "post");
    game.edit(&[
        ("weight: u8,", "label: String, #[field(was = \"weight\")] mass: f64,"),
        ("weight: 9,", "mass: 9.0,"),
    ]);
    assert_eq!(game.step(1), ["2 herald gets Parcel { label: \"\", mass: 9.0 }"]);
}

#[test]
fn a_storm_of_sends_or_of_deliveries_is_a_fault() {
    let mut game = game();
    game.play_one("Shouter", "count = 4_000_000_000");
    assert_says!(game.fault_at("NOTE, shout")["message"], "a message storm, last of `note`");

    let listener =
        |n| format!("[[entity]]\nid = \"e{n}\"\nscript = [{{ behaviour = \"Shouter\" }}]\n");
    let crowd: String = (0..100).map(listener).collect();
    game.play(&(scene_with("count = 10_000").replace("Probe", "Shouter") + &crowd));
    game.server.step(2);
    let fault = game.server.fault();
    assert_says!(fault["message"], "a message storm, last of `note`");
    assert_eq!(json!([fault["entity"], fault["frame"]]), json!(["cube", 2]));
}
