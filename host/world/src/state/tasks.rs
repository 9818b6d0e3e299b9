//! Coroutines, as far as the host knows them: bytes to keep, and a time to hand them back.

use crate::state::mail::Name;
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
    /// By the topic that each waits for, unless any will do, and then by its entity.
    #[serde(skip)]
    pub listening: BTreeSet<(Option<Name>, usize, u64)>,
    /// By the serial of each one's script.
    #[serde(skip)]
    by_script: BTreeSet<(u64, u64)>,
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
    /// Those of the messages that resume it. `None` stands for any.
    pub topics: Vec<Option<Name>>,
    /// Where it waits, or why it has halted.
    pub description: String,
    pub is_halted: bool,
}

impl Wait {
    pub(crate) fn new(until: f64, hears_messages: bool, description: String) -> Self {
        Self {
            until: if until > 0.0 { until } else { 0.0 },
            topics: Vec::from_iter(hears_messages.then_some(None)),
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

    /// Oldest first.
    pub(crate) fn of_script(&self, serial: u64) -> impl Iterator<Item = u64> {
        self.by_script.range((serial, 0)..=(serial, u64::MAX)).map(|(_, id)| *id)
    }

    pub(crate) fn remove_of_script(&mut self, serial: u64) {
        let ids: Vec<u64> = self.of_script(serial).collect();
        ids.into_iter().for_each(|id| self.remove(id));
    }

    pub(crate) fn remove(&mut self, id: u64) {
        self.suspend(id, None, Wait::none());
        let Some(task) = self.all.remove(&id) else { return };
        self.due.remove(&(task.wait.until.to_bits(), id));
        self.by_script.remove(&(task.script, id));
    }

    /// Without a journal, it keeps the one that it has.
    pub(crate) fn suspend(&mut self, id: u64, journal: Option<&[u8]>, wait: Wait) {
        let Some(task) = self.all.get_mut(&id) else { return };
        journal.into_iter().for_each(|journal| task.journal = journal.into());
        let old = std::mem::replace(&mut task.wait, wait);
        if old.until != task.wait.until {
            self.due.remove(&(old.until.to_bits(), id));
            self.due.insert((task.wait.until.to_bits(), id));
        }
        old.topics.iter().for_each(|&topic| _ = self.listening.remove(&(topic, task.entity, id)));
        self.listening.extend(task.wait.topics.iter().map(|&topic| (topic, task.entity, id)));
    }

    /// Has a task that hears messages wait for this topic, and for no other that is not named so.
    pub(crate) fn listen(&mut self, id: u64, topic: Name) {
        let Some(task) = self.all.get_mut(&id).filter(|it| !it.wait.topics.is_empty()) else {
            return;
        };
        task.wait.topics.retain(Option::is_some);
        task.wait.topics.push(Some(topic));
        self.listening.remove(&(None, task.entity, id));
        self.listening.insert((Some(topic), task.entity, id));
    }

    /// Those that wait for this topic: of one entity, or of all.
    pub(crate) fn listeners(
        &self,
        topic: Option<Name>,
        entity: Option<usize>,
    ) -> impl Iterator<Item = u64> {
        let (first, last) = entity.map_or((0, usize::MAX), |entity| (entity, entity));
        self.listening.range((topic, first, 0)..=(topic, last, u64::MAX)).map(|entry| entry.2)
    }

    pub(crate) fn insert(&mut self, id: u64, task: Task) {
        self.due.insert((task.wait.until.to_bits(), id));
        self.listening.extend(task.wait.topics.iter().map(|&topic| (topic, task.entity, id)));
        self.by_script.insert((task.script, id));
        self.all.insert(id, task);
    }
}
