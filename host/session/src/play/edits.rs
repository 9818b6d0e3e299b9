//! Edits of the running game, and their undo. They never touch the document.

use crate::api::error::SessionError;
use crate::author::Author;
use crate::play::game::{Context, LiveStep, Play};
use crate::runtime::connection::Connection;
use crate::undo::Direction;
use rekindle_model::edit::Edit;
use rekindle_model::scene::Arrangement;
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
            self.act(cx, Operation::Edit(edit.clone()), author)?;
            let reversal =
                before.iter().flat_map(|it| it.reversal_of(&edit.change, &cx.build.schema));
            step.reversal
                .extend(reversal.rev().map(|change| Edit { entity: edit.entity.clone(), change }));
            step.edits.push(edit);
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
        begun.edits = last_of_each(begun.edits.drain(..).chain(edits));
        begun.reversal = last_of_each(reversal.into_iter().chain(begun.reversal.drain(..)));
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
        let edits = if direction == Direction::Back { &step.reversal } else { &step.edits }.clone();
        // The reversal of an edit of the past is no newer value: both are simply forgotten.
        let [before, after] = &step.tuning;
        let is_pending = direction == Direction::Back && before != after;
        let untuned = (is_pending && *after == self.tuning).then(|| before.clone());
        edits.into_iter().try_for_each(|edit| self.act(cx, Operation::Edit(edit), Author::User))?;
        self.tuning = untuned.unwrap_or(std::mem::take(&mut self.tuning));
        Ok(())
    }

    /// What the user has changed by hand, and not taken back.
    pub(crate) fn hand_edits(&self) -> Vec<Edit> {
        last_of_each(self.undo.done().iter().flat_map(|step| step.edits.iter().cloned()))
    }
}

/// Leaves out each `Set` that a later one of the same place makes pointless.
fn last_of_each(edits: impl Iterator<Item = Edit>) -> Vec<Edit> {
    let (edits, mut seen): (Vec<Edit>, _) = (edits.collect(), HashSet::new());
    let last =
        edits.iter().rev().filter(|edit| edit.place().is_none_or(|place| seen.insert(place)));
    let mut kept: Vec<Edit> = last.cloned().collect();
    kept.reverse();
    kept
}
