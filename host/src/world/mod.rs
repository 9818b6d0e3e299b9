//! The running game. It lives in the runner and advances in fixed ticks.
//!
//! All game state is in [`State`] or in a behaviour's kept fields, so that a checkpoint has it.
//! The rest of [`World`] follows from that, or is empty between two ticks.

mod access;
mod apply;
mod bind;
mod checkpoint;
mod controls;
mod edits;
mod entities;
mod files;
mod host;
mod inspect;
mod layouts;
mod mail;
mod observe;
mod physics;
mod saves;
mod schedule;
mod settle;
mod show;
mod spawn;
mod tasks;
mod tick;

pub(crate) use apply::Action;
pub(crate) use files::Surroundings;
pub(crate) use host::{HOST, set_log_sink};
pub(crate) use inspect::Snapshot;
pub use mail::Letter;

pub(crate) use observe::{Alarm, Notes, Print, Printing, Probe, Watch, columns};
pub use observe::{Cost, Pin};

use crate::catalog::Digest;
use crate::library::{Failure, Instance, Library};
use crate::presentation::{Cue, Overlay, Traffic};
use crate::scene;
use crate::schema::{Migration, Schema};
use crate::value::Table;
use entities::Entities;
use rekindle::Transform;
use rekindle_abi::RkEntity;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, HashSet};
use std::rc::Rc;
use std::sync::Arc;

pub(crate) struct World {
    library: Rc<Library>,
    state: State,
    schedule: schedule::Schedule,
    files: files::Files,
    unsettled: settle::Unsettled,
    motion: inspect::Motion,
    stopwatch: observe::Stopwatch,
    effects: Vec<Effect>,
    /// Whether a front end draws it.
    is_watched: bool,
    is_outline_stale: bool,
    hud_text_bytes: usize,
    warned: HashSet<String>,
    /// What went wrong in a function that the running hook called.
    failure: Option<Failure>,
    /// What such functions lend to the library.
    lent: (Vec<u8>, Vec<RkEntity>),
}

#[derive(Serialize, Deserialize)]
struct State {
    clock: tick::Clock,
    /// Whether the first `start`s have run.
    has_begun: bool,
    random: u64,
    entities: Entities,
    /// By entity index, like `scripts`. Behaviours write straight into it.
    transforms: Vec<Transform>,
    scripts: Vec<Vec<Script>>,
    /// How many scripts have been made.
    script_count: u64,
    /// The path of the scene that is playing.
    scene: String,
    catalog: Digest,
    /// The games that were saved in this play, by slot. They hide the catalog's.
    saves: BTreeMap<String, String>,
    controls: controls::Controls,
    /// Absent until there is a collider or a body.
    physics: Option<Box<physics::Physics>>,
    overlay: Overlay,
    layouts: layouts::Layouts,
    mail: mail::Mail,
    tasks: tasks::Tasks,
}

#[derive(Default, Serialize, Deserialize)]
struct Script {
    behaviour: String,
    /// Its place in the order that scripts were made.
    serial: u64,
    enabled: bool,
    has_started: bool,
    /// Whether it has started, and was last told that it is on.
    is_running: bool,
    /// The public fields that someone set, and that therefore ignore a new default.
    given: Table,
    /// Values that wait for a field to take them.
    orphans: Table,
    /// What a field got in place of an orphan that did not fit it, to tell if it has changed since.
    stand_ins: Table,
    subscriptions: Vec<mail::Subscription>,
    tasks: Vec<u64>,
    /// The instance's fields as of the last checkpoint.
    saved: Option<checkpoint::Saved>,
    /// Absent while the library lacks the behaviour.
    #[serde(skip)]
    instance: Option<Instance>,
}

/// What a world starts from.
#[derive(Serialize, Deserialize)]
pub(crate) struct Genesis {
    pub scene: String,
    /// Those of the scene with their prefabs filled in, which saves reading it from the catalog.
    pub entities: Option<Vec<scene::Entity>>,
    pub catalog: Digest,
    pub seed: u64,
    pub tick_rate: f64,
}

/// Why a world is rebuilt from a checkpoint.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Restore {
    /// There is new code: `reloaded` runs.
    Reload,
    /// It is the same code: `reloaded` runs for the sake of `skip` fields only.
    Recover,
    /// The same, after `reloaded` itself may have been at fault: no hook runs.
    RecoverQuietly,
}

/// Something that a tick does outside the world. It is let out only once the tick has ended well.
#[derive(Serialize, Deserialize)]
pub(crate) enum Effect {
    Sound(Cue),
    Save { path: String, text: String },
    Traffic(Traffic),
}

impl State {
    /// It has only the entity that stands for the globals.
    fn empty(genesis: &Genesis) -> Self {
        let (saves, controls, physics, overlay, layouts, mail, tasks) = Default::default();
        Self {
            clock: tick::Clock::new(genesis.tick_rate),
            has_begun: false,
            random: genesis.seed,
            entities: Entities::default(),
            transforms: vec![Transform::IDENTITY],
            scripts: vec![Vec::new()],
            script_count: 0,
            scene: genesis.scene.clone(),
            catalog: genesis.catalog,
            saves,
            controls,
            physics,
            overlay,
            layouts,
            mail,
            tasks,
        }
    }

    /// SplitMix64. It is written out because a seed must give the same game in every release.
    fn random(&mut self) -> u64 {
        self.random = self.random.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut bits = self.random;
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ (bits >> 31)
    }

    fn world_transform(&self, entity: usize) -> Transform {
        let (local, parent) = (self.transforms[entity], self.entities.nodes[entity].parent);
        parent.map_or(local, |parent| self.world_transform(parent) * local)
    }
}

impl World {
    /// A world in which no hook has run yet.
    pub(crate) fn new(
        library: Rc<Library>,
        surroundings: Arc<Surroundings>,
        genesis: Genesis,
    ) -> Result<Self, Failure> {
        let (mut world, _) =
            Self::bound(library, surroundings, State::empty(&genesis), &Schema::default())?;
        match genesis.entities {
            Some(entities) => drop(world.populate(entities)?),
            None => world.load_scene(&genesis.scene)?,
        }
        world.settle()?;
        Ok(world)
    }

    /// The world of a checkpoint, migrated to `library`, and the values that became orphans.
    pub(crate) fn restore(
        library: Rc<Library>,
        surroundings: Arc<Surroundings>,
        checkpoint: &[u8],
        why: Restore,
    ) -> Result<(Self, Vec<Migration>), Failure> {
        let (schema, state) = checkpoint::decode(checkpoint)?;
        let (mut world, orphaned) = Self::bound(library, surroundings, state, &schema)?;
        match why {
            Restore::Reload => world.greet_new_code()?,
            Restore::Recover => world = world.after_undoing(checkpoint, Self::announce_reload)?,
            Restore::RecoverQuietly => {}
        }
        Ok((world, orphaned))
    }

    fn bound(
        library: Rc<Library>,
        surroundings: Arc<Surroundings>,
        mut state: State,
        from: &Schema,
    ) -> Result<(Self, Vec<Migration>), Failure> {
        tick::note_progress(state.clock.frame, state.clock.frame);
        let everyone = 0..state.scripts.len();
        let orphaned = bind::bind_all(&mut state, everyone, from, &library)?;
        state.add_missing_globals(&library)?;
        Ok((Self::around(library, surroundings, state), orphaned))
    }

    /// Works out all that is not state.
    fn around(library: Rc<Library>, surroundings: Arc<Surroundings>, mut state: State) -> Self {
        state.tasks.index();
        let (unsettled, motion, effects, warned, failure, lent) = Default::default();
        Self {
            schedule: schedule::Schedule::new(&library.schema, &state),
            files: files::Files::new(surroundings, state.catalog),
            stopwatch: observe::Stopwatch::default(),
            is_watched: false,
            is_outline_stale: true,
            hud_text_bytes: 0,
            library,
            state,
            unsettled,
            motion,
            effects,
            warned,
            failure,
            lent,
        }
    }

    /// A replay has none.
    pub(crate) fn take_effects(&mut self) -> Vec<Effect> {
        let is_replaying = self.files.surroundings.is_replaying();
        self.effects.retain(|effect| !is_replaying || matches!(effect, Effect::Traffic(_)));
        std::mem::take(&mut self.effects)
    }

    /// Drops every instance. No hook runs.
    pub(crate) fn dismantle(mut self) -> Result<(), Failure> {
        for (entity, scripts) in std::mem::take(&mut self.state.scripts).into_iter().enumerate() {
            scripts.into_iter().try_for_each(|script| script.free(&self.library, entity))?;
        }
        Ok(())
    }
}

impl Script {
    /// The index of its behaviour in the library, if that has it.
    fn class(&self) -> Option<usize> {
        self.instance.as_ref().map(|instance| instance.behaviour)
    }

    fn free(self, library: &Library, entity: usize) -> Result<(), Failure> {
        self.instance.map_or(Ok(()), |instance| library.destroy(instance, entity as u32))
    }
}
