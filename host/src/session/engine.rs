//! The session's thread: its state, its loop, and the dispatch of commands.

use super::document::Document;
use super::link::{Link, Trouble};
use super::play::Play;
use super::prefabs::Prefabs;
use super::publish::Viewer;
use super::reload::Builds;
use super::scene_file::open_document;
use super::scout::Errand;
use super::scripting::{Author, Console};
use super::timeline::Insights;
use super::undo::Direction;
use super::{Command, Envelope, Evaluation, Listener, Options, Reply, Status};
use crate::build::{BuildRequest, Builder, Profile};
use crate::diagnostic::Level;
use crate::edit::Edit;
use crate::project::{Scratch, Settings};
use crate::runner::Runner;
use crate::scene::Scene;
use crate::value::Value;
use crate::world::Action;
use crossbeam_channel::{Receiver, Sender, never, select};
use std::collections::VecDeque;
use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// How often an idle session looks at its scene file.
const IDLE: Duration = Duration::from_millis(250);

// Fields drop in order: processes end before their files go.
pub(super) struct Engine {
    pub options: Options,
    pub settings: Settings,
    pub link: Link,
    pub runner: Option<Runner>,
    pub builder: Builder,
    pub builds: Builds,
    pub play: Option<Play>,
    pub document: Document,
    pub prefabs: Prefabs,
    /// What the user changed by hand in the last play, on offer to the document.
    pub play_edits: Arc<[Edit]>,
    pub viewer: Viewer,
    pub insights: Insights,
    pub console: Console,
    pub author: Author,
    /// The scouts that play recordings.
    pub errands: Vec<Errand>,
    /// The one that looks for the tick to open a recording at, and how it asks for that.
    pub opening: Option<Errand>,
    pub second_thoughts: (Sender<Envelope>, Receiver<Envelope>),
    /// The commands that wait for the running build.
    waiting: Vec<Envelope>,
    pub scratch: Scratch,
}

impl Engine {
    pub(super) fn new(
        options: Options,
        commands: Receiver<Envelope>,
        listener: Listener,
    ) -> io::Result<Self> {
        let scratch = Scratch::create(&options.project)?;
        // The first build reports settings that cannot be read.
        let settings = options.project.settings().unwrap_or_default();
        let status = Status::default();
        Ok(Self {
            link: Link {
                project: options.project.clone(),
                commands,
                marks: Default::default(),
                backlog: VecDeque::new(),
                is_closed: false,
                script_began: None,
                listener,
                status,
            },
            runner: None,
            builder: Builder::spawn(
                options.project.clone(),
                scratch.folder().into(),
                options.watch,
                if options.release { Profile::Release } else { Profile::Editor },
            )?,
            builds: Builds::default(),
            play: None,
            prefabs: Prefabs::new(options.project.clone()),
            document: open_document(&options, &settings, &scratch),
            play_edits: Arc::default(),
            viewer: Viewer::default(),
            insights: Insights::default(),
            errands: Vec::new(),
            opening: None,
            second_thoughts: crossbeam_channel::unbounded(),
            console: Console::default(),
            author: Author::User,
            waiting: Vec::new(),
            options,
            settings,
            scratch,
        })
    }

    pub(super) fn run(mut self) {
        self.report_document();
        while !(self.link.is_closed && self.link.backlog.is_empty()) {
            if self.link.backlog.is_empty() {
                self.publish();
                self.publish_timeline();
                self.wait();
            }
            if let Some(envelope) = self.link.backlog.pop_front() {
                self.receive(envelope);
            }
            self.do_what_is_due();
        }
        self.back_up();
    }

    fn wait(&mut self) {
        let messages = self.runner.as_ref().map_or_else(never, |runner| runner.messages.clone());
        let deadlines = [self.play.as_ref().and_then(Play::next_tick), self.document.backup_due()];
        let deadline = deadlines.into_iter().flatten().fold(Instant::now() + IDLE, Instant::min);
        select! {
            recv(self.link.commands) -> envelope => {
                self.link.backlog.extend(envelope);
                self.link.collect();
            },
            recv(self.builder.events) -> event => match event {
                Ok(event) => self.hear_builder(event),
                Err(_) => self.link.is_closed = true,
            },
            recv(self.second_thoughts.1) -> envelope => self.link.backlog.extend(envelope),
            recv(self.insights.findings) -> finding => {
                finding.into_iter().for_each(|finding| self.insights.hear(finding));
            },
            recv(messages) -> message => match message {
                Ok(message) => self.link.hear(message),
                Err(_) => self.mourn_idle_runner(),
            },
            default(deadline.saturating_duration_since(Instant::now())) => {},
        }
    }

    fn do_what_is_due(&mut self) {
        self.load_pending_build();
        if self.builds.is_settled() {
            std::mem::take(&mut self.waiting).into_iter().for_each(|it| self.answer(it));
        }
        self.follow_assets_if_due();
        self.tick_if_due();
        self.follow_file();
        self.back_up_if_due();
    }

    fn receive(&mut self, envelope: Envelope) {
        self.link.collect();
        if self.link.backlog.front().is_some_and(|next| next.command.supersedes(&envelope.command))
        {
            return (envelope.reply)(Ok(Reply::Status(self.link.status.clone().into())));
        }
        if matches!(envelope.command, Command::Build) {
            self.builder.request(BuildRequest::Build);
        }
        if let Command::SetDebug(is_debug) = envelope.command {
            self.set_debug(is_debug);
        }
        let is_first =
            matches!(envelope.command, Command::AwaitFirstBuild) && self.builds.current.is_none();
        if envelope.command.awaits_build() || is_first {
            // A file saved a moment ago may not have been noticed yet.
            self.builds.unanswered_checks += 1;
            self.builder.request(BuildRequest::Check);
            return self.waiting.push(envelope);
        }
        if matches!(envelope.command, Command::Stop) {
            self.opening = None;
            let plays = |it: &mut Envelope| {
                matches!(it.command, Command::Play(_) | Command::OpenRecording { .. })
            };
            for play in self.waiting.extract_if(.., plays) {
                (play.reply)(Err("stopped before the build was done".into()));
            }
        }
        self.answer(envelope);
    }

    fn answer(&mut self, envelope: Envelope) {
        match &envelope.command {
            Command::Record { .. } | Command::TestRecording { .. } => self.answer_later(envelope),
            Command::OpenRecording { path, frame: None } => {
                self.open_recording_later(path.clone(), envelope)
            }
            _ => (envelope.reply)(self.carry_out(envelope.command)),
        }
    }

    pub(super) fn carry_out(&mut self, command: Command) -> Result<Reply, String> {
        self.follow_file();
        let outcome = self.execute(command).map_err(|trouble| self.deal_with(trouble));
        self.back_up_if_due();
        self.publish_status();
        outcome.map(|it| it.unwrap_or_else(|| Reply::Status(self.link.status.clone().into())))
    }

    /// `None` is a reply of the status.
    fn execute(&mut self, command: Command) -> Result<Option<Reply>, Trouble> {
        match command {
            Command::Status
            | Command::Build
            | Command::SetDebug(_)
            | Command::AwaitBuild
            | Command::AwaitFirstBuild => {}
            Command::SetAutoBuild(automatic) => {
                self.builds.automatic = Some(automatic);
                self.builder.request(BuildRequest::SetAutomatic(automatic));
            }
            Command::HoldBuilds(is_held) => self.builder.request(BuildRequest::Hold(is_held)),
            Command::RevertBuild => self.revert_build()?,
            Command::Play(options) => self.start_play(&options)?,
            Command::Pause => self.playing()?.pause(),
            Command::Resume => self.resume()?,
            Command::Seek(frame) | Command::Scrub(frame) => self.seek(frame)?,
            Command::GoOn { replays, paused } => {
                self.go_on(replays)?;
                if paused { self.playing()?.pause() } else { self.playing()?.resume() }
            }
            Command::Loop(range) => self.set_loop(range)?,
            Command::Pin(pin, is_pinned) => self.pin(pin, is_pinned)?,
            Command::Timeline => return Ok(Some(Reply::Timeline(self.timeline()?.into()))),
            Command::OpenRecording { path, frame: Some(frame) } => {
                self.open_recording(&path, frame)?
            }
            Command::Record { .. }
            | Command::TestRecording { .. }
            | Command::OpenRecording { .. } => {
                unreachable!("answered later")
            }
            Command::Step(frames) => self.step(frames)?,
            Command::Stop => self.stop(),
            Command::Input(events) => {
                self.play.iter_mut().for_each(|play| play.note_input(&events))
            }
            Command::Send(letter) => self.act(Action::Send(letter))?,
            Command::Get { entity, component, path } => {
                let found = self.inspect(Some(entity))?;
                let value =
                    found.first().map(|entity| entity.get(&component, &path)).transpose()?;
                return Ok(value.cloned().map(Reply::Value));
            }
            Command::Entities => return Ok(Some(Reply::Entities(self.inspect(None)?))),
            Command::Describe(id) => {
                return Ok(self.inspect(Some(id))?.pop().map(|it| Reply::Entity(it.into())));
            }
            Command::Find(filter) => return Ok(Some(Reply::Value(self.find(&filter)?))),
            Command::Viewpoint => return Ok(Some(Reply::Value(self.viewpoint()?))),
            Command::SetViewpoint(at) => self.viewer.viewpoint = Some(at),
            Command::Eval { code, in_full: true } => {
                return Ok(Some(Reply::Evaluation(self.eval(&code))));
            }
            Command::Eval { code, in_full: false } => {
                let Evaluation { value, error, .. } = self.eval(&code);
                return error.map_or(Ok(Some(Reply::Value(value))), |error| Err(error.into()));
            }
            Command::Complete(text) => return Ok(Some(Reply::Value(self.complete(&text)?))),
            Command::View => return Ok(Some(Reply::View(self.view()?))),
            Command::Select(entity) => {
                self.viewer.select(entity);
                self.insights.forget_trails();
            }
            Command::Edit { edits, gesture } => self.edit(edits, gesture)?,
            Command::Arrange(arrangement) => {
                let added = self.arrange(&arrangement)?;
                return Ok(Some(Reply::Value(added.iter().map(String::as_str).collect())));
            }
            Command::PlacePrefab { prefab, position } => {
                let added = self.place_prefab(&prefab, position)?;
                return Ok(Some(Reply::Value(added.iter().map(String::as_str).collect())));
            }
            Command::MakePrefab(entity) => self.make_prefab(&entity)?,
            Command::ApplyOverrides(entity) => self.apply_overrides(&entity)?,
            Command::RevertOverrides(entity) => {
                self.change_document(None, |scene, _| scene.clear_overrides(&entity))?
            }
            Command::Copy(ids) => {
                return Ok(Some(Reply::Value(Value::Text(self.document.scene()?.copy(&ids)?))));
            }
            Command::Undo => self.undo_or_redo(Direction::Back)?,
            Command::Redo => self.undo_or_redo(Direction::Forward)?,
            Command::KeepPlayEdits(indices) => self.keep_play_edits(&indices)?,
            Command::NewBehaviour(name) => {
                let file = self.options.project.add_behaviour(&name)?;
                self.link
                    .log(Level::Info, format!("Wrote {}", self.options.project.display(&file)));
                self.builder.request(BuildRequest::Build);
            }
            Command::Save { overwrite } => {
                self.viewer.invalidate();
                self.document.save(&self.builds.schema(), overwrite, &self.scratch)?;
            }
            Command::SaveAs(path) => {
                let mut scene = self.document.scene()?.clone();
                scene.use_current_names(&self.builds.schema());
                self.write_new_scene(&path, &scene)?;
                self.switch_scene(path);
            }
            Command::OpenScene(_) | Command::NewScene(_)
                if self.play.is_some() || self.document.status().has_unsaved_edits =>
            {
                let step =
                    if self.play.is_some() { "stop the game" } else { "save the open scene" };
                return Err(format!("{step} before opening another scene").into());
            }
            Command::OpenScene(path) if !self.options.project.root().join(&path).is_file() => {
                return Err(format!("there is no file {}", path.display()).into());
            }
            Command::OpenScene(path) => self.switch_scene(path),
            Command::NewScene(path) => {
                self.write_new_scene(&path, &Scene::default())?;
                self.switch_scene(path);
            }
            Command::RevertScene => {
                self.viewer.invalidate();
                self.document.discard_edits();
                self.document.revert().map_err(|problem| problem.to_string())?;
            }
            Command::Recover => {
                self.viewer.invalidate();
                self.document.recover(&self.scratch)?;
            }
            Command::DiscardRecovery => self.document.discard_recovery(&self.scratch),
        }
        Ok(None)
    }
}
