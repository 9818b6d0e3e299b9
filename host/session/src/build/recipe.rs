//! What a good build has shown of how to make the next one without cargo.

use super::dep_info;
use super::inputs::{self, Contents};
use super::layout::Layout;
use super::process::Output;
use super::rustc::{self, Invocation};
use super::{scripts, toolchain};
use crate::project::{FileStamp, Project};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub(super) struct Recipe {
    /// The user's crates that are linked into the library, each after those that it depends on.
    pub units: Vec<Unit>,
    /// What they were last compiled from.
    pub contents: Contents,
    /// The files and folders that anything else reads, such as a build script or a macro's crate.
    cargos: BTreeSet<PathBuf>,
    /// The compiler, its configuration, and the compiled dependencies.
    stamps: Vec<(PathBuf, Option<FileStamp>)>,
}

/// One crate.
pub(super) struct Unit {
    pub invocation: Invocation,
    pub stem: String,
    pub inputs: BTreeSet<PathBuf>,
    /// The text that those were read from.
    rule: String,
}

impl Unit {
    pub(super) fn root_file(&self) -> PathBuf {
        self.invocation.folder.join(self.invocation.source().unwrap_or_default())
    }

    pub(super) fn depends_on(&self, other: &Self) -> bool {
        self.invocation.externs().any(|file| rustc::is_output(file, &other.stem))
    }

    /// Reads the file in which rustc has listed them, and says whether they are others than before.
    pub(super) fn follow_inputs(&mut self, dep_info: &Path, layout: &Layout) -> bool {
        let rule = dep_info::rule_in(dep_info);
        let is_changed = rule != self.rule;
        if is_changed {
            (self.inputs, self.rule) = (dep_info::inputs_in(&rule, layout), rule);
        }
        is_changed
    }
}

impl Recipe {
    /// Of a build by cargo, which read the `listed` files. `None` if the wrapper did not see it.
    pub(super) fn read(
        build: &Output,
        (project, layout): (&Project, &Layout),
        listed: &BTreeSet<PathBuf>,
        contents: Contents,
    ) -> Option<Self> {
        let (mut cargos, mut libraries, mut root) = (BTreeSet::new(), Vec::new(), None);
        for (artifact, file) in dep_info::users_crates(build, layout) {
            let is_linked = !artifact.target.is_custom_build() && !artifact.target.is_proc_macro();
            let invocation = Invocation::read(&file).filter(|it| is_linked && is_of(it, &file));
            let Some((stem, invocation)) = invocation.and_then(|it| Some((it.stem()?, it))) else {
                cargos.extend(dep_info::inputs_in(&dep_info::rule_in(&file), layout));
                continue;
            };
            let mut unit = Unit { invocation, stem, inputs: BTreeSet::new(), rule: String::new() };
            unit.follow_inputs(&file, layout);
            if artifact.package_id == layout.root {
                root = Some(unit);
            } else {
                libraries.push(unit);
            }
        }
        let mut units = Vec::new();
        add_with_dependencies(root?, &mut libraries, &mut units);
        cargos.extend(libraries.into_iter().flat_map(|unit| unit.inputs));
        cargos.extend(dep_info::with_targets(scripts::inputs(build, layout).into_iter(), layout));
        let is_unclaimed = |path: &&PathBuf| !units.iter().any(|unit| unit.inputs.contains(*path));
        cargos.extend(listed.iter().filter(is_unclaimed).cloned());

        let tools =
            units.iter().flat_map(|it| it.invocation.externs().chain(it.invocation.compiler()));
        let files = tools.map(Path::to_owned).chain(toolchain::files(project.root()));
        let stamps = files.map(|file| (file.clone(), FileStamp::of(&file))).collect();
        Some(Self { units, contents, cargos, stamps })
    }

    pub(super) fn root(&mut self) -> &mut Unit {
        self.units.last_mut().expect("the library itself is a unit")
    }

    /// The files that have changed, come or gone.
    pub(super) fn changes<'a>(&'a self, now: &'a Contents) -> Vec<&'a Path> {
        let (mut before, mut changes) = (self.contents.iter().peekable(), Vec::new());
        for (path, hash) in now {
            // The same bytes are the quick and usual case.
            while let Some((gone, _)) =
                before.next_if(|(old, _)| old.as_os_str() != path.as_os_str() && *old < path)
            {
                changes.push(gone.as_path());
            }
            let old = before.next_if(|(old, _)| old.as_os_str() == path.as_os_str());
            changes.extend(old.is_none_or(|(_, old)| old != hash).then_some(path.as_path()));
        }
        changes.extend(before.map(|(gone, _)| gone.as_path()));
        changes
    }

    /// Why only cargo can build these changes. `others` are more files that are its business.
    pub(super) fn obstacle(
        &self,
        changes: &[&Path],
        others: &[PathBuf],
        project: &Project,
    ) -> Option<String> {
        let is_ours = |file: &Path| self.units.iter().any(|it| rustc::is_output(file, &it.stem));
        for path in changes {
            let name = project.display(path);
            if inputs::is_configuration(path) || others.iter().any(|it| it == path) {
                return Some(format!("{name} has changed"));
            } else if path.ancestors().any(|it| self.cargos.contains(it)) {
                return Some(format!("{name} is an input of a build script, a macro or the SDK"));
            }
        }
        let (file, _) =
            self.stamps.iter().find(|(it, stamp)| !is_ours(it) && FileStamp::of(it) != *stamp)?;
        Some(format!("{} has changed", project.display(file)))
    }

    /// Which units have to be compiled again. Cargo may have been stopped after it rebuilt one.
    pub(super) fn outdated(&self, changes: &[&Path]) -> Vec<bool> {
        let mut outdated: Vec<bool> = Vec::new();
        for unit in &self.units {
            let is_rebuilt = |(file, stamp): &(PathBuf, Option<FileStamp>)| {
                rustc::is_output(file, &unit.stem) && FileStamp::of(file) != *stamp
            };
            outdated.push(
                changes.iter().any(|path| unit.inputs.contains(*path))
                    || self.stamps.iter().any(is_rebuilt)
                    || self.units.iter().zip(&outdated).any(|(it, &is)| is && unit.depends_on(it)),
            );
        }
        // A file that no unit has read yet can only be meant for one that has changed too.
        outdated.last_mut().into_iter().for_each(|root| *root = true);
        outdated
    }
}

/// A note that came along with a copied or moved folder still names the old one.
fn is_of(invocation: &Invocation, dep_info: &Path) -> bool {
    invocation.out_dir() == dep_info.parent()
}

fn add_with_dependencies(unit: Unit, unplaced: &mut Vec<Unit>, placed: &mut Vec<Unit>) {
    while let Some(index) = unplaced.iter().position(|other| unit.depends_on(other)) {
        add_with_dependencies(unplaced.swap_remove(index), unplaced, placed);
    }
    placed.push(unit);
}
