use rekindle::prelude::*;

/// Turns its entity about the vertical axis.
#[behaviour]
pub struct Spinner {
    /// Degrees per second.
    #[field(default = 90.0, range = 0.0..=720.0)]
    pub speed: f32,
    /// Degrees so far.
    turned: f32,
}

impl Behaviour for Spinner {
    fn start(&mut self, ctx: &mut Ctx) {
        info!("{} starts", ctx.name());
    }

    fn update(&mut self, ctx: &mut Ctx, dt: f32) {
        self.turned += self.speed * dt;
        // While the game plays, make this `rotate_x` and save.
        ctx.transform_mut().rotate_y((self.speed * dt).to_radians());
    }
}

// `cargo test` runs this, in the real game with no editor.
#[cfg(test)]
mod tests {
    use super::*;
    use rekindle_test::TestWorld;

    #[test]
    fn a_spinner_turns_by_its_speed_each_second() {
        let mut world = TestWorld::load("scenes/main.toml");
        let cube = world.find("cube");
        world.with(cube, |spinner: &mut Spinner, _| spinner.speed = 30.0);
        world.step(60);
        assert_eq!(world.get::<Spinner>(cube).turned.round(), 30.0);
    }
}
