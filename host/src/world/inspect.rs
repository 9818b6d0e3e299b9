//! Views of the running world.

use super::entities::GLOBAL_SLOT;
use super::{Script, World};
use crate::component::Pose;
use crate::library::{Failure, Instance};
use crate::presentation::Overlay;
use crate::schema::{Precision, Schema};
use crate::stage::OutlineRow;
use crate::stage::inherit;
use crate::value::Value;
use crate::view::{ComponentView, EntityView, FieldView};
use rekindle::Transform;
use serde::{Deserialize, Serialize};

const MAX_SHOWN_TASKS: usize = 100;

/// Where entities came from in the last tick, for drawing them on their way.
#[derive(Default)]
pub(super) struct Motion {
    /// The local transforms before it; empty if nobody watches.
    before: Vec<Transform>,
    /// The entities that had no way to go: new, teleported or reparented ones.
    jumped: Vec<usize>,
}

impl Motion {
    pub(super) fn begin_tick(&mut self, transforms: &[Transform]) {
        transforms.clone_into(&mut self.before);
        self.jumped.clear();
    }

    pub(super) fn note_jump(&mut self, entity: usize) {
        self.jumped.extend((!self.before.is_empty()).then_some(entity));
    }
}

/// A [`Stage`](crate::view::Stage) on its way to the editor.
#[derive(Serialize, Deserialize)]
pub(crate) struct Snapshot {
    /// Absent if it is as it was.
    pub outline: Option<Vec<OutlineRow>>,
    pub transforms: Vec<Transform>,
    pub previous: Vec<Transform>,
    pub overlay: Overlay,
}

impl World {
    /// The entity with this id, or else all of them.
    pub(crate) fn inspect(&self, id: Option<&str>) -> Result<Vec<EntityView>, Failure> {
        match id {
            Some(id) => Ok(vec![self.view(self.state.entities.find(id)?)?]),
            None => self.shown().map(|entity| self.view(entity)).collect(),
        }
    }

    pub(crate) fn id_of(&self, index: u32) -> Option<String> {
        self.shown()
            .find(|&slot| slot == index as usize)
            .map(|slot| self.state.entities.nodes[slot].id.clone())
    }

    pub(crate) fn snapshot(&mut self, with_outline: bool) -> Snapshot {
        let now = self.in_world(self.state.transforms.clone());
        let mut previous = Vec::new();
        if !self.motion.before.is_empty() {
            let mut before = self.motion.before.clone();
            before.resize(now.len(), Transform::IDENTITY);
            before = self.in_world(before);
            let jumped = self.motion.jumped.iter().flat_map(|&it| self.state.entities.family(it));
            jumped.for_each(|entity| before[entity] = now[entity]);
            previous = self.shown().map(|entity| before[entity]).collect();
        }
        Snapshot {
            outline: (std::mem::take(&mut self.is_outline_stale) || with_outline)
                .then(|| self.outline()),
            transforms: self.shown().map(|entity| now[entity]).collect(),
            previous,
            overlay: self.state.overlay.clone(),
        }
    }

    /// The entities, oldest first, and then the globals if there are any.
    fn shown(&self) -> impl Iterator<Item = usize> {
        let has_globals = !self.state.scripts[GLOBAL_SLOT].is_empty();
        self.state.entities.living().chain(has_globals.then_some(GLOBAL_SLOT))
    }

    fn outline(&self) -> Vec<OutlineRow> {
        let mut rows_by_slot = vec![0; self.state.entities.nodes.len()];
        self.shown().enumerate().for_each(|(row, slot)| rows_by_slot[slot] = row);
        let row = |slot: usize| {
            let node = &self.state.entities.nodes[slot];
            OutlineRow {
                id: node.id.clone(),
                name: node.label().to_owned(),
                parent: node.parent.map(|parent| rows_by_slot[parent]),
                active: node.active,
                is_active: node.is_active,
                parts: node.parts.clone(),
                prefab: None,
                has_overrides: false,
                behaviours: self.state.scripts[slot]
                    .iter()
                    .map(|script| script.behaviour.clone())
                    .collect(),
            }
        };
        self.shown().map(row).collect()
    }

    fn in_world(&self, mut transforms: Vec<Transform>) -> Vec<Transform> {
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
        precision: Precision,
    ) -> Result<Result<Value, String>, Failure> {
        let schema = &self.library.schema;
        let ty = schema.behaviours[instance.behaviour].fields[field].ty;
        self.library.save(instance, entity as u32, field, |bytes| {
            schema.decode(ty, bytes, &self.state.entities, precision)
        })
    }

    fn view(&self, entity: usize) -> Result<EntityView, Failure> {
        let nodes = &self.state.entities.nodes;
        let node = &nodes[entity];
        let pose = (entity != GLOBAL_SLOT).then(|| Pose::from(self.state.transforms[entity]));
        let mut components: Vec<ComponentView> = pose.iter().map(ComponentView::built_in).collect();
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
            let value = self.read_field(instance, entity, index, Precision::Readable)?;
            Ok(FieldView {
                name: field.name.clone(),
                value: value.unwrap_or_else(|why| Value::Text(format!("cannot be shown: {why}"))),
                is_set: script.given.get(&field.name).is_some(),
            })
        });
        let tasks = script
            .tasks
            .iter()
            .take(MAX_SHOWN_TASKS)
            .filter_map(|&id| self.task_view(id))
            .collect();
        Ok(ComponentView {
            fields: fields.collect::<Result<_, Failure>>()?,
            tasks,
            ..stored(schema)
        })
    }
}
