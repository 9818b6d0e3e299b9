//! Starts and ends plays, gives mods their turns between the ticks, and turns faults into pauses.

use super::{Coordinator, Stepping};
use crate::api::command::AnyCommand;
use crate::api::error::SessionError;
use crate::api::event::Event;
use crate::api::options::Role;
use crate::author::Author;
use crate::build::{Artifact, Build, BuildState};
use crate::fault_record;
use crate::play::assets::Assets;
use crate::play::game::{Context, Play, PlayOptions, Quit};
use crate::recording::Origin;
use crate::runtime::connection::Connection;
use crate::scripting::mods::Mods;
use rekindle_model::diagnostic::Level;
use rekindle_model::scene;
use rekindle_runner::RawFault;
use std::sync::Arc;
use std::time::Instant;

/// When a step looks for files that have changed.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Rescan {
    Now,
    IfDue,
}

impl Coordinator {
    pub(super) fn start_play(
        &mut self,
        seed: u64,
        options: PlayOptions,
    ) -> Result<(), SessionError> {
        match &mut self.play {
            Some(play) if options.paused => play.pause(),
            Some(_) => self.resume_play()?,
            None => {
                self.frontend.events.emit(Event::PlayBegins);
                let entities = self.document.entities_to_play()?;
                let (scene, tick_rate) = (self.document.status().name, self.settings.tick_rate);
                let mut assets = Assets::new(&scene, &self.document.scene()?.to_text());
                let catalog =
                    assets.scan(&self.options.project, &self.settings).unwrap_or_default();
                self.create_play(
                    Origin { scene, catalog, seed, tick_rate },
                    Some(entities),
                    assets,
                    options,
                )?;
                self.or_pause(Self::begin);
            }
        }
        Ok(())
    }

    pub(super) fn create_play(
        &mut self,
        origin: Origin,
        entities: Option<Vec<scene::Entity>>,
        assets: Assets,
        options: PlayOptions,
    ) -> Result<(), SessionError> {
        let build = self.build_to_play()?.clone();
        if *self.builds.state() == BuildState::Failed {
            self.log(Level::Warning, "the newest build failed: playing the last good one");
        }
        let rewinds = self.options.role != Role::Player;
        let budget = if rewinds { (self.settings.history_budget_mib << 20) as usize } else { 0 };
        let mut cx = Context { runner: self.runner(), build, probes: Vec::new() };
        self.play = Some(Play::start(
            &mut cx,
            origin,
            entities,
            assets,
            PlayOptions { budget, ..options },
        )?);
        self.play_edits = Arc::default();
        rekindle_runner::os::release_memory();
        self.publish_status();
        Ok(())
    }

    pub(super) fn build_to_play(&self) -> Result<&Build, String> {
        Ok(self.builds.current().ok_or("there is nothing to play until a build succeeds")?)
    }

    pub(super) fn end_play(&mut self) {
        self.runtime.kill();
        self.runtime.forget_play();
        (self.frontend.marks, self.mods) = Default::default();
        self.analysis.end_play();
        self.deferred.search = None;
        if let Some(play) = self.play.take() {
            self.play_edits = self.document.keepable(play.hand_edits()).into();
        }
    }

    /// Has a runner ready before Play is pressed, if there is a build.
    pub(super) fn prepare_runner(&mut self) -> Result<(), SessionError> {
        let build = self.builds.current().cloned();
        build.map_or(Ok(()), |build| self.runner().ensure(&build.artifact))
    }

    pub(super) fn begin(&mut self) -> Result<(), SessionError> {
        if self.play.as_ref().is_none_or(Play::needs_begin) {
            self.watching(|session| session.with_play(Play::begin))?;
            self.follow_mods(Author::Mod);
        }
        Ok(())
    }

    /// Mods too.
    pub(super) fn follow_assets(&mut self) -> Result<(), SessionError> {
        let (project, settings) = (self.options.project.clone(), self.settings.clone());
        self.with_play(|play, cx| play.follow_assets(cx, &project, &settings))?;
        self.follow_mods(Author::Mod);
        Ok(())
    }

    fn follow_mods(&mut self, author: Author) {
        let play = self.play.as_ref().filter(|play| {
            play.may_run_mods() && !self.author.is_mod() && !self.debugger.is_holding()
        });
        if let Some(seed) = play.map(|play| play.origin().seed) {
            self.or_pause(|session| {
                session.watching(|session| {
                    session.with_mods(|mods, host| mods.follow_files(host, seed, author));
                    Ok(())
                })
            });
        }
    }

    /// Mods give commands to the rest of the session, so they are taken out of it meanwhile.
    pub(super) fn with_mods(&mut self, work: impl FnOnce(&mut Mods, &mut Self)) {
        let mut mods = std::mem::take(&mut self.mods);
        work(&mut mods, self);
        if self.play.is_some() {
            self.mods = mods;
        }
    }

    /// Runs at least one tick, and at most `count`.
    fn advance(&mut self, count: u64) -> Result<(), SessionError> {
        self.begin()?;
        if self.play_mut()?.take_mod_restart() {
            self.mods = Mods::at(self.runner().time()?);
            self.follow_mods(Author::RestartedMod);
        }
        // A mod may have led a behaviour into a fault, or the user may have stopped it.
        if self.play.as_ref().is_none_or(|play| play.fault().is_some()) {
            return Ok(());
        }
        let (is_drawn, alarm) = (self.options.views, self.mods.alarm());
        self.watching(|session| {
            let (time, overheard) =
                session.with_play(|play, cx| play.run_ticks(cx, count, is_drawn, alarm))?;
            session.with_mods(|mods, host| mods.wake(host, time, &overheard));
            Ok(())
        })?;
        match self.play.as_ref().map(Play::quit) {
            Some(None) => self.with_play(Play::checkpoint_if_due),
            Some(Some(quit)) => self.follow_quit(quit),
            None => Ok(()),
        }
    }

    fn follow_quit(&mut self, quit: Quit) -> Result<(), SessionError> {
        let play = self.play_mut()?;
        play.pause();
        let frame = play.frame();
        self.frontend.events.emit(Event::Quit(frame));
        if quit == Quit::Due {
            self.end_play();
            self.prepare_runner()?;
        }
        Ok(())
    }

    pub(super) fn tick_if_due(&mut self) {
        let (turns, count) = self.play.as_mut().and_then(Play::take_due_ticks).unwrap_or_default();
        for _ in 0..turns {
            if self.play.as_ref().and_then(Play::next_tick).is_some() {
                self.or_pause(|session| session.run_on(count));
            }
        }
    }

    /// A running replay pauses at its end, and a loop starts again.
    fn run_on(&mut self, count: u64) -> Result<(), SessionError> {
        let was_replaying = self.play_mut()?.is_replaying();
        self.stepping = Stepping::Freely;
        self.advance(count)?;
        let Some(play) = self.play.as_mut().filter(|_| self.stepping != Stepping::CutShort) else {
            return Ok(());
        };
        if was_replaying && !play.is_replaying() {
            play.pause();
        }
        if play.looped().is_some_and(|(_, to)| play.frame() >= to) {
            self.start_lap()
        } else {
            Ok(())
        }
    }

    /// Gets the play ready to tick. From the past this takes over, unless there is a loop to go round.
    fn get_ready(&mut self) -> Result<(), SessionError> {
        self.with_play(Play::ensure_runner)?;
        let play = self.play_mut()?;
        let replays = play.looped().is_some();
        // A fault in the past leaves the game at the present, and that past's edits pending.
        if play.past().is_some() {
            self.go_on(replays)
        } else {
            self.with_play(Play::commit_tuning)
        }
    }

    pub(super) fn resume_play(&mut self) -> Result<(), SessionError> {
        self.get_ready()?;
        self.play_mut().map(Play::resume)
    }

    pub(super) fn step_play(&mut self, frames: u64, rescan: Rescan) -> Result<(), SessionError> {
        self.step_as(Stepping::Freely, frames, rescan)
    }

    fn step_as(
        &mut self,
        stepping: Stepping,
        frames: u64,
        rescan: Rescan,
    ) -> Result<(), SessionError> {
        self.stepping = stepping;
        let outcome = self.run_steps(frames, rescan);
        self.stepping = Stepping::Freely;
        outcome
    }

    fn run_steps(&mut self, frames: u64, rescan: Rescan) -> Result<(), SessionError> {
        self.get_ready()?;
        let play = self.play_mut()?;
        play.pause();
        play.clear_fault();
        let (target, began) = (play.frame().saturating_add(frames), Instant::now());
        let scans = rescan == Rescan::Now || play.is_asset_scan_due();
        self.publish_status();
        if scans {
            self.or_pause(Self::follow_assets);
        }
        let mut goes_on = self.stepping != Stepping::CutShort;
        while let Some(play) =
            self.play.as_ref().filter(|it| goes_on && it.frame() < target && it.fault().is_none())
        {
            let left = target - play.frame();
            goes_on = self.or_pause(|session| session.advance(left))
                && self.stepping != Stepping::CutShort
                && self.play.as_ref().and_then(Play::quit).is_none();
            self.publish_status();
            self.frontend.report_progress(began);
            let ends_it =
                |it: &AnyCommand| matches!(it, AnyCommand::Pause(_) | AnyCommand::Stop(_));
            goes_on &= !self.frontend.is_impatient(began, ends_it);
        }
        Ok(())
    }

    pub(super) fn seek_to(&mut self, frame: u64) -> Result<(), SessionError> {
        self.with_play(Play::ensure_runner)?;
        match self.with_play(|play, cx| play.seek(cx, frame))? {
            0 => Ok(()),
            ahead => self.step_as(Stepping::ToASeek, ahead, Rescan::Now),
        }
    }

    pub(super) fn go_on(&mut self, replays: bool) -> Result<(), SessionError> {
        if self.play_mut()?.past().is_some() {
            self.follow_assets()?;
        }
        self.with_play(|play, cx| play.go_on(cx, replays))
    }

    /// Replays the loop from its start, if there is one.
    pub(super) fn start_lap(&mut self) -> Result<(), SessionError> {
        let play = self.play_mut()?;
        let Some((from, _)) = play.looped() else { return Ok(()) };
        let from = from.max(play.history().first());
        self.seek_to(from)?;
        let play = self.play_mut()?;
        if let Some(divergence) = play.past().and_then(|past| past.divergence.clone()) {
            play.set_loop(None)?;
            return Err(format!("the loop cannot start: {divergence}").into());
        }
        self.go_on(true)?;
        self.play_mut().map(Play::resume)
    }

    /// Does work whose result nobody awaits, and says whether it went well. If not, the game pauses.
    pub(super) fn or_pause(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<(), SessionError>,
    ) -> bool {
        match work(self) {
            Ok(()) => return true,
            Err(SessionError::Refused(reason) | SessionError::NoRunner(reason)) => {
                self.log(Level::Error, reason);
                self.play.iter_mut().for_each(Play::pause);
            }
            Err(error) => drop(self.recover_from(error)),
        }
        false
    }

    /// Puts the session in order again, and returns what to tell whoever asked.
    pub(super) fn recover_from(&mut self, error: SessionError) -> String {
        match (error, self.shown_build()) {
            (SessionError::Refused(reason) | SessionError::NoRunner(reason), _) => reason,
            (SessionError::Faulted(raw), Some(build)) => {
                self.pause_at(&raw, &build.artifact, false)
            }
            _ => {
                self.end_play();
                "the game was stopped".into()
            }
        }
    }

    /// The build that the runner has loaded.
    pub(super) fn shown_build(&self) -> Option<Build> {
        let newest = self.builds.current()?;
        Some(self.play.as_ref().map_or(newest, |play| play.shown_build(newest)).clone())
    }

    pub(super) fn replace_dead_runner(&mut self) {
        let Some((raw, build)) = self.runtime.collect_dead().zip(self.shown_build()) else {
            return;
        };
        // Otherwise a behaviour's own thread has crashed, and might do so all over again.
        let was_killed = raw.is_from_outside();
        self.pause_at(&raw, &build.artifact, !was_killed);
        if was_killed && self.play.is_none() {
            self.or_pause(Self::prepare_runner);
        }
    }

    /// As [`Play::pause_at`], but also while editing. Returns the fault in words.
    pub(super) fn pause_at(
        &mut self,
        raw: &RawFault,
        culprit: &Artifact,
        is_quiet: bool,
    ) -> String {
        if self.play.is_none() {
            self.runtime.kill();
            let fault = culprit.explain(raw).to_string();
            self.log(Level::Error, &fault);
            return fault;
        }
        let paused = self.with_play(|play, cx| play.pause_at(cx, raw, culprit, is_quiet));
        let fault = paused.unwrap_or_else(|error| {
            self.or_pause(|_| Err(error));
            culprit.explain(raw)
        });
        if let Some(play) = self.play.as_ref().filter(|_| self.options.project.is_exported()) {
            match fault_record::record(&self.options.project, play, &fault) {
                Ok(file) => self.log(
                    Level::Info,
                    format!("For the game's developer, this is recorded in {}", file.display()),
                ),
                Err(cause) => self.log(Level::Warning, format!("this cannot be recorded: {cause}")),
            }
        }
        self.publish_status();
        fault.to_string()
    }
}
