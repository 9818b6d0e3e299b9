//! Coroutines: their steps, and what an edit of their code does to them.

use crate::assert_says;
use crate::support::*;
use serde_json::{Value as Json, json};

const CUTSCENE: &str = include_str!("../fixtures/cutscene.rs");
const STEPS: &str = include_str!("../fixtures/coroutines.rs");

type Changes<'a> = &'a [(&'a str, &'a str)];

fn coroutines(game: &mut Game) -> Json {
    game.world()["entities"][0]["scripts"][0]["coroutines"].take()
}

/// Plays the cutscene as it is written for `ticks`, and then makes `changes`.
fn edit_after(game: &mut Game, fields: &str, ticks: u64, changes: Changes<'_>) {
    if game.server.ask("status")["generation"] != 1 {
        game.server.ask("stop");
        game.swap_builds();
    }
    game.play_one("Actor", fields);
    game.step(ticks);
    let apply = |source: String, (old, new): &(&str, &str)| {
        assert!(source.contains(old), "the cutscene has no {old:?}");
        source.replace(old, new)
    };
    game.project.write("src/lib.rs", &changes.iter().fold(CUTSCENE.to_owned(), apply));
    game.server.reloaded();
}

#[test]
fn a_cutscene_goes_on_from_its_fifth_line_whatever_is_edited() {
    let mut game = Game::new(CUTSCENE, &[]);
    let inserted = "say(co, \"new\").await; say(co, \"two\")";
    let within = "co.run(|_, _| info!(\"past\")).await; co.wait(1.5).await;";
    let cases: [(Changes<'_>, &[&str]); 6] = [
        (
            &[("say(co, \"two\")", inserted), ("eight", "EIGHT")],
            &["301 six", "361 seven", "421 EIGHT"],
        ),
        (&[("say(co, \"two\").await;", "")], &["301 six", "361 seven", "421 eight"]),
        (&[("say(co, \"five\").await;", "")], &["261 six", "321 seven", "381 eight"]),
        (&[("five", "FIVE"), ("two", "TWO")], &["261 FIVE", "321 six", "381 seven", "441 eight"]),
        (
            &[("co.wait(1.0).await; // within", &format!("{within} //"))],
            &["331 six", "331 past", "421 seven", "421 past"],
        ),
        (
            &[
                ("speech()", "address()"),
                ("]\nasync fn speech", "(was = \"speech\")]\nasync fn address"),
            ],
            &["301 six", "361 seven", "421 eight"],
        ),
    ];
    for (changes, expected) in cases {
        edit_after(&mut game, "", 260, changes);
        assert_eq!(game.step(200), expected, "{changes:?}");
    }
}

#[test]
fn waits_that_read_alike_are_told_apart_after_an_edit() {
    let mut game = Game::new(CUTSCENE, &[]);
    let second = "co.run(|_, _| info!(\"b\")).await; co.wait(1.0).await;";
    let inserted = format!("{} {second}", second.replace("\"b\"", "\"new\""));
    let cases: [(Changes<'_>, [&str; 2]); 4] = [
        (&[("\"c\")).await; co.wait(1.0)", "\"c\")).await; co.wait(2.0)")], ["241 d", "301 e"]),
        (&[("\"c\")).await; co.wait(1.0).await;", "\"c\")).await;")], ["141 d", "201 e"]),
        (&[(second, "")], ["181 d", "241 e"]),
        (&[(second, &inserted), ("\"c\"", "\"C\"")], ["181 d", "241 e"]),
    ];
    for (changes, expected) in cases {
        edit_after(&mut game, "is_plain = true", 140, changes);
        assert_eq!(game.step(300), expected, "{changes:?}");
    }
}

#[test]
fn one_that_cannot_be_placed_stops_until_it_is_mended_or_restarted() {
    let mut game = Game::new(CUTSCENE, &[]);
    edit_after(&mut game, "", 271, &[("speech", "address")]);
    assert_says!(game.step(1)[0], "`speech` has stopped, because there is no such routine");
    assert_eq!(coroutines(&mut game)[0]["halted"], true);
    game.swap_builds();
    let waiting = coroutines(&mut game)[0].take();
    assert_says!(waiting["state"], "“five” › wait at src/lib.rs:");
    assert!((waiting["remaining"].as_f64().unwrap() - 29.0 / 60.0).abs() < 1e-3, "{waiting}");
    assert_eq!(game.step(29), ["301 six"]);

    game.edit(&[
        ("address", "speech"),
        ("say(co, \"two\")", "co.run(|_, _| 1).await; say(co, \"two\")"),
    ]);
    assert_says!(game.heard()[0], "a new step that returns a value comes before its place");
    assert_eq!(game.step(100), [""; 0]);
    let target = json!({"entity": "cube", "coroutine": waiting["id"]});
    game.server.call("restart_coroutine", target.clone());
    assert_eq!(game.step(1), ["402 one"]);
    game.server.call("cancel_coroutine", target.clone());
    assert_eq!(game.step(100), [""; 0]);
    assert_says!(game.server.refusal("cancel_coroutine", target), "no coroutine");
}

#[test]
fn every_kind_of_step_does_the_same_with_a_restore_at_every_tick() {
    let player = |(id, piece): (usize, &str)| {
        format!(
            "[[entity]]\nid = 'p{id}'\nscript = [{{ behaviour = 'Player', fields = {{ piece = '{piece}' }} }}]\n"
        )
    };
    let mut game = Game::new(STEPS, &[]);
    game.play(&player((0, "tour")));
    assert_eq!(
        game.step(30),
        [
            "1 hello",
            "4 waited, with 2",
            "7 0.5",
            "8 1.0",
            "9 [1, 2]",
            "10 Second(())",
            "13 None",
            "13 Some(7)",
            "16 3 rounds"
        ]
    );
    assert_eq!(coroutines(&mut game), json!([]));

    let scene: String =
        ["tour", "gossip", "gossip", "gossip"].into_iter().enumerate().map(player).collect();
    let log = game.assert_restoring_changes_nothing(&scene, 60);
    assert!(log.iter().any(|line| line.contains("hears")), "{log:#?}");
    assert!(game.ids().iter().any(|id| id.starts_with('#')));
}

#[test]
fn a_repeat_stays_the_same_size_and_follows_its_script() {
    let mut game = Game::new(STEPS, &[]);
    game.build_twin();
    game.play_one("Player", "piece = 'beat'");
    let [early, late] = [200, 5_000].map(|ticks| {
        game.step(ticks);
        game.swap_builds();
        game.server.ask("status")["checkpoint_bytes"].as_u64().unwrap()
    });
    assert!(early > 0 && early == late, "{early} bytes became {late}");

    for (enabled, count) in [(false, 104_000), (true, 104_100)] {
        game.server
            .call("enable", json!({"entity": "cube", "component": "Player", "enabled": enabled}));
        game.step(5);
        assert_eq!(game.server.get_of("cube", "Player", "count"), count);
    }
    for method in ["detach", "attach"] {
        game.server.call(method, json!({"entity": "cube", "component": "Player"}));
    }
    game.step(5);
    assert_eq!(game.server.get_of("cube", "Player", "count"), 0);
}

#[test]
fn misuse_names_the_construct_to_use() {
    let mut game = Game::new(STEPS, &[]);
    for (piece, culprit, advice) in [
        ("restless", "async || co.run(|_, _| ())", "never waits: add a `co.wait`"),
        ("endless", "player.count = 0", "write an endless loop as `co.repeat`"),
        ("foreign", "async fn foreign", "awaits a future that is no step"),
    ] {
        game.play_one("Player", &format!("piece = {piece:?}"));
        assert_says!(game.fault_at(culprit)["message"], advice);
    }
    game.play_one("Player", "piece = 'impure'");
    assert_says!(
        game.step(5).concat(),
        "2 the coroutine `impure` has stopped, because it took another path"
    );
}
