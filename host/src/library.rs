//! A loaded behaviour library, behind safe functions. Only a runner has one.
//!
//! The library is trusted to keep the ABI's promises. If it does not, the runner is all that dies.

#![expect(unsafe_code, reason = "the boundary with the library")]

use crate::black_box::{self, NO_ENTITY};
use crate::component::built_in_schema;
use crate::os;
use crate::schema::{self, Behaviour, Schema};
use rekindle_abi::*;
use serde::{Deserialize, Serialize};
use std::cell::{Cell, RefCell};
use std::error::Error;
use std::ffi::c_void;
use std::path::Path;
use std::ptr::NonNull;

/// Why a call did not do its work.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Failure {
    /// It was refused, and nothing changed.
    Refused(String),
    /// It stopped halfway, so the world cannot be trusted.
    Panicked(Panic),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Panic {
    pub message: String,
    pub file: String,
    pub line: u32,
}

impl Failure {
    /// The game has passed one of the host's limits.
    pub(crate) fn runaway(message: String) -> Self {
        Self::Panicked(Panic { message, file: String::new(), line: 0 })
    }
}

impl From<String> for Failure {
    fn from(reason: String) -> Self {
        Self::Refused(reason)
    }
}

thread_local! {
    static REASON: RefCell<Option<Panic>> = const { RefCell::new(None) };
    static IS_CALLER: Cell<bool> = const { Cell::new(false) };
}

/// Whether this thread calls a library, rather than being one that a behaviour spawned.
pub(crate) fn is_calling_thread() -> bool {
    IS_CALLER.get()
}

/// Keeps what the library told `RkHost.fault` until its call returns.
pub(crate) fn note_reason(reason: Panic) {
    black_box::own().trace(None);
    REASON.set(Some(reason));
}

/// A behaviour's state inside the library. It is freed only by [`Library::destroy`], because
/// dropping it runs user code, which may fault.
#[derive(Debug)]
pub(crate) struct Instance {
    /// An index into the schema's behaviours.
    pub behaviour: usize,
    state: NonNull<c_void>,
}

impl Instance {
    pub(crate) fn state(&self) -> *mut c_void {
        self.state.as_ptr()
    }
}

/// The mapped file. It must outlive the thread that called it, whose exit runs its destructors.
pub(crate) struct Mapping(libloading::Library);

/// A library that is open. It stays on the thread that opened it.
pub(crate) struct Library {
    pub schema: Schema,
    entry: &'static RkLibrary,
    table: &'static RkBehaviourTable,
    base: u64,
    /// The instances that gave the defaults. They go last, so that loading runs no `Drop`.
    prototypes: Vec<Instance>,
    /// The behaviour that the black box names.
    named: Cell<Option<usize>>,
}

const COMPLETE: &str = "the table was checked on opening";

impl Mapping {
    pub(crate) fn open(path: &Path) -> Result<Self, String> {
        black_box::own().set_behaviour("");
        // SAFETY: running the user's code is the point.
        let opened = black_box::own().across(NO_ENTITY, || unsafe { os::open_library(path) });
        opened.map(Self).map_err(|error| error.source().unwrap_or(&error).to_string())
    }

    /// The result must be gone before `self` is.
    pub(crate) fn entry(&self) -> Result<&'static RkLibrary, String> {
        // SAFETY: the symbol is data, and only its address is taken.
        let Ok(symbol) = (unsafe { self.0.get::<*const RkLibrary>(c"rekindle_library") }) else {
            return Err("it exports no behaviours: add `rekindle::export!();` to lib.rs".into());
        };
        // SAFETY: every version of the ABI starts with its number.
        let version = unsafe { symbol.cast::<u32>().read() };
        if version != RK_ABI_VERSION {
            return Err(format!(
                "it was built for ABI version {version}, and this Rekindle has version \
                 {RK_ABI_VERSION}: run `rekindle upgrade` and build it again, or install a newer Rekindle"
            ));
        }
        // SAFETY: the version fixes the layout.
        Ok(unsafe { &**symbol })
    }
}

impl Library {
    pub(crate) fn open(entry: &'static RkLibrary, host: &'static RkHost) -> Result<Self, Failure> {
        let base = os::base_address(std::ptr::from_ref(entry).cast());
        black_box::own().set_base(base);
        IS_CALLER.set(true);
        // SAFETY: this is the first call, the host is static, and the name fixes the table's type.
        let table = black_box::own().across(NO_ENTITY, || unsafe {
            check(entry.open.map_or(RK_OK, |open| open(host)))?;
            let table = entry.table.map(|table| table(RK_BEHAVIOUR_TABLE.as_ptr()));
            Ok::<_, Failure>(table.and_then(|table| table.cast::<RkBehaviourTable>().as_ref()))
        })?;
        let Some(
            table @ RkBehaviourTable {
                schema: Some(_),
                create: Some(_),
                destroy: Some(_),
                save: Some(_),
                load: Some(_),
                run: Some(_),
            },
        ) = table
        else {
            return Err(format!("it has no complete table {RK_BEHAVIOUR_TABLE:?}").into());
        };
        let (schema, prototypes) = (Schema::default(), Vec::new());
        let mut library = Self { schema, entry, table, base, prototypes, named: Cell::new(None) };
        library.read_schema()?;
        library.read_defaults()?;
        Ok(library)
    }

    fn read_schema(&mut self) -> Result<(), Failure> {
        // SAFETY: the library is open, and vouches for every pointer in its schema.
        unsafe {
            let raw = black_box::own().across(NO_ENTITY, || self.table.schema.expect(COMPLETE)());
            let raw = raw.as_ref().ok_or_else(panicked)?;
            self.schema = schema::read_types(array(raw.types, raw.type_count))?;
            let behaviours = array(raw.behaviours, raw.behaviour_count);
            self.schema.behaviours = schema::read_behaviours(&self.schema, behaviours)?;
        }
        Ok(check_names(&self.schema.behaviours)?)
    }

    fn read_defaults(&mut self) -> Result<(), Failure> {
        for index in 0..self.schema.behaviours.len() {
            let prototype = self.create(index, NO_ENTITY)?;
            let fields = 0..self.schema.behaviours[index].fields.len();
            let defaults =
                fields.map(|field| self.save(&prototype, NO_ENTITY, field, <[u8]>::to_vec));
            self.schema.behaviours[index].defaults = defaults.collect::<Result<_, _>>()?;
            self.prototypes.push(prototype);
        }
        Ok(())
    }

    /// Points the black box at this library. Two are open during a reload.
    pub(crate) fn claim_black_box(&self) {
        black_box::own().set_base(self.base);
        black_box::own().set_behaviour("");
        self.named.set(None);
    }

    fn call<R>(&self, behaviour: usize, entity: u32, call: impl FnOnce(u32) -> R) -> R {
        // A hook that spawns has instances made, and is the one at fault again afterwards.
        let outer = self.running();
        self.name(behaviour);
        let result = black_box::own().across(entity, || call(behaviour as u32));
        outer.into_iter().for_each(|outer| self.name(outer));
        result
    }

    /// The behaviour whose call has yet to return.
    pub(crate) fn running(&self) -> Option<usize> {
        self.named.get().filter(|_| black_box::own().running_call().is_some())
    }

    fn name(&self, behaviour: usize) {
        if self.named.replace(Some(behaviour)) != Some(behaviour) {
            black_box::own().set_behaviour(&self.schema.behaviours[behaviour].name);
        }
    }

    /// `entity` is only for naming in a fault, here and below.
    pub(crate) fn create(&self, behaviour: usize, entity: u32) -> Result<Instance, Failure> {
        // SAFETY: `call` has checked the index.
        let state =
            self.call(behaviour, entity, |it| unsafe { self.table.create.expect(COMPLETE)(it) });
        Ok(Instance { behaviour, state: NonNull::new(state).ok_or_else(panicked)? })
    }

    pub(crate) fn destroy(&self, instance: Instance, entity: u32) -> Result<(), Failure> {
        // SAFETY: this library made the instance, which is given up here.
        check(self.call(instance.behaviour, entity, |behaviour| unsafe {
            self.table.destroy.expect(COMPLETE)(behaviour, instance.state.as_ptr())
        }))
    }

    /// Shows the encoding of a field to `read`.
    pub(crate) fn save<R>(
        &self,
        instance: &Instance,
        entity: u32,
        field: usize,
        read: impl FnOnce(&[u8]) -> R,
    ) -> Result<R, Failure> {
        let mut value = RkBytes::new(&[]);
        // SAFETY: this library made the instance, and `value` is writable.
        check(self.call(instance.behaviour, entity, |behaviour| unsafe {
            let save = self.table.save.expect(COMPLETE);
            save(behaviour, instance.state.as_ptr(), field as u32, &mut value)
        }))?;
        // SAFETY: the bytes are valid until the next call, and `read` cannot keep them.
        Ok(read(unsafe { value.get() }))
    }

    pub(crate) fn load(
        &self,
        instance: &Instance,
        entity: u32,
        field: usize,
        value: &[u8],
    ) -> Result<(), Failure> {
        // SAFETY: this library made the instance, and the bytes outlive the call.
        check(self.call(instance.behaviour, entity, |behaviour| unsafe {
            let load = self.table.load.expect(COMPLETE);
            load(behaviour, instance.state.as_ptr(), field as u32, RkBytes::new(value))
        }))
    }

    /// Runs a hook, and says whether the behaviour has it.
    ///
    /// # Safety
    /// `call` is as the ABI describes it, with instances of `behaviour` from this library.
    pub(crate) unsafe fn run(&self, behaviour: usize, call: &RkCall) -> Result<bool, Failure> {
        // SAFETY: passed on to the caller.
        let run = |behaviour| unsafe { self.table.run.expect(COMPLETE)(behaviour, call) };
        match self.call(behaviour, NO_ENTITY, run) {
            RK_UNUSED => Ok(false),
            status => check(status).map(|()| true),
        }
    }

    /// Ends the library's work. Its other instances must be gone, or given up.
    pub(crate) fn close(mut self) {
        for prototype in std::mem::take(&mut self.prototypes) {
            // It was never part of a game, so a panic in its `Drop` harms nothing.
            let _ = self.destroy(prototype, NO_ENTITY);
        }
        // SAFETY: this is the last call.
        black_box::own().across(NO_ENTITY, || self.entry.close.map(|close| unsafe { close() }));
    }
}

#[inline]
fn check(status: RkStatus) -> Result<(), Failure> {
    match status {
        RK_OK => Ok(()),
        RK_REJECTED => Err(REASON.take().map_or("rejected".into(), |reason| reason.message).into()),
        _ => Err(panicked()),
    }
}

fn panicked() -> Failure {
    let message = "the library failed without giving a reason".into();
    Failure::Panicked(REASON.take().unwrap_or(Panic { message, file: String::new(), line: 0 }))
}

/// A name, earlier ones included, must lead to one behaviour.
fn check_names(behaviours: &[Behaviour]) -> Result<(), String> {
    let place = |behaviour: &Behaviour| match behaviour.file.as_str() {
        "" => format!("`{}`", behaviour.name),
        file => format!("`{}` ({file}:{})", behaviour.name, behaviour.line),
    };
    let mut owners = std::collections::HashMap::new();
    for behaviour in behaviours {
        for name in std::iter::once(&behaviour.name).chain(&behaviour.was) {
            if built_in_schema().behaviour(name).is_some() {
                let behaviour = place(behaviour);
                return Err(format!(
                    "{behaviour} takes `{name}`, a built-in component's name: rename it"
                ));
            }
            if let Some(first) = owners.insert(name, behaviour) {
                let (first, second) = (place(first), place(behaviour));
                return Err(format!(
                    "{first} and {second} both take the name `{name}`: rename one"
                ));
            }
        }
    }
    Ok(())
}
