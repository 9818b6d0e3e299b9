//! Tells of what is wrong with the open scene, and takes that back once it is fixed.

use super::Document;

use rekindle_model::diagnostic::{Diagnostic, Level};
use rekindle_model::scene::MAX_FINDINGS;

impl Document {
    pub(crate) fn report_file(&mut self) {
        let (level, trouble) = self.trouble_with_file().unzip();
        self.reports.file.replace(&self.events, level.unwrap_or(Level::Error), trouble);
        if level.is_none() {
            let keys = self.unknown_keys();
            self.reports.keys.replace(&self.events, Level::Warning, keys);
            self.report_orphans();
        }
    }

    /// Warns of what the scene holds that the build does not use.
    pub(crate) fn report_orphans(&mut self) {
        let orphans = self.orphans();
        self.reports.orphans.replace(&self.events, Level::Warning, orphans);
    }

    /// It tells of nothing new, as an edit may be one of several.
    pub(crate) fn withdraw_what_is_fixed(&mut self) {
        let trouble = self.trouble_with_file().map(|it| it.1);
        self.reports.file.retain(&self.events, |message| Some(message) == trouble.as_deref());
        if !self.reports.orphans.is_empty() {
            // An edit above a finding changes its line.
            let cause = |message: &str| message.split_once(": ").map(|it| it.1.to_owned());
            let causes: Vec<_> = self.orphans().iter().map(|it| cause(it)).collect();
            self.reports.orphans.retain(&self.events, |message| causes.contains(&cause(message)));
        }
    }

    fn trouble_with_file(&self) -> Option<(Level, String)> {
        let status = self.status();
        match status.problem {
            Some(_) if self.scene().is_err() && !self.reports_failure => None,
            Some(problem) => Some((Level::Error, problem.summary().to_owned())),
            None => status.has_conflict.then(|| {
                (
                    Level::Warning,
                    format!("{} has changed on disk, and has unsaved edits here", status.name),
                )
            }),
        }
    }

    fn unknown_keys(&self) -> Vec<String> {
        let name = self.status().name;
        in_words(self.scene().into_iter().flat_map(|scene| scene.unknown_keys(&name)))
    }

    fn orphans(&mut self) -> Vec<String> {
        let expanded = self.expanded().map(|it| it.scene.clone());
        let (Ok(expanded), Some(schema), Ok(scene)) = (expanded, &self.schema, self.scene()) else {
            return Vec::new();
        };
        in_words(scene.check(&self.status().name, schema, &expanded))
    }
}

fn in_words(findings: impl Iterator<Item = Diagnostic>) -> Vec<String> {
    findings.take(MAX_FINDINGS).map(|it| it.summary().to_owned()).collect()
}
