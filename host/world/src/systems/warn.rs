//! Log lines, and the warnings that a game gives once.

use crate::failure::Failure;
use crate::game::Game;
use rekindle_abi::*;
use rekindle_model::diagnostic::{Level, LogLine};

/// A game that finds new things to be warned of without end has been warned enough.
const MAX_WARNINGS: usize = 1000;

impl Game {
    pub(crate) fn log(&self, level: Level, entity: Option<usize>, message: String) {
        let entity = entity.and_then(|index| self.state.entities.nodes.get(index));
        let (entity, frame) =
            (entity.map(|node| node.id.to_string()), Some(self.state.clock.frame));
        self.code.monitor.log(LogLine { level, message, entity, frame });
    }

    /// The entity whose hook is running.
    pub(crate) fn running_entity(&self) -> Option<usize> {
        self.code.activity().entity().map(|index| index as usize)
    }

    /// Warns of something that the running hook did, in the name of its behaviour.
    pub(crate) fn warn_once(&mut self, message: String) {
        match self.code.running().map(|running| &self.code.schema.behaviours[running].name) {
            Some(behaviour) => {
                self.warn_once_about(self.running_entity(), format!("{behaviour}: {message}"))
            }
            None => self.warn_once_about(None, message),
        }
    }

    pub(crate) fn warn_once_about(&mut self, entity: Option<usize>, message: String) {
        if self.is_new_warning(message.clone()) {
            self.log(Level::Warning, entity, message);
        }
    }

    /// Whether to warn of `subject`, which is then known.
    pub(crate) fn is_new_warning(&mut self, subject: String) -> bool {
        self.warned.len() < MAX_WARNINGS && self.warned.insert(subject)
    }

    /// Turns a refusal into a warning, and anything worse into a fault of the running hook.
    #[inline]
    pub(crate) fn or_warn<T>(&mut self, outcome: Result<T, impl Into<Failure>>) -> Option<T> {
        outcome.map_err(|failure| self.note_failure(failure.into())).ok()
    }

    #[cold]
    fn note_failure(&mut self, failure: Failure) {
        match failure {
            Failure::Refused(reason) => return self.warn_once(reason),
            // A panic's stack was captured where it happened.
            Failure::Runaway(_) if self.failure.is_none() => self.code.monitor.capture_stack(),
            _ => {}
        }
        self.failure.get_or_insert(failure);
    }

    /// Has a fault between two hooks name `entity`, and not whichever script ran last.
    pub(crate) fn blame(&self, entity: Option<usize>) {
        self.code.claim_monitor();
        self.code.activity().set_entity(entity.map(|index| index as u32));
    }

    /// The slot of an entity that is about to be changed.
    pub(crate) fn slot_to_change(&mut self, entity: RkEntity) -> Option<usize> {
        let slot = self.state.entities.slot(entity);
        if slot.is_none() && entity.generation != 0 {
            self.warn_once(
                "a change to an entity that is gone does nothing; ask `is_alive` first".into(),
            );
        }
        slot
    }
}
