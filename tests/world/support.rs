//! What the editor would do to a world, and short ways to write a scene.

use rekindle::prelude::*;
use rekindle_model::edit::{Change, Edit};
use rekindle_model::presentation::Recipient;
use rekindle_model::value::Value;
use rekindle_test::TestWorld;
use rekindle_world::Restore;
use rekindle_world::{Operation, OutsideMessage};
use serde_json::Value as Json;

/// Each entity is `id: key = value; key = value`.
pub fn scene(entities: &[&str]) -> String {
    let block = |entity: &&str| {
        let (id, keys) = entity.split_once(": ").unwrap();
        format!("[[entity]]\nid = '{id}'\n{}\n", keys.replace("; ", "\n"))
    };
    entities.iter().map(block).collect()
}

pub fn play(entities: &[&str]) -> TestWorld {
    TestWorld::from_scene(&scene(entities))
}

/// The key that gives an entity one script.
pub fn script(behaviour: &str, fields: &str) -> String {
    format!("script = [{{ behaviour = '{behaviour}', fields = {{ {fields} }} }}]")
}

#[track_caller]
pub fn assert_says(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in {text:?}");
}

/// Plays `scene` straight through, and also from a checkpoint before each tick, as a reload, a
/// recovery and a seek do. Both must show and log the same at every tick. Returns the log.
#[track_caller]
pub fn assert_reloading_changes_nothing(scene: &str, ticks: u64) -> Vec<String> {
    let worlds = [scene; 2].map(TestWorld::from_scene);
    assert_restoring_changes_nothing(worlds, ticks, |_| Restore::Reload, |_, _| {})
}

/// The same with each way of restoring in turn, and a player who acts before each tick.
#[track_caller]
pub fn assert_survives(
    start: impl Fn() -> TestWorld,
    ticks: u64,
    act: impl Fn(&mut TestWorld, u64),
) -> Vec<String> {
    let ways = [Restore::Reload, Restore::Recover, Restore::RecoverQuietly];
    assert_restoring_changes_nothing([start(), start()], ticks, |it| ways[it as usize % 3], act)
}

#[track_caller]
fn assert_restoring_changes_nothing(
    mut worlds: [TestWorld; 2],
    ticks: u64,
    way: impl Fn(u64) -> Restore,
    act: impl Fn(&mut TestWorld, u64),
) -> Vec<String> {
    let mut log = Vec::new();
    for tick in 1..=ticks {
        worlds.iter_mut().for_each(|world| act(world, tick));
        worlds[1].restore(way(tick));
        let [expected, found] = worlds.each_mut().map(|world| {
            let (log, view) = (world.hear(1), world.game_mut().view(true));
            (log, world.game().inspect_all().unwrap(), view.overlay, view.animation)
        });
        assert_eq!(found, expected, "at tick {tick}");
        log.extend(expected.0);
    }
    log
}

pub trait Driving {
    /// Takes what the game has logged, each line after its tick.
    fn heard(&mut self) -> Vec<String>;
    /// The same after more ticks.
    fn hear(&mut self, ticks: u64) -> Vec<String>;
    fn ids(&self) -> Vec<&str>;
    /// An entity's position in the world.
    fn at(&self, id: &str) -> Vec3;
    /// A field as the inspector shows it.
    fn field(&self, id: &str, component: &str, field: &str) -> Value;
    fn edit(&mut self, id: &str, change: Change);
    fn set(&mut self, id: &str, component: &str, field: &str, value: Json);
    fn send(&mut self, to: Recipient, topic: &str, payload: Json);
}

impl Driving for TestWorld {
    fn heard(&mut self) -> Vec<String> {
        let lines = self.take_lines().into_iter();
        lines.filter_map(|line| Some(format!("{} {}", line.frame?, line.message))).collect()
    }

    fn hear(&mut self, ticks: u64) -> Vec<String> {
        self.step(ticks);
        self.heard()
    }

    fn ids(&self) -> Vec<&str> {
        self.game().entities().map(|(_, id)| id).collect()
    }

    fn at(&self, id: &str) -> Vec3 {
        self.position(self.find(id))
    }

    fn field(&self, id: &str, component: &str, field: &str) -> Value {
        self.game().get(id, component, &field.parse().unwrap()).unwrap()
    }

    fn edit(&mut self, id: &str, change: Change) {
        self.apply(&Operation::Edit(Edit { entity: id.into(), change }));
    }

    fn set(&mut self, id: &str, component: &str, field: &str, value: Json) {
        let (component, path) = (component.into(), field.parse().unwrap());
        self.edit(id, Change::Set { component, path, value: value.into() });
    }

    fn send(&mut self, to: Recipient, topic: &str, payload: Json) {
        let message = OutsideMessage { to, topic: topic.into(), payload: payload.into() };
        self.apply(&Operation::Send(message));
    }
}
