//! The console's Lua, and what any Lua may ask of the session.

use super::engine::Engine;
use super::link::Trouble;
use super::{Command, Reply, rpc};
use crate::diagnostic::Level;
use crate::lua::{Failed, Interpreter};
use crate::scene::read_text;
use crate::value::Value;
use serde::Serialize;
use std::path::{Component, Path};
use std::time::Duration;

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
    pub(super) fn eval(&mut self, code: &str) -> Result<Evaluation, Trouble> {
        let (result, printed) = self.enter_console("eval", code)?;
        let part = |key: &str| result.entry(key).cloned().unwrap_or(Value::Null);
        Ok(Evaluation {
            value: part("value"),
            text: shortened(part("text").as_str().unwrap_or_default()),
            printed,
        })
    }

    pub(super) fn complete(&mut self, text: &str) -> Result<Value, Trouble> {
        Ok(self.enter_console("complete", text)?.0)
    }

    fn enter_console(
        &mut self,
        function: &str,
        text: &str,
    ) -> Result<(Value, Vec<String>), String> {
        let spawn = || Interpreter::spawn(&self.options.executable);
        let mut interpreter = self.console.interpreter.take().map_or_else(spawn, Ok)?;
        // Far from the numbers of drags, which are times.
        self.console.chunk_count += 1;
        let author = Author::Chunk(u64::MAX - self.console.chunk_count);
        let (outcome, printed) =
            self.run_lua(&mut interpreter, author, (function, vec![text.into()]));
        let outcome = match outcome {
            Err(Failed::Lost(cause)) => {
                return Err(format!("console: {cause}, so Lua starts afresh"));
            }
            Err(Failed::Script(error)) => Err(error),
            Ok(result) => Ok((result, printed)),
        };
        self.console.interpreter = Some(interpreter);
        outcome
    }

    /// Also returns the lines that it printed.
    pub(super) fn run_lua(
        &mut self,
        interpreter: &mut Interpreter,
        author: Author,
        entry: (&str, Vec<Value>),
    ) -> (Result<Value, Failed>, Vec<String>) {
        let (outer, mut printed) = (std::mem::replace(&mut self.author, author), Vec::new());
        let limit = Duration::from_secs_f64(self.settings.hang_limit);
        let outcome = interpreter
            .enter(entry, limit, |method, params| self.serve_lua(method, &params, &mut printed));
        self.author = outer;
        (outcome, printed)
    }

    fn serve_lua(
        &mut self,
        method: &str,
        params: &Value,
        printed: &mut Vec<String>,
    ) -> Result<Value, String> {
        let text = |key: &str| {
            params.entry(key).and_then(Value::as_str).ok_or(format!("`{key}` must be a string"))
        };
        match method {
            "nothing" => {}
            "print" | "report" if printed.len() < MAX_PRINTED_LINES => {
                let level = if method == "print" { Level::Info } else { Level::Error };
                self.link.log(level, &*printed.push_mut(shortened(text("text")?)));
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
                if let Command::PlacePrefab { prefab, .. } = &command {
                    self.check_within_project(prefab)?;
                }
                return self.carry_out(command).map(|reply| match reply {
                    Reply::Value(value) => value,
                    reply => rpc::reply(&reply).into(),
                });
            }
            _ => return Err(format!("`{method}` works at the prompt, and not in a mod")),
        }
        Ok(Value::Null)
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
        let leads_out = root.join(path).canonicalize().is_ok_and(|real| !real.starts_with(root));
        if is_plain && !leads_out {
            Ok(())
        } else {
            Err(format!("`{path}` is not a path within the project"))
        }
    }
}

fn shortened(line: &str) -> String {
    line.char_indices()
        .nth(MAX_LINE_CHARS)
        .map_or(line.to_owned(), |(end, _)| format!("{}…", &line[..end]))
}
