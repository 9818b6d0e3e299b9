use super::menus::TITLE;
use super::shooter::Shooter;
use crate::health::Health;
use rekindle::prelude::*;

pub const GAME_OVER: Topic = Topic::new("game over");

const SAVED_GAME: &str = "arena";
const GOLD: Color = Color::hex(0xffd166);

/// It outlives a restart, and the saved game holds it.
#[global]
pub struct Score {
    pub points: u32,
    pub best: u32,
}

/// Shows how the game stands, ends it, and starts it again.
#[behaviour]
pub struct Referee {
    pub player: Ref<Health>,
    is_over: bool,
}

impl Behaviour for Referee {
    fn start(&mut self, ctx: &mut Ctx) {
        ctx.load_game(SAVED_GAME);
        ctx.global_mut::<Score>().points = 0;
    }

    fn update(&mut self, ctx: &mut Ctx, _dt: f32) {
        let &Score { points, best } = ctx.global();
        let health = ctx.get::<Health>(self.player).map_or(0.0, Health::share);
        let color = Color::hex(0xff4d6d).lerp(Color::hex(0x5ef2a0), health);
        ctx.hud()
            .at(Anchor::TopLeft, 24.0, 20.0)
            .size(32.0, 32.0)
            .image("assets/sprites/heart.png");
        ctx.hud().at(Anchor::TopLeft, 66.0, 28.0).size(240.0, 16.0).color(color).bar(health);
        ctx.hud().at(Anchor::TopRight, -24.0, 12.0).font_size(36.0).text(points.to_string());
        let corner = ctx.hud().at(Anchor::TopRight, -24.0, 54.0);
        corner.font_size(18.0).color(GOLD).text(format!("Best {best}"));

        let gun = ctx.get::<Shooter>(self.player).and_then(|it| ctx.name_of(*it.guns.first()?));
        ctx.hud().at(Anchor::TopLeft, 66.0, 50.0).font_size(18.0).text(gun.unwrap_or_default());

        if self.is_over {
            ctx.hud().at(Anchor::Center, 0.0, -90.0).font_size(72.0).text("Game over");
            let menu = ctx.hud().at(Anchor::Center, 0.0, 40.0).menu("game over");
            if menu.button(ctx, "Play again") {
                ctx.restart_scene();
            }
            if menu.button(ctx, "Title") {
                ctx.load_scene(TITLE);
            }
        }
    }

    fn subscribe(&self, subscriptions: &mut Subscriptions) {
        subscriptions.to(GAME_OVER);
    }

    fn message(&mut self, ctx: &mut Ctx, _game_over: &Message) {
        self.is_over = true;
        ctx.set_time_scale(0.25);
        let score = ctx.global_mut::<Score>();
        if score.points > score.best {
            score.best = score.points;
            ctx.save_game(SAVED_GAME);
        }
    }
}
