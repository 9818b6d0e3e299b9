//! What a game under test reports to, and asks: all of it plain memory.

use crate::project::Project;
use rekindle_model::catalog::Digest;
use rekindle_model::diagnostic::LogLine;
use rekindle_model::extract::Extract;
use rekindle_model::service::Services;
use rekindle_model::value::Value;
use rekindle_world::{Activity, Environment, Monitor, ServiceCall};
use std::any::Any;
use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;

pub(crate) struct TestHost {
    pub activity: Activity,
    pub project: Project,
    pub services: RefCell<Services>,
    pub lines: RefCell<Vec<LogLine>>,
    /// The panic of a service, which must not unwind through the C ABI.
    pub panic: Cell<Option<Box<dyn Any + Send>>>,
}

impl Monitor for TestHost {
    fn activity(&self) -> &Activity {
        &self.activity
    }

    /// The test harness shows what is printed if the test fails.
    fn log(&self, line: LogLine) {
        let tick = line.frame.map(|frame| format!(" at tick {frame}")).unwrap_or_default();
        let entity = line.entity.as_ref().map(|id| format!(" on `{id}`")).unwrap_or_default();
        eprintln!("{}{entity}{tick}: {}", line.level, line.message);
        self.lines.borrow_mut().push(line);
    }

    fn now(&self) -> Duration {
        Duration::ZERO
    }
}

impl Environment for TestHost {
    fn text(&self, digest: Digest) -> Option<Arc<str>> {
        self.project.texts.get(digest)
    }

    fn model(&self, path: &str, extract: Extract, digest: Digest) -> Arc<str> {
        let read = |path: &str| match self
            .project
            .files
            .get(path)
            .and_then(|it| self.text(*it.as_ref().ok()?))
        {
            Some(text) => Ok(text.as_bytes().to_vec()),
            None => std::fs::read(self.project.root.join(path)).map_err(|error| error.to_string()),
        };
        extract.text(path, digest, &read).into()
    }

    fn is_replaying(&self) -> bool {
        false
    }

    fn call_service(&self, call: ServiceCall) -> Result<Value, String> {
        let answer = || self.services.borrow_mut().call(&call.name, &call.request);
        catch_unwind(AssertUnwindSafe(answer)).unwrap_or_else(|panic| {
            self.panic.set(Some(panic));
            Err(format!("the service `{}` panicked", call.name))
        })
    }
}
