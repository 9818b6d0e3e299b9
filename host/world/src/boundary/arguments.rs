//! From what the library passes to what safe code can use.

use crate::boundary::hooks::RUNNING;
use crate::boundary::text::text;
use crate::game::Game;
use crate::state::layouts::LayoutId;
use crate::state::sounds::Voice;
use crate::state::tasks::Wait;
use crate::systems::menus::widgets::Widget;
use glam::Vec3;
use rekindle_abi::*;
use rekindle_model::animation::Request;
use rekindle_model::schema::{self, TypeRef};

pub(crate) trait Argument: Sized {
    type Raw;

    /// `None` has the function do nothing.
    ///
    /// # Safety
    /// `raw` is as the ABI requires, and the result does not outlive the call that passed it.
    unsafe fn receive(raw: Self::Raw, game: &mut Game) -> Option<Self>;
}

/// A living entity. A dead one has the function do nothing.
pub(crate) struct Living(pub usize);

/// The same for an entity that is to be changed, where a dead one is worth a warning.
pub(crate) struct Changed(pub usize);

/// A behaviour of the calling library, by its place in the schema.
pub(crate) struct OwnBehaviour(pub usize);

macro_rules! arguments {
    ($($type:ty = |$raw:ident: $raw_type:ty, $game:tt| $convert:expr;)*) => {$(
        #[allow(single_use_lifetimes, clippy::extra_unused_lifetimes, reason = "only some types borrow")]
        impl<'a> Argument for $type {
            type Raw = $raw_type;

            #[allow(unused_unsafe, reason = "only some types hold pointers")]
            unsafe fn receive($raw: $raw_type, $game: &mut Game) -> Option<Self> {
                // SAFETY: the caller vouches for every pointer in it.
                unsafe { $convert }
            }
        }
    )*};
}

arguments! {
    bool = |raw: bool, _| Some(raw);
    u32 = |raw: u32, _| Some(raw);
    u64 = |raw: u64, _| Some(raw);
    f32 = |raw: f32, _| Some(raw);
    Vec3 = |raw: RkVec3, _| Some(raw.xyz.into());
    RkEntity = |raw: RkEntity, _| Some(raw);
    Living = |raw: RkEntity, game| game.state.entities.slot(raw).map(Living);
    Changed = |raw: RkEntity, game| game.slot_to_change(raw).map(Changed);
    OwnBehaviour = |raw: u32, game| game.code.behaviour_of_caller(raw).map(OwnBehaviour);
    &'a [u8] = |raw: RkBytes, _| Some(raw.get());
    &'a str = |raw: RkStr, game| game.or_warn(str::from_utf8(raw.get()).map_err(|_| "a text is not UTF-8".to_owned()));
    LayoutId = |raw: *const RkValueType, game| layout(raw, game);
    (LayoutId, &'a [u8]) = |raw: RkValue, game| Some((layout(raw.of, game)?, raw.bytes.get()));
    (RkFilter, &'a str) = |raw: RkFilter, game| Some((raw, Argument::receive(raw.layer, game)?));
    (RkHudItem, String) = |raw: RkHudItem, _| Some((raw, text(raw.text)));
    RkProbe = |raw: RkProbe, _| Some(raw);
    Voice = |raw: RkSound, game| Some(Voice::new(Argument::receive(raw.path, game)?, raw));
    Request<'a> = |raw: RkAnimation, game| {
        let RkAnimation { clip, fade, speed, is_once, restarts } = raw;
        Some(Request { clip: Argument::receive(clip, game)?, fade, speed, is_once, restarts })
    };
    Widget = |raw: RkWidget, _| Some(Widget { raw, text: text(raw.item.text), font: text(raw.font), value: String::from_utf8_lossy(raw.value.get()).into() });
    Wait = |raw: RkWait, _| Some(Wait::new(raw.until, raw.hears_messages, text(raw.description)));
}

/// # Safety
/// `raw` and every pointer in it are valid.
unsafe fn layout(raw: *const RkValueType, game: &mut Game) -> Option<LayoutId> {
    let interned = game.state.layouts.intern(raw.addr(), || {
        // SAFETY: passed on to the caller.
        let (RkValueType { type_count, root, .. }, name, schema) = unsafe {
            (*raw, text((*raw).name), schema::read_types(array((*raw).types, (*raw).type_count))?)
        };
        if root as usize >= type_count {
            return Err(format!("the description of `{name}` has no type {root}"));
        }
        Ok((name, schema, TypeRef(root)))
    });
    game.or_warn(interned)
}

/// Runs a function of a table.
///
/// # Safety
/// `game` is what `Game::run` gave the library, during that call.
pub(crate) unsafe fn serve<R>(game: *mut RkWorld, work: impl FnOnce(&mut Game) -> R) -> R {
    // The library's `create` may log while the world is borrowed here.
    let running = RUNNING.replace(std::ptr::null());
    // SAFETY: `Game::run` has lent it, and no other function of the host is running.
    let game = unsafe { &mut *game.cast::<Game>() };
    game.code.activity().count_host_call();
    let result = work(game);
    game.code.activity().count_host_call();
    RUNNING.set(running);
    result
}

/// What a function returns when it does nothing.
pub(crate) trait Nothing {
    const NOTHING: Self;
}

macro_rules! nothing {
    ($($type:ty = $nothing:expr;)*) => {$(
        impl Nothing for $type {
            const NOTHING: Self = $nothing;
        }
    )*};
}

const NOWHERE: RkVec3 = RkVec3 { xyz: [0.0; 3] };

nothing! {
    () = ();
    bool = false;
    u32 = u32::MAX;
    u64 = 0;
    f32 = 0.0;
    f64 = 0.0;
    RkEntity = RkEntity { index: 0, generation: 0 };
    RkEntities = RkEntities { ptr: std::ptr::null(), len: 0 };
    RkBytes = RkBytes { ptr: std::ptr::null(), len: 0 };
    RkControl = RkControl { value: [0.0; 2], is_held: false, was_pressed: false, was_released: false };
    RkHit = RkHit { entity: RkEntity::NOTHING, point: NOWHERE, normal: NOWHERE, distance: 0.0 };
    RkSlide = RkSlide { moved: NOWHERE, hit: RkHit::NOTHING, is_grounded: false };
    RkColliderHit = RkColliderHit { hit: RkHit::NOTHING, collider: RkEntity::NOTHING };
    RkColliderSlide = RkColliderSlide { slide: RkSlide::NOTHING, collider: RkEntity::NOTHING };
    RkColliders = RkColliders { own: RkEntity::NOTHING, other: RkEntity::NOTHING };
    RkClipState = RkClipState { progress: 1.0, has_ended: true };
    RkBone = RkBone { position: NOWHERE, rotation: [0.0, 0.0, 0.0, 1.0], is_found: false };
    RkResponse = RkResponse { group: 0, value: RkBytes::NOTHING, amount: 0.0, is_used: false };
}

impl<T> Nothing for *mut T {
    const NOTHING: Self = std::ptr::null_mut();
}

/// Defines a table. Each body may use `?`, and is given its arguments as safe types.
macro_rules! table {
    ($static:ident: $table:ident {
        $(fn $name:ident($game:ident $(, $argument:ident: $type:ty)*) $(-> $result:ty)? $body:block)*
    }) => {
        static $static: $table = $table {$(
            $name: {
                unsafe extern "C" fn $name(game: *mut RkWorld $(, $argument: <$type as Argument>::Raw)*) $(-> $result)? {
                    let work = |$game: &mut Game| {
                        // SAFETY: the library keeps what it passes for the length of this call.
                        $(let $argument = unsafe { <$type>::receive($argument, $game) }?;)*
                        let result = $body;
                        Some(result)
                    };
                    // SAFETY: the library passes back the world of its running call.
                    unsafe { serve(game, work) }.unwrap_or(Nothing::NOTHING)
                }
                $name
            },
        )*};
    };
}
pub(crate) use table;
