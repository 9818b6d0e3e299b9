//! The habits that people bring to the hierarchy, the inspector and the console.

use crate::assert_says;
use crate::support::*;
use egui::accesskit::Role;
use egui::{Event, Key, Modifiers, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use serde_json::json;

const SCENE: &str = "scenes/main.toml";
const CTRL: Modifiers = Modifiers::COMMAND;
const PLAIN: Modifiers = Modifiers::NONE;

fn project(entities: &[(&str, &str)]) -> Project {
    let scene: String = entities
        .iter()
        .map(|(id, keys)| format!("[[entity]]\nid = \"{id}\"\n{keys}\n\n"))
        .collect();
    Project::new(
        &probe("pub speed: f32, pub size: f32, pub friend: Entity, pub skin: Asset<Image>,", ""),
        &scene,
    )
}

fn script(fields: &str) -> String {
    format!("script = [{{ behaviour = \"Probe\", fields = {{ {fields} }} }}]")
}

fn shown(window: &Window, role: Role, label: &str) -> String {
    window.0.get_by_role_and_label(role, label).value().unwrap()
}

#[test]
fn entities_are_dragged_beside_or_into_others() {
    let project = project(&[("a", ""), ("b", ""), ("c", "parent = \"b\""), ("d", "")]);
    let (before, mut window) = (project.read(SCENE), Window::open(&project));
    for (dragged, target, offset, expected) in [
        ("d", "a", -8.0, "d a b c"),
        ("b", "d", 8.0, "d b c a"),
        ("d", "c", 8.0, "b c d a"),
        ("c", "a", 0.0, "b d a c"),
    ] {
        let [from, to] = [dragged, target].map(|it| window.middle_of(&format!("Select {it}")));
        window.drag(from, to + vec2(0.0, offset));
        assert_eq!(window.hierarchy(), expected);
    }
    window.click("Collapse b");
    assert_eq!(window.hierarchy(), "b a c");
    (0..4).for_each(|_| window.press(CTRL, Key::Z));
    window.press(CTRL, Key::S);
    assert_eq!(project.read(SCENE), before);
}

#[test]
fn the_arrow_keys_walk_the_tree() {
    let project = project(&[("a", ""), ("b", ""), ("c", "parent = \"b\""), ("d", "")]);
    let mut window = Window::open(&project);
    window.click("Select a");
    for (modifiers, key, expected) in [
        (PLAIN, Key::ArrowDown, "a b* c d"),
        (PLAIN, Key::ArrowRight, "a b c* d"),
        (PLAIN, Key::ArrowLeft, "a b* c d"),
        (PLAIN, Key::ArrowLeft, "a b* d"),
        (Modifiers::SHIFT, Key::ArrowDown, "a b* d*"),
        (PLAIN, Key::Home, "a* b d"),
        (PLAIN, Key::ArrowUp, "a* b d"),
    ] {
        window.press(modifiers, key);
        assert_eq!(window.hierarchy(), expected, "after {key:?}");
    }
}

#[test]
fn the_hierarchy_unfolds_and_scrolls_to_what_ctl_selects() {
    let ids: Vec<String> = (0..300).map(|it| format!("e{it}")).collect();
    let entities: Vec<_> = ids
        .iter()
        .map(|id| (id.as_str(), if id == "e250" { "parent = \"e249\"" } else { "" }))
        .collect();
    let project = project(&entities);
    let mut window = Window::with(&project, Harness::builder().with_size([1280.0, 720.0]));
    let select = |window: &mut Window, id: &str| {
        run(rekindle().args(["ctl", "select", &format!("entity={id}")]).current_dir(&project.root));
        window.until(id, |it| it.hierarchy().contains(&format!("{id}*")));
    };
    select(&mut window, "e249");
    window.press(PLAIN, Key::ArrowLeft);
    assert!(!window.has("Select e250"));
    ["e3", "e250"].into_iter().for_each(|id| select(&mut window, id));
}

#[test]
fn duplicate_works_during_play_and_selects_the_copy() {
    let project = project(&[("cube", &script("speed = 2"))]);
    let mut window = Window::open(&project);
    ["Play", "Select cube"].into_iter().for_each(|label| window.click(label));
    window.press(CTRL, Key::D);
    window.until("the copy is selected", |it| it.hierarchy() == "cube cube*");
    window.0.event(Event::Paste("[[entity]]\nid = \"pasted\"\n".into()));
    window.until("the pasted one is", |it| it.hierarchy() == "cube cube pasted*");
    window.click("Stop");
    assert_eq!(window.hierarchy(), "cube");
}

#[test]
fn a_component_folds_and_is_copied_pasted_and_reset() {
    let project =
        project(&[("cube", &script("speed = 2")), ("twin", &script("size = 3")), ("bare", "")]);
    let mut window = Window::open(&project);
    let values = |window: &Window, id: &str| {
        json!(["speed", "size"].map(|it| window.get_of(id, "Probe", it)))
    };
    window.click("Select cube");
    window.click("Header of Probe");
    assert!(!window.has("Speed"));
    window.click("Header of Probe");
    assert!(window.has("Speed"));

    window.choose("Header of Probe", "Copy values");
    ["Select twin", "Menu of Probe", "Paste values"]
        .into_iter()
        .for_each(|label| window.click(label));
    window.click("Select bare");
    window.choose("Header of Transform", "Paste Probe");
    assert_eq!(
        json!([values(&window, "twin"), values(&window, "bare")]),
        json!([[2.0, 0.0], [2.0, 0.0]])
    );
    window.choose("Header of Probe", "Reset values");
    assert_eq!(values(&window, "bare"), json!([0.0, 0.0]));
    (0..3).for_each(|_| window.press(CTRL, Key::Z));
    assert!(!window.status().document.has_unsaved_edits);
}

#[test]
fn add_behaviour_and_the_pickers_are_searched_and_numbers_are_worked_out() {
    let project = project(&[("cube", ""), ("red door", ""), ("blue door", "")]);
    ["assets/a.png", "assets/walls/brick.png", "assets/walls/brick.wav"]
        .into_iter()
        .for_each(|it| project.write(it, ""));
    let mut window = Window::open(&project);
    ["Select cube", "Add behaviour"].into_iter().for_each(|label| window.click(label));
    window.enter("prob");
    for (label, query) in [("Friend", "door BLU"), ("Skin", "brick")] {
        window.0.get_by_role_and_label(Role::ComboBox, label).click();
        window.settle();
        window.enter(query);
    }
    window.type_into(Role::SpinButton, "Speed", "1/2");
    window.settle();
    assert_eq!(
        json!(["friend", "skin", "speed"].map(|it| window.get(it))),
        json!(["blue door", "assets/walls/brick.png", 0.5])
    );
}

#[test]
fn a_multiple_selection_marks_what_differs_and_typing_makes_it_the_same() {
    let project = project(&[
        ("cube", &script("speed = 2, size = 1, friend = \"twin\"")),
        ("twin", &script("size = 1")),
        ("bare", ""),
    ]);
    let mut window = Window::open(&project);
    window.click("Select twin");
    window.0.get_by_label("Select cube").click_modifiers(CTRL);
    window.see("Edits also go to 1 more");
    window.settle();
    let fields = |window: &Window| {
        [(Role::SpinButton, "Speed"), (Role::SpinButton, "Size"), (Role::ComboBox, "Friend")]
            .map(|(role, label)| shown(window, role, label))
    };
    assert_eq!(fields(&window), ["—", "1", "—"]);
    window.type_into(Role::SpinButton, "Speed", "2");
    window.settle();
    assert_eq!(fields(&window), ["2", "1", "—"]);
    assert_eq!(window.get_of("twin", "Probe", "speed"), 2.0);
    window.press(CTRL, Key::A);
    window.see("not on all");
}

#[test]
fn keys_that_do_not_apply_are_hidden() {
    let project = project(&[
        ("plain", "mesh = {}\nlight = { kind = \"point\" }"),
        ("sign", "mesh = { model = \"assets/sign.gltf\" }\nlight = { kind = \"sun\" }"),
    ]);
    project.write_triangle("assets/sign");
    let mut window = Window::open(&project);
    for (label, expected) in [("Select plain", true), ("Select sign", false)] {
        window.click(label);
        assert_eq!(
            ["Shape", "Reach", "Model"].map(|it| window.has(it)),
            [expected, expected, true]
        );
    }
}

#[test]
fn the_console_merges_only_consecutive_repeats_and_can_clear_at_play() {
    let start = "fn start(&mut self, _: &mut Ctx) { for it in [\"tick\", \"tick\", \"tock\", \"tick\"] { info!(\"{it}\"); } info!(\"done\"); }";
    let project = Project::new(&probe("", start), &scene_with(""));
    let mut window = Window::open(&project);
    let count = |window: &Window, label: &str| window.0.query_all_by_label(label).count();
    for (toggles, plays_shown) in [(false, 1), (false, 2), (true, 1)] {
        if toggles {
            window.click("Clear at Play");
        }
        window.click("Play");
        window.until("the lines are there", |it| count(it, "done") == plays_shown);
        window.click("Stop");
        assert_eq!(
            ["tick", "2× ", "tock"].map(|it| count(&window, it)),
            [2, 1, 1].map(|it| it * plays_shown)
        );
    }
}

#[test]
fn errors_leave_the_console_once_they_are_fixed() {
    let project = project(&[("cube", &script("sped = 2"))]);
    let mut window = Window::open(&project);
    let goes = |window: &mut Window, text: &str| {
        window.until(text, |it| it.0.query_all_by_label_contains(text).next().is_none())
    };
    window.see("`sped`");
    project.replace(SCENE, "sped = 2", "speed = oops");
    window.see("main.toml:3");
    project.replace(SCENE, "oops", "2");
    goes(&mut window, "main.toml:3");

    window.click("Play");
    project.write("mods/greet.lua", "print(");
    window.see("greet.lua:1");
    project.write("mods/greet.lua", "print('hello')");
    goes(&mut window, "greet.lua:1");
}

#[test]
fn after_a_drag_from_a_search_the_keys_belong_to_the_view() {
    let project = project(&[]);
    project.write("prefabs/crate.toml", "[[entity]]\nid = \"crate\"\n");
    let mut window = Window::open(&project);
    window.0.get_by(|node| node.data().placeholder() == Some("Search the project")).focus();
    window.settle();
    window.0.event(Event::Text("cra".into()));
    window.drag_onto("Project item crate.toml", "Viewport");
    assert_eq!(window.hierarchy(), "crate*");
    window.press(PLAIN, Key::Delete);
    assert_eq!(window.hierarchy(), "");
    window.press(CTRL, Key::Z);
    window.press(CTRL, Key::S);
    assert_says!(project.read(SCENE), "prefabs/crate.toml");
}
