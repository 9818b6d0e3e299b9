use crate::commands::{Commands, Signature};
use crate::cursor::Cursor;
use crate::parse::parse;
use crate::script::{Dice, Script};
use rekindle::prelude::*;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

/// A script as it plays. It is plain data: in a behaviour's private field, it survives a reload or
/// a restore in the middle of a wave.
#[derive(Field, Debug, Default)]
pub struct Waves {
    /// The last text that had no error.
    good_text: String,
    /// What `good_text` says. A reload drops it, and it is read again.
    #[field(skip)]
    script: Option<Script>,
    /// A hash of what the file was last read with, and of the file.
    last_read: u64,
    cursor: Cursor,
    problem: Option<String>,
    is_halted: bool,
}

impl Waves {
    /// Follows `file`, and runs the commands that are due in this tick. Each takes `interval`
    /// seconds; at 0, all up to the next `wait` run at once. To hold the script, do not call this.
    pub fn update(
        &mut self,
        ctx: &mut Ctx,
        file: Asset<Text>,
        interval: f32,
        mut commands: Commands<'_>,
    ) {
        let dice = |low, high| ctx.rng().range(low..=high);
        let signatures = &commands.signatures;
        let reading = (file, ctx.revision(file), signatures, interval.to_bits());
        let reading = BuildHasherDefault::<DefaultHasher>::new().hash_one(reading);
        let is_stale = std::mem::replace(&mut self.last_read, reading) != reading;
        if is_stale || self.script.is_none() {
            self.script = parse(&self.good_text, signatures).ok();
        }
        if is_stale && let Some(text) = ctx.text(file) {
            self.read(file, text, signatures, &dice);
        }

        let Some(script) = self.script.as_ref().filter(|_| !self.is_halted && ctx.dt() > 0.0)
        else {
            return;
        };
        // A script that never waits must not use up waves and laps on its way to the error.
        let mut cursor = self.cursor.clone();
        match cursor.advance(script, interval, ctx.dt(), &dice) {
            Ok(calls) => {
                self.cursor = cursor;
                for (command, arguments) in calls {
                    commands.actions[command](ctx, &arguments);
                }
            }
            Err(error) => {
                self.is_halted = true;
                self.report(format!("{}:{error}", file.path()));
            }
        }
    }

    /// The number of the wave that is playing, or 0 before the first.
    pub fn number(&self) -> u32 {
        self.cursor.wave.unwrap_or(0)
    }

    /// How often the script has wrapped round to its first wave.
    pub fn laps(&self) -> u32 {
        self.cursor.laps
    }

    /// What is wrong with the file, as `file:line:column: cause`. It has been logged too.
    pub fn problem(&self) -> Option<&str> {
        self.problem.as_deref()
    }

    fn read(&mut self, file: Asset<Text>, text: &str, commands: &[Signature], dice: Dice<'_>) {
        match parse(text, commands) {
            Ok(script) => {
                self.cursor.carry_over(self.script.as_ref(), &script, dice);
                text.clone_into(&mut self.good_text);
                (self.script, self.problem, self.is_halted) = (Some(script), None, false);
            }
            Err(error) => self.report(format!("{}:{error}", file.path())),
        }
    }

    fn report(&mut self, problem: String) {
        error!("{problem}");
        self.problem = Some(problem);
    }
}
