//! Works out how the files that name others must change when those move or go.

use super::step::{Move, Rewrite};
use crate::project::Project;
use crate::text_file::{read_art, read_text};
use rekindle_model::catalog::{FOLDERS, MAX_FILE_BYTES};
use rekindle_model::gltf::links::{HEADER_BYTES, length_with_links, linked_files, relinked};
use rekindle_model::relocation::{Fate, Relocation};
use rekindle_model::scene::Scene;
use rekindle_model::value::with_plain_line_ends;
use std::collections::BTreeSet;
use std::io::Read;
use std::path::Path;

/// What comes of a relocation for the project's other files.
#[derive(Default)]
pub(crate) struct Mending {
    pub rewrites: Vec<Rewrite>,
    /// The models that lose a texture or a buffer, for which there is no remedy.
    pub deprived: Vec<String>,
}

/// For files that have yet to move. `open` is the scene that is being edited.
pub(crate) fn rewrites_for(
    project: &Project,
    relocation: &Relocation,
    open: &str,
) -> Result<Mending, String> {
    let mut mending = Mending { rewrites: texts(project, relocation, open)?, ..Mending::default() };
    // Only a model's own move, or that of what is no model, can break its links.
    let is_about_others = relocation.sources().any(|it| !is_model(it));
    for path in project_files(project).into_iter().filter(|it| is_model(it)) {
        let fate = relocation.fate_of(&path);
        if fate == Fate::Goes || fate == Fate::Stays && !is_about_others {
            continue;
        }
        let links = links_of(project.root(), &path);
        if links.iter().any(|it| relocation.fate_of(it) == Fate::Goes) {
            mending.deprived.push(path);
        } else if links
            .iter()
            .any(|it| fate != Fate::Stays || relocation.fate_of(it) != Fate::Stays)
        {
            let ends = [path.as_str(), &relocation.place_of(&path)];
            mending.rewrites.extend(model(project, &path, ends, relocation)?);
        }
    }
    Ok(mending)
}

/// For files that something else has moved already.
pub(crate) fn rewrites_for_strays(
    project: &Project,
    moves: &[Move],
    open: &str,
) -> Result<Vec<Rewrite>, String> {
    let relocation = Relocation::of_moves(moves.iter().map(|it| (&it.from, &it.to)));
    let back = Relocation::of_moves(moves.iter().map(|it| (&it.to, &it.from)));
    let mut rewrites = texts(project, &relocation, open)?;
    let is_there = |path: &String| project.root().join(path).is_file();
    for path in project_files(project).into_iter().filter(|it| is_model(it)) {
        if !links_of(project.root(), &path).iter().all(is_there) {
            let rewrite = model(project, &path, [&back.place_of(&path), &path], &relocation)?;
            rewrites
                .extend(rewrite.filter(|it| linked_files(&path, &it.after).iter().all(is_there)));
        }
    }
    Ok(rewrites)
}

/// The lines of Rust and Lua that name any of the files, as `file:line`. They are the user's to change.
pub(crate) fn mentions_in_code(project: &Project, relocation: &Relocation) -> Vec<String> {
    let is_named = |line: &str| {
        line.split(['"', '\''])
            .skip(1)
            .any(|it| it.contains('/') && relocation.fate_of(it) != Fate::Stays)
    };
    let mut mentions = Vec::new();
    for file in project.files_in("src").chain(project.files_in("mods")) {
        let name = project.display(&file);
        let text = read_text(&file, &name).unwrap_or_default();
        mentions.extend(
            text.lines()
                .zip(1..)
                .filter(|it| is_named(it.0))
                .map(|(_, line): (_, u32)| format!("{name}:{line}")),
        );
    }
    mentions
}

pub(super) fn is_model(path: &str) -> bool {
    Path::new(path)
        .extension()
        .is_some_and(|it| it.eq_ignore_ascii_case("glb") || it.eq_ignore_ascii_case("gltf"))
}

/// The files that a model draws on. It reads no more of it than that takes.
pub(super) fn links_of(root: &Path, path: &str) -> Vec<String> {
    let start = || {
        let (mut file, mut bytes) = (std::fs::File::open(root.join(path))?, Vec::new());
        file.by_ref().take(HEADER_BYTES as u64).read_to_end(&mut bytes)?;
        let rest =
            length_with_links(&bytes).map_or(MAX_FILE_BYTES, |it| (it - HEADER_BYTES) as u64);
        file.take(rest.min(MAX_FILE_BYTES)).read_to_end(&mut bytes).map(|_| bytes)
    };
    linked_files(path, &start().unwrap_or_default())
}

fn model(
    project: &Project,
    path: &str,
    ends: [&str; 2],
    relocation: &Relocation,
) -> Result<Option<Rewrite>, String> {
    let before =
        read_art(project.root(), path).map_err(|cause| format!("cannot read {path}: {cause}"))?;
    let after = relinked(&before, ends, |target| relocation.place_of(target));
    Ok(after.map(|after| Rewrite { path: path.into(), before: before.into(), after: after.into() }))
}

fn project_files(project: &Project) -> BTreeSet<String> {
    let files = FOLDERS.into_iter().flat_map(|folder| project.files_in(folder));
    files
        .chain(project.scene_files())
        .filter(|it| it.is_file())
        .map(|it| project.display(&it))
        .collect()
}

/// Scenes, prefabs and the settings.
fn texts(project: &Project, relocation: &Relocation, open: &str) -> Result<Vec<Rewrite>, String> {
    let (mut paths, mut seen, mut rewrites) = (project_files(project), BTreeSet::new(), Vec::new());
    paths.retain(|path| path.ends_with(".toml"));
    paths.insert(open.to_owned());
    for path in paths.into_iter().filter(|it| relocation.fate_of(it) != Fate::Goes) {
        // Through links, one file may have several paths.
        let Ok(file) = dunce::canonicalize(project.root().join(&path)) else { continue };
        if seen.insert(file.clone()) {
            let rewrite = scene(&file, path, relocation);
            rewrites.extend(rewrite.map_err(|cause| {
                format!("nothing is changed, as a file that may name it cannot be mended: {cause}")
            })?);
        }
    }
    rewrites.extend(settings(project, relocation)?);
    Ok(rewrites)
}

fn scene(file: &Path, path: String, relocation: &Relocation) -> Result<Option<Rewrite>, String> {
    let bytes = std::fs::read(file).map_err(|error| format!("{path}: {error}"))?;
    let text = String::from_utf8_lossy(&bytes);
    let is_named = relocation.sources().any(|it| text.contains(it));
    // An escape can spell a path in other ways. Among the assets, most TOML is no scene.
    if !is_named && !text.contains('\\')
        || path.starts_with("assets/") && !text.contains("[[entity]]")
    {
        return Ok(None);
    }
    let mut scene = match read_text(file, &path).and_then(|text| Scene::parse(&text, &path)) {
        Ok(scene) => scene,
        Err(problem) if is_named => return Err(problem.to_string()),
        Err(_) => return Ok(None),
    };
    if !scene.relocate(relocation) {
        return Ok(None);
    }
    let after = scene.to_file_text().map_err(|cause| format!("{path}: {cause}"))?;
    Ok(Some(Rewrite { path, before: bytes.into(), after: after.into_bytes().into() }))
}

/// The scene that a game begins with.
fn settings(project: &Project, relocation: &Relocation) -> Result<Option<Rewrite>, String> {
    let first = project.display(&project.settings().map_err(|it| it.to_string())?.scene);
    let to = match relocation.fate_of(&first) {
        Fate::Stays => return Ok(None),
        Fate::Goes => {
            return Err(format!(
                "the game begins with {first}: set `scene` in Cargo.toml to another first"
            ));
        }
        Fate::Moves(to) => to,
    };
    let before = project.manifest_text().map_err(|it| it.to_string())?;
    let mut manifest: toml_edit::DocumentMut =
        with_plain_line_ends(&before).parse().map_err(|it| format!("Cargo.toml: {it}"))?;
    let mut item = manifest.as_item_mut();
    for key in ["package", "metadata", "rekindle"] {
        let mut implied = toml_edit::Table::new();
        implied.set_implicit(true);
        let table = item.as_table_like_mut().ok_or("Cargo.toml has no place for `scene`")?;
        item = table.entry(key).or_insert(implied.into());
    }
    let mut value = toml_edit::Value::from(to);
    if let Some(old) = item.get("scene").and_then(toml_edit::Item::as_value) {
        *value.decor_mut() = old.decor().clone();
    }
    item["scene"] = value.into();
    let after =
        manifest.to_string().replace('\n', if before.contains("\r\n") { "\r\n" } else { "\n" });
    let path = project.display(&project.manifest());
    Ok(Some(Rewrite { path, before: before.into_bytes().into(), after: after.into_bytes().into() }))
}
