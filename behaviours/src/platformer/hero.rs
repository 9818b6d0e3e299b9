use super::{THEME, TITLE};
use rekindle::prelude::*;

/// The seconds for which a jump still counts after a ledge, or before a landing.
const GRACE: f32 = 0.12;
/// Below this height it has fallen off.
const ABYSS: f32 = -8.0;

/// Runs and jumps, and plays the clip that suits.
#[behaviour]
pub struct Hero {
    /// Metres a second.
    #[field(default = 6.0, range = 1.0..=12.0)]
    pub speed: f32,
    /// In metres.
    #[field(default = 1.8, range = 0.5..=5.0)]
    pub jump_height: f32,
    #[field(default = 28.0, range = 5.0..=60.0)]
    pub gravity: f32,
    /// The emitter at its feet.
    pub dust: Ref<Transform>,
    pub(super) coins: u32,
    velocity: Vec3,
    since_ground: f32,
    #[field(default = GRACE)]
    since_press: f32,
    home: Vec3,
}

impl Behaviour for Hero {
    fn start(&mut self, ctx: &mut Ctx) {
        self.home = ctx.world_position();
        ctx.sound(THEME).music().volume(0.4).repeat();
    }

    fn update(&mut self, ctx: &mut Ctx, dt: f32) {
        self.run(ctx, dt);
        self.jump(ctx, dt);
        self.land(ctx, dt);
        self.animate(ctx);
        ctx.hud()
            .at(Anchor::TopLeft, 24.0, 20.0)
            .font_size(32.0)
            .text(format!("Coins {}", self.coins));
        if ctx.input().pressed(Key::Escape) || ctx.input().pressed(Pad::Start) {
            ctx.load_scene(TITLE);
        }
    }
}

impl Hero {
    fn run(&mut self, ctx: &mut Ctx, dt: f32) {
        let stick = ctx.input().axis2("move");
        let wish = vec3(stick.x, 0.0, -stick.y) * self.speed;
        self.velocity = self.velocity.move_towards(wish.with_y(self.velocity.y), 45.0 * dt);
        if stick != Vec2::ZERO {
            let (facing, rotation) = (
                Quat::from_rotation_y((-stick.x).atan2(stick.y)),
                &mut ctx.transform_mut().rotation,
            );
            *rotation = rotation.rotate_towards(facing, 14.0 * dt);
        }
    }

    fn jump(&mut self, ctx: &mut Ctx, dt: f32) {
        self.since_press = if ctx.input().pressed("jump") { 0.0 } else { self.since_press + dt };
        if self.since_press < GRACE && self.since_ground < GRACE {
            self.velocity.y = (2.0 * self.gravity * self.jump_height).sqrt();
            (self.since_press, self.since_ground) = (GRACE, GRACE);
            ctx.play_sound("assets/platformer/jump.wav", 0.5);
        }
        // Letting go makes for a lower jump.
        let is_cut_short = self.velocity.y > 0.0 && !ctx.input().held("jump");
        self.velocity.y -= self.gravity * if is_cut_short { 2.0 } else { 1.0 } * dt;
    }

    fn land(&mut self, ctx: &mut Ctx, dt: f32) {
        self.since_ground += dt;
        if ctx.move_and_slide(self.velocity * dt).is_grounded && self.velocity.y < 0.0 {
            if self.velocity.y < -5.0 {
                ctx.emit(self.dust, 12);
            }
            (self.velocity.y, self.since_ground) = (0.0, 0.0);
        }
        if ctx.world_position().y < ABYSS {
            self.velocity = Vec3::ZERO;
            ctx.teleport(ctx.entity(), self.home + Vec3::Y * 2.0);
        }
    }

    fn animate(&self, ctx: &Ctx) {
        let pace = self.velocity.xz().length() / self.speed;
        if self.since_ground >= GRACE {
            ctx.animate(ctx.entity(), "jump").once();
        } else if pace > 0.1 {
            ctx.animate(ctx.entity(), "run").speed(pace);
        } else {
            ctx.animate(ctx.entity(), "idle");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::LEVEL;
    use super::*;
    use rekindle::Animator;
    use rekindle_test::TestWorld;

    #[test]
    fn it_idles_runs_and_jumps_and_comes_home_after_a_fall() {
        let mut world = TestWorld::load(LEVEL);
        let (hero, mut clips) = (world.find("hero"), Vec::new());
        for key in [Key::Z, Key::S, Key::Space] {
            world.press(key);
            world.step(10);
            clips.push(world.component::<Animator>(hero).clip);
        }
        assert_eq!(clips, ["idle", "run", "jump"]);
        world.step(40);
        world.release(Key::S);
        world.step(120);
        assert!(world.position(hero).distance(world.get::<Hero>(hero).home) < 0.1);
        assert_eq!(world.warnings(), [""; 0]);
    }
}
