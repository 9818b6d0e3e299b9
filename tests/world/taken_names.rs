//! A behaviour may have the name of a built-in component, as it will once a release adds one.
#![allow(clippy::unwrap_used, unreachable_pub, reason = "tests")]

use rekindle::prelude::*;
use rekindle_model::edit::{Change, Edit};
use rekindle_model::scene::Scene;
use rekindle_model::value::{FieldPath, Value};
use rekindle_model::view::EntityView;
use rekindle_model::view::Focus;
use rekindle_test::TestWorld;
use rekindle_world::{Operation, columns};

macro_rules! own {
    ($($name:ident)*) => {$(
        #[behaviour]
        pub struct $name {
            pub position: f32,
        }

        impl Behaviour for $name {}
    )*};
}

own!(Animator Emitter Parts Socket Sprite Transform Mesh Camera Light Collider Tags Properties);

#[behaviour(was = "Body")]
pub struct Corpse {
    pub position: f32,
    pub own: Ref<Light>,
    pub built_in: Ref<rekindle::Light>,
}

impl Behaviour for Corpse {}

const SCENE: &str = "[[entity]]\nid = 'both'\nlight = {}\nscript = [{ behaviour = 'Light' }]\n\
    [[entity]]\nid = 'lamp'\nlight = {}\n[[entity]]\nid = 'bare'\n";

fn set(component: &str, field: &str, value: impl Into<Value>) -> Change {
    Change::Set { component: component.into(), path: FieldPath::new(field), value: value.into() }
}

fn names(view: &EntityView) -> Vec<&str> {
    view.components.iter().map(|it| it.name.as_str()).collect()
}

#[test]
fn code_tells_the_two_apart_by_their_types() {
    let mut world = TestWorld::from_scene(SCENE);
    let [both, lamp, bare] = ["both", "lamp", "bare"].map(|id| world.find(id));
    world.run(|ctx| {
        assert_eq!(ctx.all::<Light>(), [both]);
        assert_eq!(ctx.all::<rekindle::Light>(), [both, lamp]);
        assert!(ctx.has::<rekindle::Transform>(bare) && !ctx.has::<Transform>(bare));
        ctx.attach::<Light>(bare);
        ctx.attach::<rekindle::Body>(bare);
        ctx.add_tag(bare, "new");
        ctx.set_property(bare, "age", 3);
        ctx.detach::<Light>(both);
        ctx.detach::<rekindle::Light>(lamp);
    });
    world.reload();
    world.run(|ctx| {
        assert_eq!((ctx.all::<Light>(), ctx.all::<rekindle::Light>()), (vec![bare], vec![both]));
        assert!(ctx.has::<rekindle::Body>(bare) && !ctx.has::<Corpse>(bare));
        assert_eq!((ctx.tagged("new"), ctx.property(bare, "age")), (vec![bare], Some(3)));
    });
    assert_eq!(world.warnings(), [""; 0]);
}

#[test]
fn a_plain_name_means_the_behaviour_while_editing_and_in_play() {
    for name in ["Transform", "Mesh", "Camera", "Light", "Collider", "Tags", "Properties"] {
        let mut world = TestWorld::from_scene(SCENE);
        let schema = world.game().schema().clone();
        let mut scene = Scene::parse(SCENE, "scene").unwrap();
        let mut change = |change: Change| {
            let edit = Edit { entity: "bare".into(), change };
            scene.apply(&edit, &schema).unwrap();
            world.apply(&Operation::Edit(edit));
            let played = world.game().inspect("bare", &Focus::All).unwrap();
            assert_eq!(played, scene.inspect("bare", &schema, &Focus::All).unwrap(), "{name}");
            played
        };
        let built_in = format!("rekindle::{name}");
        assert_eq!(
            names(&change(Change::Attach { component: name.into() })),
            ["rekindle::Transform", name]
        );
        if name != "Transform" {
            let view = change(Change::Attach { component: built_in.clone() });
            assert_eq!(names(&view), ["rekindle::Transform", &built_in, name]);
        }
        change(set(name, "position", Value::Float(2.0)));
        let view = change(set("rekindle::Transform", "position", Vec3::X));
        let position =
            |component| view.get(component, &FieldPath::new("position")).unwrap().into_owned();
        assert_eq!(
            [position(name), position("rekindle::Transform")],
            [Value::Float(2.0), Vec3::X.into()]
        );
        let view = change(Change::Detach { component: name.into() });
        assert_eq!(names(&view).last(), Some(&built_in.as_str()));
    }
}

#[test]
fn a_reference_asks_for_the_one_that_its_type_names() {
    let schema = TestWorld::new().game().schema().clone();
    let mut scene = Scene::parse(SCENE, "scene").unwrap();
    let mut change = |change| scene.apply(&Edit { entity: "bare".into(), change }, &schema);
    change(Change::Attach { component: "Body".into() }).unwrap();
    change(set("Corpse", "built_in", "lamp")).unwrap();
    change(set("Corpse", "own", "both")).unwrap();
    assert!(change(set("Corpse", "own", "lamp")).unwrap_err().contains("Light"));
    assert_eq!(columns(&schema).filter(|it| *it == ("Transform", "position")).count(), 1);
}

#[test]
fn a_behaviour_named_animator_leaves_the_component_to_play() {
    let mut world = TestWorld::from_scene(
        "[[entity]]\nid = 'a'\nsprite = { grid = [2, 1], clips = { on = { from = 1, to = 1 } } }\n\
        script = [{ behaviour = 'Animator', fields = { position = 3 } }, { behaviour = 'Sprite' }]\n",
    );
    let entity = world.find("a");
    world.run(|ctx| drop(ctx.animate(entity, "on")));
    world.reload();
    assert_eq!(world.component::<rekindle::Sprite>(entity).frame, 1);
    assert_eq!((world.get::<Animator>(entity).position, world.warnings()), (3.0, vec![]));
}
