//! Game time.

use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(crate) struct Clock {
    pub frame: u64,
    pub time: f64,
    pub tick_seconds: f64,
    /// The game time that this tick takes.
    pub dt: f64,
    /// The time scale of the next tick.
    pub scale: f32,
}

impl Clock {
    pub(crate) fn new(tick_rate: f64) -> Self {
        let tick_seconds = tick_rate.recip();
        Self { frame: 0, time: 0.0, tick_seconds, dt: tick_seconds, scale: 1.0 }
    }

    /// As the SDK has it.
    pub(crate) fn unscaled_time(&self) -> f64 {
        self.frame as f64 * self.tick_seconds
    }

    pub(crate) fn advance(&mut self) {
        self.frame += 1;
        self.dt = self.tick_seconds * f64::from(self.scale);
        self.time += self.dt;
    }
}
