//! Keeps one client's requests in order. The session goes on while it works on a deferred one, so it
//! is here that the later ones are held back.

use crate::api::command::AnyCommand;
use crate::frontend::Envelope;
use crate::session::Remote;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

#[derive(Clone)]
pub(super) struct Turns {
    pub session: Remote,
    /// Present while a deferred request has yet to be answered.
    held_back: Arc<Mutex<Option<VecDeque<Envelope>>>>,
}

/// A deferred request's. It also ends if the request is dropped, as when the session ends.
struct Turn(Turns);

impl Drop for Turn {
    fn drop(&mut self) {
        self.0.go_on();
    }
}

impl Turns {
    pub(super) fn new(session: Remote) -> Self {
        Self { session, held_back: Arc::default() }
    }

    /// What would end the wait, or only asks about it, is not held back.
    pub(super) fn send(&self, envelope: Envelope, is_at_breakpoint: bool) {
        let may_jump = match envelope.command {
            AnyCommand::CancelSearch(_) => true,
            AnyCommand::GetStatus(_) | AnyCommand::Resume(_) | AnyCommand::Stop(_) => {
                is_at_breakpoint
            }
            _ => false,
        };
        let mut held_back = self.held_back();
        match &mut *held_back {
            Some(waiting) if !may_jump => return waiting.push_back(envelope),
            None if envelope.command.is_deferred() => *held_back = Some(VecDeque::new()),
            _ => {}
        }
        drop(held_back);
        self.pass_on(envelope);
    }

    fn pass_on(&self, Envelope { command, respond, .. }: Envelope) {
        let turn = command.is_deferred().then(|| Turn(self.clone()));
        self.session.send_any(command, move |reply| {
            respond(reply);
            drop(turn);
        });
    }

    /// Passes on those that have waited, up to the next that is deferred.
    fn go_on(&self) {
        loop {
            let mut held_back = self.held_back();
            let Some(envelope) = held_back.as_mut().and_then(VecDeque::pop_front) else {
                *held_back = None;
                return;
            };
            drop(held_back);
            let is_deferred = envelope.command.is_deferred();
            self.pass_on(envelope);
            if is_deferred {
                return;
            }
        }
    }

    fn held_back(&self) -> MutexGuard<'_, Option<VecDeque<Envelope>>> {
        self.held_back.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
