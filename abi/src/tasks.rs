use crate::{RkBytes, RkEntity, RkStr, RkValueType, RkWorld};
use core::ffi::CStr;

/// The name of the host's `RkTaskTable`.
pub const RK_TASK_TABLE: &CStr = c"rekindle.tasks/1";

/// The name of the host's `RkListenTable`. Older hosts do not have it.
pub const RK_LISTEN_TABLE: &CStr = c"rekindle.listen/1";

/// The event of the two task hooks. The library answers with `suspend`, `halt` or `end`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct RkTask {
    /// Never 0, and never used again.
    pub id: u64,
    /// As given to `start`.
    pub routine: RkStr,
    /// As given to `start`.
    pub arguments: RkBytes,
    /// As last given to `suspend`; empty at first.
    pub journal: RkBytes,
}

/// What a task waits for.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct RkWait {
    /// The game time to resume at. A past one means the next tick.
    pub until: f64,
    /// Whether a message to its entity, or to all, resumes it sooner.
    pub hears_messages: bool,
    /// The same in words, for the inspector.
    pub description: RkStr,
}

/// Coroutines. The host keeps their bytes in its checkpoints, and says when each is due.
#[repr(C)]
pub struct RkTaskTable {
    /// Adds a task to a script, or gives 0. May fault.
    pub start: unsafe extern "C" fn(
        world: *mut RkWorld,
        entity: RkEntity,
        behaviour: u32,
        routine: RkStr,
        arguments: RkBytes,
    ) -> u64,
    /// Stores a task's progress.
    pub suspend:
        unsafe extern "C" fn(world: *mut RkWorld, task: u64, journal: RkBytes, wait: RkWait),
    /// Stops a task that cannot go on with this code. The next build gets another try.
    pub halt: unsafe extern "C" fn(world: *mut RkWorld, task: u64, reason: RkStr),
    /// Forgets a task, finished or not.
    pub end: unsafe extern "C" fn(world: *mut RkWorld, task: u64),
    /// Whether the task has yet to end.
    pub exists: unsafe extern "C" fn(world: *mut RkWorld, task: u64) -> bool,
    /// A number for a type, which means the same to every later build in this game.
    pub layout: unsafe extern "C" fn(world: *mut RkWorld, of: *const RkValueType) -> u32,
    /// A value of an earlier `layout` as one of type `of`, if nothing in it is lost.
    pub convert: unsafe extern "C" fn(
        world: *mut RkWorld,
        layout: u32,
        value: RkBytes,
        of: *const RkValueType,
    ) -> RkBytes,
}

/// Spares a waiting task the messages that it has no use for.
#[repr(C)]
pub struct RkListenTable {
    /// After a `suspend` with `hears_messages`: has only the topics that are named so resume the task.
    pub listen: unsafe extern "C" fn(world: *mut RkWorld, task: u64, topic: RkStr),
}
