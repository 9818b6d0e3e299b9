//! What is drawn, pixel by pixel. Each case is a square metre in a row before an orthographic camera.

use crate::support::*;
use image::{Rgba, RgbaImage};
use rekindle_model::gltf::sketch::Sketch;
use serde_json::{Value as Json, json};

const COLOR: &str = "materials.0.pbrMetallicRoughness.baseColorFactor";
const MAP: &str = "materials.0.pbrMetallicRoughness.baseColorTexture";
const PRIMITIVE: &str = "meshes.0.primitives.0";
const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];
const WHITE: [u8; 3] = [255; 3];
/// The background's.
const BLUE: [u8; 3] = [0, 0, 255];

fn png(width: u32, pixels: &[[u8; 4]]) -> Vec<u8> {
    let image = RgbaImage::from_raw(width, pixels.len() as u32 / width, pixels.concat()).unwrap();
    let mut file = std::io::Cursor::new(Vec::new());
    image.write_to(&mut file, image::ImageFormat::Png).unwrap();
    file.into_inner()
}

fn red_green() -> Vec<u8> {
    png(2, &[[255, 0, 0, 255], [0, 255, 0, 255]])
}

/// Squares of 50 pixels, and the colours that are expected a quarter of the way from their sides.
struct Row {
    project: Project,
    scene: String,
    expected: Vec<(String, [[u8; 3]; 2])>,
}

impl Row {
    fn new(camera: &str) -> Self {
        let scene = format!(
            "[[entity]]\nid = 'eye'\nposition = [12, 0, 10]\n\
            camera = {{ projection = 'orthographic', height = 14.4, background = '#0000ff', {camera} }}\n"
        );
        let project = Project::new(&probe("", ""), "");
        project.write("assets/readme.txt", "");
        Self { project, scene, expected: Vec::new() }
    }

    /// Each entity is its depth and its keys.
    fn add(&mut self, name: &str, entities: &[(f32, &str)], expected: [[u8; 3]; 2]) {
        for (nth, (z, keys)) in entities.iter().enumerate() {
            let (x, keys) = (self.expected.len(), keys.replace("; ", "\n"));
            self.scene +=
                &format!("[[entity]]\nid = '{name} {nth}'\nposition = [{x}, 0, {z}]\n{keys}\n");
        }
        self.expected.push((name.into(), expected));
    }

    fn model(&mut self, name: &str, sketch: Sketch, keys: &str, expected: [[u8; 3]; 2]) {
        self.project.write(&format!("assets/{name}.gltf"), &sketch.to_string());
        self.add(
            name,
            &[(0.0, &format!("mesh = {{ model = 'assets/{name}.gltf', color = '#fff' }}; {keys}"))],
            expected,
        );
    }

    fn assert_drawn(self) -> RgbaImage {
        assert!(self.expected.len() <= 25, "the row is full");
        self.project.write("scenes/main.toml", &self.scene);
        let (status, _, errors) =
            outcome(&self.project.root, "run --headless --frames 30 --screenshot shot.png");
        assert!(status == 0 && !errors.contains("warning"), "{errors}");
        let shot = image::open(self.project.path("shot.png")).unwrap().into_rgba8();
        let wrong = (0..).zip(&self.expected).filter_map(|(nth, (name, expected))| {
            let found = [27, 52].map(|x| *shot.get_pixel(50 * nth + x, 360));
            (!is_near(found[0], expected[0]) || !is_near(found[1], expected[1]))
                .then(|| format!("{name}: {found:?}"))
        });
        assert_eq!(Vec::from_iter(wrong), [""; 0]);
        shot
    }
}

fn is_near(found: Rgba<u8>, expected: [u8; 3]) -> bool {
    found.0.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 8)
}

fn unlit() -> Sketch {
    Sketch::square().with("materials.0.extensions.KHR_materials_unlit", json!({}))
}

/// Its texture's U goes from `left` to `right`.
fn mapped(sketch: Sketch, set: usize, [left, right]: [f32; 2]) -> Sketch {
    sketch.attribute(
        &format!("TEXCOORD_{set}"),
        &[[left, 1.0], [right, 1.0], [right, 0.0], [left, 0.0]],
    )
}

#[test]
fn a_model_is_drawn_as_gltf_specifies() {
    let mut row = Row::new("");
    let textured =
        |span, sampler: Json| mapped(unlit(), 0, span).texture(MAP, &red_green(), sampler);
    let wrapped = |wrap: u32| textured([1.0, 2.0], json!({ "wrapS": wrap }));
    let veiled = |mode: &str, alpha: f32| {
        unlit().with(COLOR, json!([1, 0, 0, alpha])).with("materials.0.alphaMode", mode.into())
    };
    let away = || unlit().with("nodes.0.translation", json!([0, 50, 0]));
    row.model("repeat", wrapped(10497), "", [RED, GREEN]);
    row.model("mirror", wrapped(33648), "", [GREEN, RED]);
    row.model("clamp", wrapped(33071), "", [GREEN; 2]);
    row.model("nearest", textured([0.49, 0.51], json!({ "magFilter": 9728 })), "", [RED, GREEN]);
    row.model("linear", textured([0.5; 2], json!({})), "", [[188, 188, 0]; 2]);
    row.model("swatch", textured([0.75; 2], json!({})), "", [GREEN; 2]);
    row.model(
        "set",
        mapped(textured([0.25; 2], json!({})), 3, [0.75; 2])
            .with(&format!("{MAP}.texCoord"), 3.into()),
        "",
        [GREEN; 2],
    );
    let transform = json!({ "offset": [1, 0], "scale": [-1, 1] });
    row.model(
        "transform",
        textured([0.0, 1.0], json!({}))
            .with(&format!("{MAP}.extensions.KHR_texture_transform"), transform),
        "",
        [GREEN, RED],
    );
    row.model(
        "painted",
        unlit().attribute("COLOR_0", &[[1.0, 0.5, 0.0, 0.0]; 4]),
        "",
        [[255, 188, 0]; 2],
    );
    row.model("opaque", veiled("OPAQUE", 0.0), "", [RED; 2]);
    row.model("masked", veiled("MASK", 0.4), "", [BLUE; 2]);
    row.model(
        "cutoff",
        veiled("MASK", 0.4).with("materials.0.alphaCutoff", json!(0.3)),
        "",
        [RED; 2],
    );
    row.model("blended", veiled("BLEND", 0.25), "", [[64, 0, 191]; 2]);
    row.model("back", unlit(), "rotation = [0, 180, 0]", [BLUE; 2]);
    row.model(
        "both",
        unlit().with("materials.0.doubleSided", true.into()),
        "rotation = [0, 180, 0]",
        [WHITE; 2],
    );
    row.model("mirrored", unlit().with("nodes.0.scale", json!([-1, 1, 1])), "", [WHITE; 2]);
    row.model("hidden", unlit(), "parts = { hidden = ['square'] }", [BLUE; 2]);
    let home = |sketch: Sketch, node| {
        sketch.keys(
            "a",
            (node, "translation"),
            "LINEAR",
            &[0.0, 1.0],
            &[[0.0, -50.0, 0.0], [0.0, 50.0, 0.0]],
        )
    };
    row.model("moved", home(away(), 0), "animator = { clip = 'a' }", [WHITE; 2]);
    row.model(
        "skinned",
        home(
            away()
                .with("nodes.1.translation", json!([0, 9, 0]))
                .with("nodes.2", json!({}))
                .skinned(&[2, 1]),
            1,
        ),
        "animator = { clip = 'a' }; scale = [1, 2, 1]",
        [WHITE; 2],
    );
    let morphed = away()
        .floats(&format!("{PRIMITIVE}.targets.0.POSITION"), &[[9.0; 3]; 4])
        .floats(&format!("{PRIMITIVE}.targets.1.POSITION"), &[[0.0, -100.0, 0.0]; 4]);
    row.model(
        "morphed",
        morphed.keys("a", (0, "weights"), "LINEAR", &[0.0, 1.0], &[[0.0], [0.0], [0.0], [1.0]]),
        "animator = { clip = 'a' }",
        [WHITE; 2],
    );
    let marks = |mode: u32| {
        unlit()
            .with(&format!("{PRIMITIVE}.mode"), mode.into())
            .with("nodes.0.scale", json!([0.48, 0.48, 1]))
    };
    row.model("points", marks(0), "scale = [0.6, 0.6, 1]", [BLUE; 2]);
    row.model("lines", marks(2), "scale = [0.6, 0.6, 1]", [BLUE; 2]);
    let shot = row.assert_drawn();
    let lit = |nth: u32| {
        (-20..20)
            .flat_map(|y| (20..60).map(move |x| (50 * nth + x, (360 + y) as u32)))
            .filter(|&(x, y)| shot.get_pixel(x, y)[0] > 20)
            .count()
    };
    assert!((4..=16).contains(&lit(20)) && (50..130).contains(&lit(21)), "{} {}", lit(20), lit(21));
}

#[test]
fn materials_answer_to_lights_and_to_their_maps() {
    let mut row = Row::new("ambient = '#000'");
    row.scene += "[[entity]]\nid = 'sun'\nrotation = [0, 60, 0]\nlight = { kind = 'sun' }\n";
    let matte = || {
        mapped(Sketch::square(), 0, [0.0, 1.0])
            .with("materials.0.extensions.KHR_materials_specular.specularFactor", 0.into())
    };
    let black = || matte().with(COLOR, json!([0, 0, 0, 1]));
    // Its left half leans away from the sun, and its right half faces it.
    let bumps = png(2, &[[17, 128, 191, 255], [238, 128, 191, 255]]);
    let bumpy =
        || matte().texture("materials.0.normalTexture", &bumps, json!({ "magFilter": 9728 }));
    row.model("flat", matte(), "", [[188; 3]; 2]);
    row.model("bumpy", bumpy(), "", [[0; 3], WHITE]);
    row.model("flipped", bumpy(), "scale = [-1, 1, 1]", [[0; 3], WHITE]);
    row.model(
        "tangents",
        bumpy()
            .attribute("NORMAL", &[[0.0, 0.0, 1.0]; 4])
            .attribute("TANGENT", &[[-1.0, 0.0, 0.0, 1.0]; 4]),
        "",
        [WHITE, [0; 3]],
    );
    row.model(
        "glowing",
        black().with("materials.0.emissiveFactor", json!([1, 0.5, 1])).texture(
            "materials.0.emissiveTexture",
            &red_green(),
            json!({}),
        ),
        "",
        [RED, [0, 188, 0]],
    );
    let metal = "materials.0.pbrMetallicRoughness";
    let mirror_and_chalk = png(2, &[[0, 0, 255, 255], [0, 255, 0, 255]]);
    row.model(
        "metal",
        matte().with(&format!("{metal}.metallicFactor"), 1.into()).texture(
            &format!("{metal}.metallicRoughnessTexture"),
            &mirror_and_chalk,
            json!({ "magFilter": 9728 }),
        ),
        "",
        [[0; 3], [188; 3]],
    );
    let spot = json!([{ "type": "spot", "color": [1, 0, 0], "intensity": 1100, "spot": { "innerConeAngle": 0.1, "outerConeAngle": 0.2 } }]);
    let lamp = json!({ "translation": [0.25, 0, 1], "extensions": { "KHR_lights_punctual": { "light": 0 } } });
    row.model(
        "lamp",
        matte().with("extensions.KHR_lights_punctual.lights", spot).with("nodes.1", lamp),
        "",
        [[188; 3], [255, 188, 188]],
    );
    row.assert_drawn();
}

#[test]
fn sprites_and_blended_things_are_cut_sized_and_sorted() {
    let mut row = Row::new("");
    let sheet = [[255, 0, 0, 255], [0, 255, 0, 255], [255; 4], [255, 255, 255, 64]];
    std::fs::write(row.project.path("assets/s.png"), png(2, &sheet)).unwrap();
    let mut sprite = |name, keys: &str, expected| {
        row.add(name, &[(0.0, &format!("sprite = {{ image = 'assets/s.png', {keys}"))], expected)
    };
    let pale = [64, 64, 255];
    sprite("cell", "grid = [2, 2], frame = 1, filter = 'smooth' }", [GREEN; 2]);
    sprite("clear", "grid = [2, 2], frame = 3 }", [pale; 2]);
    sprite("cut", "grid = [2, 2], frame = 3, blend = 'cutout' }", [BLUE; 2]);
    sprite("region", "region = [0, 1, 2, 1], pixels_per_metre = 2 }", [WHITE, pale]);
    sprite("flipped", "grid = [1, 2], pixels_per_metre = 2, flip_x = true }", [GREEN, RED]);
    sprite(
        "upside down",
        "grid = [2, 1], pivot = [0.5, 0.25], flip_y = true }; scale = [2, 1, 1]",
        [WHITE; 2],
    );
    sprite("aspect", "grid = [2, 1], pivot = [0, 0.75] }", [BLUE, RED]);
    sprite("sharp", "grid = [1, 2], pixels_per_metre = 2, color = '#ff8000' }", [RED, [0, 128, 0]]);
    sprite(
        "played",
        "grid = [2, 2], clips = { a = { to = 3, rate = 5 } } }; animator = { clip = 'a' }",
        [WHITE; 2],
    );

    let quad = |color: &str, blend: &str| {
        format!("mesh = {{ shape = 'quad', unlit = true, color = '{color}', blend = '{blend}' }}")
    };
    let (red, green) = (quad("#ff000080", "alpha"), quad("#00ff0080", "alpha"));
    row.add("near first", &[(1.0, &red), (0.0, &green)], [[128, 64, 64]; 2]);
    row.add("far first", &[(0.0, &green), (1.0, &red)], [[128, 64, 64]; 2]);
    row.add(
        "light",
        &[(0.0, &quad("#ff000080", "add")), (1.0, &quad("#00ff00", "add"))],
        [[128, 255, 255]; 2],
    );
    row.add("as ever", &[(0.0, &quad("#ff000010", "cutout"))], [RED; 2]);
    row.add("glass box", &[(0.0, &red.replace("quad", "cube"))], [[128, 0, 127]; 2]);
    row.add(
        "order",
        &[(0.0, "sprite = { color = '#f00', order = 1 }"), (1.0, "sprite = {}")],
        [RED; 2],
    );
    row.add("wall", &[(0.0, "sprite = { order = 9 }"), (1.0, &quad("#0f0", "cutout"))], [GREEN; 2]);
    let emitter = "emitter = { rate = 0, burst = 1, speed = 0, variety = 0, size = 0, end_size = 2, end_color = '#0f0', image = 'assets/w.png' }";
    std::fs::write(row.project.path("assets/w.png"), png(1, &[[255; 4]])).unwrap();
    row.add("particle", &[(0.0, emitter), (1.0, &red)], [[191, 128, 64]; 2]);
    row.assert_drawn();
}

#[test]
fn the_camera_sets_the_sky_the_ambient_light_and_the_fog() {
    let mut row = Row::new("sky = '#00ff00', ambient = '#ff0000', fog = 1000, fog_color = '#fff'");
    row.scene += "[[entity]]\nid = 'sun'\nlight = { kind = 'sun', intensity = 0 }\n";
    row.add("ambient", &[(0.0, "mesh = { color = '#fff' }")], [[230, 0, 0]; 2]);
    row.add("half way", &[(-490.0, "sprite = { color = '#000' }")], [[64; 3]; 2]);
    row.add("far", &[(-1200.0, "mesh = {}")], [WHITE; 2]);
    let shot = row.assert_drawn();
    assert!(is_near(*shot.get_pixel(9, 0), GREEN) && is_near(*shot.get_pixel(9, 719), BLUE));

    let mut row = Row::new("sky_image = 'assets/sky.png'");
    std::fs::write(
        row.project.path("assets/sky.png"),
        png(1, &[[[255, 0, 0, 255]; 8], [[0, 255, 0, 255]; 8]].concat()),
    )
    .unwrap();
    row.add("before it", &[(0.0, "sprite = {}")], [WHITE; 2]);
    let shot = row.assert_drawn();
    assert!(is_near(*shot.get_pixel(640, 0), RED) && is_near(*shot.get_pixel(640, 719), GREEN));
}
