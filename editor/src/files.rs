//! What the project's files are, by their paths.

use lucide_icons::Icon;
use rekindle_model::catalog::out_of_reach;
use rekindle_model::snapshot::OutlineRow;

/// Named as the SDK's kinds of asset are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum FileKind {
    Scene,
    Prefab,
    Model,
    Image,
    Sound,
    Font,
    Text,
}

impl FileKind {
    /// `None` for what is no asset, or only a part of a model.
    pub(crate) fn of(path: &str) -> Option<Self> {
        let extension = path.rsplit_once('.').map(|(_, it)| it.to_ascii_lowercase());
        Some(match extension.as_deref().unwrap_or_default() {
            _ if path.starts_with("prefabs/") => Self::Prefab,
            _ if path.starts_with("recordings/") => return None,
            "toml" if !path.starts_with("assets/") => Self::Scene,
            "gltf" | "glb" => Self::Model,
            "png" | "jpg" | "jpeg" => Self::Image,
            "wav" | "ogg" | "mp3" | "flac" => Self::Sound,
            "ttf" | "otf" => Self::Font,
            "bin" => return None,
            _ => Self::Text,
        })
    }

    pub(crate) fn can_be_placed(self) -> bool {
        matches!(self, Self::Prefab | Self::Model | Self::Image)
    }

    pub(crate) fn icon(self) -> Icon {
        match self {
            Self::Scene => Icon::File,
            Self::Prefab => Icon::Package,
            Self::Model => Icon::Shapes,
            Self::Image => Icon::Image,
            Self::Sound => Icon::Volume2,
            Self::Font => Icon::Type,
            Self::Text => Icon::FileText,
        }
    }
}

/// Whether a field of this kind of asset takes the file.
pub(crate) fn is_of_kind(path: &str, kind: &str) -> bool {
    FileKind::of(path).is_some_and(|it| format!("{it:?}") == kind)
}

pub(crate) fn is_prefab(path: &str) -> bool {
    FileKind::of(path) == Some(FileKind::Prefab)
}

pub(crate) fn is_scene(path: &str) -> bool {
    FileKind::of(path) == Some(FileKind::Scene)
}

/// Without the folder that all of its kind are in.
pub(crate) fn short_name(path: &str) -> &str {
    path.split_once('/').map_or(path, |(_, name)| name)
}

/// A path's folder, which may be empty, and its last name.
pub(crate) fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

/// A file's name before its extension, and the extension with its dot.
pub(crate) fn split_extension(name: &str) -> (&str, &str) {
    name.split_at(name.rfind('.').unwrap_or(name.len()))
}

/// `files` are sorted, and list only the folders that a game can read.
pub(crate) fn is_missing(files: &[String], path: &str) -> bool {
    !files.is_empty()
        && files.binary_search_by(|it| it.as_str().cmp(path)).is_err()
        && out_of_reach(path).is_none()
}

/// The first file that an entity needs and the project lacks.
pub(crate) fn missing_file<'a>(files: &[String], row: &'a OutlineRow) -> Option<&'a str> {
    let shown = row.built_ins.files().find(|path| is_missing(files, path));
    row.prefab.as_deref().filter(|path| is_missing(files, path)).or(shown)
}
