use crate::{RkBytes, RkEntity, RkStr, RkValue, RkValueType, RkWorld};
use core::ffi::CStr;

/// The name of the host's `RkMessageTable`.
pub const RK_MESSAGE_TABLE: &CStr = c"rekindle.messages/1";

/// The event of the message hook.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct RkMessage {
    /// Its topic.
    pub topic: RkStr,
    /// Who sent it, which may be dead by now; or no entity.
    pub sender: RkEntity,
    /// The name of the type that the script subscribed with.
    pub type_name: RkStr,
    /// A value of that type.
    pub payload: RkBytes,
}

/// Messages, which arrive in the next tick. Sending may fault.
#[repr(C)]
pub struct RkMessageTable {
    /// Has a script hear `topic` when it is sent to its entity or to all, or, unless `address` is
    /// empty, when it is sent there or to all. For the subscribe hook.
    pub subscribe: unsafe extern "C" fn(
        world: *mut RkWorld,
        entity: RkEntity,
        behaviour: u32,
        address: RkStr,
        topic: RkStr,
        of: *const RkValueType,
    ),
    /// Sends to an entity.
    pub send: unsafe extern "C" fn(
        world: *mut RkWorld,
        sender: RkEntity,
        receiver: RkEntity,
        topic: RkStr,
        payload: RkValue,
    ),
    /// Sends to a named address, or to all if that is empty.
    pub publish: unsafe extern "C" fn(
        world: *mut RkWorld,
        sender: RkEntity,
        address: RkStr,
        topic: RkStr,
        payload: RkValue,
    ),
    /// The payload of a message to the entity, or to all, that arrived in this tick: the one at
    /// `index` among those of this topic and type.
    pub heard: unsafe extern "C" fn(
        world: *mut RkWorld,
        entity: RkEntity,
        topic: RkStr,
        of: *const RkValueType,
        index: u32,
    ) -> RkBytes,
}
