//! Plays saved as files, and `rekindle test`.

use crate::assert_says;
use crate::support::*;
use serde_json::json;

const FILE: &str = "recordings/jump.json";

/// Its exit status and stdout.
fn test(project: &Project, flags: &[&str]) -> (i32, String) {
    let output = rekindle().arg("test").args(flags).current_dir(&project.root).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
}

/// 150 ticks, with a jump and with live edits of every sort.
fn recorded() -> Project {
    let project = Project::new(JUMPER, &scene_with(""));
    project.write("prefabs/twin.toml", &scene_with("jump_speed = 2.0"));
    let mut server = project.open();
    server.call("play", json!({"paused": true, "seed": 7}));
    jump(&mut server);
    server.set("jump_speed", json!(1.5));
    server.call("create", json!({"name": "Empty", "parent": "cube"}));
    server.call("place_prefab", json!({"prefab": "prefabs/twin.toml"}));
    server.call("send", json!({"topic": "hello", "payload": {"to": [1, 2.5]}}));
    server.tap("Space");
    server.step(30);
    assert_eq!(server.call("record", json!({"name": "jump"})), FILE);
    assert_says!(server.refusal("record", json!({"name": "jump"})), "exists already");
    assert_says!(server.refusal("record", json!({"name": "../jump"})), "cannot name a recording");
    project
}

#[test]
fn a_changed_damage_fails_at_the_right_tick_and_field_until_it_is_blessed() {
    let project = recorded();
    project.write("scenes/main.toml", "");
    std::fs::remove_file(project.path("prefabs/twin.toml")).unwrap();
    assert_eq!(test(&project, &[]), (0, format!("ok {FILE}: 150 ticks as recorded\n")));

    project.replace("src/lib.rs", "+= self.damage", "+= self.damage + 1");
    let failure = "Probe.harm first differs at tick 50; at tick 120, Probe.harm on `cube` was 20 and is now 22";
    assert_eq!(
        test(&project, &["--junit", "reports/new/report.xml"]),
        (1, format!("FAILED {FILE}: {failure}\n"))
    );
    assert_says!(
        project.read("reports/new/report.xml"),
        &format!("<failure message=\"{FILE}: {failure}\"")
    );

    let mut server = project.open();
    assert_eq!(server.call("open_recording", json!({"path": FILE}))["frame"], 50);
    assert_eq!([server.get("harm"), server.get("jumps")], [11, 1]);
    server.step(100);
    assert_eq!(server.get("jumps"), 2, "the rest of it is a replay");

    assert_says!(test(&project, &["--bless"]).1, "accepted that Probe.harm");
    assert_eq!(test(&project, &[]).0, 0);
}

#[test]
fn new_and_renamed_fields_are_no_difference_but_faults_and_chance_are_named() {
    let project = recorded();
    let renamed = JUMPER
        .replace("harm", "hurt")
        .replace("    hurt: i32,", "#[field(was = \"harm\")] hurt: i64, pub new: f32,");
    let renamed = renamed.replace("+= self.damage", "+= self.damage as i64; self.new += 1.0");
    project.write("src/lib.rs", &renamed);
    assert_eq!(test(&project, &[]).0, 0);
    project.replace("src/lib.rs", "as i64", "as i64 * 2");
    assert_says!(test(&project, &[]).1, "Probe.hurt on `cube` was 20 and is now 40");

    project.write("src/lib.rs", &JUMPER.replace("Probe", "Other"));
    assert_says!(test(&project, &[]).1, "Probe.damage on `cube` was 10 and is now absent");

    let before = project.read(FILE);
    project.write("src/lib.rs", &JUMPER.replace("ctx.rng().range(0..1000)", "std::process::id()"));
    assert_says!(
        test(&project, &["--bless"]).1,
        "not deterministic: between two runs, Probe.luck first differs at tick 1"
    );
    project.write("src/lib.rs", &JUMPER.replace("self.jumps += 1;", "panic!(\"tripped\");"));
    let (status, report) = test(&project, &["--bless"]);
    assert_says!(
        report,
        &format!("src/lib.rs:{}: panic in Probe at tick 31: tripped", project.line_of("tripped"))
    );
    assert_eq!((status, project.read(FILE)), (1, before));
}

#[test]
fn a_damaged_recording_is_refused_with_its_cause() {
    let project = recorded();
    let intact = project.read(FILE);
    let damages = [
        ("a", intact[..intact.len() / 2].to_owned(), "it is no intact recording: EOF"),
        ("b", intact.replace("\"format\": 1", "\"format\": 2"), "format 2 is newer"),
        ("c", intact.replace("\"frames\": 150", "\"frames\": 9999999999"), "at most 216000 ticks"),
        ("d", intact.replace("gravity", "levity"), "`texts` have been changed"),
        ("e", intact.replace("\"frames\": 150", "\"frames\": 500"), "not those of 500 ticks"),
        ("f", format!("\u{feff}{}", intact.replace('\n', "\r\n")), "150 ticks as recorded"),
    ];
    damages
        .iter()
        .for_each(|(name, text, _)| project.write(&format!("recordings/{name}.json"), text));
    let (status, report) = test(&project, &[]);
    assert_eq!((status, report.lines().count()), (1, 7));
    for (line, (name, _, cause)) in report.lines().zip(damages) {
        assert!(
            line.contains(&format!("recordings/{name}.json")) && line.contains(cause),
            "{line}"
        );
    }
    assert_eq!(test(&project, &["--only", "jump"]).0, 0);
}
