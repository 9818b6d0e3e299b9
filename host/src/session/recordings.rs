//! Making, testing and opening recordings. A scout plays them, so the game is not disturbed.

use super::assets::Assets;
use super::engine::Engine;
use super::link::Trouble;
use super::mods::Phase;
use super::reload::Build;
use super::replay::{USUAL_SUSPECTS, play_log};
use super::scout::Scout;
use super::{Command, Envelope, Event, PlayOptions, Reply};
use crate::diagnostic::Level;
use crate::diagnostic::LogLine;
use crate::history::Entry;
use crate::recording::{self, Difference, Outcome, Recording};
use crate::runner::{Answer, Request};
use crate::value::Value;
use crate::world::{Printing, Watch};
use serde::Serialize;
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

/// A recording has a full state every two seconds, or in a long one this many in all.
const MAX_STATES: u64 = 20;
const STATE_SECONDS: f64 = 2.0;

/// What came of testing a recording.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case", tag = "verdict")]
pub enum Verdict {
    /// It plays as recorded.
    Passed {
        /// Its length.
        frames: u64,
    },
    /// It plays otherwise.
    Differs(Difference),
    /// It played otherwise, and that is now what it expects.
    Blessed(Difference),
    /// Two runs of the same code differ from each other.
    NotDeterministic(Difference),
    /// A behaviour faulted.
    Faulted {
        /// The tick.
        frame: u64,
        /// The fault in words.
        message: String,
    },
}

impl Verdict {
    /// The tick to look at, if the recording has failed.
    pub fn failed_at(&self) -> Option<u64> {
        match self {
            Self::Passed { .. } | Self::Blessed(_) => None,
            Self::Differs(difference) | Self::NotDeterministic(difference) => {
                Some(difference.frame)
            }
            Self::Faulted { frame, .. } => Some(*frame),
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Passed { frames } => write!(f, "{frames} ticks as recorded"),
            Self::Differs(difference) => difference.fmt(f),
            Self::Blessed(difference) => write!(f, "accepted that {difference}"),
            Self::NotDeterministic(difference) => {
                write!(
                    f,
                    "the game is not deterministic: between two runs, {difference}; {USUAL_SUSPECTS}"
                )
            }
            Self::Faulted { message, .. } => f.write_str(message),
        }
    }
}

struct Trial {
    recording: Recording,
    build: Build,
    /// The file, and what messages call it.
    path: (PathBuf, String),
}

impl Trial {
    /// Plays it in a fresh runner. The inner error is a fault.
    fn play(&self, scout: &mut Scout) -> Result<Result<Outcome, Verdict>, String> {
        let Recording { origin, frames, log, expected, .. } = &self.recording;
        let step = ((STATE_SECONDS * origin.tick_rate) as u64).max(frames.div_ceil(MAX_STATES));
        let mut stops: Vec<u64> = expected.state_frames().filter(|frame| frame < frames).collect();
        if expected.state_frames().next().is_none() {
            stops.extend((step..*frames).step_by(step as usize));
        }
        let mut play = || {
            scout.open(&self.build, None)?;
            scout.ask(&Request::Create(origin.genesis(None)))?;
            let watch = Watch { printing: Printing::Always, ..Watch::default() };
            let (mut outcome, mut from, mut log): (_, _, &[Entry]) = (Outcome::default(), 0, log);
            for &to in stops.iter().chain([frames]) {
                let due = log.split_off(..log.partition_point(|entry| entry.frame < to));
                let notes =
                    play_log(&mut |it| scout.ask(it), (from, to), due.unwrap_or_default(), &watch)?;
                let Answer::Entities(entities) = scout.ask(&Request::Inspect(None))? else {
                    return Err(Trouble::garbled());
                };
                outcome.add(&self.build.schema, &notes.prints, to, &entities);
                from = to;
            }
            Ok(outcome)
        };
        match play() {
            Ok(outcome) => Ok(Ok(outcome)),
            Err(Trouble::Wrecked(wreck)) => {
                let frame = wreck.finished_frame + 1;
                Ok(Err(Verdict::Faulted { frame, message: scout.explain(Trouble::Wrecked(wreck)) }))
            }
            Err(trouble) => Err(format!("{}: {}", self.path.1, scout.explain(trouble))),
        }
    }

    /// With `blesses`, an outcome that two runs agree on becomes the expected one.
    fn judge(&mut self, scout: &mut Scout, blesses: bool) -> Result<Verdict, String> {
        let passed = Verdict::Passed { frames: self.recording.frames };
        let outcome = match self.play(scout)? {
            Ok(outcome) => outcome,
            Err(fault) => return Ok(fault),
        };
        let difference = self.recording.expected.difference(&outcome, &self.build.schema);
        if difference.is_none() && !blesses {
            return Ok(passed);
        }
        match self.play(scout)?.map(|again| outcome.difference(&again, &self.build.schema)) {
            Ok(None) => {}
            Ok(Some(between_runs)) => return Ok(Verdict::NotDeterministic(between_runs)),
            Err(fault) => return Ok(fault),
        }
        if blesses {
            self.recording.expected = outcome;
            self.recording.write(&self.path.0, &self.path.1)?;
        }
        Ok(difference.map_or(passed, if blesses { Verdict::Blessed } else { Verdict::Differs }))
    }
}

impl Engine {
    /// Answers a `Record` or `TestRecording` from a scout's thread.
    pub(super) fn answer_later(&mut self, Envelope { command, reply, .. }: Envelope) {
        let (trial, blesses, is_new) = match command {
            Command::Record { name, overwrite } => (self.record(&name, overwrite), true, true),
            Command::TestRecording { path, bless } => (self.read_recording(&path), bless, false),
            _ => unreachable!("no other command is answered later"),
        };
        let mut trial = match trial {
            Ok(trial) => trial,
            Err(reason) => return reply(Err(reason)),
        };
        let texts = trial.recording.texts();
        let errand = Scout::send(self.runner_options(), texts.all(), move |scout| {
            reply(trial.judge(scout, blesses).and_then(|verdict| match verdict.failed_at() {
                Some(_) if is_new => Err(format!("{} is not written: {verdict}", trial.path.1)),
                None if is_new => Ok(Reply::Value(Value::Text(trial.path.1))),
                _ => Ok(Reply::Verdict(verdict.into())),
            }));
        });
        self.errands.retain(|errand| !errand.is_done());
        self.errands.push(errand);
    }

    fn record(&mut self, name: &str, overwrite: bool) -> Result<Trial, String> {
        let name = recording::path_of(name)?;
        let play = self
            .play
            .as_ref()
            .filter(|play| play.frame > 0)
            .ok_or("there is nothing to record: play first")?;
        let log = play
            .history
            .whole_log()
            .ok_or("this play's input has outgrown `history-budget-mib`")?;
        let log = log.filter(|entry| entry.frame < play.frame).cloned().collect();
        let trial = self.trial(
            Recording::new(play.origin.clone(), play.frame, &play.assets.texts, log)?,
            &name,
        )?;
        if trial.path.0.exists() && !overwrite {
            return Err(format!("{name} exists already: choose another name"));
        }
        if play
            .history
            .segments()
            .any(|segment| segment.frame < play.frame && segment.build != trial.build)
        {
            self.link.log(
                Level::Info,
                format!(
                    "The code changed during this play, so {name} replays all of it with the newest"
                ),
            );
        }
        Ok(trial)
    }

    fn read_recording(&self, name: &str) -> Result<Trial, String> {
        let recording = Recording::read(&self.options.project.root().join(name), name);
        self.trial(recording.map_err(|problem| problem.to_string())?, name)
    }

    fn trial(&self, recording: Recording, name: &str) -> Result<Trial, String> {
        let build =
            self.builds.current.clone().ok_or("there is nothing to play until a build succeeds")?;
        Ok(Trial {
            recording,
            build,
            path: (self.options.project.root().join(name), name.to_owned()),
        })
    }

    /// Has a scout find the tick to open a recording at, and then ask again with that.
    pub(super) fn open_recording_later(&mut self, path: String, envelope: Envelope) {
        let mut trial = match self.recording_to_open(&path) {
            Ok(trial) => trial,
            Err(reason) => return (envelope.reply)(Err(reason)),
        };
        let (texts, listener) = (trial.recording.texts(), Arc::clone(&self.link.listener));
        let second_thoughts = self.second_thoughts.0.clone();
        self.opening = Some(Scout::send(self.runner_options(), texts.all(), move |scout| {
            let verdict = match trial.judge(scout, false) {
                Ok(verdict) => verdict,
                Err(reason) => return (envelope.reply)(Err(reason)),
            };
            let level = if verdict.failed_at().is_some() { Level::Warning } else { Level::Info };
            let message = format!("{path}: {verdict}");
            listener(Event::Log(LogLine::new(level, message)));
            let frame = verdict.failed_at().or(Some(trial.recording.frames));
            let command = Command::OpenRecording { path, frame };
            // Nobody listens once the session has ended.
            let _ = second_thoughts.send(Envelope { command, ..envelope });
        }));
    }

    fn recording_to_open(&self, name: &str) -> Result<Trial, String> {
        if self.play.is_some() {
            return Err("stop the game before opening a recording".into());
        }
        self.read_recording(name)
    }

    /// Plays a recording up to `frame`, and pauses. The rest of it is a replay.
    pub(super) fn open_recording(&mut self, name: &str, frame: u64) -> Result<(), Trouble> {
        let recording = self.recording_to_open(name)?.recording;
        let options = PlayOptions { paused: true, ..PlayOptions::default() };
        self.create_world(
            recording.origin.clone(),
            None,
            Assets::recorded(recording.texts()),
            &options,
        )?;
        let play = self.playing()?;
        (play.needs_begin, play.mods.phase) = (false, Phase::Recorded);
        play.learn_from(&recording.log);
        (play.rewind.script, play.rewind.script_end) = (recording.log.into(), recording.frames);
        self.or_pause(|engine| {
            engine.tell_playback()?;
            engine.follow_script(false)
        });
        if self.playing()?.fault.is_none() {
            self.step(frame.min(recording.frames))?;
        }
        Ok(())
    }
}
