//! Large fields and large scenes, where it takes processes. The benchmarks have their speed.

use crate::assert_says;
use crate::support::*;
use egui::accesskit::Role;
use serde_json::json;

#[test]
fn a_huge_list_waits_as_an_orphan_and_a_seek_shows_it_as_it_was() {
    let hooks = "fn start(&mut self, _: &mut Ctx) { self.grid = vec![1; 17_000_000]; }
        fn update(&mut self, ctx: &mut Ctx, _: f32) {
            self.count = self.grid.len();
            self.grid.get_mut(ctx.frame() as usize).map(|cell| *cell = 2);
        }";
    let mut game = Game::new(&probe("grid: Vec<u8>, count: usize,", hooks), &[]);
    game.play_one("Probe", "");
    game.step(9);
    game.edit(&[("grid", "cells")]);
    game.step(1);
    assert_eq!(game.server.get("count"), 0);
    game.swap_builds();
    game.step(1);
    assert_eq!(game.server.get("count"), 17_000_000);
    game.server.seek(5);
    assert_eq!(["grid[5]", "grid[6]", "grid[16999999]"].map(|it| game.server.get(it)), [2, 1, 1]);
    let brief = game.server.call("describe", json!({"entity": "cube", "fields": false}));
    assert_eq!(
        (&brief["position"], &brief["scripts"][0]["fields"]),
        (&json!([0.0, 0.0, 0.0]), &json!({}))
    );
}

#[test]
fn one_long_call_of_the_host_is_no_hang_and_an_endless_loop_of_them_is() {
    let hooks = r#"fn update(&mut self, ctx: &mut Ctx, _: f32) {
        self.is_loaded = ctx.frame() == 1 && ctx.load_game("large");
        while ctx.frame() == 2 { ctx.load_game("small"); }
    }"#;
    let source = probe("is_loaded: bool,", hooks) + "#[global] struct Map { names: Vec<u8> }";
    let project = Project::new(&source, &scene_with(""));
    project.configure("hang-limit = 0.2");
    // The largest part of loading it is the parser's.
    for (slot, count) in [("large", 600_000), ("small", 1000)] {
        let text = format!("format = 1\n[global.Map]\nnames = [{}]\n", "1, ".repeat(count));
        project.write(&format!("saves/{slot}.toml"), &text);
    }
    let mut server = project.play_paused();
    assert_eq!(
        (server.step(1)["fault"].take(), server.get("is_loaded")),
        (json!(null), json!(true))
    );
    assert_eq!(server.step(1)["fault"]["kind"], "hang");
}

#[test]
fn prefabs_that_come_to_too_many_entities_are_not_played() {
    let root = "[[entity]]\nid = 'r'\n";
    let project = Project::new(&probe("", ""), &format!("{root}prefab = 'prefabs/4.toml'\n"));
    project.write("prefabs/0.toml", root);
    for level in 1..=4 {
        let child = |n| {
            format!(
                "[[entity]]\nid = 'c{n}'\nparent = 'r'\nprefab = 'prefabs/{}.toml'\n",
                level - 1
            )
        };
        project.write(
            &format!("prefabs/{level}.toml"),
            &(0..[0, 1, 100, 100, 100][level])
                .map(child)
                .fold(root.to_owned(), |all, it| all + &it),
        );
    }
    let (status, _, stderr) = outcome(&project.root, "run --headless --frames 1");
    assert_eq!(status, 1);
    assert_says!(
        stderr,
        "scenes/main.toml: a scene holds at most 1000000 entities, and with its prefabs this one has 2010101"
    );
}

#[test]
fn a_loop_of_edits_is_one_undo_step_wherever_it_runs() {
    let entity = |n| format!("[[entity]]\nid = 'e{n}'\nscript = [{{ behaviour = 'Probe' }}]\n");
    let project =
        Project::new(&probe("pub count: i64,", ""), &(0..150).map(entity).collect::<String>());
    let mut server = project.open();
    let sum = json!({"code": "local sum = 0 for _, it in ipairs(all('Probe')) do sum = sum + it.Probe.count end return sum"});
    let add = json!({"code": "for _ = 1, 3 do for _, it in ipairs(all('Probe')) do it.Probe.count = it.Probe.count + 1 end end"});
    for when in ["editing", "playing", "in the past"] {
        match when {
            "playing" => drop((server.play_paused(), server.step(5))),
            "in the past" => drop(server.seek(2)),
            _ => {}
        }
        server.call("eval", add.clone());
        for (method, expected) in [("status", 450), ("undo", 0), ("redo", 450), ("undo", 0)] {
            server.ask(method);
            assert_eq!(server.call("eval", sum.clone()), expected, "{when}, after {method}");
        }
    }
    assert_eq!(server.ask("timeline")["tuning"], json!([]));
}

#[test]
fn the_inspector_shows_and_edits_the_start_of_a_long_list() {
    let source = probe("#[field(default = vec![7; 100_000])] pub grid: Vec<u8>,", "");
    let project = Project::new(&source, &scene_with(""));
    let mut window = Window::open(&project);
    ["Select cube", "Play"].into_iter().for_each(|label| window.click(label));
    window.see("100000 items");
    window.type_into(Role::SpinButton, "3", "9");
    window.click("Remove grid[0]");
    window.see("99999 items");
    assert_eq!(["grid[1]", "grid[2]"].map(|it| window.get(it)), [7, 9]);
}

/// Such a world is not saved a second time by the new build, so the history does the reload again.
#[test]
fn what_a_reload_did_to_a_large_world_outlasts_seeks_faults_and_a_build_that_cannot_save() {
    let fields =
        "#[field(default = vec![1; 400_000])] grid: Vec<u8>, reloads: u32, sum: u32, fuse: Fuse,";
    let hooks = r#"fn reloaded(&mut self, _: &mut Ctx) { self.reloads += 1; }
        fn update(&mut self, ctx: &mut Ctx, _: f32) {
            assert!(ctx.frame() != 8, "bang");
            self.sum += 1 + 10 * self.reloads;
        }"#;
    let fuse = "pub struct Fuse; impl Field for Fuse {
        fn describe(types: &mut rekindle::__private::Types) -> u32 { <()>::describe(types) }
        fn initial() -> Self { Fuse }
        fn save(&self, _: &mut Vec<u8>) { /* saves */ }
        fn load(&mut self, _: &mut rekindle::__private::Reader<'_>) {}
    }";
    let mut game = Game::new(&(probe(fields, hooks) + fuse), &[]);
    let state = |game: &mut Game| ["reloads", "sum"].map(|it| game.server.get(it));
    game.play_one("Probe", "");
    game.step(3);
    game.build_twin();
    game.swap_builds();
    game.fault_at("bang");
    assert_eq!(state(&mut game), [2, 3 + 4 * 21]);
    for (frame, expected) in [(5, [2, 45]), (3, [0, 3]), (4, [2, 24]), (7, [2, 87])] {
        game.server.seek(frame);
        assert_eq!(state(&mut game), expected, "at tick {frame}");
    }

    // Its defaults can be saved, and the game's values cannot.
    let blown =
        "thread_local!(static COUNT: std::cell::Cell<u32> = const { std::cell::Cell::new(0) });
        assert!(COUNT.replace(COUNT.get() + 1) < 2);";
    game.edit(&[("/* saves */", blown), ("!= 8", "!= 80")]);
    game.edit(&[(blown, "")]);
    game.server.drain("fault");
    game.step(1);
    assert_eq!(state(&mut game), [3, 87 + 31]);
}
