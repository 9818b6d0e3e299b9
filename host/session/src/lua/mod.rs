//! Lua, for the console and for mods. Each interpreter is a process of its own, so that one which
//! cannot be interrupted, as in a `string.find` that never ends, can still be ended.
//!
//! All that it can do to the outside is to ask the session to run a method of the control protocol.
//! What users call is written over that, in the `.lua` files here.

mod child;
mod lines;
mod values;

pub(crate) use child::{SUBCOMMAND, main};
pub(crate) use lines::lines_with_code;

use rekindle_model::component::built_in_schema;
use rekindle_model::value::Value;
use rekindle_runner::os::{Tether, has_input};
use rekindle_runner::pipe::{comes_soon, read_frame, write_frame};
use serde::{Deserialize, Serialize};
use std::io::{self, BufReader};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::time::Duration;

/// How long past its limit an interpreter may be silent. It stops itself long before, if it can.
const GRACE: Duration = Duration::from_secs(3);
/// A hook on every line takes about this many times as long as the line.
const DEBUGGING_SLOWDOWN: u32 = 10;

#[derive(Serialize, Deserialize)]
enum Order {
    /// Calls a function of `entry.lua`.
    Enter {
        function: String,
        arguments: Vec<Value>,
        limit: Duration,
        /// The factor by which that is stretched.
        slowdown: u32,
    },
    Answer(Answer),
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Answer {
    pub result: Result<Value, String>,
    /// How much of the wait for it was at a breakpoint, which counts against no limit.
    pub held: Duration,
}

impl From<Result<Value, String>> for Answer {
    fn from(result: Result<Value, String>) -> Self {
        Self { result, held: Duration::ZERO }
    }
}

#[derive(Serialize, Deserialize)]
enum Report {
    Call { method: String, params: Value },
    Done(Result<Value, String>),
}

/// Why an interpreter has no result.
pub(crate) enum Failed {
    /// An error, with its file and line. The interpreter can be used again.
    Script(String),
    /// It has been ended, for this reason.
    Lost(String),
}

impl Failed {
    pub(crate) fn into_text(self) -> String {
        let (Self::Script(text) | Self::Lost(text)) = self;
        text
    }
}

pub(crate) fn built_in_names() -> Value {
    built_in_schema().behaviours.iter().map(|it| it.name.as_str()).collect()
}

/// Dropping it ends the process.
pub(crate) struct Interpreter {
    /// Whether it has been told of a debugger.
    pub is_debugged: bool,
    /// Each waits for its answer, so none is left in the buffer.
    reports: BufReader<ChildStdout>,
    input: ChildStdin,
    child: Child,
    _tether: Tether,
}

impl Interpreter {
    pub(crate) fn spawn(executable: &Path) -> Result<Self, String> {
        Self::launch(executable).map_err(|error| format!("cannot start Lua: {error}"))
    }

    fn launch(executable: &Path) -> io::Result<Self> {
        let mut command = Command::new(executable);
        let (tether, mut child) =
            Tether::spawn(command.arg(SUBCOMMAND).stdin(Stdio::piped()).stdout(Stdio::piped()))?;
        let (Some(input), Some(output)) = (child.stdin.take(), child.stdout.take()) else {
            unreachable!("both are piped");
        };
        Ok(Self {
            is_debugged: false,
            reports: BufReader::new(output),
            input,
            child,
            _tether: tether,
        })
    }

    /// Runs a function of `entry.lua` for at most `limit` of its own time, and has `serve` answer
    /// the methods that it calls meanwhile.
    pub(crate) fn enter(
        &mut self,
        (function, arguments): (&str, Vec<Value>),
        limit: Duration,
        mut serve: impl FnMut(&str, Value) -> Answer,
    ) -> Result<Value, Failed> {
        let slowdown = if self.is_debugged { DEBUGGING_SLOWDOWN } else { 1 };
        let mut order = Order::Enter { function: function.into(), arguments, limit, slowdown };
        loop {
            // If it has died, `reports` says so.
            let _ = write_frame(&mut self.input, &order);
            let pipe = self.reports.get_ref();
            if !comes_soon(|| has_input(pipe, Duration::ZERO))
                && !has_input(pipe, limit * slowdown + GRACE)
            {
                return Err(Failed::Lost(format!(
                    "it ran for over {limit:?} where it could not be interrupted"
                )));
            }
            order = match read_frame(&mut self.reports) {
                Ok(Report::Call { method, params }) => Order::Answer(serve(&method, params)),
                Ok(Report::Done(outcome)) => return outcome.map_err(Failed::Script),
                Err(_) => return Err(Failed::Lost("its interpreter has died".into())),
            };
        }
    }
}

impl Drop for Interpreter {
    fn drop(&mut self) {
        // These fail only if it is gone already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
