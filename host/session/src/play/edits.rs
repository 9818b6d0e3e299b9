//! Edits of the running game, and their undo. They never touch the document.

use crate::api::error::SessionError;
use crate::author::Author;
use crate::history::{Entry, UndoPart};
use crate::play::advance::note_scene;
use crate::play::game::{Context, LiveStep, Play};
use crate::play::plan::Tuned;
use crate::runtime::connection::Connection;
use crate::undo::Direction;
use rekindle_model::edit::Edit;
use rekindle_model::edit::{Change, PlayEdit};
use rekindle_model::scene::Arrangement;
use rekindle_model::schema::Schema;
use rekindle_world::Operation;
use std::collections::{HashMap, HashSet};

const MAX_LIVE_STEPS: usize = 10_000;

impl Play {
    /// Makes the edits as one step, or as more of the step that `gesture` began.
    pub(crate) fn edit(
        &mut self,
        cx: &mut Context<'_>,
        edits: Vec<Edit>,
        gesture: Option<u64>,
        author: Author,
    ) -> Result<(), SessionError> {
        if author.is_mod() {
            return edits
                .into_iter()
                .try_for_each(|edit| self.act(cx, Operation::Edit(edit), author));
        }
        self.step_count += 1;
        let number = self.undo.continued_by(gesture).map_or(self.step_count, |it| it.number);
        let tuning = [self.tuning.clone(), Vec::new()];
        let mut step = LiveStep { number, edits: Vec::new(), reversal: Vec::new(), tuning };
        // Those before a refusal have happened, and so must be undoable too.
        let outcome = edits.into_iter().try_for_each(|edit| {
            let before = cx.runner.inspect(Some(&edit.entity))?;
            let file = cx.runner.file_of(&edit.entity)?;
            let undo = Some(UndoPart { step: number, is_reversal: false });
            let mut entry = Entry { undo, ..Entry::new(self.frame, Operation::Edit(edit.clone())) };
            note_scene(cx, &mut entry)?;
            self.perform(cx, entry.clone())?;
            let reversal =
                before.iter().flat_map(|it| it.reversal_of(&edit.change, &cx.build.schema));
            step.reversal.extend(reversal.rev().map(|change| Entry {
                operation: Operation::Edit(Edit { entity: edit.entity.clone(), change }),
                undo: Some(UndoPart { step: number, is_reversal: true }),
                ..entry.clone()
            }));
            step.edits.push((file, entry));
            Ok(())
        });
        if !step.reversal.is_empty() {
            step.reversal.reverse();
            step.tuning[1].clone_from(&self.tuning);
            self.push_step(step, gesture);
        }
        outcome
    }

    fn push_step(&mut self, step: LiveStep, gesture: Option<u64>) {
        let Some(begun) = self.undo.continued_by(gesture) else {
            return self.undo.push(step, gesture, MAX_LIVE_STEPS);
        };
        let LiveStep { edits, reversal, tuning: [_, tuning], .. } = step;
        begun.tuning[1] = tuning;
        begun.edits = last_with_files(begun.edits.drain(..).chain(edits));
        begun.reversal =
            last_of_each(reversal.into_iter().chain(begun.reversal.drain(..)), |it| it);
    }

    /// Returns the new id, if it adds an entity.
    pub(crate) fn arrange(
        &mut self,
        cx: &mut Context<'_>,
        what: Arrangement,
        author: Author,
    ) -> Result<Vec<String>, SessionError> {
        if !matches!(what, Arrangement::Create { .. } | Arrangement::Place { .. }) {
            return self.act(cx, Operation::Arrange(what), author).map(|()| Vec::new());
        }
        // No entity has it in any tick, and it leaves the ids of the game's own spawns alone.
        self.added += 1;
        let id = format!("#+{}", self.added);
        self.act(cx, Operation::Add { id: id.clone(), what }, author).map(|()| vec![id])
    }

    pub(crate) fn travel(
        &mut self,
        cx: &mut Context<'_>,
        direction: Direction,
    ) -> Result<(), SessionError> {
        let step = self.undo.travel(direction)?;
        match direction {
            Direction::Back => self.undone.insert(step.number),
            Direction::Forward => self.undone.remove(&step.number),
        };
        let mut entries = match direction {
            Direction::Back => step.reversal.clone(),
            Direction::Forward => step.edits.iter().map(|(_, entry)| entry.clone()).collect(),
        };
        // The reversal of an edit of the past is no newer value: both are simply forgotten.
        let [before, after] = &step.tuning;
        let is_pending = direction == Direction::Back && before != after;
        let untuned = (is_pending && *after == self.tuning).then(|| before.clone());
        // Of a scene that has been left, there is only what a restart or Keep would make again.
        let scene = cx.runner.scene()?;
        entries.retain(|it| it.scene.as_ref().is_none_or(|made_in| *made_in == scene));
        entries.into_iter().try_for_each(|entry| self.perform(cx, entry))?;
        self.tuning = untuned.unwrap_or(std::mem::take(&mut self.tuning));
        Ok(())
    }

    /// What the user has changed by hand, and not taken back, on entities that came from a file.
    pub(crate) fn hand_edits(&self) -> Vec<PlayEdit> {
        let edits =
            last_with_files(self.undo.done().iter().flat_map(|it| it.edits.iter().cloned()));
        let of_a_file = |(file, entry): (Option<String>, Entry)| match entry.operation {
            Operation::Edit(edit) => Some(PlayEdit { file: file?, edit }),
            _ => None,
        };
        edits.into_iter().filter_map(of_a_file).collect()
    }

    /// The steps that were both made and undone after the tick that is shown. Going on from there,
    /// they never happened: a reversal is no newer value.
    pub(super) fn steps_to_leave_out(&self) -> HashSet<u64> {
        let mut is_in_effect = HashMap::new();
        let before = self.history.log_up_to(self.frame).filter_map(|it| it.undo);
        is_in_effect.extend(before.map(|it| (it.step, !it.is_reversal)));
        let unplayed = self.state.replay().into_iter().flat_map(|it| &it.entries);
        for part in self.history.log_after(self.frame).chain(unplayed).filter_map(|it| it.undo) {
            // What it reverses may be older than the history.
            is_in_effect.entry(part.step).or_insert(part.is_reversal);
        }
        is_in_effect.retain(|step, is_in_effect| !*is_in_effect && self.undone.contains(step));
        is_in_effect.into_keys().collect()
    }

    /// Forgets the edits of a future that is not going to be. Values stay, as they are carried back.
    pub(super) fn forget_steps_of(&mut self, dropped: impl Iterator<Item = Entry>) {
        let parts = dropped.filter(|it| Tuned::by(it).is_none()).filter_map(|it| it.undo);
        let steps: HashSet<u64> = parts.filter(|it| !it.is_reversal).map(|it| it.step).collect();
        self.undo.retain(|step| !steps.contains(&step.number));
    }

    /// Makes those edits again in a scene that the game has just loaded, before its scripts start.
    /// They are logged as a mod's are, so a seek has them and a replay works them out afresh.
    pub(super) fn tune_again(
        &mut self,
        cx: &mut Context<'_>,
        scene: &str,
    ) -> Result<(), SessionError> {
        for PlayEdit { edit, .. } in self.hand_edits().into_iter().filter(|it| it.file == scene) {
            if !is_design(&edit.change, &cx.build.schema) || edit.entity.starts_with('#') {
                continue;
            }
            match self.act(cx, Operation::Edit(edit), Author::Mod) {
                // The scene's file may have changed meanwhile.
                Ok(()) | Err(SessionError::Refused(_)) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }
}

/// Whether a scene could store it. A private field is run-time state, which a restart resets.
fn is_design(change: &Change, schema: &Schema) -> bool {
    match change {
        Change::Set { component, path, .. } | Change::Reset { component, path } => {
            let field = schema.behaviour(component).and_then(|it| it.field(&path.field));
            field.is_none_or(|(_, field)| field.public)
        }
        Change::Press { .. } | Change::RestartTask { .. } | Change::CancelTask { .. } => false,
        _ => true,
    }
}

fn last_with_files(
    edits: impl Iterator<Item = (Option<String>, Entry)>,
) -> Vec<(Option<String>, Entry)> {
    last_of_each(edits, |(_, entry)| entry)
}

/// Leaves out each edit of a field that a later one makes pointless.
fn last_of_each<T: Clone>(items: impl Iterator<Item = T>, entry_of: fn(&T) -> &Entry) -> Vec<T> {
    let (items, mut seen): (Vec<T>, _) = (items.collect(), HashSet::new());
    let last =
        items.iter().rev().filter(|it| Tuned::by(entry_of(it)).is_none_or(|it| seen.insert(it)));
    let mut kept: Vec<T> = last.cloned().collect();
    kept.reverse();
    kept
}
