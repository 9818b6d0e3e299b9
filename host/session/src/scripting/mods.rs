//! `mods/*.lua`: scripts that run beside a game, between its ticks.

use crate::author::Author;
use crate::frontend::Standing;
use crate::lua::{Failed, Interpreter};
use crate::project::FileStamp;
use crate::scripting::source::read_lua;
use crate::scripting::turn::{ScriptHost, Turn};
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
    /// What has ended it.
    error: Standing,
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
        let is_stale = |path: &String, known: &mut Mod| found.get(path) != Some(&known.stamp);
        for (_, mut stale) in self.all.extract_if(.., is_stale) {
            stale.error.retain(&host.frontend().events, |_| false);
        }
        found.retain(|path, _| !self.all.contains_key(path));
        for (path, stamp) in found {
            if !host.is_in_play() {
                return;
            }
            let mut started = Mod { stamp, running: None, error: Standing::default() };
            let outcome = self.start(host, &path, seed, author);
            started.go_on(host, outcome);
            self.all.insert(path, started);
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
        let project = host.options().project.clone();
        host.debugger().follow_saves(&project);
        let interpreter = Interpreter::spawn(&host.options().executable)?;
        let arguments = vec![
            path.into(),
            Value::Text(text),
            Value::Int(seed.cast_signed()),
            Value::Float(self.time),
        ];
        give_turn(host, path, interpreter, author, ("start_mod", arguments))
    }

    /// Has the mod that is due next stop for the debugger, where it waits.
    pub(crate) fn pause_one(&mut self, host: &mut impl ScriptHost) {
        let due = |it: &Mod| it.running.as_ref().and_then(|it| it.1.time).unwrap_or(f64::INFINITY);
        let running = self.all.iter_mut().filter(|it| it.1.running.is_some());
        if let Some((path, it)) = running.min_by(|a, b| due(a.1).total_cmp(&due(b.1)))
            && let Some((interpreter, _)) = it.running.take()
        {
            let outcome =
                give_turn(host, path, interpreter, Author::Mod, ("pause_mod", Vec::new()));
            it.go_on(host, outcome);
        }
    }

    /// Gives a turn to each mod whose time has come, or that waits for one of these messages.
    pub(crate) fn wake(&mut self, host: &mut impl ScriptHost, time: f64, overheard: &[Delivered]) {
        self.time = time;
        let is_due = |(_, alarm): &mut (Interpreter, Alarm)| {
            alarm.time.is_some_and(|due| due <= time)
                || overheard.iter().any(|it| alarm.topics.contains(&it.topic))
        };
        for (path, it) in &mut self.all {
            if let Some((interpreter, _)) = it.running.take_if(is_due).filter(|_| host.is_in_play())
            {
                let arguments = vec![Value::Float(time), serde_json::json!(overheard).into()];
                let outcome =
                    give_turn(host, path, interpreter, Author::Mod, ("resume_mod", arguments));
                it.go_on(host, outcome);
            }
        }
    }
}

impl Mod {
    fn go_on(
        &mut self,
        host: &mut impl ScriptHost,
        outcome: Result<Option<(Interpreter, Alarm)>, String>,
    ) {
        match outcome {
            Ok(running) => self.running = running,
            Err(error) => self.error.replace(&host.frontend().events, Level::Error, [error]),
        }
    }
}

/// `None` if the mod waits for nothing more.
fn give_turn(
    host: &mut impl ScriptHost,
    path: &str,
    mut interpreter: Interpreter,
    author: Author,
    entry: (&str, Vec<Value>),
) -> Result<Option<(Interpreter, Alarm)>, String> {
    let settings = host.debugger().settings();
    if std::mem::replace(&mut interpreter.is_debugged, settings.is_some()) || settings.is_some() {
        // If it has died, so does its turn.
        let _ = Turn::run(
            host,
            &mut interpreter,
            author,
            ("set_debugger", settings.into_iter().collect()),
        );
    }
    host.frontend().running_mod = Some(path.into());
    let outcome = Turn::run(host, &mut interpreter, author, entry).0;
    host.frontend().running_mod = None;
    host.debugger().abandon_hold();
    let error = match outcome {
        _ if !host.is_in_play() => return Ok(None),
        Ok(wishes) => {
            let topics = wishes.entry("topics").and_then(Value::as_list).unwrap_or_default();
            let topics = topics.iter().filter_map(Value::as_str).map(str::to_owned).collect();
            let alarm = Alarm {
                time: wishes.entry("time").and_then(Value::as_f64),
                topics,
                ..Alarm::default()
            };
            return Ok((alarm != Alarm::default()).then_some((interpreter, alarm)));
        }
        Err(Failed::Script(error)) if error.contains(".lua:") => error,
        Err(Failed::Script(cause) | Failed::Lost(cause)) => format!("{path}: {cause}"),
    };
    Err(format!("{error}; the mod is stopped until it is saved"))
}
