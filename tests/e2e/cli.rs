//! The commands, as a user types them.

use crate::assert_says;
use crate::support::*;
use serde_json::{Value as Json, json};
use std::process::{Command, Stdio};

#[test]
fn a_new_project_inside_another_workspace_builds_with_no_checkout_and_no_warnings() {
    let outer = Project::empty();
    outer.write("Cargo.toml", "[workspace]\nmembers = []\n");
    assert_eq!(outcome(&outer.root, "new My_Game").0, 0);
    let manifest = outer.read("My_Game/Cargo.toml");
    assert!(
        manifest.contains("name = \"my_game\"") && !manifest.contains(checkout().to_str().unwrap())
    );
    assert_says!(outcome(&outer.root, "new My_Game").2, "not empty");
    let vs_code = |file: &str| -> Json {
        let text = outer.read(&format!("My_Game/.vscode/{file}.json"));
        let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
        serde_json::from_str(&code.collect::<String>()).unwrap()
    };
    let (attach, task) = (&vs_code("launch")["configurations"][0], &vs_code("tasks")["tasks"][0]);
    assert_eq!(
        json!([attach["preLaunchTask"], task["args"]]),
        json!([task["label"], ["ctl", "debug", "enabled=true"]])
    );

    outer.write("My_Game/Cargo.lock", include_str!("../../behaviours/Cargo.lock"));
    let world = final_world(&outer.root, "run My_Game --headless --frames 60 --json");
    assert_eq!(
        json!([world["frame"], world["entities"][1]["rotation"]]),
        json!([60, [0.0, 90.0, 0.0]])
    );
    let (_, stdout, stderr) = outcome(&outer.root, "check My_Game");
    assert_eq!(stdout, "ok: 1 behaviour, 1 scene file\n");
    assert!(!stderr.contains("warning"), "{stderr}");
    run(Command::new("cargo")
        .arg("check")
        .current_dir(outer.path("My_Game"))
        .env_remove("CARGO_TARGET_DIR"));
}

#[test]
fn check_names_each_asset_that_cannot_be_shown_or_played() {
    let source =
        probe("pub image: Asset<Image>, pub model: Asset<Model>, pub sound: Asset<Sound>,", "");
    let fields = "image = \"assets/a.png\", model = \"assets/a.gltf\", sound = \"assets/a.wav\"";
    let project = Project::new(&source, &scene_with(fields));
    project.write("assets/a.gltf", include_str!("../fixtures/triangle.gltf"));
    for file in ["assets/a.png", "assets/a.wav"] {
        project.write(file, "only some text");
    }
    let (status, _, stderr) = outcome(&project.root, "check");
    assert_eq!(status, 1);
    assert_says!(stderr, "cannot show assets/a.png: it is damaged");
    assert_says!(stderr, "cannot show assets/a.gltf: its buffers in triangle.bin");
    assert_says!(stderr, "cannot play assets/a.wav: it is damaged");
    assert_says!(stderr, "3 problems");

    // The field says what a file must be, whatever its name.
    let fields = "image = \"assets/a.wav\", sound = \"assets/a.xyz\"";
    project.write("scenes/main.toml", &scene_with(fields));
    project.write("assets/a.xyz", "only some text");
    let stderr = outcome(&project.root, "check").2;
    assert_says!(stderr, "cannot show assets/a.wav");
    assert_says!(stderr, "cannot play assets/a.xyz");
}

#[test]
fn the_sample_is_in_order_plays_the_same_for_a_seed_and_can_be_drawn() {
    let project = Project::orrery();
    assert_eq!(outcome(&project.root, "check .").1, "ok: 4 behaviours, 1 scene file\n");
    let play = |seed: u8| {
        final_world(&project.root, &format!("run . --headless --frames 900 --json --seed {seed}"))
    };
    assert!(play(1) == play(1) && play(1) != play(2));

    final_world(&project.root, "run . --frames 2 --json --screenshot shot.png");
    let picture = image::open(project.path("shot.png")).unwrap().into_rgb8();
    let is_orange =
        |&&image::Rgb([r, g, b]): &&image::Rgb<u8>| r > 150 && (70..150).contains(&g) && b < 70;
    assert!(picture.pixels().filter(is_orange).count() > 1000, "the cube is lit and in view");
}

#[test]
fn new_gives_a_command_that_a_shell_reads_as_one_folder() {
    let outer = Project::empty();
    let folder = "Mes jeux é/it's $HOME/pong";
    let said = output_of(rekindle().args(["new", folder]).current_dir(&outer.root)).1;
    let script = format!("printf '[%s]' {}", said.split_once("with: rekindle ").unwrap().1);
    assert_eq!(output_of(Command::new("sh").args(["-c", &script])).1, format!("[{folder}]"));
}

#[test]
fn run_plays_the_scene_it_is_given_and_exits_1_if_the_project_is_at_fault() {
    let project =
        Project::new(&answering("{ assert!(self.ticks < 5, \"too far\"); 1 }"), &scene_with(""));
    project.write("scenes/other.toml", "[[entity]]\nid = \"other\"\n");
    let world =
        final_world(&project.root, "run . --headless --frames 0 --json --scene scenes/other.toml");
    assert_eq!(json!([world["frame"], world["entities"][0]["id"]]), json!([0, "other"]));
    let beside = "run .. --headless --frames 0 --json --scene other.toml";
    assert_eq!(final_world(&project.path("scenes"), beside), world);

    let fault = format!(
        "src/lib.rs:{}: panic in Probe on `cube` at tick 5: too far",
        project.line_of("too far")
    );
    for (arguments, expected, complaint) in [
        ("run . --headless --frames 10 --json", 1, fault.as_str()),
        ("run . --headless --scene absent.toml", 1, "absent.toml: cannot read it"),
        ("run nowhere", 1, "no Cargo.toml in `nowhere`"),
        ("run . --frames many", 2, "--frames"),
    ] {
        let (status, stdout, stderr) = outcome(&project.root, arguments);
        assert_eq!((status, stdout.as_str()), (expected, ""), "{arguments}");
        assert_says!(stderr, complaint);
    }
    project.write("src/lib.rs", "nonsense");
    assert_eq!(outcome(&project.root, "run . --headless").0, 1);
}

#[test]
fn check_lists_each_problem_with_its_file_and_line() {
    let project = Project::new(
        &probe("pub speed: u8, pub friend: Entity,", ""),
        &scene_with("sped = 1, friend = \"nobody\""),
    );
    project.write(
        "prefabs/a.toml",
        "[[entity]]\nid = \"a\"\npostion = [1, 2, 3]\n[[entity.script]]\nbehaviour = \"Prob\"\n",
    );
    project.write("scenes/more/b.toml", "format = 2\n");
    let (status, _, stderr) = outcome(&project.root, "check .");
    assert_eq!(status, 1);
    for finding in [
        "warning: prefabs/a.toml:3: an entity has no `postion`; did you mean `position`?",
        "error: prefabs/a.toml:5: entity `a`: the library has no `Prob`; did you mean `Probe`?",
        "error: scenes/main.toml:8: entity `cube`: Probe.sped is not used",
        "error: scenes/main.toml:8: entity `cube`: Probe.friend: there is no entity `nobody`",
        "error: scenes/more/b.toml:1: format 2 is newer",
        "4 problems in 3 scene files",
    ] {
        assert_says!(stderr, finding);
    }
}

#[test]
fn with_no_display_the_editor_says_so_and_reloads_in_the_terminal() {
    let project = Project::new("broken at first", &scene_with(""));
    let mut child = rekindle().arg(&project.root).stderr(Stdio::piped()).spawn().unwrap();
    let printed = lines_of(child.stderr.take().unwrap());
    let mut lines = std::iter::from_fn(|| printed.recv_timeout(PATIENCE).ok());
    let mut wait_for =
        |text: &str| assert!(lines.any(|line| line.contains(text)), "it never said {text:?}");
    wait_for("there is no display");
    wait_for("error: expected");
    project.write("src/lib.rs", &answering("{ assert!(self.ticks < 3); 1 }"));
    wait_for("panic in Probe");
    project.write("src/lib.rs", &answering("{ info!(\"at {}\", self.ticks); 1 }"));
    wait_for("[3 cube] at 3");
    child.kill().unwrap();
    child.wait().unwrap();
}

#[test]
fn check_refuses_the_files_that_a_play_would() {
    let fields = "pub prefabs: Vec<Asset<Prefab>>, pub level: Asset<Scene>,";
    let values = "prefabs = ['prefabs/two.toml', './prefabs/one.toml', 'mine/one.toml'], level = 'assets/level.toml'";
    let project = Project::new(&probe(fields, ""), &scene_with(values));
    project.write("prefabs/two.toml", "[[entity]]\nid = 'a'\n[[entity]]\nid = 'b'\n");
    for file in ["prefabs/one.toml", "mine/one.toml"] {
        project.write(file, "[[entity]]\nid = 'a'\n");
    }
    project.write("assets/level.toml", "[[entity]]\nid = 'a'\nprefab = 'prefabs/gone.toml'\n");
    let (status, _, stderr) = outcome(&project.root, "check");
    assert_eq!(status, 1);
    for finding in [
        "prefabs/two.toml has 2 entities without a parent",
        "a game cannot read `./prefabs/one.toml`",
        "a game cannot read `mine/one.toml`",
        "error: assets/level.toml",
        "4 problems",
    ] {
        assert_says!(stderr, finding);
    }
}
