//! The host's tables as safe methods.

use super::host::Host;
use super::values::{Buffer, Encoded, Of};
use crate::field::Reader;
use crate::{Entity, Field};
use glam::Vec3;
use rekindle_abi::*;
use std::ffi::c_void;

/// The way to the world during one call of the host's. A method that ends the life of what another
/// has lent takes `&mut self`.
pub(crate) struct Link {
    host: &'static Host,
    world: *mut RkWorld,
}

/// An argument, as the ABI has it.
trait Argument<Raw> {
    fn pass(self) -> Raw;
}

/// A result, from what the ABI has.
trait Outcome<Raw> {
    /// # Safety
    /// The host has just returned `raw`, and keeps it for as long as `Self` borrows.
    unsafe fn receive(raw: Raw) -> Self;
}

macro_rules! arguments {
    ($($type:ty => $raw:ty: $convert:expr;)*) => {$(
        impl Argument<$raw> for $type {
            #[inline]
            fn pass(self) -> $raw {
                $convert(self)
            }
        }
    )*};
}

arguments! {
    &str => RkStr: RkStr::text;
    &[u8] => RkBytes: RkBytes::new;
    Entity => RkEntity: |entity: Entity| entity.0;
    Vec3 => RkVec3: |vector: Vec3| RkVec3 { xyz: vector.into() };
    Of => *const RkValueType: Of::as_ptr;
    &Encoded => RkValue: |it: &Encoded| RkValue { of: it.of.as_ptr(), bytes: RkBytes::new(&it.bytes) };
}

impl<T> Argument<T> for T {
    #[inline]
    fn pass(self) -> T {
        self
    }
}

impl<T> Outcome<T> for T {
    #[inline]
    unsafe fn receive(raw: T) -> T {
        raw
    }
}

impl Outcome<RkEntity> for Option<Entity> {
    unsafe fn receive(raw: RkEntity) -> Self {
        Entity::if_set(raw)
    }
}

impl Outcome<RkEntities> for Vec<Entity> {
    unsafe fn receive(raw: RkEntities) -> Self {
        // SAFETY: passed on to the caller.
        unsafe { array(raw.ptr, raw.len) }.iter().copied().map(Entity).collect()
    }
}

impl Outcome<RkStr> for Option<&str> {
    unsafe fn receive(raw: RkStr) -> Self {
        // SAFETY: passed on to the caller.
        str::from_utf8(unsafe { raw.get() }).ok().filter(|_| !raw.ptr.is_null())
    }
}

impl Outcome<RkStr> for Option<String> {
    unsafe fn receive(raw: RkStr) -> Self {
        // SAFETY: passed on to the caller.
        unsafe { Option::<&str>::receive(raw) }.map(str::to_owned)
    }
}

/// An `RkResponse` that owns its text.
pub(crate) struct Response {
    pub group: u64,
    pub value: Option<String>,
    pub amount: f32,
    pub is_used: bool,
}

impl Outcome<RkResponse> for Response {
    unsafe fn receive(RkResponse { group, value, amount, is_used }: RkResponse) -> Self {
        // SAFETY: passed on to the caller.
        Self { group, value: unsafe { Outcome::receive(value) }, amount, is_used }
    }
}

/// A value that the host has lent as bytes.
pub(crate) struct Decoded<T>(pub Option<T>);

impl<T: Field> Outcome<RkBytes> for Decoded<T> {
    unsafe fn receive(raw: RkBytes) -> Self {
        if raw.ptr.is_null() {
            return Self(None);
        }
        // A serde field runs the user's `Deserialize`, which may call the host and so end the loan.
        let mut copy = Buffer::take();
        // SAFETY: passed on to the caller, and nothing runs before the copy is whole.
        copy.extend_from_slice(unsafe { raw.get() });
        Self(Reader::decode(&copy))
    }
}

macro_rules! methods {
    ($($table:ident { $(
        fn $name:ident$(<$generic:ident>)?(&$($mut:ident)?, $($argument:ident: $type:ty),*) $(-> $result:ty)?;
    )* })*) => {
        impl Link {$($(
            #[inline]
            pub(crate) fn $name$(<$generic: Field>)?(&$($mut)? self, $($argument: $type),*) $(-> $result)? {
                // SAFETY: the world is valid during the call, which `self` does not outlive; the
                // host checks every handle; and what it lends lasts until a `&mut self` method.
                unsafe { Outcome::receive((self.host.$table.$name)(self.world, $($argument.pass()),*)) }
            }
        )*)*}
    };
}

methods! {
    world {
        fn is_alive(&, entity: Entity) -> bool;
        fn name(&, entity: Entity) -> Option<&str>;
        fn parent(&, entity: Entity) -> Option<Entity>;
        fn child(&, entity: Entity, index: u32) -> Option<Entity>;
        fn random(&,) -> u64;
        fn transforms(&,) -> *mut RkTransform;
        fn has_faulted(&,) -> bool;
        fn time_scale(&,) -> f32;
        fn set_time_scale(&, scale: f32);
        fn tick_seconds(&,) -> f64;
        fn is_replaying(&,) -> bool;
    }
    entities {
        fn create(&mut, name: &str, position: Vec3) -> Option<Entity>;
        fn spawn(&mut, prefab: &str, position: Vec3) -> Option<Entity>;
        fn destroy(&, entity: Entity);
        fn is_doomed(&, entity: Entity) -> bool;
        fn is_active(&, entity: Entity) -> bool;
        fn set_active(&, entity: Entity, is_active: bool);
        fn set_name(&mut, entity: Entity, name: &str);
        fn set_parent(&, entity: Entity, parent: Entity) -> bool;
        fn note_jump(&, entity: Entity);
        fn has(&, entity: Entity, by: RkBy, key: &str) -> bool;
        fn find(&, by: RkBy, key: &str, limit: u32) -> Vec<Entity>;
        fn attach(&, entity: Entity, component: &str);
        fn detach(&, entity: Entity, component: &str);
        fn set_enabled(&, entity: Entity, behaviour: u32, is_enabled: bool);
        fn script(&, entity: Entity, behaviour: u32) -> *mut c_void;
        fn global(&, behaviour: u32) -> *mut c_void;
        fn component<T>(&, entity: Entity, name: &str, of: Of) -> Decoded<T>;
        fn set_component(&, entity: Entity, name: &str, value: &Encoded);
        fn property<T>(&, entity: Entity, name: &str, of: Of) -> Decoded<T>;
        fn set_property(&, entity: Entity, name: &str, value: &Encoded);
        fn remove_property(&, entity: Entity, name: &str);
    }
    files {
        fn text(&, path: &str) -> Option<&str>;
        fn revision(&, path: &str) -> u64;
        fn load_scene(&, path: &str);
        fn restart_scene(&,);
        fn save_game(&mut, slot: &str);
        fn load_game(&mut, slot: &str) -> bool;
    }
    input {
        fn control(&, name: &str) -> RkControl;
    }
    messages {
        fn subscribe(&, entity: Entity, behaviour: u32, address: &str, topic: &str, of: Of);
        fn send(&, sender: Entity, receiver: Entity, topic: &str, payload: &Encoded);
        fn publish(&, sender: Entity, address: &str, topic: &str, payload: &Encoded);
        fn heard<T>(&, entity: Entity, topic: &str, of: Of, index: u32) -> Decoded<T>;
    }
    physics {

        fn overlap(&, center: Vec3, size: Vec3, radius: f32, filter: RkFilter) -> Vec<Entity>;
        }
    colliders {
        fn cast(&, probe: RkProbe, origin: Vec3, direction: Vec3, max_distance: f32, filter: RkFilter) -> RkColliderHit;
        fn slide(&, entity: Entity, motion: Vec3) -> RkColliderSlide;
        fn touching(&, entity: Entity) -> Vec<Entity>;
        fn colliders(&, entity: Entity, other: Entity) -> RkColliders;
        fn join(&, entity: Entity, other: Entity);
    }
    implementors {
        fn implementor(&, entity: Entity, name: &str) -> Option<&str>;
    }
    shell {
        fn quit(&,);
        fn set_window_title(&, title: &str);
        fn set_window_size(&, width: u32, height: u32);
        fn is_fullscreen(&,) -> bool;
        fn set_fullscreen(&, is_fullscreen: bool);
        fn cursor(&,) -> RkCursor;
        fn set_cursor(&, cursor: RkCursor);
        fn volume(&,) -> f32;
        fn set_volume(&, volume: f32);
        fn typed(&,) -> Option<&str>;
        fn pads(&,) -> u32;
        fn pad_control(&, pad: u32, name: &str) -> RkControl;
    }
    saves {
        fn has_slot(&, slot: &str) -> bool;
        fn slots(&,) -> Option<String>;
        fn delete_slot(&, slot: &str);
        fn save_settings(&mut,);
    }
    art {
        fn animate(&, entity: Entity, clip: RkAnimation);
        fn clip_state(&, entity: Entity) -> RkClipState;
        fn bone(&, entity: Entity, name: &str) -> RkBone;
        fn emit(&, entity: Entity, count: u32);
        fn play(&, sound: RkSound);
        fn repeat(&, owner: Entity, sound: RkSound);
        fn channel_volume(&, is_music: bool) -> f32;
        fn set_channel_volume(&, is_music: bool, volume: f32);
    }
    widgets {
        fn draw(&, widget: RkWidget) -> Response;
    }
    services {
        fn call<T>(&, name: &str, request: &Encoded, answer: Of) -> Decoded<T>;
    }
    listen {
        fn listen(&, task: u64, topic: &str);
    }
    presentation {

        fn draw_line(&, from: Vec3, to: Vec3, color: u32);
        fn play_sound(&, path: &str, volume: f32);
        fn loop_sound(&, entity: Entity, path: &str, volume: f32);
    }
    tasks {
        fn start(&, entity: Entity, behaviour: u32, routine: &str, arguments: &[u8]) -> u64;
        fn suspend(&, task: u64, journal: &[u8], wait: RkWait);
        fn halt(&, task: u64, reason: &str);
        fn end(&, task: u64);
        fn exists(&, task: u64) -> bool;
        fn layout(&, of: Of) -> u32;
        fn convert<T>(&, layout: u32, value: &[u8], of: Of) -> Decoded<T>;
    }
}

impl Link {
    /// # Safety
    /// `world` is that of the host's running call, which the result must not outlive.
    #[inline]
    pub(super) unsafe fn new(host: &'static Host, world: *mut RkWorld) -> Self {
        Self { host, world }
    }

    /// Leaves the hook if the last call faulted. The host knows why, so no panic hook runs.
    pub(crate) fn unwind_if_faulted(&self) {
        if self.has_faulted() {
            std::panic::resume_unwind(Box::new(()));
        }
    }
}
