//! What is noted of each tick, for the history and the timeline.

use super::World;
use super::entities::GLOBAL_SLOT;
use crate::library::Failure;
use crate::presentation::Delivered;
use crate::schema::Schema;
use crate::value::{FieldPath, Value};
use glam::Vec3;
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use std::time::{Duration, Instant};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// A world is printed once in as many ticks as it has this many entities, plus one.
const ENTITIES_PER_TICK: usize = 800;
const TRANSFORM_FIELDS: [&str; 3] = ["position", "rotation", "scale"];

/// What to note of some ticks.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Watch {
    /// Whether a front end will draw the last of them.
    pub is_drawn: bool,
    pub printing: Printing,
    pub probes: Vec<Probe>,
    pub alarm: Alarm,
}

/// What ends a run of ticks early, so that a mod gets its turn.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Alarm {
    /// A game time.
    pub time: Option<f64>,
    /// The arrival of any message of these topics.
    pub topics: Vec<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Printing {
    #[default]
    Never,
    /// Every tick, or in a large world every few.
    Affordably,
    Always,
}

/// What was noted.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Notes {
    pub prints: Vec<Print>,
    /// For each tick, its number and a reading of each probe. NaN stands for none.
    pub readings: Vec<(u64, Vec<Vec3>)>,
    /// The game time after the last of them.
    pub time: f64,
    /// The messages of the alarm's topics.
    pub overheard: Vec<Delivered>,
}

/// A tick's fingerprint: a hash for each of [`columns`], over all the entities that have it, and
/// then one for the other built-in components.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Print {
    pub frame: u64,
    pub hashes: Arc<[u16]>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Probe {
    /// Where the entity with this id is in the world.
    Position(String),
    /// A number, in X.
    Field(Pin),
}

/// A numeric field to plot.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pin {
    /// The entity's id.
    pub entity: String,
    /// A built-in component or a behaviour.
    pub component: String,
    /// The field, or a number inside it.
    #[serde(rename = "field")]
    pub path: FieldPath,
}

/// The time that one behaviour's hooks take, or the host's own work.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cost {
    /// The behaviour. Without one, it is physics, messages and the rest of a tick.
    pub behaviour: Option<String>,
    /// How many scripts it has.
    pub scripts: usize,
    /// The mean over the ticks since the last profile.
    pub microseconds_per_tick: f64,
}

#[derive(Default)]
pub(super) struct Stopwatch {
    by_behaviour: Vec<Duration>,
    total: Duration,
    ticks: u32,
}

impl Stopwatch {
    pub(super) fn charge(&mut self, behaviour: usize, since: Instant) {
        self.by_behaviour.resize(self.by_behaviour.len().max(behaviour + 1), Duration::ZERO);
        self.by_behaviour[behaviour] += since.elapsed();
    }
}

/// The component and field of each hash in a [`Print`]. The transform comes last, because a
/// field that differs explains more than a position that follows from it.
pub(crate) fn columns(schema: &Schema) -> impl Iterator<Item = (&str, &str)> {
    let fields = schema.behaviours.iter().flat_map(|behaviour| {
        behaviour.fields.iter().map(|field| (behaviour.name.as_str(), field.name.as_str()))
    });
    fields.chain(TRANSFORM_FIELDS.map(|field| ("Transform", field)))
}

impl Print {
    pub(crate) fn bytes(&self) -> usize {
        size_of::<Self>() + 2 * size_of::<usize>() + size_of_val(&*self.hashes)
    }

    pub(crate) fn differences(&self, other: &Self) -> impl Iterator<Item = usize> {
        (0..self.hashes.len())
            .filter(|&column| other.hashes.get(column) != Some(&self.hashes[column]))
    }
}

impl Notes {
    pub(crate) fn have_set_off(&self, alarm: &Alarm) -> bool {
        !self.overheard.is_empty() || alarm.time.is_some_and(|time| time <= self.time)
    }

    pub(crate) fn append(&mut self, later: Self) {
        self.prints.extend(later.prints);
        self.readings.extend(later.readings);
    }
}

impl World {
    /// Runs a tick, and adds to `notes`.
    pub(crate) fn tick_and_note(
        &mut self,
        watch: &Watch,
        notes: &mut Notes,
    ) -> Result<(), Failure> {
        let began = Instant::now();
        self.tick(watch.is_drawn)?;
        self.stopwatch.total += began.elapsed();
        self.stopwatch.ticks += 1;

        let (frame, stride) =
            (self.state.clock.frame, 1 + self.state.entities.len() / ENTITIES_PER_TICK);
        if watch.printing == Printing::Always
            || watch.printing == Printing::Affordably && frame.is_multiple_of(stride as u64)
        {
            notes.prints.push(self.print()?);
        }
        if !watch.probes.is_empty() {
            let readings =
                watch.probes.iter().map(|probe| self.read_probe(probe).unwrap_or(Vec3::NAN));
            notes.readings.push((frame, readings.collect()));
        }
        notes.time = self.time();
        if !watch.alarm.topics.is_empty() {
            notes.overheard = self.arrivals_of(&watch.alarm.topics);
        }
        Ok(())
    }

    pub(crate) fn time(&self) -> f64 {
        self.state.clock.time
    }

    /// Recordings hold these hashes, so how they are made must never change.
    fn print(&self) -> Result<Print, Failure> {
        let behaviours = &self.library.schema.behaviours;
        let mut columns: Vec<Vec<u64>> =
            behaviours.iter().map(|it| vec![0; it.fields.len()]).collect();
        let mut transform = [0; TRANSFORM_FIELDS.len()];
        for entity in self.state.entities.living().chain([GLOBAL_SLOT]) {
            for instance in self.state.scripts[entity].iter().filter_map(|it| it.instance.as_ref())
            {
                for (field, hash) in columns[instance.behaviour].iter_mut().enumerate() {
                    *hash = self
                        .library
                        .save(instance, entity as u32, field, |it| xxh3_64_with_seed(it, *hash))?;
                }
            }
            let rekindle::Transform { position, rotation, scale } = self.state.transforms[entity];
            let fields = [
                position.extend(0.0).to_array(),
                rotation.to_array(),
                scale.extend(0.0).to_array(),
            ];
            for (hash, floats) in transform.iter_mut().zip(fields) {
                *hash = xxh3_64_with_seed(floats.map(f32::to_le_bytes).as_flattened(), *hash);
            }
        }
        let hashes = columns.into_iter().flatten().chain(transform).chain([self.hash_built_ins()]);
        Ok(Print { frame: self.state.clock.frame, hashes: hashes.map(|it| it as u16).collect() })
    }

    /// No recording holds this one, so it may follow the components as they grow.
    fn hash_built_ins(&self) -> u64 {
        let mut bytes = Vec::new();
        for entity in self.state.entities.living() {
            let node = &self.state.entities.nodes[entity];
            node.parts.slots().iter().for_each(|slot| slot.encode(&mut bytes));
            let rest = (node.active, node.parent, &node.name, &node.parts.properties);
            bytes = postcard::to_extend(&rest, bytes).expect("plain data always serialises");
        }
        xxh3_64_with_seed(&bytes, 0)
    }

    fn read_probe(&self, probe: &Probe) -> Option<Vec3> {
        match probe {
            Probe::Position(id) => {
                Some(self.state.world_transform(self.state.entities.index_of(id)?).position)
            }
            Probe::Field(Pin { entity, component, path }) => {
                // Looking for one that is not there is slow, for the sake of a good message.
                self.state
                    .entities
                    .index_of(entity)
                    .or((entity == crate::view::GLOBALS).then_some(GLOBAL_SLOT))?;
                let number =
                    match self.inspect(Some(entity)).ok()?.pop()?.get(component, path).ok()? {
                        Value::Bool(truth) => f64::from(*truth),
                        value => value.as_f64()?,
                    };
                Some(Vec3::X * number as f32)
            }
        }
    }

    /// The costs since this was last asked, the highest first. Empty if no tick has run since.
    pub(crate) fn take_profile(&mut self) -> Vec<Cost> {
        let Stopwatch { by_behaviour, total, ticks: ticks @ 1.. } =
            std::mem::take(&mut self.stopwatch)
        else {
            return Vec::new();
        };
        let mut counts = vec![0; self.library.schema.behaviours.len()];
        self.state
            .scripts
            .iter()
            .flatten()
            .filter_map(|it| it.class())
            .for_each(|class| counts[class] += 1);
        let cost = |behaviour: Option<String>, scripts: usize, spent: Duration| Cost {
            behaviour,
            scripts,
            microseconds_per_tick: spent.as_secs_f64() * 1e6 / f64::from(ticks),
        };
        let behaviours = self.library.schema.behaviours.iter().zip(counts).zip(&by_behaviour);
        let busy = behaviours.filter(|(_, spent)| !spent.is_zero());
        let mut costs: Vec<Cost> =
            busy.map(|((it, count), spent)| cost(Some(it.name.clone()), count, *spent)).collect();
        costs.push(cost(None, 0, total.saturating_sub(by_behaviour.iter().sum())));
        costs.sort_by(|a, b| b.microseconds_per_tick.total_cmp(&a.microseconds_per_tick));
        costs
    }
}
