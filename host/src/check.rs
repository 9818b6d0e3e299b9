//! Checks all of a project's scenes and prefabs against its behaviours.

use crate::diagnostic::Diagnostic;
use crate::project::Project;
use crate::scene::{Expander, Scene};
use crate::schema::Schema;

/// The number of files, and all that is wrong in them.
pub fn check_scenes(project: &Project, schema: &Schema) -> (usize, Vec<Diagnostic>) {
    let files = project.scene_files();
    let read = |path: &str| project.read_prefab(path);
    let mut findings = Vec::new();
    for path in &files {
        let name = project.display(path);
        match Scene::read(path, &name) {
            Ok(scene) => {
                let mut expander = Expander::new(&read, schema);
                let expanded = expander.expand(&scene);
                findings
                    .extend(scene.unknown_keys(&name).chain(scene.check(&name, schema, &expanded)));
                let exists = |path: &str| project.root().join(path).is_file();
                findings.extend(scene.missing_assets(&name, schema, &expanded, exists));
                findings.extend(
                    expander.problems.into_iter().map(|it| Diagnostic::error_in(&name, None, it)),
                );
            }
            Err(problem) => findings.push(problem),
        }
    }
    (files.len(), findings)
}
