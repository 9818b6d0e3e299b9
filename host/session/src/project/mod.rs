//! A project on disk: its settings, its files, and how one is made, upgraded and exported.

mod destination;
mod editor_files;
mod export;
mod manifest;
mod new_behaviour;
mod scaffold;
mod scratch;
mod sdk;

mod storage;
mod template;
#[cfg(test)]
#[cfg(unix)]
mod tests;
mod text_editor;

pub use scaffold::create;
pub(crate) use scratch::{Leftover, Scratch, Unsaved};
pub(crate) use sdk::FOLDER as SDK_FOLDER;
pub use sdk::Upgrade;

pub use storage::FileStamp;
pub(crate) use storage::{Draft, write_atomically};
pub use template::Template;

use crate::text_file::read_scene;
use rekindle_model::diagnostic::Diagnostic;
use rekindle_model::scene::Scene;
use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

/// Beside a prebuilt library, this folder holds the shared libraries that it needs.
pub const NATIVE_FOLDER: &str = "native";

/// A folder with a `Cargo.toml`, or an exported game.
#[derive(Clone, Debug)]
pub struct Project {
    root: PathBuf,
    /// Where saved games and the sessions' folders go. Only an exported game has it elsewhere.
    home: PathBuf,
    /// The name of the file that holds the settings.
    manifest: &'static str,
}

impl Project {
    /// The project at `path`, which is its folder or its manifest.
    pub fn open(path: &Path) -> Result<Self, Diagnostic> {
        let folder =
            if path.ends_with("Cargo.toml") { path.with_file_name(".") } else { path.into() };
        match dunce::canonicalize(folder) {
            Ok(root) if root.join("Cargo.toml").is_file() => {
                Ok(Self { home: root.clone(), root, manifest: "Cargo.toml" })
            }
            _ => Err(Diagnostic::error(format!(
                "there is no Cargo.toml in `{}`: name a project's folder, or make one with \
                 `rekindle new`",
                path.display()
            ))),
        }
    }

    /// Its folder, as an absolute path.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// A path on a command line is from the project's folder, or else from the current one.
    pub fn file_meant_by(&self, argument: &Path) -> PathBuf {
        let is_own = self.root.join(argument).exists();
        dunce::canonicalize(argument).ok().filter(|_| !is_own).unwrap_or(argument.into())
    }

    /// Its folder's name; for an exported game, its package's.
    pub fn name(&self) -> String {
        let package = self.is_exported().then(|| self.package_name().ok()).flatten();
        package.unwrap_or_else(|| self.folder_name())
    }

    fn folder_name(&self) -> String {
        self.root.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Whether it is an exported game, which has nothing to build.
    pub fn is_exported(&self) -> bool {
        self.manifest == destination::MANIFEST
    }

    /// Whether a game was exported into `folder`.
    pub(crate) fn is_export(folder: &Path) -> bool {
        folder.join(destination::MANIFEST).exists()
    }

    /// The folder that holds `saves/`.
    pub(crate) fn home(&self) -> &Path {
        &self.home
    }

    /// The same project, after its folder has been moved to `root`.
    pub fn moved_to(&self, root: PathBuf) -> Self {
        let home = if self.home == self.root { &root } else { &self.home }.clone();
        Self { root, home, manifest: self.manifest }
    }

    /// Whether its folder is still where it was.
    pub(crate) fn exists(&self) -> bool {
        self.manifest().is_file()
    }

    /// Removes what interrupted saves have left, wherever Rekindle saves.
    pub(crate) fn sweep_drafts(&self) {
        let folders = ["scenes", "prefabs", "recordings", "src"].map(|it| self.root.join(it));
        let walks = folders.into_iter().chain([self.home.join("saves")]).map(WalkDir::new);
        let entries = walks.chain([WalkDir::new(&self.root).max_depth(1)]).flatten().flatten();
        entries.for_each(|entry| storage::remove_if_abandoned(entry.path()));
    }

    /// Every scene and prefab.
    pub(crate) fn scene_files(&self) -> BTreeSet<PathBuf> {
        let is_toml =
            |path: &PathBuf| path.extension().is_some_and(|extension| extension == "toml");
        let found =
            ["scenes", "prefabs"].into_iter().flat_map(|it| self.files_in(it)).filter(is_toml);
        found.chain(self.settings().ok().map(|settings| self.root.join(settings.scene))).collect()
    }

    /// Every recording.
    pub fn recordings(&self) -> impl Iterator<Item = PathBuf> {
        self.files_in("recordings").filter(|path| path.extension().is_some_and(|it| it == "json"))
    }

    pub(crate) fn files_in(&self, folder: &str) -> impl Iterator<Item = PathBuf> {
        let entries = self.entries_in(folder).flatten();
        entries.filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path())
    }

    pub(crate) fn entries_in(
        &self,
        folder: &str,
    ) -> impl Iterator<Item = walkdir::Result<DirEntry>> {
        let base = if folder == "saves" { &self.home } else { &self.root };
        let entries = WalkDir::new(base.join(folder)).follow_links(true).sort_by_file_name();
        entries.into_iter().filter_entry(|entry| !is_hidden(entry.path()))
    }

    pub(crate) fn read_prefab(&self, path: &str) -> Result<Scene, String> {
        read_scene(&self.root.join(path), path).map_err(|problem| problem.to_string())
    }

    /// In bytes. `None` if there is no such file.
    pub fn length_of(&self, path: &str) -> Option<u64> {
        self.root.join(path).metadata().ok().filter(|it| it.is_file()).map(|it| it.len())
    }

    /// Up to so many bytes of a file, unless it is no text.
    pub fn start_of(&self, path: &str, bytes: usize) -> Option<String> {
        let (file, mut start) =
            (self.length_of(path).and_then(|_| File::open(self.root.join(path)).ok())?, Vec::new());
        file.take(bytes as u64).read_to_end(&mut start).ok()?;
        (!start.contains(&0)).then(|| String::from_utf8_lossy(&start).into_owned())
    }

    /// How messages name a file: relative to the project if it is inside it.
    pub fn display(&self, path: &Path) -> String {
        let within =
            [&self.root, &self.home].into_iter().filter_map(|it| path.strip_prefix(it).ok());
        let shortest = within.min_by_key(|it| it.as_os_str().len()).unwrap_or(path);
        shortest.display().to_string().replace(std::path::MAIN_SEPARATOR, "/")
    }

    pub(crate) fn manifest(&self) -> PathBuf {
        self.root.join(self.manifest)
    }
}

/// Dot files, among them the swap and lock files of text editors.
pub(crate) fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}
