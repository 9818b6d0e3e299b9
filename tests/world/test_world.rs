//! `TestWorld` itself, as a user's tests have it.

use rekindle::prelude::*;
use rekindle_test::{TestSetup, TestWorld};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Barrier;

const STING: Topic<f32> = Topic::new("sting");

#[global]
pub struct Hive {
    stings: u32,
}

#[behaviour]
pub struct Bee {
    #[field(default = 10.0)]
    pub full: f32,
    pub panics_at: u64,
    amount: f32,
    buzzes: u32,
    held: u32,
    heading: Vec2,
    naps: u32,
    bumps: u32,
    roll: u64,
    #[field(skip)]
    fresh: u32,
}

impl Bee {
    fn hurt(&mut self, ctx: &mut Ctx, by: f32) {
        self.amount -= by;
        ctx.global_mut::<Hive>().stings += 1;
        if self.amount <= 0.0 {
            ctx.destroy(ctx.entity());
        }
    }
}

#[routine]
async fn nap(co: Co<Bee>) {
    co.wait(0.5).await;
    co.run(|bee, _| bee.naps += 1).await;
}

impl Behaviour for Bee {
    fn start(&mut self, ctx: &mut Ctx) {
        (self.amount, self.roll) = (self.full, ctx.rng().range(0..u64::MAX));
        ctx.start_coroutine(nap());
    }

    fn update(&mut self, ctx: &mut Ctx, _: f32) {
        assert_ne!(ctx.frame(), self.panics_at, "the bee has had enough");
        self.buzzes += u32::from(ctx.input().pressed("jump"));
        self.held += u32::from(ctx.input().held(Key::Space));
        self.heading = ctx.input().axis2("move");
        self.fresh += 1;
        ctx.hud().text(format!("Health {}", self.amount));
    }

    fn subscribe(&self, subscriptions: &mut Subscriptions) {
        subscriptions.to(STING);
    }

    fn message(&mut self, ctx: &mut Ctx, message: &Message) {
        self.hurt(ctx, message.read(STING).unwrap());
    }

    fn collision_enter(&mut self, _: &mut Ctx, _: Collision) {
        self.bumps += 1;
    }
}

fn scene(fields: &str) -> String {
    format!("[[entity]]\nid = 'bee'\nscript = [{{ behaviour = 'Bee', fields = {{ {fields} }} }}]\n")
}

#[track_caller]
pub fn panic_of(work: impl FnOnce()) -> String {
    let payload = catch_unwind(AssertUnwindSafe(work)).unwrap_err();
    let text = payload.downcast_ref::<&str>().map(|text| text.to_string());
    text.unwrap_or_else(|| *payload.downcast().unwrap())
}

#[test]
fn a_test_reaches_scripts_globals_input_messages_and_coroutines() {
    let mut world = TestWorld::from_scene(&scene(""));
    let bee = world.find("bee");
    assert_eq!((world.frame(), world.get::<Bee>(bee).amount), (0, 10.0));
    world.with(bee, |bee: &mut Bee, ctx| bee.hurt(ctx, 3.0));
    world.run(|ctx| ctx.send(bee, STING, 1.0));
    world.press(Key::Space);
    world.set_input("move", vec2(0.0, -1.0));
    world.step(60);
    world.release(Key::Space);
    world.step(1);
    world.tap("jump");
    world.step(5);

    let state = world.get::<Bee>(bee);
    assert_eq!((state.amount, state.buzzes, state.held, state.naps), (6.0, 2, 61, 1));
    assert_eq!(state.heading, vec2(0.0, -1.0));
    assert_eq!((world.global::<Hive>().stings, world.hud_texts()), (2, vec!["Health 6"]));
    assert_eq!(world.warnings(), [""; 0]);

    world.with(bee, |bee: &mut Bee, ctx| bee.hurt(ctx, 6.0));
    assert!(!world.is_alive(bee));
}

#[test]
fn prefabs_fall_and_collide() {
    let prefab = scene("").replace("script", "collider = {}\nbody = {}\nscript");
    let floor = "[[entity]]\nid = 'floor'\nscale = [9, 1, 9]\ncollider = {}\n";
    let mut world = TestSetup::new().file("prefabs/bee.toml", &prefab).scene(floor);
    let bee = world.run(|ctx| ctx.spawn("prefabs/bee.toml", Vec3::Y * 1.5));
    world.step(120);
    assert_eq!(world.get::<Bee>(bee).bumps, 1);
    assert!(world.position(bee).abs_diff_eq(Vec3::Y, 0.02), "{}", world.position(bee));
    assert!(world.component::<Body>(bee).velocity.length() < 0.01);
}

#[test]
fn a_reload_keeps_all_but_skipped_fields() {
    let mut world = TestWorld::from_scene(&scene("full = 4"));
    let bee = world.find("bee");
    for _ in 0..40 {
        world.step(1);
        world.reload();
    }
    let Bee { amount, naps, fresh, .. } = *world.get(bee);
    assert_eq!((amount, naps, fresh), (4.0, 1, 0));
}

#[test]
fn worlds_share_nothing_on_one_thread_or_on_many() {
    let play = |seed: u64, in_step: &dyn Fn()| {
        let mut worlds = [0, 1].map(|_| TestSetup::new().seed(seed).scene(&scene("full = 1000")));
        for _ in 0..50 {
            for (world, by) in worlds.iter_mut().zip([seed as f32, 1.0]) {
                world.run(|ctx| ctx.broadcast(STING, by));
                world.step(1);
            }
            in_step();
        }
        let [first, mut second] = worlds;
        let (amount, roll) = {
            let bee = first.get::<Bee>(first.find("bee"));
            (bee.amount, bee.roll)
        };
        // The end of one must leave the other whole.
        drop(first);
        second.step(1);
        assert_eq!(second.get::<Bee>(second.find("bee")).amount, 950.0);
        (amount, roll)
    };
    let (alone, barrier) = (Vec::from_iter((0..4).map(|seed| play(seed, &|| {}))), Barrier::new(4));
    let together: Vec<_> = std::thread::scope(|scope| {
        let barrier = &barrier;
        let threads =
            [0, 1, 2, 3].map(|seed| scope.spawn(move || play(seed, &|| _ = barrier.wait())));
        threads.map(|thread| thread.join().unwrap()).into()
    });
    assert_eq!(together, alone);
    assert_eq!(Vec::from_iter(alone.iter().map(|it| it.0)), [1000.0, 950.0, 900.0, 850.0]);
    assert_ne!(alone[0].1, alone[1].1);
}

#[test]
fn a_panic_in_a_hook_fails_the_test_and_names_its_script() {
    let mut world = TestWorld::from_scene(&scene("panics_at = 7"));
    let message = panic_of(|| world.step(60));
    assert!(message.starts_with("panic in Bee on `bee` at tick 7: "), "{message}");
    assert!(message.contains("the bee has had enough"), "{message}");
    assert!(panic_of(|| world.step(1)).contains("cannot go on"));
}

#[test]
fn mistakes_in_a_test_say_what_there_is_instead() {
    let mut world = TestWorld::from_scene(&(scene("ful = 1") + "[[entity]]\nid = 'rose'\n"));
    let rose = world.find("rose");
    assert!(world.warnings()[0].contains("did you mean `full`?"), "{:?}", world.warnings());
    assert_eq!(
        panic_of(|| _ = world.find("wasp")),
        "there is no entity `wasp`; the ids are: bee, rose"
    );
    assert_eq!(panic_of(|| _ = world.get::<Bee>(rose)), "`rose` has no `Bee`");
    assert_eq!(panic_of(|| world.with(rose, |_: &mut Bee, _| {})), "`rose` has no `Bee`");
    assert_eq!(panic_of(|| world.run(|_| panic!("mine"))), "mine");
    assert!(panic_of(|| world.press("Spcae")).contains("did you mean `Space`?"));
    assert!(panic_of(|| _ = TestWorld::load("scenes/none.toml")).contains("scenes/none.toml"));
    assert!(panic_of(|| _ = TestWorld::from_scene("\n[[entity]]\nid = 1")).contains(".toml:3: "));
    world.run(|ctx| ctx.destroy(rose));
    assert_eq!(panic_of(|| _ = world.position(rose)), "the entity has been destroyed");
}

#[derive(Field, serde::Serialize, serde::Deserialize, Debug, PartialEq)]
struct Route {
    stops: Vec<Vec3>,
    is_safe: bool,
}

#[test]
fn services_take_and_give_field_types_and_a_misfit_is_a_warning() {
    let route = |(from, to): (Vec3, Vec3)| Route { stops: vec![from, to], is_safe: true };
    let mut world = TestSetup::new().service("route", route).service("ping", |(): ()| ()).scene("");
    let ends = (Vec3::X, vec3(0.1, 2.0, 3.0));
    assert_eq!(world.run(|ctx| ctx.service("route", ends)), Some(route(ends)));
    assert_eq!(world.run(|ctx| ctx.service("ping", ())), Some(()));
    assert_eq!(world.warnings(), [""; 0]);

    assert_eq!(world.run(|ctx| ctx.service::<Route>("rout", ends)), None);
    assert_eq!(world.run(|ctx| ctx.service::<Route>("route", 5)), None);
    assert_eq!(world.run(|ctx| ctx.service::<u32>("route", ends)), None);
    let expected = ["did you mean `route`?", "`route` cannot take 5", "which is no `u32`"];
    assert_eq!(world.warnings().len(), 3);
    for (warning, part) in world.warnings().iter().zip(expected) {
        assert!(warning.contains(part), "{warning}");
    }
}

#[test]
fn a_tests_own_mistakes_fail_it_and_say_what_they_are() {
    let failure = |test: &dyn Fn()| {
        let panic = catch_unwind(AssertUnwindSafe(test)).unwrap_err();
        panic
            .downcast_ref::<&str>()
            .map_or_else(|| panic.downcast_ref::<String>().unwrap().clone(), |it| (*it).into())
    };
    let in_a_service = || {
        let setup = TestSetup::new().service("ask", |n: u32| assert!(n > 1, "too few"));
        setup.scene("").run(|ctx| ctx.service::<()>("ask", 1));
    };
    assert_eq!(failure(&in_a_service), "too few");
    let nested = || TestWorld::new().run(|_| TestWorld::new().run(|_| {}));
    assert!(failure(&nested).contains("from inside another"));
    assert!(failure(&|| TestWorld::new().press("jmup")).contains("did you mean `jump`?"));
    assert!(failure(&|| drop(TestWorld::load("mine/a.toml"))).contains("a path starts with"));
    let warnings = TestWorld::from_scene("[[entity]]\nid = 'a'\npostion = [1, 2, 3]").warnings();
    assert!(warnings[0].contains("did you mean `position`?"), "{warnings:?}");
}
