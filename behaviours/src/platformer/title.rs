use super::{LEVEL, THEME};
use rekindle::prelude::*;

/// The game starts with what was last saved.
#[global(settings)]
pub struct Volumes {
    #[field(default = 1.0, range = 0.0..=1.0)]
    pub music: f32,
    #[field(default = 1.0, range = 0.0..=1.0)]
    pub effects: f32,
}

/// The platformer's first screen.
#[behaviour]
pub struct StartMenu;

impl Behaviour for StartMenu {
    fn start(&mut self, ctx: &mut Ctx) {
        ctx.sound(THEME).music().volume(0.4).repeat();
    }

    fn update(&mut self, ctx: &mut Ctx, _dt: f32) {
        let Volumes { mut music, mut effects } = *ctx.global::<Volumes>();
        let menu = ctx.hud().at(Anchor::Left, 80.0, 0.0).menu("title");
        menu.font_size(64.0).label(ctx, "Ember");
        if menu.button(ctx, "Play") {
            ctx.load_scene(LEVEL);
        }
        let music_moved = menu.slider(ctx, "Music", &mut music, 0.0..=1.0);
        let effects_moved = menu.slider(ctx, "Effects", &mut effects, 0.0..=1.0);
        if menu.button(ctx, "Quit") {
            ctx.quit();
        }
        ctx.set_music_volume(music);
        ctx.set_effects_volume(effects);
        if effects_moved {
            ctx.play_sound("assets/platformer/coin.wav", 0.6);
        }
        if music_moved || effects_moved {
            *ctx.global_mut::<Volumes>() = Volumes { music, effects };
            ctx.save_settings();
        }
    }
}
