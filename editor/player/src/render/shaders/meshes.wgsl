// Places the vertices of shapes and models. `figure.rs` and `gpu.rs` describe these fields.

struct Material {
    color: vec4f,
    emission: vec3f,
    normal_scale: f32,
    reflectance: vec3f,
    specular: f32,
    metallic: f32,
    roughness: f32,
    occlusion_strength: f32,
    vertex_count: u32,
    uv_rows: array<vec4f, 10>,
}

@group(2) @binding(0) var<uniform> material: Material;
@group(2) @binding(1) var targets: texture_2d<f32>;

struct Vertex {
    @builtin(vertex_index) index: u32,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uvs: vec4f,
    @location(3) tangent: vec4f,
    @location(4) color: vec4f,
}

struct Instance {
    @location(5) x_row: vec4f,
    @location(6) y_row: vec4f,
    @location(7) z_row: vec4f,
    @location(8) tint: vec4f,
    // The first joint, the first weight, the number of weights, and the flags.
    @location(9) numbers: vec4u,
    // The shift, and the cutoff.
    @location(10) look: vec3f,
}

struct Influences {
    @location(11) joints: vec4u,
    @location(12) more_joints: vec4u,
    @location(13) weights: vec4f,
    @location(14) more_weights: vec4f,
}

struct Surface {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) tangent: vec4f,
    @location(3) uvs: vec4f,
    @location(4) color: vec4f,
    @location(5) @interpolate(flat, either) tint: vec4f,
    @location(6) @interpolate(flat, either) flags: u32,
    @location(7) @interpolate(flat, either) cutoff: f32,
    // Below 0 where it is mirrored.
    @location(8) @interpolate(flat, either) handedness: f32,
}

const TABLE_WIDTH = 2048u;

fn place_in_table(index: u32) -> vec2u {
    return vec2u(index % TABLE_WIDTH, index / TABLE_WIDTH);
}

fn pose_at(index: u32) -> vec4f {
    return textureLoad(poses, place_in_table(index), 0);
}

// The columns of `rows` are the rows of an affine matrix.
fn placed(vertex: Vertex, instance: Instance, rows: mat3x4f) -> Surface {
    var position = vertex.position;
    var normal = vertex.normal;
    for (var nth = 0u; nth < instance.numbers.z; nth++) {
        let weighted = pose_at(instance.numbers.y + nth);
        let first = (u32(weighted.x) * material.vertex_count + vertex.index) * 2u;
        position += textureLoad(targets, place_in_table(first), 0).xyz * weighted.y;
        normal += textureLoad(targets, place_in_table(first + 1u), 0).xyz * weighted.y;
    }

    var out: Surface;
    out.position = vec4f(position, 1.0) * rows;
    out.clip = globals.world_to_clip * vec4f(out.position, 1.0);
    out.clip += vec4f(instance.look.xy * out.clip.w, 0.0, 0.0);
    // The cofactor matrix keeps normals upright under uneven scales.
    let cofactors = mat3x3f(cross(rows[1].xyz, rows[2].xyz), cross(rows[2].xyz, rows[0].xyz), cross(rows[0].xyz, rows[1].xyz));
    out.handedness = select(1.0, -1.0, dot(rows[0].xyz, cofactors[0]) < 0.0);
    out.normal = unit_or_zero(normal * cofactors) * out.handedness;
    out.tangent = vec4f(unit_or_zero(vec4f(vertex.tangent.xyz, 0.0) * rows), vertex.tangent.w * out.handedness);
    out.uvs = vertex.uvs;
    out.color = vertex.color * material.color;
    out.tint = instance.tint;
    out.flags = instance.numbers.w;
    out.cutoff = instance.look.z;
    return out;
}

// A quantised mesh has a scale so small that the square of a length would be lost.
fn unit_or_zero(vector: vec3f) -> vec3f {
    let longest = max(abs(vector.x), max(abs(vector.y), abs(vector.z)));
    return select(vec3f(0.0), normalize(vector / longest), longest > 0.0);
}

@vertex
fn rigid_vertex(vertex: Vertex, instance: Instance) -> Surface {
    return placed(vertex, instance, mat3x4f(instance.x_row, instance.y_row, instance.z_row));
}

fn pull_of(first: u32, joints: vec4u, weights: vec4f) -> mat3x4f {
    var sum = mat3x4f();
    for (var nth = 0; nth < 4; nth++) {
        if weights[nth] > 0.0 {
            let at = first + joints[nth] * 3u;
            sum += mat3x4f(pose_at(at), pose_at(at + 1u), pose_at(at + 2u)) * weights[nth];
        }
    }
    return sum;
}

@vertex
fn skinned_vertex(vertex: Vertex, instance: Instance, bones: Influences) -> Surface {
    let first = instance.numbers.x;
    let pull = pull_of(first, bones.joints, bones.weights) + pull_of(first, bones.more_joints, bones.more_weights);
    let skin = mat4x4f(pull[0], pull[1], pull[2], vec4f(0.0, 0.0, 0.0, 1.0));
    return placed(vertex, instance, skin * mat3x4f(instance.x_row, instance.y_row, instance.z_row));
}
