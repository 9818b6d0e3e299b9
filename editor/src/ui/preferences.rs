//! What the editor remembers from one start to the next.

use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

const MAX_RECENT: usize = 8;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Preferences {
    /// Projects and scene files, newest first.
    pub recent: Vec<PathBuf>,
    /// What was typed at the Lua prompt, oldest first.
    pub lua_history: Vec<String>,
    pub builds_on_focus: bool,
    pub snaps: bool,
    pub uses_local_axes: bool,
    /// Whether the project panel has no tiles.
    pub lists_files: bool,
    pub clears_console_at_play: bool,
    /// Whether the scene view draws every collider, or only those of the selection.
    pub shows_colliders: bool,
}

impl Preferences {
    pub(super) fn remember(&mut self, path: &Path) {
        self.recent.retain(|known| known != path && known.exists());
        self.recent.insert(0, path.to_owned());
        self.recent.truncate(MAX_RECENT);
    }
}
