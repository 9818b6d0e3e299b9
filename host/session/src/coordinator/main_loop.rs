//! Waits for whatever comes next, and takes each command to its handler.

use super::{Coordinator, NOT_PLAYING, spawn_builder};
use crate::api::command::AnyCommand;
use crate::api::error::SessionError;
use crate::api::options::Options;
use crate::api::reply::Reply;
use crate::api::table::{Handled, Rule};
use crate::author::Author;
use crate::frontend::{Envelope, Frontend};
use crate::play::game::Play;
use crate::scripting::debugger::Debugger;
use crate::scripting::turn::ScriptHost;
use crossbeam_channel::select;
use rekindle_model::diagnostic::Level;
use rekindle_model::schema::Schema;
use rekindle_model::settings::Settings;
use rekindle_model::value::Value;
use rekindle_runner::os;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// How often an idle session looks at its scene file.
const IDLE: Duration = Duration::from_millis(250);

impl Coordinator {
    pub(crate) fn run(mut self) {
        self.document.report_file();
        while !(self.frontend.is_closed() && self.frontend.is_idle()) {
            self.serve_once();
        }
        self.document.back_up();
    }

    pub(super) fn serve_once(&mut self) {
        if self.frontend.is_idle() {
            self.publish();
            self.wait();
        }
        match self.frontend.next_command() {
            Some(envelope) if envelope.command.has(Rule::AwaitsBuild) => {
                self.answer_after_build(envelope)
            }
            Some(envelope) => self.answer(envelope),
            None => {}
        }
        self.do_what_is_due();
    }

    fn wait(&mut self) {
        let play = self.play.as_ref().filter(|_| !self.debugger.is_holding());
        let deadlines = [play.and_then(Play::next_tick), self.document.backup_due()];
        let deadline = deadlines.into_iter().flatten().fold(Instant::now() + IDLE, Instant::min);
        select! {
            recv(self.frontend.inbox()) -> envelope => self.frontend.enqueue(envelope.ok()),
            recv(self.deferred.resent()) -> envelope => self.frontend.enqueue(envelope.ok()),
            recv(self.builds.events()) -> event => match event {
                Ok(event) => self.follow_builder(event),
                Err(_) => self.frontend.close(),
            },
            recv(self.runtime.messages()) -> message => match message {
                Ok(message) => self.runner().pass_on(message),
                Err(_) => self.replace_dead_runner(),
            },
            recv(self.analysis.wake_ups()) -> _ => {},
            default(deadline.saturating_duration_since(Instant::now())) => {},
        }
    }

    fn do_what_is_due(&mut self) {
        self.follow_project();
        // At a mod's breakpoint, new code and the game wait for the end of its turn.
        let is_free = !self.debugger.is_holding();
        if is_free {
            self.load_pending_build();
        }
        if self.builds.is_settled() {
            let due = self.deferred.take_awaiting_build(self.builds.is_confirming());
            due.into_iter().for_each(|it| self.answer(it));
        }
        if is_free {
            self.move_game_on();
        }
        self.document.follow_files();
        self.document.back_up_if_due();
    }

    fn move_game_on(&mut self) {
        let is_in_use = |play: &&Play| play.next_tick().is_some() || play.past().is_some();
        if self.options.watch
            && self.play.as_ref().filter(is_in_use).is_some_and(Play::is_asset_scan_due)
        {
            self.or_pause(Self::follow_assets);
        }
        self.pause_mod_if_asked();
        self.tick_if_due();
    }

    /// Goes on in the project's folder after that has been renamed or moved.
    fn follow_project(&mut self) {
        let root = self.folder.as_ref().and_then(os::path_of);
        let moved = root
            .filter(|it| it != self.options.project.root())
            .map(|it| self.options.project.moved_to(it));
        let Some(project) = moved.filter(|it| it.exists()) else { return };
        self.log(Level::Info, format!("The project has moved to {}", project.root().display()));
        self.document.follow_move(project.clone());
        self.runtime.follow_move(&project);
        self.options.project = project;
        match spawn_builder(&self.options, &self.cache) {
            Ok(builder) => self.builds.replace_builder(builder),
            Err(error) => self.log(Level::Error, format!("cannot build it there: {error}")),
        }
    }

    pub(super) fn answer_after_build(&mut self, envelope: Envelope) {
        self.builds.check();
        self.deferred.await_build(envelope);
    }

    pub(super) fn answer(&mut self, Envelope { command, respond, .. }: Envelope) {
        match self.hand_over(command) {
            Handled::Now(outcome) => respond(self.conclude(outcome)),
            Handled::Later(handler) => handler(self, respond),
        }
    }

    fn hand_over(&mut self, command: AnyCommand) -> Handled<Self> {
        // A script's commands see the files as they were when it began.
        if self.author == Author::User {
            self.follow_project();
            self.document.follow_files();
        }
        let refusal = match self.play {
            Some(_) if command.has(Rule::Editing) => {
                "this works while editing: stop the game first"
            }
            _ if command.has(Rule::MovesTime) && self.debugger.is_holding() => {
                "a mod is at a breakpoint: let it continue first"
            }
            None if command.has(Rule::Playing) => NOT_PLAYING,
            _ => return command.hand_to(self),
        };
        Handled::Now(Err(refusal.into()))
    }

    /// Puts the session in order after a command, and makes the reply.
    pub(super) fn conclude(
        &mut self,
        outcome: Result<Option<Box<dyn Reply>>, SessionError>,
    ) -> Result<Box<dyn Reply>, String> {
        let outcome = outcome.map_err(|error| self.recover_from(error));
        // A script's edits are answered together, when it ends.
        if self.author == Author::User && self.document.is_small() {
            self.document.back_up_if_due();
        }
        self.publish_status();
        outcome.map(|reply| reply.unwrap_or_else(|| Box::new(self.frontend.status().clone())))
    }
}

impl ScriptHost for Coordinator {
    fn carry_out(&mut self, command: AnyCommand, author: Author) -> Result<Box<dyn Reply>, String> {
        let outer = std::mem::replace(&mut self.author, author);
        let reply = match self.hand_over(command) {
            Handled::Now(outcome) => self.conclude(outcome),
            Handled::Later(_) => Err("a script cannot wait for that".into()),
        };
        self.author = outer;
        reply
    }

    fn frontend(&mut self) -> &mut Frontend {
        &mut self.frontend
    }

    fn options(&self) -> &Options {
        &self.options
    }

    fn settings(&self) -> &Settings {
        &self.settings
    }

    fn schema(&self) -> Arc<Schema> {
        self.document.schema()
    }

    fn is_in_play(&self) -> bool {
        self.play.is_some()
    }

    fn is_building(&self) -> bool {
        !self.builds.is_settled()
    }

    fn debugger(&mut self) -> &mut Debugger {
        &mut self.debugger
    }

    fn serve_debugger(&mut self, report: &Value) -> Value {
        // The turn may be part of the console's `step`, and what is served meanwhile is not.
        let outer = std::mem::take(&mut self.author);
        let order = self.hold_for_debugger(report);
        self.author = outer;
        order
    }
}
