//! Writes the files of a patch: the user's own, with what it does not need blanked out.
//!
//! All that is kept stays at its line and column, for panics, faults and debuggers.

use super::names::Name;
use super::reach::{Edited, Graph, Id, Reach};
use super::source::{Item, Kind, Source};
use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

const HOOKS_ONLY: &str = "::rekindle::__private::hooks_only";
const GUEST_GLOBAL: &str = "::rekindle::__private::guest_global";
const GUEST: &str = "::rekindle::__private::guest";
const LEFT_OUT: &str = "{ #![allow(unused)] ::rekindle::__private::left_out() }";

pub(super) struct Slicer<'a> {
    graph: &'a Graph,
    reach: &'a Reach,
    edited: &'a Edited,
    /// The files that are written. The modules of the rest are empty.
    pub files: BTreeSet<usize>,
    /// Their declarations.
    declared: HashSet<Id>,
}

impl<'a> Slicer<'a> {
    pub(super) fn new(graph: &'a Graph, reach: &'a Reach, edited: &'a Edited) -> Self {
        let (mut files, mut declared) = (BTreeSet::new(), HashSet::new());
        let is_passing_on = |item: &Item| {
            !item.is_private && matches!(item.kind, Kind::Import { .. } | Kind::Module { .. })
        };
        let all = graph.tree.files.iter().enumerate();
        let fixed = all.filter(|(_, it)| {
            it.declaration.is_none() || it.source.items.iter().any(is_passing_on)
        });
        for mut file in reach.items.iter().map(|id| id.0).chain(fixed.map(|it| it.0)) {
            while let (true, Some(declaration)) =
                (files.insert(file), graph.tree.files[file].declaration)
            {
                declared.insert(declaration);
                file = declaration.0;
            }
        }
        Self { graph, reach, edited, files, declared }
    }

    pub(super) fn text(&self, file: usize) -> String {
        let Source { text, items, .. } =
            &**self.edited.get(&file).unwrap_or(&self.graph.tree.files[file].source);
        let (mut sliced, mut done) = (String::new(), 0);
        for (index, item) in items.iter().enumerate() {
            // What is inside something that has gone has gone with it.
            let change = self.change((file, index), item).filter(|(range, _)| range.start >= done);
            let Some((range, new)) = change else { continue };
            sliced += &text[done..range.start];
            let (gone, last_line) = text[range.clone()]
                .rsplit_once('\n')
                .map_or((None, &text[range.clone()]), |it| (Some(it.0), it.1));
            sliced += new;
            sliced.extend(gone.into_iter().flat_map(|it| it.split('\n')).map(|_| '\n'));
            let taken = if gone.is_some() { 0 } else { new.len() };
            sliced.extend(last_line.chars().skip(taken).map(|_| ' '));
            done = range.end;
        }
        sliced + &text[done..]
    }

    fn change(&self, id: Id, item: &Item) -> Option<(Range<usize>, &'static str)> {
        let is_needed = self.reach.items.contains(&id);
        match &item.kind {
            Kind::Module { is_in_file: true, .. } if !self.declared.contains(&id) => {
                Some((item.range.end - 1..item.range.end, "{}"))
            }
            Kind::Module { .. } | Kind::Use => None,
            Kind::Import { path, target } => {
                self.is_gone(path, *target, is_needed).then(|| (item.range.clone(), ""))
            }
            _ if self.reach.whole.contains(&id) => None,
            Kind::Behaviour(attribute) if self.reach.behaviours.contains(&id) => {
                Some((attribute.clone(), HOOKS_ONLY))
            }
            Kind::Behaviour(attribute) if is_needed => Some((attribute.clone(), GUEST)),
            Kind::Global(attribute) if is_needed => Some((attribute.clone(), GUEST_GLOBAL)),
            Kind::Hook(body) if !is_needed => Some((body.clone(), LEFT_OUT)),
            _ => (!is_needed).then(|| (item.range.clone(), "")),
        }
    }

    /// An import of what is not the user's stays, since a trait is used without being named.
    fn is_gone(&self, path: &[Name], target: Option<Name>, is_needed: bool) -> bool {
        !is_needed && (self.is_of_enum(path) || target.is_some_and(|it| self.is_dispensable(it, 0)))
    }

    fn is_of_enum(&self, path: &[Name]) -> bool {
        let names = path.last().into_iter().flat_map(|it| self.graph.originals(*it));
        let mut items = names.flat_map(|it| self.graph.named(it)).map(|id| self.graph.item(*id));
        items.any(|it| matches!(&it.kind, Kind::Type { variants } if !variants.is_empty()))
    }

    /// Whether it is the name of something of the user's, and of no trait that is needed.
    fn is_dispensable(&self, name: Name, depth: usize) -> bool {
        let mut is_users = false;
        for id in self.graph.named(name) {
            match &self.graph.item(*id).kind {
                Kind::Trait if self.graph.item(*id).defines[0] != name => {}
                Kind::Trait if self.reach.items.contains(id) => return false,
                Kind::Import { path, target: Some(target) } => {
                    is_users |=
                        *target != name && depth < 8 && self.is_dispensable(*target, depth + 1)
                            || self.is_of_enum(path);
                }
                _ => is_users = true,
            }
        }
        is_users
    }
}
