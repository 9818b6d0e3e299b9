//! A session, as the picture, the controls and the speaker see it.

use crate::host::{Phase, Shown, Standing};
use crate::sound::Speaker;
use rekindle_model::snapshot::Snapshot;
use rekindle_session::{Event, State, Status, View};
use std::time::{Duration, Instant};

impl Shown for View {
    fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    fn pace(&self) -> Option<(Instant, Duration)> {
        self.pace
    }
}

impl From<&Status> for Standing {
    fn from(status: &Status) -> Self {
        let phase = match status.state {
            State::Editing => Phase::NoGame,
            State::Paused => Phase::Paused,
            State::Playing => Phase::Running,
        };
        Self { phase, runner: status.runner_pid }
    }
}

pub(super) fn sound_out(speaker: &mut Speaker, event: &Event) {
    match event {
        Event::Sound(cue) => speaker.play(cue.clone()),
        Event::View(view) => speaker.follow(|it| it.loops.clone_from(&view.snapshot.overlay.loops)),
        Event::Status(status) => speaker.follow(|it| {
            let is_replaying = status.span.is_replaying;
            it.phase = if is_replaying { Phase::Paused } else { Standing::from(&**status).phase };
            (it.assets_revision, it.root) = (status.assets_revision, status.root.clone());
        }),
        _ => {}
    }
}
