//! The players that have been compiled, in the user's cache.

use crate::cargo::{self, Build};
use crate::target::Target;
use crate::{licences, sources, wasm};
use anyhow::{Context, Result, ensure};
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

/// Names an executable to export instead of compiling one. Rekindle's own will do.
const PREBUILT: &str = "REKINDLE_PLAYER";

/// The executable of a desktop's player.
pub(crate) fn executable(target: &Target) -> Result<PathBuf> {
    if let Some(path) = std::env::var_os(PREBUILT).filter(|it| !it.is_empty()).map(PathBuf::from) {
        ensure!(path.is_file(), "{PREBUILT} names {}, which is no file", path.display());
        return Ok(path);
    }
    let name = target.executable("player");
    let folder = cached(target, "program", |workspace, draft| {
        let built =
            compile(workspace, target, &["--package=rekindle-player", "--example=player"], &[])?;
        let extension = Path::new(&name).extension().unwrap_or_default().to_string_lossy();
        Ok(fs::copy(built.file(&extension)?, draft.join(&name)).map(drop)?)
    })?;
    Ok(folder.join(name))
}

/// The folder of a browser's `player.js` and `player_bg.wasm`.
pub(crate) fn module(target: &Target) -> Result<PathBuf> {
    cached(target, "program", |workspace, draft| {
        let built = compile(
            workspace,
            target,
            &["--package=rekindle-web", "--lib"],
            &wasm::player_arguments(),
        )?;
        wasm::bind(built.file("wasm")?, draft)
    })
}

/// Those of the crates in the player.
pub(crate) fn licences(target: &Target) -> Result<licences::Notices> {
    let folder = cached(target, "licences", |workspace, draft| {
        let (metadata, package) = (
            cargo::metadata(workspace, target)?,
            if target.is_web() { "rekindle-web" } else { "rekindle-player" },
        );
        let root = metadata
            .packages
            .iter()
            .find(|it| it.name == package)
            .context("the player has no package")?;
        Ok(fs::write(
            draft.join("all.json"),
            serde_json::to_vec(&licences::of(&metadata, &root.id))?,
        )?)
    })?;
    Ok(serde_json::from_slice(&fs::read(folder.join("all.json"))?)?)
}

fn compile(
    workspace: &Path,
    target: &Target,
    arguments: &[&str],
    linker_arguments: &[String],
) -> Result<cargo::Built> {
    let triple = &target.triple;
    let _ = writeln!(
        std::io::stderr(),
        "Compiling the player for {triple}. This takes minutes, and later exports reuse it."
    );
    Build {
        workspace,
        target,
        target_folder: &workspace.join("target"),
        arguments,
        linker_arguments,
    }
    .run()
}

/// A folder that `make` has filled, now or for an earlier export. It is given the players' workspace too.
fn cached(
    target: &Target,
    name: &str,
    make: impl FnOnce(&Path, &Path) -> Result<()>,
) -> Result<PathBuf> {
    let cache = dirs::cache_dir()
        .context("this user has no folder for caches")?
        .join("rekindle")
        .join("players");
    let home = cache.join(sources::fingerprint(&target.rust_flags())?).join(&target.triple);
    let folder = home.join(name);
    if folder.exists() {
        return Ok(folder);
    }
    fs::create_dir_all(&home).with_context(|| format!("cannot make {}", home.display()))?;
    // All versions of Rekindle share the workspace, so that a new one compiles only what differs.
    let turn = File::create(cache.join("lock"))?;
    turn.lock()?;
    if !folder.exists() {
        let (workspace, draft) = (cache.join("workspace"), tempfile::tempdir_in(&home)?);
        sources::unpack(&workspace)
            .with_context(|| format!("cannot write to {}", workspace.display()))?;
        make(&workspace, draft.path())?;
        fs::rename(draft.path(), &folder)?;
    }
    Ok(folder)
}
