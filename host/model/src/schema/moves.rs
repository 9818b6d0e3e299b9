//! Follows a field that has moved into a struct, or out of one.
//!
//! A `was` names the old place, from the member's own struct or from any that holds that.

use super::{Member, Schema, Type};
use crate::value::{Table, Value};
use std::borrow::Cow;

/// An old place that no member has now, and the members that lead to the new one.
pub(super) struct Move<'a> {
    pub from: Vec<&'a str>,
    pub to: Vec<&'a Member>,
    /// Whether the struct that it has moved into has taken its name.
    is_wrapped: bool,
}

impl Schema {
    /// Whether any of these fields, or of their structs' members, may have moved.
    pub fn has_moves(&self, fields: &[Member]) -> bool {
        !self.moves(fields).is_empty()
    }

    /// Takes the values in `table` from their old places to their new ones, unless those are taken.
    pub fn move_fields(&self, fields: &[Member], table: &mut Table) {
        for Move { from, to, is_wrapped } in self.moves(fields) {
            let Some(value) = value_at(table, &from) else { continue };
            let wrapper = is_wrapped.then(|| self.members_of(to[from.len() - 1]));
            if wrapper.map_or_else(|| is_vacant(table, &to), |it| !is_table_of(it, value)) {
                take(table, &from).into_iter().for_each(|value| put(table, &to, value));
            }
        }
    }

    /// The same on a copy, if it takes one.
    pub fn with_moves<'t>(&self, fields: &[Member], table: &'t Table) -> Cow<'t, Table> {
        let mut table = Cow::Borrowed(table);
        if self.moves(fields).iter().any(|it| value_at(&table, &it.from).is_some()) {
            self.move_fields(fields, table.to_mut());
        }
        table
    }

    pub(super) fn moves<'a>(&'a self, fields: &'a [Member]) -> Vec<Move<'a>> {
        let mut moves = Vec::new();
        if self.has_any_was(fields) {
            self.collect_moves(fields, &mut Vec::new(), &mut moves);
            // These make room for the struct that the others move into.
            moves.sort_by_key(|it| !it.is_wrapped);
        }
        moves
    }

    fn has_any_was(&self, members: &[Member]) -> bool {
        members.iter().any(|it| !it.was.is_empty() || self.has_any_was(self.members_of(it)))
    }

    fn collect_moves<'a>(
        &'a self,
        fields: &'a [Member],
        path: &mut Vec<&'a Member>,
        moves: &mut Vec<Move<'a>>,
    ) {
        for member in path.last().map_or(fields, |holder| self.members_of(holder)) {
            let own_level = path.len();
            path.push(member);
            for was in &member.was {
                for level in (0..=own_level).rev() {
                    let holders = path[..level].iter().map(|it| it.name.as_str());
                    let from: Vec<&str> = holders.chain(was.split('.')).collect();
                    let is_wrapped = level < own_level && path[level].name == *was;
                    if is_wrapped || !self.has_place(fields, &from) {
                        moves.push(Move { from, to: path.clone(), is_wrapped });
                    }
                }
            }
            self.collect_moves(fields, path, moves);
            path.pop();
        }
    }

    fn has_place(&self, members: &[Member], path: &[&str]) -> bool {
        path.split_first().is_none_or(|(first, rest)| {
            let mut named = members.iter().filter(|it| it.names().any(|name| name == *first));
            named.any(|it| self.has_place(self.members_of(it), rest))
        })
    }

    /// None unless it is a struct.
    fn members_of(&self, member: &Member) -> &[Member] {
        match &self[member.ty] {
            Type::Struct(record) => &record.members,
            _ => &[],
        }
    }
}

fn value_at<'t>(table: &'t Table, path: &[&str]) -> Option<&'t Value> {
    let (first, rest) = path.split_first()?;
    rest.iter().try_fold(table.get(first)?, |value, key| value.as_table()?.get(key))
}

/// Whether a value is one of a struct with these members, and not of what that now wraps.
fn is_table_of(members: &[Member], value: &Value) -> bool {
    let is_known = |key: &str| members.iter().any(|it| it.name == key);
    value.as_table().is_some_and(|it| it.is_empty() || it.iter().any(|(key, _)| is_known(key)))
}

/// The key that `table` has for a member, or is to have.
fn key_of<'m>(table: &Table, member: &'m Member) -> &'m str {
    member.names().find(|name| table.get(name).is_some()).unwrap_or(&member.name)
}

fn is_vacant(table: &Table, path: &[&Member]) -> bool {
    path.split_first().is_some_and(|(first, rest)| {
        let value = table.get(key_of(table, first));
        value.is_none_or(|it| it.as_table().is_some_and(|inner| is_vacant(inner, rest)))
    })
}

/// Also removes the tables that held nothing else.
fn take(table: &mut Table, path: &[&str]) -> Option<Value> {
    let (first, rest @ [_, ..]) = path.split_first()? else { return table.remove(path[0]) };
    let inner = table.get_mut(first)?.as_table_mut()?;
    let value = take(inner, rest);
    if inner.is_empty() {
        table.remove(first);
    }
    value
}

fn put(table: &mut Table, path: &[&Member], value: Value) {
    let Some((first, rest)) = path.split_first() else { return };
    let key = key_of(table, first);
    if rest.is_empty() {
        return table.insert(key, value);
    }
    let mut inner = table.get(key).and_then(Value::as_table).cloned().unwrap_or_default();
    put(&mut inner, rest, value);
    table.insert(key, Value::Table(inner));
}
