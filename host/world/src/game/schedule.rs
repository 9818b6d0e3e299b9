//! Who runs when.

use crate::state::State;
use crate::state::layouts::LayoutId;
use crate::state::mail::{Channel, Subscription};
use crate::state::script::Script;
use rekindle_abi::*;
use rekindle_model::schema::Schema;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

/// A script's turn within a phase: by its behaviour's `order` and name, then by its age.
pub(crate) type Turn = (usize, u64);

/// A script to run a hook on.
#[derive(Clone, Copy)]
pub(crate) struct Target {
    pub turn: Turn,
    pub behaviour: usize,
    pub instance: RkInstance,
}

pub(crate) struct Schedule {
    /// Each behaviour's place by `order` and name.
    ranks: Vec<usize>,
    /// By rank.
    pub groups: Vec<Group>,
    /// The entities that may have a script to start.
    pub starting: BTreeSet<usize>,
    /// The entity of each script that has subscribed to a channel, and the type that it expects.
    pub subscribers: BTreeMap<Channel, BTreeMap<Turn, (usize, LayoutId)>>,
}

/// The running scripts of one behaviour.
#[derive(Default)]
pub(crate) struct Group {
    behaviour: usize,
    by_serial: BTreeMap<u64, RkInstance>,
    /// The same as the ABI takes them; absent after a change.
    batch: Option<Rc<Batch>>,
    /// The hooks that it has said it lacks.
    unused: Vec<RkHook>,
}

pub(crate) struct Batch {
    pub instances: Vec<RkInstance>,
    /// The lengths of their runs, as `RK_HOOK_UPDATE` has them.
    pub runs: Vec<u32>,
}

impl Batch {
    fn new(instances: Vec<RkInstance>) -> Self {
        let spacing = |[a, b]: &[RkInstance; 2]| {
            let is_next = RkEntity { index: a.entity.index + 1, ..a.entity } == b.entity;
            b.state.addr().checked_sub(a.state.addr()).filter(|_| is_next)
        };
        let (mut runs, mut rest) = (Vec::new(), &instances[..]);
        while !rest.is_empty() {
            let first = rest.first_chunk().and_then(spacing);
            let steps =
                rest.array_windows().take_while(|two| first.is_some() && spacing(two) == first);
            let length = 1 + steps.count();
            runs.push(length as u32);
            rest = &rest[length..];
        }
        Self { instances, runs }
    }
}

impl Group {
    /// Its behaviour and its scripts, unless there is no need to run this hook.
    pub(crate) fn batch_for(&mut self, hook: RkHook) -> Option<(usize, Rc<Batch>)> {
        if self.by_serial.is_empty() || self.unused.contains(&hook) {
            return None;
        }
        let batch = self
            .batch
            .get_or_insert_with(|| Rc::new(Batch::new(self.by_serial.values().copied().collect())));
        Some((self.behaviour, Rc::clone(batch)))
    }

    pub(crate) fn note_unused(&mut self, hook: RkHook) {
        self.unused.push(hook);
    }
}

impl Schedule {
    pub(crate) fn new(schema: &Schema, state: &State) -> Self {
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
                script.subscriptions.iter().for_each(|it| schedule.subscribe(&target, it));
            }
        }
        schedule
    }

    /// Of a script's subscriptions to one channel, the first counts.
    pub(crate) fn subscribe(&mut self, target: &Target, subscription: &Subscription) {
        let subscriber = (target.instance.entity.index as usize, subscription.layout);
        for channel in subscription.channels() {
            self.subscribers.entry(channel).or_default().entry(target.turn).or_insert(subscriber);
        }
    }

    /// `None` if the library lacks the script's behaviour.
    pub(crate) fn target(&self, entity: RkEntity, script: &Script) -> Option<Target> {
        let instance = script.instance.as_ref()?;
        Some(Target {
            turn: (self.ranks[instance.behaviour], script.serial),
            behaviour: instance.behaviour,
            instance: RkInstance { state: instance.state(), entity },
        })
    }

    pub(crate) fn set_running(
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
