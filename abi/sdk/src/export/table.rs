//! The functions that the host calls. Each relies on the promises that the ABI makes for it.

use super::class::{self, Code, Script};
use super::host::{Linkage, connect, host};
use super::patch;
use super::pool::Pool;
use super::traits::{IMPLEMENTATIONS, Implementation};
use crate::field::{Reader, Types};
use rekindle_abi::*;
use std::any::TypeId;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ffi::{CStr, c_char, c_void};
use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr;

/// It is here and not in `export!()`, so that a crate and its dependencies may each say that.
#[unsafe(export_name = "rekindle_library")]
static LIBRARY: RkLibrary = RkLibrary {
    abi_version: RK_ABI_VERSION,
    open: Some(open),
    close: Some(close),
    table: Some(table),
};

/// The same for a host that the behaviours are linked into. Any number of games may open it, on any
/// threads, and none closes it: what it keeps goes with each thread.
pub static LINKED: RkLibrary = RkLibrary { open: Some(open_linked), close: None, ..LIBRARY };

static BEHAVIOURS: RkBehaviourTable = RkBehaviourTable {
    schema: Some(schema),
    create: Some(create),
    destroy: Some(destroy),
    save: Some(save),
    load: Some(load),
    run: Some(run),
};

static TRAITS: RkTraitTable = RkTraitTable { implemented };

/// What the library keeps between calls. A static would leak it on each reload.
#[derive(Default)]
struct Runtime {
    /// Each with the number that the host's tables know it by: in a patch, its place in the base.
    classes: Vec<(&'static Code, u32)>,
    /// The instances of each.
    pools: Vec<Pool>,
    indices: BTreeMap<TypeId, u32>,
    /// By the trait, and the behaviour's name.
    implementations: BTreeMap<(TypeId, &'static str), &'static Implementation>,
    types: Types,
    fields: Vec<Vec<RkMember>>,
    behaviours: Vec<RkBehaviour>,
    schema: Option<RkSchema>,
    saved: Vec<u8>,
}

thread_local! {
    static RUNTIME: RefCell<Runtime> = RefCell::default();
}

/// The one place where panics stop.
fn catch<R>(on_panic: R, work: impl FnOnce() -> R) -> R {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| {
        host().into_iter().for_each(|host| host.report_caught(&*payload));
        // Dropping it could panic again.
        std::mem::forget(payload);
        on_panic
    })
}

fn guard<R>(on_panic: R, work: impl FnOnce(&mut Runtime) -> R) -> R {
    catch(on_panic, || RUNTIME.with_borrow_mut(work))
}

/// The place of a behaviour or global in the schema.
pub fn index_of(class: TypeId) -> Option<u32> {
    RUNTIME.with_borrow(|runtime| runtime.indices.get(&class).copied())
}

pub(super) fn implementation(of: TypeId, behaviour: &str) -> Option<&'static Implementation> {
    RUNTIME.with_borrow(|runtime| runtime.implementations.get(&(of, behaviour)).copied())
}

pub(super) fn name_of(behaviour: u32) -> &'static str {
    patch::name_in_base(behaviour).unwrap_or_else(|| code(behaviour).0.class.name)
}

pub(super) fn code(behaviour: u32) -> (&'static Code, u32) {
    RUNTIME.with_borrow(|runtime| runtime.classes[behaviour as usize])
}

/// `numbers` has this library's behaviours in their order, and then its guests.
pub(super) fn renumber(numbers: &[(TypeId, u32)]) {
    RUNTIME.with_borrow_mut(|runtime| {
        runtime.indices.extend(numbers.iter().copied());
        runtime.classes.iter_mut().zip(numbers).for_each(|(class, known)| class.1 = known.1);
    });
}

impl Runtime {
    fn script(&self, behaviour: u32, state: *mut c_void) -> *mut dyn Script {
        (self.classes[behaviour as usize].0.as_script)(state)
    }

    fn describe(&mut self) -> RkSchema {
        self.implementations =
            IMPLEMENTATIONS.iter().map(|it| ((it.of, (it.behaviour_name)()), it)).collect();
        for code @ Code { class, .. } in class::BEHAVIOURS.iter() {
            let fields = self.fields.push_mut(self.types.members(class.fields));
            let number = self.classes.len() as u32;
            self.indices.insert(code.identity.type_id, number);
            self.classes.push((code, number));
            self.pools.push(Pool::new(code.identity.layout));
            self.behaviours.push(RkBehaviour {
                name: RkStr::text(class.name),
                was: RkStr::text(class.was),
                doc: RkStr::text(class.doc),
                file: RkStr::text(class.file),
                line: class.line,
                order: class.order,
                fields: fields.as_ptr(),
                field_count: fields.len(),
                buttons: RkStr::text(class.buttons),
                flags: class.flags,
            });
        }
        RkSchema {
            types: self.types.as_slice().as_ptr(),
            type_count: self.types.as_slice().len(),
            behaviours: self.behaviours.as_ptr(),
            behaviour_count: self.behaviours.len(),
        }
    }
}

unsafe extern "C" fn open(host: *const RkHost) -> RkStatus {
    // SAFETY: the host outlives the library.
    guard(RK_FAULT, |_| unsafe { connect(&*host, Linkage::Loaded) })
}

unsafe extern "C" fn open_linked(host: *const RkHost) -> RkStatus {
    // SAFETY: the host is a static of this program.
    guard(RK_FAULT, |_| unsafe { connect(&*host, Linkage::Linked) })
}

unsafe extern "C" fn close() {
    guard((), |runtime| {
        *runtime = Runtime::default();
        drop(std::panic::take_hook());
        // Nobody is left to tell if the last unfinished `print!` cannot be written.
        let _ = std::io::stdout().flush();
    });
}

unsafe extern "C" fn table(name: *const c_char) -> *const c_void {
    // SAFETY: table names end in NUL.
    let name = unsafe { CStr::from_ptr(name) };
    match name {
        _ if name == RK_BEHAVIOUR_TABLE => (&raw const BEHAVIOURS).cast(),
        _ if name == RK_TRAIT_TABLE => (&raw const TRAITS).cast(),
        _ => ptr::null(),
    }
}

extern "C" fn implemented(behaviour: u32) -> RkStr {
    guard(RkStr::text(""), |runtime| {
        let id = runtime.classes[behaviour as usize].0.identity.type_id;
        runtime.saved.clear();
        for it in runtime.implementations.values().filter(|it| it.behaviour == id) {
            runtime.saved.extend((it.trait_name)().bytes().chain(*b"\n"));
        }
        RkStr::new(&runtime.saved)
    })
}

unsafe extern "C" fn schema() -> *const RkSchema {
    guard(ptr::null(), |runtime| {
        let schema = runtime.schema.unwrap_or_else(|| runtime.describe());
        runtime.schema.insert(schema)
    })
}

unsafe extern "C" fn create(behaviour: u32) -> *mut c_void {
    guard(ptr::null_mut(), |runtime| {
        let Some(create) = runtime.classes[behaviour as usize].0.create else {
            return ptr::null_mut();
        };
        let place = runtime.pools[behaviour as usize].take();
        // SAFETY: that pool has the layout of this behaviour.
        unsafe { create(place) };
        place
    })
}

unsafe extern "C" fn destroy(behaviour: u32, state: *mut c_void) -> RkStatus {
    guard(RK_FAULT, |runtime| {
        // SAFETY: `create` made it, and the host never uses it again.
        unsafe { runtime.script(behaviour, state).drop_in_place() };
        runtime.pools[behaviour as usize].give_back(state);
        RK_OK
    })
}

unsafe extern "C" fn save(
    behaviour: u32,
    state: *mut c_void,
    field: u32,
    value: *mut RkBytes,
) -> RkStatus {
    guard(RK_FAULT, |runtime| {
        // SAFETY: `create` made it, and nothing borrows it.
        let script = unsafe { &mut *runtime.script(behaviour, state) };
        runtime.saved.clear();
        script.fields(&mut |fields| fields[field as usize].save(&mut runtime.saved));
        // SAFETY: `value` is writable.
        unsafe { value.write(RkBytes::new(&runtime.saved)) };
        RK_OK
    })
}

unsafe extern "C" fn load(
    behaviour: u32,
    state: *mut c_void,
    field: u32,
    value: RkBytes,
) -> RkStatus {
    guard(RK_FAULT, |runtime| {
        // SAFETY: `create` made it, nothing borrows it, and the bytes outlive the call.
        let (script, bytes) = unsafe { (&mut *runtime.script(behaviour, state), value.get()) };
        let mut outcome = Ok(());
        script.fields(&mut |fields| {
            let field = &mut *fields[field as usize];
            // A serde value deep inside may be rejected after its neighbours were overwritten.
            runtime.saved.clear();
            field.save(&mut runtime.saved);
            outcome = Reader::load_all(field, bytes).inspect_err(|_| {
                let _ = Reader::load_all(field, &runtime.saved);
            });
        });
        let (Err(reason), Some(host)) = (outcome, host()) else { return RK_OK };
        host.fault(&reason, "", 0);
        RK_REJECTED
    })
}

unsafe extern "C" fn run(behaviour: u32, call: *const RkCall) -> RkStatus {
    // The runtime stays free, because a hook that spawns has the host call `create`.
    catch(RK_FAULT, || {
        let Some(host) = host() else { return RK_FAULT };
        let (code, number) = code(behaviour);
        // SAFETY: this is the running call, and its instances are of this behaviour.
        unsafe { code.run(host, number, &*call) }
    })
}
