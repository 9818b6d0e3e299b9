//! The makefile rules in which cargo and rustc list the files that a build has read.

use super::layout::Layout;
use super::process::Output;
use super::scripts;
use cargo_metadata::{Artifact, Message};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// One rule a line. Cargo's has all the files, but with their links resolved, and a link may come to
/// lead elsewhere. So rustc's, for each of the user's crates, are there too.
pub(super) fn rules(library: &Path, build: &Output, layout: &Layout) -> String {
    let rustcs = users_crates(build, layout).map(|(_, file)| file);
    // Cargo's messages come in any order.
    let files: BTreeSet<PathBuf> = rustcs.chain([library.with_extension("d")]).collect();
    files.iter().map(|file| rule_in(file)).chain(static_library_rules(build, layout)).collect()
}

/// Each with rustc's file for it. Build scripts are among them.
pub(super) fn users_crates(
    build: &Output,
    layout: &Layout,
) -> impl Iterator<Item = (Artifact, PathBuf)> {
    build.messages().filter_map(move |message| match message {
        Message::CompilerArtifact(it) if layout.is_users(&it.package_id) => {
            rustcs_file(&it).map(|file| (it, file))
        }
        _ => None,
    })
}

/// The first, without its target. The rest repeat it.
pub(super) fn rule_in(file: &Path) -> String {
    let text = std::fs::read_to_string(file).unwrap_or_default();
    let rule = text.lines().next().and_then(|rule| rule.split_once(": "));
    rule.map(|(_, inputs)| format!("{inputs}\n")).unwrap_or_default()
}

/// Neither cargo nor rustc lists what was linked in.
fn static_library_rules(build: &Output, layout: &Layout) -> BTreeSet<String> {
    let folders = scripts::link_folders(build, layout);
    let entries = folders.iter().filter_map(|folder| folder.read_dir().ok()).flatten().flatten();
    let is_static = |path: &PathBuf| path.extension().is_some_and(|it| it == "a" || it == "lib");
    let rule = |path: PathBuf| format!("{}\n", path.to_string_lossy().replace(' ', "\\ "));
    entries.map(|entry| entry.path()).filter(is_static).map(rule).collect()
}

fn rustcs_file(artifact: &Artifact) -> Option<PathBuf> {
    let output = artifact.filenames.first()?;
    let (folder, name) = (output.parent()?, artifact.target.name.replace('-', "_"));
    let hash = |of: &str| of.rsplit_once('-').map_or(String::new(), |it| format!("-{}", it.1));
    let file = match folder.file_name()? {
        package if artifact.target.is_custom_build() => format!("{name}{}.d", hash(package)),
        "deps" => format!("{name}{}.d", hash(output.file_stem()?)),
        _ => format!("deps/{name}.d"),
    };
    Some(folder.join(file).into())
}

/// The inputs in these rules, but for generated ones. A link counts, and so does where it leads.
pub(super) fn inputs_in(rules: &str, layout: &Layout) -> BTreeSet<PathBuf> {
    let rules = rules.replace("\\ ", "\0");
    let names = rules.split([' ', '\n']).filter(|name| !name.is_empty());
    with_targets(names.map(|name| layout.workspace.join(name.replace('\0', " "))), layout)
}

/// The same for files that are named in another way.
pub(super) fn with_targets(
    named: impl Iterator<Item = PathBuf>,
    layout: &Layout,
) -> BTreeSet<PathBuf> {
    let mut paths = BTreeSet::new();
    for path in named {
        let real = dunce::canonicalize(&path).unwrap_or_else(|_| path.clone());
        let is_linked = real != path && path.ancestors().any(Path::is_symlink);
        paths.extend(is_linked.then_some(path).into_iter().chain([real]));
    }
    let real_target = dunce::canonicalize(&layout.users_target).ok();
    let targets: Vec<&PathBuf> = real_target.iter().chain([&layout.users_target]).collect();
    paths.retain(|path| !targets.iter().any(|target| path.starts_with(target)));
    paths
}
