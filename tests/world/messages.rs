//! Who hears what, and when.

#[path = "../fixtures/messages.rs"]
#[allow(clippy::needless_update, reason = "a test adds fields to `Parcel`")]
mod behaviours;

use crate::support::*;
use crate::test_world::panic_of;
use rekindle_model::edit::Change;
use rekindle_model::presentation::Recipient;
use rekindle_test::TestWorld;
use serde_json::json;

const COURT: &str = r#"
[[entity]]
id = "herald"
script = [{ behaviour = "Mouth" }, { behaviour = "Ear" }]

[[entity]]
id = "king"
script = [{ behaviour = "Ear" }]

[[entity]]
id = "guard"
script = [{ behaviour = "Ear", fields = { address = "guards" } }]
"#;

fn press(world: &mut TestWorld, button: &str) {
    world.edit("herald", Change::Press { behaviour: "Mouth".into(), button: button.into() });
}

#[test]
fn messages_arrive_once_in_the_next_tick_in_the_order_sent() {
    let mut world = TestWorld::from_scene(COURT);
    press(&mut world, "greet");
    assert_eq!(world.heard(), [""; 0]);
    let heard = [
        "guard hears 1",
        "king hears 2",
        "herald hears 3",
        "herald hears 4",
        "king hears 4",
        "guard hears 4",
    ];
    assert_eq!(world.hear(2), heard.map(|line| format!("1 {line} from Some(\"herald\")")));
    press(&mut world, "perish");
    assert_eq!(world.hear(1), ["3 guard hears 8 from None"]);

    world.set("king", "Ear", "topic", json!("tax"));
    world.edit("guard", Change::Activate { active: false });
    world.send(Recipient::All, "note", json!(9));
    world.send(Recipient::Entity("king".into()), "tax", json!(10));
    assert_eq!(world.hear(1), ["4 king hears 10 from None"]);
}

#[test]
fn a_wrong_payload_names_both_ends() {
    let mut world = TestWorld::from_scene(COURT);
    (0..2).for_each(|_| press(&mut world, "mistype"));
    world.send(Recipient::Address("guards".into()), "note", json!("one"));
    let heard = world.hear(1);
    assert_eq!(heard.len(), 2, "{heard:#?}");
    assert_says(&heard[0], "`herald` sent `note` with a `f32`, but Ear on `king` expects a `u32`");
    assert_says(&heard[1], "the editor sent `note` with \"one\", but Ear on `guard`");
}

#[test]
fn a_storm_of_deliveries_is_a_fault() {
    let shouter = |id: &str, count| scene(&[&format!("{id}: {}", script("Shouter", count))]);
    let crowd: String = (0..100).map(|n| shouter(&format!("e{n}"), "")).collect();
    let mut world = TestWorld::from_scene(&(shouter("cube", "count = 10_000") + &crowd));
    let fault = panic_of(|| world.step(2));
    assert_says(&fault, "a message storm, last of `note`");
    assert_says(&fault, "on `cube` at tick 2");
}
