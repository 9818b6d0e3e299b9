//! Edits of the running game, and their undo. They never touch the document.

use crate::api::error::SessionError;
use crate::author::Author;
use crate::history::{Entry, UndoPart};
use crate::play::game::{Context, Play};
use crate::play::plan::{Tuned, last_of_each};
use crate::play::step::{FiledEdit, LiveStep};
use crate::runtime::connection::Connection;
use crate::undo::Direction;
use rekindle_model::edit::Edit;
use rekindle_model::edit::{Change, PlayEdit};
use rekindle_model::scene::{Arrangement, Entity, Scene};
use rekindle_model::schema::Schema;
use rekindle_model::view::GLOBALS;
use rekindle_runner::Edited;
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
        let mut step = self
            .undo
            .take_continued(gesture)
            .unwrap_or_else(|| LiveStep::new(self.step_count, self.tuning.point()));
        // Those before a refusal have happened, and so must be undoable too.
        let outcome = edits.into_iter().try_for_each(|edit| self.edit_within(cx, &mut step, edit));
        if step.reversal().next().is_some() {
            step.tuning[1] = self.tuning.point();
            self.undo.push(step, gesture, MAX_LIVE_STEPS);
        }
        outcome
    }

    fn edit_within(
        &mut self,
        cx: &mut Context<'_>,
        step: &mut LiveStep,
        edit: Edit,
    ) -> Result<(), SessionError> {
        let Edited { reversal, file, scene } = cx.runner.edit(edit.clone())?;
        let (frame, number, entity) = (self.frame, step.number, edit.entity);
        let entry_of = |change: Change, is_reversal: bool| Entry {
            scene: (entity != GLOBALS).then(|| scene.clone()),
            undo: Some(UndoPart { step: number, is_reversal }),
            ..Entry::new(frame, Operation::Edit(Edit { entity: entity.clone(), change }))
        };
        let entry = entry_of(edit.change, false);
        self.drop_replayed_edits_like(&entry);
        self.note_done(cx, entry.clone());
        step.add((file, entry), reversal.into_iter().map(|change| entry_of(change, true)));
        Ok(())
    }

    /// Returns the ids of the entities that it adds, but for their children.
    pub(crate) fn arrange(
        &mut self,
        cx: &mut Context<'_>,
        what: Arrangement,
        author: Author,
    ) -> Result<Vec<String>, SessionError> {
        // No entity has it in any tick, and it leaves the ids of the game's own spawns alone.
        let id = format!("#+{}", self.added + 1);
        let copies_of = |originals: Vec<Entity>| {
            let tops = originals.iter().filter(|it| it.parent.is_none());
            tops.map(|it| Arrangement::id_of_copy(&id, &it.id)).collect()
        };
        let added = match &what {
            Arrangement::Create { .. } | Arrangement::Place { .. } => vec![id.clone()],
            Arrangement::Duplicate(ids) => copies_of(cx.runner.capture(ids, false)?),
            Arrangement::Paste(text) => {
                let pasted = Scene::parse(text, "the pasted text").map_err(|it| it.to_string())?;
                copies_of(pasted.entities().cloned().collect())
            }
            _ => return self.act(cx, Operation::Arrange(what), author).map(|()| Vec::new()),
        };
        self.added += 1;
        self.act(cx, Operation::Add { id, what }, author).map(|()| added)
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
        let entries: Vec<Entry> = match direction {
            Direction::Back => step.reversal().cloned().collect(),
            Direction::Forward => {
                step.edits().into_iter().map(|(_, entry)| entry.clone()).collect()
            }
        };
        let ([before, after], now) = (step.tuning, self.tuning.point());
        // Of a scene that has been left, there is only what a restart or Keep would make again.
        let scene = cx.runner.scene()?;
        let mut entries = entries
            .into_iter()
            .filter(|it| it.scene.as_ref().is_none_or(|made_in| *made_in == scene));
        entries.try_for_each(|entry| self.perform(cx, entry))?;
        match direction {
            // The reversal of an edit of the past is no newer value: both are simply forgotten.
            Direction::Back if before != after && after == now => self.tuning.go_back_to(before),
            Direction::Back => {}
            Direction::Forward => self
                .undo
                .newest_mut()
                .into_iter()
                .for_each(|it| it.tuning = [now, self.tuning.point()]),
        }
        Ok(())
    }

    /// What the user has changed by hand, and not taken back, on entities that came from a file.
    pub(crate) fn hand_edits(&self) -> Vec<PlayEdit> {
        let edits =
            last_of_each(self.undo.done().iter().flat_map(LiveStep::edits), |(_, entry)| entry);
        let of_a_file = |(file, entry): &FiledEdit| match &entry.operation {
            Operation::Edit(edit) => Some(PlayEdit { file: file.clone()?, edit: edit.clone() }),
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
