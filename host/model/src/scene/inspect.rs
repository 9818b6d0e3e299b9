//! Views of the document.

use super::slots::Slots;
use super::{Block, Entity, Scene};
use crate::schema::Schema;
use crate::snapshot::OutlineRow;
use crate::snapshot::Snapshot;
use crate::snapshot::inherit;
use crate::view::{ComponentView, EntityView, Focus};
use rekindle::Transform;
use std::sync::Arc;

impl Scene {
    /// One entity, with its stored values read through `schema`.
    pub fn inspect(&self, id: &str, schema: &Schema, focus: &Focus) -> Result<EntityView, String> {
        Ok(self.blocks[self.position_of(id)?].entity.view(schema, focus))
    }

    pub fn snapshot(&self, schema: &Schema) -> Snapshot {
        Viewed::default().update(self, schema)
    }
}

/// A scene as it was last shown, so that the next snapshot makes only the rows that have changed.
#[derive(Default)]
pub struct Viewed {
    blocks: Slots<Block>,
    /// By position, each with its local transform.
    rows: Vec<Option<(Arc<OutlineRow>, Transform)>>,
}

impl Viewed {
    /// `schema` is the same each time.
    pub fn update(&mut self, scene: &Scene, schema: &Schema) -> Snapshot {
        self.rows.resize(scene.blocks.end(), None);
        for position in
            scene.blocks.differences(&self.blocks).take_while(|&it| it < scene.blocks.end())
        {
            let entity = scene.blocks.get(position).map(|block| &block.entity);
            self.rows[position] = entity.map(|it| (Arc::new(it.row(schema)), it.pose.into()));
        }
        self.blocks = scene.blocks.clone();

        let positions: Vec<usize> = scene.blocks.positions(0).collect();
        let parent = |&it: &usize| positions.binary_search(&scene.parent_position(it)?).ok();
        let parents: Vec<Option<usize>> = positions.iter().map(parent).collect();
        let (mut active, mut transforms): (Vec<bool>, Vec<Transform>) =
            self.rows.iter().flatten().map(|(row, local)| (row.active, *local)).unzip();
        inherit(&mut transforms, |index| parents[index], |parent, child| parent * child);
        inherit(&mut active, |index| parents[index], |parent, child| parent && child);
        let mut outline = Vec::with_capacity(positions.len());
        for ((row, _), place) in self.rows.iter_mut().flatten().zip(parents.into_iter().zip(active))
        {
            if (row.parent, row.is_active) != place {
                let row = Arc::make_mut(row);
                (row.parent, row.is_active) = place;
            }
            outline.push(Arc::clone(row));
        }
        Snapshot { outline: Arc::new(outline), transforms, ..Snapshot::default() }
    }
}

impl Entity {
    /// As if it had no parent.
    fn row(&self, schema: &Schema) -> OutlineRow {
        OutlineRow {
            id: self.id.clone(),
            name: self.label().to_owned(),
            parent: None,
            active: self.active,
            is_active: self.active,
            built_ins: self.built_ins.clone(),
            prefab: self.prefab.clone(),
            has_overrides: !self.overrides.is_empty(),
            behaviours: self.behaviours(schema).map(str::to_owned).collect(),
        }
    }

    /// By their current names.
    pub(super) fn behaviours<'a>(&'a self, schema: &'a Schema) -> impl Iterator<Item = &'a str> {
        self.scripts
            .iter()
            .map(|it| schema.behaviour(&it.behaviour).map_or(&*it.behaviour, |it| &it.name))
    }

    pub(super) fn view(&self, schema: &Schema, focus: &Focus) -> EntityView {
        let mut components = vec![ComponentView::built_in(&self.pose, focus)];
        components.extend(self.built_ins.views(focus));
        components.extend(self.script_views(schema, focus));
        EntityView {
            id: self.id.clone(),
            name: self.label().to_owned(),
            parent: self.parent.clone(),
            active: self.active,
            components,
        }
        .with_distinct_names(schema)
    }

    pub(super) fn script_views(
        &self,
        schema: &Schema,
        focus: &Focus,
    ) -> impl Iterator<Item = ComponentView> {
        self.scripts.iter().enumerate().map(move |(index, script)| {
            let current = schema.behaviour(&script.behaviour).map(|behaviour| &behaviour.name);
            let is_used =
                current.and_then(|name| self.script_position(schema, name)) == Some(index);
            let schema = if is_used { schema } else { &Schema::default() };
            ComponentView::stored(schema, &script.behaviour, script.enabled, &script.fields, focus)
        })
    }
}
