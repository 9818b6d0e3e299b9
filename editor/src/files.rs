//! What the project's files are, by their paths.

use lucide_icons::Icon;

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
