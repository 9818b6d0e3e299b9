//! The time that each behaviour has taken, for the profile.

use std::time::Duration;

#[derive(Default)]
pub(crate) struct Stopwatch {
    pub by_behaviour: Vec<Duration>,
    pub total: Duration,
    pub ticks: u32,
}

impl Stopwatch {
    pub(crate) fn charge(&mut self, behaviour: usize, spent: Duration) {
        self.by_behaviour.resize(self.by_behaviour.len().max(behaviour + 1), Duration::ZERO);
        self.by_behaviour[behaviour] += spent;
    }
}
