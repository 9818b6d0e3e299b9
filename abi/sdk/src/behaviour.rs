use crate::export::Class;
use crate::{Collision, Ctx, Field, Message, Subscriptions};
use rekindle_abi::{RK_HOOK_LATE_UPDATE, RK_HOOK_UPDATE};
use std::any::TypeId;

/// The hooks of a [`#[behaviour]`](macro@crate::behaviour) struct. All are optional.
///
/// Within one phase of a tick, behaviours run by `order`, then by name, then in the order that
/// they were made.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has `#[behaviour]` but no hooks",
    label = "needs an implementation of `Behaviour`",
    note = "add `impl Behaviour for {Self} {{}}`"
)]
#[expect(unused_variables, reason = "the names are documentation")]
pub trait Behaviour: 'static {
    /// The struct as it is attached, with the values that the inspector starts with. This is no hook.
    #[inline]
    fn defaults() -> Self
    where
        Self: Reflect + Sized,
    {
        Self::initial()
    }

    /// Runs once, before any other hook. A reload does not repeat it.
    fn start(&mut self, ctx: &mut Ctx) {}

    /// Runs each tick; `dt` is the seconds of game time that it takes.
    fn update(&mut self, ctx: &mut Ctx, dt: f32) {
        ctx.note_unused(TypeId::of::<Self>(), RK_HOOK_UPDATE);
    }

    /// Runs each tick after every `update`: the place for a camera to follow its target.
    fn late_update(&mut self, ctx: &mut Ctx, dt: f32) {
        ctx.note_unused(TypeId::of::<Self>(), RK_HOOK_LATE_UPDATE);
    }

    /// Says which messages it wants. Runs after `start`, and again after each reload and edit.
    fn subscribe(&self, subscriptions: &mut Subscriptions) {}

    /// A message that it subscribed to has arrived.
    fn message(&mut self, ctx: &mut Ctx, message: &Message) {}

    /// Its entity began to touch another, or to overlap it if either is a trigger.
    fn collision_enter(&mut self, ctx: &mut Ctx, collision: Collision) {}

    /// They have parted, or one of them was destroyed or switched off.
    fn collision_exit(&mut self, ctx: &mut Ctx, collision: Collision) {}

    /// The script, or its entity, was switched back on after [`disabled`](Self::disabled).
    fn enabled(&mut self, ctx: &mut Ctx) {}

    /// The script, or its entity, was switched off.
    fn disabled(&mut self, ctx: &mut Ctx) {}

    /// A field was edited from outside, as in the inspector.
    fn changed(&mut self, ctx: &mut Ctx) {}

    /// The struct was rebuilt from its saved fields: the place to refill `#[field(skip)]` ones.
    ///
    /// It also runs when the game is restored after a fault. What it then does to kept fields and
    /// to the world is undone, so that the game is exactly as it was.
    fn reloaded(&mut self, ctx: &mut Ctx) {}

    /// The script, or its entity, is about to be removed. Stop runs no hooks.
    fn destroyed(&mut self, ctx: &mut Ctx) {}
}

/// A [`#[global]`](macro@crate::global) struct.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a global",
    note = "put `#[global]` on the struct"
)]
pub trait Global: Access {}

/// Is shown the kept fields of a behaviour.
pub type Visit<'a> = &'a mut dyn FnMut(&mut [&mut dyn Field]);

/// The description that `#[behaviour]` writes.
pub trait Reflect: Access {
    /// Its names and its table of fields.
    const CLASS: Class;

    /// An instance that holds its defaults.
    fn initial() -> Self;
}

/// The accessors that `#[behaviour]` writes.
pub trait Access: 'static {
    /// Shows its kept fields, in the order of the table.
    fn fields(&mut self, _visit: Visit<'_>) {}

    /// Calls the method of a button.
    fn press(&mut self, _button: u32, _ctx: &mut Ctx) {}
}
