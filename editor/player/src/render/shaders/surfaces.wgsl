// Colours shapes and models.

@group(2) @binding(2) var metal_map: texture_2d<f32>;
@group(2) @binding(3) var metal_sampler: sampler;
@group(2) @binding(4) var normal_map: texture_2d<f32>;
@group(2) @binding(5) var normal_sampler: sampler;
@group(2) @binding(6) var occlusion_map: texture_2d<f32>;
@group(2) @binding(7) var occlusion_sampler: sampler;
@group(2) @binding(8) var emission_map: texture_2d<f32>;
@group(2) @binding(9) var emission_sampler: sampler;

const GAMMA = vec3f(2.2);
const OUTLINE = vec4f(1.0, 0.72, 0.4, 1.0);

// The kinds of `lighting.rs`.
const FADING = 0u;
const PARALLEL = 2u;

fn uv_of(in: Surface, map: u32) -> vec2f {
    let u_row = material.uv_rows[2u * map];
    let uv = vec3f(select(in.uvs.xy, in.uvs.zw, u_row.w > 0.0), 1.0);
    return vec2f(dot(u_row.xyz, uv), dot(material.uv_rows[2u * map + 1u].xyz, uv));
}

fn is_outside(in: Surface, is_front: bool) -> bool {
    return is_front == (in.handedness > 0.0);
}

// Its linear colour without the entity's tint, and how much it covers. Ends what is cut out.
fn base_color(in: Surface, is_seen: bool) -> vec4f {
    let color = straight(textureSample(base_map, base_sampler, uv_of(in, 0u))) * in.color;
    if color.a < in.cutoff || !is_seen && (in.flags & CULLS) != 0u {
        discard;
    }
    return vec4f(color.rgb, select(1.0, color.a, (in.flags & KEEPS_ALPHA) != 0u) * in.tint.a);
}

// On the side that is seen. A mesh without normals is flat.
fn normal_of(in: Surface, is_seen: bool) -> vec3f {
    let flat = unit_or_zero(cross(dpdy(in.position), dpdx(in.position)));
    return select(flat, normalize(select(-in.normal, in.normal, is_seen)), any(in.normal != vec3f(0.0)));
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

struct Ray {
    to_light: vec3f,
    color: vec3f,
}

fn ray_from(lamp: Lamp, position: vec3f) -> Ray {
    if lamp.kind == PARALLEL {
        return Ray(-lamp.direction.xyz, lamp.color);
    }
    let metres = max(distance(lamp.position, position), 0.01);
    let to_light = (lamp.position - position) / metres;
    let share = metres / lamp.reach;
    if lamp.kind == FADING {
        return Ray(to_light, lamp.color * saturate(1.0 - share) * saturate(1.0 - share));
    }
    let cone = saturate(dot(lamp.direction.xyz, -to_light) * lamp.cone.x + lamp.cone.y);
    return Ray(to_light, lamp.color * cone * cone * saturate(1.0 - share * share * share * share) / (metres * metres));
}

fn ambient(way: vec3f) -> vec3f {
    return mix(globals.groundlight.rgb, globals.skylight.rgb, way.y * 0.5 + 0.5);
}

@fragment
fn shadow_fragment(in: Surface) {
    base_color(in, true);
}

@fragment
fn outline_fragment(in: Surface, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    base_color(in, is_outside(in, is_front));
    return OUTLINE;
}

@fragment
fn unlit_fragment(in: Surface, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let base = base_color(in, is_outside(in, is_front));
    return laid_on(vec4f(to_srgb(base.rgb) * in.tint.rgb, base.a), in.position, in.flags);
}

// For what has no material.
@fragment
fn plain_fragment(in: Surface, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let normal = normal_of(in, is_outside(in, is_front));
    let sun = globals.sunlight.rgb * sunshine(in.position, normal) * max(dot(normal, globals.sun.xyz), 0.0);
    let base = base_color(in, is_outside(in, is_front));
    var light = ambient(normal) + sun;
    for (var index = 0u; index < globals.lamp_count; index++) {
        let ray = ray_from(globals.lamps[index], in.position);
        light += ray.color * max(dot(normal, ray.to_light), 0.0);
    }
    let to_eye = normalize(globals.eye.xyz - in.position);
    let gloss = pow(max(dot(normal, normalize(to_eye + globals.sun.xyz)), 0.0), 48.0) * 0.22;
    let color = base.rgb * pow(in.tint.rgb, GAMMA) * light + gloss * sun;
    return laid_on(vec4f(pow(color, 1.0 / GAMMA), base.a), in.position, in.flags);
}

// Bends the normal by the normal map. Without tangents, they follow from the texture's coordinates.
fn bumped(in: Surface, is_seen: bool) -> vec3f {
    let uv = uv_of(in, 2u);
    let bump = textureSample(normal_map, normal_sampler, uv).xyz * 2.0 - 1.0;
    let side = select(-1.0, 1.0, is_seen);
    let normal = normal_of(in, is_seen) * side;
    let steps = mat2x3f(dpdx(in.position), dpdy(in.position));
    let across = dpdx(uv);
    let down = dpdy(uv);
    let turn = sign(across.x * down.y - across.y * down.x);
    let is_given = any(in.tangent.xyz != vec3f(0.0));
    let along_u = select(steps * vec2f(down.y, -across.y) * turn, in.tangent.xyz, is_given);
    let against_v = steps * vec2f(down.x, -across.x) * turn;
    let tangent = unit_or_zero(along_u - normal * dot(normal, along_u));
    let bitangent = cross(normal, tangent) * sign(select(dot(cross(normal, tangent), against_v), in.tangent.w, is_given));
    return normalize((tangent * bump.x + bitangent * bump.y) * material.normal_scale + normal * max(bump.z, 1e-3)) * side;
}

struct Finish {
    normal: vec3f,
    to_eye: vec3f,
    diffuse: vec3f,
    // What it reflects when it is seen head on, and at a slant.
    head_on: vec3f,
    slanting: f32,
    roughness: f32,
}

// The specification's appendix B, times pi: a white wall that faces a light of 1 is white.
fn reflected(finish: Finish, ray: Ray) -> vec3f {
    let halfway = normalize(finish.to_eye + ray.to_light);
    let to_light = saturate(dot(finish.normal, ray.to_light));
    let to_eye = abs(dot(finish.normal, finish.to_eye));
    let to_halfway = saturate(dot(finish.normal, halfway));
    let spread = pow(finish.roughness, 4.0);
    let crowding = to_halfway * to_halfway * (spread - 1.0) + 1.0;
    let masking = (to_light + sqrt(mix(to_light * to_light, 1.0, spread))) * (to_eye + sqrt(mix(to_eye * to_eye, 1.0, spread)));
    let fresnel = mix(finish.head_on, vec3f(finish.slanting), pow(1.0 - saturate(dot(finish.to_eye, halfway)), 5.0));
    return mix(finish.diffuse, vec3f(spread / (crowding * crowding * masking)), fresnel) * ray.color * to_light;
}

@fragment
fn material_fragment(in: Surface, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let is_seen = is_outside(in, is_front);
    let metal = textureSample(metal_map, metal_sampler, uv_of(in, 1u));
    let occlusion = textureSample(occlusion_map, occlusion_sampler, uv_of(in, 3u)).r;
    let emission = textureSample(emission_map, emission_sampler, uv_of(in, 4u)).rgb * material.emission;
    var finish: Finish;
    finish.normal = bumped(in, is_seen);
    let sun = Ray(globals.sun.xyz, globals.sunlight.rgb * sunshine(in.position, normal_of(in, is_seen)));
    let base = base_color(in, is_seen);

    let albedo = base.rgb * pow(in.tint.rgb, GAMMA);
    let metallic = saturate(material.metallic * metal.b);
    finish.to_eye = select(normalize(globals.eye.xyz - in.position), -globals.forward.xyz, is_orthographic());
    finish.diffuse = albedo * (1.0 - metallic);
    finish.head_on = mix(material.reflectance * material.specular, albedo, metallic);
    finish.slanting = mix(material.specular, 1.0, metallic);
    finish.roughness = clamp(material.roughness * metal.g, 0.06, 1.0);

    let mirrored = mix(reflect(-finish.to_eye, finish.normal), finish.normal, finish.roughness * finish.roughness);
    let around = finish.diffuse * ambient(finish.normal) + finish.head_on * ambient(mirrored);
    var color = emission + around * mix(1.0, occlusion, material.occlusion_strength) + reflected(finish, sun);
    for (var index = 0u; index < globals.lamp_count; index++) {
        color += reflected(finish, ray_from(globals.lamps[index], in.position));
    }
    return laid_on(vec4f(to_srgb(max(color, vec3f(0.0))), base.a), in.position, in.flags);
}
