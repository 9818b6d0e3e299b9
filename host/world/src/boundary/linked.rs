//! Behaviours that are linked into the program can be reached as Rust values, as a test does.

use super::hooks::RUNNING;
use crate::code::caller::panicked;
use crate::failure::Failure;
use crate::game::Game;
use crate::state::entities::GLOBAL_SLOT;
use rekindle::__private::{Reader, entity_from_abi, entity_to_abi, index_of, with_ctx};
use rekindle::{BuiltIn, Ctx, Entity, Transform};
use std::any::TypeId;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::rc::Rc;

impl Game {
    /// Runs `work` between two ticks, as if it were a hook of no script. A panic in it goes on.
    ///
    /// # Panics
    /// Unless the code is [linked in](crate::Code::linked), and outside every other game's call.
    #[track_caller]
    pub fn with_ctx<R>(&mut self, work: impl FnOnce(&mut Ctx) -> R) -> Result<R, Failure> {
        assert!(self.code.is_linked(), "only linked-in behaviours share this program's SDK");
        // With two contexts at hand, safe code could swap them.
        assert!(RUNNING.get().is_null(), "one world cannot be entered from inside another");
        let code = Rc::clone(&self.code);
        code.claim_monitor();
        let call = self.lend();
        RUNNING.set(call.world.cast());
        let outcome = code.call_under(None, || {
            // SAFETY: the code is open on this thread, `&mut self` keeps the game to this call, and
            // the globals' slot has the index 0.
            catch_unwind(AssertUnwindSafe(|| unsafe { with_ctx(&call, work) }))
        });
        RUNNING.set(std::ptr::null());
        match (outcome, self.failure.take()) {
            (_, Some(failure)) => Err(failure),
            (Ok(result), None) => self.settle().map(|()| result),
            // The SDK unwinds with `()` after it has reported a fault.
            (Err(payload), None) if payload.is::<()>() => Err(panicked()),
            (Err(payload), None) => resume_unwind(payload),
        }
    }

    /// An entity's behaviour. `None` too if the code is not linked in.
    pub fn script<T: 'static>(&self, entity: Entity) -> Option<&T> {
        self.linked_instance(self.slot_of(entity)?)
    }

    pub fn global<T: 'static>(&self) -> Option<&T> {
        self.linked_instance(GLOBAL_SLOT)
    }

    fn linked_instance<T: 'static>(&self, slot: usize) -> Option<&T> {
        let behaviour = index_of(TypeId::of::<T>()).filter(|_| self.code.is_linked())?;
        let state = self.state_of(slot, behaviour as usize)?;
        // SAFETY: the SDK made it as a `T`, and to change or free it needs `&mut self`.
        Some(unsafe { &*state.cast() })
    }

    /// The living entities, oldest first, each with its id.
    pub fn entities(&self) -> impl Iterator<Item = (Entity, &str)> {
        let entities = &self.state.entities;
        let named = |slot| (entity_from_abi(entities.handle(slot)), &*entities.nodes[slot].id);
        entities.living().map(named)
    }

    pub fn world_transform(&self, entity: Entity) -> Option<Transform> {
        Some(self.state.world_transform(self.slot_of(entity)?))
    }

    pub fn component<T: BuiltIn>(&self, entity: Entity) -> Option<T> {
        let built_ins = &self.state.entities.nodes[self.slot_of(entity)?].built_ins;
        let mut bytes = Vec::new();
        built_ins.slot(T::NAME).filter(|slot| slot.is_filled())?.encode(&mut bytes);
        Reader::decode(&bytes)
    }

    fn slot_of(&self, entity: Entity) -> Option<usize> {
        self.state.entities.slot(entity_to_abi(entity))
    }
}
