//! The files of the package under test.

use rekindle_model::catalog::{self, Digest, Texts};
use rekindle_model::settings::{Manifest, Settings};
use std::collections::BTreeMap;
use std::fs;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::LazyLock;
use walkdir::{DirEntry, WalkDir};

/// Saved games are left out, so that no test depends on what someone has played.
#[derive(Clone)]
pub(crate) struct Project {
    pub settings: Settings,
    pub root: PathBuf,
    pub files: BTreeMap<String, Result<Digest, String>>,
    pub texts: Texts,
}

/// It is read once for all the tests of a run.
static PROJECT: LazyLock<Result<Project, String>> = LazyLock::new(|| {
    read(&std::env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from).unwrap_or_default())
});

impl Project {
    pub(crate) fn under_test() -> Result<Self, String> {
        PROJECT.clone()
    }
}

fn read(root: &Path) -> Result<Project, String> {
    let manifest = fs::read_to_string(root.join("Cargo.toml")).map_err(|error| {
        format!("cannot read Cargo.toml ({error}): run the tests with `cargo test`, or in the project's folder")
    })?;
    let settings = Manifest::parse(&manifest, "Cargo.toml").and_then(|it| it.settings());
    let settings = settings.map_err(|problem| problem.to_string())?;
    let (mut texts, mut files) = (Texts::default(), BTreeMap::new());
    let is_shown = |entry: &DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
    let walk = |folder| WalkDir::new(root.join(folder)).follow_links(true).into_iter();
    let entries = catalog::FOLDERS.into_iter().flat_map(|it| walk(it).filter_entry(is_shown));
    let paths = entries.flatten().map(DirEntry::into_path).chain([root.join(&settings.scene)]);
    for path in paths.filter(|path| path.is_file()) {
        let name = path.strip_prefix(root).unwrap_or(&path).to_string_lossy();
        let name = name.replace(MAIN_SEPARATOR, "/");
        let digest = read_text(&path, &name).map(|text| texts.add(&text));
        files.insert(name, digest);
    }
    Ok(Project { settings, root: root.to_owned(), files, texts })
}

fn read_text(path: &Path, name: &str) -> Result<String, String> {
    let unreadable = |error| format!("{name}: cannot read it as text: {error}");
    catalog::check_size(name, path.metadata().map_err(unreadable)?.len())?;
    fs::read_to_string(path).map_err(unreadable)
}
