//! The host's side of the C ABI, in process.
#![expect(unsafe_code, reason = "stands in for a library in C")]

use rekindle::prelude::*;
use rekindle_abi::*;
use rekindle_model::catalog::Digest;
use rekindle_model::diagnostic::LogLine;
use rekindle_model::extract::Extract;
use rekindle_model::value::{FieldPath, Value};
use rekindle_model::view::Focus;
use rekindle_test::TestWorld;
use rekindle_world::*;
use std::cell::Cell;
use std::ffi::{c_char, c_void};
use std::ptr;
use std::rc::Rc;
use std::sync::Arc;

thread_local! {
    static MEDDLED_WITH: Cell<Option<(*const Ctx, Entity)>> = const { Cell::new(None) };
    static ENTITIES: Cell<*const RkEntityTable> = const { Cell::new(ptr::null()) };
}

#[derive(Default, serde::Serialize)]
struct Meddler(u8);

impl<'de> serde::Deserialize<'de> for Meddler {
    fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        if let Some((ctx, entity)) = MEDDLED_WITH.take() {
            // SAFETY: the test holds a shared borrow of the context meanwhile.
            let ctx = unsafe { &*ctx };
            // The second is as long as the bytes that the first made the host free.
            for name in ["decoy", "decoy"] {
                assert!(ctx.property::<Satchel>(entity, name).is_some());
            }
        }
        u8::deserialize(from).map(Self)
    }
}

#[derive(Field, Default)]
struct Satchel {
    #[field(serde)]
    first: Meddler,
    rest: String,
}

#[test]
fn a_value_stays_whole_while_its_deserialize_calls_the_host() {
    let satchel = |letter: &str| Satchel { first: Meddler(1), rest: letter.repeat(200) };
    TestWorld::new().run(|ctx| {
        let entity = ctx.spawn_empty("porter", Vec3::ZERO);
        ctx.set_property(entity, "wanted", satchel("w"));
        ctx.set_property(entity, "decoy", satchel("d"));
        let ctx = &*ctx;
        MEDDLED_WITH.set(Some((ctx, entity)));
        assert_eq!(ctx.property::<Satchel>(entity, "wanted").unwrap().rest, "w".repeat(200));
        assert!(MEDDLED_WITH.get().is_none());
    });
}

/// A second library, with one behaviour: `Tally`, whose one field counts the ticks in which the
/// host gave it its own state for its own index 0.
mod tally {
    use super::*;

    pub static LIBRARY: RkLibrary = RkLibrary {
        abi_version: RK_ABI_VERSION,
        open: Some(open),
        close: None,
        table: Some(table),
    };

    static TABLE: RkBehaviourTable = RkBehaviourTable {
        schema: Some(schema),
        create: Some(create),
        destroy: Some(destroy),
        save: Some(save),
        load: Some(load),
        run: Some(run),
    };

    unsafe extern "C" fn open(host: *const RkHost) -> RkStatus {
        // SAFETY: the host is valid, and the name ends in NUL.
        ENTITIES.set(unsafe { ((*host).table)(RK_ENTITY_TABLE.as_ptr()) }.cast());
        RK_OK
    }

    extern "C" fn table(_: *const c_char) -> *const c_void {
        (&raw const TABLE).cast()
    }

    extern "C" fn schema() -> *const RkSchema {
        // SAFETY: all zeroes is a valid one of each.
        let (ty, member, behaviour) =
            unsafe { std::mem::zeroed::<(RkType, RkMember, RkBehaviour)>() };
        let types = Box::leak(Box::new(RkType { kind: RK_KIND_UINT, length: 1, ..ty }));
        let fields = Box::leak(Box::new(RkMember { name: RkStr::text("count"), ..member }));
        let tally = RkBehaviour { name: RkStr::text("Tally"), fields, field_count: 1, ..behaviour };
        let behaviours = Box::leak(Box::new(tally));
        Box::leak(Box::new(RkSchema { types, type_count: 1, behaviours, behaviour_count: 1 }))
    }

    extern "C" fn create(behaviour: u32) -> *mut c_void {
        assert_eq!(behaviour, 0);
        Box::into_raw(Box::new(0u8)).cast()
    }

    unsafe extern "C" fn destroy(_: u32, state: *mut c_void) -> RkStatus {
        // SAFETY: `create` boxed it.
        drop(unsafe { Box::from_raw(state.cast::<u8>()) });
        RK_OK
    }

    unsafe extern "C" fn save(_: u32, state: *mut c_void, _: u32, value: *mut RkBytes) -> RkStatus {
        // SAFETY: `value` is writable.
        unsafe { value.write(RkBytes { ptr: state.cast(), len: 1 }) };
        RK_OK
    }

    unsafe extern "C" fn load(_: u32, state: *mut c_void, _: u32, value: RkBytes) -> RkStatus {
        // SAFETY: the state is one byte, and so is the value.
        unsafe { *state.cast::<u8>() = value.get()[0] };
        RK_OK
    }

    unsafe extern "C" fn run(behaviour: u32, call: *const RkCall) -> RkStatus {
        // SAFETY: the call and its instances are valid, and `open` has fetched the table.
        unsafe {
            let call = &*call;
            for it in array(call.instances, call.instance_count) {
                let found = ((*ENTITIES.get()).script)(call.world, it.entity, behaviour);
                *it.state.cast::<u8>() +=
                    u8::from(call.hook == RK_HOOK_UPDATE && found == it.state);
            }
        }
        RK_OK
    }
}

#[behaviour]
pub struct Neighbour {
    name: String,
}

impl Behaviour for Neighbour {
    fn update(&mut self, ctx: &mut Ctx, _: f32) {
        self.name = ctx.name().to_owned();
    }
}

#[derive(Default)]
struct Plain(Activity);

impl Monitor for Plain {
    fn activity(&self) -> &Activity {
        &self.0
    }

    fn log(&self, line: LogLine) {
        panic!("{line:?}");
    }

    fn now(&self) -> Duration {
        Duration::ZERO
    }
}

impl Environment for Plain {
    fn text(&self, _: Digest) -> Option<Arc<str>> {
        None
    }

    fn model(&self, _: &str, _: Extract, _: Digest) -> Arc<str> {
        unreachable!("there are no files")
    }

    fn is_replaying(&self) -> bool {
        false
    }

    fn call_service(&self, _: ServiceCall) -> Result<Value, String> {
        unreachable!("neither behaviour calls one")
    }
}

#[test]
fn one_game_runs_the_behaviours_of_two_libraries_in_either_order() {
    let text =
        "[[entity]]\nid = 'e'\nscript = [{ behaviour = 'Tally' }, { behaviour = 'Neighbour' }]";
    let scene = rekindle_model::scene::Scene::parse(text, "scene").unwrap();
    let linked = LibraryEntry { table: &rekindle::__private::LINKED, tag: 1 };
    let tally = LibraryEntry { table: &tally::LIBRARY, tag: 2 };
    let host = Rc::new(Plain::default());
    // SAFETY: both are statics that may be opened again.
    let open =
        |entries: &[LibraryEntry]| unsafe { Code::open(entries, None, host.clone()) }.map(Rc::new);
    let (options, mut report) = (TickOptions::default(), TickReport::default());

    let entities = Some(scene.entities().cloned().collect());
    let setup =
        GameSetup { scene: "s".into(), entities, catalog: Digest(0), seed: 0, tick_rate: 60.0 };
    let mut game = Game::new(open(&[linked, tally]).unwrap(), host.clone(), setup).unwrap();
    (0..3).for_each(|_| game.tick(&options, &mut report).unwrap());
    let (checkpoint, swapped) = (game.checkpoint().unwrap(), open(&[tally, linked]).unwrap());
    let (mut game, orphaned) =
        Game::restore(swapped, host.clone(), &checkpoint, Restore::Reload).unwrap();
    game.tick(&options, &mut report).unwrap();

    let view = game.inspect("e", &Focus::All).unwrap();
    let read = |component, field| view.get(component, &FieldPath::new(field)).unwrap().into_owned();
    assert_eq!([read("Tally", "count"), read("Neighbour", "name")], [Value::Int(4), "e".into()]);
    assert!(orphaned.is_empty());
    assert!(
        matches!(open(&[tally, tally]), Err(Failure::Refused(why)) if why.contains("both take"))
    );
}
