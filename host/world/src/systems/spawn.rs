//! Adding entities and scripts, and changing where they hang. What ends a life waits for `settle`.

use crate::code::Code;
use crate::failure::Failure;
use crate::game::Game;
use crate::state::State;
use crate::state::entities::{Fate, GLOBAL_SLOT};
use crate::state::script::Script;
use crate::systems::bind::{Stored, bind_all};
use glam::Vec3;
use rekindle::{Component, Field};
use rekindle_model::component::Pose;
use rekindle_model::edit;
use rekindle_model::scene::{self, MAX_ENTITIES};

use rekindle_model::value::Table;

const MAX_SPAWNS_PER_TICK: usize = 200_000;

impl State {
    /// A script whose fields are yet to be bound.
    pub(crate) fn new_script(
        &mut self,
        scene::Script { behaviour, enabled, fields }: &scene::Script,
    ) -> Script {
        self.script_count += 1;
        // To a first binding, a scene's values are orphans like any others.
        let (given, orphans) = (fields.clone(), fields.clone());
        Script {
            behaviour: behaviour.into(),
            enabled: *enabled,
            serial: self.script_count,
            given,
            orphans,
            ..Script::default()
        }
    }

    fn add_script(&mut self, entity: usize, behaviour: &str, code: &Code) -> Result<(), Failure> {
        let stored =
            scene::Script { behaviour: behaviour.into(), enabled: true, fields: Table::default() };
        let script = self.new_script(&stored);
        self.scripts[entity].push(script);
        bind_all(self, [entity], &mut Stored::default(), code).map(drop)
    }

    pub(crate) fn add_missing_globals(&mut self, code: &Code) -> Result<(), Failure> {
        let globals = code.schema.behaviours.iter().filter(|it| it.is_global);
        let mut missing: Vec<&String> = globals.map(|global| &global.name).collect();
        missing.retain(|name| self.scripts[GLOBAL_SLOT].iter().all(|it| it.behaviour != **name));
        missing.sort();
        missing.into_iter().try_for_each(|name| self.add_script(GLOBAL_SLOT, name, code))
    }
}

impl Game {
    /// Adds entities whose parents are among them or in the world. Returns the first of the topmost.
    pub(crate) fn populate<'a>(
        &mut self,
        entities: impl Iterator<Item = &'a scene::Entity>,
        count: usize,
    ) -> Result<Option<usize>, Failure> {
        if self.state.entities.len() + count > MAX_ENTITIES {
            return Err(Failure::Runaway(format!(
                "runaway spawning: a world holds at most {MAX_ENTITIES} entities"
            )));
        }
        let (mut added, state) = (Vec::with_capacity(count), &mut self.state);
        for scene::Entity { id, name, parent, active, pose, built_ins, scripts, .. } in entities {
            let index = state.entities.add(id, name.as_deref(), *active, built_ins.clone());
            state.transforms.resize(state.entities.nodes.len(), Default::default());
            state.scripts.resize_with(state.entities.nodes.len(), Vec::new);
            state.transforms[index] = (*pose).into();
            state.scripts[index] = scripts.iter().map(|it| state.new_script(it)).collect();
            added.push((index, parent));
        }
        for (index, parent) in &added {
            state
                .entities
                .link(*index, parent.as_deref().and_then(|id| state.entities.index_of(id)));
        }
        let nodes = &self.state.entities.nodes;
        let oldest = added.first().map_or(0, |it| nodes[it.0].serial);
        let is_root =
            |index: &usize| nodes[*index].parent.is_none_or(|it| nodes[it].serial < oldest);
        let roots: Vec<usize> = added.iter().map(|it| it.0).filter(is_root).collect();
        for &root in &roots {
            self.note_new_place(root);
            self.motion.note_jump(root);
        }
        let added = added.into_iter().map(|(index, _)| index);
        let refused = bind_all(&mut self.state, added, &mut Stored::default(), &self.code)?.refused;
        refused.into_iter().for_each(|(entity, it)| self.warn_once_about(Some(entity), it));
        Ok(roots.first().copied())
    }

    pub(crate) fn create(&mut self, name: &str, position: Vec3) -> Result<Option<usize>, Failure> {
        let id = self.state.entities.next_id();
        self.spawn_entities(vec![scene::Entity::bare(id, name, Pose::initial())], position)
    }

    /// A refusal says what is wrong with the prefab.
    pub(crate) fn spawn(&mut self, path: &str, position: Vec3) -> Result<Option<usize>, Failure> {
        self.prefab(path)?;
        let id = self.state.entities.next_id();
        self.spawn_as(path, &id, position)
    }

    pub(crate) fn spawn_as(
        &mut self,
        path: &str,
        id: &str,
        position: Vec3,
    ) -> Result<Option<usize>, Failure> {
        let entities = self.prefab(path)?.instantiate(id, &self.code.schema);
        let root = self.spawn_entities(entities, position)?;
        Ok(root.inspect(|&root| self.state.entities.note_prefab(root, path)))
    }

    fn spawn_entities(
        &mut self,
        entities: Vec<scene::Entity>,
        position: Vec3,
    ) -> Result<Option<usize>, Failure> {
        self.unsettled.spawn_count += entities.len();
        if self.unsettled.spawn_count > MAX_SPAWNS_PER_TICK {
            return Err(Failure::Runaway(format!(
                "runaway spawning: over {MAX_SPAWNS_PER_TICK} entities in one tick"
            )));
        }
        Ok(self
            .populate(entities.iter(), entities.len())?
            .inspect(|&root| self.state.transforms[root].position = position))
    }

    pub(crate) fn destroy(&mut self, entity: usize) {
        let fate = &mut self.state.entities.nodes[entity].fate;
        if *fate == Fate::Living {
            *fate = Fate::Doomed;
            self.unsettled.doomed.push(entity);
        }
    }

    pub(crate) fn set_active(&mut self, entity: usize, is_active: bool) {
        if std::mem::replace(&mut self.state.entities.nodes[entity].active, is_active) != is_active
        {
            self.note_new_place(entity);
        }
    }

    pub(crate) fn set_name(&mut self, entity: usize, name: &str) {
        self.state.entities.nodes[entity].name = Some(name.into());
        self.touch(entity);
    }

    /// It keeps its local transform.
    pub(crate) fn set_parent(
        &mut self,
        entity: usize,
        parent: Option<usize>,
    ) -> Result<(), String> {
        parent.map(|parent| self.state.entities.check_parent(entity, parent)).transpose()?;
        self.state.entities.link(entity, parent);
        self.note_new_place(entity);
        self.motion.note_jump(entity);
        Ok(())
    }

    pub(crate) fn note_jump(&mut self, entity: usize) {
        self.motion.note_jump(entity);
        self.drop_riders_of(entity);
        self.note_emitters_jump(entity);
        self.note_physical_change(entity);
    }

    /// Its family may have become active or inactive, or part of another body.
    fn note_new_place(&mut self, entity: usize) {
        let family = self.state.entities.inherit_activity(entity);
        self.note_switched_off(&family);
        family.iter().for_each(|&member| self.touch(member));
        let nodes = &self.state.entities.nodes;
        self.unsettled.art.extend(family.iter().filter(|&&it| nodes[it].built_ins.has_art()));
        self.unsettled.switched.extend(family);
        self.note_physical_change(entity);
    }

    /// Does nothing if it has one, but for taking back its removal.
    pub(crate) fn attach(&mut self, entity: usize, component: &str) -> Result<(), Failure> {
        if let Ok(index) = self.find_script(entity, component) {
            let serial = self.state.scripts[entity][index].serial;
            self.unsettled.detached.remove(&(entity, serial));
        }
        if self.has(entity, component) || self.set_built_in(entity, component, true) {
            return Ok(());
        }
        self.touch(entity);
        let behaviour = &edit::find_attachable(&self.code.schema, component)?.name;
        self.unsettled.switched.insert(entity);
        self.state.add_script(entity, behaviour, &self.code)
    }

    pub(crate) fn detach(&mut self, entity: usize, component: &str) -> Result<(), String> {
        if self.built_in(entity, component) == Some(Pose::NAME) {
            return Err("an entity cannot do without its transform".into());
        }
        if !self.set_built_in(entity, component, false) {
            let serial = self.state.scripts[entity][self.find_script(entity, component)?].serial;
            self.unsettled.detached.insert((entity, serial));
        }
        Ok(())
    }

    /// Adds or removes a component. False if `name` means no optional built-in one.
    fn set_built_in(&mut self, entity: usize, name: &str, is_present: bool) -> bool {
        let Some(name) = self.built_in(entity, name) else { return false };
        self.change_built_ins(entity, name, |it| it.set_present(name, is_present))
    }

    pub(crate) fn set_enabled(&mut self, entity: usize, script: usize, is_enabled: bool) {
        self.state.scripts[entity][script].enabled = is_enabled;
        self.unsettled.switched.insert(entity);
    }
}
