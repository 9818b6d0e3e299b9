// What every shader knows of a picture. `lighting.rs` describes these fields.

struct Lamp {
    position: vec3f,
    reach: f32,
    color: vec3f,
    kind: u32,
    direction: vec4f,
    cone: vec4f,
}

struct Globals {
    world_to_clip: mat4x4f,
    world_to_shadow: mat4x4f,
    eye: vec4f,
    right: vec4f,
    up: vec4f,
    forward: vec4f,
    sun: vec4f,
    sunlight: vec4f,
    skylight: vec4f,
    groundlight: vec4f,
    background: vec4f,
    sky: vec4f,
    fog: vec4f,
    picture: vec2f,
    lamp_count: u32,
    lamps: array<Lamp, 16>,
}

@group(0) @binding(0) var<uniform> globals: Globals;
@group(0) @binding(1) var poses: texture_2d<f32>;
@group(0) @binding(2) var shadow_map: texture_depth_2d;
@group(0) @binding(3) var shadow_sampler: sampler_comparison;
@group(1) @binding(0) var base_map: texture_2d<f32>;
@group(1) @binding(1) var base_sampler: sampler;

const PI = 3.14159265;

// The flags of `gpu.rs`.
const KEEPS_ALPHA = 1u;
const ADDS = 2u;
const CULLS = 4u;

fn is_orthographic() -> bool {
    return globals.forward.w > 0.0;
}

// Textures hold their colours times their alpha, so that a clear pixel's never bleeds into an edge.
fn straight(texel: vec4f) -> vec4f {
    return vec4f(texel.rgb / max(texel.a, 1e-4), texel.a);
}

// The exact inverse of how a texture is read, so that a picture keeps its colours.
fn to_srgb(linear: vec3f) -> vec3f {
    return select(1.055 * pow(linear, vec3f(1.0 / 2.4)) - 0.055, linear * 12.92, linear <= vec3f(0.0031308));
}

// An sRGB colour in the fog, and in the form that the blend state takes.
fn laid_on(color: vec4f, position: vec3f, flags: u32) -> vec4f {
    let way = position - globals.eye.xyz;
    let depth = select(length(way), dot(way, globals.forward.xyz), is_orthographic());
    let share = saturate(depth * globals.fog.w);
    let adds = (flags & ADDS) != 0u;
    let fog = select(globals.fog.rgb, vec3f(0.0), adds);
    return vec4f(mix(saturate(color.rgb), fog, share * share) * color.a, select(color.a, 0.0, adds));
}

fn square_corner(index: u32) -> vec2f {
    var corners = array(vec2f(-1, -1), vec2f(1, -1), vec2f(1, 1), vec2f(-1, -1), vec2f(1, 1), vec2f(-1, 1));
    return corners[index];
}
