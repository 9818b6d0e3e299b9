//! Questions to the history: who changed a field, and when a condition held.

use crate::assert_says;
use crate::support::*;
use egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;
use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::{Value as Json, json};

const SOURCE: &str = "src/lib.rs";
const WRITERS: &str = include_str!("../fixtures/writers.rs");
/// In the order of a tick.
const HOOKS: [&str; 4] = ["message", "update", "coroutine", "late_update"];
const FIELDS: [[&str; 3]; 5] = [
    ["target", "Target", "value"],
    ["target", "Target", "grid[999]"],
    ["target", "Transform", "position.y"],
    ["target", "Properties", "gold"],
    ["#globals", "Score", "points"],
];

fn field([entity, component, field]: [&str; 3]) -> Json {
    json!({"entity": entity, "component": component, "field": field})
}

fn pick(answer: &Json, keys: &[&str]) -> Json {
    keys.iter().map(|key| answer[key].clone()).collect()
}

/// The target, and four entities that each have both writers, with the plans that `plan_of` gives.
fn scene(plan_of: impl Fn(&str, usize) -> Json) -> String {
    let writers = (0..4).map(|index| {
        let script = |name| {
            format!("{{ behaviour = '{name}', fields = {{ plan = {} }} }}", plan_of(name, index))
        };
        format!(
            "[[entity]]\nid = 'w{index}'\nscript = [{}, {}]\n",
            script("Second"),
            script("First")
        )
    });
    "[[entity]]\nid = 'target'\nproperties = { gold = 0 }\nscript = [{ behaviour = 'Target' }]\n"
        .to_owned()
        + &writers.collect::<String>()
}

/// `w1` has `First` do these, each a tick, a hook, a field and a value.
fn planned(plan: Json) -> Project {
    Project::new(
        WRITERS,
        &scene(|name, index| if (name, index) == ("First", 1) { plan.clone() } else { json!([]) }),
    )
}

#[test]
fn each_write_planted_at_random_is_named_across_reloads_and_edits() {
    const TICKS: u64 = 240;
    let (project, mut dice) =
        (Project::new(WRITERS, ""), TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let mut server = project.open();
    for round in 0..3 {
        // Few ticks and few values, so that many a field is changed and changed back within a tick.
        let ticks: Vec<u64> = (0..25).map(|_| dice.random_range(1..=TICKS)).collect();
        let mut writes: Vec<(u64, usize, &str, usize, usize, i64)> = (0..150)
            .map(|_| {
                let mut below = |limit: usize| dice.random_range(0..limit);
                (
                    ticks[below(25)],
                    below(4),
                    ["First", "Second"][below(2)],
                    below(4),
                    below(5),
                    below(3) as i64,
                )
            })
            .collect();
        writes.sort();
        writes.dedup_by_key(|it| (it.0, it.1, it.2, it.3, it.4));
        let plan_of = |name: &str, index| {
            writes
                .iter()
                .filter(|it| (it.2, it.3) == (name, index))
                .map(|it| json!([it.0, HOOKS[it.1], it.4, it.5]))
                .collect()
        };
        project.write("scenes/main.toml", &scene(plan_of));
        server.ask("revert_scene");
        server.play_paused();

        // Each is a field, a value, and the tick, cause, entity, behaviour and hook.
        let mut done = Vec::new();
        for tick in 1..=TICKS {
            server.step(1);
            let due = writes.iter().filter(|it| it.0 == tick);
            done.extend(due.map(|it| {
                (it.4, it.5, json!([tick, "script", format!("w{}", it.3), it.2, HOOKS[it.1]]))
            }));
            if dice.random_ratio(1, 40) {
                let (index, value) = (dice.random_range(0..5usize), dice.random_range(0..3));
                let mut edit = field(FIELDS[index]);
                edit["value"] = value.into();
                server.call("set", edit);
                done.push((index, value, json!([tick, "edit", null, null, null])));
            }
            if tick % 100 == 17 + round {
                let edit = if tick < 100 {
                    ("// a field", format!("spare_{round}: u8,\n// a field"))
                } else {
                    ("// a line", format!("let _ = {tick};\n// a line"))
                };
                project.replace(SOURCE, edit.0, &edit.1);
                server.reloaded();
            }
        }
        for shown in ticks.iter().flat_map(|it| [*it, it - 1]).chain([TICKS]) {
            server.seek(shown);
            for (index, asked) in FIELDS.into_iter().enumerate() {
                let (mut held, mut expected) =
                    (0, (json!([null, "none", null, null, null]), [0.0; 2]));
                for (_, value, by) in
                    done.iter().filter(|it| it.0 == index && it.2[0].as_u64() <= Some(shown))
                {
                    if *value != held {
                        (held, expected) = (*value, (by.clone(), [held as f64, *value as f64]));
                    }
                }
                let answer = server.call("why", field(asked));
                let values = ["before", "after"].map(|key| answer[key].as_f64().unwrap());
                assert_eq!(
                    (pick(&answer, &["frame", "cause", "entity", "behaviour", "hook"]), values),
                    expected,
                    "at {shown}: {answer}"
                );
                assert!(
                    answer["warning"].is_null()
                        && (answer["hook"] == "message") == (answer["sender"] == "target"),
                    "{answer}"
                );
            }
        }
        server.ask("stop");
    }
}

const CAST: &str = r#"
use rekindle::prelude::*;
rekindle::export!();

#[behaviour(button = heal)]
pub struct Hero { pub health: i32, pub foe: Entity, pub hits: u32, pub reloads: u32, pub odd: u32, pub echo: i32 }

impl Hero {
    fn heal(&mut self, _: &mut Ctx) { self.health = 50; }
}

impl Behaviour for Hero {
    fn subscribe(&self, to: &mut Subscriptions) { to.to(Topic::<i32>::new("hurt")); }
    fn message(&mut self, _: &mut Ctx, it: &Message) { self.health -= it.read(Topic::<i32>::new("hurt")).unwrap(); }
    fn collision_enter(&mut self, _: &mut Ctx, _: Collision) { self.hits += 1; }
    fn changed(&mut self, _: &mut Ctx) { self.echo = self.health; }
    fn reloaded(&mut self, _: &mut Ctx) { self.reloads += 1; }
    fn update(&mut self, ctx: &mut Ctx, _: f32) {
        if ctx.frame() == 70 { self.odd = std::process::id(); }
        if ctx.frame() == 500 { ctx.restart_scene(); }
    }
}

#[behaviour]
pub struct Bomb;

impl Behaviour for Bomb {
    fn update(&mut self, ctx: &mut Ctx, _: f32) {
        if ctx.frame() == 5 {
            ctx.send(ctx.find("hero").unwrap(), Topic::new("hurt"), 3);
            ctx.destroy(ctx.entity());
            ctx.spawn(Asset::new("prefabs/smoke.toml"), Vec3::ONE);
        }
    }
}

#[behaviour]
pub struct Smoke;

impl Behaviour for Smoke {
    // It takes the bomb's slot before the bomb's message arrives.
    fn start(&mut self, ctx: &mut Ctx) { ctx.spawn_empty("spark", Vec3::ZERO); }
}
"#;

#[test]
fn every_other_cause_is_named() {
    let scene = "[[entity]]\nid = 'hero'\nposition = [0, 2, 0]\nbody = {}\ncollider = {}\nscript = [{ behaviour = 'Hero', fields = { foe = 'bomb' } }]\n\
                 [[entity]]\nid = 'bomb'\nscript = [{ behaviour = 'Bomb' }]\n[[entity]]\nid = 'floor'\ncollider = {}\n";
    let project = Project::new(CAST, scene);
    project.write(
        "prefabs/smoke.toml",
        "[[entity]]\nid = 'smoke'\nscript = [{ behaviour = 'Smoke' }]\n",
    );
    project.write("mods/cheat.lua", "wait(2) find('hero').Hero.health = 99");
    let mut server = project.open();
    assert_says!(server.refusal("why", field(["hero", "Hero", "health"])), "play first");
    server.play_paused();
    let why = |server: &mut Server, component: &str, path: &str, keys: &[&str]| {
        pick(&server.call("why", field(["hero", component, path])), keys)
    };
    assert_eq!(
        why(&mut server, "Hero", "health", &["frame", "text"]),
        json!([null, "hero: Hero.health has been 0 since Play"])
    );
    assert_says!(server.refusal("why", field(["hero", "Hero", "helth"])), "helth");

    server.step(10);
    assert_eq!(
        why(&mut server, "Hero", "health", &["text", "file", "line"]),
        json!([
            "hero: Hero.health went from 0 to -3 in tick 6, by Hero on hero, in its message `hurt` from bomb",
            SOURCE,
            project.line_of("fn message")
        ])
    );
    assert_eq!(
        why(&mut server, "Hero", "foe", &["frame", "cause", "before", "after"]),
        json!([5, "removal", "bomb", null])
    );
    for (component, path) in [("Transform", "position"), ("Body", "velocity.y")] {
        assert_eq!(why(&mut server, component, path, &["frame", "cause"]), json!([10, "physics"]));
    }
    let smoke = server.call("find", json!({"component": "Smoke"}))[0].take();
    let born = server.call("why", field([smoke.as_str().unwrap(), "Transform", "position"]));
    assert_eq!(
        pick(&born, &["frame", "before", "entity", "hook"]),
        json!([5, null, "bomb", "update"])
    );

    server.call("press", json!({"entity": "hero", "component": "Hero", "button": "heal"}));
    assert_eq!(
        why(&mut server, "Hero", "health", &["hook", "function", "line"]),
        json!(["button", "heal", project.line_of("fn heal")])
    );
    server.step(58);
    assert_eq!(
        why(&mut server, "Hero", "hits", &["hook", "other"]),
        json!(["collision_enter", "floor"])
    );
    project.replace(SOURCE, "ctx.frame() == 70", "ctx.frame() == 700");
    server.reloaded();
    server.step(100);
    assert_eq!(
        why(&mut server, "Hero", "reloads", &["frame", "cause", "hook"]),
        json!([68, "reload", "reloaded"])
    );
    assert_eq!(
        why(&mut server, "Hero", "health", &["frame", "cause", "file"]),
        json!([120, "mod", "mods/cheat.lua"])
    );
    project.replace(SOURCE, "pub hits: u32", "pub hits: u32, pub added: u8");
    server.reloaded();
    assert_eq!(
        why(&mut server, "Hero", "added", &["frame", "cause", "before", "hook"]),
        json!([168, "reload", null, null])
    );

    server.seek(100);
    server
        .call("set", json!({"entity": "hero", "component": "Hero", "field": "health", "value": 7}));
    assert_eq!(
        why(&mut server, "Hero", "health", &["frame", "cause", "before"]),
        json!([100, "edit", 50])
    );
    assert_eq!(why(&mut server, "Hero", "echo", &["frame", "hook"]), json!([100, "changed"]));
    server.step(410);
    assert_eq!(
        why(&mut server, "Hero", "foe", &["frame", "cause", "after"]),
        json!([500, "scene", "bomb"])
    );
    assert_eq!(
        why(&mut server, "Hero", "health", &["frame", "cause", "after"]),
        json!([500, "edit", 7])
    );
    server.step(200);
    assert_says!(
        server.refusal("why", field(["hero", "Hero", "odd"])),
        "Hero.odd is not deterministic"
    );
    assert_eq!(server.ask("status")["frame"], 710, "the game is not disturbed");
}

#[test]
fn a_watched_field_pauses_the_game_whoever_changes_it_also_after_a_reload_and_a_fault() {
    let project = planned(json!([
        [5, "update", 0, 0],
        [9, "update", 0, 1],
        [9, "late_update", 0, 0],
        [30, "message", 0, 2],
        [80, "update", 0, 3]
    ]));
    project.write("mods/late.lua", "wait(1) find('target').Target.value = 9");
    let mut server = project.open();
    assert_says!(server.refusal("watch", field(["target", "Target", "valu"])), "valu");
    assert_eq!(server.call("watch", field(FIELDS[0]))["watched"], json!([field(FIELDS[0])]));
    server.play_paused();
    let changed = |server: &mut Server| {
        pick(&server.take(|it| it["method"] == "changed")["params"], &["frame", "after", "cause"])
    };
    assert_eq!(server.step(100)["frame"], 9);
    assert_eq!(changed(&mut server), json!([9, 0, "script"]));
    let answer = server.call("why", field(FIELDS[0]));
    assert_eq!(
        json!([answer["hook"], answer["earlier"][0]["hook"], answer["earlier"][0]["after"]]),
        json!(["late_update", "update", 1])
    );

    project.replace(SOURCE, "// a line", "assert!(ctx.frame() != 20);");
    server.reloaded();
    assert!(server.step(100)["fault"].is_object());
    project.replace(SOURCE, "assert!(ctx.frame() != 20);", "");
    server.reloaded();
    for expected in [json!([30, 2, "script"]), json!([60, 9, "mod"])] {
        server.ask("resume");
        assert_eq!(changed(&mut server), expected);
        assert_eq!(
            pick(&server.ask("status"), &["state", "frame"]),
            json!(["paused", expected[0]])
        );
    }
    project.write("mods/late.lua", "find('target').Target.value = 8");
    assert_eq!(
        (server.step(9)["frame"].take(), changed(&mut server)),
        (json!(60), json!([60, 8, "mod"]))
    );
    project.replace(
        SOURCE,
        "impl Behaviour for Target {",
        "impl Behaviour for Target { fn reloaded(&mut self, _: &mut Ctx) { self.value = 7; }",
    );
    assert_eq!(changed(&mut server), json!([60, 7, "reload"]));
    server.call("unwatch", field(FIELDS[0]));
    assert_says!(server.refusal("unwatch", field(FIELDS[0])), "is not watched");
    assert_eq!(server.step(40)["frame"], 100);
}

#[test]
fn the_first_tick_at_which_a_condition_holds_is_the_one_that_a_seek_shows_it_at() {
    let project = planned(json!([
        [70, "update", 0, 1],
        [71, "update", 0, 0],
        [130, "update", 0, 1],
        [200, "update", 4, 5]
    ]));
    let mut server = project.play_paused();
    server.step(100);
    project.replace(SOURCE, "// a line", "let _ = 1;");
    server.reloaded();
    server.call("eval", json!({"code": "cube 'Late'"}));
    server.tap("A");
    server.step(150);
    server.seek(3);
    for (code, from, expected) in [
        ("find('target').Target.value == 1", 0, json!(70)),
        ("find('target').Target.value == 1", 71, json!(130)),
        ("return globals.Score.points > 1 and frame() % 7 == 0", 0, json!(203)),
        ("find('Late').position.x == 0 and find('Late'):has('Mesh')", 0, json!(100)),
        ("#all('First') == 4", 0, json!(0)),
        ("frame() == 250", 0, json!(250)),
        ("frame() > 250", 0, Json::Null),
    ] {
        assert_eq!(server.call("when", json!({"code": code, "from": from})), expected, "{code}");
    }
    for (code, cause) in [
        ("1 +", "condition:1"),
        ("find('target').Target.valu", "fails in 251 of them"),
        ("frame() < 9 and nil or find('target').Targt.value", "Targt"),
        ("x = 3", "an expression"),
        ("cube()", "may only read"),
        ("io.open('x')", "io"),
    ] {
        assert_says!(server.refusal("when", json!({"code": code})), cause);
    }
    assert_eq!(server.ask("status")["frame"], 3);
}

#[test]
fn a_search_is_cancelled_and_its_runner_ends() {
    let update = "fn update(&mut self, _: &mut Ctx, _: f32) {
        if std::fs::exists(\"slow\").unwrap() {
            std::fs::write(\"pid\", std::process::id().to_string()).unwrap();
            loop { std::thread::park(); }
        }
    }";
    let project = Project::new(&probe("pub speed: f32,", update), &scene_with(""));
    project.configure("hang-limit = 300");
    let mut server = project.play_paused();
    server.step(5);
    project.write("slow", "");
    for ending in ["cancel_search", "stop"] {
        project.write("pid", "");
        let asked = server.send("why", field(["cube", "Probe", "speed"]));
        eventually("the search runs", || !project.read("pid").is_empty());
        match ending {
            "stop" => run(rekindle().args(["ctl", ending]).current_dir(&project.root)),
            _ => drop(server.ask(ending)),
        }
        assert_eq!(
            server.take(|it| it["id"] == asked)["error"]["message"]
                .as_str()
                .unwrap()
                .split(',')
                .next(),
            Some("the search was cancelled")
        );
        eventually("its runner has gone", || is_gone(project.read("pid")));
    }
}

#[test]
fn the_inspector_asks_why_follows_the_chain_and_pauses_and_the_timeline_finds_a_tick() {
    let Some(project) = inherited_project() else {
        let name = "why::the_inspector_asks_why_follows_the_chain_and_pauses_and_the_timeline_finds_a_tick";
        let project =
            planned(json!([[4, "update", 0, 1], [12, "message", 0, 2], [20, "update", 1, 1]]));
        return run(
            this_test(name, &project).env("REKINDLE_EDITOR", "cp {file} {file}.{line}.opened")
        );
    };
    let mut window = Window::open(&project);
    let is_at = |window: &mut Window, frame: u64, selected: &str| {
        window
            .until(selected, |it| it.status().frame == frame && it.hierarchy().contains(selected));
    };
    let choose = |window: &mut Window, entry: &str| {
        window.0.get_by_role_and_label(egui::accesskit::Role::Label, "Value").click_secondary();
        window.click(entry);
    };
    window.click("Select target");
    choose(&mut window, "Pause when it changes");
    window.click("Play");
    window.see("Target.value went from 0 to 1 in tick 4");
    window.click("Pause");
    is_at(&mut window, 12, "target*");
    (0..3).for_each(|_| window.click("Step"));

    choose(&mut window, "Why?");
    is_at(&mut window, 12, "w1*");
    let opened = project.path(&format!("{SOURCE}.{}.opened", project.line_of("fn message")));
    eventually("the hook's source is opened", || opened.exists());
    window.click("Go to the sender");
    is_at(&mut window, 11, "target*");
    window.click("And before that?");
    is_at(&mut window, 4, "w1*");
    window.click("Back to tick 15");
    is_at(&mut window, 15, "target*");

    window.press(Modifiers::NONE, Key::F3);
    window.enter("find('target').Target.value == 1");
    is_at(&mut window, 4, "target*");
    window.click("Find the next");
    is_at(&mut window, 5, "target*");
}
