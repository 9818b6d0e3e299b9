//! What to look for among the entities of a scene or a game.

use serde::{Deserialize, Serialize};

/// An entity suits it if it has all that is given, whether or not it is active.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Filter {
    pub id: Option<String>,
    /// Its name, or else its id.
    pub name: Option<String>,
    /// The id of its parent.
    pub parent: Option<String>,
    pub tag: Option<String>,
    /// A built-in component or a behaviour.
    pub component: Option<String>,
}
