//! The host's side of the C ABI: the call that runs a hook, and the functions that a hook may call.

#![expect(unsafe_code, reason = "the boundary with the library")]

use super::State;
use super::entities::Entities;
use crate::black_box;
use crate::diagnostic::Level;
use crate::library::{self, Failure, Library, Panic};
use rekindle_abi::*;
use serde::{Deserialize, Serialize};
use std::cell::Cell;
use std::ffi::{CStr, c_char, c_void};
use std::ptr;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;

pub(crate) static HOST: RkHost = RkHost { abi_version: RK_ABI_VERSION, table, log, fault };
static WORLD: RkWorldTable = RkWorldTable { is_alive, name, parent, child, random };
static LOG_SINK: OnceLock<fn(LogLine)> = OnceLock::new();

const MAX_MESSAGE_BYTES: usize = 16 << 10;

thread_local! {
    /// Set while this thread runs a hook, for `log`, which has no world argument.
    static RUNNING: Cell<*const Entities> = const { Cell::new(ptr::null()) };
}

/// A line for the console.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LogLine {
    /// How much it matters.
    pub level: Level,
    /// The text.
    pub message: String,
    /// The id of the entity whose behaviour wrote it.
    pub entity: Option<String>,
    /// The tick that it was written in, during play.
    pub frame: Option<u64>,
}

pub(crate) fn set_log_sink(sink: fn(LogLine)) {
    LOG_SINK.get_or_init(|| sink);
}

impl State {
    /// Runs a hook on `instances`, which are live ones of `behaviour`. Says whether it has the hook.
    pub(super) fn run(
        &mut self,
        library: &Library,
        behaviour: usize,
        (hook, argument): (RkHook, u32),
        instances: &[RkInstance],
    ) -> Result<bool, Failure> {
        let call = RkCall {
            hook,
            argument,
            instances: instances.as_ptr(),
            instance_count: instances.len(),
            cursor: black_box::own().cursor.as_ptr(),
            world: (&raw const self.entities).cast(),
            transforms: self.transforms.as_mut_ptr().cast(),
            frame: self.frame,
            time: self.time,
            dt: self.tick_seconds as f32,
        };
        RUNNING.set(&self.entities);
        // SAFETY: `&mut self` keeps the entities and transforms to this call.
        let outcome = unsafe { library.run(behaviour, &call) };
        RUNNING.set(ptr::null());
        outcome
    }
}

unsafe extern "C" fn table(name: *const c_char) -> *const c_void {
    // SAFETY: table names end in NUL.
    let name = unsafe { CStr::from_ptr(name) };
    if name == RK_WORLD_TABLE { (&raw const WORLD).cast() } else { ptr::null() }
}

unsafe extern "C" fn log(level: RkLevel, message: RkStr) {
    let level = match level {
        RK_LEVEL_DEBUG => Level::Debug,
        RK_LEVEL_INFO => Level::Info,
        RK_LEVEL_WARNING => Level::Warning,
        _ => Level::Error,
    };
    // SAFETY: the text outlives the call.
    write_line(level, unsafe { text(message) });
}

unsafe extern "C" fn fault(message: RkStr, file: RkStr, line: u32) {
    // SAFETY: the texts outlive the call.
    let (message, file) = unsafe { (text(message), text(file)) };
    if library::is_calling_thread() {
        library::note_reason(Panic { message, file, line });
    } else {
        write_line(Level::Error, format!("a thread panicked at {file}:{line}: {message}"));
    }
}

fn write_line(level: Level, message: String) {
    // SAFETY: the pointer is set only while `State::run` borrows the entities.
    let entities = unsafe { RUNNING.get().as_ref() };
    let cursor = black_box::own().cursor.load(Relaxed) as usize;
    let entity = entities.and_then(|entities| Some(entities.nodes.get(cursor)?.id.clone()));
    let frame = entities.map(|_| black_box::own().frame.load(Relaxed));
    if let Some(sink) = LOG_SINK.get() {
        sink(LogLine { level, message, entity, frame });
    }
}

/// # Safety
/// As for [`RkBytes::get`].
unsafe fn text(text: RkStr) -> String {
    // SAFETY: passed on to the caller.
    let bytes = unsafe { text.get() };
    let ellipsis = if bytes.len() > MAX_MESSAGE_BYTES { "…" } else { "" };
    String::from_utf8_lossy(&bytes[..bytes.len().min(MAX_MESSAGE_BYTES)]).into_owned() + ellipsis
}

/// Defines functions of the world table, with the opaque world turned back into the entities.
macro_rules! world_functions {
    ($(fn $name:ident($entities:ident $(, $argument:ident: $type:ty)*) -> $result:ty $body:block)*) => {$(
        unsafe extern "C" fn $name(world: *const RkWorld $(, $argument: $type)*) -> $result {
            // SAFETY: the library passes back what `State::run` gave it, during that call.
            let $entities = unsafe { &*world.cast::<Entities>() };
            $body
        }
    )*};
}

world_functions! {
    fn is_alive(entities, entity: RkEntity) -> bool {
        entities.node(entity).is_some()
    }

    fn name(entities, entity: RkEntity) -> RkStr {
        RkStr::text(entities.node(entity).map_or("", |node| node.label()))
    }

    fn parent(entities, entity: RkEntity) -> RkEntity {
        let parent = entities.node(entity).and_then(|node| node.parent);
        parent.map(|index| entities.handle(index)).unwrap_or_default()
    }

    fn child(entities, entity: RkEntity, index: u32) -> RkEntity {
        let child = entities.node(entity).and_then(|node| node.children.get(index as usize));
        child.map(|&index| entities.handle(index)).unwrap_or_default()
    }

    fn random(entities) -> u64 {
        entities.random()
    }
}
