//! Entities that come, go and reach each other during play.

use crate::assert_says;
use crate::support::*;
use serde_json::json;

const BULLET: &str = r#"
[[entity]]
id = "bullet"
script = [{ behaviour = "Bullet", fields = { trail = "trail" } }]

[[entity]]
id = "trail"
parent = "bullet"
"#;

const LIMBS: &str = r#"
[[entity]]
id = "director"
script = [{ behaviour = "Director" }]

[[entity]]
id = "arm"
position = [0, 4, 0]
scale = [2, 2, 2]
script = [{ behaviour = "Witness" }]

[[entity]]
id = "hand"
parent = "arm"
position = [1, 0, 0]
script = [{ behaviour = "Witness" }]
"#;

fn game() -> Game {
    Game::new(include_str!("../fixtures/entities.rs"), &[("prefabs/bullet.toml", BULLET)])
}

#[test]
fn the_protocol_adds_moves_and_removes_entities_until_stop() {
    let mut game = game();
    game.play(LIMBS);
    game.server.call("create", json!({"name": "Ring", "parent": "hand"}));
    let cycle = game.server.refusal("reparent", json!({"entities": ["arm"], "parent": "#+1"}));
    assert_says!(cycle, "cycle");
    game.server.call("reparent", json!({"entities": ["#+1"]}));
    assert_eq!(game.position("#+1"), [2.0, 4.0, 0.0]);
    game.server.call("delete", json!({"entities": ["arm"]}));
    assert_eq!(game.heard()[2..], ["0 arm destroyed", "0 hand destroyed"]);
    assert_eq!(game.ids(), ["director", "#+1"]);
    assert_says!(game.server.refusal("delete", json!({"entities": ["#globals"]})), "no entity");
    game.server.ask("stop");
    assert_eq!(game.ids(), ["director", "arm", "hand"]);
}

#[test]
fn misuse_faults_on_the_users_line() {
    let mut game = game();
    for (sin, culprit, message) in [
        ("Itself", "get::<Sinner>(me)", "Sinner on `cube` cannot reach Sinner on `cube`"),
        ("Circle", "ctx.with(me", "Health on `twin` cannot reach Sinner on `cube`"),
        ("Flood", "\"drop\"", "runaway spawning"),
    ] {
        game.play_one("Sinner", &format!("sin = {sin:?}"));
        let fault = game.fault_at(culprit);
        assert_says!(fault["message"], message);
        assert_eq!(json!([fault["behaviour"], fault["entity"]]), json!(["Sinner", "cube"]));
        assert_eq!(game.ids(), ["cube"]);
    }
}

#[test]
fn recovery_keeps_the_spawns_of_good_ticks_and_undoes_those_of_reloaded() {
    let mut game = game();
    let [faulted, sound] = [40, 0].map(|fails_at| {
        game.play_one("Breeder", &format!("fails_at = {fails_at}"));
        game.server.call("place_prefab", json!({"prefab": "prefabs/bullet.toml"}));
        assert_eq!(game.server.step(if fails_at == 0 { 39 } else { 50 })["frame"], 39);
        let edit =
            json!({"entity": "cube", "component": "Breeder", "field": "fails_at", "value": 0});
        game.server.call("set", edit);
        game.server.step(5);
        game.world()
    });
    assert_eq!(faulted, sound);
    assert_eq!(game.ids().len(), 1 + 2 * (1 + 44 - 14));
}
