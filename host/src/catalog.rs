//! A project's files and settings as the world sees them.
//!
//! The runner reads no files. It gets texts by their hashes, and a catalog, itself such a text, that
//! says which is which. So one number in a checkpoint or the tick log stands for all of them.

use crate::input::Actions;
use crate::value::legible;
use glam::Vec3;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;
use xxhash_rust::xxh3::xxh3_64;

/// The hash of a text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub(crate) struct Digest(pub u64);

// Many JSON tools would round so large a number.
legible!(Digest as String: |it: &Digest| format!("{:016x}", it.0), |hex: String| {
    u64::from_str_radix(&hex, 16).map(Digest).map_err(|_| format!("{hex:?} is no hash"))
});

/// Recordings hold it as JSON, so a new field needs a default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Catalog {
    /// By their paths in the project. The error says why a file is no text.
    pub files: BTreeMap<String, Result<Digest, String>>,
    pub actions: Actions,
    pub gravity: Vec3,
}

/// Every text that one play has known, in the order that they came.
#[derive(Default)]
pub(crate) struct Texts {
    all: Vec<(Digest, Arc<str>)>,
    known: HashSet<Digest>,
}

impl Texts {
    pub(crate) fn add(&mut self, text: &str) -> Digest {
        let digest = Digest(xxh3_64(text.as_bytes()));
        if self.known.insert(digest) {
            self.all.push((digest, text.into()));
        }
        digest
    }

    pub(crate) fn add_catalog(&mut self, catalog: &Catalog) -> Digest {
        self.add(&serde_json::to_string(catalog).expect("plain data always serialises"))
    }

    pub(crate) fn all(&self) -> &[(Digest, Arc<str>)] {
        &self.all
    }
}
