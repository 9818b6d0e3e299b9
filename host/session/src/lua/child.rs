//! The interpreter's process.

#![expect(unsafe_code, reason = "opens Lua's debug library, for the prelude alone")]

use super::values::{from_lua, to_lua};
use super::{Answer, Order, Report};
use mlua::chunk::ChunkMode;
use mlua::{Function, HookTriggers, Lua, LuaOptions, MultiValue, StdLib, Table, VmState};
use rekindle_model::value::Value;
use rekindle_runner::pipe::{comes_soon, read_frame, write_frame};
use std::cell::{Cell, RefCell};
use std::io::{self, Write};
use std::rc::Rc;
use std::time::{Duration, Instant};

/// The argument that makes the executable an interpreter.
pub(crate) const SUBCOMMAND: &str = "__lua";

const MAX_MEMORY_MIB: usize = 64;
/// With the time that the session takes over its calls, a script may last this many limits.
const LIMITS_IN_ALL: u32 = 10;
/// How often a busy mod asks whether a debugger wants it to pause.
const POLL_EVERY: Duration = Duration::from_millis(50);

/// In the order that they build on each other. No script can name a chunk of its own like these.
const PRELUDE: [(&str, &str); 7] = [
    ("=[rekindle] sandbox", include_str!("sandbox.lua")),
    ("=[rekindle] values", include_str!("values.lua")),
    ("=[rekindle] entities", include_str!("entities.lua")),
    ("=[rekindle] variables", include_str!("variables.lua")),
    ("=[rekindle] debugger", include_str!("debugger.lua")),
    ("=[rekindle] tasks", include_str!("tasks.lua")),
    ("=[rekindle] entry", include_str!("entry.lua")),
];

/// The time that the running order has.
struct Allowance {
    limit: Cell<Duration>,
    slowdown: Cell<u32>,
    began: Cell<Instant>,
    /// What it has spent waiting for the session.
    waited: Cell<Duration>,
    /// The error that it ends with, once it is overdrawn.
    verdict: RefCell<Option<String>>,
}

impl Allowance {
    /// Returns the error that it would have ended with.
    fn restart(&self) -> Option<String> {
        self.began.set(Instant::now());
        self.waited.take();
        self.verdict.take()
    }

    fn check(&self, lua: &Lua) -> mlua::Result<()> {
        let (limit, spent) = (self.limit.get(), self.began.get().elapsed());
        let allowed = limit * self.slowdown.get();
        if spent.saturating_sub(self.waited.get()) <= allowed
            && spent <= allowed * LIMITS_IN_ALL
            && self.verdict.borrow().is_none()
        {
            return Ok(());
        }
        let cause = || {
            format!("{}it ran for too long without waiting: `hang-limit` is {limit:?}", place(lua))
        };
        Err(mlua::Error::runtime(self.verdict.borrow_mut().get_or_insert_with(cause)))
    }
}

/// The file and line of the innermost code that the user wrote.
fn place(lua: &Lua) -> String {
    let at = |level: usize| {
        lua.inspect_stack(level, |frame| {
            let file = frame.source().short_src.filter(|name| !name.starts_with('['))?.into_owned();
            Some(format!("{file}:{}: ", frame.current_line()?))
        })
    };
    (0..).map_while(at).flatten().next().unwrap_or_default()
}

/// Serves the session on stdin and stdout until stdin closes.
pub(crate) fn main() -> ! {
    let outcome = serve().inspect_err(|error| eprintln!("Lua cannot go on: {error}"));
    rekindle_runner::os::exit_now(i32::from(outcome.is_err()))
}

fn tell(report: &Report) -> io::Result<()> {
    write_frame(&mut io::stdout(), report).and_then(|()| io::stdout().flush())
}

fn hear_answer() -> io::Result<Order> {
    comes_soon(|| rekindle_runner::os::has_input(&io::stdin(), Duration::ZERO));
    read_frame(&mut io::stdin())
}

fn serve() -> mlua::Result<()> {
    let (limit, slowdown, waited, verdict) = Default::default();
    let allowance =
        Rc::new(Allowance { limit, slowdown, began: Cell::new(Instant::now()), waited, verdict });
    let (lua, private) = open(&allowance)?;
    while let Ok(Order::Enter { function, arguments, limit, slowdown }) =
        read_frame(&mut io::stdin())
    {
        allowance.limit.set(limit);
        allowance.slowdown.set(slowdown);
        allowance.restart();
        let outcome = enter(&lua, &private, &function, &arguments);
        let outcome = outcome.unwrap_or_else(|error| match error {
            mlua::Error::MemoryError(_) => {
                Err(format!("it needs more memory than its {MAX_MEMORY_MIB} MiB"))
            }
            _ => Err(error.to_string().lines().next().unwrap_or_default().into()),
        });
        // What a runaway recursion took is given back by half in each full collection, and never in
        // the emergency ones that a later allocation would get.
        for _ in (0..8).take_while(|_| outcome.is_err() && lua.used_memory() > MAX_MEMORY_MIB << 17)
        {
            // Only a finaliser can fail, and its script has failed already.
            let _ = lua.gc_collect();
        }
        tell(&Report::Done(allowance.verdict.take().map_or(outcome, Err)))?;
    }
    Ok(())
}

/// An entry function gives `true` and its result, or `false` and an error.
fn enter(
    lua: &Lua,
    private: &Table,
    function: &str,
    arguments: &[Value],
) -> mlua::Result<Result<Value, String>> {
    let arguments: MultiValue =
        arguments.iter().map(|it| to_lua(lua, it)).collect::<mlua::Result<_>>()?;
    let (is_ok, result): (bool, mlua::Value) =
        private.get::<Function>(function)?.call(arguments)?;
    Ok(if is_ok { from_lua(&result) } else { Err(result.to_string()?) })
}

/// Returns the table that the prelude's files share.
fn open(allowance: &Rc<Allowance>) -> mlua::Result<(Lua, Table)> {
    let libraries = StdLib::COROUTINE
        | StdLib::TABLE
        | StdLib::STRING
        | StdLib::UTF8
        | StdLib::MATH
        | StdLib::DEBUG;
    // SAFETY: `sandbox.lua` takes `debug` out of every script's reach, before any has run.
    let lua = unsafe { Lua::unsafe_new_with(libraries, LuaOptions::default()) };
    let private = lua.create_table()?;
    private.set("null", mlua::Value::NULL)?;
    private.set("memory_limit", format!("{MAX_MEMORY_MIB} MiB"))?;

    let for_calls = Rc::clone(allowance);
    let ask = lua.create_function(move |lua, (method, params): (String, mlua::Value)| {
        for_calls.check(lua)?;
        let began = Instant::now();
        let Answer { result: answer, held } = match from_lua(&params) {
            Ok(params) => match tell(&Report::Call { method, params }).and_then(|()| hear_answer())
            {
                Ok(Order::Answer(answer)) => answer,
                _ => rekindle_runner::os::exit_now(0),
            },
            Err(cause) => Err(cause).into(),
        };
        for_calls.waited.update(|waited| waited + began.elapsed().saturating_sub(held));
        for_calls.began.update(|began| began + held);
        Ok((answer.is_ok(), to_lua(lua, &answer.unwrap_or_else(Value::Text))?))
    })?;
    private.set("ask", ask)?;
    let for_pcall = Rc::clone(allowance);
    private.set(
        "is_overdue",
        lua.create_function(move |_, ()| Ok(for_pcall.verdict.borrow().is_some()))?,
    )?;

    let (for_debugger, last_poll) = (Rc::clone(allowance), Cell::new(Instant::now()));
    let check_time = lua.create_function(move |lua, ()| {
        let is_poll_due = last_poll.get().elapsed() > POLL_EVERY;
        last_poll.update(|last| if is_poll_due { Instant::now() } else { last });
        for_debugger.check(lua).map(|()| is_poll_due)
    })?;
    private.set("check_time", check_time)?;
    let for_debugger = Rc::clone(allowance);
    private.set("restart_clock", lua.create_function(move |_, ()| Ok(for_debugger.restart()))?)?;

    let for_debugger = Rc::clone(allowance);
    let give_up = lua.create_function(move |lua, cause: String| {
        for_debugger.verdict.replace(Some(cause));
        for_debugger.check(lua)
    })?;
    private.set("give_up", give_up)?;

    for (name, source) in PRELUDE {
        lua.load(source).set_name(name).set_mode(ChunkMode::Text).call::<()>(&private)?;
    }
    lua.set_memory_limit(MAX_MEMORY_MIB << 20)?;
    let for_hook = Rc::clone(allowance);
    let now_and_then = HookTriggers::new().every_nth_instruction(10_000);
    lua.set_global_hook(now_and_then, move |lua, _| {
        for_hook.check(lua).map(|()| VmState::Continue)
    })?;
    Ok((lua, private))
}
