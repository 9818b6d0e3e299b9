//! The running game. It lives in the runner and advances in fixed ticks.
//!
//! All game state is in [`State`] or in a behaviour's kept fields, so that a checkpoint has it.

mod apply;
mod bind;
mod checkpoint;
mod entities;
mod host;
mod inspect;
mod tick;

pub use host::LogLine;
pub(crate) use host::{HOST, set_log_sink};

use crate::library::{Failure, Instance, Library};
use crate::scene;
use crate::schema::{Migration, Schema};
use crate::value::Table;
use entities::Entities;
use rekindle::Transform;
use serde::{Deserialize, Serialize};
use std::rc::Rc;

pub(crate) struct World {
    library: Rc<Library>,
    state: State,
    schedule: tick::Schedule,
}

#[derive(Serialize, Deserialize)]
struct State {
    frame: u64,
    time: f64,
    tick_seconds: f64,
    /// Whether the first `start`s have run.
    has_begun: bool,
    entities: Entities,
    /// By entity index, like `scripts`. Behaviours write straight into it.
    transforms: Vec<Transform>,
    scripts: Vec<Vec<Script>>,
}

#[derive(Serialize, Deserialize)]
struct Script {
    behaviour: String,
    enabled: bool,
    has_started: bool,
    /// The public fields that someone set, and that therefore ignore a new default.
    given: Table,
    /// Values that wait for a field to take them.
    orphans: Table,
    /// What a field got in place of an orphan that did not fit it, to tell if it has changed since.
    stand_ins: Table,
    /// The instance's fields as of the last checkpoint.
    saved: Option<checkpoint::Saved>,
    /// Absent while the library lacks the behaviour.
    #[serde(skip)]
    instance: Option<Instance>,
}

/// What a world starts from.
#[derive(Serialize, Deserialize)]
pub(crate) struct Genesis {
    pub entities: Vec<scene::Entity>,
    pub seed: u64,
    pub tick_rate: f64,
}

/// Why a world is rebuilt from a checkpoint.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Restore {
    /// There is new code: `reloaded` runs.
    Reload,
    /// The old runner is gone: `reloaded` runs for the sake of `skip` fields only.
    Recover,
    /// The same, after `reloaded` itself may have been at fault: no hook runs.
    RecoverQuietly,
}

impl From<scene::Script> for Script {
    fn from(scene::Script { behaviour, enabled, fields }: scene::Script) -> Self {
        // To a first binding, a scene's values are orphans like any others.
        let (given, orphans) = (fields.clone(), fields);
        Self {
            behaviour,
            enabled,
            has_started: false,
            given,
            orphans,
            stand_ins: Table::default(),
            saved: None,
            instance: None,
        }
    }
}

impl From<Genesis> for State {
    fn from(Genesis { entities, seed, tick_rate }: Genesis) -> Self {
        let scripts =
            |entity: scene::Entity| entity.scripts.into_iter().map(Script::from).collect();
        Self {
            frame: 0,
            time: 0.0,
            tick_seconds: tick_rate.recip(),
            has_begun: false,
            entities: Entities::new(&entities, seed),
            transforms: entities.iter().map(|entity| entity.pose.into()).collect(),
            scripts: entities.into_iter().map(scripts).collect(),
        }
    }
}

impl World {
    /// A world in which no hook has run yet.
    pub(crate) fn new(library: Rc<Library>, genesis: Genesis) -> Result<Self, Failure> {
        Ok(Self::bound(library, genesis.into(), &Schema::default())?.0)
    }

    /// The world of a checkpoint, migrated to `library`, and the values that became orphans.
    pub(crate) fn restore(
        library: Rc<Library>,
        checkpoint: &[u8],
        why: Restore,
    ) -> Result<(Self, Vec<Migration>), Failure> {
        let (schema, state) = checkpoint::decode(checkpoint)?;
        let (mut world, orphaned) = Self::bound(library, state, &schema)?;
        match why {
            Restore::Reload => world.announce_reload()?,
            Restore::Recover => world.and_undo(Self::announce_reload)?,
            Restore::RecoverQuietly => {}
        }
        Ok((world, orphaned))
    }

    fn bound(
        library: Rc<Library>,
        mut state: State,
        from: &Schema,
    ) -> Result<(Self, Vec<Migration>), Failure> {
        tick::note_progress(state.frame, state.frame);
        let orphaned = bind::bind_all(&mut state, from, &library)?;
        Ok((Self { schedule: tick::Schedule::new(&library.schema), library, state }, orphaned))
    }

    /// Drops every instance. No hook runs.
    pub(crate) fn dismantle(self) -> Result<(), Failure> {
        for (scripts, entity) in self.state.scripts.into_iter().zip(0..) {
            for instance in scripts.into_iter().filter_map(|script| script.instance) {
                self.library.destroy(instance, entity)?;
            }
        }
        Ok(())
    }
}
