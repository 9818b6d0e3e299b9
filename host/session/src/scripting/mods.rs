//! `mods/*.lua`: scripts that run beside a game, between its ticks.

use crate::author::Author;
use crate::lua::{Failed, Interpreter};
use crate::project::FileStamp;
use crate::scripting::turn::{ScriptHost, Turn, read_lua};
use rekindle_model::diagnostic::Level;
use rekindle_model::presentation::Delivered;
use rekindle_model::value::Value;
use rekindle_world::Alarm;
use std::collections::BTreeMap;
use std::path::PathBuf;

const MAX_MODS: usize = 64;

#[derive(Default)]
pub(crate) struct Mods {
    /// By path. One that has ended stays, so that it runs again only when it is saved.
    all: BTreeMap<String, Mod>,
    /// The game time.
    time: f64,
}

struct Mod {
    stamp: Option<FileStamp>,
    running: Option<(Interpreter, Alarm)>,
}

impl Mods {
    /// None is running yet, in a game that has come to this time.
    pub(crate) fn at(time: f64) -> Self {
        Self { all: BTreeMap::new(), time }
    }

    /// When the game must stop for any of them.
    pub(crate) fn alarm(&self) -> Alarm {
        let alarms = || self.all.values().filter_map(|it| Some(&it.running.as_ref()?.1));
        Alarm {
            time: alarms().filter_map(|alarm| alarm.time).reduce(f64::min),
            topics: alarms().flat_map(|alarm| alarm.topics.clone()).collect(),
            ..Alarm::default()
        }
    }

    /// Starts the mods that are new or saved, and ends those that are gone.
    pub(crate) fn follow_files(&mut self, host: &mut impl ScriptHost, seed: u64, author: Author) {
        let project = host.options().project.clone();
        // What is in its folders is for `include`.
        let is_mod = |path: &PathBuf| {
            path.extension().is_some_and(|it| it == "lua")
                && path.parent().is_some_and(|it| it == project.root().join("mods"))
        };
        let found = project.files_in("mods").filter(is_mod);
        let mut found: BTreeMap<String, Option<FileStamp>> =
            found.map(|path| (project.display(&path), FileStamp::of(&path))).collect();
        self.all.retain(|path, known| found.get(path) == Some(&known.stamp));
        found.retain(|path, _| !self.all.contains_key(path));
        for (path, stamp) in found {
            if !host.is_in_play() {
                return;
            }
            let running = self.start(host, &path, seed, author).unwrap_or_else(|reason| {
                host.frontend().events.log(Level::Error, reason);
                None
            });
            self.all.insert(path, Mod { stamp, running });
        }
    }

    fn start(
        &self,
        host: &mut impl ScriptHost,
        path: &str,
        seed: u64,
        author: Author,
    ) -> Result<Option<(Interpreter, Alarm)>, String> {
        if self.all.values().filter(|it| it.running.is_some()).count() >= MAX_MODS {
            return Err(format!("{path}: at most {MAX_MODS} mods run at once"));
        }
        let text = read_lua(&host.options().project, path)?;
        let interpreter = Interpreter::spawn(&host.options().executable)?;
        let arguments = vec![
            path.into(),
            Value::Text(text),
            Value::Int(seed.cast_signed()),
            Value::Float(self.time),
        ];
        Ok(give_turn(host, path, interpreter, author, ("start_mod", arguments)))
    }

    /// Gives a turn to each mod whose time has come, or that waits for one of these messages.
    pub(crate) fn wake(&mut self, host: &mut impl ScriptHost, time: f64, overheard: &[Delivered]) {
        self.time = time;
        let is_due = |(_, alarm): &mut (Interpreter, Alarm)| {
            alarm.time.is_some_and(|due| due <= time)
                || overheard.iter().any(|it| alarm.topics.contains(&it.topic))
        };
        for (path, Mod { running, .. }) in &mut self.all {
            if let Some((interpreter, _)) = running.take_if(is_due).filter(|_| host.is_in_play()) {
                let arguments = vec![Value::Float(time), serde_json::json!(overheard).into()];
                *running =
                    give_turn(host, path, interpreter, Author::Mod, ("resume_mod", arguments));
            }
        }
    }
}

/// `None` if the mod has ended, or waits for nothing more.
fn give_turn(
    host: &mut impl ScriptHost,
    path: &str,
    mut interpreter: Interpreter,
    author: Author,
    entry: (&str, Vec<Value>),
) -> Option<(Interpreter, Alarm)> {
    let error = match Turn::run(host, &mut interpreter, author, entry).0 {
        Ok(wishes) => {
            let topics = wishes.entry("topics").and_then(Value::as_list).unwrap_or_default();
            let topics = topics.iter().filter_map(Value::as_str).map(str::to_owned).collect();
            let alarm = Alarm {
                time: wishes.entry("time").and_then(Value::as_f64),
                topics,
                ..Alarm::default()
            };
            return (alarm != Alarm::default()).then_some((interpreter, alarm));
        }
        Err(Failed::Script(error)) if error.contains(".lua:") => error,
        Err(Failed::Script(cause) | Failed::Lost(cause)) => format!("{path}: {cause}"),
    };
    host.frontend()
        .events
        .log(Level::Error, format!("{error}; the mod is stopped until it is saved"));
    None
}
