//! Cuts a patch out of the user's crates: the behaviours that an edit changes, and what those need.
//!
//! rustc expands, resolves and links a whole crate however little has changed, so it is given less.
//! A patch is only a quicker way to the same result. When in doubt, the save is built in full.

mod command;
mod mirror;
mod names;
mod parse;
mod reach;
mod slice;
mod source;
mod symbols;
mod tree;

use super::inputs::{Contents, is_rust};
use super::process::{self, Run};
use super::recipe::{Recipe, Unit};
use crate::project::Project;
use mirror::Mirror;
use reach::{Edited, Graph, Id};
use slice::Slicer;
use std::collections::VecDeque;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use tree::{Parsed, Tree};

pub(super) use command::SLICING_LINTS;
pub(super) use symbols::check_patch;

/// Past this many bytes, a patch with a third of the code is no quicker than rustc's own reuse.
const SMALL: usize = 64 << 10;

pub(super) struct Patcher {
    parsed: Parsed,
    /// Of the base, or why that can have no patches.
    graph: Result<Graph, String>,
    /// A rustc that waits for the root of the library's crate.
    early: Option<(Mirror, Run)>,
}

/// A patch that is ready to be compiled.
pub(super) struct Cut {
    /// One for each crate, in order, unless the only one is running already.
    commands: VecDeque<Command>,
    early: Option<Run>,
    /// Where they write.
    pub out: PathBuf,
    pub edited: Vec<PathBuf>,
}

impl Cut {
    /// Compiles the next crate, if there is one.
    pub(super) fn start_next(&mut self) -> Option<Result<Run, String>> {
        let start = |mut it: Command| process::start(&mut it, |_| {}).map_err(|it| it.message);
        self.early.take().map(Ok).or_else(|| self.commands.pop_front().map(start))
    }
}

impl Default for Patcher {
    fn default() -> Self {
        Self {
            parsed: Parsed::default(),
            graph: Err("there is no base for a patch yet".into()),
            early: None,
        }
    }
}

impl Patcher {
    /// Secures the texts that `recipe` was made from, before the next save changes them.
    pub(super) fn read_sources(&mut self, recipe: &Recipe) {
        let inputs = recipe.units.iter().flat_map(|unit| &unit.inputs);
        for path in inputs.filter(|it| is_rust(it)) {
            recipe.contents.get(path).into_iter().for_each(|hash| self.parsed.read(path, *hash));
        }
    }

    /// Takes `base`, which `recipe` has made, as what patches are for.
    pub(super) fn follow(&mut self, recipe: &Recipe, base: &Path) {
        let read = |()| Graph::new(Tree::read(&recipe.units, &recipe.contents, &mut self.parsed));
        (self.graph, self.early) = (symbols::check_base(base).map(read), None);
        self.parsed.sweep();
    }

    /// rustc takes a tenth of a patch's time to start, so it does that ahead of the save.
    pub(super) fn start_early(&mut self, recipe: &Recipe, folder: &Path) {
        let start = || {
            // A wrapper may read the source itself.
            let root = recipe.units.last().filter(|it| !it.invocation.is_wrapped())?;
            let mut mirror = Mirror::new(folder).ok()?;
            let input = mirror.pipe(&root.root_file()).ok()?;
            let mut command = command::for_slice(root, &[root], &mirror).ok()?;
            Some((mirror, process::start(command.stdin(input), |_| {}).ok()?))
        };
        if self.early.is_none() && self.graph.is_ok() {
            self.early = start();
        }
    }

    /// Writes the patch from the base to the files as they are `now` into `folder`. The error says
    /// why there can be none.
    pub(super) fn cut(
        &mut self,
        recipe: &Recipe,
        now: &Contents,
        project: &Project,
        folder: &Path,
    ) -> Result<Cut, String> {
        let (graph, mut changes) = (self.graph.as_ref()?, recipe.changes(now));
        let (tree, at) =
            (&graph.tree, |path: &Path, why: &str| format!("{}: {why}", project.display(path)));
        let outdated = recipe
            .outdated(&changes.iter().copied().chain(tree.stateful_crates()).collect::<Vec<_>>());
        let obstacles = tree.obstacles.iter().zip(&outdated).filter(|it| *it.1);
        if let Some((path, why)) = obstacles.filter_map(|it| it.0.as_ref()).next() {
            return Err(at(path, why));
        }
        let mut edit = Edit::default();
        changes.retain(|path| recipe.units.iter().any(|it| it.inputs.contains(*path)));
        for path in changes {
            edit.add(path, now, graph, &mut self.parsed).map_err(|why| at(path, &why))?;
        }
        let reach = graph.reach(&edit.items, &edit.files);
        let code = reach.items.iter().map(|id| graph.item(*id)).filter(|it| it.revision != 0);
        let kept: usize = code.map(|it| it.range.len()).sum();
        if kept > SMALL && 3 * kept > tree.files.iter().map(|it| it.source.text.len()).sum() {
            return Err(format!("the edit reaches {} behaviours", reach.behaviours.len()));
        }

        let slicer = Slicer::new(graph, &reach, &edit.files);
        let units: Vec<&Unit> =
            recipe.units.iter().zip(&outdated).filter(|it| *it.1).map(|it| it.0).collect();
        let early = self.early.take().filter(|(_, run)| units.len() == 1 && run.output.is_empty());
        let write = || -> io::Result<Cut> {
            let (mirror, early) = early.unzip();
            let mut mirror = mirror.map_or_else(|| Mirror::new(folder), Ok)?;
            // A crate's root comes last, since rustc may be waiting for it.
            for &index in slicer.files.iter().rev().filter(|it| outdated[tree.files[**it].unit]) {
                let (file, text) = (&tree.files[index], slicer.text(index));
                let inputs =
                    recipe.units[file.unit].inputs.iter().filter(|_| text.contains("include_"));
                inputs.filter(|it| !is_rust(it)).try_for_each(|data| mirror.copy(data))?;
                mirror.write(&file.path, &text)?;
            }
            let waiting = units.iter().filter(|_| early.is_none());
            let commands = waiting.map(|unit| command::for_slice(unit, &units, &mirror));
            let edited = edit.files.keys().map(|it| tree.files[*it].real.clone()).collect();
            Ok(Cut {
                commands: commands.collect::<io::Result<_>>()?,
                early,
                out: mirror.out,
                edited,
            })
        };
        write().map_err(|error| format!("cannot write the patch: {error}"))
    }
}

/// How the sources differ from the base's.
#[derive(Default)]
struct Edit {
    files: Edited,
    items: Vec<Id>,
}

impl Edit {
    /// The error says why no patch can have that file as it is `now`.
    fn add(
        &mut self,
        path: &Path,
        now: &Contents,
        graph: &Graph,
        parsed: &mut Parsed,
    ) -> Result<(), String> {
        let is_it = |it: &Path| it.as_os_str() == path.as_os_str();
        let files = graph.tree.files.iter().enumerate();
        let mut files = files.filter(|(_, it)| is_it(&it.path) || is_it(&it.real)).peekable();
        let hash = now.get(path).filter(|_| files.peek().is_some());
        let source = parsed.get(path, *hash.ok_or("it is gone, or is no module")?)?;
        tree::obstacle_in(&source).map_or(Ok(()), Err)?;
        for (index, file) in files {
            for item in file.source.edits(&source)? {
                // It may be called in a way that names do not show. If not, there is no hurry.
                if graph.is_unused((index, item))
                    && file.source.text_of(item) != source.text_of(item)
                {
                    return Err(format!("nothing seems to use {}", source.items[item].label));
                }
                self.items.push((index, item));
            }
            self.files.insert(index, source.clone());
        }
        Ok(())
    }
}
