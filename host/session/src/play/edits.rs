//! Edits of the running game, and their undo. They never touch the document.

use crate::api::error::SessionError;
use crate::author::Author;
use crate::play::game::{Context, LiveStep, Play};
use crate::runtime::connection::Connection;
use crate::undo::Direction;
use rekindle_model::edit::Edit;
use rekindle_model::edit::{Change, PlayEdit};
use rekindle_model::scene::Arrangement;
use rekindle_model::schema::Schema;
use rekindle_world::Operation;
use std::collections::HashSet;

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
        let tuning = [self.tuning.clone(), Vec::new()];
        let mut step = LiveStep { edits: Vec::new(), reversal: Vec::new(), tuning };
        // Those before a refusal have happened, and so must be undoable too.
        let outcome = edits.into_iter().try_for_each(|edit| {
            let before = cx.runner.inspect(Some(&edit.entity))?;
            let file = cx.runner.file_of(&edit.entity)?;
            self.act(cx, Operation::Edit(edit.clone()), author)?;
            let reversal =
                before.iter().flat_map(|it| it.reversal_of(&edit.change, &cx.build.schema));
            step.reversal
                .extend(reversal.rev().map(|change| Edit { entity: edit.entity.clone(), change }));
            step.edits.push((file, edit));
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
        let LiveStep { edits, reversal, tuning: [_, tuning] } = step;
        begun.tuning[1] = tuning;
        begun.edits = last_in_each_file(begun.edits.drain(..).chain(edits));
        begun.reversal =
            last_of_each(reversal.into_iter().chain(begun.reversal.drain(..)), |it| (None, it));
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
        let edits = match direction {
            Direction::Back => step.reversal.clone(),
            Direction::Forward => step.edits.iter().map(|(_, edit)| edit.clone()).collect(),
        };
        // The reversal of an edit of the past is no newer value: both are simply forgotten.
        let [before, after] = &step.tuning;
        let is_pending = direction == Direction::Back && before != after;
        let untuned = (is_pending && *after == self.tuning).then(|| before.clone());
        edits.into_iter().try_for_each(|edit| self.act(cx, Operation::Edit(edit), Author::User))?;
        self.tuning = untuned.unwrap_or(std::mem::take(&mut self.tuning));
        Ok(())
    }

    /// What the user has changed by hand, and not taken back, on entities that came from a file.
    pub(crate) fn hand_edits(&self) -> Vec<PlayEdit> {
        let edits =
            last_in_each_file(self.undo.done().iter().flat_map(|it| it.edits.iter().cloned()));
        edits.into_iter().filter_map(|(file, edit)| Some(PlayEdit { file: file?, edit })).collect()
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

fn last_in_each_file(
    edits: impl Iterator<Item = (Option<String>, Edit)>,
) -> Vec<(Option<String>, Edit)> {
    last_of_each(edits, |(file, edit)| (file.as_deref(), edit))
}

/// Leaves out each `Set` that a later one of the same file and place makes pointless.
fn last_of_each<T: Clone>(
    items: impl Iterator<Item = T>,
    parts: fn(&T) -> (Option<&str>, &Edit),
) -> Vec<T> {
    let (items, mut seen): (Vec<T>, _) = (items.collect(), HashSet::new());
    let last = items.iter().rev().filter(|item| {
        let (file, edit) = parts(item);
        edit.place().is_none_or(|place| seen.insert((file, place)))
    });
    let mut kept: Vec<T> = last.cloned().collect();
    kept.reverse();
    kept
}
