//! The project's files as the lines of a tree.

use crate::files::{FileKind, split};
use crate::ui::search::is_match;
use crate::ui::theme;
use rekindle_model::schema::Schema;
use std::collections::{BTreeMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

/// The heading over the behaviours, which folds as a folder does.
pub(super) const BEHAVIOURS: &str = "Behaviours";
pub(super) const TILE: egui::Vec2 = egui::vec2(66.0, 92.0);
/// With more files than this, the inner folders begin closed.
const MAX_FILES_UNFOLDED: usize = 100;

pub(super) enum Content {
    Heading {
        is_open: bool,
    },
    /// By its index in the schema.
    Behaviour(usize),
    Folder {
        path: String,
        is_open: bool,
    },
    File(String),
    Tiles(Vec<String>),
}

pub(super) struct Line {
    pub content: Content,
    pub depth: usize,
    pub top: f32,
}

/// All that the lines follow from.
#[derive(Clone, Default)]
pub(super) struct Basis {
    pub files: Arc<[String]>,
    pub folders: Arc<[String]>,
    pub schema: Arc<Schema>,
    pub search: String,
    /// The folders that are not as they began.
    pub toggled: HashSet<String>,
    /// The room for tiles, in points. At 0 there are none.
    pub width: f32,
}

#[derive(Default)]
pub(super) struct Lines {
    pub all: Vec<Line>,
    pub height: f32,
    /// The files and folders in the order that they are shown, each with the index of its line.
    pub paths: Vec<(String, usize)>,
}

/// The folders and the files in each folder.
type Contents<'a> = BTreeMap<&'a str, [Vec<&'a str>; 2]>;

impl Line {
    pub(super) fn height(&self) -> f32 {
        if matches!(self.content, Content::Tiles(_)) { TILE.y } else { theme::ROW }
    }
}

impl Basis {
    pub(super) fn is_open(&self, folder: &str) -> bool {
        let begins_open = !folder.contains('/') || self.files.len() <= MAX_FILES_UNFOLDED;
        begins_open != self.toggled.contains(folder)
    }

    pub(super) fn lines(&self) -> Lines {
        let (mut lines, query) = (Lines::default(), self.search.trim().to_lowercase());
        let files = self.files.iter().map(String::as_str).filter(|it| FileKind::of(it).is_some());
        if query.is_empty() {
            let mut contents: Contents<'_> =
                self.folders.iter().map(|it| (it.as_str(), Default::default())).collect();
            for (sort, path) in
                self.folders.iter().map(|it| (0, it.as_str())).chain(files.map(|it| (1, it)))
            {
                let folder = Some(split(path).0).filter(|it| contents.contains_key(it));
                contents.entry(folder.unwrap_or_default()).or_default()[sort].push(path);
            }
            contents
                .values_mut()
                .flatten()
                .for_each(|paths| paths.sort_by_cached_key(|it| it.to_lowercase()));
            // Scenes come before prefabs, and those before the many assets.
            contents.entry("").or_default()[0].reverse();
            self.add_folder(&mut lines, &contents, "", 0);
        } else {
            self.add_files(
                &mut lines,
                &files.filter(|it| is_match(&query, it)).collect::<Vec<_>>(),
                0,
            );
        }
        let behaviours = &self.schema.behaviours;
        let mut shown: Vec<usize> = (0..behaviours.len()).collect();
        shown.retain(|&it| !behaviours[it].is_global && is_match(&query, &behaviours[it].name));
        shown.sort_by_key(|&it| &behaviours[it].name);
        let is_open = self.is_open(BEHAVIOURS) || !query.is_empty();
        if query.is_empty() || !shown.is_empty() {
            lines.push(Content::Heading { is_open }, 0);
        }
        shown.into_iter().filter(|_| is_open).for_each(|it| lines.push(Content::Behaviour(it), 1));
        lines
    }

    fn add_folder(&self, lines: &mut Lines, contents: &Contents<'_>, folder: &str, depth: usize) {
        let [folders, files] = &contents[folder];
        for &path in folders {
            let is_open = self.is_open(path);
            lines.push(Content::Folder { path: path.to_owned(), is_open }, depth);
            if is_open {
                self.add_folder(lines, contents, path, depth + 1);
            }
        }
        self.add_files(lines, files, depth);
    }

    fn add_files(&self, lines: &mut Lines, files: &[&str], depth: usize) {
        let is_tile =
            |it: &String| self.width > 0.0 && FileKind::of(it).is_some_and(FileKind::can_be_placed);
        let (tiles, others): (Vec<String>, Vec<String>) =
            files.iter().map(|it| it.to_string()).partition(is_tile);
        let columns = ((self.width - tile_indent(depth)) / TILE.x).max(1.0) as usize;
        tiles.chunks(columns).for_each(|row| lines.push(Content::Tiles(row.to_vec()), depth));
        others.into_iter().for_each(|path| lines.push(Content::File(path), depth));
    }
}

/// Less than a row's, as a column of tiles is worth more.
pub(super) fn tile_indent(depth: usize) -> f32 {
    theme::GAP / 2.0 * (1.0 + depth as f32)
}

impl Lines {
    fn push(&mut self, content: Content, depth: usize) {
        let paths = match &content {
            Content::Folder { path, .. } | Content::File(path) => std::slice::from_ref(path),
            Content::Tiles(paths) => paths,
            _ => &[],
        };
        self.paths.extend(paths.iter().map(|path| (path.clone(), self.all.len())));
        self.height += self.all.push_mut(Line { content, depth, top: self.height }).height();
    }

    /// The indices of those between two heights.
    pub(super) fn between(&self, top: f32, bottom: f32) -> Range<usize> {
        let first = self.all.partition_point(|line| line.top + line.height() <= top);
        first..self.all.partition_point(|line| line.top < bottom).max(first)
    }

    /// Its place among the paths.
    pub(super) fn position_of(&self, path: &str) -> Option<usize> {
        self.paths.iter().position(|it| it.0 == path)
    }
}
