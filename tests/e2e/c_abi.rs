//! The C ABI, as a library that is not in Rust meets it.

use crate::assert_says;
use crate::support::*;
use serde_json::json;
use std::fs;
use std::process::Command;

const RISER: &str = include_str!("../fixtures/riser.c");

fn compile(project: &Project, source: &str) {
    project.write("riser.c", source);
    let flags = [
        "-shared", "-fPIC", "-g", "-std=c11", "-Wall", "-Werror", "riser.c", "-o", "built.so", "-I",
    ];
    run(Command::new("cc")
        .args(flags)
        .arg(checkout().join("abi/include"))
        .current_dir(&project.root));
    fs::rename(project.path("built.so"), project.path("riser.so")).unwrap();
}

fn project_in_c() -> Project {
    let project = Project::empty();
    project.write(
        "Cargo.toml",
        "[package.metadata.rekindle]\nlibrary = \"riser.so\"\ntick-rate = 4\n",
    );
    project.write("scenes/main.toml", &scene_with("").replace("Probe", "Riser"));
    compile(&project, RISER);
    project
}

/// `UPDATE_HEADER=1 tests/run header` writes it anew.
#[test]
fn the_header_matches_the_abi_crate() {
    let (abi, mut generated) = (checkout().join("abi"), Vec::new());
    let config = cbindgen::Config::from_file(abi.join("cbindgen.toml")).unwrap();
    let bindings =
        cbindgen::Builder::new().with_config(config).with_src(abi.join("src/lib.rs")).generate();
    bindings.unwrap().write(&mut generated);
    if std::env::var_os("UPDATE_HEADER").is_some() {
        fs::write(abi.join("include/rekindle.h"), &generated).unwrap();
    }
    assert_eq!(
        fs::read_to_string(abi.join("include/rekindle.h")).unwrap(),
        String::from_utf8(generated).unwrap()
    );
    let header = fs::read_to_string(abi.join("include/rekindle.h")).unwrap();
    let files = fs::read_dir(abi.join("src")).unwrap().map(|it| it.unwrap().path());
    let source: String = files.map(|file| fs::read_to_string(file).unwrap()).collect();
    let tables: Vec<_> = source
        .lines()
        .filter_map(|it| it.strip_prefix("pub const RK_")?.split_once("_TABLE: &CStr = c"))
        .collect();
    assert!(tables.len() > 10);
    for (table, name) in tables {
        assert_says!(header, &format!("#define RK_{table}_TABLE {}", name.trim_end_matches(';')));
        assert_says!(header.to_uppercase(), &format!("STRUCT RK{table}TABLE"));
    }
}

#[test]
fn a_behaviour_in_c_loads_shows_its_field_and_reloads() {
    let project = project_in_c();
    let mut server = project.open();
    assert_eq!(server.get_of("cube", "Riser", "speed"), 2.0);
    server.play_paused();
    server
        .call("set", json!({"entity": "cube", "component": "Riser", "field": "speed", "value": 4}));
    server.step(3);
    compile(&project, &RISER.replace("position[1]", "position[0]"));
    assert_eq!(server.reloaded()["generation"], 2);
    server.step(2);
    assert_eq!(server.get_of("cube", "Transform", "position"), json!([2.0, 3.0, 0.0]));
    assert_eq!(server.get_of("cube", "Riser", "ticks"), 5);

    compile(&project, &RISER.replace("riser->ticks++", "*(volatile int *)8 = 1"));
    server.reloaded();
    server.step(1);
    let (fault, line) =
        (server.fault(), 1 + RISER.lines().position(|it| it.contains("ticks++")).unwrap());
    assert_eq!(
        json!([fault["file"], fault["line"], fault["entity"]]),
        json!(["riser.c", line, "cube"])
    );
}

#[test]
fn a_game_in_c_is_exported_where_there_is_no_cargo() {
    let project = project_in_c();
    project.replace("Cargo.toml", "[package.m", "[package]\nname = \"riser\"\n[package.m");
    let mut export = rekindle();
    export.args(["export", "--out", "dist"]).env("PATH", "").env_remove("REKINDLE_PLAYER");
    let (status, _, stderr) = output_of(export.current_dir(&project.root));
    assert_eq!(status, 0, "{stderr}");
    assert_says!(stderr, "warning: there is no `cargo`, so the player is a copy of the editor");
    assert_says!(stderr, "warning: LICENSES.txt leaves out the player's crates");
    let mut player = Command::new(project.path("dist/riser"));
    player
        .args(["--headless", "--frames", "4", "--json"])
        .env("XDG_DATA_HOME", project.path("data"));
    assert_says!(output_of(&mut player).1, "[0.0,2.0,0.0]");
}

#[test]
fn a_bad_library_is_refused_with_the_reason_and_the_old_one_runs_on() {
    let project = project_in_c();
    let mut server = project.play_paused();
    let whole = fs::read(project.path("riser.so")).unwrap();
    fs::write(project.path("half.so"), &whole[..whole.len() / 2]).unwrap();
    fs::rename(project.path("half.so"), project.path("riser.so")).unwrap();
    assert_says!(server.build_failed()[0]["message"], "truncated");
    for (old, new, reason) in [
        ("= RK_ABI_VERSION", "= 99", "ABI version 99, and this Rekindle has version 1"),
        (".type_index = 1", ".type_index = 7", "uses type 7, but has only 2"),
        ("{.kind = RK_KIND_F32}", "{.kind = RK_KIND_ARRAY, .length = 1}", "contains itself"),
        ("load, run}", "load, 0 ? run : NULL}", "no complete table"),
        ("free(state);", "void absent(void); absent();", "undefined symbol: absent"),
    ] {
        compile(&project, &RISER.replace(old, new));
        assert_says!(server.build_failed()[0]["message"], reason);
    }
    assert_eq!(
        json!([server.step(1)["generation"], server.get_of("cube", "Riser", "ticks")]),
        json!([1, 1])
    );
}
