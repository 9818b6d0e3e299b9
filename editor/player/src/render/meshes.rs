//! Poses a stage's meshes, and sorts them into draw calls.

use super::figure::{Figure, Surface};
use super::gpu::{ADDS, CULLS, Instance, KEEPS_ALPHA, rows_of};
use super::library::Library;
use super::lighting::Shining;
use super::pipelines::{MeshPipeline, Shading};
use super::plan::{Blended, Draw, Plan, append};
use super::shot::Shot;
use super::textures::Base;
use crate::background::Loaded;
use bytemuck::Zeroable;
use eframe::wgpu;
use glam::{Affine3A, Vec2, Vec4};
use rekindle::{Blend, Color, Mesh, Shape};
use rekindle_model::animation::Posture;
use rekindle_model::gltf::{AlphaMode, Piece};
use rekindle_model::snapshot::Snapshot;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

const OUTLINE_PIXELS: f32 = 1.5;
/// Of something blended, pixels that cover this much are also drawn as solid. So they cast shadows and
/// hide their own back.
const NEARLY_SOLID: f32 = 0.98;

/// In the order of drawing. An outline is shifted copies that write no depth, with the shape over them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Layer {
    Plain,
    Outline,
    Selected,
}

/// The meshes that differ only in colour.
struct Group {
    mesh: Mesh,
    /// Absent while it or its texture is being read.
    figure: Option<Arc<Figure>>,
    texture: Option<Arc<Base>>,
    /// By layer, primitive, and whether it is skinned.
    solid: BTreeMap<(Layer, usize, bool), Vec<Instance>>,
}

/// One entity, as it is to be drawn.
struct Posed<'a> {
    figure: &'a Figure,
    posture: &'a Posture,
    place: Affine3A,
    color: Color,
    is_selected: bool,
    /// By node. Empty if none is.
    is_hidden: &'a [bool],
}

pub(super) fn plan_meshes(
    plan: &mut Plan,
    library: &mut Library,
    snapshot: &Snapshot,
    shot: &Shot,
) {
    let (mut groups, mut places, mut last) = (Vec::<Group>::new(), HashMap::new(), 0);
    let (mut moved, mut is_hidden) = (Posture::default(), Vec::new());
    for (index, (mut mesh, parts), transform) in
        snapshot.with(|it| Some((*it.mesh.as_deref()?, it.parts.as_deref())))
    {
        let color = std::mem::take(&mut mesh.color);
        // Neighbours are mostly alike.
        if groups.get(last).is_none_or(|it| it.mesh != mesh) {
            let key = (
                mesh.shape as u8,
                mesh.unlit,
                mesh.blend,
                mesh.filter,
                mesh.model.path(),
                mesh.texture.path(),
            );
            last = *places.entry(key).or_insert(groups.len());
            groups.extend((last == groups.len()).then(|| Group::new(library, mesh)));
        }
        let Some(figure) = groups[last].figure.take() else { continue };
        let animation = snapshot.animation.as_ref().filter(|_| !figure.rig.clips.is_empty());
        let posture = match animation.map(|it| it.layers_of(index)) {
            None | Some([]) => &figure.rest,
            Some(layers) => {
                figure.rig.pose(layers, snapshot.lag, &mut moved);
                &moved
            }
        };
        is_hidden.clear();
        parts.into_iter().for_each(|parts| figure.rig.mark_hidden(&parts.hidden, &mut is_hidden));
        let (place, is_selected) =
            (transform.to_affine(), shot.selected.binary_search(&index).is_ok());
        groups[last].add(
            plan,
            shot,
            &Posed { figure: &figure, posture, place, color, is_selected, is_hidden: &is_hidden },
        );
        groups[last].figure = Some(figure);
    }
    for layer in [Layer::Plain, Layer::Outline, Layer::Selected] {
        groups.iter().for_each(|group| group.add_draws(plan, layer));
    }
}

impl Posed<'_> {
    fn shows(&self, node: usize) -> bool {
        self.is_hidden.get(node) != Some(&true)
    }

    /// `skins` are those whose joints are in the table of poses already, each with its place there.
    fn instance(
        &self,
        piece: &Piece,
        poses: &mut Vec<Vec4>,
        skins: &mut Vec<(usize, u32)>,
    ) -> Instance {
        let first_joint = piece.skin.map_or(0, |skin| {
            let known = skins.iter().find(|it| it.0 == skin).copied();
            known
                .unwrap_or_else(|| {
                    let first = poses.len() as u32;
                    self.figure.skins[skin]
                        .matrices(self.posture)
                        .for_each(|it| poses.extend(rows_of(it)));
                    *skins.push_mut((skin, first))
                })
                .1
        });
        let weights = self.posture.weights[self.figure.rig.nodes[piece.node].weights.clone()]
            .iter()
            .enumerate();
        let weights = append(
            poses,
            weights
                .filter(|it| *it.1 != 0.0)
                .map(|(target, &weight)| Vec4::new(target as f32, weight, 0.0, 0.0)),
        );
        Instance {
            rows: rows_of(self.place * piece.place(self.posture)),
            tint: Vec4::from(self.color.to_array()).max(Vec4::ZERO).with_w(1.0),
            first_joint,
            first_weight: weights.start as u32,
            weight_count: weights.len() as u32,
            ..Instance::zeroed()
        }
    }
}

impl Group {
    fn new(library: &mut Library, mesh: Mesh) -> Self {
        let (figure, texture) =
            match (library.figure(&mesh), library.image(mesh.texture, mesh.blend == Blend::Cutout))
            {
                (_, Loaded::Pending) => (None, None),
                (figure, Loaded::Ready(texture)) => (figure, Some(texture)),
                (figure, Loaded::Failed) => (figure, None),
            };
        let is_missing = mesh.texture.is_set() && texture.is_none()
            || mesh.model.is_set() && matches!(library.model(mesh.model.path()), Loaded::Failed);
        let texture = if is_missing { Some(Arc::clone(&library.missing)) } else { texture };
        Self { mesh, figure, texture, solid: BTreeMap::new() }
    }

    fn add(&mut self, plan: &mut Plan, shot: &Shot, posed: &Posed<'_>) {
        let Posed { figure, posture, place, .. } = *posed;
        let lamps = figure.lamps.iter().filter(|lamp| posed.shows(lamp.node));
        plan.lamps
            .extend(lamps.map(|lamp| Shining::of_model(lamp, place * posture.places[lamp.node])));
        let (blend, mut skins, mut is_boxed) = (self.mesh.blend, Vec::new(), false);
        let opacity = if blend == Blend::Cutout { 1.0 } else { posed.color.a.clamp(0.0, 1.0) };
        for piece in figure.pieces.iter().filter(|piece| posed.shows(piece.node)) {
            let (surface, is_skinned) = (&figure.surfaces[piece.primitive], piece.skin.is_some());
            let mut instance = posed.instance(piece, &mut plan.poses, &mut skins);
            let keeps_alpha = surface.alpha == AlphaMode::Blend
                || blend != Blend::Cutout && self.texture.is_some();
            let is_solid = blend != Blend::Add
                && opacity * if keeps_alpha { surface.opacity } else { 1.0 } >= NEARLY_SOLID;
            // The far side of a closed shape would cover the near one here and there.
            let is_closed =
                !self.mesh.model.is_set() && !matches!(self.mesh.shape, Shape::Plane | Shape::Quad);
            instance.flags = if !surface.is_double_sided || is_closed && blend != Blend::Cutout {
                CULLS
            } else {
                0
            };
            instance.cutoff = match surface.alpha {
                _ if keeps_alpha => NEARLY_SOLID,
                AlphaMode::Mask(cutoff) => cutoff,
                _ => 0.5,
            };
            if is_solid {
                self.add_solid(
                    (piece.primitive, is_skinned),
                    instance,
                    posed.is_selected.then_some(shot),
                );
            }
            if keeps_alpha || !is_solid {
                is_boxed = posed.is_selected;
                if keeps_alpha {
                    (instance.flags, instance.cutoff) = (instance.flags | KEEPS_ALPHA, 0.0);
                }
                instance.flags |= if blend == Blend::Add { ADDS } else { 0 };
                instance.tint.w = opacity;
                let middle = (place * piece.place(posture)).transform_point3(surface.middle);
                let pipeline =
                    MeshPipeline { is_blended: true, ..self.pipeline(surface, is_skinned) };
                plan.add_blended(
                    0,
                    &shot.eye,
                    middle,
                    Blended::Mesh(Arc::clone(surface), pipeline, self.base(surface), instance),
                );
            }
        }
        if is_boxed {
            plan.mark_selected(place, figure.bounds);
        }
    }

    /// It gets an outline in the picture of `selected_in`.
    fn add_solid(
        &mut self,
        (primitive, is_skinned): (usize, bool),
        instance: Instance,
        selected_in: Option<&Shot>,
    ) {
        let mut add = |layer: Layer, instance: Instance| {
            self.solid.entry((layer, primitive, is_skinned)).or_default().push(instance)
        };
        let Some(shot) = selected_in else { return add(Layer::Plain, instance) };
        add(Layer::Selected, instance);
        for corner in [Vec2::ONE, Vec2::NEG_ONE, Vec2::ONE.perp(), Vec2::NEG_ONE.perp()] {
            add(
                Layer::Outline,
                Instance { shift: corner * OUTLINE_PIXELS * 2.0 / shot.size.as_vec2(), ..instance },
            );
        }
    }

    fn add_draws(&self, plan: &mut Plan, layer: Layer) {
        let Some(figure) = &self.figure else { return };
        for (&(_, primitive, is_skinned), instances) in
            self.solid.iter().filter(|(key, _)| key.0 == layer)
        {
            let surface = &figure.surfaces[primitive];
            let mut pipeline = self.pipeline(surface, is_skinned);
            if layer == Layer::Outline {
                pipeline.shading = Shading::Outline;
            }
            let range = append(&mut plan.instances, instances.iter().copied());
            plan.solid.push(Draw {
                mesh: Some((Arc::clone(surface), pipeline)),
                base: self.base(surface),
                range,
            });
        }
    }

    fn pipeline(&self, surface: &Surface, is_skinned: bool) -> MeshPipeline {
        let shading = if self.mesh.unlit { Shading::Unlit } else { surface.shading };
        MeshPipeline { shading, topology: surface.topology, is_skinned, is_blended: false }
    }

    fn base(&self, surface: &Surface) -> wgpu::BindGroup {
        self.texture.as_deref().unwrap_or(&surface.base).with(self.mesh.filter).clone()
    }
}
