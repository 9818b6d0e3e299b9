//! Works out the collider that fits what an entity shows.

use crate::api::error::SessionError;
use crate::text_file::read_geometry;
use glam::{UVec2, Vec3};
use rekindle::{Component, Transform};
use rekindle_model::built_ins::BuiltIns;
use rekindle_model::component::Collider;
use rekindle_model::edit::{Change, Edit};
use rekindle_model::geometry::Geometry;
use rekindle_model::geometry::fit::{box_around, corners_of, fitted, sprite_corners};
use rekindle_model::scene::Entity;
use rekindle_model::schema::Schema;
use rekindle_model::value::FieldPath;
use std::collections::HashMap;
use std::path::Path;

type Bounds = [Vec3; 2];

/// The edits that fit each entity's collider to its own model, shape or sprite, or else to those
/// below it. One that has no collider gets a box. `family_of` gives an entity, placed in the world, and all below it.
pub(crate) fn fit_colliders(
    project: &Path,
    schema: &Schema,
    ids: &[String],
    mut family_of: impl FnMut(&String) -> Result<Vec<Entity>, SessionError>,
) -> Result<Vec<Edit>, SessionError> {
    let (mut measurer, mut edits) = (Measurer { project, models: HashMap::new() }, Vec::new());
    for id in ids {
        let family = family_of(id)?;
        let entity = family.iter().find(|it| it.id == *id);
        let entity = entity.ok_or_else(|| format!("`{id}` is being removed"))?;
        let bounds = match measurer.bounds(&entity.built_ins)? {
            None => measurer.bounds_below(entity, &family)?,
            own => own,
        };
        let bounds = bounds.ok_or_else(|| {
            format!(
                "`{id}` has no mesh or sprite to fit a collider to, nor has any entity below it"
            )
        })?;

        let (collider, component) =
            (entity.built_ins.collider.as_deref(), schema.name_of_built_in(Collider::NAME));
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
    /// In the space of `root`.
    fn bounds_below(&mut self, root: &Entity, family: &[Entity]) -> Result<Option<Bounds>, String> {
        let mut children: HashMap<Option<&str>, Vec<&Entity>> = HashMap::new();
        family.iter().for_each(|it| children.entry(it.parent.as_deref()).or_default().push(it));
        let (mut pending, mut points) = (vec![(&root.id, Transform::from(root.pose))], Vec::new());
        let to_local = pending[0].1.to_affine().inverse();
        while let Some((parent, around)) = pending.pop() {
            for child in children.get(&Some(parent.as_str())).into_iter().flatten() {
                let place = around * Transform::from(child.pose);
                let corners = self.bounds(&child.built_ins)?.into_iter().flat_map(corners_of);
                points
                    .extend(corners.map(|it| to_local.transform_point3(place.transform_point(it))));
                pending.push((&child.id, place));
            }
        }
        Ok(box_around(points.into_iter().filter(|it| it.is_finite())))
    }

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
