//! Prefabs, and the undo of everything that the document can be told.

use crate::assert_says;
use crate::support::*;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Value as Json, json};
use std::cell::RefCell;

const SCENE: &str = "scenes/main.toml";
const TOWER: &str = r#"# A level
[[entity]]
id = "tower"
position = [5.0, 0.0, 0.0]
script = [{ behaviour = "Probe", fields = { aim = "gun" } }]

[[entity]]
id = "gun" # on top
parent = "tower"
script = [{ behaviour = "Probe", fields = { rate = 2 } }]
"#;

fn project() -> Project {
    Project::new(&probe("pub rate: u8, pub reach: u8, pub aim: Entity,", ""), TOWER)
}

fn set(server: &mut Server, entity: &str, field: &str, value: u8) {
    server.call(
        "set",
        json!({"entity": entity, "component": "Probe", "field": field, "value": value}),
    );
}

fn two_towers(project: &Project) -> Server {
    let mut server = project.open();
    server.call("make_prefab", json!({"entity": "tower"}));
    assert_eq!(
        server.call("place_prefab", json!({"prefab": "prefabs/tower.toml"})),
        json!(["tower-2"])
    );
    server
}

fn guns(server: &mut Server, field: &str) -> [Json; 2] {
    ["tower/gun", "tower-2/gun"].map(|gun| server.get_of(gun, "Probe", field))
}

#[test]
fn instances_follow_their_prefab_but_for_their_overrides() {
    let project = project();
    let mut server = two_towers(&project);
    assert_says!(project.read("prefabs/tower.toml"), "# on top");
    set(&mut server, "tower-2/gun", "reach", 9);
    project.replace("prefabs/tower.toml", "rate = 2", "rate = 3, reach = 4");
    server.ask("save");
    assert_says!(
        project.read(SCENE),
        "overrides = { gun = { script = { Probe = { fields = { reach = 9 } } } } }"
    );
    run(rekindle().arg("check").arg(&project.root));

    let mut server = project.play_paused();
    assert_eq!([guns(&mut server, "rate"), guns(&mut server, "reach")], [[3, 3], [4, 9]]);
    assert_eq!(server.get_of("tower-2", "Probe", "aim"), "tower-2/gun");
    assert_eq!(server.get_of("tower", "Transform", "position.x"), 5.0);
}

#[test]
fn overrides_are_reset_reverted_and_applied() {
    let project = project();
    let mut server = two_towers(&project);
    set(&mut server, "tower/gun", "rate", 7);
    server.call("reset", json!({"entity": "tower/gun", "component": "Probe", "field": "rate"}));
    assert_eq!(guns(&mut server, "rate"), [2, 2]);
    server.call("detach", json!({"entity": "tower/gun", "component": "Probe"}));
    server.refusal("get", json!({"entity": "tower/gun", "component": "Probe", "field": "rate"}));
    server.call("revert_overrides", json!({"entity": "tower"}));
    set(&mut server, "tower/gun", "rate", 8);
    server.call("attach", json!({"entity": "tower", "component": "Light"}));
    server.call("apply_overrides", json!({"entity": "tower"}));
    assert_eq!(guns(&mut server, "rate"), [8, 8]);
    assert_eq!(server.get_of("tower-2", "Light", "kind"), "point");
    server.ask("save");
    assert!(!project.read(SCENE).contains("overrides"));
    assert_says!(server.refusal("delete", json!({"entities": ["tower/gun"]})), "open its prefab");
}

#[test]
fn prefabs_nest_and_one_that_holds_itself_is_an_error() {
    let project = project();
    let mut server = two_towers(&project);
    server.call("create", json!({"name": "Fort"}));
    server.call("reparent", json!({"entities": ["tower", "tower-2"], "parent": "fort"}));
    set(&mut server, "tower/gun", "reach", 1);
    server.call("make_prefab", json!({"entity": "fort"}));
    set(&mut server, "fort/tower/gun", "rate", 6);
    server.call("apply_overrides", json!({"entity": "fort"}));
    let fields = [
        ("fort/tower/gun", "rate"),
        ("fort/tower/gun", "reach"),
        ("fort/tower-2/gun", "rate"),
        ("fort/tower", "aim"),
    ];
    assert_eq!(
        json!(fields.map(|(id, field)| server.get_of(id, "Probe", field))),
        json!([6, 1, 2, "fort/tower/gun"])
    );

    project.replace(
        "prefabs/tower.toml",
        "parent = \"tower\"",
        "parent = \"tower\"\nprefab = \"prefabs/fort.toml\"",
    );
    server.play_paused();
    server.log_with("holds itself");
}

#[test]
fn a_duplicate_refers_to_its_own_children() {
    let project = project();
    let mut server = project.open();
    assert_eq!(server.call("duplicate", json!({"entities": ["tower"]})), json!(["tower-2"]));
    assert_eq!(server.get_of("tower-2", "Probe", "aim"), "gun-2");
}

fn request() -> impl Strategy<Value = (&'static str, Json)> {
    let id = || prop::sample::select(&["tower", "gun", "tower-2", "gun-2", "box", "tower/gun"][..]);
    let component = prop::sample::select(&["Probe", "Mesh", "Light"][..]);
    (0..14usize, id(), id(), component, any::<u8>()).prop_map(|(kind, entity, other, component, number)| {
        let requests = [
            ("set", json!({"entity": entity, "component": "Probe", "field": "rate", "value": number})),
            ("set", json!({"entity": entity, "component": "Transform", "field": "rotation.y", "value": number})),
            ("reset", json!({"entity": entity, "component": "Probe", "field": "rate"})),
            ("attach", json!({"entity": entity, "component": component})),
            ("detach", json!({"entity": entity, "component": component})),
            ("rename", json!({"entity": entity, "name": other})),
            ("create", json!({"name": "Box", "parent": entity})),
            ("duplicate", json!({"entities": [entity, other]})),
            ("delete", json!({"entities": [entity]})),
            ("reparent", json!({"entities": [entity], "parent": other})),
            ("make_prefab", json!({"entity": entity})),
            ("reparent", json!({"entities": [entity], "before": other})),
            ("reparent", json!({"entities": [entity, "box"], "after": other})),
            ("fit_collider", json!({"entities": [entity]})),
        ];
        requests[kind].clone()
    })
}

#[test]
fn any_sequence_of_edits_undone_gives_back_the_identical_document() {
    let project = project();
    let server = RefCell::new(project.open());
    let config = Config {
        cases: 90,
        rng_seed: RngSeed::Fixed(2026),
        failure_persistence: None,
        ..Config::default()
    };
    let outcome =
        TestRunner::new(config).run(&prop::collection::vec(request(), 1..20), |requests| {
            let server = &mut *server.borrow_mut();
            let mut saved_after = |method: &str| {
                while server.response(method, json!({}))["error"].is_null() {}
                server.ask("save");
                project.read(SCENE)
            };
            prop_assert_eq!(saved_after("undo"), TOWER);
            requests.into_iter().for_each(|(method, params)| drop(server.response(method, params)));
            server.ask("save");
            let edited = project.read(SCENE);
            prop_assert!(rekindle_model::scene::Scene::parse(&edited, SCENE).is_ok(), "{}", edited);
            let mut undone = 0;
            while server.response("undo", json!({}))["error"].is_null() {
                undone += 1;
            }
            server.ask("save");
            prop_assert_eq!(project.read(SCENE), TOWER);
            (0..undone).for_each(|_| drop(server.ask("redo")));
            server.ask("save");
            prop_assert_eq!(project.read(SCENE), edited);
            Ok(())
        });
    outcome.unwrap();
}

#[test]
fn overrides_survive_a_rename_a_duplicate_and_being_applied_to_a_nested_root() {
    let project = project();
    let mut server = two_towers(&project);
    server.call(
        "set",
        json!({"entity": "tower/gun", "component": "Probe", "field": "aim", "value": "tower/gun"}),
    );
    set(&mut server, "tower/gun", "rate", 7);
    server.call("duplicate", json!({"entities": ["tower"]}));
    assert_eq!(server.get_of("tower-3/gun", "Probe", "aim"), "tower-3/gun");
    let inherited = json!({"entity": "tower-2/gun", "component": "Probe", "field": "rate"});
    assert_says!(server.refusal("reset", inherited), "open the prefab");

    server.call("create", json!({"name": "Fort"}));
    server.call("reparent", json!({"entities": ["tower-3"], "parent": "fort"}));
    server.call("make_prefab", json!({"entity": "fort"}));
    server.call("set", json!({"entity": "fort/tower-3", "component": "Transform", "field": "position.y", "value": 4}));
    server.call("apply_overrides", json!({"entity": "fort"}));
    assert_eq!(server.get_of("fort/tower-3", "Transform", "position.y"), 4.0);
    assert_eq!(server.get_of("fort/tower-3/gun", "Probe", "aim"), "fort/tower-3/gun");

    project.replace("prefabs/tower.toml", "Probe", "Gun");
    project.write(
        "src/lib.rs",
        &project
            .read("src/lib.rs")
            .replace("Probe", "Gun")
            .replace("#[behaviour]", "#[behaviour(was = \"Probe\")]"),
    );
    server.reloaded();
    assert_eq!(server.get_of("tower/gun", "Gun", "rate"), 7);
}
