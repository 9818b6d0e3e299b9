//! Writes small glTF files, for tests and benchmarks.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value as Json, json};

/// Its `Display` is the file.
#[derive(Clone)]
pub struct Sketch(pub Json);

impl Sketch {
    /// A square metre that faces +Z, in the node `square`, with a white material that is no metal.
    pub fn square() -> Self {
        let sketch = Self(json!({
            "asset": { "version": "2.0" },
            "nodes": [{ "name": "square", "mesh": 0 }],
            "meshes": [{ "primitives": [{ "attributes": {}, "material": 0, "mode": 6 }] }],
            "materials": [{ "pbrMetallicRoughness": { "metallicFactor": 0 } }],
        }));
        sketch.attribute(
            "POSITION",
            &[[-0.5, -0.5, 0.0], [0.5, -0.5, 0.0], [0.5, 0.5, 0.0], [-0.5, 0.5, 0.0]],
        )
    }

    /// `path` has keys and indices between dots. An index one past a list's end adds to that.
    pub fn with(mut self, path: &str, value: Json) -> Self {
        let slot = path.split('.').fold(&mut self.0, |outer, step| match step.parse::<usize>() {
            Ok(index) => {
                let mut items = outer.as_array().cloned().unwrap_or_default();
                items.resize(items.len().max(index + 1), json!({}));
                *outer = items.into();
                &mut outer[index]
            }
            Err(_) => &mut outer[step],
        });
        *slot = value;
        self
    }

    /// Gives the first primitive an attribute.
    pub fn attribute<const N: usize>(self, name: &str, rows: &[[f32; N]]) -> Self {
        self.floats(&format!("meshes.0.primitives.0.attributes.{name}"), rows)
    }

    /// Puts the index of a new accessor at `path`.
    pub fn floats<const N: usize>(self, path: &str, rows: &[[f32; N]]) -> Self {
        let kind = match N {
            1 => "SCALAR".into(),
            16 => "MAT4".into(),
            _ => format!("VEC{N}"),
        };
        let accessor = json!({ "componentType": 5126, "type": kind, "count": rows.len() });
        self.packed(path, bytemuck::cast_slice(rows.as_flattened()), accessor)
    }

    /// The same for any accessor, with its bytes.
    pub fn packed(mut self, path: &str, bytes: &[u8], mut accessor: Json) -> Self {
        let buffer =
            self.add("buffers", json!({ "uri": data_uri(bytes), "byteLength": bytes.len() }));
        accessor["bufferView"] =
            self.add("bufferViews", json!({ "buffer": buffer, "byteLength": bytes.len() })).into();
        let index = self.add("accessors", accessor);
        self.with(path, index.into())
    }

    /// Puts the index of a new texture at `path`.
    pub fn texture(mut self, path: &str, file: &[u8], sampler: Json) -> Self {
        let (source, sampler) =
            (self.add("images", json!({ "uri": data_uri(file) })), self.add("samplers", sampler));
        let index = self.add("textures", json!({ "source": source, "sampler": sampler }));
        self.with(&format!("{path}.index"), index.into())
    }

    /// Adds a channel to the clip of this name. `target` is a node and a property.
    pub fn keys<const N: usize>(
        mut self,
        clip: &str,
        target: (usize, &str),
        interpolation: &str,
        times: &[f32],
        values: &[[f32; N]],
    ) -> Self {
        let known = self.0["animations"]
            .as_array()
            .and_then(|all| all.iter().position(|it| it["name"] == clip));
        let index = known.unwrap_or_else(|| {
            self.add("animations", json!({ "name": clip, "samplers": [], "channels": [] }))
        });
        let animation = &mut self.0["animations"][index];
        let nth = push(&mut animation["samplers"], json!({ "interpolation": interpolation }));
        push(
            &mut animation["channels"],
            json!({ "sampler": nth, "target": { "node": target.0, "path": target.1 } }),
        );
        let sampler = format!("animations.{index}.samplers.{nth}");
        self.floats::<1>(&format!("{sampler}.input"), times.as_chunks().0)
            .floats(&format!("{sampler}.output"), values)
    }

    /// Has the square follow these nodes: its lower corners the first, and its upper ones the last.
    pub fn skinned(self, joints: &[usize]) -> Self {
        let last = joints.len() as u8 - 1;
        let accessor = json!({ "componentType": 5121, "type": "VEC4", "count": 4 });
        self.with("nodes.0.skin", 0.into())
            .with("skins.0.joints", joints.into())
            .packed(
                "meshes.0.primitives.0.attributes.JOINTS_0",
                [0, 0, last, last].map(|it| [it, 0, 0, 0]).as_flattened(),
                accessor,
            )
            .attribute("WEIGHTS_0", &[[1.0, 0.0, 0.0, 0.0]; 4])
    }

    fn add(&mut self, list: &str, item: Json) -> usize {
        push(&mut self.0[list], item)
    }
}

impl std::fmt::Display for Sketch {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(out)
    }
}

fn push(list: &mut Json, item: Json) -> usize {
    let Json::Array(items) = list else {
        *list = json!([item]);
        return 0;
    };
    items.push(item);
    items.len() - 1
}

fn data_uri(bytes: &[u8]) -> String {
    format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(bytes))
}
