//! The builder's thread: decides when to build, and takes a build through its stages.

use super::artifact::Artifact;
use super::cargo::{self, Output, Run};
use super::events::{BuildEvent, BuildRequest};
use super::inputs::{self, Contents, Inputs, Survey};
use super::layout::{Layout, Profile};
use super::ledger::Ledger;
use super::native::NativeLibraries;
use super::sources::Sources;
use super::watch::Watch;
use super::{dep_info, diagnostics, scripts, stale};
use crate::project::{FileStamp, NATIVE_FOLDER, Project};
use cargo_metadata::PackageId;
use crossbeam_channel::{Receiver, Sender, never, select};
use rekindle_model::diagnostic::Diagnostic;
use rekindle_model::settings::Settings;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

/// Long enough for a text editor to truncate a file and then write it.
const SETTLE: Duration = Duration::from_millis(8);
/// A linker takes longer over a library.
const SETTLE_LIBRARY: Duration = Duration::from_millis(100);
const POLL: Duration = Duration::from_millis(400);

pub(super) struct Worker {
    project: Project,
    scratch: PathBuf,
    watches: bool,
    events: Sender<BuildEvent>,
    settings: Result<Settings, Diagnostic>,
    automatic: Option<bool>,
    is_held: bool,
    profile: Profile,
    is_debug: bool,
    watch: Watch,
    inputs: Inputs,
    /// Of the last scan: the files that count only because a build script may read them.
    loose: BTreeSet<PathBuf>,
    native: Option<Arc<NativeLibraries>>,
    /// With the configuration that it was read from.
    layout: Option<(Layout, Contents)>,
    attempt: Option<Attempt>,
    /// The inputs of the last build that ran to its end.
    concluded: Option<Contents>,
    users_artifacts: Option<Vec<FileStamp>>,
}

struct Attempt {
    contents: Contents,
    began: Instant,
    began_at: SystemTime,
    stage: Stage,
    run: Run,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Metadata,
    Compile,
    Clean,
    CompileAfterClean,
}

type Failed = Vec<Diagnostic>;

impl Worker {
    pub(super) fn new(
        project: Project,
        scratch: PathBuf,
        watches: bool,
        profile: Profile,
        events: Sender<BuildEvent>,
    ) -> Self {
        Self {
            settings: project.settings(),
            watch: if watches { Watch::start() } else { Watch::off() },
            project,
            scratch,
            watches,
            events,
            automatic: None,
            is_held: false,
            profile,
            is_debug: false,
            inputs: Inputs::default(),
            loose: BTreeSet::new(),
            native: None,
            layout: None,
            attempt: None,
            concluded: None,
            users_artifacts: None,
        }
    }

    pub(super) fn run(mut self, requests: &Receiver<BuildRequest>) {
        self.begin();
        let mut look_at = Instant::now() + POLL;
        loop {
            let output = self.attempt.as_ref().map_or_else(never, |it| it.run.output.clone());
            select! {
                recv(requests) -> request => match request.unwrap_or(BuildRequest::Quit) {
                    BuildRequest::Build => self.begin(),
                    BuildRequest::Check => {
                        self.look();
                        self.emit(BuildEvent::Checked);
                    }
                    BuildRequest::SetAutomatic(automatic) => self.automatic = Some(automatic),
                    BuildRequest::Hold(is_held) => (self.is_held, look_at) = (is_held, Instant::now()),
                    BuildRequest::SetDebug(is_debug) => {
                        (self.is_debug, self.concluded) = (is_debug, None);
                        self.begin();
                    }
                    BuildRequest::Quit => return,
                },
                recv(self.watch.events) -> event => {
                    let Ok(event) = event else {
                        self.watch = Watch::off();
                        continue;
                    };
                    let paths = self.watch.digest(event);
                    paths.iter().for_each(|path| self.inputs.forget(path));
                    // A library is left until it is quiet; a busy log file must delay nothing.
                    look_at = match self.prebuilt() {
                        Some(library) if paths.contains(&library) => Instant::now() + SETTLE_LIBRARY,
                        Some(_) => look_at,
                        None => look_at.min(Instant::now() + SETTLE),
                    };
                },
                recv(output) -> output => self.advance(&output.unwrap_or_default()),
                default(look_at.saturating_duration_since(Instant::now())) => {
                    self.look();
                    look_at = Instant::now() + POLL;
                },
            }
        }
    }

    fn emit(&self, event: BuildEvent) {
        // The session is closing if it no longer listens.
        let _ = self.events.send(event);
    }

    fn layout(&self) -> Option<&Layout> {
        self.layout.as_ref().map(|(layout, _)| layout)
    }

    fn prebuilt(&self) -> Option<PathBuf> {
        Some(self.project.root().join(self.settings.as_ref().ok()?.library.as_ref()?))
    }

    fn is_automatic(&self) -> bool {
        let setting = self.settings.as_ref().map_or(true, |settings| settings.auto_build);
        self.watches && (self.automatic.unwrap_or(setting) || self.prebuilt().is_some())
    }

    fn scan(&mut self) -> Contents {
        let settings = self.project.settings();
        if settings != self.settings {
            settings.iter().for_each(|settings| self.emit(BuildEvent::Settings(settings.clone())));
            self.settings = settings;
        }
        loop {
            let mut survey = Survey::default();
            match self.prebuilt() {
                Some(library) => {
                    [library, self.project.manifest()].into_iter().for_each(|it| survey.add(it))
                }
                None => survey = self.inputs.survey(&self.project, self.layout()),
            }
            // A file may have appeared in a folder before that was watched.
            if !self.watch.follow(&survey.folders) {
                self.loose = survey.loose;
                return self.inputs.contents(survey.files);
            }
        }
    }

    /// Starts, restarts or stops a build, as the files now call for.
    fn look(&mut self) {
        if !self.watches || self.is_held {
            return;
        }
        let (began, now) = (SystemTime::now(), self.scan());
        // A file that is written all the time, such as a log, must not keep a build from ending.
        let is_changed = match &self.attempt {
            Some(attempt) => self.differ_in_sources(&attempt.contents, &now),
            None => self.concluded.as_ref() != Some(&now),
        };
        // Without a layout there is no telling where the user's own build would show.
        let is_wanted = self.user_has_built() || self.is_automatic() || self.layout.is_none();
        if !is_changed || !is_wanted {
            return;
        }
        if self.concluded.as_ref() == Some(&now) {
            self.attempt = None;
            return self.emit(BuildEvent::Abandoned);
        }
        self.begin_with(now, began);
    }

    /// Whether they differ in more than loose files.
    fn differ_in_sources(&self, a: &Contents, b: &Contents) -> bool {
        let is_source = |(path, _): &(&PathBuf, &u64)| !self.loose.contains(*path);
        !a.iter().filter(is_source).eq(b.iter().filter(is_source))
    }

    fn user_has_built(&mut self) -> bool {
        let Some(layout) = self.layout() else { return false };
        let stamps: Vec<_> =
            layout.users_artifacts().iter().filter_map(|it| FileStamp::of(it)).collect();
        let before = self.users_artifacts.replace(stamps.clone());
        before.is_some_and(|before| stamps.iter().any(|stamp| !before.contains(stamp)))
    }

    fn begin(&mut self) {
        let (began_at, contents) = (SystemTime::now(), self.scan());
        self.begin_with(contents, began_at);
    }

    /// `contents` were read after `began_at`.
    fn begin_with(&mut self, contents: Contents, began_at: SystemTime) {
        self.attempt = None;
        self.emit(BuildEvent::Started);
        let began = Instant::now();
        if let Err(diagnostic) = self.settings.clone() {
            return self.conclude(contents, Err(vec![diagnostic]));
        }
        if let Some(library) = self.prebuilt() {
            let native = [library.with_file_name(NATIVE_FOLDER)];
            let copy = self.copy(&library, &native, Sources::new(&self.project, None));
            return self.conclude(contents, copy.map_err(|diagnostic| vec![diagnostic]));
        }
        let configuration = inputs::configuration(&contents);
        let is_known =
            self.layout.as_ref().is_some_and(|(_, read_from)| *read_from == configuration);
        let stage = if is_known { Stage::Compile } else { Stage::Metadata };
        match self.launch(stage, &contents, &[]) {
            Ok(run) => self.attempt = Some(Attempt { contents, began, began_at, stage, run }),
            Err(diagnostic) => self.conclude(contents, Err(vec![diagnostic])),
        }
    }

    fn launch(
        &self,
        stage: Stage,
        contents: &Contents,
        stale: &[PackageId],
    ) -> Result<Run, Diagnostic> {
        match (stage, self.layout()) {
            (Stage::Metadata, _) | (_, None) => cargo::metadata(&self.project),
            (Stage::Clean, Some(layout)) => cargo::clean(&self.project, layout, stale),
            (Stage::Compile | Stage::CompileAfterClean, Some(layout)) => {
                let mut ledger = Ledger::read(layout);
                ledger.mark_changed(contents);
                ledger.write(layout);
                let events = self.events.clone();
                cargo::build(&self.project, layout, self.is_debug, move |it| {
                    drop(events.send(BuildEvent::Progress(it)))
                })
            }
        }
    }

    fn advance(&mut self, output: &Output) {
        let Some(mut attempt) = self.attempt.take() else { return };
        if !output.is_success
            && let Some(problem) = attempt.run.wanted_terminal()
        {
            return self.finish(&attempt, Err(vec![problem]));
        }
        let stale = match self.layout().filter(|_| attempt.stage == Stage::Compile) {
            Some(layout) => stale::packages(layout, output, &attempt.contents, &self.loose),
            None => Vec::new(),
        };
        let next = match attempt.stage {
            Stage::Metadata => self.read_layout(output, &mut attempt).map(|()| Stage::Compile),
            Stage::Compile if !stale.is_empty() => Ok(Stage::Clean),
            Stage::Clean => self.note_clean(output).map(|()| Stage::CompileAfterClean),
            Stage::Compile | Stage::CompileAfterClean => {
                let outcome = self.collect(output, &attempt);
                return self.finish(&attempt, outcome);
            }
        };
        let launched = next.and_then(|stage| {
            Ok((stage, self.launch(stage, &attempt.contents, &stale).map_err(|it| vec![it])?))
        });
        match launched {
            Ok((stage, run)) => self.attempt = Some(Attempt { stage, run, ..attempt }),
            Err(diagnostics) => self.finish(&attempt, Err(diagnostics)),
        }
    }

    fn read_layout(&mut self, output: &Output, attempt: &mut Attempt) -> Result<(), Failed> {
        let Some(metadata) = output.stdout.iter().find_map(|line| serde_json::from_str(line).ok())
        else {
            let failure = Output { stderr: output.stderr.clone(), ..Output::default() };
            return Err(diagnostics::read(&failure, &Sources::new(&self.project, None)));
        };
        let layout = Layout::read(&self.project, &metadata, self.profile).map_err(|it| vec![it])?;
        self.inputs.rules.clear();
        self.inputs.listed.extend(Ledger::read(&layout).listed.into_keys());
        self.layout = Some((layout, Contents::new()));
        self.user_has_built();
        // Now the path dependencies are known, and cargo may have written the lock file.
        attempt.contents = self.scan();
        self.layout.iter_mut().for_each(|it| it.1 = inputs::configuration(&attempt.contents));
        Ok(())
    }

    fn note_clean(&self, output: &Output) -> Result<(), Failed> {
        if output.is_success {
            // Whatever comes of the next build, nothing stale is left.
            self.layout().into_iter().for_each(|layout| Ledger::default().write(layout));
            return Ok(());
        }
        Err(stale::failure_to_clean(output, &Sources::new(&self.project, self.layout())))
    }

    fn copy(
        &mut self,
        library: &Path,
        native: &[PathBuf],
        sources: Sources,
    ) -> Result<Artifact, Diagnostic> {
        let collected = NativeLibraries::collect(native, &self.scratch, self.native.take());
        self.native = collected
            .map_err(|error| Diagnostic::error(format!("cannot copy a native library: {error}")))?;
        Ok(Artifact {
            native: self.native.clone(),
            ..Artifact::copy(library, &self.scratch, sources)?
        })
    }

    fn collect(&mut self, output: &Output, attempt: &Attempt) -> Result<Artifact, Failed> {
        let sources = Sources::new(&self.project, self.layout());
        let diagnostics = diagnostics::read(output, &sources);
        let Some((layout, _)) = &self.layout else { return Err(diagnostics) };
        let named = scripts::with_named_inputs(output, layout);
        if !output.is_success {
            // A script that failed may have wanted any file.
            self.inputs.with_named_inputs.retain(|package| named.contains(package));
            return Err(diagnostics);
        }
        self.inputs.with_named_inputs = named;
        let built = output.libraries().find(|it| it.package_id == layout.root);
        let is_library =
            |file: &&Path| file.extension() == Some(std::env::consts::DLL_EXTENSION.as_ref());
        let file =
            built.iter().flat_map(|it| &it.filenames).map(|it| it.as_std_path()).find(is_library);
        let file =
            file.ok_or_else(|| vec![Diagnostic::error("cargo built no library for this machine")])?;
        let (took, rules) = (attempt.began.elapsed(), dep_info::rules(file, output, layout));
        if rules != self.inputs.rules {
            (self.inputs.listed, self.inputs.rules) = (dep_info::inputs_in(&rules, layout), rules);
        }
        let (folders, target) = (scripts::link_folders(output, layout), layout.own_target.clone());
        let copy = self.copy(file, &folders, sources).map_err(|it| vec![it])?;
        let native = copy.native.iter().flat_map(|it| &it.originals).map(|(path, _)| path.clone());
        let target = dunce::canonicalize(&target).unwrap_or(target);
        self.inputs.native = native.filter(|path| !path.starts_with(&target)).collect();
        let is_edited =
            self.concluded.as_ref().is_none_or(|it| self.differ_in_sources(it, &attempt.contents));
        let was_compiled = is_edited && built.as_ref().is_some_and(|it| !it.fresh);
        Ok(Artifact { was_compiled, took, warnings: diagnostics, ..copy })
    }

    fn finish(&mut self, attempt: &Attempt, outcome: Result<Artifact, Failed>) {
        let failures = outcome.as_ref().err().map_or(&[][..], Vec::as_slice);
        let sources = Sources::new(&self.project, self.layout());
        let places = |file: PathBuf| [self.project.root().join(&file), sources.resolve(file)];
        self.inputs.blamed = diagnostics::blamed_files(failures).flat_map(places).collect();

        // The build has shown which files matter.
        let now = self.scan();
        let contents = inputs::as_built(&attempt.contents, attempt.began_at, &now);
        if let (Ok(_), Some(layout)) = (&outcome, self.layout()) {
            Ledger::of(attempt.began_at, &contents, &self.inputs.listed, &self.loose).write(layout);
        }
        if self.is_automatic() && self.differ_in_sources(&contents, &now) {
            return self.begin();
        }
        self.conclude(contents, outcome);
    }

    fn conclude(&mut self, contents: Contents, outcome: Result<Artifact, Failed>) {
        self.concluded = Some(contents);
        self.emit(outcome.map_or_else(BuildEvent::Failed, BuildEvent::Built));
    }
}
