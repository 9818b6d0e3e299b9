//! The phases of a tick.

use crate::boundary::hooks::Hook;
use crate::failure::Failure;
use crate::game::Game;
use crate::state::State;
use crate::state::script::Script;
use crate::systems::watch::After;
use crate::writes::Writer;

const MAX_TIME_SCALE: f32 = 100.0;
/// How many transforms a tick checks for NaN, so that this costs the same in any world.
const CHECKED_PER_TICK: usize = 256;

impl Game {
    /// Runs the first `start`s, unless they have run.
    pub(crate) fn begin(&mut self) -> Result<(), Failure> {
        if !std::mem::replace(&mut self.state.has_begun, true) {
            self.start_pending()?;
            self.settle()?;
        }
        Ok(())
    }

    pub(crate) fn run_tick(&mut self, is_watched: bool) -> Result<(), Failure> {
        self.state.clock.advance();
        let frame = self.state.clock.frame;
        self.code.activity().set_frames(frame, frame - 1);
        self.is_watched = is_watched;
        self.motion.begin_tick(if is_watched { &self.state.transforms } else { &[] });
        self.state.overlay.hud.clear();
        self.hud_text_bytes = 0;
        self.state.overlay.lines.clear();
        self.state.controls.begin_tick(self.state.menus.focused().is_some());
        self.state.menus.begin_tick(&mut self.state.controls, self.state.clock.tick_seconds);
        self.state.mail.begin_tick();
        self.note_dead_senders();

        self.start_pending()?;
        self.deliver_messages()?;
        self.run_on_all(Hook::Update)?;
        self.resume_tasks()?;
        self.on_behalf_of(Writer::Animation, |game| {
            game.advance_clips();
            Ok(())
        })?;
        self.on_behalf_of(Writer::Physics, Self::step_physics)?;
        self.run_on_all(Hook::LateUpdate)?;
        self.advance_emitters();
        self.settle()?;
        self.state.menus.end_tick(self.state.controls.screen(), &mut self.state.overlay.hud);

        self.check_some_transforms();
        self.note_phase(After::Phase)
    }

    pub(crate) fn set_time_scale(&mut self, scale: f32) {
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
        for target in &starting {
            self.check_for_script_on_child(target.instance.entity.index as usize);
        }
        self.run_on(Hook::Start, &starting)?;
        self.resubscribe(&starting)
    }

    pub(crate) fn announce_reload(&mut self) -> Result<(), Failure> {
        let started = self.select(0..self.state.scripts.len(), |script, _| script.has_started);
        self.run_on(Hook::Reloaded, &started)?;
        self.resubscribe(&started)
    }

    /// The hooks of a reload, for a game that was restored without them.
    pub fn greet_new_code(&mut self) -> Result<(), Failure> {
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
