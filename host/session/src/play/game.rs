//! A play: its state, and the questions that it answers.

use crate::api::error::SessionError;
use crate::api::event::Span;
use crate::build::Build;
use crate::history::{Entry, History, Segment};
use crate::play::assets::Assets;
use crate::play::clock::Clock;
use crate::play::input::PlayerInput;
use crate::play::state::PlayState;
use crate::play::step::LiveStep;
use crate::play::tuning::Tuning;
use crate::recording::Origin;
use crate::runtime::connection::Connection;
use crate::runtime::own::OwnRunner;
use crate::undo::UndoStack;
use glam::Vec3;
use rekindle_model::catalog::Texts;
use rekindle_model::diagnostic::Level;
use rekindle_model::input::InputEvent;
use rekindle_model::scene;
use rekindle_runner::{Fault, Request};
use rekindle_world::{Operation, Probe};
use serde_bytes::ByteBuf;
use std::collections::HashSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// A game in progress. The game itself is in a runner, and this is all that outlives that.
pub(crate) struct Play {
    /// The tick that the game is at, which may be a past one.
    pub(super) frame: u64,
    pub(super) state: PlayState<Past>,
    pub(super) clock: Clock,
    pub(super) origin: Origin,
    pub(super) history: History<Build>,
    pub(super) assets: Assets,
    pub(super) input: PlayerInput,
    pub(super) tuning: Tuning,
    /// The ticks that are replayed over and over.
    pub(super) looped: Option<(u64, u64)>,
    pub(super) undo: UndoStack<LiveStep>,
    /// The numbers of the steps that are taken back, whether or not they can be redone.
    pub(super) undone: HashSet<u64>,
    /// How many undo steps there have been.
    pub(super) step_count: u64,
    pub(super) mod_phase: ModPhase,
    /// Whether the first `start`s may have yet to run.
    pub(super) needs_begin: bool,
    /// How many entities have been added from outside the game. This never rewinds.
    pub(super) added: usize,
    pub(super) news: Vec<PlayNews>,
    pub(super) holds_at_quit: bool,
    /// Whether the last tick that ran has asked to end the game.
    pub(super) quit: Option<Quit>,
}

/// What comes of `ctx.quit()`.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Quit {
    /// The play is to stop.
    Due,
    /// It only pauses.
    Held,
}

/// What a play works with.
pub(crate) struct Context<'a> {
    pub runner: OwnRunner<'a>,
    /// The build in use. A past tick may be shown with an older one.
    pub build: Build,
    /// What the plots need read in each tick.
    pub probes: Vec<Probe>,
}

impl Context<'_> {
    pub(super) fn log(&self, level: Level, message: impl Into<String>) {
        self.runner.frontend.events.log(level, message);
    }
}

/// A past tick that is shown.
#[derive(Clone)]
pub(crate) struct Past {
    pub build: Build,
    /// Its state, untouched by tuning.
    pub checkpoint: Arc<ByteBuf>,
    /// Why the seek fell short of the tick that was asked for.
    pub divergence: Option<String>,
}

/// Mods are outside the checkpoint. What they do is in the tick log, so a seek needs no Lua.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ModPhase {
    Running,
    /// None may run, because a recording holds what they did.
    Recorded,
    /// The game goes on from the past, and they start again just before its next tick.
    RestartDue,
}

/// What the plots and trails have to follow.
pub(crate) enum PlayNews {
    /// For each tick, its number and a reading of each of [`Context::probes`].
    Readings(Vec<(u64, Vec<Vec3>)>),
    /// The ticks after this one are about to be played anew.
    Branched(u64),
    /// Another tick is shown.
    Jumped,
    /// The user has changed a value in the past.
    Tuned,
}

/// How to play.
#[derive(Clone, Copy, Default)]
pub(crate) struct PlayOptions {
    pub paused: bool,
    /// The tick to pause after.
    pub until: Option<u64>,
    /// Whether to tick as fast as possible, rather than in real time.
    pub unpaced: bool,
    /// Whether a game that quits only pauses, so that its last world can be asked for.
    pub holds_at_quit: bool,
    /// What the history may take. With 0, it keeps only what recovery needs.
    pub budget: usize,
}

impl Play {
    /// No hook has run when this returns. Without `entities`, the game reads them from its catalog.
    pub(crate) fn start(
        cx: &mut Context<'_>,
        origin: Origin,
        entities: Option<Vec<scene::Entity>>,
        assets: Assets,
        options: PlayOptions,
    ) -> Result<Self, SessionError> {
        if !cx.runner.runtime.is_up_to_date() {
            cx.runner.runtime.kill();
        }
        cx.runner.runtime.forget_play();
        cx.runner.runtime.share_texts(&assets.texts);
        cx.runner.ensure(&cx.build.artifact)?;
        cx.runner.tell(&Request::Create(origin.setup(entities)))?;
        let (began, first) =
            (Instant::now(), Segment::new(cx.build.clone(), 0, cx.runner.checkpoint()?));
        let period =
            Duration::from_secs_f64(if options.unpaced { 0.0 } else { origin.tick_rate.recip() });
        let (input, tuning, looped, undo, news) = Default::default();
        Ok(Self {
            frame: 0,
            state: PlayState::new(options.paused),
            clock: Clock::new(period, options.until),
            history: History::new(first, began.elapsed(), options.budget),
            mod_phase: ModPhase::Running,
            needs_begin: true,
            holds_at_quit: options.holds_at_quit,
            quit: None,
            added: 0,
            step_count: 0,
            undone: HashSet::new(),
            origin,
            assets,
            input,
            tuning,
            looped,
            undo,
            news,
        })
    }

    pub(crate) fn frame(&self) -> u64 {
        self.frame
    }

    pub(crate) fn quit(&self) -> Option<Quit> {
        self.quit
    }

    pub(crate) fn origin(&self) -> &Origin {
        &self.origin
    }

    pub(crate) fn history(&self) -> &History<Build> {
        &self.history
    }

    pub(crate) fn texts(&self) -> &Texts {
        &self.assets.texts
    }

    pub(crate) fn past(&self) -> Option<&Past> {
        self.state.past()
    }

    pub(crate) fn fault(&self) -> Option<&Fault> {
        self.state.fault()
    }

    pub(crate) fn tuning(&self) -> impl Iterator<Item = &Operation> {
        self.tuned_entries().map(|entry| &entry.operation)
    }

    pub(crate) fn tuned_entries(&self) -> impl Iterator<Item = &Entry> {
        self.tuning.entries().into_iter()
    }

    pub(crate) fn looped(&self) -> Option<(u64, u64)> {
        self.looped
    }

    pub(crate) fn is_replaying(&self) -> bool {
        self.state.is_replaying()
    }

    /// Whether there is something to undo, and something to redo.
    pub(crate) fn undo_reach(&self) -> (bool, bool) {
        self.undo.reach()
    }

    /// The last tick that there is input for.
    pub(super) fn last(&self) -> u64 {
        self.history.end().max(self.state.replay().map_or(0, |replay| replay.end))
    }

    pub(crate) fn span(&self) -> Span {
        Span {
            first: self.history.first(),
            present: self.history.end(),
            last: self.last(),
            tick_rate: self.origin.tick_rate,
            is_past: self.past().is_some(),
            is_replaying: self.is_replaying(),
            looped: self.looped,
            divergence: self.past().and_then(|past| past.divergence.clone()),
        }
    }

    /// `None` unless the game runs.
    pub(crate) fn next_tick(&self) -> Option<Instant> {
        self.clock.next_tick(self.frame).filter(|_| self.state.is_running())
    }

    /// While it runs: when its last tick was due, and how long it is until the next.
    pub(crate) fn pace(&self) -> Option<(Instant, Duration)> {
        self.next_tick().and(self.clock.pace())
    }

    /// How many turns the runner is due, and how many ticks it may run in each.
    pub(crate) fn take_due_ticks(&mut self) -> Option<(u32, u64)> {
        self.next_tick()?;
        self.clock.take_due(self.frame, Instant::now())
    }

    pub(crate) fn take_news(&mut self) -> Vec<PlayNews> {
        std::mem::take(&mut self.news)
    }

    pub(crate) fn note_input(&mut self, events: &[InputEvent]) {
        self.input.note(events, self.state.is_live());
    }

    pub(crate) fn pause(&mut self) {
        self.state.pause();
    }

    pub(crate) fn resume(&mut self) {
        self.state.resume();
        self.clock.restart();
    }

    pub(crate) fn clear_fault(&mut self) {
        self.state.clear_fault();
        self.clock.restart();
    }

    /// After it has stood still, so that it does not hurry to catch up.
    pub(crate) fn restart_clock(&mut self) {
        self.clock.restart();
    }

    pub(crate) fn may_run_mods(&self) -> bool {
        !self.needs_begin
            && self.fault().is_none()
            && self.past().is_none()
            && self.mod_phase == ModPhase::Running
    }

    /// Whether the mods are to start afresh now.
    pub(crate) fn take_mod_restart(&mut self) -> bool {
        let is_due = self.mod_phase == ModPhase::RestartDue;
        self.mod_phase = if is_due { ModPhase::Running } else { self.mod_phase };
        is_due
    }
}
