//! Which build is in use, and how the next is doing.

use super::artifact::Artifact;
use super::builder::Builder;
use super::events::{BuildEvent, BuildRequest, Progress};
use super::loaded::Build;
use crossbeam_channel::{Receiver, Sender};
use rekindle_model::diagnostic::Diagnostic;
use rekindle_model::settings::Settings;
use std::sync::Arc;

pub(crate) struct Builds {
    builder: Builder,
    current: Option<Build>,
    previous: Option<Build>,
    /// While a patch that no full build has confirmed is in use: the last build that needed none, or had one.
    trusted: Option<Build>,
    /// The last save whose patch a full build has confirmed.
    confirmed: u64,
    /// Whether the full build behind a patch is running.
    is_confirming: bool,
    /// Built, and not yet loaded.
    pending: Option<(Arc<Artifact>, Sender<()>)>,
    /// How many times code has been loaded.
    generation: u64,
    state: BuildState,
    has_failed: bool,
    /// Overrides the `auto-build` setting.
    automatic: Option<bool>,
    is_debug: bool,
    is_held: bool,
    unanswered_checks: usize,
}

/// What the session has to deal with after a [`BuildEvent`].
pub(crate) enum BuildNews {
    Settings(Settings),
    UpToDate,
    Failed(Vec<Diagnostic>),
    /// The patch in use has errors that only the full build found. This build has none.
    Disproved(Build, Vec<Diagnostic>),
    /// The full build behind it has other warnings.
    Warnings(Vec<Diagnostic>),
}

impl Builds {
    pub(crate) fn new(builder: Builder) -> Self {
        let (current, previous, pending, state, automatic) = Default::default();
        Self {
            builder,
            current,
            previous,
            trusted: None,
            confirmed: 0,
            is_confirming: false,
            pending,
            generation: 0,
            state,
            has_failed: false,
            automatic,
            is_debug: false,
            is_held: false,
            unanswered_checks: 0,
        }
    }

    /// Goes on with a builder that has just begun its first build.
    pub(crate) fn replace_builder(&mut self, builder: Builder) {
        (self.builder, self.unanswered_checks, self.is_confirming) = (builder, 0, false);
        self.state = BuildState::default();
        self.automatic
            .into_iter()
            .for_each(|it| self.builder.request(BuildRequest::SetAutomatic(it)));
        self.hold(self.is_held);
        if self.is_debug {
            self.builder.request(BuildRequest::SetDebug(true));
        }
    }

    /// To wait on. What it gives goes to [`Self::follow`].
    pub(crate) fn events(&self) -> Receiver<BuildEvent> {
        self.builder.events.clone()
    }

    pub(crate) fn follow(&mut self, event: BuildEvent) -> Option<BuildNews> {
        match event {
            BuildEvent::Settings(settings) => return Some(BuildNews::Settings(settings)),
            BuildEvent::Started => {
                (self.state, self.is_confirming) = (BuildState::default(), false)
            }
            BuildEvent::Progress(progress) => {
                // A cancelled cargo may have a last word.
                if let BuildState::Building(shown) = &mut self.state {
                    *shown = progress;
                }
            }
            BuildEvent::Built(artifact, until_loaded) => {
                let current = self.current.as_ref().filter(|_| !artifact.was_compiled);
                if current.is_some_and(|build| build.artifact.is_same_as(&artifact)) {
                    self.trusted = None;
                    self.conclude(false);
                    return Some(BuildNews::UpToDate);
                }
                self.is_confirming = artifact.patch.is_some();
                self.pending = Some((Arc::new(artifact), until_loaded));
            }
            BuildEvent::Failed(save, diagnostics) => {
                self.is_confirming = false;
                self.conclude(true);
                return Some(match self.trusted.clone().filter(|_| self.runs(save).is_some()) {
                    Some(trusted) => BuildNews::Disproved(trusted, diagnostics),
                    None => BuildNews::Failed(diagnostics),
                });
            }
            BuildEvent::Confirmed(save, warnings) => {
                (self.is_confirming, self.confirmed) = (false, save);
                self.trusted = self.trusted.take().filter(|_| self.runs(save).is_none());
                let pending = self.pending();
                let patch = self.runs(save).or(pending.as_deref().filter(|it| it.save == save))?;
                return (patch.warnings != warnings).then_some(BuildNews::Warnings(warnings));
            }
            BuildEvent::Abandoned => self.conclude(self.has_failed),
            BuildEvent::Checked => self.unanswered_checks -= 1,
        }
        None
    }

    fn runs(&self, save: u64) -> Option<&Artifact> {
        self.current.as_ref().map(|build| &*build.artifact).filter(|it| it.save == save)
    }

    pub(crate) fn pending(&self) -> Option<Arc<Artifact>> {
        self.pending.as_ref().map(|(artifact, _)| Arc::clone(artifact))
    }

    /// The newest build has been loaded, or else has failed or been refused.
    pub(crate) fn conclude(&mut self, has_failed: bool) {
        (self.has_failed, self.pending) = (has_failed, None);
        self.state = if has_failed { BuildState::Failed } else { BuildState::Loaded };
    }

    /// Returns the one that was in use.
    pub(crate) fn take_into_use(&mut self, build: Build) -> Option<Build> {
        self.generation += 1;
        let trusted = self.trusted.take().or_else(|| self.current.clone());
        let is_in_doubt = build.artifact.patch.is_some() && build.artifact.save != self.confirmed;
        self.trusted = trusted.filter(|it| is_in_doubt && it.artifact.save != build.artifact.save);
        self.previous = self.current.replace(build);
        self.previous.clone()
    }

    /// For after a patch has been taken back, which is no build to return to.
    pub(crate) fn forget_previous(&mut self) {
        self.previous = None;
    }

    /// Builds, whether or not anything has changed.
    pub(crate) fn build(&self) {
        self.builder.request(BuildRequest::Build);
    }

    /// Gives up the pending patch, for the full build of the same save.
    pub(crate) fn build_in_full(&mut self, reason: String) {
        self.pending = None;
        self.builder.request(BuildRequest::BuildInFull(reason));
    }

    /// Looks for a save that may not have been noticed yet.
    pub(crate) fn check(&mut self) {
        self.unanswered_checks += 1;
        self.builder.request(BuildRequest::Check);
    }

    pub(crate) fn hold(&mut self, is_held: bool) {
        self.is_held = is_held;
        self.builder.request(BuildRequest::Hold(is_held));
    }

    pub(crate) fn set_automatic(&mut self, automatic: bool) {
        self.automatic = Some(automatic);
        self.builder.request(BuildRequest::SetAutomatic(automatic));
    }

    pub(crate) fn set_debug(&mut self, is_debug: bool) {
        if std::mem::replace(&mut self.is_debug, is_debug) != is_debug {
            self.builder.request(BuildRequest::SetDebug(is_debug));
        }
    }

    /// Whether what is on disk has been built and loaded, or has failed.
    pub(crate) fn is_settled(&self) -> bool {
        self.unanswered_checks == 0 && !matches!(self.state, BuildState::Building(_))
    }

    /// Whether the full build behind a patch is still running.
    pub(crate) fn is_confirming(&self) -> bool {
        self.is_confirming
    }

    pub(crate) fn current(&self) -> Option<&Build> {
        self.current.as_ref()
    }

    pub(crate) fn previous(&self) -> Option<&Build> {
        self.previous.as_ref()
    }

    pub(crate) fn generation(&self) -> u64 {
        self.generation
    }

    pub(crate) fn state(&self) -> &BuildState {
        &self.state
    }

    pub(crate) fn is_automatic(&self, settings: &Settings) -> bool {
        self.automatic.unwrap_or(settings.auto_build)
    }

    pub(crate) fn is_debug(&self) -> bool {
        self.is_debug
    }
}

/// How the newest build is doing.
#[derive(Clone, Debug, PartialEq)]
pub enum BuildState {
    /// Cargo is running.
    Building(Progress),
    /// It is in use.
    Loaded,
    /// It failed or was refused.
    Failed,
}

impl Default for BuildState {
    fn default() -> Self {
        Self::Building(Progress::default())
    }
}
