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
    Messages,
    Plots,
    Profile,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Preferences {
    /// Projects and scene files, newest first.
    pub recent: Vec<PathBuf>,
    /// What was typed at the Lua prompt, oldest first.
    pub lua_history: Vec<String>,
    pub builds_on_focus: bool,
    pub snaps: bool,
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

pub(super) fn default_layout() -> DockState<Tab> {
    let mut layout = DockState::new(vec![Tab::Scene, Tab::Game]);
    let tree = layout.main_surface_mut();
    let [rest, _] = tree.split_right(NodeIndex::root(), 0.745, vec![Tab::Inspector]);
    let [middle, left] = tree.split_left(rest, 0.235, vec![Tab::Hierarchy]);
    tree.split_below(
        middle,
        0.7,
        vec![Tab::Console, Tab::Problems, Tab::Messages, Tab::Plots, Tab::Profile],
    );
    tree.split_below(left, 0.64, vec![Tab::Project]);
    layout
}

/// Adds the tabs that a saved layout lacks, each behind one that it is docked with by default.
pub(super) fn with_every_tab(mut layout: DockState<Tab>) -> DockState<Tab> {
    for (_, group) in default_layout().iter_leaves() {
        for tab in group.tabs() {
            if layout.find_tab(tab).is_some() {
                continue;
            }
            let neighbour = group.tabs().iter().find_map(|it| layout.find_tab(it));
            match neighbour.and_then(|path| layout.leaf_mut(path.node_path()).ok()) {
                Some(leaf) => leaf.tabs.push(*tab),
                None => layout.push_to_first_leaf(*tab),
            }
        }
    }
    layout
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_saved_layout_keeps_its_tabs_and_gains_those_that_it_lacks() {
        let mut saved = DockState::new(vec![Tab::Scene]);
        saved.main_surface_mut().split_left(NodeIndex::root(), 0.5, vec![Tab::Console]);
        let layout = with_every_tab(saved);
        assert_eq!(layout.iter_all_tabs().count(), default_layout().iter_all_tabs().count());
        let place = |tab| layout.find_tab(&tab).unwrap().node_path();
        assert_eq!(place(Tab::Messages), place(Tab::Console));
        assert_ne!(place(Tab::Messages), place(Tab::Scene));
    }
}
