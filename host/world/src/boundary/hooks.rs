//! Runs hooks.
//!
//! A [`Target`] points at a script's instance. Only `settle` frees one, and no list of targets is kept
//! across that, so every target that is passed here is live.

use crate::boundary::text::text;
use crate::failure::Failure;
use crate::game::Game;
use crate::game::schedule::Target;
use crate::systems::watch::After;
use crate::writes::{HookCall, Writer};
use rekindle_abi::*;
use std::cell::Cell;
use std::ptr;
use std::rc::Rc;
use std::sync::Arc;

thread_local! {
    /// Set while this thread runs a hook and no function of the host, for `RkHost.log`.
    pub(crate) static RUNNING: Cell<*const Game> = const { Cell::new(ptr::null()) };
}

/// By `RkHook`.
const HOOK_NAMES: [&str; RK_HOOK_PLACE_TASK as usize + 1] = [
    "start",
    "update",
    "late_update",
    "enabled",
    "disabled",
    "changed",
    "reloaded",
    "destroyed",
    "button",
    "collision_enter",
    "collision_exit",
    "subscribe",
    "message",
    "coroutine",
    "coroutine",
];

/// The hooks that have no event.
#[derive(Clone, Copy)]
pub(crate) enum Hook {
    Start,
    Update,
    LateUpdate,
    Enabled,
    Disabled,
    Changed,
    Reloaded,
    Destroyed,
    Subscribe,
    Button(u32),
}

#[derive(Clone, Copy)]
pub(crate) enum CollisionHook {
    Enter,
    Exit,
}

#[derive(Clone, Copy)]
pub(crate) enum TaskHook {
    Resume,
    /// There is new code, in which the coroutine must find its place without acting.
    Place,
}

impl Hook {
    fn to_abi(self) -> (RkHook, u32) {
        let hook = match self {
            Self::Start => RK_HOOK_START,
            Self::Update => RK_HOOK_UPDATE,
            Self::LateUpdate => RK_HOOK_LATE_UPDATE,
            Self::Enabled => RK_HOOK_ENABLED,
            Self::Disabled => RK_HOOK_DISABLED,
            Self::Changed => RK_HOOK_CHANGED,
            Self::Reloaded => RK_HOOK_RELOADED,
            Self::Destroyed => RK_HOOK_DESTROYED,
            Self::Subscribe => RK_HOOK_SUBSCRIBE,
            Self::Button(index) => return (RK_HOOK_BUTTON, index),
        };
        (hook, 0)
    }
}

impl Game {
    pub(crate) fn run_on(&mut self, hook: Hook, targets: &[Target]) -> Result<(), Failure> {
        // SAFETY: these hooks read no event.
        unsafe { self.run_batches(hook.to_abi(), targets, &vec![(); targets.len()]) }
    }

    /// Runs one of the two updates on every running script.
    pub(crate) fn run_on_all(&mut self, hook: Hook) -> Result<(), Failure> {
        let hook = (hook.to_abi().0, u32::from(matches!(hook, Hook::Update)));
        for rank in 0..self.schedule.groups.len() {
            let Some((behaviour, batch)) = self.schedule.groups[rank].batch_for(hook.0) else {
                continue;
            };
            // SAFETY: a batch holds the running scripts of that behaviour, and their runs.
            if !unsafe { self.run(behaviour, hook, &batch.instances, &batch.runs) }? {
                self.schedule.groups[rank].note_unused(hook.0);
            }
        }
        Ok(())
    }

    /// `events` has one for each target.
    pub(crate) fn run_collisions(
        &mut self,
        hook: CollisionHook,
        targets: &[Target],
        events: &[RkCollision],
    ) -> Result<(), Failure> {
        let hook = match hook {
            CollisionHook::Enter => RK_HOOK_COLLISION_ENTER,
            CollisionHook::Exit => RK_HOOK_COLLISION_EXIT,
        };
        // SAFETY: that is the event of both hooks, and it holds no pointer.
        unsafe { self.run_batches((hook, 0), targets, events) }
    }

    /// `events` has one for each target.
    ///
    /// # Safety
    /// What the events point at stays as it is, whatever the hooks do to the game.
    pub(crate) unsafe fn run_messages(
        &mut self,
        targets: &[Target],
        events: &[RkMessage],
    ) -> Result<(), Failure> {
        // SAFETY: that is the hook's event, and the caller vouches for its pointers.
        unsafe { self.run_batches((RK_HOOK_MESSAGE, 0), targets, events) }
    }

    /// Does nothing if the coroutine has ended.
    pub(crate) fn run_task(
        &mut self,
        hook: TaskHook,
        target: Target,
        id: u64,
    ) -> Result<(), Failure> {
        let Some(task) = self.state.tasks.all.get(&id) else { return Ok(()) };
        // The hook replaces the journal, or ends the task.
        let held =
            (Arc::clone(&task.routine), Arc::clone(&task.arguments), Arc::clone(&task.journal));
        let event = RkTask {
            id,
            routine: RkStr::text(&held.0),
            arguments: RkBytes::new(&held.1),
            journal: RkBytes::new(&held.2),
        };
        let hook = match hook {
            TaskHook::Resume => RK_HOOK_RESUME_TASK,
            TaskHook::Place => RK_HOOK_PLACE_TASK,
        };
        // SAFETY: that is the event of both hooks, and `held` outlives the call.
        unsafe { self.run(target.behaviour, (hook, 0), &[target.instance], &[event]) }.map(drop)
    }

    /// Makes one call for each run of targets that are of the same behaviour.
    ///
    /// # Safety
    /// The events are valid, and of the type that the ABI states for the hook.
    unsafe fn run_batches<E>(
        &mut self,
        hook: (RkHook, u32),
        targets: &[Target],
        mut events: &[E],
    ) -> Result<(), Failure> {
        let mut instances = std::mem::take(&mut self.batch);
        for alike in targets.chunk_by(|a, b| a.behaviour == b.behaviour) {
            instances.clear();
            instances.extend(alike.iter().map(|target| target.instance));
            let theirs = events.split_off(..alike.len()).expect("an event for each target");
            // SAFETY: targets are live, and the caller vouches for the events.
            unsafe { self.run(alike[0].behaviour, hook, &instances, theirs) }?;
        }
        self.batch = instances;
        Ok(())
    }

    /// A call of no hook. The game must be left alone for as long as that is in use.
    pub(crate) fn lend(&mut self) -> RkCall {
        RkCall {
            hook: RkHook::MAX,
            argument: 0,
            instances: ptr::null(),
            instance_count: 0,
            events: ptr::null(),
            cursor: self.code.activity().cursor(),
            transforms: self.state.transforms.as_mut_ptr().cast(),
            frame: self.state.clock.frame,
            time: self.state.clock.time,
            dt: self.state.clock.dt as f32,
            world: ptr::from_mut(self).cast(),
        }
    }

    /// Says whether the behaviour has the hook.
    ///
    /// # Safety
    /// `instances` are live ones of `behaviour`. If the hook has events, there is a valid one for
    /// each, of the type that the ABI states.
    unsafe fn run<E>(
        &mut self,
        behaviour: usize,
        (hook, argument): (RkHook, u32),
        instances: &[RkInstance],
        events: &[E],
    ) -> Result<bool, Failure> {
        if self.watches.all.is_empty() {
            // SAFETY: passed on to the caller.
            return unsafe { self.run_together(behaviour, (hook, argument), instances, events) };
        }
        self.note_phase(After::Phase)?;
        // The events of an `update` are the lengths of its runs, which a single instance does without.
        let has_runs = hook == RK_HOOK_UPDATE;
        let argument = if has_runs { 0 } else { argument };
        for (index, instance) in instances.iter().enumerate() {
            let event = if has_runs { &[] } else { events.get(index..=index).unwrap_or_default() };
            let call = RkCall {
                hook,
                argument,
                instances: instance,
                instance_count: 1,
                events: event.as_ptr().cast(),
                ..self.lend()
            };
            // SAFETY: it is a part of what the caller vouches for.
            if !unsafe { self.call_hook(behaviour, &call) }? {
                return Ok(false);
            }
            let writer = |game: &Self| {
                // SAFETY: the event outlives the hook, as the caller vouches.
                Writer::Hook(
                    unsafe { game.describe_call(behaviour, instance.entity, &call) }.into(),
                )
            };
            self.note_writes(After::Hook(instance.entity.index as usize), writer)?;
        }
        Ok(true)
    }

    /// # Safety
    /// `call` has one event, as the ABI states for its hook.
    unsafe fn describe_call(&self, behaviour: usize, entity: RkEntity, call: &RkCall) -> HookCall {
        let id_of = |entity| {
            let dead = || {
                self.watches.dead_senders.iter().find(|it| it.0 == entity).map(|it| it.1.clone())
            };
            self.state.entities.remembered(entity).map(|node| node.id.to_string()).or_else(dead)
        };
        let behaviour = &self.code.schema.behaviours[behaviour];
        let mut described = HookCall {
            entity: id_of(entity).unwrap_or_default(),
            behaviour: behaviour.name.clone(),
            hook: HOOK_NAMES[call.hook as usize].to_owned(),
            ..HookCall::default()
        };
        // SAFETY: passed on to the caller.
        unsafe {
            match call.hook {
                RK_HOOK_BUTTON => {
                    described.function = behaviour.buttons.get(call.argument as usize).cloned()
                }
                RK_HOOK_RESUME_TASK | RK_HOOK_PLACE_TASK => {
                    described.function = Some(text((*call.events.cast::<RkTask>()).routine))
                }
                RK_HOOK_COLLISION_ENTER | RK_HOOK_COLLISION_EXIT => {
                    described.other = id_of((*call.events.cast::<RkCollision>()).other)
                }
                RK_HOOK_MESSAGE => {
                    let message = &*call.events.cast::<RkMessage>();
                    (described.topic, described.sender) =
                        (Some(text(message.topic)), id_of(message.sender));
                }
                _ => {}
            }
        }
        described
    }

    /// # Safety
    /// As for [`Self::run`].
    unsafe fn run_together<E>(
        &mut self,
        behaviour: usize,
        (hook, argument): (RkHook, u32),
        instances: &[RkInstance],
        events: &[E],
    ) -> Result<bool, Failure> {
        let call = RkCall {
            hook,
            argument,
            instances: instances.as_ptr(),
            instance_count: instances.len(),
            events: events.as_ptr().cast(),
            ..self.lend()
        };
        let began = self.code.monitor.now();
        // SAFETY: passed on to the caller.
        let outcome = unsafe { self.call_hook(behaviour, &call) };
        self.stopwatch.charge(behaviour, self.code.monitor.now().saturating_sub(began));
        outcome
    }

    /// # Safety
    /// `call` is what this game has just lent, and is otherwise as for [`Self::run`].
    #[inline]
    unsafe fn call_hook(&mut self, behaviour: usize, call: &RkCall) -> Result<bool, Failure> {
        let code = Rc::clone(&self.code);
        let call = RkCall { world: ptr::from_mut(self).cast(), ..*call };
        let outer = RUNNING.replace(call.world.cast());
        // SAFETY: `&mut self` keeps the game to this call, and the caller vouches for the rest.
        let outcome = unsafe { code.run(behaviour, &call) };
        RUNNING.set(outer);
        self.failure.take().map_or(outcome, Err)
    }
}
