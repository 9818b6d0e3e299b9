//! The whole world as bytes: a hash, then the schema and the state in postcard's format.

use crate::code::{Code, Instance};
use crate::failure::Failure;
use crate::game::Game;
use crate::state::State;
use crate::state::script::Script;
use rekindle_model::schema::Schema;
use xxhash_rust::xxh3::xxh3_64;

const HASH_BYTES: usize = size_of::<u64>();

impl Game {
    pub fn checkpoint(&mut self) -> Result<Vec<u8>, Failure> {
        self.save_instances()?;
        Ok(encode_checkpoint(&self.code.schema, &self.state))
    }

    /// Does `work` on the world of `checkpoint`, then takes back all but its changes to `skip` fields.
    pub(crate) fn after_undoing(
        mut self,
        checkpoint: &[u8],
        work: fn(&mut Self) -> Result<(), Failure>,
    ) -> Result<Self, Failure> {
        work(&mut self)?;
        let (Self { code, files, state: worked, .. }, (_, mut state)) =
            (self, decode_checkpoint(checkpoint)?);
        for (entity, scripts) in worked.scripts.into_iter().enumerate() {
            for script in scripts {
                let mut originals = state.scripts.get_mut(entity).into_iter().flatten();
                // Loading a saved game has made new scripts of the globals.
                match originals.find(|it| it.behaviour == script.behaviour && it.instance.is_none())
                {
                    Some(original) => original.take_over(script.instance, &code, entity as u32)?,
                    None => script.free(&code, entity)?,
                }
            }
        }
        Ok(Self::around(code, files.environment, state))
    }

    fn save_instances(&mut self) -> Result<(), Failure> {
        for (scripts, entity) in self.state.scripts.iter_mut().zip(0..) {
            for script in scripts {
                let Some(instance) = &script.instance else { continue };
                let saved = script.saved.get_or_insert_default();
                saved.clear();
                for field in 0..self.code.schema.behaviours[instance.behaviour].fields.len() {
                    self.code.save(instance, Some(entity), field, |bytes| saved.push(bytes))?;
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
        code: &Code,
        entity: u32,
    ) -> Result<(), Failure> {
        self.instance = instance;
        let Some((saved, instance)) = self.saved.as_ref().zip(self.instance.as_ref()) else {
            return Ok(());
        };
        for (field, before) in saved.fields().enumerate() {
            if code.save(instance, Some(entity), field, |now| now != before)? {
                code.load(instance, Some(entity), field, before)?;
            }
        }
        Ok(())
    }
}

fn encode_checkpoint(schema: &Schema, state: &State) -> Vec<u8> {
    let mut bytes = postcard::to_extend(&(schema, state), vec![0; HASH_BYTES])
        .expect("plain data always serialises");
    let hash = xxh3_64(&bytes[HASH_BYTES..]);
    bytes[..HASH_BYTES].copy_from_slice(&hash.to_le_bytes());
    bytes
}

pub(crate) fn decode_checkpoint(bytes: &[u8]) -> Result<(Schema, State), String> {
    let intact = bytes
        .split_first_chunk::<HASH_BYTES>()
        .filter(|(hash, body)| u64::from_le_bytes(**hash) == xxh3_64(body));
    let decoded = intact.and_then(|(_, body)| postcard::from_bytes(body).ok());
    decoded.ok_or_else(|| "the checkpoint is damaged".into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::setup::GameSetup;
    use proptest::prelude::*;
    use rekindle_model::testing::{damage, seeded};

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn damage_is_always_noticed(damage in damage()) {
            let (scene, entities, catalog) = Default::default();
            let state = State::empty(&GameSetup { scene, entities, catalog, seed: 1, tick_rate: 60.0 });
            let intact = encode_checkpoint(rekindle_model::component::built_in_schema(), &state);
            let damaged = damage.apply(&intact);
            prop_assert!(decode_checkpoint(&intact).is_ok());
            prop_assert_eq!(decode_checkpoint(&damaged).is_ok(), damaged == intact);
        }
    }
}
