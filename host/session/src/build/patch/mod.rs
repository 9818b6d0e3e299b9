//! Cuts a patch out of the user's crates: the behaviours that an edit changes, and what those need.
//!
//! rustc expands, resolves and links a whole crate however little has changed, so it is given less.
//! A patch is only a quicker way to the same result. When in doubt, the save is built in full.

mod command;
mod names;
mod parse;
mod reach;
mod slice;
mod source;
mod symbols;
mod tree;

use super::inputs::Contents;
use super::recipe::{Recipe, Unit};
use crate::project::Project;
use command::place_in;
use reach::{Edited, Graph, Id};
use slice::Slicer;
use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};
use tree::{Parsed, Tree};

pub(super) use command::SLICING_LINTS;
pub(super) use symbols::check_patch;

/// Past this many bytes, a patch with a third of the code is no quicker than rustc's own reuse.
const SMALL: usize = 64 << 10;

pub(super) struct Patcher {
    parsed: Parsed,
    /// Of the base, or why that can have no patches.
    graph: Result<Graph, String>,
}

/// A patch that is ready to be compiled.
pub(super) struct Cut {
    /// One for each crate, in order.
    pub commands: VecDeque<Command>,
    /// Where they write.
    pub out: PathBuf,
    pub edited: Vec<PathBuf>,
}

impl Default for Patcher {
    fn default() -> Self {
        Self { parsed: Parsed::default(), graph: Err("there is no base for a patch yet".into()) }
    }
}

impl Patcher {
    /// Secures the texts that `recipe` was made from, before the next save changes them.
    pub(super) fn read_sources(&mut self, recipe: &Recipe) {
        let inputs = recipe.units.iter().flat_map(|unit| &unit.inputs);
        for path in inputs.filter(|it| it.extension().is_some_and(|it| it == "rs")) {
            recipe.contents.get(path).into_iter().for_each(|hash| self.parsed.read(path, *hash));
        }
    }

    /// Takes `base`, which `recipe` has made, as what patches are for.
    pub(super) fn follow(&mut self, recipe: &Recipe, base: &Path) {
        let read = |()| Graph::new(Tree::read(&recipe.units, &recipe.contents, &mut self.parsed));
        self.graph = symbols::check_base(base).map(read);
        self.parsed.sweep();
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
        let (graph, changes) = (self.graph.as_ref()?, recipe.changes(now));
        let tree = &graph.tree;
        let outdated = recipe
            .outdated(&changes.iter().copied().chain(tree.stateful_crates()).collect::<Vec<_>>());
        let at = |path: &Path, why: &str| format!("{}: {why}", project.display(path));
        let obstacles = tree.obstacles.iter().zip(&outdated).filter(|it| *it.1);
        if let Some((path, why)) = obstacles.filter_map(|it| it.0.as_ref()).next() {
            return Err(at(path, why));
        }
        let (mut edited, mut changed) = (Edited::new(), Vec::<Id>::new());
        for path in
            changes.iter().filter(|path| recipe.units.iter().any(|it| it.inputs.contains(**path)))
        {
            let is_it = |it: &Path| it.as_os_str() == path.as_os_str();
            let mut files = tree
                .files
                .iter()
                .enumerate()
                .filter(|(_, it)| is_it(&it.path) || is_it(&it.real))
                .peekable();
            let hash = now
                .get(*path)
                .filter(|_| files.peek().is_some())
                .ok_or_else(|| at(path, "it is gone, or is no module"))?;
            let source = self.parsed.get(path, *hash).map_err(|why| at(path, &why))?;
            tree::obstacle_in(&source).map_or(Ok(()), |why| Err(at(path, &why)))?;
            for (index, file) in files {
                let edits = file.source.edits(&source).map_err(|why| at(path, &why))?;
                // It may be called in a way that names do not show. If not, there is no hurry.
                let is_unused = |item: &&usize| {
                    graph.is_unused((index, **item))
                        && file.source.text_of(**item) != source.text_of(**item)
                };
                if let Some(item) = edits.iter().find(is_unused) {
                    return Err(at(
                        path,
                        &format!("nothing seems to use {}", source.items[*item].label),
                    ));
                }
                changed.extend(edits.into_iter().map(|item| (index, item)));
                edited.insert(index, source.clone());
            }
        }
        let reach = graph.reach(&changed, &edited);
        let kept: usize = reach
            .items
            .iter()
            .map(|id| graph.item(*id))
            .filter(|it| it.revision != 0)
            .map(|it| it.range.len())
            .sum();
        if kept > SMALL && 3 * kept > tree.files.iter().map(|it| it.source.text.len()).sum() {
            return Err(format!("the edit reaches {} behaviours", reach.behaviours.len()));
        }

        let slicer = Slicer::new(graph, &reach, &edited);
        let (mirror, out) = (folder.join("sources"), folder.join("out"));
        let write = || -> io::Result<()> {
            // There is none before the first patch.
            let _ = fs::remove_dir_all(&mirror);
            fs::create_dir_all(&out)?;
            for &index in slicer.files.iter().filter(|it| outdated[tree.files[**it].unit]) {
                let (file, text) = (&tree.files[index], slicer.text(index));
                let inputs =
                    recipe.units[file.unit].inputs.iter().filter(|_| text.contains("include_"));
                for data in inputs.filter(|it| it.extension().is_none_or(|it| it != "rs")) {
                    fs::copy(data, place_in(&mirror, data)?)?;
                }
                // A file that is two modules would need two slices.
                io::Write::write_all(
                    &mut fs::File::create_new(place_in(&mirror, &file.path)?)?,
                    text.as_bytes(),
                )?;
            }
            Ok(())
        };
        write().map_err(|error| format!("cannot write the patch: {error}"))?;
        let units: Vec<&Unit> =
            recipe.units.iter().zip(&outdated).filter(|it| *it.1).map(|it| it.0).collect();
        let commands = units
            .iter()
            .map(|unit| command::for_slice(unit, &units, &mirror, &out))
            .collect::<io::Result<_>>();
        let commands = commands.map_err(|error| format!("cannot write the patch: {error}"))?;
        Ok(Cut {
            commands,
            out,
            edited: edited.keys().map(|it| tree.files[*it].real.clone()).collect(),
        })
    }
}
