//! Who runs when. It follows from the state, so it is not in a checkpoint.

use super::entities::GLOBAL_SLOT;
use super::mail::Channel;
use super::{Script, State, World};
use crate::library::Failure;
use crate::schema::Schema;
use rekindle_abi::*;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

/// A script's turn within a phase: by its behaviour's `order` and name, then by its age.
pub(super) type Turn = (usize, u64);

/// A script to run a hook on.
#[derive(Clone, Copy)]
pub(super) struct Target {
    pub turn: Turn,
    pub behaviour: usize,
    pub instance: RkInstance,
}

pub(super) struct Schedule {
    /// Each behaviour's place by `order` and name.
    ranks: Vec<usize>,
    /// By rank.
    groups: Vec<Group>,
    /// The entities that may have a script to start.
    pub starting: BTreeSet<usize>,
    /// The entity of each script that has subscribed to a channel.
    pub subscribers: BTreeMap<Channel, BTreeMap<Turn, usize>>,
}

/// The running scripts of one behaviour.
#[derive(Default)]
struct Group {
    behaviour: usize,
    by_serial: BTreeMap<u64, RkInstance>,
    /// The same as the ABI takes them; absent after a change.
    batch: Option<Rc<[RkInstance]>>,
    /// The hooks that it has said it lacks.
    unused: Vec<RkHook>,
}

impl Schedule {
    pub(super) fn new(schema: &Schema, state: &State) -> Self {
        let mut order: Vec<usize> = (0..schema.behaviours.len()).collect();
        order
            .sort_by_key(|&index| (schema.behaviours[index].order, &schema.behaviours[index].name));
        let mut ranks = vec![0; order.len()];
        order.iter().enumerate().for_each(|(rank, &behaviour)| ranks[behaviour] = rank);
        let groups =
            order.into_iter().map(|behaviour| Group { behaviour, ..Group::default() }).collect();
        let mut schedule =
            Self { ranks, groups, starting: BTreeSet::new(), subscribers: BTreeMap::new() };
        for entity in state.entities.living() {
            for script in &state.scripts[entity] {
                schedule.starting.extend((!script.has_started).then_some(entity));
                let Some(target) = schedule.target(state.entities.handle(entity), script) else {
                    continue;
                };
                schedule.set_running(target, script.is_running);
                for channel in script.subscriptions.iter().flat_map(|it| it.channels()) {
                    schedule.subscribers.entry(channel).or_default().insert(target.turn, entity);
                }
            }
        }
        schedule
    }

    /// `None` if the library lacks the script's behaviour.
    pub(super) fn target(&self, entity: RkEntity, script: &Script) -> Option<Target> {
        let instance = script.instance.as_ref()?;
        Some(Target {
            turn: (self.ranks[instance.behaviour], script.serial),
            behaviour: instance.behaviour,
            instance: RkInstance { state: instance.state(), entity },
        })
    }

    pub(super) fn set_running(
        &mut self,
        Target { turn: (rank, serial), instance, .. }: Target,
        is_running: bool,
    ) {
        let group = &mut self.groups[rank];
        group.batch = None;
        if is_running {
            group.by_serial.insert(serial, instance);
        } else {
            group.by_serial.remove(&serial);
        }
    }
}

impl World {
    /// The scripts of `entities` that `is_wanted` picks, given whether the entity is active.
    pub(super) fn select(
        &mut self,
        entities: impl IntoIterator<Item = usize>,
        mut is_wanted: impl FnMut(&mut Script, bool) -> bool,
    ) -> Vec<Target> {
        let mut targets = Vec::new();
        for entity in entities.into_iter().filter(|&entity| entity != GLOBAL_SLOT) {
            let (handle, node) =
                (self.state.entities.handle(entity), &self.state.entities.nodes[entity]);
            for script in &mut self.state.scripts[entity] {
                let target = self.schedule.target(handle, script);
                targets.extend(target.filter(|_| is_wanted(script, node.is_active)));
            }
        }
        targets.sort_unstable_by_key(|target| target.turn);
        targets
    }

    pub(super) fn run_on(&mut self, hook: RkHook, targets: &[Target]) -> Result<(), Failure> {
        self.run_with_events(hook, targets, &vec![(); targets.len()])
    }

    /// `events` has one for each target, of the type that the ABI states for `hook`.
    pub(super) fn run_with_events<E>(
        &mut self,
        hook: RkHook,
        targets: &[Target],
        mut events: &[E],
    ) -> Result<(), Failure> {
        let mut instances = Vec::new();
        for alike in targets.chunk_by(|a, b| a.behaviour == b.behaviour) {
            instances.clear();
            instances.extend(alike.iter().map(|target| target.instance));
            let theirs = events.split_off(..alike.len()).expect("an event for each target");
            self.run(alike[0].behaviour, (hook, 0), &instances, theirs)?;
        }
        Ok(())
    }

    /// Runs one of the two updates on every running script.
    pub(super) fn run_on_all(&mut self, hook: RkHook) -> Result<(), Failure> {
        for rank in 0..self.schedule.groups.len() {
            let Group { behaviour, by_serial, batch, unused } = &mut self.schedule.groups[rank];
            if by_serial.is_empty() || unused.contains(&hook) {
                continue;
            }
            let batch =
                Rc::clone(batch.get_or_insert_with(|| by_serial.values().copied().collect()));
            let behaviour = *behaviour;
            if !self.run::<()>(behaviour, (hook, 0), &batch, &[])? {
                self.schedule.groups[rank].unused.push(hook);
            }
        }
        Ok(())
    }
}
