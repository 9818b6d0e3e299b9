//! The code of a game's behaviours, behind safe functions.
//!
//! Libraries are trusted to keep the ABI's promises. If one does not, its runner is all that dies.
#![expect(unsafe_code, reason = "the boundary with the library")]

pub(crate) mod caller;
pub(crate) mod library;

use crate::code::caller::panicked;
use crate::code::caller::{check, under_monitor};
use crate::code::library::{Library, LibraryEntry, PatchEntry};
use crate::failure::Failure;
use crate::monitor::{Activity, Monitor};
use rekindle::__private::Place;
use rekindle_abi::*;
use rekindle_model::schema::{Behaviour, Schema};
use std::cell::Cell;
use std::ffi::c_void;
use std::ops::Range;
use std::ptr::NonNull;
use std::rc::Rc;

/// A behaviour's state inside its library. It is freed only by [`Code::destroy`], because dropping
/// it runs user code, which may fault.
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

/// Where some code of a behaviour is.
#[derive(Clone, Copy, PartialEq)]
struct Home {
    /// An index into the schema's behaviours.
    behaviour: usize,
    library: usize,
    /// What that library knows it by.
    index: u32,
}

/// The behaviours of one or more open libraries. It stays on the thread that opened them.
pub struct Code {
    pub(crate) schema: Schema,
    pub(crate) monitor: Rc<dyn Monitor>,
    /// The monitor's, which every call needs.
    activity: NonNull<Activity>,
    /// Each with the place of its behaviours in the schema.
    libraries: Vec<(Library, Range<usize>)>,
    /// For each behaviour of the schema, where its instances are made, saved and dropped.
    homes: Vec<Home>,
    /// And where its hooks are, which may be in a patch.
    hooks: Vec<Home>,
    /// The instances that gave the defaults, and that values are tried on. They go last, so that loading runs no `Drop`.
    prototypes: Vec<Instance>,
    /// For each behaviour, the fields that may fail to load what they saved.
    pub(crate) fallible_fields: Vec<Vec<usize>>,
    /// The behaviour that the monitor names.
    named: Cell<Option<Home>>,
}

impl Code {
    /// # Safety
    /// As for [`Code::open`].
    pub(crate) unsafe fn open_for(
        host: &'static RkHost,
        entries: &[LibraryEntry],
        patch: Option<PatchEntry>,
        monitor: Rc<dyn Monitor>,
    ) -> Result<Self, Failure> {
        let (schema, libraries, homes, hooks, prototypes, fallible_fields, named) =
            Default::default();
        let activity = monitor.activity().into();
        let mut code = Self {
            schema,
            monitor,
            activity,
            libraries,
            homes,
            hooks,
            prototypes,
            fallible_fields,
            named,
        };
        for (position, &entry) in entries.iter().enumerate() {
            code.activity().set_code(entry.tag, "");
            // SAFETY: passed on to the caller.
            let open = || unsafe { Library::open(entry, host) };
            let (library, schema) = code.call_under(None, open)?;
            let first = code.homes.len();
            let home =
                |index| Home { behaviour: first + index, library: position, index: index as u32 };
            code.homes.extend((0..schema.behaviours.len()).map(home));
            code.libraries.push((library, first..code.homes.len()));
            code.schema.append(schema);
        }
        code.hooks = code.homes.clone();
        if let Some(patch) = patch {
            // SAFETY: passed on to the caller.
            unsafe { code.apply(patch, host) }?;
        }
        check_names(&code.schema.behaviours)?;
        code.schema.note_taken_names();
        code.read_defaults()?;
        for Behaviour { fields, .. } in &code.schema.behaviours {
            let fallible = (0..fields.len()).filter(|&it| code.schema.holds_json(fields[it].ty));
            code.fallible_fields.push(fallible.collect());
        }
        Ok(code)
    }

    /// # Safety
    /// As for [`Code::open`]. The first library is open.
    unsafe fn apply(&mut self, patch: PatchEntry, host: &'static RkHost) -> Result<(), Failure> {
        self.activity().set_code(patch.library.tag, "");
        // SAFETY: passed on to the caller.
        let open = || unsafe { Library::open(patch.library, host) };
        let (library, schema) = self.call_under(None, open)?;
        let mut places = vec![Place::default(); schema.behaviours.len()];
        // SAFETY: both are open, and there is room for each behaviour.
        if unsafe { (patch.own.join)(patch.base, places.as_mut_ptr()) } != RK_OK {
            return Err("the size of a behaviour or a global has changed".to_owned().into());
        }
        self.schema.append(schema);
        // Each in turn is the last of the schema, and takes the place of the base's or goes.
        for (index, place) in places.into_iter().enumerate().rev() {
            let behaviour = place.index as usize;
            self.hooks[behaviour] =
                Home { behaviour, library: self.libraries.len(), index: index as u32 };
            if place.is_whole {
                self.schema.behaviours.swap_remove(behaviour);
                self.homes[behaviour] = self.hooks[behaviour];
            } else {
                self.schema.behaviours.pop();
            }
        }
        // Once joined, it calls the host with the base's numbers.
        self.libraries.push((library, self.libraries[0].1.clone()));
        Ok(())
    }

    fn read_defaults(&mut self) -> Result<(), Failure> {
        for index in 0..self.schema.behaviours.len() {
            let prototype = self.create(index, None)?;
            let fields = 0..self.schema.behaviours[index].fields.len();
            let defaults = fields.map(|field| self.save(&prototype, None, field, <[u8]>::to_vec));
            self.schema.behaviours[index].defaults = defaults.collect::<Result<_, _>>()?;
            self.prototypes.push(prototype);
        }
        Ok(())
    }

    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// Whether its first library is the SDK of this very program.
    pub(crate) fn is_linked(&self) -> bool {
        let first = self.libraries.first().map(|(library, _)| library.entry.table);
        first.is_some_and(|table| std::ptr::eq(table, &rekindle::__private::LINKED))
    }

    #[inline]
    pub(crate) fn activity(&self) -> &Activity {
        // SAFETY: it is borrowed from the monitor, which this keeps alive and never replaces.
        unsafe { self.activity.as_ref() }
    }

    #[inline]
    pub(crate) fn call_under<R>(&self, entity: Option<u32>, call: impl FnOnce() -> R) -> R {
        under_monitor(&*self.monitor, || self.activity().across(entity, call))
    }

    /// Has the monitor name this code, and none of its behaviours. During a reload, the old code
    /// and the new share one monitor.
    pub fn claim_monitor(&self) {
        let tag = self.libraries.first().map_or(0, |(library, _)| library.entry.tag);
        self.activity().set_code(tag, "");
        self.named.set(None);
    }

    #[inline]
    fn call<R>(&self, home: Home, entity: Option<u32>, call: impl FnOnce(&Library, u32) -> R) -> R {
        // A hook that spawns has instances made, and is the one at fault again afterwards.
        let outer = self.activity().running_call().map(|_| self.named.get());
        self.name(home);
        let library = &self.libraries[home.library].0;
        let result = self.call_under(entity, || call(library, home.index));
        match outer {
            Some(Some(outer)) => self.name(outer),
            Some(None) => self.claim_monitor(),
            None => {}
        }
        result
    }

    /// The behaviour whose call has yet to return.
    #[inline]
    pub(crate) fn running(&self) -> Option<usize> {
        self.activity().running_call().and(self.named.get()).map(|home| home.behaviour)
    }

    /// The place in the schema of the behaviour that the running library knows by `index`.
    pub(crate) fn behaviour_of_caller(&self, index: u32) -> Option<usize> {
        let library = self.named.get().map_or(0, |home| home.library);
        self.libraries[library].1.clone().nth(index as usize)
    }

    #[inline]
    fn name(&self, home: Home) {
        if self.named.replace(Some(home)) != Some(home) {
            let (library, _) = &self.libraries[home.library];
            self.activity()
                .set_code(library.entry.tag, &self.schema.behaviours[home.behaviour].name);
        }
    }

    /// `entity` is only for naming in a fault, here and below.
    pub(crate) fn create(
        &self,
        behaviour: usize,
        entity: Option<u32>,
    ) -> Result<Instance, Failure> {
        // SAFETY: the index is one of that library's.
        let state = self.call(self.homes[behaviour], entity, |library, index| unsafe {
            (library.create)(index)
        });
        Ok(Instance { behaviour, state: NonNull::new(state).ok_or_else(panicked)? })
    }

    pub(crate) fn destroy(&self, instance: Instance, entity: Option<u32>) -> Result<(), Failure> {
        // SAFETY: that library made the instance, which is given up here.
        check(self.call(self.homes[instance.behaviour], entity, |library, index| unsafe {
            (library.destroy)(index, instance.state())
        }))
    }

    /// Shows the encoding of a field to `read`.
    pub(crate) fn save<R>(
        &self,
        instance: &Instance,
        entity: Option<u32>,
        field: usize,
        read: impl FnOnce(&[u8]) -> R,
    ) -> Result<R, Failure> {
        let mut value = RkBytes::new(&[]);
        // SAFETY: that library made the instance, and `value` is writable.
        check(self.call(self.homes[instance.behaviour], entity, |library, index| unsafe {
            (library.save)(index, instance.state(), field as u32, &mut value)
        }))?;
        // SAFETY: the bytes are valid until the next call, and `read` cannot keep them.
        Ok(read(unsafe { value.get() }))
    }

    pub(crate) fn load(
        &self,
        instance: &Instance,
        entity: Option<u32>,
        field: usize,
        value: &[u8],
    ) -> Result<(), Failure> {
        // SAFETY: that library made the instance, and the bytes outlive the call.
        check(self.call(self.homes[instance.behaviour], entity, |library, index| unsafe {
            (library.load)(index, instance.state(), field as u32, RkBytes::new(value))
        }))
    }

    /// Why a field would not load `value`, if it would not. No instance of a game is touched.
    pub(crate) fn rejection(
        &self,
        behaviour: usize,
        entity: u32,
        field: usize,
        value: &[u8],
    ) -> Result<Option<String>, Failure> {
        match self.load(&self.prototypes[behaviour], Some(entity), field, value) {
            Err(Failure::Refused(reason)) => Ok(Some(reason)),
            outcome => outcome.map(|()| None),
        }
    }

    /// Runs a hook, and says whether the behaviour has it.
    ///
    /// # Safety
    /// `call` is as the ABI describes it, with live instances of `behaviour` from this code.
    pub(crate) unsafe fn run(&self, behaviour: usize, call: &RkCall) -> Result<bool, Failure> {
        // SAFETY: passed on to the caller.
        match self.call(self.hooks[behaviour], None, |library, index| unsafe {
            (library.run)(index, call)
        }) {
            RK_UNUSED => Ok(false),
            status => check(status).map(|()| true),
        }
    }

    /// Ends the libraries' work. Their other instances must be gone, or given up.
    pub fn close(mut self) {
        for prototype in std::mem::take(&mut self.prototypes) {
            // It was never part of a game, so a panic in its `Drop` harms nothing.
            let _ = self.destroy(prototype, None);
        }
        for close in self.libraries.iter().filter_map(|(library, _)| library.entry.table.close) {
            // SAFETY: this is the last call.
            self.call_under(None, || unsafe { close() });
        }
    }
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
