//! What build scripts have told cargo.

use super::cargo::Output;
use super::layout::Layout;
use cargo_metadata::{BuildScript, Message, PackageId};
use std::collections::BTreeSet;
use std::path::PathBuf;

fn scripts(output: &Output) -> impl Iterator<Item = BuildScript> {
    output.messages().filter_map(|message| match message {
        Message::BuildScriptExecuted(script) => Some(script),
        _ => None,
    })
}

/// The local packages whose scripts named their inputs. Any other reads all of its package, for all
/// that cargo knows.
pub(super) fn with_named_inputs(output: &Output, layout: &Layout) -> BTreeSet<PackageId> {
    let names_inputs = |script: &BuildScript| {
        // Cargo's messages leave these lines out, but it keeps them beside the script's folder.
        let said = std::fs::read(script.out_dir.with_file_name("output")).unwrap_or_default();
        let is_input = |line: &str| {
            line.starts_with("cargo:") && line[5..].trim_start_matches(':').starts_with("rerun-if-")
        };
        String::from_utf8_lossy(&said).lines().any(is_input)
    };
    let local =
        scripts(output).filter(|it| layout.local.iter().any(|local| local.id == it.package_id));
    local.filter(names_inputs).map(|script| script.package_id).collect()
}

/// The folders of the link search path that are the project's own. The rest are the system's.
pub(super) fn link_folders(output: &Output, layout: &Layout) -> Vec<PathBuf> {
    let paths = scripts(output).flat_map(|script| script.linked_paths);
    let folders = paths.filter_map(|path| {
        let kinds = ["native=", "all=", "dependency=", "crate=", "framework="];
        let folder = kinds.iter().find_map(|kind| path.as_str().strip_prefix(kind));
        dunce::canonicalize(layout.workspace.join(folder.unwrap_or(path.as_str()))).ok()
    });
    let homes =
        layout.local.iter().map(|it| &it.folder).chain([&layout.workspace, &layout.own_target]);
    let homes: Vec<PathBuf> = homes.filter_map(|it| dunce::canonicalize(it).ok()).collect();
    folders.filter(|folder| homes.iter().any(|home| folder.starts_with(home))).collect()
}
