//! What the user has selected: entities, or else files of the project.

use egui::Modifiers;
use rekindle_model::snapshot::{Outline, inherit};
use rekindle_model::view::GLOBALS;
use std::collections::HashSet;
use std::sync::Arc;

#[derive(Default)]
pub(super) struct Selection {
    /// The last is the one that the inspector shows, and likewise of the files.
    ids: Vec<String>,
    files: Vec<String>,
    /// Both, to look one up.
    all: HashSet<String>,
    /// Counts the changes.
    revision: u64,
    rows: Option<(Arc<Outline>, Arc<SelectedRows>)>,
}

/// Ascending indices into an outline, without the globals, which have no place.
#[derive(Default)]
pub(super) struct SelectedRows {
    pub own: Vec<usize>,
    /// With all below them.
    pub families: Vec<usize>,
    /// Without those that go along with a selected ancestor.
    pub tops: Vec<usize>,
}

impl Selection {
    pub(super) fn ids(&self) -> &[String] {
        &self.ids
    }

    pub(super) fn files(&self) -> &[String] {
        &self.files
    }

    pub(super) fn primary(&self) -> Option<&String> {
        self.ids.last()
    }

    pub(super) fn contains(&self, id: &str) -> bool {
        !self.ids.is_empty() && self.all.contains(id)
    }

    pub(super) fn contains_file(&self, path: &str) -> bool {
        !self.files.is_empty() && self.all.contains(path)
    }

    pub(super) fn revision(&self) -> u64 {
        self.revision
    }

    pub(super) fn set(&mut self, ids: Vec<String>) {
        self.replace(ids, Vec::new());
    }

    pub(super) fn set_files(&mut self, paths: Vec<String>) {
        self.replace(Vec::new(), paths);
    }

    pub(super) fn clear(&mut self) {
        self.set(Vec::new());
    }

    /// With Ctrl or Shift it adds or removes.
    pub(super) fn click(&mut self, id: Option<&str>, modifiers: Modifiers) {
        self.set(clicked(&self.ids, id, modifiers));
    }

    pub(super) fn click_file(&mut self, path: &str, modifiers: Modifiers) {
        self.set_files(clicked(&self.files, Some(path), modifiers));
    }

    pub(super) fn rows(&mut self, outline: &Arc<Outline>) -> Arc<SelectedRows> {
        let known = self.rows.take().filter(|(known, _)| Arc::ptr_eq(known, outline));
        let rows = known.map_or_else(|| Arc::new(self.find_rows(outline)), |it| it.1);
        Arc::clone(&self.rows.insert((Arc::clone(outline), rows)).1)
    }

    fn find_rows(&self, outline: &Outline) -> SelectedRows {
        let is_selected =
            |id: &String| if let [only] = &self.ids[..] { only == id } else { self.contains(id) };
        let mut is_in: Vec<bool> =
            outline.iter().map(|row| is_selected(&row.id) && row.id != GLOBALS).collect();
        let indices = |is_in: &[bool]| (0..is_in.len()).filter(|&it| is_in[it]).collect::<Vec<_>>();
        let own = indices(&is_in);
        if !own.is_empty() {
            inherit(&mut is_in, |index| outline[index].parent, |parent, child| parent || child);
        }
        let tops = own.iter().copied().filter(|&it| outline[it].parent.is_none_or(|it| !is_in[it]));
        SelectedRows { tops: tops.collect(), families: indices(&is_in), own }
    }

    fn replace(&mut self, ids: Vec<String>, files: Vec<String>) {
        let all = ids.iter().chain(&files).cloned().collect();
        *self = Self { ids, files, all, revision: self.revision + 1, rows: None };
    }
}

fn clicked(selected: &[String], item: Option<&str>, modifiers: Modifiers) -> Vec<String> {
    let kept = if modifiers.command || modifiers.shift { selected } else { &[] };
    let others = kept.iter().map(String::as_str).filter(|it| Some(*it) != item);
    others.chain(item.filter(|item| kept.iter().all(|it| it != item))).map(str::to_owned).collect()
}

/// The positions from one to another, with the `anchor` last, so that it stays the primary one.
pub(super) fn stretch(anchor: usize, end: usize) -> impl Iterator<Item = usize> {
    (anchor.min(end)..=anchor.max(end)).filter(move |&it| it != anchor).chain([anchor])
}
