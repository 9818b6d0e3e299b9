//! Field values as people see them in scene files, the protocol and the inspector.

mod json;
mod legible;
mod packed;
mod packed_text;
mod path;
mod table;
mod toml;

pub(crate) use legible::legible;
pub use packed::{Packed, Plain};
pub use path::{FieldPath, Step};
pub use table::Table;
pub use toml::with_plain_line_ends;

use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;

/// How deep a value may nest. The TOML parser stops at 80, and what is saved must open again.
pub const MAX_DEPTH: usize = 64;

const BRIEF_CHARS: usize = 60;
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
    /// A list like any other, in another form.
    Packed(Packed),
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

    /// The items, if it is a list that is not packed. [`Self::items`] takes any.
    pub fn as_list(&self) -> Option<&[Value]> {
        if let Self::List(items) = self { Some(items) } else { None }
    }

    /// The items, if it is a list.
    pub fn items(&self) -> Option<impl ExactSizeIterator<Item = Cow<'_, Value>>> {
        let count = match self {
            Self::List(items) => items.len(),
            Self::Packed(packed) => packed.chunks().len(),
            _ => return None,
        };
        Some((0..count).map(|index| self.item(index).unwrap_or(Cow::Owned(Self::Null))))
    }

    /// The same list, item by item.
    pub(crate) fn unpacked(&self) -> Self {
        self.items().into_iter().flatten().map(Cow::into_owned).collect()
    }

    /// An item of a list.
    pub fn item(&self, index: usize) -> Option<Cow<'_, Value>> {
        match self {
            Self::List(items) => items.get(index).map(Cow::Borrowed),
            Self::Packed(packed) => {
                Some(Cow::Owned(Self::unpack(packed.of(), &mut packed.chunks().nth(index)?)))
            }
            _ => None,
        }
    }

    /// Takes one item off `bytes`.
    fn unpack(plain: &Plain, bytes: &mut &[u8]) -> Self {
        match plain {
            Plain::Bool => Self::Bool(plain.take(bytes) != 0),
            Plain::Int { bytes: count, signed: true } => {
                let spare = 64 - 8 * u32::from(*count);
                Self::Int((plain.take(bytes) << spare).cast_signed() >> spare)
            }
            Plain::Int { .. } => {
                let int = plain.take(bytes);
                i64::try_from(int).map_or_else(|_| Self::Text(int.to_string()), Self::Int)
            }
            Plain::F32 => f32::from_bits(plain.take(bytes) as u32).into(),
            Plain::F64 => Self::Float(f64::from_bits(plain.take(bytes))),
            Plain::OneOf(names) => {
                names.get(plain.take(bytes) as usize).cloned().map_or(Self::Null, Self::Text)
            }
            Plain::Tuple(parts) => parts.iter().map(|it| Self::unpack(it, bytes)).collect(),
            Plain::Struct(members) => Self::Table(
                members.iter().map(|(name, it)| (name.clone(), Self::unpack(it, bytes))).collect(),
            ),
        }
    }

    /// Appends it as an item of a packed list. `None` unless it is such an item with no conversion.
    pub(crate) fn pack(&self, plain: &Plain, out: &mut Vec<u8>) -> Option<()> {
        let bits = match (plain, self) {
            (Plain::Tuple(parts), Self::List(items)) if parts.len() == items.len() => {
                return parts.iter().zip(items).try_for_each(|(part, item)| item.pack(part, out));
            }
            (Plain::Struct(members), Self::Table(table)) if members.len() == table.iter().len() => {
                return members.iter().try_for_each(|(name, it)| table.get(name)?.pack(it, out));
            }
            (Plain::Bool, Self::Bool(truth)) => u64::from(*truth),
            (Plain::Int { .. }, Self::Int(int)) => {
                let is_kept = Self::unpack(plain, &mut &int.to_le_bytes()[..]) == *self;
                is_kept.then_some(int.cast_unsigned())?
            }
            (Plain::Int { bytes: 8, signed: false }, Self::Text(digits)) => {
                digits.parse().ok().filter(|&int: &u64| i64::try_from(int).is_err())?
            }
            (Plain::F32, &Self::Float(wide)) if (wide as f32).is_finite() == wide.is_finite() => {
                (wide as f32).to_bits().into()
            }
            (Plain::F32, &Self::Int(int)) if int.unsigned_abs() <= 1 << 24 => {
                (int as f32).to_bits().into()
            }
            (Plain::F64, Self::Float(float)) => float.to_bits(),
            (Plain::F64, &Self::Int(int)) if int.unsigned_abs() <= 1 << 53 => {
                (int as f64).to_bits()
            }
            (Plain::OneOf(names), Self::Text(name)) => {
                names.iter().position(|it| it == name)? as u64
            }
            _ => return None,
        };
        out.extend(&bits.to_le_bytes()[..plain.size()]);
        Some(())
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
        /// Fails once it has enough, so that the rest of a large value is not written.
        struct Start(String);
        impl fmt::Write for Start {
            fn write_str(&mut self, text: &str) -> fmt::Result {
                self.0.push_str(text);
                if self.0.len() > 4 * BRIEF_CHARS { Err(fmt::Error) } else { Ok(()) }
            }
        }
        let mut start = Start(String::new());
        let _ = fmt::write(&mut start, format_args!("{self}"));
        crate::diagnostic::shortened(&start.0, BRIEF_CHARS)
    }

    /// Whether it stays within [`MAX_DEPTH`] when it is put `depth` levels down.
    pub fn can_be_stored(&self, depth: usize) -> bool {
        let fits = |inner: &Self| inner.can_be_stored(depth + 1);
        depth <= MAX_DEPTH
            && (!matches!(self, Self::Packed(_)) || self.item(0).is_none_or(|item| fits(&item)))
            && self.as_list().is_none_or(|items| items.iter().all(fits))
            && self.as_table().is_none_or(|table| table.iter().all(|(_, inner)| fits(inner)))
    }

    /// The order in which sets and the keys of maps are written.
    pub fn order(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => a.cmp(b),
            (Self::Text(a), Self::Text(b)) => a.cmp(b),
            _ if let Some((a, b)) = self.items().zip(other.items()) => {
                let by_length = a.len().cmp(&b.len());
                a.zip(b).map(|(a, b)| a.order(&b)).find(|it| it.is_ne()).unwrap_or(by_length)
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
            Self::List(_) | Self::Packed(_) => 5,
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
            (Self::Packed(a), Self::Packed(b)) if a == b => true,
            _ => {
                self.items().zip(other.items()).is_some_and(|(a, b)| a.len() == b.len() && a.eq(b))
            }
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
            Self::List(_) | Self::Packed(_) => {
                f.write_str("[")?;
                for (index, item) in self.items().into_iter().flatten().enumerate() {
                    write!(f, "{}{item}", if index == 0 { "" } else { ", " })?;
                }
                f.write_str("]")
            }
            Self::Table(table) if table.is_empty() => f.write_str("{}"),
            Self::Table(table) if table.iter().eq([(NONE, &Self::Bool(true))]) => {
                write!(f, "{{ {} = true }}", quoted(NONE))
            }
            Self::Table(table) => {
                for (index, (key, value)) in table.iter().enumerate() {
                    f.write_str(if index == 0 { "{ " } else { ", " })?;
                    match toml_writer::TomlKeyBuilder::new(key).as_unquoted() {
                        Some(_) => write!(f, "{key} = {value}")?,
                        None => write!(f, "{} = {value}", quoted(key))?,
                    }
                }
                f.write_str(" }")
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
        if float.abs() < 1e6 && (float * 2.0).fract() == 0.0 {
            return Self::Float(float.into());
        }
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
