//! Where the editor meets the desktop: dropped files, focus, the text editor and folders.

use crate::support::*;
use egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;

const SOURCE: &str = "src/lib.rs";

fn project() -> Project {
    let scene = ["x", "y", "z"].map(|id| format!("[[entity]]\nid = \"{id}\"\n"));
    Project::new(&probe("", ""), &scene.concat())
}

/// The ids of the entities with a script, as saved.
fn scripted(window: &mut Window, project: &Project) -> String {
    window.press(Modifiers::COMMAND, Key::S);
    let scene = project.read("scenes/main.toml");
    scene.split("id = \"").filter(|it| it.contains("Probe")).map(|it| &it[..1]).collect()
}

#[test]
fn a_dropped_source_file_goes_to_the_entity_under_it_or_else_to_the_selection() {
    let project = project();
    let mut window = Window::open(&project);
    window.drop_file(project.path(SOURCE), None);
    window.see("select an entity without Probe");

    window.click("Select y");
    window.drop_file(project.path(SOURCE), Some("Select x"));
    assert_eq!(scripted(&mut window, &project), "x");
    window.click("Select y");
    window.drop_file(project.path(SOURCE), Some("Add behaviour"));
    assert_eq!(scripted(&mut window, &project), "xy");

    window.click("Select z");
    let stranger = Project::empty();
    stranger.write(SOURCE, "");
    window.drop_file(stranger.path(SOURCE), None);
    window.see("the build has no behaviour from");
    assert_eq!(scripted(&mut window, &project), "xy");
    window.drop_file(project.path(SOURCE), None);
    assert_eq!(scripted(&mut window, &project), "xyz");
}

#[test]
fn a_save_can_wait_to_be_built_until_the_window_has_the_focus() {
    let project = project();
    let mut window = Window::open(&project);
    window.run_from_palette("only while focused");
    window.0.input_mut().focused = false;
    window.settle();
    project.write(SOURCE, &probe("pub added: f32,", ""));
    window.settle();
    assert_eq!(window.status().generation, 1);
    window.0.input_mut().focused = true;
    window.see("Build 2 loaded");
}

#[test]
fn a_double_click_or_the_components_menu_opens_a_behaviour_in_the_users_editor() {
    let copy = |project: &Project| {
        project.path(&format!("{SOURCE}.{}.opened", project.line_of("struct Probe")))
    };
    let opened = |project: &Project| copy(project).exists();
    let Some(project) = inherited_project() else {
        let name =
            "desktop::a_double_click_or_the_components_menu_opens_a_behaviour_in_the_users_editor";
        let project = project();
        run(this_test(name, &project).env("REKINDLE_EDITOR", "cp {file} {file}.{line}.opened"));
        return assert!(opened(&project));
    };
    let mut window = Window::open(&project);
    window.double_click("Project item Probe");
    eventually("the editor is given the file and the line", || opened(&project));
    std::fs::remove_file(copy(&project)).unwrap();
    window.click("Select x");
    window.drag_onto("Project item Probe", "Select x");
    window.choose("Header of Probe", "Open the source");
    eventually("the editor is given them again", || opened(&project));
}

#[test]
fn projects_are_made_and_opened_by_browsing() {
    let (project, disk) = (project(), Project::empty());
    disk.write("games/notes/todo.txt", "");
    let mut window = Window::open(&project);
    // The first build of a project without a warm target is not worth waiting for.
    let click = |window: &mut Window, label: &str| {
        window.see(label);
        window.0.get_by_label(label).click();
        window.0.run_steps(4);
        window.finish_background_work();
    };
    let ask = |window: &mut Window, entry: &str, path: &str| {
        ["File", entry].into_iter().for_each(|label| click(window, label));
        window.0.event(egui::Event::Text(disk.path(path).display().to_string()));
    };
    ask(&mut window, "New project…", "pong");
    for label in ["Folder games", "Folder notes", "Parent folder", "Make project"] {
        click(&mut window, label);
    }
    assert!(disk.path("games/pong/Cargo.toml").exists());

    disk.write("games/pong/scenes/main.toml", "[[entity]]\nid = \"paddle\"\n");
    ["File", &project.root.file_name().unwrap().to_string_lossy()]
        .into_iter()
        .for_each(|label| click(&mut window, label));
    window.see("Select x");
    ask(&mut window, "Open project…", "gam");
    for label in ["Folder games", "Folder pong"] {
        click(&mut window, label);
    }
    window.0.key_press(Key::Enter);
    window.see("Select paddle");
}
