//! What is noted of each tick, for the history and the timeline.

use crate::failure::Failure;
use crate::game::Game;
use crate::game::stopwatch::Stopwatch;
use crate::report::{
    Cost, Hashing, Pin, Probe, TRANSFORM_FIELDS, TickHash, TickOptions, TickReport,
};
use crate::state::entities::GLOBAL_SLOT;
use glam::Vec3;
use rekindle_model::value::Value;
use std::time::Duration;
use xxhash_rust::xxh3::xxh3_64_with_seed;

impl Game {
    /// Runs a tick, and adds to `report`.
    pub fn tick(&mut self, options: &TickOptions, report: &mut TickReport) -> Result<(), Failure> {
        let began = self.code.monitor.now();
        self.run_tick(options.is_drawn)?;
        self.stopwatch.total += self.code.monitor.now().saturating_sub(began);
        self.stopwatch.ticks += 1;

        let frame = self.state.clock.frame;
        let left_out = match options.hashing {
            Hashing::Never => None,
            Hashing::Affordably => self.hash_costs.too_costly(frame, self.state.entities.len()),
            Hashing::Always => Some(Vec::new()),
        };
        report.tick_hashes.extend(left_out.map(|it| self.tick_hash(it)).transpose()?);
        if !options.probes.is_empty() {
            let readings =
                options.probes.iter().map(|probe| self.read_probe(probe).unwrap_or(Vec3::NAN));
            report.readings.push((frame, readings.collect()));
        }
        report.time = self.time();
        report.has_quit |= std::mem::take(&mut self.state.is_quitting);
        report.loaded_scene =
            std::mem::take(&mut self.has_loaded_scene).then(|| self.state.scene.clone());
        if !options.alarm.topics.is_empty() {
            report.overheard = self.arrivals_of(&options.alarm.topics);
        }
        Ok(())
    }

    pub fn frame(&self) -> u64 {
        self.state.clock.frame
    }

    /// Seconds of game time since Play.
    pub fn time(&self) -> f64 {
        self.state.clock.time
    }

    /// Recordings hold these hashes, so how they are made must never change.
    fn tick_hash(&mut self, left_out: Vec<usize>) -> Result<TickHash, Failure> {
        let (mut starts, mut field_count) = (Vec::new(), 0);
        for behaviour in &self.code.schema.behaviours {
            starts.push(field_count);
            field_count += behaviour.fields.len();
        }
        // Each is a hash and a count of bytes.
        let mut columns = vec![Some((0, 0)); field_count + TRANSFORM_FIELDS.len() + 1];
        left_out.iter().for_each(|&column| columns[column] = None);
        let add = |(hash, count): &mut (u64, usize), bytes: &[u8]| {
            (*hash, *count) = (xxh3_64_with_seed(bytes, *hash), *count + bytes.len());
        };
        for entity in self.state.entities.living().chain([GLOBAL_SLOT]) {
            for instance in self.state.scripts[entity].iter().filter_map(|it| it.instance.as_ref())
            {
                let fields = 0..self.code.schema.behaviours[instance.behaviour].fields.len();
                for (field, column) in fields.zip(&mut columns[starts[instance.behaviour]..]) {
                    let Some(column) = column else { continue };
                    self.code.save(instance, Some(entity as u32), field, |it| add(column, it))?;
                }
            }
            let rekindle::Transform { position, rotation, scale } = self.state.transforms[entity];
            let fields = [
                position.extend(0.0).to_array(),
                rotation.to_array(),
                scale.extend(0.0).to_array(),
            ];
            for (column, floats) in columns[field_count..].iter_mut().zip(fields) {
                column
                    .iter_mut()
                    .for_each(|it| add(it, floats.map(f32::to_le_bytes).as_flattened()));
            }
        }
        if let Some(Some(last)) = columns.last_mut() {
            add(last, &self.encode_built_ins());
        }
        self.hash_costs.0.resize(columns.len(), 0);
        for (cost, column) in self.hash_costs.0.iter_mut().zip(&columns) {
            *cost = column.map_or(*cost, |(_, bytes)| bytes);
        }
        let hashes = columns.into_iter().map(|it| it.unwrap_or_default().0 as u16).collect();
        Ok(TickHash {
            frame: self.state.clock.frame,
            hashes,
            left_out: left_out.into_iter().collect(),
        })
    }

    /// No recording holds the hash of these, so they may follow the components as they grow.
    fn encode_built_ins(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        for entity in self.state.entities.living() {
            let node = &self.state.entities.nodes[entity];
            node.built_ins.slots().iter().for_each(|slot| slot.encode(&mut bytes));
            let rest = (node.active, node.parent, &node.name, &node.built_ins.properties);
            bytes = postcard::to_extend(&rest, bytes).expect("plain data always serialises");
        }
        bytes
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
                    .or((entity == rekindle_model::view::GLOBALS).then_some(GLOBAL_SLOT))?;
                let number = match self.get(entity, component, path).ok()? {
                    Value::Bool(truth) => f64::from(truth),
                    value => value.as_f64()?,
                };
                Some(Vec3::X * number as f32)
            }
        }
    }

    /// The costs since this was last asked, the highest first. Empty if no tick has run since.
    pub fn take_profile(&mut self) -> Vec<Cost> {
        let Stopwatch { by_behaviour, total, ticks: ticks @ 1.. } =
            std::mem::take(&mut self.stopwatch)
        else {
            return Vec::new();
        };
        let mut counts = vec![0; self.code.schema.behaviours.len()];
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
        let behaviours = self.code.schema.behaviours.iter().zip(counts).zip(&by_behaviour);
        let busy = behaviours.filter(|(_, spent)| !spent.is_zero());
        let mut costs: Vec<Cost> =
            busy.map(|((it, count), spent)| cost(Some(it.name.clone()), count, *spent)).collect();
        costs.push(cost(None, 0, total.saturating_sub(by_behaviour.iter().sum())));
        costs.sort_by(|a, b| b.microseconds_per_tick.total_cmp(&a.microseconds_per_tick));
        costs
    }
}
