//! Exported games, upgrades, and machines that lack something.

use crate::assert_says;
use crate::support::*;
use serde_json::{Value as Json, json};
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::process::Command;

const GAME: &str = r#"
#[global]
pub struct Progress { pub plays: u32 }

#[behaviour]
pub struct Probe { pub text: String, pub is_optimised: bool, pub limit: u64, pub modded: u8 }

impl Behaviour for Probe {
    fn start(&mut self, ctx: &mut Ctx) {
        self.text = ctx.text("assets/deep/note.txt").unwrap().into();
        self.is_optimised = !cfg!(debug_assertions);
        ctx.spawn("prefabs/coin.toml", Vec3::ZERO);
        ctx.load_game("auto");
        ctx.global_mut::<Progress>().plays += 1;
        ctx.save_game("auto");
    }

    fn update(&mut self, ctx: &mut Ctx, dt: f32) {
        ctx.translate(Vec3::X * dt);
        assert!(ctx.frame() < self.limit, "too far");
    }
}
"#;

/// As on a machine with nothing installed.
fn play(player: &Path, home: &Project, arguments: &str) -> (i32, String, String) {
    let mut command = Command::new(player);
    command.args(arguments.split(' ')).current_dir("/");
    output_of(command.env_clear().env("XDG_DATA_HOME", &home.root))
}

#[test]
fn an_exported_game_plays_from_anywhere_with_no_rust_and_no_project() {
    let source = format!("use rekindle::prelude::*;\nrekindle::export!();\n{GAME}");
    let project = Project::new(&source, &scene_with("limit = 100"));
    project.configure("tick-rate = 4 # slow\ninput = { dash = [\"Shift\"] }");
    project.write("assets/deep/note.txt", "hello");
    project.write("assets/old.txt", "");
    project.write("prefabs/coin.toml", "[[entity]]\nid = \"coin\"\n");
    project.write("mods/mod.lua", "find('cube').Probe.modded = include('lib/seven.lua')");
    project.write("lib/seven.lua", "return 7");
    project.write("saves/auto.toml", "format = 1\n[global.Progress]\nplays = 50\n");
    let fails = |out: &str, complaint: &str| {
        let (status, _, stderr) = outcome(&project.root, &format!("export . --out {out}"));
        assert_eq!(status, 1);
        assert_says!(stderr, complaint);
    };
    fails("src", "neither an empty folder nor an earlier export");
    fails("assets/new/dist", "among the files to export");
    assert_says!(outcome(&project.root, "export . --out dist").1, "./dist/game");

    // Exporting again replaces only what the last export wrote, and a refusal nothing.
    project.write("dist/README.txt", "mine");
    fs::remove_file(project.path("assets/old.txt")).unwrap();
    project.write("scenes/more.toml", "[[entity]]\nid = \"a\"\nprefab = \"lib/a.toml\"\n");
    fails("dist", "lib/a.toml");
    project.write("lib/a.toml", "[[entity]]\nid = \"a\"\n");
    fails("dist", "lib/a.toml: a scene uses it, and it is not exported");
    assert!(project.path("dist/assets/old.txt").exists());
    project.write("scenes/more.toml", "[[entity]]\nid = \"a\"\n");
    assert_eq!(outcome(&project.root, "export . --out dist").0, 0);
    assert_eq!(project.read("dist/README.txt"), "mine");
    assert!(!project.path("dist/assets/old.txt").exists());
    let mode = project.path("dist/libgame.so").metadata().unwrap().permissions().mode();
    assert_eq!(mode, project.path("dist/README.txt").metadata().unwrap().permissions().mode());

    let (line, home) = (project.line_of("too far"), Project::empty());
    fs::rename(project.path("dist"), home.path("moved")).unwrap();
    drop(project);
    symlink(home.path("moved/game"), home.path("link")).unwrap();
    for (player, plays) in [("moved/game", 1), ("link", 2)] {
        let (status, stdout, stderr) =
            play(&home.path(player), &home, "--headless --frames 8 --json");
        assert_eq!((status, stderr.as_str()), (0, ""));
        let world: Json = serde_json::from_str(&stdout).unwrap();
        let fields = json!({"text": "hello", "is_optimised": true, "limit": 100, "modded": 7});
        assert_eq!(world["entities"][0]["scripts"][0]["fields"], fields);
        assert_eq!(world["entities"][0]["position"], json!([2.0, 0.0, 0.0]));
        assert_eq!(
            json!([world["entities"][1]["name"], world["globals"]]),
            json!(["coin", {"Progress": {"plays": plays}}])
        );
    }
    assert_says!(home.read("game/saves/auto.toml"), "plays = 2");
    assert!(!home.path("moved/saves").exists() && !home.path("moved/.rekindle").exists());

    let player = |arguments: &str| play(&home.path("moved/game"), &home, arguments);
    assert_says!(player("--headless --frames 0 --json --scene scenes/more.toml").1, "\"id\":\"a\"");
    assert_says!(player("--help").1, "Usage: game [OPTIONS]");
    assert_eq!(player("new").0, 2);
    let (status, _, stderr) = player("--headless --frames 200");
    assert_eq!(status, 1);
    assert_says!(stderr, &format!("src/lib.rs:{line}: panic in Probe on `cube` at tick 100"));
    assert_says!(stderr, "this is recorded in");
    let licences = home.read("moved/LICENSES.txt");
    for part in [
        "\nrapier3d 0.",
        "\nlua-src ",
        "\nglam 0.",
        "the font Inter",
        "Permission is hereby granted",
    ] {
        assert_says!(licences, part);
    }
    assert!(!licences.contains("egui_dock") && !licences.contains("\nserde_derive "));
    fs::remove_file(home.path("moved/libgame.so")).unwrap();
    let complaint = player("--headless").2;
    assert_says!(complaint, "libgame.so: cannot read it");
    assert_says!(complaint, "the game cannot be loaded");
}

#[test]
fn a_players_fault_opens_at_the_tick_before_with_their_saves_and_mods_and_none_of_their_paths() {
    let source = format!("use rekindle::prelude::*;\nrekindle::export!();\n{GAME}").replace(
        "\"too far\"",
        "\"too far in {:?} {:?}\", std::env::current_dir(), std::env::var(\"XDG_DATA_HOME\")",
    );
    let project = Project::new(&source, &scene_with("limit = 100000"));
    project.write("assets/deep/note.txt", "hello");

    fs::write(project.path("assets/noise.bin"), [0xff, 0xfe]).unwrap();
    project.write("prefabs/coin.toml", "[[entity]]\nid = \"coin\"\n");
    let home = Project::empty();
    assert_eq!(outcome(&project.root, "export --out dist").0, 0);
    fs::rename(project.path("dist"), home.path("out")).unwrap();
    home.write("game/saves/auto.toml", "format = 1\n[global.Progress]\nplays = 50\n");
    (1..=25).for_each(|time| home.write(&format!("game/faults/{time}.json"), ""));

    // The longer plays outlast many checkpoints.
    for limit in [1, 2, 700, 9000] {
        home.write("out/mods/mod.lua", &format!("find('cube').Probe.limit = {limit}"));
        let (status, _, stderr) = play(&home.path("out/game"), &home, "--headless --frames 10000");
        let file = stderr.split_once("recorded in ").unwrap().1.lines().next().unwrap();
        let text = fs::read_to_string(file).unwrap();
        assert_eq!((status, text.contains(home.root.to_str().unwrap())), (1, false), "{text}");
        assert_eq!(fs::read_dir(home.path("game/faults")).unwrap().count(), 20);

        let mut server = project.open();
        let status = server.call("open_recording", json!({"path": file}));
        assert_eq!((&status["frame"], &status["fault"]), (&json!(limit - 1), &Json::Null));
        server.log_with(&format!(
            "ends in the next tick: src/lib.rs:{}: panic",
            project.line_of("too far")
        ));
        assert!(
            server.call("eval", json!({"code": "globals.Progress.plays"})).as_u64().unwrap() > 50
        );
        server.step(1);
        assert_eq!(server.fault()["frame"], limit);
    }
}

#[test]
fn an_exported_game_names_the_line_of_every_kind_of_fault_without_its_sources() {
    let hooks = "fn update(&mut self, _: &mut Ctx, _: f32) {\n match self.trouble {\n\
        1 => unsafe { std::hint::black_box(8 as *mut u32).write_volatile(1) },\n\
        2 => while std::hint::black_box(true) {},\n\
        _ => drop(std::hint::black_box(Vec::<u64>::with_capacity(usize::MAX - self.trouble as usize))),\n} }";
    let project = Project::new(&probe("pub trouble: u32,", hooks), &scene_with(""));
    project.configure("hang-limit = 1");
    let faults =
        [(1, "write_volatile", "crash"), (2, "while", "hang"), (3, "with_capacity", "panic")];
    for (trouble, ..) in faults {
        project
            .write(&format!("scenes/{trouble}.toml"), &scene_with(&format!("trouble = {trouble}")));
    }
    assert_eq!(outcome(&project.root, "export --out dist").0, 0);
    let (home, lines) = (Project::empty(), faults.map(|(_, text, _)| project.line_of(text)));
    fs::rename(project.path("dist"), home.path("out")).unwrap();
    drop(project);
    for ((trouble, _, kind), line) in faults.into_iter().zip(lines) {
        let arguments = format!("--headless --scene scenes/{trouble}.toml");
        let said = play(&home.path("out/game"), &home, &arguments).2;
        assert_says!(said, &format!("fault: src/lib.rs:{line}: {kind} in Probe"));
    }
}

#[test]
fn a_target_that_cannot_be_built_for_is_refused_with_its_remedy() {
    let project = Project::new(&answering("1"), &scene_with(""));
    let refusal =
        |target: &str| outcome(&project.root, &format!("export . --out dist --target {target}")).2;
    assert_says!(refusal("ps5"), "name `linux`, `windows`, `web`, or Rust's triple");
    assert_says!(
        refusal("riscv64gc-unknown-linux-gnu"),
        "run `rustup target add riscv64gc-unknown-linux-gnu`"
    );
    assert!(!project.path("dist").exists());
}

#[test]
fn upgrade_replaces_the_sdk_and_keeps_the_old_copy() {
    let outer = Project::empty();
    outcome(&outer.root, "new game");
    let project = Project::at(outer.path("game"));
    let upgrade = || outcome(&project.root, "upgrade");
    assert_says!(upgrade().1, "already");

    let (file, manifest) = ("rekindle-sdk/sdk/src/lib.rs", "rekindle-sdk/sdk/Cargo.toml");
    let fresh = project.read(file);
    for number in 1..=2 {
        project.write(file, "// mine");
        project.write("rekindle-sdk/sdk/src/gone.rs", "");
        assert_says!(upgrade().1, &format!("The old copy is in .rekindle/old-sdk-{number}"));
        assert!(
            project.read(file) == fresh && !project.path("rekindle-sdk/sdk/src/gone.rs").exists()
        );
    }
    assert!(project.serve().finish().success());
    assert_eq!(project.read(".rekindle/old-sdk-1/sdk/src/lib.rs"), "// mine");

    project.replace(manifest, "\nversion = \"", "\nversion = \"99");
    project.replace(manifest, "\"990.", "\"99.");
    assert_says!(upgrade().2, "install a newer Rekindle");
    fs::remove_dir_all(project.path("rekindle-sdk")).unwrap();
    assert_says!(outcome(&project.root, "check").2, "`rekindle upgrade` restores");
    assert_eq!((upgrade().0, project.read(file)), (0, fresh));
    project.write("Cargo.toml", "[package]\n");
    assert_says!(upgrade().2, "no copy of the SDK");
}

#[test]
fn bash_completes_commands_and_flags() {
    let script = "source <(\"$0\" completions bash); COMP_WORDS=(rekindle $1); \
        COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _rekindle rekindle ${COMP_WORDS[-1]} ${COMP_WORDS[-2]}; echo $COMPREPLY";
    for (typed, completed) in [("exp", "export\n"), ("run --headl", "--headless\n")] {
        let arguments = ["-c", script, env!("CARGO_BIN_EXE_rekindle"), typed];
        assert_eq!(output_of(Command::new("bash").args(arguments)).1, completed);
    }
}

#[test]
fn a_missing_cargo_linker_or_graphics_adapter_is_named_with_its_remedy() {
    let project = Project::new(&answering("1"), &scene_with(""));
    let complaint = |arguments: &str, name: &str, value: &str| {
        let (status, _, stderr) = output_of(
            rekindle().args(arguments.split(' ')).current_dir(&project.root).env(name, value),
        );
        assert_eq!(status, 1, "{stderr}");
        stderr
    };
    assert_says!(complaint("check", "PATH", ""), "cannot find `cargo`: install Rust");
    assert_says!(
        complaint("run --headless --frames 1 --screenshot a.png", "WGPU_BACKEND", "metal"),
        "no usable graphics adapter: install"
    );
    project.write("build.rs", "fn main() {}");
    project.write(".cargo/config.toml", "[target.'cfg(all())']\nlinker = \"no-such-linker\"\n");
    assert_says!(outcome(&project.root, "check").2, "Rust needs a C linker");
}
