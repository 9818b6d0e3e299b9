//! A behaviour on an entity.

use crate::code::{Code, Instance};
use crate::failure::Failure;
use crate::state::mail::Subscription;
use rekindle_model::value::Table;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;
use thin_vec::ThinVec;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Script {
    pub behaviour: SmolStr,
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
    pub subscriptions: ThinVec<Subscription>,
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
