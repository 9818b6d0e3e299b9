// Lines and the grid.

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
    let size = globals.picture;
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

struct Ground {
    @builtin(position) clip: vec4f,
    @location(0) position: vec2f,
}

const GRID_REACH = 3.0;

// The grid is the ground, but for a view with no perspective along X or Z, which it faces.
fn grid_axes() -> mat3x3f {
    let along = abs(globals.forward.xyz) * globals.forward.w;
    let x = vec3f(1.0, 0.0, 0.0);
    let y = vec3f(0.0, 1.0, 0.0);
    let z = vec3f(0.0, 0.0, 1.0);
    if along.z > 0.999 {
        return mat3x3f(x, y, z * sign(-globals.forward.z));
    } else if along.x > 0.999 {
        return mat3x3f(z, y, x * sign(-globals.forward.x));
    }
    return mat3x3f(x, z, y);
}

@vertex
fn grid_vertex(@builtin(vertex_index) index: u32) -> Ground {
    let axes = grid_axes();
    let position = (globals.eye.xyz * axes).xy + square_corner(index) * globals.eye.w * GRID_REACH;
    // Just behind its plane, so that a floor at height 0 covers it.
    let world = axes * vec3f(position, -0.001 * globals.eye.w);
    return Ground(globals.world_to_clip * vec4f(world, 1.0), position);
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
    let middle = (globals.eye.xyz * grid_axes()).xy;
    let fade = 1.0 - smoothstep(0.3, 1.0, distance(in.position, middle) / (globals.eye.w * GRID_REACH));
    let is_bright = dot(globals.background.rgb, vec3f(0.3, 0.6, 0.1)) > 0.4;
    return select(vec4f(0.75, 0.8, 0.9, lines * fade), vec4f(0.0, 0.0, 0.05, 1.7 * lines * fade), is_bright);
}
