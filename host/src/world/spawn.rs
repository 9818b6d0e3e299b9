//! Adding entities and scripts, and changing where they hang. What ends a life waits for `settle`.

use super::entities::{Fate, GLOBAL_SLOT};
use super::{Script, State, World, bind};
use crate::component::Pose;
use crate::edit;
use crate::library::{Failure, Library};
use crate::scene::{self, MAX_ENTITIES};
use crate::schema::Schema;
use crate::value::Table;
use glam::Vec3;
use rekindle::{Component, Field};

const MAX_SPAWNS_PER_TICK: usize = 200_000;

impl State {
    /// A script whose fields are yet to be bound.
    pub(super) fn new_script(
        &mut self,
        scene::Script { behaviour, enabled, fields }: scene::Script,
    ) -> Script {
        self.script_count += 1;
        // To a first binding, a scene's values are orphans like any others.
        let (given, orphans) = (fields.clone(), fields);
        Script {
            behaviour,
            enabled,
            serial: self.script_count,
            given,
            orphans,
            ..Script::default()
        }
    }

    fn add_script(
        &mut self,
        entity: usize,
        behaviour: &str,
        library: &Library,
    ) -> Result<(), Failure> {
        let stored =
            scene::Script { behaviour: behaviour.into(), enabled: true, fields: Table::default() };
        let script = self.new_script(stored);
        self.scripts[entity].push(script);
        bind::bind_all(self, [entity], &Schema::default(), library).map(drop)
    }

    pub(super) fn add_missing_globals(&mut self, library: &Library) -> Result<(), Failure> {
        let globals = library.schema.behaviours.iter().filter(|it| it.is_global);
        let mut missing: Vec<&String> = globals.map(|global| &global.name).collect();
        missing.retain(|name| self.scripts[GLOBAL_SLOT].iter().all(|it| it.behaviour != **name));
        missing.sort();
        missing.into_iter().try_for_each(|name| self.add_script(GLOBAL_SLOT, name, library))
    }
}

impl World {
    /// Adds entities whose parents are among them or in the world. Returns the first that has none.
    pub(super) fn populate(
        &mut self,
        entities: Vec<scene::Entity>,
    ) -> Result<Option<usize>, Failure> {
        if self.state.entities.len() + entities.len() > MAX_ENTITIES {
            return Err(Failure::runaway(format!(
                "runaway spawning: a world holds at most {MAX_ENTITIES} entities"
            )));
        }
        let (mut added, state) = (Vec::with_capacity(entities.len()), &mut self.state);
        for scene::Entity { id, name, parent, active, pose, parts, scripts, .. } in entities {
            let index = state.entities.add(id, name, active, parts);
            state.transforms.resize(state.entities.nodes.len(), Default::default());
            state.scripts.resize_with(state.entities.nodes.len(), Vec::new);
            state.transforms[index] = pose.into();
            state.scripts[index] = scripts.into_iter().map(|it| state.new_script(it)).collect();
            added.push((index, parent));
        }
        for (index, parent) in &added {
            state
                .entities
                .link(*index, parent.as_deref().and_then(|id| state.entities.index_of(id)));
        }
        let roots: Vec<usize> =
            added.iter().filter(|(_, parent)| parent.is_none()).map(|it| it.0).collect();
        for &root in &roots {
            self.note_new_place(root);
            self.motion.note_jump(root);
        }
        let added = added.into_iter().map(|(index, _)| index);
        bind::bind_all(&mut self.state, added, &Schema::default(), &self.library)?;
        Ok(roots.first().copied())
    }

    pub(super) fn create(&mut self, name: &str, position: Vec3) -> Result<Option<usize>, Failure> {
        let id = self.state.entities.next_id();
        self.spawn_entities(vec![scene::Entity::bare(id, name, Pose::initial())], position)
    }

    /// A refusal says what is wrong with the prefab.
    pub(super) fn spawn(&mut self, path: &str, position: Vec3) -> Result<Option<usize>, Failure> {
        let prefab = self.prefab(path)?;
        let id = self.state.entities.next_id();
        self.spawn_entities(prefab.instantiate(&id, &self.library.schema), position)
    }

    pub(super) fn spawn_entities(
        &mut self,
        entities: Vec<scene::Entity>,
        position: Vec3,
    ) -> Result<Option<usize>, Failure> {
        self.unsettled.spawn_count += entities.len();
        if self.unsettled.spawn_count > MAX_SPAWNS_PER_TICK {
            return Err(Failure::runaway(format!(
                "runaway spawning: over {MAX_SPAWNS_PER_TICK} entities in one tick"
            )));
        }
        Ok(self
            .populate(entities)?
            .inspect(|&root| self.state.transforms[root].position = position))
    }

    pub(super) fn destroy(&mut self, entity: usize) {
        let fate = &mut self.state.entities.nodes[entity].fate;
        if *fate == Fate::Living {
            *fate = Fate::Doomed;
            self.unsettled.doomed.push(entity);
        }
    }

    pub(super) fn set_active(&mut self, entity: usize, is_active: bool) {
        if std::mem::replace(&mut self.state.entities.nodes[entity].active, is_active) != is_active
        {
            self.note_new_place(entity);
        }
    }

    pub(super) fn set_name(&mut self, entity: usize, name: &str) {
        self.state.entities.nodes[entity].name = Some(name.to_owned());
        self.is_outline_stale = true;
    }

    /// It keeps its local transform.
    pub(super) fn set_parent(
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

    pub(super) fn note_jump(&mut self, entity: usize) {
        self.motion.note_jump(entity);
        self.note_physical_change(entity);
    }

    /// Its family may have become active or inactive, or part of another body.
    fn note_new_place(&mut self, entity: usize) {
        let family = self.state.entities.inherit_activity(entity);
        self.unsettled.switched.extend(family);
        self.note_physical_change(entity);
        self.is_outline_stale = true;
    }

    /// Does nothing if it has one, but for taking back its removal.
    pub(super) fn attach(&mut self, entity: usize, component: &str) -> Result<(), Failure> {
        if let Ok(index) = self.find_script(entity, component) {
            let serial = self.state.scripts[entity][index].serial;
            self.unsettled.detached.remove(&(entity, serial));
        }
        if self.has(entity, component)
            || self.change_parts(entity, component, |it| it.set_present(component, true))
        {
            return Ok(());
        }
        let behaviour = &edit::find_attachable(&self.library.schema, component)?.name;
        self.unsettled.switched.insert(entity);
        self.state.add_script(entity, behaviour, &self.library)
    }

    pub(super) fn detach(&mut self, entity: usize, component: &str) -> Result<(), String> {
        if component == Pose::NAME {
            return Err("an entity cannot do without its transform".into());
        }
        if !self.change_parts(entity, component, |parts| parts.set_present(component, false)) {
            let serial = self.state.scripts[entity][self.find_script(entity, component)?].serial;
            self.unsettled.detached.insert((entity, serial));
        }
        Ok(())
    }

    pub(super) fn set_enabled(&mut self, entity: usize, script: usize, is_enabled: bool) {
        self.state.scripts[entity][script].enabled = is_enabled;
        self.unsettled.switched.insert(entity);
    }
}
