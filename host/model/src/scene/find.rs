//! Looks for entities, at the cost of those that come into question.

use super::index::{Key, Kind};
use super::{Entity, Scene};
use crate::component::Pose;
use crate::filter::Filter;
use crate::schema::Schema;
use rekindle::Component;

impl Scene {
    /// The ids of those that suit the filter, in the order of the file.
    pub fn find(&self, filter: &Filter, schema: &Schema) -> Vec<String> {
        let listed = |kind: Kind, text: &str| self.index.positions(Key::new(kind, text));
        let mut positions: Vec<usize> = match filter {
            Filter { id: Some(id), .. } => self.position(id).into_iter().collect(),
            Filter { name: Some(name), .. } => self.positions_named(name).collect(),
            Filter { parent: Some(id), .. } => self.child_positions(id).collect(),
            Filter { tag: Some(tag), .. } => listed(Kind::Tag, tag).collect(),
            Filter { component: Some(name), .. } if schema.built_in(name) != Some(Pose::NAME) => {
                let behaviours =
                    schema.behaviour(name).into_iter().chain(schema.implementors(name));
                let earlier = behaviours.flat_map(|it| it.was.iter().chain([&it.name]));
                let names = earlier.chain([name]).map(String::as_str).chain(schema.built_in(name));
                names.flat_map(|name| listed(Kind::Component, name)).collect()
            }
            _ => self.blocks.positions(0).collect(),
        };
        positions.sort_unstable();
        positions.dedup();
        let found = positions.into_iter().map(|position| &self.blocks[position].entity);
        found.filter(|it| it.suits(filter, schema)).map(|it| it.id.clone()).collect()
    }

    /// In no order, and perhaps twice.
    pub(super) fn positions_named(&self, name: &str) -> impl Iterator<Item = usize> {
        let named = self.index.positions(Key::new(Kind::Name, name)).chain(self.position(name));
        named.filter(move |&it| self.blocks[it].entity.label() == name)
    }
}

impl Entity {
    fn suits(&self, Filter { id, name, parent, tag, component }: &Filter, schema: &Schema) -> bool {
        let has = |wanted: &str| {
            self.behaviours(schema).any(|name| schema.answers_to(name, wanted))
                || schema.built_in(wanted).is_some_and(|name| self.built_ins.has(name))
        };
        id.as_ref().is_none_or(|id| self.id == *id)
            && name.as_ref().is_none_or(|name| self.label() == name)
            && (parent.is_none() || self.parent == *parent)
            && tag.as_ref().is_none_or(|tag| self.built_ins.has_tag(tag))
            && component.as_deref().is_none_or(has)
    }
}
