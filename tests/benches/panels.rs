//! The time that the panels take per frame with 10,000 entities and 2,000 assets: `cargo bench --bench panels`.
//!
//! It times egui's layout and painting of all panels, with accessibility on, and not the 3D picture.

#![allow(
    clippy::unwrap_used,
    unreachable_pub,
    dead_code,
    unused_imports,
    reason = "it borrows the tests' support"
)]

#[path = "../support/mod.rs"]
mod support;

use egui::{Key, Modifiers};
use egui_kittest::Harness;
use std::time::Instant;
use support::*;

const ENTITIES: usize = 10_000;
const ASSETS: u32 = 2_000;

fn measure(window: &mut Window, what: &str) {
    let frame = |_| {
        // Frames come at the screen's pace, so that each sees a new tick.
        std::thread::sleep(std::time::Duration::from_millis(16));
        let began = Instant::now();
        window.0.step();
        began.elapsed().as_secs_f64() * 1000.0
    };
    println!("{what}: {}", summary((0..300).map(frame).collect()));
}

fn main() {
    let entity = |n| {
        format!("[[entity]]\nid = \"e{n}\"\nmesh = {{}}\nscript = [{{ behaviour = \"Probe\" }}]\n")
    };
    let project = Project::new(&answering("1"), &(0..ENTITIES).map(entity).collect::<String>());
    project.write_triangle("assets/kit/sign");
    for n in 0..ASSETS / 2 {
        project.write(&format!("assets/kit/{n}.gltf"), &project.read("assets/kit/sign.gltf"));
        let image = image::RgbImage::from_pixel(64, 64, image::Rgb([n as u8, 99, 0]));
        image.save(project.path(&format!("assets/kit/{n}.png"))).unwrap();
    }
    let mut window = Window::with(&project, Harness::builder().with_size([1920.0, 1080.0]));
    window.click("Expand assets/kit");
    window.click("Project item kit/0.png");
    window.press(Modifiers::COMMAND, Key::A);
    measure(&mut window, "editing, all assets selected");
    window.click("Select e0");
    measure(&mut window, "editing");
    window.press(Modifiers::COMMAND, Key::A);
    measure(&mut window, "editing, all selected");
    window.click("Top level");
    window.press(Modifiers::NONE, Key::Home);
    window.click("Play");
    measure(&mut window, "playing");
    window.press(Modifiers::COMMAND, Key::A);
    measure(&mut window, "playing, all selected");
}
