//! Traits across crates and patches, fields that move during play, fonts, and quitting.

use crate::assert_says;
use crate::support::*;
use serde_json::json;

const KIT: &str = "use rekindle::prelude::*;
pub trait Gun { fn harm(&mut self) -> i64; fn bonus(&self) -> i64 { 0 } }
#[behaviour(implements = Gun)] pub struct Pistol;
impl Behaviour for Pistol {}
impl Gun for Pistol { fn harm(&mut self) -> i64 { 1 } }";

const RIFLE: &str = "#[behaviour(implements = kit::Gun)] pub struct Rifle { shots: i64 }
impl Behaviour for Rifle {}
impl kit::Gun for Rifle { fn harm(&mut self) -> i64 { self.shots += 1; 10 } }";

#[test]
fn a_trait_of_another_crate_is_called_through_patches_reloads_a_fault_and_a_seek() {
    let update = "fn update(&mut self, ctx: &mut Ctx, _: f32) { self.answer = 0; for &it in &self.guns {
        self.answer += ctx.with(it, |gun: &mut dyn kit::Gun, _| gun.harm() + gun.bonus()).unwrap(); } }";
    let source = probe("answer: i64, pub guns: Vec<Ref<dyn kit::Gun>>,", update) + RIFLE;
    let gun =
        |name: &str| format!("[[entity]]\nid = '{name}'\nscript = [{{ behaviour = '{name}' }}]\n");
    let scene = scene_with("guns = ['Pistol', 'Rifle']") + &gun("Pistol") + &gun("Rifle");
    let project = Project::new(&source, &scene);
    let sdk = checkout().join("abi/sdk");
    let manifest = format!(
        "[package]\nname = 'kit'\nedition = '2024'\n[dependencies]\nrekindle.path = {sdk:?}\n"
    );
    project.write("kit/Cargo.toml", &manifest);
    project.write("kit/src/lib.rs", KIT);
    project.replace("Cargo.toml", "[dependencies]\n", "[dependencies]\nkit = { path = 'kit' }\n");
    let server = &mut project.play_paused();
    assert_eq!(server.answer(), 11);
    for (file, old, new, is_patch, answer) in [
        ("src/lib.rs", "1; 10 }", "1; 20 }", true, 21),
        ("src/lib.rs", "self.answer = 0", "self.answer = 100", true, 121),
        ("kit/src/lib.rs", "{ 1 }", "{ 2 }", true, 122),
        ("kit/src/lib.rs", "{ 0 }", "{ 1000 }", true, 2122),
        ("src/lib.rs", "{ shots: i64 }", "{ first: u8, shots: i64 }", false, 2122),
    ] {
        project.replace(file, old, new);
        let reloaded = server.reloaded();
        assert_eq!(
            (&reloaded["patch"], server.answer()),
            (&json!(is_patch), json!(answer)),
            "{reloaded}"
        );
    }
    project.replace("src/lib.rs", "1; 20 }", "1; panic!() }");
    server.reloaded();
    server.step(1);
    assert_eq!(server.fault()["line"], project.line_of("panic!()"));
    project.replace("src/lib.rs", "panic!()", "30");
    server.reloaded();
    assert_eq!(
        (server.answer(), server.get_of("Rifle", "Rifle", "shots")),
        (json!(2132), json!(7))
    );
    server.seek(2);
    assert_eq!(server.get("answer"), 21);

    project.replace("scenes/main.toml", "['Pistol',", "['cube',");
    let (status, report, progress) = outcome(&project.root, "check");
    assert_eq!(status, 1);
    assert_says!(&(report + &progress), "Gun");
}

#[test]
fn a_field_keeps_its_value_on_the_way_into_a_struct_and_out_again() {
    let update = "fn update(&mut self, _: &mut Ctx, _: f32) { self.ticks += 1; }";
    let project =
        Project::new(&probe("pub speed: f32, ticks: u32,", update), &scene_with("speed = 4.0"));
    let server = &mut project.play_paused();
    server.step(3);
    let legs = "#[derive(Field)] pub struct Legs { #[field(was = \"speed\")] pub pace: f32, #[field(was = \"ticks\")] steps: u32 }";
    project.write("src/lib.rs", &(probe("pub legs: Legs,", "") + legs));
    server.reloaded();
    assert_eq!(server.get("legs"), json!({"pace": 4.0, "steps": 3}));
    server.ask("stop");
    assert_eq!(server.get("legs.pace"), 4.0);
    server.set("legs.pace", json!(5.0));
    server.ask("save");
    assert!(!project.read("scenes/main.toml").contains("speed"));

    server.play_paused();
    project.write("src/lib.rs", &probe("#[field(was = \"legs.pace\")] pub pace: f32,", ""));
    server.reloaded();
    assert_eq!(server.get("pace"), 5.0);
}

#[test]
fn quit_ends_a_run_well_after_its_tick_and_stops_a_session() {
    let update = "fn update(&mut self, ctx: &mut Ctx, _: f32) { if ctx.frame() == 7 { ctx.quit(); ctx.save_game(\"last\"); } }";
    let project = Project::new(&probe("", update), &scene_with(""));
    for flags in ["", "--frames 100", "--watch"] {
        assert_eq!(
            final_world(&project.root, format!("run --headless --json {flags}").trim())["frame"],
            7
        );
    }
    assert!(project.path("saves/last.toml").exists());
    let server = &mut project.play_paused();
    server.step(100);
    assert_eq!(server.take(|it| it["method"] == "quit")["params"]["frame"], 7);
    assert_eq!(server.ask("status")["state"], "editing");
}

#[test]
fn check_names_a_damaged_font_and_a_model_with_no_triangles() {
    let font = std::fs::read_dir(checkout().join("editor/player/fonts")).unwrap();
    let font = font
        .map(|it| it.unwrap().path())
        .find(|it| it.extension().is_some_and(|it| it == "ttf" || it == "otf"));
    let whole = std::fs::read(font.unwrap()).unwrap();
    let source = probe("pub font: Asset<rekindle::Font>,", "");
    let project = Project::new(&source, &scene_with("font = 'assets/a.ttf'"));
    project.write("assets/a.ttf", "");
    let check = |bytes: &[u8]| {
        std::fs::write(project.path("assets/a.ttf"), bytes).unwrap();
        let (status, report, progress) = outcome(&project.root, "check");
        (status, report + &progress)
    };
    for bytes in [b"".as_slice(), b"wOFF", &whole[..100], &whole[..whole.len() / 2], &whole[1..]] {
        let (status, said) = check(bytes);
        assert!(status == 1 && said.contains("assets/a.ttf: it is"), "{said}");
    }
    assert_eq!(check(&whole).0, 0);

    project.write("assets/empty.gltf", include_str!("../world/assets/empty.gltf"));
    let level = "[[entity]]\nid = 'a'\nmesh.model = 'assets/empty.gltf'\ncollider.shape = 'mesh'\n";
    project.write("scenes/level.toml", level);
    let (status, said) = check(&whole);
    assert!(
        status == 1 && said.contains("scenes/level.toml:") && said.contains("no triangles"),
        "{said}"
    );
}
