//! Models, particles and sounds in a whole session: rewinding, saving files, and the editor.

use crate::assert_says;
use crate::support::*;
use egui::accesskit::Role;
use egui_kittest::kittest::Queryable;
use rekindle_model::gltf::sketch::Sketch;
use rekindle_player::game_view::screenshot;
use rekindle_session::{command, world_to_json};
use serde_json::{Value as Json, json};

const HERO: &str = "[[entity]]\nid = 'hero'\nmesh = { model = 'assets/hero.gltf' }\nanimator = { clip = 'reach' }\n\n\
    [[entity]]\nid = 'sword'\nparent = 'hero'\nsocket = { bone = 'square' }\n";

fn hero(reach: f32) -> Sketch {
    let clip = |sketch: Sketch, name, to| {
        sketch.keys(name, (0, "translation"), "LINEAR", &[0.0, 1.0], &[[0.0; 3], to])
    };
    clip(clip(Sketch::square(), "reach", [reach, 0.0, 0.0]), "rise", [0.0, 1.0, 0.0])
}

fn project(scene: &str) -> Project {
    let project = Project::new(&probe("", ""), scene);
    project.write("assets/hero.gltf", &hero(1.0).to_string());
    project
}

#[test]
fn the_platformer_template_plays_the_same_with_a_window_and_a_seek_shows_what_was() {
    let project = Project::empty();
    run(rekindle().arg("new").arg(&project.root).args(["--template", "platformer"]));
    project.write("Cargo.lock", include_str!("../../behaviours/Cargo.lock"));
    project.warm("target/rekindle");
    let (status, _, progress) = outcome(&project.root, "check");
    assert!(status == 0 && !progress.contains("warning"), "{progress}");
    project.replace("Cargo.toml", "platformer-title.toml", "platformer.toml");
    let headless = final_world(&project.root, "run --headless --json --frames 20");

    let window = Window::open(&project);
    let client = window.0.state().client();
    let look =
        || screenshot(&client.call(command::GetView).unwrap().snapshot, &project.root).unwrap();
    client.call(command::Play { paused: true, seed: 0 }).unwrap();
    client.call(command::Step { frames: 20 }).unwrap();
    assert_eq!(world_to_json(20, &client.call(command::GetEntities).unwrap()), headless);
    let forward = rekindle_model::input::InputEvent::new("W", glam::Vec2::X).unwrap();
    client.call(command::FeedInput { events: vec![forward] }).unwrap();
    // In the fade to running, among a coin's sparks, and in a fall.
    let seen =
        [4, 32, 300].map(|frames| (client.call(command::Step { frames }).unwrap().frame, look()));
    assert!(seen[0].1 != seen[1].1 && seen[0].1.1.is_empty());
    for index in [1, 0, 2] {
        let (frame, picture) = &seen[index];
        client.call(command::Seek { frame: *frame }).unwrap();
        assert!(look() == *picture, "tick {frame} looks different");
    }
}

#[test]
fn a_saved_model_takes_hold_in_play_and_the_past_keeps_its_own() {
    let project = project(HERO);
    let mut game = project.play_paused();
    game.step(30);
    for reach in [4.0, 8.0] {
        project.write("assets/hero.gltf", &hero(reach).to_string());
        eventually("the sword is halfway on the new bone", || {
            game.step(60);
            (game.position_of("sword")[0] - f64::from(reach) / 2.0).abs() < 1e-3
        });
    }
    project.write("assets/hero.gltf", "{");
    eventually("the damage is reported", || {
        game.step(60);
        let logged = Json::from(game.drain("log")).to_string();
        logged.contains("cannot animate assets/hero.gltf: it is damaged")
    });
    assert!((game.position_of("sword")[0] - 4.0).abs() < 1e-3);
    project.write("assets/hero.gltf", &hero(-2.0).to_string());
    eventually("the mended model moves the sword", || {
        game.step(1);
        (game.position_of("sword")[0] + 1.0).abs() < 1e-3
    });
    game.seek(15);
    assert_eq!(game.position_of("sword"), [0.25, 0.0, 0.0]);
    game.call("record", json!({ "name": "a" }));
    project.write("assets/hero.gltf", "gone");
    assert_eq!(outcome(&project.root, "test").0, 0);
}

#[test]
fn check_names_what_is_wrong_with_art_and_a_screenshot_is_still_taken() {
    let model = |name: &str| {
        format!("[[entity]]\nid = '{name}'\nmesh = {{ model = 'assets/{name}.gltf' }}\n")
    };
    let project = project(
        &(HERO.replace("'reach'", "'reech'") + &["draco", "bare", "coated"].map(model).concat()),
    );
    let bare = hero(1.0)
        .texture("materials.0.normalTexture", b"", json!({}))
        .with("images.0.uri", "gone.png".into());
    project.write("assets/bare.gltf", &bare.to_string());
    project.write(
        "assets/draco.gltf",
        &hero(1.0).with("extensionsRequired", json!(["KHR_draco_mesh_compression"])).to_string(),
    );
    project.write(
        "assets/coated.gltf",
        &hero(1.0).with("extensionsUsed", json!(["KHR_materials_clearcoat"])).to_string(),
    );
    for command in ["check", "run --headless --frames 1 --screenshot shot.png"] {
        let (status, _, said) = outcome(&project.root, command);
        assert_eq!(status, 1);
        for part in [
            "cannot show assets/draco.gltf: it uses Draco",
            "its image assets/gone.png cannot be read",
            "assets/coated.gltf is drawn without KHR_materials_clearcoat",
            "did you mean `reach`?",
        ] {
            assert_eq!(said.matches(part).count(), 1, "{part} in {said}");
        }
        assert!(command != "check" || said.contains("scenes/main.toml:4"), "{said}");
    }
    assert!(project.path("shot.png").is_file());
}

#[test]
fn the_inspector_lists_clips_and_the_scene_view_plays_what_is_selected() {
    let project = project(
        &(HERO.to_owned()
            + "[[entity]]\nid = 'fire'\nemitter = { color = '#f00', end_color = '#f00', size = 1 }\n"),
    );
    let mut window = Window::open(&project);
    window.click("Select hero");
    window.until("the clips are listed", |it| {
        it.0.query_by_role_and_label(Role::ComboBox, "Clip").is_some()
    });
    window.0.get_by_role_and_label(Role::ComboBox, "Clip").click();
    window.click("rise");
    window.press(egui::Modifiers::COMMAND, egui::Key::S);
    assert_says!(project.read("scenes/main.toml"), "animator = { clip = \"rise\" }");

    let snapshot = window.0.state().client().call(command::GetView).unwrap().snapshot;
    let rig = std::sync::Arc::new(
        rekindle_model::extract::rig_of("a", &|_| Ok(hero(1.0).to_string().into())).unwrap(),
    );
    let shown =
        |selected| snapshot.previewed(0.5, |it| it == selected, |_| Some(rig.clone())).unwrap();
    assert_eq!([0, 2].map(|it| shown(it).transforms[1].position.y), [0.5, 0.0]);
    assert_ne!(shown(0).animation.unwrap().plumes, shown(2).animation.unwrap().plumes);
    drop(window);

    let mut window = Window::drawn(&project);
    window.finish_background_work();
    let is_red = |it: &&image::Rgba<u8>| it[0] > 200 && it[1] < 40;
    assert!(window.0.render().unwrap().pixels().filter(is_red).count() > 200);
}

#[test]
fn mp3_and_flac_are_decoded_and_a_cut_off_file_is_an_error_or_plays_as_far_as_it_goes() {
    let folder = Project::empty();
    for name in ["tone.mp3", "tone.flac"] {
        let fixtures = checkout().join("tests/fixtures");
        let clip = rekindle_player::sound::read_sound(&fixtures, name).unwrap();
        let crossings =
            clip.frames.array_windows().filter(|[a, b]| a.left < 0.02 && b.left >= 0.02).count();
        assert!(
            (108..=113).contains(&crossings),
            "a quarter second of 440 Hz has not {crossings} waves"
        );
        let bytes = std::fs::read(fixtures.join(name)).unwrap();
        for length in (0..bytes.len()).step_by(97) {
            std::fs::write(folder.path(name), &bytes[..length]).unwrap();
            match rekindle_player::sound::read_sound(&folder.root, name) {
                Ok(part) => assert!(part.frames.len() <= clip.frames.len() + 2304),
                Err(error) => assert_says!(error, &format!("cannot play {name}: it ")),
            }
        }
    }
}
