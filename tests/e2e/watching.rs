//! Whatever way a source is saved, the last text runs, and nothing else starts a build.

use crate::assert_says;
use crate::support::*;
use serde_json::json;
use std::fs::{self, File};
use std::process::Command;

const LIB: &str = "src/lib.rs";

fn project_answering(expression: &str) -> Project {
    Project::new(&answering(expression), &scene_with(""))
}

/// `play` replies only once all that is on disk has been built.
fn settle(server: &mut Server) -> serde_json::Value {
    server.play_paused()
}

#[test]
fn three_saves_by_rename_are_three_reloads() {
    let project = project_answering("1");
    let mut server = project.play_paused();
    for version in 2..=4 {
        project.write(LIB, &answering(&version.to_string()));
        assert_eq!(server.reloaded()["generation"], version);
        assert_eq!(server.answer(), version);
    }
    assert_eq!(settle(&mut server)["generation"], 4);
}

#[test]
fn reads_swap_files_unchanged_saves_and_cargo_check_start_no_build() {
    let project = project_answering("1");
    let mut server = project.play_paused();
    project.write(LIB, &project.read(LIB));
    project.write("src/.lib.rs.swp", "swap");
    project.write("src/lib.rs~", "backup");
    project.write("notes.txt", "notes");
    let target = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("users");
    run(Command::new("cargo")
        .arg("check")
        .current_dir(&project.root)
        .env("CARGO_TARGET_DIR", target));
    settle(&mut server);
    assert_eq!(server.unread, [json!(null); 0]);
}

#[test]
fn the_last_of_many_saves_wins_and_cancels_a_running_build() {
    let project = project_answering("0");
    let mut server = project.play_paused();
    // This build cannot end by itself.
    let endless = r#"fn main() { std::fs::write("pid", std::process::id().to_string()).unwrap(); loop { std::thread::park() } }"#;
    project.write("build.rs", endless);
    eventually("the build script runs", || {
        fs::metadata(project.path("pid")).is_ok_and(|it| it.len() > 0)
    });
    let script = project.read("pid");
    project.write("build.rs", "fn main() {}");
    for version in 1..=20 {
        fs::write(project.path(LIB), answering(&version.to_string())).unwrap();
    }
    settle(&mut server);
    assert_eq!(server.answer(), 20);
    eventually("the build script is gone", || is_gone(&script));
}

#[test]
fn included_files_path_dependencies_build_scripts_and_the_manifest_all_count() {
    let sum = r#"include_str!("../data/n.txt").parse::<i64>().unwrap() + helper::N + env!("N").parse::<i64>().unwrap() + env!("CARGO_PKG_VERSION_MAJOR").parse::<i64>().unwrap()"#;
    let project = project_answering(sum);
    project.write("helper/Cargo.toml", "[package]\nname = \"helper\"\nedition = \"2024\"\n");
    project.write("helper/src/lib.rs", "pub const N: i64 = 10;");
    project.write("build.rs", r#"fn main() { println!("cargo::rustc-env=N=100"); }"#);
    project.replace(
        "Cargo.toml",
        "[dependencies]",
        "[dependencies]\nhelper = { path = \"helper\" }",
    );
    let mut server = project.serve();
    assert_says!(server.build_failed()[0]["message"], "n.txt");
    project.write("data/n.txt", "1");
    server.reloaded();
    assert_eq!((server.play_paused()["frame"].take(), server.answer()), (json!(0), json!(111)));
    for (file, old, new, expected) in [
        ("data/n.txt", "1", "2", 112),
        ("helper/src/lib.rs", "10", "20", 122),
        ("build.rs", "100", "200", 222),
        ("Cargo.toml", "0.1.0", "1000.0.0", 1222),
    ] {
        project.replace(file, old, new);
        server.reloaded();
        assert_eq!(server.answer(), expected, "{file}");
    }
    project.move_older_file_over("helper/src/lib.rs", "pub const N: i64 = 30;");
    server.reloaded();
    assert_eq!(server.answer(), 1232);
}

#[test]
fn a_file_with_an_older_time_stamp_is_built_even_if_it_came_while_closed() {
    let project = project_answering("1");
    let mut server = project.play_paused();
    project.move_older_file_over(LIB, &answering("2"));
    server.reloaded();
    assert_eq!(server.answer(), 2);
    server.finish();
    project.move_older_file_over(LIB, &answering("3"));
    assert_eq!(project.play_paused().answer(), 3);
}

#[test]
fn watching_outlasts_a_recreated_folder_an_overflow_and_a_change_without_events() {
    let project = project_answering("1");
    let mut server = project.play_paused();
    fs::remove_dir_all(project.path("src")).unwrap();
    server.build_failed();
    for version in [2, 3] {
        project.write(LIB, &answering(&version.to_string()));
        server.reloaded();
        assert_eq!(server.answer(), version);
    }

    let queue: usize = fs::read_to_string("/proc/sys/fs/inotify/max_queued_events")
        .unwrap()
        .trim()
        .parse()
        .unwrap();
    signal("STOP", server.child.id());
    // Alike events are merged, so two files take turns.
    (0..=queue.min(200_000))
        .for_each(|index| fs::write(project.path(["src/a", "src/b"][index % 2]), "").unwrap());
    project.write(LIB, &answering("4"));
    signal("CONT", server.child.id());
    server.reloaded();
    assert_eq!(server.answer(), 4);

    // A write through a link elsewhere is reported to nobody, as when no watcher could start.
    let elsewhere = Project::empty();
    fs::hard_link(project.path(LIB), elsewhere.path("link")).unwrap();
    let text = answering("5");
    std::io::Write::write_all(
        &mut File::options().write(true).open(elsewhere.path("link")).unwrap(),
        text.as_bytes(),
    )
    .unwrap();
    server.reloaded();
    assert_eq!(server.answer(), 5);
}

#[test]
fn a_renamed_library_of_a_package_in_a_workspace_loads_and_reports_its_own_paths() {
    let project = project_answering("1");
    let manifest =
        project.read("Cargo.toml").replace("\"game\"", "\"my-scripts\"").replace("[workspace]", "");
    project.write("scripts/Cargo.toml", &manifest.replace("[lib]", "[lib]\nname = \"other_name\""));
    project.write("Cargo.toml", "[workspace]\nresolver = \"3\"\nmembers = [\"scripts\"]\n");
    for folder in ["src", "scenes"] {
        fs::rename(project.path(folder), project.path("scripts").join(folder)).unwrap();
    }
    let mut server = Server::start(rekindle().arg("serve").arg(project.path("scripts")));
    server.reloaded();
    server.play_paused();
    assert_eq!(server.answer(), 1);
    project.write("scripts/src/lib.rs", &answering("nonsense"));
    assert_eq!(server.build_failed()[0]["file"], LIB);
    project.write("scripts/src/lib.rs", &answering("panic!()"));
    server.reloaded();
    server.step(1);
    assert_eq!(server.fault()["file"], LIB);
}

#[test]
fn two_projects_with_one_name_and_one_target_folder_each_run_their_own_code() {
    let shared = Project::empty();
    let projects = ["1", "2"].map(project_answering);
    let mut servers = projects.each_ref().map(|project| {
        let hash = xxhash_rust::xxh3::xxh3_64(project.root.as_os_str().as_encoded_bytes());
        shared.warm(&format!("rekindle/{hash:016x}"));
        Server::start(
            rekindle().arg("serve").arg(&project.root).env("CARGO_TARGET_DIR", &shared.root),
        )
    });
    servers.iter_mut().for_each(|server| drop(server.play_paused()));
    assert_eq!(servers.each_mut().map(Server::answer), [1, 2]);
}

#[test]
fn with_auto_build_off_only_the_build_command_and_the_users_cargo_reload() {
    let project = project_answering("1");
    project.configure("auto-build = false");
    let mut server = project.play_paused();
    project.write(LIB, &answering("2"));
    assert_eq!(settle(&mut server)["generation"], 1);
    assert_eq!(server.ask("build")["generation"], 2);
    assert_eq!((server.reloaded()["generation"].take(), server.answer()), (json!(2), json!(2)));

    project.write(LIB, &answering("3"));
    run(Command::new("cargo")
        .arg("build")
        .current_dir(&project.root)
        .env_remove("CARGO_TARGET_DIR"));
    server.reloaded();
    assert_eq!(server.answer(), 3);
}

#[test]
fn a_broken_set_up_opens_names_the_fix_and_recovers() {
    let project = project_answering("1");
    for (file, old, new, advice) in [
        (
            "Cargo.toml",
            "crate-type = [\"cdylib\"]",
            "# no crate type",
            "add `crate-type = [\"cdylib\"]`",
        ),
        (LIB, &answering("1"), "// nothing", "add `rekindle::export!();`"),
        ("Cargo.toml", "[lib]", "[lib}", "Cargo.toml:8"),
        ("Cargo.toml", "2024", "1999", "edition"),
        ("Cargo.toml", "rekindle]", "rekindle]\ntick_rate = 30", "did you mean `tick-rate`"),
    ] {
        project.replace(file, old, new);
        let mut server = project.serve();
        assert_says!(server.build_failed()[0]["rendered"], advice);
        assert_eq!(server.get_of("cube", "Transform", "scale.x"), 1.0);
        project.replace(file, new, old);
        server.reloaded();
    }
    let mut server =
        Server::start(rekindle().arg("serve").arg(&project.root).env("PATH", "/nowhere"));
    assert_says!(server.build_failed()[0]["message"], "install Rust");
    assert_eq!(server.ask("status")["state"], "editing");
}

#[test]
fn a_proc_macro_that_prints_does_not_disturb_the_build() {
    let project = project_answering("noisy::one!()");
    project.write(
        "noisy/Cargo.toml",
        "[package]\nname = \"noisy\"\nedition = \"2024\"\n[lib]\nproc-macro = true\n",
    );
    let noisy = r#"#[proc_macro] pub fn one(_: proc_macro::TokenStream) -> proc_macro::TokenStream {
        println!("{{ not json"); eprintln!("error: only noise"); "1".parse().unwrap() }"#;
    project.write("noisy/src/lib.rs", noisy);
    project.replace("Cargo.toml", "[dependencies]", "[dependencies]\nnoisy = { path = \"noisy\" }");
    assert_eq!(project.play_paused().answer(), 1);
}
