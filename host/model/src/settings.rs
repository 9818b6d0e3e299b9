//! `[package.metadata.rekindle]` in a project's `Cargo.toml`.

use crate::diagnostic::{Diagnostic, line_at, not_among};
use crate::input::Actions;
use crate::value::Value;
use glam::Vec3;
use std::ops::{Range, RangeInclusive};
use std::path::PathBuf;
use toml_edit::{Document, Item};

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    /// The scene to open, relative to the project.
    pub scene: PathBuf,
    /// Ticks per second.
    pub tick_rate: f64,
    /// Whether saving a source file starts a build.
    pub auto_build: bool,
    /// Whether an edit of function bodies is compiled by itself, ahead of the full build.
    pub patches: bool,
    /// A library that something other than cargo builds, relative to the project.
    pub library: Option<PathBuf>,
    /// The seconds after which one call into a behaviour is a hang.
    pub hang_limit: f64,
    /// What the runner may allocate.
    pub memory_limit_mib: u64,
    /// What checkpoints and the tick log may take.
    pub history_budget_mib: u64,
    /// Metres per second squared.
    pub gravity: Vec3,
    pub actions: Actions,
}

const KEYS: [&str; 10] = [
    "scene",
    "tick-rate",
    "auto-build",
    "patches",
    "library",
    "hang-limit",
    "memory-limit-mib",
    "history-budget-mib",
    "gravity",
    "input",
];

impl Default for Settings {
    fn default() -> Self {
        Self {
            scene: "scenes/main.toml".into(),
            tick_rate: 60.0,
            auto_build: true,
            patches: true,
            library: None,
            hang_limit: 2.0,
            memory_limit_mib: 4096,
            history_budget_mib: 256,
            gravity: Vec3::new(0.0, -9.81, 0.0),
            actions: Actions::default(),
        }
    }
}

impl Settings {
    pub const TICK_RATES: RangeInclusive<f64> = 1.0..=1000.0;

    fn set(&mut self, key: &str, item: &Item) -> Result<(), String> {
        let wrong = |expected: &str| format!("`{key}` must be {expected}");
        let path = || item.as_str().map(PathBuf::from).ok_or_else(|| wrong("a path, in quotes"));
        let flag = || item.as_bool().ok_or_else(|| wrong("true or false"));
        let number = |range: RangeInclusive<f64>| {
            let number = item.as_float().or(item.as_integer().map(|int| int as f64));
            let expected = format!("a number from {} to {}", range.start(), range.end());
            number.filter(|number| range.contains(number)).ok_or_else(|| wrong(&expected))
        };
        match key {
            "scene" => self.scene = path()?,
            "tick-rate" => self.tick_rate = number(Self::TICK_RATES)?,
            "auto-build" => self.auto_build = flag()?,
            "patches" => self.patches = flag()?,
            "library" => self.library = Some(path()?),
            "hang-limit" => self.hang_limit = number(0.1..=86_400.0)?,
            "memory-limit-mib" => self.memory_limit_mib = number(128.0..=1_048_576.0)? as u64,
            "history-budget-mib" => self.history_budget_mib = number(1.0..=1_048_576.0)? as u64,
            "gravity" => {
                let gravity = serde_json::from_value(Value::from_toml(item).to_json()).ok();
                self.gravity = gravity
                    .filter(|it: &Vec3| it.is_finite())
                    .ok_or_else(|| wrong("a list of 3 numbers"))?;
            }
            "input" => return Err(wrong("a table of actions")),
            _ => return Err(not_among("[package.metadata.rekindle]", key, KEYS.into_iter())),
        }
        Ok(())
    }
}

/// A `Cargo.toml`, or the file that stands for it in an exported game.
pub struct Manifest<'a> {
    pub document: Document<&'a str>,
    /// What messages call it.
    name: &'a str,
}

impl<'a> Manifest<'a> {
    pub fn parse(text: &'a str, name: &'a str) -> Result<Self, Diagnostic> {
        let document = Document::parse(text);
        let document = document.map_err(|it| error_at(text, name, it.span(), it.message()))?;
        Ok(Self { document, name })
    }

    /// The settings as they are written.
    pub fn entries(&self) -> impl Iterator<Item = (&str, &Item)> {
        let table =
            || self.document.get("package")?.get("metadata")?.get("rekindle")?.as_table_like();
        table().into_iter().flat_map(|table| table.iter())
    }

    pub fn settings(&self) -> Result<Settings, Diagnostic> {
        let wrong =
            |item: &Item, cause| error_at(self.document.raw(), self.name, item.span(), cause);
        let mut settings = Settings::default();
        for (key, item) in self.entries() {
            let Some(actions) = item.as_table_like().filter(|_| key == "input") else {
                settings.set(key, item).map_err(|cause| wrong(item, cause))?;
                continue;
            };
            for (action, item) in actions.iter() {
                let defined = settings.actions.define(action, &Value::from_toml(item));
                defined.map_err(|cause| wrong(item, cause))?;
            }
        }
        Ok(settings)
    }
}

fn error_at(
    text: &str,
    name: &str,
    span: Option<Range<usize>>,
    cause: impl Into<String>,
) -> Diagnostic {
    Diagnostic::error_in(name, span.map(|span| line_at(text.as_bytes(), span.start)), cause)
}
