//! How long the history takes to answer, after ten minutes of the arena: `cargo bench --bench why`.

#![allow(
    clippy::unwrap_used,
    unreachable_pub,
    dead_code,
    unused_imports,
    reason = "it borrows the tests' support"
)]

#[path = "../support/mod.rs"]
mod support;

use serde_json::{Value as Json, json};
use std::time::Instant;
use support::*;

const TICKS: u64 = 10 * 60 * 60;
/// Each gets a field of its own, which an edit changes that many ticks before the end.
const AGES: [u64; 5] = [TICKS - 1, TICKS * 3 / 4, TICKS / 2, TICKS / 10, 60];

fn measure(server: &mut Server, what: &str, method: &str, params: &Json) -> Json {
    let mut answer = Json::Null;
    let ask = |_| {
        let began = Instant::now();
        answer = server.call(method, params.clone());
        began.elapsed().as_secs_f64() * 1000.0
    };
    println!("{what}: {}", summary((0..5).map(ask).collect()));
    answer
}

fn main() {
    let project = Project::sample("arena");
    let mut server = project.play_paused();
    let field = |component: &str, field: &str| json!({"entity": "player", "component": component, "field": field});
    let set = |server: &mut Server, mut field: Json, value: Json| {
        field["value"] = value;
        server.call("set", field);
    };
    server.call("attach", json!({"entity": "player", "component": "Properties"}));
    ["full", "amount"].into_iter().for_each(|it| set(&mut server, field("Health", it), json!(1e6)));
    let mut entities = 0;
    for frame in 0..TICKS {
        // The player runs in circles and fires all round, with both sticks moving in every tick.
        for (control, pace) in [("PadLeftStick", 0.02), ("PadRightStick", 0.05)] {
            let (sine, cosine) = (frame as f32 * pace).sin_cos();
            server.send("input", json!({"control": control, "value": [sine, cosine]}));
        }
        if AGES.contains(&(TICKS - frame)) {
            set(&mut server, field("Properties", &format!("age{}", TICKS - frame)), json!(1));
        }
        if frame % 600 == 0 {
            entities += server.ask("find").as_array().unwrap().len();
        }
        server.step(1);
        server.unread.clear();
    }
    assert!(!server.shows("Game over") && server.ask("status")["history"]["first"] == 0);
    println!(
        "{} entities on average, and {} points",
        entities as u64 / (TICKS / 600),
        server.get_of("#globals", "Score", "points")
    );

    for age in AGES {
        let asked = field("Properties", &format!("age{age}"));
        assert_eq!(
            measure(&mut server, &format!("why, {age} ticks back"), "why", &asked)["frame"],
            TICKS - age
        );
    }
    for (component, name) in [("Player", "speed"), ("Transform", "position.y")] {
        println!(
            "  {}",
            measure(
                &mut server,
                &format!("why {component}.{name}"),
                "why",
                &field(component, name)
            )["text"]
        );
    }
    let never = json!({"code": "find('player').position.y > 100"});
    assert!(measure(&mut server, "when, through all of it", "when", &never).is_null());
}
