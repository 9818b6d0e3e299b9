//! Gamepads: Linux's event devices, each on a thread of its own, or elsewhere those of gilrs.

mod change;
#[cfg(target_os = "linux")]
mod devices;
#[cfg(target_os = "linux")]
mod mapping;
#[cfg(not(target_os = "linux"))]
mod system;

use change::Listener;
use glam::Vec2;
use rekindle_model::input::on_pad;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};

/// A control's name with its pad's number, and its value.
type Change = (String, Vec2);

/// All connected pads. Dropping it ends the watch.
pub(crate) struct Gamepads {
    changes: Receiver<Change>,
    values: BTreeMap<String, Vec2>,
    /// The threads hold it weakly.
    #[cfg(target_os = "linux")]
    _listener: Arc<Listener>,
    #[cfg(not(target_os = "linux"))]
    system: Option<system::Pads>,
}

impl Gamepads {
    /// `wake` is called whenever there is something to poll.
    pub(crate) fn watch(wake: impl Fn() + Send + Sync + 'static) -> Self {
        let (sender, changes) = channel();
        let listener: Arc<Listener> = Arc::new(move |number, (control, value)| {
            if on_pad(number, control).is_some_and(|name| sender.send((name, value)).is_ok()) {
                wake();
            }
        });
        #[cfg(target_os = "linux")]
        devices::watch(Arc::downgrade(&listener));
        Self {
            changes,
            values: BTreeMap::new(),
            #[cfg(target_os = "linux")]
            _listener: listener,
            #[cfg(not(target_os = "linux"))]
            system: system::Pads::open(listener),
        }
    }

    /// How each control stood at the last call, and then each change since.
    pub(crate) fn poll(&mut self) -> Vec<Change> {
        let all: Vec<Change> = self.values.clone().into_iter().chain(self.take_changes()).collect();
        self.values.extend(all.iter().cloned());
        all
    }

    /// Forgets the changes so far, but not where they led.
    pub(crate) fn skip(&mut self) {
        let changes = self.take_changes();
        self.values.extend(changes);
    }

    fn take_changes(&mut self) -> Vec<Change> {
        #[cfg(not(target_os = "linux"))]
        self.system.iter_mut().for_each(system::Pads::poll);
        self.changes.try_iter().collect()
    }
}
