use super::frame::Frame;
use super::host::Host;
use super::patch::{self, Identity};
use super::runs::{Run, Runs};
use crate::behaviour::{Access, Reflect};
use crate::coroutine::{self, Mode, Stored};
use crate::field::Member;
use crate::registry::Registry;
use crate::{Behaviour, Collision, Component, Ctx, Entity, Message, Subscriptions};
use rekindle_abi::*;
use std::any::{Any, TypeId};
use std::ffi::c_void;
use std::sync::OnceLock;

/// What `#[behaviour]` says of a type.
#[expect(missing_docs, reason = "mirrors `RkBehaviour`")]
pub struct Class {
    pub name: &'static str,
    pub was: &'static str,
    pub doc: &'static str,
    pub file: &'static str,
    pub line: u32,
    pub order: i32,
    pub buttons: &'static str,
    pub flags: u32,
    pub fields: &'static [Member],
}

const BLANK: Class = Class {
    name: "",
    was: "",
    doc: "",
    file: "",
    line: 0,
    order: 0,
    buttons: "",
    flags: 0,
    fields: &[],
};

/// Everything that the SDK knows of one behaviour type. Only `update` is compiled per type; the
/// rest goes through `dyn`, which keeps the user's rebuilds short.
pub(super) struct Code {
    pub class: Class,
    pub identity: Identity,
    /// Writes a new instance to a place of its layout. `None` in a patch that has only the hooks.
    pub create: Option<unsafe fn(*mut c_void)>,
    pub as_script: fn(*mut c_void) -> *mut dyn Script,
    update: unsafe fn(&RkCall, &mut Ctx) -> RkStatus,
}

pub(super) trait Script: Behaviour + Access + Any {}

impl<T: Behaviour + Access> Script for T {}

pub(super) static BEHAVIOURS: Registry<Code> = Registry::new();

/// Makes `T` known. The loader calls it.
// What is generic over a behaviour is `inline`, all through the SDK, and so is compiled with the module
// that uses it. Otherwise all behaviours share one codegen unit, which any new field compiles again.
#[inline]
pub extern "C" fn register<T: Behaviour + Reflect>() {
    add(const {
        &Code {
            class: T::CLASS,
            identity: Identity::of::<T>(),
            // SAFETY: the caller has room for a `T` there.
            create: Some(|place| unsafe { place.cast::<T>().write(T::initial()) }),
            as_script: |state| state.cast::<T>(),
            update: update_all::<T>,
        }
    });
}

/// Makes known a `T` whose instances the base of this patch makes, saves and drops.
#[inline]
pub extern "C" fn register_hooks<T: Behaviour + Access + Component>() {
    add(const {
        &Code {
            class: Class { name: T::NAME, ..BLANK },
            identity: Identity::of::<T>(),
            create: None,
            as_script: |state| state.cast::<T>(),
            update: update_all::<T>,
        }
    });
}

/// Whether a behaviour has, or once had, the name of this built-in component.
pub(crate) fn is_taken(built_in: &str) -> bool {
    macro_rules! names {
        ($($key:ident: $component:ident,)*) => { ["Transform", $(stringify!($component)),*] };
    }
    // Nearly always empty, and then it allocates nothing that a reload would leak.
    static TAKEN: OnceLock<Vec<&str>> = OnceLock::new();
    let taken = TAKEN.get_or_init(|| {
        let classes = BEHAVIOURS.iter().map(|code| &code.class);
        let names = classes.flat_map(|class| class.was.split(' ').chain([class.name]));
        names.filter(|name| crate::__built_ins!(names).contains(name)).collect()
    });
    patch::is_taken_in_base(built_in).unwrap_or_else(|| taken.contains(&built_in))
}

fn add(code: &'static Code) {
    BEHAVIOURS.add(code);
}

impl Code {
    /// # Safety
    /// `call` is the host's running call, and its instances came from this `create`.
    pub(super) unsafe fn run(
        &self,
        host: &'static Host,
        behaviour: u32,
        call: &RkCall,
    ) -> RkStatus {
        // SAFETY: `ctx` ends with this function, and `for_each` enters before each hook.
        let ctx = &mut Ctx::new(unsafe { Frame::new(host, behaviour, call) }, call);
        if call.hook == RK_HOOK_UPDATE {
            // SAFETY: passed on to the caller.
            return unsafe { (self.update)(call, ctx) };
        }
        let mut is_known = true;
        // SAFETY: each state is a live value of this type that nothing else borrows.
        let status = unsafe {
            for_each(call, ctx, self.identity.type_id, |index, state, ctx| {
                is_known = dispatch(call, index, &mut *(self.as_script)(state), ctx);
            })
        };
        if is_known { status } else { RK_UNUSED }
    }
}

/// Runs the hook on the instance at `index`, and says whether there is such a hook.
///
/// # Safety
/// `call` is the host's running call, whose events are of the type that its hook states.
unsafe fn dispatch(call: &RkCall, index: usize, script: &mut dyn Script, ctx: &mut Ctx) -> bool {
    // SAFETY: there is an event for each instance, and the host keeps its bytes during the call.
    let collision =
        |ctx: &Ctx| Collision::new(ctx, unsafe { *call.events.cast::<RkCollision>().add(index) });
    // SAFETY: likewise.
    let message = || unsafe {
        let raw = *call.events.cast::<RkMessage>().add(index);
        Message::new(raw.topic.get(), Entity(raw.sender), raw.type_name.get(), raw.payload.get())
    };
    // SAFETY: likewise.
    let task = || unsafe {
        let RkTask { id, routine, arguments, journal } = *call.events.cast::<RkTask>().add(index);
        Stored { id, routine: routine.get(), arguments: arguments.get(), journal: journal.get() }
    };
    match call.hook {
        RK_HOOK_START => script.start(ctx),
        RK_HOOK_LATE_UPDATE => script.late_update(ctx, call.dt),
        RK_HOOK_ENABLED => script.enabled(ctx),
        RK_HOOK_DISABLED => script.disabled(ctx),
        RK_HOOK_CHANGED => script.changed(ctx),
        RK_HOOK_RELOADED => script.reloaded(ctx),
        RK_HOOK_DESTROYED => script.destroyed(ctx),
        RK_HOOK_BUTTON => script.press(call.argument, ctx),
        RK_HOOK_COLLISION_ENTER => script.collision_enter(ctx, collision(ctx)),
        RK_HOOK_COLLISION_EXIT => script.collision_exit(ctx, collision(ctx)),
        RK_HOOK_SUBSCRIBE => script.subscribe(&mut Subscriptions::new(ctx)),
        RK_HOOK_MESSAGE => script.message(ctx, &message()),
        RK_HOOK_RESUME_TASK => coroutine::resume(script, ctx, &task(), Mode::Live),
        RK_HOOK_PLACE_TASK => coroutine::resume(script, ctx, &task(), Mode::Dry),
        _ => return false,
    }
    true
}

/// # Safety
/// As for [`Code::run`].
#[inline]
unsafe fn update_all<T: Behaviour>(call: &RkCall, ctx: &mut Ctx) -> RkStatus {
    let (dt, cursor) = (call.dt, call.cursor);
    // SAFETY: passed on to the caller.
    let mut runs = unsafe { Runs::of(call) };
    // Iterators would be more to compile at each save.
    while let Some(Run { first: RkInstance { mut state, mut entity }, end, spacing }) =
        runs.next_run()
    {
        while entity.index != end {
            // SAFETY: as in `for_each`, and each state is a live `T` that nothing else borrows.
            unsafe {
                ctx.call.enter(Entity(entity));
                cursor.write_volatile(entity.index);
                (*state.cast::<T>()).update(ctx, dt);
            }
            entity.index += 1;
            state = (state as usize + spacing) as *mut c_void;
        }
    }
    if ctx.is_unused(TypeId::of::<T>(), RK_HOOK_UPDATE) { RK_UNUSED } else { RK_OK }
}

/// # Safety
/// `call` is the host's running call.
unsafe fn for_each(
    call: &RkCall,
    ctx: &mut Ctx,
    behaviour: TypeId,
    mut hook: impl FnMut(usize, *mut c_void, &mut Ctx),
) -> RkStatus {
    // SAFETY: passed on to the caller.
    let instances = unsafe { array(call.instances, call.instance_count) };
    for (index, instance) in instances.iter().enumerate() {
        // SAFETY: the cursor is writable and the entity alive. The write is volatile because
        // another process reads it after a crash.
        unsafe {
            call.cursor.write_volatile(instance.entity.index);
            ctx.call.enter(Entity(instance.entity));
        }
        hook(index, instance.state, ctx);
    }
    if ctx.is_unused(behaviour, call.hook) { RK_UNUSED } else { RK_OK }
}
