//! The 3D view, with its camera.

use crate::render::{Camera, Renderer, Shot};
use eframe::egui_wgpu::RenderState;
use eframe::wgpu::FilterMode;
use egui::{Color32, PointerButton, Rect, Response, Sense, TextureId, Ui, pos2};
use glam::{UVec2, Vec2};
use rekindle_host::session::View;
use std::sync::Arc;

pub(super) struct Viewport {
    gpu: RenderState,
    renderer: Renderer,
    has_grid: bool,
    /// Absent until there is something to look at.
    camera: Option<Camera>,
    texture: Option<TextureId>,
    /// What the texture shows.
    drawn: Option<(Arc<View>, Camera, UVec2)>,
}

impl Viewport {
    pub(super) fn new(gpu: &RenderState, has_grid: bool) -> Self {
        let renderer = Renderer::new(&gpu.device, &gpu.queue);
        Self { gpu: gpu.clone(), renderer, has_grid, camera: None, texture: None, drawn: None }
    }

    /// Fills the space that is left. A click on it changes `selected`.
    pub(super) fn show(&mut self, ui: &mut Ui, view: &Arc<View>, selected: &mut Option<String>) {
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Canvas, true, "Viewport"));
        let mut camera = self.camera.unwrap_or_else(|| Camera::framing(&view.stage));
        steer(&mut camera, ui, &response);
        self.camera = Some(camera).filter(|_| !view.stage.outline.is_empty());

        if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.clicked()) {
            let picked =
                camera.pick(&view.stage, to_glam(pointer - rect.min), to_glam(rect.size()));
            *selected = picked.map(|index| view.stage.outline[index].id.clone());
        }
        let size =
            (to_glam(rect.size()) * ui.pixels_per_point()).round().as_uvec2().max(UVec2::ONE);
        let is_drawn = |it: &(Arc<View>, Camera, UVec2)| {
            Arc::ptr_eq(&it.0, view) && (it.1, it.2) == (camera, size)
        };
        if !self.drawn.as_ref().is_some_and(is_drawn) {
            self.draw(view, camera, size);
        }
        if let Some(texture) = self.texture {
            ui.painter().image(
                texture,
                rect,
                Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
                Color32::WHITE,
            );
        }
    }

    fn draw(&mut self, view: &Arc<View>, camera: Camera, size: UVec2) {
        let id = view.selected.as_ref().map(|entity| &entity.id);
        let selected = id.and_then(|id| view.stage.outline.iter().position(|row| row.id == *id));
        let picture = self.renderer.draw(&Shot {
            stage: &view.stage,
            camera,
            size,
            selected,
            has_grid: self.has_grid,
        });
        let (mut egui, device) = (self.gpu.renderer.write(), &self.gpu.device);
        match self.texture {
            Some(id) => {
                egui.update_egui_texture_from_wgpu_texture(device, &picture, FilterMode::Linear, id)
            }
            None => {
                self.texture =
                    Some(egui.register_native_texture(device, &picture, FilterMode::Linear))
            }
        }
        self.drawn = Some((Arc::clone(view), camera, size));
    }
}

fn steer(camera: &mut Camera, ui: &Ui, response: &Response) {
    let drag = to_glam(response.drag_delta());
    if response.dragged_by(PointerButton::Middle) || ui.input(|input| input.modifiers.shift) {
        camera.pan(drag / response.rect.height().max(1.0));
    } else {
        camera.orbit(drag);
    }
    if response.hovered() {
        camera.zoom(
            ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y * 0.003).exp()),
        );
    }
}

fn to_glam(vector: egui::Vec2) -> Vec2 {
    Vec2::new(vector.x, vector.y)
}
