//! The builder's thread: decides when to build.

use super::events::{BuildEvent, BuildRequest, BuilderSetup};
use super::files::Files;
use super::inputs::{Contents, is_rust};
use super::pipeline::{Pipeline, Wish};
use crate::project::FileStamp;
use crossbeam_channel::{Receiver, Sender, select};
use std::time::{Duration, Instant, SystemTime};

/// Long enough for a text editor to truncate a file and then write it.
const SETTLE: Duration = Duration::from_millis(8);
/// A source that is caught half written costs only a build that is cancelled at once.
const SETTLE_SOURCE: Duration = Duration::from_millis(1);
/// A linker takes longer over a library.
const SETTLE_LIBRARY: Duration = Duration::from_millis(100);
const POLL: Duration = Duration::from_millis(400);

pub(super) struct Worker {
    pipeline: Pipeline,
    is_held: bool,
    users_artifacts: Option<Vec<FileStamp>>,
}

impl Worker {
    pub(super) fn new(setup: BuilderSetup, events: Sender<BuildEvent>) -> Self {
        Self { pipeline: Pipeline::new(setup, events), is_held: false, users_artifacts: None }
    }

    pub(super) fn run(mut self, requests: &Receiver<BuildRequest>) {
        self.pipeline.begin(Wish::Quickest);
        let mut look_at = Instant::now() + POLL;
        loop {
            select! {
                recv(requests) -> request => match request.unwrap_or(BuildRequest::Quit) {
                    BuildRequest::Build => self.pipeline.begin(Wish::Quickest),
                    BuildRequest::BuildInFull(why) => self.pipeline.begin(Wish::InFull(why)),
                    BuildRequest::Check => {
                        self.look(Files::scan);
                        self.pipeline.files.emit(BuildEvent::Checked);
                    }
                    BuildRequest::SetAutomatic(automatic) => self.pipeline.files.automatic = Some(automatic),
                    BuildRequest::Hold(is_held) => (self.is_held, look_at) = (is_held, Instant::now()),
                    BuildRequest::SetDebug(is_debug) => self.pipeline.set_debug(is_debug),
                    BuildRequest::Quit => return,
                },
                recv(self.pipeline.files.watch.events) -> event => {
                    let paths = self.pipeline.files.hear(event.ok());
                    // A library is left until it is quiet; a busy log file must delay nothing.
                    look_at = match self.pipeline.files.prebuilt() {
                        Some(library) if paths.contains(&library) => Instant::now() + SETTLE_LIBRARY,
                        Some(_) => look_at,
                        None if paths.iter().any(|it| is_rust(it)) => look_at.min(Instant::now() + SETTLE_SOURCE),
                        None => look_at.min(Instant::now() + SETTLE),
                    };
                },
                recv(self.pipeline.output()) -> output => {
                    self.pipeline.advance(output.unwrap_or_default());
                    if self.users_artifacts.is_none() {
                        self.user_has_built();
                    }
                },
                default(look_at.saturating_duration_since(Instant::now())) => {
                    self.look(|files| files.scan_saved().unwrap_or_else(|| files.scan()));
                    look_at = Instant::now() + POLL;
                },
            }
        }
    }

    /// Starts, restarts or stops a build, as the files now call for.
    fn look(&mut self, scan: fn(&mut Files) -> Contents) {
        if !self.pipeline.files.setup.watches || self.is_held {
            return;
        }
        let (began, now) = (SystemTime::now(), scan(&mut self.pipeline.files));
        let (has_built, files) = (self.user_has_built(), &self.pipeline.files);
        // Without a layout there is no telling where the user's own build would show.
        if has_built || files.is_automatic() || files.layout().is_none() {
            self.pipeline.follow(now, began);
        }
    }

    fn user_has_built(&mut self) -> bool {
        let Some(layout) = self.pipeline.files.layout() else { return false };
        let stamps: Vec<_> =
            layout.users_artifacts().iter().filter_map(|it| FileStamp::of(it)).collect();
        let before = self.users_artifacts.replace(stamps.clone());
        before.is_some_and(|before| stamps.iter().any(|stamp| !before.contains(stamp)))
    }
}
