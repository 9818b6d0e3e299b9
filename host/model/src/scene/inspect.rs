//! Views of the document.

use super::{Entity, Scene};
use crate::schema::Schema;
use crate::snapshot::OutlineRow;
use crate::snapshot::Snapshot;
use crate::snapshot::inherit;
use crate::view::{ComponentView, EntityView};
use rekindle::Transform;
use std::sync::Arc;

impl Scene {
    /// One entity, with its stored values read through `schema`.
    pub fn inspect(&self, id: &str, schema: &Schema) -> Result<EntityView, String> {
        Ok(self.blocks[self.position_of(id)?].entity.view(schema))
    }

    pub fn snapshot(&self, schema: &Schema) -> Snapshot {
        let parents: Vec<_> = (0..self.blocks.len()).map(|it| self.parent_position(it)).collect();
        let mut transforms: Vec<Transform> = self.entities().map(|it| it.pose.into()).collect();
        let mut active: Vec<bool> = self.entities().map(|entity| entity.active).collect();
        inherit(&mut transforms, |index| parents[index], |parent, child| parent * child);
        inherit(&mut active, |index| parents[index], |parent, child| parent && child);
        let current = |name: &str| schema.behaviour(name).map_or(name, |it| &it.name).to_owned();
        let row = |(index, entity): (usize, &Entity)| OutlineRow {
            id: entity.id.clone(),
            name: entity.label().to_owned(),
            parent: parents[index],
            active: entity.active,
            is_active: active[index],
            built_ins: entity.built_ins.clone(),
            prefab: entity.prefab.clone(),
            has_overrides: !entity.overrides.is_empty(),
            behaviours: entity.scripts.iter().map(|script| current(&script.behaviour)).collect(),
        };
        Snapshot {
            outline: Arc::new(self.entities().enumerate().map(row).collect()),
            transforms,
            ..Snapshot::default()
        }
    }
}

impl Entity {
    pub(super) fn view(&self, schema: &Schema) -> EntityView {
        let mut components = vec![ComponentView::built_in(&self.pose)];
        components.extend(self.built_ins.views());
        components.extend(self.script_views(schema));
        EntityView {
            id: self.id.clone(),
            name: self.label().to_owned(),
            parent: self.parent.clone(),
            active: self.active,
            components,
        }
        .with_distinct_names(schema)
    }

    pub(super) fn script_views(&self, schema: &Schema) -> impl Iterator<Item = ComponentView> {
        self.scripts.iter().enumerate().map(move |(index, script)| {
            let current = schema.behaviour(&script.behaviour).map(|behaviour| &behaviour.name);
            let is_used =
                current.and_then(|name| self.script_position(schema, name)) == Some(index);
            let schema = if is_used { schema } else { &Schema::default() };
            ComponentView::stored(schema, &script.behaviour, script.enabled, &script.fields)
        })
    }
}
