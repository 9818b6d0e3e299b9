//! The control socket, and `rekindle ctl`.

use crate::assert_says;
use crate::support::*;
use rekindle_session::control::{LocalStream, connect};
use serde_json::{Value as Json, json};
use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

/// Its exit status, stdout and stderr.
fn ctl(project: &Project, arguments: &[&str], input: &str) -> (i32, String, String) {
    let mut command = rekindle();
    command.arg("ctl").args(arguments).current_dir(project.path("src"));
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let [out, error] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    (output.status.code().unwrap(), out, error)
}

fn socket(project: &Project) -> LocalStream {
    connect(&rekindle_session::project::Project::open(&project.root).unwrap()).unwrap()
}

#[test]
fn ctl_finds_the_running_editor_and_drives_it() {
    let short = Project::new(&answering("1"), &scene_with(""));
    // Longer than a socket's path may be.
    let home = Project::empty();
    let project = Project::at(home.path(&"deep ".repeat(30)));
    std::fs::rename(&short.root, &project.root).unwrap();
    project.open().kill();
    assert_says!(ctl(&project, &["status"], "").2, "no editor of yours has");

    let mut window = Window::open(&project);
    let ok = |arguments: &[&str], input: &str| {
        let (status, out, error) = ctl(&project, arguments, input);
        assert_eq!((status, &*error), (0, ""), "{arguments:?}");
        out
    };
    assert_says!(ok(&["status"], ""), "\"state\":\"editing\"");
    assert_eq!(ok(&["eval", "-"], "print('made')\nreturn sphere('Ball')"), "made\nBall (ball)\n");
    window.see("Select Ball");
    assert_eq!(ok(&["eval", "--", "-- a selection\nreturn 1 + 1"], ""), "2\n");
    assert_eq!(ok(&["rename", "entity=ball", "name=Big ball"], ""), "");
    ok(&["save"], "");
    assert_says!(project.read("scenes/main.toml"), "name = \"Big ball\"");
    ok(&["play", "paused=true"], "");
    assert_says!(ok(&["step", "frames=7"], ""), "\"frame\":7");
    window.see("Tick 7");

    let (status, out, error) =
        ctl(&project, &["repl"], "for n = 1, 2 do\nprint(n)\nend\noops()\nframe()\n");
    assert_eq!((status, &*out), (0, "1\n2\n7\n"));
    assert_says!(error, "console:1: attempt to call a nil value");
    assert_eq!(
        ctl(&project, &["dance"], ""),
        (1, String::new(), "error: there is no method `dance`\n".into())
    );
}

#[test]
fn the_socket_is_private_answers_bad_requests_and_outlasts_a_stalled_client() {
    let update =
        "fn update(&mut self, _: &mut Ctx, _: f32) { for _ in 0..100 { info!(\"{:1000}\", 0); } }";
    let project = Project::new(&probe("", update), &scene_with(""));
    let mut server = project.play_paused();
    let folder = std::fs::read_dir(project.path(".rekindle"))
        .unwrap()
        .flatten()
        .find(|it| it.path().is_dir());
    let folder = folder.unwrap().path();
    let mode = |path: &std::path::Path| path.metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!([mode(&folder), mode(&folder.join("control.sock"))], [0o700, 0o600]);

    let client = socket(&project);
    client.set_read_timeout(Some(PATIENCE)).unwrap();
    let mut lines = BufReader::new(&client)
        .lines()
        .map(|line| serde_json::from_str::<Json>(&line.unwrap()).unwrap());
    let oversized = format!("{{\"id\": 1, \"method\": \"{}\"}}", "x".repeat(17 << 20));
    for (request, code) in [
        ("{not json", -32700),
        ("[]", -32600),
        (&oversized, -32600),
        (r#"{"id": 1, "method": "seek"}"#, -32602),
    ] {
        writeln!(&client, "{request}").unwrap();
        assert_eq!(lines.next().unwrap()["error"]["code"], code);
    }

    // One reads nothing of what it asks for and is told, and one never ends its line.
    let (stalled, torn) = (socket(&project), socket(&project));
    write!(&torn, "{{\"id\"").unwrap();
    stalled.set_nonblocking(true).unwrap();
    while (&stalled).write_all(b"{\"id\": 1, \"method\": \"entities\"}\n").is_ok() {}
    assert_eq!(server.step(50)["frame"], 50);
    writeln!(&client, "{}", json!({"id": 2, "method": "eval", "params": {"code": "frame()"}}))
        .unwrap();
    assert_eq!(lines.next().unwrap()["method"], "log");
    assert_eq!(lines.find(|message| message["id"] == 2).unwrap()["result"], 50);
    assert!(server.finish().success());
    assert!(!folder.exists());
}
