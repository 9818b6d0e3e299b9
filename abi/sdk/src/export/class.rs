use crate::behaviour::{Access, Reflect};
use crate::field::Member;
use crate::{Behaviour, Ctx};
use rekindle_abi::*;
use std::any::TypeId;
use std::ffi::c_void;

/// Everything that the SDK knows of one behaviour type. Only `update` is compiled per type; the
/// rest goes through `dyn`, which keeps the user's rebuilds short.
#[expect(missing_docs, reason = "mirrors `RkBehaviour`")]
pub struct Class {
    pub name: &'static str,
    pub was: &'static str,
    pub doc: &'static str,
    pub file: &'static str,
    pub line: u32,
    pub order: i32,
    pub buttons: &'static str,
    pub code: Code,
}

inventory::collect!(Class);

/// The functions of one behaviour type.
pub struct Code {
    type_id: TypeId,
    pub(super) fields: &'static [Member],
    pub(super) create: fn() -> *mut c_void,
    pub(super) as_script: fn(*mut c_void) -> *mut dyn Script,
    update: unsafe fn(&RkCall, &mut Ctx) -> RkStatus,
}

pub(super) trait Script: Behaviour + Access {}

impl<T: Behaviour + Access> Script for T {}

impl Class {
    /// The functions of `T`.
    pub const fn code_of<T: Behaviour + Reflect>() -> Code {
        Code {
            type_id: TypeId::of::<T>(),
            fields: T::FIELDS,
            create: || Box::into_raw(Box::new(T::initial())).cast(),
            as_script: |state| state.cast::<T>(),
            update: update_all::<T>,
        }
    }
}

impl Code {
    /// # Safety
    /// `call` is the host's running call, and its instances came from this `create`.
    pub(super) unsafe fn run(&self, world: &'static RkWorldTable, call: &RkCall) -> RkStatus {
        // SAFETY: `ctx` ends with this function, and `for_each` enters before each hook.
        let ctx = &mut unsafe { Ctx::new(world, call) };
        let hook: fn(&mut dyn Script, &mut Ctx, &RkCall) = match call.hook {
            // SAFETY: passed on to the caller.
            RK_HOOK_UPDATE => return unsafe { (self.update)(call, ctx) },
            RK_HOOK_START => |script, ctx, _| script.start(ctx),
            RK_HOOK_LATE_UPDATE => |script, ctx, call| script.late_update(ctx, call.dt),
            RK_HOOK_ENABLED => |script, ctx, _| script.enabled(ctx),
            RK_HOOK_DISABLED => |script, ctx, _| script.disabled(ctx),
            RK_HOOK_CHANGED => |script, ctx, _| script.changed(ctx),
            RK_HOOK_RELOADED => |script, ctx, _| script.reloaded(ctx),
            RK_HOOK_DESTROYED => |script, ctx, _| script.destroyed(ctx),
            RK_HOOK_BUTTON => |script, ctx, call| script.press(call.argument, ctx),
            _ => return RK_UNUSED,
        };
        // SAFETY: each state is a live value of this type that nothing else borrows.
        unsafe {
            for_each(call, ctx, self.type_id, |state, ctx| {
                hook(&mut *(self.as_script)(state), ctx, call);
            })
        }
    }
}

/// # Safety
/// As for [`Code::run`].
unsafe fn update_all<T: Behaviour>(call: &RkCall, ctx: &mut Ctx) -> RkStatus {
    let dt = call.dt;
    // SAFETY: each state is a live `T` that nothing else borrows.
    unsafe {
        for_each(call, ctx, TypeId::of::<T>(), |state, ctx| (*state.cast::<T>()).update(ctx, dt))
    }
}

/// # Safety
/// `call` is the host's running call.
#[inline(always)]
unsafe fn for_each(
    call: &RkCall,
    ctx: &mut Ctx,
    behaviour: TypeId,
    mut hook: impl FnMut(*mut c_void, &mut Ctx),
) -> RkStatus {
    // SAFETY: the host keeps the array unchanged during the call.
    for instance in unsafe { array(call.instances, call.instance_count) } {
        // SAFETY: the cursor is writable and the entity alive. The write is volatile because
        // another process reads it after a crash.
        unsafe {
            call.cursor.write_volatile(instance.entity.index);
            ctx.enter(instance.entity);
        }
        hook(instance.state, ctx);
    }
    if ctx.is_unused(behaviour, call.hook) { RK_UNUSED } else { RK_OK }
}
