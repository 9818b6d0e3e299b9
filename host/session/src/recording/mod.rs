//! A play as a file: all that it started from and was given, and what came of that.
//!
//! It is JSON, and holds no checkpoint, so that it outlives changes to the code and to Rekindle.

mod compare;
mod outcome;
mod track;
pub(crate) mod verdict;

pub(crate) use outcome::Outcome;
pub use outcome::{Difference, Mismatch};

use crate::history::Entry;
use crate::project::write_atomically;
use crate::text_file::read_text;
use rekindle_model::catalog::MAX_FILE_BYTES;
use rekindle_model::catalog::{Catalog, Digest, Texts};
use rekindle_model::diagnostic::Diagnostic;
use rekindle_model::settings::Settings;
use rekindle_world::{GameSetup, Operation};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

const FORMAT: u64 = 1;
/// An hour at the default rate.
const MAX_FRAMES: u64 = 216_000;
/// A player decides how long the play before a fault is.
const MAX_FRAMES_TO_A_FAULT: u64 = 24 * MAX_FRAMES;

#[derive(Serialize, Deserialize)]
pub(crate) struct Recording {
    format: u64,
    #[serde(flatten)]
    pub origin: Origin,
    pub frames: u64,
    /// What ended an exported game in the last of those.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fault: Option<String>,
    /// The scenes, prefabs and other texts that the play read, and the catalogs of all that there were.
    pub texts: Vec<Arc<str>>,
    pub log: Vec<Entry>,
    pub expected: Outcome,
}

/// What a play started from.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Origin {
    pub scene: String,
    pub catalog: Digest,
    pub seed: u64,
    pub tick_rate: f64,
}

impl Origin {
    /// Without `entities`, the world reads them from its catalog.
    pub(crate) fn setup(&self, entities: Option<Vec<rekindle_model::scene::Entity>>) -> GameSetup {
        let Self { scene, catalog, seed, tick_rate } = self.clone();
        GameSetup { scene, entities, catalog, seed, tick_rate }
    }
}

/// The path in the project of the recording with this name.
pub(crate) fn path_of(name: &str) -> Result<String, String> {
    let is_plain = name.chars().all(|it| it.is_alphanumeric() || "-_ ".contains(it));
    if name.trim().is_empty() || !is_plain {
        return Err(format!(
            "{name:?} cannot name a recording: use letters, digits, spaces, `-` and `_`"
        ));
    }
    Ok(format!("recordings/{}.json", name.trim()))
}

impl Recording {
    /// One that expects nothing yet.
    pub(crate) fn new(
        origin: Origin,
        frames: u64,
        fault: Option<String>,
        texts: &Texts,
        log: Vec<Entry>,
    ) -> Result<Self, String> {
        let texts = texts.all().iter().map(|(_, text)| text.text()).collect();
        let recording = Self {
            format: FORMAT,
            origin,
            frames,
            fault,
            texts,
            log,
            expected: Outcome::default(),
        };
        recording.check().map(|()| recording)
    }

    pub(crate) fn texts(&self) -> Texts {
        let mut texts = Texts::default();
        for text in &self.texts {
            texts.add(text);
        }
        texts
    }

    /// `name` is what messages call the file.
    pub(crate) fn read(path: &Path, name: &str) -> Result<Self, Diagnostic> {
        #[derive(Deserialize)]
        struct Head {
            format: u64,
        }

        let text = read_text(path, name)?;
        let text = text.trim_start_matches('\u{feff}');
        let damaged = |error: serde_json::Error| {
            let cause = format!(
                "it is no intact recording: {}",
                error.to_string().split(" at line").next().unwrap_or_default()
            );
            Diagnostic::error_in(name, Some(error.line() as u32), cause)
        };
        let Head { format } = serde_json::from_str(text).map_err(damaged)?;
        if format > FORMAT {
            let cause = format!(
                "format {format} is newer than this Rekindle reads ({FORMAT}): update Rekindle"
            );
            return Err(Diagnostic::error_in(name, None, cause));
        }
        let recording: Self = serde_json::from_str(text).map_err(damaged)?;
        recording.check().map_err(|cause| Diagnostic::error_in(name, None, cause))?;
        Ok(recording)
    }

    fn check(&self) -> Result<(), String> {
        let is_in_order = self.log.iter().map(|entry| entry.frame).chain([self.frames]).is_sorted();
        let limit = if self.fault.is_some() { MAX_FRAMES_TO_A_FAULT } else { MAX_FRAMES };
        if self.frames > limit {
            Err(format!("a recording has at most {limit} ticks"))
        } else if !Settings::TICK_RATES.contains(&self.origin.tick_rate) || !is_in_order {
            Err("its tick rate or the order of its log makes no sense".into())
        } else if !self.expected.spans(self.frames) {
            Err(format!("its hashes are not those of {} ticks", self.frames))
        } else if self.catalogs(&self.texts()).is_none() {
            Err("its `texts` have been changed: record it again instead".into())
        } else {
            Ok(())
        }
    }

    /// The first catalog, and each that the log changes to.
    fn catalog_digests(&self) -> impl Iterator<Item = Digest> {
        let later = self.log.iter().filter_map(|entry| match entry.operation {
            Operation::Catalog(digest) => Some(digest),
            _ => None,
        });
        std::iter::once(self.origin.catalog).chain(later)
    }

    /// `None` if one is missing from `texts`, or damaged.
    pub(crate) fn catalogs(&self, texts: &Texts) -> Option<Vec<Catalog>> {
        self.catalog_digests().map(|it| serde_json::from_str(&texts.get(it)?).ok()).collect()
    }

    /// Holds its catalogs and the `used` ones of `texts`, and no others.
    pub(crate) fn keep_texts(&mut self, texts: &Texts, used: impl IntoIterator<Item = Digest>) {
        let wanted: HashSet<Digest> = self.catalog_digests().chain(used).collect();
        // A text that only stood in for another would get its own hash on reading.
        let kept = texts
            .all()
            .iter()
            .filter(|(it, text)| wanted.contains(it) && Digest::of(&text.text()) == *it);
        self.texts = kept.map(|(_, text)| text.text()).collect();
    }

    pub(crate) fn write(&self, path: &Path, name: &str) -> Result<(), String> {
        let failed = |cause: &dyn std::fmt::Display| format!("cannot write {name}: {cause}");
        let text = lay_out(&serde_json::to_value(self).map_err(|it| failed(&it))?, 0) + "\n";
        if text.len() as u64 > MAX_FILE_BYTES {
            return Err(failed(&format_args!(
                "it would be larger than {} MiB",
                MAX_FILE_BYTES >> 20
            )));
        }
        write_atomically(path, text.as_bytes()).map_err(|it| failed(&it))
    }
}

/// One line for each text, log entry, field and state, so that a diff shows what `--bless` did.
fn lay_out(json: &Json, depth: usize) -> String {
    let indent = " ".repeat(depth);
    let (items, [open, close]): (Vec<String>, _) = match json {
        Json::Object(entries) if depth < 3 && !entries.is_empty() => {
            let entry = |(key, value): (&String, &Json)| {
                format!("{}: {}", Json::from(&**key), lay_out(value, depth + 1))
            };
            (entries.iter().map(entry).collect(), ['{', '}'])
        }
        Json::Array(items) if depth < 3 && !items.is_empty() => {
            (items.iter().map(Json::to_string).collect(), ['[', ']'])
        }
        _ => return json.to_string(),
    };
    format!("{open}\n {indent}{}\n{indent}{close}", items.join(&format!(",\n {indent}")))
}
