//! Reads a project's `Cargo.toml`. It needs no cargo, so that a project opens without one.

use super::Project;
use rekindle_model::diagnostic::Diagnostic;
use rekindle_model::settings::{Manifest, Settings};
use rekindle_model::value::Value;
use toml_edit::Table;

impl Project {
    pub fn settings(&self) -> Result<Settings, Diagnostic> {
        Manifest::parse(&self.manifest_text()?, self.manifest)?.settings()
    }

    /// The settings as they are written, without their comments.
    pub(super) fn settings_table(&self) -> Result<Table, Diagnostic> {
        let text = self.manifest_text()?;
        let manifest = Manifest::parse(&text, self.manifest)?;
        Ok(manifest.entries().map(|(key, item)| (key, Value::from_toml(item).to_toml())).collect())
    }

    /// It has only letters, digits, `-` and `_`.
    pub fn package_name(&self) -> Result<String, Diagnostic> {
        let text = self.manifest_text()?;
        let manifest = Manifest::parse(&text, self.manifest)?.document;
        let name = manifest.get("package").and_then(|package| package.get("name")?.as_str());
        let is_plain = |name: &&str| {
            !name.is_empty() && name.chars().all(|it| it.is_alphanumeric() || "-_".contains(it))
        };
        // A project in another language need not have one.
        Ok(name
            .filter(is_plain)
            .map_or_else(|| super::scaffold::package_name(&self.folder_name()), str::to_owned))
    }

    pub(crate) fn manifest_text(&self) -> Result<String, Diagnostic> {
        std::fs::read_to_string(self.manifest()).map_err(|error| {
            Diagnostic::error_in(self.manifest, None, format!("cannot read it: {error}"))
        })
    }
}
