//! Packed lists in a saved game: `{ packed-list-of = "u8", base64 = "…" }`. This is a file format.
//!
//! A type is the name of a number or `"bool"`, `"Grass|Rock|"` for variants, or a list or a table
//! of types. The bytes are the ABI's.

use super::{Packed, Plain, Table, Value};
use base64::prelude::{BASE64_STANDARD, Engine};

const OF: &str = "packed-list-of";
const BYTES: &str = "base64";
/// Up to this much stays in plain lists, which people can edit.
const MAX_PLAIN_BYTES: usize = 64 << 10;

impl Value {
    /// Turns its packed lists into their form for a file, if they are large.
    pub fn write_packed_lists(&mut self) {
        let mut lists = Vec::new();
        self.find_parts(&|it| matches!(it, Self::Packed(_)), &mut lists);
        let size =
            |it: &&mut Self| if let Self::Packed(packed) = it { packed.bytes().len() } else { 0 };
        if lists.iter().map(size).sum::<usize>() <= MAX_PLAIN_BYTES {
            return;
        }
        for list in lists {
            let Self::Packed(packed) = &list else { continue };
            let bytes = Self::Text(BASE64_STANDARD.encode(packed.bytes()));
            *list = Self::Table(Table::from_iter([
                (OF.into(), describe(packed.of())),
                (BYTES.into(), bytes),
            ]));
        }
    }

    /// The reverse. `None` if one is damaged.
    pub fn read_packed_lists(&mut self) -> Option<()> {
        let mut lists = Vec::new();
        self.find_parts(&|it| it.entry(OF).and(it.entry(BYTES)).is_some(), &mut lists);
        for list in lists {
            let bytes = BASE64_STANDARD.decode(list.entry(BYTES)?.as_str()?).ok()?;
            *list = Self::Packed(Packed::checked(described(list.entry(OF)?)?, bytes)?);
        }
        Some(())
    }

    fn find_parts<'a>(
        &'a mut self,
        is_wanted: &impl Fn(&Self) -> bool,
        found: &mut Vec<&'a mut Self>,
    ) {
        if is_wanted(self) {
            return found.push(self);
        }
        match self {
            Self::List(items) => items.iter_mut().for_each(|it| it.find_parts(is_wanted, found)),
            Self::Table(table) => table.values_mut().for_each(|it| it.find_parts(is_wanted, found)),
            _ => {}
        }
    }
}

fn describe(plain: &Plain) -> Value {
    match plain {
        Plain::Bool => "bool".into(),
        Plain::Int { bytes, signed } => {
            Value::Text(format!("{}{}", if *signed { 'i' } else { 'u' }, 8 * bytes))
        }
        Plain::F32 => "f32".into(),
        Plain::F64 => "f64".into(),
        Plain::OneOf(names) => Value::Text(names.join("|") + "|"),
        Plain::Tuple(parts) => parts.iter().map(describe).collect(),
        Plain::Struct(members) => {
            Value::Table(members.iter().map(|(name, it)| (name.clone(), describe(it))).collect())
        }
    }
}

fn described(value: &Value) -> Option<Plain> {
    match value {
        Value::List(parts) => parts.iter().map(described).collect::<Option<_>>().map(Plain::Tuple),
        Value::Table(members) => {
            let member = |(name, it): (&str, &Value)| Some((name.to_owned(), described(it)?));
            members.iter().map(member).collect::<Option<_>>().map(Plain::Struct)
        }
        Value::Text(names) if names.ends_with('|') => {
            Some(Plain::OneOf(names.split_terminator('|').map(str::to_owned).collect()))
        }
        name => {
            let ints =
                [1, 2, 4, 8].map(|bytes| [true, false].map(|signed| Plain::Int { bytes, signed }));
            let mut all = ints.into_iter().flatten().chain([Plain::Bool, Plain::F32, Plain::F64]);
            all.find(|it| describe(it) == *name)
        }
    }
}
