//! What a scene stores, as the code around it changes.

use crate::assert_says;
use crate::support::*;
use serde_json::json;

const LIB: &str = "src/lib.rs";
const SCENE: &str = "scenes/main.toml";

#[test]
fn every_kind_of_value_survives_save_play_and_reload_exactly() {
    let values = json!({
        "truth": true, "small": -128, "largest": "18446744073709551615",
        "widest": "-170141183460469231731687303715884105728", "tenth": 0.1, "odd": ["nan", "inf", "-inf"],
        "text": "", "texts": ["привет, 世界", "\"quoted\"\r\n\\"], "cell": [1, -2], "turn": [10.0, 45.0, -30.0],
        "place": {"position": [1.0, 2.0, 3.0], "rotation": [0.0, 90.0, 0.0], "scale": [1.0, 1.0, 1.0]},
        "tint": "#e8833a", "glow": [2.0, 0.5, 0.1, 1.0], "delay": 1.5, "timer": 2.0,
        "nothing": null, "maybe": {"some": null}, "boxed": [1, 2.5],
        "by_name": {"a b": 1, "z": 2}, "by_number": [[1, [0.0, 1.0, 0.0]]], "unique": [1, 2, 3],
        "moods": ["Calm", {"Angry": 3}, {"Torn": [1, true]}, {"Chasing": {"target": "cube", "patience": 1.0}}],
        "tree": {"weight": 2, "branches": [{"weight": 3, "branches": []}]}, "pair": [4, 5],
        "own": "cube", "look": null,
    });
    let project = Project::new(include_str!("../fixtures/every_field.rs"), &scene_with(""));
    let mut server = project.open();
    assert_eq!(json!([server.get("text"), server.get("tuned.level")]), json!(["hello", 11]));
    let values = values.as_object().unwrap();
    values.iter().for_each(|(field, value)| server.set(field, value.clone()));
    server.ask("save");
    for spelling in
        ["tenth = 0.1,", "[nan, inf, -inf]", "nothing = { none = true }", "{ Angry = 3 }"]
    {
        assert_says!(project.read(SCENE), spelling);
    }

    let mut server = project.open();
    let check = |server: &mut Server| {
        values.iter().for_each(|(field, value)| assert_eq!(server.get(field), *value, "{field}"))
    };
    check(&mut server);
    server.play_paused();
    check(&mut server);
    project.replace(LIB, "weight: u8,", "extra: u8, weight: u8,");
    project.replace(
        LIB,
        "#[field(default = 1)]\n    extra: u8, ",
        "#[field(skip)] extra: u8, #[field(default = 2)] ",
    );
    server.ask("build");
    assert_eq!(server.ask("status")["build"], "loaded");
    check(&mut server);

    server.set("moods[3].Chasing.patience", json!(7));
    assert_eq!(server.get("moods[3]"), json!({"Chasing": {"target": "cube", "patience": 7.0}}));
    for (field, value, reason) in [
        ("small", json!(200), "200 is not an i8"),
        ("own", json!("nobody"), "no entity `nobody`"),
        ("look", json!("cube"), "`cube` has no Mesh"),
        ("moods[0]", json!("Bored"), "one of Calm, Angry"),
        ("moods[9]", json!("Calm"), "there is no `moods[9]`"),
        ("tenht", json!(1), "did you mean `tenth`"),
    ] {
        let params =
            json!({"entity": "cube", "component": "Probe", "field": field, "value": value});
        assert_says!(server.refusal("set", params), reason);
    }
}

#[test]
fn saving_while_the_crate_does_not_compile_changes_nothing() {
    let scene = "\u{feff}# Notes\r\n".to_owned()
        + &scene_with("speed = 1, mood = \"Calm\"").replace('\n', "\r\n");
    let project = Project::new("this is not Rust", &scene);
    let mut server = project.serve();
    server.build_failed();
    server.ask("save");
    assert_eq!(project.read(SCENE), scene);
    assert_eq!(server.get("speed"), 1);
    assert_says!(server.refusal("play", json!({})), "until a build succeeds");
}

#[test]
fn a_value_follows_a_rename_with_was_and_save_writes_the_new_names() {
    let scene = scene_with("rate = 5");
    let project = Project::new(&probe("pub rate: u8,", ""), &scene);
    let mut server = project.open();
    let renamed = probe("#[field(was = \"rate\")] pub speed: u8,", "").replace("Probe", "Mover");
    project.write(LIB, &renamed.replace("#[behaviour]", "#[behaviour(was = \"Probe\")]"));
    server.reloaded();
    assert_eq!(server.get_of("cube", "Mover", "speed"), 5);
    assert_eq!(
        (project.read(SCENE), server.ask("status")["unsaved"].take()),
        (scene.clone(), json!(false))
    );
    server.ask("save");
    assert_eq!(project.read(SCENE), scene.replace("Probe", "Mover").replace("rate", "speed"));
}

#[test]
fn a_value_without_a_home_is_an_orphan_until_its_field_returns() {
    let source = probe("pub rate: u8, pub other: u8,", "");
    let project = Project::new(&source, &scene_with("rate = 5"));
    let mut server = project.open();
    for (changed, warning) in [
        (source.replace("rate", "speed"), "Probe.rate is not used"),
        (source.replace("pub rate", "rate"), "`rate` is not `pub`"),
        (source.replace("Probe", "Gone"), "the library has no `Probe`"),
    ] {
        project.write(LIB, &changed);
        server.reloaded();
        server.play_paused();
        server.ask("stop");
        assert_says!(server.log_with(warning)["message"], "scenes/main.toml:");
        server.call("set", json!({"entity": "cube", "component": "Transform", "field": "position.x", "value": warning.len()}));
        server.ask("save");
        project.write(LIB, &source);
        server.reloaded();
        assert_eq!(server.get("rate"), 5);
    }
    assert_says!(project.read(SCENE), "{ rate = 5 }");
}

#[test]
fn a_retyped_value_is_converted_only_if_nothing_is_lost() {
    let source = probe("pub whole: i32, pub half: f32, pub big: i32,", "");
    let project = Project::new(&source, &scene_with("whole = 3, half = 2.5, big = 300"));
    let read = |server: &mut Server| json!(["whole", "half", "big"].map(|field| server.get(field)));
    let mut server = project.open();
    for is_in_play in [false, true] {
        if is_in_play {
            server.play_paused();
        }
        project.write(LIB, &probe("pub whole: f32, pub half: i32, pub big: u8,", ""));
        server.reloaded();
        assert_eq!(read(&mut server), json!([3.0, 0, 0]));
        assert_eq!(server.log_with("2.5 is not an i32")["level"], "warning");
        assert_eq!(server.log_with("300 is not a u8")["level"], "warning");
        project.write(LIB, &source);
        server.reloaded();
        assert_eq!(read(&mut server), json!([3, 2.5, 300]));
    }
}

#[test]
fn variants_are_matched_by_name() {
    let source = probe(
        "pub mood: Mood, next: Mood,",
        "fn start(&mut self, _: &mut Ctx) { self.next = Mood::Sad; }",
    ) + "#[derive(Field)] pub enum Mood { Calm, Angry, Sad }";
    let project = Project::new(&source, &scene_with("mood = \"Angry\""));
    let mut server = project.play_paused();
    project.replace(
        LIB,
        "Calm, Angry, Sad }",
        "Sad, Bored, Calm, #[field(was = \"Angry\")] Cross }",
    );
    server.reloaded();
    assert_eq!([server.get("mood"), server.get("next")], ["Cross", "Sad"]);
    server.ask("save");
    assert_eq!(project.read(SCENE), scene_with("mood = \"Cross\""));
}

#[test]
fn setting_a_field_to_its_default_pins_it_and_reset_frees_it() {
    let source =
        probe("#[field(default = 5)] pub set: u8, #[field(default = 5)] pub unset: u8,", "");
    let project = Project::new(&source, &scene_with(""));
    let mut server = project.open();
    server.set("set", json!(5));
    project.replace(LIB, "= 5", "= 9");
    server.reloaded();
    assert_eq!([server.get("set"), server.get("unset")], [5, 9]);
    server.call("reset", json!({"entity": "cube", "component": "Probe", "field": "set"}));
    assert_eq!(server.get("set"), 9);
}

#[test]
fn editing_one_item_of_a_list_leaves_the_rest_as_it_was_written() {
    let source = probe("pub squad: Vec<Unit>,", "")
        + "#[derive(Field)] pub struct Unit { hp: u8, tint: Color }";
    let scene = scene_with("")
        .replace("fields = {  }\n", "[[entity.script.fields.squad]]\nhp = 3 # weak\ngone = 1\n");
    let project = Project::new(&source, &scene);
    let mut server = project.open();
    server.set("squad[0].hp", json!(4));
    let reset = |field: &str| json!({"entity": "cube", "component": "Probe", "field": field});
    server.call("reset", reset("squad[0].gone"));
    assert_says!(server.refusal("reset", reset("nonsense")), "not a member that is set");
    server.ask("save");
    assert_eq!(project.read(SCENE), scene.replace("hp = 3", "hp = 4").replace("gone = 1\n", ""));
}
