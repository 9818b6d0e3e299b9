//! The project's files, in the window.

use crate::assert_says;
use crate::support::*;
use egui::accesskit::Role;
use egui::{Key, Modifiers};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

const SCENE: &str = "scenes/main.toml";
const LEVEL: &str = "[[entity]]\nid = \"sign\"\nmesh = { model = \"assets/kit/sign.gltf\" }\n";
const CTRL: Modifiers = Modifiers::COMMAND;

fn project() -> Project {
    let project = Project::new(&probe("", ""), LEVEL);
    project.write_triangle("assets/kit/sign");
    project
}

#[test]
fn files_are_renamed_dragged_into_new_folders_and_deleted_and_each_is_undone() {
    let project = project();
    let mut window = Window::open(&project);
    window.choose("Project item kit/sign.gltf", "Rename");
    window.enter("board");
    assert_eq!(project.read(SCENE), LEVEL.replace("sign.gltf", "board.gltf"));

    window.choose("Project folder assets", "New folder…");
    window.enter("props");
    window.drag_onto("Project item kit/board.gltf", "Project folder assets/props");
    assert_says!(project.read(SCENE), "assets/props/board.gltf");

    window.choose("Project item kit/paint.png", "Move to");
    window.enter("props");
    assert_says!(project.read("assets/props/board.gltf"), "\"paint.png\"");

    window.click("Project item props/board.gltf");
    window.press(Modifiers::NONE, Key::Delete);
    window.see("These use it");
    window.click("Delete and clear the uses");
    assert_eq!(project.read(SCENE), "[[entity]]\nid = \"sign\"\n");
    assert!(!window.has("Project item props/board.gltf"));

    (0..5).for_each(|_| window.press(CTRL, Key::Z));
    assert_eq!(project.read(SCENE), LEVEL);
    assert!(window.has("Project item kit/sign.gltf") && !window.has("Project folder assets/props"));
}

#[test]
fn folders_fold_and_the_arrow_keys_and_the_search_go_through_them() {
    let project = project();
    let mut window = Window::open(&project);
    window.click("Show as a list");
    window.click("Project folder assets/kit");
    window.press(Modifiers::NONE, Key::ArrowLeft);
    assert!(!window.has("Project item kit/paint.png"));
    [Key::ArrowRight, Key::ArrowDown, Key::ArrowDown]
        .into_iter()
        .for_each(|key| window.press(Modifiers::NONE, key));
    window.see("Used by");
    assert!(window.has(SCENE), "the model is selected, and the scene uses it");

    window.click("Collapse assets");
    window.fill_in("Search the project", "KIT pai");
    assert!(window.has("Project item kit/paint.png") && !window.has("Project item kit/sign.gltf"));
}

#[test]
fn a_file_has_a_thumbnail_and_a_preview_that_follow_its_contents() {
    let project = project();
    let mut window = Window::with(&project, Harness::builder().with_size([1280.0, 1400.0]).wgpu());
    window.click("Project item kit/sign.gltf");
    window.see("Preview of sign.gltf");
    // The material has no blue, so the paint makes it red, and then green.
    for (strong, weak) in [(0, 1), (1, 0)] {
        for label in ["Project item kit/sign.gltf", "Preview of sign.gltf"] {
            eventually(label, || {
                window.settle();
                let middle = window.middle_of(label);
                let pixel = window.0.render().unwrap()[(middle.x as u32, middle.y as u32 - 10)];
                pixel[strong] > 90 && pixel[weak] < 50
            });
        }
        image::RgbImage::from_pixel(2, 2, image::Rgb([0, 255, 255]))
            .save(project.path("assets/kit/paint.png"))
            .unwrap();
    }
}

#[test]
fn a_file_moved_outside_shows_as_missing_until_its_references_are_mended() {
    let project = project();
    let mut window = Window::drawn(&project);
    window.click("Select sign");
    std::fs::rename(project.path("assets/kit"), project.path("assets/set")).unwrap();
    window.see("sign misses assets/kit/sign.gltf");
    let field = window.0.get_by_role_and_label(Role::ComboBox, "Model").value();
    assert_eq!(field.unwrap(), "Missing: assets/kit/sign.gltf");
    window.see("assets/kit/sign.gltf seems to be assets/set/sign.gltf now");
    window.see("cannot show assets/kit/sign.gltf");
    let middle = window.middle_of("Viewport");
    let picture = window.0.render().unwrap();
    let near = (0..100 * 100)
        .map(|it| picture[(middle.x as u32 - 50 + it % 100, middle.y as u32 - 50 + it / 100)]);
    assert!(
        near.filter(|it| it[0] > 120 && it[1] < 60 && it[2] > 120).count() > 500,
        "it is marked in magenta"
    );

    window.click("Mend the references");
    assert_eq!(project.read(SCENE), LEVEL.replace("kit", "set"));
    window.until("no trace of the trouble is left", |it| {
        it.0.query_all_by_label_contains("assets/kit/sign.gltf").next().is_none()
    });
}

#[test]
fn files_from_the_desktop_are_imported_into_the_folder_that_they_are_dropped_on() {
    let (project, download) = (project(), Project::empty());
    download.write_triangle("flag");
    let mut window = Window::open(&project);
    window.drop_file(download.path("flag.gltf"), Some("Project folder assets/kit"));
    window.see("Project item kit/flag.gltf");
    window.drop_file(download.path("flag.gltf"), None);
    window.see("Project item flag.gltf");
    assert!(project.path("assets/triangle.bin").exists());
}
