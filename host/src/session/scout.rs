//! A second runner, on a thread of its own, for playing what must not disturb the game.

use super::link::Trouble;
use super::reload::Build;
use super::replay::{divergence, play_log};
use crate::catalog::Digest;
use crate::history::Segment;
use crate::runner::{Answer, Message, Playback, Request, Runner, RunnerOptions};
use crate::world::{Printing, Probe, Restore, Watch};
use crossbeam_channel::{Receiver, Sender, select};
use glam::Vec3;
use serde_bytes::ByteBuf;
use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

/// Dropping it ends the scout's work, and its process.
pub(super) struct Errand {
    _leash: Sender<Infallible>,
    thread: Option<std::thread::JoinHandle<()>>,
}

impl Errand {
    pub(super) fn is_done(&self) -> bool {
        self.thread.as_ref().is_none_or(std::thread::JoinHandle::is_finished)
    }
}

pub(super) struct Scout {
    options: RunnerOptions,
    texts: Vec<(Digest, Arc<str>)>,
    leash: Receiver<Infallible>,
    /// With the build that it has loaded.
    runner: Option<(Runner, Build)>,
}

impl Scout {
    pub(super) fn send(
        options: RunnerOptions,
        texts: &[(Digest, Arc<str>)],
        work: impl FnOnce(&mut Self) + Send + 'static,
    ) -> Errand {
        let (held, leash) = crossbeam_channel::bounded(0);
        let mut scout = Self { options, texts: texts.to_vec(), leash, runner: None };
        let thread =
            std::thread::Builder::new().name("scout".into()).spawn(move || work(&mut scout));
        Errand { _leash: held, thread: thread.ok() }
    }

    /// Waits, and says whether the work is still wanted then.
    pub(super) fn linger(&self, time: Duration) -> bool {
        self.leash.recv_timeout(time).is_err_and(|it| it.is_timeout())
    }

    pub(super) fn ask(&mut self, request: &Request) -> Result<Answer, Trouble> {
        let (runner, _) = self.runner.as_mut().ok_or(Trouble::Interrupted)?;
        runner.send(request);
        loop {
            select! {
                recv(runner.messages) -> message => match message {
                    Ok(Message::Reply(reply)) => return reply.map_err(|it| Trouble::of(it, runner)),
                    Ok(_) => {}
                    Err(_) => return Err(Trouble::Wrecked(runner.autopsy().into())),
                },
                recv(self.leash) -> _ => return Err(Trouble::Interrupted),
            }
        }
    }

    /// Starts afresh, statics and all.
    pub(super) fn open(
        &mut self,
        build: &Build,
        world: Option<(Arc<ByteBuf>, Restore)>,
    ) -> Result<(), Trouble> {
        self.runner = Some((Runner::spawn(&self.options)?, build.clone()));
        self.ask(&Request::SetPlayback(Playback::Silent))?;
        self.ask(&Request::Texts(self.texts.clone()))?;
        self.ask(&Request::Open { library: build.artifact.path.to_path_buf(), world }).map(drop)
    }

    /// Reads a probe in each tick of a segment, as far as those come out as they did.
    pub(super) fn survey(
        &mut self,
        segment: &Segment<Build>,
        probe: &Probe,
    ) -> Result<Vec<(u64, Vec3)>, Trouble> {
        let checkpoint = Arc::clone(&segment.checkpoint);
        match self.runner.as_ref().filter(|(_, loaded)| *loaded == segment.build) {
            Some(_) => drop(self.ask(&Request::Restore(checkpoint, Restore::Recover))?),
            None => self.open(&segment.build, Some((checkpoint, Restore::Recover)))?,
        }
        let watch = Watch {
            printing: Printing::Affordably,
            probes: vec![probe.clone()],
            ..Watch::default()
        };
        let notes =
            play_log(&mut |it| self.ask(it), (segment.frame, segment.end), &segment.log, &watch)?;
        let diverged_at = divergence(segment, &notes).map_or(u64::MAX, |it| it.frame);
        let true_to_history =
            notes.readings.into_iter().take_while(|(frame, _)| *frame < diverged_at);
        Ok(true_to_history.map(|(frame, readings)| (frame, readings[0])).collect())
    }

    /// Trouble in words, with the place of a fault.
    pub(super) fn explain(&self, trouble: Trouble) -> String {
        match (trouble, &self.runner) {
            (Trouble::Refused(reason), _) => reason,
            (Trouble::Wrecked(wreck), Some((_, build))) => {
                wreck.to_fault(&build.artifact.path, &build.artifact.sources).to_string()
            }
            _ => "it was interrupted".into(),
        }
    }
}
