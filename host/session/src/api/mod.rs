//! What a front end says to a session, and what it hears.

pub mod command;
pub(crate) mod dap;
pub(crate) mod error;
pub(crate) mod event;
pub(crate) mod explanation;
pub(crate) mod json;
pub(crate) mod options;
pub(crate) mod params;
pub(crate) mod reply;
pub(crate) mod table;
pub(crate) mod timeline;
