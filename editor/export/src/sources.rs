//! The sources of the players, as a workspace of their own.

use anyhow::Result;
use include_dir::{Dir, include_dir};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use toml_edit::{Array, DocumentMut, value};
use walkdir::WalkDir;

/// `build.rs` reads these lines. The session carries the SDK and the templates, and so needs them to compile.
static FOLDERS: [(&str, Dir<'_>); 13] = [
    ("abi", include_dir!("$CARGO_MANIFEST_DIR/../../abi")),
    ("behaviours/assets", include_dir!("$CARGO_MANIFEST_DIR/../../behaviours/assets")),
    ("behaviours/prefabs", include_dir!("$CARGO_MANIFEST_DIR/../../behaviours/prefabs")),
    ("behaviours/scenes", include_dir!("$CARGO_MANIFEST_DIR/../../behaviours/scenes")),
    ("behaviours/src", include_dir!("$CARGO_MANIFEST_DIR/../../behaviours/src")),
    ("behaviours/tools", include_dir!("$CARGO_MANIFEST_DIR/../../behaviours/tools")),
    ("editor/player", include_dir!("$CARGO_MANIFEST_DIR/../../editor/player")),
    ("editor/web", include_dir!("$CARGO_MANIFEST_DIR/../../editor/web")),
    ("host/model", include_dir!("$CARGO_MANIFEST_DIR/../../host/model")),
    ("host/runner", include_dir!("$CARGO_MANIFEST_DIR/../../host/runner")),
    ("host/session", include_dir!("$CARGO_MANIFEST_DIR/../../host/session")),
    ("host/test", include_dir!("$CARGO_MANIFEST_DIR/../../host/test")),
    ("host/world", include_dir!("$CARGO_MANIFEST_DIR/../../host/world")),
];

const MANIFEST: &str = include_str!("../../../Cargo.toml");
const LOCK: &str = include_str!("../../../Cargo.lock");

/// As small as can be, and less so for what runs in every tick, or for every pixel or sample.
const PROFILE: &str = r#"
[profile.release]
opt-level = "z"
lto = "fat"
codegen-units = 1
strip = true

[profile.release.package]
# Cargo forgets `strip` for a package that has settings of its own.
rekindle-player = { opt-level = "s", strip = true }
glam.opt-level = 3
glamx.opt-level = 3
libm.opt-level = 3
parry3d.opt-level = 3
rapier3d.opt-level = 3
xxhash-rust.opt-level = 3
epaint.opt-level = "s"
fdeflate.opt-level = "s"
image.opt-level = "s"
kira.opt-level = "s"
png.opt-level = "s"
rekindle.opt-level = "s"
rekindle-model.opt-level = "s"
rekindle-runner.opt-level = "s"
rekindle-world.opt-level = "s"
symphonia-bundle-flac.opt-level = "s"
symphonia-bundle-mp3.opt-level = "s"
symphonia-codec-vorbis.opt-level = "s"
symphonia-core.opt-level = "s"
zune-jpeg.opt-level = "s"
# Their vector code comes out larger with "z".
fearless_simd.opt-level = "s"
vello_common.opt-level = "s"
vello_cpu.opt-level = "s"
"#;

fn files() -> Result<BTreeMap<PathBuf, Vec<u8>>> {
    let mut manifest: DocumentMut = MANIFEST.parse()?;
    manifest.remove("profile");
    manifest["workspace"]["members"] = value(Array::from_iter(["editor/player", "editor/web"]));
    manifest["workspace"]["default-members"] = value(Array::from_iter(["editor/player"]));
    let mut files = BTreeMap::from([
        ("Cargo.toml".into(), format!("{manifest}{PROFILE}").into_bytes()),
        // Cargo drops from it what only the editor needs, and keeps the versions of the rest.
        ("Cargo.lock".into(), LOCK.into()),
    ]);
    for (folder, root) in &FOLDERS {
        let mut pending = vec![root];
        while let Some(dir) = pending.pop() {
            pending.extend(dir.dirs());
            files.extend(
                dir.files().map(|it| (Path::new(folder).join(it.path()), it.contents().into())),
            );
        }
    }
    Ok(files)
}

/// Files that are there already stay untouched, so that cargo does not compile them again.
pub(crate) fn unpack(workspace: &Path) -> Result<()> {
    let files = files()?;
    // One that another version has left could pass for a module, or be embedded.
    let entries = WalkDir::new(workspace)
        .into_iter()
        .filter_entry(|it| it.depth() != 1 || it.file_name() != "target");
    for entry in entries.flatten().filter(|it| it.file_type().is_file()) {
        if !files.contains_key(entry.path().strip_prefix(workspace)?) {
            fs::remove_file(entry.path())?;
        }
    }
    for (path, contents) in files {
        let path = workspace.join(path);
        if !fs::read(&path).is_ok_and(|there| there == contents) {
            fs::create_dir_all(path.parent().unwrap_or(workspace))?;
            fs::write(path, contents)?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unpacking_removes_what_another_version_left_and_keeps_the_build() {
        let folder = tempfile::tempdir().unwrap();
        let [stale, built] =
            ["host/world/src/gone.rs", "target/a.rlib"].map(|it| folder.path().join(it));
        for file in [&stale, &built] {
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, "").unwrap();
        }
        unpack(folder.path()).unwrap();
        assert!(
            !stale.exists()
                && built.exists()
                && folder.path().join("editor/player/main.rs").exists()
        );
    }
}
