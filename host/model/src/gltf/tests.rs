use super::sketch::Sketch;
use super::*;
use crate::animation::{Clips, Layer, Posture, Request, play};
use crate::geometry::Geometry;
use crate::testing::{damage, seeded};
use glam::{Quat, Vec3, vec3};
use proptest::prelude::*;
use serde_json::{Value as Json, json};

const PRIMITIVE: &str = "meshes.0.primitives.0";

fn read_bytes(file: &[u8]) -> Result<Model, String> {
    let read = |path: &str| match path {
        "assets/a/m.gltf" => Ok(file.to_vec()),
        _ => Err(format!("no {path}")),
    };
    Model::read("assets/a/m.gltf", &read)
}

fn read(sketch: &Sketch) -> Result<Model, String> {
    read_bytes(sketch.to_string().as_bytes())
}

/// The square's top right corner, after `time` of the first clip.
fn corner(model: &Model, time: f64) -> Vec3 {
    let mut posture = Posture::default();
    let layers = Vec::from_iter(model.rig.clips.first().map(|it| Layer::still(&it.name, time)));
    model.rig.pose(&layers, 0.0, &mut posture);
    model.points(&model.pieces[0], &posture).nth(2).unwrap()
}

#[track_caller]
fn assert_near(found: Vec3, expected: Vec3) {
    assert!(found.distance(expected) < 1e-4, "{found} is not {expected}");
}

/// It has a bit of everything.
fn rich() -> Sketch {
    Sketch::square()
        .with("nodes.1", json!({ "children": [2], "scale": [2, 2, 2] }))
        .with("nodes.2.translation", json!([0, 1, 0]))
        .skinned(&[1, 2])
        .attribute("NORMAL", &[[0.0, 0.0, 1.0]; 4])
        .attribute("TEXCOORD_0", &[[0.5; 2]; 4])
        .attribute("COLOR_0", &[[0.5; 3]; 4])
        .floats(&format!("{PRIMITIVE}.targets.0.POSITION"), &[[1.0, 0.0, 0.0]; 4])
        .packed(
            &format!("{PRIMITIVE}.indices"),
            &[0, 1, 2, 3],
            json!({ "componentType": 5121, "type": "SCALAR", "count": 4 }),
        )
        .texture("materials.0.normalTexture", b"png", json!({ "wrapS": 33071 }))
        .keys("a", (0, "weights"), "CUBICSPLINE", &[0.0, 1.0], &[[0.5]; 6])
        .keys("a", (2, "rotation"), "LINEAR", &[0.0, 2.0], &[[0.0, 0.0, 0.0, 1.0]; 2])
}

#[test]
fn each_interpolation_follows_the_specification() {
    let (times, [from, to]) = ([1.0, 3.0], [[1.0, 0.0, 0.0], [5.0, 0.0, 0.0]]);
    let (leaving, arriving, unused) = ([2.0, 0.0, 0.0], [-3.0, 0.0, 0.0], [9.0; 3]);
    let spline = |t: f32| {
        (2.0 * t.powi(3) - 3.0 * t * t + 1.0)
            + 2.0 * (t.powi(3) - 2.0 * t * t + t) * 2.0
            + (3.0 * t * t - 2.0 * t.powi(3)) * 5.0
            + 2.0 * (t.powi(3) - t * t) * -3.0
    };
    let check = |name, values: &[[f32; 3]], expected: &dyn Fn(f32) -> f32| {
        let model =
            read(&Sketch::square().keys("a", (0, "translation"), name, &times, values)).unwrap();
        for time in (0..30).map(|it| f64::from(it) / 10.0) {
            let share = ((time as f32 - 1.0) / 2.0).max(0.0);
            assert_near(corner(&model, time), vec3(0.5 + expected(share), 0.5, 0.0));
        }
    };
    check("STEP", &[from, to], &|_| 1.0);
    check("LINEAR", &[from, to], &|t| 1.0 + 4.0 * t);
    check("CUBICSPLINE", &[unused, from, leaving, arriving, to, unused], &spline);
}

#[test]
fn a_rotation_takes_the_short_way_at_an_even_pace() {
    for (radians, sign) in [(0.1, 1.0), (0.1, -1.0), (2.8, 1.0), (2.8, -1.0)] {
        let keys = [Quat::IDENTITY, Quat::from_rotation_z(radians) * sign].map(Into::into);
        let model =
            read(&Sketch::square().keys::<4>("a", (0, "rotation"), "LINEAR", &[0.0, 1.0], &keys))
                .unwrap();
        assert_near(
            corner(&model, 0.25),
            Quat::from_rotation_z(radians / 4.0) * vec3(0.5, 0.5, 0.0),
        );
    }
}

#[test]
fn morph_targets_come_before_the_skin_whose_own_node_does_not_count() {
    let model = read(&rich().with("nodes.0.translation", json!([9, 9, 9]))).unwrap();
    assert_near(corner(&model, 0.0), vec3(2.0, 3.0, 0.0));
    let resting = rich().with("animations", json!([])).with("meshes.0.weights", json!([1]));
    assert_near(corner(&read(&resting).unwrap(), 0.0), vec3(3.0, 3.0, 0.0));
    assert_near(
        corner(&read(&resting.with("nodes.0.weights", json!([-1]))).unwrap(), 0.0),
        vec3(-1.0, 3.0, 0.0),
    );
}

#[test]
fn only_channels_that_hold_the_rest_pose_are_dropped() {
    for size in [1e-4, 1.0, 1e4] {
        let count = |keys: [f32; 2]| {
            let sketch = Sketch::square().with("nodes.0.translation", json!([size, 0, 0]));
            let values = keys.map(|it| [it * size, 0.0, 0.0]);
            let model = read(&sketch.keys("a", (0, "translation"), "LINEAR", &[0.0, 2.0], &values));
            let clip = &model.unwrap().rig.clips[0];
            assert_eq!(clip.seconds, 2.0);
            clip.channels.len()
        };
        assert_eq!([[1.0, 1.000_000_2], [1.0, 1.000_1], [2.0, 2.0]].map(count), [0, 1, 1]);
    }
}

#[test]
fn a_bone_that_is_posed_alone_is_where_the_whole_pose_has_it() {
    let moving = rich()
        .keys("a", (1, "translation"), "LINEAR", &[0.0, 2.0], &[[0.0; 3], [1.0, 2.0, 3.0]])
        .keys("b", (2, "scale"), "LINEAR", &[0.0, 2.0], &[[3.0; 3], [5.0; 3]]);
    let (rig, mut layers) = (read(&moving).unwrap().rig, vec![Layer::still("a", 0.5)]);
    let fading = Request { clip: "b", fade: 1.0, speed: 1.0, is_once: false, restarts: false };
    play(&mut layers, fading, 2.0, 1.0);
    Clips::Model("", &rig).advance(&mut layers, 1.0, 0.25);
    let [mut whole, mut alone]: [Posture; 2] = Default::default();
    rig.pose(&layers, 0.0, &mut whole);
    for bone in (0..rig.nodes.len()).rev() {
        rig.pose_bones([bone], &layers, &mut alone);
        assert_eq!(alone.places[bone], whole.places[bone]);
    }
}

#[test]
fn every_primitive_mode_becomes_a_list() {
    use Topology::*;
    let lists: [(Topology, &[u32]); 7] = [
        (Points, &[0, 1, 2, 3]),
        (Lines, &[0, 1, 2, 3]),
        (Lines, &[0, 1, 1, 2, 2, 3, 3, 0]),
        (Lines, &[0, 1, 1, 2, 2, 3]),
        (Triangles, &[0, 1, 2]),
        (Triangles, &[0, 1, 2, 1, 3, 2]),
        (Triangles, &[1, 2, 0, 2, 3, 0]),
    ];
    for (mode, expected) in lists.into_iter().enumerate() {
        let model =
            read(&Sketch::square().with(&format!("{PRIMITIVE}.mode"), mode.into())).unwrap();
        assert_eq!((model.primitives[0].topology, &model.primitives[0].indices[..]), expected);
    }
}

#[test]
fn quantised_strided_and_sparse_data_is_read_and_custom_attributes_are_not() {
    let accessor = json!({ "componentType": 5120, "normalized": true, "type": "VEC3", "count": 4 });
    let sketch = Sketch::square()
        .packed(
            &format!("{PRIMITIVE}.attributes.POSITION"),
            &[[127, 128, 0, 9]; 4].concat(),
            accessor,
        )
        .with("bufferViews.1.byteStride", 4.into())
        .with(&format!("{PRIMITIVE}.attributes._HEAT"), 99.into())
        .with("extensionsRequired", json!(["KHR_mesh_quantization"]));
    assert_near(corner(&read(&sketch).unwrap(), 0.0), vec3(1.0, -1.0, 0.0));
    let sparse = json!({ "count": 1, "indices": { "bufferView": 2, "componentType": 5121 }, "values": { "bufferView": 2, "byteOffset": 1 } });
    let sketch =
        sketch.packed("extras", &[2, 0, 0, 127], json!({})).with("accessors.1.sparse", sparse);
    assert_near(corner(&read(&sketch).unwrap(), 0.0), Vec3::Z);
}

#[test]
fn a_file_with_a_byte_order_mark_and_crlf_reads_like_a_clean_one() {
    let text = format!("\u{feff}{:#}\r\n", rich().0).replace('\n', "\r\n");
    assert_eq!(read_bytes(text.as_bytes()).unwrap().rig, read(&rich()).unwrap().rig);
}

#[test]
fn what_cannot_be_read_is_refused_with_its_cause_and_the_way_out() {
    for (path, value, cause) in [
        (
            "extensionsRequired",
            json!(["KHR_draco_mesh_compression"]),
            "it uses Draco compression: export it again without compression",
        ),
        ("extensionsRequired", json!(["EXT_meshopt_compression"]), "gltfpack: no -c"),
        ("extensionsRequired", json!(["ACME_new"]), "it needs the extension ACME_new"),
        ("asset.version", json!("1.0"), "it is not glTF 2.0"),
        (
            "buffers.0.uri",
            json!("../b%20c.bin"),
            "its buffers in ../b%20c.bin cannot be read: no assets/b c.bin",
        ),
        ("buffers.0.uri", json!("../../../secret"), "outside the project"),
        ("buffers.0.byteLength", json!(1 << 30), "larger than 256 MiB"),
        ("accessors.0.count", json!(2_000_000_000), "more than 4000000 vertices"),
        ("bufferViews.0.byteLength", json!(8), "accessor 0 reaches past the end"),
        ("nodes.2.children", json!([1]), "cycle"),
        ("skins.0.joints", json!([1]), "a joint that its skin lacks"),
        ("animations.0.samplers.0.interpolation", json!("STEP"), "the clip `a` lacks values"),
    ] {
        let found = read(&rich().with(path, value)).err().unwrap_or_default();
        assert!(found.contains(cause), "{path}: {found}");
    }
}

#[test]
fn what_is_left_out_is_named_and_clips_get_names_of_their_own() {
    let used = json!(["KHR_materials_clearcoat", "KHR_texture_transform", "EXT_texture_webp"]);
    let clip = rich().0["animations"][0].clone();
    let sketch = rich()
        .with("extensionsUsed", used)
        .with("animations", json!([clip, clip, clip, clip]))
        .with("animations.1.name", "a 2".into())
        .with("animations.3.name", "".into());
    let model = read(&sketch).unwrap();
    assert_eq!(model.omissions, ["KHR_materials_clearcoat"]);
    assert_eq!(Vec::from_iter(model.rig.clips.iter().map(|it| &it.name)), ["a", "a 2", "a 3", "3"]);
}

/// Does with a file all that anyone does, unless it is refused.
fn exercise(file: &[u8]) -> bool {
    let Ok(model) = read_bytes(file) else { return false };
    assert!(model.rig.is_sound());
    let _ = (
        Geometry::of_model(&model),
        model
            .pieces
            .first()
            .filter(|it| model.primitives[it.primitive].vertices.len() > 2)
            .map(|_| corner(&model, 0.7)),
    );
    true
}

#[test]
fn no_value_in_any_place_causes_a_panic() {
    fn paths(value: &Json, path: String, all: &mut Vec<String>) {
        value
            .as_object()
            .into_iter()
            .flatten()
            .for_each(|(key, it)| paths(it, format!("{path}.{key}"), all));
        value
            .as_array()
            .into_iter()
            .flatten()
            .enumerate()
            .for_each(|(index, it)| paths(it, format!("{path}.{index}"), all));
        all.extend(path.strip_prefix('.').map(str::to_owned));
    }
    let (sketch, mut all, mut counts) = (rich(), Vec::new(), [0; 2]);
    paths(&sketch.0, String::new(), &mut all);
    for path in all {
        for value in
            json!([0, 1, 2, 3, 5125, u32::MAX, -1, 1e39, "MAT4", null, [], {}]).as_array().unwrap()
        {
            counts[usize::from(exercise(
                sketch.clone().with(&path, value.clone()).to_string().as_bytes(),
            ))] += 1;
        }
    }
    assert!(counts[0] > 500 && counts[1] > 200, "{counts:?}");
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_damaged_binary_file_causes_no_panic(damage in damage()) {
        let text = rich().to_string();
        let length = (text.len() as u32).to_le_bytes();
        let file = [b"glTF\x02\0\0\0\0\0\0\0", &length[..], b"JSON", text.as_bytes()].concat();
        prop_assert!(exercise(&file));
        exercise(&damage.apply(&file));
    }
}
