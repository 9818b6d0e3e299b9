//! How far a script has got, and how that carries over to an edited one.

use crate::commands::{Arguments, Value};
use crate::error::Error;
use crate::script::{Argument, Dice, Number, Script, Step, Wave};
use rekindle::Field;

const MAX_STEPS_PER_TICK: usize = 10_000;
/// `0.2f32` is a little more than twelve ticks at 60 Hz, and must not take thirteen.
const SLACK_SECONDS: f64 = 1e-4;

#[derive(Field, Clone, Debug, Default, PartialEq)]
pub(crate) struct Cursor {
    /// The number of the wave that is playing.
    pub wave: Option<u32>,
    /// How often the script has wrapped round.
    pub laps: u32,
    /// The index of the wave's next step.
    next: usize,
    /// The loops around that step, from the outermost.
    loops: Vec<OpenLoop>,
    /// The seconds that the last step takes.
    pause: f64,
    /// The seconds since it was due.
    waited: f64,
}

#[derive(Field, Clone, Debug, PartialEq)]
struct OpenLoop {
    body: usize,
    done: u32,
    rounds: u32,
}

impl Cursor {
    /// Lets `dt` seconds pass, and gives the commands that fall due.
    pub(crate) fn advance(
        &mut self,
        script: &Script,
        interval: f32,
        dt: f32,
        dice: Dice<'_>,
    ) -> Result<Vec<(usize, Arguments)>, Error> {
        let (mut calls, mut steps_left) = (Vec::new(), MAX_STEPS_PER_TICK);
        // A step is never more than a tick late, so nothing comes in a rush.
        self.waited = self.waited.min(self.pause + f64::from(dt));
        while self.waited + SLACK_SECONDS >= self.pause {
            let wave = self.wave.and_then(|number| script.wave(number));
            let wave = wave.filter(|it| self.next < it.steps.len());
            let wave = wave.unwrap_or_else(|| self.begin_next_wave(script));
            steps_left = steps_left.checked_sub(1).ok_or_else(|| self.never_waits(wave))?;
            let Some(step) = wave.steps.get(self.next) else { continue };
            self.next += 1;
            match step {
                Step::Call(command, arguments) => {
                    calls.push((*command, draw(arguments, dice)));
                    self.pause_for(interval);
                }
                Step::Wait(seconds) => {
                    self.pause_for(seconds.draw(dice));
                    break;
                }
                Step::Loop(count) => match count.draw_count(dice) {
                    0 => self.next = wave.after_loop(self.next - 1),
                    rounds => self.loops.push(OpenLoop { body: self.next, done: 0, rounds }),
                },
                Step::Again => self.end_round(),
            }
        }
        self.waited += f64::from(dt);
        Ok(calls)
    }

    fn pause_for(&mut self, seconds: f32) {
        self.waited -= self.pause;
        // `max` turns a NaN into 0.
        self.pause = seconds.max(0.0).into();
    }

    fn end_round(&mut self) {
        let Some(open) = self.loops.pop() else { return };
        if open.done + 1 < open.rounds {
            self.next = open.body;
            self.loops.push(OpenLoop { done: open.done + 1, ..open });
        }
    }

    fn begin_next_wave<'a>(&mut self, script: &'a Script) -> &'a Wave {
        let later = self.wave.and_then(|number| script.wave_after(number));
        self.laps += u32::from(self.wave.is_some() && later.is_none());
        let wave = later.unwrap_or(&script.waves[0]);
        (self.wave, self.next, self.loops) = (Some(wave.number), 0, Vec::new());
        wave
    }

    fn never_waits(&self, wave: &Wave) -> Error {
        let head = self.loops.first().and_then(|open| wave.places.get(open.body.checked_sub(1)?));
        let cause = format!("{MAX_STEPS_PER_TICK} steps ran in one tick: add a `wait` here");
        head.unwrap_or(&wave.place).error(cause)
    }

    /// Moves to the same place in an edited script. If the wave is gone, the next one begins.
    pub(crate) fn carry_over(&mut self, old: Option<&Script>, new: &Script, dice: Dice<'_>) {
        let waves = self.wave.and_then(|number| old?.wave(number).zip(new.wave(number)));
        let Some((old, new)) = waves else {
            // What was read under other commands cannot be compared, so its wave starts again.
            (self.next, self.loops, self.pause, self.waited) = Default::default();
            return;
        };
        let next = align(&old.steps, &new.steps, self.next);

        // Someone who corrects `wait(100)` should not have to sit it out.
        if let (Some(Step::Wait(before)), Some(Step::Wait(now))) =
            (old.steps.iter().take(self.next).next_back(), new.steps[..next].last())
            && before != now
        {
            self.pause = now.draw(dice).into();
        }

        let mut open = old.loops_around(self.next).into_iter().zip(&self.loops);
        let reopen = |(head, count): (usize, &Number)| match open.next() {
            Some(((_, before), open)) if before == count => OpenLoop { body: head + 1, ..*open },
            edited => OpenLoop {
                body: head + 1,
                done: edited.map_or(0, |(_, open)| open.done),
                rounds: count.draw_count(dice),
            },
        };
        self.loops = new.loops_around(next).into_iter().map(reopen).collect();
        self.next = next;
    }
}

fn draw(arguments: &[Argument], dice: Dice<'_>) -> Arguments {
    let value = |argument: &Argument| match argument {
        Argument::Number(number) => Value::Number(number.draw(dice)),
        Argument::Text(text) => Value::Text(text.clone()),
    };
    Arguments(arguments.iter().map(value).collect())
}

/// Where the gap before `old[next]` is in `new`.
fn align(old: &[Step], new: &[Step], next: usize) -> usize {
    let next = next.min(old.len());
    let (done, ahead) = old.split_at(next);
    if new.starts_with(done) {
        return next;
    }
    if new.ends_with(ahead) {
        return new.len() - ahead.len();
    }
    // There are edits on both sides: go by the last step, or else the next, if it is still there.
    let twin_of = |index: usize| {
        let twins = new.iter().enumerate().filter(|(_, step)| **step == old[index]);
        let earlier = old[..index].iter().filter(|step| **step == old[index]).count();
        twins.map(|(index, _)| index).nth(earlier)
    };
    twin_of(next - 1).map(|last| last + 1).or_else(|| twin_of(next)).unwrap_or(next.min(new.len()))
}
