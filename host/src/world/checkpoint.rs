//! The whole world as bytes: a hash, then the schema and the state in postcard's format.

use super::{Script, State, World};
use crate::library::{Failure, Instance, Library};
use crate::schema::Schema;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

const HASH_BYTES: usize = size_of::<u64>();

/// The fields of an instance, each as a length and the ABI's encoding.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Saved(#[serde(with = "serde_bytes")] Vec<u8>);

impl Saved {
    fn push(&mut self, field: &[u8]) {
        self.0.extend((field.len() as u32).to_le_bytes());
        self.0.extend(field);
    }

    pub(super) fn fields(&self) -> impl Iterator<Item = &[u8]> {
        let mut rest = &self.0[..];
        std::iter::from_fn(move || {
            let length = u32::from_le_bytes(rest.split_off(..4)?.try_into().ok()?);
            rest.split_off(..length as usize)
        })
    }
}

impl World {
    pub(crate) fn checkpoint(&mut self) -> Result<Vec<u8>, Failure> {
        self.save_instances()?;
        Ok(encode(&self.library.schema, &self.state))
    }

    /// Does `work` on the world of `checkpoint`, then takes back all but its changes to `skip` fields.
    pub(super) fn after_undoing(
        mut self,
        checkpoint: &[u8],
        work: fn(&mut Self) -> Result<(), Failure>,
    ) -> Result<Self, Failure> {
        work(&mut self)?;
        let (Self { library, files, state: worked, .. }, (_, mut state)) =
            (self, decode(checkpoint)?);
        for (entity, scripts) in worked.scripts.into_iter().enumerate() {
            for script in scripts {
                let mut originals = state.scripts.get_mut(entity).into_iter().flatten();
                // Loading a saved game has made new scripts of the globals.
                match originals.find(|it| it.behaviour == script.behaviour && it.instance.is_none())
                {
                    Some(original) => {
                        original.take_over(script.instance, &library, entity as u32)?
                    }
                    None => script.free(&library, entity)?,
                }
            }
        }
        Ok(Self::around(library, files.surroundings, state))
    }

    fn save_instances(&mut self) -> Result<(), Failure> {
        for (scripts, entity) in self.state.scripts.iter_mut().zip(0..) {
            for script in scripts {
                let Some(instance) = &script.instance else { continue };
                let saved = script.saved.get_or_insert_default();
                saved.0.clear();
                for field in 0..self.library.schema.behaviours[instance.behaviour].fields.len() {
                    self.library.save(instance, entity, field, |bytes| saved.push(bytes))?;
                }
            }
        }
        Ok(())
    }
}

impl Script {
    /// Adopts an instance, and gives it back the saved fields that it no longer has.
    fn take_over(
        &mut self,
        instance: Option<Instance>,
        library: &Library,
        entity: u32,
    ) -> Result<(), Failure> {
        self.instance = instance;
        let Some((saved, instance)) = self.saved.as_ref().zip(self.instance.as_ref()) else {
            return Ok(());
        };
        for (field, before) in saved.fields().enumerate() {
            if library.save(instance, entity, field, |now| now != before)? {
                library.load(instance, entity, field, before)?;
            }
        }
        Ok(())
    }
}

fn encode(schema: &Schema, state: &State) -> Vec<u8> {
    let mut bytes = postcard::to_extend(&(schema, state), vec![0; HASH_BYTES])
        .expect("plain data always serialises");
    let hash = xxh3_64(&bytes[HASH_BYTES..]);
    bytes[..HASH_BYTES].copy_from_slice(&hash.to_le_bytes());
    bytes
}

pub(super) fn decode(bytes: &[u8]) -> Result<(Schema, State), String> {
    let intact = bytes
        .split_first_chunk::<HASH_BYTES>()
        .filter(|(hash, body)| u64::from_le_bytes(**hash) == xxh3_64(body));
    let decoded = intact.and_then(|(_, body)| postcard::from_bytes(body).ok());
    decoded.ok_or_else(|| "the checkpoint is damaged".into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{damage, seeded};
    use crate::world::Genesis;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn damage_is_always_noticed(damage in damage()) {
            let (scene, entities, catalog) = Default::default();
            let state = State::empty(&Genesis { scene, entities, catalog, seed: 1, tick_rate: 60.0 });
            let intact = encode(crate::component::built_in_schema(), &state);
            let damaged = damage.apply(&intact);
            prop_assert!(decode(&intact).is_ok());
            prop_assert_eq!(decode(&damaged).is_ok(), damaged == intact);
        }
    }
}
