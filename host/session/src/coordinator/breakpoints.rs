//! Keeps the editor live while a mod stands at a breakpoint, in the middle of its turn.

use super::Coordinator;
use crate::api::command::AnyCommand;
use crate::play::game::Play;
use rekindle_model::value::Value;
use std::time::Instant;

impl Coordinator {
    /// Returns the interpreter's next order. One that has not stopped only asks for news.
    pub(super) fn hold_for_debugger(&mut self, report: &Value) -> Value {
        if report.entry("is_evaluating").is_some() {
            self.frontend.enqueue(None);
            while !self.frontend.is_idle() {
                self.serve_once();
            }
            return (self.play.is_none()
                || self.frontend.is_closed()
                || self.debugger.is_impatient())
            .into();
        }
        let (began, was_holding) = (Instant::now(), self.debugger.is_holding());
        if !was_holding {
            // A client's later commands must not overtake the `step` that has led here.
            self.frontend.set_aside_all();
            for envelope in self.frontend.take_aside(is_for_debugger) {
                self.answer(envelope);
            }
        }
        self.debugger.hear(report, &self.options.project);
        let order = loop {
            if self.play.is_none() || self.frontend.is_closed() {
                self.debugger.release();
            }
            match self.debugger.next_order() {
                Some(order) => break order,
                None => self.serve_once(),
            }
        };
        if !self.debugger.is_holding() {
            self.frontend.put_back(self.play.is_none());
            self.play.iter_mut().for_each(Play::restart_clock);
            self.publish_status();
        }
        self.frontend.time_held += began.elapsed();
        order
    }

    pub(super) fn pause_mod_if_asked(&mut self) {
        if self.debugger.wants_pause() && self.play.as_ref().is_some_and(Play::may_run_mods) {
            self.with_mods(|mods, host| mods.pause_one(host));
        }
    }
}

fn is_for_debugger(command: &AnyCommand) -> bool {
    matches!(command, AnyCommand::DebugRequest(_) | AnyCommand::DetachDebugger(_))
}
