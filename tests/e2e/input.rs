//! Controls, actions, the pointer and the time scale.

use crate::assert_says;
use crate::support::*;
use serde_json::{Value as Json, json};

const HOOKS: &str = r#"
fn update(&mut self, ctx: &mut Ctx, dt: f32) {
    let input = ctx.input();
    if input.pressed("jump") { info!("pressed"); }
    if input.released("jump") { info!("released"); }
    assert!(!(self.is_fragile && input.held("jump")));
    (self.walk, self.turn, self.wheel) = (input.axis2("move"), input.axis("turn"), input.axis(Mouse::Wheel));
    self.aim = input.pointer_ray().and_then(|ray| ray.meet_plane(Vec3::ZERO, Vec3::Z)).map(Vec3::round);
    self.clocks = [dt as f64, ctx.time(), ctx.unscaled_time()];
    if ctx.hud().at(Anchor::BottomRight, -20.0, -20.0).button("Freeze") {
        info!("clicked");
        ctx.set_time_scale(1.0 - ctx.time_scale());
    }
}"#;

const CAMERA: &str =
    "[[entity]]\nid = \"eye\"\nposition = [0, 0, 10]\ncamera = { field_of_view = 90 }\n";

fn game() -> Game {
    let fields = "pub is_fragile: bool, walk: Vec2, turn: f32, wheel: f32, aim: Option<Vec3>, clocks: [f64; 3],";
    let project = Project::new(&probe(fields, HOOKS), &(scene_with("") + CAMERA));
    project.configure("tick-rate = 4\ninput = { turn = [{ left = \"Q\", right = \"e\" }] }");
    Game { server: project.play_paused(), project }
}

fn input(game: &mut Game, control: &str, values: &[Json]) {
    for value in values {
        game.server.call("input", json!({"control": control, "value": value}));
    }
}

#[test]
fn each_press_shows_in_one_tick_and_actions_come_from_the_settings() {
    let mut game = game();
    input(&mut game, "Space", &[true, false, true, false, true].map(Json::from));
    assert_eq!(game.step(5), ["1 pressed", "1 released", "2 pressed", "2 released", "3 pressed"]);
    input(&mut game, "Space", &[json!(true), json!(false)]);
    assert_eq!(game.step(2), ["6 released"]);

    game.server.set("is_fragile", json!(true));
    input(&mut game, "PadSouth", &[json!(true), json!(false)]);
    game.fault_at("self.is_fragile &&");
    game.heard();
    game.server.set("is_fragile", json!(false));
    assert_eq!(game.step(2), ["8 pressed", "8 released"], "a fault loses no press");

    ["W", "D", "Q"].into_iter().for_each(|key| input(&mut game, key, &[json!(true)]));
    input(&mut game, "MouseWheel", &[json!(1), json!(2)]);
    game.step(1);
    assert_eq!(game.server.get("walk"), json!([0.70710677, 0.70710677]));
    assert_eq!([game.server.get("turn"), game.server.get("wheel")], [-1.0, 3.0]);
    game.step(1);
    assert_eq!([game.server.get("turn"), game.server.get("wheel")], [-1.0, 0.0]);
    assert_says!(game.server.refusal("input", json!({"control": "Spcae", "value": 1})), "Space");
}

#[test]
fn the_pointer_aims_and_clicks_also_while_time_stands_still() {
    let mut game = game();
    input(&mut game, "Screen", &[json!([2000, 1000])]);
    input(&mut game, "Pointer", &[json!([0.75, 0.25])]);
    input(&mut game, "MouseLeft", &[json!(true), json!(false)]);
    assert_eq!(game.step(1), [""; 0]);
    assert_eq!(game.server.get("aim"), json!([10.0, 5.0, 0.0]));

    input(&mut game, "Pointer", &[json!([0.9, 0.95])]);
    input(&mut game, "MouseLeft", &[json!(true), json!(false)]);
    assert_eq!(game.step(3), ["2 clicked"]);
    assert_eq!(game.server.get("clocks"), json!([0.0, 0.5, 1.0]));
    let button = json!({"button": {"label": "Freeze", "hovered": true}});
    assert_eq!(game.server.ask("overlay")["hud"][0]["kind"], button);
    input(&mut game, "MouseLeft", &[json!(true), json!(false)]);
    assert_eq!(game.step(2), ["5 clicked"]);
    assert_eq!(game.server.get("clocks"), json!([0.25, 0.75, 1.5]));
}

#[test]
fn a_wrong_action_names_its_line_and_cause() {
    for (action, cause) in [
        ("jump = [\"Spcae\"]", "`Spcae`"),
        ("jump = 3", "`jump` must list controls"),
        ("jump = { north = \"W\" }", "`north` is no direction"),
        ("Space = \"A\"", "`Space` is a control"),
    ] {
        let project = Project::empty();
        project.write("Cargo.toml", &format!("[package.metadata.rekindle.input]\n{action}\n"));
        let output = rekindle().arg("check").arg(&project.root).output().unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(said.contains("Cargo.toml:2") && said.contains(cause), "{said}");
    }
}
