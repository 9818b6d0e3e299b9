//! A session's ties to its front ends: the commands that wait, and the events that go out.
//!
//! Commands are carried out in order. But a behaviour may never return, so during a long job questions
//! about the status and Stop jump the queue.

use crate::api::command::{AnyCommand, Save};
use crate::api::error::SessionError;
use crate::api::event::{DocumentStatus, Event, State, Status};
use crate::api::reply::{AnyResponder, Responder};
use crate::api::table::{Command, Rule};
use crate::history::Marks;
use crossbeam_channel::Receiver;
use crossbeam_channel::TryRecvError;
use rekindle_model::diagnostic::{Level, LogLine};
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// Commands sent this soon after a job began are the rest of a script, and keep their turn.
const BURST: Duration = Duration::from_millis(20);
/// A step or a script that has run this long gives way.
const PATIENCE: Duration = Duration::from_secs(1);
const STOPPED_FIRST: &str = "the game was stopped first";

/// A command on its way to the session.
pub(crate) struct Envelope {
    pub command: AnyCommand,
    pub sent_at: Instant,
    pub respond: AnyResponder,
}

impl Envelope {
    pub(crate) fn new(command: AnyCommand, respond: AnyResponder) -> Self {
        Self { command, sent_at: Instant::now(), respond }
    }

    /// Has `command` give the reply that `responder` waits for.
    pub(crate) fn forward<C>(command: C, responder: Responder<C::Reply>) -> Self
    where
        C: Command + Into<AnyCommand>,
    {
        Self::new(command.into(), responder.0)
    }

    pub(crate) fn refuse(self, reason: &str) {
        (self.respond)(Err(reason.to_owned()));
    }
}

/// Sends events, from any thread.
#[derive(Clone)]
pub(crate) struct Events(Arc<dyn Fn(Event) + Send + Sync>);

impl Events {
    pub(crate) fn new(listener: impl Fn(Event) + Send + Sync + 'static) -> Self {
        Self(Arc::new(listener))
    }

    pub(crate) fn emit(&self, event: Event) {
        (self.0)(event);
    }

    pub(crate) fn log(&self, level: Level, message: impl Into<String>) {
        self.emit(Event::Log(LogLine::new(level, message)));
    }
}

/// The problems of one sort that the log has told of, and that are still there.
#[derive(Default)]
pub(crate) struct Standing(Vec<String>);

impl Standing {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Logs all of `messages`, in place of the earlier ones.
    pub(crate) fn replace(
        &mut self,
        events: &Events,
        level: Level,
        messages: impl IntoIterator<Item = String>,
    ) {
        self.retain(events, |_| false);
        self.0.extend(messages.into_iter().inspect(|message| events.log(level, message)));
    }

    /// The same, if they are others.
    pub(crate) fn update(
        &mut self,
        events: &Events,
        level: Level,
        messages: impl Iterator<Item = String> + Clone,
    ) {
        if !messages.clone().eq(self.0.iter().map(String::as_str)) {
            self.replace(events, level, messages);
        }
    }

    pub(crate) fn retain(&mut self, events: &Events, stands: impl Fn(&str) -> bool) {
        self.0.extract_if(.., |it| !stands(it)).for_each(|it| events.emit(Event::Fixed(it)));
    }
}

pub(crate) struct Frontend {
    pub events: Events,
    /// What the timeline shows of this play's log lines, edits, reloads and faults.
    pub marks: Marks,
    /// The path of the mod whose turn it is.
    pub running_mod: Option<Arc<str>>,
    /// How long mods have stood at breakpoints, in all.
    pub time_held: Duration,
    inbox: Receiver<Envelope>,
    /// The commands that have arrived, and have yet to be carried out.
    queue: VecDeque<Envelope>,
    /// Those that wait for a mod to leave its breakpoint.
    aside: Vec<Envelope>,
    /// Whether every front end has let go.
    is_closed: bool,
    /// When the Lua began that is giving commands, whose jobs are all part of that one.
    script_began: Option<Instant>,
    /// The last one published.
    status: Status,
}

impl Frontend {
    pub(crate) fn new(inbox: Receiver<Envelope>, events: Events) -> Self {
        let (marks, running_mod, time_held, queue, aside, status) = Default::default();
        Self {
            events,
            marks,
            running_mod,
            time_held,
            inbox,
            queue,
            aside,
            is_closed: false,
            script_began: None,
            status,
        }
    }

    /// To wait on. What it gives goes to [`Self::enqueue`].
    pub(crate) fn inbox(&self) -> Receiver<Envelope> {
        self.inbox.clone()
    }

    /// Also takes in all other commands that have arrived.
    pub(crate) fn enqueue(&mut self, envelope: Option<Envelope>) {
        self.queue.extend(envelope);
        self.queue.extend(self.inbox.try_iter());
        match self.inbox.try_recv() {
            Ok(envelope) => self.queue.push_back(envelope),
            Err(error) => self.is_closed |= error == TryRecvError::Disconnected,
        }
    }

    /// The next command, unless the one after leaves it nothing to do.
    pub(crate) fn next_command(&mut self) -> Option<Envelope> {
        let envelope = self.queue.pop_front()?;
        self.enqueue(None);
        if !self.queue.front().is_some_and(|next| next.command.supersedes(&envelope.command)) {
            return Some(envelope);
        }
        match envelope.command {
            AnyCommand::ApplyEdits(_) => (envelope.respond)(Ok(Box::new(()))),
            _ => (envelope.respond)(Ok(Box::new(self.status.clone()))),
        }
        None
    }

    pub(crate) fn is_idle(&self) -> bool {
        self.queue.is_empty()
    }

    pub(crate) fn is_closed(&self) -> bool {
        self.is_closed
    }

    pub(crate) fn close(&mut self) {
        self.is_closed = true;
    }

    pub(crate) fn status(&self) -> &Status {
        &self.status
    }

    /// Sends it, if it is news.
    pub(crate) fn publish(&mut self, status: Status) {
        if status != self.status {
            self.status = status.clone();
            self.events.emit(Event::Status(status.into()));
        }
    }

    /// Notes that Lua begins to give commands. The result goes to [`Self::end_script`].
    pub(crate) fn begin_script(&mut self, began: Instant) -> Option<Instant> {
        let outer = self.script_began;
        self.script_began.get_or_insert(began);
        outer
    }

    pub(crate) fn end_script(&mut self, outer: Option<Instant>) {
        self.script_began = outer;
    }

    /// Answers the questions about the status that are next, and were asked during a long job.
    pub(crate) fn report_progress(&mut self, began: Instant) {
        self.enqueue(None);
        let is_due = |it: &mut Envelope| match it.command {
            AnyCommand::GetStatus(_) => it.sent_at > began + BURST || began.elapsed() > PATIENCE,
            // A client's later requests wait behind this, and one of them may be Stop.
            AnyCommand::AwaitFirstBuild(_) => self.status.generation > 0,
            _ => false,
        };
        while let Some(envelope) = self.queue.pop_front_if(is_due) {
            (envelope.respond)(Ok(Box::new(self.status.clone())));
        }
    }

    /// Whether a long job is to give way to a command that `ends_it`.
    pub(crate) fn is_impatient(&self, began: Instant, ends_it: fn(&AnyCommand) -> bool) -> bool {
        began.elapsed() > PATIENCE
            && (self.is_closed || self.next_to_jump(began, ends_it).is_some())
    }

    /// The place of the first such command that is next, or was sent after a job had begun.
    fn next_to_jump(&self, began: Instant, is_meant: fn(&AnyCommand) -> bool) -> Option<usize> {
        let began = self.script_began.unwrap_or(began);
        let may_jump = |(position, it): (usize, &Envelope)| {
            is_meant(&it.command) && (position == 0 || it.sent_at > began + BURST)
        };
        self.queue.iter().enumerate().position(may_jump)
    }

    /// Has the commands that have arrived wait for the one that is running, while later ones are served.
    /// A question about the status waits for nothing.
    pub(crate) fn set_aside_all(&mut self) {
        self.enqueue(None);
        self.aside.extend(self.queue.drain(..));
        self.queue = self.take_aside(|it| matches!(it, AnyCommand::GetStatus(_))).into();
    }

    pub(crate) fn take_aside(&mut self, is_meant: fn(&AnyCommand) -> bool) -> Vec<Envelope> {
        self.aside.extract_if(.., |it| is_meant(&it.command)).collect()
    }

    /// Gives them their turn again. What was meant for a game that `is_stopped` must not reach the document.
    pub(crate) fn put_back(&mut self, is_stopped: bool) {
        for envelope in std::mem::take(&mut self.aside).into_iter().rev() {
            match is_stopped && envelope.command.has(Rule::OnEntities) {
                true => envelope.refuse(STOPPED_FIRST),
                false => self.queue.push_front(envelope),
            }
        }
    }

    /// Has each Save jump the queue. During play, what is ahead of it goes to the game, up to a Stop.
    pub(crate) fn serve_saves(
        &mut self,
        mut save: impl FnMut(bool) -> Result<DocumentStatus, String>,
    ) {
        self.enqueue(None);
        while self.status.state != State::Editing
            && let Some(next) = self
                .queue
                .iter()
                .position(|it| matches!(it.command, AnyCommand::Save(_) | AnyCommand::Stop(_)))
            && let AnyCommand::Save(Save { overwrite }) = self.queue[next].command
            && let Some(envelope) = self.queue.remove(next)
        {
            let saved = save(overwrite)
                .map(|document| self.publish(Status { document, ..self.status.clone() }));
            (envelope.respond)(saved.map(|()| Box::new(self.status.clone()) as _));
        }
    }

    /// Serves the front ends while the runner does not answer. Fails if they will not wait.
    pub(crate) fn serve_while_stuck(
        &mut self,
        began: Instant,
        is_at_breakpoint: bool,
    ) -> Result<(), SessionError> {
        self.publish(Status { is_at_breakpoint, ..self.status.clone() });
        // A breakpoint may last for minutes, and what the window sends meanwhile must hide no question.
        if is_at_breakpoint {
            let queue = self.queue.make_contiguous();
            queue.sort_by_key(|it| !matches!(it.command, AnyCommand::GetStatus(_)));
        }
        self.report_progress(began);
        let stop = self.next_to_jump(began, |it| matches!(it, AnyCommand::Stop(_)));
        let Some(stop) = stop.filter(|_| self.status.state != State::Editing) else {
            return if self.is_closed { Err(SessionError::Aborted) } else { Ok(()) };
        };
        // What was meant for the game must not reach the document instead.
        let later = self.queue.split_off(stop);
        for envelope in std::mem::take(&mut self.queue) {
            if envelope.command.has(Rule::OnEntities) {
                envelope.refuse(STOPPED_FIRST);
            } else {
                self.queue.push_back(envelope);
            }
        }
        self.queue.extend(later);
        Err(SessionError::Aborted)
    }
}
