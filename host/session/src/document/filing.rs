//! Changes to the project's files, each as one of the document's undo steps.

use super::Document;
use super::file::Filed;
use crate::filing::{self, FileStep, Move, Rewrite};
use crate::undo::Direction;
use rekindle_model::diagnostic::Level;
use rekindle_model::relocation::{Fate, Relocation};
use std::collections::BTreeSet;
use std::path::PathBuf;

/// How many places a warning lists.
const MAX_LISTED: usize = 5;

impl Document {
    pub(crate) fn move_files(&mut self, moves: Vec<Move>) -> Result<(), String> {
        let mut step =
            FileStep { moves: filing::check_moves(&self.project, moves)?, ..FileStep::default() };
        let relocation = step.relocation();
        step.rewrites =
            filing::rewrites_for(&self.project, &relocation, &self.status().name)?.rewrites;
        // What names a new path already has not followed the file there, and must not follow it back.
        let back = Relocation::of_moves(step.moves.iter().map(|it| (&it.to, &it.from)));
        let mut bystanders = filing::rewrites_for(&self.project, &back, &self.status().name)
            .unwrap_or_default()
            .rewrites;
        bystanders.retain(|it| step.rewrites.iter().all(|known| known.path != it.path));
        step.rewrites
            .extend(bystanders.into_iter().map(|it| Rewrite { after: it.before.clone(), ..it }));
        self.file_away(Filed { step, is_move: true }, &relocation)?;
        self.warn_of_code(&relocation);
        Ok(())
    }

    /// Unless it `keeps_references`, what names them is cleared.
    pub(crate) fn delete_files(
        &mut self,
        paths: &[String],
        keeps_references: bool,
    ) -> Result<(), String> {
        let (moves, open) = (filing::deletions(&self.project, paths)?, self.status().name);
        let relocation =
            Relocation::of_deleting(&moves.iter().map(|it| it.from.clone()).collect::<Vec<_>>());
        if relocation.fate_of(&open) == Fate::Goes {
            return Err(format!("{open} is open: open another scene first"));
        }
        let mending = filing::rewrites_for(&self.project, &relocation, &open)?;
        let (rewrites, cleared) = if keeps_references {
            Default::default()
        } else {
            (mending.rewrites, relocation.clone())
        };
        let step = FileStep { rewrites, moves, ..FileStep::default() };
        filing::keep_originals(&self.project, &step)?;
        self.file_away(step.into(), &cleared)?;
        self.warn_of_places("These models draw on what was deleted", &mending.deprived);
        self.warn_of_code(&relocation);
        Ok(())
    }

    /// Has the project follow moves that something else has made.
    pub(crate) fn mend_references(&mut self, mut moves: Vec<Move>) -> Result<(), String> {
        for Move { from, to } in &mut moves {
            (*from, *to) = (filing::plain_path(from)?, filing::plain_path(to)?);
            if !self.project.root().join(&to).exists() {
                return Err(format!("there is no file or folder {to}"));
            }
        }
        let rewrites = filing::rewrites_for_strays(&self.project, &moves, &self.status().name)?;
        let relocation = Relocation::of_moves(moves.iter().map(|it| (&it.from, &it.to)));
        self.file_away(Filed::from(FileStep { rewrites, ..FileStep::default() }), &relocation)?;
        self.warn_of_code(&relocation);
        Ok(())
    }

    pub(crate) fn new_folder(&mut self, path: &str) -> Result<(), String> {
        self.check_project()?;
        self.bring_in(vec![filing::new_folder(&self.project, path)?]).map(drop)
    }

    /// Returns the new paths.
    pub(crate) fn import(
        &mut self,
        sources: &[PathBuf],
        into: &str,
    ) -> Result<Vec<String>, String> {
        self.check_project()?;
        self.bring_in(filing::import(&self.project, sources, into)?)
    }

    /// The scenes, prefabs, models and lines of code that name any of these files or folders.
    pub(crate) fn users_of(&self, paths: &[String]) -> Result<Vec<String>, String> {
        let paths: Vec<String> =
            paths.iter().map(|it| filing::plain_path(it)).collect::<Result<_, _>>()?;
        // Whatever would follow them elsewhere names them.
        let elsewhere: Vec<String> = paths.iter().map(|it| format!("elsewhere/{it}")).collect();
        let (relocation, open) =
            (Relocation::of_moves(paths.iter().zip(&elsewhere)), self.status().name);
        let rewrites = filing::rewrites_for(&self.project, &relocation, &open)?.rewrites;
        let mut users: BTreeSet<String> =
            rewrites.into_iter().map(|it| it.path).filter(|it| *it != open).collect();
        users.extend(self.scene()?.clone().relocate(&relocation).then_some(open));
        users.retain(|it| relocation.fate_of(it) == Fate::Stays);
        Ok(users.into_iter().chain(filing::mentions_in_code(&self.project, &relocation)).collect())
    }

    /// Says whether the step has changed other files too.
    pub(crate) fn travel(&mut self, direction: Direction) -> Result<bool, String> {
        self.has_changed = true;
        let Some(filed) = self.file.filed_next(direction) else {
            return self.file.travel(direction, None).map(|()| false);
        };
        let (mut step, left_out) = self.brought_up_to_date(&filed)?;
        // What something else has taken away must not bar the way to the steps beyond.
        let is_gone =
            |it: &mut Move| self.project.root().join(&it.from).symlink_metadata().is_err();
        let gone: Vec<String> = step.moves.extract_if(.., is_gone).map(|it| it.from).collect();
        let back = step.apply(self.project.root())?;
        self.file.travel(direction, Some(Filed { step: back, ..filed }))?;
        self.follow_step(&step, false);
        self.warn_of_places("These are no longer there, and so have not moved", &gone);
        let originals = step.moves.iter().find_map(|it| filing::originals_of(&it.from));
        let remedy =
            originals.map(|it| format!(" (for their earlier texts, see {it})")).unwrap_or_default();
        self.warn_of_places(
            &format!("These files have changed since, and are left as they are{remedy}"),
            &left_out,
        );
        if direction == Direction::Back {
            self.tell_of_binned(&step);
        }
        Ok(true)
    }

    /// A new folder or an imported file may hold more by now than its step put there.
    fn tell_of_binned(&self, step: &FileStep) {
        let holds_any = |it: &&Move| {
            std::fs::read_dir(self.project.root().join(&it.to))
                .map_or(true, |mut it| it.next().is_some())
        };
        let binned =
            step.moves.iter().filter(|it| filing::originals_of(&it.to).is_some()).filter(holds_any);
        let places: Vec<String> = binned.map(|it| format!("{} to {}", it.from, it.to)).collect();
        self.warn_of_places("Undo has moved these out of the project", &places);
    }

    /// A file that has changed since cannot be given its old contents. A move is worked out afresh
    /// for those, and for new ones. Also returns those that any other step must leave out.
    fn brought_up_to_date(
        &self,
        Filed { step, is_move }: &Filed,
    ) -> Result<(FileStep, Vec<String>), String> {
        let is_as_it_was = |it: &Rewrite| {
            std::fs::read(self.project.root().join(&it.path)).is_ok_and(|now| now == *it.before)
        };
        let (mut rewrites, changed): (Vec<_>, Vec<_>) =
            step.rewrites.iter().cloned().partition(is_as_it_was);
        let open = self.status().name;
        if *is_move {
            let known: BTreeSet<String> = rewrites.iter().map(|it| it.path.clone()).collect();
            let afresh = filing::rewrites_for(&self.project, &step.relocation(), &open)?.rewrites;
            rewrites.extend(afresh.into_iter().filter(|it| !known.contains(&it.path)));
        }
        let left_out = changed.into_iter().map(|it| it.path).filter(|it| !is_move && *it != open);
        Ok((FileStep { rewrites, ..step.clone() }, left_out.collect()))
    }

    fn bring_in(&mut self, moves: Vec<Move>) -> Result<Vec<String>, String> {
        let (root, step) =
            (self.project.root().to_owned(), FileStep { moves, ..FileStep::default() });
        let outcome = self.file_away(step.clone().into(), &Relocation::default());
        for made in step.moves.iter().filter(|_| outcome.is_err()).map(|it| root.join(&it.from)) {
            let _ = std::fs::remove_dir_all(&made).or_else(|_| std::fs::remove_file(&made));
        }
        outcome.map(|()| step.moves.into_iter().map(|it| it.to).collect())
    }

    /// Takes the step, and has the open scene follow `relocation`.
    fn file_away(
        &mut self,
        Filed { step, is_move }: Filed,
        relocation: &Relocation,
    ) -> Result<(), String> {
        self.check_project()?;
        let (mut scene, was_saved) = (self.scene()?.clone(), !self.status().has_unsaved_edits);
        if !scene.relocate(relocation) && step.moves.is_empty() && step.rewrites.is_empty() {
            return Ok(());
        }
        let turn = self.scratch.take_turn();
        let back = step.apply(self.project.root())?;
        drop(turn);
        self.file.push(scene, None, Some(Filed { step: back, is_move }));
        self.follow_step(&step, was_saved);
        Ok(())
    }

    fn follow_step(&mut self, step: &FileStep, is_saved: bool) {
        let name = self.status().name;
        let text = step
            .rewrites
            .iter()
            .find(|it| it.path == name)
            .and_then(|it| str::from_utf8(&it.after).ok());
        let relocation = step.relocation();
        self.scratch.rename_leftovers(|scene| relocation.place_of(scene));
        let name = relocation.place_of(&name);
        self.file.follow_own_change(self.project.root().join(&name), name, text, is_saved);
        self.has_changed = true;
        self.follow_prefabs();
    }

    fn warn_of_code(&self, relocation: &Relocation) {
        let mentions = filing::mentions_in_code(&self.project, relocation);
        self.warn_of_places("The code still has the old path", &mentions);
    }

    fn warn_of_places(&self, what: &str, places: &[String]) {
        let (listed, others) = places.split_at(places.len().min(MAX_LISTED));
        let more =
            if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
        if !listed.is_empty() {
            self.events.log(Level::Warning, format!("{what}: {}{more}", listed.join(", ")));
        }
    }
}
