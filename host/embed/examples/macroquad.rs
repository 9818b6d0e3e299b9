//! Rekindle behaviours in a macroquad game, which draws the entities itself.
//!
//! Run `cargo run -p rekindle-embed --example macroquad`. The arrow keys move, and holding R
//! rewinds. Change `game/src/lib.rs` beside this file and save, or make it crash.

use macroquad::prelude::*;
use rekindle_embed::rekindle::{Shape, glam};
use rekindle_embed::{Error, Host};
use std::cell::RefCell;
use std::rc::Rc;

/// The metres from the bottom of the window to its top.
const HEIGHT: f32 = 12.0;
const RIPPLE_SECONDS: f64 = 0.6;

fn main() {
    // Before the window opens, because the behaviours run in a copy of this program.
    rekindle_embed::init();
    macroquad::Window::new("Rekindle in macroquad", async {
        if let Err(error) = play().await {
            eprintln!("error: {error}");
        }
    });
}

async fn play() -> Result<(), Error> {
    let own_game = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/game");
    let mut host = Host::open(std::env::args().nth(1).as_deref().unwrap_or(own_game))?;

    // The service: a ripple at a place. It answers how many there are.
    let ripples: Rc<RefCell<Vec<(Vec2, f64)>>> = Rc::default();
    let added_to = Rc::clone(&ripples);
    host.service("ripple", move |[x, y]: [f32; 2]| {
        added_to.borrow_mut().push((vec2(x, y), get_time()));
        added_to.borrow().len()
    });

    let (mut behind, mut outcome) = (0.0, Ok(()));
    loop {
        let way = |less, more| f32::from(is_key_down(more)) - f32::from(is_key_down(less));
        let (x, y) = (way(KeyCode::Left, KeyCode::Right), way(KeyCode::Down, KeyCode::Up));
        host.set_input("move", glam::vec2(x, y))?;

        let tick_seconds = host.tick_length().as_secs_f32();
        behind = (behind + get_frame_time()).min(4.0 * tick_seconds);
        while behind >= tick_seconds {
            behind -= tick_seconds;
            outcome = if is_key_down(KeyCode::R) {
                host.seek(host.frame().saturating_sub(2).max(*host.history().start()))
            } else {
                host.tick()
            };
        }
        host.events().for_each(|event| println!("{event}"));

        clear_background(Color::from_hex(0x14161a));
        draw_entities(&host);
        ripples.borrow_mut().retain(|&(at, born)| draw_ripple(at, get_time() - born));
        draw_text(
            format!("Tick {}. Arrows move, R rewinds.", host.frame()),
            12.0,
            24.0,
            22.0,
            GRAY,
        );
        if let Err(reason) = &outcome {
            draw_text(reason.to_string(), 12.0, screen_height() - 14.0, 20.0, ORANGE);
        }
        next_frame().await;
    }
}

fn draw_entities(host: &Host) {
    for entity in host.entities() {
        let (Some(mesh), transform) = (entity.mesh(), entity.transform()) else { continue };
        let at = to_screen(vec2(transform.position.x, transform.position.y));
        let size = vec2(transform.scale.x, transform.scale.y) * pixels_per_metre();
        let color = Color::new(mesh.color.r, mesh.color.g, mesh.color.b, mesh.color.a);
        match mesh.shape {
            Shape::Sphere => draw_poly(at.x, at.y, 40, size.x / 2.0, 0.0, color),
            _ => draw_rectangle(at.x - size.x / 2.0, at.y - size.y / 2.0, size.x, size.y, color),
        }
    }
}

/// False once it has faded.
fn draw_ripple(at: Vec2, age: f64) -> bool {
    let (at, share) = (to_screen(at), (age / RIPPLE_SECONDS) as f32);
    let color = SKYBLUE.with_alpha((1.0 - share).max(0.0));
    draw_poly_lines(at.x, at.y, 40, share * 1.5 * pixels_per_metre(), 0.0, 3.0, color);
    share < 1.0
}

fn pixels_per_metre() -> f32 {
    screen_height() / HEIGHT
}

fn to_screen(metres: Vec2) -> Vec2 {
    vec2(screen_width(), screen_height()) / 2.0 + metres * vec2(1.0, -1.0) * pixels_per_metre()
}
