//! Large fields, many coroutines and bodies that come and go.

use crate::support::{Driving, play, script};
use rekindle::prelude::*;
use rekindle_model::presentation::Recipient;
use rekindle_model::value::Value;
use rekindle_world::{Hashing, Restore, TickOptions, TickReport};
use serde_json::json;
use std::cell::Cell;

#[derive(Field, Clone, Copy, Debug, PartialEq)]
pub enum Ground {
    Grass,
    Rock,
}

#[behaviour]
pub struct Terrain {
    pub speed: f32,
    pub cells: Vec<u8>,
    ground: Vec<(Ground, Vec2)>,
    seen: VecDeque<bool>,
    heights: Vec<Vec<i16>>,
}

impl Behaviour for Terrain {
    fn start(&mut self, _: &mut Ctx) {
        self.cells = (0..1 << 20).map(|it| (it % 251) as u8).collect();
        self.ground = vec![(Ground::Rock, vec2(0.1, 2.0)); 300];
        (0..300).for_each(|it| self.seen.push_front(it % 3 == 0));
        self.seen.push_back(true);
        self.heights = vec![vec![-7; 300]; 2];
    }
}

#[test]
fn an_item_of_a_large_list_is_read_set_and_kept() {
    let mut world = play(&[&format!("a: {}", script("Terrain", ""))]);
    let edits = [
        ("cells[70000]", json!(9)),
        ("ground[299][0]", json!("Grass")),
        ("ground[1][1].y", json!(0.3)),
        ("heights[1][8]", json!(-300)),
    ];
    edits.iter().for_each(|(path, value)| world.set("a", "Terrain", path, value.clone()));
    for why in [Restore::Reload, Restore::Recover] {
        world.restore(why);
        edits.iter().for_each(|(path, value)| {
            assert_eq!(world.field("a", "Terrain", path).to_json(), *value)
        });
        let terrain = world.get::<Terrain>(world.find("a"));
        assert_eq!(
            (terrain.cells.len(), &terrain.cells[69_999..70_002]),
            (1 << 20, &[221, 9, 223][..])
        );
        assert_eq!(terrain.ground[1], (Ground::Rock, vec2(0.1, 0.3)));
        assert!(
            terrain.seen.iter().copied().eq((0..300).rev().map(|it| it % 3 == 0).chain([true]))
        );
    }
    assert!(matches!(world.field("a", "Terrain", "cells"), Value::Packed(_)));
}

#[test]
fn a_large_field_is_hashed_every_few_ticks_and_its_neighbours_in_each() {
    let hashes = |change: fn(&mut Terrain)| {
        let (mut world, mut report) =
            (play(&[&format!("a: {}", script("Terrain", ""))]), TickReport::default());
        let options = TickOptions { hashing: Hashing::Affordably, ..TickOptions::default() };
        for tick in 1..=20 {
            if tick == 3 {
                world.with(world.find("a"), |terrain: &mut Terrain, _| change(terrain));
            }
            world.game_mut().tick(&options, &mut report).unwrap();
        }
        report.tick_hashes
    };
    let recorded = hashes(|_| {});
    let noticed_at = |change| {
        let mut pairs = hashes(change).into_iter().zip(&recorded);
        pairs.find(|(a, b)| a.differences(b).next().is_some()).map(|(it, _)| it.frame)
    };
    assert_eq!(noticed_at(|_| {}), None);
    assert_eq!(noticed_at(|it| it.speed = 1.0), Some(3));
    assert_eq!(noticed_at(|it| it.cells[5] = 0), Some(8));
    assert_eq!(recorded.iter().filter(|it| it.left_out.is_empty()).count(), 3);
}

const WANTED: Topic<u32> = Topic::new("wanted");

thread_local!(static TURNS: Cell<u32> = const { Cell::new(0) });

#[behaviour]
pub struct Eavesdropper {
    heard: Vec<u32>,
}

#[routine]
async fn eavesdrop(co: Co<Eavesdropper>) {
    TURNS.set(TURNS.get() + 1);
    co.repeat(async || {
        let number = co.message(WANTED).await;
        co.run(move |it, _| it.heard.push(number)).await;
    })
    .await;
}

impl Behaviour for Eavesdropper {
    fn start(&mut self, ctx: &mut Ctx) {
        ctx.start_coroutine(eavesdrop());
    }
}

#[test]
fn a_coroutine_wakes_for_its_own_topic_alone_and_hears_it_in_order() {
    for why in [None, Some(Restore::Reload), Some(Restore::Recover)] {
        let mut world = play(
            &["a", "b"]
                .map(|id| format!("{id}: {}", script("Eavesdropper", "")))
                .each_ref()
                .map(String::as_str),
        );
        world.step(1);
        why.into_iter().for_each(|why| world.restore(why));
        TURNS.set(0);
        world.send(Recipient::All, "other", json!(1));
        world.send(Recipient::Entity("a".into()), "other", json!(1));
        world.send(Recipient::Entity("b".into()), "wanted", json!(1));
        world.step(2);
        assert_eq!(TURNS.get(), 1, "only `b` has had a turn");

        for number in 2..40 {
            let to = [Recipient::All, Recipient::Entity("a".into()), Recipient::Entity("b".into())];
            world.send(to[number * number / 7 % 3].clone(), "wanted", json!(number));
        }
        world.step(1);
        let expected = (2..40).filter(|number| number * number / 7 % 3 != 2);
        assert_eq!(
            world.get::<Eavesdropper>(world.find("a")).heard,
            expected.collect::<Vec<u32>>()
        );
    }
}

#[behaviour]
pub struct Churn {
    pub per_tick: u32,
    pub spacing: f32,
    pub is_trigger: bool,
    live: VecDeque<Entity>,
}

impl Behaviour for Churn {
    fn update(&mut self, ctx: &mut Ctx, _: f32) {
        for n in 0..self.per_tick {
            let body = ctx
                .spawn_empty("body", vec3(n as f32, 0.0, (ctx.frame() % 7) as f32) * self.spacing);
            let mut collider = Collider::new(ColliderShape::Box);
            collider.trigger = self.is_trigger && n == 0;
            ctx.set_component(body, collider);
            ctx.set_component(body, Body::new(BodyKind::Dynamic));
            self.live.push_back(body);
        }
        self.live.drain(..self.live.len().saturating_sub(12)).for_each(|it| ctx.destroy(it));
    }
}

#[test]
fn the_checkpoint_stays_flat_while_bodies_come_and_go() {
    for fields in [
        "per_tick = 3, spacing = 0.9",
        "per_tick = 1, spacing = 0.5",
        "per_tick = 2, spacing = 0.9, is_trigger = true",
        "per_tick = 3, spacing = 3",
    ] {
        let mut world = play(&[
            &format!("a: {}", script("Churn", fields)),
            "floor: position = [0, -1, 0]; scale = [9, 1, 9]; collider = {}",
        ]);
        let [early, late] = [140, 700].map(|ticks| {
            world.step(ticks);
            world.game_mut().checkpoint().unwrap().len()
        });
        assert!(late < early + early / 5, "{fields}: {early} bytes, and then {late}");
    }
}
