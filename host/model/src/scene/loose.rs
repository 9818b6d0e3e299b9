//! Entities that are in no document: those of a running game, on their way to be copied.

use super::ids::{Namer, NewIds};
use super::{Entity, Scene};
use crate::schema::Schema;
use std::collections::HashMap;

impl Entity {
    /// Gives each another id. Parents and references among them follow.
    pub fn rename_all(
        entities: &mut [Self],
        schema: &Schema,
        mut new_id: impl FnMut(&str) -> String,
    ) {
        let old_ids: Vec<String> = entities.iter().map(|it| it.id.clone()).collect();
        let new_ids: HashMap<&str, String> =
            old_ids.iter().map(|id| (id.as_str(), new_id(id))).collect();
        for entity in entities {
            entity.name = Some(entity.label().to_owned());
            entity.id.clone_from(&new_ids[entity.id.as_str()]);
            if let Some(parent) = entity.parent.as_deref().and_then(|it| new_ids.get(it)) {
                entity.parent = Some(parent.clone());
            }
            entity.redirect_references(&new_ids, schema);
        }
    }
}

impl Scene {
    /// The text of a scene of these entities, whose ids may be a game's. Their parents are among them.
    pub fn text_of(mut entities: Vec<Entity>, schema: &Schema) -> Result<String, String> {
        let (mut scene, empty) = (Self::default(), Self::default());
        let mut namer = Namer::new(&empty, NewIds::Counted);
        Entity::rename_all(&mut entities, schema, |id| {
            namer.id_like(&id.replace("#+", "added-").replace('#', "spawned-").replace('/', "-"))
        });
        for entity in entities {
            scene.add(Entity { prefab: None, overrides: Default::default(), ..entity });
        }
        scene.to_file_text()
    }
}
