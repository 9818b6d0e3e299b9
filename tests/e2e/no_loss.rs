//! Random mixes of input, edits, seeks, replays, reloads and kills, with a fault in any hook, held
//! against a model: no input and no answered edit is ever lost.

use crate::support::*;
use proptest::prelude::{Rng, RngExt};
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::{Value as Json, json};

const HOOKS: [&str; 9] = [
    "start",
    "update",
    "late_update",
    "subscribe",
    "message",
    "changed",
    "reloaded",
    "coroutine",
    "poke",
];

struct Model<'a> {
    game: &'a mut Game,
    rng: TestRng,
    /// The presses that the game has counted, by tick.
    presses: Vec<u64>,
    fields: [i64; 2],
    /// The tick that each entity was created after.
    created: Vec<u64>,
    trips: usize,
    steps: Vec<String>,
}

impl Model<'_> {
    fn present(&self) -> u64 {
        self.presses.len() as u64 - 1
    }

    fn status(&mut self) -> Json {
        self.game.server.ask("status")
    }

    /// Asks, often with a hook that is about to panic. `None` if that or anything else refused it.
    fn attempt(&mut self, method: &str, params: Json) -> Option<Json> {
        let hook = HOOKS.get(self.rng.random_range(0..HOOKS.len() + 3));
        let trap = hook.map(|hook| self.game.project.path(&format!("trip-{hook}")));
        trap.iter().for_each(|trap| std::fs::write(trap, "").unwrap());
        let response = self.game.server.response(method, params.clone());
        let has_tripped = trap.is_some_and(|trap| std::fs::remove_file(trap).is_err());
        self.trips += usize::from(has_tripped);
        self.steps.push(format!(
            "{method} {params} {:?} {}",
            hook.filter(|_| has_tripped),
            response["error"]
        ));
        response.get("result").cloned()
    }

    fn run_to(&mut self, frame: u64) {
        for _ in 0..50 {
            match frame - self.status()["frame"].as_u64().unwrap() {
                0 => return,
                left => drop(self.attempt("step", json!({"frames": left}))),
            }
        }
        panic!("tick {frame} is never reached: {:#?}", self.steps);
    }

    fn play(&mut self) {
        let is_pressed = self.rng.random_bool(0.7);
        if is_pressed {
            self.game.server.tap("Space");
        }
        self.disturb();
        let count = self.presses.last().unwrap() + u64::from(is_pressed);
        let ticks = self.rng.random_range(1..40);
        self.presses.extend(std::iter::repeat_n(count, ticks));
        self.run_to(self.present());
    }

    fn edit(&mut self) {
        let (field, value) = (self.rng.random_range(0..2), self.rng.random_range(1..1_000_000));
        let set = json!({"entity": "cube", "component": "Probe", "field": (["a", "b"][field]), "value": value});
        if self.attempt("set", set).is_some() {
            self.fields[field] = value;
        }
    }

    /// Perhaps reloads, kills the runner or presses a button.
    fn disturb(&mut self) {
        match self.rng.random_range(0..6) {
            0 => drop(self.attempt("revert_build", json!({}))),
            1 => drop(self.attempt(
                "press",
                json!({"entity": "cube", "component": "Probe", "button": "poke"}),
            )),
            2 => {
                self.steps.push("kill".into());
                self.game.server.drain("fault");
                signal("KILL", self.game.server.runner_pid());
                self.game.server.fault();
            }
            _ => {}
        }
    }

    fn rewind(&mut self) {
        let frame = self.rng.random_range(0..=self.present());
        self.attempt("seek", json!({"frame": frame}));
        for _ in 0..self.rng.random_range(0..3) {
            self.edit();
        }
        self.disturb();
        let status = self.status();
        let (shown, is_past) =
            (status["frame"].as_u64().unwrap(), status["history"]["past"] == true);
        assert_eq!(
            self.game.server.get("presses"),
            self.presses[shown as usize],
            "{:#?}",
            self.steps
        );
        let choice = self.rng.random_range(0..3);
        match choice {
            0 if is_past && self.attempt("take_over", json!({"paused": true})).is_some() => {
                self.presses.truncate(shown as usize + 1);
                self.created.retain(|&at| at <= shown);
            }
            1 if is_past && self.attempt("replay", json!({"paused": true})).is_some() => {
                let halfway = self.rng.random_range(shown..=self.present());
                self.run_to(halfway);
                self.disturb();
                self.run_to(self.present());
            }
            _ => {}
        }
        // Whatever was refused has changed nothing, so the present is still there.
        while self.attempt("seek", json!({"frame": self.present()})).is_none() {
            assert!(self.steps.len() < 10_000, "{:#?}", &self.steps[..200]);
        }
    }

    fn check(&mut self) {
        let (present, server) = (self.present(), &mut self.game.server);
        let created = server.call("find", json!({"name": "Boss"})).as_array().unwrap().len();
        let actual = json!([
            server.ask("status")["frame"],
            server.get("presses"),
            server.get("echoes"),
            [server.get("a"), server.get("b")],
            created
        ]);
        let expected = json!([
            present,
            self.presses.last(),
            present.saturating_sub(1),
            self.fields,
            self.created.len()
        ]);
        assert_eq!(actual, expected, "{:#?}", self.steps);
    }
}

#[test]
fn no_mix_of_commands_and_faults_loses_an_input_or_an_answered_edit() {
    let (mut game, mut trips) = (Game::new(include_str!("../fixtures/fragile.rs"), &[]), 0);
    game.build_twin();
    let seeds = std::env::var("REKINDLE_SEEDS").map_or(6, |count| count.parse().unwrap());
    for seed in 0..seeds {
        game.play_one("Probe", "");
        let rng = TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]);
        let (created, steps) = (Vec::new(), vec![format!("seed {seed}")]);
        let mut model = Model {
            game: &mut game,
            rng,
            presses: vec![0],
            fields: [0; 2],
            created,
            trips: 0,
            steps,
        };
        for _ in 0..30 {
            match model.rng.next_u32() % 7 {
                0..=1 => model.play(),
                2 => model.edit(),
                3 if model.attempt("create", json!({"name": "Boss"})).is_some() => {
                    model.created.push(model.present())
                }
                3 => {}
                _ => model.rewind(),
            }
            model.check();
        }
        trips += model.trips;
    }
    assert!(trips > 40, "only {trips} faults");
}
