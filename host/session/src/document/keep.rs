//! Keeps the edits of a finished play, each in the scene or prefab that it was made in.

use super::Document;
use super::file::write_scene;
use rekindle::Component;
use rekindle_model::component::Pose;
use rekindle_model::diagnostic::Level;
use rekindle_model::edit::{Change, Edit, PlayEdit};
use rekindle_model::scene::Scene;
use rekindle_model::schema::Schema;
use std::collections::BTreeMap;

impl Document {
    /// Those of `edits` that would change their files if they were made in turn, each with the id
    /// that its entity has there.
    pub(crate) fn keepable(&self, edits: Vec<PlayEdit>) -> Vec<PlayEdit> {
        let (schema, mut scenes) = (self.schema(), BTreeMap::new());
        let keep = |PlayEdit { file, edit }: PlayEdit| {
            let expanded = || self.with_expander(|it| Some(it.expand(&self.read(&file).ok()?)));
            let scene: &mut Scene = scenes.entry(file.clone()).or_insert_with(expanded).as_mut()?;
            let is_spawned = edit.entity.starts_with('#');
            let edit = if is_spawned { in_prefab(edit, scene, &schema)? } else { edit };
            let (before, unedited) =
                (scene.entity(&edit.entity)?.clone(), is_spawned.then(|| scene.clone()));
            scene.apply(&edit, &schema).ok()?;
            let after = scene.entity(&edit.entity).filter(|after| **after != before)?;
            // In the game, an id meant an entity of the scene. In a prefab it would mean another.
            let (known, references) = (before.references(&schema), after.references(&schema));
            if let Some(unedited) =
                unedited.filter(|_| references.iter().any(|id| !known.contains(id)))
            {
                *scene = unedited;
                return None;
            }
            Some(PlayEdit { file, edit })
        };
        edits.into_iter().filter_map(keep).collect()
    }

    /// The open scene takes its edits as one undo step, and other files are saved at once. Nothing
    /// is written unless every file takes its edits.
    pub(crate) fn keep(&mut self, edits: Vec<PlayEdit>) -> Result<(), String> {
        let mut by_file: BTreeMap<String, Vec<Edit>> = BTreeMap::new();
        edits.into_iter().for_each(|it| by_file.entry(it.file).or_default().push(it.edit));
        let own = by_file.remove(&self.status().name).unwrap_or_default();
        let edited = |(file, edits): (String, Vec<Edit>)| {
            let mut scene = self.read(&file)?;
            self.with_expander(|expander| expander.apply(&mut scene, &edits))
                .map(|()| (file, scene))
        };
        let others: Vec<(String, Scene)> =
            by_file.into_iter().map(edited).collect::<Result<_, String>>()?;
        // Declining works even when the document cannot be changed.
        if !own.is_empty() {
            self.change(None, |scene, expander| expander.apply(scene, &own))?;
        }
        for (file, scene) in others {
            write_scene(&scene, &self.project.root().join(&file), &file)?;
            self.events.log(Level::Info, format!("Saved the edits from play in {file}"));
        }
        self.follow_files();
        Ok(())
    }

    fn read(&self, file: &str) -> Result<Scene, String> {
        if file == self.status().name { self.scene().cloned() } else { self.prefabs.read(file) }
    }
}

/// An edit of a spawned entity, such as `#3` or `#3/gun`, as one of its prefab.
fn in_prefab(Edit { entity, change }: Edit, prefab: &Scene, schema: &Schema) -> Option<Edit> {
    if let Some((_, inner)) = entity.split_once('/') {
        return Some(Edit { entity: inner.to_owned(), change });
    }
    // Where it is belongs to that one spawn.
    let is_a_move = matches!(&change, Change::Set { component, path, .. }
        if schema.built_in(component) == Some(Pose::NAME) && path.field == "position");
    let root = prefab.entities().find(|it| it.parent.is_none()).filter(|_| !is_a_move)?;
    Some(Edit { entity: root.id.clone(), change })
}
