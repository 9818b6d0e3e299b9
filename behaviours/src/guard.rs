//! A dialogue as one function: `scenes/guard.toml`. Edit its lines while it plays.

use crate::health::{DECREASE, Health};
use rekindle::prelude::*;

#[routine]
async fn challenge(co: Co<Guard>) {
    say(co, "Halt!").await;
    say(co, "Nobody passes this gate after dark.").await;
    match ask(co, "Who goes there?", &["A merchant", "Your doom"]).await {
        0 => {
            say(co, "A merchant with no cart?").await;
            if ask(co, "The toll is ten crowns.", &["Pay", "Refuse"]).await == 0 {
                say(co, "Welcome to town, friend.").await;
                return open_gate(co).await;
            }
            say(co, "Then you will pay in bruises.").await;
        }
        _ => say(co, "That is what the last one said.").await,
    }
    say(co, "Draw your sword!").await;
    if co.repeat_until(async || trade_blows(co).await).await {
        say(co, "Enough! Go through.").await;
        open_gate(co).await;
    } else {
        say(co, "And stay out.").await;
    }
}

/// The scope's label is the line itself, which is how an edited dialogue finds its place again.
async fn say(co: Co<Guard>, line: &str) {
    co.scope(line, async || {
        let seconds = co.run(|guard, _| guard.show(line, &[])).await;
        co.wait(seconds).await;
    })
    .await
}

/// Gives the index of the answer.
async fn ask(co: Co<Guard>, line: &str, choices: &[&str]) -> usize {
    co.scope(line, async || {
        co.run(|guard, _| guard.show(line, choices)).await;
        co.until(|guard, _| guard.answer.is_some()).await;
        co.run(|guard, _| guard.answer.unwrap_or(0)).await
    })
    .await
}

/// One round of the battle. Once it is decided, gives whether the traveller has won.
async fn trade_blows(co: Co<Guard>) -> Option<bool> {
    let is_quick = co.timeout(1.5, async || ask(co, "Ha!", &["Strike"]).await).await.is_some();
    let fighters = co.run(|guard, ctx| (ctx.entity(), guard.traveller.entity())).await;
    let (striker, victim) = if is_quick { (fighters.1, fighters.0) } else { fighters };
    co.run(|guard, ctx| {
        ctx.send(victim, DECREASE, guard.blow);
        ctx.play_sound("assets/sounds/hurt.wav", 0.8);
        guard.show(if is_quick { "Ouch!" } else { "Too slow!" }, &[]);
    })
    .await;
    co.each_frame(0.6, |_, ctx, progress| lean(ctx, striker, 0.6 * (progress - 1.0))).await;
    let is_down = co.run(|_, ctx| health_of(ctx, victim) == 0.0).await;
    if is_down {
        co.each_frame(0.4, |_, ctx, progress| lean(ctx, victim, 1.5 * progress)).await;
    }
    is_down.then_some(is_quick)
}

async fn open_gate(co: Co<Guard>) {
    co.each_frame(1.5, |guard, ctx, progress| {
        if let Some(gate) = ctx.transform_of_mut(guard.gate) {
            gate.rotation = Quat::from_rotation_y(1.4 * progress);
        }
    })
    .await
}

/// Tips a figure backwards.
fn lean(ctx: &mut Ctx, figure: Entity, radians: f32) {
    if let Some(transform) = ctx.transform_of_mut(figure) {
        let (heading, ..) = transform.rotation.to_euler(EulerRot::YXZ);
        transform.rotation = Quat::from_euler(EulerRot::YXZ, heading, radians, 0.0);
    }
}

fn health_of(ctx: &Ctx, figure: impl Into<Entity>) -> f32 {
    ctx.get::<Health>(figure).map_or(0.0, Health::share)
}

/// Stops a traveller at the gate. It only shows the dialogue, which `challenge` tells.
#[behaviour]
pub struct Guard {
    pub traveller: Ref<Health>,
    /// The hinge that it turns to let someone in.
    pub gate: Ref<Transform>,
    /// The seconds that a line stays.
    #[field(default = 2.0, range = 0.1..=10.0)]
    pub line_seconds: f32,
    /// The health that one blow takes.
    #[field(default = 35.0, range = 1.0..=100.0)]
    pub blow: f32,
    dialogue: Task,
    line: String,
    choices: Vec<String>,
    answer: Option<usize>,
}

impl Guard {
    /// Gives the seconds that it takes to read.
    fn show(&mut self, line: &str, choices: &[&str]) -> f32 {
        self.line = line.to_owned();
        self.choices = choices.iter().map(ToString::to_string).collect();
        self.answer = None;
        self.line_seconds
    }
}

impl Behaviour for Guard {
    fn start(&mut self, ctx: &mut Ctx) {
        self.dialogue = ctx.start_coroutine(challenge());
    }

    fn update(&mut self, ctx: &mut Ctx, _dt: f32) {
        let pen = ctx.hud().color(Color::hex(0x4cc9f0));
        pen.at(Anchor::TopLeft, 24.0, 24.0).bar(health_of(ctx, self.traveller));
        let pen = ctx.hud().color(Color::hex(0xff4d6d));
        pen.at(Anchor::TopRight, -24.0, 24.0).bar(health_of(ctx, ctx.entity()));
        ctx.hud().at(Anchor::Bottom, 0.0, -120.0).font_size(32.0).text(&self.line);

        let middle = (self.choices.len() as f32 - 1.0) / 2.0;
        for (index, choice) in self.choices.iter().enumerate() {
            if ctx.hud().at(Anchor::Bottom, (index as f32 - middle) * 220.0, -48.0).button(choice) {
                self.answer = Some(index);
            }
        }
        let again = ctx.hud().at(Anchor::Top, 0.0, 24.0);
        if !ctx.is_running(self.dialogue) && again.button("Start again") {
            ctx.restart_scene();
        }
    }
}
