//! What a game can ask of the program around it.

use rekindle_model::catalog::Digest;
use rekindle_model::extract::Extract;
use rekindle_model::value::Value;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

pub trait Environment {
    /// A text that a catalog lists, or a catalog.
    fn text(&self, digest: Digest) -> Option<Arc<str>>;

    /// The text of an extract of a model, for one that [`Self::text`] lacks. It is made when it is first
    /// asked for, and is the same for this digest from then on.
    fn model(&self, path: &str, extract: Extract, digest: Digest) -> Arc<str>;

    /// Whether the ticks have been played before, and so must make no sound and save no game.
    fn is_replaying(&self) -> bool;

    /// Answers `ctx.service`. The error becomes a warning.
    fn call_service(&self, call: ServiceCall) -> Result<Value, String>;
}

/// A behaviour's call of a function that an embedding program has added.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ServiceCall {
    /// Counts the calls of one play, so that a replay finds the answer that each got.
    pub number: u64,
    pub frame: u64,
    pub name: String,
    pub request: Value,
}
