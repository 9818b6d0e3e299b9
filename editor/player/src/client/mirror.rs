//! What a session has said so far.

use rekindle_model::diagnostic::{Diagnostic, Level, LogLine};
use rekindle_model::presentation::{Delivered, Traffic};
use rekindle_model::schema::MigrationKind;
use rekindle_session::{Event, Explanation, State, Status, Timeline, View};
use std::collections::{HashSet, VecDeque};
use std::sync::Arc;

const MAX_CONSOLE_LINES: usize = 5000;
const MAX_TRAFFIC_LINES: usize = 2000;

#[derive(Default)]
pub struct SessionMirror {
    pub status: Status,
    pub view: Arc<View>,
    pub timeline: Arc<Timeline>,
    /// What the newest build complained of.
    pub diagnostics: Vec<Diagnostic>,
    pub console: VecDeque<Arc<ConsoleLine>>,
    pub clears_console_at_play: bool,
    /// The change of a watched field that has last paused the game, until a front end takes it.
    pub changed: Option<Explanation>,
    /// The messages of the last play, oldest first.
    pub traffic: VecDeque<Arc<TrafficLine>>,
    /// The entities that the last arrangement added.
    pub(super) created: Option<Vec<String>>,
    /// Why the last command was refused.
    pub(super) refusal: Option<String>,
    /// What has been said of damaged assets since any asset last changed.
    pub(super) reported: HashSet<String>,
}

/// A log line, and how often it has come in a row.
#[derive(Clone)]
pub struct ConsoleLine {
    pub line: LogLine,
    pub count: u64,
    is_fault: bool,
}

/// A line of the Messages panel.
pub struct TrafficLine {
    pub frame: u64,
    /// A message, or else how many of that tick were left out.
    pub message: Result<Delivered, usize>,
}

impl SessionMirror {
    pub(super) fn hear(&mut self, event: Event) {
        match event {
            Event::Status(status) => {
                if status.assets_revision != self.status.assets_revision {
                    self.reported.clear();
                }
                if self.status.state == State::Editing && status.state != State::Editing {
                    self.traffic.clear();
                }
                self.status = *status;
            }
            Event::View(view) => self.view = Arc::new(view),
            Event::PlayBegins if self.clears_console_at_play => self.console.clear(),
            Event::Fixed(message) => self.withdraw(&message),
            Event::Reloaded(reloaded) => {
                // If the new code has them too, they come again.
                self.console.retain(|it| !it.is_fault);
                self.say(Level::Info, reloaded.to_string());
                // Orphans have had a warning of their own.
                let others =
                    reloaded.migrations.iter().filter(|it| it.kind != MigrationKind::Orphaned);
                others.for_each(|it| self.say(Level::Debug, it.message.clone()));
                self.diagnostics = reloaded.warnings;
            }
            Event::BuildFailed(diagnostics) | Event::Warnings(diagnostics) => {
                self.diagnostics = diagnostics
            }
            Event::Fault(fault) => {
                let line = LogLine::new(Level::Error, fault.to_string());
                self.add(LogLine { entity: fault.entity, ..line }, true);
            }
            Event::Changed(explanation) => {
                self.say(Level::Info, format!("Paused, as {explanation}"));
                self.changed = Some(*explanation);
            }
            Event::Quit(frame) => {
                self.say(Level::Info, format!("The game has quit, in tick {frame}"))
            }
            Event::Log(line) => self.add(line, false),
            Event::Traffic(Traffic { frame, messages, more }) => {
                let lines = messages.into_iter().map(Ok).chain((more > 0).then_some(Err(more)));
                self.traffic.extend(lines.map(|message| Arc::new(TrafficLine { frame, message })));
                self.traffic.drain(..self.traffic.len().saturating_sub(MAX_TRAFFIC_LINES));
            }
            Event::Timeline(timeline) => self.timeline = timeline,
            Event::Sound(_) | Event::PlayBegins => {}
        }
    }

    pub fn say(&mut self, level: Level, message: String) {
        self.add(LogLine::new(level, message), false);
    }

    pub(super) fn withdraw(&mut self, message: &str) {
        self.reported.remove(message);
        self.console.retain(|it| it.line.message != message);
    }

    fn add(&mut self, line: LogLine, is_fault: bool) {
        let is_same = |it: &LogLine| {
            (it.level, &it.message, &it.entity) == (line.level, &line.message, &line.entity)
        };
        if let Some(last) = self.console.back_mut().filter(|it| is_same(&it.line)) {
            *last = Arc::new(ConsoleLine { count: last.count + 1, line, is_fault });
            return;
        }
        if self.console.len() == MAX_CONSOLE_LINES {
            self.console.pop_front();
        }
        self.console.push_back(Arc::new(ConsoleLine { line, count: 1, is_fault }));
    }
}
