//! What the builder knows of a project's files, and how it keeps that up to date.

use super::diagnostics;
use super::events::{BuildEvent, BuilderSetup};
use super::inputs::{self, Contents, Inputs, Survey};
use super::layout::Layout;
use super::ledger::Ledger;
use super::process::Output;
use super::sources::Sources;
use super::watch::Watch;
use crate::project::Project;
use crossbeam_channel::Sender;
use rekindle_model::diagnostic::Diagnostic;
use rekindle_model::settings::Settings;
use std::collections::BTreeSet;
use std::path::PathBuf;

pub(super) struct Files {
    pub setup: BuilderSetup,
    pub events: Sender<BuildEvent>,
    pub settings: Result<Settings, Diagnostic>,
    /// Overrides the `auto-build` setting.
    pub automatic: Option<bool>,
    pub watch: Watch,
    pub inputs: Inputs,
    /// Of the last scan: the files that count only because a build script may read them.
    pub loose: BTreeSet<PathBuf>,
    /// With the configuration that it was read from.
    pub layout: Option<(Layout, Contents)>,
    /// The last scan, and the paths that the watcher has named since. Absent if that has lost track.
    heard: Option<(Contents, BTreeSet<PathBuf>)>,
}

impl Files {
    pub(super) fn new(setup: BuilderSetup, events: Sender<BuildEvent>) -> Self {
        let watch = if setup.watches { Watch::start() } else { Watch::off() };
        let (settings, (automatic, inputs, loose, layout)) =
            (setup.project.settings(), Default::default());
        Self { setup, events, settings, automatic, watch, inputs, loose, layout, heard: None }
    }

    pub(super) fn project(&self) -> &Project {
        &self.setup.project
    }

    pub(super) fn sources(&self) -> Sources {
        Sources::new(self.project(), self.layout())
    }

    /// Returns the paths that the watcher speaks of. Without an event, the watcher has ended.
    pub(super) fn hear(&mut self, event: Option<notify::Result<notify::Event>>) -> Vec<PathBuf> {
        let Some(event) = event else {
            self.watch = Watch::off();
            return Vec::new();
        };
        let paths = self.watch.digest(event);
        paths.iter().for_each(|path| self.inputs.forget(path));
        self.heard.take_if(|_| paths.is_empty());
        self.heard.iter_mut().for_each(|(_, heard)| heard.extend(paths.iter().cloned()));
        paths
    }

    pub(super) fn emit(&self, event: BuildEvent) {
        // The session is closing if it no longer listens.
        let _ = self.events.send(event);
    }

    pub(super) fn layout(&self) -> Option<&Layout> {
        self.layout.as_ref().map(|(layout, _)| layout)
    }

    pub(super) fn prebuilt(&self) -> Option<PathBuf> {
        Some(self.project().root().join(self.settings.as_ref().ok()?.library.as_ref()?))
    }

    pub(super) fn is_automatic(&self) -> bool {
        let setting = self.settings.as_ref().map_or(true, |settings| settings.auto_build);
        self.setup.watches && (self.automatic.unwrap_or(setting) || self.prebuilt().is_some())
    }

    pub(super) fn scan(&mut self) -> Contents {
        let settings = self.project().settings();
        if settings != self.settings {
            settings.iter().for_each(|settings| self.emit(BuildEvent::Settings(settings.clone())));
            self.settings = settings;
        }
        loop {
            let mut survey = Survey::default();
            match self.prebuilt() {
                Some(library) => {
                    [library, self.project().manifest()].into_iter().for_each(|it| survey.add(it))
                }
                None => survey = self.inputs.survey(self.project(), self.layout()),
            }
            // A file may have appeared in a folder before that was watched.
            if !self.watch.follow(&survey.folders) {
                self.loose = survey.loose;
                let contents = self.inputs.contents(survey.files);
                self.heard = Some((contents.clone(), BTreeSet::new()));
                return contents;
            }
        }
    }

    /// A scan that reads only the sources which the watcher has named, if nothing else seems to have
    /// changed. The next poll finds what it misses.
    pub(super) fn scan_saved(&mut self) -> Option<Contents> {
        let (mut contents, heard) = self.heard.take()?;
        let (known, others): (Vec<PathBuf>, Vec<PathBuf>) =
            heard.into_iter().partition(|it| inputs::is_rust(it) && contents.contains_key(it));
        // Many text editors save by way of a file that is gone again.
        let has_passed = |it: &PathBuf| {
            !it.exists()
                && contents.range(it.clone()..).next().is_none_or(|(next, _)| !next.starts_with(it))
        };
        if known.is_empty() || !others.iter().all(has_passed) {
            return None;
        }
        for path in known {
            let hash = self.inputs.hash_anew(&path)?;
            contents.insert(path, hash);
        }
        self.heard = Some((contents.clone(), BTreeSet::new()));
        Some(contents)
    }

    /// Whether they differ in more than loose files.
    pub(super) fn differ_in_sources(&self, a: &Contents, b: &Contents) -> bool {
        let is_source = |(path, _): &(&PathBuf, &u64)| !self.loose.contains(*path);
        !a.iter().filter(is_source).eq(b.iter().filter(is_source))
    }

    /// Whether `cargo metadata` would say of these files what it last said.
    pub(super) fn knows_layout(&self, contents: &Contents) -> bool {
        self.layout
            .as_ref()
            .is_some_and(|(_, read_from)| *read_from == inputs::configuration(contents))
    }

    /// Returns the files afresh: now the path dependencies are known, and cargo may have written
    /// the lock file.
    pub(super) fn read_layout(&mut self, output: &Output) -> Result<Contents, Vec<Diagnostic>> {
        let Some(metadata) = output.stdout.iter().find_map(|line| serde_json::from_str(line).ok())
        else {
            let failure = Output { stderr: output.stderr.clone(), ..Output::default() };
            return Err(diagnostics::read(&failure, &Sources::new(self.project(), None)));
        };
        let layout =
            Layout::read(self.project(), &metadata, self.setup.profile).map_err(|it| vec![it])?;
        self.inputs.rules.clear();
        self.inputs.listed.extend(Ledger::read(&layout).listed.into_keys());
        self.layout = Some((layout, Contents::new()));
        let contents = self.scan();
        self.layout.iter_mut().for_each(|it| it.1 = inputs::configuration(&contents));
        Ok(contents)
    }
}
