//! Work is safe on disk.

use crate::assert_says;
use crate::support::*;
use serde_json::json;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

const SCENE: &str = "scenes/main.toml";

fn project() -> Project {
    Project::new(&probe("pub speed: u8,", ""), &scene_with("speed = 1"))
}

#[test]
fn save_during_play_writes_the_document_through_links_and_with_its_permissions() {
    let project = project();
    std::fs::rename(project.path(SCENE), project.path("real.toml")).unwrap();
    std::os::unix::fs::symlink("../real.toml", project.path(SCENE)).unwrap();
    std::fs::set_permissions(project.path(SCENE), PermissionsExt::from_mode(0o640)).unwrap();
    let mut server = project.open();
    server.set("speed", json!(2));
    server.play_paused();
    server.set("speed", json!(3));
    assert_eq!(server.ask("save")["unsaved"], false);
    assert_eq!(project.read("real.toml"), scene_with("speed = 2"));
    assert_eq!(project.path(SCENE).metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn a_full_disk_or_a_death_in_mid_save_leaves_the_old_file_whole() {
    let project = project();
    // Past its file size limit, a write fails if the signal is ignored and kills if it is not.
    for trap in ["trap '' XFSZ;", ""] {
        let mut shell = Command::new("sh");
        shell.args([
            "-c",
            &format!("{trap} exec \"$0\" serve \"$1\""),
            env!("CARGO_BIN_EXE_rekindle"),
        ]);
        let mut server = Server::start(shell.arg(&project.root).env_remove("CARGO_TARGET_DIR"));
        server.set("speed", json!(2));
        run(Command::new("prlimit").args([
            "--fsize=20",
            "--core=0",
            &format!("--pid={}", server.child.id()),
        ]));
        if trap.is_empty() {
            server.send("save", json!({}));
            assert!(!server.child.wait().unwrap().success());
        } else {
            assert_says!(server.refusal("save", json!({})), "left as it was");
            assert_eq!(server.ask("status")["unsaved"], true);
        }
        assert_eq!(project.read(SCENE), scene_with("speed = 1"));
    }
}

#[test]
fn unsaved_edits_are_offered_back_until_they_are_taken_or_discarded() {
    let project = project();
    let mut server = project.open();
    server.set("speed", json!(2));
    assert_eq!(project.serve().ask("status")["recoverable"], false, "their editor is alive");
    server.kill();
    run(rekindle().arg("check").arg(&project.root));
    assert_eq!(project.serve().ask("status")["recoverable"], true);

    let mut server = project.open();
    assert_eq!(server.get("speed"), 1);
    server.set("speed", json!(9));
    assert_says!(server.refusal("recover", json!({})), "would replace your unsaved edits");
    server.ask("undo");
    let status = server.ask("recover");
    assert_eq!(
        json!([status["unsaved"], status["conflict"], server.get("speed")]),
        json!([true, false, 2])
    );
    server.finish();

    project.write(SCENE, &scene_with("speed = 7"));
    let mut server = project.serve();
    assert_eq!(server.ask("recover")["conflict"], true, "the file has changed since");
    server.finish();
    project.serve().ask("discard_recovery");
    assert_eq!(project.serve().ask("status")["recoverable"], false);
}

#[test]
fn an_outside_change_is_followed_if_clean_and_never_overwritten_silently() {
    let project = project();
    let mut server = project.play_paused();
    project.write(SCENE, &scene_with("speed = 2"));
    assert_eq!(server.get("speed"), 1, "the running world is left alone");
    server.ask("stop");
    assert_eq!(server.get("speed"), 2);

    server.set("speed", json!(3));
    project.write(SCENE, &scene_with("speed = 4"));
    server.log_with("has changed on disk");
    assert_says!(server.refusal("save", json!({})), "has changed on disk");
    assert_eq!((server.get("speed"), project.read(SCENE)), (json!(3), scene_with("speed = 4")));
    server.ask("revert_scene");
    assert_eq!(server.get("speed"), 4);

    let broken = format!("<<<<<<< HEAD\n{}", scene_with("speed = 5"));
    project.write(SCENE, &broken);
    server.log_with("scenes/main.toml:1: a merge conflict");
    assert_says!(server.refusal("save", json!({})), "has changed on disk");
    assert_eq!((server.get("speed"), project.read(SCENE)), (json!(4), broken));
    server.call("save", json!({"overwrite": true}));
    assert_eq!(project.read(SCENE), scene_with("speed = 4"));
}

#[test]
fn two_editors_share_a_project_without_losing_each_others_work() {
    let project = project();
    let [mut first, mut second] = [project.serve(), project.serve()];
    first.set("speed", json!(2));
    first.ask("save");
    assert_eq!(second.get("speed"), 2);
    first.set("speed", json!(3));
    second.set("speed", json!(4));
    first.ask("save");
    assert_says!(second.refusal("save", json!({})), "has changed on disk");

    project.write("src/lib.rs", &answering("5"));
    for server in [&mut first, &mut second] {
        server.play_paused();
        assert_eq!(server.answer(), 5);
    }
}

#[test]
fn a_scene_that_cannot_be_read_is_left_alone_and_opens_once_mended() {
    let project = project();
    let broken = scene_with("speed = 1") + "[[entity]]\nid = \"cube\"\n";
    project.write(SCENE, &broken);
    let mut server = project.open();
    for method in ["play", "save"] {
        assert_says!(
            server.refusal(method, json!({})),
            "scenes/main.toml:10: the id `cube` is already used on line 4"
        );
    }
    assert_eq!(project.read(SCENE), broken);
    project.write(SCENE, &scene_with("speed = 2"));
    assert_eq!(server.get("speed"), 2);

    std::fs::File::create(project.path(SCENE)).unwrap().set_len(65 << 20).unwrap();
    server.log_with("larger than 64 MiB");
}
