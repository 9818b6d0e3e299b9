//! Colliders, bodies, their hooks and queries.

mod behaviours;
mod bullets;
mod casts;
mod characters;
mod course;
mod joints;
mod mistakes;
mod models;
mod motion;
mod platforms;
mod touches;
mod walking;

use crate::support::*;
use behaviours::Walker;
use rekindle_model::edit::{Change, Edit};
use rekindle_model::presentation::Recipient;
use rekindle_model::scene::Arrangement;
use rekindle_test::TestWorld;
use rekindle_world::Operation;
use serde_json::json;

const FLOOR: &str =
    "floor: position = [0, -0.5, 0]; scale = [80, 1, 80]; collider = { layer = 'ground' }";
const FEELS: &str = "script = [{ behaviour = 'Feeler' }]";

#[track_caller]
fn assert_at(world: &TestWorld, entity: &str, expected: [f32; 3]) {
    let position = world.at(entity);
    let is_near = position.abs_diff_eq(expected.into(), 0.05);
    assert!(is_near, "{entity} is at {position:?}, not {expected:?}");
}

#[test]
fn bodies_move_as_their_shapes_kinds_locks_and_layers_say() {
    let mut world = play(&[
        FLOOR,
        "box: position = [0, 2, 0]; scale = [1, 3, 1]; collider = {}; body = {}",
        "ball: position = [3, 2, 0]; collider = { shape = 'sphere' }; body = {}",
        "pill: position = [6, 2, 0]; collider = { shape = 'capsule' }; body = { lock_rotation = [true, true, true] }",
        "fixed: position = [9, 2, 0]; collider = {}; body = { kind = 'fixed' }",
        "lift: position = [12, 2, 0]; collider = {}; body = { kind = 'kinematic', velocity = [0, 1, 0] }",
        "rail: position = [15, 2, 0]; collider = {}; body = { lock_position = [false, true, false], velocity = [0, 5, 1] }",
        "ghost: position = [18, 2, 0]; collider = { ignores = ['ground'] }; body = {}",
        "table: position = [21, 3, 0]; body = {}",
        "leg: parent = 'table'; position = [0, -1, 0]; collider = {}",
        "rider: parent = 'cart'; position = [0, 2, 0]; collider = {}; body = { gravity_scale = 0 }",
        "cart: position = [24, 2, 0]; collider = {}; body = { gravity_scale = 0, velocity = [0, 0, 1] }",
        "walker: position = [-6, 2, 0]; collider = { shape = 'capsule' }; body = { kind = 'kinematic' }; script = [{ behaviour = 'Walker' }]",
        "crate: position = [-30, 0.6, 0]; collider = {}; body = { kind = 'kinematic' }; script = [{ behaviour = 'Walker' }]",
        "wall: position = [-3, 0, 0]; scale = [1, 9, 20]; collider = {}",
    ]);
    assert_eq!(world.hear(120), [""; 0]);
    for (entity, expected) in [
        ("box", [0.0, 1.5, 0.0]),
        ("ball", [3.0, 0.5, 0.0]),
        ("pill", [6.0, 1.0, 0.0]),
        ("fixed", [9.0, 2.0, 0.0]),
        ("lift", [12.0, 4.0, 0.0]),
        ("rail", [15.0, 2.0, 2.0]),
        ("table", [21.0, 1.5, 0.0]),
        ("rider", [24.0, 4.0, 0.0]),
        ("crate", [-22.0, 0.5, 2.0]),
        ("walker", [-4.0, 1.0, 2.0]),
    ] {
        assert_at(&world, entity, expected);
    }
    assert!(world.at("ghost")[1] < -10.0);
    assert!(world.get::<Walker>(world.find("walker")).is_grounded);

    for (degrees, climbs) in [(30, true), (60, false)] {
        let ramp =
            format!("ramp: rotation = [0, 0, {degrees}]; scale = [40, 0.1, 40]; collider = {{}}");
        let walker = "walker: position = [-3, 0.6, 0]; collider = { shape = 'sphere' }; \
                      body = { kind = 'kinematic' }; script = [{ behaviour = 'Walker' }]";
        let mut world = play(&[FLOOR, &ramp, walker]);
        world.step(120);
        assert_eq!(world.at("walker")[1] > 1.0, climbs, "{degrees} degrees");
    }

    for (time_scale, ticks, expected) in [(0, 9, [0.0, 2.0, 0.0]), (60, 2, [4.0, 0.5, 0.0])] {
        let puck = format!(
            "puck: position = [0, 2, 0]; collider = {{ friction = 0 }}; body = {{ mass = 2 }}; \
             script = [{{ behaviour = 'Launcher', fields = {{ time_scale = {time_scale} }} }}]"
        );
        let mut world = play(&[FLOOR, &puck]);
        world.step(ticks);
        assert_at(&world, "puck", expected);
    }
}

#[test]
fn each_meeting_and_parting_is_told_once_to_both() {
    let zone = format!("zone: collider = {{ trigger = true }}; {FEELS}");
    let guest = |keys: &str| format!("guest: collider = {{}}; {FEELS}; {keys}");
    let untimed = |lines: Vec<String>| {
        Vec::from_iter(lines.iter().map(|it| it.split_once(' ').unwrap().1.to_owned()))
    };
    let visit = [
        "zone meets guest [0, 0, 0]",
        "guest meets zone [0, 0, 0]",
        "zone leaves guest",
        "guest leaves zone",
    ];

    let passing =
        guest("position = [-2, 0, 0]; body = { kind = 'kinematic', velocity = [4, 0, 0] }");
    let mut world = play(&[&zone, &passing]);
    assert_eq!(untimed(world.hear(60)), visit);
    let edit = |change| Operation::Edit(Edit { entity: "guest".into(), change });
    for operation in [
        Operation::Arrange(Arrangement::Delete { entities: vec!["guest".into()] }),
        edit(Change::Activate { active: false }),
        edit(Change::Detach { component: "Collider".into() }),
    ] {
        let mut world = play(&[&zone, &guest("body = { kind = 'kinematic' }")]);
        world.step(2);
        world.apply(&operation);
        assert_eq!(untimed(world.hear(2)), visit, "{operation}");
    }

    // It lands, falls asleep and is reshaped, all in one contact.
    let mut world = play(&[FLOOR, &guest("position = [0, 1, 0]; body = {}")]);
    world.step(300);
    world.set("guest", "Collider", "friction", json!(1));
    assert_eq!(untimed(world.hear(9)), ["guest meets floor [0, 1, 0]"]);

    let mut world = play(&[&zone, "gun: script = [{ behaviour = 'PointBlank' }]"]);
    assert_eq!(
        world.hear(5),
        [
            "2 zone meets ball [0, 0, 0]",
            "2 ball meets zone [0, 0, 0]",
            "3 zone leaves ball",
            "3 ball leaves zone"
        ]
    );

    let mut world =
        play(&["wall: collider = {}", "cube: collider = { trigger = true }; body = {}"]);
    world.edit("cube", Change::Attach { component: "Phases".into() });
    world.send(Recipient::Entity("cube".into()), "ping", json!(null));
    assert_eq!(
        untimed(world.hear(1)),
        ["start", "message", "update", "coroutine", "collision", "late_update", "destroyed"]
    );
}

#[test]
fn queries_see_the_first_frame_and_what_was_just_spawned_or_teleported() {
    let mut world = play(&[
        FLOOR,
        "mist: position = [0, 3, 0]; collider = { trigger = true }",
        "scout: position = [0, 5, 0]; collider = {}; script = [{ behaviour = 'Scout' }]",
    ]);
    assert_eq!(
        world.heard(),
        [
            "0 floor at 5.00",
            "0 ball at 2.50, floor at 5.00",
            r#"0 ["floor", "ball"]"#,
            r#"0 ["mist", "ball"]"#,
            "0 ball at 3.50",
        ]
    );
    let heard = world.hear(2);
    assert_eq!([&heard[0], &heard[3]], ["1 ball at 3.50", "2 floor at 5.00"]);
    assert_says(&heard[1], "the layer `gruond`");
    assert_says(&heard[2], "a physics query holds NaN");

    let mut world = play(&[
        FLOOR,
        "rock: position = [nan, 0, 0]; collider = {}; body = { velocity = [inf, 0, 0] }",
    ]);
    let heard = world.hear(3).join("\n");
    assert!(heard.contains("velocity or spin of `rock`") && heard.contains("transform of `rock`"));
    world.set("rock", "Transform", "position", json!([0, 1, 0]));
    world.step(60);
    assert_at(&world, "rock", [0.0, 0.5, 0.0]);
}

#[test]
fn restoring_a_busy_pile_at_every_tick_equals_never_stopping() {
    let pile = scene(&[FLOOR, "stirrer: script = [{ behaviour = 'Stirrer' }]"]);
    let log = assert_reloading_changes_nothing(&pile, 60);
    for event in ["meets body", "meets floor", "leaves body"] {
        assert!(log.iter().filter(|line| line.contains(event)).count() > 5, "{event}: {log:#?}");
    }
}
