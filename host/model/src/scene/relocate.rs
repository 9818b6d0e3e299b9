//! Has a scene follow the files that it names.
//!
//! A path is any value that is just that path, whatever its type, so that this needs no build and
//! reaches orphans and properties too. Ids, names and tags are no paths.

use super::{Entity, Scene};
use crate::component::{Animator, BuiltIn, Mesh, Parts, Sprite, Tags};
use crate::relocation::{Fate, Relocation};
use crate::value::{Table, Value};
use rekindle::Component;
use std::borrow::Cow;

/// Without that file the component would show a white shape, so it goes, with what moves it.
const SHOWN: [(&str, &str); 2] = [(Mesh::KEY, "model"), (Sprite::KEY, "image")];

impl Scene {
    /// Says whether it names any of the files. What names a deleted one is cleared, and an instance
    /// of a deleted prefab becomes a plain entity.
    pub fn relocate(&mut self, relocation: &Relocation) -> bool {
        let (blocks, mut names_any) = (self.blocks.clone(), false);
        for position in blocks.positions(0) {
            if let Cow::Owned(entity) = blocks[position].entity.relocated(relocation) {
                self.replace(position, entity);
                names_any = true;
            }
        }
        names_any
    }
}

impl Entity {
    fn relocated(&self, relocation: &Relocation) -> Cow<'_, Self> {
        let mut entity = Cow::Borrowed(self);
        for (index, slot) in self.built_ins.slots().into_iter().enumerate() {
            let Some(stored) = slot.stored().filter(|_| slot.key() != Tags::KEY) else { continue };
            if loses_its_looks(slot.key(), &stored, relocation) {
                // Beside a model, they are the model's.
                let keeps_model =
                    self.built_ins.model().is_some_and(|it| relocation.fate_of(it) != Fate::Goes);
                let dependents = [Animator::NAME, Parts::NAME].into_iter().filter(|_| !keeps_model);
                for name in dependents.chain([slot.name()]) {
                    entity.to_mut().built_ins.set_present(name, false);
                }
            } else if let Some(mended) = mended(&stored, relocation) {
                // One path fits wherever another did.
                let _ = entity.to_mut().built_ins.slots_mut()[index].put(Some(&mended));
            }
        }
        for (index, script) in self.scripts.iter().enumerate() {
            if let Some(fields) = mended_table(&script.fields, relocation) {
                entity.to_mut().scripts[index].fields = fields;
            }
        }
        for (id, keys) in self.overrides.iter() {
            if let Some(keys) = keys.as_table().and_then(|it| mended_overrides(it, relocation)) {
                entity.to_mut().overrides.insert(id, Value::Table(keys));
            }
        }
        match self.prefab.as_ref().map_or(Fate::Stays, |path| relocation.fate_of(path)) {
            Fate::Stays => {}
            Fate::Moves(to) => entity.to_mut().prefab = Some(to),
            Fate::Goes => {
                let entity = entity.to_mut();
                (entity.prefab, entity.overrides) = Default::default();
            }
        }
        entity
    }
}

fn loses_its_looks(key: &str, component: &Value, relocation: &Relocation) -> bool {
    let path = SHOWN.iter().find(|it| it.0 == key).and_then(|it| component.entry(it.1)?.as_str());
    path.is_some_and(|path| relocation.fate_of(path) == Fate::Goes)
}

/// `None`, here and below, if nothing in it changes.
fn mended_overrides(keys: &Table, relocation: &Relocation) -> Option<Table> {
    let mut changed = None;
    for (key, value) in keys.iter().filter(|(key, _)| !["name", Tags::KEY].contains(key)) {
        let is_gone = loses_its_looks(key, value, relocation);
        if let Some(value) = if is_gone { Some(false.into()) } else { mended(value, relocation) } {
            changed.get_or_insert_with(|| keys.clone()).insert(key, value);
        }
    }
    changed
}

fn mended(value: &Value, relocation: &Relocation) -> Option<Value> {
    match value {
        Value::Text(text) => mended_text(text, relocation).map(Value::Text),
        Value::Table(table) => mended_table(table, relocation).map(Value::Table),
        Value::List(items) => {
            let mut changed = None;
            for (index, item) in items.iter().enumerate() {
                if let Some(item) = mended(item, relocation) {
                    changed.get_or_insert_with(|| items.clone())[index] = item;
                }
            }
            changed.map(Value::List)
        }
        _ => None,
    }
}

fn mended_table(table: &Table, relocation: &Relocation) -> Option<Table> {
    let mut changed = None;
    for (key, value) in table.iter() {
        if let Some(value) = mended(value, relocation) {
            changed.get_or_insert_with(|| table.clone()).insert(key, value);
        }
        // A map may have paths for keys.
        match mended_text(key, relocation) {
            Some(none) if none.is_empty() => {
                drop(changed.get_or_insert_with(|| table.clone()).remove(key))
            }
            Some(path) => changed.get_or_insert_with(|| table.clone()).rename(key, &path),
            None => {}
        }
    }
    changed
}

/// An empty path is no file.
fn mended_text(text: &str, relocation: &Relocation) -> Option<String> {
    // A bare word is hardly meant as the name of a folder.
    match text.contains(['/', '.']).then(|| relocation.fate_of(text))? {
        Fate::Stays => None,
        Fate::Moves(to) => Some(to),
        Fate::Goes => Some(String::new()),
    }
}
