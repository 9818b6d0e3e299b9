use crate::commands::{Commands, Parameter, Value};
use crate::cursor::Cursor;
use crate::error::Error;
use crate::script::Script;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

const TICK: f32 = 1.0 / 60.0;
const SAMPLE: &str = "// A comment.\nwave 1:\n  loop(2) {\n    spawn enemy(random(-4, 4), 0.5, Dark Red)\n  }\n  \
                      wait(1)\nend wave\n\nwave 2:\n  say(\"Hi # there\")\nend wave\n";

fn parse(text: &str) -> Result<Script, Error> {
    let colors = Parameter::one_of(["Red", "DarkRed"]);
    let commands = Commands::new()
        .with("spawn enemy", [Parameter::Number, Parameter::Number, colors], |_, _| {})
        .with("say", [Parameter::Text], |_, _| {})
        .with("n", [Parameter::Number], |_, _| {});
    crate::parse::parse(text, &commands.signatures)
}

fn highest(_: f32, high: f32) -> f32 {
    high
}

/// The arguments of each command in so many ticks, with its tick. Commands are ten ticks apart.
fn play(cursor: &mut Cursor, script: &Script, ticks: u32) -> String {
    let mut log = Vec::new();
    for tick in 0..ticks {
        let calls = cursor.advance(script, 10.0 * TICK, TICK, &highest).expect("it waits");
        for (_, arguments) in calls {
            let words = arguments.0.into_iter().map(|value| match value {
                Value::Number(number) => number.to_string(),
                Value::Text(text) => text,
            });
            log.push(format!("{}@{tick}", words.collect::<Vec<_>>().join(",")));
        }
    }
    log.join(" ")
}

#[track_caller]
fn played(text: &str, ticks: u32) -> String {
    play(&mut Cursor::default(), &parse(text).expect(text), ticks)
}

#[test]
fn commands_keep_their_interval_and_waves_wrap_round_however_a_script_is_typed() {
    let expected = "4,0.5,DarkRed@0 4,0.5,DarkRed@10 Hi # there@80 4,0.5,DarkRed@90";
    let spellings = [
        SAMPLE.to_owned(),
        format!("\u{feff}{}", SAMPLE.replace('\n', "\r\n")),
        SAMPLE.replace('\n', "\r"),
        SAMPLE.replace("  ", "\t").replace(", ", "\u{a0},\u{a0}"),
        SAMPLE.replace(") {", ") // then\n{"),
        SAMPLE.replace("spawn enemy(", "Spawn Enemy (").replace("Dark Red", "DARKRED"),
        SAMPLE.replace("spawn enemy", "spawnEnemy").replace("end wave", "EndWave"),
        SAMPLE.replace("spawn enemy", "spawn_enemy").replace("wave 1:", "WAVE01 :"),
        SAMPLE.replace(")\n", "); # done\n").replace("0.5", "/* half\n*/ +.5"),
        SAMPLE.replace("-4, 4", "4e0, − 4").replace("(\"", "(“").replace("\")", "”)"),
        SAMPLE.split("\n\n").collect::<Vec<_>>().into_iter().rev().collect::<Vec<_>>().join("\n"),
    ];
    for text in spellings {
        assert_eq!(played(&text, 91), expected, "{text}");
    }
    let nested = "wave 1: loop(random(1, 2)) { n(1) loop(0) { n(9) } loop(2) { n(2) } } \
                  wait(random(0, random(0, 1))) end wave";
    assert_eq!(played(nested, 121), "1@0 2@10 2@20 1@30 2@40 2@50 1@120");
}

#[test]
fn errors_name_their_line_column_and_cause() {
    let deep_loops = "loop(1) {\n".repeat(100_000);
    let deep_randoms = format!("n({}", "random(".repeat(100_000));
    let lines = [
        ("  spawn enemi(1, 2, Red)", "2:3: expected one of `spawn enemy`, `say`"),
        ("spawn enemy(1, 2, Pink)", "2:19: expected one of `Red`, `DarkRed`, but found `Pink`"),
        ("spawn enemy(1, 2)", "2:17: expected `,` in `spawn enemy(number, number, word)`"),
        ("n(1\nn(2)", "2:4: expected `)`"),
        ("n(1 0)", "2:5: expected `)`"),
        ("wait(0,5)", "2:7: expected `)` after the one number of `wait`, like 2 or 0.5"),
        ("wait(2s)", "2:6: `2s` is no number"),
        ("wait(random(-1, 1))", "2:6: `wait` takes no negative number"),
        ("n(nan)", "2:3: expected a number or `random`"),
        ("n(1e99)", "2:3: this number is too large"),
        ("n(1)\u{200b}", "2:5: expected a command, but found the character U+200B"),
        ("say(\"é)", "2:5: this text needs its closing quote"),
        ("/* n(1)", "2:1: this comment needs a `*/`"),
        ("loop(2) {", "2:1: this loop needs a `}`"),
        ("}", "2:1: this `}` closes no loop"),
        ("loop(2.5) { }", "2:1: a loop runs a whole number of times"),
        ("loop(99999999999) { }", "2:1: this loop, with any around it, runs more than 1000000"),
        ("loop(1000) { loop(random(1, 1001)) { } }", "2:14: this loop, with any around it"),
        (&deep_loops, "18:1: loops nest at most 16 deep"),
        (&deep_randoms, "2:115: `random` nests at most 16 deep"),
        ("wave 2:", "1:1: wave 1 needs an `end wave`"),
        ("end wave\r\nwave 1:", "3:1: there is a wave 1 already, in line 1"),
        ("end wave\nn(1)", "3:1: expected a wave like `wave 1:`, but found `n`"),
    ];
    let scripts = lines.map(|(line, error)| (format!("wave 1:\n{line}\nend wave"), error));
    let empty = (String::new(), "1:1: expected `wave 1:`, but found the end of the file");
    for (text, expected) in scripts.into_iter().chain([empty]) {
        let error = parse(&text).expect_err(expected).to_string();
        assert!(error.starts_with(expected), "{error:?} is not {expected:?}");
    }
}

#[test]
fn a_script_that_never_waits_is_stopped_at_its_loop() {
    let cases = [
        ("wave 1: end wave", 0.5, "1:1"),
        ("wave 1: n(1) end wave", 0.0, "1:1"),
        ("wave 1: n(1) end wave", f32::NAN, "1:1"),
        ("wave 1:\n loop(1000) { loop(1000) { } } wait(1) end wave", 0.5, "2:2"),
    ];
    for (text, interval, place) in cases {
        let outcome =
            Cursor::default().advance(&parse(text).expect(text), interval, TICK, &highest);
        let expected = format!("{place}: 10000 steps ran in one tick: add a `wait` here");
        assert_eq!(outcome.expect_err(text).to_string(), expected);
    }
}

#[test]
fn an_edited_wave_goes_on_from_the_same_place() {
    let lines = "n(1) n(2) n(3) n(4)";
    let looped = "loop(4) { n(1) } n(2)";
    let cases = [
        (lines, "n(1) n(2) n(7) n(4)", "7@0 4@10 1@20"),
        (lines, "n(0) n(1) n(2) n(3) n(4)", "3@0 4@10 0@20"),
        (lines, "n(0) n(1) n(2) n(3) n(8)", "3@0 8@10 0@20"),
        (lines, "n(0) n(1) n(7) n(3) n(8)", "3@0 8@10 0@20"),
        (lines, "n(3) n(4)", "3@0 4@10 3@20"),
        (lines, "n(9)", "9@0 9@10 9@20"),
        (looped, "n(0) loop(4) { n(5) } n(2)", "5@0 5@10 2@20"),
        (looped, "loop(3) { n(1) } n(2)", "1@0 2@10 1@20"),
        (looped, "loop(1) { n(1) } n(2)", "2@0 1@10 2@20"),
        (looped, "n(1) n(2)", "2@0 1@10 2@20"),
        ("wait(100) n(1)", "wait(0.5) n(1)", "1@10"),
        ("wait(0.5) n(1)", "n(0) wait(0.5) n(2)", "2@10 0@20"),
    ];
    for (before, after, expected) in cases {
        let [old, new] =
            [before, after].map(|it| parse(&format!("wave 1: {it} end wave")).expect(it));
        let mut cursor = Cursor::default();
        play(&mut cursor, &old, 20);
        cursor.carry_over(Some(&old), &new, &highest);
        assert_eq!(play(&mut cursor, &new, 21), expected, "{before} became {after}");
    }
}

/// The sample with pieces cut out, and with pieces of the language or any characters put in.
fn damaged() -> impl Strategy<Value = String> {
    let words =
        "wave 3:|end wave|loop(3){|loop(|random(|wait(0)|n(1)|(|)|{|}|,|\"|“|/*|*/|#|-|9|.|\r|\n|";
    let piece = prop_oneof![
        4 => select(words.split('|').collect::<Vec<_>>()).prop_map(String::from),
        1 => any::<char>().prop_map(String::from),
    ];
    prop::collection::vec((any::<Index>(), 0..6usize, piece), 0..4).prop_map(|edits| {
        let mut text: Vec<char> = SAMPLE.chars().collect();
        for (place, cut, piece) in edits {
            let start = place.index(text.len());
            text.splice(start..text.len().min(start + cut), piece.chars());
        }
        text.into_iter().collect()
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 5000,
        rng_seed: RngSeed::Fixed(2026),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn no_text_makes_the_parser_panic_or_an_edit_derail_the_wave(
        text in prop_oneof![9 => damaged(), 1 => any::<String>()],
        ticks in 0..100u32,
    ) {
        match parse(&text) {
            Err(Error { place, .. }) => {
                prop_assert!((place.line + place.column) as usize <= text.len() + 2);
            }
            Ok(new) => {
                let (old, mut cursor) = (parse(SAMPLE).expect("it is intact"), Cursor::default());
                play(&mut cursor, &old, ticks);
                cursor.carry_over(Some(&old), &new, &highest);
                let outcome = (0..20).try_for_each(|_| cursor.advance(&new, 0.1, 0.1, &highest).map(drop));
                prop_assert!(outcome.is_err() || cursor.wave.is_some());
            }
        }
    }
}
