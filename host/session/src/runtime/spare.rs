//! A second runner, on a thread of its own, for playing what must not disturb the game.

use crate::api::error::SessionError;
use crate::build::Build;
use crate::history::Segment;
use crate::runtime::connection::{Connection, error_of};
use crate::runtime::divergence::divergence;
use crate::runtime::models::Models;
use crate::runtime::services::no_service;
use crossbeam_channel::select;
use crossbeam_channel::{Receiver, Sender};
use glam::Vec3;
use rekindle_model::catalog::{Digest, KeptText};
use rekindle_runner::{Answer, Message, Playback, Request, Runner, RunnerOptions};
use rekindle_world::{Hashing, Probe, Restore, TickOptions};
use serde_bytes::ByteBuf;
use std::convert::Infallible;
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;

#[derive(Clone)]
pub(crate) struct SpareSetup {
    pub options: RunnerOptions,
    pub texts: Vec<(Digest, KeptText)>,
    pub models: Models,
}

/// Work on a spare runner. Dropping it cancels the work, and ends the process.
pub(crate) struct Job {
    _cancel: Sender<Infallible>,
    thread: Option<JoinHandle<()>>,
}

impl Job {
    pub(crate) fn spawn(
        setup: SpareSetup,
        work: impl FnOnce(&mut SpareRunner) + Send + 'static,
    ) -> Self {
        let (cancel, cancelled) = crossbeam_channel::bounded(0);
        let mut spare = SpareRunner { setup, cancelled, runner: None };
        let builder = std::thread::Builder::new().name("spare runner".into());
        Self { _cancel: cancel, thread: builder.spawn(move || work(&mut spare)).ok() }
    }

    pub(crate) fn is_done(&self) -> bool {
        self.thread.as_ref().is_none_or(JoinHandle::is_finished)
    }
}

pub(crate) struct SpareRunner {
    setup: SpareSetup,
    /// Disconnects when the job is dropped.
    cancelled: Receiver<Infallible>,
    /// With the build that it has loaded.
    runner: Option<(Runner, Build)>,
}

impl Connection for SpareRunner {
    fn ask(&mut self, request: &Request) -> Result<Answer, SessionError> {
        let (runner, _) = self.runner.as_mut().ok_or(SessionError::Aborted)?;
        runner.send(request);
        loop {
            select! {
                recv(runner.messages) -> message => match message {
                    Ok(Message::Reply(reply)) => return reply.map_err(|it| error_of(it, runner)),
                    Ok(Message::ServiceCall(call)) => {
                        runner.send(&Request::ServiceAnswer(no_service(&call.name)));
                    }
                    Ok(Message::ModelWanted(path, extract, digest)) => {
                        runner.send(&self.setup.models.answer(&self.setup.options.project, &path, extract, digest));
                    }
                    Ok(_) => {}
                    Err(_) => return Err(SessionError::Faulted(runner.raw_fault_of_death().into())),
                },
                recv(self.cancelled) -> _ => return Err(SessionError::Aborted),
            }
        }
    }
}

impl SpareRunner {
    /// Another for the same job, with a process of its own.
    pub(crate) fn sibling(&self) -> Self {
        Self { setup: self.setup.clone(), cancelled: self.cancelled.clone(), runner: None }
    }

    /// The text of a model that a runner has asked for.
    pub(crate) fn model(&self, digest: Digest) -> Option<Arc<str>> {
        self.setup.models.text(digest)
    }

    /// Waits, and says whether the work is still wanted then.
    pub(crate) fn linger(&self, time: Duration) -> bool {
        self.cancelled.recv_timeout(time).is_err_and(|it| it.is_timeout())
    }

    /// Goes back to a checkpoint, in the same process if that has the build.
    pub(crate) fn restore(
        &mut self,
        build: &Build,
        checkpoint: Arc<ByteBuf>,
        how: Restore,
    ) -> Result<(), SessionError> {
        match self.runner.as_ref().filter(|(_, loaded)| loaded == build) {
            Some(_) => self.tell(&Request::Restore(checkpoint, how)),
            None => self.open(build, Some((checkpoint, how))),
        }
    }

    /// Starts afresh, statics and all.
    pub(crate) fn open(
        &mut self,
        build: &Build,
        game: Option<(Arc<ByteBuf>, Restore)>,
    ) -> Result<(), SessionError> {
        let runner = Runner::spawn(&self.setup.options, build.artifact.native_folder())
            .map_err(SessionError::NoRunner)?;
        self.runner = Some((runner, build.clone()));
        self.tell(&Request::SetPlayback(Playback::Silent))?;
        self.tell(&Request::Texts(self.setup.texts.clone()))?;
        self.tell(&Request::Open { library: build.artifact.files(), game })
    }

    pub(crate) fn go_to_start_of(&mut self, segment: &Segment<Build>) -> Result<(), SessionError> {
        self.restore(
            &segment.build,
            Arc::clone(&segment.checkpoint),
            segment.restore(Restore::Recover),
        )
    }

    /// Reads a probe in each tick of a segment, as far as those come out as they did.
    pub(crate) fn survey(
        &mut self,
        segment: &Segment<Build>,
        probe: &Probe,
    ) -> Result<Vec<(u64, Vec3)>, SessionError> {
        self.go_to_start_of(segment)?;
        let (hashing, probes) = (Hashing::Affordably, vec![probe.clone()]);
        let options = TickOptions { hashing, probes, ..TickOptions::default() };
        let report = self.play_log(&segment.log, segment.end, &options)?;
        let diverged_at = divergence(segment, &report).map_or(u64::MAX, |it| it.frame);
        let as_it_was = report.readings.into_iter().take_while(|(frame, _)| *frame < diverged_at);
        Ok(as_it_was.map(|(frame, readings)| (frame, readings[0])).collect())
    }

    /// For an error in playing the past. Only this runner knows the build of a fault.
    pub(crate) fn refusal(&self, error: SessionError) -> SessionError {
        match error {
            SessionError::Faulted(_) => {
                format!("the past faults when it is played again: {}", self.explain(error)).into()
            }
            other => other,
        }
    }

    /// An error in words, with the place of a fault.
    pub(crate) fn explain(&self, error: SessionError) -> String {
        match (error, &self.runner) {
            (SessionError::Refused(reason) | SessionError::NoRunner(reason), _) => reason,
            (SessionError::Faulted(raw), Some((_, build))) => {
                build.artifact.explain(&raw).to_string()
            }
            _ => "it was interrupted".into(),
        }
    }
}
