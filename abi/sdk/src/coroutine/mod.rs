//! Coroutines that survive a reload.
//!
//! A future cannot be saved, so none is kept. Each time a task is due, its `async fn` runs from the
//! top: the steps in its [`journal`] return their results and do nothing, the pending one gets its
//! turn, and the future is dropped. After a reload, a dry run first fits the journal to the new
//! code; see [`placing`].

mod journal;
mod placing;
mod run;
mod steps;

pub(crate) use run::{Mode, Stored, is_retracing, resume};
pub use steps::{Co, Owned, Winner};

use crate::export::{Of, index_of};
use crate::registry::Registry;
use crate::{Behaviour, Ctx, Field};
use journal::Kept;
use std::any::TypeId;
use std::marker::PhantomData;
use std::pin::Pin;

/// A call of a [`#[routine]`](macro@crate::routine) of the behaviour `B`, ready to start.
#[must_use = "a routine does nothing until it is given to `ctx.start_coroutine`"]
pub struct Routine<B> {
    name: &'static str,
    arguments: (Of, Vec<u8>),
    owner: PhantomData<fn(&mut B)>,
}

/// A handle to a coroutine that was started. It can be kept in a field.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Task(pub(crate) u64);

/// What `#[routine]` registers.
#[expect(missing_docs, reason = "only the macro writes one")]
pub struct RoutineClass {
    pub name: &'static str,
    pub was: &'static str,
    pub file: &'static str,
    pub line: u32,
    /// A hash of each step in its text, and of each string, which may be a scope's label.
    pub sites: &'static [u32],
    pub owner: TypeId,
    pub make: fn(&Kept) -> Option<Body>,
}

type Body = Pin<Box<dyn Future<Output = ()>>>;

static ROUTINES: Registry<RoutineClass> = Registry::new();

impl RoutineClass {
    /// Makes it known.
    pub fn register(&'static self) {
        ROUTINES.add(self);
    }
}

/// What a `#[routine]` function returns.
#[inline]
pub fn routine<B, A: Field>(name: &'static str, arguments: A) -> Routine<B> {
    Routine {
        name,
        arguments: (Of::field::<A>(), crate::field::encode(&arguments)),
        owner: PhantomData,
    }
}

/// The routines of `owner` that have this name, then those that once had it.
fn classes(owner: TypeId, name: &str) -> impl Iterator<Item = &'static RoutineClass> {
    let all = move || ROUTINES.iter().filter(move |class| class.owner == owner);
    let renamed = all().filter(move |class| class.was.split(' ').any(|was| was == name));
    all().filter(move |class| class.name == name).chain(renamed)
}

/// # Coroutines
impl Ctx {
    /// Starts a coroutine on this entity's `B`. It first runs after the next `update` phase.
    ///
    /// # Panics
    /// If the entity has no `B`, or `B` has two routines of that name.
    #[track_caller]
    #[inline]
    pub fn start_coroutine<B: Behaviour>(&mut self, routine: Routine<B>) -> Task {
        self.start_task(TypeId::of::<B>(), routine.name, routine.arguments)
    }

    /// Ends a coroutine where it waits. One that has ended already is left alone.
    pub fn cancel(&mut self, task: Task) {
        self.link().end(task.0);
    }

    /// Whether a coroutine was started, and has yet to end.
    pub fn is_running(&self, task: Task) -> bool {
        self.link().exists(task.0)
    }

    #[track_caller]
    fn start_task(&self, owner: TypeId, name: &str, (of, bytes): (Of, Vec<u8>)) -> Task {
        let namesakes = classes(owner, name).filter(|class| class.name == name).count();
        assert!(namesakes == 1, "one behaviour has two routines called `{name}`: rename one");
        let arguments = crate::field::encode(&Kept { layout: self.link().layout(of), bytes });
        let start = |behaviour| self.link().start(self.entity(), behaviour, name, &arguments);
        let task = index_of(owner).map_or(0, start);
        self.link().unwind_if_faulted();
        assert!(task != 0, "`{name}` belongs to a behaviour that `{}` does not have", self.name());
        Task(task)
    }
}
