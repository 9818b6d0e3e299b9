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
    let files = [
        ("prefabs/bullet.toml", BULLET),
        ("prefabs/torn.toml", "[[entity]]\nid = \n"),
        ("prefabs/loop.toml", "[[entity]]\nid = \"a\"\nprefab = \"prefabs/loop.toml\"\n"),
        ("prefabs/typo.toml", &scene_with("").replace("Probe", "Bulet")),
        ("scenes/next.toml", &scene_with("").replace("Probe", "Witness")),
    ];
    Game::new(include_str!("../fixtures/entities.rs"), &files)
}

#[test]
fn a_spawned_prefab_is_configured_at_once_and_starts_in_the_next_tick() {
    let mut game = game();
    game.play(
        &(scene_with("bullet = \"prefabs/bullet.toml\", target = \"foe\"").replace("Probe", "Gun")
            + "[[entity]]\nid = \"foe\"\nscript = [{ behaviour = \"Health\" }]\n"),
    );
    assert_eq!(
        game.step(20),
        [
            "1 hurt: Some(false)",
            "1 bullet is launched",
            "2 it starts with damage 3",
            "7 bullet is launched",
            "8 it starts with damage 3",
            "13 hurt: Some(true)",
            "13 bullet is launched",
            "14 it starts with damage 3",
        ]
    );
    assert_eq!(game.ids(), ["cube", "foe", "#1", "#1/trail", "#2", "#2/trail", "#3", "#3/trail"]);
    assert_eq!(game.server.get_of("#2", "Bullet", "trail"), "#2/trail");
    assert_eq!(game.server.get_of("#globals", "Score", "points"), 20);
}

#[test]
fn code_and_the_protocol_add_switch_move_and_remove_entities() {
    let mut game = game();
    game.play(LIMBS);
    assert_eq!(game.step(1), ["0 arm start", "0 hand start"]);
    assert_eq!(game.server.get_of("#1", "Mesh", "color"), "#ff0000");
    assert_eq!(game.position("#1"), [-0.5, -1.0, 1.5]);
    assert_eq!(game.step(1), ["2 Sphere start", "2 hand disabled", "2 Sphere disabled"]);
    assert_eq!(game.step(1), ["3 hand enabled", "3 Sphere enabled"]);
    assert_eq!(game.step(1), ["4 arm disabled", "4 hand destroyed"]);
    assert_eq!(game.step(1), ["5 Sphere is still here", "5 arm destroyed", "5 Sphere destroyed"]);
    assert_eq!(
        game.step(1),
        ["6 Director: a change to an entity that is gone does nothing; ask `is_alive` first"]
    );
    assert_eq!(game.ids(), ["director", "#2", "#3", "#4"]);
    game.step(1);
    assert_eq!(game.ids(), ["director", "arm", "hand"]);
    assert_eq!(
        game.step(2),
        ["8 arm start", "8 hand start", "8 arm destroyed", "8 hand destroyed", "9 cube start"]
    );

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
fn misuse_warns_once_or_faults_on_the_users_line() {
    let mut game = game();
    let warnings: [(&str, &[&str]); 4] = [
        ("Cycle", &["`cube` cannot be a child of `cube`: that would close a cycle"]),
        ("Nan", &["the transform of `cube` holds NaN"]),
        ("Spelling", &["the tag `enmy`", "`jumb`", "`assets/nope.txt`", "`scenes/nxt.toml`"]),
        (
            "Prefabs",
            &["not set", "`prefabs/bulet.toml`", "torn.toml:2", "holds itself", "typo.toml:7"],
        ),
    ];
    for (sin, expected) in warnings {
        game.play_one("Sinner", &format!("sin = {sin:?}"));
        let heard = game.step(3);
        assert_eq!(heard.len(), expected.len(), "{heard:#?}");
        heard.iter().zip(expected).for_each(|(line, part)| assert_says!(line, part));
    }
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
