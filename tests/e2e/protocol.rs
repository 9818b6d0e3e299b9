//! The framing of the control protocol.

use crate::assert_says;
use crate::support::*;
use serde_json::json;

#[test]
fn requests_sent_all_at_once_take_effect_in_order_before_the_end() {
    let project = Project::new(&answering("1"), &scene_with(""));
    let mut server = project.serve();
    server.send("play", json!({"paused": true}));
    server.send("step", json!({"frames": 5000}));
    let ticks =
        server.send("get", json!({"entity": "cube", "component": "Probe", "field": "ticks"}));
    let last = server.send("step", json!({"frames": 2}));
    assert!(server.finish().success());
    assert_eq!(server.take(|it| it["id"] == ticks)["result"], 5000);
    assert_eq!(server.take(|it| it["id"] == last)["result"]["frame"], 5002);
}

#[test]
fn a_bad_request_gets_its_error_code_and_the_session_goes_on() {
    let project = Project::new(&answering("1"), &scene_with(""));
    let mut server = project.open();
    for (line, code) in [
        ("{ not json", -32700),
        ("[1, 2]", -32600),
        (&" ".repeat(17 << 20), -32600),
        (r#"{"id": 0, "method": "dance"}"#, -32601),
        (r#"{"id": 0, "method": "step", "params": {"frames": -1}}"#, -32602),
        (r#"{"id": 0, "method": "step", "params": {"frame": 1}}"#, -32602),
        (
            r#"{"id": 0, "method": "get", "params": {"entity": "cube", "component": "Probe", "field": "a..b"}}"#,
            -32602,
        ),
        (r#"{"id": 0, "method": "pause"}"#, -32000),
    ] {
        server.write_line(line);
        assert_eq!(server.take(|it| it["error"].is_object())["error"]["code"], code, "{line:.80}");
    }
    server.write_line(r#"{"jsonrpc": "2.0", "method": "play", "params": {"paused": true}}"#);
    assert_eq!(server.ask("status")["state"], "paused");
    assert_eq!(server.unread, [json!(null); 0], "a notification gets no response");
}

#[test]
fn a_recording_is_written_before_the_next_request_is_read() {
    let project = Project::new(&answering("1"), &scene_with(""));
    let mut server = project.play_paused();
    server.send("step", json!({"frames": 100}));
    server.send("record", json!({"name": "x"}));
    assert_eq!(
        server.call("test_recording", json!({"path": "recordings/x.json"}))["verdict"],
        "passed"
    );
}

#[test]
fn what_a_scene_could_not_hold_or_find_is_refused_and_odd_properties_are_kept() {
    let project = Project::new(&answering("1"), &scene_with(""));
    let mut server = project.open();
    let deep = (0..90).fold(json!(1), |inner, _| json!([inner]));
    for (components, cause) in [
        (json!({"Mesh": {}}), "did you mean `mesh`?"),
        (json!({"properties": {"a": deep}}), "too deep"),
    ] {
        assert_says!(
            server.refusal("create", json!({"name": "A", "components": components})),
            cause
        );
    }
    assert_says!(server.refusal("open_scene", json!({"path": "typo.toml"})), "no file typo.toml");

    server.call(
        "set",
        json!({"entity": "cube", "component": "Properties", "field": "none", "value": true}),
    );
    server.call(
        "create",
        json!({"name": "B", "components": {"properties": {"map": {"none": true}}}}),
    );
    server.call("duplicate", json!({"entities": ["cube"]}));
    server.ask("save");
    server.ask("revert_scene");
    assert_eq!(server.get_of("cube-2", "Properties", "none"), true);
    assert_eq!(server.get_of("b", "Properties", "map"), json!({"none": true}));
}

#[test]
fn undo_during_play_restores_a_switch_and_a_field_that_followed_its_default() {
    let project = Project::new(&probe("#[field(default = 1)] pub speed: u8,", ""), &scene_with(""));
    let mut server = project.play_paused();
    server.set("speed", json!(5));
    server.ask("undo");
    project.replace("src/lib.rs", "default = 1", "default = 2");
    server.reloaded();
    assert_eq!(server.get("speed"), 2);

    server.call("enable", json!({"entity": "cube", "component": "Probe", "enabled": false}));
    server.call("detach", json!({"entity": "cube", "component": "Probe"}));
    server.ask("undo");
    assert_eq!(server.call("describe", json!({"entity": "cube"}))["scripts"][0]["enabled"], false);
}
