//! Finds what a ray meets of a stage as it is drawn: triangles as they are posed, and sprites' pixels.

use super::figure::Figure;
use super::library::Library;
use super::quads::Cell;
use glam::{Affine3A, Vec3};
use rekindle_model::animation::Posture;
use rekindle_model::gltf::Topology;
use rekindle_model::snapshot::Snapshot;

/// A sprite this near behind a surface counts as lying on it, in lengths of the ray.
const FLUSH: f32 = 1e-3;
/// Triangles overlap by this share, so that no ray slips between two. One that is thinner is not met.
const SEAM: f32 = 1e-4;

#[derive(Clone, Copy, Debug)]
pub struct Hit {
    /// An index into the outline.
    pub index: usize,
    pub point: Vec3,
    /// Towards where the ray came from.
    pub normal: Vec3,
    /// In lengths of the ray.
    distance: f32,
}

/// An origin and a direction.
type Ray = (Vec3, Vec3);

pub(super) fn pick(library: &mut Library, snapshot: &Snapshot, ray: Ray) -> Option<Hit> {
    let solid = nearest_mesh(library, snapshot, ray);
    let reach = solid.map_or(f32::INFINITY, |it| it.distance + FLUSH);
    let on_sprites = snapshot.with(|it| it.sprite.as_deref()).filter_map(|(index, sprite, at)| {
        let (from, along) = into(at.to_affine(), ray);
        let distance = Some(-from.z / along.z).filter(|it| (0.0..reach).contains(it))?;
        let is_painted =
            Cell::of(library, sprite)?.is_painted_at((from + along * distance).truncate())?;
        Some((is_painted, sprite.order, hit(index, at.to_affine(), ray, (distance, Vec3::Z))))
    });
    // The one that is drawn last. A clear pixel counts only where there is nothing else.
    let top = on_sprites
        .max_by(|a, b| (a.0, a.1).cmp(&(b.0, b.1)).then(b.2.distance.total_cmp(&a.2.distance)));
    top.filter(|it| it.0 || solid.is_none()).map(|it| it.2).or(solid)
}

fn nearest_mesh(library: &mut Library, snapshot: &Snapshot, ray: Ray) -> Option<Hit> {
    let (mut nearest, mut moved, mut is_hidden) = (None::<Hit>, Posture::default(), Vec::new());
    for (index, (mesh, parts), at) in
        snapshot.with(|it| Some((it.mesh.as_deref()?, it.parts.as_deref())))
    {
        let (Some(figure), local) = (library.figure(mesh), into(at.to_affine(), ray)) else {
            continue;
        };
        let layers = snapshot.animation.as_ref().map_or(&[][..], |it| it.layers_of(index));
        let (is_at_rest, [low, high]) =
            (layers.is_empty() || figure.rig.clips.is_empty(), figure.bounds);
        // A clip may take it out of its box, though hardly by more than its own size.
        let margin = (high - low).max_element() * if is_at_rest { 1e-4 } else { 1.0 };
        if !meets_box(
            local,
            [low - margin, high + margin],
            nearest.map_or(f32::INFINITY, |it| it.distance),
        ) {
            continue;
        }
        if !is_at_rest {
            figure.rig.pose(layers, snapshot.lag, &mut moved);
        }
        figure.rig.mark_hidden(parts.map_or(&[], |it| &it.hidden), &mut is_hidden);
        let found = nearest_triangle(
            &figure,
            if is_at_rest { &figure.rest } else { &moved },
            &is_hidden,
            local,
        );
        let nearer = found.filter(|(distance, _)| nearest.is_none_or(|it| *distance < it.distance));
        nearest = nearer.map(|it| hit(index, at.to_affine(), ray, it)).or(nearest);
    }
    nearest
}

/// Its distance and its normal. The back of a one-sided face is not drawn, and so not met.
fn nearest_triangle(
    figure: &Figure,
    posture: &Posture,
    is_hidden: &[bool],
    (from, along): Ray,
) -> Option<(f32, Vec3)> {
    let (model, mut nearest) = (figure.triangles.as_ref()?, None::<(f32, Vec3)>);
    for piece in model.pieces.iter().filter(|it| !is_hidden[it.node]) {
        let (primitive, surface) =
            (&model.primitives[piece.primitive], &figure.surfaces[piece.primitive]);
        if primitive.topology != Topology::Triangles {
            continue;
        }
        let points: Vec<Vec3> = model.points(piece, posture).collect();
        let outward = piece.place(posture).matrix3.determinant().signum();
        for corners in primitive.indices.as_chunks::<3>().0 {
            let [a, b, c] = corners.map(|it| points[it as usize]);
            // Edges first: a view without perspective begins far away, where rounding would swamp them.
            let (edges, offset) = ([b - a, c - a], from - a);
            let (normal, lever) = (edges[0].cross(edges[1]), offset.cross(along));
            let facing = normal.dot(along);
            let [u, v] = [-edges[1], edges[0]].map(|it| it.dot(lever) / facing);
            let is_inside = u >= -SEAM && v >= -SEAM && u + v <= 1.0 + SEAM;
            let distance = -normal.dot(offset) / facing;
            let is_shown = (surface.is_double_sided || facing * outward < 0.0)
                && facing.abs() > SEAM * edges[0].length() * edges[1].length() * along.length();
            if is_inside
                && is_shown
                && distance > 0.0
                && distance < nearest.map_or(f32::INFINITY, |it| it.0)
            {
                nearest = Some((distance, normal));
            }
        }
    }
    nearest
}

fn meets_box((from, along): Ray, [low, high]: [Vec3; 2], within: f32) -> bool {
    let (a, b) = ((high - from) / along, (low - from) / along);
    a.min(b).max_element().max(0.0) <= a.max(b).min_element().min(within)
}

fn into(place: Affine3A, (from, along): Ray) -> Ray {
    let to_local = place.inverse();
    (to_local.transform_point3(from), to_local.transform_vector3(along))
}

fn hit(index: usize, place: Affine3A, (from, along): Ray, (distance, normal): (f32, Vec3)) -> Hit {
    let normal = (place.matrix3.inverse().transpose() * normal).normalize_or(Vec3::Y);
    Hit {
        index,
        point: from + along * distance,
        normal: normal * -normal.dot(along).signum(),
        distance,
    }
}
