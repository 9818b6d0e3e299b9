//! Commands, replies and events as JSON: for the control protocol, and for Lua.

mod methods;
mod results;

pub(crate) use methods::parse;
pub use results::world_to_json;
pub(crate) use results::{notification, reply};

/// A JSON-RPC error: its code and message.
pub(crate) type Error = (i32, String);

pub(crate) const PARSE_ERROR: i32 = -32700;
pub(crate) const INVALID_REQUEST: i32 = -32600;
const METHOD_NOT_FOUND: i32 = -32601;
const INVALID_PARAMS: i32 = -32602;
pub(crate) const REFUSED: i32 = -32000;
