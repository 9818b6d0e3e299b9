//! Where a play stands: in time, and in whether it ticks.

use crate::history::Entry;
use rekindle_runner::Fault;
use std::collections::VecDeque;

/// `P` is what is kept of a past tick while that is shown.
pub(crate) struct PlayState<P> {
    time: Time<P>,
    pace: Pace,
}

enum Time<P> {
    /// At the newest tick, with the player's input.
    Live,
    /// At the newest tick, with recorded input.
    Replaying(Replay),
    /// At an earlier tick, and always paused. `waiting` is the replay that the present is in.
    Past { shown: P, waiting: Option<Replay> },
}

#[derive(Debug, PartialEq)]
enum Pace {
    Running,
    Paused,
    Faulted { fault: Fault, was_running: bool },
}

/// What a replay has yet to be given, and the tick that it ends with.
pub(crate) struct Replay {
    pub entries: VecDeque<Entry>,
    pub end: u64,
}

impl<P> PlayState<P> {
    pub(crate) fn new(is_paused: bool) -> Self {
        Self { time: Time::Live, pace: if is_paused { Pace::Paused } else { Pace::Running } }
    }

    pub(crate) fn is_running(&self) -> bool {
        self.pace == Pace::Running
    }

    pub(crate) fn fault(&self) -> Option<&Fault> {
        if let Pace::Faulted { fault, .. } = &self.pace { Some(fault) } else { None }
    }

    pub(crate) fn is_live(&self) -> bool {
        matches!(self.time, Time::Live)
    }

    /// Whether the next tick gets recorded input.
    pub(crate) fn is_replaying(&self) -> bool {
        matches!(self.time, Time::Replaying(_))
    }

    pub(crate) fn past(&self) -> Option<&P> {
        if let Time::Past { shown, .. } = &self.time { Some(shown) } else { None }
    }

    /// The replay that the present is in, even while the past is shown.
    pub(crate) fn replay(&self) -> Option<&Replay> {
        match &self.time {
            Time::Live => None,
            Time::Replaying(replay) => Some(replay),
            Time::Past { waiting, .. } => waiting.as_ref(),
        }
    }

    pub(crate) fn replay_mut(&mut self) -> Option<&mut Replay> {
        match &mut self.time {
            Time::Live => None,
            Time::Replaying(replay) => Some(replay),
            Time::Past { waiting, .. } => waiting.as_mut(),
        }
    }

    /// A fault stays, and the game no longer goes on by itself once that is mended.
    pub(crate) fn pause(&mut self) {
        match &mut self.pace {
            Pace::Faulted { was_running, .. } => *was_running = false,
            pace => *pace = Pace::Paused,
        }
    }

    /// After a fault, this is the retry. The past cannot run: see [`Self::branch`].
    pub(crate) fn resume(&mut self) {
        if self.past().is_none() {
            self.pace = Pace::Running;
        }
    }

    /// A faulted game is always at the present.
    pub(crate) fn stop_at(&mut self, fault: Fault) {
        self.return_to_present();
        let was_running =
            matches!(self.pace, Pace::Running | Pace::Faulted { was_running: true, .. });
        self.pace = Pace::Faulted { fault, was_running };
    }

    /// It goes on as it was before the fault: running or paused.
    pub(crate) fn clear_fault(&mut self) {
        if let Pace::Faulted { was_running, .. } = self.pace {
            self.pace = if was_running { Pace::Running } else { Pace::Paused };
        }
    }

    pub(crate) fn show_past(&mut self, shown: P) {
        let waiting = self.take_replay();
        *self = Self { time: Time::Past { shown, waiting }, pace: Pace::Paused };
    }

    pub(crate) fn return_to_present(&mut self) {
        self.time = self.take_replay().map_or(Time::Live, Time::Replaying);
    }

    /// Makes the tick that is shown the present, with recorded input from there on or else live.
    pub(crate) fn branch(&mut self, replay: Option<Replay>) {
        self.time = replay.map_or(Time::Live, Time::Replaying);
    }

    fn take_replay(&mut self) -> Option<Replay> {
        match std::mem::replace(&mut self.time, Time::Live) {
            Time::Live => None,
            Time::Replaying(replay) => Some(replay),
            Time::Past { waiting, .. } => waiting,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use rekindle_model::testing::seeded;
    use rekindle_runner::FaultKind;

    fn fault(frame: u64) -> Fault {
        let (message, behaviour, entity, file, line, source) = Default::default();
        Fault { kind: FaultKind::Panic, message, behaviour, entity, file, line, source, frame }
    }

    fn replay(end: u64) -> Option<Replay> {
        Some(Replay { entries: VecDeque::new(), end })
    }

    #[test]
    fn a_fix_takes_the_game_on_as_it_was_before_the_fault() {
        for is_paused in [false, true] {
            let mut state = PlayState::<()>::new(is_paused);
            state.stop_at(fault(1));
            state.stop_at(fault(2));
            assert_eq!((state.is_running(), state.fault()), (false, Some(&fault(2))));
            state.clear_fault();
            assert_eq!((state.is_running(), state.fault()), (!is_paused, None));
        }
    }

    #[test]
    fn a_pause_at_a_fault_outlasts_the_fix_and_a_resume_retries() {
        let mut state = PlayState::<()>::new(false);
        state.stop_at(fault(1));
        state.pause();
        assert!(state.fault().is_some());
        state.clear_fault();
        assert!(!state.is_running());
        state.stop_at(fault(2));
        state.resume();
        assert!(state.is_running() && state.fault().is_none());
    }

    #[test]
    fn a_replay_waits_while_the_past_is_shown_and_a_branch_replaces_it() {
        let mut state = PlayState::new(false);
        state.branch(replay(90));
        state.show_past(10);
        state.show_past(20);
        assert_eq!((state.past(), state.is_replaying()), (Some(&20), false));
        state.return_to_present();
        assert_eq!((state.is_replaying(), state.replay().map(|it| it.end)), (true, Some(90)));
        state.show_past(5);
        state.branch(None);
        assert!(state.is_live() && state.replay().is_none());
    }

    proptest! {
        #![proptest_config(seeded(300))]
        #[test]
        fn no_sequence_runs_the_past_or_loses_a_replay(steps in prop::collection::vec(0..8u64, 0..40)) {
            let (mut state, mut end) = (PlayState::new(false), None);
            for (step, number) in steps.into_iter().zip(1..) {
                match step {
                    0 => state.pause(),
                    1 => state.resume(),
                    2 => state.stop_at(fault(number)),
                    3 => state.clear_fault(),
                    4 => state.show_past(number),
                    5 => state.return_to_present(),
                    _ => {
                        end = (step == 6).then_some(number);
                        state.branch(end.and_then(replay));
                    }
                }
                let times = [state.is_live(), state.is_replaying(), state.past().is_some()];
                prop_assert_eq!(times.iter().filter(|it| **it).count(), 1);
                prop_assert!(state.past().is_none() || state.pace == Pace::Paused);
                prop_assert_eq!(state.replay().map(|it| it.end), end);
            }
        }
    }
}
