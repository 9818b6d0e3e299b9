//! Where the panels are docked.

use egui_dock::{DockState, NodeIndex};
use serde::{Deserialize, Serialize};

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

pub(super) fn default_layout() -> DockState<Tab> {
    let mut layout = DockState::new(vec![Tab::Scene, Tab::Game]);
    let tree = layout.main_surface_mut();
    let [rest, _] = tree.split_right(NodeIndex::root(), 0.745, vec![Tab::Inspector]);
    let [middle, left] = tree.split_left(rest, 0.245, vec![Tab::Hierarchy]);
    tree.split_below(
        middle,
        0.7,
        vec![Tab::Console, Tab::Problems, Tab::Messages, Tab::Plots, Tab::Profile],
    );
    tree.split_below(left, 0.45, vec![Tab::Project]);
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

/// The tab that is showing where `tab` is docked.
pub(super) fn in_front_beside(layout: &DockState<Tab>, tab: Tab) -> Option<Tab> {
    let leaf = layout.leaf(layout.find_tab(&tab)?.node_path()).ok()?;
    leaf.tabs().get(leaf.active.0).copied()
}

pub(super) fn bring_forward(layout: &mut DockState<Tab>, tab: Tab) {
    if let Some(path) = layout.find_tab(&tab) {
        // It was found just now.
        let _ = layout.set_active_tab(path);
    }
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
