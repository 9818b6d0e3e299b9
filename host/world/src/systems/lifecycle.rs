//! Making a game, rebuilding it from a checkpoint, and ending it.

use crate::code::Code;
use crate::environment::Environment;
use crate::failure::Failure;
use crate::game::Game;
use crate::game::files::Files;
use crate::game::schedule::Schedule;
use crate::game::stopwatch::Stopwatch;
use crate::report::Effect;
use crate::setup::{GameSetup, Restore};
use crate::state::State;
use crate::systems::bind::{Stored, Unbound, bind_all};
use crate::systems::checkpoint::decode_checkpoint;
use rekindle_model::schema::Migration;
use std::rc::Rc;

impl Game {
    /// A world in which no hook has run yet.
    pub fn new(
        code: Rc<Code>,
        environment: Rc<dyn Environment>,
        setup: GameSetup,
    ) -> Result<Self, Failure> {
        let (mut game, _) =
            Self::bound(code, environment, State::empty(&setup), Stored::default())?;
        game.load_settings()?;
        match setup.entities {
            Some(entities) => drop(game.populate(entities.iter(), entities.len())?),
            None => game.load_scene(&setup.scene)?,
        }
        game.settle()?;
        game.has_loaded_scene = false;
        Ok(game)
    }

    /// The world of a checkpoint, migrated to `code`, and the values that became orphans.
    pub fn restore(
        code: Rc<Code>,
        environment: Rc<dyn Environment>,
        checkpoint: &[u8],
        why: Restore,
    ) -> Result<(Self, Vec<Migration>), Failure> {
        let (stored, state) = decode_checkpoint(checkpoint)?;
        let (mut game, Unbound { orphaned, refused }) =
            Self::bound(code, environment, state, stored)?;
        // A reload's caller reports its orphans. With the same code, only these are news.
        if why != Restore::Reload {
            refused.into_iter().for_each(|(entity, it)| game.warn_once_about(Some(entity), it));
        }
        game.checkpoint_bytes = checkpoint.len();
        match why {
            Restore::Reload => game.greet_new_code()?,
            Restore::Recover => game = game.after_undoing(checkpoint, Self::announce_reload)?,
            Restore::RecoverQuietly => {}
        }
        Ok((game, orphaned))
    }

    fn bound(
        code: Rc<Code>,
        environment: Rc<dyn Environment>,
        mut state: State,
        mut stored: Stored<'_>,
    ) -> Result<(Self, Unbound), Failure> {
        code.activity().set_frames(state.clock.frame, state.clock.frame);
        let everyone = 0..state.scripts.len();
        let unbound = bind_all(&mut state, everyone, &mut stored, &code)?;
        state.add_missing_globals(&code)?;
        Ok((Self::around(code, environment, state), unbound))
    }

    /// Works out all that is not state.
    pub(crate) fn around(code: Rc<Code>, environment: Rc<dyn Environment>, state: State) -> Self {
        let (finders, shown, hash_costs, tried_values) = Default::default();
        let (unsettled, motion, effects, warned, failure, lent) = Default::default();
        let mut game = Self {
            announced: Default::default(),
            unwritten: Default::default(),
            watches: Default::default(),
            schedule: Schedule::new(&code.schema, &state),
            files: Files::new(environment, state.catalog),
            stopwatch: Stopwatch::default(),
            is_watched: false,
            has_loaded_scene: false,
            checkpoint_bytes: 0,
            batch: Vec::new(),
            hud_text_bytes: 0,
            code,
            state,
            unsettled,
            motion,
            effects,
            warned,
            failure,
            lent,
            finders,
            shown,
            hash_costs,
            tried_values,
        };
        game.refill_shapes();
        game
    }

    /// What the game has done to the outside since this was last asked. A replay makes no sound
    /// and saves no game.
    pub fn take_effects(&mut self) -> Vec<Effect> {
        self.release_saves();
        let is_replaying = self.files.environment.is_replaying();
        self.effects.retain(|effect| !is_replaying || matches!(effect, Effect::Traffic(_)));
        std::mem::take(&mut self.effects)
    }

    /// Drops every instance. No hook runs.
    pub fn dismantle(mut self) -> Result<(), Failure> {
        for (entity, scripts) in std::mem::take(&mut self.state.scripts).into_iter().enumerate() {
            scripts.into_iter().try_for_each(|script| script.free(&self.code, entity))?;
        }
        Ok(())
    }
}
