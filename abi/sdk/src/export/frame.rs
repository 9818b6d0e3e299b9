//! What a hook may touch of the host's memory and of other scripts, and the checks that make it safe.

use super::host::Host;
use super::link::Link;
use super::table::{implementation, index_of, name_of};
use super::traits::Cast;
use crate::entity::host_name;
use crate::{Ctx, Entity, Transform};
use rekindle_abi::RkCall;
use std::any::{TypeId, type_name};

/// One call of the host's.
pub(crate) struct Frame {
    pub link: Link,
    transforms: *mut Transform,
    running: Running,
    /// The scripts that have reached the running one through `with`, outermost first.
    callers: Vec<Running>,
}

/// A script that is borrowed mutably. Its entity is alive, as nothing dies during a call.
#[derive(Clone, Copy, PartialEq)]
struct Running {
    entity: Entity,
    behaviour: u32,
}

impl Frame {
    /// # Safety
    /// `call` is the host's running call for `behaviour`, which the result must not outlive.
    /// [`Self::enter`] is called before a behaviour sees the result.
    #[inline]
    pub(super) unsafe fn new(host: &'static Host, behaviour: u32, call: &RkCall) -> Self {
        Self {
            // SAFETY: passed on to the caller.
            link: unsafe { Link::new(host, call.world) },
            transforms: call.transforms.cast(),
            running: Running { entity: Entity::NONE, behaviour },
            callers: Vec::new(),
        }
    }

    /// # Safety
    /// `entity` is alive.
    #[inline]
    pub(super) unsafe fn enter(&mut self, entity: Entity) {
        self.running.entity = entity;
    }

    #[inline]
    pub(crate) fn entity(&self) -> Entity {
        self.running.entity
    }

    pub(crate) fn behaviour(&self) -> u32 {
        self.running.behaviour
    }

    #[inline]
    pub(crate) fn own_transform(&self) -> &Transform {
        // SAFETY: a living entity's index is in the array, and writing to it needs `&mut self`.
        unsafe { &*self.transforms.add(self.entity().0.index as usize) }
    }

    #[inline]
    pub(crate) fn own_transform_mut(&mut self) -> &mut Transform {
        // SAFETY: a living entity's index is in the array, and `&mut self` excludes other borrows.
        unsafe { &mut *self.transforms.add(self.entity().0.index as usize) }
    }

    pub(crate) fn transform(&self, entity: Entity) -> Option<&Transform> {
        // SAFETY: as in `own_transform`.
        self.link
            .is_alive(entity)
            .then(|| unsafe { &*self.transforms.add(entity.0.index as usize) })
    }

    pub(crate) fn transform_mut(&mut self, entity: Entity) -> Option<&mut Transform> {
        let is_alive = self.link.is_alive(entity);
        // SAFETY: as in `own_transform_mut`.
        is_alive.then(|| unsafe { &mut *self.transforms.add(entity.0.index as usize) })
    }

    /// Every call that adds entities goes through here, because it may move the transforms.
    pub(crate) fn add(&mut self, add: impl FnOnce(&mut Link) -> Option<Entity>) -> Entity {
        let added = add(&mut self.link);
        self.transforms = self.link.transforms().cast();
        self.link.unwind_if_faulted();
        added.unwrap_or_default()
    }

    #[track_caller]
    #[inline]
    pub(crate) fn script<T: ?Sized + 'static>(&self, entity: Entity) -> Option<&T> {
        let (behaviour, cast) = self.resolve::<T>(entity)?;
        let (_, state) = self.reach(entity, behaviour)?;
        // SAFETY: it is a live `T` that is not running, and to run it `with` needs `&mut self`.
        Some(unsafe { &*cast(state) })
    }

    /// The behaviour that `T` means on this entity, and how to take its state for a `T`.
    #[inline]
    fn resolve<T: ?Sized>(&self, entity: Entity) -> Option<(u32, Cast<T>)> {
        if const { size_of::<*mut T>() == size_of::<*mut ()>() } {
            // SAFETY: both are thin pointers.
            let cast: Cast<T> = |state| unsafe { std::mem::transmute_copy(&state) };
            return Some((self.index_or_warn(typeid::of::<T>(), host_name::<T>)?, cast));
        }
        let name = self.link.implementor(entity, host_name::<T>())?;
        let found = implementation(typeid::of::<T>(), name)?;
        index_of(found.behaviour).zip(found.cast())
    }

    fn index_or_warn(&self, class: TypeId, name: fn() -> &'static str) -> Option<u32> {
        let index = index_of(class);
        if index.is_none() {
            // The host says what to use in its place.
            self.link.implementor(self.entity(), name());
        }
        index
    }

    #[inline]
    pub(crate) fn global<T: 'static>(&self) -> &T {
        // SAFETY: a global never runs, and to change or replace it needs `&mut self`.
        unsafe { &*self.reach_global(TypeId::of::<T>(), type_name::<T>()).cast() }
    }

    #[inline]
    pub(crate) fn global_mut<T: 'static>(&mut self) -> &mut T {
        // SAFETY: a global never runs, and `&mut self` excludes other borrows.
        unsafe { &mut *self.reach_global(TypeId::of::<T>(), type_name::<T>()).cast() }
    }

    /// Runs `work` on another script, as if that were one of its hooks.
    #[track_caller]
    #[inline]
    pub(crate) fn with<'a, T: ?Sized + 'a, R>(
        ctx: &'a mut Ctx,
        entity: Entity,
        work: impl FnOnce(&'a mut T, &mut Ctx) -> R,
    ) -> Option<R> {
        /// Gives the context back to the caller, even if that catches a panic.
        struct Visit<'a>(&'a mut Ctx);

        impl Drop for Visit<'_> {
            fn drop(&mut self) {
                let frame = &mut self.0.call;
                frame.running = frame.callers.pop().unwrap_or(frame.running);
            }
        }

        let (behaviour, cast) = ctx.call.resolve::<T>(entity)?;
        let state = ctx.call.call_on(entity, behaviour)?;
        let visit = Visit(ctx);
        // SAFETY: it is a live `T`, which `reach` refuses to everyone else while it is running.
        // If `work` keeps it for longer, `ctx` stays borrowed, and without that nothing reaches a script.
        Some(work(unsafe { &mut *cast(state) }, visit.0))
    }

    /// Makes that script the running one, and returns its state.
    #[track_caller]
    fn call_on(&mut self, entity: Entity, behaviour: u32) -> Option<*mut ()> {
        let (callee, state) = self.reach(entity, behaviour)?;
        self.callers.push(std::mem::replace(&mut self.running, callee));
        Some(state)
    }

    #[track_caller]
    fn reach(&self, entity: Entity, behaviour: u32) -> Option<(Running, *mut ())> {
        let wanted = Running { entity, behaviour };
        if wanted == self.running || self.callers.contains(&wanted) {
            let [from, to] = [self.running, wanted].map(|Running { entity, behaviour }| {
                format!(
                    "{} on `{}`",
                    name_of(behaviour),
                    self.link.name(entity).unwrap_or_default()
                )
            });
            let advice = if wanted == self.running { "use `self`" } else { "send it a message" };
            panic!("{from} cannot reach {to}, which is already running: {advice} instead");
        }
        let state = self.link.script(entity, wanted.behaviour);
        (!state.is_null()).then_some((wanted, state.cast()))
    }

    fn reach_global(&self, class: TypeId, name: &str) -> *mut () {
        let state = index_of(class).map(|index| self.link.global(index));
        let state = state.filter(|state| !state.is_null());
        state.unwrap_or_else(|| panic!("`{name}` is not a `#[global]`")).cast()
    }
}
