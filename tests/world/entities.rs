//! Entities that come, go and reach each other during play.

#[path = "../fixtures/entities.rs"]
mod behaviours;

use crate::support::*;
use rekindle::prelude::*;
use rekindle_test::{TestSetup, TestWorld};

const BULLET: &str = r#"
[[entity]]
id = "bullet"
script = [{ behaviour = "Bullet", fields = { trail = "trail" } }]

[[entity]]
id = "trail"
parent = "bullet"
"#;

const LIMBS: &str = r#"
[[entity]]
id = "director"
script = [{ behaviour = "Director" }]

[[entity]]
id = "arm"
position = [0, 4, 0]
scale = [2, 2, 2]
script = [{ behaviour = "Witness" }]

[[entity]]
id = "hand"
parent = "arm"
position = [1, 0, 0]
script = [{ behaviour = "Witness" }]
"#;

fn cube(behaviour: &str, fields: &str) -> String {
    let script = format!("[[entity.script]]\nbehaviour = '{behaviour}'\nfields = {{ {fields} }}");
    format!("format = 1\n\n[[entity]]\nid = 'cube'\n\n{script}\n")
}

fn with_files(scene: &str) -> TestWorld {
    TestSetup::new()
        .file("prefabs/bullet.toml", BULLET)
        .file("prefabs/torn.toml", "[[entity]]\nid = \n")
        .file("prefabs/loop.toml", "[[entity]]\nid = 'a'\nprefab = 'prefabs/loop.toml'\n")
        .file("prefabs/typo.toml", &cube("Bulet", ""))
        .file("scenes/next.toml", &cube("Witness", ""))
        .scene(scene)
}

#[test]
fn a_spawned_prefab_is_configured_at_once_and_starts_in_the_next_tick() {
    let mut world = with_files(
        &(cube("Gun", "bullet = 'prefabs/bullet.toml', target = 'foe'")
            + "[[entity]]\nid = \"foe\"\nscript = [{ behaviour = \"Health\" }]\n"),
    );
    assert_eq!(
        world.hear(20),
        [
            "1 hurt: Some(false)",
            "1 bullet is launched",
            "2 it starts with damage 3",
            "7 bullet is launched",
            "8 it starts with damage 3",
            "13 hurt: Some(true)",
            "13 bullet is launched",
            "14 it starts with damage 3",
        ]
    );
    assert_eq!(world.ids(), ["cube", "foe", "#1", "#1/trail", "#2", "#2/trail", "#3", "#3/trail"]);
    assert_eq!(world.field("#2", "Bullet", "trail"), "#2/trail".into());
    assert_eq!(world.global::<behaviours::Score>().points, 20);
}

#[test]
fn code_adds_switches_moves_and_removes_entities() {
    let mut world = with_files(LIMBS);
    assert_eq!(world.hear(1), ["0 arm start", "0 hand start"]);
    assert_eq!(world.field("#1", "Mesh", "color"), "#ff0000".into());
    assert_eq!(world.field("#1", "Transform", "position"), vec3(-0.5, -1.0, 1.5).into());
    assert_eq!(world.hear(1), ["2 Sphere start", "2 hand disabled", "2 Sphere disabled"]);
    assert_eq!(world.hear(1), ["3 hand enabled", "3 Sphere enabled"]);
    assert_eq!(world.hear(1), ["4 arm disabled", "4 hand destroyed"]);
    assert_eq!(world.hear(1), ["5 Sphere is still here", "5 arm destroyed", "5 Sphere destroyed"]);
    assert_eq!(
        world.hear(1),
        ["6 Director: a change to an entity that is gone does nothing; ask `is_alive` first"]
    );
    assert_eq!(world.ids(), ["director", "#2", "#3", "#4"]);
    world.step(1);
    assert_eq!(world.ids(), ["director", "arm", "hand"]);
    assert_eq!(
        world.hear(2),
        ["8 arm start", "8 hand start", "8 arm destroyed", "8 hand destroyed", "9 cube start"]
    );
}

#[test]
fn misuse_warns_once() {
    let warnings: [(&str, &[&str]); 4] = [
        ("Cycle", &["`cube` cannot be a child of `cube`: that would close a cycle"]),
        ("Nan", &["the transform of `cube` holds NaN"]),
        ("Spelling", &["the tag `enmy`", "`jumb`", "`assets/nope.txt`", "`scenes/nxt.toml`"]),
        (
            "Prefabs",
            &["not set", "`prefabs/bulet.toml`", "torn.toml:2", "holds itself", "typo.toml:7"],
        ),
    ];
    for (sin, expected) in warnings {
        let mut world = with_files(&cube("Sinner", &format!("sin = {sin:?}")));
        let heard = world.hear(3);
        assert_eq!(heard.len(), expected.len(), "{heard:#?}");
        heard.iter().zip(expected).for_each(|(line, part)| assert_says(line, part));
    }
}
