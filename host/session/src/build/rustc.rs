//! A call of rustc as cargo made it, to make again without cargo.

use super::process;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::process::Command;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Invocation {
    /// Any wrappers, then rustc, then its arguments.
    pub words: Vec<String>,
    /// What cargo and rustup added to the editor's own.
    pub environment: Vec<(String, String)>,
    pub folder: PathBuf,
}

impl Invocation {
    /// Where it is kept: beside the file in which rustc lists what it has read.
    pub(super) fn file_beside(dep_info: &Path) -> PathBuf {
        dep_info.with_extension("rustc.json")
    }

    pub(super) fn read(dep_info: &Path) -> Option<Self> {
        serde_json::from_slice(&std::fs::read(Self::file_beside(dep_info)).ok()?).ok()
    }

    /// What follows each `flag`.
    pub(super) fn values(&self, flag: &str) -> impl Iterator<Item = &str> {
        self.words.windows(2).filter(move |pair| pair[0] == flag).map(|pair| pair[1].as_str())
    }

    /// What the names of its output files are made from.
    pub(super) fn stem(&self) -> Option<String> {
        let suffix = self.values("-C").find_map(|it| it.strip_prefix("extra-filename="));
        Some(format!("{}{}", self.values("--crate-name").next()?, suffix.unwrap_or_default()))
    }

    pub(super) fn compiler(&self) -> Option<&Path> {
        self.words.windows(2).find(|pair| pair[1] == "--crate-name").map(|it| Path::new(&it[0]))
    }

    pub(super) fn is_wrapped(&self) -> bool {
        self.words.get(1).is_none_or(|it| it != "--crate-name")
    }

    /// The crate's root module, as it is given.
    pub(super) fn source(&self) -> Option<&str> {
        self.words.iter().skip_while(|it| *it != "--crate-name").nth(3).map(String::as_str)
    }

    /// The files of the crates that it may name.
    pub(super) fn externs(&self) -> impl Iterator<Item = &Path> {
        self.values("--extern").filter_map(|it| Some(Path::new(it.split_once('=')?.1)))
    }

    /// Gives each value of `flag` to `new`, and leaves the flag out where that returns `None`.
    pub(super) fn rewrite(&mut self, flag: &str, mut new: impl FnMut(&str) -> Option<String>) {
        let mut words = std::mem::take(&mut self.words).into_iter();
        while let Some(word) = words.next() {
            if word != flag {
                self.words.push(word);
            } else if let Some(value) = words.next().and_then(|old| new(&old)) {
                self.words.extend([word, value]);
            }
        }
    }

    pub(super) fn out_dir(&self) -> Option<&Path> {
        self.values("--out-dir").next().map(Path::new)
    }

    pub(super) fn command(mut self) -> Command {
        // Cargo takes the colours out again. Without the rest, rustc would reuse none of its last run.
        for word in self.words.iter_mut().filter(|word| word.starts_with("--json=")) {
            *word = word.replace("diagnostic-rendered-ansi,", "");
        }
        let mut command = process::command(&self.words[0]);
        command.args(&self.words[1..]);
        command.envs(self.environment).current_dir(self.folder);
        command
    }
}

/// Whether `file` is a library that was made under this [stem](Invocation::stem).
pub(super) fn is_output(file: &Path, stem: &str) -> bool {
    file.file_stem().and_then(|it| it.to_str()?.strip_prefix("lib")) == Some(stem)
}
