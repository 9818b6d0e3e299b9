//! One turn of a coroutine: its `async fn` is made, polled once and dropped.

use super::journal::{Done, Journal, Kept, Key, Kind, Pending};
use super::placing::{Edit, Placed, Search, Verdict};
use super::{RoutineClass, classes};
use crate::export::{borrow, fault_at, lend};
use crate::field::Reader;
use crate::field::encode;
use crate::{Ctx, Field};
use rekindle_abi::{RkStr, RkWait};
use std::any::Any;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::pin::{Pin, pin};
use std::task::{Context, Poll, Waker};

const MAX_JOURNAL_STEPS: usize = 4096;
const MAX_STEPS_PER_TURN: u32 = 100_000;

thread_local! {
    static TURN: RefCell<Option<Turn>> = const { RefCell::new(None) };
}

/// A task, as the host keeps it.
pub(crate) struct Stored<'a> {
    pub id: u64,
    pub routine: &'a [u8],
    pub arguments: &'a [u8],
    pub journal: &'a [u8],
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mode {
    Live,
    /// No step acts, and the journal is fitted to the code.
    Dry,
}

pub(super) struct Turn {
    pub task: u64,
    pub mode: Mode,
    /// When it is next due.
    pub until: f64,
    /// The topics that it waits for.
    pub topics: Vec<&'static str>,
    /// The labels of the open scopes.
    pub scopes: Vec<String>,
    /// What each branch waits for, in words.
    pub waits: Vec<String>,
    /// How many messages of each topic it has taken in this turn.
    pub heard: BTreeMap<&'static str, u32>,
    class: &'static RoutineClass,
    /// What a dry run fits the journal to.
    edit: Option<Edit>,
    /// From the routine's own down to the one being polled.
    levels: Vec<Level>,
    steps: u32,
    needs_another_pass: bool,
    /// Why it cannot go on with this code.
    obstacle: Option<String>,
}

struct Level {
    journal: Journal,
    /// How many of the journal's steps have been passed.
    cursor: usize,
    search: Option<Search>,
    /// Whether a step has ended this level's part in the turn.
    is_suspended: bool,
}

#[inline]
pub(super) fn with_turn<R>(work: impl FnOnce(&mut Turn) -> R) -> R {
    const OUTSIDE: &str = "a step of `Co` must be awaited by the routine that was given that `Co`";
    TURN.with_borrow_mut(|turn| work(turn.as_mut().expect(OUTSIDE)))
}

/// Whether the code that is running has run before, so that what it logs has been seen.
pub(crate) fn is_retracing() -> bool {
    let is_past = |level: &Level| {
        level.search.is_some()
            || level.cursor < level.journal.done.len()
            || level.journal.pending.is_some()
    };
    let innermost =
        |turn: &RefCell<Option<Turn>>| turn.borrow().as_ref()?.levels.last().map(is_past);
    TURN.try_with(innermost).ok().flatten().unwrap_or(false)
}

pub(crate) fn resume(script: &mut dyn Any, ctx: &mut Ctx, task: &Stored<'_>, mode: Mode) {
    let name = String::from_utf8_lossy(task.routine);
    let Some(class) = classes((*script).type_id(), &name).next() else {
        let reason =
            format!("there is no such routine; after a rename, add `#[routine(was = \"{name}\")]`");
        return ctx.link().halt(task.id, &reason);
    };
    let arguments: Kept = Reader::decode(task.arguments).unwrap_or_default();
    let (mut journal, sites): (Journal, Vec<u32>) =
        Reader::decode(task.journal).unwrap_or_default();
    let edit = (mode == Mode::Dry).then(|| Edit { old: sites.into(), new: class.sites });
    let (turn, has_ended) = lend(script, ctx, || {
        loop {
            TURN.set(Some(Turn::new(task.id, class, edit.clone())));
            let has_ended = (class.make)(&arguments)
                .map(|mut body| poll(&mut journal, body.as_mut()).is_some());
            if let Some(turn) =
                TURN.take().filter(|it| !it.needs_another_pass || it.obstacle.is_some())
            {
                break (turn, has_ended);
            }
        }
    });
    match (turn.obstacle, has_ended) {
        (_, None) => ctx.link().halt(task.id, "its arguments no longer suit its parameters"),
        (Some(reason), _) => ctx.link().halt(task.id, &reason),
        (None, Some(true)) => ctx.link().end(task.id),
        (None, Some(false)) => {
            let description = turn.waits.join(" or ");
            let wait = RkWait {
                until: turn.until,
                hears_messages: !turn.topics.is_empty(),
                description: RkStr::text(&description),
            };
            ctx.link().suspend(task.id, &encode(&(journal, class.sites.to_vec())), wait);
            turn.topics.iter().for_each(|topic| ctx.link().listen(task.id, topic));
        }
    }
}

/// Runs a stretch of code against its journal, as far as it goes. A dry run never ends it.
#[inline]
pub(super) fn poll<R>(
    journal: &mut Journal,
    body: Pin<&mut (impl Future<Output = R> + ?Sized)>,
) -> Option<R> {
    with_turn(|turn| turn.open(std::mem::take(journal)));
    let polled = body.poll(&mut Context::from_waker(Waker::noop()));
    let mode;
    (*journal, mode) = with_turn(|turn| (turn.close(polled.is_pending()), turn.mode));
    match polled {
        Poll::Ready(result) if mode == Mode::Live => Some(result),
        _ => None,
    }
}

/// A step that has been reached and has not finished.
pub(super) struct Attempt {
    pending: Pending,
    /// Whether it was first reached in this turn.
    pub is_new: bool,
}

impl Attempt {
    /// The time on its clock at which it was reached.
    pub(super) fn since(&self) -> f64 {
        self.pending.since
    }

    pub(super) fn kind(&self) -> Kind {
        self.pending.key.kind
    }

    /// Runs one of the stretches of code inside it.
    #[inline]
    pub(super) fn branch<R>(&mut self, index: usize, body: impl Future<Output = R>) -> Option<R> {
        let branches = &mut self.pending.branches;
        branches.resize_with(branches.len().max(index + 1), Journal::default);
        poll(&mut branches[index], pin!(body))
    }

    /// Forgets what its branches have done.
    pub(super) fn start_over(&mut self) {
        self.pending.branches.clear();
    }
}

/// Gives the step's result from the journal, or else tries for it. Without one it never returns.
#[inline]
pub(super) async fn step<R: Field>(key: Key, try_for: impl FnOnce(&mut Attempt) -> Option<R>) -> R {
    let result = match with_turn(|turn| turn.reach(key)) {
        Reached::Past(kept) => kept.get().or_else(|| {
            with_turn(|turn| turn.obstruct("a finished step's result no longer suits its type"));
            None
        }),
        Reached::Present(mut attempt) => {
            let result = try_for(&mut attempt);
            let kept = result.as_ref().map(Kept::new);
            with_turn(|turn| turn.record(attempt.pending, kept));
            result
        }
        Reached::End => None,
    };
    match result {
        Some(result) => result,
        None => std::future::pending().await,
    }
}

enum Reached {
    Past(Kept),
    Present(Attempt),
    End,
}

impl Turn {
    fn new(task: u64, class: &'static RoutineClass, edit: Option<Edit>) -> Self {
        Self {
            task,
            mode: if edit.is_some() { Mode::Dry } else { Mode::Live },
            edit,
            until: f64::INFINITY,
            topics: Vec::new(),
            scopes: Vec::new(),
            waits: Vec::new(),
            heard: BTreeMap::new(),
            class,
            levels: Vec::new(),
            steps: 0,
            needs_another_pass: false,
            obstacle: None,
        }
    }

    fn level(&mut self) -> &mut Level {
        self.levels.last_mut().expect("a step is polled within a level")
    }

    fn open(&mut self, mut journal: Journal) {
        self.count_step();
        let search = self.edit.clone().map(|edit| Search::new(std::mem::take(&mut journal), edit));
        self.levels.push(Level { journal, cursor: 0, search, is_suspended: false });
    }

    fn close(&mut self, is_pending: bool) -> Journal {
        let Some(Level { journal, search, is_suspended, .. }) = self.levels.pop() else {
            unreachable!("`open` came first");
        };
        if is_pending && !is_suspended {
            // The user's code has returned, so a panic could only point into the SDK.
            let RoutineClass { name, file, line, .. } = *self.class;
            let message = format!(
                "`{name}` awaits a future that is no step of its `Co`: poll for such work with `co.until`"
            );
            fault_at(&message, file, line);
        }
        let Some(search) = search else { return journal };
        let (journal, placed) = search.conclude(journal.pending);
        match placed {
            // With nothing left to wait for, it goes on in the next tick.
            Placed::Fully if journal.pending.is_none() => self.until = 0.0,
            Placed::Fully => {}
            Placed::Outwardly => self.needs_another_pass = true,
            Placed::Nowhere => {
                self.obstacle =
                    Some("a new step that returns a value comes before its place".into());
            }
        }
        journal
    }

    fn count_step(&mut self) {
        self.steps += 1;
        assert!(
            self.steps <= MAX_STEPS_PER_TURN,
            "`{}` took {MAX_STEPS_PER_TURN} steps in one tick and never waits: add a `co.wait`",
            self.class.name
        );
    }

    fn reach(&mut self, key: Key) -> Reached {
        self.count_step();
        let (name, level) = (self.class.name, self.level());
        assert!(!level.is_suspended, "`{name}` awaits two steps at once: use `co.race`");
        let journal = &mut level.journal;
        if let Some(search) = &mut level.search {
            return match search.meet(key) {
                Verdict::Return(result) => Reached::Past(result),
                Verdict::Enter(pending) => Reached::Present(Attempt { pending, is_new: false }),
                Verdict::Stop => {
                    level.is_suspended = true;
                    Reached::End
                }
            };
        }
        if level.cursor == journal.done.len()
            && journal.pending.is_none()
            && let Some(index) = journal.spent.iter().position(|spent| spent.key == key)
        {
            journal.done.push(journal.spent.remove(index));
        }
        match (journal.done.get(level.cursor), &journal.pending) {
            (Some(done), _) if done.key == key => {
                level.cursor += 1;
                Reached::Past(done.result.clone())
            }
            (None, pending) if pending.as_ref().is_none_or(|pending| pending.key == key) => {
                assert!(
                    level.cursor < MAX_JOURNAL_STEPS,
                    "`{name}` has taken {MAX_JOURNAL_STEPS} steps in a row: write an endless loop as \
                     `co.repeat`, or put each round of a long one in a `co.scope`"
                );
                let is_new = pending.is_none();
                let since = borrow(|_, ctx| key.kind.now(ctx)).unwrap_or_default();
                let pending =
                    journal.pending.take().unwrap_or(Pending { key, since, branches: Vec::new() });
                Reached::Present(Attempt { pending, is_new })
            }
            _ => {
                self.obstruct(
                    "it took another path than before: the code between steps must be pure",
                );
                Reached::End
            }
        }
    }

    fn record(&mut self, pending: Pending, result: Option<Kept>) {
        let level = self.level();
        match result {
            Some(result) => {
                level.journal.done.push(Done { key: pending.key, result });
                level.cursor += 1;
            }
            None => (level.journal.pending, level.is_suspended) = (Some(pending), true),
        }
    }

    fn obstruct(&mut self, reason: &str) {
        self.level().is_suspended = true;
        self.obstacle.get_or_insert_with(|| reason.to_owned());
    }
}
