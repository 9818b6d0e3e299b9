//! Checks all of a project's scenes and prefabs against its behaviours.

use crate::project::Project;
use crate::text_file::{read_for_catalog, read_geometry, read_rig, read_scene};
use rekindle_model::catalog::out_of_reach;
use rekindle_model::diagnostic::Diagnostic;
use rekindle_model::scene::Expander;
use rekindle_model::schema::{AssetUse, Schema};
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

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

/// Reads every scene and prefab, and whatever a field names as one.
pub fn check_scenes(project: &Project, schema: &Schema) -> Checked {
    let (files, used) = (project.scene_files(), RefCell::new(BTreeSet::new()));
    let read = |path: &str| {
        used.borrow_mut().insert(AssetUse { path: path.into(), kind: "Prefab".into() });
        project.read_prefab(path)
    };
    let prefabs = RefCell::new(Expander::new(&read, schema));
    let solids = RefCell::new(BTreeMap::new());
    let fault_of = |asset @ AssetUse { path, kind }: &AssetUse| {
        used.borrow_mut().insert(asset.clone());
        let file = project.root().join(path);
        match kind.as_str() {
            _ if !file.is_file() => Some(format!("there is no file `{path}`")),
            // The renderer reads these itself.
            "Image" | "Model" | "Font" => None,
            AssetUse::SOLID => {
                let fault = || read_geometry(project.root(), path).err();
                solids.borrow_mut().entry(path.clone()).or_insert_with(fault).clone()
            }
            "Scene" if project.settings().is_ok_and(|it| it.scene == *path) => None,
            _ if let Some(cause) = out_of_reach(path) => Some(cause),
            // One that cannot be read is reported as a file.
            "Prefab" if read(path).is_ok() => prefabs.borrow_mut().prefab(path).err(),
            _ => None,
        }
    };
    let mut rigs = BTreeMap::new();
    let mut rig_of = |path: &str| {
        let read = || read_rig(project.root(), path).ok().map(Arc::new);
        rigs.entry(path.to_owned()).or_insert_with(read).clone()
    };
    let (mut findings, mut done, mut pending) = (Vec::new(), BTreeSet::new(), files);
    while !pending.is_empty() {
        for path in &pending {
            let name = project.display(path);
            let Ok(scene) = read_scene(path, &name).map_err(|it| findings.push(it)) else {
                continue;
            };
            let mut expander = Expander::new(&read, schema);
            let expanded = expander.expand(&scene);
            findings.extend(scene.unknown_keys(&name).chain(scene.check(&name, schema, &expanded)));
            findings.extend(scene.check_assets(&name, schema, &expanded, fault_of));
            findings.extend(scene.check_physics(&name, &expanded));
            findings.extend(scene.check_art(&name, &expanded, &mut rig_of));
            let problems = expander.problems.into_iter();
            findings.extend(problems.map(|it| Diagnostic::error_in(&name, None, it)));
        }
        done.append(&mut pending);
        pending = files_of(project, &used.borrow(), &["Prefab", "Scene"]);
        pending.retain(|path| !done.contains(path));
    }
    let used = used.take();
    for path in files_of(project, &used, &["Text"]) {
        findings
            .extend(read_for_catalog(&path, &project.display(&path)).err().map(Diagnostic::error));
    }
    Checked { behaviours: schema.behaviours.len(), files: done.len(), findings, used }
}

/// Those that are missing have been reported with their scenes.
fn files_of(project: &Project, used: &BTreeSet<AssetUse>, kinds: &[&str]) -> BTreeSet<PathBuf> {
    let of_kinds = used.iter().filter(|asset| kinds.contains(&asset.kind.as_str()));
    of_kinds.map(|asset| project.root().join(&asset.path)).filter(|path| path.is_file()).collect()
}
