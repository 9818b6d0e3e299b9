//! Saved games: the globals, as TOML.

use crate::failure::Failure;
use crate::game::Game;
use crate::report::Effect;
use crate::state::entities::GLOBAL_SLOT;
use crate::state::script::Script;
use crate::systems::bind::bind_all;
use rekindle_model::diagnostic::line_at;
use rekindle_model::scene;
use rekindle_model::schema::{Precision, Schema};
use rekindle_model::value::{Table, Value};
use toml_edit::{DocumentMut, Item};

const FORMAT: i64 = 1;
const MAX_SLOT_BYTES: usize = 64;

impl Game {
    pub(crate) fn save_game(&mut self, slot: &str) -> Result<(), Failure> {
        let path = path_of(slot)?;
        let mut globals = toml_edit::Table::new();
        globals.set_implicit(true);
        for script in &self.state.scripts[GLOBAL_SLOT] {
            let fields = self.fields_to_save(script)?;
            let entries = fields.iter().map(|(name, value)| (name, value.to_toml()));
            globals.insert(&script.behaviour, Item::Table(entries.collect()));
        }
        let mut document = DocumentMut::new();
        document.insert("format", toml_edit::value(FORMAT));
        document.insert("global", Item::Table(globals));
        self.state.saves.insert(slot.to_owned(), document.to_string());
        self.effects
            .retain(|it| !matches!(it, Effect::Save { path: earlier, .. } if *earlier == path));
        self.effects.push(Effect::Save { path, text: document.to_string() });
        Ok(())
    }

    /// Orphans go back into the file, so that a game saved by another build loses nothing.
    fn fields_to_save(&self, script: &Script) -> Result<Table, Failure> {
        let mut fields = script.orphans.clone();
        let Some(instance) = &script.instance else { return Ok(fields) };
        for (index, field) in
            self.code.schema.behaviours[instance.behaviour].fields.iter().enumerate()
        {
            let value = self.read_field(instance, GLOBAL_SLOT, index, Precision::Exact)?;
            let value = value
                .map_err(|why| format!("cannot save {}.{}: {why}", script.behaviour, field.name))?;
            if script.stand_ins.get(&field.name) != Some(&value) {
                fields.insert(&field.name, value);
            }
        }
        Ok(fields)
    }

    /// False if there is no such saved game.
    pub(crate) fn load_game(&mut self, slot: &str) -> Result<bool, Failure> {
        let path = path_of(slot)?;
        let globals = match self.state.saves.get(slot) {
            Some(text) => parse(text, &path)?,
            None if self.files.entry(&path).is_err() => return Ok(false),
            None => parse(&self.files.text(&path)?, &path)?,
        };
        let script = |(behaviour, fields): (String, Value)| Script {
            orphans: fields.as_table().cloned().unwrap_or_default(),
            ..self.state.new_script(scene::Script {
                behaviour,
                enabled: true,
                fields: Table::default(),
            })
        };
        let loaded = globals.into_iter().map(script).collect();
        let replaced = std::mem::replace(&mut self.state.scripts[GLOBAL_SLOT], loaded);
        replaced.into_iter().try_for_each(|script| script.free(&self.code, GLOBAL_SLOT))?;
        let orphaned = bind_all(&mut self.state, [GLOBAL_SLOT], &Schema::default(), &self.code)?;
        orphaned
            .into_iter()
            .for_each(|orphan| self.warn_once(format!("{path}: {}", orphan.message)));
        self.state.add_missing_globals(&self.code)?;
        self.is_outline_stale = true;
        Ok(true)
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

fn parse(text: &str, path: &str) -> Result<Table, String> {
    let document: DocumentMut = text.parse().map_err(|error: toml_edit::TomlError| {
        let line = line_at(text.as_bytes(), error.span().map_or(0, |span| span.start));
        format!("{path}:{line}: {}", error.message())
    })?;
    if document.get("format").and_then(Item::as_integer) != Some(FORMAT) {
        return Err(format!("{path}: it is no saved game of format {FORMAT}"));
    }
    let Some(globals) = document.get("global") else { return Ok(Table::default()) };
    let globals = globals.as_table_like().map(Table::from_toml);
    globals
        .filter(|globals| globals.iter().all(|(_, fields)| fields.as_table().is_some()))
        .ok_or_else(|| format!("{path}: each global must be a table, like `[global.Score]`"))
}
