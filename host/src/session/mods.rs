//! `mods/*.lua`: scripts that run beside a game, between its ticks.
//!
//! They are outside the checkpoint. What they do is in the tick log, so a seek needs no Lua; a game
//! that goes on from the past starts them again.

use super::engine::Engine;
use super::link::Trouble;
use super::scripting::Author;
use crate::diagnostic::Level;
use crate::lua::{Failed, Interpreter};
use crate::presentation::Delivered;
use crate::project::FileStamp;
use crate::runner::{Answer, Request};
use crate::value::Value;
use crate::world::Alarm;
use std::collections::BTreeMap;

const MAX_MODS: usize = 64;

#[derive(Default)]
pub(super) struct Mods {
    /// By path. One that has ended stays, so that it runs again only when it is saved.
    all: BTreeMap<String, Mod>,
    /// The game time.
    pub time: f64,
    pub phase: Phase,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Phase {
    #[default]
    Running,
    /// None may run, because a recording holds what they did.
    Recorded,
    /// The game goes on from the past, and they start again just before its next tick.
    RestartDue,
    Restarting,
}

struct Mod {
    stamp: Option<FileStamp>,
    running: Option<(Interpreter, Alarm)>,
}

impl Mods {
    /// Ends them all, until the next tick.
    pub(super) fn restart(&mut self) {
        *self = Self { phase: Phase::RestartDue, ..Self::default() };
    }

    /// When the game must stop for any of them.
    pub(super) fn alarm(&self) -> Alarm {
        let alarms = || self.all.values().filter_map(|it| Some(&it.running.as_ref()?.1));
        Alarm {
            time: alarms().filter_map(|alarm| alarm.time).reduce(f64::min),
            topics: alarms().flat_map(|alarm| alarm.topics.clone()).collect(),
        }
    }
}

impl Engine {
    /// Starts the mods that are new or saved, and ends those that are gone.
    pub(super) fn follow_mods(&mut self) {
        let project = &self.options.project;
        let is_ready = |play: &&mut super::play::Play| {
            !play.needs_begin
                && play.fault.is_none()
                && play.rewind.past.is_none()
                && matches!(play.mods.phase, Phase::Running | Phase::Restarting)
        };
        let Some(play) = self.play.as_mut().filter(is_ready).filter(|_| self.author != Author::Mod)
        else {
            return;
        };
        // What is in its folders is for `include`.
        let is_mod = |path: &std::path::PathBuf| {
            path.extension().is_some_and(|it| it == "lua")
                && path.parent().is_some_and(|it| it == project.root().join("mods"))
        };
        let found = project
            .files_in("mods")
            .filter(is_mod)
            .map(|path| (project.display(&path), FileStamp::of(&path)));
        let mut found: BTreeMap<String, Option<FileStamp>> = found.collect();
        play.mods.all.retain(|path, known| found.get(path) == Some(&known.stamp));
        found.retain(|path, _| !play.mods.all.contains_key(path));
        let (seed, time) = (play.origin.seed.cast_signed(), play.mods.time);
        for (path, stamp) in found {
            let count = self
                .play
                .as_ref()
                .map_or(0, |play| play.mods.all.values().filter(|it| it.running.is_some()).count());
            let has_room = if count < MAX_MODS {
                Ok(())
            } else {
                Err(format!("{path}: at most {MAX_MODS} mods run at once"))
            };
            let started = has_room.and_then(|()| {
                Ok((self.read_lua(&path)?, Interpreter::spawn(&self.options.executable)?))
            });
            let running = started
                .map_err(|reason| self.link.log(Level::Error, reason))
                .ok()
                .and_then(|(text, interpreter)| {
                    let arguments = vec![
                        path.as_str().into(),
                        Value::Text(text),
                        Value::Int(seed),
                        Value::Float(time),
                    ];
                    self.give_turn(&path, interpreter, ("start_mod", arguments))
                });
            let Some(play) = &mut self.play else { return };
            play.mods.all.insert(path, Mod { stamp, running });
        }
    }

    pub(super) fn restart_mods_if_due(&mut self) -> Result<(), Trouble> {
        if self.playing()?.mods.phase != Phase::RestartDue {
            return Ok(());
        }
        let Answer::Time(time) = self.ask(&Request::Time)? else { return Err(Trouble::garbled()) };
        self.playing()?.mods = Mods { time, phase: Phase::Restarting, all: BTreeMap::new() };
        self.follow_mods();
        self.playing()?.mods.phase = Phase::Running;
        Ok(())
    }

    /// Gives a turn to each mod whose time has come, or that waits for one of these messages.
    pub(super) fn wake_mods(&mut self, overheard: &[Delivered]) {
        let paths: Vec<String> =
            self.play.iter().flat_map(|play| play.mods.all.keys().cloned()).collect();
        for path in paths {
            let Some(Mods { all, time, .. }) = self.play.as_mut().map(|play| &mut play.mods) else {
                return;
            };
            let Some((interpreter, alarm)) = all.get_mut(&path).and_then(|it| it.running.take())
            else {
                continue;
            };
            let is_due = alarm.time.is_some_and(|due| due <= *time)
                || overheard.iter().any(|it| alarm.topics.contains(&it.topic));
            let arguments = vec![
                Value::Float(*time),
                if is_due { serde_json::json!(overheard).into() } else { Value::Null },
            ];
            let running = if is_due {
                self.give_turn(&path, interpreter, ("resume_mod", arguments))
            } else {
                Some((interpreter, alarm))
            };
            if let Some(known) = self.play.as_mut().and_then(|play| play.mods.all.get_mut(&path)) {
                known.running = running;
            }
        }
    }

    /// `None` if the mod has ended, or waits for nothing more.
    fn give_turn(
        &mut self,
        path: &str,
        mut interpreter: Interpreter,
        entry: (&str, Vec<Value>),
    ) -> Option<(Interpreter, Alarm)> {
        let error = match self.run_lua(&mut interpreter, Author::Mod, entry).0 {
            Ok(wishes) => {
                let topics = wishes.entry("topics").and_then(Value::as_list).unwrap_or_default();
                let topics = topics.iter().filter_map(Value::as_str).map(str::to_owned).collect();
                let alarm = Alarm { time: wishes.entry("time").and_then(Value::as_f64), topics };
                return (alarm != Alarm::default()).then_some((interpreter, alarm));
            }
            Err(Failed::Script(error)) if error.contains(".lua:") => error,
            Err(Failed::Script(cause) | Failed::Lost(cause)) => format!("{path}: {cause}"),
        };
        self.link.log(Level::Error, format!("{error}; the mod is stopped until it is saved"));
        None
    }
}
