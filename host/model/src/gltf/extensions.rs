//! What becomes of each extension that a file names.

use super::json::Document;
use crate::diagnostic::shortened;

/// Those that are drawn, or that have no say in the picture.
const UNDERSTOOD: [&str; 12] = [
    "EXT_mesh_gpu_instancing",
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_specular",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
    "KHR_xmp",
    "KHR_xmp_json_ld",
];

/// Other encodings, each with its common name and the way out. A file that does not require one has
/// the plain data too.
const ENCODINGS: [(&str, &str, &str); 6] = [
    ("KHR_draco_mesh_compression", "Draco compression", "without compression"),
    (
        "EXT_meshopt_compression",
        "meshopt compression",
        "without compression (gltfpack: no -c or -cc)",
    ),
    (
        "KHR_meshopt_compression",
        "meshopt compression",
        "without compression (gltfpack: no -c or -cc)",
    ),
    ("KHR_texture_basisu", "KTX2 textures", "with PNG or JPEG (gltfpack: no -tc)"),
    ("EXT_texture_webp", "WebP textures", "with PNG or JPEG"),
    ("EXT_texture_avif", "AVIF textures", "with PNG or JPEG"),
];

/// Refuses a file that cannot be read without an extension. One that only refines a material is no
/// reason for that.
pub(super) fn check_required(json: &Document) -> Result<(), String> {
    let is_needed = |name: &&String| {
        !UNDERSTOOD.contains(&name.as_str()) && !name.starts_with("KHR_materials_")
    };
    let Some(name) = json.extensions_required.iter().find(is_needed) else { return Ok(()) };
    Err(match ENCODINGS.iter().find(|it| it.0 == name) {
        Some((_, what, how)) => format!("it uses {what}: export it again {how}"),
        None => {
            format!("it needs the extension {}: export it again without that", shortened(name, 60))
        }
    })
}

pub(super) fn omissions(json: &Document) -> Vec<String> {
    let is_lost = |name: &&String| {
        !UNDERSTOOD.contains(&name.as_str()) && ENCODINGS.iter().all(|it| it.0 != *name)
    };
    json.extensions_used.iter().filter(is_lost).take(20).map(|name| shortened(name, 60)).collect()
}
