//! Checks all of a project's scenes and prefabs against its behaviours.

use crate::project::Project;
use crate::text_file::{read_for_catalog, read_scene};
use rekindle_model::diagnostic::Diagnostic;
use rekindle_model::scene::Expander;
use rekindle_model::schema::{AssetUse, Schema};
use std::cell::RefCell;
use std::collections::BTreeSet;

/// What [`check_scenes`] saw.
pub struct Checked {
    /// How many behaviours there are.
    pub behaviours: usize,
    /// How many scenes and prefabs there are.
    pub files: usize,
    /// All that is wrong in them.
    pub findings: Vec<Diagnostic>,
    /// The prefabs and assets that they refer to.
    pub used: BTreeSet<AssetUse>,
}

/// Reads every scene and prefab.
pub fn check_scenes(project: &Project, schema: &Schema) -> Checked {
    let (files, used) = (project.scene_files(), RefCell::new(BTreeSet::new()));
    let read = |path: &str| {
        used.borrow_mut().insert(AssetUse { path: path.into(), kind: "Prefab".into() });
        project.read_prefab(path)
    };
    let exists = |asset: &AssetUse| {
        used.borrow_mut().insert(asset.clone());
        project.root().join(&asset.path).is_file()
    };
    let mut findings = Vec::new();
    for path in &files {
        let name = project.display(path);
        match read_scene(path, &name) {
            Ok(scene) => {
                let mut expander = Expander::new(&read, schema);
                let expanded = expander.expand(&scene);
                findings
                    .extend(scene.unknown_keys(&name).chain(scene.check(&name, schema, &expanded)));
                findings.extend(scene.missing_assets(&name, schema, &expanded, exists));
                findings.extend(scene.check_physics(&name, &expanded));
                findings.extend(
                    expander.problems.into_iter().map(|it| Diagnostic::error_in(&name, None, it)),
                );
            }
            Err(problem) => findings.push(problem),
        }
    }
    let used = used.take();
    for AssetUse { path: name, kind } in &used {
        let path = project.root().join(name);
        findings.extend(match kind.as_str() {
            // What is missing has been reported with its scene.
            _ if !path.is_file() || files.contains(&path) => None,
            "Prefab" | "Scene" => read_scene(&path, name).err(),
            "Text" => read_for_catalog(&path, name).err().map(Diagnostic::error),
            _ => None,
        });
    }
    Checked { behaviours: schema.behaviours.len(), files: files.len(), findings, used }
}
