//! New files and folders. Each is made aside and then moved into place, so that Undo is a move too.

use super::mend::{is_model, links_of};
use super::paths::plain_path;
use super::step::Move;
use crate::project::{Project, Scratch, is_hidden};
use rekindle_model::catalog::out_of_reach;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};
use walkdir::WalkDir;

pub(crate) fn new_folder(project: &Project, path: &str) -> Result<Move, String> {
    let to = target(path)?;
    let from = format!("{}/{to}", Scratch::unused_bin(project));
    fs::create_dir_all(project.root().join(&from))
        .map_err(|error| format!("cannot make {to}: {error}"))?;
    Ok(Move { from, to })
}

/// Copies files and folders from anywhere. A model brings the textures and buffers beside it along.
pub(crate) fn import(
    project: &Project,
    sources: &[PathBuf],
    into: &str,
) -> Result<Vec<Move>, String> {
    let (into, mut wanted) = (plain_path(into)?, BTreeMap::new());
    for source in sources {
        let unreadable = |error: io::Error| format!("cannot import {}: {error}", source.display());
        let source = dunce::canonicalize(project.root().join(source)).map_err(unreadable)?;
        let name = source.file_name().unwrap_or_default().to_string_lossy();
        let Some(folder) = source.parent().filter(|_| !project.root().starts_with(&source)) else {
            return Err(format!("cannot import {}, which holds the project", source.display()));
        };
        let links = if is_model(&name) { links_of(folder, &name) } else { Vec::new() };
        for name in
            links.iter().map(String::as_str).filter(|it| folder.join(it).is_file()).chain([&*name])
        {
            let (from, to) = (folder.join(name), target(&format!("{into}/{name}"))?);
            let taken = wanted.get(&to).cloned().unwrap_or_else(|| project.root().join(&to));
            if !taken.exists() {
                wanted.insert(to, from);
            } else if !from.is_file() || fs::read(taken).ok() != fs::read(&from).ok() {
                return Err(format!("{to} exists already: import into another folder"));
            }
        }
    }
    let (bin, mut moves) = (Scratch::unused_bin(project), Vec::new());
    for (to, source) in wanted {
        let from = format!("{bin}/{to}");
        if let Err(error) = copy(&source, &project.root().join(&from)) {
            let _ = fs::remove_dir_all(project.root().join(bin));
            return Err(format!("cannot import {}: {error}", source.display()));
        }
        moves.push(Move { from, to });
    }
    Ok(moves)
}

fn target(path: &str) -> Result<String, String> {
    let path = plain_path(path)?;
    out_of_reach(&path).map_or(Ok(path), Err)
}

fn copy(source: &Path, target: &Path) -> io::Result<()> {
    fs::create_dir_all(target.parent().unwrap_or(target))?;
    let entries = WalkDir::new(source).follow_links(true).into_iter();
    for entry in entries.filter_entry(|it| !is_hidden(it.path())) {
        let entry = entry?;
        let inside = entry.path().strip_prefix(source).ok().filter(|_| entry.depth() > 0);
        let to = inside.map_or(target.to_owned(), |inside| target.join(inside));
        if entry.file_type().is_dir() {
            fs::create_dir_all(to)?;
        } else if entry.file_type().is_file() {
            fs::copy(entry.path(), to)?;
        }
    }
    Ok(())
}
