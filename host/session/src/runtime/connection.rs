//! The requests that a runner's game takes, each with its own type of answer.

use crate::api::error::SessionError;
use crate::history::Entry;
use rekindle_model::catalog::Digest;
use rekindle_model::edit::Edit;
use rekindle_model::filter::Filter;
use rekindle_model::mixed::Mixed;
use rekindle_model::scene::Entity;
use rekindle_model::snapshot_update::SnapshotUpdate;
use rekindle_model::value::{FieldPath, Value};
use rekindle_model::view::{EntityView, Focus};
use rekindle_runner::{Answer, Edited, Request, Runner};
use rekindle_world::{Cost, Failure, Operation, Panic, TickOptions, TickReport, Watched};
use serde_bytes::ByteBuf;
use std::sync::Arc;
use std::time::Duration;

/// The way to a runner: the session's own, or a spare one.
pub(crate) trait Connection {
    fn ask(&mut self, request: &Request) -> Result<Answer, SessionError>;

    fn tell(&mut self, request: &Request) -> Result<(), SessionError> {
        self.ask(request).map(drop)
    }

    fn apply(&mut self, operation: &Operation) -> Result<(), SessionError> {
        self.tell(&Request::Apply(operation.clone()))
    }

    /// Gives for each why it was refused, if it was. One that was made in another scene is.
    fn apply_entries<'a>(
        &mut self,
        entries: impl IntoIterator<Item = &'a Entry>,
    ) -> Result<Vec<Option<String>>, SessionError> {
        let operations: Vec<_> =
            entries.into_iter().map(|it| (it.operation.clone(), it.scene.clone())).collect();
        if operations.is_empty() {
            return Ok(Vec::new());
        }
        match self.ask(&Request::ApplyAll(operations))? {
            Answer::Refusals(refusals) => Ok(refusals),
            _ => Err(garbled()),
        }
    }

    fn scene(&mut self) -> Result<String, SessionError> {
        match self.ask(&Request::Scene)? {
            Answer::Scene(scene) => Ok(scene),
            _ => Err(garbled()),
        }
    }

    /// Runs at least one tick and at most `count`, for about `budget`. Returns how many it ran.
    fn tick(
        &mut self,
        count: u64,
        budget: Duration,
        options: TickOptions,
    ) -> Result<(u64, TickReport), SessionError> {
        match self.ask(&Request::Tick { count, budget, options })? {
            Answer::Ticked(done, report) => Ok((done, report)),
            _ => Err(garbled()),
        }
    }

    fn checkpoint(&mut self) -> Result<Arc<ByteBuf>, SessionError> {
        match self.ask(&Request::Checkpoint)? {
            Answer::Checkpoint(checkpoint) => Ok(Arc::new(checkpoint)),
            _ => Err(garbled()),
        }
    }

    /// Makes an edit, and says how to take it back.
    fn edit(&mut self, edit: Edit) -> Result<Edited, SessionError> {
        match self.ask(&Request::Edit(edit))? {
            Answer::Edited(edited) => Ok(edited),
            _ => Err(garbled()),
        }
    }

    fn inspect_all(&mut self) -> Result<Vec<EntityView>, SessionError> {
        match self.ask(&Request::InspectAll)? {
            Answer::Entities(entities) => Ok(entities),
            _ => Err(garbled()),
        }
    }

    fn inspect(&mut self, id: &str, focus: Focus) -> Result<EntityView, SessionError> {
        match self.ask(&Request::Inspect(id.to_owned(), focus))? {
            Answer::Entities(mut entities) => entities.pop().ok_or_else(garbled),
            _ => Err(garbled()),
        }
    }

    fn mixed(&mut self, ids: &[String]) -> Result<Mixed, SessionError> {
        match self.ask(&Request::Mixed(ids.to_vec()))? {
            Answer::Mixed(mixed) => Ok(mixed),
            _ => Err(garbled()),
        }
    }

    fn capture(&mut self, ids: &[String], keep_parents: bool) -> Result<Vec<Entity>, SessionError> {
        match self.ask(&Request::Capture { ids: ids.to_vec(), keep_parents })? {
            Answer::Captured(entities) => Ok(entities),
            _ => Err(garbled()),
        }
    }

    fn get(
        &mut self,
        entity: String,
        component: String,
        path: FieldPath,
    ) -> Result<Value, SessionError> {
        match self.ask(&Request::Get { entity, component, path })? {
            Answer::Value(value) => Ok(value),
            _ => Err(garbled()),
        }
    }

    fn find(&mut self, filter: Filter) -> Result<Vec<String>, SessionError> {
        match self.ask(&Request::Find(filter))? {
            Answer::Ids(ids) => Ok(ids),
            _ => Err(garbled()),
        }
    }

    fn view(&mut self, is_afresh: bool) -> Result<SnapshotUpdate, SessionError> {
        match self.ask(&Request::Snapshot { is_afresh })? {
            Answer::Snapshot(update) => Ok(update),
            _ => Err(garbled()),
        }
    }

    fn used_texts(&mut self) -> Result<Vec<Digest>, SessionError> {
        match self.ask(&Request::UsedTexts)? {
            Answer::Texts(digests) => Ok(digests),
            _ => Err(garbled()),
        }
    }

    fn time(&mut self) -> Result<f64, SessionError> {
        match self.ask(&Request::Time)? {
            Answer::Time(time) => Ok(time),
            _ => Err(garbled()),
        }
    }

    fn profile(&mut self) -> Result<Vec<Cost>, SessionError> {
        match self.ask(&Request::Profile)? {
            Answer::Profile(costs) => Ok(costs),
            _ => Err(garbled()),
        }
    }

    fn unwatch(&mut self) -> Result<Vec<Watched>, SessionError> {
        match self.ask(&Request::Unwatch)? {
            Answer::Watched(watched) => Ok(watched),
            _ => Err(garbled()),
        }
    }

    /// Takes the game on to tick `to`, and does what `log` says on the way. What the game refuses is
    /// left out, as under other code it may.
    fn play_log(
        &mut self,
        log: &[Entry],
        to: u64,
        options: &TickOptions,
    ) -> Result<TickReport, SessionError> {
        let log = log.iter().map(|it| (it.frame, it.operation.clone(), it.scene.clone())).collect();
        match self.ask(&Request::PlayLog { log, to, options: options.clone() })? {
            Answer::Ticked(_, report) => Ok(report),
            _ => Err(garbled()),
        }
    }
}

/// The runner gave the answer to another question.
pub(crate) fn garbled() -> SessionError {
    "the runner's answer makes no sense".into()
}

pub(crate) fn error_of(failure: Failure, runner: &Runner) -> SessionError {
    let panic = match failure {
        Failure::Refused(reason) => return SessionError::Refused(reason),
        Failure::Panicked(panic) => panic,
        Failure::Runaway(message) => Panic::without_place(message),
    };
    SessionError::Faulted(runner.raw_fault_of(panic).into())
}
