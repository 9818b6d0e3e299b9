//! The breakpoints in a project's Lua files. They are kept by path, so they outlast a mod's restart.

use super::source::read_lua;
use crate::lua::lines_with_code;
use crate::project::Project;
use serde::Deserialize;
use serde_json::{Value as Json, json};
use std::collections::BTreeMap;
use std::path::PathBuf;

#[derive(Default)]
pub(super) struct Breakpoints {
    /// By path in the project, each after the client's spelling of that.
    files: BTreeMap<String, (PathBuf, Vec<Json>)>,
    last_id: u64,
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
    /// Replaces those of one file. Each moves down to the next line that has code.
    pub(super) fn set(
        &mut self,
        Wanted { source, breakpoints }: Wanted,
        project: &Project,
    ) -> Json {
        let file = project.root().join(&source.path);
        let name = project.display(&dunce::canonicalize(&file).unwrap_or(file));
        let lines = read_lua(project, &name).and_then(|text| lines_with_code(&text, &name));
        let (mut placed, mut verdicts) = (Vec::new(), Vec::new());
        for WantedLine { line, condition } in breakpoints {
            self.last_id += 1;
            let (id, condition) = (self.last_id, condition.filter(|it| !it.trim().is_empty()));
            let found = lines
                .as_ref()
                .map_err(String::as_str)
                .and_then(|it| it.range(line..).next().ok_or("no code follows this line"));
            verdicts.push(match found {
                Ok(line) => json!({"id": id, "verified": true, "line": line}),
                Err(message) => {
                    json!({"id": id, "verified": false, "line": line, "message": message})
                }
            });
            placed.extend(found.map(|line| json!({"id": id, "source": format!("@{name}"), "line": line, "condition": condition})));
        }
        self.files.insert(name, (source.path, placed));
        json!({"breakpoints": verdicts})
    }

    /// As `debugger.lua` takes them.
    pub(super) fn all(&self) -> Json {
        self.files.values().flat_map(|it| it.1.clone()).collect()
    }

    /// A frame's source. The client would take another spelling for another file.
    pub(super) fn source(&self, name: &str, project: &Project) -> Json {
        let path = self
            .files
            .get(name)
            .map_or_else(|| project.root().join(name), |it| project.root().join(&it.0));
        json!({"name": name.rsplit('/').next(), "path": path.to_string_lossy()})
    }
}
