//! Each of a world's entities makes one call of `Ctx`.

use crate::support::checkout;
use rekindle::prelude::*;
use rekindle_model::gltf::sketch::Sketch;
use rekindle_test::TestSetup;
use std::hint::black_box;
use syn::visit::Visit;

const SIZE: usize = 1000;
const ROUNDS: usize = 9;
/// More than the processor's caches hold, so that the small world does not start in them.
const FLUSHED_BYTES: usize = 96 << 20;
const PING: Topic<u32> = Topic::new("ping");
const OTHER: Topic<u32> = Topic::new("other");

#[derive(Clone, Copy, PartialEq)]
enum By {
    Each,
    /// Each has a collider, and a kinematic body.
    EachBody,
    /// Each has a coroutine that waits for `PING`.
    EachListener,
    /// Each has a model with an animator, and an emitter.
    EachCharacter,
    /// It is about the whole world, so only the first entity makes it.
    First,
}

type Call = fn(&mut Actor, &mut Ctx);

macro_rules! calls {
    ($actor:ident, $ctx:ident, $me:ident; $($by:ident { $($name:literal => $call:expr;)* })*) => {
        &[$($(($name, By::$by, |$actor, $ctx| {
            let ($me, _) = ($ctx.entity(), &$actor);
            let _ = $me;
            black_box($call);
        }),)*)*]
    };
}

/// A row's name has the calls that it covers, before any colon.
#[allow(clippy::unit_arg, reason = "one form for all")]
const CALLS: &[(&str, By, Call)] = calls! { it, ctx, me;
    Each {
        "entity frame time dt unscaled_time unscaled_dt time_scale is_replaying" => (
            (ctx.frame(), ctx.time(), ctx.dt(), ctx.unscaled_time()),
            (ctx.unscaled_dt(), ctx.time_scale(), ctx.is_replaying()),
        );
        "set_time_scale" => ctx.set_time_scale(1.0);
        "rng" => ctx.rng().chance(0.5);
        "quit volume set_volume" => (ctx.quit(), ctx.set_volume(ctx.volume()));
        "set_window_title set_window_size" => (ctx.set_window_title("a"), ctx.set_window_size(800, 600));
        "is_fullscreen set_fullscreen" => ctx.set_fullscreen(ctx.is_fullscreen());
        "cursor set_cursor" => ctx.set_cursor(ctx.cursor());
        "has_saved_game" => ctx.has_saved_game("a");
        "delete_saved_game" => ctx.delete_saved_game(ctx.name().to_owned().as_str());
        "first: by a trait" => ctx.first::<dyn Scarce>().unwrap();
        "all: by a trait" => ctx.all::<dyn Scarce>();
        "with: by a trait" => ctx.with(it.next, |_: &mut dyn Common, _| ());
        "input" => ctx.input().held(Key::Space);
        "hud" => ctx.hud().bar(0.5);
        "debug_line" => ctx.debug_line(Vec3::ZERO, Vec3::X, Color::WHITE);
        "spawn: a prefab" => ctx.spawn("prefabs/p.toml", Vec3::ZERO);
        "spawn: a shape" => ctx.spawn(Shape::Cube, Vec3::ZERO);
        "spawn_empty" => ctx.spawn_empty("new", Vec3::ZERO);
        "destroy" => ctx.destroy(me);
        "is_alive is_doomed is_active" => (ctx.is_alive(me), ctx.is_doomed(me), ctx.is_active(me));
        "set_active" => ctx.set_active(me, false);
        "name name_of" => (ctx.name().len(), ctx.name_of(it.next).map(str::len));
        "set_name" => ctx.set_name(me, "another");
        "find" => ctx.find(ctx.name()).unwrap();
        "find: after each rename" => (ctx.set_name(me, "renamed"), ctx.find("renamed").unwrap());
        "first" => ctx.first::<Rare>().unwrap();
        "first: of those still active" => (ctx.set_active(me, false), ctx.first::<Actor>());
        "all" => ctx.all::<Rare>();
        "tagged" => ctx.tagged("rare");
        "has_tag" => ctx.has_tag(me, "crowd");
        "add_tag" => ctx.add_tag(me, "more");
        "remove_tag" => ctx.remove_tag(me, "crowd");
        "transform transform_mut translate" => {
            (ctx.transform().scale, ctx.transform_mut().scale, ctx.translate(Vec3::X))
        };
        "transform_of transform_of_mut" => {
            (ctx.transform_of(it.next).is_some(), ctx.transform_of_mut(it.next).is_some())
        };
        "world_position world_transform world_position_of world_transform_of" => (
            (ctx.world_position(), ctx.world_transform()),
            (ctx.world_position_of(it.next), ctx.world_transform_of(it.next)),
        );
        "look_at set_world_transform" => {
            (ctx.look_at(Vec3::Y), ctx.set_world_transform(me, Transform::IDENTITY))
        };
        "parent parent_of children" => (ctx.parent(), ctx.parent_of(it.next), ctx.children());
        "set_parent" => ctx.set_parent(me, Entity::NONE);
        "get has" => (ctx.get::<Actor>(it.next).is_some(), ctx.has::<Mesh>(me));
        "with" => ctx.with(it.next, |next: &mut Actor, _| next.heard += 1);
        "attach" => ctx.attach::<Rare>(me);
        "detach" => ctx.detach::<Actor>(me);
        "set_enabled" => ctx.set_enabled::<Actor>(me, false);
        "component" => ctx.component::<Mesh>(me);
        "set_component" => ctx.set_component(me, Mesh::from(Shape::Sphere));
        "edit set_color" => ctx.set_color(me, Color::WHITE);
        "property" => ctx.property::<u32>(me, "hp");
        "set_property" => ctx.set_property(me, "hp", 2);
        "remove_property" => ctx.remove_property(me, "hp");
        "global global_mut" => (ctx.global::<Tally>().all.len(), ctx.global_mut::<Tally>().all.push(1));
        "text revision" => (ctx.text("assets/a.txt").map(str::len), ctx.revision("assets/a.txt"));
        // A tick takes only so many that can be heard.
        "play_sound" => ctx.play_sound("assets/a.txt", 0.0);
        "loop_sound stop_sound" => (ctx.loop_sound("assets/a.txt", 1.0), ctx.stop_sound("assets/a.txt"));
        "sound" => ctx.sound("assets/a.txt").from(me).volume(0.0).play();
        "music_volume set_music_volume effects_volume set_effects_volume" => {
            (ctx.set_music_volume(ctx.music_volume()), ctx.set_effects_volume(ctx.effects_volume()))
        };
        "service" => ctx.service::<u32>("double", 2);
        "notify" => ctx.notify(PING, 1);
        "send: all to one" => ctx.send(ctx.parent().unwrap(), PING, 1);
        "send: each to an address" => ctx.send(ctx.name(), PING, 1);
        "start_coroutine" => ctx.start_coroutine(listen());
        "start_coroutine: all on one script" => {
            ctx.with(ctx.parent().unwrap(), |_: &mut Actor, ctx| ctx.start_coroutine(nap()))
        };
    }
    EachListener {
        "cancel is_running" => (ctx.is_running(it.task), ctx.cancel(it.task));
        "send: to each coroutine" => ctx.notify(PING, 1);
        "send: all to one coroutine" => ctx.send(ctx.first::<Rare>().unwrap(), PING, 1);
        "broadcast: that no coroutine waits for" => ctx.broadcast(OTHER, 1);
    }
    EachBody {
        "query: a ray" => ctx.query().raycast(Ray::new(ctx.world_position(), Vec3::X), 5.0);
        "query: an overlap" => ctx.query().overlap_sphere(ctx.world_position(), 3.0);
        "move_and_slide" => ctx.move_and_slide(Vec3::X * 0.1);
        "teleport" => ctx.teleport(me, ctx.world_position() + Vec3::Y);
        "teleport: with a ray after each" => (
            ctx.teleport(me, ctx.world_position() + Vec3::Y),
            ctx.query().raycast(Ray::new(ctx.world_position(), Vec3::X), 5.0),
        );
        "velocity velocity_of set_velocity" => {
            (ctx.velocity(), ctx.velocity_of(it.next), ctx.set_velocity(me, Vec3::X))
        };
        "steer push" => (ctx.steer(Vec3::X, 1.0), ctx.push(me, Vec3::X));
        "query: a cast" => ctx.query().sphere_cast(Ray::new(ctx.world_position(), Vec3::X), 0.5, 5.0);
        "touching touching_of" => (ctx.touching(), ctx.touching_of(it.next));
        "join" => {
            ctx.set_component(me, Body::default());
            ctx.join(me, Entity::NONE, rekindle::Joint::fixed())
        };
        "destroy: a body" => ctx.destroy(me);
        "set_active: a body" => ctx.set_active(me, false);
    }
    EachCharacter {
        "animate" => drop(ctx.animate(me, "b").fade(0.2));
        "clip_progress clip_has_ended bone" => (ctx.clip_progress(me), ctx.clip_has_ended(me), ctx.bone(me, "square"));
        "attach_to_bone" => {
            let item = ctx.spawn_empty("item", Vec3::ZERO);
            ctx.attach_to_bone(item, me, "square")
        };
        "show_part" => ctx.show_part(me, "square", false);
        "emit" => ctx.emit(me, 3);
    }
    First {
        "all: everyone" => ctx.all::<Actor>();
        "children_of" => ctx.children_of(ctx.parent().unwrap());
        "broadcast" => ctx.broadcast(PING, 1);
        "save_game load_game" => {
            ctx.global_mut::<Tally>().all = vec![7; 100 * ctx.all::<Actor>().len()];
            (ctx.save_game("a"), ctx.load_game("a"))
        };
        "saved_games save_settings" => (ctx.saved_games(), ctx.save_settings());
        "hud: a menu with a button for each tenth" => {
            let menu = ctx.hud().menu("all");
            (0..ctx.all::<Actor>().len() / 10).any(|_| menu.button(ctx, "a"))
        };
        "load_scene restart_scene" => ctx.restart_scene();
    }
};

trait Common {}
trait Scarce {}

impl Common for Actor {}
impl Scarce for Rare {}

#[global(settings)]
pub struct Options;

#[behaviour(implements = Common)]
pub struct Actor {
    pub next: Entity,
    pub is_first: bool,
    pub is_root: bool,
    heard: u32,
    task: Task,
}

#[behaviour(implements = Scarce)]
pub struct Rare;

impl Behaviour for Rare {}

#[global]
pub struct Tally {
    row: usize,
    all: Vec<u32>,
}

#[routine]
async fn listen(co: Co<Actor>) {
    co.repeat(async || {
        let count = co.message(PING).await;
        co.run(move |actor, _| actor.heard += count).await;
    })
    .await;
}

#[routine]
async fn nap(co: Co<Actor>) {
    co.wait(0.0).await;
}

impl Behaviour for Actor {
    fn update(&mut self, ctx: &mut Ctx, _: f32) {
        let (_, by, call) = CALLS[ctx.global::<Tally>().row];
        match ctx.frame() {
            _ if self.is_root => {}
            1 if by == By::EachListener => self.task = ctx.start_coroutine(listen()),
            3 if by != By::First || self.is_first => call(self, ctx),
            _ => {}
        }
    }

    fn subscribe(&self, subscriptions: &mut Subscriptions) {
        subscriptions.to(PING);
    }

    fn message(&mut self, _: &mut Ctx, _: &Message) {
        self.heard += 1;
    }
}

fn scene(count: usize, by: By) -> String {
    let body = match by {
        By::EachBody => "mesh = {}\ncollider = {}\nbody = { kind = 'kinematic' }",
        By::EachCharacter => {
            "mesh = { model = 'assets/a.gltf' }\nanimator = { clip = 'a' }\nemitter = {}"
        }
        _ => "mesh = {}",
    };
    let actor = |n: usize| {
        let (x, z, next, is_first) = (n % 100 * 2, n / 100 * 2, (n + 1) % count, n == 0);
        let (tag, rare) =
            if next == 0 { ("rare", ", { behaviour = 'Rare' }") } else { ("crowd", "") };
        format!(
            "[[entity]]\nid = 'e{n}'\nparent = 'root'\nposition = [{x}, 0, {z}]\n{body}\n\
             tags = ['{tag}']\nproperties = {{ hp = 1 }}\n\
             script = [{{ behaviour = 'Actor', fields = {{ next = 'e{next}', is_first = {is_first} }} }}{rare}]\n"
        )
    };
    let root = "[[entity]]\nid = 'root'\nscript = [{ behaviour = 'Actor', fields = { is_root = true } }]\n";
    std::iter::once(root.to_owned()).chain((0..count).map(actor)).collect()
}

/// The public methods of `Ctx`.
#[derive(Default)]
struct Methods(Vec<String>);

impl Visit<'_> for Methods {
    fn visit_item_impl(&mut self, block: &syn::ItemImpl) {
        let is_ctx = matches!(&*block.self_ty, syn::Type::Path(it) if it.path.is_ident("Ctx"));
        for item in block.items.iter().filter(|_| is_ctx) {
            if let syn::ImplItem::Fn(it) = item
                && matches!(it.vis, syn::Visibility::Public(_))
            {
                self.0.push(it.sig.ident.to_string());
            }
        }
    }
}

fn assert_every_call_has_a_row() {
    let mut methods = Methods::default();
    for entry in walkdir::WalkDir::new(checkout().join("abi/sdk/src")).into_iter().flatten() {
        if let Ok(source) = std::fs::read_to_string(entry.path()) {
            syn::parse_file(&source).iter().for_each(|file| methods.visit_file(file));
        }
    }
    assert!(methods.0.len() > 50);
    let covered = || CALLS.iter().flat_map(|row| row.0.split(':').next().unwrap().split(' '));
    methods.0.retain(|method| covered().all(|it| it != method));
    assert_eq!(methods.0, [""; 0], "these calls have no row");
}

pub fn measure() {
    assert_every_call_has_a_row();
    let clip = |sketch: Sketch, name| {
        sketch.keys(name, (0, "scale"), "LINEAR", &[0.0, 1.0], &[[1.0; 3]; 2])
    };
    let model = ["a", "b"].into_iter().fold(Sketch::square(), clip).to_string();
    let mut flushed = vec![0u8; FLUSHED_BYTES];
    for (row, &(name, by, _)) in CALLS.iter().enumerate() {
        crate::measure("calls", &format!("`{name}`"), (SIZE, ROUNDS), |count, samples| {
            let setup = TestSetup::new()
                .file("assets/a.txt", "a")
                .file("assets/a.gltf", &model)
                .service("double", |it: u32| 2 * it);
            let prefab = "[[entity]]\nid = 'p'\nscript = [{ behaviour = 'Rare' }]\n";
            let mut world = setup.file("prefabs/p.toml", prefab).scene(&scene(count, by));
            world.run(|ctx| ctx.global_mut::<Tally>().row = row);
            world.step(2);
            black_box(&mut flushed).iter_mut().step_by(64).for_each(|byte| *byte ^= 1);
            samples.time(|| world.step(2));
        });
    }
}
