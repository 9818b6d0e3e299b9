//! Duplicate, Copy and Paste in a running game.

use crate::assert_says;
use crate::support::*;
use serde_json::{Value as Json, json};

const TOWER: &str = r#"[[entity]]
id = "hill"
position = [0, 5, 0]

[[entity]]
id = "tower"
parent = "hill"
mesh = {}
script = [{ behaviour = "Probe", fields = { aim = "gun", foe = "hill" } }]

[[entity]]
id = "gun"
parent = "tower"
"#;
const HOOKS: &str = "fn update(&mut self, ctx: &mut Ctx, _: f32) {
    assert!(!self.is_cursed, \"cursed\");
    self.heat += 1;
    self.age += 1;
    ctx.transform_mut().position.x += 1.0;
}";

fn playing() -> (Project, Server) {
    let fields = "pub aim: Entity, pub foe: Entity, pub heat: u32, pub is_cursed: bool, age: u32,";
    let project = Project::new(&probe(fields, HOOKS), TOWER);
    let mut server = project.play_paused();
    server.step(10);
    (project, server)
}

fn only(ids: Json) -> String {
    assert_eq!(ids.as_array().unwrap().len(), 1);
    ids[0].as_str().unwrap().to_owned()
}

#[test]
fn a_copy_has_the_public_values_of_now_and_refers_to_its_own_children() {
    let (project, mut server) = playing();
    let text = server.call("copy", json!({"entities": ["tower", "gun"]}));
    let twin = only(server.call("duplicate", json!({"entities": ["tower", "gun"]})));
    let pasted = only(server.call("paste", json!({"text": text})));
    server.step(1);
    for (id, position) in [(&twin, [11.0, 0.0, 0.0]), (&pasted, [11.0, 5.0, 0.0])] {
        let child = only(server.call("find", json!({"parent": id})));
        let values = ["aim", "foe", "heat", "age"].map(|field| server.get_of(id, "Probe", field));
        assert_eq!(json!(values), json!([child, "hill", 11, 1]));
        assert_eq!(server.get_of(id, "Transform", "position"), json!(position));
    }
    assert_says!(server.refusal("paste", json!({"text": "a shopping list"})), "the pasted text:1");
    assert_says!(server.refusal("duplicate", json!({"entities": ["towel"]})), "towel");

    assert_eq!(server.ask("stop")["unsaved"], false);
    let kept = only(server.call("paste", json!({"text": text})));
    assert_eq!(
        server.get_of(&kept, "Probe", "heat"),
        10,
        "what was copied in play can go into the scene"
    );
    assert_eq!(project.read("scenes/main.toml"), TOWER);
}

#[test]
fn a_copy_survives_a_reload_a_fault_a_rewind_and_a_recording() {
    let (project, mut server) = playing();
    let before = server.ask("entities");
    server.step(1);

    let twin = only(server.call("duplicate", json!({"entities": ["tower"]})));
    let third = only(server.call("duplicate", json!({"entities": [twin]})));
    server.step(9);
    let later = server.ask("entities");
    server.seek(10);
    assert_eq!(server.ask("entities"), before);
    server.seek(20);
    assert_eq!(server.ask("entities"), later);
    let path = server.call("record", json!({"name": "copies"}));
    assert_eq!(server.call("test_recording", json!({"path": path}))["verdict"], "passed");

    project.replace("src/lib.rs", "self.heat += 1", "self.heat += 2");
    server.reloaded();
    let curse = |value: bool| json!({"entity": third, "component": "Probe", "field": "is_cursed", "value": value});
    server.call("set", curse(true));
    server.step(1);
    assert_eq!(server.fault()["entity"], third.as_str());
    server.call("set", curse(false));
    server.step(1);
    assert_eq!([&twin, &third].map(|id| server.get_of(id, "Probe", "heat")), [22, 22]);
}
