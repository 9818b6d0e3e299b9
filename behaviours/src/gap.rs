//! One jump to get right: `scenes/gap.toml`. Tune the hero's fields while it plays.

use rekindle::prelude::*;

/// Below this height, the hero has fallen.
const ABYSS: f32 = -9.0;

/// Runs and jumps, seen from the side.
#[behaviour]
pub struct Jumper {
    /// Metres per second.
    #[field(default = 6.0, range = 0.0..=20.0)]
    pub run_speed: f32,
    /// Metres per second upwards, as it leaves the ground.
    #[field(default = 10.0, range = 0.0..=30.0)]
    pub jump_speed: f32,
    /// Metres per second squared.
    #[field(default = 25.0, range = 1.0..=80.0)]
    pub gravity: f32,
    /// The seconds past an edge in which a jump still counts.
    #[field(default = 0.1, range = 0.0..=0.5)]
    pub coyote_time: f32,
    home: Vec3,
    rise: f32,
    footing: Timer,
    /// The path of the last jump.
    arc: Vec<Vec3>,
    is_jumping: bool,
    falls: u32,
    has_arrived: bool,
}

impl Behaviour for Jumper {
    fn start(&mut self, ctx: &mut Ctx) {
        self.home = ctx.world_position();
    }

    fn update(&mut self, ctx: &mut Ctx, dt: f32) {
        if ctx.input().pressed("jump") && self.footing.is_running(ctx) {
            (self.rise, self.is_jumping) = (self.jump_speed, true);
            self.footing.stop();
            self.arc = vec![ctx.world_position()];
        }
        let run = ctx.input().axis("move") * self.run_speed;
        self.rise -= self.gravity * dt;
        let slide = ctx.move_and_slide(vec3(run, self.rise, 0.0) * dt);
        if self.is_jumping {
            self.arc.push(ctx.world_position());
        }
        if slide.is_grounded && self.rise <= 0.0 {
            (self.rise, self.is_jumping) = (0.0, false);
            // It is next asked a tick from now, and must not have run out by then.
            self.footing.start(ctx, self.coyote_time + 1.5 * dt);
        } else if ctx.world_position().y < ABYSS {
            (self.rise, self.is_jumping, self.has_arrived) = (0.0, false, false);
            self.falls += 1;
            ctx.teleport(ctx.entity(), self.home);
        }
        self.draw(ctx);
    }

    fn collision_enter(&mut self, ctx: &mut Ctx, touch: Collision) {
        if ctx.has_tag(touch.other, "goal") && !std::mem::replace(&mut self.has_arrived, true) {
            ctx.play_sound("assets/sounds/pickup.wav", 0.7);
        }
    }
}

impl Jumper {
    fn draw(&self, ctx: &Ctx) {
        for pair in self.arc.windows(2) {
            ctx.debug_line(pair[0], pair[1], Color::WHITE);
        }
        if let [from, .., to] = self.arc[..] {
            ctx.hud().text(format!("Last jump {:.1} m", (to.x - from.x).abs()));
        }
        ctx.hud().at(Anchor::TopRight, -16.0, 16.0).text(format!("Falls {}", self.falls));
        let hint = if self.has_arrived { "Made it!" } else { "A and D to run, Space to jump" };
        ctx.hud().at(Anchor::Top, 0.0, 90.0).font_size(32.0).text(hint);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rekindle_test::TestWorld;

    #[test]
    fn the_hero_jumps_as_high_as_its_speed_and_gravity_say() {
        let mut world = TestWorld::load("scenes/gap.toml");
        let hero = world.find("hero");
        world.step(30);
        let ground = world.position(hero).y;
        world.tap("jump");
        world.step(90);

        let Jumper { jump_speed, gravity, arc, .. } = world.get(hero);
        let height = arc.iter().map(|at| at.y - ground).fold(0.0, f32::max);
        assert!((height - jump_speed.powi(2) / (2.0 * gravity)).abs() < 0.1, "{height}");
    }

    #[test]
    fn a_hero_who_never_jumps_falls_and_starts_again() {
        let mut world = TestWorld::load("scenes/gap.toml");
        world.press(Key::D);
        world.step(180);
        assert!(world.hud_texts().contains(&"Falls 1"), "{:?}", world.hud_texts());
    }
}
