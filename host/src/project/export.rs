//! Writes a game as a folder that plays without Rust, and opens such a folder again.

use super::{Project, is_hidden};
use crate::diagnostic::Diagnostic;
use std::collections::{BTreeMap, BTreeSet};
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX, EXE_SUFFIX};
use std::path::{Component, Path, PathBuf};
use std::{fs, io};
use toml_edit::{Array, DocumentMut, Item, value};

/// Beside an executable, it makes that the game's player. It has the shape of a `Cargo.toml`.
pub(super) const MANIFEST: &str = "rekindle-game.toml";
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

    /// Writes the game into `out`, and returns the path of its player. `used` are the files that the
    /// scenes refer to. Of what is in `out`, only the files of an earlier export are replaced.
    pub fn export(
        &self,
        out: &Path,
        executable: &Path,
        library: &Path,
        used: &BTreeSet<String>,
    ) -> Result<PathBuf, Diagnostic> {
        let earlier = self.check_destination(out)?;
        let mut files = self.game_files()?;
        let is_left_out = |path: &&String| !files.values().any(|it| *it == self.root.join(path));
        if let Some(path) = used.iter().find(is_left_out) {
            let cause = "a scene uses it, and it is not exported: move it into assets/ or prefabs/";
            return Err(Diagnostic::error_in(path, None, cause));
        }
        let name = self.package_name()?;
        let player = format!("{name}{EXE_SUFFIX}");
        let library_name = format!("{DLL_PREFIX}{}{DLL_SUFFIX}", name.replace('-', "_"));
        if files.keys().any(|path| Path::new(path).starts_with(&player)) {
            let cause = format!(
                "the player would have the name of the folder {player}/: rename the package"
            );
            return Err(Diagnostic::error_in(self.manifest, None, cause));
        }
        files.insert(player.clone(), executable.to_owned());
        files.insert(library_name.clone(), library.to_owned());

        let manifest = self.exported_manifest(&name, &library_name, files.keys())?;
        replace(out, &earlier, &files, &manifest).map_err(|error| refusal(out, &error))?;
        Ok(out.join(player))
    }

    /// Refuses a folder that must not be exported into. Returns the files of an earlier export.
    pub fn check_destination(&self, out: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
        let whole = std::path::absolute(out).map_err(|error| refusal(out, &error))?;
        let existing = whole.ancestors().find_map(|it| Some((dunce::canonicalize(it).ok()?, it)));
        let real = existing.and_then(|(real, it)| Some(real.join(whole.strip_prefix(it).ok()?)));
        if FOLDERS
            .iter()
            .any(|it| real.as_ref().is_some_and(|real| real.starts_with(self.root.join(it))))
        {
            return Err(refusal(out, &"it is among the files to export"));
        }
        let Ok(text) = fs::read_to_string(out.join(MANIFEST)) else {
            let is_empty = fs::read_dir(out).map_or(!out.exists(), |mut it| it.next().is_none());
            let cause = "it is neither an empty folder nor an earlier export";
            return if is_empty { Ok(Vec::new()) } else { Err(refusal(out, &cause)) };
        };
        let manifest: DocumentMut = text.parse().unwrap_or_default();
        let listed = manifest.get("files").and_then(Item::as_array).into_iter().flatten();
        Ok(listed
            .filter_map(|it| it.as_str())
            .map(PathBuf::from)
            .filter(|it| is_plain(it))
            .collect())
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

    fn exported_manifest<'a>(
        &self,
        name: &str,
        library: &str,
        files: impl Iterator<Item = &'a String>,
    ) -> Result<String, Diagnostic> {
        let mut files: Array = files.collect();
        files.iter_mut().for_each(|file| file.decor_mut().set_prefix("\n  "));
        files.set_trailing("\n");
        let mut settings = self.settings_table()?;
        settings.insert("library", value(library));
        let mut manifest = DocumentMut::new();
        manifest["files"] = value(files);
        manifest["package"] = toml_edit::table();
        manifest["package"]["name"] = value(name);
        let mut metadata = toml_edit::Table::from_iter([("rekindle", Item::Table(settings))]);
        metadata.set_implicit(true);
        manifest["package"]["metadata"] = Item::Table(metadata);
        Ok(format!(
            "# Written by `rekindle export`, which replaces these files the next time.\n{manifest}"
        ))
    }
}

fn is_plain(path: &Path) -> bool {
    path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}

fn refusal(out: &Path, cause: &dyn std::fmt::Display) -> Diagnostic {
    Diagnostic::error(format!("cannot export into `{}`: {cause}", out.display()))
}

/// All is copied before anything is removed, so that a full disk leaves the earlier export whole.
fn replace(
    out: &Path,
    earlier: &[PathBuf],
    files: &BTreeMap<String, PathBuf>,
    manifest: &str,
) -> io::Result<()> {
    let is_foreign =
        |name: &&String| out.join(name).exists() && !earlier.iter().any(|it| it == Path::new(name));
    if let Some(name) = files.keys().find(is_foreign) {
        return Err(io::Error::other(format!("{name} is in the way, and no export wrote it")));
    }
    fs::create_dir_all(out)?;
    let draft = tempfile::Builder::new().prefix(".export-").tempdir_in(out)?;
    let drafted = |index: usize| draft.path().join(index.to_string());
    for (index, (name, from)) in files.iter().enumerate() {
        let named = |error: io::Error| io::Error::other(format!("{name}: {error}"));
        copy_for_all(from, &drafted(index)).map_err(named)?;
    }
    fs::write(draft.path().join(MANIFEST), manifest)?;
    // One that is gone already is no loss.
    earlier.iter().for_each(|name| drop(fs::remove_file(out.join(name))));
    fs::rename(draft.path().join(MANIFEST), out.join(MANIFEST))?;
    for (index, name) in files.keys().enumerate() {
        let path = out.join(name);
        fs::create_dir_all(path.parent().unwrap_or(out))?;
        fs::rename(drafted(index), path)?;
    }
    Ok(())
}

/// The session's copy of a library is private to its user, and an export is for everybody.
fn copy_for_all(from: &Path, to: &Path) -> io::Result<()> {
    if from.to_string_lossy().ends_with(DLL_SUFFIX) {
        io::copy(&mut fs::File::open(from)?, &mut fs::File::create(to)?).map(drop)
    } else {
        fs::copy(from, to).map(drop)
    }
}
