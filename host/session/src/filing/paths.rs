//! Which paths may be moved, and where to.

use super::step::{FileStep, Move};
use crate::project::{Project, SDK_FOLDER, Scratch, write_atomically};
use rekindle_model::catalog::{FOLDERS, out_of_reach};
use rekindle_model::relocation::{Fate, Relocation};
use std::collections::BTreeSet;

/// What a build is made from, or makes.
const NOT_FOR_FILING: [&str; 6] =
    ["src", "target", "build.rs", "Cargo.toml", "Cargo.lock", SDK_FOLDER];

/// A path in the project as scenes write it.
pub(crate) fn plain_path(typed: &str) -> Result<String, String> {
    let path = typed.strip_prefix("./").unwrap_or(typed).trim_end_matches('/');
    let is_odd = |name: &str| {
        name.is_empty()
            || name.starts_with('.')
            || name.contains(|it: char| it.is_control() || "\\:".contains(it))
    };
    if path.split('/').any(is_odd) {
        return Err(format!(
            "`{typed}` is no path in the project: it is relative, has `/` between its names, and no name is empty, starts with a dot or holds `:`"
        ));
    }
    if NOT_FOR_FILING.contains(&path.split('/').next().unwrap_or_default()) {
        return Err(format!("{path} is part of the code, and no asset"));
    }
    Ok(path.to_owned())
}

/// The same for something that is there to be taken away.
fn source(project: &Project, typed: &str) -> Result<String, String> {
    let path = plain_path(typed)?;
    if FOLDERS.contains(&path.as_str()) {
        return Err(format!("{path}/ stays, as a game reads its files from there"));
    }
    let found = project.root().join(&path).symlink_metadata();
    found.map(|_| path.clone()).map_err(|_| format!("there is no file or folder {path}"))
}

/// Leaves out what stays where it is, or goes along with its folder.
pub(crate) fn check_moves(project: &Project, moves: Vec<Move>) -> Result<Vec<Move>, String> {
    let mut checked = Vec::new();
    for Move { from, to } in moves {
        let (from, to) = (source(project, &from)?, plain_path(&to)?);
        if to.starts_with(&format!("{from}/")) {
            return Err(format!("{from} cannot go into itself"));
        }
        if let (None, Some(cause)) = (out_of_reach(&from), out_of_reach(&to)) {
            return Err(cause);
        }
        checked.extend((from != to).then_some(Move { from, to }));
    }
    let sources: Vec<String> = checked.iter().map(|it| it.from.clone()).collect();
    let outermost = outermost(sources);
    checked.retain(|it| outermost.contains(&it.from));
    Ok(checked)
}

/// Each goes to a new folder in `.rekindle/deleted`, from where Undo can fetch it.
pub(crate) fn deletions(project: &Project, paths: &[String]) -> Result<Vec<Move>, String> {
    let paths = paths.iter().map(|it| source(project, it)).collect::<Result<_, _>>()?;
    let bin = Scratch::unused_bin(project);
    Ok(outermost(paths)
        .into_iter()
        .map(|from| Move { to: format!("{bin}/{from}"), from })
        .collect())
}

/// For a path in a bin: the folder there for the files whose uses of it were cleared, as they were before.
pub(crate) fn originals_of(binned: &str) -> Option<String> {
    let number = binned.strip_prefix(".rekindle/deleted/")?.split('/').next()?;
    Some(format!(".rekindle/deleted/{number}/before"))
}

/// Undo ends when another scene is opened, and what a delete clears must outlast that.
pub(crate) fn keep_originals(project: &Project, deletion: &FileStep) -> Result<(), String> {
    let Some(folder) = deletion.moves.first().and_then(|it| originals_of(&it.to)) else {
        return Ok(());
    };
    deletion.rewrites.iter().try_for_each(|it| {
        write_atomically(&project.root().join(&folder).join(&it.path), &it.before)
            .map_err(|error| format!("cannot keep a copy of {} in {folder}: {error}", it.path))
    })
}

fn outermost(paths: Vec<String>) -> BTreeSet<String> {
    let all = Relocation::of_deleting(&paths);
    let is_inside =
        |path: &String| path.rsplit_once('/').is_some_and(|it| all.fate_of(it.0) == Fate::Goes);
    paths.into_iter().filter(|path| !is_inside(path)).collect()
}
