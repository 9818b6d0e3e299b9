//! What a library says about its behaviours, and the conversions that follow from it.
//!
//! A field has two forms: the ABI's bytes, which checkpoints hold, and a `Value`. Any value is
//! first *conformed* to a type, which fills its gaps and reports what has no home, and can then
//! be *encoded* without fail.

mod carry;
mod conform;
mod decode;
mod encode;
mod from_abi;
mod leaves;
mod members;
mod moves;
mod outline;
mod plain;
mod plan;
mod rename;
#[cfg(test)]
mod tests;
mod traits;
mod visit;

pub use carry::reunite;
pub use conform::{AssetUse, Misfit};
pub use decode::{Handles, NoHandles, Precision};
pub use encode::{pairs_of, variant_of};
pub use from_abi::{read_behaviours, read_types};
pub use leaves::{color_from_value, color_to_value};
pub use leaves::{degrees_to_rotation, rotation_to_degrees};
pub use plan::{Migration, MigrationKind};
pub use plan::{Plan, Source};
pub use traits::{is_trait, without_module};

use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::sync::OnceLock;

/// The behaviours of one build, and the types of their fields.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Schema {
    pub types: Vec<Type>,
    /// In the library's own order.
    pub behaviours: Vec<Behaviour>,
    /// The names of built-in components that are a behaviour's too.
    pub(crate) taken_names: Vec<String>,
    #[serde(skip)]
    pub(crate) places: Places,
}

/// Where each behaviour was when one was first looked for. It is only a hint, and no part of a schema.
#[derive(Clone, Debug, Default)]
pub(crate) struct Places(OnceLock<HashMap<String, usize>>);

impl PartialEq for Places {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// A type within its [`Schema`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TypeRef(pub u32);

/// The type of a field. The ABI's `RkKind` gives the encoding of each.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Type {
    Bool,
    Int { bytes: u8, signed: bool },
    F32,
    F64,
    Text,
    Vector { element: TypeRef, length: usize },
    Rotation,
    Color,
    Duration,
    Timer { is_unscaled: bool },

    Entity { requires: Option<String> },
    Option(TypeRef),
    Array { element: TypeRef, length: usize },
    List(TypeRef),
    Set(TypeRef),
    Map { key: TypeRef, value: TypeRef },
    Tuple(Record),
    Struct(Record),
    Enum(Record),
    Json,
    Asset { kind: String },
    Topic,
}

/// The inside of a tuple, struct or enum.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// Its name in the code.
    pub name: String,
    /// Its fields or variants.
    pub members: Vec<Member>,
    pub initial: Vec<u8>,
}

/// A field or a variant.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Member {
    /// Its name in the code.
    pub name: String,
    /// Its earlier names.
    pub was: Vec<String>,
    /// Its doc comment.
    pub doc: String,
    /// The heading to show it under, or nothing.
    pub group: String,
    /// Whether it is the designer's rather than run-time state.
    pub public: bool,
    /// The least and greatest values to offer.
    pub range: Option<(f64, f64)>,
    /// Its type.
    pub ty: TypeRef,
}

/// A behaviour, a global, or a built-in component.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Behaviour {
    /// Its name in the code.
    pub name: String,
    /// Its earlier names.
    pub was: Vec<String>,
    /// Its doc comment.
    pub doc: String,
    /// Where it is defined, as the compiler gave it.
    pub file: String,
    /// The line in `file`.
    pub line: u32,
    /// Its kept fields.
    pub fields: Vec<Member>,
    /// The methods that the inspector shows as buttons.
    pub buttons: Vec<String>,
    /// Whether the world has one of it, which no entity can have.
    pub is_global: bool,
    /// Whether it is such a global that saved games leave alone.
    pub is_settings: bool,
    /// The traits that it can be reached by, each as `dyn module::Name`.
    pub traits: Vec<String>,
    pub order: i32,
    /// The encoded default of each field.
    pub defaults: Vec<Vec<u8>>,
}

impl Member {
    /// Its name, then its earlier ones.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.name).chain(&self.was).map(String::as_str)
    }
}

impl Record {
    /// The variant that `name` means: by any of its names, and failing that in any letter case.
    pub fn variant(&self, name: &str) -> Option<(usize, &Member)> {
        let variants = || self.members.iter().enumerate();
        let exact = variants().find(|(_, variant)| variant.names().any(|known| known == name));
        exact.or_else(|| variants().find(|(_, variant)| variant.name.eq_ignore_ascii_case(name)))
    }
}

impl Behaviour {
    /// The field that has, or once had, this name.
    pub fn field(&self, name: &str) -> Option<(usize, &Member)> {
        self.fields.iter().enumerate().find(|(_, field)| field.names().any(|known| known == name))
    }
}

impl std::ops::Index<TypeRef> for Schema {
    type Output = Type;

    fn index(&self, ty: TypeRef) -> &Type {
        &self.types[ty.0 as usize]
    }
}

impl Schema {
    /// The behaviour that has, or once had, this name.
    pub fn behaviour(&self, name: &str) -> Option<&Behaviour> {
        self.behaviour_index(name).map(|index| &self.behaviours[index])
    }

    /// Adds the behaviours of another library after these.
    pub fn append(&mut self, mut other: Self) {
        let shift = |ty: &mut TypeRef| ty.0 += self.types.len() as u32;
        let fields = other.behaviours.iter_mut().flat_map(|it| &mut it.fields);
        fields.for_each(|field| shift(&mut field.ty));
        other.types.iter_mut().flat_map(Type::parts_mut).for_each(shift);
        self.types.append(&mut other.types);
        self.behaviours.append(&mut other.behaviours);
    }

    /// The behaviours that an entity can have.
    pub fn attachable(&self) -> impl Iterator<Item = &Behaviour> {
        self.behaviours.iter().filter(|behaviour| !behaviour.is_global)
    }

    pub fn behaviour_index(&self, name: &str) -> Option<usize> {
        let all = || self.behaviours.iter();
        let places =
            self.places.0.get_or_init(|| all().map(|it| it.name.clone()).zip(0..).collect());
        let is_it = |index: &usize| self.behaviours.get(*index).is_some_and(|it| it.name == name);
        let hinted = places.get(name).copied().filter(is_it);
        let current = hinted.or_else(|| all().position(|behaviour| behaviour.name == name));
        current.or_else(|| all().position(|behaviour| behaviour.was.iter().any(|was| was == name)))
    }

    /// Which of an entity's scripts is `behaviour`: the one of that name, or else of another that
    /// it has had.
    pub fn find_script<'a>(
        &self,
        scripts: impl Iterator<Item = &'a str> + Clone,
        behaviour: &str,
    ) -> Option<usize> {
        scripts.clone().position(|name| name == behaviour).or_else(|| {
            let Behaviour { name: newest, was, .. } = self.behaviour(behaviour)?;
            scripts.clone().position(|name| name == newest || was.iter().any(|was| was == name))
        })
    }

    /// Whether a variant of this type carries no data.
    pub fn is_unit(&self, ty: TypeRef) -> bool {
        matches!(&self[ty], Type::Tuple(record) if record.members.is_empty())
    }

    /// Whether a map with this key is a table, rather than a list of pairs.
    pub fn is_table_key(&self, key: TypeRef) -> bool {
        self[key] == Type::Text
    }

    /// Whether `Null` is a value of this type, so that an `Option` of it needs `{ some = … }`.
    pub fn is_nullable(&self, ty: TypeRef) -> bool {
        match &self[ty] {
            Type::Option(_) => true,
            Type::Tuple(Record { members, .. }) if members.len() == 1 => {
                self.is_nullable(members[0].ty)
            }
            _ => false,
        }
    }

    /// Whether a serde value is any part of `ty`. Only those may fail to load what they saved.
    pub fn holds_json(&self, ty: TypeRef) -> bool {
        let mut seen = std::collections::HashSet::new();
        let mut pending = vec![ty];
        while let Some(ty) = pending.pop() {
            if self[ty] == Type::Json {
                return true;
            }
            pending.extend(self[ty].parts().into_iter().filter(|part| seen.insert(*part)));
        }
        false
    }

    /// Whether bytes of `ty` mean the same as bytes of `other_ty` in `other`.
    pub fn same_encoding(&self, ty: TypeRef, other: &Schema, other_ty: TypeRef) -> bool {
        let mut seen = std::collections::HashSet::new();
        let mut pending = vec![(ty, other_ty)];
        while let Some((a, b)) = pending.pop() {
            if !seen.insert((a, b)) {
                continue;
            }
            let (a, b) = (&self[a], &other[b]);
            let alike = match (a, b) {
                (Type::Int { .. }, _) => a == b,
                (Type::Vector { length: a, .. }, Type::Vector { length: b, .. })
                | (Type::Array { length: a, .. }, Type::Array { length: b, .. }) => a == b,
                (Type::Tuple(a), Type::Tuple(b))
                | (Type::Struct(a), Type::Struct(b))
                | (Type::Enum(a), Type::Enum(b)) => {
                    a.members.iter().map(|m| &m.name).eq(b.members.iter().map(|m| &m.name))
                }
                _ => std::mem::discriminant(a) == std::mem::discriminant(b),
            };
            if !alike {
                return false;
            }
            pending.extend(a.parts().into_iter().zip(b.parts()));
        }
        true
    }
}

impl Type {
    fn parts_mut(&mut self) -> Vec<&mut TypeRef> {
        match self {
            Self::Vector { element, .. }
            | Self::Array { element, .. }
            | Self::Option(element)
            | Self::List(element)
            | Self::Set(element) => vec![element],
            Self::Map { key, value } => vec![key, value],
            Self::Tuple(record) | Self::Struct(record) | Self::Enum(record) => {
                record.members.iter_mut().map(|member| &mut member.ty).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The types that it is made of.
    fn parts(&self) -> Vec<TypeRef> {
        match self {
            Self::Vector { element, .. }
            | Self::Array { element, .. }
            | Self::Option(element)
            | Self::List(element)
            | Self::Set(element) => vec![*element],
            Self::Map { key, value } => vec![*key, *value],
            Self::Tuple(record) | Self::Struct(record) | Self::Enum(record) => {
                record.members.iter().map(|member| member.ty).collect()
            }
            _ => Vec::new(),
        }
    }
}
