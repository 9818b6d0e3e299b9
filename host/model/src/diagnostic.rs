//! Messages for the user: log lines, and complaints about a place in a file.

use serde::{Deserialize, Serialize};
use std::fmt;

/// How much a message matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Debug,
    Info,
    Warning,
    Error,
}

/// A message from the compiler, the loader or the scene reader.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Diagnostic {
    /// A warning or an error.
    pub level: Level,
    /// The cause, on one line.
    pub message: String,
    /// Relative to the project if it is inside it.
    pub file: Option<String>,
    /// From 1.
    pub line: Option<u32>,
    /// From 1.
    pub column: Option<u32>,
    /// All of it, as a terminal would show it.
    pub rendered: String,
}

/// A line for the console.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LogLine {
    /// How much it matters.
    pub level: Level,
    /// The text.
    pub message: String,
    /// The id of the entity whose behaviour wrote it.
    pub entity: Option<String>,
    /// The tick that it was written in, during play.
    pub frame: Option<u64>,
}

impl LogLine {
    /// One that is about no entity and no tick.
    pub fn new(level: Level, message: impl Into<String>) -> Self {
        Self { level, message: message.into(), entity: None, frame: None }
    }
}

impl Diagnostic {
    /// An error about no place in particular.
    pub fn error(message: impl Into<String>) -> Self {
        Self::new(Level::Error, message.into(), None, None)
    }

    pub fn new(level: Level, message: String, file: Option<&str>, line: Option<u32>) -> Self {
        let rendered = match (file, line) {
            (Some(file), Some(line)) => format!("{level}: {file}:{line}: {message}"),
            (Some(file), None) => format!("{level}: {file}: {message}"),
            (None, _) => format!("{level}: {message}"),
        };
        Self { level, message, file: file.map(str::to_owned), line, column: None, rendered }
    }

    pub fn error_in(file: &str, line: Option<u32>, message: impl Into<String>) -> Self {
        Self::new(Level::Error, message.into(), Some(file), line)
    }

    /// The place and the cause, without the level.
    pub fn summary(&self) -> &str {
        let prefix = format!("{}: ", self.level);
        self.rendered.strip_prefix(&prefix).unwrap_or(&self.rendered)
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Debug => "debug",
            Self::Info => "info",
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.summary())
    }
}

impl std::error::Error for Diagnostic {}

/// The line, from 1, that the byte at `offset` is on.
pub fn line_at(text: &[u8], offset: usize) -> u32 {
    1 + text.iter().take(offset).filter(|&&byte| byte == b'\n').count() as u32
}

/// The message for a name that `owner` does not have.
pub fn not_among<'a>(owner: &str, name: &str, known: impl Iterator<Item = &'a str>) -> String {
    let likeness = |known: &str| strsim::jaro(&known.to_lowercase(), &name.to_lowercase());
    match known.map(|known| (likeness(known), known)).max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((likeness, nearest)) if likeness > 0.8 && nearest != name => {
            format!("{owner} has no `{name}`; did you mean `{nearest}`?")
        }
        _ => format!("{owner} has no `{name}`"),
    }
}

/// The first `most` characters, and a sign if there were more.
pub fn shortened(text: &str, most: usize) -> String {
    text.char_indices().nth(most).map_or(text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}
