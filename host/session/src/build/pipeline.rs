//! Takes a save through the stages of its build, by the quickest way that gives the right code.

use super::artifact::Artifact;
use super::collect::Collector;
use super::events::{BuildEvent, BuilderSetup};
use super::files::Files;
use super::head_start::HeadStart;
use super::inputs::{self, Contents};
use super::ledger::Ledger;
use super::patch::{Cut, Patcher};
use super::process::{self, Output, Run};
use super::recipe::Recipe;
use super::shortcuts::Shortcuts;
use super::{cargo, diagnostics, stale};
use cargo_metadata::PackageId;
use crossbeam_channel::{Receiver, Sender, never};
use rekindle_model::diagnostic::Diagnostic;
use std::fs::File;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant, SystemTime};

const COMPILES: bool = cfg!(feature = "compiling");

const UNKNOWN: &str = if cfg!(unix) {
    "cargo has yet to show how this project is compiled"
} else {
    "there are patches only on Linux"
};

/// How long a new build has the processor to itself, at most, for its swap.
const SWAP_FIRST: Duration = Duration::from_millis(50);

static SAVES: AtomicU64 = AtomicU64::new(1);

pub(super) struct Pipeline {
    pub files: Files,
    is_debug: bool,
    collector: Collector,
    /// Or why only cargo can build the next save.
    shortcuts: Result<Shortcuts, String>,
    patcher: Patcher,
    head_start: Option<HeadStart>,
    running: Option<(Attempt, Stage, Run)>,
    concluded: Option<Concluded>,
}

pub(super) enum Wish {
    Quickest,
    /// For this reason.
    InFull(String),
}

/// The last build that ran to its end.
struct Concluded {
    contents: Contents,
    save: u64,
    /// Whether it is a patch that no full build has judged yet.
    is_provisional: bool,
}

struct Attempt {
    contents: Contents,
    save: u64,
    began: Instant,
    began_at: SystemTime,
    why_in_full: Option<String>,
    /// Whether a patch has been delivered, and this only judges it and makes the next base.
    is_behind: bool,
}

enum Stage {
    /// One of the cut's commands, after those that gave these outputs.
    Patch(Box<(Cut, Artifact)>, Vec<Output>),
    /// With cargo's lock.
    Rustc(File),
    Metadata,
    Compile,
    Clean,
    CompileAfterClean,
}

type Failed = Vec<Diagnostic>;

impl Pipeline {
    pub(super) fn new(setup: BuilderSetup, events: Sender<BuildEvent>) -> Self {
        let shortcuts = Err(UNKNOWN.into());
        let (collector, patcher, head_start, running, concluded) = Default::default();
        let files = Files::new(setup, events);
        Self {
            files,
            is_debug: false,
            collector,
            shortcuts,
            patcher,
            head_start,
            running,
            concluded,
        }
    }

    /// To wait on. What it gives goes to [`Self::advance`].
    pub(super) fn output(&self) -> Receiver<Output> {
        self.running.as_ref().map_or_else(never, |(_, _, run)| run.output.clone())
    }

    pub(super) fn set_debug(&mut self, is_debug: bool) {
        (self.is_debug, self.concluded, self.shortcuts) = (is_debug, None, Err(UNKNOWN.into()));
        self.begin(Wish::Quickest);
    }

    /// Builds if the files have changed. They were read after `began_at`, here and below.
    pub(super) fn follow(&mut self, now: Contents, began_at: SystemTime) {
        let concluded = self.concluded.as_ref().filter(|it| it.contents == now);
        // A file that is written all the time, such as a log, must not keep a build from ending.
        let is_changed = match &self.running {
            Some((attempt, ..)) => self.files.differ_in_sources(&attempt.contents, &now),
            None => concluded.is_none(),
        };
        match concluded {
            _ if !is_changed => {}
            Some(concluded) if !concluded.is_provisional => {
                self.running = None;
                self.files.emit(BuildEvent::Abandoned);
            }
            _ => self.begin_with(now, began_at, Wish::Quickest),
        }
    }

    pub(super) fn begin(&mut self, wish: Wish) {
        let (began_at, contents) = (SystemTime::now(), self.files.scan());
        self.begin_with(contents, began_at, wish);
    }

    fn begin_with(&mut self, contents: Contents, began_at: SystemTime, wish: Wish) {
        self.running = None;
        self.files.emit(BuildEvent::Started);
        let (save, began) = (SAVES.fetch_add(1, Ordering::Relaxed), Instant::now());
        let mut attempt =
            Attempt { contents, save, began, began_at, why_in_full: None, is_behind: false };
        if let Err(diagnostic) = self.files.settings.clone() {
            return self.conclude(attempt, Err(vec![diagnostic]));
        }
        if let Some(library) = self.files.prebuilt() {
            let copy = self.collector.prebuilt(&library, &self.files);
            return self.conclude(attempt, copy.map_err(|diagnostic| vec![diagnostic]));
        } else if !COMPILES {
            let problem = "the settings name no `library`, and a player cannot compile one";
            return self.conclude(attempt, Err(vec![Diagnostic::error(problem)]));
        }
        self.check_shortcuts(&attempt.contents);
        let repeated = self.concluded.as_ref().filter(|it| it.contents == attempt.contents);
        let why = match (wish, self.shortcuts.as_ref().err().cloned(), repeated) {
            (Wish::InFull(why), ..) | (_, Some(why), _) => why,
            // Nothing seems to have changed, but cargo may know better.
            (Wish::Quickest, None, Some(concluded)) => {
                attempt.save = concluded.save;
                return self.launch_cargo(attempt);
            }
            (Wish::Quickest, None, None) => match self.cut(&attempt.contents) {
                Ok((stage, run)) => return self.running = Some((attempt, stage, run)),
                Err(why) => why,
            },
        };
        let is_expected = self.concluded.is_some() && self.wants_patches();
        self.build_in_full(Attempt { why_in_full: is_expected.then_some(why), ..attempt });
    }

    fn wants_patches(&self) -> bool {
        self.files.setup.watches && self.files.settings.as_ref().is_ok_and(|it| it.patches)
    }

    fn check_shortcuts(&mut self, now: &Contents) {
        if let Ok(Shortcuts { recipe, .. }) = &self.shortcuts
            && let Some(why) = recipe.obstacle(
                &recipe.changes(now),
                &self.files.inputs.native,
                self.files.project(),
            )
        {
            self.shortcuts = Err(why);
        }
    }

    fn cut(&mut self, now: &Contents) -> Result<(Stage, Run), String> {
        if self.is_debug {
            return Err("builds are for a debugger".into());
        } else if !self.wants_patches() {
            return Err("patches are off".into());
        }
        let shortcuts = self.shortcuts.as_ref()?;
        let mut cut = shortcuts.cut(&mut self.patcher, now, self.files.project())?;
        let run = cut.start_next().ok_or("there is nothing to compile")??;
        Ok((Stage::Patch(Box::new((cut, shortcuts.copy_base()?)), Vec::new()), run))
    }

    fn build_in_full(&mut self, attempt: Attempt) {
        let rustc = self.shortcuts.as_mut().ok().and_then(|it| it.rustc(&attempt.contents));
        if rustc.is_some() {
            self.note_compiling(&attempt.contents);
        }
        match rustc.and_then(|(mut it, lock)| Some((process::start(&mut it, |_| {}).ok()?, lock))) {
            Some((run, lock)) => self.await_run(attempt, Stage::Rustc(lock), Ok(run)),
            None => self.launch_cargo(attempt),
        }
    }

    fn launch_cargo(&mut self, attempt: Attempt) {
        if self.files.knows_layout(&attempt.contents) {
            return self.compile(attempt, Stage::Compile);
        }
        let run = cargo::metadata(self.files.project());
        self.await_run(attempt, Stage::Metadata, run);
    }

    fn compile(&mut self, attempt: Attempt, stage: Stage) {
        let Some(layout) = self.files.layout() else { return };
        self.head_start = self
            .head_start
            .take()
            .or_else(|| HeadStart::take(layout, &attempt.contents, attempt.began_at));
        self.note_compiling(&attempt.contents);
        let (events, setup) = (self.files.events.clone(), &self.files.setup);
        let tell = move |progress| drop(events.send(BuildEvent::Progress(progress)));
        let run = cargo::build(&setup.project, layout, self.is_debug, &setup.executable, tell);
        self.await_run(attempt, stage, run);
    }

    /// From here on, cargo's time stamps no longer vouch for the files that have changed.
    fn note_compiling(&self, contents: &Contents) {
        let Some(layout) = self.files.layout() else { return };
        let mut ledger = Ledger::read(layout);
        ledger.mark_changed(contents);
        ledger.write(layout);
    }

    fn await_run(&mut self, attempt: Attempt, stage: Stage, run: Result<Run, Diagnostic>) {
        match run {
            Ok(run) => {
                attempt.is_behind.then(|| run.give_way());
                self.running = Some((attempt, stage, run));
            }
            Err(diagnostic) => self.conclude(attempt, Err(vec![diagnostic])),
        }
    }

    pub(super) fn advance(&mut self, output: Output) {
        let Some((mut attempt, stage, mut run)) = self.running.take().filter(|_| COMPILES) else {
            return;
        };
        if !output.is_success
            && let Some(problem) = run.wanted_terminal()
        {
            return self.fail(attempt, vec![problem]);
        }
        match stage {
            Stage::Patch(parts, outputs) => self.advance_patch(attempt, parts, outputs, output),
            Stage::Rustc(lock) => self.collect_rustc(attempt, &output, lock),
            Stage::Metadata => match self.files.read_layout(&output) {
                Ok(contents) => {
                    attempt.contents = contents;
                    self.compile(attempt, Stage::Compile);
                }
                Err(diagnostics) => self.fail(attempt, diagnostics),
            },
            Stage::Compile if let stale @ [_, ..] = &self.stale(&attempt, &output)[..] => {
                let Some(layout) = self.files.layout() else { return };
                let run = cargo::clean(self.files.project(), layout, stale);
                self.await_run(attempt, Stage::Clean, run);
            }
            Stage::Clean if output.is_success => {
                // Whatever comes of the next build, nothing stale is left.
                self.files.layout().into_iter().for_each(|it| Ledger::default().write(it));
                self.compile(attempt, Stage::CompileAfterClean);
            }
            Stage::Clean => {
                self.fail(attempt, stale::failure_to_clean(&output, &self.files.sources()))
            }
            Stage::Compile | Stage::CompileAfterClean => self.collect_cargo(attempt, &output),
        }
    }

    fn stale(&self, attempt: &Attempt, build: &Output) -> Vec<PackageId> {
        let of = |layout| stale::packages(layout, build, &attempt.contents, &self.files.loose);
        self.files.layout().map(of).unwrap_or_default()
    }

    fn advance_patch(
        &mut self,
        attempt: Attempt,
        mut parts: Box<(Cut, Artifact)>,
        mut outputs: Vec<Output>,
        output: Output,
    ) {
        let next = outputs.push_mut(output).is_success.then(|| parts.0.start_next()).flatten();
        let patch = match (next, &mut self.shortcuts) {
            (Some(Ok(run)), _) => {
                return self.running = Some((attempt, Stage::Patch(parts, outputs), run));
            }
            (Some(Err(why)), _) => Err(why),
            (None, Ok(shortcuts)) => {
                shortcuts.collect_patch(&parts.0, &outputs, parts.1, self.files.sources())
            }
            (None, Err(why)) => Err(why.clone()),
        };
        match patch {
            Ok(patch) => {
                let behind = Attempt {
                    contents: attempt.contents.clone(),
                    why_in_full: None,
                    is_behind: true,
                    ..attempt
                };
                self.conclude(attempt, Ok(patch));
                self.build_in_full(behind);
            }
            Err(why) => self.build_in_full(Attempt { why_in_full: Some(why), ..attempt }),
        }
    }

    fn collect_rustc(&mut self, mut attempt: Attempt, output: &Output, lock: File) {
        let parts = self.shortcuts.as_mut().ok().zip(self.files.layout());
        let collected =
            parts.and_then(|(it, layout)| it.collect_rustc(output, layout, self.files.sources()));
        drop(lock);
        match collected {
            Some(Ok((artifact, inputs))) => {
                self.files.inputs.listed.extend(inputs);
                let is_outdated = self.review(&mut attempt, &[]);
                // There is no telling which text of a file that changed meanwhile was compiled.
                if let (false, Ok(shortcuts)) = (is_outdated, &mut self.shortcuts) {
                    shortcuts.rebase(&artifact, &attempt.contents);
                }
                self.finish(attempt, Ok(artifact), is_outdated);
            }
            Some(Err(diagnostics)) => self.fail(attempt, diagnostics),
            None => {
                self.shortcuts = Err(UNKNOWN.into());
                self.launch_cargo(attempt);
            }
        }
    }

    fn collect_cargo(&mut self, mut attempt: Attempt, output: &Output) {
        let mut artifact = match self.collector.built(output, &mut self.files) {
            Ok(artifact) => artifact,
            Err(diagnostics) => return self.fail(attempt, diagnostics),
        };
        let is_edited =
            |it: &Concluded| self.files.differ_in_sources(&it.contents, &attempt.contents);
        artifact.was_compiled &= self.concluded.as_ref().is_none_or(is_edited);
        let is_outdated = self.review(&mut attempt, &[]);
        let Files { layout: Some((layout, _)), inputs, loose, setup, .. } = &self.files else {
            return;
        };
        Ledger::of(attempt.began_at, &attempt.contents, &inputs.listed, loose).write(layout);
        let recipe = || {
            Recipe::read(output, (&setup.project, layout), &inputs.listed, attempt.contents.clone())
        };
        let shortcuts = (setup.watches && !is_outdated).then(recipe).flatten().and_then(|recipe| {
            let warnings = diagnostics::of_others(output, &layout.root, &artifact.sources);
            Shortcuts::new(recipe, &artifact, warnings, &setup.scratch)
        });
        self.shortcuts = shortcuts.ok_or(UNKNOWN.into());
        let has_compiled_more =
            output.libraries().any(|it| !it.fresh && !layout.is_users(&it.package_id));
        let head_start = self.head_start.take().filter(|_| has_compiled_more);
        self.finish(attempt, Ok(artifact), is_outdated);
        if let Some((head_start, layout)) =
            head_start.zip(self.files.layout()).filter(|_| !is_outdated)
        {
            // The next project then merely compiles the SDK itself.
            let _ = head_start.leave(layout);
        }
    }

    fn fail(&mut self, mut attempt: Attempt, diagnostics: Failed) {
        let is_outdated = self.review(&mut attempt, &diagnostics);
        self.finish(attempt, Err(diagnostics), is_outdated);
    }

    /// The build has shown which files matter. This gives the attempt those that it has read, and
    /// says whether any has changed since.
    fn review(&mut self, attempt: &mut Attempt, failures: &[Diagnostic]) -> bool {
        let (sources, root) = (self.files.sources(), self.files.project().root());
        let places = |file: PathBuf| [root.join(&file), sources.resolve(file)];
        self.files.inputs.blamed = diagnostics::blamed_files(failures).flat_map(places).collect();
        let now = self.files.scan();
        attempt.contents = inputs::as_built(&attempt.contents, attempt.began_at, &now);
        self.files.differ_in_sources(&attempt.contents, &now)
    }

    fn finish(&mut self, attempt: Attempt, outcome: Result<Artifact, Failed>, is_outdated: bool) {
        if is_outdated && self.files.is_automatic() {
            return self.begin(Wish::Quickest);
        }
        let is_base = outcome.is_ok() && self.wants_patches();
        if let (true, Ok(shortcuts)) = (is_base, &self.shortcuts) {
            self.patcher.read_sources(&shortcuts.recipe);
        }
        self.conclude(attempt, outcome);
        // This takes a while, and so comes after the reload.
        if let (true, Ok(shortcuts)) = (self.wants_patches() && !self.is_debug, &self.shortcuts) {
            shortcuts.prepare(&mut self.patcher, is_base);
        }
    }

    fn conclude(&mut self, attempt: Attempt, outcome: Result<Artifact, Failed>) {
        let Attempt { contents, save, began, why_in_full, is_behind, .. } = attempt;
        let is_provisional = outcome.as_ref().is_ok_and(|it| it.patch.is_some());
        self.concluded = Some(Concluded { contents, save, is_provisional });
        match outcome {
            Ok(it) if is_behind => self.files.emit(BuildEvent::Confirmed(save, it.warnings)),
            Ok(it) => {
                let artifact = Artifact { save, why_in_full, took: began.elapsed(), ..it };
                let (until_loaded, loaded) = crossbeam_channel::bounded(0);
                self.files.emit(BuildEvent::Built(artifact, until_loaded));
                // The game stands still for the swap, which starting a compiler would draw out.
                let _ = loaded.recv_timeout(SWAP_FIRST);
            }
            Err(diagnostics) => self.files.emit(BuildEvent::Failed(save, diagnostics)),
        }
    }
}
