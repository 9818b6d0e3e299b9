//! Reads a request's parameters from JSON.

use serde::de::DeserializeOwned;
use serde_json::{Map, Value as Json};
use std::fmt;

/// Why a request is no command.
#[derive(Debug, PartialEq)]
pub(crate) enum ParseError {
    UnknownMethod(String),
    InvalidParams(String),
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownMethod(method) => write!(f, "there is no method `{method}`"),
            Self::InvalidParams(cause) => f.write_str(cause),
        }
    }
}

/// The parameters that have not been read yet.
pub(crate) struct Params(Map<String, Json>);

impl Params {
    pub(crate) fn new(params: Json) -> Result<Self, ParseError> {
        match params {
            Json::Object(named) => Ok(Self(named)),
            Json::Array(none) if none.is_empty() => Ok(Self(Map::new())),
            _ => Err(ParseError::InvalidParams("`params` must be an object".into())),
        }
    }

    /// Without a `default`, it is required.
    pub(crate) fn take<T: DeserializeOwned>(
        &mut self,
        name: &str,
        default: Option<T>,
    ) -> Result<T, ParseError> {
        let read = match self.0.remove(name) {
            Some(given) => {
                serde_json::from_value(given).map_err(|error| format!("`{name}`: {error}"))
            }
            None => default.ok_or_else(|| format!("`{name}` is missing")),
        };
        read.map_err(ParseError::InvalidParams)
    }

    pub(crate) fn finish(self, method: &str) -> Result<(), ParseError> {
        self.0.keys().next().map_or(Ok(()), |extra| {
            Err(ParseError::InvalidParams(format!("`{method}` has no parameter `{extra}`")))
        })
    }
}
