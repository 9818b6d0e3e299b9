//! The console's Lua.

use crate::api::reply::Evaluation;
use crate::author::Author;
use crate::lua::{Failed, Interpreter};
use crate::scripting::turn::{MAX_LINE_CHARS, ScriptHost, Turn};
use rekindle_model::diagnostic::shortened;
use rekindle_model::value::Value;

#[derive(Default)]
pub(crate) struct Console {
    /// Absent until it is first used.
    interpreter: Option<Interpreter>,
    chunk_count: u64,
}

impl Console {
    pub(crate) fn eval(&mut self, host: &mut impl ScriptHost, code: &str) -> Evaluation {
        let (outcome, printed) = self.enter(host, "eval", code);
        let part = |key: &str| outcome.as_ref().ok()?.entry(key);
        Evaluation {
            value: part("value").cloned().unwrap_or(Value::Null),
            text: shortened(
                part("text").and_then(Value::as_str).unwrap_or_default(),
                MAX_LINE_CHARS,
            ),
            printed,
            error: outcome.err(),
            is_in_full: true,
        }
    }

    pub(crate) fn complete(
        &mut self,
        host: &mut impl ScriptHost,
        text: &str,
    ) -> Result<Value, String> {
        self.enter(host, "complete", text).0
    }

    fn enter(
        &mut self,
        host: &mut impl ScriptHost,
        function: &str,
        text: &str,
    ) -> (Result<Value, String>, Vec<String>) {
        let spawn = || Interpreter::spawn(&host.options().executable);
        let mut interpreter = match self.interpreter.take().map_or_else(spawn, Ok) {
            Ok(interpreter) => interpreter,
            Err(reason) => return (Err(reason), Vec::new()),
        };
        // Far from the numbers of drags, which are times.
        self.chunk_count += 1;
        let author = Author::Console(u64::MAX - self.chunk_count);
        let (outcome, printed) =
            Turn::run(host, &mut interpreter, author, (function, vec![text.into()]));
        if !matches!(outcome, Err(Failed::Lost(_))) {
            self.interpreter = Some(interpreter);
        }
        let in_words = |failed: Failed| match failed {
            Failed::Script(error) => error,
            Failed::Lost(cause) => format!("console: {cause}, so Lua starts afresh"),
        };
        (outcome.map_err(in_words), printed)
    }
}
