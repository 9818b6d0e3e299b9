//! Saved games: the globals, as TOML.

use crate::code::Instance;
use crate::failure::Failure;
use crate::game::Game;
use crate::report::Effect;
use crate::state::entities::GLOBAL_SLOT;
use crate::state::script::Script;
use crate::systems::bind::{Stored, bind_all};
use crate::systems::stamps::{Arrival, Moment};
use rekindle_model::catalog::MAX_FILE_BYTES;
use rekindle_model::diagnostic::line_at;
use rekindle_model::scene;
use rekindle_model::schema::Precision;
use rekindle_model::value::{Table, Value, with_plain_line_ends};
use toml_edit::{Document, Item, Key};

const FORMAT: i64 = 1;
const MAX_SLOT_BYTES: usize = 64;

impl Game {
    /// Refuses what would not load again, so that the older save stays.
    pub(crate) fn save_game(&mut self, slot: &str) -> Result<(), Failure> {
        let path = path_of(slot)?;
        let text = self.text_to_save().map_err(|failure| match failure {
            Failure::Refused(why) => {
                format!("cannot save {path}, which is left as it was: {why}").into()
            }
            fault => fault,
        })?;
        self.state.saves.insert(slot.to_owned(), text.clone());
        self.effects
            .retain(|it| !matches!(it, Effect::Save { path: earlier, .. } if *earlier == path));
        self.effects.push(Effect::Save { path, text });
        Ok(())
    }

    fn text_to_save(&self) -> Result<String, Failure> {
        let mut text = format!("format = {FORMAT}\n");
        for script in &self.state.scripts[GLOBAL_SLOT] {
            text += &format!("\n[global.{}]\n", Key::new(script.behaviour.as_str()));
            for (name, value) in self.fields_to_save(script)?.iter_mut() {
                value.write_packed_lists();
                // An orphan or a saved timer may be past our limit, and yet within the parser's.
                if !value.can_be_stored(0) && value.try_to_toml().is_none() {
                    return Err(format!("{}.{name}: it nests too deep", script.behaviour).into());
                }
                text += &format!("{} = {value}\n", Key::new(name));
            }
        }
        if text.len() as u64 > MAX_FILE_BYTES {
            let limit = MAX_FILE_BYTES >> 20;
            return Err(
                format!("the globals take more than {limit} MiB, the limit for a file").into()
            );
        }
        Ok(text)
    }

    /// Orphans go back into the file, so that a game saved by another build loses nothing.
    fn fields_to_save(&self, script: &Script) -> Result<Table, Failure> {
        let mut fields = script.orphans.clone();
        let Some(instance) = &script.instance else { return Ok(fields) };
        let members = &self.code.schema.behaviours[instance.behaviour].fields;
        for (index, field) in members.iter().enumerate() {
            let named = |why| format!("{}.{}: {why}", script.behaviour, field.name);
            let value = self.read_field(instance, GLOBAL_SLOT, index, Precision::Exact)?;
            let value = value.map_err(named)?;
            if script.stand_ins.get(&field.name) != Some(&value) {
                if let Some(why) = self.obstacle_to_loading(instance, index, &value)? {
                    return Err(named(why).into());
                }
                fields.insert(&field.name, value);
            }
        }
        let moment = Moment::of(&self.state);
        self.code.schema.visit_fields(members, &mut fields, &mut |ty, it| moment.stamp(ty, it));
        Ok(fields)
    }

    /// Only a serde value can be read from a field and yet not go back into it.
    fn obstacle_to_loading(
        &self,
        instance: &Instance,
        index: usize,
        value: &Value,
    ) -> Result<Option<String>, Failure> {
        if !self.code.fallible_fields[instance.behaviour].contains(&index) {
            return Ok(None);
        }
        let schema = &self.code.schema;
        let (field, mut value) =
            (&schema.behaviours[instance.behaviour].fields[index], value.clone());
        let mut arrival = Arrival::new(Moment::of(&self.state), true);
        schema.visit(field.ty, &mut value, &mut |ty, it| arrival.resolve(ty, it));
        let fit = schema.conform(field, &value, &Value::Null);
        if let Some(misfit) = fit.misfits.into_iter().next() {
            return Ok(Some(misfit.reason));
        }
        let bytes = schema.encode(field.ty, &fit.value, &self.state.entities);
        let reason = self.code.rejection(instance.behaviour, GLOBAL_SLOT as u32, index, &bytes)?;
        Ok(reason.map(|reason| format!("it does not load what it saves ({reason})")))
    }

    /// False if there is no such saved game.
    pub(crate) fn load_game(&mut self, slot: &str) -> Result<bool, Failure> {
        let path = path_of(slot)?;
        let mut globals = match self.state.saves.get(slot) {
            Some(text) => parse(text, &path)?,
            None if self.files.entry(&path).is_err() => return Ok(false),
            None => parse(&self.files.text(&path)?, &path)?,
        };
        let mut warnings = self.resolve_stamps(&mut globals, self.state.saves.contains_key(slot));
        let script = |(behaviour, orphans): (String, Table)| Script {
            orphans,
            ..self.state.new_script(&scene::Script {
                behaviour,
                enabled: true,
                fields: Table::default(),
            })
        };
        let loaded = globals.into_iter().map(script).collect();
        let replaced = std::mem::replace(&mut self.state.scripts[GLOBAL_SLOT], loaded);
        replaced.into_iter().try_for_each(|script| script.free(&self.code, GLOBAL_SLOT))?;
        let unbound = bind_all(&mut self.state, [GLOBAL_SLOT], &mut Stored::default(), &self.code)?;
        warnings.extend(unbound.orphaned.into_iter().map(|orphan| orphan.message));
        warnings.into_iter().for_each(|warning| self.warn_once(format!("{path}: {warning}")));
        self.state.add_missing_globals(&self.code)?;
        self.touch(GLOBAL_SLOT);
        Ok(true)
    }

    /// Puts timers and references in the terms of this moment. Returns a warning for each field that
    /// loses a reference.
    fn resolve_stamps(
        &self,
        globals: &mut [(String, Table)],
        is_of_this_play: bool,
    ) -> Vec<String> {
        let (schema, mut warnings) = (&self.code.schema, Vec::new());
        let mut arrival = Arrival::new(Moment::of(&self.state), is_of_this_play);
        for (global, fields) in globals {
            for (name, value) in fields.iter_mut() {
                if let Some((_, field)) = schema.behaviour(global).and_then(|it| it.field(name)) {
                    schema.visit(field.ty, value, &mut |ty, it| arrival.resolve(ty, it));
                }
                arrival.pass_on(value);
                let loss = arrival.take_loss();
                warnings.extend(loss.map(|it| format!("{global}.{name} loses a reference: {it}")));
            }
        }
        warnings
    }
}

fn path_of(slot: &str) -> Result<String, String> {
    let is_plain = slot.chars().all(|it| it.is_alphanumeric() || it == '-' || it == '_');
    if !is_plain || !(1..=MAX_SLOT_BYTES).contains(&slot.len()) {
        return Err(format!(
            "{slot:?} cannot name a saved game: use up to {MAX_SLOT_BYTES} letters, digits, `-` and `_`"
        ));
    }
    Ok(format!("saves/{slot}.toml"))
}

/// The fields of each global, after its name.
fn parse(text: &str, path: &str) -> Result<Vec<(String, Table)>, String> {
    let text = with_plain_line_ends(text);
    let document = Document::parse(&*text).map_err(|error| {
        let line = line_at(text.as_bytes(), error.span().map_or(0, |span| span.start));
        format!("{path}:{line}: {}", error.message())
    })?;
    if document.get("format").and_then(Item::as_integer) != Some(FORMAT) {
        return Err(format!("{path}: it is no saved game of format {FORMAT}"));
    }
    let Some(globals) = document.get("global") else { return Ok(Vec::new()) };
    let no_table = || format!("{path}: each global must be a table, like `[global.Score]`");
    let global = |(name, item): (&str, &Item)| {
        let mut fields = Table::from_toml(item.as_table_like().ok_or_else(no_table)?);
        for (field, value) in fields.iter_mut() {
            value.read_packed_lists().ok_or_else(|| {
                let line =
                    line_at(text.as_bytes(), item[field].span().map_or(0, |span| span.start));
                format!("{path}:{line}: the packed list in {name}.{field} is damaged")
            })?;
        }
        Ok((name.to_owned(), fields))
    };
    globals.as_table_like().ok_or_else(no_table)?.iter().map(global).collect()
}
