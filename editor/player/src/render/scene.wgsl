struct PointLight {
    position: vec4f, // w: its reach
    color: vec4f,
}

struct Globals {
    world_to_clip: mat4x4f,
    world_to_shadow: mat4x4f,
    eye: vec4f, // w: the camera's distance from its target
    sun: vec4f, // w: the size of a shadow texel in metres
    sunlight: vec4f,
    picture: vec4f, // xy: its size in pixels
    points: array<PointLight, 8>,
}

@group(0) @binding(0) var<uniform> globals: Globals;
@group(0) @binding(1) var shadow_map: texture_depth_2d;
@group(0) @binding(2) var shadow_sampler: sampler_comparison;
@group(1) @binding(0) var base_color: texture_2d<f32>;
@group(1) @binding(1) var base_sampler: sampler;

const GAMMA = 2.2;
const SKYLIGHT = vec3f(0.27, 0.31, 0.40);
const GROUNDLIGHT = vec3f(0.11, 0.10, 0.11);
const OUTLINE = vec4f(1.0, 0.72, 0.4, 1.0);

struct ShapeInput {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) x_axis: vec4f,
    @location(3) y_axis: vec4f,
    @location(4) z_axis: vec4f,
    @location(5) origin: vec4f,
    @location(6) color: vec4f,
    @location(7) uv: vec2f,
}

struct Surface {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) color: vec4f,
    @location(3) uv: vec2f,
}

fn to_world(in: ShapeInput) -> vec4f {
    return mat4x4f(in.x_axis, in.y_axis, in.z_axis, in.origin) * vec4f(in.position, 1.0);
}

// The colour of the texture, whose clear pixels are black and cut out.
fn cut_out(uv: vec2f) -> vec3f {
    let texel = textureSample(base_color, base_sampler, uv);
    if texel.a < 0.5 {
        discard;
    }
    return texel.rgb / texel.a;
}

struct Silhouette {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn shadow_vertex(in: ShapeInput) -> Silhouette {
    return Silhouette(globals.world_to_shadow * to_world(in), in.uv);
}

@fragment
fn shadow_fragment(in: Silhouette) {
    cut_out(in.uv);
}

@vertex
fn shape_vertex(in: ShapeInput) -> Surface {
    let world = to_world(in);
    // The cofactor matrix keeps normals upright under uneven scales.
    let x = in.x_axis.xyz;
    let y = in.y_axis.xyz;
    let z = in.z_axis.xyz;
    let normal = mat3x3f(cross(y, z), cross(z, x), cross(x, y)) * in.normal;
    let color = vec4f(pow(max(in.color.rgb, vec3f(0.0)), vec3f(GAMMA)), in.color.w);
    return Surface(globals.world_to_clip * world, world.xyz, normal, color, in.uv);
}

// How much of the sun reaches a point, from 0 to 1.
fn sunshine(position: vec3f, normal: vec3f) -> f32 {
    // Stepping off the surface keeps it from shadowing itself.
    let at = (globals.world_to_shadow * vec4f(position + normal * globals.sun.w * 2.5, 1.0)).xyz;
    let uv = at.xy * vec2f(0.5, -0.5) + 0.5;
    let texel = 1.0 / f32(textureDimensions(shadow_map).x);
    var lit = 0.0;
    for (var corner = 0; corner < 4; corner++) {
        let offset = (vec2f(f32(corner % 2), f32(corner / 2)) - 0.5) * texel * 1.4;
        lit += textureSampleCompare(shadow_map, shadow_sampler, uv + offset, at.z) / 4.0;
    }
    return select(lit, 1.0, max(abs(at.x), abs(at.y)) > 1.0 || at.z > 1.0);
}

fn lamplight(position: vec3f, normal: vec3f) -> vec3f {
    var sum = vec3f(0.0);
    for (var index = 0; index < 8; index++) {
        let point = globals.points[index];
        if point.position.w > 0.0 {
            let to_light = point.position.xyz - position;
            let fade = max(1.0 - length(to_light) / point.position.w, 0.0);
            sum += point.color.rgb * fade * fade * max(dot(normal, normalize(to_light)), 0.0);
        }
    }
    return sum;
}

@vertex
fn outline_vertex(in: ShapeInput) -> Silhouette {
    let clip = globals.world_to_clip * to_world(in);
    return Silhouette(clip + vec4f(in.color.xy * clip.w, 0.0, 0.0), in.uv);
}

@fragment
fn outline_fragment(in: Silhouette) -> @location(0) vec4f {
    cut_out(in.uv);
    return OUTLINE;
}

@fragment
fn shape_fragment(in: Surface, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let normal = normalize(select(-in.normal, in.normal, is_front));
    let to_eye = normalize(globals.eye.xyz - in.position);
    let sun = globals.sunlight.rgb * sunshine(in.position, normal) * max(dot(normal, globals.sun.xyz), 0.0);
    let ambient = mix(GROUNDLIGHT, SKYLIGHT, normal.y * 0.5 + 0.5);
    let gloss = pow(max(dot(normal, normalize(to_eye + globals.sun.xyz)), 0.0), 48.0) * 0.22;
    let albedo = in.color.rgb * cut_out(in.uv);
    let light = albedo * (ambient + sun + lamplight(in.position, normal)) + gloss * sun;
    return vec4f(pow(light, vec3f(1.0 / GAMMA)), 1.0);
}

@fragment
fn unlit_fragment(in: Surface) -> @location(0) vec4f {
    // The exact inverse of how the texture was read, so that a sprite keeps its colours.
    let texel = cut_out(in.uv);
    let encoded = select(1.055 * pow(texel, vec3f(1.0 / 2.4)) - 0.055, texel * 12.92, texel <= vec3f(0.0031308));
    return vec4f(encoded * pow(in.color.rgb, vec3f(1.0 / GAMMA)), 1.0);
}

struct Stroke {
    @builtin(position) clip: vec4f,
    @location(0) color: vec4f,
}

// In pixels, on a picture of up to `LINE_PICTURE` of them in height. It grows with a larger one.
const LINE_WIDTH = 1.5;
const LINE_PICTURE = 720.0;

// Moves an end that is behind the near plane along its line, onto that plane.
fn in_front(end: vec4f, other: vec4f) -> vec4f {
    return select(end, mix(end, other, end.z / (end.z - other.z)), end.z < 0.0);
}

// A line is a thin rectangle on the near plane, and so in front of everything.
@vertex
fn line_vertex(
    @builtin(vertex_index) index: u32,
    @location(0) start: vec3f,
    @location(1) end: vec3f,
    @location(2) color: vec4f,
) -> Stroke {
    let a = globals.world_to_clip * vec4f(start, 1.0);
    let b = globals.world_to_clip * vec4f(end, 1.0);
    if max(a.z, b.z) <= 0.0 {
        return Stroke(vec4f(0.0, 0.0, 0.0, 1.0), color);
    }
    let first = in_front(a, b);
    let last = in_front(b, a);
    let size = globals.picture.xy;
    let along = normalize((last.xy / last.w - first.xy / first.w) * size + vec2f(1e-6, 0.0));
    let aside = vec2f(-along.y, along.x) * LINE_WIDTH * max(size.y / LINE_PICTURE, 1.0) / size;
    let corner = square_corner(index);
    let at = select(first, last, corner.x > 0.0);
    return Stroke(vec4f(at.xy + aside * corner.y * at.w, 0.0, at.w), color);
}

@fragment
fn line_fragment(in: Stroke) -> @location(0) vec4f {
    return in.color;
}

fn square_corner(index: u32) -> vec2f {
    var corners = array(vec2f(-1, -1), vec2f(1, -1), vec2f(1, 1), vec2f(-1, -1), vec2f(1, 1), vec2f(-1, 1));
    return corners[index];
}

struct Ground {
    @builtin(position) clip: vec4f,
    @location(0) position: vec2f,
}

const GRID_REACH = 3.0;

@vertex
fn grid_vertex(@builtin(vertex_index) index: u32) -> Ground {
    let position = globals.eye.xz + square_corner(index) * globals.eye.w * GRID_REACH;
    // Just under the ground, so that a floor at height 0 covers it.
    let world = vec4f(position.x, -0.001 * globals.eye.w, position.y, 1.0);
    return Ground(globals.world_to_clip * world, position);
}

fn grid_lines(position: vec2f) -> f32 {
    let per_pixel = fwidth(position);
    let pixels = abs(fract(position - 0.5) - 0.5) / per_pixel;
    let crowding = smoothstep(0.05, 0.4, max(per_pixel.x, per_pixel.y));
    return (1.0 - min(min(pixels.x, pixels.y), 1.0)) * (1.0 - crowding);
}

@fragment
fn grid_fragment(in: Ground) -> @location(0) vec4f {
    let lines = max(grid_lines(in.position) * 0.09, grid_lines(in.position / 10.0) * 0.2);
    let fade = 1.0 - smoothstep(0.3, 1.0, distance(in.position, globals.eye.xz) / (globals.eye.w * GRID_REACH));
    return vec4f(0.75, 0.8, 0.9, lines * fade);
}
