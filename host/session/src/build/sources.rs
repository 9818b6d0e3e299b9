//! Makes sense of the file names that the compiler and the debug information give.

use super::layout::Layout;
use crate::project::Project;
use rekindle_runner::SourceFiles;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// An export has no sources to go by. These hold those of Rust, of published crates and of the SDK.
const OTHERS_FOLDERS: [&str; 7] = [
    "/rustc/",
    "/rust/deps/",
    "/rustlib/src/",
    "/registry/src/",
    "/git/checkouts/",
    "rekindle-sdk/",
    "/abi/sdk/src/",
];

#[derive(Clone)]
pub(crate) struct Sources {
    project: Project,
    /// What relative names start from.
    workspace: PathBuf,
    users: Vec<PathBuf>,
    sdk: Vec<PathBuf>,
    built_at: SystemTime,
}

impl Sources {
    pub(super) fn new(project: &Project, layout: Option<&Layout>) -> Self {
        let (mut users, mut sdk) = (vec![project.root().to_owned()], Vec::new());
        for package in layout.iter().flat_map(|layout| &layout.local) {
            let list = if package.is_sdk() { &mut sdk } else { &mut users };
            list.push(package.folder.clone());
        }
        let workspace = layout.map_or(project.root(), |layout| &layout.workspace).to_owned();
        Self { project: project.clone(), workspace, users, sdk, built_at: SystemTime::now() }
    }

    pub(crate) fn display(&self, file: impl AsRef<Path>) -> String {
        self.project.display(&self.resolve(file))
    }

    pub(super) fn resolve(&self, file: impl AsRef<Path>) -> PathBuf {
        let path = self.workspace.join(file);
        dunce::canonicalize(&path).unwrap_or(path)
    }
}

impl SourceFiles for Sources {
    fn is_users(&self, file: &str) -> bool {
        if self.project.is_exported() {
            let file = file.replace('\\', "/");
            return !OTHERS_FOLDERS.iter().any(|it| file.contains(it));
        }
        let path = self.resolve(file);
        let is_in = |folders: &[PathBuf]| folders.iter().any(|folder| path.starts_with(folder));
        is_in(&self.users) && !is_in(&self.sdk) && path.is_file()
    }

    fn line(&self, file: &str, line: u32) -> Option<String> {
        let path = self.resolve(file);
        let is_as_built = path.metadata().ok()?.modified().ok()? <= self.built_at;
        let text = std::fs::read_to_string(path).ok().filter(|_| is_as_built)?;
        Some(text.lines().nth(line.checked_sub(1)? as usize)?.trim().to_owned())
    }

    fn name(&self, file: &str) -> String {
        if !self.project.is_exported() {
            return self.display(file);
        }
        // The folders further out are the developer's, on another machine.
        let file = file.replace('\\', "/");
        let is_absolute = file.starts_with('/') || file.contains(":/");
        let outer = file.rfind("/src/").or_else(|| file.rfind('/')).filter(|_| is_absolute);
        file[outer.map_or(0, |at| at + 1)..].into()
    }
}
