//! The console's Lua, mods, and their limits.

use crate::assert_says;
use crate::support::*;
use serde_json::{Value as Json, json};

const FIELDS: &str = "pub speed: f32, pub path: Vec<Vec3>, pub target: Entity, pub limit: Option<u8>, heard: Vec<i32>,";
const HOOKS: &str = "
    fn update(&mut self, ctx: &mut Ctx, dt: f32) {
        ctx.translate(Vec3::X * self.speed * dt);
        if ctx.frame() % 20 == 0 { ctx.broadcast(Topic::new(\"beat\"), (ctx.frame(), Vec2::X)); }
    }
    fn subscribe(&self, to: &mut Subscriptions) { to.to(Topic::<i32>::new(\"poke\")); }
    fn message(&mut self, _: &mut Ctx, it: &Message) { self.heard.extend(it.read(Topic::<i32>::new(\"poke\"))); }";

fn project() -> Project {
    let scene =
        scene_with("").replace("id = \"cube\"", "id = \"cube\"\nname = \"Cube\"\nmesh = {}");
    Project::new(&probe(FIELDS, HOOKS), &scene)
}

#[track_caller]
fn eval(server: &mut Server, code: &str) -> Json {
    server.call("eval", json!({"code": code}))
}

#[track_caller]
fn error(server: &mut Server, code: &str) -> String {
    server.refusal("eval", json!({"code": code}))
}

#[test]
fn the_console_builds_a_scene_and_a_chunk_is_one_undo_step() {
    let project = project();
    project.write("prefabs/rock.toml", "[[entity]]\nid = \"rock\"\ntags = [\"stone\"]\n");
    let server = &mut project.open();
    let before = server.ask("entities");
    eval(
        server,
        r##"for index, make in ipairs { cube, sphere, capsule, cylinder, tube } do
              make { name = "S" .. index, position = { index, 0, 0 }, color = "#ff0000", scale = 2 }
            end
            rock = spawn("prefabs/rock.toml", ahead(2))
            local it = find("Cube")
            it.Probe.speed = 10
            it.Probe.path = { vec(1, 2, 3) * 2, -vec(1, 1, 1) }
            it.Probe.path[2].y = 7
            it.Probe.target, it.rotation = rock, { 0, 45, 0 }
            it:translate(0, 1, 0).position.x = 0.5
            find("S2"):attach("Probe", { limit = 3 }).parent = find("S1")
            find("S5"):destroy()"##,
    );
    assert_eq!([server.get("speed"), server.get("target")], [json!(10.0), json!("rock")]);
    for (code, value) in [
        ("find('cube').Probe.path", json!([[2.0, 4.0, 6.0], [-1.0, 7.0, -1.0]])),
        ("{ find('Cube').position, find('Cube').rotation.y }", json!([[0.5, 1.0, 0.0], 45.0])),
        (
            "{ find('S3').Mesh.shape, find('S3').color, find('S3').scale.z }",
            json!(["capsule", "#ff0000", 2.0]),
        ),
        (
            "{ find('S1'):children(), all('Probe'), tagged('stone') }",
            json!([["s2"], ["cube", "s2"], ["rock"]]),
        ),
        (
            "{ rock.position, find('S5') == nil, rock == find('rock') }",
            json!([[0.0, 1.0, 3.0], true, true]),
        ),
        ("find('S2').Probe.limit = nil return find('S2').Probe.limit", Json::Null),
    ] {
        assert_eq!(eval(server, code), value, "{code}");
    }
    let in_words = json!({"code": "print('a', { 1, b = 0.1 }) return rock, rock.position, print", "in_full": true});
    let full = server.call("eval", in_words);
    assert_eq!(full["printed"], json!(["a {1, b = 0.1}"]));
    assert_says!(full["text"], "rock (rock)  {0, 1, 3}  function");

    for (typed, choices) in [
        ("x = sph", json!(["x = sphere"])),
        ("find('Cube').Probe.sp", json!(["find('Cube').Probe.speed"])),
        ("find(\"Cu", json!(["find(\"Cube"])),
        ("rock:de", json!(["rock:destroy", "rock:detach"])),
        ("nothing.at.al", json!([])),
    ] {
        assert_eq!(server.call("complete", json!({"code": typed})), choices);
    }
    assert_eq!(
        error(server, "\nfind('Cube').Probe.sped = 1"),
        "console:2: Probe has no `sped`; did you mean `speed`?"
    );
    assert_says!(error(server, "x = = 1"), "console:1: unexpected symbol");
    assert_says!(error(server, "wait(1)"), "console:1: `wait` works in a mod");
    server.ask("undo");
    server.ask("undo");
    assert_eq!(server.ask("entities"), before);
}

#[test]
fn what_lua_does_during_play_is_in_the_log_and_replays_without_it() {
    let server = &mut project();
    let server = &mut server.open();
    server.play_paused();
    let code = "step(5) find('Cube').Probe.speed = 6 ball = sphere() find('Cube'):send('poke', 4) step(10) return frame()";
    assert_eq!(eval(server, code), 15);
    assert_eq!(server.get("heard"), json!([4]));
    let played = server.ask("entities");
    eval(server, "seek(2)");
    assert_eq!(eval(server, "ball:is_alive()"), false);
    server.call("replay", json!({"paused": true}));
    server.step(13);
    assert_eq!(
        (server.get("heard"), &server.ask("entities")["entities"][1]),
        (json!([4]), &played["entities"][1])
    );
    eval(server, "stop() play() pause()");
    assert_eq!(server.ask("status")["state"], "paused");
}

#[test]
fn lua_reaches_nothing_outside_and_stays_within_its_limits() {
    let project = project();
    project.configure("hang-limit = 300");
    let outside = Project::empty();
    outside.write("secret.lua", "return 1");
    std::os::unix::fs::symlink(outside.path("secret.lua"), project.path("link.lua")).unwrap();
    project.write("lib/twice.lua", "\u{feff}return function(n)\r\n  return n * 2\r\nend");
    project.write("lib/binary.lua", "\u{1b}Lua");
    let server = &mut project.open();
    let absent = "{ io, os, require, package, debug, dofile, loadfile, string.dump, ('').dump }";
    assert_eq!(eval(server, &format!("kept = 1 return next {absent}")), Json::Null);
    assert_says!(
        eval(server, r"select(2, load('\27Lua', 'x', 'b'))"),
        "attempt to load a binary chunk"
    );
    assert_eq!(eval(server, "include('lib/twice.lua')(4) + load('return 1')()"), 9);
    for (code, cause) in [
        ("include('lib/twice.lua')({})", "lib/twice.lua:2: attempt to perform arithmetic"),
        ("include('lib/binary.lua')", "attempt to load a binary chunk"),
        ("include('Cargo.toml')", "no `.lua` file"),
        ("include('../secret.lua')", "not a path within the project"),
        ("include('link.lua')", "not a path within the project"),
        ("spawn('/etc/hostname')", "not a path within the project"),
        ("\nlocal vast = ('x'):rep(1 << 30)", "console:2: it needs more memory than its 64 MiB"),
        ("local function down() return 1 + down() end down()", "console:1: "),
        ("find(misspelt):destroy()", "console:1: `find` takes a name"),
        ("x = 1\nreturn find('Cube'):attach('Nope')", "console:2: "),
        (
            "local s = ('x'):rep(1 << 20) local t = {} for n = 1, 20 do t[n] = s end broadcast('a', t)",
            "16 MiB of text",
        ),
        ("local t = {} t[1] = t find('Cube').Probe.path = t", "console:1: a table holds itself"),
    ] {
        assert_says!(error(server, code), cause);
    }
    assert_eq!(
        eval(server, "table, type = find('Cube'), 'enemy' return table.name .. type"),
        "Cubeenemy"
    );
    let failed = server.call("eval", json!({"code": "print(1) error('x')", "in_full": true}));
    assert_eq!(json!([failed["printed"], failed["error"]]), json!([["1"], "console:1: x"]));
    eval(server, "for n = 1, 1100 do print(n) end");
    server.log_with("over 1000 lines");
    assert_eq!(eval(server, "kept"), 1, "none of that cost the console its globals");
}

#[test]
fn a_script_that_never_ends_is_stopped() {
    let project = project();
    project.configure("hang-limit = 1");
    let server = &mut project.open();
    eval(server, "kept = 1");
    for (code, cause) in [
        ("\nwhile true do end", "console:2: it ran for too long"),
        (
            "while true do pcall(function() while true do end end) end",
            "console:1: it ran for too long",
        ),
        ("coroutine.wrap(function() while true do end end)()", "console:1: it ran for too long"),
        ("while true do find('Cube') end", "console:1: it ran for too long"),
    ] {
        assert_says!(error(server, code), cause);
    }
    assert_eq!(eval(server, "kept"), 1);

    let hopeless = "('a'):rep(5000):find(('a*'):rep(30) .. 'b')";
    assert_says!(error(server, hopeless), "could not be interrupted, so Lua starts afresh");
    assert_eq!(eval(server, "find('Cube').name"), "Cube");
}

#[test]
fn stop_ends_a_script_and_the_rest_of_it_does_not_reach_the_document() {
    let project = project();
    project.configure("hang-limit = 600");
    project.replace("src/lib.rs", "ctx.translate(", "while self.speed < 0.0 {} ctx.translate(");
    let server = &mut project.open();
    let hangs = "find('Cube').Probe.speed = -1 pcall(step)";
    for work in ["step(1 << 50)", "while true do frame() end", hangs] {
        server.play_paused();
        let code = format!("cube = find('Cube') print('begun') {work} cube:destroy()");
        let chunk = server.send("eval", json!({"code": code}));
        server.log_with("begun");
        server.ask("status");
        server.send("select", json!({}));
        let status = server.ask("stop");
        assert_eq!(
            json!([status["state"], status["unsaved"]]),
            json!(["editing", false]),
            "{work}"
        );
        assert_says!(server.take(|it| it["id"] == chunk)["error"]["message"], "was stopped");
    }
}

#[test]
fn a_mod_leaves_a_loops_start_alone_and_a_recording_keeps_what_it_did() {
    let project = project();
    project.write("mods/ball.lua", "sphere() wait(0.3) find('Cube').Probe.speed = 7");
    let server = &mut project.play_paused();
    server.step(30);
    let played = server.ask("entities");
    server.call("record", json!({"name": "modded"}));
    server.seek(10);
    let start = server.ask("entities");
    for _ in 0..3 {
        server.call("replay", json!({"paused": true}));
        server.step(5);
        assert_eq!(eval(server, "#all()"), 3);
        server.seek(10);
        assert_eq!(server.ask("entities"), start);
    }

    server.ask("stop");
    project.write("mods/ball.lua", "cube()");
    server.call("open_recording", json!({"path": "recordings/modded.json"}));
    server.seek(10);
    server.call("replay", json!({"paused": true}));
    server.step(20);
    assert_eq!(server.ask("entities"), played);
}

#[test]
fn mods_wait_hear_messages_restart_when_saved_and_fail_alone() {
    let project = project();
    project.configure("hang-limit = 0.5");
    project.write("mods/lib/poke.lua", "return function(n) find('Cube'):send('poke', n) end");
    project.write(
        "mods/beats.lua",
        "local poke = include('mods/lib/poke.lua')
         on('beat', function(payload, message) poke(payload[1]) print(message.sender.name, payload[2].x) end)
         start(function() wait_for('beat') error('once') end)
         wait(0.5)
         find('Cube').Probe.speed = frame()",
    );
    project.write("mods/stuck.lua", "wait(0.1)\nwhile true do end");
    project.write("mods/typo.lua", "\n\nwait(1");
    project.write("mods/bossy.lua", "stop()");
    let server = &mut project.play_paused();
    assert_says!(server.log_with("typo")["message"], "mods/typo.lua:3: ')' expected");
    assert_says!(
        server.log_with("bossy")["message"],
        "mods/bossy.lua:1: `stop` works at the prompt"
    );
    assert_eq!(server.step(50)["frame"], 50);
    assert_says!(server.log_with("stuck")["message"], "mods/stuck.lua:2: it ran for too long");
    server.log_with("mods/beats.lua:3: once");
    server.log_with("Cube 1");
    assert_eq!([server.get("speed"), server.get("heard")], [json!(30.0), json!([20, 40])]);

    // Neither a seek, a recovery nor a recording needs the mod.
    let played = server.ask("entities");
    std::fs::remove_dir_all(project.path("mods")).unwrap();
    server.seek(35);
    assert_eq!(server.get("speed"), 30.0);
    server.seek(50);
    signal("KILL", server.runner_pid());
    server.fault();
    assert_eq!(server.ask("entities"), played);
    server.call("record", json!({"name": "modded"}));
    assert_says!(project.read("recordings/modded.json"), "\"scripted\":true");

    project.write("mods/beats.lua", "find('Cube').Probe.speed = frame()");
    server.step(1);
    assert_eq!(
        (server.get("speed"), server.ask("status")["generation"].take()),
        (json!(50.0), json!(1))
    );
    // A replay runs the mods again, in place of what they did the first time.
    server.seek(10);
    server.call("replay", json!({"paused": true}));
    server.step(40);
    assert_eq!([server.get("speed"), server.get("heard")], [json!(10.0), json!([])]);
    assert_eq!(server.ask("stop")["play_edits"], json!([]));
}

/// The mod is the manual's own example.
#[test]
fn a_mod_adds_a_power_up_to_the_arena_with_no_build() {
    let project = Project::sample("arena");
    project.write("assets/arena.waves", "wave 1:\nwait(999)\nend wave");
    let game = &mut project.play_paused();
    let speed = game.get_of("player", "Player", "speed").as_f64().unwrap();
    let manual = include_str!("../../docs/lua.md");
    let (_, example) = manual.split_once("-- mods/boots.lua").unwrap();
    project.write("mods/boots.lua", example.split_once("```").unwrap().0);
    game.step(130);
    eval(game, "find('player').position = find('Boots').position");
    game.step(10);
    assert_eq!(game.get_of("player", "Player", "speed"), speed * 2.0);
    assert_eq!(eval(game, "find('Boots')"), Json::Null);
    let status = game.step(310);
    assert_eq!(
        (game.get_of("player", "Player", "speed"), &status["generation"]),
        (json!(speed), &json!(1))
    );
}
