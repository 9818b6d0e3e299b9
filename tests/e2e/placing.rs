//! Finding one's way in the scene view, and putting things there.

use crate::support::*;
use egui::{Event, Key, Modifiers, PointerButton, Pos2, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use glam::{Vec3, vec3};
use rekindle_model::scene::{Entity, Scene};

const CTRL: Modifiers = Modifiers::COMMAND;
const PLAIN: Modifiers = Modifiers::NONE;
/// A 2D game's, so that the view begins in 2D, about the origin, and 12 m high.
const FLAT_CAMERA: &str = "[[entity]]\nid = \"eye\"\nposition = [0, 0, 400]\ncamera = { projection = \"orthographic\", height = 10 }\n";

struct Stage {
    project: Project,
    window: Window,
}

impl Stage {
    fn new(entities: &[(&str, &str)]) -> Self {
        let scene: String = entities
            .iter()
            .map(|(id, keys)| format!("\n[[entity]]\nid = \"{id}\"\n{keys}\n"))
            .collect();
        let project = Project::new(&probe("", ""), &format!("{FLAT_CAMERA}{scene}"));
        project.write_triangle("assets/sign");
        project.write("prefabs/crate.toml", "[[entity]]\nid = \"crate\"\nmesh = {}\n\n[[entity]]\nid = \"lid\"\nparent = \"crate\"\nposition = [0, 1, 0]\nmesh = {}\n");
        image::RgbImage::new(64, 16).save(project.path("assets/wide.png")).unwrap();
        let mut window =
            Window::with(&project, Harness::builder().with_size([1280.0, 1000.0]).wgpu());
        window.click("Show as a list");
        Self { project, window }
    }

    /// Where a point is, in metres right of and above the middle, while there is no perspective.
    fn at(&self, right: f32, up: f32) -> Pos2 {
        let view = self.window.0.get_by_label("Viewport").rect();
        view.center() + vec2(right, -up) * view.height() / 12.0
    }

    fn newest(&mut self) -> Entity {
        self.window.press(CTRL, Key::S);
        Scene::parse(&self.project.read("scenes/main.toml"), "")
            .unwrap()
            .entities()
            .last()
            .unwrap()
            .clone()
    }

    fn drop(&mut self, file: &str, at: Pos2) -> Entity {
        let (before, item) =
            (self.window.hierarchy(), self.window.middle_of(&format!("Project item {file}")));
        self.window.drag(item, at);
        self.window.until("it is placed", |it| it.hierarchy() != before);
        self.newest()
    }

    /// A new camera starts where the view's is.
    fn viewpoint(&mut self) -> (Vec3, Vec3) {
        self.window.run_from_palette("new camera");
        let pose = self.newest().pose;
        self.window.press(CTRL, Key::Z);
        (pose.position, rekindle::Transform::from(pose).rotation * Vec3::NEG_Z)
    }

    fn vector(&self, entity: &str, component: &str, field: &str) -> Vec3 {
        Vec3::from_array(
            serde_json::from_value(self.window.get_of(entity, component, field)).unwrap(),
        )
    }
}

#[track_caller]
fn assert_near(found: Vec3, expected: Vec3) {
    assert!(found.abs_diff_eq(expected, 0.03), "{found} is not {expected}");
}

#[test]
fn a_dropped_thing_stands_on_the_surface_under_the_pointer() {
    let mut stage = Stage::new(&[
        ("table", "position = [-2, 1, 0]\nscale = [2, 3, 2]\nmesh = {}"),
        ("ball", "position = [2, 0, 0]\nscale = [2, 2, 2]\nmesh = { shape = \"sphere\" }"),
    ]);
    stage.window.press(PLAIN, Key::Num7);
    for (file, [x, z], height) in [
        ("crate.toml", [-2.5, 0.5], 3.0),
        ("crate.toml", [-2.5, 0.5], 5.0),
        ("sign.gltf", [-1.5, -0.5], 3.5),
        ("sign.gltf", [2.0, 0.0], 2.0),
        // Inside the ball's box, but beside the ball.
        ("sign.gltf", [2.9, 0.9], 1.0),
    ] {
        assert_near(stage.drop(file, stage.at(x, -z)).pose.position, vec3(x, height, z));
    }
    stage.window.press(PLAIN, Key::Num1);
    assert_near(stage.drop("crate.toml", stage.at(-1.5, 0.5)).pose.position, vec3(-1.5, 0.5, 1.5));
}

#[test]
fn in_2d_an_image_lands_in_the_plane_and_keeps_its_aspect() {
    let mut stage = Stage::new(&[]);
    let sprite = stage.drop("wide.png", stage.at(2.0, 3.0));
    assert_eq!((sprite.pose.position, sprite.pose.scale), (vec3(2.0, 3.0, 0.0), Vec3::ONE));
    stage.window.click("Add behaviour");
    stage.window.enter("collider");
    let size = stage.vector(&sprite.id, "Collider", "size");
    assert_eq!(size.x / size.y, 4.0);
}

#[test]
fn a_frame_is_chosen_from_its_sheet_and_a_new_camera_sees_what_the_2d_view_does() {
    let mut stage = Stage::new(&[(
        "tile",
        "sprite = { image = \"assets/wide.png\", grid = [4, 2], region = [16, 0, 32, 16] }",
    )]);
    stage.window.click("Select tile");
    stage.window.see("Frames of the sheet");
    let sheet = stage.window.0.get_by_label("Frames of the sheet").rect();
    assert!((sheet.aspect_ratio() - 2.0).abs() < 0.02);
    for (share, frame) in [(vec2(0.6, 0.9), 6), (vec2(0.99, 0.1), 3), (vec2(0.1, 0.4), 0)] {
        stage.window.click_at(sheet.lerp_inside(share));
        assert_eq!(stage.window.get_of("tile", "Sprite", "frame"), frame);
    }
    stage.window.run_from_palette("new camera");
    let camera = stage.newest().id;
    assert_eq!(stage.window.get_of(&camera, "Camera", "height"), 12.0);
}

#[test]
fn a_click_picks_by_triangles_and_takes_an_instance_before_its_part() {
    let mut stage = Stage::new(&[
        ("wall", "position = [2, 2, -2]\nscale = [3, 3, 1]\nmesh = {}"),
        ("sign", "position = [2, 2, 0]\nmesh = { model = \"assets/sign.gltf\" }"),
        ("box", "name = \"box\"\nposition = [-3, 0, 0]\nprefab = \"prefabs/crate.toml\""),
    ]);
    for step in 0..25u8 {
        let [x, y] = [step % 5, step / 5].map(|it| f32::from(it) * 0.42 - 0.84);
        stage.window.click_at(stage.at(-2.0, -4.0));
        stage.window.click_at(stage.at(2.0 + x, 2.0 + y));
        let expected = if x.abs() < (1.0 - y) / 2.0 {
            "eye wall sign* box lid"
        } else {
            "eye wall* sign box lid"
        };
        assert_eq!(stage.window.hierarchy(), expected, "at {x}, {y}");
    }
    for expected in ["eye wall sign box* lid", "eye wall sign box lid*"] {
        stage.window.click_at(stage.at(-3.3, 1.2));
        assert_eq!(stage.window.hierarchy(), expected);
    }
}

#[test]
fn a_box_selects_what_lies_wholly_inside_it() {
    let mut stage = Stage::new(&[
        ("ground", "position = [0, 0, -2]\nscale = [30, 30, 1]\nmesh = {}"),
        ("a", "position = [-3, 3, 0]\nmesh = {}"),
        ("b", "position = [-1, 3, 0]\nmesh = {}"),
        ("lamp", "position = [2, -3, 0]\nlight = {}"),
    ]);
    for (modifiers, [from, to], expected) in [
        (PLAIN, [(-3.8, 4.0), (-1.0, 2.0)], "eye ground a* b lamp"),
        (PLAIN, [(0.0, 1.0), (-3.8, 5.0)], "eye ground a* b* lamp"),
        (Modifiers::SHIFT, [(1.0, -2.0), (3.0, -4.0)], "eye ground a* b* lamp*"),
    ] {
        stage.window.0.event(Event::ModifiersChanged(modifiers));
        stage.window.drag(stage.at(from.0, from.1), stage.at(to.0, to.1));
        assert_eq!(stage.window.hierarchy(), expected);
    }
}

#[test]
fn the_view_goes_along_the_axes_and_flies_with_the_right_button() {
    let mut stage = Stage::new(&[]);
    for (modifiers, key, forward) in [
        (PLAIN, Key::Num7, Vec3::NEG_Y),
        (CTRL, Key::Num3, Vec3::X),
        (PLAIN, Key::Num1, Vec3::NEG_Z),
    ] {
        stage.window.press(modifiers, key);
        assert_near(stage.viewpoint().1, forward);
    }
    stage.window.click("View from the right");
    assert_near(stage.viewpoint().1, Vec3::NEG_X);

    let pos = stage.at(1.0, 1.0);
    let hold = |window: &mut Window, event: &dyn Fn(bool) -> Event| {
        let button = |pressed| Event::PointerButton {
            pos,
            button: PointerButton::Secondary,
            pressed,
            modifiers: PLAIN,
        };
        for event in
            [Event::PointerMoved(pos), button(true), event(true), event(false), button(false)]
        {
            window.0.event(event);
            window.0.run_steps(3);
        }
    };
    for (key, way) in [
        (Key::W, Vec3::NEG_X),
        (Key::S, Vec3::X),
        (Key::A, Vec3::Z),
        (Key::D, Vec3::NEG_Z),
        (Key::E, Vec3::Y),
        (Key::Q, Vec3::NEG_Y),
    ] {
        let before = stage.viewpoint().0;
        hold(&mut stage.window, &|pressed| Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers: PLAIN,
        });
        assert_near((stage.viewpoint().0 - before).normalize(), way);
    }
    let before = stage.viewpoint().0;
    hold(&mut stage.window, &|_| Event::PointerMoved(pos + vec2(100.0, 0.0)));
    let (position, forward) = stage.viewpoint();
    assert_near(position, before);
    assert!(forward.z < -0.2, "it has turned to the right: {forward}");

    stage.window.click("2D mode");
    hold(&mut stage.window, &|_| Event::PointerMoved(pos + vec2(100.0, 0.0)));
    assert_near(stage.viewpoint().1, Vec3::NEG_Z);
}

#[test]
fn the_handles_go_along_the_worlds_axes_or_the_entitys_own() {
    let mut stage =
        Stage::new(&[("cube", "position = [-2, 2, 0]\nrotation = [0, 0, -90]\nmesh = {}")]);
    stage.window.click("Select cube");
    let (middle, metre) = (stage.at(-2.0, 2.0), stage.at(1.0, 0.0).x - stage.at(0.0, 0.0).x);
    // Its own X axis points down.
    for (handle, expected) in
        [(vec2(0.0, -60.0), vec3(-2.0, 1.0, 0.0)), (vec2(0.0, 60.0), vec3(-2.0, 1.0, 0.0))]
    {
        stage.window.drag(middle + handle, middle + handle + vec2(metre, metre));
        assert_near(stage.vector("cube", "Transform", "position"), expected);
        stage.window.press(CTRL, Key::Z);
        stage.window.click("Local axes");
    }
}

#[test]
fn a_collider_is_fitted_to_its_model_and_one_side_is_dragged() {
    let mut stage = Stage::new(&[(
        "sign",
        "position = [-2, 2, 0]\nmesh = { model = \"assets/sign.gltf\" }\ncollider = {}",
    )]);
    stage.window.click("Select sign");
    stage.window.choose("Header of Collider", "Fit to model");
    assert_near(stage.vector("sign", "Collider", "size"), vec3(2.0, 2.0, 0.0));
    stage.window.click("Edit collider");
    stage.window.drag(stage.at(-1.0, 2.0), stage.at(0.5, 2.5));
    assert_near(stage.vector("sign", "Collider", "size"), vec3(3.5, 2.0, 0.0));
    assert_near(stage.vector("sign", "Collider", "center"), vec3(0.75, 0.0, 0.0));
    (0..2).for_each(|_| stage.window.press(CTRL, Key::Z));
    assert!(!stage.window.status().document.has_unsaved_edits);
}
