//! An entity as the keys of a scene file.

use super::{Entity, Script};
use crate::component::BuiltIn;
use crate::value::{Table, Value};

pub(super) const SCENE_KEYS: &[&str] = &["format", "entity"];
/// Besides those of the built-in components.
pub(super) const ENTITY_KEYS: &[&str] = &[
    "id",
    "name",
    "parent",
    "active",
    "position",
    "rotation",
    "scale",
    "prefab",
    "overrides",
    "script",
];
pub(super) const SCRIPT_KEYS: &[&str] = &["behaviour", "enabled", "fields"];

/// Whether a component's key is written only once it differs from its default.
fn is_seldom_set(component: &str, key: &str) -> bool {
    matches!(component, "sprite" | "animator" | "socket" | "emitter")
        || matches!(key, "blend" | "filter" | "background" | "fog")
}

impl Entity {
    /// The keys of its table, but for the scripts.
    pub(super) fn keys(&self) -> Table {
        let mut keys = Table::default();
        for (key, text) in [
            ("id", Some(&self.id)),
            ("name", self.name.as_ref()),
            ("parent", self.parent.as_ref()),
            ("prefab", self.prefab.as_ref()),
        ] {
            text.iter().for_each(|text| keys.insert(key, text.as_str().into()));
        }
        keys.insert("active", self.active.into());
        self.pose.to_table().into_iter().for_each(|(key, value)| keys.insert(&key, value));
        for slot in self.built_ins.slots() {
            let Some(mut stored) = slot.stored() else { continue };
            if let (Value::Table(table), Some(defaults)) = (&mut stored, slot.defaults()) {
                // What is unset or off is so by default, and not worth writing.
                let is_telling = |(key, value): &(String, Value)| {
                    let is_off = [Value::Null, false.into()].contains(value);
                    !(is_off || is_seldom_set(slot.key(), key) && defaults.get(key) == Some(value))
                };
                *table = std::mem::take(table).into_iter().filter(is_telling).collect();
            }
            keys.insert(slot.key(), stored);
        }
        if !self.overrides.is_empty() {
            keys.insert("overrides", Value::Table(self.overrides.clone()));
        }
        keys
    }

    /// Equality, but for `nan`, which is the same as itself here.
    pub(super) fn is_same(&self, other: &Self) -> bool {
        self == other || self.scripts == other.scripts && self.keys() == other.keys()
    }
}

impl Script {
    pub(super) fn keys(&self) -> Table {
        let mut keys = Table::default();
        keys.insert("behaviour", self.behaviour.as_str().into());
        keys.insert("enabled", self.enabled.into());
        if !self.fields.is_empty() {
            keys.insert("fields", Value::Table(self.fields.clone()));
        }
        keys
    }
}
