//! A change to several files that happens as a whole, or not at all.

use crate::project::{Draft, write_atomically};
use rekindle_model::relocation::Relocation;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

/// Its paths are relative to the project.
#[derive(Clone, Default)]
pub(crate) struct FileStep {
    pub rewrites: Vec<Rewrite>,
    /// They follow the rewrites.
    pub moves: Vec<Move>,
    /// The folders to remove afterwards if they are empty, the innermost first.
    pub emptied: Vec<PathBuf>,
}

/// The old and the new path of a file or a folder.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Move {
    pub from: String,
    pub to: String,
}

#[derive(Clone)]
pub(crate) struct Rewrite {
    pub path: String,
    pub before: Arc<[u8]>,
    pub after: Arc<[u8]>,
}

/// What has been done so far.
#[derive(Default)]
struct Progress {
    rewritten: usize,
    moved: usize,
    /// Outermost first.
    folders: Vec<PathBuf>,
}

impl FileStep {
    pub(crate) fn relocation(&self) -> Relocation {
        Relocation::of_moves(self.moves.iter().map(|it| (&it.from, &it.to)))
    }

    /// Returns the step that takes it back.
    pub(crate) fn apply(&self, root: &Path) -> Result<Self, String> {
        let mut progress = Progress::default();
        if let Err(cause) = self.attempt(root, &mut progress) {
            return Err(match self.roll_back(root, &progress) {
                Ok(()) => format!("{cause}. Every file is as it was"),
                Err(worse) => format!("{cause}. Nor can {worse}"),
            });
        }
        self.emptied.iter().for_each(|folder| drop(fs::remove_dir(root.join(folder))));
        let relocation = self.relocation();
        let reversed = |it: &Rewrite| Rewrite {
            path: relocation.place_of(&it.path),
            before: Arc::clone(&it.after),
            after: Arc::clone(&it.before),
        };
        Ok(Self {
            rewrites: self.rewrites.iter().map(reversed).collect(),
            moves: self
                .moves
                .iter()
                .rev()
                .map(|it| Move { from: it.to.clone(), to: it.from.clone() })
                .collect(),
            emptied: progress.folders.into_iter().rev().collect(),
        })
    }

    fn attempt(&self, root: &Path, progress: &mut Progress) -> Result<(), String> {
        self.moves.iter().try_for_each(|it| check_free(root, it))?;
        let unwritable =
            |it: &Rewrite, error: io::Error| format!("cannot write {}: {error}", it.path);
        // All are written beside their files first, so that a full disk is met before any is replaced.
        let draft = |it: &Rewrite| {
            Draft::write(&root.join(&it.path), &it.after)
                .map(Draft::close)
                .map_err(|error| unwritable(it, error))
        };
        let drafts: Vec<Draft> = self.rewrites.iter().map(draft).collect::<Result<_, _>>()?;
        for (rewrite, draft) in self.rewrites.iter().zip(drafts) {
            draft.commit().map_err(|error| unwritable(rewrite, error))?;
            progress.rewritten += 1;
        }
        for it @ Move { from, to } in &self.moves {
            check_free(root, it)?;
            make_folders_of(root, Path::new(to), &mut progress.folders)
                .and_then(|()| fs::rename(root.join(from), root.join(to)))
                .map_err(|error| format!("cannot move {from} to {to}: {error}"))?;
            progress.moved += 1;
        }
        Ok(())
    }

    /// It puts back all that it can. The error is about the first that it cannot.
    fn roll_back(&self, root: &Path, progress: &Progress) -> Result<(), String> {
        let mut outcome = Ok(());
        for Move { from, to } in self.moves[..progress.moved].iter().rev() {
            let moved = fs::rename(root.join(to), root.join(from));
            outcome = outcome.and(moved.map_err(|error| format!("{to} be moved back: {error}")));
        }
        progress.folders.iter().rev().for_each(|folder| drop(fs::remove_dir(root.join(folder))));
        for Rewrite { path, before, .. } in &self.rewrites[..progress.rewritten] {
            let written = write_atomically(&root.join(path), before);
            outcome = outcome.and(written.map_err(|error| format!("{path} be put back: {error}")));
        }
        outcome
    }
}

/// A rename would replace a file without a word. Where case does not count, `a.png` may become `A.png`.
fn check_free(root: &Path, Move { from, to }: &Move) -> Result<(), String> {
    let target = root.join(to);
    let is_listed = || {
        let mut siblings = target.parent().into_iter().flat_map(fs::read_dir).flatten().flatten();
        siblings.any(|it| Some(&*it.file_name()) == target.file_name())
    };
    match target.symlink_metadata().is_ok()
        && (from.to_lowercase() != to.to_lowercase() || is_listed())
    {
        true => Err(format!("{to} exists already")),
        false => Ok(()),
    }
}

fn make_folders_of(root: &Path, path: &Path, made: &mut Vec<PathBuf>) -> io::Result<()> {
    let Some(folder) = path.parent().filter(|it| !root.join(it).is_dir()) else { return Ok(()) };
    make_folders_of(root, folder, made)?;
    fs::create_dir(root.join(folder)).map(|()| made.push(folder.to_owned()))
}
