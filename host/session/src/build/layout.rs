//! What `cargo metadata` says about a project.

use crate::project::Project;
use cargo_metadata::{DependencyKind, Metadata, Package, PackageId};
use rekindle_model::diagnostic::Diagnostic;
use std::collections::BTreeSet;
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::{Path, PathBuf};
use xxhash_rust::xxh3::xxh3_64;

/// The start of a file that tells backups, and cargo, that a folder holds only what can be made again.
const CACHE_TAG: &str = "Signature: 8a477f597d28d172789f06886806bc55\n";

/// What a project is built for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Profile {
    /// Short builds, and a game that is fast enough.
    Editor,
    Release,
}

pub(super) struct Layout {
    pub root: PackageId,
    /// The project's package and its path dependencies.
    pub local: Vec<LocalPackage>,
    pub package_count: usize,
    pub workspace: PathBuf,
    pub users_target: PathBuf,
    pub own_target: PathBuf,
    pub profile: Profile,
    library_file: String,
}

pub(super) struct LocalPackage {
    pub id: PackageId,
    pub name: String,
    pub library_name: String,
    pub folder: PathBuf,
    /// The folder of its library's root module.
    pub source_folder: Option<PathBuf>,
    pub has_build_script: bool,
}

impl Layout {
    pub(super) fn read(
        project: &Project,
        metadata: &Metadata,
        profile: Profile,
    ) -> Result<Self, Diagnostic> {
        let refuse = |cause: &str| Diagnostic::error_in("Cargo.toml", None, cause);
        let mut packages = metadata.packages.iter();
        let root = packages.find(|package| package.manifest_path == project.manifest());
        let root = root.ok_or_else(|| {
            refuse(
                "it has no `[package]`: open the folder of the package that holds the behaviours",
            )
        })?;
        let library = root.targets.iter().find(|target| target.is_cdylib()).ok_or_else(|| {
            refuse("the package builds no dynamic library: add `crate-type = [\"cdylib\"]` under `[lib]`")
        })?;

        let workspace = PathBuf::from(&metadata.workspace_root);
        let users_target = PathBuf::from(&metadata.target_directory);
        let mut own_target = users_target.join("rekindle");
        if !users_target.starts_with(&workspace) {
            // Other projects share it, perhaps with a library of the same name.
            own_target.push(format!("{:016x}", xxh3_64(workspace.as_os_str().as_encoded_bytes())));
        }
        // Each has its own ledger.
        own_target.extend((profile == Profile::Release).then_some("optimised"));
        let used = used_packages(metadata, &root.id);
        let local =
            metadata.packages.iter().filter(|it| it.source.is_none() && used.contains(&it.id));
        Ok(Self {
            root: root.id.clone(),
            local: local.map(LocalPackage::new).collect(),
            package_count: used.len(),
            library_file: format!("{DLL_PREFIX}{}{DLL_SUFFIX}", library.name.replace('-', "_")),
            workspace,
            users_target,
            own_target,
            profile,
        })
    }

    /// Whether it is a local package other than the SDK.
    pub(super) fn is_users(&self, package: &PackageId) -> bool {
        self.local.iter().any(|it| it.id == *package && !it.is_sdk())
    }

    /// The package that a file belongs to.
    pub(super) fn owner_of(&self, file: &Path) -> &PackageId {
        let around = self.local.iter().filter(|package| file.starts_with(&package.folder));
        around
            .max_by_key(|package| package.folder.as_os_str().len())
            .map_or(&self.root, |it| &it.id)
    }

    /// Cargo tags only a folder that it makes itself, and newer ones clean no folder without a tag.
    pub(super) fn tag_targets(&self) {
        let new = Some(&self.users_target).filter(|it| !it.exists());
        for folder in new.into_iter().chain([&self.own_target]) {
            let tag = folder.join("CACHEDIR.TAG");
            if !tag.exists() {
                // Cargo reports a folder that cannot be written.
                let _ =
                    std::fs::create_dir_all(folder).and_then(|()| std::fs::write(tag, CACHE_TAG));
            }
        }
    }

    /// Where the user's own `cargo build` puts the library. These only trigger our build.
    pub(super) fn users_artifacts(&self) -> Vec<PathBuf> {
        let entries = std::fs::read_dir(&self.users_target).into_iter().flatten().flatten();
        let folders = entries.map(|entry| entry.path()).filter(|it| !it.ends_with("rekindle"));
        let folders = folders.flat_map(|it| [it.join("debug"), it.join("release"), it]);
        folders.map(|folder| folder.join(&self.library_file)).collect()
    }
}

impl LocalPackage {
    pub(super) fn is_sdk(&self) -> bool {
        ["rekindle", "rekindle-abi", "rekindle-derive"].contains(&self.name.as_str())
    }

    fn new(package: &Package) -> Self {
        let mut targets = package.targets.iter();
        let library =
            targets.find(|it| it.is_lib() || it.is_rlib() || it.is_cdylib() || it.is_proc_macro());
        Self {
            id: package.id.clone(),
            name: package.name.to_string(),
            library_name: library.map_or(package.name.to_string(), |target| target.name.clone()),
            has_build_script: package.targets.iter().any(|it| it.is_custom_build()),
            folder: package.manifest_path.parent().map(PathBuf::from).unwrap_or_default(),
            source_folder: library.and_then(|target| target.src_path.parent()).map(PathBuf::from),
        }
    }
}

/// `root` and all that building it needs.
fn used_packages<'a>(metadata: &'a Metadata, root: &'a PackageId) -> BTreeSet<&'a PackageId> {
    let (mut used, mut pending) = (BTreeSet::new(), vec![root]);
    while let Some(id) = pending.pop() {
        if let (true, Some(resolve)) = (used.insert(id), &metadata.resolve) {
            let needed = resolve[id].deps.iter().filter(|dependency| {
                dependency.dep_kinds.iter().any(|it| it.kind != DependencyKind::Development)
            });
            pending.extend(needed.map(|dependency| &dependency.pkg));
        }
    }
    used
}
