//! Building a level in the editor, with mouse and keyboard.

use crate::assert_says;
use crate::support::*;
use egui::accesskit::Role;
use egui::{Key, Modifiers, OutputCommand, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use serde_json::json;

const SCENE: &str = "scenes/main.toml";
const CTRL: Modifiers = Modifiers::COMMAND;

fn project() -> Project {
    let update = "fn update(&mut self, _: &mut Ctx, _: f32) { info!(\"again\"); }";
    let source = probe("pub speed: f32, pub size: f32, pub friend: Entity,", update);
    Project::new(&source, &(scene_with("") + "\n[[entity]]\nid = \"other\"\n"))
}

fn saved(window: &mut Window, project: &Project) -> String {
    window.press(CTRL, Key::S);
    project.read(SCENE)
}

#[test]
fn entities_are_created_renamed_duplicated_reparented_found_copied_and_deleted() {
    let project = project();
    let before = project.read(SCENE);
    let mut window = Window::open(&project);
    window.run_from_palette("new sph");
    window.press(Modifiers::NONE, Key::F2);
    window.enter("Ball");
    window.press(CTRL, Key::D);
    window.drag_onto("Select Ball 2", "Select other");
    assert_says!(saved(&mut window, &project), "parent = \"other\"");

    window.click("Select other");
    window.0.event(egui::Event::Copy);
    let copied = |window: &Window| {
        window.0.output().platform_output.commands.iter().find_map(|command| match command {
            OutputCommand::CopyText(text) => Some(text.clone()),
            _ => None,
        })
    };
    eventually("the text is copied", || (window.0.step(), copied(&window)).1.is_some());
    window.0.event(egui::Event::Paste(copied(&window).unwrap()));
    window.settle();
    assert_says!(saved(&mut window, &project), "parent = \"other-");

    window.0.get_by(|node| node.data().placeholder() == Some("Search")).focus();
    window.settle();
    window.enter("ball");
    assert!(window.0.query_by_label("Select other").is_none());
    window.click("Select Ball");
    window.press(Modifiers::NONE, Key::Delete);
    assert!(!saved(&mut window, &project).contains("\"Ball\""));
    (0..6).for_each(|_| window.press(CTRL, Key::Z));
    assert_eq!(saved(&mut window, &project), before);
}

#[test]
fn a_new_behaviour_is_written_built_and_dragged_onto_an_entity() {
    let project = project();
    let mut window = Window::open(&project);
    window.click("New behaviour…");
    window.enter("enemy spawner");
    window.drag_onto("Project item EnemySpawner", "Select other");
    assert_says!(project.read("src/lib.rs"), "mod enemy_spawner;");
    assert_says!(saved(&mut window, &project), "behaviour = \"EnemySpawner\"");
    assert!(window.0.query_by_label_contains("Problems (").is_none());
}

#[test]
fn several_entities_are_edited_at_once_and_one_drag_is_one_undo_step() {
    let project = project();
    let mut window = Window::open(&project);
    window.drag_onto("Project item Probe", "Select other");
    window.0.get_by_label("Select cube").click_modifiers(CTRL);
    window.see("Edits also go to 1 more");
    window.settle();
    let speed = window.0.get_by_role_and_label(Role::SpinButton, "Speed").rect().center();
    window.drag(speed, speed + vec2(60.0, 0.0));
    assert_eq!(saved(&mut window, &project).matches("speed = ").count(), 2);
    window.press(CTRL, Key::Z);
    assert_eq!(saved(&mut window, &project).matches("speed = ").count(), 0);

    window.click("Select cube");
    let (other, field) = (
        window.middle_of("Select other"),
        window.0.get_by_role_and_label(Role::ComboBox, "Friend").rect(),
    );
    window.drag(other, field.center());
    assert_eq!(window.get("friend"), "other");
}

#[test]
fn stop_offers_the_edits_made_during_play_and_keeps_the_ticked_ones_as_one_step() {
    let project = project();
    let mut window = Window::open(&project);
    window.click("Select cube");
    window.click("Play");
    for (label, text) in [("Speed", "1"), ("Speed", "2"), ("Size", "3"), ("Speed", "99")] {
        window.type_into(Role::SpinButton, label, text);
    }
    window.press(CTRL, Key::Z);
    assert_eq!(window.get("speed"), 2.0);
    window.see("× ");
    window.click("Stop");
    window.see("was 0.0");
    window.click("cube: Probe.size = 3.0");
    window.click("Keep ticked");
    assert_eq!(json!([window.get("speed"), window.get("size")]), json!([2.0, 0.0]));
    window.press(CTRL, Key::Z);
    assert!(!window.status().document.has_unsaved_edits);
}

#[test]
fn orphans_and_missing_behaviours_are_reassigned_and_scripts_reordered() {
    let project = project();
    let first = "[[entity.script]]\nbehaviour = \"Lost\"\n\n";
    project.write(
        SCENE,
        &scene_with("rate = 4")
            .replace("Probe", "Old")
            .replace("[[entity.script]]", &format!("{first}[[entity.script]]")),
    );
    let mut window = Window::open(&project);
    for label in [
        "Select cube",
        "Reassign Old",
        "To Probe",
        "Reassign rate",
        "To speed",
        "Menu of Probe",
        "Move up",
    ] {
        window.click(label);
    }
    assert_eq!(
        saved(&mut window, &project),
        format!("{}\n{}\n", scene_with("speed = 4.0"), first.trim())
    );
}

#[test]
fn scenes_are_saved_as_made_and_opened_and_a_number_being_typed_is_saved_too() {
    let project = project();
    let mut window = Window::open(&project);
    window.click("Select cube");
    window.0.get_by_role_and_label(Role::SpinButton, "Speed").click();
    window.settle();
    window.0.event(egui::Event::Text("7.5".into()));
    window.settle();
    assert_says!(saved(&mut window, &project), "speed = 7.5");
    window.press(CTRL | Modifiers::SHIFT, Key::S);
    window.enter("copy");
    assert_eq!(project.read("scenes/copy.toml"), project.read(SCENE));
    window.press(CTRL, Key::N);
    window.enter("empty");
    window.see("No entities yet");
    window.run_from_palette("open main");
    assert_eq!(window.status().document.name, SCENE);

    let elsewhere = Project::empty();
    window.run_from_palette("save project as");
    elsewhere.write("copy/.git/HEAD", "");
    window.0.event(egui::Event::Text(elsewhere.path("copy").display().to_string()));
    window.0.key_press(Key::Enter);
    window.0.run_steps(3);
    assert_eq!(elsewhere.read("copy/scenes/copy.toml"), project.read(SCENE));
    assert!(!elsewhere.path("copy/target/rekindle/debug/libgame.so").exists());
    window.0.get_by_label("File").click();
    window.see(&project.root.file_name().unwrap().to_string_lossy());
}

#[test]
fn a_prefab_is_made_dropped_where_the_pointer_is_overridden_and_applied() {
    let project = project();
    project.replace(SCENE, "{  }", "{ speed = 1 }");
    let mut window = Window::open(&project);
    window.click("Select cube");
    window.run_from_palette("make prefab");
    let (item, viewport) =
        (window.middle_of("Project item cube.toml"), window.middle_of("Viewport"));
    window.drag(item, viewport + vec2(200.0, 0.0));
    assert_says!(saved(&mut window, &project), "prefab = \"prefabs/cube.toml\"\nposition = [");
    assert!(window.0.query_by_label("Reset speed").is_none(), "an inherited value is not marked");
    window.type_into(Role::SpinButton, "Speed", "5");
    window.see("Reset speed");
    assert_eq!(window.get("speed"), 1.0);
    window.click("Apply");
    assert_eq!(window.get("speed"), 5.0);

    let place = window.middle_of("Add behaviour");
    window.click("Play");
    window.see("Tick ");
    assert_eq!(window.middle_of("Add behaviour"), place, "the inspector stays still");
}

#[test]
fn an_open_prefab_says_so_and_leads_back_to_the_scene_it_was_opened_from() {
    let project = project();
    project.write("prefabs/crate.toml", "[[entity]]\nid = \"crate\"\n");
    project.write(
        "scenes/yard.toml",
        "[[entity]]\nid = \"box\"\nname = \"Box\"\nprefab = \"prefabs/crate.toml\"\n",
    );
    let mut window = Window::open(&project);
    window.double_click("Project item yard.toml");
    window.click("Select Box");
    window.click("Open the prefab");
    window.see("Editing prefabs/crate.toml");
    window.click("Back to the scene");
    assert_eq!(window.status().document.name, "scenes/yard.toml");
    assert!(window.0.query_by_label("Back to the scene").is_none());
}

#[test]
fn a_child_is_created_from_the_context_menu_and_coloured_by_its_hex_code() {
    let project = project();
    let mut window = Window::open(&project);
    window.see("Select other");
    window.0.get_by_label("Select other").click_secondary();
    window.see("Create child");
    window.0.get_by_label_contains("Create child").click();
    window.click("New sphere");
    window.type_into(Role::TextInput, "Color", "FF8000");
    let scene = saved(&mut window, &project);
    assert_says!(scene, "parent = \"other\"");
    assert_says!(scene, "#ff8000");
    window.type_into(Role::TextInput, "Color", "orange");
    window.see("Refused: ");
    assert_eq!(saved(&mut window, &project), scene);
}

#[test]
fn a_refusal_is_shown_for_a_while() {
    let project = project();
    let mut window = Window::open(&project);
    window.click("Play");
    window.click("Select cube");
    window.run_from_palette("make prefab");
    window.see("Refused: ");
    window.until("it has gone", |it| it.0.query_by_label_contains("Refused: ").is_none());
}

#[test]
fn the_console_filters_by_text_and_level_and_a_line_selects_its_entity() {
    let start = "fn start(&mut self, _: &mut Ctx) { info!(\"hello\"); warn!(\"careful\"); }";
    let project = Project::new(&probe("", start), &scene_with(""));
    let mut window = Window::open(&project);
    let shown = |it: &Window| ["hello", "careful"].map(|text| it.0.query_by_label(text).is_some());
    window.click("Play");
    window.until("both lines are there", |it| shown(it) == [true, true]);
    window.click("Warnings");
    assert_eq!(shown(&window), [true, false]);
    window.click("Warnings");
    window.0.get_by(|node| node.data().placeholder() == Some("Filter")).focus();
    window.settle();
    window.enter("CARE");
    assert_eq!(shown(&window), [false, true]);
    window.click("careful");
    window.see("Enable Probe");
}

#[test]
fn an_idle_editor_does_not_repaint() {
    let project = project();
    let mut window = Window::open(&project);
    window.click("Select cube");
    window.0.run();
    assert!(!window.0.ctx.has_requested_repaint(), "{:?}", window.0.ctx.repaint_causes());
}

/// `UPDATE_SNAPSHOTS=1 tests/run levels` draws the pictures anew.
#[test]
fn the_viewport_picks_moves_with_snapping_and_looks_as_it_should() {
    let project = Project::orrery();
    let mut window = Window::drawn(&project);
    window.click("Clear the console");
    let cube = window.middle_of("Viewport") - vec2(0.0, 50.0);
    window.0.drag_at(cube);
    window.0.drop_at(cube);
    window.settle();
    window.snapshot("cube_selected");

    window.press(Modifiers::NONE, Key::Y);
    window.drag(cube - vec2(0.0, 45.0), cube - vec2(0.0, 85.0));
    assert_says!(saved(&mut window, &project), "position = [0.0, 2.7, 0.0]");
    window.press(CTRL, Key::Z);
    assert_says!(saved(&mut window, &project), "position = [0.0, 1.7, 0.0]");
    window.press(CTRL, Key::P);
    window.snapshot("palette");
}

#[test]
fn holding_ctrl_snaps_a_drag_and_keeps_the_selection() {
    let project = project();
    let mut window = Window::with(&project, Harness::builder().with_size([1280.0, 720.0]));
    window.click("Select cube");
    window.press(Modifiers::NONE, Key::F);
    let handle = window.middle_of("Viewport") - vec2(0.0, 45.0);
    for (modifiers, snaps) in [(Modifiers::NONE, false), (CTRL, true)] {
        window.0.event(egui::Event::ModifiersChanged(modifiers));
        window.drag(handle, handle - vec2(0.0, 83.0));
        let scene = saved(&mut window, &project);
        let height: f32 = scene.split(", ").nth(1).unwrap().parse().unwrap();
        assert!(height > 0.0 && (height % 0.25 == 0.0) == snaps, "{scene}");
        window.see("Enable Probe");
        window.press(CTRL, Key::Z);
    }
}

#[test]
fn the_handles_also_turn_and_scale() {
    let project = project();
    let mut window = Window::with(&project, Harness::builder().with_size([1280.0, 720.0]));
    window.click("Select cube");
    window.press(Modifiers::NONE, Key::F);
    let middle = window.middle_of("Viewport");
    for (key, from, to, changed) in [
        (Key::R, vec2(0.0, -45.0), vec2(0.0, -90.0), "scale = [1.0, 2."),
        (Key::E, vec2(-74.0, 4.0), vec2(0.0, 60.0), "rotation = ["),
    ] {
        window.press(Modifiers::NONE, key);
        window.drag(middle + from, middle + to);
        let scene = saved(&mut window, &project);
        assert!(scene.contains(changed) && !scene.contains("position"), "{scene}");
        window.press(CTRL, Key::Z);
    }
}

/// The triangle of the fixtures, in red, as one binary file.
fn triangle_glb() -> Vec<u8> {
    let mut model: serde_json::Value =
        serde_json::from_str(include_str!("../fixtures/triangle.gltf")).unwrap();
    model["buffers"] = json!([{ "byteLength": 36 }]);
    model["materials"] = json!([{ "pbrMetallicRoughness": { "baseColorFactor": [1, 0, 0, 1] } }]);
    (model["textures"], model["images"]) = (json!([]), json!([]));
    let corners = [-1f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 2.0, 0.0];
    let glb = gltf::Glb {
        header: gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 },
        json: model.to_string().into_bytes().into(),
        bin: Some(corners.map(f32::to_le_bytes).concat().into()),
    };
    glb.to_vec().unwrap()
}

#[test]
fn a_binary_model_is_dragged_from_the_project_panel_and_drawn() {
    let project = project();
    std::fs::create_dir(project.path("assets")).unwrap();
    std::fs::write(project.path("assets/sail.glb"), triangle_glb()).unwrap();
    let mut window = Window::drawn(&project);
    window.drag_onto("Project item sail.glb", "Viewport");
    assert_says!(saved(&mut window, &project), "model = \"assets/sail.glb\"");
    eventually("the model is drawn", || {
        window.settle();
        let is_red = |it: &&image::Rgba<u8>| it[0] > 80 && it[1] < 30 && it[2] < 30;
        window.0.render().unwrap().pixels().filter(is_red).count() > 500
    });
}

#[test]
fn a_model_is_drawn_with_its_texture_through_the_scenes_camera_and_follows_its_file() {
    let scene = "[[entity]]\nid = \"eye\"\nposition = [0, 0, 1]\ncamera = {}\nlight = { kind = \"sun\" }\n\n\
                 [[entity]]\nid = \"sign\"\nmesh = { model = \"assets/sign.gltf\", color = \"#fff\" }\n";
    let project = Project::new(&probe("", ""), scene);
    project.write_triangle("assets/sign");
    let paint = |color| {
        image::RgbImage::from_pixel(1, 1, image::Rgb(color))
            .save(project.path("assets/paint.png"))
            .unwrap()
    };

    let mut window = Window::drawn(&project);
    // The material has no blue, so only a product of both colours is red.
    for (strong, weak) in [(0, 1), (1, 0)] {
        eventually("the model has its colour", || {
            window.settle();
            let is_pure = |it: &&image::Rgba<u8>| it[strong] > 200 && it[weak] < 70 && it[2] < 70;
            window.0.render().unwrap().pixels().filter(is_pure).count() > 2000
        });
        paint([0, 255, 255]);
    }

    let shoot = || {
        rekindle()
            .args(["run", "--headless", "--frames=0", "--screenshot=shot.png"])
            .current_dir(&project.root)
            .output()
            .unwrap()
    };
    assert!(shoot().status.success());
    let picture = image::open(project.path("shot.png")).unwrap().into_rgb8();
    assert!(
        picture[(640, 700)][1] > 200,
        "from so near, the triangle fills the bottom of the picture"
    );
    project.replace("assets/sign.gltf", "\"count\": 3", "\"count\": 300");
    assert_says!(String::from_utf8_lossy(&shoot().stderr), "cannot show assets/sign.gltf");
}
