//! Keeps the edits of a finished play, each in the scene or prefab that it was made in.

use super::Document;
use super::file::write_scene;
use rekindle::Component;
use rekindle_model::component::Pose;
use rekindle_model::diagnostic::Level;
use rekindle_model::edit::{Change, Edit, PlayEdit};
use rekindle_model::scene::Scene;
use rekindle_model::schema::Schema;
use rekindle_model::schema::Type;
use rekindle_model::value::Value;
use std::collections::BTreeMap;

impl Document {
    /// Those of `edits` that would change their files if they were made in turn, each with the id
    /// that its entity has there. Those of a file that cannot be read now may yet.
    pub(crate) fn keepable(&self, edits: Vec<PlayEdit>) -> Vec<PlayEdit> {
        let (schema, mut scenes, mut unfit) = (self.schema(), BTreeMap::new(), Vec::new());
        let keep = |PlayEdit { file, edit }: PlayEdit| {
            let expanded = || self.with_expander(|it| Some(it.expand(&self.read(&file).ok()?)));
            let Some(scene) = scenes.entry(file.clone()).or_insert_with(expanded) else {
                return Some(PlayEdit { file, edit });
            };
            let is_spawned = edit.entity.starts_with('#');
            let edit = if is_spawned { in_prefab(edit, scene, &schema)? } else { edit };
            let before = scene.entity(&edit.entity)?.clone();
            scene
                .apply(&edit, &schema)
                .map_err(|why| unfit.push(format!("`{}` in {file}: {why}", edit.entity)))
                .ok()?;
            (*scene.entity(&edit.entity)? != before).then_some(PlayEdit { file, edit })
        };
        let keepable = edits.into_iter().filter_map(keep).collect();
        if let [first, others @ ..] = &unfit[..] {
            let more = if others.is_empty() {
                String::new()
            } else {
                format!(" (and {} more)", others.len())
            };
            self.events
                .log(Level::Info, format!("A change from play cannot be kept for {first}{more}"));
        }
        keepable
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
fn in_prefab(Edit { entity, mut change }: Edit, prefab: &Scene, schema: &Schema) -> Option<Edit> {
    let (root, spawn) =
        (prefab.entities().find(|it| it.parent.is_none())?, entity.split('/').next()?);
    let own_id = |id: &str| match id.strip_prefix(spawn)? {
        "" => Some(root.id.clone()),
        inner => inner.strip_prefix('/').map(str::to_owned),
    };
    if let Change::Set { component, path, value } = &mut change {
        // Where it is belongs to that one spawn.
        let is_a_move = schema.built_in(component) == Some(Pose::NAME) && path.field == "position";
        let mut is_keepable = !is_a_move || entity != spawn;
        schema.visit_part(component, path, value, &mut |ty, value| {
            if let (Type::Entity { .. }, Value::Text(id)) = (ty, value) {
                // A prefab cannot refer to an entity outside itself.
                let own = own_id(id);
                is_keepable &= own.is_some();
                *id = own.unwrap_or_default();
            }
        });
        if !is_keepable {
            return None;
        }
    }
    Some(Edit { entity: own_id(&entity)?, change })
}
