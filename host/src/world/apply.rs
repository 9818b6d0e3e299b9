//! Edits to the running world.

use super::{Script, World};
use crate::component::{BuiltIn, Pose};
use crate::edit::{self, Change, Edit};
use crate::library::Failure;
use crate::scene;
use crate::schema::Precision;
use crate::value::{FieldPath, Table, Value};
use crate::view::not_among;
use rekindle::Transform;
use rekindle_abi::*;
use std::collections::HashSet;

impl World {
    /// Makes an edit between two ticks, and runs the hooks that it calls for.
    pub(crate) fn apply(&mut self, edit: &Edit) -> Result<(), Failure> {
        let entity = self.state.entities.find(&edit.entity)?;
        match &edit.change {
            Change::Set { component, path, value } => {
                self.assign(entity, component, path, Some(value))
            }
            Change::Reset { component, path } => self.assign(entity, component, path, None),
            Change::Attach { component } => self.attach(entity, component),
            Change::Detach { component } => self.detach(entity, component),
            Change::Enable { behaviour, enabled } => {
                let index = self.find_script(entity, behaviour)?;
                self.switch(|world| world.state.scripts[entity][index].enabled = *enabled)
            }
            Change::Activate { active } => {
                self.switch(|world| world.state.entities.nodes[entity].active = *active)
            }
            Change::Rename { name } => {
                self.state.entities.nodes[entity].name = Some(name.clone());
                Ok(())
            }
            Change::Reorder { .. } | Change::Reassign { .. } => {
                Err("this works while editing: stop first".to_owned().into())
            }
            Change::Press { behaviour, button } => {
                let index = self.find_script(entity, behaviour)?;
                let buttons = &edit::find_behaviour(&self.library.schema, behaviour)?.buttons;
                let position = buttons.iter().position(|known| known == button);
                let known = buttons.iter().map(String::as_str);
                let button = position.ok_or_else(|| not_among(behaviour, button, known))?;
                self.run_one(entity, index, (RK_HOOK_BUTTON, button as u32))
            }
        }
    }

    fn assign(
        &mut self,
        entity: usize,
        component: &str,
        path: &FieldPath,
        value: Option<&Value>,
    ) -> Result<(), Failure> {
        match (component, self.state.entities.nodes[entity].parts.change(component, path, value)) {
            (Pose::NAME, _) => {
                let transform = &mut self.state.transforms[entity];
                let edited = edit::change_built_in(&Pose::from(*transform), path, value)?;
                // Going through degrees would nudge a rotation that was not edited.
                let kept = (path.field != "rotation").then_some(transform.rotation);
                *transform = Transform::from(edited);
                transform.rotation = kept.unwrap_or(transform.rotation);
            }
            (_, Some(outcome)) => outcome?,
            _ => {
                let index = self.find_script(entity, component)?;
                self.assign_field(entity, index, path, value)?;
                self.run_one(entity, index, (RK_HOOK_CHANGED, 0))?;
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
        let schema = &self.library.schema;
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
        let wanted =
            value.or(default.at(&path.steps)).ok_or_else(|| format!("`{path}` has no default"))?;
        let complete = if value.is_none() && path.steps.is_empty() {
            default
        } else {
            let current = self.read_field(instance, entity, position)??;
            let exists = |id: &str, component: Option<&str>| {
                let found = self.state.entities.index_of(id);
                found.is_some_and(|it| component.is_none_or(|name| self.has(it, name)))
            };
            edit::assign(schema, field, &current, (&path.steps, wanted), &exists)?
        };
        let bytes = schema.encode(field.ty, &complete, &self.state.entities);
        self.library.load(instance, entity as u32, position, &bytes)?;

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

    fn attach(&mut self, entity: usize, component: &str) -> Result<(), Failure> {
        let schema = &self.library.schema;
        let name = schema.behaviour(component).map_or(component, |behaviour| &behaviour.name);
        if self.has(entity, name) {
            return Err(
                format!("{} already has a `{name}`", self.state.entities.nodes[entity].id).into()
            );
        }
        if self.state.entities.nodes[entity].parts.set_present(name, true) {
            return Ok(());
        }
        let behaviour = edit::find_behaviour(schema, name)?.name.clone();
        let instance =
            schema.behaviour_index(name).map(|it| self.library.create(it, entity as u32));
        let script = scene::Script { behaviour, enabled: true, fields: Table::default() };
        self.state.scripts[entity]
            .push(Script { instance: instance.transpose()?, ..script.into() });
        self.schedule.running = None;
        Ok(())
    }

    fn detach(&mut self, entity: usize, component: &str) -> Result<(), Failure> {
        if self.state.entities.nodes[entity].parts.set_present(component, false) {
            return Ok(());
        }
        let index = self.find_script(entity, component)?;
        self.run_one(entity, index, (RK_HOOK_DESTROYED, 0))?;
        self.schedule.running = None;
        let instance = self.state.scripts[entity].remove(index).instance;
        instance.map_or(Ok(()), |instance| self.library.destroy(instance, entity as u32))
    }

    /// Flips a switch, and tells the started scripts that it turns off or on.
    fn switch(&mut self, flip: impl FnOnce(&mut Self)) -> Result<(), Failure> {
        let running = |world: &mut Self| {
            let active = world.state.entities.activity();
            world.select(|entity, script| active[entity] && script.enabled && script.has_started)
        };
        let before = running(self);
        flip(self);
        let after = running(self);
        self.schedule.running = None;
        for (hook, these, others) in
            [(RK_HOOK_DISABLED, &before, &after), (RK_HOOK_ENABLED, &after, &before)]
        {
            let only_here = these.iter().zip(others).map(|(these, others)| {
                let others: HashSet<RkEntity> = others.iter().map(|it| it.entity).collect();
                these.iter().filter(|it| !others.contains(&it.entity)).copied().collect()
            });
            self.run_all(hook, &only_here.collect())?;
        }
        Ok(())
    }

    /// Runs a hook on one script, unless it has yet to start.
    fn run_one(&mut self, entity: usize, index: usize, hook: (RkHook, u32)) -> Result<(), Failure> {
        let script = &self.state.scripts[entity][index];
        if let Some(instance) = script.instance.as_ref().filter(|_| script.has_started) {
            let (behaviour, only) =
                (instance.behaviour, instance.on(self.state.entities.handle(entity)));
            self.state.run(&self.library, behaviour, hook, &[only])?;
        }
        Ok(())
    }

    fn has(&self, entity: usize, component: &str) -> bool {
        component == Pose::NAME
            || self.state.entities.nodes[entity].parts.has(component)
            || self.find_script(entity, component).is_ok()
    }

    fn find_script(&self, entity: usize, behaviour: &str) -> Result<usize, String> {
        let names = self.state.scripts[entity].iter().map(|script| script.behaviour.as_str());
        let found = self.library.schema.find_script(names.clone(), behaviour);
        found.ok_or_else(|| not_among(&self.state.entities.nodes[entity].id, behaviour, names))
    }
}
