use super::Project;
use crate::diagnostic::not_among;
use crate::diagnostic::{Diagnostic, line_at};
use crate::input::Actions;
use crate::value::Value;
use glam::Vec3;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use toml_edit::{Document, Item, Table};

/// `[package.metadata.rekindle]` in a project's `Cargo.toml`.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    /// The scene to open, relative to the project.
    pub scene: PathBuf,
    /// Ticks per second.
    pub tick_rate: f64,
    /// Whether saving a source file starts a build.
    pub auto_build: bool,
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
    pub(crate) actions: Actions,
}

const KEYS: [&str; 9] = [
    "scene",
    "tick-rate",
    "auto-build",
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
            library: None,
            hang_limit: 2.0,
            memory_limit_mib: 4096,
            history_budget_mib: 256,
            gravity: Vec3::new(0.0, -9.81, 0.0),
            actions: Actions::default(),
        }
    }
}

impl Project {
    /// Reads the settings. It needs no cargo, so that a project opens without one.
    pub fn settings(&self) -> Result<Settings, Diagnostic> {
        let manifest = self.read_manifest()?;
        let error_at = |span: Span, cause: &str| self.error_at(manifest.raw(), span, cause);
        let table = settings_in(manifest.as_item());
        let mut settings = Settings::default();
        for (key, item) in table.and_then(Item::as_table_like).into_iter().flat_map(|it| it.iter())
        {
            let Some(actions) = item.as_table_like().filter(|_| key == "input") else {
                settings.set(key, item).map_err(|cause| error_at(item.span(), &cause))?;
                continue;
            };
            for (action, item) in actions.iter() {
                let defined = settings.actions.define(action, &Value::from_toml(item));
                defined.map_err(|cause| error_at(item.span(), &cause))?;
            }
        }
        Ok(settings)
    }

    /// The settings as they are written, without their comments.
    pub(super) fn settings_table(&self) -> Result<Table, Diagnostic> {
        let manifest = self.read_manifest()?;
        let table = settings_in(manifest.as_item()).and_then(Item::as_table_like);
        let entries = table.into_iter().flat_map(|table| table.iter());
        Ok(entries.map(|(key, item)| (key, Value::from_toml(item).to_toml())).collect())
    }

    pub(super) fn package_name(&self) -> Result<String, Diagnostic> {
        let manifest = self.read_manifest()?;
        let name = manifest.get("package").and_then(|package| package.get("name")?.as_str());
        let is_plain = |name: &&str| {
            !name.is_empty() && name.chars().all(|it| it.is_alphanumeric() || "-_".contains(it))
        };
        // A project in another language need not have one.
        Ok(name
            .filter(is_plain)
            .map_or_else(|| super::scaffold::package_name(&self.folder_name()), str::to_owned))
    }

    pub(super) fn manifest_text(&self) -> Result<String, Diagnostic> {
        std::fs::read_to_string(self.manifest())
            .map_err(|error| self.error_at("", None, &format!("cannot read it: {error}")))
    }

    fn read_manifest(&self) -> Result<Document<String>, Diagnostic> {
        let text = self.manifest_text()?;
        Document::parse(text.clone()).map_err(|it| self.error_at(&text, it.span(), it.message()))
    }

    fn error_at(&self, text: &str, span: Span, cause: &str) -> Diagnostic {
        let line = span.map(|span| line_at(text.as_bytes(), span.start));
        Diagnostic::error_in(self.manifest, line, cause)
    }
}

type Span = Option<std::ops::Range<usize>>;

fn settings_in(manifest: &Item) -> Option<&Item> {
    manifest.get("package")?.get("metadata")?.get("rekindle")
}

impl Settings {
    pub(crate) const TICK_RATES: RangeInclusive<f64> = 1.0..=1000.0;

    fn set(&mut self, key: &str, item: &Item) -> Result<(), String> {
        let wrong = |expected: &str| format!("`{key}` must be {expected}");
        let path = || item.as_str().map(PathBuf::from).ok_or_else(|| wrong("a path, in quotes"));
        let number = |range: RangeInclusive<f64>| {
            let number = item.as_float().or(item.as_integer().map(|int| int as f64));
            let expected = format!("a number from {} to {}", range.start(), range.end());
            number.filter(|number| range.contains(number)).ok_or_else(|| wrong(&expected))
        };
        match key {
            "scene" => self.scene = path()?,
            "tick-rate" => self.tick_rate = number(Self::TICK_RATES)?,
            "auto-build" => {
                self.auto_build = item.as_bool().ok_or_else(|| wrong("true or false"))?
            }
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
