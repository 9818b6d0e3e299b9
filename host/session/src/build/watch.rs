//! Hears of changes in a set of folders. It only makes the builder look sooner: the builder also
//! polls, so a watcher that overflows or cannot start costs time and nothing else.

use crossbeam_channel::Receiver;
use notify::event::{EventKindMask, ModifyKind};
use notify::{Config, Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};
use std::collections::BTreeSet;
use std::path::PathBuf;

pub(super) struct Watch {
    pub events: Receiver<notify::Result<Event>>,
    watcher: Option<RecommendedWatcher>,
    watched: BTreeSet<PathBuf>,
}

impl Watch {
    pub(super) fn off() -> Self {
        Self { events: crossbeam_channel::never(), watcher: None, watched: BTreeSet::new() }
    }

    pub(super) fn start() -> Self {
        let (sender, events) = crossbeam_channel::unbounded();
        let forward = move |event: notify::Result<Event>| drop(sender.send(event));
        // By default every read would be an event.
        match RecommendedWatcher::new(
            forward,
            Config::default().with_event_kinds(EventKindMask::CORE),
        ) {
            Ok(watcher) => Self { events, watcher: Some(watcher), ..Self::off() },
            Err(_) => Self::off(),
        }
    }

    /// Watches exactly these folders, and says whether any is new.
    pub(super) fn follow(&mut self, folders: &BTreeSet<PathBuf>) -> bool {
        let Some(watcher) = &mut self.watcher else { return false };
        for gone in self.watched.extract_if(.., |folder| !folders.contains(folder)) {
            // A deleted folder has lost its watch already.
            let _ = watcher.unwatch(&gone);
        }
        let before = self.watched.len();
        for folder in folders {
            if !self.watched.contains(folder)
                && watcher.watch(folder, RecursiveMode::NonRecursive).is_ok()
            {
                self.watched.insert(folder.clone());
            }
        }
        self.watched.len() > before
    }

    /// The paths that an event is about. A folder that it removes must be watched anew.
    pub(super) fn digest(&mut self, event: notify::Result<Event>) -> Vec<PathBuf> {
        let Some(event) = event.ok().filter(|event| !event.need_rescan()) else {
            self.watched.clear();
            return Vec::new();
        };
        if matches!(event.kind, EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_))) {
            self.watched.retain(|folder| !event.paths.iter().any(|path| folder.starts_with(path)));
        }
        event.paths
    }
}
