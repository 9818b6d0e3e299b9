//! The code that runs is what is on disk, and what works under `cargo run` works here.

use crate::assert_says;
use crate::support::*;
use serde_json::{Value as Json, json};
use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

const FROM_SCRIPT: &str = r#"env!("N").parse::<i64>().unwrap()"#;

/// A build script that adds up the numbers in `data/`, after it has said `inputs` to cargo.
fn summing_script(inputs: &str) -> String {
    format!(
        r#"fn main() {{
            println!("{inputs}");
            let read = |it: std::fs::DirEntry| std::fs::read_to_string(it.path()).ok()?.parse::<i64>().ok();
            let sum: i64 = std::fs::read_dir("data").unwrap().flatten().filter_map(read).sum();
            println!("cargo::rustc-env=N={{sum}}");
        }}"#
    )
}

fn depend_on(project: &Project, line: &str) {
    project.replace("Cargo.toml", "[dependencies]\n", &format!("[dependencies]\n{line}\n"));
}

/// A save may take more than one build to show.
#[track_caller]
fn assert_comes_to_answer(server: &mut Server, expected: i64) {
    server.reloaded();
    server.play_paused();
    assert_eq!(server.answer(), expected);
    server.drain("reloaded");
}

#[test]
fn a_build_scripts_inputs_count_whether_or_not_it_names_them() {
    for inputs in ["", "cargo::rerun-if-changed=data"] {
        let project = Project::new(&answering(FROM_SCRIPT), &scene_with(""));
        project.write("build.rs", &summing_script(inputs));
        project.write("data/a", "1");
        let mut server = project.play_paused();
        assert_eq!(server.answer(), 1);
        project.write("data/a", "2");
        assert_comes_to_answer(&mut server, 2);
        project.move_older_file_over("data/a", "3");
        assert_comes_to_answer(&mut server, 3);
        project.move_older_file_over("data/b", "10");
        assert_comes_to_answer(&mut server, 13);
        fs::remove_file(project.path("data/a")).unwrap();
        assert_comes_to_answer(&mut server, 10);
        server.finish();
        project.move_older_file_over("data/b", "20");
        assert_eq!(project.play_paused().answer(), 20, "{inputs}");
        // As `cp -p` does, which leaves the folder's own stamp alone.
        let stamp = project.path("data/b").metadata().unwrap().modified().unwrap();
        project.write("data/b", "30");
        fs::File::open(project.path("data/b")).unwrap().set_modified(stamp).unwrap();
        assert_eq!(project.play_paused().answer(), 30, "{inputs}");
    }
}

#[test]
fn an_older_file_is_built_after_the_closed_project_has_moved() {
    let (project, outer) = (Project::new(&answering("1"), &scene_with("")), Project::empty());
    assert_eq!(project.play_paused().answer(), 1);
    let moved = Project::at(outer.path("moved"));
    fs::rename(&project.root, &moved.root).unwrap();
    moved.move_older_file_over("src/lib.rs", &answering("2"));
    assert_eq!(moved.play_paused().answer(), 2);
}

#[test]
fn a_static_library_that_changes_is_linked_anew() {
    let source = answering("number()") + "unsafe extern \"C\" { safe fn number() -> i64; }";
    let project = Project::new(&source, &scene_with(""));
    let says = "cargo::rerun-if-changed=build.rs\ncargo::rustc-link-search=my libs\ncargo::rustc-link-lib=static=number";
    project.write("build.rs", &format!("fn main() {{ println!({says:?}); }}"));
    let archive = |number: i64| {
        project.write("my libs/n.c", &format!("long number(void) {{ return {number}; }}"));
        let steps = "cc -c -fPIC n.c && ar rcs new n.o && mv new libnumber.a";
        run(Command::new("sh").args(["-c", steps]).current_dir(project.path("my libs")));
    };
    archive(1);
    let mut server = project.play_paused();
    assert_eq!(server.answer(), 1);
    archive(2);
    assert_comes_to_answer(&mut server, 2);
}

#[test]
fn a_link_that_comes_to_lead_to_an_older_file_or_folder_is_built() {
    let sum = format!(r#"file::N + folder::N + include!("../number") + helper::N + {FROM_SCRIPT}"#);
    let project = Project::new(&(answering(&sum) + "mod file; mod folder;"), &scene_with(""));
    project.write("helper/Cargo.toml", "[package]\nname = \"helper\"\nedition = \"2024\"\n");
    project.write("helper/src/lib.rs", r#"pub const N: i64 = include!("../number");"#);
    depend_on(&project, "helper = { path = \"helper\" }");
    let script = r#"fn main() { println!("cargo::rerun-if-changed=build.rs\ncargo::rustc-env=N={}", include!("other")); }"#;
    project.write("build.rs", script);
    project.write("variants/0", "0");
    project.write("variants/100", "100");
    for (file, n) in [("a.rs", 1), ("b.rs", 2), ("a/mod.rs", 10), ("b/mod.rs", 20)] {
        project.write(&format!("variants/{file}"), &format!("pub const N: i64 = {n};"));
    }
    let lead = |link: &str, to: &str| {
        symlink(project.path("variants").join(to), project.path(".link")).unwrap();
        fs::rename(project.path(".link"), project.path(link)).unwrap();
    };
    lead("src/file.rs", "a.rs");
    lead("src/folder", "a");
    let included = ["number", "helper/number", "other"];
    included.iter().for_each(|link| lead(link, "0"));
    let mut server = project.play_paused();
    assert_eq!(server.answer(), 11);
    lead("src/file.rs", "b.rs");
    assert_comes_to_answer(&mut server, 12);
    lead("src/folder", "b");
    assert_comes_to_answer(&mut server, 22);
    project.replace("variants/b.rs", "2", "3");
    assert_comes_to_answer(&mut server, 23);
    for (link, sum) in included.into_iter().zip([123, 223, 323]) {
        lead(link, "100");
        assert_comes_to_answer(&mut server, sum);
    }
    server.finish();
    lead("src/file.rs", "a.rs");
    assert_eq!(project.play_paused().answer(), 321);
}

#[test]
fn a_failed_clean_is_a_failed_build() {
    let project = Project::new(&answering("1"), &scene_with(""));
    let refuses = format!(
        "#!/bin/sh\ncase \" $* \" in *' clean '*) [ -e .stuck ] && echo 'error: it is stuck' >&2 && exit 1;; esac\nexec {:?} \"$@\"\n",
        env!("CARGO")
    );
    project.write(".bin/cargo", &refuses);
    fs::set_permissions(project.path(".bin/cargo"), Permissions::from_mode(0o755)).unwrap();
    let path = format!("{}:{}", project.path(".bin").display(), std::env::var("PATH").unwrap());
    let serve = || Server::start(rekindle().arg("serve").arg(&project.root).env("PATH", &path));
    assert_comes_to_answer(&mut serve(), 1);
    assert_says!(project.read("target/rekindle/CACHEDIR.TAG"), "Signature: 8a477f597d28d172");
    project.write(".stuck", "");
    project.move_older_file_over("src/lib.rs", &answering("2"));
    let mut server = serve();
    let failure = server.build_failed();
    assert_says!(failure[0]["message"], "`cargo clean` failed");
    assert_says!(failure[0]["rendered"], "it is stuck");
    fs::remove_file(project.path(".stuck")).unwrap();
    server.ask("build");
    assert_comes_to_answer(&mut server, 2);
}

#[test]
fn a_native_library_loads_reloads_and_is_exported() {
    const SCRIPT: &str = r#"fn main() {
        let out = std::env::var("OUT_DIR").unwrap();
        let mut cc = std::process::Command::new("cc");
        cc.args(["-shared", "-fPIC", "number.c", "-o", &format!("{out}/libnumber.so")]);
        assert!(cc.status().unwrap().success());
        println!("cargo::rustc-link-search=native={out}\ncargo::rustc-link-lib=dylib=number");
        println!("cargo::rerun-if-changed=number.c");
    }"#;
    let source = answering("number()") + "unsafe extern \"C\" { safe fn number() -> i64; }";
    let project = Project::new(&source, &scene_with(""));
    project.write("build.rs", SCRIPT);
    project.write("number.c", "long number(void) { return 1; }");
    let mut server = project.play_paused();
    assert_eq!(server.answer(), 1);
    project.replace("number.c", "1", "2");
    assert_comes_to_answer(&mut server, 2);
    assert_eq!(server.get("ticks"), 2);
    signal("KILL", server.runner_pid());
    server.fault();
    assert_eq!(server.answer(), 2);
    server.finish();

    assert_says!(outcome(&project.root, "export . --out dist").1, "dist/game");
    fs::remove_dir_all(project.path("target")).unwrap();
    let mut game = Command::new(project.path("dist/game"));
    game.args(["--headless", "--frames", "1", "--json"]).env_clear();
    let (_, world, stderr) = output_of(game.env("XDG_DATA_HOME", &project.root));
    assert_eq!(stderr, "");
    assert_says!(world, "\"answer\":2");
}

#[test]
fn log_and_tracing_lines_reach_the_console_and_leave_the_users_own_logger_alone() {
    let lines = r#"{ log::warn!("low on {}", "fuel"); tracing::info!(laps = 3, "finished"); 1 }"#;
    let project = Project::new(&answering(lines), &scene_with(""));
    depend_on(&project, "log = \"0.4\"\ntracing = { version = \"0.1\", default-features = false }");
    let mut server = project.play_paused();
    for version in 1..=2 {
        assert_eq!(server.answer(), version);
        let line = server.log_with("game: low on fuel");
        assert_eq!([&line["level"], &line["entity"]], ["warning", "cube"]);
        assert_eq!(server.log_with("finished laps=3")["level"], "info");
        project.replace("src/lib.rs", &format!("; {version} }}"), &format!("; {} }}", version + 1));
        server.reloaded();
    }

    const OWN: &str = r#"struct Own;
        impl log::Log for Own {
            fn enabled(&self, _: &log::Metadata) -> bool { true }
            fn log(&self, record: &log::Record) { println!("own logger: {}", record.args()) }
            fn flush(&self) {}
        }"#;
    let sets = r#"{ log::set_logger(&Own).unwrap(); log::set_max_level(log::LevelFilter::Info); log::info!("hi"); 7 }"#;
    project.write("src/lib.rs", &(answering(sets) + OWN));
    server.reloaded();
    assert_eq!(server.answer(), 7);
    server.log_with("own logger: hi");
}

#[test]
fn behaviours_come_from_dependencies_with_or_without_their_own_export() {
    let scene = scene_with("")
        + "[[entity]]\nid = \"b\"\n[[entity.script]]\nbehaviour = \"Plain\"\n[[entity.script]]\nbehaviour = \"Exporting\"\n";
    let project = Project::new(&answering("1"), &scene);
    for (package, name, export) in
        [("plain-kit", "Plain", ""), ("exporting", "Exporting", "rekindle::export!();")]
    {
        let sdk = checkout().join("abi/sdk");
        project.write(
            &format!("{package}/Cargo.toml"),
            &format!("[package]\nname = \"{package}\"\nedition = \"2024\"\n[dependencies]\nrekindle = {{ path = {sdk:?} }}\n"),
        );
        project.write(
            &format!("{package}/src/lib.rs"),
            &format!(
                "use rekindle::prelude::*; {export}\n#[behaviour] pub struct {name} {{ sum: u32 }}\n\
                 impl Behaviour for {name} {{ fn update(&mut self, _: &mut Ctx, _: f32) {{ self.sum += 1; }} }}"
            ),
        );
    }
    depend_on(&project, "plain-kit = { path = \"plain-kit\" }");
    depend_on(&project, "renamed = { package = \"exporting\", path = \"exporting\" }");
    let mut server = project.play_paused();
    server.step(2);
    project.replace("plain-kit/src/lib.rs", "+= 1", "+= 10");
    server.reloaded();
    server.step(1);
    let sums: Json = ["Plain", "Exporting"].map(|it| server.get_of("b", it, "sum")).into();
    assert_eq!(sums, json!([12, 3]));
}

#[test]
fn attributes_may_come_through_macro_rules() {
    const SOURCE: &str = r#"use rekindle::prelude::*;
        rekindle::export!();
        macro_rules! declare {
            ($name:ident, $text:literal, $expression:expr, $kind:ty, $range:expr, $was:literal, $order:expr, #[$option:meta], $sum:expr) => {
                #[behaviour(order = $order)]
                pub struct $name {
                    #[doc = concat!("Says ", $text)]
                    #[field(default = $text)] pub text: String,
                    #[field(default = $expression)] pub expression: String,
                    #[field(default = concat!($text, "!"))] pub joined: String,
                    #[field(range = $range, was = $was)] pub ranged: $kind,
                    #[$option] pub passed: u8,
                    #[field(default = $sum * 10 - $sum)] pub product: i32,
                    #[field(default = vec![$sum * 2, $order])] pub inside: Vec<i32>,
                }
                impl Behaviour for $name {}
            };
        }
        declare!(Probe, "hello", "there", f32, 0.0..=2.0, "old", -1, #[field(default = 4)], 1 + 2);"#;
    let project = Project::new(SOURCE, &scene_with("old = 1.5"));
    let mut server = project.open();
    let values: Json = ["text", "expression", "joined", "ranged", "passed", "product", "inside"]
        .map(|it| server.get(it))
        .into();
    assert_eq!(values, json!(["hello", "there", "hello!", 1.5, 4, 27, [6, -1]]));
}

#[test]
fn a_build_that_asks_on_the_terminal_ends_with_a_message() {
    let project = Project::new(&answering("1"), &scene_with(""));
    project.write("build.rs", r#"fn main() { std::fs::read("/dev/tty").unwrap(); }"#);
    // `script` gives it a terminal.
    let mut command = Command::new("script");
    command.args(["-qec", "\"$REKINDLE\" check", "/dev/null"]).current_dir(&project.root);
    command.env("REKINDLE", rekindle().get_program()).env_remove("CARGO_TARGET_DIR");
    let (status, said, _) = output_of(&mut command);
    assert_says!(said, "the build asked for something on the terminal");
    assert_eq!(status, 1);
}
