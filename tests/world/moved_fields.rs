//! A field that has moved into a struct or out of one, and defaults in Rust.

use crate::support::*;
use rekindle::prelude::*;
use rekindle_test::TestSetup;

#[derive(Field, Debug, PartialEq)]
pub struct Legs {
    #[field(was = "walk_speed", default = 2.0)]
    pub speed: f32,
    #[field(was = "legs", default = 2)]
    pub count: u8,
    #[field(default = 1.0)]
    pub stride: f32,
}

#[behaviour]
#[derive(Default, Debug, PartialEq)]
pub struct Beast {
    #[field(default = Legs::defaults())]
    pub legs: Legs,
    #[field(was = "body.weight", default = 70.0)]
    pub weight: f32,
    #[field(skip, default = 3)]
    cache: u8,
}

impl Behaviour for Beast {}

#[test]
fn old_places_fill_the_new_ones_in_scenes_and_overrides() {
    for (fields, expected) in [
        ("", (2.0, 2, 70.0)),
        ("walk_speed = 9.0, legs = 6, body = { weight = 5.0 }", (9.0, 6, 5.0)),
        ("walk_speed = 9.0, legs = { count = 4 }", (9.0, 4, 70.0)),
    ] {
        let prefab = scene(&[&format!("beast: {}", script("Beast", ""))]);
        let overrides =
            format!("{{ beast = {{ script = {{ Beast = {{ fields = {{ {fields} }} }} }} }} }}");
        let mut world = TestSetup::new().file("prefabs/beast.toml", &prefab).scene(&scene(&[
            &format!("plain: {}", script("Beast", fields)),
            &format!("copy: prefab = 'prefabs/beast.toml'; overrides = {overrides}"),
        ]));
        world.reload();
        for id in ["plain", "copy"] {
            let Beast { legs, weight, .. } = world.get(world.find(id));
            assert_eq!((legs.speed, legs.count, *weight), expected, "{id}: {fields}");
            assert_eq!(legs.stride, 1.0);
        }
        assert_eq!(world.warnings(), [""; 0]);
    }
}

#[test]
fn rust_has_the_defaults_that_an_attached_script_has() {
    let world = play(&[&format!("beast: {}", script("Beast", ""))]);
    let attached: &Beast = world.get(world.find("beast"));
    assert_eq!([&Beast::defaults(), &Beast::default()], [attached; 2]);
    assert_eq!((&Legs::defaults(), attached.weight, attached.cache), (&attached.legs, 70.0, 3));
}

#[derive(Field)]
pub struct Saddle {
    #[field(was = "mount")]
    pub legs: Legs,
}

#[behaviour]
pub struct Rider {
    pub mount: Saddle,
}

impl Behaviour for Rider {}

#[test]
fn a_struct_moves_into_a_wrapper_that_takes_its_name() {
    for fields in ["mount = { speed = 5.0 }", "mount = { legs = { speed = 5.0 } }"] {
        let world = play(&[&format!("it: {}", script("Rider", fields))]);
        assert_eq!(world.get::<Rider>(world.find("it")).mount.legs.speed, 5.0, "{fields}");
    }
}
