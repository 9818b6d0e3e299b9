//! The phases of a tick, and the order within them.

use super::{Script, World};
use crate::black_box;
use crate::library::Failure;
use crate::schema::Schema;
use rekindle_abi::*;
use std::sync::atomic::Ordering::Relaxed;

/// Instances by behaviour index, each list in the order that the entities were made.
pub(super) type Batches = Vec<Vec<RkInstance>>;

const EACH_TICK: [RkHook; 2] = [RK_HOOK_UPDATE, RK_HOOK_LATE_UPDATE];

/// Who runs when. It follows from the state, so it is not in a checkpoint.
pub(super) struct Schedule {
    /// Behaviour indices, by `order` and then by name.
    order: Vec<usize>,
    /// For each of [`EACH_TICK`], those of `order` that have not said that they lack it.
    callers: [Vec<usize>; 2],
    /// The instances that update; absent after an edit that may change them.
    pub running: Option<Batches>,
}

impl Schedule {
    pub(super) fn new(schema: &Schema) -> Self {
        let mut order: Vec<usize> = (0..schema.behaviours.len()).collect();
        order
            .sort_by_key(|&index| (schema.behaviours[index].order, &schema.behaviours[index].name));
        Self { callers: [order.clone(), order.clone()], order, running: None }
    }
}

pub(super) fn note_progress(running: u64, finished: u64) {
    black_box::own().frame.store(running, Relaxed);
    black_box::own().finished_frame.store(finished, Relaxed);
}

impl World {
    /// Runs the first `start`s, unless they have run.
    pub(crate) fn begin(&mut self) -> Result<(), Failure> {
        if !std::mem::replace(&mut self.state.has_begun, true) {
            self.schedule.running = Some(self.start_pending()?);
        }
        Ok(())
    }

    pub(crate) fn tick(&mut self) -> Result<(), Failure> {
        self.state.frame += 1;
        self.state.time += self.state.tick_seconds;
        note_progress(self.state.frame, self.state.frame - 1);
        let running = self.schedule.running.take().map_or_else(|| self.start_pending(), Ok)?;
        for (hook, callers) in EACH_TICK.into_iter().zip(&mut self.schedule.callers) {
            let mut lacking = Vec::new();
            for &behaviour in callers.iter().filter(|&&behaviour| !running[behaviour].is_empty()) {
                if !self.state.run(&self.library, behaviour, (hook, 0), &running[behaviour])? {
                    lacking.push(behaviour);
                }
            }
            callers.retain(|behaviour| !lacking.contains(behaviour));
        }
        self.schedule.running = Some(running);
        note_progress(self.state.frame, self.state.frame);
        Ok(())
    }

    /// Starts each script that may run and has not started, and returns all that run.
    fn start_pending(&mut self) -> Result<Batches, Failure> {
        let active = self.state.entities.activity();
        let starting = self.select(|entity, script| {
            active[entity] && script.enabled && !std::mem::replace(&mut script.has_started, true)
        });
        self.run_all(RK_HOOK_START, &starting)?;
        Ok(self.select(|entity, script| active[entity] && script.enabled))
    }

    pub(super) fn announce_reload(&mut self) -> Result<(), Failure> {
        let started = self.select(|_, script| script.has_started);
        self.run_all(RK_HOOK_RELOADED, &started)
    }

    /// The instances that `is_wanted` picks, given the entity's index and the script.
    pub(super) fn select(
        &mut self,
        mut is_wanted: impl FnMut(usize, &mut Script) -> bool,
    ) -> Batches {
        let mut batches = vec![Vec::new(); self.schedule.order.len()];
        for (entity, scripts) in self.state.scripts.iter_mut().enumerate() {
            for script in scripts.iter_mut().filter(|script| script.instance.is_some()) {
                if let (true, Some(instance)) = (is_wanted(entity, script), &script.instance) {
                    batches[instance.behaviour]
                        .push(instance.on(self.state.entities.handle(entity)));
                }
            }
        }
        batches
    }

    pub(super) fn run_all(&mut self, hook: RkHook, batches: &Batches) -> Result<(), Failure> {
        for &behaviour in self.schedule.order.iter().filter(|&&it| !batches[it].is_empty()) {
            self.state.run(&self.library, behaviour, (hook, 0), &batches[behaviour])?;
        }
        Ok(())
    }
}
