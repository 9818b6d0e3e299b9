//! A `#[field(serde)]` value survives a checkpoint, or is warned of.

use rekindle::prelude::*;
use rekindle_model::value::Value;
use rekindle_model::view::Focus;
use rekindle_test::TestWorld;
use rekindle_world::Restore;
use serde::{Deserialize, Serialize};

#[derive(Debug, Serialize, Deserialize)]
pub enum Sample {
    Unit,
    One(f64),
    Two(f32, Option<f32>),
    Named { by: BTreeMap<u8, Vec3>, text: String, large: u128 },
}

/// It reads the `null` that serde_json writes for an infinity.
#[derive(Default, Serialize, Deserialize)]
#[serde(from = "Option<f32>")]
pub struct Limit(f32);

impl From<Option<f32>> for Limit {
    fn from(limit: Option<f32>) -> Self {
        Self(limit.unwrap_or(f32::INFINITY))
    }
}

/// It cannot be read once `hidden` is set.
#[derive(Default, Serialize, Deserialize)]
pub struct Secretive {
    #[serde(skip_serializing_if = "Clone::clone")]
    hidden: bool,
}

#[derive(Field, Default)]
pub struct Vault {
    #[field(serde)]
    secret: Secretive,
}

#[behaviour]
pub struct SerdeKeeper {
    #[field(serde)]
    samples: Vec<Sample>,
    #[field(serde)]
    maybe: Option<f32>,
    #[field(serde)]
    limit: Limit,
    vaults: Vec<Vault>,
}

impl Behaviour for SerdeKeeper {}

const RESTORES: [Restore; 3] = [Restore::Reload, Restore::Recover, Restore::RecoverQuietly];

fn keeper(change: impl FnOnce(&mut SerdeKeeper)) -> (TestWorld, Entity) {
    let mut world = TestWorld::from_scene(
        "[[entity]]\nid = 'box'\nscript = [{ behaviour = 'SerdeKeeper', fields.gone = 1 }]",
    );
    let entity = world.find("box");
    world.take_lines();
    world.with(entity, |keeper: &mut SerdeKeeper, _| change(keeper));
    (world, entity)
}

fn samples(float: f32) -> Vec<Sample> {
    let (by, text) = ([(1, vec3(7.038531e-26, float, 0.1))].into(), "nan".into());
    let named = Sample::Named { by, text, large: u128::MAX };
    vec![Sample::Unit, Sample::One(float.into()), Sample::Two(float, Some(-float)), named]
}

#[test]
fn floats_that_json_lacks_survive() {
    for (why, float) in RESTORES.into_iter().zip([f32::NAN, f32::NAN, f32::INFINITY]) {
        let (mut world, entity) =
            keeper(|it| (it.samples, it.maybe) = (samples(float), Some(float)));
        world.restore(why);
        let kept = world.get::<SerdeKeeper>(entity);
        assert_eq!(
            format!("{:?}", (&kept.samples, kept.maybe)),
            format!("{:?}", (samples(float), Some(float)))
        );
        assert_eq!(world.warnings(), [""; 0]);
    }
}

#[test]
fn values_that_plain_json_holds_are_encoded_as_that() {
    let mut bytes = Vec::new();
    rekindle::__private::Serde::wrap(&samples(1.5)).save(&mut bytes);
    assert_eq!(bytes[4..], serde_json::to_vec(&samples(1.5)).unwrap());

    let (world, _) = keeper(|it| it.limit = Limit(f32::INFINITY));
    let view = world.game().inspect("box", &Focus::All).unwrap();
    assert_eq!(view.get("SerdeKeeper", &"limit".parse().unwrap()).as_deref(), Ok(&Value::Null));
}

#[test]
fn a_value_that_will_not_load_is_warned_of_when_it_is_first_saved_and_when_it_is_lost() {
    for why in RESTORES {
        let (mut world, entity) = keeper(|it| it.vaults.push(Vault::default()));
        world.game_mut().checkpoint().unwrap();
        assert_eq!(world.warnings(), [""; 0]);
        for _ in 0..2 {
            let vault = Vault { secret: Secretive { hidden: true } };
            world.with(entity, |it: &mut SerdeKeeper, _| it.vaults.push(vault));
            world.game_mut().checkpoint().unwrap();
        }
        let [line] = &world.take_lines()[..] else { panic!("one warning is due") };
        assert!(line.message.starts_with("SerdeKeeper.vaults of `box` cannot be restored"));
        assert!(line.message.contains("missing field `hidden`"), "{}", line.message);

        world.restore(why);
        let [warning] = &world.warnings()[..] else { panic!("{:?}", world.warnings()) };
        assert!(warning.starts_with("SerdeKeeper.vaults"), "{warning}");
        world.step(1);
    }
}
