//! The makefile rules in which cargo and rustc list the files that a build has read.

use super::cargo::Output;
use super::layout::Layout;
use super::scripts;
use cargo_metadata::{Artifact, Message};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// One rule a line. Cargo's has all the files, but with their links resolved, and a link may come to
/// lead elsewhere. So rustc's, for each of the user's crates, are there too.
pub(super) fn rules(library: &Path, build: &Output, layout: &Layout) -> String {
    let is_users = |artifact: &Artifact| {
        layout.local.iter().any(|it| it.id == artifact.package_id && !it.is_sdk())
    };
    let rustcs = build.messages().filter_map(|message| match message {
        Message::CompilerArtifact(artifact) if is_users(&artifact) => rustcs_file(&artifact),
        _ => None,
    });
    // Cargo's messages come in any order.
    let files: BTreeSet<PathBuf> = rustcs.chain([library.with_extension("d")]).collect();
    let texts = files.iter().filter_map(|file| std::fs::read_to_string(file).ok());
    let rules = texts.filter_map(|text| Some(format!("{}\n", text.lines().next()?)));
    rules.chain(static_library_rules(build, layout)).collect()
}

/// Neither cargo nor rustc lists what was linked in.
fn static_library_rules(build: &Output, layout: &Layout) -> BTreeSet<String> {
    let folders = scripts::link_folders(build, layout);
    let entries = folders.iter().filter_map(|folder| folder.read_dir().ok()).flatten().flatten();
    let is_static = |path: &PathBuf| path.extension().is_some_and(|it| it == "a" || it == "lib");
    let rule = |path: PathBuf| format!("linked: {}\n", path.to_string_lossy().replace(' ', "\\ "));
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
    let lists = rules.lines().filter_map(|rule| Some(rule.split_once(": ")?.1));
    let names = lists.flat_map(|list| list.split(' ')).filter(|name| !name.is_empty());
    let mut paths = BTreeSet::new();
    for path in names.map(|name| layout.workspace.join(name.replace('\0', " "))) {
        let real = dunce::canonicalize(&path).unwrap_or_else(|_| path.clone());
        let is_linked = real != path && path.ancestors().any(Path::is_symlink);
        paths.extend(is_linked.then_some(path).into_iter().chain([real]));
    }
    let real_target = dunce::canonicalize(&layout.users_target).ok();
    let targets: Vec<&PathBuf> = real_target.iter().chain([&layout.users_target]).collect();
    paths.retain(|path| !targets.iter().any(|target| path.starts_with(target)));
    paths
}
