//! One source file, as the items that a slice may keep or leave out.

use super::names::{Mentions, Name, TypeNames};
use std::ops::Range;

pub(super) struct Source {
    /// Without a byte order mark.
    pub text: String,
    /// In the order of the text, so each comes after the one that holds it.
    pub items: Vec<Item>,
    /// A hash of the attributes at its top.
    pub heading: u64,
}

pub(super) struct Item {
    pub kind: Kind,
    /// How messages name it.
    pub label: String,
    /// The module or `impl` that holds it.
    pub parent: Option<usize>,
    pub range: Range<usize>,
    pub is_private: bool,
    /// The names that lead to it.
    pub defines: Vec<Name>,
    /// For a behaviour, the traits that it can be reached by.
    pub implements: Vec<Name>,
    pub mentions: Mentions,
    /// A hash of what no patch can change, such as a function's signature.
    pub shape: u64,
    /// A hash of its text and its place. Code that has only moved has new lines to report.
    pub revision: u64,
}

pub(super) enum Kind {
    /// A function, a constant or a static, or one of those in an `impl`.
    Value,
    /// With the names in its `Co<…>`.
    Routine(TypeNames),
    /// A struct, an enum or a union. An enum's variants lead to it if they are imported.
    Type {
        variants: Vec<Name>,
    },
    /// With the place of its attribute's name, here and below.
    Behaviour(Range<usize>),
    Global(Range<usize>),
    Alias,
    Trait,
    Macro,
    /// It is there for the items in it.
    Impl(Header),
    /// An `impl Behaviour`, which holds hooks.
    Hooks(Header),
    /// With the place of its body.
    Hook(Range<usize>),
    /// Any other `impl` of a trait. It goes whole with its type: `Drop` and operators are never named.
    TraitImpl(Header),
    /// A `use`, which holds one import for each name.
    Use,
    /// Its range includes its comma. A glob has no `target`.
    Import {
        path: Vec<Name>,
        target: Option<Name>,
    },
    /// Its items follow, unless it `is_in_file`.
    Module {
        name: String,
        path: Option<String>,
        is_in_file: bool,
    },
    /// `#[cfg(test)]` code, which no build of the editor's has.
    Test,
    /// The call of `export!`, which is the same at any line.
    Export,
    /// What may define anything, such as the call of a macro.
    Unknown,
}

/// The names before the braces of an `impl`.
pub(super) struct Header {
    pub of_type: TypeNames,
    pub of_trait: TypeNames,
    /// Those between the trait's angle brackets.
    pub of_arguments: TypeNames,
}

impl Source {
    pub(super) fn text_of(&self, item: usize) -> &str {
        &self.text[self.items[item].range.clone()]
    }

    /// The items whose text or place differs in `new`. The error names what no patch can change.
    pub(super) fn edits(&self, new: &Self) -> Result<Vec<usize>, String> {
        let pairs = || self.items.iter().zip(&new.items);
        let added = new.items.len() > self.items.len();
        let reshaped =
            pairs().find(|(old, new)| old.shape != new.shape || old.parent != new.parent);
        let longer = if added { &new.items } else { &self.items };
        let odd = reshaped
            .map(|(old, new)| if added { new } else { old })
            .or(longer.get(pairs().count()));
        match odd {
            Some(item) if added => Err(format!("{} is new", item.label)),
            Some(item) if new.items.len() < self.items.len() => {
                Err(format!("{} is gone", item.label))
            }
            Some(item) if reshaped.is_some_and(|(old, new)| old.defines != new.defines) => {
                Err(format!("{} has been moved or renamed", item.label))
            }
            Some(item @ Item { kind: Kind::Value | Kind::Hook(_) | Kind::Routine(_), .. }) => {
                Err(format!("the declaration of {} has changed", item.label))
            }
            Some(item) => Err(format!("{} has changed", item.label)),
            None if self.heading != new.heading => Err("its attributes have changed".into()),
            None => Ok(pairs()
                .enumerate()
                .filter(|(_, (a, b))| a.revision != b.revision)
                .map(|it| it.0)
                .collect()),
        }
    }
}
