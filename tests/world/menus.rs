//! Menus, as a mouse, keys and pads work them.

use crate::support::*;
use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};
use rekindle::prelude::*;
use rekindle_test::TestWorld;

#[behaviour]
pub struct Form {
    name: String,
    #[field(default = 5.0)]
    level: f32,
    is_hard: bool,
    pub extra_rows: u32,
    pub is_closed: bool,
}

impl Behaviour for Form {
    fn update(&mut self, ctx: &mut Ctx, _: f32) {
        if ctx.input().held("fire") || ctx.input().held("jump") {
            info!("fires");
        }
        if self.is_closed {
            return;
        }
        let menu = ctx.hud().at(Anchor::Center, 0.0, 0.0).menu("form");
        menu.label(ctx, "Heading");
        menu.toggle(ctx, "Hard", &mut self.is_hard);
        menu.slider(ctx, "Level", &mut self.level, 0.0..=10.0);
        if menu.text_field(ctx, "Name", &mut self.name, 5) {
            info!("named {}", self.name);
        }
        assert!(!menu.enabled(false).button(ctx, "Locked"));
        let row = menu.row(ctx);
        for label in ["Yes", "No"] {
            if row.button(ctx, label) {
                info!("{label}");
            }
        }
        for number in 0..self.extra_rows {
            menu.button(ctx, format!("Row {number}"));
        }
    }
}

fn open(fields: &str) -> TestWorld {
    let mut world = play(&[&format!("form: {}", script("Form", fields))]);
    world.step(1);
    world
}

fn form(world: &TestWorld) -> &Form {
    world.get(world.find("form"))
}

/// Returns what the form logs.
fn tap(world: &mut TestWorld, controls: &str) -> Vec<String> {
    for control in controls.split(' ') {
        world.tap(control);
        world.step(2);
    }
    world.heard().iter().map(|it| it.split_once(' ').unwrap().1.to_owned()).collect()
}

/// The picture's share for a point of an item, which is given in the item's shares.
fn point_of(world: &mut TestWorld, label: &str, share: Vec2) -> Vec2 {
    let screen = world.run(|ctx| ctx.input().screen());
    let item = world.game().overlay().hud.iter().find(|it| it.words() == Some(label)).unwrap();
    (item.corner(screen) + item.size * share) / screen
}

#[test]
fn keys_and_any_pad_reach_each_item_and_pass_over_those_that_cannot_be_used() {
    for (prefix, confirm) in
        [("", "Enter"), ("", "Space"), ("Pad", "PadSouth"), ("Pad3", "Pad3South")]
    {
        let mut world = open("");
        let mut go = |steps: &str| {
            let control = |it| if it == "Use" { confirm.into() } else { format!("{prefix}{it}") };
            let said = tap(&mut world, &Vec::from_iter(steps.split(' ').map(control)).join(" "));
            (world.focused().unwrap().to_owned(), said.join(" "))
        };
        assert_eq!(go("Use Down Right Right Left"), ("Level".into(), "".into()));
        assert_eq!(go("Down Down Right Use"), ("No".into(), "No".into()));
        assert_eq!(go("Left Use Down"), ("Hard".into(), "Yes".into()));
        assert_eq!((form(&world).is_hard, form(&world).level), (true, 5.5), "{confirm}");
    }
}

#[test]
fn a_stick_that_is_held_goes_on_after_a_while() {
    let mut world = open("");
    tap(&mut world, "Down");
    world.set_input("PadLeftStick", Vec2::X);
    world.step(20);
    assert_eq!(form(&world).level, 5.5);
    world.step(100);
    assert_eq!(form(&world).level, 10.0);
}

#[test]
fn presses_between_two_ticks_work_a_menu_in_their_order() {
    let mut world = open("");
    ["Down", "Right", "PadDown"].into_iter().for_each(|it| world.tap(it));
    world.type_text("ab");
    ["Enter", "Down", "Right", "Space"].into_iter().for_each(|it| world.tap(it));
    assert_eq!(
        (world.hear(9), form(&world).level),
        (vec!["6 named ab".into(), "9 No".into()], 5.5)
    );
}

#[behaviour]
pub struct Switches {
    are_on: [bool; 2],
}

impl Behaviour for Switches {
    fn update(&mut self, ctx: &mut Ctx, _: f32) {
        let menu = ctx.hud().menu("switches");
        for is_on in &mut self.are_on {
            *is_on ^= menu.button(ctx, if *is_on { "On" } else { "Off" });
        }
    }
}

#[test]
fn the_focus_stays_on_a_button_whose_label_changes() {
    let mut world = play(&[&format!("it: {}", script("Switches", ""))]);
    world.step(1);
    tap(&mut world, "Enter Enter Enter");
    assert_eq!(world.hud_texts(), ["On", "Off"]);
}

#[test]
fn the_mouse_clicks_and_drags_and_fires_only_beside_the_menu() {
    let mut world = open("");
    for label in ["Hard", "Locked", "Heading", "No"] {
        world.click(label);
        world.step(1);
    }
    assert_eq!((world.heard(), form(&world).is_hard), (vec!["8 No".to_owned()], true));

    let on_track = point_of(&mut world, "Level", vec2(0.7, 0.5));
    world.set_input("Pointer", on_track);
    world.press(Mouse::Left);
    world.step(1);
    for (x, level) in [(1.0, 10.0), (0.0, 0.0)] {
        world.set_input("Pointer", vec2(x, 0.0));
        assert_eq!((world.hear(1), form(&world).level), (vec![], level));
    }
    world.release(Mouse::Left);
    world.step(1);
    assert_eq!(tap(&mut world, "MouseLeft"), ["fires"]);
}

#[test]
fn the_press_that_closes_a_menu_never_reaches_the_game() {
    for control in ["MouseLeft", "Space", "PadSouth"] {
        let mut world = open("");
        let toggle = point_of(&mut world, "Hard", Vec2::splat(0.5));
        world.set_input("Pointer", toggle);
        world.press(control);
        world.step(1);
        world.set("form", "Form", "is_closed", true.into());
        assert_eq!(world.hear(5), [""; 0], "{control}");
        world.release(control);
        world.step(1);
        assert_eq!(tap(&mut world, control), ["fires"], "{control}");
    }
}

#[test]
fn a_text_field_takes_any_letters_up_to_its_length_and_a_pad_can_spell() {
    let mut world = open("");
    world.click("Name");
    world.type_text("añ語🙂");
    world.step(1);
    tap(&mut world, "Left Backspace Home Delete");
    world.type_text("Z 123456");
    world.step(1);
    assert_eq!(tap(&mut world, "Space Enter"), ["named Z 1ñ🙂"]);

    let mut world = open("");
    let spelling = "PadDown PadDown PadSouth PadUp PadRight PadRight PadUp PadUp PadSouth";
    assert_eq!(tap(&mut world, spelling), ["named BAC"]);
}

#[test]
fn a_menu_that_is_too_tall_scrolls_to_its_focus() {
    let mut world = open("extra_rows = 40");
    for _ in 0..50 {
        tap(&mut world, "Down");
        let label = world.focused().unwrap().to_owned();
        let [top, bottom] = [Vec2::ZERO, Vec2::ONE].map(|it| point_of(&mut world, &label, it).y);
        assert!(0.0 <= top && bottom <= 1.0, "{label} is from {top} to {bottom}");
    }
}

#[test]
fn whatever_a_player_does_a_restored_menu_goes_on_the_same() {
    let controls = "Up Down Left Right Tab Enter Backspace MouseLeft PadSouth Pad2Down PadLeft";
    let controls = Vec::from_iter(controls.split(' '));
    let mut dice = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    let rolls = Vec::from_iter((0..=900).map(|_| dice.random::<[u8; 3]>()));
    let log = assert_survives(
        || open("extra_rows = 12"),
        900,
        |world, tick| {
            let [deed, x, y] = rolls[tick as usize];
            let (control, place) =
                (controls[x as usize % controls.len()], vec2(x.into(), y.into()) / 255.0);
            match deed % 8 {
                0 => world.press(control),
                1 => world.release(control),
                2 => world.type_text("é"),
                3 => world.set_input("Pointer", vec2(0.35 + place.x * 0.3, place.y * 0.5)),
                4 => world.set_input("PadLeftStick", place * 2.0 - 1.0),
                _ => world.tap(control),
            }
        },
    );
    assert!(["named", "Yes"].iter().all(|it| log.concat().contains(it)), "{log:?}");
}

#[test]
fn a_label_follows_its_entity_and_misuse_names_the_fix() {
    let mut world = open("is_closed = true");
    let (entity, kept) = (world.find("form"), world.run(|ctx| ctx.hud().menu("old")));
    world.step(1);
    world.run(|ctx| {
        ctx.hud().above(entity, 2.0).text("Here");
        ctx.hud().above(Entity::NONE, 2.0).text("Nowhere");
        ctx.hud().in_world(Vec3::X).button("No");
        ctx.hud().font("assets/none.ttf").text("Plain");
        kept.button(ctx, "Stale");
    });
    assert_eq!(world.hud_texts(), ["Here", "Plain"]);
    let place = world.game().overlay().hud[0].place.clone().unwrap();
    assert_eq!((place.entity.as_deref(), place.point), (Some("form"), Vec3::Y * 2.0));
    for advice in ["place it with `at`", "assets/none.ttf", "anew in each tick"] {
        assert_says(&world.warnings().join("\n"), advice);
    }
}
