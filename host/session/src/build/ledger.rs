//! What the files held when they were last compiled, kept beside the build.
//!
//! Cargo goes by time stamps, so it misses an older file that is moved over a newer one, or a link
//! that now leads to one. This record is how such a change is caught, even if no editor was open
//! when it happened.

use super::inputs::Contents;
use super::layout::Layout;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// Stands for "compiled, perhaps, from something else".
const UNKNOWN: u64 = 0;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Ledger {
    /// Where the workspace was. Cargo keeps its build when that moves.
    #[serde(default)]
    workspace: PathBuf,
    /// When the last good build began.
    began_at: Option<SystemTime>,
    /// The files that it read, by cargo's own account.
    pub listed: Contents,
    /// The files that a build script may have read.
    loose: Contents,
}

fn path(layout: &Layout) -> PathBuf {
    layout.own_target.join("compiled-from.json")
}

impl Ledger {
    /// Of a good build. A folder among the `listed` stands for all that is in it.
    pub(super) fn of(
        began_at: SystemTime,
        contents: &Contents,
        listed: &BTreeSet<PathBuf>,
        loose: &BTreeSet<PathBuf>,
    ) -> Self {
        let (mut listed_files, mut loose_files) = (contents.clone(), contents.clone());
        listed_files.retain(|path, _| path.ancestors().any(|it| listed.contains(it)));
        loose_files.retain(|path, _| loose.contains(path));
        Self {
            began_at: Some(began_at),
            listed: listed_files,
            loose: loose_files,
            ..Self::default()
        }
    }

    pub(super) fn read(layout: &Layout) -> Self {
        let bytes = std::fs::read(path(layout)).unwrap_or_default();
        let mut ledger: Self = serde_json::from_slice(&bytes).unwrap_or_default();
        if ledger.workspace != layout.workspace && ledger.workspace.is_absolute() {
            let moved = |(path, hash): (PathBuf, u64)| match path.strip_prefix(&ledger.workspace) {
                Ok(within) => (layout.workspace.join(within), hash),
                Err(_) => (path, hash),
            };
            for files in [&mut ledger.listed, &mut ledger.loose] {
                *files = std::mem::take(files).into_iter().map(moved).collect();
            }
        }
        ledger
    }

    pub(super) fn write(mut self, layout: &Layout) {
        self.workspace.clone_from(&layout.workspace);
        // Without the record, builds are still as right as cargo's own.
        let _ = serde_json::to_vec(&self).map(|json| std::fs::write(path(layout), json));
    }

    /// Called before a build, which may compile the changed files and then fail or be stopped.
    pub(super) fn mark_changed(&mut self, now: &Contents) {
        for (path, hash) in self.listed.iter_mut().chain(&mut self.loose) {
            if now.get(path) != Some(hash) {
                *hash = UNKNOWN;
            }
        }
    }

    /// The listed files that differ from what was compiled.
    pub(super) fn changed<'a>(&'a self, now: &'a Contents) -> impl Iterator<Item = &'a PathBuf> {
        differing(&self.listed, now)
    }

    /// The changes that leave no newer time stamp. `loose` are the files that are so now.
    pub(super) fn unstamped<'a>(
        &'a self,
        now: &'a Contents,
        loose: &'a BTreeSet<PathBuf>,
    ) -> impl Iterator<Item = &'a PathBuf> {
        let is_old = |path: &&PathBuf| self.began_at.is_some_and(|at| is_older(path, at));
        let is_new = |path: &&PathBuf| {
            !self.loose.is_empty()
                && !self.loose.contains_key(*path)
                && !self.listed.contains_key(*path)
        };
        let changed =
            self.changed(now).chain(differing(&self.loose, now)).chain(loose.iter().filter(is_new));
        changed.filter(is_old).chain(self.loose.keys().filter(|path| !path.exists()))
    }
}

fn differing<'a>(compiled: &'a Contents, now: &'a Contents) -> impl Iterator<Item = &'a PathBuf> {
    compiled
        .iter()
        .filter(|(path, hash)| now.get(*path).is_some_and(|now| now != *hash))
        .map(|it| it.0)
}

fn is_older(path: &Path, time: SystemTime) -> bool {
    path.metadata().and_then(|metadata| metadata.modified()).is_ok_and(|at| at < time)
}
