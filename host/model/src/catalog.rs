//! A project's files and settings as the world sees them.
//!
//! The runner reads no files. It gets texts by their hashes, and a catalog, itself such a text, that
//! says which is which. So one number in a checkpoint or the tick log stands for all of them.

use crate::input::Actions;
use crate::settings::Settings;
use crate::value::legible;
use glam::Vec3;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

/// The limit for a scene, a recording, a saved game or any other text of a project.
pub const MAX_FILE_BYTES: u64 = 64 << 20;

const MAX_TEXT_ASSET_BYTES: u64 = 1 << 20;

/// The folders whose files a game can read.
pub const FOLDERS: [&str; 3] = ["scenes", "prefabs", "assets"];

/// Why a game cannot have a file by this path, whether or not there is one.
pub fn out_of_reach(path: &str) -> Option<String> {
    let (folder, rest) = path.split_once('/').unwrap_or_default();
    let is_plain = rest.split('/').all(|name| !name.is_empty() && !name.starts_with('.'));
    (!FOLDERS.contains(&folder) || !is_plain).then(|| {
        format!(
            "a game cannot read `{path}`: a path starts with scenes/, prefabs/ or assets/, and no \
             name in it with a dot"
        )
    })
}

/// Refuses a file that is too large to be a text of the catalog, by its path in the project.
pub fn check_size(path: &str, bytes: u64) -> Result<(), String> {
    let (limit, what) = match path.starts_with("assets/") {
        true => (MAX_TEXT_ASSET_BYTES, "text"),
        false => (MAX_FILE_BYTES, "file"),
    };
    if bytes > limit {
        return Err(format!(
            "{path}: it is larger than {} MiB, the limit for a {what}",
            limit >> 20
        ));
    }
    Ok(())
}

const DECLARED: &str = "\0digest ";

/// The hash of a text.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(remote = "Self")]
pub struct Digest(pub u64);

impl Digest {
    pub fn of(text: &str) -> Self {
        let declared = text.strip_prefix(DECLARED).and_then(|it| it.get(..16));
        let declared = declared.and_then(|hex| u64::from_str_radix(hex, 16).ok());
        Self(declared.unwrap_or_else(|| xxh3_64(text.as_bytes())))
    }

    /// `body`, under a line that gives it this digest. A text that is worked out from a file only when
    /// a game asks for it must be listed before it exists.
    pub(crate) fn declared_in(self, body: &str) -> String {
        format!("{DECLARED}{:016x}\n{body}", self.0)
    }
}

// Many JSON tools would round so large a number.
legible!(Digest as String: |it: &Digest| format!("{:016x}", it.0), |hex: String| {
    u64::from_str_radix(&hex, 16).map(Digest).map_err(|_| format!("{hex:?} is no hash"))
});

/// Recordings hold it as JSON, so a new field needs a default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Catalog {
    /// By their paths in the project. The error says why a file is no text.
    pub files: BTreeMap<String, Result<Digest, String>>,
    pub actions: Actions,
    pub gravity: Vec3,
    /// For each model among the files, a digest that changes with it.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub models: BTreeMap<String, Digest>,
}

impl Catalog {
    /// `stamp_of` gives a number that changes with a file that is no text.
    pub fn new(
        files: BTreeMap<String, Result<Digest, String>>,
        settings: &Settings,
        stamp_of: impl Fn(&str) -> u64,
    ) -> Self {
        let with_ending = |ending: &'static str| {
            files.keys().filter(move |path| path.to_ascii_lowercase().ends_with(ending))
        };
        let version = |path: &String| {
            let contents = files[path].as_ref().map_or_else(|_| stamp_of(path), |it| it.0);
            xxh3_64_with_seed(path.as_bytes(), contents)
        };
        // There is no telling which buffers a `.gltf` has without reading it.
        let buffers = with_ending(".bin").map(version).fold(0, u64::wrapping_add);
        let whole = with_ending(".glb").map(|path| (path, 0));
        let models = whole.chain(with_ending(".gltf").map(|path| (path, buffers)));
        let models =
            models.map(|(path, rest)| (path.clone(), Digest(version(path) ^ rest))).collect();
        Self { files, actions: settings.actions.clone(), gravity: settings.gravity, models }
    }
}

/// A text that is kept for a play. A large one is a scene or a saved game, which is seldom read.
#[derive(Clone, Serialize, Deserialize)]
pub enum KeptText {
    Plain(Arc<str>),
    Compressed(Arc<ByteBuf>),
}

impl KeptText {
    fn new(text: &str) -> Self {
        if text.len() as u64 <= MAX_TEXT_ASSET_BYTES {
            return Self::Plain(text.into());
        }
        let mut bytes = lz4_flex::block::compress_prepend_size(text.as_bytes());
        bytes.shrink_to_fit();
        Self::Compressed(Arc::new(bytes.into()))
    }

    pub fn text(&self) -> Arc<str> {
        match self {
            Self::Plain(text) => Arc::clone(text),
            Self::Compressed(bytes) => {
                let text =
                    lz4_flex::block::decompress_size_prepended(bytes).expect("`new` compressed it");
                str::from_utf8(&text).expect("it was a text").into()
            }
        }
    }
}

/// Every text that one play has known, in the order that they came.
#[derive(Clone, Default)]
pub struct Texts {
    all: Vec<(Digest, KeptText)>,
    /// The place of each in `all`.
    known: HashMap<Digest, usize>,
}

impl Texts {
    pub fn add(&mut self, text: &str) -> Digest {
        self.add_as(Digest::of(text), text)
    }

    /// Has `text` stand in for the one of this hash, unless that is known.
    pub fn add_as(&mut self, digest: Digest, text: &str) -> Digest {
        self.known.entry(digest).or_insert_with(|| {
            self.all.push((digest, KeptText::new(text)));
            self.all.len() - 1
        });
        digest
    }

    pub fn add_catalog(&mut self, catalog: &Catalog) -> Digest {
        self.add(&serde_json::to_string(catalog).expect("plain data always serialises"))
    }

    pub fn get(&self, digest: Digest) -> Option<Arc<str>> {
        self.known.get(&digest).map(|&index| self.all[index].1.text())
    }

    pub fn all(&self) -> &[(Digest, KeptText)] {
        &self.all
    }
}
