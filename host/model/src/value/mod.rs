//! Field values as people see them in scene files, the protocol and the inspector.

mod json;
mod legible;
mod path;
mod table;
mod toml;

pub(crate) use legible::legible;
pub use path::{FieldPath, Step};
pub use table::Table;
pub use toml::with_plain_line_ends;

use serde::{Deserialize, Serialize};
use std::cmp::Ordering;
use std::fmt;

/// How deep a value may nest. The TOML parser stops at 80, and what is saved must open again.
pub const MAX_DEPTH: usize = 64;

/// TOML has no null, so it is written as `{ none = true }`.
const NONE: &str = "none";

/// A value with no type of its own: a [`Schema`](crate::schema::Schema) says what it means.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub enum Value {
    /// `None`, or an unset reference.
    Null,
    /// A truth value.
    Bool(bool),
    /// An integer. One beyond this range is [`Value::Text`].
    Int(i64),
    /// A float.
    Float(f64),
    /// A string, variant name, colour or reference.
    Text(String),
    /// A vector, tuple or collection.
    List(Vec<Value>),
    /// A struct, a map with string keys, or a variant with data.
    Table(Table),
}

impl Value {
    /// The number, if it is one.
    pub fn as_f64(&self) -> Option<f64> {
        match *self {
            Self::Int(int) => Some(int as f64),
            Self::Float(float) => Some(float),
            _ => None,
        }
    }

    /// The text, if it is one.
    pub fn as_str(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// The items, if it is a list.
    pub fn as_list(&self) -> Option<&[Value]> {
        if let Self::List(items) = self { Some(items) } else { None }
    }

    /// The entries, if it is a table.
    pub fn as_table(&self) -> Option<&Table> {
        if let Self::Table(table) = self { Some(table) } else { None }
    }

    /// The entries, to change, if it is a table.
    pub fn as_table_mut(&mut self) -> Option<&mut Table> {
        if let Self::Table(table) = self { Some(table) } else { None }
    }

    /// The entry of a table.
    pub fn entry(&self, key: &str) -> Option<&Value> {
        self.as_table()?.get(key)
    }

    /// A table of one entry, which is how a variant carries data.
    pub fn tagged(tag: &str, value: Value) -> Self {
        Self::Table([(tag.to_owned(), value)].into_iter().collect())
    }

    /// A short form for messages.
    pub fn brief(&self) -> String {
        crate::diagnostic::shortened(&self.to_string(), 60)
    }

    /// Whether it stays within [`MAX_DEPTH`] when it is put `depth` levels down.
    pub fn can_be_stored(&self, depth: usize) -> bool {
        let fits = |inner: &Self| inner.can_be_stored(depth + 1);
        depth <= MAX_DEPTH
            && self.as_list().is_none_or(|items| items.iter().all(fits))
            && self.as_table().is_none_or(|table| table.iter().all(|(_, inner)| fits(inner)))
    }

    /// The order in which sets and the keys of maps are written.
    pub fn order(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => a.cmp(b),
            (Self::Text(a), Self::Text(b)) => a.cmp(b),
            (Self::List(a), Self::List(b)) => {
                let difference = a.iter().zip(b).map(|(a, b)| a.order(b)).find(|o| o.is_ne());
                difference.unwrap_or_else(|| a.len().cmp(&b.len()))
            }
            _ if std::mem::discriminant(self) == std::mem::discriminant(other) => {
                self.to_string().cmp(&other.to_string())
            }
            _ => self.rank().cmp(&other.rank()),
        }
    }

    fn rank(&self) -> u8 {
        match self {
            Self::Null => 0,
            Self::Bool(_) => 1,
            Self::Int(_) => 2,
            Self::Float(_) => 3,
            Self::Text(_) => 4,
            Self::List(_) => 5,
            Self::Table(_) => 6,
        }
    }
}

/// Sameness, not arithmetic: `nan` equals itself, or it would count as an edit for ever.
impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Null, Self::Null) => true,
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Int(a), Self::Int(b)) => a == b,
            (Self::Float(a), Self::Float(b)) => a.total_cmp(b).is_eq() || a.is_nan() && b.is_nan(),
            (Self::Text(a), Self::Text(b)) => a == b,
            (Self::List(a), Self::List(b)) => a == b,
            (Self::Table(a), Self::Table(b)) => a == b,
            _ => false,
        }
    }
}

/// The value as one line of TOML.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => f.write_str("{ none = true }"),
            Self::Bool(truth) => write!(f, "{truth}"),
            Self::Int(int) => write!(f, "{int}"),
            Self::Float(float) if float.is_nan() => f.write_str("nan"),
            Self::Float(float) => write!(f, "{float:?}"),
            Self::Text(text) => f.write_str(&quoted(text)),
            Self::List(items) => {
                let items: Vec<String> = items.iter().map(Self::to_string).collect();
                write!(f, "[{}]", items.join(", "))
            }
            Self::Table(table) if table.is_empty() => f.write_str("{}"),
            Self::Table(table) if table.iter().eq([(NONE, &Self::Bool(true))]) => {
                write!(f, "{{ {} = true }}", quoted(NONE))
            }
            Self::Table(table) => {
                let entry = |(key, value): (&str, &Value)| {
                    format!(
                        "{} = {value}",
                        toml_writer::TomlKeyBuilder::new(key)
                            .as_unquoted()
                            .map_or_else(|| quoted(key), |_| key.to_owned())
                    )
                };
                write!(f, "{{ {} }}", table.iter().map(entry).collect::<Vec<String>>().join(", "))
            }
        }
    }
}

/// Always on one line, so that a file's line ends never become part of a value.
fn quoted(text: &str) -> String {
    use toml_writer::{ToTomlValue, TomlStringBuilder};
    TomlStringBuilder::new(text).as_basic().to_toml_value()
}

/// The `f64` with the same shortest digits, so that `0.1f32` is written `0.1`.
impl From<f32> for Value {
    fn from(float: f32) -> Self {
        let shortest = float.to_string().parse().ok().filter(|&wide: &f64| wide as f32 == float);
        Self::Float(shortest.unwrap_or(f64::from(float)))
    }
}

impl From<bool> for Value {
    fn from(truth: bool) -> Self {
        Self::Bool(truth)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<glam::Vec3> for Value {
    fn from(vector: glam::Vec3) -> Self {
        vector.to_array().into_iter().collect()
    }
}

impl<T: Into<Value>> FromIterator<T> for Value {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}
