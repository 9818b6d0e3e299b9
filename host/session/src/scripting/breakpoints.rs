//! The breakpoints in a project's Lua files. They are kept by path, so they outlast a mod's restart.

use super::source::read_lua;
use crate::lua::lines_with_code;
use crate::project::{FileStamp, Project};
use serde::Deserialize;
use serde_json::{Value as Json, json};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

#[derive(Default)]
pub(super) struct Breakpoints {
    /// By path in the project.
    files: BTreeMap<String, File>,
    last_id: u64,
}

struct File {
    /// The client's spelling of its path.
    path: PathBuf,
    /// Of the version that the breakpoints were placed in.
    stamp: Option<FileStamp>,
    breakpoints: Vec<Breakpoint>,
}

struct Breakpoint {
    id: u64,
    wanted: WantedLine,
    /// Its line, or why it has none.
    place: Result<u64, String>,
}

impl File {
    /// Moves each down to the next line that has code.
    fn place(&mut self, name: &str, project: &Project) {
        self.stamp = FileStamp::of(&project.root().join(name));
        let lines = read_lua(project, name).and_then(|text| lines_with_code(&text, name));
        for Breakpoint { wanted, place, .. } in &mut self.breakpoints {
            let next = |lines: &BTreeSet<u64>| {
                lines.range(wanted.line..).next().copied().ok_or("no code follows this line".into())
            };
            *place = lines.as_ref().map_err(String::clone).and_then(next);
        }
    }
}

impl Breakpoint {
    fn verdict(&self) -> Json {
        match &self.place {
            Ok(line) => json!({"id": self.id, "verified": true, "line": line}),
            Err(message) => {
                json!({"id": self.id, "verified": false, "line": self.wanted.line, "message": message})
            }
        }
    }
}

/// The arguments of `setBreakpoints`.
#[derive(Deserialize)]
pub(super) struct Wanted {
    source: Source,
    #[serde(default)]
    breakpoints: Vec<WantedLine>,
}

#[derive(Deserialize)]
struct Source {
    path: PathBuf,
}

#[derive(Deserialize)]
struct WantedLine {
    line: u64,
    condition: Option<String>,
}

impl Breakpoints {
    /// Replaces those of one file.
    pub(super) fn set(
        &mut self,
        Wanted { source, breakpoints }: Wanted,
        project: &Project,
    ) -> Json {
        let file = project.root().join(&source.path);
        let name = project.display(&dunce::canonicalize(&file).unwrap_or(file));
        let new = |wanted| {
            self.last_id += 1;
            Breakpoint { id: self.last_id, wanted, place: Ok(0) }
        };
        let mut file = File {
            path: source.path,
            stamp: None,
            breakpoints: breakpoints.into_iter().map(new).collect(),
        };
        file.place(&name, project);
        let verdicts: Json = file.breakpoints.iter().map(Breakpoint::verdict).collect();
        self.files.insert(name, file);
        json!({"breakpoints": verdicts})
    }

    /// Places again those in files that have been saved, and returns what the client is to know of them.
    pub(super) fn follow_saves(&mut self, project: &Project) -> Vec<Json> {
        let mut verdicts = Vec::new();
        for (name, file) in self
            .files
            .iter_mut()
            .filter(|(name, it)| it.stamp != FileStamp::of(&project.root().join(name)))
        {
            file.place(name, project);
            verdicts.extend(file.breakpoints.iter().map(Breakpoint::verdict));
        }
        verdicts
    }

    /// As `debugger.lua` takes them.
    pub(super) fn all(&self) -> Json {
        let all = self
            .files
            .iter()
            .flat_map(|(name, file)| file.breakpoints.iter().map(move |it| (name, it)));
        let placed = |(name, it): (&String, &Breakpoint)| {
            // In parentheses, a slip such as `x = 5` is an error, and assigns nothing.
            let condition = it
                .wanted
                .condition
                .as_ref()
                .filter(|it| !it.trim().is_empty())
                .map(|it| format!("({it}\n)"));
            Some(
                json!({"id": it.id, "source": format!("@{name}"), "line": it.place.as_ref().ok()?, "condition": condition}),
            )
        };
        all.filter_map(placed).collect()
    }

    /// A frame's source. The client would take another spelling for another file.
    pub(super) fn source(&self, name: &str, project: &Project) -> Json {
        let path = self
            .files
            .get(name)
            .map_or_else(|| project.root().join(name), |it| project.root().join(&it.path));
        json!({"name": name.rsplit('/').next(), "path": path.to_string_lossy()})
    }
}
