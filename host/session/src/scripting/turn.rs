//! One run of a chunk of Lua, or one turn of a mod, and what it may ask of the session.

use crate::api::command;
use crate::api::command::AnyCommand;
use crate::api::event::View;
use crate::api::options::Options;
use crate::api::reply::{Reply, downcast};
use crate::api::table::Rule;
use crate::author::Author;
use crate::frontend::Frontend;
use crate::lua::{Answer, Failed, Interpreter, built_in_names};
use crate::scripting::debugger::Debugger;

use crate::scripting::source::{check_within, read_lua};
use rekindle_model::component::unqualified;
use rekindle_model::diagnostic::{Level, shortened};
use rekindle_model::schema::Schema;
use rekindle_model::settings::Settings;
use rekindle_model::value::Value;

use std::sync::Arc;
use std::time::{Duration, Instant};

const MAX_PRINTED_LINES: usize = 1000;
pub(crate) const MAX_LINE_CHARS: usize = 4096;

/// The session, as Lua needs it. A script's command may end the play that the script runs in.
pub(crate) trait ScriptHost {
    /// Carries out a command at once.
    fn carry_out(&mut self, command: AnyCommand, author: Author) -> Result<Box<dyn Reply>, String>;
    fn frontend(&mut self) -> &mut Frontend;
    fn options(&self) -> &Options;
    fn settings(&self) -> &Settings;
    fn schema(&self) -> Arc<Schema>;
    fn is_in_play(&self) -> bool;
    fn is_building(&self) -> bool;
    fn debugger(&mut self) -> &mut Debugger;
    /// Takes a mod's report for the debugger, and serves the front ends until there is an order for it.
    fn serve_debugger(&mut self, report: &Value) -> Value;
}

pub(crate) struct Turn<'a, H> {
    host: &'a mut H,
    author: Author,
    began: Instant,
    printed: Vec<String>,
    /// Whether the user has stopped the game, so that the rest must not reach the document.
    is_cut_short: bool,
}

impl<'a, H: ScriptHost> Turn<'a, H> {
    /// Calls a function of `entry.lua`. Also returns the lines that it printed.
    pub(crate) fn run(
        host: &'a mut H,
        interpreter: &mut Interpreter,
        author: Author,
        entry: (&str, Vec<Value>),
    ) -> (Result<Value, Failed>, Vec<String>) {
        let (began, limit) = (Instant::now(), Duration::from_secs_f64(host.settings().hang_limit));
        let outer = host.frontend().begin_script(began);
        let mut turn = Self { host, author, began, printed: Vec::new(), is_cut_short: false };
        let outcome = interpreter.enter(entry, limit, |method, params| {
            let (before, result) = (turn.host.frontend().time_held, turn.serve(method, &params));
            Answer { result, held: turn.host.frontend().time_held - before }
        });
        turn.host.frontend().end_script(outer);
        (outcome, turn.printed)
    }

    fn serve(&mut self, method: &str, params: &Value) -> Result<Value, String> {
        let text = |key: &str| {
            params.entry(key).and_then(Value::as_str).ok_or(format!("`{key}` must be a string"))
        };
        match method {
            "nothing" => {}
            "print" => self.print(Level::Info, text("text")?),
            "report" => self.print(Level::Error, text("text")?),
            "include" => {
                return read_lua(&self.host.options().project, text("path")?).map(Value::Text);
            }
            "names" => {
                let view: View =
                    downcast(self.host.carry_out(command::GetView.into(), self.author)?);
                return Ok(view.snapshot.outline.iter().map(|row| row.name.as_str()).collect());
            }
            "built_ins" => return Ok(built_in_names()),
            "debugger" => return Ok(self.host.serve_debugger(params)),
            _ => return self.carry_out(method, params),
        }
        Ok(Value::Null)
    }

    fn print(&mut self, level: Level, text: &str) {
        // What a mod says of being stopped is no news.
        if self.author.is_mod() && !self.host.is_in_play() {
            return;
        }
        let events = &self.host.frontend().events;
        if self.printed.len() < MAX_PRINTED_LINES {
            events.log(level, &*self.printed.push_mut(shortened(text, MAX_LINE_CHARS)));
            if self.printed.len() == MAX_PRINTED_LINES {
                let message = format!(
                    "over {MAX_PRINTED_LINES} lines from Lua at once: the rest are dropped"
                );
                events.log(Level::Warning, message);
            }
        }
    }

    fn carry_out(&mut self, method: &str, params: &Value) -> Result<Value, String> {
        let mut params = params.to_json();
        // Shorthands such as `position` name their component in full, and the log has it plainly.
        if let Some(name) = params["component"].as_str().filter(|name| unqualified(name) != *name) {
            params["component"] = self.host.schema().name_of_built_in(unqualified(name)).into();
        }
        let command = AnyCommand::parse(method, params).map_err(|error| error.to_string())?;
        let may_give =
            command.has(Rule::Lua) || command.has(Rule::Console) && !self.author.is_mod();
        if !may_give {
            return Err(format!("`{method}` works at the prompt, and not in a mod"));
        }
        let (host, began) = (&mut *self.host, self.began);
        host.frontend().report_progress(began);
        self.is_cut_short |= self.author.is_mod() && !host.is_in_play()
            || host.frontend().is_impatient(began, |it| matches!(it, AnyCommand::Stop(_)));
        match &command {
            _ if self.is_cut_short => return Err("the game was stopped".into()),
            AnyCommand::PlacePrefab(it) => check_within(&host.options().project, &it.prefab)?,
            AnyCommand::Play(_) if !host.is_in_play() && host.is_building() => {
                return Err("a build is running: play once it is done".into());
            }
            _ => {}
        }
        let should_play_on = host.is_in_play() && !matches!(command, AnyCommand::Stop(_));
        let outcome = host.carry_out(command, self.author);
        self.is_cut_short = should_play_on && !host.is_in_play();
        outcome.map(|reply| reply.to_value())
    }
}
