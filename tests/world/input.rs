//! Controls, actions, the pointer and the time scale.

use crate::support::*;
use crate::test_world::panic_of;
use rekindle::prelude::*;
use rekindle_model::presentation::HudKind;
use rekindle_test::TestWorld;

#[behaviour]
pub struct Pilot {
    walk: Vec2,
    turn: f32,
    wheel: f32,
    aim: Option<Vec3>,
    clocks: [f64; 3],
}

impl Behaviour for Pilot {
    fn update(&mut self, ctx: &mut Ctx, dt: f32) {
        let input = ctx.input();
        if input.pressed("jump") {
            info!("pressed");
        }
        if input.released("jump") {
            info!("released");
        }
        (self.walk, self.turn) = (input.axis2("move"), input.axis("turn"));
        self.wheel = input.axis(Mouse::Wheel);
        let aim = input.pointer_ray().and_then(|ray| ray.meet_plane(Vec3::ZERO, Vec3::Z));
        self.aim = aim.map(Vec3::round);
        self.clocks = [dt.into(), ctx.time(), ctx.unscaled_time()];
        if ctx.hud().at(Anchor::BottomRight, -20.0, -20.0).button("Freeze") {
            info!("clicked");
            ctx.set_time_scale(1.0 - ctx.time_scale());
        }
    }
}

fn world() -> TestWorld {
    play(&[
        "cube: script = [{ behaviour = 'Pilot' }]",
        "eye: position = [0, 0, 10]; camera = { field_of_view = 90 }",
    ])
}

fn pilot(world: &TestWorld) -> &Pilot {
    world.get(world.find("cube"))
}

/// `turn` is in this package's Cargo.toml.
#[test]
fn each_press_shows_in_one_tick_and_actions_come_from_the_settings() {
    let mut world = world();
    (0..2).for_each(|_| world.tap("Space"));
    world.press("Space");
    assert_eq!(world.hear(5), ["1 pressed", "1 released", "2 pressed", "2 released", "3 pressed"]);
    world.tap("Space");
    assert_eq!(world.hear(2), ["6 released"]);

    ["W", "D", "Q"].into_iter().for_each(|key| world.press(key));
    [1.0, 2.0].into_iter().for_each(|by| world.set_input("MouseWheel", Vec2::X * by));
    world.step(1);
    assert_eq!(pilot(&world).walk, Vec2::splat(std::f32::consts::FRAC_1_SQRT_2));
    assert_eq!([pilot(&world).turn, pilot(&world).wheel], [-1.0, 3.0]);
    world.step(1);
    assert_eq!([pilot(&world).turn, pilot(&world).wheel], [-1.0, 0.0]);
    assert_says(&panic_of(|| world.press("Spcae")), "Space");
}

#[test]
fn the_pointer_aims_and_clicks_also_while_time_stands_still() {
    let mut world = world();
    let in_ticks = |world: &TestWorld| pilot(world).clocks.map(|it| (it * 60.0) as f32);
    world.set_input("Screen", vec2(2000.0, 1000.0));
    world.set_input("Pointer", vec2(0.75, 0.25));
    world.tap("MouseLeft");
    assert_eq!(world.hear(1), [""; 0]);
    assert_eq!(pilot(&world).aim, Some(vec3(10.0, 5.0, 0.0)));

    world.set_input("Pointer", vec2(0.9, 0.95));
    world.tap("MouseLeft");
    assert_eq!(world.hear(3), ["2 clicked"]);
    assert_eq!(in_ticks(&world), [0.0, 2.0, 4.0]);
    let button = HudKind::Button { label: "Freeze".into(), is_hovered: true };
    assert_eq!(world.game().overlay().hud[0].kind, button);
    world.tap("MouseLeft");
    assert_eq!(world.hear(2), ["5 clicked"]);
    assert_eq!(in_ticks(&world), [1.0, 3.0, 6.0]);
}
