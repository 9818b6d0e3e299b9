//! Views of the running world.

use super::{Script, World};
use crate::component::Pose;
use crate::library::{Failure, Instance};
use crate::schema::{Precision, Schema};
use crate::value::Value;
use crate::view::{ComponentView, EntityView, FieldView, OutlineRow, inherit};
use rekindle::Transform;

impl World {
    /// The entity with this id, or else all of them.
    pub(crate) fn inspect(&self, id: Option<&str>) -> Result<Vec<EntityView>, Failure> {
        match id {
            Some(id) => Ok(vec![self.view(self.state.entities.find(id)?)?]),
            None => (0..self.state.scripts.len()).map(|entity| self.view(entity)).collect(),
        }
    }

    pub(crate) fn id_of(&self, index: u32) -> Option<String> {
        self.state.entities.nodes.get(index as usize).map(|node| node.id.clone())
    }

    pub(crate) fn outline(&self) -> Vec<OutlineRow> {
        let nodes = self.state.entities.nodes.iter().zip(self.state.entities.activity());
        let rows = nodes.zip(&self.state.scripts).map(|((node, is_active), scripts)| OutlineRow {
            id: node.id.clone(),
            name: node.label().to_owned(),
            parent: node.parent,
            active: node.active,
            is_active,
            parts: node.parts.clone(),
            prefab: None,
            has_overrides: false,
            behaviours: scripts.iter().map(|script| script.behaviour.clone()).collect(),
        });
        rows.collect()
    }

    /// In the order of the outline.
    pub(crate) fn world_transforms(&self) -> Vec<Transform> {
        let mut transforms = self.state.transforms.clone();
        let nodes = &self.state.entities.nodes;
        inherit(&mut transforms, |index| nodes[index].parent, |parent, child| parent * child);
        transforms
    }

    /// The inner error says why the value cannot be shown.
    pub(super) fn read_field(
        &self,
        instance: &Instance,
        entity: usize,
        field: usize,
    ) -> Result<Result<Value, String>, Failure> {
        let schema = &self.library.schema;
        let ty = schema.behaviours[instance.behaviour].fields[field].ty;
        self.library.save(instance, entity as u32, field, |bytes| {
            schema.decode(ty, bytes, &self.state.entities, Precision::Readable)
        })
    }

    fn view(&self, entity: usize) -> Result<EntityView, Failure> {
        let nodes = &self.state.entities.nodes;
        let node = &nodes[entity];
        let mut components =
            vec![ComponentView::built_in(&Pose::from(self.state.transforms[entity]))];
        components.extend(node.parts.views());
        for script in &self.state.scripts[entity] {
            components.push(self.script_view(entity, script)?);
        }
        Ok(EntityView {
            id: node.id.clone(),
            name: node.label().to_owned(),
            parent: node.parent.map(|parent| nodes[parent].id.clone()),
            active: node.active,
            components,
        })
    }

    fn script_view(&self, entity: usize, script: &Script) -> Result<ComponentView, Failure> {
        let stored = |schema: &Schema| {
            ComponentView::stored(schema, &script.behaviour, script.enabled, &script.orphans)
        };
        let Some(instance) = &script.instance else { return Ok(stored(&Schema::default())) };
        let schema = &self.library.schema;
        let fields = schema.behaviours[instance.behaviour].fields.iter().enumerate();
        let fields = fields.map(|(index, field)| {
            let value = self.read_field(instance, entity, index)?;
            Ok(FieldView {
                name: field.name.clone(),
                value: value.unwrap_or_else(|why| Value::Text(format!("cannot be shown: {why}"))),
                is_set: script.given.get(&field.name).is_some(),
            })
        });
        Ok(ComponentView { fields: fields.collect::<Result<_, Failure>>()?, ..stored(schema) })
    }
}
