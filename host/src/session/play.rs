//! Play, Pause, Step and Stop.

use super::assets::Assets;
use super::editing::LiveStep;
use super::engine::Engine;
use super::link::Trouble;
use super::mods::Mods;
use super::reload::Build;
use super::rewind::Rewind;
use super::undo::UndoStack;
use super::{BuildState, Command, PlayOptions};
use crate::diagnostic::Level;
use crate::history::{Entry, History, Marks, Segment};
use crate::input::{InputEvent, WHEEL};
use crate::recording::Origin;
use crate::runner::{Fault, Request};
use crate::scene;
use crate::world::Action;
use glam::Vec2;
use std::collections::BTreeMap;
use std::time::{Duration, Instant};

/// A game that is further behind than this slows down instead of racing to catch up.
const MAX_CATCH_UP_TICKS: u32 = 5;

/// A game in progress.
pub(super) struct Play {
    /// The tick that the world is at, which may be a past one.
    pub frame: u64,
    pub origin: Origin,
    pub history: History<Build>,
    pub rewind: Rewind,
    pub assets: Assets,
    pub mods: Mods,
    pub undo: UndoStack<LiveStep>,
    /// The fault that it is paused at.
    pub fault: Option<Fault>,
    /// Whether the first `start`s may have yet to run.
    pub needs_begin: bool,
    /// What the player has done since the last tick.
    pub input: Vec<InputEvent>,
    /// How the player really holds each control that this play has known.
    controls: BTreeMap<String, Vec2>,
    /// How many entities have been added from outside the game. This never rewinds.
    added: usize,
    /// Whether it ticks, or would but for a fault.
    wants_to_run: bool,
    until: Option<u64>,
    /// Zero if it runs as fast as it can.
    period: Duration,
    tick_at: Instant,
}

impl Play {
    pub(super) fn next_tick(&self) -> Option<Instant> {
        let is_over = self.until.is_some_and(|until| self.frame >= until);
        (self.wants_to_run && self.fault.is_none() && !is_over).then_some(self.tick_at)
    }

    /// When the last tick was due, and how long it is until the next.
    pub(super) fn pace(&self) -> Option<(Instant, Duration)> {
        Some((self.next_tick()?.checked_sub(self.period)?, self.period))
            .filter(|_| !self.period.is_zero())
    }

    /// Whether the next tick gets recorded input.
    pub(super) fn is_replaying(&self) -> bool {
        self.rewind.past.is_none() && self.frame < self.rewind.script_end
    }

    pub(super) fn note_input(&mut self, events: &[InputEvent]) {
        for event in events {
            self.controls.insert(event.control.clone(), event.value);
            if self.rewind.past.is_none() && !self.is_replaying() {
                self.input.pop_if(|last| last.control == event.control && event.is_a_place());
                self.input.push(event.clone());
            }
        }
    }

    /// An id that no entity has in any tick, and that leaves those of the game's spawns alone.
    pub(super) fn next_id(&mut self) -> String {
        self.added += 1;
        format!("#+{}", self.added)
    }

    /// Notes the ids that a recording takes, and the buttons that it presses, so that none sticks.
    pub(super) fn learn_from(&mut self, log: &[Entry]) {
        let number = |entry: &Entry| match &entry.action {
            Action::Add { id, .. } => id.strip_prefix("#+")?.parse::<u32>().ok(),
            _ => None,
        };
        self.added = log.iter().filter_map(number).max().unwrap_or(0) as usize;
        let events = log
            .iter()
            .flat_map(|it| if let Action::Input(events) = &it.action { &events[..] } else { &[] });
        self.controls.extend(
            events.filter(|it| !it.is_a_place()).map(|it| (it.control.clone(), Vec2::ZERO)),
        );
    }

    /// Has the next tick find each control as the player holds it, rather than as the past did.
    pub(super) fn hand_back_controls(&mut self) {
        let held = self.controls.iter().filter(|(control, _)| *control != WHEEL);
        self.input =
            held.map(|(control, &value)| InputEvent { control: control.clone(), value }).collect();
    }

    pub(super) fn pause(&mut self) {
        self.wants_to_run = false;
    }

    pub(super) fn resume(&mut self) {
        self.wants_to_run = true;
        self.clear_fault();
    }

    /// It goes on as it was before the fault: running or paused.
    pub(super) fn clear_fault(&mut self) {
        (self.fault, self.tick_at) = (None, Instant::now());
    }

    /// How many turns the runner is due, and how many ticks it may run in each.
    fn take_due_ticks(&mut self) -> Option<(u32, u64)> {
        let late = Instant::now().checked_duration_since(self.next_tick()?)?;
        if self.period.is_zero() {
            return Some((1, self.until.map_or(u64::MAX, |until| until - self.frame)));
        }
        let due = late.div_duration_f64(self.period) as u32;
        if due >= MAX_CATCH_UP_TICKS {
            self.tick_at = Instant::now() + self.period;
            return Some((1, 1));
        }
        self.tick_at += self.period * (due + 1);
        Some((due + 1, 1))
    }
}

impl Engine {
    pub(super) fn playing(&mut self) -> Result<&mut Play, Trouble> {
        self.play.as_mut().ok_or_else(|| "no game is running: play first".to_owned().into())
    }

    pub(super) fn start_play(&mut self, options: &PlayOptions) -> Result<(), Trouble> {
        match &mut self.play {
            Some(play) if options.paused => play.pause(),
            Some(_) => self.resume()?,
            None => {
                let entities = self.expanded()?.entities().cloned().collect();
                let (scene, tick_rate) = (self.document.status().name, self.settings.tick_rate);
                let mut assets = Assets::new(&scene, &self.document.scene()?.to_text());
                let catalog =
                    assets.scan(&self.options.project, &self.settings).unwrap_or_default();
                self.create_world(
                    Origin { scene, catalog, seed: options.seed, tick_rate },
                    Some(entities),
                    assets,
                    options,
                )?;
                self.or_pause(Self::begin);
            }
        }
        Ok(())
    }

    /// No hook has run when this returns.
    pub(super) fn create_world(
        &mut self,
        origin: Origin,
        entities: Option<Vec<scene::Entity>>,
        assets: Assets,
        options: &PlayOptions,
    ) -> Result<(), Trouble> {
        let build = self
            .builds
            .current
            .clone()
            .ok_or("there is nothing to play until a build succeeds".to_owned())?;
        if self.builds.state == BuildState::Failed {
            self.link.log(Level::Warning, "the newest build failed: playing the last good one");
        }
        self.runner.take_if(|runner| !runner.has_limits_of(&self.settings));
        self.ensure_runner()?;
        self.ask(&Request::Texts(assets.texts.all().to_vec()))?;
        self.ask(&Request::Create(origin.genesis(entities)))?;
        self.runner.iter_mut().for_each(|runner| runner.text_count = assets.texts.all().len());
        // Only an editor can go back in time.
        let budget =
            if self.options.edits { (self.settings.history_budget_mib << 20) as usize } else { 0 };
        let (began, first) = (Instant::now(), Segment::new(build, 0, self.take_checkpoint()?));
        let (rewind, undo, fault, input, controls) = Default::default();
        self.play = Some(Play {
            frame: 0,
            history: History::new(first, began.elapsed(), budget),
            mods: Mods::default(),
            needs_begin: true,
            added: 0,
            wants_to_run: !options.paused,
            until: options.until,
            period: Duration::from_secs_f64(if options.unpaced {
                0.0
            } else {
                origin.tick_rate.recip()
            }),
            tick_at: Instant::now(),
            origin,
            rewind,
            assets,
            undo,
            fault,
            input,
            controls,
        });
        self.play_edits = Default::default();
        crate::os::release_memory();
        self.viewer.invalidate();
        self.publish_status();
        Ok(())
    }

    /// From the past, this takes over, unless there is a loop to go round.
    pub(super) fn resume(&mut self) -> Result<(), Trouble> {
        self.leave_past()?;
        self.playing()?.resume();
        Ok(())
    }

    fn leave_past(&mut self) -> Result<(), Trouble> {
        let Rewind { past, looped, .. } = &self.playing()?.rewind;
        let replays = looped.is_some();
        if past.is_some() { self.go_on(replays) } else { Ok(()) }
    }

    /// Statics and all go with the runner. The next one is ready before Play is pressed again.
    pub(super) fn stop(&mut self) {
        if self.play.is_some() {
            self.end_play();
        }
        if !self.link.is_closed {
            self.or_pause(Self::ensure_runner);
        }
    }

    pub(super) fn end_play(&mut self) {
        (self.runner, self.link.marks) = (None, Marks::default());
        self.viewer.invalidate();
        self.insights.end_play();
        if let Some(play) = self.play.take() {
            self.play_edits = self.worth_keeping(&play.undo).into();
        }
    }

    pub(super) fn step(&mut self, frames: u64) -> Result<(), Trouble> {
        self.leave_past()?;
        let play = self.playing()?;
        play.pause();
        play.clear_fault();
        let (target, began) = (play.frame.saturating_add(frames), Instant::now());
        self.publish_status();
        self.or_pause(Self::follow_assets);
        while let Some(play) =
            self.play.as_ref().filter(|it| it.frame < target && it.fault.is_none())
        {
            let left = target - play.frame;
            self.or_pause(|engine| engine.advance(left));
            self.publish_status();
            self.link.report_progress(began);
            if self.link.is_impatient(began, |it| matches!(it, Command::Pause | Command::Stop)) {
                break;
            }
        }
        Ok(())
    }

    pub(super) fn tick_if_due(&mut self) {
        let (turns, count) = self.play.as_mut().and_then(Play::take_due_ticks).unwrap_or_default();
        for _ in 0..turns {
            if self.play.as_ref().and_then(Play::next_tick).is_some() {
                self.or_pause(|engine| engine.run_on(count));
            }
        }
    }

    /// A running replay pauses at its end, and a loop starts again.
    fn run_on(&mut self, count: u64) -> Result<(), Trouble> {
        let was_replaying = self.playing()?.is_replaying();
        self.advance(count)?;
        let play = self.playing()?;
        if was_replaying && !play.is_replaying() {
            play.pause();
        }
        if play.rewind.looped.is_some_and(|(_, to)| play.frame >= to) {
            match self.start_lap() {
                Err(Trouble::Refused(reason)) => self.link.log(Level::Error, reason),
                outcome => outcome?,
            }
        }
        Ok(())
    }
}
