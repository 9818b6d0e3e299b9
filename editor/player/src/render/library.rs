//! What is on the graphics card: the primitive shapes, and models and images as they are asked for.

use super::figure::Figure;
use super::model::{Complaint, Prepared};
use super::pipelines::Layouts;
use super::pixels::{Coverage, Pixels, Usage};
use super::read_image;
use super::textures::{Base, Textures, checkers, soft_dot, white_pixel};
use crate::background::{Loaded, Loader, Source};
use eframe::wgpu;
use rekindle::{Asset, Image, Mesh, Shape};
use rekindle_model::diagnostic::Level;
use std::path::Path;
use std::sync::Arc;

pub(super) struct Library {
    textures: Textures,
    shapes: Vec<Arc<Figure>>,
    models: Loader<Prepared, Arc<Figure>>,
    /// Those that are blended, and those that are cut out.
    images: [Loader<Pixels, Arc<Base>>; 2],
    pub white: Arc<Base>,
    pub dot: Arc<Base>,
    pub missing: Arc<Base>,
    /// Whether it keeps what picking needs.
    pub can_pick: bool,
    max_side: u32,
    pub complaints: Vec<Complaint>,
}

impl Library {
    pub(super) fn new(device: &wgpu::Device, queue: &wgpu::Queue, layouts: &Layouts) -> Self {
        let mut textures = Textures::new(device, queue, layouts);
        let shapes = Shape::ALL
            .iter()
            .map(|&it| Figure::new(&mut textures, Prepared::of_shape(it).with_triangles()).into())
            .collect();
        let [white, dot, missing] =
            [white_pixel(), soft_dot(), checkers()].map(|it| textures.of_image(&it).into());
        let (max_side, (models, images, complaints)) =
            (device.limits().max_texture_dimension_2d, Default::default());
        Self {
            textures,
            shapes,
            models,
            images,
            white,
            dot,
            missing,
            can_pick: false,
            max_side,
            complaints,
        }
    }

    pub(super) fn read_from(&mut self, project: &Path) {
        self.models.refresh(project);
        self.images.iter_mut().for_each(|images| images.refresh(project));
    }

    /// Takes in the files that have been read, or with `waits` all. Says whether there were any.
    pub(super) fn collect(&mut self, waits: bool) -> bool {
        let mut errors = Vec::new();
        let mut has_any = self.models.collect(waits, &mut errors, |_, model| {
            self.complaints.extend_from_slice(&model.complaints);
            Figure::new(&mut self.textures, model).into()
        });
        for images in &mut self.images {
            has_any |=
                images.collect(waits, &mut errors, |_, it| self.textures.of_image(&it).into());
        }
        errors.into_iter().for_each(|error| self.complain(Level::Error, error));
        has_any
    }

    pub(super) fn complain(&mut self, level: Level, message: String) {
        if self.complaints.iter().all(|known| known.1 != message) {
            self.complaints.push((level, message));
        }
    }

    pub(super) fn pending(&self) -> impl Iterator<Item = &str> {
        self.models.pending().chain(self.images.iter().flat_map(Loader::pending))
    }

    pub(super) fn model(&mut self, path: &str) -> Loaded<Arc<Figure>> {
        let (max_side, can_pick) = (self.max_side, self.can_pick);
        self.models.get(path, move |source: &Source| {
            let prepared = Prepared::read(&source.path, &|it| source.read(it), max_side)?;
            Ok(if can_pick { prepared.with_triangles() } else { prepared })
        })
    }

    /// Whether a file that it has read is missing or damaged, in part or whole.
    pub(super) fn is_flawed(&self, path: &str) -> bool {
        self.images.iter().any(|images| matches!(images.peek(path), Some(Loaded::Failed)))
            || self.models.peek(path).is_some_and(|model| match model {
                Loaded::Ready(figure) => figure.is_flawed,
                state => matches!(state, Loaded::Failed),
            })
    }

    pub(super) fn forget_files(&mut self) {
        self.models.forget();
        self.images.iter_mut().for_each(Loader::forget);
    }

    /// A model that cannot be read is drawn as its mesh's shape, in checkers. `None` while it is being read.
    pub(super) fn figure(&mut self, mesh: &Mesh) -> Option<Arc<Figure>> {
        match mesh.model.is_set().then(|| self.model(mesh.model.path())) {
            Some(Loaded::Ready(model)) => Some(model),
            Some(Loaded::Pending) => None,
            Some(Loaded::Failed) | None => Some(Arc::clone(&self.shapes[mesh.shape as usize])),
        }
    }

    /// One that is unset counts as failed.
    pub(super) fn image(&mut self, image: Asset<Image>, is_cut_out: bool) -> Loaded<Arc<Base>> {
        let (max_side, usage) =
            (self.max_side, if is_cut_out { Usage::Cutout } else { Usage::Blended });
        let can_pick = self.can_pick && !is_cut_out;
        let read = move |it: &Source| {
            let image = read_image(&it.project, &it.path)?;
            let coverage = can_pick.then(|| Coverage::of(&image).into());
            Ok(Pixels { coverage, ..Pixels::new(image, usage, max_side) })
        };
        if image.is_set() {
            self.images[usize::from(is_cut_out)].get(image.path(), read)
        } else {
            Loaded::Failed
        }
    }
}
