use super::Value;
use serde::{Deserialize, Serialize};
use thin_vec::ThinVec;

/// Named values in the order they were added.
///
/// A scene holds a few entries for each of up to a million scripts, so this is a plain list: a
/// hash map would be several times the size and no faster. Most are empty, and then take one word.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Table(ThinVec<(String, Value)>);

impl Table {
    /// The value under `key`.
    pub fn get(&self, key: &str) -> Option<&Value> {
        Some(&self.0[self.position(key)?].1)
    }

    /// The value under `key`, to change.
    pub fn get_mut(&mut self, key: &str) -> Option<&mut Value> {
        self.position(key).map(|index| &mut self.0[index].1)
    }

    /// Replaces the value under `key`, or adds it at the end.
    pub fn insert(&mut self, key: &str, value: Value) {
        match self.get_mut(key) {
            Some(slot) => *slot = value,
            None => self.0.push((key.to_owned(), value)),
        }
    }

    /// Takes out the value under `key`.
    pub fn remove(&mut self, key: &str) -> Option<Value> {
        self.position(key).map(|index| self.0.remove(index).1)
    }

    /// Gives an entry another key, in place, unless that key is taken.
    pub fn rename(&mut self, from: &str, to: &str) {
        if let (Some(index), None) = (self.position(from), self.position(to)) {
            to.clone_into(&mut self.0[index].0);
        }
    }

    /// The entries in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &Value)> {
        self.0.iter().map(|(key, value)| (key.as_str(), value))
    }

    /// The entries in order, to change their values.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&str, &mut Value)> {
        self.0.iter_mut().map(|(key, value)| (key.as_str(), value))
    }

    /// The values in order, to change.
    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        self.0.iter_mut().map(|(_, value)| value)
    }

    /// Whether there are no entries.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Gives back the room of removed entries.
    pub fn shrink(&mut self) {
        self.0.shrink_to_fit();
    }

    fn position(&self, key: &str) -> Option<usize> {
        self.0.iter().position(|(name, _)| name == key)
    }
}

/// The order of entries makes no difference.
impl PartialEq for Table {
    fn eq(&self, other: &Self) -> bool {
        self.0.len() == other.0.len()
            && (self.0 == other.0 || self.iter().all(|(key, value)| other.get(key) == Some(value)))
    }
}

/// The keys must differ.
impl FromIterator<(String, Value)> for Table {
    fn from_iter<I: IntoIterator<Item = (String, Value)>>(entries: I) -> Self {
        let entries = entries.into_iter();
        let mut all = ThinVec::with_capacity(entries.size_hint().0);
        entries.for_each(|entry| all.push(entry));
        all.shrink_to_fit();
        Self(all)
    }
}

impl IntoIterator for Table {
    type Item = (String, Value);
    type IntoIter = thin_vec::IntoIter<Self::Item>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}
