//! An edit of one entity of the running world, as from the inspector.

use crate::boundary::hooks::Hook;
use crate::failure::Failure;
use crate::game::Game;
use crate::state::entities::GLOBAL_SLOT;
use crate::systems::apply::{ONLY_FIELDS, STOP_FIRST};
use rekindle::{Component, Transform};
use rekindle_model::component::Pose;
use rekindle_model::diagnostic::not_among;
use rekindle_model::edit::{self, Change, Edit};
use rekindle_model::schema::Precision;
use rekindle_model::value::{FieldPath, Value};
use std::borrow::Cow;

impl Game {
    pub(crate) fn edit(&mut self, Edit { entity: id, change }: &Edit) -> Result<(), Failure> {
        let entity = self.state.entities.find(id)?;
        if entity == GLOBAL_SLOT {
            let (Change::Set { component, .. } | Change::Reset { component, .. }) = change else {
                return Err(ONLY_FIELDS.to_owned().into());
            };
            self.find_script(entity, component)?;
        }
        match change {
            Change::Set { component, path, value } => {
                self.assign(entity, component, path, Some(value))?
            }
            Change::Reset { component, path } => self.assign(entity, component, path, None)?,
            Change::Attach { component }
                if self.has(entity, component) || self.find_script(entity, component).is_ok() =>
            {
                return Err(format!("{id} already has a `{component}`").into());
            }
            Change::Attach { component } => self.attach(entity, component)?,
            Change::Detach { component } => self.detach(entity, component)?,
            Change::Enable { behaviour, enabled } => {
                self.set_enabled(entity, self.find_script(entity, behaviour)?, *enabled)
            }
            Change::Activate { active } => self.set_active(entity, *active),
            Change::Rename { name } => self.set_name(entity, name),
            Change::Reorder { .. } | Change::Reassign { .. } => {
                return Err(STOP_FIRST.to_owned().into());
            }
            Change::RestartTask { task } => self.steer_task(entity, *task, true)?,
            Change::CancelTask { task } => self.steer_task(entity, *task, false)?,
            Change::Press { behaviour, button } => {
                let index = self.find_script(entity, behaviour)?;
                let buttons = &edit::find_behaviour(&self.code.schema, behaviour)?.buttons;
                let position = buttons.iter().position(|known| known == button);
                let known = buttons.iter().map(String::as_str);
                let button = position.ok_or_else(|| not_among(behaviour, button, known))?;
                self.tell(entity, index, Hook::Button(button as u32))?;
            }
        }
        Ok(())
    }

    fn assign(
        &mut self,
        entity: usize,
        component: &str,
        path: &FieldPath,
        value: Option<&Value>,
    ) -> Result<(), Failure> {
        let built_in = self.built_in(entity, component);
        let change = |name| self.change_built_ins(entity, name, |it| it.change(name, path, value));
        match (built_in, built_in.and_then(change)) {
            (Some(Pose::NAME), _) => {
                let transform = &mut self.state.transforms[entity];
                let edited = edit::change_built_in(&Pose::from(*transform), path, value)?;
                // Going through degrees would nudge a rotation that was not edited.
                let kept = (path.field != "rotation").then_some(transform.rotation);
                *transform = Transform::from(edited);
                transform.rotation = kept.unwrap_or(transform.rotation);
                self.note_jump(entity);
            }
            (_, Some(outcome)) => outcome?,
            _ => {
                let index = self.find_script(entity, component)?;
                self.assign_field(entity, index, path, value)?;
                self.tell(entity, index, Hook::Changed)?;
            }
        }
        Ok(())
    }

    fn assign_field(
        &mut self,
        entity: usize,
        index: usize,
        path: &FieldPath,
        value: Option<&Value>,
    ) -> Result<(), Failure> {
        let schema = &self.code.schema;
        let script = &mut self.state.scripts[entity][index];
        let is_field = script.instance.as_ref().is_some_and(|instance| {
            schema.behaviours[instance.behaviour]
                .fields
                .iter()
                .any(|field| field.name == path.field)
        });
        let is_only_an_orphan = !is_field
            || script.stand_ins.get(&path.field).is_some_and(|live| live.at(&path.steps).is_none());
        if value.is_none() && is_only_an_orphan && script.orphans.remove_at(path).is_some() {
            script.given.remove_at(path);
            return Ok(());
        }
        let script = &self.state.scripts[entity][index];
        let Some(instance) = &script.instance else {
            return Err(format!("the loaded build has no `{}`", script.behaviour).into());
        };
        let behaviour = &schema.behaviours[instance.behaviour];
        let (position, field) = edit::find_field(behaviour, &path.field)?;
        let default = schema.default_of(behaviour, position, Precision::Exact);
        let wanted = value
            .map(Cow::Borrowed)
            .or(default.at(&path.steps))
            .ok_or_else(|| format!("`{path}` has no default"))?;
        let complete = if value.is_none() && path.steps.is_empty() {
            default.clone()
        } else {
            let current = self.read_field(instance, entity, position, Precision::Readable)??;
            let exists = |id: &str, component: Option<&str>| {
                let found = self.state.entities.index_of(id);
                found.is_some_and(|it| component.is_none_or(|name| self.has(it, name)))
            };
            edit::assign(schema, field, &current, (&path.steps, &wanted), &exists)?
        };
        let bytes = schema.encode(field.ty, &complete, &self.state.entities);
        self.code.load(instance, Some(entity as u32), position, &bytes)?;

        let script = &mut self.state.scripts[entity][index];
        if path.steps.is_empty() {
            script.orphans.remove(&field.name);
            script.stand_ins.remove(&field.name);
        }
        if value.is_none() {
            script.given.remove_at(path);
        } else if field.public {
            edit::record(schema, field, &path.steps, &complete, &mut script.given);
        }
        Ok(())
    }

    /// Runs a hook on one script, unless it has yet to start. What it listens to may change by that.
    fn tell(&mut self, entity: usize, index: usize, hook: Hook) -> Result<(), Failure> {
        let serial = self.state.scripts[entity][index].serial;
        for target in
            self.select([entity], |script, _| script.serial == serial && script.has_started)
        {
            self.run_on(hook, &[target])?;
            self.resubscribe(&[target])?;
        }
        Ok(())
    }
}
