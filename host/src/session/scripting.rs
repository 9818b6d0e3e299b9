//! The console's Lua, and what any Lua may ask of the session.

use super::engine::Engine;
use super::{Command, Reply, rpc};
use crate::diagnostic::Level;
use crate::diagnostic::shortened;
use crate::lua::{Failed, Interpreter};
use crate::text_file::read_text;
use crate::value::Value;
use serde::Serialize;
use std::path::{Component, Path};
use std::time::{Duration, Instant};

/// The protocol's methods that any script may call. None of them writes a file.
const FOR_ALL: [&str; 16] = [
    "status",
    "find",
    "describe",
    "viewpoint",
    "get",
    "set",
    "attach",
    "detach",
    "enable",
    "rename",
    "create",
    "place_prefab",
    "delete",
    "reparent",
    "send",
    "pause",
];
/// Those that only the console may, since a mod runs in the midst of them.
const FOR_CONSOLE: [&str; 5] = ["play", "resume", "stop", "step", "seek"];
const MAX_PRINTED_LINES: usize = 1000;
const MAX_LINE_CHARS: usize = 4096;

/// What came of a chunk of Lua.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Evaluation {
    /// Its first result.
    pub value: Value,
    /// All its results in words; empty if there are none.
    pub text: String,
    /// The lines that it printed, which the log has too.
    pub printed: Vec<String>,
    /// What ended it early, with its place.
    pub error: Option<String>,
}

/// One run of a chunk, or one turn of a mod.
struct Turn {
    began: Instant,
    printed: Vec<String>,
    /// Whether the user has stopped the game, so that the rest must not reach the document.
    is_cut_short: bool,
}

/// Whose commands the session is carrying out.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Author {
    #[default]
    User,
    /// A chunk at the console. All its edits are one undo step, under this gesture.
    Chunk(u64),
    Mod,
}

impl Author {
    pub(super) fn gesture(self) -> Option<u64> {
        if let Self::Chunk(gesture) = self { Some(gesture) } else { None }
    }
}

#[derive(Default)]
pub(super) struct Console {
    /// Absent until it is first used.
    interpreter: Option<Interpreter>,
    chunk_count: u64,
}

impl Engine {
    pub(super) fn eval(&mut self, code: &str) -> Evaluation {
        let (outcome, printed) = self.enter_console("eval", code);
        let part = |key: &str| outcome.as_ref().ok()?.entry(key);
        Evaluation {
            value: part("value").cloned().unwrap_or(Value::Null),
            text: shortened(
                part("text").and_then(Value::as_str).unwrap_or_default(),
                MAX_LINE_CHARS,
            ),
            printed,
            error: outcome.err(),
        }
    }

    pub(super) fn complete(&mut self, text: &str) -> Result<Value, String> {
        self.enter_console("complete", text).0
    }

    fn enter_console(
        &mut self,
        function: &str,
        text: &str,
    ) -> (Result<Value, String>, Vec<String>) {
        let spawn = || Interpreter::spawn(&self.options.executable);
        let mut interpreter = match self.console.interpreter.take().map_or_else(spawn, Ok) {
            Ok(interpreter) => interpreter,
            Err(reason) => return (Err(reason), Vec::new()),
        };
        // Far from the numbers of drags, which are times.
        self.console.chunk_count += 1;
        let author = Author::Chunk(u64::MAX - self.console.chunk_count);
        let (outcome, printed) =
            self.run_lua(&mut interpreter, author, (function, vec![text.into()]));
        if !matches!(outcome, Err(Failed::Lost(_))) {
            self.console.interpreter = Some(interpreter);
        }
        let in_words = |failed: Failed| match failed {
            Failed::Script(error) => error,
            Failed::Lost(cause) => format!("console: {cause}, so Lua starts afresh"),
        };
        (outcome.map_err(in_words), printed)
    }

    /// Also returns the lines that it printed.
    pub(super) fn run_lua(
        &mut self,
        interpreter: &mut Interpreter,
        author: Author,
        entry: (&str, Vec<Value>),
    ) -> (Result<Value, Failed>, Vec<String>) {
        let outer = std::mem::replace(&mut self.author, author);
        let mut turn = Turn { began: Instant::now(), printed: Vec::new(), is_cut_short: false };
        let outer_began = self.link.script_began;
        self.link.script_began.get_or_insert(turn.began);
        let limit = Duration::from_secs_f64(self.settings.hang_limit);
        let outcome = interpreter
            .enter(entry, limit, |method, params| self.serve_lua(method, &params, &mut turn));
        (self.author, self.link.script_began) = (outer, outer_began);
        (outcome, turn.printed)
    }

    fn serve_lua(
        &mut self,
        method: &str,
        params: &Value,
        turn: &mut Turn,
    ) -> Result<Value, String> {
        let printed = &mut turn.printed;
        let text = |key: &str| {
            params.entry(key).and_then(Value::as_str).ok_or(format!("`{key}` must be a string"))
        };
        match method {
            "nothing" => {}
            "print" | "report" if printed.len() < MAX_PRINTED_LINES => {
                let level = if method == "print" { Level::Info } else { Level::Error };
                self.link.log(level, &*printed.push_mut(shortened(text("text")?, MAX_LINE_CHARS)));
                if printed.len() == MAX_PRINTED_LINES {
                    self.link.log(
                        Level::Warning,
                        format!(
                            "over {MAX_PRINTED_LINES} lines from Lua at once: the rest are dropped"
                        ),
                    );
                }
            }
            "print" | "report" => {}
            "include" => return self.read_lua(text("path")?).map(Value::Text),
            "names" => {
                let view = self.view().map_err(|trouble| self.deal_with(trouble))?;
                return Ok(view.stage.outline.iter().map(|row| row.name.as_str()).collect());
            }
            _ if FOR_ALL.contains(&method)
                || self.author != Author::Mod && FOR_CONSOLE.contains(&method) =>
            {
                let command =
                    rpc::parse(method, params.to_json()).map_err(|(_, message)| message)?;
                return self.carry_out_for_lua(command, turn);
            }
            _ => return Err(format!("`{method}` works at the prompt, and not in a mod")),
        }
        Ok(Value::Null)
    }

    fn carry_out_for_lua(&mut self, command: Command, turn: &mut Turn) -> Result<Value, String> {
        self.link.report_progress(turn.began);
        turn.is_cut_short |= self.author == Author::Mod && self.play.is_none()
            || self.link.is_impatient(turn.began, |it| matches!(it, Command::Stop));
        match &command {
            _ if turn.is_cut_short => return Err("the game was stopped".into()),
            Command::PlacePrefab { prefab, .. } => self.check_within_project(prefab)?,
            Command::Play(_) if self.play.is_none() && !self.builds.is_settled() => {
                return Err("a build is running: play once it is done".into());
            }
            _ => {}
        }
        let should_play_on = self.play.is_some() && !matches!(command, Command::Stop);
        let outcome = self.carry_out(command);
        turn.is_cut_short = should_play_on && self.play.is_none();
        outcome.map(|reply| match reply {
            Reply::Value(value) => value,
            reply => rpc::reply(&reply).into(),
        })
    }

    pub(super) fn read_lua(&self, path: &str) -> Result<String, String> {
        if !path.ends_with(".lua") {
            return Err(format!("`{path}` is no `.lua` file"));
        }
        self.check_within_project(path)?;
        read_text(&self.options.project.root().join(path), path)
            .map_err(|problem| problem.to_string())
    }

    fn check_within_project(&self, path: &str) -> Result<(), String> {
        let root = self.options.project.root();
        let is_plain =
            Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
        let leads_out =
            dunce::canonicalize(root.join(path)).is_ok_and(|real| !real.starts_with(root));
        if is_plain && !leads_out {
            Ok(())
        } else {
            Err(format!("`{path}` is not a path within the project"))
        }
    }
}
