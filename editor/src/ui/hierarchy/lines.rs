//! The entities as the lines of a tree.

use rekindle_model::snapshot::Outline;
use rekindle_model::view::GLOBALS;
use std::collections::HashSet;
use std::sync::Arc;

pub(super) struct Line {
    /// Into the outline.
    pub index: usize,
    pub depth: usize,
    pub has_children: bool,
}

/// A search gives a plain list.
pub(super) fn flatten(outline: &Outline, search: &str, collapsed: &HashSet<String>) -> Arc<[Line]> {
    if !search.is_empty() {
        let search = search.to_lowercase();
        let is_match = |index: &usize| {
            let row = &outline[*index];
            row.behaviours
                .iter()
                .chain([&row.name])
                .any(|text| text.to_lowercase().contains(&search))
        };
        return (0..outline.len())
            .filter(is_match)
            .map(|index| Line { index, depth: 0, has_children: false })
            .collect();
    }
    let mut children = vec![Vec::new(); outline.len()];
    let mut pending = Vec::new();
    for (index, row) in outline.iter().enumerate().rev() {
        match row.parent {
            Some(parent) => children[parent].push(index),
            None => pending.push((index, 0)),
        }
    }
    // The globals come first, where spawning does not move them.
    pending.sort_by_key(|&(index, _)| outline[index].id == GLOBALS);
    let mut lines = Vec::new();
    while let Some((index, depth)) = pending.pop() {
        lines.push(Line { index, depth, has_children: !children[index].is_empty() });
        if collapsed.is_empty() || !collapsed.contains(&outline[index].id) {
            pending.extend(children[index].iter().map(|&child| (child, depth + 1)));
        }
    }
    lines.into()
}
