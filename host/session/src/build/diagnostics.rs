//! Reads what rustc and cargo complain of.

use super::process::Output;
use super::sources::Sources;
use crate::project::SDK_FOLDER;
use cargo_metadata::diagnostic::{self as rustc, DiagnosticLevel, DiagnosticSpan};
use cargo_metadata::{Message, PackageId};
use rekindle_model::diagnostic::{Diagnostic, Level};
use rekindle_runner::SourceFiles;
use std::path::PathBuf;

/// Errors first. After a failure there is at least one.
pub(super) fn read(output: &Output, sources: &Sources) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    for message in output.messages() {
        if let Message::CompilerMessage(message) = message
            && let Some(diagnostic) = from_rustc(message.message, sources)
            && !diagnostics.contains(&diagnostic)
        {
            diagnostics.push(diagnostic);
        }
    }
    if !output.is_success && diagnostics.iter().all(|it| it.level != Level::Error) {
        diagnostics.push(from_cargo(&output.stderr, sources));
    }
    diagnostics.iter_mut().for_each(advise);
    diagnostics.sort_by_key(|diagnostic| std::cmp::Reverse(diagnostic.level));
    diagnostics
}

/// The warnings of every package but this one.
pub(super) fn of_others(
    output: &Output,
    package: &PackageId,
    sources: &Sources,
) -> Vec<Diagnostic> {
    let of_another = |message| match message {
        Message::CompilerMessage(it) if it.package_id != *package => {
            from_rustc(it.message, sources)
        }
        _ => None,
    };
    output.messages().filter_map(of_another).collect()
}

/// What rustc said when it ran without cargo, each with its code. Its summaries are left out.
pub(super) fn of_rustc(output: &Output, sources: &Sources) -> Vec<(String, Diagnostic)> {
    let said = output.stderr.lines().filter_map(|line| serde_json::from_str(line).ok());
    let mut diagnostics = Vec::new();
    for message in said.filter(|it: &rustc::Diagnostic| !it.spans.is_empty()) {
        let code = message.code.as_ref().map(|it| it.code.clone()).unwrap_or_default();
        let coded = from_rustc(message, sources).map(|diagnostic| (code, diagnostic));
        diagnostics.extend(coded.filter(|it| !diagnostics.contains(it)));
    }
    diagnostics.sort_by_key(|(_, diagnostic)| std::cmp::Reverse(diagnostic.level));
    diagnostics
}

/// These are the usual ends of a first build, and neither rustc nor cargo knows the remedy.
fn advise(diagnostic: &mut Diagnostic) {
    let Diagnostic { message, rendered, .. } = diagnostic;
    let is_unread_sdk = |line: &str| line.contains("failed to read `") && line.contains(SDK_FOLDER);
    let advice = if message.starts_with("linker `") && message.ends_with("not found") {
        "Rust needs a C linker. On Debian or Ubuntu, install build-essential; on Fedora, gcc; on \
         macOS, run `xcode-select --install`; on Windows, install Visual Studio's C++ tools"
    } else if rendered.lines().any(is_unread_sdk) {
        "`rekindle upgrade` restores the project's copy of the SDK"
    } else {
        return;
    };
    *message += &format!(": {advice}");
    *rendered += &format!("\n  = help: {advice}");
}

/// The files whose repair or appearance may mend a failed build.
pub(super) fn blamed_files(diagnostics: &[Diagnostic]) -> impl Iterator<Item = PathBuf> {
    diagnostics.iter().flat_map(|diagnostic| {
        let unread = diagnostic.message.strip_prefix("couldn't read `");
        let unread = unread.and_then(|rest| rest.split('`').next());
        unread.into_iter().chain(diagnostic.file.as_deref()).map(PathBuf::from)
    })
}

fn from_rustc(diagnostic: rustc::Diagnostic, sources: &Sources) -> Option<Diagnostic> {
    let level = match diagnostic.level {
        DiagnosticLevel::Error | DiagnosticLevel::Ice => Level::Error,
        DiagnosticLevel::Warning => Level::Warning,
        _ => return None,
    };
    let primary = diagnostic.spans.iter().find(|span| span.is_primary);
    // Inside a macro, the place to fix is where the user called it.
    let mut outwards = std::iter::successors(primary, |span: &&DiagnosticSpan| {
        span.expansion.as_ref().map(|expansion| &expansion.span)
    });
    let span = outwards.find(|span| sources.is_users(&span.file_name)).or(primary);
    Some(Diagnostic {
        level,
        file: span.map(|span| sources.display(&span.file_name)),
        line: span.map(|span| span.line_start as u32),
        column: span.map(|span| span.column_start as u32),
        rendered: diagnostic.rendered.as_deref().unwrap_or(&diagnostic.message).trim_end().into(),
        message: diagnostic.message,
    })
}

fn from_cargo(stderr: &str, sources: &Sources) -> Diagnostic {
    let after =
        |prefix: &str| stderr.lines().find_map(|line| line.trim_start().strip_prefix(prefix));
    let place = after("--> ").and_then(|place| {
        let (rest, column) = place.rsplit_once(':')?;
        let (file, line) = rest.rsplit_once(':')?;
        Some((sources.display(file), line.parse().ok()?, column.parse().ok()?))
    });
    let message = after("error: ").unwrap_or("cargo failed");
    let mut diagnostic = Diagnostic::error(message);
    if !stderr.trim().is_empty() {
        stderr.trim_end().clone_into(&mut diagnostic.rendered);
    }
    if let Some((file, line, column)) = place {
        (diagnostic.file, diagnostic.line, diagnostic.column) =
            (Some(file), Some(line), Some(column));
    }
    diagnostic
}
