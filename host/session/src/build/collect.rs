//! Takes the library out of a build by cargo, and learns from that build which files matter.

use super::artifact::Artifact;
use super::files::Files;
use super::native::NativeLibraries;
use super::process::Output;
use super::sources::Sources;
use super::{dep_info, diagnostics, scripts};
use crate::project::NATIVE_FOLDER;
use rekindle_model::diagnostic::Diagnostic;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Default)]
pub(super) struct Collector {
    native: Option<Arc<NativeLibraries>>,
}

impl Collector {
    /// A library that something other than cargo has built.
    pub(super) fn prebuilt(
        &mut self,
        library: &Path,
        files: &Files,
    ) -> Result<Artifact, Diagnostic> {
        let native = [library.with_file_name(NATIVE_FOLDER)];
        self.copy(library, &native, &files.setup.scratch, Sources::new(files.project(), None))
    }

    pub(super) fn built(
        &mut self,
        output: &Output,
        files: &mut Files,
    ) -> Result<Artifact, Vec<Diagnostic>> {
        let sources = files.sources();
        let diagnostics = diagnostics::read(output, &sources);
        let Files { layout: Some((layout, _)), inputs, setup, .. } = files else {
            return Err(diagnostics);
        };
        let named = scripts::with_named_inputs(output, layout);
        if !output.is_success {
            // A script that failed may have wanted any file.
            inputs.with_named_inputs.retain(|package| named.contains(package));
            return Err(diagnostics);
        }
        inputs.with_named_inputs = named;
        let built = output.libraries().find(|it| it.package_id == layout.root);
        let is_library =
            |file: &&Path| file.extension() == Some(std::env::consts::DLL_EXTENSION.as_ref());
        let file =
            built.iter().flat_map(|it| &it.filenames).map(|it| it.as_std_path()).find(is_library);
        let file =
            file.ok_or_else(|| vec![Diagnostic::error("cargo built no library for this machine")])?;
        let rules = dep_info::rules(file, output, layout);
        if rules != inputs.rules {
            (inputs.listed, inputs.rules) = (dep_info::inputs_in(&rules, layout), rules);
        }
        let (folders, target) = (scripts::link_folders(output, layout), layout.own_target.clone());
        let copy = self.copy(file, &folders, &setup.scratch, sources).map_err(|it| vec![it])?;
        let native = copy.native.iter().flat_map(|it| &it.originals).map(|(path, _)| path.clone());
        let target = dunce::canonicalize(&target).unwrap_or(target);
        inputs.native = native.filter(|path| !path.starts_with(&target)).collect();
        Ok(Artifact {
            was_compiled: built.is_some_and(|it| !it.fresh),
            warnings: diagnostics,
            ..copy
        })
    }

    fn copy(
        &mut self,
        library: &Path,
        native: &[PathBuf],
        scratch: &Path,
        sources: Sources,
    ) -> Result<Artifact, Diagnostic> {
        let collected = NativeLibraries::collect(native, scratch, self.native.take());
        self.native = collected
            .map_err(|error| Diagnostic::error(format!("cannot copy a native library: {error}")))?;
        Ok(Artifact { native: self.native.clone(), ..Artifact::copy(library, scratch, sources)? })
    }
}
