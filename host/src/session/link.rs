//! Waiting for the runner without going deaf: a behaviour may never return.

use super::{Command, Envelope, Event, Listener, Reply, State, Status};
use crate::catalog::Texts;
use crate::diagnostic::Level;
use crate::diagnostic::LogLine;
use crate::history::{MarkKind, Marks};
use crate::library::Failure;
use crate::project::{Project, write_atomically};
use crate::runner::{Answer, Message, Request, Runner, Wreck};
use crate::world::Effect;
use crossbeam_channel::{Receiver, TryRecvError, after, never, select};
use std::collections::VecDeque;
use std::time::{Duration, Instant};

/// After this long without an answer, the runner may be stuck, or stopped in a debugger.
const STALL: Duration = Duration::from_millis(200);
/// Commands sent this soon after a request began are the rest of a script, and keep their turn.
const BURST: Duration = Duration::from_millis(20);
/// A step or a script that has run this long gives way.
const PATIENCE: Duration = Duration::from_secs(1);

/// Why a request has no answer.
pub(super) enum Trouble {
    /// Nothing changed.
    Refused(String),
    /// The runner is dead, or its world cannot be trusted.
    Wrecked(Box<Wreck>),
    /// The runner was stuck, and the user would not wait.
    Interrupted,
}

impl From<String> for Trouble {
    fn from(reason: String) -> Self {
        Self::Refused(reason)
    }
}

/// The session's ties to its front end.
pub(super) struct Link {
    /// Where saved games go.
    pub project: Project,
    pub commands: Receiver<Envelope>,
    /// The commands that arrived while the session was busy.
    pub backlog: VecDeque<Envelope>,
    /// Whether the front end has let go.
    pub is_closed: bool,
    /// When the Lua began that is giving commands, whose jobs are all part of that one.
    pub script_began: Option<Instant>,
    pub listener: Listener,
    pub marks: Marks,
    /// The last one published.
    pub status: Status,
}

impl Link {
    pub(super) fn emit(&self, event: Event) {
        (self.listener)(event);
    }

    pub(super) fn log(&self, level: Level, message: impl Into<String>) {
        self.emit(Event::Log(LogLine::new(level, message)));
    }

    /// Moves the commands that have arrived into the backlog.
    pub(super) fn collect(&mut self) {
        self.backlog.extend(self.commands.try_iter());
        match self.commands.try_recv() {
            Ok(envelope) => self.backlog.push_back(envelope),
            Err(error) => self.is_closed |= error == TryRecvError::Disconnected,
        }
    }

    /// Deals with what the runner says unasked.
    pub(super) fn hear(&mut self, message: Message) {
        match message {
            Message::Log(line) => {
                line.frame
                    .into_iter()
                    .for_each(|frame| self.marks.add(frame, MarkKind::Log, &line.message));
                self.emit(Event::Log(line));
            }
            Message::Effect(Effect::Sound(cue)) => self.emit(Event::Sound(cue)),
            Message::Effect(Effect::Traffic(traffic)) => self.emit(Event::Traffic(traffic)),
            Message::Effect(Effect::Save { path, text }) => {
                if let Err(error) =
                    write_atomically(&self.project.home().join(&path), text.as_bytes())
                {
                    self.log(
                        Level::Error,
                        format!("cannot write {path}, which is left as it was: {error}"),
                    );
                }
            }
            Message::Reply(_) => {}
        }
    }

    /// Sends a runner the texts that it lacks.
    pub(super) fn supply(&mut self, runner: &mut Runner, texts: &Texts) -> Result<(), Trouble> {
        let lacking = &texts.all()[std::mem::replace(&mut runner.text_count, texts.all().len())..];
        if lacking.is_empty() {
            Ok(())
        } else {
            self.ask(runner, &Request::Texts(lacking.to_vec())).map(drop)
        }
    }

    pub(super) fn ask(
        &mut self,
        runner: &mut Runner,
        request: &Request,
    ) -> Result<Answer, Trouble> {
        runner.send(request);
        let (began, mut stall, mut commands) = (Instant::now(), after(STALL), never());
        loop {
            select! {
                recv(runner.messages) -> message => match message {
                    Ok(Message::Reply(Ok(answer))) => {
                        if let Request::Open { library, .. } = request {
                            runner.library.clone_from(library);
                        }
                        return Ok(answer);
                    }
                    Ok(Message::Reply(Err(failure))) => return Err(Trouble::of(failure, runner)),
                    Ok(aside) => {
                        self.hear(aside);
                        continue;
                    }
                    Err(_) => return Err(Trouble::Wrecked(runner.autopsy().into())),
                },
                recv(stall) -> _ => (stall, commands) = (after(STALL), self.commands.clone()),
                recv(commands) -> envelope => self.backlog.extend(envelope),
            }
            let is_at_breakpoint = crate::os::is_at_breakpoint(runner.pid());
            if std::mem::replace(&mut self.status.is_at_breakpoint, is_at_breakpoint)
                != is_at_breakpoint
            {
                self.emit(Event::Status(self.status.clone().into()));
            }
            self.serve_while_stuck(began)?;
        }
    }

    /// Answers the questions about the status that are next, and were asked during a long job.
    pub(super) fn report_progress(&mut self, began: Instant) {
        self.collect();
        let is_due = |it: &mut Envelope| match it.command {
            Command::Status => it.sent_at > began + BURST || began.elapsed() > PATIENCE,
            // A client's later requests wait behind this, and one of them may be Stop.
            Command::AwaitFirstBuild => self.status.generation > 0,
            _ => false,
        };
        while let Some(envelope) = self.backlog.pop_front_if(is_due) {
            (envelope.reply)(Ok(Reply::Status(self.status.clone().into())));
        }
    }

    /// Whether a long job is to give way to a command that `ends_it`.
    pub(super) fn is_impatient(&self, began: Instant, ends_it: fn(&Command) -> bool) -> bool {
        began.elapsed() > PATIENCE
            && (self.is_closed || self.next_to_jump(began, ends_it).is_some())
    }

    /// The place of the first such command that is next, or was sent after a job had begun.
    fn next_to_jump(&self, began: Instant, is_meant: fn(&Command) -> bool) -> Option<usize> {
        let began = self.script_began.unwrap_or(began);
        let may_jump = |(position, it): (usize, &Envelope)| {
            is_meant(&it.command) && (position == 0 || it.sent_at > began + BURST)
        };
        self.backlog.iter().enumerate().position(may_jump)
    }

    fn serve_while_stuck(&mut self, began: Instant) -> Result<(), Trouble> {
        // A breakpoint may last for minutes, and what the window sends meanwhile must hide no question.
        if self.status.is_at_breakpoint {
            self.backlog.make_contiguous().sort_by_key(|it| !matches!(it.command, Command::Status));
        }
        self.report_progress(began);
        let stop = self.next_to_jump(began, |it| matches!(it, Command::Stop));
        let stop = stop.filter(|_| self.status.state != State::Editing);
        let Some(stop) = stop else {
            return if self.is_closed { Err(Trouble::Interrupted) } else { Ok(()) };
        };
        // What was meant for the world must not reach the document instead.
        let later = self.backlog.split_off(stop);
        for envelope in std::mem::take(&mut self.backlog) {
            match envelope.command {
                Command::Edit { .. }
                | Command::Arrange(_)
                | Command::PlacePrefab { .. }
                | Command::Eval { .. }
                | Command::Undo
                | Command::Redo
                | Command::Get { .. }
                | Command::Describe(_)
                | Command::Find(_)
                | Command::Entities => {
                    (envelope.reply)(Err("the game was stopped first".into()));
                }
                _ => self.backlog.push_back(envelope),
            }
        }
        self.backlog.extend(later);
        Err(Trouble::Interrupted)
    }
}

impl Trouble {
    pub(super) fn of(failure: Failure, runner: &Runner) -> Self {
        match failure {
            Failure::Refused(reason) => Self::Refused(reason),
            Failure::Panicked(panic) => Self::Wrecked(runner.wreck_of(panic).into()),
        }
    }

    /// The runner gave the answer to another question.
    pub(super) fn garbled() -> Self {
        Self::Refused("the runner's answer makes no sense".into())
    }
}
