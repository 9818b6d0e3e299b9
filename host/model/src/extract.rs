//! What a world can ask of a model, and the texts in which that reaches it.

use crate::animation::Rig;
use crate::catalog::Digest;
use crate::geometry::Geometry;
use crate::gltf::{Model, Read};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Extract {
    Triangles,
    Rig,
}

impl Extract {
    /// The digest of its text, for a model of this one in the catalog.
    pub fn digest(self, model: Digest) -> Digest {
        match self {
            Self::Triangles => model,
            Self::Rig => Digest(!model.0),
        }
    }

    /// The text that `digest` is to stand for: the extract, or why there is none. Recordings hold it.
    pub fn text(self, path: &str, digest: Digest, read: Read<'_>) -> String {
        let encoded = match self {
            Self::Triangles => triangles_of(path, read).map(|it| postcard::to_stdvec(&it)),
            Self::Rig => rig_of(path, read).map(|it| postcard::to_stdvec(&it)),
        };
        digest.declared_in(&match encoded {
            Ok(bytes) => BASE64_STANDARD.encode(bytes.expect("plain data always serialises")),
            Err(why) => format!("!{why}"),
        })
    }

    /// The start of every error about it.
    pub fn refusal(self, path: &str, cause: &str) -> String {
        match self {
            Self::Triangles => format!("cannot make a collider of {path}: {cause}"),
            Self::Rig => format!("cannot animate {path}: {cause}"),
        }
    }
}

/// All that a model shows at rest, in its own space. The error names the file.
pub fn triangles_of(path: &str, read: Read<'_>) -> Result<Geometry, String> {
    let geometry = Model::read(path, read).and_then(|model| Geometry::of_model(&model));
    geometry.map_err(|cause| Extract::Triangles.refusal(path, &cause))
}

/// The error names the file.
pub fn rig_of(path: &str, read: Read<'_>) -> Result<Rig, String> {
    Model::read(path, read).map(|it| it.rig).map_err(|cause| Extract::Rig.refusal(path, &cause))
}

pub fn triangles_in(text: &str) -> Result<Geometry, String> {
    decode(text, Geometry::is_sound)
}

pub fn rig_in(text: &str) -> Result<Rig, String> {
    decode(text, Rig::is_sound)
}

fn decode<T: DeserializeOwned>(text: &str, is_sound: fn(&T) -> bool) -> Result<T, String> {
    let body = text.split_once('\n').unwrap_or_default().1;
    if let Some(why) = body.strip_prefix('!') {
        return Err(why.to_owned());
    }
    let decoded = BASE64_STANDARD.decode(body).ok().and_then(|it| postcard::from_bytes(&it).ok());
    decoded.filter(is_sound).ok_or_else(|| "what was recorded of a model is damaged".into())
}
