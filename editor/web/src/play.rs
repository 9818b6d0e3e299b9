//! Ticks the game in real time, and lets out its sounds and saved games.

use crate::surroundings::Surroundings;
use crate::{library, page};
use rekindle_model::presentation::{Cursor, Window};
use rekindle_model::settings::Settings;
use rekindle_model::snapshot::Snapshot;
use rekindle_player::host::{Phase, Shown};
use rekindle_player::sound::Speaker;
use rekindle_world::{Effect, Failure, Game, Operation, TickOptions, TickReport};
use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;
use web_time::Instant;

/// A game that is further behind than this slows down instead of racing to catch up.
const MAX_CATCH_UP_TICKS: u32 = 5;

/// The world after a tick.
#[derive(Default)]
pub(crate) struct Tick {
    snapshot: Snapshot,
    pace: Option<(Instant, Duration)>,
}

impl Shown for Tick {
    fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    fn pace(&self) -> Option<(Instant, Duration)> {
        self.pace
    }
}

pub(crate) struct Play {
    game: Game,
    surroundings: Rc<Surroundings>,
    period: Duration,
    due: Instant,
    /// What the page has been told.
    window: Window,
}

impl Play {
    pub(crate) fn begin(
        library: usize,
        settings: &Settings,
        surroundings: Rc<Surroundings>,
    ) -> Result<Self, Failure> {
        let setup = surroundings.setup(settings);
        let code = Rc::new(library::open(library, surroundings.clone())?);
        let game = Game::new(code, surroundings.clone(), setup)?;
        let (period, due) = (Duration::from_secs_f64(1.0 / settings.tick_rate), Instant::now());
        let mut play = Self { game, surroundings, period, due, window: Window::default() };
        play.apply(&Operation::Begin).map(|()| play)
    }

    fn apply(&mut self, operation: &Operation) -> Result<(), Failure> {
        self.surroundings.note(self.game.frame(), operation);
        self.game.apply(operation)
    }

    /// Runs the ticks that are due, if there are any. The speaker is borrowed only between them, so that a fault leaves it free.
    pub(crate) fn advance(
        &mut self,
        last: &Tick,
        speaker: &RefCell<Speaker>,
    ) -> Result<Option<Tick>, Failure> {
        let now = Instant::now();
        let Some(late) = now.checked_duration_since(self.due) else { return Ok(None) };
        let due_ticks = (late.div_duration_f64(self.period) as u32).saturating_add(1);
        let count = due_ticks.min(MAX_CATCH_UP_TICKS);
        self.due =
            if count < due_ticks { now + self.period } else { self.due + self.period * count };

        let input = self.surroundings.unsent.take();
        if !input.is_empty() {
            self.apply(&Operation::Input(input))?;
        }
        let mut report = TickReport::default();
        for left in (0..count).rev() {
            self.game.tick(
                &TickOptions { is_drawn: left == 0, ..TickOptions::default() },
                &mut report,
            )?;
            self.surroundings.finish_tick();
            for effect in self.game.take_effects() {
                match effect {
                    Effect::Sound(cue) => speaker.borrow_mut().play(cue),
                    Effect::Save { path, text } => page::save(&path, text),
                    Effect::Traffic(_) => {}
                }
            }
            if report.has_quit {
                page::quit();
                return Ok(None);
            }
        }

        let snapshot = self.game.view(false).apply(last.snapshot.clone());
        speaker
            .borrow_mut()
            .follow(|it| (it.phase, it.loops) = (Phase::Running, snapshot.overlay.loops.clone()));
        self.pass_on(&snapshot.overlay.window);
        Ok(Some(Tick { snapshot, pace: Some((self.due - self.period, self.period)) }))
    }

    fn pass_on(&mut self, wanted: &Window) {
        if self.window != *wanted {
            self.window = wanted.clone();
            page::wish(wanted.title.clone(), wanted.is_fullscreen, wanted.cursor == Cursor::Locked);
        }
    }
}
