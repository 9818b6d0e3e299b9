use crate::Ctx;

/// A deadline in game time. Nobody has to tick it, and a new one has already run out.
///
/// ```
/// # use rekindle::prelude::*;
/// #[behaviour]
/// pub struct Metronome {
///     beat: Timer,
/// }
///
/// impl Behaviour for Metronome {
///     fn update(&mut self, ctx: &mut Ctx, _dt: f32) {
///         if self.beat.every(ctx, 0.5) {
///             info!("tick");
///         }
///     }
/// }
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Timer {
    pub(crate) deadline: f64,
}

/// A [`Timer`] that ignores the time scale, and so runs on in a pause menu.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct UnscaledTimer {
    pub(crate) deadline: f64,
}

/// `0.2f32` is a little more than twelve ticks at 60 Hz, and must not take thirteen.
pub(crate) const SLACK_SECONDS: f64 = 1e-4;

macro_rules! on_clock {
    ($timer:ident, $time:ident, $dt:ident) => {
        impl $timer {
            /// Sets the deadline `seconds` from now.
            pub fn start(&mut self, ctx: &Ctx, seconds: f32) {
                self.deadline = ctx.$time() + f64::from(seconds);
            }

            /// Whether the deadline has come.
            pub fn is_done(&self, ctx: &Ctx) -> bool {
                ctx.$time() + SLACK_SECONDS >= self.deadline
            }

            /// Whether the deadline is yet to come.
            pub fn is_running(&self, ctx: &Ctx) -> bool {
                !self.is_done(ctx)
            }

            /// Makes it run out at once.
            pub fn stop(&mut self) {
                *self = Self::default();
            }

            /// Seconds until the deadline, or 0 after it.
            pub fn remaining(&self, ctx: &Ctx) -> f32 {
                if self.is_done(ctx) { 0.0 } else { (self.deadline - ctx.$time()) as f32 }
            }

            /// True at once, and then each time that `seconds` have passed. Asked every tick it keeps an
            /// exact beat; after a break it starts afresh rather than catch up.
            pub fn every(&mut self, ctx: &Ctx, seconds: f32) -> bool {
                if !self.is_done(ctx) {
                    return false;
                }
                let late = ctx.$time() - self.deadline;
                if late.abs() > SLACK_SECONDS && late < f64::from(ctx.$dt()) - SLACK_SECONDS {
                    self.deadline += f64::from(seconds);
                } else {
                    self.start(ctx, seconds);
                }
                true
            }
        }
    };
}

on_clock!(Timer, time, dt);
on_clock!(UnscaledTimer, unscaled_time, unscaled_dt);
