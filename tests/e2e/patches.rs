//! A patch is only a quicker way to what the full build gives.

use crate::assert_says;
use crate::support::*;
use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::{Value as Json, json};
use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};

const GAME: &str = include_str!("../fixtures/patchwork.txt");
const BEHAVIOURS: [&str; 9] =
    ["Buyer", "Seller", "Loner", "Tally", "SecondTally", "Keeper", "Giver", "Gadget", "Declared"];
const DEPENDENCIES: &str = "kit.path = 'kit'\nserde = { version = '1', features = ['derive'] }
serde_json = '1'\ntracing = { version = '0.1', default-features = false }\n";
const SELLER: &str = "src/actors/seller.rs";

/// What stands for each `KNOB`.
type Knobs = Vec<String>;

fn first_knobs() -> Knobs {
    vec!["1".into(); GAME.matches("KNOB").count()]
}

/// Saves the files that differ.
fn save(project: &Project, knobs: &Knobs) {
    let text: String = GAME
        .split("KNOB")
        .zip(knobs.iter().chain([&String::new()]))
        .flat_map(|(a, b)| [a, b])
        .collect();
    let text = text.replace("SDK", &format!("{:?}", checkout().join("abi/sdk")));
    for (path, source) in text.split("//// ").skip(1).map(|it| it.split_once('\n').unwrap()) {
        if !fs::read_to_string(project.path(path)).is_ok_and(|old| old == source) {
            project.write(path, source);
        }
    }
}

fn patchwork(patches: bool) -> Game {
    let entity = |name: &str| {
        let id = name.to_lowercase();
        format!("[[entity]]\nid = '{id}'\nname = '{id}'\nscript = [{{ behaviour = '{name}' }}]\n")
    };
    let project = Project::new("", &BEHAVIOURS.map(entity).concat());
    project.replace("Cargo.toml", "[dependencies]\n", &format!("[dependencies]\n{DEPENDENCIES}"));
    project.configure(&format!("patches = {patches}\nhistory-budget-mib = 1024"));
    save(&project, &first_knobs());
    Game { server: project.play_paused(), project }
}

fn after_ticks(game: &mut Game) -> Json {
    game.server.call("press", json!({"entity": "loner", "component": "Loner", "button": "pay"}));
    game.step(2);
    game.world()
}

#[test]
fn edits_give_the_same_worlds_with_patches_and_without() {
    let mut games = [true, false].map(patchwork);
    let seed = std::env::var("REKINDLE_SEED").map_or(0, |seed| seed.parse().unwrap());
    let mut rng = TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]);
    let mut knobs = first_knobs();
    // Each is changed once. The first is in the file's heading.
    let mut unchanged: Vec<usize> = (1..knobs.len()).collect();
    let (mut worlds, mut in_full) = (Vec::new(), Vec::new());
    while !unchanged.is_empty() {
        let (knob, before) =
            (unchanged.swap_remove(rng.random_range(..unchanged.len())), knobs.clone());
        knobs[knob] =
            format!("{}{}", "\n".repeat(rng.random_range(0..3) / 2), rng.random_range(2..1000));
        let is_undone = rng.random_range(0..8) == 0;
        for knobs in [&knobs].into_iter().chain(is_undone.then_some(&before)) {
            games.iter().for_each(|game| save(&game.project, knobs));
            let [patched, plain] = games.each_mut().map(|game| game.server.reloaded());
            assert_eq!(json!([plain["patch"], plain["why_in_full"]]), json!([false, null]));
            in_full.extend(patched["why_in_full"].as_str().map(str::to_owned));
            let [found, expected] = games.each_mut().map(after_ticks);
            assert_eq!(found, expected, "after {knobs:?}: {patched:#}");
            worlds.push(expected);
            // Otherwise the next save may come first, and its patch must then have both edits.
            if rng.random_range(0..3) > 0 || patched["patch"] == false {
                games[0].server.ask("await_build");
            }
        }
        if is_undone {
            knobs = before;
        }
    }
    assert!(
        in_full.iter().all(|why| why.contains("tally::count::CALLS") || why.contains("READINGS")),
        "{in_full:#?}"
    );
    assert!((1..worlds.len() / 3).contains(&in_full.len()), "{in_full:#?}");
    games[0].server.ask("await_build");
    assert_eq!(games[0].server.drain("reloaded"), [Json::Null; 0]);
    for tick in (1..2 * worlds.len() as u64).step_by(6) {
        let [found, expected] = games.each_mut().map(|it| (it.server.seek(tick), it.world()).1);
        assert_eq!(found, expected, "at tick {tick}");
    }
}

#[test]
fn a_fault_names_its_line_in_patched_code_in_moved_code_and_in_the_base() {
    let Game { mut server, project } = patchwork(true);
    let edits = [
        (SELLER, "self.sum += OWN", "self.sum += 5 + OWN"),
        (SELLER, "self.sold += 1", "\n\nself.sold += 1"),
        ("src/actors/loner.rs", "1000", "2000"),
    ];
    for (file, old, new) in edits {
        project.replace(file, old, new);
        assert_eq!(server.reloaded()["patch"], true);
        for (kind, culprit) in [("panic", "as asked"), ("crash", "write_volatile"), ("", "")] {
            let set =
                json!({"entity": "seller", "component": "Seller", "field": "fails", "value": kind});
            server.call("set", set);
            if server.step(1)["fault"].is_null() {
                assert_eq!(kind, "");
                continue;
            }
            let (fault, source) = (server.fault(), project.read(SELLER));
            let line = 1 + source.lines().position(|it| it.contains(culprit)).unwrap();
            assert_eq!(
                json!([fault["kind"], fault["file"], fault["line"]]),
                json!([kind, SELLER, line])
            );
            assert_says!(fault["source"], culprit);
        }
        server.ask("await_build");
    }
}

#[test]
fn a_patch_is_taken_back_if_the_full_build_finds_an_error_and_warnings_follow() {
    let source = answering("1")
        .replace("#![allow(unused, invalid_null_arguments)]", "#![deny(unused_imports)]");
    let project = Project::new(&(source + "fn two() -> i64 { 2 }"), &scene_with(""));
    let mut server = project.play_paused();
    let warnings = |said: &Json| said["warnings"].as_array().unwrap().len();
    project.replace("src/lib.rs", "= 1; }", "= { let unused = 0; two() }; }");
    let patch = server.reloaded();
    assert_eq!((&patch["patch"], warnings(&patch), server.answer()), (&json!(true), 1, json!(2)));
    assert_says!(patch["warnings"][0]["message"], "unused variable");
    server.ask("await_build");

    project.replace("src/lib.rs", "let unused = 0; two()", "300_u8.into()");
    assert_says!(server.build_failed()[0]["message"], "out of range");
    assert_eq!(server.drain("reloaded"), [Json::Null; 0]);

    project.replace("src/lib.rs", "300_u8.into()", "use std::fmt; 3");
    assert_eq!(server.reloaded()["patch"], true);
    assert_says!(server.build_failed()[0]["message"], "unused import");
    server.log_with("its patch is taken back");
    assert_eq!((server.answer(), server.get("ticks")), (json!(2), json!(2)));
    assert_eq!(server.ask("status")["build"], "failed");
    assert_says!(
        server.response("revert_build", json!({}))["error"]["message"],
        "no earlier build"
    );

    project.replace("src/lib.rs", "{ use std::fmt; 3 }", "3");
    let patch = server.reloaded();
    assert_eq!((warnings(&patch), server.answer()), (0, json!(3)), "{patch}");
    let later = server.take(|it| it["method"] == "warnings");
    assert_says!(later["params"]["warnings"][0]["message"], "`two` is never used");
    server.ask("build");
    assert_eq!(server.drain("reloaded"), [Json::Null; 0]);
}

#[test]
fn everyday_edits_that_only_look_like_more_are_patches() {
    let project =
        Project::new(&(answering("one(0)") + "fn one(_n: i64) -> i64 { 1 }"), &scene_with(""));
    let mut server = project.play_paused();
    for (old, new, answer) in [
        ("_n: i64) -> i64 { 1", "mut n: i64,) -> i64 { n += 2; n", 2),
        ("n += 2;", "let submit = n; if submit != 1 { n = 3 }", 3),
    ] {
        project.replace("src/lib.rs", old, new);
        let reloaded = server.reloaded();
        assert_eq!(
            (&reloaded["patch"], server.answer()),
            (&json!(true), json!(answer)),
            "{reloaded}"
        );
    }
}

#[test]
fn a_second_save_before_the_first_has_loaded_runs_with_both_edits() {
    let mut game = patchwork(true);
    let sums = |game: &mut Game| {
        ["Loner", "Gadget"]
            .map(|it| game.server.get_of(&it.to_lowercase(), it, "sum").as_i64().unwrap())
    };
    for n in 2..8 {
        game.project.replace("kit/src/lib.rs", &format!("+= {} +", n - 1), &format!("+= {n} +"));
        eventually("it builds", || {
            game.server.ask("status")["build"] == "building"
                || !game.server.drain("reloaded").is_empty()
        });
        game.project.replace("src/actors/loner.rs", &format!("+= {};", n - 1), &format!("+= {n};"));
        game.server.play_paused();
        let before = sums(&mut game);
        game.step(1);
        assert_eq!(sums(&mut game), [before[0] + n, before[1] + n + 1]);
        game.server.drain("reloaded");
    }
}

#[test]
fn what_cannot_be_patched_is_built_in_full_and_says_why() {
    const LIB: &str = "src/lib.rs";
    let project = Project::new(&(answering("one()") + "fn one() -> i64 { 1 }\n"), &scene_with(""));
    project.write("number", "6");
    let mut server = project.play_paused();
    for (file, old, new, why, answer) in [
        (LIB, "ticks: u64,", "ticks: u64, more: u8,", "src/lib.rs: `Probe` has changed", 1),
        (LIB, "fn one", "fn two() -> i64 { 2 }\nfn one", "src/lib.rs: `two` is new", 1),
        (LIB, "fn one", "pub fn one", "the declaration of `one` has changed", 1),
        (LIB, "{ 2 }", "{ 2 + 0 }", "nothing seems to use `two`", 1),
        ("Cargo.toml", "0.1.0", "0.2.0", "Cargo.toml has changed", 1),
        (LIB, "{ 1 }", "{ include!(\"../number\") }", "it has `include!`", 6),
        (LIB, "{ 2 + 0 }", "{ 3 }", "it has `include!`", 6),
        (
            LIB,
            "include!(\"../number\")",
            "include_str!(\"../number\").len() as i64",
            "it has `include!`",
            1,
        ),
        ("number", "6", "666", "number: it is gone, or is no module", 3),
    ] {
        project.replace(file, old, new);
        let reloaded = server.reloaded();
        assert_eq!((&reloaded["patch"], server.answer()), (&json!(false), json!(answer)), "{new}");
        assert_says!(reloaded["why_in_full"], why);
    }
}

#[test]
fn a_hook_that_only_another_crate_calls_on_a_guest_is_never_left_out_silently() {
    let guest = "#[behaviour] pub struct Guest { n: i64 }
        impl Behaviour for Guest { fn enabled(&mut self, _: &mut Ctx) { self.n = 5; } }";
    let update = "fn update(&mut self, ctx: &mut Ctx, _: f32) {
        let mut guest = Guest { n: 0 }; kit::wake(&mut guest, ctx); self.answer = guest.n + 1; }";
    let project = Project::new(&(probe("answer: i64,", update) + guest), &scene_with(""));
    let sdk = checkout().join("abi/sdk");
    project.write(
        "kit/Cargo.toml",
        &format!(
            "[package]\nname = 'kit'\nedition = '2024'\n[dependencies]\nrekindle.path = {sdk:?}\n"
        ),
    );
    project.write("kit/src/lib.rs", "include!(\"hidden\");");
    project.write("kit/src/hidden", "pub fn wake(it: &mut impl rekindle::Behaviour, ctx: &mut rekindle::Ctx) { it.enabled(ctx) }");
    project.replace("Cargo.toml", "[dependencies]\n", "[dependencies]\nkit = { path = 'kit' }\n");
    let mut server = project.play_paused();
    project.replace("src/lib.rs", "n + 1", "n + 2");
    assert_says!(server.reloaded()["why_in_full"], "left_out_of_the_patch");
    assert_eq!(server.answer(), 7);
}

#[test]
fn the_users_wrapper_and_flags_hold_without_cargo_and_no_secret_is_written_down() {
    let project = Project::new(
        &answering("cfg!(wrapped) as i64 + 2 * cfg!(flagged) as i64 + 10"),
        &scene_with(""),
    );
    let wrapper =
        "#!/bin/sh\ncase \"$*\" in *'-name game'*) exec \"$@\" --cfg wrapped;; esac\nexec \"$@\"\n";
    project.write("tools/wrap", wrapper);
    fs::set_permissions(project.path("tools/wrap"), Permissions::from_mode(0o755)).unwrap();
    project.write(".cargo/config.toml", "build.rustc-wrapper = 'tools/wrap'\n");
    project.write(
        "build.rs",
        r#"fn main() { println!("cargo::rerun-if-changed=build.rs\ncargo::rustc-cfg=flagged") }"#,
    );
    let mut server =
        Server::start(rekindle().arg("serve").arg(&project.root).env("SECRET", "hunter2"));
    server.reloaded();
    server.play_paused();
    let cargos =
        || project.path("target/rekindle/debug/libgame.so").metadata().unwrap().modified().unwrap();
    let built_by_cargo = cargos();
    for (old, new, is_patch, answer) in
        [("+ 10", "+ 20", true, 23), ("ticks: u64,", "ticks: u64, more: u8,", false, 23)]
    {
        project.replace("src/lib.rs", old, new);
        assert_eq!(
            (server.reloaded()["patch"].take(), server.answer()),
            (json!(is_patch), json!(answer))
        );
        server.ask("await_build");
    }
    assert_eq!(cargos(), built_by_cargo);
    assert!(!project.read("target/rekindle/debug/deps/game.rustc.json").contains("hunter2"));

    // The next editor needs no run of rustc to learn the command.
    server.finish();
    project.open().finish();
    let mut server = project.play_paused();
    project.replace("src/lib.rs", "+ 20", "+ 30");
    assert_eq!((server.reloaded()["patch"].take(), server.answer()), (json!(true), json!(33)));
}

#[test]
fn the_old_source_put_back_while_closed_replaces_what_was_built_without_cargo() {
    let project = Project::new(&answering("1"), &scene_with(""));
    let mut server = project.play_paused();
    project.write("src/lib.rs", &answering("2"));
    server.reloaded();
    server.ask("await_build");
    server.finish();
    project.move_older_file_over("src/lib.rs", &answering("1"));
    assert_eq!(project.play_paused().answer(), 1);
}

#[test]
fn a_second_project_starts_with_the_sdk_compiled_and_none_of_the_firsts_code() {
    let (cache, outer) = (Project::empty(), [Project::empty(), Project::empty()]);
    let projects = outer.each_ref().map(|outer| {
        outcome(&outer.root, "new game");
        Project::at(outer.path("game"))
    });
    projects[1].move_older_file_over("src/lib.rs", &answering("2"));
    projects[1].write("scenes/main.toml", &scene_with(""));
    let [first, second] = projects.each_ref().map(|project| {
        let mut check = rekindle();
        let (status, _, said) =
            output_of(check.arg("check").arg(&project.root).env("XDG_CACHE_HOME", &cache.root));
        assert_eq!(status, 0, "{said}");
        said
    });
    assert_says!(first, "compiled glam");
    assert!(second.lines().all(|it| !it.contains("compiled") || it.contains("game")), "{second}");
    assert_eq!(projects[1].play_paused().answer(), 2);
}

#[test]
fn a_build_without_cargo_waits_its_turn_behind_a_cargo() {
    let project = Project::new(&answering("1"), &scene_with(""));
    let mut server = project.play_paused();
    let cargos =
        || project.path("target/rekindle/debug/libgame.so").metadata().unwrap().modified().unwrap();
    let (before, lock) =
        (cargos(), fs::File::open(project.path("target/rekindle/debug/.cargo-lock")).unwrap());
    lock.lock().unwrap();
    project.write("src/lib.rs", &answering("2"));
    assert_eq!((server.reloaded()["patch"].take(), server.answer()), (json!(true), json!(2)));

    let is_waiting = || {
        fs::read_to_string("/proc/locks").unwrap().lines().any(|it| {
            it.contains("->") && it.contains(&format!(":{} ", lock.metadata().unwrap().ino()))
        })
    };
    eventually("cargo waits for the lock", is_waiting);
    drop(lock);
    server.ask("await_build");
    assert_ne!(cargos(), before);
}
