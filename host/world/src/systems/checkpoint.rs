//! The whole world as bytes: a hash, the schema and the state in postcard's format, and the fields.

use crate::code::{Code, Instance};
use crate::failure::Failure;
use crate::game::Game;
use crate::state::State;
use crate::state::saved::{SavedFields, push_count, push_field};
use crate::systems::bind::Stored;

use rekindle_model::diagnostic::Level;
use rekindle_model::schema::Schema;
use xxhash_rust::xxh3::xxh3_64;

const HASH_BYTES: usize = size_of::<u64>();

impl Game {
    pub fn checkpoint(&mut self) -> Result<Vec<u8>, Failure> {
        let (schema, room) = (&self.code.schema, self.checkpoint_bytes);
        let mut bytes = self.state.without_shapes(|state| begin_checkpoint(schema, state, room));
        self.save_instances(&mut bytes)?;
        self.checkpoint_bytes = bytes.len();
        Ok(seal(bytes))
    }

    /// Does `work` on the world of `checkpoint`, then takes back all but its changes to `skip` fields.
    pub(crate) fn after_undoing(
        mut self,
        checkpoint: &[u8],
        work: fn(&mut Self) -> Result<(), Failure>,
    ) -> Result<Self, Failure> {
        work(&mut self)?;
        let (Self { code, files, state: mut worked, .. }, (mut stored, mut state)) =
            (self, decode_checkpoint(checkpoint)?);
        let mut saved = Vec::new();
        for ((originals, scripts), entity) in
            state.scripts.iter_mut().zip(&mut worked.scripts).zip(0..)
        {
            for original in originals {
                stored.fields.read_next(&mut saved);
                // Loading a saved game has made new scripts of the globals.
                let same = scripts.iter_mut().filter(|it| it.behaviour == original.behaviour);
                original.instance = same.filter_map(|it| it.instance.take()).next();
                original.instance.iter().try_for_each(|it| put_back(it, &saved, &code, entity))?;
            }
        }
        for (entity, scripts) in worked.scripts.into_iter().enumerate() {
            scripts.into_iter().try_for_each(|script| script.free(&code, entity))?;
        }
        Ok(Self::around(code, files.environment, state))
    }

    /// Also warns of each value that a restore would lose, unless the last checkpoint had it too.
    fn save_instances(&mut self, out: &mut Vec<u8>) -> Result<(), Failure> {
        let (mut doomed, tried) = (Vec::new(), std::mem::take(&mut self.tried_values));
        for (scripts, entity) in self.state.scripts.iter().zip(0..) {
            for script in scripts {
                let Some(instance) = &script.instance else {
                    push_count(0, out);
                    continue;
                };
                let behaviour = instance.behaviour;
                let count = self.code.schema.behaviours[behaviour].fields.len();
                push_count(count, out);
                for field in 0..count {
                    let length = self.code.save(instance, Some(entity), field, |bytes| {
                        push_field(bytes, out);
                        bytes.len()
                    })?;
                    if !self.code.fallible_fields[behaviour].contains(&field) {
                        continue;
                    }
                    let value = &out[out.len() - length..];
                    let key = (script.serial, field, xxh3_64(value));
                    self.tried_values.insert(key);
                    if !tried.contains(&key)
                        && let Some(reason) =
                            self.code.rejection(behaviour, entity, field, value)?
                    {
                        doomed.push((entity as usize, behaviour, field, reason));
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

/// Gives an instance back the saved fields that it no longer has.
fn put_back(instance: &Instance, saved: &[&[u8]], code: &Code, entity: u32) -> Result<(), Failure> {
    for (field, &before) in saved.iter().enumerate() {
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

fn begin_checkpoint(schema: &Schema, state: &State, expected_bytes: usize) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(expected_bytes + expected_bytes / 16);
    bytes.extend([0; HASH_BYTES]);
    postcard::to_extend(&(schema, state), bytes).expect("plain data always serialises")
}

fn seal(mut bytes: Vec<u8>) -> Vec<u8> {
    let hash = xxh3_64(&bytes[HASH_BYTES..]);
    bytes[..HASH_BYTES].copy_from_slice(&hash.to_le_bytes());
    bytes
}

pub(crate) fn decode_checkpoint(bytes: &[u8]) -> Result<(Stored<'_>, State), String> {
    let intact = bytes
        .split_first_chunk::<HASH_BYTES>()
        .filter(|(hash, body)| u64::from_le_bytes(**hash) == xxh3_64(body));
    let decoded =
        intact.and_then(|(_, body)| postcard::take_from_bytes::<(Schema, State)>(body).ok());
    let ((schema, mut state), fields) = decoded.ok_or("the checkpoint is damaged")?;
    state.entities.index();
    state.tasks.index();
    Ok((Stored { schema, fields: SavedFields(fields) }, state))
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
            let intact = seal(begin_checkpoint(rekindle_model::component::built_in_schema(), &state, 0));
            let damaged = damage.apply(&intact);
            prop_assert!(decode_checkpoint(&intact).is_ok());
            prop_assert_eq!(decode_checkpoint(&damaged).is_ok(), damaged == intact);
        }
    }
}
