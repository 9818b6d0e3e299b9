use super::TITLE;
use super::coin::Coin;
use super::hero::Hero;
use rekindle::prelude::*;

/// The flag at the end of the level.
#[behaviour]
pub struct Goal {
    verdict: String,
}

#[routine]
async fn celebrate(co: Co<Goal>, hero: Entity) {
    co.run(|goal, ctx| {
        goal.verdict = match ctx.all::<Coin>().len() {
            0 => "Every coin!".into(),
            missed => format!("You made it! Coins left behind: {missed}"),
        };
        ctx.set_enabled::<Hero>(hero, false);
        ctx.transform_of_mut(hero)
            .into_iter()
            .for_each(|it| it.rotation = Quat::from_rotation_y(std::f32::consts::PI));
        ctx.animate(hero, "cheer");
        ctx.emit(ctx.entity(), 300);
        ctx.play_sound("assets/platformer/win.wav", 0.8);
    })
    .await;
    co.clip_end(hero).await;
    co.wait(2.0).await;
    co.run(|_, ctx| ctx.load_scene(TITLE)).await;
}

impl Behaviour for Goal {
    fn collision_enter(&mut self, ctx: &mut Ctx, touch: Collision) {
        if ctx.has::<Hero>(touch.other) && self.verdict.is_empty() {
            ctx.start_coroutine(celebrate(touch.other));
        }
    }

    fn update(&mut self, ctx: &mut Ctx, _dt: f32) {
        if !self.verdict.is_empty() {
            ctx.hud().at(Anchor::Top, 0.0, 90.0).font_size(48.0).text(&self.verdict);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rekindle_test::TestWorld;

    /// Runs ahead to `z`, and jumps as it passes `jump_at`.
    fn run_to(world: &mut TestWorld, jump_at: f32, z: f32) {
        let hero = world.find("hero");
        world.press(Key::W);
        wait_for(world, |it| it.position(hero).z < jump_at);
        world.press(Key::Space);
        wait_for(world, |it| it.position(hero).z < z);
        world.release(Key::W);
        world.step(25);
        world.release(Key::Space);
        world.step(1);
    }

    fn wait_for(world: &mut TestWorld, condition: impl Fn(&TestWorld) -> bool) {
        let mut ticks = 0..1000;
        while !condition(world) {
            assert!(ticks.next().is_some(), "stuck at {}", world.position(world.find("hero")));
            world.step(1);
        }
    }

    #[test]
    fn the_level_can_be_won_with_every_coin() {
        let mut world = TestWorld::load(TITLE);
        world.step(1);
        world.click("Play");
        let [ferry, lift] = ["ferry", "lift"].map(|id| world.find(id));
        run_to(&mut world, -2.2, -5.5);
        world.press(Key::W);
        wait_for(&mut world, |it| it.position(it.find("hero")).z < -9.5);
        world.release(Key::W);
        wait_for(&mut world, |it| it.position(ferry).z < -19.0);
        wait_for(&mut world, |it| it.position(ferry).z > -13.7);
        run_to(&mut world, -10.2, -13.2);
        wait_for(&mut world, |it| it.position(ferry).z < -19.4);
        run_to(&mut world, -20.2, -23.6);
        wait_for(&mut world, |it| it.position(lift).y > 3.0);
        wait_for(&mut world, |it| it.position(lift).y < 0.6);
        run_to(&mut world, -25.2, -28.1);
        wait_for(&mut world, |it| it.position(lift).y > 3.3);
        run_to(&mut world, -29.0, -32.0);
        world.press(Key::W);
        wait_for(&mut world, |it| it.hud_texts() == ["Every coin!"]);
        wait_for(&mut world, |it| it.hud_texts().contains(&"Ember"));
        assert_eq!(world.warnings(), [""; 0]);
    }
}
