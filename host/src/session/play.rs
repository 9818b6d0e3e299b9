//! Play, Pause, Step and Stop.

use super::assets::Assets;
use super::editing::LiveStep;
use super::engine::Engine;
use super::link::Trouble;
use super::undo::UndoStack;
use super::{BuildState, Command, PlayOptions};
use crate::diagnostic::Level;
use crate::history::{Entry, History, Taken};
use crate::input::InputEvent;
use crate::runner::{Answer, Fault, Request};
use crate::world::{Action, Genesis};
use std::time::{Duration, Instant};

/// How long the runner ticks before the session gets a turn.
const BATCH: Duration = Duration::from_millis(20);
/// A game that is further behind than this slows down instead of racing to catch up.
const MAX_CATCH_UP_TICKS: u32 = 5;
/// A Step that has run this long gives way to a Pause or Stop.
const STEP_PATIENCE: Duration = Duration::from_secs(1);

/// A game in progress.
pub(super) struct Play {
    pub frame: u64,
    pub history: History,
    pub assets: Assets,
    pub undo: UndoStack<LiveStep>,
    /// The fault that it is paused at.
    pub fault: Option<Fault>,
    /// Whether the first `start`s may have yet to run.
    pub needs_begin: bool,
    /// What the player has done since the last tick.
    input: Vec<InputEvent>,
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

    pub(super) fn note_input(&mut self, events: &[InputEvent]) {
        for event in events {
            self.input.pop_if(|last| last.control == event.control && event.is_a_place());
            self.input.push(event.clone());
        }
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

    fn take_due_ticks(&mut self) -> Option<u64> {
        let late = Instant::now().checked_duration_since(self.next_tick()?)?;
        let left = self.until.map_or(u64::MAX, |until| until - self.frame);
        if self.period.is_zero() {
            return Some(left);
        }
        let due = late.div_duration_f64(self.period) as u32;
        if due >= MAX_CATCH_UP_TICKS {
            self.tick_at = Instant::now() + self.period;
            return Some(1);
        }
        self.tick_at += self.period * (due + 1);
        Some(left.min(u64::from(due) + 1))
    }
}

impl Engine {
    pub(super) fn playing(&mut self) -> Result<&mut Play, Trouble> {
        self.play.as_mut().ok_or_else(|| "no game is running: play first".to_owned().into())
    }

    pub(super) fn start_play(&mut self, options: &PlayOptions) -> Result<(), Trouble> {
        if let Some(play) = &mut self.play {
            if options.paused {
                play.pause()
            } else {
                play.resume()
            }
            return Ok(());
        }
        let entities = self.expanded()?.entities().cloned().collect();
        if self.builds.current.is_none() {
            return Err("there is nothing to play until a build succeeds".to_owned().into());
        }
        if self.builds.state == BuildState::Failed {
            self.link.log(Level::Warning, "the newest build failed: playing the last good one");
        }
        self.runner.take_if(|runner| !runner.has_limits_of(&self.settings));
        self.ensure_runner()?;
        let (tick_rate, scene) = (self.settings.tick_rate, self.document.status().name);
        let mut assets = Assets::new(&scene, &self.document.scene()?.to_text());
        let catalog = assets.scan(&self.options.project, &self.settings).unwrap_or_default();
        let runner = self.runner.as_mut().ok_or_else(Trouble::garbled)?;
        runner.text_count = 0;
        self.link.supply(runner, &assets.texts)?;
        self.ask(&Request::Create(Genesis {
            scene,
            entities,
            catalog,
            seed: options.seed,
            tick_rate,
        }))?;
        let budget = (self.settings.history_budget_mib << 20) as usize;
        self.play = Some(Play {
            frame: 0,
            history: History::new(self.take_checkpoint(0)?, budget),
            assets,
            input: Vec::new(),
            undo: UndoStack::default(),
            fault: None,
            needs_begin: true,
            wants_to_run: !options.paused,
            until: options.until,
            period: Duration::from_secs_f64(if options.unpaced { 0.0 } else { tick_rate.recip() }),
            tick_at: Instant::now(),
        });
        self.play_edits = Default::default();
        self.viewer.invalidate();
        self.publish_status();
        self.or_pause(Self::begin);
        Ok(())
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
        self.runner = None;
        self.viewer.invalidate();
        if let Some(play) = self.play.take() {
            self.play_edits = self.worth_keeping(&play.undo).into();
        }
    }

    pub(super) fn step(&mut self, frames: u64) -> Result<(), Trouble> {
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
            let next = self.link.backlog.front().map(|envelope| &envelope.command);
            let is_unwanted =
                self.link.is_closed || matches!(next, Some(Command::Pause | Command::Stop));
            if is_unwanted && began.elapsed() > STEP_PATIENCE {
                break;
            }
        }
        Ok(())
    }

    pub(super) fn tick_if_due(&mut self) {
        if let Some(count) = self.play.as_mut().and_then(Play::take_due_ticks) {
            self.or_pause(|engine| engine.advance(count));
        }
    }

    /// Returns the id of the entity that it added, if any.
    pub(super) fn act(&mut self, action: Action) -> Result<Option<String>, Trouble> {
        self.playing()?;
        self.viewer.note_tick();
        let answer = self.ask(&Request::Act(action.clone()))?;
        self.playing()?.history.log(Entry::Act(action));
        Ok(if let Answer::Id(id) = answer { id } else { None })
    }

    pub(super) fn begin(&mut self) -> Result<(), Trouble> {
        if std::mem::take(&mut self.playing()?.needs_begin) {
            self.viewer.note_tick();
            self.ask(&Request::Begin)?;
            self.playing()?.history.log(Entry::Begin);
        }
        Ok(())
    }

    /// Runs at least one tick, and at most `count`.
    fn advance(&mut self, count: u64) -> Result<(), Trouble> {
        self.begin()?;
        self.viewer.note_tick();
        let input = std::mem::take(&mut self.playing()?.input);
        if !input.is_empty() {
            self.act(Action::Input(input))?;
        }
        let outcome =
            self.ask(&Request::Tick { count, budget: BATCH, is_watched: self.options.views });
        let play = self.playing()?;
        let done = match &outcome {
            Ok(Answer::Ticked(done)) => *done,
            Err(Trouble::Wrecked(wreck)) => {
                wreck.finished_frame.saturating_sub(play.frame).min(count)
            }
            _ => 0,
        };
        if done > 0 {
            play.frame += done;
            play.history.log(Entry::Ticks(done));
        }
        outcome?;
        if play.history.is_checkpoint_due() { self.checkpoint() } else { Ok(()) }
    }

    pub(super) fn checkpoint(&mut self) -> Result<(), Trouble> {
        let frame = self.playing()?.frame;
        let taken = self.take_checkpoint(frame)?;
        self.playing()?.history.add(taken);
        Ok(())
    }

    fn take_checkpoint(&mut self, frame: u64) -> Result<Taken, Trouble> {
        let began = Instant::now();
        match self.ask(&Request::Checkpoint)? {
            Answer::Checkpoint(checkpoint) => Ok(Taken {
                frame,
                build: self.builds.generation,
                checkpoint,
                cost: began.elapsed(),
            }),
            _ => Err(Trouble::garbled()),
        }
    }
}
