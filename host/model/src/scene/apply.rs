//! Edits to the document.

use super::{Entity, Scene, Script};
use crate::component::Pose;
use crate::diagnostic::not_among;
use crate::edit::{self, Change, Edit};
use crate::schema::Schema;
use crate::value::{FieldPath, Table, Value};
use crate::view::{ComponentView, Focus};
use rekindle::Component;

impl Scene {
    /// Makes an edit, or says why not and changes nothing.
    pub fn apply(&mut self, edit: &Edit, schema: &Schema) -> Result<(), String> {
        let position = self.position_of(&edit.entity)?;
        let mut entity = self.blocks[position].entity.clone();
        match &edit.change {
            Change::Set { component, path, value } => {
                self.assign(&mut entity, schema, component, path, Some(value))?;
            }
            Change::Reset { component, path } => {
                self.assign(&mut entity, schema, component, path, None)?;
            }
            Change::Attach { component } if self.has(schema, &entity.id, Some(component)) => {
                return Err(format!("{} already has a `{component}`", entity.id));
            }
            Change::Attach { component } if entity.set_built_in(schema, component, true) => {}
            Change::Attach { component } => {
                let behaviour = edit::find_attachable(schema, component)?.name.clone();
                entity.scripts.push(Script { behaviour, enabled: true, fields: Table::default() });
            }
            Change::Detach { component } if entity.set_built_in(schema, component, false) => {}
            Change::Detach { component } => {
                entity.scripts.remove(entity.find_script(schema, component)?);
            }
            Change::Enable { behaviour, enabled } => {
                let index = entity.find_script(schema, behaviour)?;
                entity.scripts[index].enabled = *enabled;
            }
            Change::Reorder { behaviour, position } => {
                let script = entity.scripts.remove(entity.find_script(schema, behaviour)?);
                entity.scripts.insert(entity.scripts.len().min(*position), script);
            }
            Change::Reassign { component, orphan: None, to } => {
                let (index, to) =
                    (entity.find_script(schema, component)?, edit::find_attachable(schema, to)?);
                if entity.script_position(schema, &to.name).is_some() {
                    return Err(format!("{} already has a `{}`", entity.id, to.name));
                }
                entity.scripts[index].behaviour.clone_from(&to.name);
            }
            Change::Reassign { component, orphan: Some(orphan), to } => {
                let index = entity.find_script(schema, component)?;
                let script = &mut entity.scripts[index];
                let value = script
                    .fields
                    .remove(orphan)
                    .ok_or_else(|| format!("{component} has no `{orphan}`"))?;
                self.set_field(script, schema, &FieldPath::new(to), &value)?;
            }
            Change::Activate { active } => entity.active = *active,
            Change::Rename { name } => entity.name = Some(name.clone()),
            Change::Press { .. } => return Err("buttons work during play".into()),
            Change::RestartTask { .. } | Change::CancelTask { .. } => {
                return Err("coroutines exist during play".into());
            }
        }
        self.replace(position, entity);
        Ok(())
    }

    /// Replaces every `was` name with the current one, as Save does.
    pub fn use_current_names(&mut self, schema: &Schema) {
        if !schema.has_earlier_names() {
            return;
        }
        for position in self.blocks.clone().positions(0) {
            let mut entity = self.blocks[position].entity.clone();
            entity.use_current_names(schema);
            self.replace(position, entity);
        }
    }

    pub(super) fn position_of(&self, id: &str) -> Result<usize, String> {
        if let Some((instance, _)) = id.split_once('/').filter(|_| self.position(id).is_none()) {
            return Err(format!(
                "what is inside `{instance}` comes from its prefab: open its prefab to change that"
            ));
        }
        let ids = self.entities().map(|entity| entity.id.as_str());
        self.position(id).ok_or_else(|| not_among("the scene", id, ids))
    }

    fn assign(
        &self,
        entity: &mut Entity,
        schema: &Schema,
        component: &str,
        path: &FieldPath,
        value: Option<&Value>,
    ) -> Result<(), String> {
        let built_in = entity.built_in(schema, component);
        match (built_in, built_in.and_then(|name| entity.built_ins.change(name, path, value))) {
            (Some(Pose::NAME), _) => {
                entity.pose = edit::change_built_in(&entity.pose, path, value)?
            }
            (_, Some(outcome)) => outcome?,
            _ => {
                let index = entity.find_script(schema, component)?;
                let script = &mut entity.scripts[index];
                match value {
                    Some(value) => self.set_field(script, schema, path, value)?,
                    None => reset_field(script, schema, path)?,
                }
            }
        }
        Ok(())
    }

    fn set_field(
        &self,
        script: &mut Script,
        schema: &Schema,
        path: &FieldPath,
        value: &Value,
    ) -> Result<(), String> {
        let behaviour = edit::find_behaviour(schema, &script.behaviour)?;
        let (_, field) = edit::find_field(behaviour, &path.field)?;
        schema.rename_fields(&behaviour.fields, &mut script.fields);
        let focus = Focus::Field(behaviour.name.clone(), field.name.clone());
        let view = ComponentView::stored(schema, &script.behaviour, true, &script.fields, &focus);
        let Some(current) = view.fields.iter().find(|known| known.name == field.name) else {
            return Err(format!("`{}` is not `pub`, so it exists only during play", field.name));
        };
        let exists = |id: &str, component: Option<&str>| self.has(schema, id, component);
        let complete = edit::assign(schema, field, &current.value, (&path.steps, value), &exists)?;
        edit::record(schema, field, &path.steps, &complete, &mut script.fields);
        Ok(())
    }
}

fn reset_field(script: &mut Script, schema: &Schema, path: &FieldPath) -> Result<(), String> {
    let fields = schema.behaviour(&script.behaviour).map_or(&[][..], |behaviour| &behaviour.fields);
    let field = fields.iter().find(|field| field.name == path.field);
    schema.rename_fields(field.map_or(&[], |_| fields), &mut script.fields);
    let is_whole_field = field.is_some() && path.steps.is_empty();
    if script.fields.remove_at(path).is_none() && !is_whole_field {
        return Err(format!("{}.{path} is not a member that is set", script.behaviour));
    }
    Ok(())
}

impl Entity {
    /// Adds or removes a component. False if `name` means no optional built-in one.
    fn set_built_in(&mut self, schema: &Schema, name: &str, is_present: bool) -> bool {
        self.built_in(schema, name).is_some_and(|it| self.built_ins.set_present(it, is_present))
    }

    fn find_script(&self, schema: &Schema, behaviour: &str) -> Result<usize, String> {
        let names = self.scripts.iter().map(|script| script.behaviour.as_str());
        edit::find_script(schema, &self.id, names, behaviour)
    }
}
