//! The files and modules of the user's crates.

use super::names::Name;
use super::parse::parse;
use super::source::{Item, Kind, Source};
use crate::build::inputs::{Contents, is_rust};
use crate::build::recipe::Unit;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use xxhash_rust::xxh3::xxh3_64;

/// A module that holds itself is rustc's to report.
const MAX_DEPTH: usize = 64;

/// Files by their hashes.
#[derive(Default)]
pub(super) struct Parsed {
    sources: HashMap<u64, Rc<Source>>,
    texts: HashMap<u64, String>,
}

impl Parsed {
    /// Keeps the file's text, if it still has this hash.
    pub(super) fn read(&mut self, path: &Path, hash: u64) {
        if !self.sources.contains_key(&hash) && !self.texts.contains_key(&hash) {
            let text = std::fs::read_to_string(path).ok();
            self.texts.extend(text.map(|text| (xxh3_64(text.as_bytes()), text)));
        }
    }

    /// The file as it was when it had this hash.
    pub(super) fn get(&mut self, path: &Path, hash: u64) -> Result<Rc<Source>, String> {
        self.read(path, hash);
        if let Some(text) = self.texts.remove(&hash) {
            self.sources.insert(hash, Rc::new(parse(&text)?));
        }
        self.sources.get(&hash).cloned().ok_or("it changed while it was read".into())
    }

    /// Keeps those that a tree has.
    pub(super) fn sweep(&mut self) {
        self.texts.clear();
        self.sources.retain(|_, source| Rc::strong_count(source) > 1);
    }
}

#[derive(Default)]
pub(super) struct Tree {
    pub files: Vec<File>,
    /// The parent and the name of each module but a crate's root.
    parents: Vec<Option<(usize, Name)>>,
    /// For each unit, a file that keeps it from being sliced, and why.
    pub obstacles: Vec<Option<(PathBuf, String)>>,
}

pub(super) struct File {
    /// As rustc names it.
    pub path: PathBuf,
    /// With its links resolved.
    pub real: PathBuf,
    pub unit: usize,
    pub source: Rc<Source>,
    /// The module that each item is in.
    pub modules: Vec<usize>,
    /// The file and the item that declare it.
    pub declaration: Option<(usize, usize)>,
}

/// The file of a module, and the folder in which those of its own modules are.
struct Place {
    path: PathBuf,
    folder: PathBuf,
}

impl Place {
    fn beside_its_modules(path: PathBuf) -> Self {
        Self { folder: path.parent().map(PathBuf::from).unwrap_or_default(), path }
    }
}

impl Tree {
    pub(super) fn read(units: &[Unit], contents: &Contents, parsed: &mut Parsed) -> Self {
        let mut tree = Self::default();
        for (index, unit) in units.iter().enumerate() {
            let first = tree.files.len();
            let mut reader =
                TreeReader { tree: &mut tree, parsed, contents, inputs: &unit.inputs, unit: index };
            let outcome = reader.add(Place::beside_its_modules(unit.root_file()), None, None, 0);
            let read: BTreeSet<&PathBuf> =
                tree.files[first..].iter().flat_map(|it| [&it.path, &it.real]).collect();
            let is_unread = |it: &&PathBuf| is_rust(it) && !read.contains(it);
            let unread = unit
                .inputs
                .iter()
                .find(is_unread)
                .map(|it| (it.clone(), "no plain `mod` leads to it".into()));
            tree.obstacles.push(outcome.err().or(unread));
        }
        tree
    }

    /// Whether `module` is `outer` or inside it.
    pub(super) fn is_within(&self, module: usize, outer: usize) -> bool {
        std::iter::successors(Some(module), |it| Some(self.parents[*it]?.0)).any(|it| it == outer)
    }

    pub(super) fn name_of(&self, module: usize) -> Option<Name> {
        Some(self.parents[module]?.1)
    }

    /// The root file of each crate that has both behaviours and statics. Linked whole, it would
    /// bring those into every patch.
    pub(super) fn stateful_crates(&self) -> impl Iterator<Item = &Path> {
        let has = |unit: usize, test: fn(&Item) -> bool| {
            self.files.iter().any(|it| it.unit == unit && it.source.items.iter().any(test))
        };
        let is_stateful = move |unit| {
            has(unit, |it| it.mentions.has_static) && has(unit, |it| it.mentions.registers)
        };
        let roots = self.files.iter().filter(|it| it.declaration.is_none());
        roots.filter(move |it| is_stateful(it.unit)).map(|it| it.real.as_path())
    }

    fn add_module(&mut self, parent: Option<(usize, Name)>) -> usize {
        self.parents.push(parent);
        self.parents.len() - 1
    }
}

struct TreeReader<'a> {
    tree: &'a mut Tree,
    parsed: &'a mut Parsed,
    contents: &'a Contents,
    inputs: &'a BTreeSet<PathBuf>,
    unit: usize,
}

impl TreeReader<'_> {
    /// The path with its links resolved, if the build has read that file.
    fn real(&self, path: &Path) -> Option<PathBuf> {
        dunce::canonicalize(path).ok().filter(|real| self.inputs.contains(real))
    }

    fn add(
        &mut self,
        place: Place,
        declaration: Option<(usize, usize)>,
        parent: Option<(usize, Name)>,
        depth: usize,
    ) -> Result<(), (PathBuf, String)> {
        let Place { path, folder } = place;
        let failed = |why: String| (path.clone(), why);
        let real = self.real(&path).filter(|_| depth < MAX_DEPTH);
        let hash = self.contents.get(&path).or_else(|| self.contents.get(real.as_ref()?));
        let (real, hash) =
            real.zip(hash).ok_or_else(|| failed("it is not as it was built".into()))?;
        let source = self.parsed.get(&path, *hash).map_err(failed)?;
        obstacle_in(&source).map_or(Ok(()), |why| Err(failed(why)))?;

        let (file, own) = (self.tree.files.len(), (self.tree.add_module(parent), folder));
        // For each item, the module that its children are in, and that one's folder.
        let mut inner: Vec<(usize, PathBuf)> = Vec::new();
        let (mut modules, mut children) = (Vec::new(), Vec::new());
        for (index, Item { kind, parent, .. }) in source.items.iter().enumerate() {
            let (module, folder) = parent.map_or(&own, |parent| &inner[parent]).clone();
            modules.push(module);
            inner.push(match kind {
                Kind::Module { name, path: given, is_in_file } => {
                    // At the top of a file, `#[path]` starts from that file's own folder.
                    let from = path.parent().filter(|_| parent.is_none()).unwrap_or(&folder);
                    let given = given.as_ref().map(|given| from.join(given));
                    if *is_in_file {
                        children.extend(
                            self.place_of(given, folder.join(name))
                                .map(|it| (it, index, (module, Name::of(name)))),
                        );
                        (module, folder)
                    } else {
                        (
                            self.tree.add_module(Some((module, Name::of(name)))),
                            given.unwrap_or(folder.join(name)),
                        )
                    }
                }
                _ => (module, folder),
            });
        }
        self.tree.files.push(File { path, real, unit: self.unit, source, modules, declaration });
        children.into_iter().try_for_each(|(place, item, module)| {
            self.add(place, Some((file, item)), Some(module), depth + 1)
        })
    }

    /// `None` for a module that `#[cfg]` has left out.
    fn place_of(&self, given: Option<PathBuf>, folder: PathBuf) -> Option<Place> {
        let places = match given {
            Some(path) => vec![Place::beside_its_modules(path)],
            None => vec![
                Place { path: folder.with_extension("rs"), folder: folder.clone() },
                Place { path: folder.join("mod.rs"), folder },
            ],
        };
        places.into_iter().find(|place| self.real(&place.path).is_some())
    }
}

pub(super) fn obstacle_in(source: &Source) -> Option<String> {
    let what = source.items.iter().find_map(|item| item.mentions.obstacle.as_ref())?;
    Some(format!("it has {what}, which a patch cannot follow"))
}
