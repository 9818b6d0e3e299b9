use crate::note;
use rekindle::prelude::*;
use rekindle::{Cursor, Font, UnscaledTimer};

#[global(settings)]
pub struct Options {
    #[field(default = 1.0)]
    pub volume: f32,
}

#[behaviour]
pub struct Shell {
    pub name: String,
    pub is_hard: bool,
    /// The last that it has had of each.
    pub motion: Vec2,
    pub typed: String,
    pub pads: Vec<u32>,
    timer: UnscaledTimer,
    beat: UnscaledTimer,
}

impl Behaviour for Shell {
    fn start(&mut self, ctx: &mut Ctx) {
        ctx.set_window_title("Two");
        ctx.set_window_size(640, 480);
        ctx.set_fullscreen(true);
        ctx.set_cursor(Cursor::Hidden);
        assert!(ctx.is_fullscreen() && ctx.cursor() == Cursor::Hidden);
        ctx.set_volume(ctx.global::<Options>().volume);
        ctx.set_music_volume(0.5);
        ctx.set_effects_volume(0.25);
        assert_eq!((ctx.music_volume(), ctx.effects_volume()), (0.5, 0.25));

        ctx.save_game("spare");
        assert!(ctx.has_saved_game("spare") && ctx.saved_games().contains(&"spare".into()));
        ctx.delete_saved_game("spare");
        assert!(!ctx.has_saved_game("spare"));
        self.timer.start(ctx, 0.5);
        assert!(self.timer.is_running(ctx) && self.timer.remaining(ctx) == 0.5);
    }

    fn update(&mut self, ctx: &mut Ctx, _: f32) {
        if self.timer.is_done(ctx) && self.beat.every(ctx, 0.25) {
            self.timer.stop();
            note(ctx, "timed");
        }
        let input = ctx.input();
        self.motion += input.mouse_motion();
        self.typed += input.typed();
        self.pads = input.pads();
        if input.pad(2).pressed(Pad::North) {
            note(ctx, "second pad");
        }

        let menu = ctx.hud().at(Anchor::Center, 0.0, 0.0).menu("options");
        menu.color(Color::RED).font_size(30.0).font(Asset::<Font>::default()).label(ctx, "Options");
        menu.image(ctx, "assets/dot.png", 16.0, 16.0);
        menu.space(ctx, 8.0);
        menu.toggle(ctx, "Hard", &mut self.is_hard);
        menu.text_field(ctx, "Name", &mut self.name, 12);
        let mut volume = ctx.volume();
        if menu.slider(ctx, "Volume", &mut volume, 0.0..=1.0) {
            ctx.set_volume(volume);
            ctx.global_mut::<Options>().volume = volume;
            ctx.save_settings();
        }
        let row = menu.row(ctx);
        assert!(!row.column(ctx).enabled(false).button(ctx, "Locked"));
        if row.button(ctx, "Quit") {
            ctx.quit();
        }
    }
}
