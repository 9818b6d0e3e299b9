//! What the editor remembers from one start to the next.

use egui_dock::{DockState, NodeIndex};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

const MAX_RECENT: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) enum Tab {
    Hierarchy,
    Project,
    Scene,
    Game,
    Inspector,
    Console,
    Problems,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Preferences {
    /// Projects and scene files, newest first.
    pub recent: Vec<PathBuf>,
    pub builds_on_focus: bool,
    pub snaps: bool,
}

impl Preferences {
    pub(super) fn remember(&mut self, path: &Path) {
        self.recent.retain(|known| known != path && known.exists());
        self.recent.insert(0, path.to_owned());
        self.recent.truncate(MAX_RECENT);
    }
}

pub(super) fn default_layout() -> DockState<Tab> {
    let mut layout = DockState::new(vec![Tab::Scene, Tab::Game]);
    let tree = layout.main_surface_mut();
    let [rest, _] = tree.split_right(NodeIndex::root(), 0.745, vec![Tab::Inspector]);
    let [middle, left] = tree.split_left(rest, 0.235, vec![Tab::Hierarchy]);
    tree.split_below(middle, 0.73, vec![Tab::Console, Tab::Problems]);
    tree.split_below(left, 0.64, vec![Tab::Project]);
    layout
}
