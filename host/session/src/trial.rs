//! Plays a recording on a spare runner, and compares that with what it expects.

use crate::api::error::SessionError;
use crate::build::Build;
use crate::history::Entry;
use crate::play::assets::Assets;
use crate::play::game::Play;
use crate::project::Project;
use crate::recording::verdict::Verdict;
use crate::recording::{Outcome, Recording};
use crate::runtime::connection::Connection;
use crate::runtime::spare::{Job, SpareRunner, SpareSetup};
use crate::text_file::{read_for_catalog, read_scene};
use rekindle_model::catalog::{self, Digest, Texts};
use rekindle_model::settings::Settings;
use rekindle_runner::Request;
use rekindle_world::{Hashing, Operation, TickOptions};
use std::collections::BTreeMap;
use std::path::Path;
use std::path::PathBuf;

/// A recording has a full state every two seconds, or in a long one this many in all.
const MAX_STATES: u64 = 20;

const STATE_SECONDS: f64 = 2.0;

pub(crate) struct Trial {
    pub recording: Recording,
    /// The recording's, and the project's own for the files that it lists and does not hold.
    pub texts: Texts,
    /// Those that the last run read.
    used: Vec<Digest>,
    build: Build,
    file: PathBuf,
    /// Its path in the project.
    pub name: String,
    /// Whether it has the project's files in place of the recording's.
    pub is_current: bool,
}

impl Trial {
    pub(crate) fn read(project: &Project, name: &str, build: &Build) -> Result<Self, String> {
        let recording =
            Recording::read(&project.root().join(name), name).map_err(|it| it.to_string())?;
        Ok(Self::new(project, name.to_owned(), recording, build))
    }

    /// Newer code may spawn a prefab that the play did not. Saved games are one player's own, so
    /// none is taken from the project.
    fn new(project: &Project, name: String, recording: Recording, build: &Build) -> Self {
        let mut texts = recording.texts();
        let files = recording.catalogs(&texts).into_iter().flatten().flat_map(|it| it.files);
        let is_content = |path: &str| {
            catalog::FOLDERS.iter().any(|it| Path::new(path).starts_with(it))
                && !path.contains("..")
        };
        for (path, digest) in files.filter_map(|(path, digest)| Some((path, digest.ok()?))) {
            if texts.get(digest).is_none()
                && is_content(&path)
                && let Ok(text) = read_for_catalog(&project.root().join(&path), &path)
            {
                texts.add_as(digest, &text);
            }
        }
        Self {
            recording,
            texts,
            used: Vec::new(),
            is_current: false,
            build: build.clone(),
            file: project.root().join(&name),
            name,
        }
    }

    /// The project's files that the recording holds a copy of, each with that.
    fn held_files(&self) -> BTreeMap<String, Digest> {
        let own = self.recording.texts();
        let files = self.recording.catalogs(&own).into_iter().flatten().flat_map(|it| it.files);
        let held = files
            .filter_map(|(path, it)| Some((path, it.ok().filter(|it| own.get(*it).is_some())?)));
        held.filter(|(path, _)| catalog::out_of_reach(path).is_none()).collect()
    }

    /// Those of them that are otherwise in the project.
    pub(crate) fn changed_files(&self, project: &Project) -> Vec<String> {
        let is_changed = |(path, digest): &(String, Digest)| {
            let now = read_for_catalog(&project.root().join(path), path).ok();
            let lines = |text: &str| text.lines().map(str::to_owned).collect::<Vec<String>>();
            now.as_deref().map(lines) != self.texts.get(*digest).as_deref().map(lines)
        };
        self.held_files().into_iter().filter(is_changed).map(|(path, _)| path).collect()
    }

    /// Has its input play on today's scenes, prefabs, assets and settings. Its saved games stay.
    pub(crate) fn take_current_files(
        &mut self,
        project: &Project,
        settings: &Settings,
    ) -> Result<(), String> {
        let scene = &self.recording.origin.scene;
        let is_scene = |path: &String| path.ends_with(".toml") && !path.starts_with("assets/");
        let held = self
            .held_files()
            .into_keys()
            .filter(|it| is_scene(it) && project.root().join(it).exists());
        for path in held.chain([scene.clone()]) {
            read_scene(&project.root().join(&path), &path)
                .map_err(|it| format!("{}: {it}", self.name))?;
        }
        let mut texts = self.recording.texts();
        let first =
            self.recording.catalogs(&texts).into_iter().flatten().next().unwrap_or_default();
        let mut fixed = first.files;
        fixed.retain(|path, _| path.starts_with("saves/"));
        // It need not be in `scenes/`.
        fixed.insert(
            scene.clone(),
            read_for_catalog(&project.root().join(scene), scene).map(|it| texts.add(&it)),
        );
        let mut assets = Assets::with_fixed(texts, fixed);
        self.recording.origin.catalog = assets.scan(project, settings).unwrap_or_default();
        self.recording.log.retain(|entry| !matches!(entry.operation, Operation::Catalog(_)));
        (self.texts, self.is_current) = (assets.texts, true);
        Ok(())
    }

    /// A recording of `play` up to the tick that is shown. It expects nothing yet.
    pub(crate) fn of_play(
        project: &Project,
        name: String,
        play: &Play,
        build: &Build,
    ) -> Result<Self, String> {
        let log = play
            .history()
            .whole_log()
            .ok_or("this play's input has outgrown `history-budget-mib`")?;
        let log = log.filter(|entry| entry.frame < play.frame()).cloned().collect();
        let recording =
            Recording::new(play.origin().clone(), play.frame(), None, play.texts(), log)?;
        Ok(Self::new(project, name, recording, build))
    }

    /// Does `work` on a spare runner that has the recording's texts.
    pub(crate) fn spawn(
        self,
        setup: SpareSetup,
        work: impl FnOnce(Self, &mut SpareRunner) + Send + 'static,
    ) -> Job {
        let texts = self.texts.all().to_vec();
        Job::spawn(SpareSetup { texts, ..setup }, |spare| work(self, spare))
    }

    /// Plays it in a fresh runner. The inner error is a fault.
    fn play(&mut self, spare: &mut SpareRunner) -> Result<Result<Outcome, Verdict>, String> {
        let Recording { origin, frames, log, expected, .. } = &self.recording;
        let step = ((STATE_SECONDS * origin.tick_rate) as u64).max(frames.div_ceil(MAX_STATES));
        let mut stops: Vec<u64> = expected.state_frames().filter(|frame| frame < frames).collect();
        if expected.state_frames().next().is_none() {
            stops.extend((step..*frames).step_by(step as usize));
        }
        let mut play = || {
            spare.open(&self.build, None)?;
            spare.ask(&Request::Create(origin.setup(None)))?;
            let options = TickOptions { hashing: Hashing::Always, ..TickOptions::default() };
            let (mut outcome, mut log): (_, &[Entry]) = (Outcome::default(), log);
            for &to in stops.iter().chain([frames]) {
                let due = log.split_off(..log.partition_point(|entry| entry.frame < to));
                let report = spare.play_log(due.unwrap_or_default(), to, &options)?;
                let entities = spare.inspect_all()?;
                outcome.add(&self.build.schema, &report.tick_hashes, to, &entities);
            }
            self.used = spare.used_texts()?;
            Ok(outcome)
        };
        match play() {
            Ok(outcome) => Ok(Ok(outcome)),
            Err(SessionError::Faulted(raw)) => {
                let frame = raw.finished_frame + 1;
                Ok(Err(Verdict::Faulted {
                    frame,
                    message: spare.explain(SessionError::Faulted(raw)),
                }))
            }
            Err(error) => Err(format!("{}: {}", self.name, spare.explain(error))),
        }
    }

    /// With `blesses`, an outcome that two runs agree on becomes the expected one.
    pub(crate) fn judge(
        &mut self,
        spare: &mut SpareRunner,
        blesses: bool,
    ) -> Result<Verdict, String> {
        let passed = Verdict::Passed { frames: self.recording.frames };
        let outcome = match self.play(spare)? {
            Ok(outcome) => outcome,
            Err(fault) => return Ok(fault),
        };
        let difference = self.recording.expected.difference(&outcome, &self.build.schema);
        if difference.is_none() && !blesses {
            return Ok(passed);
        }
        match self.play(spare)?.map(|again| outcome.difference(&again, &self.build.schema)) {
            Ok(None) => {}
            Ok(Some(between_runs)) => return Ok(Verdict::NotDeterministic(between_runs)),
            Err(fault) => return Ok(fault),
        }
        if blesses {
            self.recording.expected = outcome;
            self.used
                .iter()
                .filter_map(|it| spare.model(*it))
                .for_each(|it| _ = self.texts.add(&it));
            self.recording.keep_texts(&self.texts, self.used.iter().copied());
            self.recording.write(&self.file, &self.name)?;
        }
        Ok(difference.map_or(passed, if blesses { Verdict::Blessed } else { Verdict::Differs }))
    }
}
