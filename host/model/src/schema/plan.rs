//! How the behaviours and fields of one build correspond to those of another.

use super::{Behaviour, Member, Precision, Schema};
use serde::{Deserialize, Serialize};

/// One thing that a reload did about a change in the code.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Migration {
    /// The behaviour's name.
    pub behaviour: String,
    /// The field, unless it is about the whole behaviour.
    pub field: Option<String>,
    /// What happened.
    pub kind: MigrationKind,
    /// The same in words.
    pub message: String,
}

/// What happened to a behaviour or field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MigrationKind {
    /// It is new.
    Added,
    /// It is gone.
    Removed,
    /// It has another name.
    Renamed,
    /// It has another type.
    Retyped,
    /// It has become `pub`, or private.
    VisibilityChanged,
    /// It has another default.
    DefaultChanged,
    /// A value has no home, and is kept as an orphan.
    Orphaned,
}

impl Migration {
    pub fn new(kind: MigrationKind, behaviour: &str, field: Option<&str>, what: &str) -> Self {
        let subject = field.map_or(behaviour.to_owned(), |field| format!("{behaviour}.{field}"));
        let (behaviour, field) = (behaviour.to_owned(), field.map(str::to_owned));
        Self { behaviour, field, kind, message: format!("{subject} {what}") }
    }
}

/// Where the fields of a behaviour get their values after a reload.
pub struct Plan<'a> {
    pub old: Option<&'a Behaviour>,
    /// Its index in the new schema.
    pub new: Option<usize>,
    /// One for each new field.
    pub sources: Vec<Option<Source>>,
}

#[derive(Clone, Copy)]
pub struct Source {
    /// The index of the old field.
    pub field: usize,
    pub same_type: bool,
    pub same_default: bool,
}

impl<'a> Plan<'a> {
    /// The plan for scripts of the behaviour called `name` under `from`.
    pub fn new(from: &'a Schema, to: &Schema, name: &str) -> Self {
        let old = from.behaviour(name).filter(|behaviour| behaviour.name == name);
        // Aliases are followed backwards too, for the return to an earlier build.
        let earlier = || old?.was.iter().find_map(|was| to.behaviour_index(was));
        let new = to.behaviour_index(name).or_else(earlier);
        let fields = new.iter().flat_map(|&new| {
            let new = &to.behaviours[new];
            new.fields.iter().zip(&new.defaults).map(move |(field, default)| {
                let index = source_of(field, old?, new)?;
                Some(Source {
                    field: index,
                    same_type: from.same_encoding(old?.fields[index].ty, to, field.ty),
                    same_default: old?.defaults[index] == *default,
                })
            })
        });
        Self { old, new, sources: fields.collect() }
    }

    /// The old fields that no new one continues.
    pub fn dropped(&self) -> impl Iterator<Item = (usize, &'a Member)> {
        let fields = self.old.into_iter().flat_map(|old| old.fields.iter().enumerate());
        fields.filter(|(index, _)| self.sources.iter().flatten().all(|it| it.field != *index))
    }
}

fn source_of(field: &Member, old: &Behaviour, new: &Behaviour) -> Option<usize> {
    let named = |name: &str| old.fields.iter().position(|known| known.name == name);
    let earlier = || old.field(&field.name).filter(|(_, known)| new.field(&known.name).is_none());
    field.names().find_map(named).or_else(|| Some(earlier()?.0))
}

impl Schema {
    /// What differs between an earlier build and this one.
    pub fn changes_since(&self, from: &Schema) -> Vec<Migration> {
        use MigrationKind::*;
        let mut changes = Vec::new();
        let mut is_new = vec![true; self.behaviours.len()];
        for old in &from.behaviours {
            let plan = Plan::new(from, self, &old.name);
            let Some(index) = plan.new else {
                changes.push(Migration::new(Removed, &old.name, None, "is gone"));
                continue;
            };
            is_new[index] = false;
            let new = &self.behaviours[index];
            let mut note = |kind, field: Option<&str>, what: &str| {
                changes.push(Migration::new(kind, &new.name, field, what));
            };
            if new.name != old.name {
                note(Renamed, None, &format!("was {}", old.name));
            }
            for (index, (field, source)) in new.fields.iter().zip(&plan.sources).enumerate() {
                let name = Some(field.name.as_str());
                let Some(source) = source else {
                    note(Added, name, "is new");
                    continue;
                };
                if old.fields[source.field].name != field.name {
                    note(Renamed, name, &format!("was {}", old.fields[source.field].name));
                }
                if old.fields[source.field].public != field.public {
                    note(
                        VisibilityChanged,
                        name,
                        if field.public { "is now `pub`" } else { "is now private" },
                    );
                }
                if !source.same_type {
                    let (before, now) =
                        (from.type_name(old.fields[source.field].ty), self.type_name(field.ty));
                    note(
                        Retyped,
                        name,
                        &if before == now {
                            "has changed inside".into()
                        } else {
                            format!("is now {now}")
                        },
                    );
                } else if !source.same_default {
                    let default = self.default_of(new, index, Precision::Readable).brief();
                    note(DefaultChanged, name, &format!("now defaults to {default}"));
                }
            }
            for (_, Member { name, .. }) in plan.dropped() {
                match self.moves(&new.fields).into_iter().find(|it| it.from == [name]) {
                    Some(moved) => {
                        let to: Vec<&str> = moved.to.iter().map(|it| it.name.as_str()).collect();
                        note(Renamed, Some(name), &format!("has moved to {}", to.join(".")));
                    }
                    None => note(Removed, Some(name), "is gone"),
                }
            }
        }
        let added = self.behaviours.iter().zip(is_new).filter(|(_, is_new)| *is_new);
        changes.extend(added.map(|(new, _)| Migration::new(Added, &new.name, None, "is new")));
        changes.sort();
        changes
    }
}
