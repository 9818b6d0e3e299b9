//! One library that is open, whether it was loaded or linked in.

use crate::code::caller::check;
use crate::code::caller::panicked;
use crate::failure::Failure;
use rekindle::__private::Patching;
use rekindle_abi::*;
use rekindle_model::schema::{Schema, read_behaviours, read_types};
use std::ffi::CStr;
use std::ffi::c_void;

/// The way into a library.
#[derive(Clone, Copy)]
pub struct LibraryEntry {
    /// Of this version of the ABI.
    pub table: &'static RkLibrary,
    /// What the monitor is told while this library runs. A runner gives its address in memory.
    pub tag: u64,
}

/// A library whose behaviours take the place of those of the same types in another, its base.
#[derive(Clone, Copy)]
pub struct PatchEntry {
    pub library: LibraryEntry,
    pub own: &'static Patching,
    pub base: &'static Patching,
}

/// An `RkBehaviourTable` that has been found complete.
pub(crate) struct Library {
    pub entry: LibraryEntry,
    pub create: unsafe extern "C" fn(u32) -> *mut c_void,
    pub destroy: unsafe extern "C" fn(u32, *mut c_void) -> RkStatus,
    pub save: unsafe extern "C" fn(u32, *mut c_void, u32, *mut RkBytes) -> RkStatus,
    pub load: unsafe extern "C" fn(u32, *mut c_void, u32, RkBytes) -> RkStatus,
    pub run: unsafe extern "C" fn(u32, *const RkCall) -> RkStatus,
}

impl Library {
    /// Also returns its schema, without the defaults.
    ///
    /// # Safety
    /// The library keeps the promises of the ABI, and is ready for its first call.
    pub(crate) unsafe fn open(
        entry: LibraryEntry,
        host: &'static RkHost,
    ) -> Result<(Self, Schema), Failure> {
        // SAFETY: this is the first call, the host is static, and the name fixes the table's type.
        let table = unsafe {
            check(entry.table.open.map_or(RK_OK, |open| open(host)))?;
            let table = entry.table.table.map(|table| table(RK_BEHAVIOUR_TABLE.as_ptr()));
            table.and_then(|table| table.cast::<RkBehaviourTable>().as_ref())
        };
        let Some(&RkBehaviourTable {
            schema: Some(describe),
            create: Some(create),
            destroy: Some(destroy),
            save: Some(save),
            load: Some(load),
            run: Some(run),
        }) = table
        else {
            return Err(format!("it has no complete table {RK_BEHAVIOUR_TABLE:?}").into());
        };
        // SAFETY: the library is open, and vouches for every pointer in its schema.
        let schema = unsafe {
            let raw = describe().as_ref().ok_or_else(panicked)?;
            let mut schema = read_types(array(raw.types, raw.type_count))?;
            schema.behaviours =
                read_behaviours(&schema, array(raw.behaviours, raw.behaviour_count))?;
            let named = |name: &CStr| entry.table.table.map(|table| table(name.as_ptr()));
            // A library that knows of one table may give that for every name.
            let traits = named(RK_TRAIT_TABLE).filter(|it| Some(*it) != named(RK_BEHAVIOUR_TABLE));
            if let Some(traits) = traits.and_then(|it| it.cast::<RkTraitTable>().as_ref()) {
                for (behaviour, index) in schema.behaviours.iter_mut().zip(0..) {
                    let names = String::from_utf8_lossy((traits.implemented)(index).get());
                    behaviour.traits = names.lines().map(str::to_owned).collect();
                }
            }
            schema
        };
        Ok((Self { entry, create, destroy, save, load, run }, schema))
    }
}
