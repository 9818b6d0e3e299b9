//! Whatever is done in whatever order, the document holds what was set while editing, and the
//! world holds what was set and run since Play.

use crate::support::*;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::json;
use std::cell::RefCell;

#[derive(Clone, Debug)]
enum Move {
    Play,
    Edit(u8),
    Step(u64),
    Reload,
    Kill,
    Stop,
}

fn moves() -> impl Strategy<Value = Vec<Move>> {
    let one = prop_oneof![
        2 => Just(Move::Play),
        2 => any::<u8>().prop_map(Move::Edit),
        2 => (1..50u64).prop_map(Move::Step),
        2 => Just(Move::Reload),
        1 => Just(Move::Kill),
        1 => Just(Move::Stop),
    ];
    prop::collection::vec(one, 5..25)
}

fn play_out(project: &Project, server: &mut Server, moves: &[Move]) {
    let scene = |speed: u8| {
        format!("# Kept.\n{}", scene_with(&format!("speed = {speed}, orphan = [1.50, 'x']")))
    };
    project.write("scenes/main.toml", &scene(1));
    // The speed in the document, and in play the speed and the distance so far.
    let (mut authored, mut live) = (1, None::<(u8, u64)>);
    for next in moves {
        match (next, &mut live) {
            (Move::Play, _) => drop((server.play_paused(), live.get_or_insert((authored, 0)))),
            (Move::Edit(value), live) => {
                server.set("speed", json!(value));
                *live.as_mut().map_or(&mut authored, |(speed, _)| speed) = *value;
            }
            (Move::Step(frames), Some((speed, distance))) => {
                server.step(*frames);
                *distance += frames * u64::from(*speed);
            }
            (Move::Step(_), None) => drop(server.refusal("step", json!({}))),
            (Move::Reload, _) => drop(server.ask("revert_build")),
            (Move::Kill, live) => {
                signal("KILL", server.runner_pid());
                if live.is_some() {
                    server.fault()
                } else {
                    server.log_with("killed from outside")
                };
            }
            (Move::Stop, _) => drop((server.ask("stop"), live.take())),
        }
        assert_eq!(server.get("speed"), live.map_or(authored, |(speed, _)| speed));
        live.inspect(|(_, distance)| {
            assert_eq!(server.get("distance").as_f64(), Some(*distance as f64))
        });
    }
    server.ask("stop");
    server.ask("save");
    assert_eq!(project.read("scenes/main.toml"), scene(authored));
    server.unread.clear();
}

#[test]
fn any_sequence_ends_with_the_document_intact() {
    let source = |fields: &str, ty: &str| {
        probe(
            fields,
            &format!(
                "fn update(&mut self, _: &mut Ctx, _: f32) {{ self.distance += self.speed as {ty}; }}"
            ),
        )
    };
    let project = Project::new(&source("pub speed: u8, distance: u64,", "u64"), &scene_with(""));
    let server = RefCell::new(project.open());
    project.write("src/lib.rs", &source("distance: f64, extra: bool, pub speed: i32,", "f64"));
    server.borrow_mut().reloaded();
    let config = Config {
        cases: 24,
        rng_seed: RngSeed::Fixed(2026),
        max_shrink_iters: 0,
        failure_persistence: None,
        ..Config::default()
    };
    let outcome = TestRunner::new(config).run(&moves(), |moves| {
        play_out(&project, &mut server.borrow_mut(), &moves);
        Ok(())
    });
    outcome.unwrap();
}
