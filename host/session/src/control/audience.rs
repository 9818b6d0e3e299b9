//! The clients that are told what happens in a session.

use super::connection::Outbox;
use crate::api::event::Event;
use crate::api::json::notification;
use serde_json::json;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

#[derive(Clone, Default)]
pub struct Audience(Arc<Mutex<Vec<Outbox>>>);

impl Audience {
    /// Passes an event on, if the protocol has it.
    pub fn tell(&self, event: &Event) {
        if let Event::Status(status) = event {
            self.members()
                .iter()
                .for_each(|it| it.is_at_breakpoint.store(status.is_at_breakpoint, Relaxed));
        }
        let Some((method, params)) = notification(event).filter(|_| !self.members().is_empty())
        else {
            return;
        };
        let message = json!({"jsonrpc": "2.0", "method": method, "params": params});
        let members = self.members().clone();
        members.iter().for_each(|member| member.notify(&message));
    }

    pub(super) fn members(&self) -> MutexGuard<'_, Vec<Outbox>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn dismiss(&self, outbox: &Outbox) {
        self.members().retain(|member| member != outbox);
    }
}
