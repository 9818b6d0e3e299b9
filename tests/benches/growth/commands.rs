//! The protocol's methods, and loops in Lua.

use crate::report::Samples;
use crate::support::{Project, Server, checkout};
use serde_json::{Value as Json, json};
use std::process::Command;

const SIZE: usize = 1000;
const ROUNDS: usize = 5;
/// Those that are about one entity are given for one in this many.
const SHARE: usize = 10;

const SOURCE: &str = "
use rekindle::prelude::*;
rekindle::export!();

#[behaviour(button = halt)]
pub struct Probe {
    pub speed: f32,
    pub pace: f32,
}

#[behaviour]
pub struct Extra;
impl Behaviour for Extra {}

impl Probe {
    fn halt(&mut self, _: &mut Ctx) {}
}

#[routine]
async fn nap(co: Co<Probe>) {
    co.wait(1e6).await;
}

impl Behaviour for Probe {
    fn start(&mut self, ctx: &mut Ctx) {
        ctx.start_coroutine(nap());
    }
}
";

/// `method parameters`. In those, `@` stands for the number of an entity, and then it is given for many.
/// A row that begins with `-` is needed by the next, and is not timed. Parts after ` and then ` follow in turn.
const IN_BOTH: &[&str] = &[
    r#"status {"_": @}"#,
    r#"get {"entity": "e@", "component": "Probe", "field": "speed"}"#,
    r#"describe {"entity": "e@"}"#,
    r#"find {"name": "e@"}"#,
    r#"find {"parent": "e@"}"#,
    r#"find {"tag": "t@"}"#,
    r#"find {"component": "Probe"}"#,
    "entities {}",
    "overlay {}",
    "viewpoint {}",
    r#"select {"entity": "e@"}"#,
    r#"set {"entity": "e@", "component": "Probe", "field": "speed", "value": 2}"#,
    r#"set {"entity": "i@/part", "component": "Probe", "field": "speed", "value": 2}"#,
    r#"reset {"entity": "e@", "component": "Probe", "field": "speed"}"#,
    r#"set {"entity": "e@", "component": "Probe", "field": "pace", "value": 2} and then reset {"entity": "e@", "component": "Probe", "field": "pace"}"#,
    r#"rename {"entity": "e@", "name": "Renamed @"}"#,
    "undo {}",
    "redo {}",
    r#"enable {"entity": "e@", "enabled": false}"#,
    r#"attach {"entity": "e@", "component": "Extra"}"#,
    r#"detach {"entity": "e@", "component": "Extra"}"#,
    r#"reparent {"entities": ["e@"]}"#,
    r#"duplicate {"entities": ["e@"]}"#,
    r#"copy {"entities": ["e@"]}"#,
    r#"paste {"text": "[[entity]]\nid = 'e@'"}"#,
    r#"fit_collider {"entities": ["e@"]}"#,
    r#"create {"name": "Crate", "_": @}"#,
    r#"place_prefab {"prefab": "prefabs/p.toml", "_": @}"#,
    r#"pin {"entity": "e0", "component": "Probe", "field": "speed"}"#,
    r#"unpin {"entity": "e0", "component": "Probe", "field": "speed"}"#,
    r#"complete {"code": "find(\"e1"}"#,
    r#"eval {"code": "for _, it in ipairs(all('Probe')) do it:translate(0, 1, 0) end"}"#,
    r#"eval {"code": "for _, it in ipairs(all('Probe')) do if it:has('Mesh') then find(it.name) end end"}"#,
];

const EDITING: &[&str] = &[
    r#"create {"name": "Crate", "unique": true, "_": @}"#,
    // It moves past all the others, each of which shifts.
    r#"reparent {"entities": ["i1"], "after": "root"}"#,
    r#"asset_users {"paths": ["prefabs/p.toml"]}"#,
    r#"new_folder {"path": "prefabs/made"}"#,
    r#"import_assets {"files": ["scenes/main.toml"], "into": "prefabs/made"}"#,
    r#"move_asset {"from": "prefabs/p.toml", "to": "prefabs/made/p.toml"}"#,
    r#"-import_assets {"files": ["prefabs/made/p.toml"], "into": "prefabs"}"#,
    "moved_assets {}",
    r#"mend_references {"moves": [{"from": "prefabs/made/p.toml", "to": "prefabs/p.toml"}]}"#,
    r#"delete_assets {"paths": ["prefabs/made"]}"#,
    r#"reorder {"entity": "e@", "component": "Probe", "index": 0}"#,
    r#"reassign {"entity": "e@", "component": "Probe", "to": "Extra"}"#,
    r#"apply_overrides {"entity": "i1"}"#,
    r#"revert_overrides {"entity": "i@"}"#,
    r#"delete {"entities": ["e@"]}"#,
    r#"make_prefab {"entity": "root"}"#,
    "-undo {}",
    "save {}",
    r#"-rename {"entity": "root", "name": "Unsaved"}"#,
    "revert_scene {}",
    r#"save_as {"path": "made/copy.toml"}"#,
    r#"new_scene {"path": "made/new.toml"}"#,
    r#"open_scene {"path": "made/copy.toml"}"#,
];

const PLAYING: &[&str] = &[
    r#"input {"control": "A", "value": true, "_": @}"#,
    r#"send {"topic": "a", "entity": "e@"}"#,
    r#"press {"entity": "e@", "component": "Probe", "button": "halt"}"#,
    r#"restart_coroutine {"entity": "e0", "coroutine": 1}"#,
    r#"cancel_coroutine {"entity": "e0", "coroutine": 1}"#,
    r#"step {"frames": 20}"#,
    "timeline {}",
    r#"why {"entity": "e0", "component": "Probe", "field": "speed"}"#,
    r#"when {"code": "find('e1') == nil"}"#,
    "cancel_search {}",
    r#"watch {"entity": "e0", "component": "Probe", "field": "speed"} and then step {"frames": 5}"#,
    r#"unwatch {"entity": "e0", "component": "Probe", "field": "speed"}"#,
    r#"record {"name": "made", "overwrite": true}"#,
    r#"test_recording {"path": "recordings/made.json"}"#,
    r#"seek {"frame": 10}"#,
    r#"eval {"code": "--[[past]] for _, it in ipairs(all('Probe')) do it.Probe.pace = 1 end"}"#,
    r#"replay {"paused": true}"#,
    r#"take_over {"paused": true}"#,
    r#"-step {"frames": 5}"#,
    r#"loop {"from": 11, "to": 14}"#,
    "-loop {}",
    "pause {}",
    "resume {}",
    "-pause {}",
    r#"delete {"entities": ["e@"]}"#,
    "stop {}",
    r#"keep_play_edits {"indices": [0]}"#,
    r#"open_recording {"path": "recordings/made.json"}"#,
];

/// Their work is cargo's or a flag's, or is that of opening a scene. The `speed` benchmark has reloads.
const LEFT_OUT: [&str; 9] = [
    "build",
    "await_build",
    "auto_build",
    "hold_builds",
    "revert_build",
    "debug",
    "new_behaviour",
    "recover",
    "discard_recovery",
];

fn scene(count: usize) -> String {
    let entity = |n: usize| {
        format!(
            "[[entity]]\nid = 'e{n}'\nparent = 'root'\ntags = ['t{n}']\nmesh = {{}}\nscript = [{{ behaviour = 'Probe' }}]\n"
        )
    };
    let instance = |n: usize| format!("[[entity]]\nid = 'i{n}'\nprefab = 'prefabs/p.toml'\n");
    let root = "[[entity]]\nid = 'root'\n".to_owned();
    [root]
        .into_iter()
        .chain((0..count).map(entity))
        .chain((0..count / SHARE).map(instance))
        .collect()
}

fn give(server: &mut Server, row: &str, count: usize) {
    let (method, params) = row.trim_start_matches('-').split_once(' ').unwrap();
    for n in 0..if params.contains('@') { count / SHARE } else { 1 } {
        let mut params: Json = params.replace('@', &n.to_string()).parse().unwrap();
        params.as_object_mut().unwrap().remove("_");
        server.call(method, params);
    }
}

/// Takes a mask as `taskset` does, and returns the last. Children inherit it.
fn set_cores(mask: &str) -> String {
    let pid = std::process::id().to_string();
    let said = Command::new("taskset").args(["-p", mask, &pid]).output().unwrap().stdout;
    String::from_utf8(said).unwrap().lines().next().unwrap().rsplit(' ').next().unwrap().to_owned()
}

fn assert_every_method_has_a_row(rows: &[&str]) {
    let table =
        std::fs::read_to_string(checkout().join("host/session/src/api/command.rs")).unwrap();
    let entries = table
        .lines()
        .take_while(|line| *line != "}")
        .filter_map(|line| line.trim().strip_prefix("fn "));
    let mut methods: Vec<&str> =
        entries.filter_map(|it| it.trim_start_matches("r#").split('(').next()).collect();
    assert!(methods.len() > 50);
    methods.retain(|it| {
        !LEFT_OUT.contains(it) && rows.iter().all(|row| row.split(' ').next() != Some(it))
    });
    assert_eq!(methods, [""; 0], "these methods have no row");
}

pub fn measure() {
    let editing = [IN_BOTH, EDITING].concat();
    let playing = [&[r#"play {"paused": true}"#], IN_BOTH, PLAYING].concat();
    assert_every_method_has_a_row(&[&editing[..], &playing].concat());
    for (when, rows) in [("editing", editing), ("playing", playing)] {
        if !crate::is_wanted("commands", when) {
            continue;
        }
        let project = Project::new(SOURCE, "");
        project.open().finish();
        let mut samples = vec![[(); 2].map(|()| Samples::new("ms")); rows.len()];
        // Waking a thread on another core takes longer than most commands, and varies sixfold.
        let cores = set_cores("1");
        for size in [0, 1].repeat(ROUNDS) {
            let count = crate::sizes(SIZE)[size];
            let _ = std::fs::remove_dir_all(project.path("made"));
            project.write("scenes/main.toml", &scene(count));
            let part = "id = 'part'\nparent = 'p'\nscript = [{ behaviour = 'Probe' }]";
            project.write("prefabs/p.toml", &format!("[[entity]]\nid = 'p'\n[[entity]]\n{part}\n"));
            let mut server = project.open();

            server.call("eval", json!({"code": "1"}));
            for (row, samples) in rows.iter().zip(&mut samples) {
                samples[size].time(|| {
                    row.split(" and then ").for_each(|part| give(&mut server, part, count))
                });
                // The clock paces the backup of unsaved edits, which would else fall into a later row.
                if when == "editing" && !row.starts_with('-') {
                    server.call("save", json!({}));
                }
            }
            server.finish();
        }
        set_cores(&cores);
        for (row, samples) in rows.iter().zip(&samples).filter(|(row, _)| !row.starts_with('-')) {
            crate::print_row(
                &format!("`{}`, {when}", row.replace(r#", "_": @"#, "").replace('"', "")),
                samples,
            );
        }
    }
}
