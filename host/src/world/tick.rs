//! The phases of a tick.

use super::{Script, State, World};
use crate::black_box;
use crate::library::Failure;
use rekindle_abi::*;
use serde::{Deserialize, Serialize};
use std::sync::atomic::Ordering::Relaxed;

const MAX_TIME_SCALE: f32 = 100.0;
/// How many transforms a tick checks for NaN, so that this costs the same in any world.
const CHECKED_PER_TICK: usize = 256;

#[derive(Serialize, Deserialize)]
pub(super) struct Clock {
    pub frame: u64,
    pub time: f64,
    pub tick_seconds: f64,
    /// The game time that this tick takes.
    pub dt: f64,
    /// The time scale of the next tick.
    pub scale: f32,
}

impl Clock {
    pub(super) fn new(tick_rate: f64) -> Self {
        let tick_seconds = tick_rate.recip();
        Self { frame: 0, time: 0.0, tick_seconds, dt: tick_seconds, scale: 1.0 }
    }

    fn advance(&mut self) {
        self.frame += 1;
        self.dt = self.tick_seconds * f64::from(self.scale);
        self.time += self.dt;
    }
}

pub(super) fn note_progress(running: u64, finished: u64) {
    black_box::own().frame.store(running, Relaxed);
    black_box::own().finished_frame.store(finished, Relaxed);
}

impl World {
    /// Runs the first `start`s, unless they have run.
    pub(super) fn begin(&mut self) -> Result<(), Failure> {
        if !std::mem::replace(&mut self.state.has_begun, true) {
            self.start_pending()?;
            self.settle()?;
        }
        Ok(())
    }

    pub(super) fn tick(&mut self, is_watched: bool) -> Result<(), Failure> {
        self.state.clock.advance();
        let frame = self.state.clock.frame;
        note_progress(frame, frame - 1);
        self.is_watched = is_watched;
        self.motion.begin_tick(if is_watched { &self.state.transforms } else { &[] });
        self.state.overlay.hud.clear();
        self.hud_text_bytes = 0;
        self.state.overlay.lines.clear();
        self.state.controls.begin_tick();
        self.state.mail.begin_tick();

        self.start_pending()?;
        self.deliver_messages()?;
        self.run_on_all(RK_HOOK_UPDATE)?;
        self.resume_tasks()?;
        self.step_physics()?;
        self.run_on_all(RK_HOOK_LATE_UPDATE)?;
        self.settle()?;

        self.check_some_transforms();
        note_progress(frame, frame);
        Ok(())
    }

    pub(super) fn set_time_scale(&mut self, scale: f32) {
        if (0.0..=MAX_TIME_SCALE).contains(&scale) {
            self.state.clock.scale = scale;
        } else {
            self.warn_once(format!(
                "the time scale is from 0 to {MAX_TIME_SCALE}, so it stays as it was"
            ));
        }
    }

    /// Starts each script that may run and has not started.
    fn start_pending(&mut self) -> Result<(), Failure> {
        let entities = std::mem::take(&mut self.schedule.starting);
        let starting = self.select(entities, |script, is_active| {
            let is_due = is_active && script.enabled && !script.has_started;
            script.has_started |= is_due;
            script.is_running |= is_due;
            is_due
        });
        starting.iter().for_each(|&target| self.schedule.set_running(target, true));
        self.run_on(RK_HOOK_START, &starting)?;
        self.resubscribe(&starting)
    }

    pub(super) fn announce_reload(&mut self) -> Result<(), Failure> {
        let started = self.select(0..self.state.scripts.len(), |script, _| script.has_started);
        self.run_on(RK_HOOK_RELOADED, &started)?;
        self.resubscribe(&started)
    }

    pub(super) fn greet_new_code(&mut self) -> Result<(), Failure> {
        self.place_tasks()?;
        self.announce_reload()?;
        // A behaviour that was missing may have been switched meanwhile.
        let State { entities, scripts, .. } = &self.state;
        let is_out_of_step = |&entity: &usize| {
            let should_run = |it: &Script| it.enabled && entities.nodes[entity].is_active;
            scripts[entity].iter().any(|it| it.is_running != should_run(it))
        };
        self.unsettled.switched.extend(entities.living().filter(is_out_of_step));
        self.settle()
    }

    fn check_some_transforms(&mut self) {
        let count = self.state.transforms.len();
        let first =
            self.state.clock.frame as usize % count.div_ceil(CHECKED_PER_TICK) * CHECKED_PER_TICK;
        for entity in first..count.min(first + CHECKED_PER_TICK) {
            let rekindle::Transform { position, rotation, scale } = self.state.transforms[entity];
            if !(position.is_finite() && rotation.is_finite() && scale.is_finite()) {
                let id = &self.state.entities.nodes[entity].id;
                let message = format!(
                    "the transform of `{id}` holds NaN or infinity, so it is not drawn and touches nothing"
                );
                self.warn_once_about(Some(entity), message);
            }
        }
    }
}
