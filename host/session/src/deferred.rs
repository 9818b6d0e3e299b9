//! The commands that have been taken up, and are answered later.

use crate::api::command::AnyCommand;
use crate::frontend::Envelope;
use crate::runtime::spare::Job;
use crossbeam_channel::{Receiver, Sender};

pub(crate) struct Deferred {
    /// Those that wait for the running build.
    for_build: Vec<Envelope>,
    /// The recordings that are being made or tested.
    jobs: Vec<Job>,
    /// The search of the history, which ends when it is dropped.
    pub search: Option<Job>,
    /// The search for the tick to open a recording at.
    opening: Option<Job>,
    /// How that search asks again, with the tick.
    resent: (Sender<Envelope>, Receiver<Envelope>),
}

impl Deferred {
    pub(crate) fn new() -> Self {
        let (for_build, jobs, search, opening) = Default::default();
        Self { for_build, jobs, search, opening, resent: crossbeam_channel::unbounded() }
    }

    pub(crate) fn await_build(&mut self, envelope: Envelope) {
        self.for_build.push(envelope);
    }

    /// Whoever asks for the build itself wants the full build's verdict. For the rest a patch will do.
    pub(crate) fn take_awaiting_build(&mut self, is_confirming: bool) -> Vec<Envelope> {
        let is_due =
            |it: &mut Envelope| !is_confirming || !matches!(it.command, AnyCommand::AwaitBuild(_));
        self.for_build.extract_if(.., is_due).collect()
    }

    pub(crate) fn keep(&mut self, job: Job) {
        self.jobs.retain(|job| !job.is_done());
        self.jobs.push(job);
    }

    /// `search` is given the way to send the command that opens the recording.
    pub(crate) fn open_after(&mut self, search: impl FnOnce(Sender<Envelope>) -> Job) {
        self.opening = Some(search(self.resent.0.clone()));
    }

    /// To wait on.
    pub(crate) fn resent(&self) -> Receiver<Envelope> {
        self.resent.1.clone()
    }

    /// Refuses whatever would start a game.
    pub(crate) fn cancel_plays(&mut self) {
        self.opening = None;
        let plays = |it: &mut Envelope| {
            matches!(
                it.command,
                AnyCommand::Play(_) | AnyCommand::PlayThrough(_) | AnyCommand::OpenRecording(_)
            )
        };
        self.for_build
            .extract_if(.., plays)
            .for_each(|it| it.refuse("stopped before the build was done"));
    }
}
