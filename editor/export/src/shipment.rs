//! The files of an export, as they come together.

use crate::cargo::{self, Build, Built, Workspace};
use crate::licences::{self, Notices};
use crate::target::Target;
use anyhow::{Result, ensure};
use cargo_metadata::semver::Version;
use cargo_metadata::{Metadata, Package};
use rekindle_session::project::Project;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use tempfile::TempDir;

/// The macros of an older one register behaviours in the way of the system that compiles them.
const FIRST_CROSSING_SDK: Version = Version::new(0, 2, 0);

/// What building the project for this system, and checking it, has given.
pub struct Checked {
    /// An export for this system takes it, and so needs a release build.
    pub library: PathBuf,
    /// The folder of the shared libraries that it needs.
    pub native_libraries: Option<PathBuf>,
    /// The files that the scenes refer to.
    pub used: BTreeSet<String>,
    /// Rekindle's own executable. It is the player where there is no cargo to compile one.
    pub editor: PathBuf,
}

pub struct Exported {
    /// The file that starts the game.
    pub entry: PathBuf,
    /// What does not work on the target.
    pub warnings: Vec<String>,
}

pub(crate) struct Shipment<'a> {
    pub project: &'a Project,
    pub checked: &'a Checked,
    pub target: &'a Target,
    /// Where each is now, by its name in the export. At first they are the game's content.
    pub files: BTreeMap<String, PathBuf>,
    pub warnings: Vec<String>,
    /// Absent if something other than cargo builds the project.
    metadata: Option<Metadata>,
    written: TempDir,
}

impl<'a> Shipment<'a> {
    pub(crate) fn new(
        project: &'a Project,
        checked: &'a Checked,
        target: &'a Target,
    ) -> Result<Self> {
        let is_cargos = project.settings()?.library.is_none();
        ensure!(
            is_cargos || target.is_own(),
            "Cargo.toml: cargo does not build this project's `library`, so it cannot be built for {}",
            target.triple
        );
        let files = project.content(&checked.used)?;
        let metadata = is_cargos
            .then(|| cargo::metadata(&Workspace::at(project.root()), target))
            .transpose()?;
        let is_outdated = |it: &Package| it.name == "rekindle" && it.version < FIRST_CROSSING_SDK;
        ensure!(
            target.is_own() || !metadata.iter().flat_map(|it| &it.packages).any(is_outdated),
            "this project's copy of the SDK cannot be built for another system: run `rekindle upgrade`"
        );
        Ok(Self {
            project,
            checked,
            target,
            files,
            warnings: Vec::new(),
            metadata,
            written: TempDir::new()?,
        })
    }

    pub(crate) fn write(&mut self, name: &str, contents: impl AsRef<[u8]>) -> Result<()> {
        let path = self.written.path().join(name);
        std::fs::write(&path, contents)?;
        self.files.insert(name.into(), path);
        Ok(())
    }

    /// Apart from the user's own builds, whose settings differ.
    pub(crate) fn target_folder(&self) -> PathBuf {
        let users = self.metadata.as_ref().map(|it| it.target_directory.as_std_path());
        users.unwrap_or(self.project.root()).join("rekindle").join("exported")
    }

    /// `settings` are keys of cargo's release profile, with their values.
    pub(crate) fn build_behaviours(
        &self,
        settings: &[&str],
        linker_arguments: &[String],
    ) -> Result<Built> {
        let settings: Vec<String> =
            settings.iter().map(|it| format!("--config=profile.release.{it}")).collect();
        let arguments: Vec<&str> = ["--lib", "--crate-type=cdylib", "--manifest-path=Cargo.toml"]
            .into_iter()
            .chain(settings.iter().map(|it| &**it))
            .collect();
        let (workspace, target_folder) =
            (&Workspace::at(self.project.root()), &self.target_folder());
        Build {
            workspace,
            target: self.target,
            target_folder,
            arguments: &arguments,
            linker_arguments,
        }
        .run()
    }

    /// Writes all into `out`. `notices` are the player's, and `entry` is the name of the file that starts it.
    pub(crate) fn deliver(
        mut self,
        mut notices: Notices,
        out: &Path,
        entry: &str,
        library: Option<&str>,
    ) -> Result<Exported> {
        let game =
            self.metadata.as_ref().and_then(|it| Some(licences::of(it, &it.root_package()?.id)));
        notices.extend(game.unwrap_or_default());
        self.write("LICENSES.txt", licences::to_text(&notices))?;
        self.project.export(out, &self.files, library)?;
        Ok(Exported { entry: out.join(entry), warnings: self.warnings })
    }
}
