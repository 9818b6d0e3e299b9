//! The running game. Its methods are in `systems`, each file with one job.
//!
//! All game state is in [`State`] or in a behaviour's kept fields, so that a checkpoint has it.
//! The rest of [`Game`] follows from that, or is empty between two ticks.

pub(crate) mod files;
pub(crate) mod finder;
pub(crate) mod hash_costs;
pub(crate) mod motion;
pub(crate) mod schedule;
pub(crate) mod shown;
pub(crate) mod stopwatch;
pub(crate) mod touched;
pub(crate) mod watches;

use crate::code::Code;
use crate::failure::Failure;
use crate::game::files::Files;
use crate::game::finder::Finder;
use crate::game::hash_costs::HashCosts;
use crate::game::motion::Motion;
use crate::game::schedule::Schedule;
use crate::game::shown::Shown;
use crate::game::stopwatch::Stopwatch;
use crate::game::watches::Watches;
use crate::report::Effect;
use crate::state::State;
use crate::state::physics::{ColliderId, Pair};
use rekindle_abi::*;
use rekindle_model::scene::Scene;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::rc::Rc;

pub struct Game {
    pub(crate) code: Rc<Code>,
    pub(crate) state: State,
    pub(crate) schedule: Schedule,
    pub(crate) files: Files,
    pub(crate) unsettled: Unsettled,
    pub(crate) motion: Motion,
    pub(crate) stopwatch: Stopwatch,
    pub(crate) effects: Vec<Effect>,
    /// The paths in `State::saves` that have changed since the effects were taken, in that order.
    pub(crate) unwritten: Vec<String>,
    /// Whether a front end draws it.
    pub(crate) is_watched: bool,
    /// Whether a scene has been loaded that no tick has reported yet.
    pub(crate) has_loaded_scene: bool,
    /// By `RkBy`. Each is absent until it is first needed, as is the next.
    pub(crate) finders: [Option<Finder>; 3],
    pub(crate) shown: Option<Shown>,
    pub(crate) hash_costs: HashCosts,
    pub(crate) watches: Watches,
    /// What the last checkpoint took.
    pub(crate) checkpoint_bytes: usize,
    /// The serde values that it tried to load again: each a script's serial, a field, and a hash.
    pub(crate) tried_values: HashSet<(u64, usize, u64)>,
    /// Room for the instances of one call.
    pub(crate) batch: Vec<RkInstance>,
    pub(crate) hud_text_bytes: usize,
    /// The colliders of the pairs whose collision hooks are running.
    pub(crate) announced: BTreeMap<Pair, [ColliderId; 2]>,
    pub(crate) warned: HashSet<String>,
    /// What went wrong in a function that the running hook called.
    pub(crate) failure: Option<Failure>,
    /// What such functions lend to the library.
    pub(crate) lent: (Vec<u8>, Vec<RkEntity>),
}

impl Game {
    /// To call after any change to an entity's name, parent, switch, components or list of scripts.
    pub(crate) fn touch(&mut self, entity: usize) {
        self.finders.iter_mut().flatten().for_each(|finder| finder.touched.add(entity));
        self.shown.iter_mut().for_each(|shown| shown.touched.add(entity));
    }
}

/// What has been asked for, and has yet to take effect.
#[derive(Default)]
pub(crate) struct Unsettled {
    /// The entities whose scripts may have been switched on or off.
    pub switched: BTreeSet<usize>,
    /// Scripts, by entity and serial.
    pub detached: BTreeSet<(usize, u64)>,
    pub doomed: Vec<usize>,
    /// The entities whose colliders or bodies must be made anew.
    pub physical: BTreeSet<usize>,
    /// The entities whose clips, sockets or emitters may be out of step with their components.
    pub art: BTreeSet<usize>,
    /// The owners that have been switched off, even if they are on again: their touches end.
    pub switched_off: BTreeSet<usize>,
    pub next_scene: Option<(String, Scene)>,
    pub spawn_count: usize,
}
