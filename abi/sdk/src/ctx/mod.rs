mod assets;
mod entities;
mod places;
mod saves;
mod services;
mod state;

pub use entities::Spawnable;

use crate::export::{Frame, Link};
use crate::{Entity, Rng};
use rekindle_abi::{RkCall, RkHook};
use std::any::TypeId;

/// A hook's way to its entity and to the world.
///
/// Reading takes `&self`, so calls nest. Functions about another entity take an [`Entity`] or a
/// [`Ref`](crate::Ref). If that is unset or gone, a question gives `None` and a change does nothing.
pub struct Ctx {
    pub(crate) call: Frame,
    frame: u64,
    time: f64,
    dt: f32,
    unused: Option<(TypeId, RkHook)>,
}

impl Ctx {
    #[inline]
    pub(crate) fn new(call: Frame, &RkCall { frame, time, dt, .. }: &RkCall) -> Self {
        Self { call, frame, time, dt, unused: None }
    }

    #[inline]
    pub(crate) fn link(&self) -> &Link {
        &self.call.link
    }

    /// A hook's default body says so here, which saves the host from calling it every tick.
    #[inline]
    pub(crate) fn note_unused(&mut self, behaviour: TypeId, hook: RkHook) {
        self.unused = Some((behaviour, hook));
    }

    #[inline]
    pub(crate) fn is_unused(&self, behaviour: TypeId, hook: RkHook) -> bool {
        self.unused == Some((behaviour, hook))
    }

    /// The entity that this behaviour is attached to.
    #[inline]
    pub fn entity(&self) -> Entity {
        self.call.entity()
    }

    /// Random numbers that follow from the seed of this play.
    #[inline]
    pub fn rng(&self) -> Rng<'_> {
        Rng(self)
    }

    /// 0 in the first `start`s, 1 in the first `update`s, and so on.
    #[inline]
    pub fn frame(&self) -> u64 {
        self.frame
    }

    /// Seconds of game time since Play.
    #[inline]
    pub fn time(&self) -> f64 {
        self.time
    }

    /// The seconds of game time that this tick takes.
    #[inline]
    pub fn dt(&self) -> f32 {
        self.dt
    }

    /// What [`time`](Self::time) would be had the time scale always been 1.
    pub fn unscaled_time(&self) -> f64 {
        self.frame as f64 * self.link().tick_seconds()
    }

    /// What [`dt`](Self::dt) is at time scale 1.
    pub fn unscaled_dt(&self) -> f32 {
        self.link().tick_seconds() as f32
    }

    /// The seconds of game time in one of real time.
    pub fn time_scale(&self) -> f32 {
        self.link().time_scale()
    }

    /// Slows game time down or speeds it up, from the next tick on: 0 to 100. At 0, `update`, input
    /// and the HUD still run. Loading a scene sets it back to 1.
    pub fn set_time_scale(&mut self, scale: f32) {
        self.link().set_time_scale(scale);
    }

    /// Whether this tick has been played before. Use it to keep your own I/O from repeating, and
    /// never to change the game.
    pub fn is_replaying(&self) -> bool {
        self.link().is_replaying()
    }
}
