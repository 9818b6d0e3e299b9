//! Edits and their undo. During play they touch only the world, and Stop then offers to keep them.

use super::engine::Engine;
use super::link::Trouble;
use super::scripting::Author;
use super::undo::{Direction, UndoStack};
use crate::diagnostic::Level;
use crate::edit::Edit;
use crate::scene::Arrangement;
use crate::world::Action;
use std::collections::HashSet;

const MAX_LIVE_STEPS: usize = 10_000;

/// One step of the undo stack of a running world.
pub(super) struct LiveStep {
    edits: Vec<Edit>,
    reversal: Vec<Edit>,
    /// What was pending for the past before it, and after it.
    tuning: [Vec<Action>; 2],
}

impl Engine {
    /// Makes the edits as one step, or as more of the step that `gesture` began.
    pub(super) fn edit(&mut self, edits: Vec<Edit>, gesture: Option<u64>) -> Result<(), Trouble> {
        if self.author == Author::Mod {
            return edits.into_iter().try_for_each(|edit| self.act(Action::Edit(edit)));
        } else if self.play.is_some() {
            return self.edit_live(edits, self.author.gesture().or(gesture));
        }
        Ok(self.change_document(gesture, |scene, expander| expander.apply(scene, &edits))?)
    }

    pub(super) fn arrange(&mut self, arrangement: &Arrangement) -> Result<Vec<String>, Trouble> {
        match (&mut self.play, arrangement) {
            (Some(play), Arrangement::Create { .. } | Arrangement::Place { .. }) => {
                let id = play.next_id();
                return self
                    .act(Action::Add { id: id.clone(), what: arrangement.clone() })
                    .map(|()| vec![id]);
            }
            (Some(_), _) => return self.act(Action::Arrange(arrangement.clone())).map(|()| vec![]),
            (None, _) => {}
        }
        let schema = self.builds.schema();
        Ok(self.change_document(None, |scene, _| scene.arrange(arrangement, &schema))?)
    }

    pub(super) fn undo_or_redo(&mut self, direction: Direction) -> Result<(), Trouble> {
        self.viewer.invalidate();
        let Some(play) = &mut self.play else { return Ok(self.document.travel(direction)?) };
        let step = play.undo.travel(direction)?;
        let edits = if direction == Direction::Back { &step.reversal } else { &step.edits };
        // The reversal of an edit of the past is no newer value: both are simply forgotten.
        let [before, after] = &step.tuning;
        let is_pending = direction == Direction::Back && before != after;
        let untuned = (is_pending && *after == play.rewind.tuning).then(|| before.clone());
        edits.clone().into_iter().try_for_each(|edit| self.act(Action::Edit(edit)))?;
        if let Some(untuned) = untuned {
            self.playing()?.rewind.tuning = untuned;
        }
        Ok(())
    }

    fn edit_live(&mut self, edits: Vec<Edit>, gesture: Option<u64>) -> Result<(), Trouble> {
        let tuning = [self.playing()?.rewind.tuning.clone(), Vec::new()];
        let mut step = LiveStep { edits: Vec::new(), reversal: Vec::new(), tuning };
        let schema = self.builds.schema();
        // Those before a refusal have happened, and so must be undoable too.
        let outcome = edits.into_iter().try_for_each(|edit| {
            let before = self.inspect(Some(edit.entity.clone()))?;
            self.act(Action::Edit(edit.clone()))?;
            let reversal =
                before.iter().flat_map(|entity| entity.reversal_of(&edit.change, &schema));
            let reversal =
                reversal.rev().map(|change| Edit { entity: edit.entity.clone(), change });
            step.reversal.extend(reversal);
            step.edits.push(edit);
            Ok(())
        });
        step.reversal.reverse();
        if let Some(play) = self.play.as_mut().filter(|_| !step.reversal.is_empty()) {
            step.tuning[1].clone_from(&play.rewind.tuning);
            match play.undo.continued_by(gesture) {
                Some(begun) => {
                    begun.tuning[1].clone_from(&play.rewind.tuning);
                    begun.edits = last_of_each(begun.edits.drain(..).chain(step.edits));
                    begun.reversal =
                        last_of_each(step.reversal.into_iter().chain(begun.reversal.drain(..)));
                }
                None => play.undo.push(step, gesture, MAX_LIVE_STEPS),
            }
        }
        outcome
    }

    /// An edit that needs one that was left out is skipped, rather than spoil the rest. After a
    /// refusal the offer stands.
    pub(super) fn keep_play_edits(&mut self, indices: &[usize]) -> Result<(), String> {
        let chosen = indices.iter().filter_map(|&index| self.play_edits.get(index)).cloned();
        let edits = self.applicable(chosen.collect());
        // Declining works even when the document cannot be changed.
        if !indices.is_empty() {
            self.change_document(None, |scene, expander| expander.apply(scene, &edits))?;
        }
        if edits.len() < indices.len() {
            self.link.log(Level::Warning, "some edits were not kept, because they need others");
        }
        self.play_edits = Default::default();
        Ok(())
    }

    /// The edits of a finished play that would change the document.
    pub(super) fn worth_keeping(&mut self, undo: &UndoStack<LiveStep>) -> Vec<Edit> {
        self.applicable(last_of_each(
            undo.done().iter().flat_map(|step| step.edits.iter().cloned()),
        ))
    }

    fn applicable(&mut self, mut edits: Vec<Edit>) -> Vec<Edit> {
        let Ok(mut scene) = self.expanded() else { return Vec::new() };
        let schema = self.builds.schema();
        edits.retain(|edit| {
            let before = scene.entity(&edit.entity).cloned();
            scene.apply(edit, &schema).is_ok() && scene.entity(&edit.entity) != before.as_ref()
        });
        edits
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
