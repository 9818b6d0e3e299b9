//! `rekindle test`

use super::opening::{built, options_for};
use anyhow::{Context, Result, ensure};
use clap::Args;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};
use rekindle_player::client::Client;
use rekindle_player::terminal::{self, counted};
use rekindle_session::command;
use std::io::Write;
use std::path::PathBuf;
use std::time::Instant;

#[derive(Args)]
pub(super) struct TestArgs {
    /// The project's folder
    #[arg(default_value = ".")]
    project: PathBuf,
    /// Replay only the recordings whose paths hold this text
    #[arg(long, value_name = "TEXT")]
    only: Option<String>,
    /// Accept what differs: the recordings then expect it
    #[arg(long)]
    bless: bool,
    /// Play the recorded input on today's scenes, prefabs and assets, not on the recordings' copies
    #[arg(long)]
    current_scenes: bool,
    /// Write a JUnit report
    #[arg(long, value_name = "FILE.xml")]
    junit: Option<PathBuf>,
}

pub(super) fn test(arguments: &TestArgs) -> Result<()> {
    let options = options_for(&arguments.project)?;
    let project = options.project.clone();
    let mut paths: Vec<String> = project.recordings().map(|path| project.display(&path)).collect();
    ensure!(
        !paths.is_empty(),
        "there is nothing in recordings/: play in the editor, and press Save as recording"
    );
    paths.retain(|path| arguments.only.as_ref().is_none_or(|text| path.contains(text)));
    ensure!(
        !paths.is_empty(),
        "no recording's path holds {:?}",
        arguments.only.as_deref().unwrap_or_default()
    );
    let client = built(Client::open(options, terminal::reporter())?)?;

    let (mut suite, mut out) = (TestSuite::new(project.name()), std::io::stdout());
    for path in &paths {
        let began = Instant::now();
        let (failure, message) = match client.call(command::TestRecording {
            path: path.clone(),
            bless: arguments.bless,
            current_scenes: arguments.current_scenes,
        }) {
            Ok(verdict) => {
                (verdict.failed_at().map(|_| NonSuccessKind::Failure), format!("{path}: {verdict}"))
            }
            Err(reason) => (Some(NonSuccessKind::Error), reason),
        };
        writeln!(out, "{} {message}", if failure.is_some() { "FAILED" } else { "ok" })?;
        let mut status = failure.map_or(TestCaseStatus::success(), TestCaseStatus::non_success);
        status.set_message(message);
        let mut case = TestCase::new(path, status);
        case.set_time(began.elapsed());
        suite.add_test_case(case);
    }

    let failed = suite.failures + suite.errors;
    if let Some(path) = &arguments.junit {
        let mut report = Report::new("rekindle test");
        let text = report.add_test_suite(suite).to_string()?;
        path.parent()
            .map_or(Ok(()), std::fs::create_dir_all)
            .and_then(|()| std::fs::write(path, text))
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    ensure!(
        failed == 0,
        "{failed} of {} failed. To look at one: rekindle PROJECT --recording FILE{}. To accept a change: --bless",
        counted(paths.len(), "recording"),
        if arguments.current_scenes { " --current-scenes" } else { "" }
    );
    Ok(())
}
