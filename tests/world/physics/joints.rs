//! Fixed joints, hinges and springs.

use super::assert_at;
use crate::support::*;
use rekindle::Joint;
use rekindle::prelude::*;
use serde_json::json;

fn arm(joint: &str) -> String {
    format!(
        "arm: position = [2, 0, 0]; collider = {{}}; body = {{ damping = 2 }}; joint = {{ {joint} }}"
    )
}

const HINGE: &str = "kind = 'hinge', anchor = [-2, 0, 0], axis = [0, 0, 1]";

#[test]
fn each_kind_comes_to_rest_where_the_sums_say() {
    for (joint, rest) in [
        ("kind = 'fixed'".to_owned(), [2.0, 0.0, 0.0]),
        (HINGE.to_owned(), [0.0, -2.0, 0.0]),
        (format!("{HINGE}, limits = [-30, 90]"), [1.732, -1.0, 0.0]),
        (
            format!("{HINGE}, limits = [-30, 90], motor_speed = 90, motor_torque = 500"),
            [0.0, 2.0, 0.0],
        ),
        (format!("{HINGE}, motor_speed = 90, motor_torque = 9.81"), [1.0, -1.732, 0.0]),
        ("kind = 'spring', far_anchor = [2, 3, 0], stiffness = 9.81".to_owned(), [2.0, -1.0, 0.0]),
        (
            "kind = 'spring', far_anchor = [2, 3, 0], stiffness = 19.62, length = 1.0".to_owned(),
            [2.0, 1.5, 0.0],
        ),
    ] {
        let mut world = play(&[&arm(&joint)]);
        assert_eq!(world.hear(600), [""; 0]);
        assert_at(&world, "arm", rest);
    }
}

#[test]
fn a_joint_follows_its_other_end_until_that_or_itself_is_gone() {
    let cart = "cart: collider = {}; body = { kind = 'kinematic', velocity = [0, 0, 1] }";
    let ends: [fn(&mut Ctx, Entity, Entity); 2] =
        [|ctx, arm, _| ctx.detach::<Joint>(arm), |ctx, _, cart| ctx.destroy(cart)];
    for end in ends {
        let mut world = play(&[cart, "arm: position = [2, 0, 0]; collider = {}; body = {}"]);
        let (arm, cart) = (world.find("arm"), world.find("cart"));
        world.run(|ctx| ctx.join(arm, cart, Joint::fixed()));
        world.step(120);
        assert_at(&world, "arm", [2.0, 0.0, 2.0]);
        world.run(|ctx| end(ctx, arm, cart));
        assert_eq!(world.hear(60), [""; 0]);
        assert!(world.at("arm").y < -4.0);
    }
}

#[test]
fn a_prefabs_joint_holds_its_own_copy_of_the_other_end() {
    let prefab = scene(&[
        "post: collider = {}; body = { kind = 'fixed' }",
        &(arm("to = 'post'") + "; parent = 'post'"),
    ]);
    let setup = rekindle_test::TestSetup::new().file("prefabs/sign.toml", &prefab);
    let mut world = setup.scene(&scene(&["a: prefab = 'prefabs/sign.toml'; position = [0, 0, 5]"]));
    let spawned = world.run(|ctx| ctx.spawn("prefabs/sign.toml", Vec3::Z * 9.0));
    assert_eq!(world.hear(60), [""; 0]);
    assert_at(&world, "a/arm", [2.0, 0.0, 5.0]);
    let arm = world.run(|ctx| ctx.children_of(spawned)[0]);
    assert!(world.position(arm).abs_diff_eq(vec3(2.0, 0.0, 9.0), 0.05));
}

#[test]
fn a_chain_swings_the_same_through_restores_and_edits() {
    let tail = "tail: position = [4, 0, 0]; collider = {}; body = {}; joint = { kind = 'spring', to = 'arm' }";
    assert_survives(
        || play(&[&arm(HINGE), tail]),
        60,
        |world, tick| match tick {
            20 => world.set("arm", "Joint", "motor_torque", json!(50.0)),
            40 => world.set("tail", "Joint", "kind", json!("fixed")),
            _ => {}
        },
    );
}

#[test]
fn a_joint_that_holds_nothing_says_why() {
    for (entity, advice) in [
        (arm("to = 'nobody'"), "`nobody` is not"),
        (arm("kind = 'hinge', axis = [0, 0, 0]"), "`axis` is zero"),
        (arm("kind = 'hinge', limits = [0, 270]"), "end at -180 and 180"),
        ("post: collider = {}; joint = {}".to_owned(), "a dynamic body"),
    ] {
        let mut world = play(&[&entity]);
        world.step(5);
        assert_says(&world.warnings().concat(), advice);
    }
}
