//! Which items each behaviour needs, and so which behaviours an edit changes.
//!
//! Reach goes by name, and errs towards more. A name leads to every item that has it and can be seen
//! from there. A method is needed once both its name and its type are.

use super::names::{Name, TypeNames};
use super::source::{Header, Item, Kind, Source};
use super::tree::Tree;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;

/// An item: the place of its file in the tree, and its own in the file.
pub(super) type Id = (usize, usize);

/// The files that differ from the tree's. Their items are the same but for the bodies.
pub(super) type Edited = HashMap<usize, Rc<Source>>;

#[derive(Default)]
pub(super) struct Graph {
    pub tree: Tree,
    /// The items that a name leads to by itself.
    by_name: HashMap<Name, Vec<Id>>,
    /// For a type or a trait, the `impl`s that go with it, and the methods that may.
    attached: HashMap<Id, Vec<Id>>,
    /// For a behaviour, the hooks and routines that the host calls.
    entries: HashMap<Id, Vec<Id>>,
    /// For a trait, the behaviours that a call through it may run.
    implementors: HashMap<Id, Vec<Id>>,
    /// What every slice has.
    always: Vec<Id>,
    /// The behaviours and globals that need each item.
    users: HashMap<Id, Vec<Id>>,
}

/// What a patch has.
pub(super) struct Reach {
    pub items: HashSet<Id>,
    /// The behaviours that it takes over. Others among the items are its guests.
    pub behaviours: BTreeSet<Id>,
    /// Those of them whose defaults, fields or `Drop` the edit may change. Of the rest it has the hooks.
    pub whole: BTreeSet<Id>,
}

impl Graph {
    pub(super) fn new(tree: Tree) -> Self {
        let mut graph = Self { tree, ..Self::default() };
        let files = graph.tree.files.iter().enumerate();
        let ids: Vec<Id> = files
            .flat_map(|(file, it)| (0..it.source.items.len()).map(move |item| (file, item)))
            .collect();
        graph.index_names(&ids);
        ids.iter().for_each(|&id| graph.attach(id));
        ids.iter().for_each(|&id| graph.offer_by_traits(id));
        let (none, mut users) = (Edited::new(), HashMap::<Id, Vec<Id>>::new());
        for &root in ids
            .iter()
            .filter(|id| matches!(graph.item(**id).kind, Kind::Behaviour(_) | Kind::Global(_)))
        {
            for id in graph.needs(&BTreeSet::from([root]), &[], &none) {
                users.entry(id).or_default().push(root);
            }
        }
        Self { users, ..graph }
    }

    pub(super) fn item(&self, (file, item): Id) -> &Item {
        &self.tree.files[file].source.items[item]
    }

    fn parent(&self, id: Id) -> Option<Id> {
        self.item(id).parent.map(|parent| (id.0, parent))
    }

    fn module(&self, (file, item): Id) -> usize {
        self.tree.files[file].modules[item]
    }

    /// The items of that name outside any `impl`, whether or not they can be seen.
    pub(super) fn named(&self, name: Name) -> &[Id] {
        self.by_name.get(&name).map_or(&[], Vec::as_slice)
    }

    fn is_visible(&self, id: Id, from: usize) -> bool {
        !self.item(id).is_private || self.tree.is_within(from, self.module(id))
    }

    /// The name, and those that imports have given it to.
    pub(super) fn originals(&self, name: Name) -> Vec<Name> {
        let (mut names, mut done) = (vec![name], 0);
        while let Some(name) = names.get(done) {
            for id in self.named(*name) {
                if let Kind::Import { target: Some(target), .. } = self.item(*id).kind
                    && !names.contains(&target)
                {
                    names.push(target);
                }
            }
            done += 1;
        }
        names
    }

    fn index_names(&mut self, ids: &[Id]) {
        let is_member = |id: Id| {
            self.parent(id)
                .is_some_and(|it| matches!(self.item(it).kind, Kind::Impl(_) | Kind::Hooks(_)))
        };
        let mut by_name: HashMap<Name, Vec<Id>> = HashMap::new();
        for &id in ids.iter().filter(|id| !is_member(**id)) {
            let defines = &self.item(id).defines;
            let module = self.tree.name_of(self.module(id)).filter(|_| !defines.is_empty());
            for name in defines.iter().copied().chain(module.map(Name::as_module)) {
                by_name.entry(name).or_default().push(id);
            }
        }
        self.by_name = by_name;
        for (name, id) in ids.iter().flat_map(|id| self.imported_by(*id)).collect::<HashSet<_>>() {
            self.by_name.entry(name).or_default().push(id);
        }
    }

    /// The further names that an import brings: an enum's variants, or a module under a new name.
    fn imported_by(&self, id: Id) -> Vec<(Name, Id)> {
        let Item { kind: Kind::Import { path, target }, defines, .. } = self.item(id) else {
            return Vec::new();
        };
        let mut found = Vec::new();
        for original in
            target.or(path.last().copied()).into_iter().flat_map(|it| self.originals(it))
        {
            for name in defines.iter().filter(|name| **name != original) {
                found.extend(
                    self.named(original.as_module()).iter().map(|it| (name.as_module(), *it)),
                );
            }
            for opened in self.named(original).iter().filter(|_| target.is_none()) {
                if let Kind::Type { variants } = &self.item(*opened).kind {
                    found.extend(variants.iter().map(|variant| (*variant, id)));
                }
            }
        }
        found
    }

    /// The user's types and traits that these names may mean at `at`.
    fn types_among(&self, names: &TypeNames, at: Id) -> Vec<Id> {
        let (mut types, module) = (Vec::new(), self.module(at));
        for name in &names.all {
            let is_type = |id: &Id| {
                let item = self.item(*id);
                matches!(
                    item.kind,
                    Kind::Type { .. } | Kind::Behaviour(_) | Kind::Global(_) | Kind::Trait
                ) && item.defines[0] == *name
            };
            let all = || {
                self.named(*name)
                    .iter()
                    .copied()
                    .filter(|it| is_type(it) && self.is_visible(*it, module))
            };
            let is_own = !names.is_qualified && all().any(|it| self.module(it) == module);
            types.extend(all().filter(|it| !is_own || self.module(*it) == module));
        }
        types
    }

    fn owners(&self, Header { of_type, of_trait, of_arguments }: &Header, at: Id) -> Vec<Id> {
        let choices = [of_type, of_arguments, of_trait];
        let is_alias = |name: &Name| self.named(*name).iter().any(|it| self.is_other_name(*it));
        if of_type.all.iter().any(is_alias) {
            return Vec::new();
        }
        let mut choices = choices.into_iter().map(|it| self.types_among(it, at));
        choices.find(|types| !types.is_empty()).unwrap_or_default()
    }

    fn is_other_name(&self, id: Id) -> bool {
        match self.item(id) {
            Item { kind: Kind::Import { target, .. }, defines, .. } => {
                target.as_ref() != defines.first()
            }
            Item { kind, .. } => matches!(kind, Kind::Alias),
        }
    }

    fn attach(&mut self, id: Id) {
        let holder = self.parent(id).map(|parent| &self.item(parent).kind);
        let (owners, is_entry) = match (&self.item(id).kind, holder) {
            (Kind::TraitImpl(header) | Kind::Hooks(header), _) => (self.owners(header, id), false),
            (Kind::Value, Some(Kind::Impl(header))) => (self.owners(header, id), false),
            (Kind::Hook(_), Some(Kind::Hooks(header))) => (self.owners(header, id), true),
            (Kind::Routine(names), _) => (self.types_among(names, id), true),
            (Kind::Unknown | Kind::Export, _) => (Vec::new(), false),
            _ => return,
        };
        let is_behaviour = |it: &Id| matches!(self.item(*it).kind, Kind::Behaviour(_));
        if owners.is_empty() || is_entry && !owners.iter().all(is_behaviour) {
            return self.always.push(id);
        }
        for owner in owners {
            self.attached.entry(owner).or_default().push(id);
            self.entries.entry(owner).or_default().extend(is_entry.then_some(id));
        }
    }

    /// Has the users of a behaviour's traits need it. Another crate's trait may have users that are
    /// linked whole, or whose sources are not here.
    fn offer_by_traits(&mut self, id: Id) {
        for name in self.item(id).implements.clone() {
            let named = self.originals(name).into_iter().flat_map(|it| self.named(it));
            let traits: Vec<Id> =
                named.copied().filter(|it| matches!(self.item(*it).kind, Kind::Trait)).collect();
            let unit = |(file, _): Id| self.tree.files[file].unit;
            if traits.is_empty() || traits.iter().any(|it| unit(*it) != unit(id)) {
                self.always.push(id);
            }
            traits.into_iter().for_each(|it| self.implementors.entry(it).or_default().push(id));
        }
    }

    /// All that these behaviours and these other items need.
    fn needs(&self, behaviours: &BTreeSet<Id>, others: &[Id], edited: &Edited) -> HashSet<Id> {
        let entries = behaviours.iter().filter_map(|it| self.entries.get(it)).flatten();
        let mut pending: Vec<Id> =
            behaviours.iter().chain(entries).chain(others).chain(&self.always).copied().collect();
        let mut needed = HashSet::new();
        // Where each name has been seen, and the methods of needed types that wait for theirs. A
        // macro's names are seen from wherever it is called.
        let mut seen: HashMap<Name, Vec<Option<usize>>> = HashMap::new();
        let mut waiting: HashMap<Name, Vec<Id>> = HashMap::new();
        let sees = |from: Option<usize>, id: Id| from.is_none_or(|from| self.is_visible(id, from));
        while let Some(id) = pending.pop() {
            if !needed.insert(id) {
                continue;
            }
            let item = edited.get(&id.0).map_or(self.item(id), |source| &source.items[id.1]);
            pending.extend(self.parent(id));
            pending.extend(self.implementors.get(&id).into_iter().flatten());
            for &member in self.attached.get(&id).into_iter().flatten() {
                let names = &self.item(member).defines;
                let mut places = names.iter().filter_map(|name| seen.get(name)).flatten();
                if names.is_empty() || places.any(|from| sees(*from, member)) {
                    pending.push(member);
                } else {
                    names.iter().for_each(|name| waiting.entry(*name).or_default().push(member));
                }
            }
            let from = Some(self.module(id)).filter(|_| !matches!(item.kind, Kind::Macro));
            for name in &item.mentions.names {
                let places = seen.entry(*name).or_default();
                if !places.contains(&from) {
                    places.push(from);
                    let candidates =
                        self.named(*name).iter().chain(waiting.get(name).into_iter().flatten());
                    pending.extend(candidates.filter(|it| sees(from, **it)));
                }
            }
        }
        needed
    }

    /// Whether no behaviour seems to need this function or constant.
    pub(super) fn is_unused(&self, id: Id) -> bool {
        !self.users.contains_key(&id)
    }

    /// What a patch for these changed items must have.
    pub(super) fn reach(&self, changed: &[Id], edited: &Edited) -> Reach {
        let users = |id: &Id| self.users.get(id).into_iter().flatten().copied();
        let (mut behaviours, mut code) = (BTreeSet::new(), Vec::new());
        for id in changed {
            match self.item(*id).kind {
                // These can only have moved, and only the line that a behaviour is at can be seen.
                Kind::Behaviour(_) | Kind::Global(_) => _ = behaviours.insert(*id),
                Kind::Type { .. } | Kind::Alias | Kind::Use => {}
                _ => code.push(*id),
            }
        }
        behaviours.extend(code.iter().flat_map(users));
        // All users of such an item go into one library. A static must not exist twice, and a panic
        // cannot unwind out of a closure that the other library has made.
        let is_indivisible = |id: &Id| {
            let item = edited.get(&id.0).map_or(self.item(*id), |source| &source.items[id.1]);
            let is_type = matches!(
                item.kind,
                Kind::Type { .. } | Kind::Alias | Kind::Behaviour(_) | Kind::Global(_)
            );
            item.mentions.has_static || is_type && item.mentions.has_code_pointer
        };
        let items = loop {
            let (items, count) = (self.needs(&behaviours, &code, edited), behaviours.len());
            behaviours.extend(items.iter().filter(|it| is_indivisible(it)).flat_map(users));
            if behaviours.len() == count {
                break items;
            }
        };
        let is_whole = |id: &Id| {
            let definition = self.needs(&BTreeSet::new(), &[*id], edited);
            changed.contains(id)
                || definition.iter().any(|it| code.contains(it) || is_indivisible(it))
        };
        let whole = behaviours.iter().copied().filter(is_whole).collect();
        Reach { items, behaviours, whole }
    }
}
