//! Shows a session's events on stderr.

use rekindle_model::diagnostic::LogLine;
use rekindle_model::diagnostic::{Diagnostic, Level};
use rekindle_session::{BuildState, Event};
use std::collections::VecDeque;
use std::fmt::Display;
use std::io::Write;
use std::process::ExitCode;
use std::sync::{Mutex, PoisonError};

/// Enough for a fault, the place of its recording, and the error that follows.
const KEPT_LINES: usize = 3;

static LAST_LINES: Mutex<VecDeque<String>> = Mutex::new(VecDeque::new());

/// Unlike `eprintln!`, it does not panic if nobody reads.
pub fn say(line: impl Display) {
    let line = format!("{line}\n");
    let _ = std::io::stderr().write_all(line.as_bytes());
    let mut last = LAST_LINES.lock().unwrap_or_else(PoisonError::into_inner);
    last.push_back(line);
    if last.len() > KEPT_LINES {
        last.pop_front();
    }
}

/// The end of a `main`.
pub fn conclude(outcome: anyhow::Result<()>) -> ExitCode {
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    say(format_args!("error: {error:#}"));
    let last: String =
        LAST_LINES.lock().unwrap_or_else(PoisonError::into_inner).drain(..).collect();
    rekindle_runner::os::alert_if_unheard("The game cannot go on", &last);
    ExitCode::FAILURE
}

/// Says only what a player of the game would want to know.
pub fn quiet_reporter() -> impl Fn(&Event) + Send + Sync {
    let report = reporter();
    move |event| match event {
        Event::Status(_) => {}
        Event::Reloaded(reloaded) if reloaded.generation == 1 => {}
        event => report(event),
    }
}

pub fn reporter() -> impl Fn(&Event) + Send + Sync {
    let last_build: Mutex<Option<BuildState>> = Mutex::default();
    move |event| match event {
        Event::Status(status) => {
            let mut last = last_build.lock().unwrap_or_else(PoisonError::into_inner);
            let is_news = last.replace(status.build.clone()).as_ref() != Some(&status.build);
            match &status.build {
                BuildState::Building(progress) if is_news && progress.total == 0 => {
                    say("Building…")
                }
                BuildState::Building(it) if is_news && it.done < it.total => {
                    say(format_args!("  compiled {} ({}/{})", it.package, it.done, it.total));
                }
                _ => {}
            }
        }
        Event::Reloaded(reloaded) => {
            say_all(&reloaded.warnings);
            say(reloaded);
            reloaded.migrations.iter().for_each(|it| say(format_args!("  {}", it.message)));
        }
        Event::BuildFailed(diagnostics) | Event::Warnings(diagnostics) => say_all(diagnostics),
        Event::Fault(fault) => say(format_args!("fault: {fault}")),
        Event::Log(line) => say_log(line),
        Event::Changed(explanation) => say(format_args!("paused, as {explanation}")),
        Event::Quit(_)
        | Event::PlayBegins
        | Event::Fixed(_)
        | Event::View(_)
        | Event::Sound(_)
        | Event::Traffic(_)
        | Event::Timeline(_) => {}
    }
}

pub fn say_all(diagnostics: &[Diagnostic]) {
    diagnostics.iter().for_each(|diagnostic| say(&diagnostic.rendered));
}

fn say_log(LogLine { level, message, entity, frame }: &LogLine) {
    let origin = entity.as_ref().zip(*frame).map(|(entity, frame)| format!("[{frame} {entity}] "));
    let level = if *level == Level::Info { String::new() } else { format!("{level}: ") };
    say(format_args!("{}{level}{message}", origin.unwrap_or_default()));
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
