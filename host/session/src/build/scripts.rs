//! What build scripts have told cargo.

use super::layout::{Layout, LocalPackage};
use super::process::Output;
use cargo_metadata::{BuildScript, Message, PackageId};
use std::collections::BTreeSet;
use std::path::PathBuf;

fn scripts(output: &Output) -> impl Iterator<Item = BuildScript> {
    output.messages().filter_map(|message| match message {
        Message::BuildScriptExecuted(script) => Some(script),
        _ => None,
    })
}

/// What each local script has said that it depends on: `changed=PATH` or `env-changed=NAME`.
fn conditions<'a>(
    output: &Output,
    layout: &'a Layout,
) -> impl Iterator<Item = (&'a LocalPackage, Vec<String>)> {
    scripts(output).filter_map(|script| {
        let package = layout.local.iter().find(|local| local.id == script.package_id)?;
        // Cargo's messages leave these lines out, but it keeps them beside the script's folder.
        let said = std::fs::read(script.out_dir.with_file_name("output")).unwrap_or_default();
        let condition = |line: &str| {
            let rest = line.trim().strip_prefix("cargo:")?.trim_start_matches(':');
            rest.strip_prefix("rerun-if-").map(str::to_owned)
        };
        Some((package, String::from_utf8_lossy(&said).lines().filter_map(condition).collect()))
    })
}

/// The local packages whose scripts named their inputs. Any other reads all of its package, for all
/// that cargo knows.
pub(super) fn with_named_inputs(output: &Output, layout: &Layout) -> BTreeSet<PackageId> {
    let naming = conditions(output, layout).filter(|(_, conditions)| !conditions.is_empty());
    naming.map(|(package, _)| package.id.clone()).collect()
}

/// The files and folders in which a change makes a local script run again.
pub(super) fn inputs(output: &Output, layout: &Layout) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for (package, conditions) in conditions(output, layout) {
        let named = conditions.iter().filter_map(|it| it.strip_prefix("changed="));
        paths.extend(named.map(|path| package.folder.join(path)));
        paths.extend(conditions.is_empty().then(|| package.folder.clone()));
    }
    paths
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
