//! What came of a play, and how two outcomes differ.

use super::compare::{agrees, describe_mismatch};
use super::track::Track;
use rekindle::Component;
use rekindle_model::component::Pose;
use rekindle_model::schema::Schema;
use rekindle_model::view::{ComponentKind, EntityView};
use rekindle_world::{TickHash, columns};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};
use std::collections::BTreeMap;
use std::fmt;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Outcome {
    /// By `Behaviour.field`, as in the states.
    fields: BTreeMap<String, Column>,
    /// For some ticks, each field's value on each entity.
    states: BTreeMap<u64, BTreeMap<String, Map<String, Json>>>,
}

#[derive(Serialize, Deserialize)]
struct Column {
    /// Hashes can be compared only while this stays the same.
    #[serde(rename = "type")]
    outline: String,
    hashes: Track,
}

/// Where a play first leaves what was expected of it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Difference {
    /// The tick.
    pub frame: u64,
    /// The fields that differ in it, as `Behaviour.field`.
    pub fields: Vec<String>,
    /// What that has led to by the next full state, unless it has healed by then.
    pub mismatch: Option<Mismatch>,
}

/// A value that is not the recorded one.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Mismatch {
    /// The tick of the full state.
    pub frame: u64,
    /// The entity's id.
    pub entity: String,
    /// As `Behaviour.field`.
    pub field: String,
    /// Absent if the entity did not have it then.
    pub recorded: Option<Json>,
    /// Absent if it does not have it now.
    pub now: Option<Json>,
}

impl Outcome {
    /// Adds the prints of the next ticks, and the state that the last of them led to.
    pub(crate) fn add(
        &mut self,
        schema: &Schema,
        tick_hashes: &[TickHash],
        frame: u64,
        entities: &[EntityView],
    ) {
        for (index, (component, field)) in columns(schema).enumerate() {
            let ty = schema
                .behaviour(component)
                .and_then(|it| it.field(field))
                .map(|(_, field)| field.ty);
            let new = || Column {
                outline: ty.map(|ty| schema.outline_of(ty)).unwrap_or_default(),
                hashes: Track::default(),
            };
            let column = self.fields.entry(format!("{component}.{field}")).or_insert_with(new);
            tick_hashes.iter().for_each(|tick_hash| column.hashes.push(tick_hash.hashes[index]));
        }
        let state = self.states.entry(frame).or_default();
        for entity in entities {
            for component in entity
                .components
                .iter()
                .filter(|it| it.kind == ComponentKind::Script || it.is_built_in(Pose::NAME))
            {
                for field in &component.fields {
                    let values =
                        state.entry(format!("{}.{}", component.name, field.name)).or_default();
                    values.insert(entity.id.clone(), field.value.to_json());
                }
            }
        }
    }

    pub(crate) fn spans(&self, frames: u64) -> bool {
        self.fields.values().all(|column| column.hashes.ticks() == frames)
    }

    /// The ticks that it has full states of.
    pub(crate) fn state_frames(&self) -> impl Iterator<Item = u64> {
        self.states.keys().copied()
    }

    /// Compares this with a later outcome, under `schema`. Fields that only one has are no
    /// difference, unless a behaviour that was in use is gone.
    pub(crate) fn difference(&self, now: &Self, schema: &Schema) -> Option<Difference> {
        let current_name = |old: &String| {
            let (behaviour, field) = old.split_once('.')?;
            let renamed = schema
                .behaviour(behaviour)
                .and_then(|it| Some(format!("{}.{}", it.name, it.field(field)?.1.name)));
            let is_gone = schema.behaviour(behaviour).is_none();
            renamed.or(Some(old.clone())).filter(|name| is_gone || now.fields.contains_key(name))
        };
        let pairs: Vec<(&String, String)> =
            self.fields.keys().filter_map(|old| Some((old, current_name(old)?))).collect();
        let first_frame = |(old, new): &(&String, String)| {
            let before = &self.fields[*old];
            let Some(after) = now.fields.get(new) else { return before.hashes.first_use() };
            if before.outline == after.outline {
                return before.hashes.first_difference(&after.hashes);
            }
            self.state_frames().find(|&frame| self.mismatch(now, frame, old, new).is_some())
        };
        let mut differing: Vec<(u64, &(&String, String))> =
            pairs.iter().filter_map(|pair| Some((first_frame(pair)?, pair))).collect();
        differing.sort_by_key(|(frame, (_, name))| (*frame, name.starts_with("Transform.")));
        let frame = differing.first()?.0;
        let next_state = self.state_frames().find(|&state| state >= frame);
        Some(Difference {
            frame,
            fields: differing
                .iter()
                .take_while(|it| it.0 == frame)
                .map(|(_, (_, name))| name.clone())
                .collect(),
            mismatch: differing
                .iter()
                .find_map(|(_, (old, new))| self.mismatch(now, next_state?, old, new)),
        })
    }

    fn mismatch(&self, now: &Self, frame: u64, old: &str, new: &str) -> Option<Mismatch> {
        let none = Map::new();
        let [recorded, now] = [(self.states.get(&frame)?, old), (now.states.get(&frame)?, new)]
            .map(|(state, name)| state.get(name).unwrap_or(&none));
        let is_on_both = |entity: &&String| now.contains_key(*entity);
        let changed =
            recorded.keys().filter(is_on_both).find(|it| !agrees(&recorded[*it], &now[*it]));
        let unpaired = || {
            recorded
                .keys()
                .chain(now.keys())
                .find(|it| recorded.contains_key(*it) != now.contains_key(*it))
        };
        let with_other_keys = || recorded.keys().find(|it| recorded.get(*it) != now.get(*it));
        let entity = changed.or_else(unpaired).or_else(with_other_keys)?;
        let [recorded, now] = [recorded, now].map(|values| values.get(entity).cloned());
        Some(Mismatch { frame, entity: entity.clone(), field: new.to_owned(), recorded, now })
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verb = if self.fields.len() == 1 { "differs" } else { "differ" };
        write!(f, "{} first {verb} at tick {}", self.fields.join(", "), self.frame)?;
        let Some(Mismatch { frame, entity, field, recorded, now }) = &self.mismatch else {
            return f.write_str("; that has passed by the next tick whose values are recorded");
        };
        let (member, [recorded, now]) = describe_mismatch(recorded.as_ref(), now.as_ref());
        write!(
            f,
            "; at tick {frame}, {field}{member} on `{entity}` was {recorded} and is now {now}"
        )
    }
}
