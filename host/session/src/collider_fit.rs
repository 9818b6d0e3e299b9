//! Works out the collider that fits what an entity shows.

use crate::text_file::read_geometry;
use glam::{UVec2, Vec3};
use rekindle::Component;
use rekindle_model::built_ins::BuiltIns;
use rekindle_model::component::Collider;
use rekindle_model::diagnostic::not_among;
use rekindle_model::edit::{Change, Edit};
use rekindle_model::geometry::Geometry;
use rekindle_model::geometry::fit::{box_around, corners_of, fitted, sprite_corners};
use rekindle_model::schema::Schema;
use rekindle_model::snapshot::Snapshot;
use rekindle_model::value::FieldPath;
use std::collections::HashMap;
use std::path::Path;

type Bounds = [Vec3; 2];

/// The edits that fit each entity's collider to its own model, shape or sprite, or else to those
/// below it. One that has no collider gets a box.
pub(crate) fn fit_colliders(
    project: &Path,
    snapshot: &Snapshot,
    schema: &Schema,
    ids: &[String],
) -> Result<Vec<Edit>, String> {
    let Snapshot { outline, transforms, .. } = snapshot;
    let indices: HashMap<&str, usize> =
        outline.iter().map(|row| row.id.as_str()).zip(0..).collect();
    let mut children = vec![Vec::new(); outline.len()];
    outline
        .iter()
        .zip(0..)
        .for_each(|(row, index)| row.parent.into_iter().for_each(|it| children[it].push(index)));
    let (mut measurer, mut edits) = (Measurer { project, models: HashMap::new() }, Vec::new());
    for id in ids {
        let index = *indices
            .get(id.as_str())
            .ok_or_else(|| not_among("the scene", id, indices.keys().copied()))?;
        let own = measurer.bounds(&outline[index].built_ins)?;
        let (mut points, to_local) =
            (Vec::from_iter(own.into_iter().flatten()), transforms[index].to_affine().inverse());
        let mut pending = if own.is_some() { Vec::new() } else { children[index].clone() };
        while let Some(member) = pending.pop() {
            let (place, bounds) = (
                to_local * transforms[member].to_affine(),
                measurer.bounds(&outline[member].built_ins)?,
            );
            points.extend(
                bounds.into_iter().flat_map(corners_of).map(|it| place.transform_point3(it)),
            );
            pending.extend(&children[member]);
        }
        let bounds = box_around(points.into_iter().filter(|it| it.is_finite()));
        let bounds = bounds.ok_or_else(|| {
            format!(
                "`{id}` has no mesh or sprite to fit a collider to, nor has any entity below it"
            )
        })?;

        let (collider, component) =
            (outline[index].built_ins.collider.as_deref(), schema.name_of_built_in(Collider::NAME));
        let attach = collider.is_none().then(|| Change::Attach { component: component.clone() });
        let values = fitted(collider.unwrap_or(&Collider::default()), bounds);
        let set = |(field, value): (&str, Vec3)| Change::Set {
            component: component.clone(),
            path: FieldPath::new(field),
            value: value.into(),
        };
        let changes = attach.into_iter().chain(["size", "center"].into_iter().zip(values).map(set));
        edits.extend(changes.map(|change| Edit { entity: id.clone(), change }));
    }
    Ok(edits)
}

struct Measurer<'a> {
    project: &'a Path,
    models: HashMap<&'static str, Option<Bounds>>,
}

impl Measurer<'_> {
    fn bounds(&mut self, built_ins: &BuiltIns) -> Result<Option<Bounds>, String> {
        if let Some(path) = built_ins.model() {
            if !self.models.contains_key(path) {
                self.models.insert(
                    path,
                    box_around(read_geometry(self.project, path)?.points.into_iter()),
                );
            }
            return Ok(self.models[path]);
        }
        if let Some(mesh) = &built_ins.mesh {
            return Ok(box_around(Geometry::of_shape(mesh.shape).points.into_iter()));
        }
        let Some(sprite) = &built_ins.sprite else { return Ok(None) };
        let size =
            sprite.image.is_set().then(|| imagesize::size(self.project.join(sprite.image.path())));
        let size = size
            .transpose()
            .map_err(|error| format!("cannot measure {}: {error}", sprite.image.path()))?;
        let [a, b] =
            sprite_corners(sprite, size.map(|it| UVec2::new(it.width as u32, it.height as u32)));
        // As deep as its shorter side, so that a sphere or a capsule gets no wider by that.
        let depth = (b - a).abs().min_element() / 2.0;
        Ok(Some([a.min(b).extend(-depth), a.max(b).extend(depth)]))
    }
}
