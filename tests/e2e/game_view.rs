//! What a player sees of a game, and how the keys and the mouse reach it.

use crate::assert_says;
use crate::support::*;
use egui::{Event, Key, Modifiers, MouseWheelUnit, PointerButton, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use image::{Rgba, RgbaImage};
use rekindle_session::State;
use serde_json::json;

const FLAT_CAMERA: &str = "projection = \"orthographic\", height = 7.2";
const SKY: [u8; 3] = [27, 30, 37];

/// `cube`, and a camera that looks at it from 10 m away.
fn scene_seen_by(camera: &str) -> String {
    scene_with("")
        + &format!("\n[[entity]]\nid = \"eye\"\nposition = [0, 0, 10]\ncamera = {{ {camera} }}\n")
}

fn update(body: &str) -> String {
    format!("fn update(&mut self, ctx: &mut Ctx, dt: f32) {{ {body} }}")
}

/// Red and green above, and blue and clear below.
fn write_quarters(project: &Project, file: &str) {
    let colors = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255, 255, 255, 0]];
    std::fs::create_dir_all(project.path("assets")).unwrap();
    RgbaImage::from_fn(2, 2, |x, y| Rgba(colors[(x + 2 * y) as usize]))
        .save(project.path(file))
        .unwrap();
}

fn is_near(pixel: &Rgba<u8>, color: [u8; 3]) -> bool {
    pixel.0.iter().zip(color).all(|(part, expected)| part.abs_diff(expected) < 12)
}

#[test]
fn a_screenshot_has_sprites_debug_lines_and_the_hud_where_they_belong() {
    let draw = update(
        r#"ctx.debug_line(vec3(-9.0, -3.0, -5.0), vec3(9.0, -3.0, 15.0), Color::YELLOW);
        ctx.hud().at(Anchor::TopLeft, 10.0, 10.0).color(Color::RED).bar(0.25);
        ctx.hud().at(Anchor::TopRight, 0.0, 0.0).image("assets/quarters.png");
        ctx.hud().at(Anchor::Top, 0.0, 10.0).font_size(48.0).color(Color::GREEN).text("Wave 1");
        ctx.hud().at(Anchor::BottomRight, -10.0, -10.0).button("Again");"#,
    );
    let sprite = |id: &str, x: i32, file: &str| {
        let mesh = format!(
            "shape = \"quad\", color = \"#fff\", unlit = true, texture = \"assets/{file}\""
        );
        format!(
            "[[entity]]\nid = \"{id}\"\nposition = [{x}, 0, 0]\nscale = [2, 2, 2]\nmesh = {{ {mesh} }}\n"
        )
    };
    let scene =
        scene_seen_by(FLAT_CAMERA) + &sprite("a", 0, "quarters.png") + &sprite("b", 4, "photo.jpg");
    let project = Project::new(&probe("", &draw), &scene);
    write_quarters(&project, "assets/quarters.png");
    image::RgbImage::from_pixel(8, 8, image::Rgb([200, 100, 20]))
        .save(project.path("assets/photo.jpg"))
        .unwrap();
    let shoot = || {
        let arguments = ["run", "--headless", "--frames=1", "--screenshot=shot.png"];
        let output = rekindle().args(arguments).current_dir(&project.root).output().unwrap();
        (output.status.success(), String::from_utf8_lossy(&output.stderr).into_owned())
    };
    let (is_drawn, said) = shoot();
    assert!(is_drawn, "{said}");
    let picture = image::open(project.path("shot.png")).unwrap().into_rgba8();
    // A metre is 100 pixels.
    for (what, at, color) in [
        ("the sprite's top left", (545, 265), [255, 0, 0]),
        ("its top right", (735, 265), [0, 255, 0]),
        ("its bottom left", (545, 455), [0, 0, 255]),
        ("its clear quarter", (690, 410), SKY),
        ("beside it", (535, 265), SKY),
        ("the JPEG", (1040, 360), [200, 100, 20]),
        ("the bar's filling", (55, 18), [255, 0, 0]),
        ("its empty part", (65, 18), [11, 12, 15]),
        ("the HUD's image", (1270, 10), [0, 255, 0]),
        ("the button", (1085, 686), [11, 12, 15]),
        ("the part of the line that is behind the camera", (1200, 659), SKY),
    ] {
        assert!(is_near(&picture[at], color), "{what} is {:?}", picture[at]);
    }
    assert!(picture[(300, 660)][0] > 120 && picture[(300, 660)][2] < 40, "the line is yellow");
    let letters = picture
        .enumerate_pixels()
        .filter(|(x, y, it)| (540..740).contains(x) && *y < 80 && is_near(it, [0, 255, 0]));
    assert!(letters.count() > 800);

    project.write("assets/photo.jpg", "not a picture");
    let (is_drawn, said) = shoot();
    assert!(!is_drawn);
    assert_says!(said, "cannot show assets/photo.jpg: it is damaged");
}

#[test]
fn what_is_put_on_the_pointers_ray_is_drawn_under_the_pointer() {
    let follow = update(
        "let ray = ctx.input().pointer_ray().unwrap();
        ctx.transform_mut().position = ray.origin + ray.direction * 8.0;
        ctx.hud().image(\"assets/damaged.png\");",
    );
    let dot = "id = \"cube\"\nscale = [0.2, 0.2, 0.2]\nmesh = { shape = \"sphere\", color = \"#f0f\", unlit = true }";
    let scene = |camera: &str| {
        scene_seen_by(camera)
            .replace("id = \"cube\"", dot)
            .replace("camera =", "rotation = [-20, 30, 10]\ncamera =")
            + "\n[[entity]]\nid = \"far\"\nposition = [0, 90, 0]\nmesh = { texture = \"assets/damaged.png\" }\n"
    };
    let project = Project::new(&probe("", &follow), &scene(FLAT_CAMERA));
    project.write("assets/damaged.png", "not a picture");
    project.write("scenes/deep.toml", &scene("field_of_view = 70"));
    let mut window = Window::drawn(&project);
    for (scene, offset) in [("main", vec2(250.0, -120.0)), ("deep", vec2(-200.0, 150.0))] {
        window.run_from_palette(&format!("open {scene}"));
        window.click("Play");
        let pointer = window.middle_of("Game view") + offset;
        window.0.hover_at(pointer);
        eventually("the dot is under the pointer", || {
            window.settle();
            is_near(
                &window.0.render().unwrap()[(pointer.x as u32, pointer.y as u32)],
                [255, 0, 255],
            )
        });
        window.click("Stop");
    }
    assert_eq!(window.0.query_all_by_label_contains("cannot show assets/damaged.png").count(), 1);
    assert!(window.0.query_by_label_contains("× ").is_none(), "it was said once");
}

fn key(window: &mut Window, (key, physical): (Key, Key), pressed: bool) {
    let (physical_key, modifiers) = (Some(physical), Modifiers::NONE);
    window.0.event(Event::Key { key, physical_key, pressed, repeat: false, modifiers });
    window.0.step();
}

#[test]
fn the_game_has_the_keys_and_the_mouse_while_its_view_has_the_focus() {
    let fields = "way: Vec2, presses: u32, is_shifted: bool, wheel: f32, clicks: u32, width: f32, deletes: u32,";
    let listen = update(
        "let input = ctx.input();
        (self.way, self.is_shifted, self.width) = (input.axis2(\"move\"), input.held(Key::Shift), input.screen().x);
        self.presses += u32::from(input.pressed(Key::W));
        self.deletes += u32::from(input.pressed(Key::Delete));
        self.wheel += input.axis(Mouse::Wheel);
        self.clicks += u32::from(ctx.hud().at(Anchor::Center, 0.0, 100.0).button(\"Go\"));",
    );
    let project = Project::new(&probe(fields, &listen), &scene_seen_by(""));
    let mut window = Window::with(&project, Harness::builder().with_size([1280.0, 720.0]));
    let until = |window: &mut Window, field: &str, value: serde_json::Value| {
        window.until(&format!("{field} is {value}"), |it| it.get(field) == value);
    };
    window.click("Select cube");
    window.click("Play");
    window.see("Game view");
    let view = window.0.get_by_label("Game view").rect();

    // On a French keyboard, Z is where W is.
    (0..3).for_each(|_| key(&mut window, (Key::Z, Key::W), true));
    until(&mut window, "way", json!([0.0, 1.0]));
    for other in [Key::Tab, Key::Escape, Key::ArrowLeft, Key::Delete] {
        [true, false].into_iter().for_each(|pressed| key(&mut window, (other, other), pressed));
    }
    until(&mut window, "deletes", json!(1));
    assert_eq!(window.get("presses"), 1, "a repeat is no press");

    let pos = view.center() + vec2(0.0, view.height() * 100.0 / 720.0);
    window.0.hover_at(pos);
    window.0.run_steps(2);
    for pressed in [true, false] {
        let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
        window.0.event(Event::PointerButton { pos, button, pressed, modifiers });
    }
    window.0.event(Event::MouseWheel {
        unit: MouseWheelUnit::Line,
        delta: vec2(0.0, 2.0),
        phase: egui::TouchPhase::Move,
        source: egui::MouseWheelSource::Wheel,
        modifiers: Modifiers::NONE,
    });
    window.0.event(Event::ModifiersChanged(Modifiers::SHIFT));
    until(&mut window, "is_shifted", json!(true));
    until(&mut window, "wheel", json!(2.0));
    until(&mut window, "clicks", json!(1));

    window.0.input_mut().focused = false;
    until(&mut window, "way", json!([0.0, 0.0]));
    until(&mut window, "is_shifted", json!(false));
    window.0.input_mut().focused = true;
    window.0.event(Event::ModifiersChanged(Modifiers::NONE));
    key(&mut window, (Key::Z, Key::W), true);
    key(&mut window, (Key::D, Key::D), true);
    until(&mut window, "way", json!([1.0, 0.0]));
    window.click("Select eye");
    until(&mut window, "way", json!([0.0, 0.0]));

    window.click("Stop");
    window.see("Viewport");
    window.press(Modifiers::NONE, Key::F5);
    let width = f64::from(720.0 * view.aspect_ratio());
    window.until("the new game knows its screen", |it| {
        (it.get("width").as_f64().unwrap() - width).abs() < 3.0
    });
    window.press(Modifiers::NONE, Key::F6);
    assert_eq!(window.status().state, State::Paused);
    window.0.run();
    assert!(!window.0.ctx.has_requested_repaint(), "{:?}", window.0.ctx.repaint_causes());
}

#[test]
fn an_entity_is_drawn_on_its_way_between_two_ticks() {
    let swing = update("ctx.transform_mut().position.x *= -1.0;");
    let dot = "id = \"cube\"\nposition = [3, 0, 0]\nmesh = { color = \"#f0f\", unlit = true }";
    let project =
        Project::new(&probe("", &swing), &scene_seen_by(FLAT_CAMERA).replace("id = \"cube\"", dot));
    project.configure("tick-rate = 1");
    let mut window = Window::drawn(&project);
    window.click("Play");
    window.see("Game view");
    let view = window.0.get_by_label("Game view").rect();
    let is_on_its_way = |window: &mut Window| {
        window.0.step();
        let (picture, middle) = (window.0.render().unwrap(), view.center());
        let reach = view.height() * 2.0 / 7.2;
        ((middle.x - reach) as u32..(middle.x + reach) as u32)
            .any(|x| is_near(&picture[(x, middle.y as u32)], [255, 0, 255]))
    };
    eventually("it is where no tick has put it", || is_on_its_way(&mut window));
    window.click("Pause");
    assert!(!is_on_its_way(&mut window), "a paused game shows its last tick");
}
