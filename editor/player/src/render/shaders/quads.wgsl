// Sprites, particles and the sky.

struct Quad {
    @location(0) middle: vec3f,
    @location(1) right: vec3f,
    @location(2) up: vec3f,
    @location(3) cell: vec4f,
    @location(4) color: vec4f,
    @location(5) flags: u32,
}

struct QuadPoint {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) uv: vec2f,
    @location(2) @interpolate(flat, either) cell: vec4f,
    @location(3) @interpolate(flat, either) color: vec4f,
    @location(4) @interpolate(flat, either) flags: u32,
}

@vertex
fn quad_vertex(@builtin(vertex_index) index: u32, in: Quad) -> QuadPoint {
    let corner = square_corner(index) * 0.5;
    let position = in.middle + in.right * corner.x + in.up * corner.y;
    let uv = mix(in.cell.xy, in.cell.zw, vec2f(corner.x, -corner.y) + 0.5);
    return QuadPoint(globals.world_to_clip * vec4f(position, 1.0), position, uv, in.cell, in.color, in.flags);
}

@fragment
fn quad_fragment(in: QuadPoint) -> @location(0) vec4f {
    // The cells around it must not show at its edges.
    let margin = 0.5 / vec2f(textureDimensions(base_map));
    let uv = min(max(in.uv, in.cell.xy + margin), in.cell.zw - margin);
    let texel = straight(textureSampleGrad(base_map, base_sampler, uv, dpdx(in.uv), dpdy(in.uv)));
    let alpha = select(step(0.5, texel.a), texel.a * in.color.a, (in.flags & KEEPS_ALPHA) != 0u);
    return laid_on(vec4f(to_srgb(texel.rgb) * in.color.rgb, alpha), in.position, in.flags);
}

struct SkyPoint {
    @builtin(position) clip: vec4f,
    @location(0) screen: vec2f,
}

@vertex
fn sky_vertex(@builtin(vertex_index) index: u32) -> SkyPoint {
    return SkyPoint(vec4f(square_corner(index), 0.0, 1.0), square_corner(index));
}

fn way_through(screen: vec2f) -> vec3f {
    return normalize(globals.forward.xyz + globals.right.xyz * screen.x + globals.up.xyz * screen.y);
}

@fragment
fn gradient_fragment(in: SkyPoint) -> @location(0) vec4f {
    let below_top = 1.0 - saturate(way_through(in.screen).y);
    let height = select(1.0 - below_top * below_top * below_top, in.screen.y * 0.5 + 0.5, is_orthographic());
    return vec4f(mix(globals.background.rgb, globals.sky.rgb, height), 1.0);
}

@fragment
fn panorama_fragment(in: SkyPoint) -> @location(0) vec4f {
    let way = way_through(in.screen);
    let uv = vec2f(atan2(way.x, -way.z) / (2.0 * PI) + 0.5, acos(clamp(way.y, -1.0, 1.0)) / PI);
    return vec4f(to_srgb(textureSampleLevel(base_map, base_sampler, uv, 0.0).rgb), 1.0);
}
