//! Fits any value to a type, converting only where nothing is lost.

use super::leaves::{Integer, color_from_value, color_to_value, float, rotation_from_value};
use super::{Member, NoHandles, Record, Schema, Type, TypeRef, pairs_of, variant_of};
use super::{is_trait, without_module};
use crate::value::{FieldPath, MAX_DEPTH, Packed, Plain, Step, Table, Value};

use std::fmt;

/// A value made complete for its type.
pub struct Fit {
    /// Has every member, under its current name.
    pub value: Value,
    /// The parts that found no home. Members that they were meant for took their defaults.
    pub misfits: Vec<Misfit>,
    pub references: Vec<Reference>,
    /// The paths of the files that it names.
    pub assets: Vec<AssetUse>,
}

/// A file, and what the field that names it takes it for.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct AssetUse {
    pub path: String,
    /// As the SDK names it, such as `Sound`.
    pub kind: String,
}

impl AssetUse {
    /// The `kind` of a model that a collider is made from.
    pub const SOLID: &str = "Solid";
}

/// A value, or a part of one, that does not suit its place.
#[derive(Clone, Debug)]
pub struct Misfit {
    /// Where the trouble is.
    pub path: FieldPath,
    /// How many of the path's steps lead to what goes unused: one bad item spoils its whole list.
    unused_depth: usize,
    pub reason: String,
}

impl Misfit {
    /// The way to the part that goes unused.
    pub fn unused(&self) -> &[Step] {
        &self.path.steps[..self.unused_depth]
    }
}

/// An entity that a value names.
pub struct Reference {
    pub path: FieldPath,
    pub id: String,
    pub requires: Option<String>,
}

impl fmt::Display for Misfit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.path, self.reason)
    }
}

impl Schema {
    /// Fits `value` to `field`. What it lacks, or gets wrong, comes from `base`, a complete value.
    pub fn conform(&self, field: &Member, value: &Value, base: &Value) -> Fit {
        let mut fitter = Fitter::new(self, &field.name);
        let value = fitter.or_base(field.ty, value, base);
        Fit { value, misfits: fitter.misfits, references: fitter.references, assets: fitter.assets }
    }

    /// Fits a value that belongs to no field. The second part is what had to be left out of it.
    pub fn conform_alone(
        &self,
        ty: TypeRef,
        value: &Value,
    ) -> Result<(Value, Vec<Misfit>), Misfit> {
        let mut fitter = Fitter::new(self, "value");
        fitter.fit(ty, value, None).map(|value| (value, fitter.misfits))
    }

    /// Whether `value` is used at all, if perhaps not every member of it.
    pub fn fits(&self, ty: TypeRef, value: &Value) -> bool {
        Fitter::new(self, "").fit(ty, value, None).is_ok()
    }

    /// The type in words, for messages.
    pub fn type_name(&self, ty: TypeRef) -> String {
        match &self[ty] {
            Type::Bool => "true or false".into(),
            Type::Int { bytes, signed } => {
                format!("{}{}", if *signed { "an i" } else { "a u" }, u32::from(*bytes) * 8)
            }
            Type::F32 => "an f32".into(),
            Type::F64 => "an f64".into(),
            Type::Text => "a string".into(),
            Type::Vector { length, .. } => format!("a list of {length} numbers"),
            Type::Rotation => "a list of 3 angles in degrees".into(),
            Type::Color => "a colour like \"#e8833a\"".into(),
            Type::Duration | Type::Timer { .. } => "a number of seconds".into(),
            Type::Entity { .. } => "an entity's id".into(),
            Type::Option(_) => "an optional value".into(),
            Type::Array { length, .. } => format!("a list of {length}"),
            Type::List(_) => "a list".into(),
            Type::Set(_) => "a list without repeats".into(),
            Type::Map { key, .. } if self.is_table_key(*key) => "a table".into(),
            Type::Map { .. } => "a list of [key, value] pairs without repeats".into(),
            Type::Tuple(record) => format!("a list of {}", record.members.len()),
            Type::Struct(record) => format!("a table of the fields of {}", record.name),
            Type::Enum(record) => {
                let names: Vec<&str> = record.members.iter().map(|m| m.name.as_str()).collect();
                format!("one of {}", names.join(", "))
            }
            Type::Json => "a serde value".into(),
            Type::Asset { .. } => "a file's path in the project".into(),
            Type::Topic => "a topic's name".into(),
        }
    }
}

struct Fitter<'a> {
    schema: &'a Schema,
    path: FieldPath,
    depth: usize,
    misfits: Vec<Misfit>,
    references: Vec<Reference>,
    assets: Vec<AssetUse>,
}

type Fitted = Result<Value, Misfit>;

impl<'a> Fitter<'a> {
    fn new(schema: &'a Schema, field: &str) -> Self {
        Self {
            schema,
            path: FieldPath::new(field),
            depth: 0,
            misfits: Vec::new(),
            references: Vec::new(),
            assets: Vec::new(),
        }
    }

    fn or_base(&mut self, ty: TypeRef, value: &Value, base: &Value) -> Value {
        self.fit(ty, value, Some(base)).unwrap_or_else(|misfit| {
            self.misfits.push(Misfit { unused_depth: self.path.steps.len(), ..misfit });
            base.clone()
        })
    }

    /// A failure leaves no findings behind, so that the caller can try something else.
    fn fit(&mut self, ty: TypeRef, value: &Value, base: Option<&Value>) -> Fitted {
        if self.depth > MAX_DEPTH {
            return Err(self.misfit(format!("it nests more than {MAX_DEPTH} deep")));
        }
        let before = (self.misfits.len(), self.references.len(), self.assets.len());
        self.depth += 1;
        let fitted = self.by_type(ty, value, base);
        self.depth -= 1;
        fitted.inspect_err(|_| {
            self.misfits.truncate(before.0);
            self.references.truncate(before.1);
            self.assets.truncate(before.2);
        })
    }

    fn by_type(&mut self, ty: TypeRef, value: &Value, base: Option<&Value>) -> Fitted {
        let schema = self.schema;
        let fitted = match (&schema[ty], value) {
            (Type::Option(_) | Type::Entity { .. } | Type::Asset { .. }, Value::Null) => {
                Some(Value::Null)
            }
            (Type::Asset { .. }, Value::Text(path)) if path.is_empty() => Some(Value::Null),
            (Type::Asset { kind }, Value::Text(path)) => {
                self.assets.push(AssetUse { path: path.clone(), kind: kind.clone() });
                Some(value.clone())
            }
            (Type::Entity { requires }, Value::Text(id)) => {
                let (path, requires) = (self.path.clone(), requires.clone());
                self.references.push(Reference { path, id: id.clone(), requires });
                Some(value.clone())
            }
            (Type::Option(element), _) => {
                let base = base.filter(|base| **base != Value::Null);
                let base = base.map(|base| schema.inside_some(*element, base));
                let inner = self.fit(*element, schema.inside_some(*element, value), base)?;
                Some(schema.some_value(*element, inner))
            }
            (
                Type::Vector { element, length } | Type::Array { element, length },
                Value::List(items),
            ) if items.len() == *length => {
                Some(Value::List(self.items(std::iter::repeat(*element), items, base)?))
            }
            (Type::Array { element, length }, Value::Packed(packed))
                if packed.chunks().len() == *length =>
            {
                Some(self.packed(*element, value, base)?)
            }
            (Type::List(element), Value::Packed(packed)) => {
                let each = self.packed(*element, value, None);
                let is_flat = !matches!(packed.of(), Plain::Tuple(_));
                Some(each.or_else(|misfit| {
                    let only = is_flat.then(|| self.fit(*element, value, None).ok()).flatten();
                    only.map(|only| Value::List(vec![only])).ok_or(misfit)
                })?)
            }
            (Type::Set(_) | Type::Map { .. }, Value::Packed(_)) => {
                Some(self.by_type(ty, &value.unpacked(), base)?)
            }
            (Type::List(element), _) => Some(Value::List(self.list(*element, value)?)),
            (Type::Set(element), _) => {
                let mut items = self.list(*element, value)?;
                items.sort_by(Value::order);
                items.windows(2).all(|pair| pair[0] != pair[1]).then_some(Value::List(items))
            }
            (Type::Map { key, value: element }, _) => self.map(*key, *element, value)?,
            (Type::Tuple(Record { members, .. }), _) if members.len() == 1 => {
                let initial = schema.initial(ty);
                Some(self.fit(members[0].ty, value, base.or(Some(&initial)))?)
            }
            (Type::Tuple(Record { members, .. }), Value::List(items))
                if items.len() == members.len() =>
            {
                Some(Value::List(self.items(members.iter().map(|m| m.ty), items, base)?))
            }
            (Type::Struct(record), Value::Table(table)) => {
                Some(self.record(ty, record, table, base))
            }
            (Type::Enum(record), _) => self.variant(record, value, base)?,
            (Type::Json, _) if value.can_be_stored(self.depth) => Some(value.clone()),
            (Type::Json, _) => {
                return Err(self.misfit(format!("it nests more than {MAX_DEPTH} deep")));
            }
            (leaf, _) => fit_leaf(leaf, value),
        };
        let fitted = fitted.or_else(|| match value.as_list()? {
            [only] => self.fit(ty, only, base).ok(),
            _ => None,
        });
        fitted.ok_or_else(|| {
            self.misfit(format!("{} is not {}", value.brief(), schema.type_name(ty)))
        })
    }

    fn items(
        &mut self,
        types: impl Iterator<Item = TypeRef>,
        items: &[Value],
        base: Option<&Value>,
    ) -> Result<Vec<Value>, Misfit> {
        let fit = |(index, (item, ty)): (usize, (&Value, TypeRef))| {
            let base = base.and_then(|base| base.item(index));
            self.within(Step::Index(index), |fitter| fitter.fit(ty, item, base.as_deref()))
        };
        items.iter().zip(types).enumerate().map(fit).collect()
    }

    /// A packed list as it is, or else item by item. It is never all unpacked if it can be packed again.
    fn packed(&mut self, element: TypeRef, list: &Value, base: Option<&Value>) -> Fitted {
        let plain = self.schema.plain(element);
        if matches!(list, Value::Packed(packed) if Some(packed.of()) == plain.as_ref()) {
            return Ok(list.clone());
        }
        let (schema, mut bytes) = (self.schema, Vec::new());
        let mut fitted = list.items().into_iter().flatten().enumerate().map(|(index, item)| {
            let base = base.and_then(|base| base.item(index));
            self.within(Step::Index(index), |fitter| fitter.fit(element, &item, base.as_deref()))
        });
        let Some(plain) = plain else { return fitted.collect() };
        fitted.try_for_each(|item| {
            item.map(|it| bytes.extend(schema.encode(element, &it, &NoHandles)))
        })?;
        Ok(Value::Packed(Packed::new(plain, bytes)))
    }

    /// A list of `element`s, or one `element` that becomes a list.
    fn list(&mut self, element: TypeRef, value: &Value) -> Result<Vec<Value>, Misfit> {
        let only = |fitter: &mut Self| fitter.fit(element, value, None).map(|only| vec![only]);
        match value {
            Value::Null => Ok(Vec::new()),
            Value::List(items) => {
                let each = self.items(std::iter::repeat(element), items, None);
                // Trying both ways at each level of a recursive list would take exponential time.
                let is_flat = items.iter().all(|item| item.items().is_none());
                each.or_else(
                    |misfit| if is_flat { only(self).or(Err(misfit)) } else { Err(misfit) },
                )
            }
            _ => only(self),
        }
    }

    fn map(
        &mut self,
        key: TypeRef,
        element: TypeRef,
        map: &Value,
    ) -> Result<Option<Value>, Misfit> {
        let Some(given) = pairs_of(map) else { return Ok(None) };
        let mut pairs = Vec::new();
        for (index, (name, value)) in given.into_iter().enumerate() {
            let step = name.as_str().map_or(Step::Index(index), |name| Step::Key(name.into()));
            pairs.push(self.within(step, |fitter| {
                Ok((fitter.fit(key, &name, None)?, fitter.fit(element, value, None)?))
            })?);
        }
        pairs.sort_by(|a, b| a.0.order(&b.0));
        let is_unique = pairs.windows(2).all(|two| two[0].0 != two[1].0);
        Ok(is_unique.then(|| self.schema.map_value(key, pairs)))
    }

    fn record(
        &mut self,
        ty: TypeRef,
        record: &Record,
        table: &Table,
        base: Option<&Value>,
    ) -> Value {
        let base = base.cloned().unwrap_or_else(|| self.schema.initial(ty));
        let (table, mut used) = (self.schema.with_moves(&record.members, table), Vec::new());
        let mut fitted = Table::default();
        for member in &record.members {
            let base = base.entry(&member.name).unwrap_or(&Value::Null);
            let value = match member.names().find_map(|name| Some((name, table.get(name)?))) {
                Some((name, given)) => {
                    used.push(name);
                    self.within(Step::Key(name.into()), |it| it.or_base(member.ty, given, base))
                }
                None => base.clone(),
            };
            fitted.insert(&member.name, value);
        }
        for (key, _) in table.iter().filter(|(key, _)| !used.contains(key)) {
            let reason = format!("{} has no such field", record.name);
            let misfit = self.within(Step::Key(key.into()), |it| it.misfit(reason));
            self.misfits.push(misfit);
        }
        Value::Table(fitted)
    }

    fn variant(
        &mut self,
        record: &Record,
        value: &Value,
        base: Option<&Value>,
    ) -> Result<Option<Value>, Misfit> {
        let Some((name, data)) = variant_of(value) else { return Ok(None) };
        let Some((index, variant)) = record.variant(name) else { return Ok(None) };
        let base = base.and_then(|base| base.entry(&variant.name));
        let data = match data {
            Some(data) => {
                self.within(Step::Key(name.into()), |it| it.fit(variant.ty, data, base))?
            }
            None => self.schema.initial(variant.ty),
        };
        Ok(Some(self.schema.variant_value(record, index, data)))
    }

    fn within<R>(&mut self, step: Step, work: impl FnOnce(&mut Self) -> R) -> R {
        self.path.steps.push(step);
        let result = work(self);
        self.path.steps.pop();
        result
    }

    fn misfit(&self, reason: String) -> Misfit {
        Misfit { path: self.path.clone(), unused_depth: self.path.steps.len(), reason }
    }
}

fn fit_leaf(ty: &Type, value: &Value) -> Option<Value> {
    match (ty, value) {
        (Type::Bool, Value::Bool(_)) | (Type::Text | Type::Topic, Value::Text(_)) => {
            Some(value.clone())
        }
        (Type::Int { bytes, signed }, _) => Integer::from_value(value)
            .filter(|int| int.fits(*bytes, *signed))
            .map(Integer::to_value),
        (Type::F32, _) => {
            // Digits beyond an f32's are rounded as in source code; an integer must stay exact.
            let wide = float(value)?;
            let narrow = wide as f32;
            let is_kept = match value {
                Value::Int(_) => f64::from(narrow) == wide,
                _ => narrow.is_finite() == wide.is_finite(),
            };
            is_kept.then(|| narrow.into())
        }
        (Type::F64 | Type::Timer { .. }, _) => float(value).map(Value::Float),
        (Type::Duration, _) => float(value).filter(|seconds| *seconds >= 0.0).map(Value::Float),
        (Type::Color, _) => color_from_value(value).map(color_to_value),
        (Type::Rotation, Value::List(parts)) => {
            rotation_from_value(value)?;
            parts.iter().map(|part| fit_leaf(&Type::F32, part)).collect()
        }
        _ => None,
    }
}

impl Reference {
    /// What is wrong with it, given a test of whether an entity exists and has a component.
    pub fn problem(&self, exists: &dyn Fn(&str, Option<&str>) -> bool) -> Option<String> {
        let Self { path, id, requires } = self;
        if !exists(id, None) {
            return Some(format!("{path}: there is no entity `{id}`"));
        }
        let lacking = requires.as_deref().filter(|component| !exists(id, Some(component)))?;
        Some(match without_module(lacking) {
            name if is_trait(lacking) => {
                format!("{path}: `{id}` has no behaviour with `implements = {name}`")
            }
            name => format!("{path}: `{id}` has no {name}"),
        })
    }
}
