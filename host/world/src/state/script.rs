//! A behaviour on an entity.

use crate::code::{Code, Instance};
use crate::failure::Failure;
use crate::state::mail::Subscription;
use rekindle_model::value::Table;
use serde::{Deserialize, Serialize};

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Script {
    pub behaviour: String,
    /// Its place in the order that scripts were made.
    pub serial: u64,
    pub enabled: bool,
    pub has_started: bool,
    /// Whether it has started, and was last told that it is on.
    pub is_running: bool,
    /// The public fields that someone set, and that therefore ignore a new default.
    pub given: Table,
    /// Values that wait for a field to take them.
    pub orphans: Table,
    /// What a field got in place of an orphan that did not fit it, to tell if it has changed since.
    pub stand_ins: Table,
    pub subscriptions: Vec<Subscription>,
    pub tasks: Vec<u64>,
    /// The instance's fields as of the last checkpoint.
    pub saved: Option<Saved>,
    /// Absent while the library lacks the behaviour.
    #[serde(skip)]
    pub instance: Option<Instance>,
}

impl Script {
    /// The index of its behaviour in the library, if that has it.
    pub(crate) fn class(&self) -> Option<usize> {
        self.instance.as_ref().map(|instance| instance.behaviour)
    }

    pub(crate) fn free(self, code: &Code, entity: usize) -> Result<(), Failure> {
        self.instance.map_or(Ok(()), |instance| code.destroy(instance, Some(entity as u32)))
    }
}

/// The fields of an instance, each as a length and the ABI's encoding.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Saved(#[serde(with = "serde_bytes")] Vec<u8>);

impl Saved {
    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }

    pub(crate) fn push(&mut self, field: &[u8]) {
        self.0.extend((field.len() as u32).to_le_bytes());
        self.0.extend(field);
    }

    pub(crate) fn fields(&self) -> impl Iterator<Item = &[u8]> {
        let mut rest = &self.0[..];
        std::iter::from_fn(move || {
            let length = u32::from_le_bytes(rest.split_off(..4)?.try_into().ok()?);
            rest.split_off(..length as usize)
        })
    }
}
