//! The name of a trait goes wherever that of a component does, and means any behaviour that has it.

use super::{Behaviour, Schema};

pub fn is_trait(name: &str) -> bool {
    name.starts_with("dyn ")
}

/// `Gun` for `dyn game::arms::Gun`. The name of a component stays as it is.
pub fn without_module(name: &str) -> &str {
    let Some(path) = name.strip_prefix("dyn ") else { return name };
    let head = path.split(['<', ' ']).next().unwrap_or(path);
    &path[head.rfind(':').map_or(0, |colon| colon + 1)..]
}

impl Behaviour {
    /// People may leave out the module, as in `dyn Gun`.
    pub fn implements(&self, name: &str) -> bool {
        let is_it =
            |own: &String| own == name || name.strip_prefix("dyn ") == Some(without_module(own));
        self.traits.iter().any(is_it)
    }
}

impl Schema {
    /// Whether a script of `behaviour` is what `name` asks for: that behaviour, or one of its traits.
    pub fn answers_to(&self, behaviour: &str, name: &str) -> bool {
        behaviour == name
            || is_trait(name) && self.behaviour(behaviour).is_some_and(|it| it.implements(name))
    }

    /// The behaviours of a trait.
    pub fn implementors(&self, name: &str) -> impl Iterator<Item = &Behaviour> {
        let candidates = if is_trait(name) { &self.behaviours[..] } else { &[] };
        candidates.iter().filter(move |it| it.implements(name))
    }
}
