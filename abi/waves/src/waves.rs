use crate::commands::{Commands, Parameter, Signature};
use crate::cursor::Cursor;
use crate::parse::parse;
use crate::script::{Dice, Script};
use rekindle::prelude::*;

/// A script as it plays. It is plain data: in a behaviour's private field, it survives a reload or
/// a restore in the middle of a wave.
// Users' recordings hold these fields and the cursor's, so what they mean must stay as it is.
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
        let reading = fingerprint(file, ctx.revision(file), signatures, interval);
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

/// FNV-1a. The hashers of std may change with the compiler, which would spoil recordings.
fn fingerprint(file: Asset<Text>, revision: u64, commands: &[Signature], interval: f32) -> u64 {
    let mut hash: u64 = 0xcbf2_9ce4_8422_2325;
    let mut add = |bytes: &[u8]| {
        for &byte in bytes.iter().chain(&[0xff]) {
            hash = (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
        }
    };
    add(file.path().as_bytes());
    add(&revision.to_le_bytes());
    add(&interval.to_le_bytes());
    for command in commands {
        add(command.name.as_bytes());
        for parameter in &command.parameters {
            match parameter {
                Parameter::Number => add(&[1]),
                Parameter::Text => add(&[2]),
                Parameter::Word(words) => {
                    words.iter().for_each(|word| add(word.as_bytes()));
                    add(&[3]);
                }
            }
        }
    }
    hash
}
