use super::enemy::Enemy;
use super::on_floor;
use super::player::Player;
use super::portal::Portal;
use crate::health::REFILL;
use rekindle::prelude::*;
use rekindle_waves::{Arguments, Commands, Parameter, Waves};

/// Plays a wave script, and gives it the arena's commands.
#[behaviour]
pub struct Spawner {
    #[field(default = "assets/arena.waves")]
    pub script: Asset<Text>,
    /// The seconds from one command to the next. Each lap of the script is faster.
    #[field(default = 0.35, range = 0.0..=2.0)]
    pub interval: f32,
    /// The kinds of `spawn enemy`.
    pub enemies: BTreeMap<String, Asset<Prefab>>,
    /// The kinds of `spawn power up`.
    pub power_ups: BTreeMap<String, Asset<Prefab>>,
    waves: Waves,
    awaits_clear: bool,
    banner: String,
    banner_time: Timer,
}

impl Behaviour for Spawner {
    fn update(&mut self, ctx: &mut Ctx, _dt: f32) {
        let Some(player) = ctx.first::<Player>() else { return };
        self.awaits_clear &= ctx.first::<Enemy>().or(ctx.first::<Portal>()).is_some();
        if !self.awaits_clear {
            self.play_script(ctx, player);
        }

        ctx.hud().at(Anchor::Top, 0.0, 20.0).text(format!("Wave {}", self.waves.number()));
        if self.banner_time.is_running(ctx) {
            ctx.hud().at(Anchor::Top, 0.0, 70.0).text(&self.banner);
        }
        if let Some(problem) = self.waves.problem() {
            let pen = ctx.hud().at(Anchor::Top, 0.0, 150.0).size(900.0, 0.0);
            pen.font_size(18.0).color(Color::YELLOW).text(problem);
        }
    }
}

impl Spawner {
    fn play_script(&mut self, ctx: &mut Ctx, player: Entity) {
        let x_y_kind = |kinds: &BTreeMap<String, _>| {
            [Parameter::Number, Parameter::Number, Parameter::one_of(kinds.keys())]
        };
        let place = |it: &Arguments| on_floor(vec2(it.number(0), it.number(1)));
        let commands = Commands::new()
            .with("spawn enemy", x_y_kind(&self.enemies), |ctx, it| {
                let portal = ctx.spawn("prefabs/portal.toml", place(it));
                let enemy = self.enemies[it.text(2)];
                ctx.with(portal, |portal: &mut Portal, ctx| portal.open(ctx, enemy));
            })
            .with("spawn power up", x_y_kind(&self.power_ups), |ctx, it| {
                ctx.spawn(self.power_ups[it.text(2)], place(it));
            })
            .with("announce", [Parameter::Text], |ctx, it| {
                self.banner = it.text(0).to_owned();
                self.banner_time.start(ctx, 4.0);
            })
            .with("refill player", [], |ctx, _| ctx.send(player, REFILL, ()))
            .with("wait until clear", [], |_, _| self.awaits_clear = true);
        let interval = self.interval / (1.0 + self.waves.laps() as f32);
        self.waves.update(ctx, self.script, interval, commands);
    }
}
