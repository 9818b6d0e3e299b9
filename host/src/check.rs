//! Checks all of a project's scenes and prefabs against its behaviours.

use crate::diagnostic::Diagnostic;
use crate::project::{Project, is_hidden};
use crate::scene::Scene;
use crate::schema::Schema;
use std::collections::BTreeSet;
use std::path::PathBuf;
use walkdir::WalkDir;

/// The number of files, and all that is wrong in them.
pub fn check_scenes(project: &Project, schema: &Schema) -> (usize, Vec<Diagnostic>) {
    let files = scene_files(project);
    let mut findings = Vec::new();
    for path in &files {
        let name = project.display(path);
        match Scene::read(path, &name) {
            Ok(scene) => {
                findings.extend(scene.unknown_keys(&name).chain(scene.check(&name, schema)))
            }
            Err(problem) => findings.push(problem),
        }
    }
    (files.len(), findings)
}

fn scene_files(project: &Project) -> BTreeSet<PathBuf> {
    let walk = |folder: &str| {
        let entries = WalkDir::new(project.root().join(folder)).follow_links(true);
        entries.into_iter().filter_entry(|entry| !is_hidden(entry.path())).flatten()
    };
    let paths = ["scenes", "prefabs"].into_iter().flat_map(walk).map(|entry| entry.into_path());
    let found = paths.filter(|path| path.extension().is_some_and(|extension| extension == "toml"));
    found
        .chain(project.settings().ok().map(|settings| project.root().join(settings.scene)))
        .collect()
}
