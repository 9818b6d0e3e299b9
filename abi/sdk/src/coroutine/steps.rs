use super::journal::{Key, Kind, hash};
use super::run::{Attempt, Mode, step, with_turn};
use crate::export::{Of, borrow};
use crate::timer::SLACK_SECONDS;
use crate::{Animator, Ctx, Entity, Field, Topic};
use std::marker::PhantomData;
use std::panic::Location;

/// A coroutine's way to its behaviour `B` and to the world. Each method is a *step*, to await.
///
/// ```
/// # use rekindle::prelude::*;
/// # #[behaviour]
/// # pub struct Lamp { is_on: bool }
/// # impl Behaviour for Lamp {}
/// #[routine]
/// async fn blink(co: Co<Lamp>, times: u32) {
///     for _ in 0..times * 2 {
///         co.run(|lamp, _| lamp.is_on = !lamp.is_on).await;
///         co.wait(0.5).await;
///     }
/// }
/// ```
///
/// A step happens once. The code between steps runs again each time that the coroutine resumes, so
/// it must depend on nothing but the arguments and the steps' results. That is also why closures
/// may not change what they capture.
pub struct Co<B> {
    site: u32,
    is_unscaled: bool,
    owner: PhantomData<fn(&mut B)>,
}

impl<B> Copy for Co<B> {}

impl<B> Clone for Co<B> {
    #[inline]
    fn clone(&self) -> Self {
        *self
    }
}

/// Lets `#[routine]` name the behaviour of a `Co`, and make one.
#[diagnostic::on_unimplemented(message = "a routine's first parameter is `co: Co<TheBehaviour>`")]
pub trait Owned {
    /// The behaviour.
    type Owner;

    /// One to call a routine's body with.
    fn new() -> Self;
}

impl<B> Owned for Co<B> {
    type Owner = B;

    #[inline]
    fn new() -> Self {
        Self { site: 0, is_unscaled: false, owner: PhantomData }
    }
}

/// The branch of a [`Co::race`] that ended first, with its result.
#[derive(Field, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Winner<A, B> {
    /// The first, also if both could have ended in that tick.
    First(A),
    /// The second.
    Second(B),
}

impl<B: 'static> Co<B> {
    #[doc(hidden)]
    #[inline]
    pub fn at(self, site: u32) -> Self {
        Self { site, ..self }
    }

    /// Has [`wait`](Self::wait), [`each_frame`](Self::each_frame) and [`timeout`](Self::timeout) ignore
    /// the time scale, so that they go on in a pause menu: `co.unscaled().wait(0.5).await`.
    #[inline]
    pub fn unscaled(self) -> Self {
        Self { is_unscaled: true, ..self }
    }

    /// Does something, once, and goes on in the same tick.
    #[inline]
    pub fn run<R: Field>(
        self,
        work: impl Fn(&mut B, &mut Ctx) -> R + Sync,
    ) -> impl Future<Output = R> {
        step(self.key::<R>(Kind::Run), move |_| act(work))
    }

    /// Waits for game time to pass: at least until the next tick.
    #[track_caller]
    #[inline]
    pub fn wait(self, seconds: f32) -> impl Future<Output = ()> {
        let place = Location::caller();
        step(self.key::<()>(Kind::Wait), move |attempt| {
            has_passed(attempt, seconds).then_some(()).or_else(|| note_wait("wait", place))
        })
    }

    /// Waits until a condition holds. It is asked at once, and then every tick.
    #[track_caller]
    #[inline]
    pub fn until(self, condition: impl Fn(&B, &Ctx) -> bool + Sync) -> impl Future<Output = ()> {
        let place = Location::caller();
        step(self.key::<()>(Kind::Until), move |_| {
            let holds = act(|owner, ctx| condition(owner, ctx)).unwrap_or(false);
            holds.then_some(()).or_else(|| note_poll("until", place))
        })
    }

    /// Plays a clip on this entity from its start, once, and waits until it ends or another takes over.
    #[track_caller]
    #[inline]
    pub fn play_clip(self, clip: &str) -> impl Future<Output = ()> {
        let place = Location::caller();
        step(self.key::<()>(Kind::Until), move |attempt| {
            let has_ended = act(|_: &mut B, ctx| {
                let entity = ctx.entity();
                if attempt.is_new {
                    ctx.animate(entity, clip).once().restart();
                }
                ctx.clip_has_ended(entity)
                    || ctx.component::<Animator>(entity).is_none_or(|it| it.clip != clip)
            });
            (has_ended == Some(true)).then_some(()).or_else(|| note_poll("play_clip", place))
        })
    }

    /// Waits for the end of an entity's clip, or of a loop's round: see [`Ctx::clip_has_ended`].
    #[track_caller]
    #[inline]
    pub fn clip_end(self, entity: impl Into<Entity>) -> impl Future<Output = ()> {
        let (place, entity) = (Location::caller(), entity.into());
        step(self.key::<()>(Kind::Until), move |attempt| {
            // A round that ended before this step began is not the one that it waits for.
            let has_ended = act(|_: &mut B, ctx| !attempt.is_new && ctx.clip_has_ended(entity));
            (has_ended == Some(true)).then_some(()).or_else(|| note_poll("clip_end", place))
        })
    }

    /// Does something in each tick of the next `seconds`. The closure is given its progress, which
    /// ends at exactly 1.
    #[track_caller]
    #[inline]
    pub fn each_frame(
        self,
        seconds: f32,
        work: impl Fn(&mut B, &mut Ctx, f32) + Sync,
    ) -> impl Future<Output = ()> {
        let place = Location::caller();
        step(self.key::<()>(Kind::EachFrame), move |attempt| {
            let is_last = has_passed(attempt, seconds);
            if !attempt.is_new {
                act(|owner, ctx| {
                    let progress = (attempt.kind().now(ctx) - attempt.since()) as f32 / seconds;
                    work(owner, ctx, if is_last { 1.0 } else { progress });
                });
            }
            is_last.then_some(()).or_else(|| note_poll("each_frame", place))
        })
    }

    /// Waits for a message to this entity, or a broadcast, and gives its payload. It hears those of
    /// this tick and later ones, and needs no subscription.
    #[track_caller]
    #[inline]
    pub fn message<T: Field>(self, topic: Topic<T>) -> impl Future<Output = T> {
        let (place, name) = (Location::caller(), topic.name());
        step(self.key::<T>(Kind::Message), move |_| {
            let taken = with_turn(|turn| turn.heard.get(name).copied().unwrap_or(0));
            let heard = |_: &mut B, ctx: &mut Ctx| {
                ctx.link().heard(ctx.entity(), name, Of::field::<T>(), taken).0
            };
            let payload = act(heard).flatten();
            with_turn(|turn| match payload {
                Some(_) => *turn.heard.entry(name).or_default() += 1,
                None => turn.topics.push(name),
            });
            payload.or_else(|| note_wait(&format!("message `{name}`"), place))
        })
    }

    /// Makes several steps one, which is known by its label: in the inspector, and after an edit.
    /// Once it has ended, only its result is kept.
    #[inline]
    pub fn scope<R: Field>(
        self,
        label: &str,
        body: impl AsyncFn() -> R + Sync,
    ) -> impl Future<Output = R> {
        step(Key::new::<R>(Kind::Scope, hash(label.bytes())), move |attempt| {
            with_turn(|turn| turn.scopes.push(label.to_owned()));
            let result = attempt.branch(0, body());
            with_turn(|turn| turn.scopes.pop());
            result
        })
    }

    /// Runs two branches side by side until one ends, and drops the other where it waits.
    #[inline]
    pub fn race<X: Field, Y: Field>(
        self,
        first: impl AsyncFn() -> X + Sync,
        second: impl AsyncFn() -> Y + Sync,
    ) -> impl Future<Output = Winner<X, Y>> {
        step(self.key::<Winner<X, Y>>(Kind::Race), move |attempt| {
            forgetting_losers(|| {
                let first = attempt.branch(0, first()).map(Winner::First);
                first.or_else(|| attempt.branch(1, second()).map(Winner::Second))
            })
        })
    }

    /// Gives the result of `body`, or `None` if that takes longer than `seconds`.
    #[inline]
    pub fn timeout<R: Field>(
        self,
        seconds: f32,
        body: impl AsyncFn() -> R + Sync,
    ) -> impl Future<Output = Option<R>> {
        step(self.key::<Option<R>>(Kind::Timeout), move |attempt| {
            forgetting_losers(|| {
                let result = attempt.branch(0, body());
                (result.is_some() || has_passed(attempt, seconds)).then_some(result)
            })
        })
    }

    /// An endless loop. Unlike `loop`, it forgets each finished round. To end it, race it or cancel it.
    #[inline]
    pub fn repeat(self, round: impl AsyncFn() + Sync) -> impl Future<Output = ()> {
        step(self.key::<()>(Kind::Repeat), move |attempt| {
            loop {
                attempt.branch(0, round())?;
                attempt.start_over();
            }
        })
    }

    /// Repeats until a round gives `Some`.
    #[inline]
    pub fn repeat_until<R: Field>(
        self,
        round: impl AsyncFn() -> Option<R> + Sync,
    ) -> impl Future<Output = R> {
        step(self.key::<R>(Kind::Repeat), move |attempt| {
            loop {
                if let Some(result) = attempt.branch(0, round())? {
                    return Some(result);
                }
                attempt.start_over();
            }
        })
    }

    #[inline]
    fn key<R: 'static>(self, kind: Kind) -> Key {
        let kind = match kind {
            Kind::Wait if self.is_unscaled => Kind::UnscaledWait,
            Kind::EachFrame if self.is_unscaled => Kind::UnscaledEachFrame,
            Kind::Timeout if self.is_unscaled => Kind::UnscaledTimeout,
            kind => kind,
        };
        Key::new::<R>(kind, self.site)
    }
}

/// Does `work`, unless this is a dry run or the task has cancelled itself.
#[inline]
fn act<B: 'static, R>(work: impl FnOnce(&mut B, &mut Ctx) -> R) -> Option<R> {
    let task = with_turn(|turn| (turn.mode == Mode::Live).then_some(turn.task))?;
    let acted = borrow(|owner, ctx| {
        let owner = owner.downcast_mut().expect("this `Co` is of another behaviour");
        ctx.link().exists(task).then(|| work(owner, ctx))
    });
    acted.expect("a step cannot be awaited inside another's closure")
}

/// Whether the step has lasted `seconds`. If not, it is due again then.
fn has_passed(attempt: &Attempt, seconds: f32) -> bool {
    // `max` turns a NaN into 0.
    let deadline = attempt.since() + f64::from(seconds.max(0.0)) - SLACK_SECONDS;
    let kind = attempt.kind();
    let is_due = !attempt.is_new && borrow(|_, ctx| kind.now(ctx) >= deadline).unwrap_or(false);
    // The host wakes tasks by game time, so one on the other clock looks in every tick.
    let deadline = if kind.is_unscaled() { 0.0 } else { deadline };
    with_turn(|turn| {
        let has_passed = is_due && turn.mode == Mode::Live;
        turn.until = if has_passed { turn.until } else { turn.until.min(deadline) };
        has_passed
    })
}

/// Once a race has a result, nothing waits for what its branches did.
#[inline]
fn forgetting_losers<R>(race: impl FnOnce() -> Option<R>) -> Option<R> {
    let (until, waits) = with_turn(|turn| (turn.until, turn.waits.len()));
    race().inspect(|_| {
        with_turn(|turn| {
            turn.until = until;
            turn.waits.truncate(waits);
        });
    })
}

fn note_poll<R>(what: &str, place: &Location<'_>) -> Option<R> {
    with_turn(|turn| turn.until = 0.0);
    note_wait(what, place)
}

fn note_wait<R>(what: &str, place: &Location<'_>) -> Option<R> {
    with_turn(|turn| {
        let scopes: String = turn.scopes.iter().map(|label| format!("“{label}” › ")).collect();
        turn.waits.push(format!("{scopes}{what} at {}:{}", place.file(), place.line()));
    });
    None
}
