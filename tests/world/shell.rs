//! The window, quitting, typed text, the mouse's motion, and pads that are told apart.

use crate::support::*;
use rekindle::Cursor;
use rekindle::prelude::*;
use rekindle_test::TestWorld;

#[behaviour]
pub struct Couch;

impl Behaviour for Couch {
    fn start(&mut self, ctx: &mut Ctx) {
        ctx.set_window_title("Two\nlines");
        ctx.set_window_size(800, 600);
        ctx.set_fullscreen(true);
        ctx.set_cursor(Cursor::Locked);
        ctx.set_volume(0.5);
    }

    fn update(&mut self, ctx: &mut Ctx, _: f32) {
        assert_eq!((ctx.is_fullscreen(), ctx.cursor(), ctx.volume()), (true, Cursor::Locked, 0.5));
        let input = ctx.input();
        for number in input.pads() {
            let pad = input.pad(number);
            if pad.pressed("jump") {
                info!("pad {number} jumps towards {}", pad.axis2("move"));
            }
        }
        if input.pressed(Pad::South) {
            info!("some pad");
        }
        if !input.typed().is_empty() || input.mouse_motion() != Vec2::ZERO {
            info!("{:?} {}", input.typed(), input.mouse_motion());
        }
        if input.pressed(Key::Escape) {
            ctx.quit();
        }
    }
}

fn couch() -> TestWorld {
    play(&[&format!("couch: {}", script("Couch", ""))])
}

#[test]
fn each_pad_is_heard_alone_and_as_any() {
    let log = assert_survives(couch, 9, |world, tick| match tick {
        1 => world.set_input("Pad2LeftStick", Vec2::X),
        2 => world.tap("Pad2South"),
        5 => world.tap("PadSouth"),
        8 => world.tap("Space"),
        _ => {}
    });
    let expected = [
        "2 pad 2 jumps towards [1, 0]",
        "2 some pad",
        "5 pad 1 jumps towards [0, 0]",
        "5 some pad",
    ];
    assert_eq!(log, expected);
    let mut world = couch();
    assert!(!world.run(|ctx| ctx.input().pad(9).held("jump")));
    assert_says(&world.warnings().concat(), "1 to 8");
}

#[test]
fn text_and_motion_add_up_and_show_in_one_tick() {
    let log = assert_survives(couch, 6, |world, tick| {
        for part in ["ü", "語"].into_iter().filter(|_| tick % 3 == 2) {
            world.type_text(part);
            world.set_input("MouseMotion", vec2(30.0, -2.0));
        }
    });
    assert_eq!(log, ["2 \"ü語\" [60, -4]", "5 \"ü語\" [60, -4]"]);
}

#[test]
fn the_window_keeps_what_was_asked_and_quit_ends_a_tick() {
    let mut world = couch();
    world.run(|ctx| ctx.set_window_size(0, 99_999));
    assert_says(&world.warnings().concat(), "from 120 to 8192");
    world.step(1);
    world.reload();
    let window = &world.game().overlay().window;
    assert_eq!(
        (window.title.as_deref(), window.size.map(Into::into)),
        (Some("Two lines"), Some([800, 600]))
    );
    assert!(!world.has_quit());
    world.tap(Key::Escape);
    world.step(1);
    assert!(world.has_quit());
}
