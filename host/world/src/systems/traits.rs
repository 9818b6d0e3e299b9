//! Finds scripts by their traits, and says what is wrong with a type that can find nothing.

use crate::game::Game;
use rekindle_abi::RK_BY_COMPONENT;
use rekindle_model::schema::{is_trait, without_module};
use std::rc::Rc;

impl Game {
    /// The place in the schema of the entity's script that a trait means.
    pub(crate) fn implementor(&mut self, entity: Option<usize>, name: &str) -> Option<usize> {
        let behaviours = &self.code.schema.behaviours;
        let scripts = entity.into_iter().flat_map(|entity| &self.state.scripts[entity]);
        let scripts = scripts.filter_map(|script| Some((!script.enabled, script.class()?)));
        let found = scripts.filter(|it| behaviours[it.1].implements(name)).min_by_key(|it| it.0);
        if found.is_none() && self.code.schema.built_in(name).is_some() {
            self.warn_once(format!("`{name}` is no behaviour: use `ctx.component` and `ctx.edit`"));
        } else if found.is_none() {
            self.check_findable(name);
        }
        found.map(|(_, behaviour)| behaviour)
    }

    /// As [`Self::find_all`].
    pub(crate) fn find_implementors(
        &mut self,
        name: &str,
        are_active: bool,
        limit: usize,
    ) -> Vec<usize> {
        let (code, mut found) = (Rc::clone(&self.code), Vec::new());
        for behaviour in code.schema.implementors(name) {
            found.extend(self.find_all(RK_BY_COMPONENT, &behaviour.name, are_active, limit));
        }
        found.sort_unstable_by_key(|&slot| self.state.entities.nodes[slot].serial);
        found.dedup();
        found.truncate(limit);
        found
    }

    /// For a component or trait that was asked for in vain.
    pub(crate) fn check_findable(&mut self, name: &str) {
        let (schema, plain) = (&self.code.schema, without_module(name));
        let advice = match name {
            _ if schema.built_in(name).is_some() => return,
            _ if is_trait(name) && schema.implementors(name).next().is_some() => return,
            _ if is_trait(name) => {
                format!(
                    "nothing is a `dyn {plain}`: add `#[behaviour(implements = {plain})]` to each that should be"
                )
            }
            _ => match schema.behaviour(name) {
                Some(it) if it.is_global => format!("`{name}` is a global: use `ctx.global`"),
                Some(_) => return,
                None => format!(
                    "no entity can have a `{name}`: name a `#[behaviour]`, a component or `dyn Trait`"
                ),
            },
        };
        self.warn_once(advice);
    }
}
