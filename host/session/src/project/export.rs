//! Writes a game as a folder that plays without Rust, and opens such a folder again.

use super::destination::{Destination, MANIFEST, is_plain};
use super::{Project, is_hidden};
use rekindle_model::diagnostic::Diagnostic;
use std::collections::{BTreeMap, BTreeSet};

use std::path::{Path, PathBuf};
use std::{fs, io};
use toml_edit::{Array, DocumentMut, Item, value};

const FOLDERS: [&str; 4] = ["scenes", "prefabs", "assets", "mods"];

impl Project {
    /// The exported game that `executable` is the player of, if it is one.
    pub fn beside(executable: &Path) -> Option<Result<Self, Diagnostic>> {
        let root = dunce::canonicalize(executable.parent()?).ok()?;
        let mut game = Self { home: root.clone(), root, manifest: MANIFEST };
        game.manifest().is_file().then(|| {
            // Its own folder may be read-only, or be replaced by the next version.
            let (name, data) = (game.package_name()?, dirs::data_dir());
            let mut homes = data.into_iter().map(|data| data.join(&name));
            game.home = homes.find(|it| fs::create_dir_all(it).is_ok()).unwrap_or(game.home);
            Ok(game)
        })
    }

    /// The files that the game needs, by their names in an export. `used` are those that the scenes refer to.
    pub fn content(
        &self,
        used: &BTreeSet<String>,
    ) -> Result<BTreeMap<String, PathBuf>, Diagnostic> {
        let files = self.game_files()?;
        let is_left_out = |path: &&String| !files.values().any(|it| *it == self.root.join(path));
        if let Some(path) = used.iter().find(is_left_out) {
            let remedy = if Path::new(path).ancestors().any(is_hidden) {
                "no name in its path may start with a dot"
            } else {
                "move it into assets/ or prefabs/"
            };
            let cause = format!("a scene uses it, and it is not exported: {remedy}");
            return Err(Diagnostic::error_in(path, None, cause));
        }
        Ok(files)
    }

    /// Copies files into `out`, with a manifest that names the `library` among them. Of what is in `out`,
    /// only the files of an earlier export are replaced.
    pub fn export(
        &self,
        out: &Path,
        files: &BTreeMap<String, PathBuf>,
        library: Option<&str>,
    ) -> Result<(), Diagnostic> {
        let mut folders = files.keys().filter_map(|path| Some(path.split_once('/')?.0));
        if let Some(name) = folders.find(|&name| files.contains_key(name)) {
            let cause =
                format!("the player would have the name of the folder {name}/: rename the package");
            return Err(Diagnostic::error_in(self.manifest, None, cause));
        }
        let manifest = self.exported_manifest(library, files.keys())?;
        self.destination(out)?.fill(files, &manifest).map_err(|error| refusal(out, &error))
    }

    /// Refuses a folder that must not be exported into.
    pub fn check_destination(&self, out: &Path) -> Result<(), Diagnostic> {
        self.destination(out).map(drop)
    }

    fn destination(&self, out: &Path) -> Result<Destination, Diagnostic> {
        let mut sources = FOLDERS.map(|folder| self.root.join(folder)).to_vec();
        for entry in FOLDERS.into_iter().flat_map(|folder| self.entries_in(folder)) {
            match entry {
                Ok(entry) => sources.extend(entry.path_is_symlink().then(|| entry.into_path())),
                Err(error) => self.refuse_unreadable(&error)?,
            }
        }
        Destination::open(out, &self.package_name()?, &sources)
            .map_err(|error| refusal(out, &error))
    }

    /// The game may need a file that no scene names, so none is left out in silence.
    fn refuse_unreadable(&self, error: &walkdir::Error) -> Result<(), Diagnostic> {
        let path = error.path().unwrap_or(&self.root);
        let cause = match error.io_error() {
            _ if is_hidden(path) || path.symlink_metadata().is_err() => return Ok(()),
            Some(cause) if cause.kind() == io::ErrorKind::NotFound => "it links to nothing".into(),
            Some(cause) => format!("cannot read it: {cause}"),
            None => "it links to a folder that holds it".into(),
        };
        Err(Diagnostic::error_in(&self.display(path), None, cause))
    }

    /// The files to copy, by their names in the export.
    fn game_files(&self) -> Result<BTreeMap<String, PathBuf>, Diagnostic> {
        let scene = self.settings()?.scene;
        if !is_plain(&scene) {
            let cause = "to be exported, the `scene` must be a path within the project";
            return Err(Diagnostic::error_in(self.manifest, None, cause));
        }
        let content = FOLDERS.into_iter().flat_map(|folder| self.files_in(folder));
        let paths = content.chain(self.lua_files()).chain([self.root.join(scene)]);
        Ok(paths.map(|path| (self.display(&path), path)).collect())
    }

    /// A mod may `include` any of them.
    fn lua_files(&self) -> impl Iterator<Item = PathBuf> {
        let is_generated =
            |it: &Path| ["CACHEDIR.TAG", MANIFEST].iter().any(|tag| it.join(tag).exists());
        let entries = walkdir::WalkDir::new(&self.root).min_depth(1).into_iter();
        let entries =
            entries.filter_entry(move |it| !is_hidden(it.path()) && !is_generated(it.path()));
        let has_mods = self.files_in("mods").next().is_some();
        let paths = entries.take_while(move |_| has_mods).flatten().map(|it| it.into_path());
        paths.filter(|path| path.extension().is_some_and(|it| it == "lua") && path.is_file())
    }

    /// The settings, and the list of the files.
    pub fn exported_manifest<'a>(
        &self,
        library: Option<&str>,
        files: impl Iterator<Item = &'a String>,
    ) -> Result<String, Diagnostic> {
        let mut files: Array = files.collect();
        files.iter_mut().for_each(|file| file.decor_mut().set_prefix("\n  "));
        files.set_trailing("\n");
        let mut settings = self.settings_table()?;
        settings.extend(library.map(|name| ("library", value(name))));
        let mut manifest = DocumentMut::new();
        manifest["files"] = value(files);
        manifest["package"] = toml_edit::table();
        manifest["package"]["name"] = value(self.package_name()?);
        let mut metadata = toml_edit::Table::from_iter([("rekindle", Item::Table(settings))]);
        metadata.set_implicit(true);
        manifest["package"]["metadata"] = Item::Table(metadata);
        Ok(format!(
            "# Written by `rekindle export`, which replaces these files the next time.\n{manifest}"
        ))
    }
}

fn refusal(out: &Path, cause: &io::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot export into `{}`: {cause}", out.display()))
}
