//! Looking for entities, at the cost of those that are found.

use crate::game::Game;
use crate::game::finder::Finder;
use rekindle_abi::*;
use rekindle_model::filter::Filter;
use rekindle_model::schema::is_trait;

impl Game {
    pub(crate) fn has_trait(&self, entity: usize, by: RkBy, key: &str) -> bool {
        let node = &self.state.entities.nodes[entity];
        match by {
            RK_BY_NAME => node.label() == key,
            RK_BY_TAG => node.built_ins.has_tag(key),
            RK_BY_COMPONENT => self.has(entity, key),
            _ => false,
        }
    }

    /// The oldest that are active, or else those that are not. A name finds both.
    pub(crate) fn find_all(
        &mut self,
        by: RkBy,
        key: &str,
        are_active: bool,
        limit: usize,
    ) -> Vec<usize> {
        if by == RK_BY_COMPONENT && is_trait(key) {
            return self.find_implementors(key, are_active, limit);
        }
        let Some(finder) = self.finders.get_mut(by as usize).map(Option::take) else {
            return Vec::new();
        };
        let mut finder = finder.unwrap_or_else(|| Finder::new(by, &self.state));
        let found =
            finder.find(&self.state, (key, are_active), limit, |it| self.has_trait(it, by, key));
        self.finders[by as usize] = Some(finder);
        found
    }

    /// The ids of the entities that suit the filter, oldest first.
    pub fn find(&mut self, Filter { id, name, parent, tag, component }: &Filter) -> Vec<String> {
        let keys = [(RK_BY_NAME, name), (RK_BY_TAG, tag), (RK_BY_COMPONENT, component)];
        let keys = keys.into_iter().filter_map(|(by, key)| Some((by, key.as_deref()?)));
        let entities = &self.state.entities;
        let mut slots: Vec<usize> = match (id, parent, keys.clone().next()) {
            (Some(id), ..) => entities.index_of(id).into_iter().collect(),
            (_, Some(id), _) => entities
                .index_of(id)
                .into_iter()
                .flat_map(|it| entities.nodes[it].children.iter())
                .collect(),
            (.., Some((by, key))) => {
                [true, false].map(|it| self.find_all(by, key, it, usize::MAX)).concat()
            }
            _ => entities.living().collect(),
        };
        let nodes = &self.state.entities.nodes;
        slots.sort_unstable_by_key(|&slot| nodes[slot].serial);
        slots.dedup();
        slots.retain(|&slot| {
            keys.clone().all(|(by, key)| self.has_trait(slot, by, key))
                && parent
                    .as_ref()
                    .is_none_or(|id| nodes[slot].parent.is_some_and(|it| nodes[it].id == id))
        });
        slots.into_iter().map(|slot| nodes[slot].id.to_string()).collect()
    }
}
