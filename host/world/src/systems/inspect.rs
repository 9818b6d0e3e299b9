//! Views of the running world.

use crate::code::Instance;
use crate::failure::Failure;
use crate::game::Game;

use crate::state::entities::{Fate, GLOBAL_SLOT};
use crate::state::script::Script;

use rekindle_model::component::Pose;
use rekindle_model::presentation::Overlay;
use rekindle_model::schema::{Precision, Schema};

use rekindle_model::value::{FieldPath, Value};
use rekindle_model::view::{ComponentView, EntityView, FieldView, Focus};

const MAX_SHOWN_TASKS: usize = 100;

impl Game {
    /// The entities, oldest first, and then the globals if there are any.
    pub fn inspect_all(&self) -> Result<Vec<EntityView>, Failure> {
        let globals = (!self.state.scripts[GLOBAL_SLOT].is_empty()).then_some(GLOBAL_SLOT);
        self.state
            .entities
            .living()
            .chain(globals)
            .map(|it| self.entity_view(it, &Focus::All))
            .collect()
    }

    pub fn inspect(&self, id: &str, focus: &Focus) -> Result<EntityView, Failure> {
        self.entity_view(self.state.entities.find(id)?, focus)
    }

    /// One field, or a part of it.
    pub fn get(&self, id: &str, component: &str, path: &FieldPath) -> Result<Value, Failure> {
        let focus = Focus::Field(component.to_owned(), path.field.clone());
        Ok(self.inspect(id, &focus)?.get(component, path)?.into_owned())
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
        let node =
            self.state.entities.nodes.get(index as usize).filter(|it| it.fate != Fate::Gone)?;
        let is_shown = index as usize != GLOBAL_SLOT || !self.state.scripts[GLOBAL_SLOT].is_empty();
        is_shown.then(|| node.id.to_string())
    }

    pub fn schema(&self) -> &Schema {
        &self.code.schema
    }

    /// What the last tick drew.
    pub fn overlay(&self) -> &Overlay {
        &self.state.overlay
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

    fn entity_view(&self, entity: usize, focus: &Focus) -> Result<EntityView, Failure> {
        let nodes = &self.state.entities.nodes;
        let node = &nodes[entity];
        let pose = (entity != GLOBAL_SLOT).then(|| Pose::from(self.state.transforms[entity]));
        let mut components: Vec<ComponentView> =
            pose.iter().map(|it| ComponentView::built_in(it, focus)).collect();
        components.extend(node.built_ins.views(focus));
        for script in &self.state.scripts[entity] {
            components.push(self.script_view(entity, script, focus)?);
        }
        Ok(EntityView {
            id: node.id.to_string(),
            name: node.label().to_owned(),
            parent: node.parent.map(|parent| nodes[parent].id.to_string()),
            active: node.active,
            components,
        }
        .with_distinct_names(&self.code.schema))
    }

    fn script_view(
        &self,
        entity: usize,
        script: &Script,
        focus: &Focus,
    ) -> Result<ComponentView, Failure> {
        let stored = |schema: &Schema| {
            ComponentView::stored(
                schema,
                &script.behaviour,
                script.enabled,
                &script.orphans,
                &Focus::All,
            )
        };
        let Some(instance) = &script.instance else { return Ok(stored(&Schema::default())) };
        let schema = &self.code.schema;
        let fields = schema.behaviours[instance.behaviour].fields.iter().enumerate();
        let fields = fields.map(|(index, field)| {
            let value = match focus.has_field(&script.behaviour, &field.name) {
                true => self.read_field(instance, entity, index, Precision::Readable)?,
                false => Ok(Value::Null),
            };
            Ok(FieldView {
                name: field.name.clone(),
                value: value.unwrap_or_else(|why| Value::Text(format!("cannot be shown: {why}"))),
                is_set: script.given.get(&field.name).is_some(),
            })
        });
        let tasks = self.state.tasks.of_script(script.serial).take(MAX_SHOWN_TASKS);
        let tasks = tasks.filter_map(|id| self.task_view(id)).collect();
        Ok(ComponentView {
            fields: fields.collect::<Result<_, Failure>>()?,
            tasks,
            ..stored(schema)
        })
    }
}
