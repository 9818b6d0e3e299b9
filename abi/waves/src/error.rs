use std::fmt;

/// A line and a column, both from 1. Columns count characters.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Place {
    pub line: u32,
    pub column: u32,
}

impl Place {
    pub(crate) fn error(self, cause: impl Into<String>) -> Error {
        Error { place: self, cause: cause.into() }
    }
}

/// What is wrong with a script, and where.
#[derive(Debug, PartialEq)]
pub(crate) struct Error {
    pub place: Place,
    pub cause: String,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", self.place.line, self.place.column, self.cause)
    }
}
