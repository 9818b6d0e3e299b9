//! The whole world as bytes: a hash, then the schema and the state in postcard's format.

use crate::code::{Code, Instance};
use crate::failure::Failure;
use crate::game::Game;
use crate::state::State;
use crate::state::script::Script;
use rekindle_model::diagnostic::Level;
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

    /// Also warns of each value that a restore would lose, unless the last checkpoint had it too.
    fn save_instances(&mut self) -> Result<(), Failure> {
        let mut doomed = Vec::new();
        for (scripts, entity) in self.state.scripts.iter_mut().zip(0..) {
            for script in scripts {
                let Some(instance) = &script.instance else { continue };
                let fallible = &self.code.fallible_fields[instance.behaviour];
                let before = script.saved.take_if(|_| !fallible.is_empty());
                let saved = script.saved.get_or_insert_default();
                saved.clear();
                for field in 0..self.code.schema.behaviours[instance.behaviour].fields.len() {
                    self.code.save(instance, Some(entity), field, |bytes| saved.push(bytes))?;
                }
                for &field in fallible {
                    let now = saved.fields().nth(field).unwrap_or_default();
                    if before.as_ref().and_then(|it| it.fields().nth(field)) != Some(now)
                        && let Some(reason) =
                            self.code.rejection(instance.behaviour, entity, field, now)?
                    {
                        doomed.push((entity as usize, instance.behaviour, field, reason));
                    }
                }
            }
        }
        for (entity, behaviour, field, reason) in doomed {
            let (behaviour, node) =
                (&self.code.schema.behaviours[behaviour], &self.state.entities.nodes[entity]);
            let field =
                format!("{}.{} of `{}`", behaviour.name, behaviour.fields[field].name, node.id);
            let message = format!(
                "{field} cannot be restored, so a reload, seek or recovery will reset it: it does not load what it saves ({reason})"
            );
            // The reason changes with the value, so the field alone counts as the warning.
            if self.is_new_warning(field) {
                self.log(Level::Warning, Some(entity), message);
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
                match code.load(instance, Some(entity), field, before) {
                    // It was refused when the script was bound too, and has had its warning.
                    Err(Failure::Refused(_)) => {}
                    outcome => outcome?,
                }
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
