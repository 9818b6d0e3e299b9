//! The framing of the control protocol.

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
    let stop = server.send("stop", json!({}));
    assert!(server.finish().success());
    assert_eq!(server.take(|it| it["id"] == ticks)["result"], 5000);
    assert_eq!(server.take(|it| it["id"] == stop)["result"]["state"], "editing");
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
