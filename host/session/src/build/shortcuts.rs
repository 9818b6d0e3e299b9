//! Builds a save without cargo: as a patch, or by calling rustc as cargo would.

use super::artifact::Artifact;
use super::diagnostics;
use super::inputs::Contents;
use super::layout::Layout;
use super::patch::{self, Cut, Patcher, SLICING_LINTS};
use super::process::Output;
use super::recipe::Recipe;
use super::sources::Sources;
use crate::project::Project;
use rekindle_model::diagnostic::{Diagnostic, Level};
use std::collections::BTreeSet;
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};
use std::process::Command;

/// What rustc says of dependencies that are missing or do not fit, which is for cargo to mend.
const STALE_DEPENDENCIES: [&str; 6] = ["E0460", "E0461", "E0463", "E0464", "E0514", "E0786"];

/// A library, and the files that were read for it if those are others than before.
type Compiled = (Artifact, BTreeSet<PathBuf>);

pub(super) struct Shortcuts {
    pub recipe: Recipe,
    /// A copy of the last full build, which patches are for.
    base: Artifact,
    /// Those of the crates that the library depends on.
    other_warnings: Vec<Diagnostic>,
    scratch: PathBuf,
}

impl Shortcuts {
    pub(super) fn new(
        recipe: Recipe,
        built: &Artifact,
        other_warnings: Vec<Diagnostic>,
        scratch: &Path,
    ) -> Option<Self> {
        Some(Self { recipe, base: base_from(built)?, other_warnings, scratch: scratch.into() })
    }

    /// Does what can be done ahead of the next save.
    pub(super) fn prepare(&self, patcher: &mut Patcher, is_base_new: bool) {
        if is_base_new {
            patcher.follow(&self.recipe, &self.base.path);
        }
        patcher.start_early(&self.recipe, &self.scratch.join("patch"));
    }

    /// `None` if more than the library's own crate has to be compiled, or a cargo is at work.
    ///
    /// It writes over cargo's library, because rustc reuses no machine code in another folder. So it
    /// comes with cargo's lock, which keeps a `rekindle check` beside the editor waiting meanwhile.
    pub(super) fn rustc(&mut self, now: &Contents) -> Option<(Command, File)> {
        let outdated = self.recipe.outdated(&self.recipe.changes(now));
        let is_enough = outdated.iter().filter(|is| **is).count() == 1;
        let invocation = is_enough.then(|| self.recipe.root().invocation.clone())?;
        let lock = File::open(invocation.out_dir()?.with_file_name(".cargo-lock")).ok()?;
        // Where the file system has no locks, cargo does without too.
        let is_taken = matches!(lock.try_lock(), Err(TryLockError::WouldBlock));
        (!is_taken).then(|| (invocation.command(), lock))
    }

    /// What came of that. `None` if only cargo can tell.
    pub(super) fn collect_rustc(
        &mut self,
        output: &Output,
        layout: &Layout,
        sources: Sources,
    ) -> Option<Result<Compiled, Vec<Diagnostic>>> {
        let (codes, mut said): (Vec<String>, Vec<Diagnostic>) =
            diagnostics::of_rustc(output, &sources).into_iter().unzip();
        said.extend(self.other_warnings.iter().cloned());
        if !output.is_success {
            let is_users = said.first().is_some_and(|it| it.level == Level::Error)
                && !codes.iter().any(|code| STALE_DEPENDENCIES.contains(&code.as_str()));
            return is_users.then_some(Err(said));
        }
        let root = self.recipe.root();
        let out = root.invocation.out_dir()?.to_owned();
        let copy = Artifact::copy(&library_in(&out, &root.stem), &self.scratch, sources).ok()?;
        let is_changed = root.follow_inputs(&out.join(format!("{}.d", root.stem)), layout);
        let inputs = if is_changed { root.inputs.clone() } else { BTreeSet::new() };
        let native = self.base.native.clone();
        Some(Ok((Artifact { native, warnings: said, was_compiled: true, ..copy }, inputs)))
    }

    /// Makes what rustc has built from `contents` the base.
    pub(super) fn rebase(&mut self, built: &Artifact, contents: &Contents) {
        // Without room for a copy, the older base will do.
        if let Some(base) = base_from(built) {
            (self.recipe.contents, self.base) = (contents.clone(), base);
        }
    }

    /// The error says why this save cannot be a patch.
    pub(super) fn cut(
        &self,
        patcher: &mut Patcher,
        now: &Contents,
        project: &Project,
    ) -> Result<Cut, String> {
        patcher.cut(&self.recipe, now, project, &self.scratch.join("patch"))
    }

    /// Each load gets a base of its own, so that its statics start afresh as in any reload.
    pub(super) fn copy_base(&self) -> Result<Artifact, String> {
        self.base.duplicate().map_err(|problem| problem.message)
    }

    /// `outputs` are those of the cut's commands.
    pub(super) fn collect_patch(
        &mut self,
        cut: &Cut,
        outputs: &[Output],
        base: Artifact,
        sources: Sources,
    ) -> Result<Artifact, String> {
        let said = outputs.iter().flat_map(|output| diagnostics::of_rustc(output, &sources));
        let said = said.filter(|(code, _)| !SLICING_LINTS.contains(&code.as_str())).map(|it| it.1);
        let said: Vec<Diagnostic> = said.collect();
        if outputs.iter().any(|output| !output.is_success) {
            let first = said.first().map(|it| format!(" ({})", it.message)).unwrap_or_default();
            return Err(format!("the changed code does not compile by itself{first}"));
        }
        let edited: Vec<Option<String>> =
            cut.edited.iter().map(|it| Some(sources.display(it))).collect();
        let old = self.base.warnings.iter().filter(|it| !edited.contains(&it.file)).cloned();
        let warnings = old.chain(said.into_iter().filter(|it| edited.contains(&it.file))).collect();
        let library = library_in(&cut.out, &self.recipe.root().stem);
        patch::check_patch(&library)?;
        let patched = Artifact { sources, warnings, was_compiled: true, ..base };
        patched.with_patch(&library).map_err(|problem| problem.message)
    }
}

fn base_from(built: &Artifact) -> Option<Artifact> {
    Some(Artifact { warnings: built.warnings.clone(), ..built.duplicate().ok()? })
}

fn library_in(folder: &Path, stem: &str) -> PathBuf {
    folder.join(format!("{DLL_PREFIX}{stem}{DLL_SUFFIX}"))
}
