use super::{Packed, Table, Value};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

/// One move into a value.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    /// To an entry of a table. On a list, `x`, `y`, `z` and `w` are the first four items.
    Key(String),
    /// To an item of a list.
    Index(usize),
}

/// A field, or a part of one, as in `waypoints[0].x`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct FieldPath {
    /// The field's name.
    pub field: String,
    /// The way from the field to the part.
    pub steps: Vec<Step>,
}

impl FieldPath {
    /// Whether `other` is this, or a part of it.
    pub fn holds(&self, other: &Self) -> bool {
        self.field == other.field && other.steps.starts_with(&self.steps)
    }

    /// A whole field.
    pub fn new(field: &str) -> Self {
        Self { field: field.to_owned(), steps: Vec::new() }
    }

    /// The path one step further in.
    pub fn join(&self, step: Step) -> Self {
        let mut longer = self.clone();
        longer.steps.push(step);
        longer
    }
}

impl FromStr for FieldPath {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let malformed = || format!("`{text}` is not a field path like `a.b[0]`");
        let mut steps = Vec::new();
        for part in text.split('.') {
            let mut pieces = part.split('[');
            let key = pieces.next().filter(|key| !key.is_empty()).ok_or_else(malformed)?;
            steps.push(Step::Key(key.to_owned()));
            for piece in pieces {
                let index = piece.strip_suffix(']').and_then(|digits| digits.parse().ok());
                steps.push(Step::Index(index.ok_or_else(malformed)?));
            }
        }
        match steps.remove(0) {
            Step::Key(field) => Ok(Self { field, steps }),
            Step::Index(_) => Err(malformed()),
        }
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Key(key) => write!(f, ".{key}"),
            Self::Index(index) => write!(f, "[{index}]"),
        }
    }
}

impl fmt::Display for FieldPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.field)?;
        self.steps.iter().try_for_each(|step| step.fmt(f))
    }
}

impl Step {
    pub(crate) fn index(&self) -> Option<usize> {
        match self {
            Self::Index(index) => Some(*index),
            Self::Key(key) => {
                ["x", "y", "z", "w"].iter().position(|axis| axis == key).or(key.parse().ok())
            }
        }
    }
}

impl Value {
    /// The part at the end of `steps`.
    pub fn at(&self, steps: &[Step]) -> Option<Cow<'_, Value>> {
        let Some((step, rest)) = steps.split_first() else { return Some(Cow::Borrowed(self)) };
        match (self, step) {
            (Self::Table(table), Step::Key(key)) => table.get(key)?.at(rest),
            _ => match self.item(step.index()?)? {
                Cow::Borrowed(item) => item.at(rest),
                Cow::Owned(item) => Some(Cow::Owned(item.at(rest)?.into_owned())),
            },
        }
    }

    /// Replaces the part at the end of `steps`, if there is one. A packed list stays so if it can.
    pub fn put(&mut self, steps: &[Step], part: Value) -> Option<()> {
        let Some((step, rest)) = steps.split_first() else {
            *self = part;
            return Some(());
        };
        let Self::Packed(packed) = &*self else {
            return self.at_mut(std::slice::from_ref(step))?.put(rest, part);
        };
        let (index, mut new) = (step.index()?, Vec::new());
        let mut item = self.item(index)?.into_owned();
        item.put(rest, part)?;
        if item.pack(packed.of(), &mut new).is_none() {
            return self.at_mut(std::slice::from_ref(step)).map(|place| *place = item);
        }
        let mut bytes = packed.bytes().to_vec();
        bytes[index * new.len()..][..new.len()].copy_from_slice(&new);
        *self = Self::Packed(Packed::new(packed.of().clone(), bytes));
        Some(())
    }

    /// The part at the end of `steps`, to change. The lists on the way are unpacked.
    pub fn at_mut(&mut self, steps: &[Step]) -> Option<&mut Value> {
        steps.iter().try_fold(self, |value, step| {
            if let Self::Packed(_) = value {
                let items = value.items()?.map(Cow::into_owned).collect();
                *value = Self::List(items);
            }
            match (value, step) {
                (Self::Table(table), Step::Key(key)) => table.get_mut(key),
                (Self::List(items), _) => items.get_mut(step.index()?),
                _ => None,
            }
        })
    }
}

impl Table {
    /// Takes out the entry at `path`, however deep it is.
    pub fn remove_at(&mut self, path: &FieldPath) -> Option<Value> {
        let Some((last, outer)) = path.steps.split_last() else { return self.remove(&path.field) };
        match (self.get_mut(&path.field)?.at_mut(outer)?, last) {
            (Value::Table(table), Step::Key(key)) => table.remove(key),
            _ => None,
        }
    }
}
