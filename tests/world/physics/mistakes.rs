//! The warnings about colliders whose hooks can never run, at Play and in `rekindle check`.

use super::course::*;
use crate::support::*;
use rekindle_model::diagnostic::Level;
use rekindle_model::scene::{Expander, Scene};
use rekindle_model::schema::Schema;
use rekindle_test::{TestSetup, TestWorld};
use std::path::Path;
use walkdir::WalkDir;

const ZONE: &str = "zone: position = [2, 0, 0]; collider = { trigger = true }";
const RUNNER: &str = "runner: collider = {}; \
                      script = [{ behaviour = 'EarlyTug', fields = { velocity = [9, 0, 0] } }]";

/// Each finding after its file and line.
fn check(text: &str, read_prefab: &dyn Fn(&str) -> String) -> Vec<String> {
    let read = |path: &str| Scene::parse(&read_prefab(path), path).map_err(|it| it.to_string());
    let (scene, schema) = (Scene::parse(text, "main.toml").unwrap(), Schema::default());
    let findings = scene.check_physics("main.toml", &Expander::new(&read, &schema).expand(&scene));
    assert!(findings.iter().all(|it| it.level == Level::Warning));
    let place = |it: rekindle_model::diagnostic::Diagnostic| {
        format!("{}:{} {}", it.file.unwrap(), it.line.unwrap(), it.message)
    };
    findings.into_iter().map(place).collect()
}

/// What the check says, and what Play says.
fn warnings(entities: &[&str]) -> [Vec<String>; 2] {
    let mut world = play(entities);
    world.step(30);
    [check(&scene(entities), &|_| String::new()), world.warnings()]
}

fn knight() -> [String; 2] {
    [format!("knight: {KINEMATIC}"), format!("sword: parent = 'knight'; collider = {{}}; {COUNTS}")]
}

#[test]
fn a_script_on_a_child_collider_is_warned_of_once() {
    let [knight, sword] = knight();
    let [checked, played] = warnings(&[&knight, &sword]);
    assert_eq!(played.len(), 1);
    assert_says(&played[0], "TouchCount on `sword` gets no `collision_enter`");
    assert_says(&played[0], "the body of `knight`");
    assert_eq!(checked, [format!("main.toml:7 {}", played[0])]);

    let mut world = play(&[&knight, "sword: parent = 'knight'; collider = {}"]);
    let sword = world.find("sword");
    world.run(|ctx| ctx.attach::<TouchCount>(sword));
    world.step(1);
    assert_eq!(world.warnings(), played);
}

#[test]
fn a_prefab_is_warned_of_once_however_often_it_is_used() {
    let prefab = scene(&knight().each_ref().map(String::as_str));
    let mut world: TestWorld = TestSetup::new().file("prefabs/knight.toml", &prefab).scene("");
    for _ in 0..3 {
        world.run(|ctx| ctx.spawn("prefabs/knight.toml", Default::default()));
        world.step(1);
    }
    assert_eq!(world.warnings().len(), 1);
    assert_eq!(check(&scene(&["a: prefab = 'prefabs/knight.toml'"]), &|_| prefab.clone()), [""; 0]);

    // Only the scene gives this one a body above it.
    let armed = scene(&[&knight()[0], "sword: parent = 'knight'; prefab = 'prefabs/sword.toml'"]);
    let found = check(&armed, &|_| scene(&[&format!("sword: collider = {{}}; {COUNTS}")]));
    assert_eq!(found.len(), 1);
    assert_says(&found[0], "main.toml:7 TouchCount on `sword`");
}

#[test]
fn a_moved_collider_with_no_body_is_warned_of_once() {
    for runner in [RUNNER.into(), format!("{RUNNER}; body = {{ kind = 'fixed' }}")] {
        let [checked, played] = warnings(&[&runner, ZONE]);
        assert_eq!(played.len(), 1);
        assert_says(&played[0], "`runner` passes through `zone`");
        assert_eq!(checked, [format!("main.toml:3 {}", played[0])]);
    }
    let moved_trigger = RUNNER.replace("{};", "{ trigger = true };");
    let [_, played] = warnings(&[&moved_trigger, "wall: position = [2, 0, 0]; collider = {}"]);
    assert_says(&played[0], "`runner` passes through `wall`");
}

#[test]
fn set_ups_that_work_get_no_warning() {
    let [knight, sword] = knight();
    let door = format!("door: collider = {{}}; {COUNTS}");
    let set_ups: [&[&str]; 7] = [
        &[&knight, &format!("{sword}; {KINEMATIC}")],
        &["knight: name = 'Knight'", &sword],
        &[&format!("{RUNNER}; {KINEMATIC}"), ZONE],
        &[RUNNER, &format!("{ZONE}; {KINEMATIC}")],
        &[RUNNER, &ZONE.replace("true", "true, ignores = ['default']")],
        &[RUNNER, &format!("{ZONE}; parent = 'runner'").replace("[2,", "[1.05,")],
        &[&door, ZONE, &format!("hero: collider = {{}}; {KINEMATIC}")],
    ];
    for entities in set_ups {
        assert_eq!(warnings(entities), [[""; 0]; 2], "{entities:?}");
    }

    for project in ["../../behaviours", "../compatibility/1/game"] {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join(project);
        let read = |path: &Path| std::fs::read_to_string(root.join(path)).unwrap();
        let entries = ["scenes", "prefabs"].into_iter().flat_map(|it| WalkDir::new(root.join(it)));
        for path in entries.map(|it| it.unwrap().into_path()).filter(|it| it.is_file()) {
            assert_eq!(check(&read(&path), &|it| read(it.as_ref())), [""; 0], "{path:?}");
        }
    }
}
