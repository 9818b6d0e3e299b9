//! The whole world as bytes: a hash, then the schema and the state in postcard's format.

use super::{State, World};
use crate::library::Failure;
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

    /// Does `work`, then takes back all that it did but for its changes to `skip` fields.
    pub(super) fn and_undo(
        &mut self,
        work: fn(&mut Self) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        self.save_instances()?;
        let transforms = self.state.transforms.clone();
        let random_state = self.state.entities.random_state.get();
        work(self)?;
        self.state.transforms = transforms;
        self.state.entities.random_state.set(random_state);
        for (scripts, entity) in self.state.scripts.iter().zip(0..) {
            for (saved, instance) in
                scripts.iter().filter_map(|it| it.saved.as_ref().zip(it.instance.as_ref()))
            {
                for (field, before) in saved.fields().enumerate() {
                    if self.library.save(instance, entity, field, |now| now != before)? {
                        self.library.load(instance, entity, field, before)?;
                    }
                }
            }
        }
        Ok(())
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
    use crate::scene::Scene;
    use crate::testing::{damage, seeded};
    use crate::world::Genesis;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn damage_is_always_noticed(damage in damage()) {
            let scene = Scene::parse(crate::testing::SAMPLE_SCENE, "sample").unwrap();
            let entities = scene.entities().cloned().collect();
            let state = State::from(Genesis { entities, seed: 1, tick_rate: 60.0 });
            let intact = encode(crate::component::built_in_schema(), &state);
            let damaged = damage.apply(&intact);
            prop_assert!(decode(&intact).is_ok());
            prop_assert_eq!(decode(&damaged).is_ok(), damaged == intact);
        }
    }
}
