//! The files that Lua may read.

use crate::project::Project;
use crate::text_file::read_text;
use std::path::{Component, Path};

pub(super) fn read_lua(project: &Project, path: &str) -> Result<String, String> {
    if !path.ends_with(".lua") {
        return Err(format!("`{path}` is no `.lua` file"));
    }
    check_within(project, path)?;
    read_text(&project.root().join(path), path).map_err(|problem| problem.to_string())
}

pub(super) fn check_within(project: &Project, path: &str) -> Result<(), String> {
    let root = project.root();
    let is_plain = Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
    let leads_out = dunce::canonicalize(root.join(path)).is_ok_and(|real| !real.starts_with(root));
    if is_plain && !leads_out {
        Ok(())
    } else {
        Err(format!("`{path}` is not a path within the project"))
    }
}
