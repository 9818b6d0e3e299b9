//! Input at a fault, and the settings for it.

use crate::assert_says;
use crate::support::*;
use serde_json::json;

const HOOKS: &str = r#"
fn update(&mut self, ctx: &mut Ctx, dt: f32) {
    let input = ctx.input();
    if input.pressed("jump") { info!("pressed"); }
    if input.released("jump") { info!("released"); }
    assert!(!(self.is_fragile && input.held("jump")));
    (self.turn, self.dt) = (input.axis("turn"), dt);
}"#;

#[test]
fn a_fault_loses_no_press_and_the_settings_reach_the_game() {
    let source = probe("pub is_fragile: bool, turn: f32, dt: f32,", HOOKS);
    let project = Project::new(&source, &scene_with(""));
    project.configure("tick-rate = 4\ninput = { turn = [{ left = \"Q\", right = \"e\" }] }");
    let mut game = Game { server: project.play_paused(), project };
    game.server.input("Q", true);
    game.step(1);
    assert_eq!([game.server.get("turn"), game.server.get("dt")], [-1.0, 0.25]);

    game.server.set("is_fragile", json!(true));
    game.server.tap("PadSouth");
    game.fault_at("self.is_fragile &&");
    game.heard();
    game.server.set("is_fragile", json!(false));
    assert_eq!(game.step(2), ["2 pressed", "2 released"]);
    assert_says!(game.server.refusal("input", json!({"control": "Spcae", "value": 1})), "Space");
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
