//! Coroutines, as far as the host knows them: bytes to keep, and a time to hand them back.

use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Tasks {
    pub all: BTreeMap<u64, Task>,
    pub last_id: u64,
    /// By the bits of the time that each is due at, which order as times do.
    #[serde(skip)]
    pub due: BTreeSet<(u64, u64)>,
    #[serde(skip)]
    pub listening: BTreeSet<u64>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Task {
    pub entity: usize,
    /// The serial of its script.
    pub script: u64,
    pub routine: Arc<str>,
    pub arguments: Arc<[u8]>,
    pub journal: Arc<[u8]>,
    pub wait: Wait,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Wait {
    /// Never negative.
    pub until: f64,
    pub hears_messages: bool,
    /// Where it waits, or why it has halted.
    pub description: String,
    pub is_halted: bool,
}

impl Wait {
    pub(crate) fn new(until: f64, hears_messages: bool, description: String) -> Self {
        Self {
            until: if until > 0.0 { until } else { 0.0 },
            hears_messages,
            description,
            is_halted: false,
        }
    }

    pub(crate) fn none() -> Self {
        Self::new(0.0, false, String::new())
    }
}

impl Tasks {
    /// Works out what is not in a checkpoint.
    pub(crate) fn index(&mut self) {
        std::mem::take(&mut self.all).into_iter().for_each(|(id, task)| self.insert(id, task));
    }

    pub(crate) fn exists(&self, id: u64) -> bool {
        self.all.contains_key(&id)
    }

    pub(crate) fn remove(&mut self, id: u64) -> Option<Task> {
        let task = self.all.remove(&id)?;
        self.due.remove(&(task.wait.until.to_bits(), id));
        self.listening.remove(&id);
        Some(task)
    }

    /// Without a journal, it keeps the one that it has.
    pub(crate) fn suspend(&mut self, id: u64, journal: Option<&[u8]>, wait: Wait) {
        if let Some(task) = self.remove(id) {
            self.insert(
                id,
                Task { journal: journal.map_or(task.journal, Arc::from), wait, ..task },
            );
        }
    }

    pub(crate) fn insert(&mut self, id: u64, task: Task) {
        self.due.insert((task.wait.until.to_bits(), id));
        self.listening.extend(task.wait.hears_messages.then_some(id));
        self.all.insert(id, task);
    }
}
