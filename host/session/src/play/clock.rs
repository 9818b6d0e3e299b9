//! When the next ticks are due, in real time.

use std::time::{Duration, Instant};

/// A game that is further behind than this slows down instead of racing to catch up.
const MAX_CATCH_UP_TICKS: u32 = 5;

pub(crate) struct Clock {
    /// Zero if the game runs as fast as it can.
    period: Duration,
    due: Instant,
    /// The tick to stop after.
    until: Option<u64>,
}

impl Clock {
    pub(crate) fn new(period: Duration, until: Option<u64>) -> Self {
        Self { period, due: Instant::now(), until }
    }

    /// After a pause, which is not caught up with.
    pub(crate) fn restart(&mut self) {
        self.due = Instant::now();
    }

    pub(crate) fn next_tick(&self, frame: u64) -> Option<Instant> {
        self.until.is_none_or(|until| frame < until).then_some(self.due)
    }

    /// When the last tick was due, and how long it is until the next.
    pub(crate) fn pace(&self) -> Option<(Instant, Duration)> {
        Some((self.due.checked_sub(self.period)?, self.period)).filter(|_| !self.period.is_zero())
    }

    /// How many turns the runner is due, and how many ticks it may run in each.
    pub(crate) fn take_due(&mut self, frame: u64, now: Instant) -> Option<(u32, u64)> {
        let late = now.checked_duration_since(self.next_tick(frame)?)?;
        if self.period.is_zero() {
            return Some((1, self.until.map_or(u64::MAX, |until| until - frame)));
        }
        let missed = late.div_duration_f64(self.period) as u32;
        if missed >= MAX_CATCH_UP_TICKS {
            self.due = now + self.period;
            return Some((1, 1));
        }
        self.due += self.period * (missed + 1);
        Some((missed + 1, 1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_delay_is_caught_up_with_and_a_long_one_is_not() {
        let mut clock = Clock::new(Duration::from_millis(10), None);
        let start = clock.due;
        let mut at = |milliseconds| clock.take_due(0, start + Duration::from_millis(milliseconds));
        let turns = [0, 5, 35, 39, 500, 505, 510].map(|time| at(time).map(|(turns, _)| turns));
        assert_eq!(turns, [Some(1), None, Some(3), None, Some(1), None, Some(1)]);
    }

    #[test]
    fn an_unpaced_game_runs_to_its_last_tick_and_no_further() {
        let mut clock = Clock::new(Duration::ZERO, Some(100));
        let turns = [30, 100].map(|frame| clock.take_due(frame, Instant::now()));
        assert_eq!(turns, [Some((1, 70)), None]);
    }
}
