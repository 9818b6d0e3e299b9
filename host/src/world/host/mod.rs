//! The host's side of the C ABI: the call that runs a hook, and the functions that a hook may call.

#![expect(unsafe_code, reason = "the boundary with the library")]

mod arguments;
mod tables;

use super::World;
use crate::black_box;
use crate::diagnostic::{Level, LogLine};
use crate::library::{self, Failure, Panic};
use rekindle_abi::*;
use std::cell::Cell;
use std::ffi::{CStr, c_char, c_void};
use std::ptr;
use std::rc::Rc;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;

pub(crate) static HOST: RkHost = RkHost { abi_version: RK_ABI_VERSION, table, log, fault };
static LOG_SINK: OnceLock<fn(LogLine)> = OnceLock::new();

const MAX_TEXT_BYTES: usize = 16 << 10;
/// A game that finds new things to be warned of without end has been warned enough.
const MAX_WARNINGS: usize = 1000;

thread_local! {
    /// Set while this thread runs a hook and no function of the host, for `log`, which has no
    /// world argument.
    static RUNNING: Cell<*const World> = const { Cell::new(ptr::null()) };
}

pub(crate) fn set_log_sink(sink: fn(LogLine)) {
    LOG_SINK.get_or_init(|| sink);
}

impl World {
    /// Runs a hook on `instances`, which are live ones of `behaviour`. Says whether it has the hook.
    /// `events` are as the ABI states for that hook.
    pub(super) fn run<E>(
        &mut self,
        behaviour: usize,
        (hook, argument): (RkHook, u32),
        instances: &[RkInstance],
        events: &[E],
    ) -> Result<bool, Failure> {
        let library = Rc::clone(&self.library);
        let call = RkCall {
            hook,
            argument,
            instances: instances.as_ptr(),
            instance_count: instances.len(),
            events: events.as_ptr().cast(),
            cursor: black_box::own().cursor.as_ptr(),
            transforms: self.state.transforms.as_mut_ptr().cast(),
            frame: self.state.clock.frame,
            time: self.state.clock.time,
            dt: self.state.clock.dt as f32,
            world: ptr::from_mut(self).cast(),
        };
        RUNNING.set(call.world.cast());
        let began = std::time::Instant::now();
        // SAFETY: `&mut self` keeps the world to this call, and only `settle` frees an instance.
        let outcome = unsafe { library.run(behaviour, &call) };
        RUNNING.set(ptr::null());
        self.stopwatch.charge(behaviour, began);
        self.failure.take().map_or(outcome, Err)
    }

    pub(super) fn log(&self, level: Level, entity: Option<usize>, message: String) {
        let entity = entity.and_then(|index| self.state.entities.nodes.get(index));
        let (entity, frame) = (entity.map(|node| node.id.clone()), Some(self.state.clock.frame));
        LOG_SINK.get().into_iter().for_each(|sink| {
            sink(LogLine { level, message: message.clone(), entity: entity.clone(), frame })
        });
    }

    /// Warns of something that the running hook did, in the name of its behaviour.
    pub(super) fn warn_once(&mut self, message: String) {
        match self.library.running().map(|running| &self.library.schema.behaviours[running].name) {
            Some(behaviour) => {
                self.warn_once_about(Some(cursor()), format!("{behaviour}: {message}"))
            }
            None => self.warn_once_about(None, message),
        }
    }

    pub(super) fn warn_once_about(&mut self, entity: Option<usize>, message: String) {
        if self.warned.len() < MAX_WARNINGS && self.warned.insert(message.clone()) {
            self.log(Level::Warning, entity, message);
        }
    }

    /// Turns a refusal into a warning, and anything worse into a fault of the running hook.
    fn or_warn<T>(&mut self, outcome: Result<T, impl Into<Failure>>) -> Option<T> {
        match outcome.map_err(Into::into) {
            Ok(result) => return Some(result),
            Err(Failure::Refused(reason)) => self.warn_once(reason),
            Err(failure) => {
                if !black_box::own().is_traced() {
                    black_box::own().trace(None);
                }
                self.failure.get_or_insert(failure);
            }
        }
        None
    }

    /// Has a fault between two hooks name `entity`, and not whichever script ran last.
    pub(super) fn blame(&self, entity: Option<usize>) {
        self.library.claim_black_box();
        black_box::own().cursor.store(entity.map_or(black_box::NO_ENTITY, |it| it as u32), Relaxed);
    }

    /// The slot of an entity that is about to be changed.
    fn slot_to_change(&mut self, entity: RkEntity) -> Option<usize> {
        let slot = self.state.entities.slot(entity);
        if slot.is_none() && entity.generation != 0 {
            self.warn_once(
                "a change to an entity that is gone does nothing; ask `is_alive` first".into(),
            );
        }
        slot
    }
}

fn cursor() -> usize {
    black_box::own().cursor.load(Relaxed) as usize
}

unsafe extern "C" fn table(name: *const c_char) -> *const c_void {
    // SAFETY: table names end in NUL.
    tables::by_name(unsafe { CStr::from_ptr(name) })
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
    // SAFETY: the pointer is set only while the world is lent to a hook, and nothing else uses it.
    match (unsafe { RUNNING.get().as_ref() }, LOG_SINK.get()) {
        (Some(world), _) => world.log(level, Some(cursor()), message),
        (None, Some(sink)) => sink(LogLine::new(level, message)),
        (None, None) => {}
    }
}

/// # Safety
/// As for [`RkBytes::get`].
unsafe fn text(text: RkStr) -> String {
    // SAFETY: passed on to the caller.
    let bytes = unsafe { text.get() };
    let ellipsis = if bytes.len() > MAX_TEXT_BYTES { "…" } else { "" };
    String::from_utf8_lossy(&bytes[..bytes.len().min(MAX_TEXT_BYTES)]).into_owned() + ellipsis
}
