use crate::note;
use rekindle::prelude::*;
use rekindle::{Address, Routine};
use rekindle_waves::{Arguments, Commands, Parameter, Waves};

const PING: Topic<u32> = Topic::new("ping");
const DONE: Topic = Topic::new("done");

#[behaviour]
pub struct Story {
    heard: Vec<u32>,
    lines: Vec<String>,
    endless: Task,
    waves: Waves,
}

#[routine(was = "tale")]
async fn tell(co: Co<Story>, first: u32) {
    let count = co.run(|_, _| first + 1).await;
    co.wait(0.03).await;
    co.until(|story, _| story.heard.len() >= 4).await;
    co.each_frame(0.03, |story, _, done| story.lines.push(format!("{done:.1}"))).await;
    let late =
        co.scope("waiting", async || co.timeout(0.03, async || co.message(DONE).await).await).await;
    co.run(|_, ctx| ctx.notify(DONE, ())).await;
    let winner = co.race(async || co.wait(9.0).await, async || co.message(DONE).await).await;
    let last = co.repeat_until(async || co.run(|_, _| Some(count)).await).await;
    co.run(|story, ctx| {
        assert!(late.is_none() && matches!(winner, Winner::Second(())) && last == 5);
        let other = ctx.start_coroutine(idle());
        ctx.cancel(other);
        assert!(ctx.is_running(story.endless) && !ctx.is_running(other));
        note(ctx, "story");
    })
    .await;
}

#[routine]
async fn idle(co: Co<Story>) {
    co.repeat(async || co.wait(1.0).await).await;
}

impl Behaviour for Story {
    fn start(&mut self, ctx: &mut Ctx) {
        let routine: Routine<Story> = tell(4);
        self.endless = ctx.start_coroutine(idle());
        ctx.start_coroutine(routine);
        ctx.send(ctx.entity(), PING, 1);
        ctx.send(Address::from("inn"), PING, 2);
        ctx.notify(PING, 3);
        ctx.broadcast(PING, 4);
    }

    fn subscribe(&self, subscriptions: &mut Subscriptions) {
        subscriptions.to(PING).at("inn", PING);
    }

    fn message(&mut self, ctx: &mut Ctx, message: &Message) {
        assert!(message.is(PING) && [ctx.entity(), Entity::NONE].contains(&message.sender()));
        self.heard.extend(message.read(PING));
    }

    fn update(&mut self, ctx: &mut Ctx, _dt: f32) {
        let parameters = [Parameter::Number, Parameter::one_of(["Red", "Blue"]), Parameter::Text];
        let commands = Commands::new().with("spawn enemy", parameters, |_, it: &Arguments| {
            self.lines.push(format!("{} {} {}", it.number(0), it.text(1), it.text(2)));
        });
        self.waves.update(ctx, "assets/level.waves".into(), 0.125, commands);
        assert!(self.waves.problem().is_none() && self.waves.number() <= 2);
        if self.waves.laps() > 0 {
            note(ctx, "waves");
        }
    }
}
