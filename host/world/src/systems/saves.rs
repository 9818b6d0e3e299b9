//! Saved games and the player's settings: the globals, as TOML.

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
use std::collections::BTreeSet;
use toml_edit::{Document, Item, Key};

const FORMAT: i64 = 1;
const MAX_SLOT_BYTES: usize = 64;
/// No slot can have its name.
const SETTINGS: &str = "saves/player.settings.toml";

/// The fields of each, after its name.
type Globals = Vec<(String, Table)>;

impl Game {
    pub(crate) fn save_game(&mut self, slot: &str) -> Result<(), Failure> {
        self.save_globals(path_of(slot)?, false, Vec::new())
    }

    pub(crate) fn save_settings(&mut self) -> Result<(), Failure> {
        if !self.code.schema.behaviours.iter().any(|it| it.is_settings) {
            return Err("there are no settings to save: mark a global `#[global(settings)]`"
                .to_owned()
                .into());
        }
        // Those that another build has saved stay. A damaged file has had its warning.
        let mut others = self.read_globals(SETTINGS).ok().flatten().unwrap_or_default();
        others.retain(|(name, _)| !self.is_settings(name));
        self.save_globals(SETTINGS.into(), true, others)
    }

    pub(crate) fn has_slot(&self, slot: &str) -> Result<bool, String> {
        let path = path_of(slot)?;
        Ok(self
            .state
            .saves
            .get(&path)
            .map_or(self.files.catalog.files.contains_key(&path), Option::is_some))
    }

    pub(crate) fn slots(&self) -> BTreeSet<&str> {
        let stored = self.files.catalog.files.range("saves/".to_owned().."saves0".to_owned());
        let paths = stored.map(|it| it.0).chain(self.state.saves.keys());
        let slots = paths.filter_map(|it| it.strip_prefix("saves/")?.strip_suffix(".toml"));
        slots.filter(|slot| self.has_slot(slot) == Ok(true)).collect()
    }

    pub(crate) fn delete_slot(&mut self, slot: &str) -> Result<(), String> {
        path_of(slot).map(|path| self.store(path, None))
    }

    fn store(&mut self, path: String, text: Option<String>) {
        self.unwritten.push(path.clone());
        self.state.saves.insert(path, text);
    }

    /// Makes one effect for each changed file, in the order of their last changes.
    pub(crate) fn release_saves(&mut self) {
        let (paths, mut seen) = (std::mem::take(&mut self.unwritten), BTreeSet::new());
        let newest_first = Vec::from_iter(paths.iter().rev().filter(|&path| seen.insert(path)));
        for path in newest_first.into_iter().rev() {
            self.effects
                .push(Effect::Save { path: path.clone(), text: self.state.saves[path].clone() });
        }
    }

    fn is_settings(&self, global: &str) -> bool {
        self.code.schema.behaviour(global).is_some_and(|it| it.is_settings)
    }

    /// Saves the settings or else the rest, after `others`. It refuses what would not load again, so
    /// that the older file stays.
    fn save_globals(
        &mut self,
        path: String,
        are_settings: bool,
        others: Globals,
    ) -> Result<(), Failure> {
        let text = self.text_to_save(are_settings, others).map_err(|failure| match failure {
            Failure::Refused(why) => {
                format!("cannot save {path}, which is left as it was: {why}").into()
            }
            fault => fault,
        })?;
        self.store(path, Some(text));
        Ok(())
    }

    fn text_to_save(&self, are_settings: bool, mut globals: Globals) -> Result<String, Failure> {
        let scripts = self.state.scripts[GLOBAL_SLOT].iter();
        for script in scripts.filter(|it| self.is_settings(&it.behaviour) == are_settings) {
            globals.push((script.behaviour.to_string(), self.fields_to_save(script)?));
        }
        let mut text = format!("format = {FORMAT}\n");
        for (global, mut fields) in globals {
            text += &format!("\n[global.{}]\n", Key::new(global.as_str()));
            for (name, value) in fields.iter_mut() {
                value.write_packed_lists();
                // An orphan or a saved timer may be past our limit, and yet within the parser's.
                if !value.can_be_stored(0) && value.try_to_toml().is_none() {
                    return Err(format!("{global}.{name}: it nests too deep").into());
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
        self.load_globals(&path_of(slot)?, false)
    }

    /// For a new game.
    pub(crate) fn load_settings(&mut self) -> Result<(), Failure> {
        if !self.code.schema.behaviours.iter().any(|it| it.is_settings) {
            return Ok(());
        }
        match self.load_globals(SETTINGS, true) {
            Err(Failure::Refused(why)) => {
                self.warn_once(format!("{why}; the settings keep their defaults"))
            }
            outcome => drop(outcome?),
        }
        Ok(())
    }

    fn read_globals(&self, path: &str) -> Result<Option<Globals>, String> {
        match self.state.saves.get(path) {
            Some(text) => text.as_ref().map(|text| parse(text, path)).transpose(),
            None if !self.files.catalog.files.contains_key(path) => Ok(None),
            None => parse(&self.files.text(path)?, path).map(Some),
        }
    }

    /// Replaces the settings, or else the rest.
    fn load_globals(&mut self, path: &str, are_settings: bool) -> Result<bool, Failure> {
        let Some(mut globals) = self.read_globals(path)? else { return Ok(false) };
        globals.retain(|(name, _)| self.is_settings(name) == are_settings);
        let mut warnings = self.resolve_stamps(&mut globals, self.state.saves.contains_key(path));
        let script = |(behaviour, orphans): (String, Table)| Script {
            orphans,
            ..self.state.new_script(&scene::Script {
                behaviour,
                enabled: true,
                fields: Table::default(),
            })
        };
        let loaded = globals.into_iter().map(script).collect();
        let before = std::mem::replace(&mut self.state.scripts[GLOBAL_SLOT], loaded);
        let (replaced, kept): (Vec<Script>, Vec<Script>) =
            before.into_iter().partition(|it| self.is_settings(&it.behaviour) == are_settings);
        self.state.scripts[GLOBAL_SLOT].extend(kept);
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
            schema.move_fields(schema.behaviour(global).map_or(&[], |it| &it.fields), fields);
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

fn parse(text: &str, path: &str) -> Result<Globals, String> {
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
