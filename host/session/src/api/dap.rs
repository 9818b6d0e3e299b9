//! The way to a client of the Debug Adapter Protocol.

use serde_json::Value as Json;
use std::fmt;
use std::sync::Arc;

/// Its clones are equal, and no others.
#[derive(Clone)]
pub struct DebugClient(Arc<dyn Fn(Json) + Send + Sync>);

impl DebugClient {
    pub(crate) fn new(send: impl Fn(Json) + Send + Sync + 'static) -> Self {
        Self(Arc::new(send))
    }

    pub(crate) fn tell(&self, event: &str, body: &Json) {
        (self.0)(serde_json::json!({"event": event, "body": body}));
    }
}

impl PartialEq for DebugClient {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for DebugClient {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("DebugClient")
    }
}
