//! Views of the running world.

use crate::code::Instance;
use crate::failure::Failure;
use crate::game::Game;
use crate::report::SnapshotUpdate;
use crate::state::entities::GLOBAL_SLOT;
use crate::state::script::Script;
use rekindle::Transform;
use rekindle_model::component::Pose;
use rekindle_model::presentation::Overlay;
use rekindle_model::schema::{Precision, Schema};
use rekindle_model::snapshot::OutlineRow;
use rekindle_model::snapshot::inherit;
use rekindle_model::value::Value;
use rekindle_model::view::{ComponentView, EntityView, FieldView};

const MAX_SHOWN_TASKS: usize = 100;

impl Game {
    /// The entity with this id, or else all of them.
    pub fn inspect(&self, id: Option<&str>) -> Result<Vec<EntityView>, Failure> {
        match id {
            Some(id) => Ok(vec![self.entity_view(self.state.entities.find(id)?)?]),
            None => self.shown().map(|entity| self.entity_view(entity)).collect(),
        }
    }

    /// The path of the scene that is playing.
    pub fn scene(&self) -> &str {
        &self.state.scene
    }

    /// The scene or prefab that an entity was read from, if it was.
    pub fn file_of(&self, id: &str) -> Option<&str> {
        let root = id.split('/').next()?;
        if !root.starts_with('#') {
            return Some(&self.state.scene);
        }
        self.state.entities.prefab_of(self.state.entities.index_of(root)?)
    }

    pub fn id_of(&self, index: u32) -> Option<String> {
        self.shown()
            .find(|&slot| slot == index as usize)
            .map(|slot| self.state.entities.nodes[slot].id.clone())
    }

    pub fn view(&mut self, with_outline: bool) -> SnapshotUpdate {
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
        SnapshotUpdate {
            outline: (std::mem::take(&mut self.is_outline_stale) || with_outline)
                .then(|| self.outline()),
            transforms: self.shown().map(|entity| now[entity]).collect(),
            previous,
            overlay: self.state.overlay.clone(),
        }
    }

    pub fn schema(&self) -> &Schema {
        &self.code.schema
    }

    /// What the last tick drew.
    pub fn overlay(&self) -> &Overlay {
        &self.state.overlay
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
                built_ins: node.built_ins.clone(),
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
    pub(crate) fn read_field(
        &self,
        instance: &Instance,
        entity: usize,
        field: usize,
        precision: Precision,
    ) -> Result<Result<Value, String>, Failure> {
        let schema = &self.code.schema;
        let ty = schema.behaviours[instance.behaviour].fields[field].ty;
        self.code.save(instance, Some(entity as u32), field, |bytes| {
            schema.decode(ty, bytes, &self.state.entities, precision)
        })
    }

    fn entity_view(&self, entity: usize) -> Result<EntityView, Failure> {
        let nodes = &self.state.entities.nodes;
        let node = &nodes[entity];
        let pose = (entity != GLOBAL_SLOT).then(|| Pose::from(self.state.transforms[entity]));
        let mut components: Vec<ComponentView> = pose.iter().map(ComponentView::built_in).collect();
        components.extend(node.built_ins.views());
        for script in &self.state.scripts[entity] {
            components.push(self.script_view(entity, script)?);
        }
        Ok(EntityView {
            id: node.id.clone(),
            name: node.label().to_owned(),
            parent: node.parent.map(|parent| nodes[parent].id.clone()),
            active: node.active,
            components,
        }
        .with_distinct_names(&self.code.schema))
    }

    fn script_view(&self, entity: usize, script: &Script) -> Result<ComponentView, Failure> {
        let stored = |schema: &Schema| {
            ComponentView::stored(schema, &script.behaviour, script.enabled, &script.orphans)
        };
        let Some(instance) = &script.instance else { return Ok(stored(&Schema::default())) };
        let schema = &self.code.schema;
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
