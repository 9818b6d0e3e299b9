//! Reads a scene, a recording, a script or another text of the project.

use rekindle_model::animation::Rig;
use rekindle_model::catalog::MAX_FILE_BYTES;
use rekindle_model::catalog::{check_size, out_of_reach};
use rekindle_model::diagnostic::{Diagnostic, line_at};
use rekindle_model::extract::{rig_of, triangles_of};
use rekindle_model::geometry::Geometry;
use rekindle_model::gltf::MAX_MODEL_BYTES;
use rekindle_model::scene::Scene;
use std::io::Read;
use std::path::Path;

/// `name` is what messages call it.
pub(crate) fn read_text(path: &Path, name: &str) -> Result<String, Diagnostic> {
    let unreadable = |error| Diagnostic::error_in(name, None, format!("cannot read it: {error}"));
    let metadata = std::fs::metadata(path).map_err(unreadable)?;
    if !metadata.is_file() {
        return Err(Diagnostic::error_in(name, None, "it is not a file"));
    }
    if metadata.len() > MAX_FILE_BYTES {
        let message =
            format!("it is larger than {} MiB, the limit for a file", MAX_FILE_BYTES >> 20);
        return Err(Diagnostic::error_in(name, None, message));
    }
    let mut bytes = Vec::new();
    let file = std::fs::File::open(path).map_err(unreadable)?;
    file.take(MAX_FILE_BYTES).read_to_end(&mut bytes).map_err(unreadable)?;
    String::from_utf8(bytes).map_err(|error| {
        let line = line_at(error.as_bytes(), error.utf8_error().valid_up_to());
        Diagnostic::error_in(name, Some(line), "it is not UTF-8 text: save it again as UTF-8")
    })
}

/// A file as the catalog has it. The error says why it is no text.
pub(crate) fn read_for_catalog(path: &Path, name: &str) -> Result<String, String> {
    check_size(name, path.metadata().map_or(0, |file| file.len()))?;
    read_text(path, name).map_err(|problem| problem.to_string())
}

/// `name` is what messages call it.
pub(crate) fn read_scene(path: &Path, name: &str) -> Result<Scene, Diagnostic> {
    Scene::parse(&read_text(path, name)?, name)
}

/// The bytes of a model or of a file that it refers to, by its path in the project. The error is a
/// cause.
pub fn read_art(project: &Path, path: &str) -> Result<Vec<u8>, String> {
    let file = project.join(path);
    if file.metadata().is_ok_and(|it| !it.is_file() || it.len() > MAX_MODEL_BYTES) {
        return Err(format!("it is no file of up to {} MiB", MAX_MODEL_BYTES >> 20));
    }
    std::fs::read(file).map_err(|error| error.to_string())
}

/// The triangles of a model, by its path in the project.
pub(crate) fn read_geometry(project: &Path, path: &str) -> Result<Geometry, String> {
    out_of_reach(path).map_or_else(|| triangles_of(path, &|path| read_art(project, path)), Err)
}

/// Its nodes and clips.
pub(crate) fn read_rig(project: &Path, path: &str) -> Result<Rig, String> {
    rig_of(path, &|path| read_art(project, path))
}
