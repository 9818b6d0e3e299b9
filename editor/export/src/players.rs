//! The players' workspace in the user's cache. Cargo knows best whether what it has compiled there still holds.

use crate::cargo::{self, Build, Built, Workspace};
use crate::target::Target;
use crate::{licences, sources, wasm};
use anyhow::{Context, Result, ensure};
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use xxhash_rust::xxh3::xxh3_64;

/// Names an executable to export instead of compiling one. Rekindle's own will do.
const PREBUILT: &str = "REKINDLE_PLAYER";

pub(crate) fn prebuilt() -> Result<Option<PathBuf>> {
    let path = std::env::var_os(PREBUILT).filter(|it| !it.is_empty()).map(PathBuf::from);
    if let Some(path) = &path {
        ensure!(path.is_file(), "{PREBUILT} names {}, which is no file", path.display());
    }
    Ok(path)
}

/// The files that it gives are good while it lives.
pub(crate) struct Players<'a> {
    workspace: Workspace,
    target: &'a Target,
    /// All versions of Rekindle share the workspace, so that a new one compiles only what differs.
    _turn: File,
}

impl<'a> Players<'a> {
    pub(crate) fn open(project: &Path, target: &'a Target) -> Result<Self> {
        let cache = dirs::cache_dir()
            .context("this user has no folder for caches")?
            .join("rekindle")
            .join("players");
        let unwritable = || format!("cannot write to {}", cache.display());
        let turn = fs::create_dir_all(&cache)
            .and_then(|()| File::create(cache.join("lock")))
            .with_context(unwritable)?;
        if turn.try_lock().is_err() {
            let _ = writeln!(std::io::stderr(), "Waiting for another export.");
            turn.lock()?;
        }
        let workspace = Workspace::with_toolchain_of(project, cache.join("workspace"));
        sources::unpack(&workspace.folder).with_context(unwritable)?;
        Ok(Self { workspace, target, _turn: turn })
    }

    /// That of a desktop.
    pub(crate) fn executable(&self) -> Result<PathBuf> {
        let built = self.compile(&["--package=rekindle-player", "--example=player"], &[])?;
        let name = PathBuf::from(self.target.executable("player"));
        Ok(built.file(&name.extension().unwrap_or_default().to_string_lossy())?.into())
    }

    /// The folder of a browser's `player.js` and `player_bg.wasm`.
    pub(crate) fn module(&self) -> Result<PathBuf> {
        let built =
            self.compile(&["--package=rekindle-web", "--lib"], &wasm::player_arguments())?;
        let module = built.file("wasm")?;
        let folder =
            self.target_folder().join(format!("bound-{:016x}", xxh3_64(&fs::read(module)?)));
        if !folder.exists() {
            let draft = tempfile::tempdir_in(self.target_folder())?;
            wasm::bind(module, draft.path())?;
            fs::rename(draft.path(), &folder)?;
        }
        Ok(folder)
    }

    /// Those of the crates in the player.
    pub(crate) fn licences(&self) -> Result<licences::Notices> {
        let metadata = cargo::metadata(&self.workspace, self.target)?;
        let package = if self.target.is_web() { "rekindle-web" } else { "rekindle-player" };
        let root = metadata.packages.iter().find(|it| it.name == package);
        Ok(licences::of(&metadata, &root.context("the player has no package")?.id))
    }

    fn target_folder(&self) -> PathBuf {
        self.workspace.folder.join("target")
    }

    fn compile(&self, arguments: &[&str], linker_arguments: &[String]) -> Result<Built> {
        let Self { workspace, target, .. } = self;
        let is_first = !self.target_folder().join(&target.triple).exists();
        let caution = if is_first { " The first time, that takes minutes." } else { "" };
        let _ = writeln!(std::io::stderr(), "Building the player for {}.{caution}", target.triple);
        Build {
            workspace,
            target,
            target_folder: &self.target_folder(),
            arguments,
            linker_arguments,
        }
        .run()
    }
}
