//! What a game starts from, or is rebuilt for.

use rekindle_model::catalog::Digest;
use rekindle_model::scene;
use serde::{Deserialize, Serialize};

/// What a world starts from.
#[derive(Serialize, Deserialize)]
pub struct GameSetup {
    pub scene: String,
    /// Those of the scene with their prefabs filled in, which saves reading it from the catalog.
    pub entities: Option<Vec<scene::Entity>>,
    pub catalog: Digest,
    pub seed: u64,
    pub tick_rate: f64,
}

/// Why a world is rebuilt from a checkpoint.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Restore {
    /// There is new code: `reloaded` runs.
    Reload,
    /// It is the same code: `reloaded` runs for the sake of `skip` fields only.
    Recover,
    /// The same, after `reloaded` itself may have been at fault: no hook runs.
    RecoverQuietly,
}
