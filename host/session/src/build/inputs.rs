//! Which files a build depends on, and what is in them.

use super::layout::Layout;
use crate::project::{FileStamp, Project, is_hidden};
use cargo_metadata::PackageId;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use walkdir::WalkDir;
use xxhash_rust::xxh3::xxh3_64;

/// A hash of each file that exists.
pub(super) type Contents = BTreeMap<PathBuf, u64>;

/// The files that change what `cargo metadata` says.
const CONFIGURATION: [&str; 5] =
    ["Cargo.toml", "Cargo.lock", ".cargo/config.toml", "rust-toolchain.toml", "rust-toolchain"];

#[derive(Default)]
pub(super) struct Inputs {
    /// What the last good build read, by cargo's own account.
    pub listed: BTreeSet<PathBuf>,
    /// The text of that account. It seldom changes, and resolving its paths takes a while.
    pub rules: String,
    /// What the last failed build complained of.
    pub blamed: BTreeSet<PathBuf>,
    /// The packages whose build scripts have said what they read.
    pub with_named_inputs: BTreeSet<PackageId>,
    /// The project's own native libraries.
    pub native: Vec<PathBuf>,
    hashes: HashMap<PathBuf, (FileStamp, u64)>,
}

/// The files to hash, and the folders to watch so as to hear of them.
#[derive(Default)]
pub(super) struct Survey {
    pub files: BTreeSet<PathBuf>,
    pub folders: BTreeSet<PathBuf>,
    /// Those of the files that count only because a build script may read anything in its package.
    pub loose: BTreeSet<PathBuf>,
}

impl Survey {
    pub(super) fn add(&mut self, path: PathBuf) {
        // Of a file that is gone with its folder, only a folder further out can tell.
        let folder = path.ancestors().skip(1).find(|it| self.folders.contains(*it) || it.is_dir());
        self.folders.extend(folder.map(Path::to_owned));
        self.files.insert(path);
    }

    fn add_tree(&mut self, folder: &Path, is_wanted: fn(&Path) -> bool) {
        self.add_tree_except(folder, is_wanted, |_| false);
    }

    /// What cargo takes to be a package's files, but for what a play or an export writes.
    fn add_package(&mut self, folder: &Path, project: &Project, layout: &Layout) {
        let mut all = Self::default();
        let written = [
            project.root().join("saves"),
            project.root().join("recordings"),
            layout.users_target.clone(),
        ];
        all.add_tree_except(
            folder,
            |_| true,
            |inner| {
                written.iter().any(|it| it == inner)
                    || inner.join("Cargo.toml").exists()
                    || Project::is_export(inner)
            },
        );
        self.folders.extend(all.folders);
        self.loose.extend(all.files.into_iter().filter(|file| self.files.insert(file.clone())));
    }

    fn add_tree_except(
        &mut self,
        folder: &Path,
        is_wanted: fn(&Path) -> bool,
        is_left_out: impl Fn(&Path) -> bool,
    ) {
        let is_left_out = |path: &Path| path.join("CACHEDIR.TAG").exists() || is_left_out(path);
        let entries = WalkDir::new(folder).follow_links(true).into_iter().filter_entry(|entry| {
            let is_skipped =
                is_hidden(entry.path()) || entry.file_type().is_dir() && is_left_out(entry.path());
            entry.depth() == 0 || !is_skipped
        });
        for entry in entries.flatten() {
            if entry.file_type().is_dir() {
                self.folders.insert(entry.into_path());
            } else if is_wanted(entry.path()) {
                self.files.insert(entry.into_path());
            }
        }
    }
}

impl Inputs {
    pub(super) fn survey(&self, project: &Project, layout: Option<&Layout>) -> Survey {
        let mut survey = Survey::default();
        for folder in [project.root()].into_iter().chain(layout.map(|it| it.workspace.as_path())) {
            CONFIGURATION.iter().for_each(|name| survey.add(folder.join(name)));
        }
        survey.add_tree(&project.root().join("src"), is_rust);
        for package in layout.iter().flat_map(|layout| &layout.local) {
            survey.add(package.folder.join("Cargo.toml"));
            survey.add(package.folder.join("build.rs"));
            package.source_folder.iter().for_each(|folder| survey.add_tree(folder, is_rust));
        }
        for path in self.listed.iter().chain(&self.blamed).chain(&self.native) {
            // A build script may ask to be run again for anything in a folder.
            match survey.files.contains(path) {
                true if path.parent().is_some_and(|it| survey.folders.contains(it)) => {}
                false if path.is_dir() => survey.add_tree(path, |_| true),
                _ => survey.add(path.clone()),
            }
        }
        if let Some(layout) = layout {
            let scripted = layout.local.iter().filter(|it| it.has_build_script);
            for package in scripted.filter(|it| !self.with_named_inputs.contains(&it.id)) {
                survey.add_package(&package.folder, project, layout);
            }
        }
        survey
    }

    /// Two writes within one tick of the file system's clock leave the same stamp.
    pub(super) fn forget(&mut self, path: &Path) {
        self.hashes.remove(path);
    }

    pub(super) fn hash_anew(&mut self, path: &Path) -> Option<u64> {
        let (stamp, hash) = (FileStamp::of(path)?, xxh3_64(&std::fs::read(path).ok()?));
        self.hashes.insert(path.to_owned(), (stamp, hash));
        Some(hash)
    }

    pub(super) fn contents(&mut self, files: BTreeSet<PathBuf>) -> Contents {
        let known = std::mem::take(&mut self.hashes);
        let hash = |path: PathBuf| {
            let stamp = FileStamp::of(&path)?;
            let hash = match known.get(&path) {
                Some(&(known, hash)) if known == stamp => hash,
                _ => xxh3_64(&std::fs::read(&path).ok()?),
            };
            Some((path, (stamp, hash)))
        };
        // They stay in order, which makes the map quick to build.
        let hashes: Vec<_> = files.into_iter().filter_map(hash).collect();
        let contents = hashes.iter().map(|(path, (_, hash))| (path.clone(), *hash)).collect();
        self.hashes = hashes.into_iter().collect();
        contents
    }
}

pub(super) fn is_rust(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "rs")
}

pub(super) fn is_configuration(path: &Path) -> bool {
    path.ends_with("build.rs") || CONFIGURATION.iter().any(|name| path.ends_with(name))
}

/// The part of `contents` that `cargo metadata` depends on. A new `build.rs` or `lib.rs` does too.
pub(super) fn configuration(contents: &Contents) -> Contents {
    let entry = |(path, hash): (&PathBuf, &u64)| {
        if CONFIGURATION.iter().any(|name| path.ends_with(name)) {
            return Some((path.clone(), *hash));
        }
        ["build.rs", "lib.rs"].iter().any(|name| path.ends_with(name)).then(|| (path.clone(), 0))
    };
    contents.iter().filter_map(entry).collect()
}

/// What a build that `began` with `before` has read of the files that matter `now`. Those saved
/// since it began are not in it.
pub(super) fn as_built(before: &Contents, began: SystemTime, now: &Contents) -> Contents {
    let is_older = |path: &Path| {
        let modified = path.metadata().and_then(|metadata| metadata.modified());
        modified.is_ok_and(|at| at < began || at > SystemTime::now())
    };
    let mut contents = now.clone();
    contents.retain(|path, _| before.contains_key(path) || is_older(path));
    for (path, hash) in before {
        if contents.contains_key(path) || !path.exists() {
            contents.insert(path.clone(), *hash);
        }
    }
    contents
}
