//! The shape of the code. Cargo holds the layers between crates; this holds those inside them.

use crate::support::checkout;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use syn::visit::Visit;
use syn::{Item, UseTree, Visibility};
use walkdir::WalkDir;

const CRATES: [&str; 10] = [
    "host/model",
    "host/world",
    "host/test",
    "host/runner",
    "host/session",
    "host/embed",
    "editor/export",
    "editor/player",
    "editor/web",
    "editor",
];

type Name = Vec<String>;

/// What one file names. Its unit tests are left out.
#[derive(Default)]
struct Module {
    paths: Vec<Name>,
    /// What it only passes on, by the name that it has here.
    exports: BTreeMap<String, Name>,
}

impl Visit<'_> for Module {
    fn visit_item(&mut self, item: &Item) {
        match item {
            Item::Mod(inner) if inner.ident == "tests" => {}
            Item::Use(import) => {
                for path in leaves(&import.tree) {
                    match import.vis {
                        Visibility::Inherited => self.paths.push(path),
                        _ => drop(self.exports.insert(path.last().unwrap().clone(), path)),
                    }
                }
            }
            _ => syn::visit::visit_item(self, item),
        }
    }

    fn visit_visibility(&mut self, _: &Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        let names: Name = path.segments.iter().map(|it| it.ident.to_string()).collect();
        self.paths.extend((names.len() > 1).then_some(names));
        syn::visit::visit_path(self, path);
    }
}

fn leaves(tree: &UseTree) -> Vec<Name> {
    match tree {
        UseTree::Path(it) => leaves(&it.tree)
            .into_iter()
            .map(|rest| [vec![it.ident.to_string()], rest].concat())
            .collect(),
        UseTree::Name(it) if it.ident != "self" => vec![vec![it.ident.to_string()]],
        UseTree::Rename(it) => vec![vec![it.ident.to_string()]],
        UseTree::Group(group) => group.items.iter().flat_map(leaves).collect(),
        _ => vec![Vec::new()],
    }
}

fn modules(source: &Path) -> BTreeMap<Name, Module> {
    let files = WalkDir::new(source).into_iter().map(|entry| entry.unwrap().into_path());
    let read = |file: std::path::PathBuf| {
        let stem = file.strip_prefix(source).unwrap().with_extension("");
        let name = stem.iter().map(|it| it.to_str().unwrap().to_owned());
        let mut module = Module::default();
        module.visit_file(&syn::parse_file(&std::fs::read_to_string(&file).unwrap()).unwrap());
        (name.filter(|it| it != "mod" && it != "lib").collect(), module)
    };
    files.filter(|file| file.extension().is_some_and(|it| it == "rs")).map(read).collect()
}

/// The file that defines what `path` means in `from`, if it is in this crate.
fn home(modules: &BTreeMap<Name, Module>, from: &Name, path: &[String]) -> Option<Name> {
    let mut at = from.clone();
    for (index, step) in path.iter().enumerate() {
        let child = [&at[..], std::slice::from_ref(step)].concat();
        match (step.as_str(), modules[&at].exports.get(step)) {
            ("crate", _) => at.clear(),
            ("super", _) => drop(at.pop()),
            _ if modules.contains_key(&child) => at = child,
            (_, Some(exported)) if index > 0 => return home(modules, &at, exported),
            _ => break,
        }
    }
    Some(at).filter(|at| at != from)
}

#[test]
fn no_file_imports_one_that_imports_it() {
    let mut cycles = Vec::new();
    for name in CRATES {
        let modules = modules(&checkout().join(name).join("src"));
        let imports = |(from, module): (&Name, &Module)| {
            (
                from.join("::"),
                module
                    .paths
                    .iter()
                    .filter_map(|it| Some(home(&modules, from, it)?.join("::")))
                    .collect(),
            )
        };
        let mut graph: BTreeMap<String, BTreeSet<String>> = modules.iter().map(imports).collect();
        assert!(graph.values().any(|it| !it.is_empty()), "{name} has no imports");
        // Peels off what imports nothing, and what nothing imports.
        loop {
            let (left, imported): (BTreeSet<String>, BTreeSet<String>) =
                (graph.keys().cloned().collect(), graph.values().flatten().cloned().collect());
            graph.values_mut().for_each(|to| to.retain(|it| left.contains(it)));
            graph.retain(|from, to| !to.is_empty() && imported.contains(from));
            if graph.len() == left.len() {
                break;
            }
        }
        cycles.extend(graph.iter().map(|(from, to)| format!("{name}: {from:?} -> {to:?}")));
    }
    assert!(cycles.is_empty(), "{}", cycles.join("\n"));
}

#[test]
fn the_model_and_the_world_know_of_no_file_process_thread_or_clock() {
    for name in ["host/model", "host/world"] {
        for (module, Module { paths, .. }) in modules(&checkout().join(name).join("src")) {
            let is_outside = |step: &String| {
                ["fs", "io", "env", "net", "process", "thread", "Instant", "SystemTime"]
                    .contains(&&**step)
            };
            let found = paths.iter().find(|path| path[0] == "std" && path.iter().any(is_outside));
            assert_eq!(found, None, "{name}: {module:?}");
        }
    }
}
