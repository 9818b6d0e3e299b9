//! Moving, deleting and importing the project's files.

use crate::assert_says;
use crate::support::*;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Value as Json, json};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;

const SCENE: &str = "scenes/main.toml";
const LEVEL: &str = r#"# assets/kit/sign.gltf is from a kit
[[entity]]
id = "cube"
name = "assets/kit/sign.gltf"
mesh = { model = 'assets/kit/sign.gltf' } # a sign
script = [{ behaviour = "Probe", fields = { skins = ["assets/kit/paint.png", "assets/kit2/paint.png"], next = "scenes/other.toml" } }]

[[entity]]
id = "post"
prefab = "prefabs/post.toml"
"#;
const POST: &str = "[[entity]]\r\nid = \"post\"\r\nsprite.image = \"assets/kit/paint.png\"\r\n";
const OTHER: &str = "\u{feff}[[entity]]\nid = \"a\"\nprefab = \"prefabs/post.toml\"\n\n[entity.mesh]\nmodel = \"assets/kit/sign.gltf\"\n";

fn project() -> Project {
    let project =
        Project::new(&probe("pub skins: Vec<Asset<Image>>, pub next: Asset<Scene>,", ""), LEVEL);
    project.write("prefabs/post.toml", POST);
    project.write("scenes/other.toml", OTHER);
    project.write_triangle("assets/kit/sign");
    fs::create_dir(project.path("assets/kit2")).unwrap();
    image::RgbImage::new(4, 2).save(project.path("assets/kit2/paint.png")).unwrap();
    project
}

/// Every file and folder that is the user's, with its contents.
fn files(project: &Project) -> BTreeMap<String, String> {
    fn add(root: &Path, path: &Path, all: &mut BTreeMap<String, String>) {
        let name = path.strip_prefix(root).unwrap().display().to_string();
        all.insert(name, fs::read(path).unwrap_or_default().escape_ascii().to_string());
        fs::read_dir(path).into_iter().flatten().for_each(|it| add(root, &it.unwrap().path(), all));
    }
    let mut all = BTreeMap::new();
    for name in ["assets", "prefabs", "scenes", "Cargo.toml"] {
        add(&project.root, &project.path(name), &mut all);
    }
    all
}

fn moving(from: &str, to: &str) -> Json {
    json!({"from": from, "to": to})
}

#[track_caller]
fn assert_checks(project: &Project) {
    let output = rekindle().arg("check").arg(&project.root).output().unwrap();
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(output.status.success() && !said.contains("warning:"), "{said}");
}

#[test]
fn a_move_changes_only_the_paths_and_is_one_undo_step() {
    let project = project();
    let (before, mut server) = (files(&project), project.open());
    let status = server.call("move_asset", moving("assets/kit", "assets/art/Häuser 1"));
    assert_eq!(status["unsaved"], false);
    let moved = |text: &str| {
        text.replace("= 'assets/kit/", "= \"assets/art/Häuser 1/")
            .replace(".gltf' }", ".gltf\" }")
            .replace("\"assets/kit/paint", "\"assets/art/Häuser 1/paint")
            .replace("model = \"assets/kit/", "model = \"assets/art/Häuser 1/")
    };
    for (file, text) in [(SCENE, LEVEL), ("prefabs/post.toml", POST), ("scenes/other.toml", OTHER)]
    {
        assert_eq!(project.read(file), moved(text));
    }
    assert_eq!(server.get_of("post", "Sprite", "image"), "assets/art/Häuser 1/paint.png");
    assert_checks(&project);

    let after = files(&project);
    for (method, expected) in [("undo", &before), ("redo", &after), ("undo", &before)] {
        assert_eq!(server.ask(method)["unsaved"], false);
        assert_eq!(&files(&project), expected);
    }
    assert_eq!(server.get_of("post", "Sprite", "image"), "assets/kit/paint.png");
}

#[test]
fn a_model_and_what_it_draws_on_stay_linked_whichever_moves() {
    let project = project();
    let mut server = project.open();
    for (from, to, link) in [
        ("assets/kit/paint.png", "assets/skins/50% red.png", "../skins/50%25%20red.png"),
        ("assets/kit/sign.gltf", "assets/sign.gltf", "kit/triangle.bin"),
    ] {
        server.call("move_asset", moving(from, to));
        let model = server.get_of("cube", "Mesh", "model");
        assert_says!(project.read(model.as_str().unwrap()), link);
        assert_checks(&project);
    }
}

#[test]
fn the_open_scene_moves_with_its_unsaved_edits_and_stays_the_first() {
    let project = project();
    let mut server = project.open();
    server.call("rename", json!({"entity": "cube", "name": "Unsaved"}));
    server.call("move_asset", moving("prefabs/post.toml", "prefabs/props/post.toml"));
    let status = server.call("move_asset", moving(SCENE, "scenes/levels/one.toml"));
    assert_eq!(
        json!([status["scene"], status["unsaved"], status["conflict"]]),
        json!(["scenes/levels/one.toml", true, false])
    );
    assert_eq!(project.read("scenes/levels/one.toml"), LEVEL.replace("prefabs/", "prefabs/props/"));
    assert_says!(project.read("Cargo.toml"), "scene = \"scenes/levels/one.toml\"");
    server.ask("save");
    assert_says!(project.read("scenes/levels/one.toml"), "Unsaved");
    server.play_paused();
    assert_says!(server.refusal("move_asset", moving("assets/kit", "assets/set")), "stop");
    server.ask("stop");

    (0..3).for_each(|_| drop(server.ask("undo")));
    server.ask("save");
    assert_eq!(project.read(SCENE), LEVEL);
    assert!(!project.read("Cargo.toml").contains("scene ="));
}

#[test]
fn an_undo_also_mends_what_has_come_to_name_the_file_since() {
    let project = project();
    let mut server = project.open();
    server.call("move_asset", moving("assets/kit", "assets/set"));
    project.write("scenes/new.toml", &project.read("scenes/other.toml"));
    project.replace("scenes/other.toml", "id = \"a\"", "id = \"b\"");
    server.ask("undo");
    assert_eq!(project.read("scenes/new.toml"), OTHER);
    assert_eq!(project.read("scenes/other.toml"), OTHER.replace("id = \"a\"", "id = \"b\""));
}

#[test]
fn code_that_names_a_moved_file_is_pointed_out() {
    let project = project();
    project.write(
        "src/lib.rs",
        &(project.read("src/lib.rs") + "const SKIN: &str = \"assets/kit/paint.png\";\n"),
    );
    let (line, mut server) = (format!("src/lib.rs:{}", project.line_of("SKIN")), project.open());
    assert_eq!(
        server.call("asset_users", json!({"paths": ["assets/kit/paint.png"]})),
        json!(["assets/kit/sign.gltf", "prefabs/post.toml", SCENE, line])
    );
    server.call("move_asset", moving("assets/kit", "assets/set"));
    server.log_with(&format!("The code still has the old path: {line}"));
}

#[test]
fn what_cannot_be_done_is_refused_with_its_cause_and_changes_nothing() {
    let project = project();
    project.write(
        "scenes/broken.toml",
        "[[entity]]\nid = 'a'\nsprite.image = \"assets/kit2/paint.png\n",
    );
    let (before, mut server) = (files(&project), project.open());
    for (from, to, cause) in [
        ("assets/kit/sign.gltf", "assets/kit/paint.png", "assets/kit/paint.png exists already"),
        ("assets/kit", "assets/kit/inner", "cannot go into itself"),
        ("assets/kit", "../kit", "is no path in the project"),
        ("assets/kit", "/kit", "is no path in the project"),
        ("assets/kit", "kit", "assets"),
        ("src/lib.rs", "assets/lib.rs", "is part of the code"),
        ("assets", "art", "stays, as a game reads"),
        ("assets/none.png", "assets/some.png", "there is no file or folder assets/none.png"),
        ("assets/kit2", "assets/set", "scenes/broken.toml:3"),
    ] {
        assert_says!(server.refusal("move_asset", moving(from, to)), cause);
    }
    assert_says!(server.refusal("delete_assets", json!({"paths": [SCENE]})), "is open");
    server.call("open_scene", json!({"path": "scenes/other.toml"}));
    assert_says!(
        server.refusal("delete_assets", json!({"paths": [SCENE]})),
        "the game begins with"
    );
    assert_eq!(files(&project), before);
    assert_says!(server.refusal("undo", json!({})), "nothing");
}

#[test]
fn a_move_that_fails_halfway_leaves_every_file_as_it_was() {
    let project = project();
    let before = files(&project);
    let mut shell = Command::new("sh");
    shell.args(["-c", "trap '' XFSZ; exec \"$0\" serve \"$1\"", env!("CARGO_BIN_EXE_rekindle")]);
    let mut server = Server::start(shell.arg(&project.root).env_remove("CARGO_TARGET_DIR"));
    server.reloaded();
    let fails = |server: &mut Server, to: &str| {
        assert_says!(
            server.refusal("move_asset", moving("assets/kit", to)),
            "Every file is as it was"
        );
        assert_eq!(files(&project), before);
        assert_eq!(server.get_of("cube", "Mesh", "model"), "assets/kit/sign.gltf");
    };
    // These fail after the scenes are rewritten, and the last after folders are made.
    fails(&mut server, "assets/kit2/paint.png/kit");
    fails(&mut server, &format!("assets/new/inner/{}", "x".repeat(300)));
    // The disk is full at the first file, or at the largest.
    for limit in [10, LEVEL.len() - 10] {
        run(Command::new("prlimit")
            .args([format!("--fsize={limit}:"), format!("--pid={}", server.child.id())]));
        fails(&mut server, "assets/set");
    }
    assert_says!(server.refusal("undo", json!({})), "nothing");
}

#[test]
fn an_undo_that_is_in_the_way_of_a_new_file_keeps_both() {
    let project = project();
    let mut server = project.open();
    server.call("move_asset", moving("assets/kit2/paint.png", "assets/paint.png"));
    project.write("assets/kit2/paint.png", "new");
    let before = files(&project);
    assert_says!(server.refusal("undo", json!({})), "assets/kit2/paint.png exists already");
    assert_eq!(files(&project), before);
    fs::remove_file(project.path("assets/kit2/paint.png")).unwrap();
    server.ask("undo");
    assert_eq!(project.read(SCENE), LEVEL);
}

#[test]
fn a_delete_clears_the_uses_or_leaves_them_and_is_undone() {
    let project = project();
    let (before, mut server) = (files(&project), project.open());
    server.call(
        "delete_assets",
        json!({"paths": ["assets/kit", "assets/kit/sign.gltf", "scenes/other.toml"]}),
    );
    assert!(!project.path("assets/kit").exists());
    assert_eq!(server.get("skins"), json!([null, "assets/kit2/paint.png"]));
    assert_eq!(server.call("find", json!({"component": "Mesh"})), json!([]));
    assert_checks(&project);
    server.ask("undo");
    assert_eq!(files(&project), before);

    server
        .call("delete_assets", json!({"paths": ["assets/kit/paint.png"], "keep_references": true}));
    server.log_with("These models draw on what was deleted: assets/kit/sign.gltf");
    assert_eq!(project.read(SCENE), LEVEL);
    server.ask("undo");
    assert_eq!(files(&project), before);
}

#[test]
fn what_a_delete_clears_outlasts_the_undo_stack_and_a_model_keeps_its_animator() {
    let project = project();
    let both = "[[entity]]\nid = 'a'\nmesh.model = 'assets/kit/sign.gltf'\nanimator = {}\nsprite.image = 'assets/kit2/paint.png'\n";
    project.write("scenes/both.toml", both);
    let mut server = project.open();
    server.call("delete_assets", json!({"paths": ["assets/kit2/paint.png"]}));
    let now = project.read("scenes/both.toml");
    assert!(now.contains("animator") && !now.contains("sprite"), "{now}");
    let bin = fs::read_dir(project.path(".rekindle/deleted")).unwrap().next().unwrap().unwrap();
    assert_eq!(fs::read_to_string(bin.path().join("before/scenes/both.toml")).unwrap(), both);

    project.write("scenes/both.toml", &(now + "# a note\n"));
    server.call("undo", json!({}));
    server.log_with("/before): scenes/both.toml");
}

#[test]
fn undo_gets_past_a_file_that_is_gone_and_says_where_a_filled_folder_went() {
    let project = project();
    let mut server = project.open();
    server.call("new_folder", json!({"path": "assets/mine"}));
    project.write("assets/mine/work.txt", "mine");
    server.call("move_asset", moving("assets/kit2/paint.png", "assets/b.png"));
    fs::remove_file(project.path("assets/b.png")).unwrap();
    server.call("undo", json!({}));
    server.log_with("no longer there, and so have not moved: assets/b.png");
    assert_eq!(project.read(SCENE), LEVEL);
    server.call("undo", json!({}));
    server.log_with("out of the project: assets/mine to .rekindle/deleted/");
}

#[test]
fn files_moved_by_something_else_are_recognised_also_while_the_editor_was_closed() {
    let project = project();
    let mut server = project.open();
    assert_eq!(server.ask("moved_assets"), json!([]));
    fs::rename(project.path("assets/kit2/paint.png"), project.path("assets/wide.png")).unwrap();
    assert_eq!(
        server.ask("moved_assets"),
        json!([moving("assets/kit2/paint.png", "assets/wide.png")])
    );
    server.finish();

    fs::rename(project.path("assets/kit/sign.gltf"), project.path("assets/board.gltf")).unwrap();
    fs::rename(project.path("prefabs/post.toml"), project.path("prefabs/pole.toml")).unwrap();
    let (before, mut server) = (files(&project), project.open());
    assert_eq!(server.ask("moved_assets").as_array().unwrap().len(), 3);
    server.ask("mend_references");
    assert_eq!(server.ask("moved_assets"), json!([]));
    assert_eq!(server.get_of("cube", "Mesh", "model"), "assets/board.gltf");
    assert_checks(&project);
    server.ask("undo");
    assert_eq!(files(&project), before);
}

#[test]
fn an_import_brings_a_models_files_along_and_replaces_nothing() {
    let (project, download) = (project(), Project::empty());
    download.write_triangle("pack/flag");
    download.write("pack/.DS_Store", "");
    let (before, mut server) = (files(&project), project.open());
    let import = |file: &str, into: &str| json!({"files": [download.path(file)], "into": into});
    assert_eq!(
        server.call("import_assets", import("pack/flag.gltf", "assets/flags")),
        json!(["assets/flags/flag.gltf", "assets/flags/paint.png", "assets/flags/triangle.bin"])
    );
    assert_eq!(
        server.call("import_assets", import("pack/flag.gltf", "assets/kit")),
        json!(["assets/kit/flag.gltf"])
    );
    assert_eq!(server.call("import_assets", import("pack", "assets")), json!(["assets/pack"]));
    assert_eq!(fs::read_dir(project.path("assets/pack")).unwrap().count(), 3);
    assert_says!(
        server.refusal("import_assets", import("pack/flag.gltf", "assets/kit2")),
        "assets/kit2/paint.png exists already"
    );
    assert_says!(server.refusal("import_assets", import("none.png", "assets")), "none.png");
    (0..3).for_each(|_| drop(server.ask("undo")));
    assert_eq!(files(&project), before);
    assert!(download.path("pack/flag.gltf").exists());
}

fn request() -> impl Strategy<Value = (&'static str, Json)> {
    const PATHS: &[&str] = &[
        "assets/kit",
        "assets/kit2",
        "assets/set",
        "assets/set/kit",
        "assets/kit/paint.png",
        "assets/set/paint.png",
        "assets/kit2/paint.png",
        "assets/paint.png",
    ];
    const TEXTS: &[[&str; 2]] = &[
        ["prefabs/post.toml", "prefabs/props/pole.toml"],
        [SCENE, "scenes/one.toml"],
        ["scenes/other.toml", "scenes/b/two.toml"],
        ["assets/kit/sign.gltf", "assets/sign.gltf"],
    ];
    let (path, text) = (|| prop::sample::select(PATHS), prop::sample::select(TEXTS));
    (0..10usize, path(), path(), text, any::<bool>()).prop_map(
        |(kind, path, other, [text, elsewhere], flag)| {
            let requests = [
                ("move_asset", moving(path, other)),
                ("move_asset", moving(other, path)),
                (
                    "move_asset",
                    if flag { moving(text, elsewhere) } else { moving(elsewhere, text) },
                ),
                ("delete_assets", json!({"paths": [if flag { path } else { text }]})),
                ("new_folder", json!({"path": path})),
                ("import_assets", json!({"files": [path], "into": other})),
                ("rename", json!({"entity": "cube", "name": path})),
                ("duplicate", json!({"entities": ["cube", "post"]})),
                ("undo", json!({})),
                ("redo", json!({})),
            ];
            requests[kind].clone()
        },
    )
}

#[test]
fn any_sequence_of_moves_and_edits_leaves_no_path_astray_and_is_undone_to_the_byte() {
    let project = project();
    let (before, server) = (files(&project), RefCell::new(project.open()));
    let config = Config {
        cases: 80,
        // What a failure leaves would fail every shorter sequence too.
        max_shrink_iters: 0,
        rng_seed: RngSeed::Fixed(2026),
        failure_persistence: None,
        ..Config::default()
    };
    let outcome =
        TestRunner::new(config).run(&prop::collection::vec(request(), 1..16), |requests| {
            let server = &mut *server.borrow_mut();
            let to_the_end = |server: &mut Server, method: &str, limit: usize| {
                let steps = (0..limit)
                    .take_while(|_| server.response(method, json!({}))["error"].is_null())
                    .count();
                server.ask("save");
                (steps, files(&project))
            };
            requests.into_iter().for_each(|(method, params)| drop(server.response(method, params)));
            let (_, edited) = to_the_end(server, "undo", 0);
            let (steps, undone) = to_the_end(server, "undo", usize::MAX);
            prop_assert_eq!(&undone, &before);
            prop_assert_eq!(&to_the_end(server, "redo", steps).1, &edited);
            for name in edited.keys().filter(|it| {
                it.ends_with(".toml") && it.contains('/') && project.path(it).is_file()
            }) {
                let text = project.read(name);
                let lines =
                    text.lines().filter(|it| !it.starts_with("name =") && !it.starts_with('#'));
                for path in lines.flat_map(|it| it.split(['"', '\''])).filter(|it| it.contains('/'))
                {
                    prop_assert!(edited.contains_key(path), "{} names {}", name, path);
                }
            }
            prop_assert_eq!(&to_the_end(server, "undo", usize::MAX).1, &before);
            Ok(())
        });
    outcome.unwrap();
}
