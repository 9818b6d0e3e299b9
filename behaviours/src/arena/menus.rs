//! The title and the pause. The mouse, the keys and a pad all work them.

use super::referee::GAME_OVER;
use rekindle::prelude::*;
use rekindle::{Ease, Menu};

pub const TITLE: &str = "scenes/arena-title.toml";

/// The game starts with what was last saved, and loading a saved game leaves it alone.
#[global(settings)]
pub struct Options {
    #[field(default = 1.0, range = 0.0..=1.0)]
    pub volume: f32,
}

/// Turns its entity, behind the game's first menu.
#[behaviour]
pub struct TitleMenu;

impl Behaviour for TitleMenu {
    fn update(&mut self, ctx: &mut Ctx, dt: f32) {
        ctx.transform_mut().rotate_y(0.6 * dt);
        let drop = 400.0 * (1.0 - Ease::OutBack.at(ctx.unscaled_time() as f32 * 2.0));
        let menu = ctx.hud().at(Anchor::Left, 80.0, -drop).menu("title");
        menu.font_size(64.0).label(ctx, "Arena");
        if menu.button(ctx, "Play") {
            ctx.load_scene("scenes/arena.toml");
        }
        options_and_quit(ctx, menu);
    }
}

/// Escape or Start stops time, and opens it.
#[behaviour]
pub struct PauseMenu;

impl Behaviour for PauseMenu {
    fn start(&mut self, ctx: &mut Ctx) {
        ctx.set_volume(ctx.global::<Options>().volume);
    }

    fn update(&mut self, ctx: &mut Ctx, _dt: f32) {
        let is_paused = ctx.time_scale() == 0.0;
        let mut switches = ctx.input().pressed(Key::Escape) || ctx.input().pressed(Pad::Start);
        if is_paused {
            let menu = ctx.hud().at(Anchor::Center, 0.0, 0.0).menu("pause");
            menu.font_size(48.0).label(ctx, "Paused");
            switches |= menu.button(ctx, "Resume");
            options_and_quit(ctx, menu);
        }
        if switches {
            ctx.set_time_scale(if is_paused { 1.0 } else { 0.0 });
        }
    }

    fn subscribe(&self, subscriptions: &mut Subscriptions) {
        subscriptions.to(GAME_OVER);
    }

    fn message(&mut self, ctx: &mut Ctx, _game_over: &Message) {
        ctx.set_enabled::<Self>(ctx.entity(), false);
    }
}

fn options_and_quit(ctx: &mut Ctx, menu: Menu) {
    let mut volume = ctx.global::<Options>().volume;
    if menu.slider(ctx, "Volume", &mut volume, 0.0..=1.0) {
        ctx.global_mut::<Options>().volume = volume;
        ctx.save_settings();
        ctx.set_volume(volume);
        ctx.play_sound("assets/sounds/shot.wav", 0.3);
    }
    let mut is_fullscreen = ctx.is_fullscreen();
    if menu.toggle(ctx, "Fullscreen", &mut is_fullscreen) {
        ctx.set_fullscreen(is_fullscreen);
    }
    if menu.button(ctx, "Quit") {
        ctx.quit();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rekindle_test::TestWorld;

    fn tap(world: &mut TestWorld, keys: &[Key]) {
        for &key in keys {
            world.tap(key);
            world.step(2);
        }
    }

    #[test]
    fn the_keys_lead_from_the_title_through_a_pause_to_the_end() {
        let mut world = TestWorld::load(TITLE);
        world.step(1);
        tap(&mut world, &[Key::Enter, Key::Escape, Key::Down, Key::Left]);
        assert_eq!(world.run(|ctx| (ctx.time_scale(), ctx.volume())), (0.0, 0.95));
        world.click("Quit");
        assert!(world.has_quit());
    }
}
