//! The game as a player has it: the picture, the HUD and the controls.

mod controls;
mod hud;

use crate::client::Client;
use crate::picture::{Moment, Picture};
use crate::progress::show_loading;
use crate::render;
use crate::theme;
use anyhow::{Result, bail};
use controls::Controls;
use eframe::egui_wgpu::RenderState;
use egui::{Context, EventFilter, Id, Rect, Response, Role, Sense, Ui, WidgetInfo};
use hud::Hud;
use image::RgbaImage;
use rekindle_model::snapshot::Snapshot;
use rekindle_session::{State, Status, View};
use std::path::Path;
use std::sync::Arc;

/// The keys that would move egui's focus are the game's too.
const ALL_KEYS: EventFilter =
    EventFilter { tab: true, horizontal_arrows: true, vertical_arrows: true, escape: true };

pub struct GameView {
    picture: Picture,
    hud: Hud,
    controls: Controls,
    /// Whether to take the keys when it is next shown during play.
    pub wants_focus: bool,
}

impl GameView {
    pub fn new(gpu: Option<&RenderState>) -> Self {
        Self {
            picture: Picture::new(gpu),
            hud: Hud::default(),
            controls: Controls::default(),
            wants_focus: false,
        }
    }

    pub fn has_keys(context: &Context) -> bool {
        context.memory(|memory| memory.has_focus(id()))
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        client: &Client,
        status: &Status,
        view: &Arc<View>,
    ) -> Response {
        let (_, rect) = ui.allocate_space(ui.available_size());
        let is_in_play = status.state != State::Editing;
        let response = ui.interact(
            rect,
            id(),
            if is_in_play { Sense::click_and_drag() } else { Sense::hover() },
        );
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Game view"));
        if is_in_play {
            self.hold_focus(ui, &response);
            self.controls.forward(ui, &response, client, status);
        } else {
            response.surrender_focus();
            self.controls = Controls::default();
        }

        self.picture.follow_assets(client);
        let moment = Moment::now(ui, view);
        if let Some(shot) = self.picture.game_shot(&moment.snapshot) {
            self.picture.paint(ui, client, rect, &moment, shot);
        }
        let complaints = self.hud.paint(
            &ui.painter_at(rect),
            rect,
            &view.snapshot.overlay.hud,
            client.asset_source(),
        );
        complaints.into_iter().for_each(|it| client.report_asset(it));
        show_loading(ui, rect, self.picture.pending_files().chain(self.hud.pending_files()));
        response
    }

    /// Takes the place of [`Self::show`] while nobody sees the game.
    pub fn hide(&mut self, client: &Client) {
        self.wants_focus = false;
        self.controls.let_go(client);
    }

    fn hold_focus(&mut self, ui: &Ui, response: &Response) {
        let is_pressed = response.hovered() && ui.input(|input| input.pointer.any_pressed());
        if (std::mem::take(&mut self.wants_focus) || is_pressed) && !Self::has_keys(ui.ctx()) {
            response.request_focus();
            // The filter takes hold one frame later.
            ui.ctx().request_repaint();
        }
        ui.memory_mut(|memory| memory.set_focus_lock_filter(id(), ALL_KEYS));
    }
}

fn id() -> Id {
    Id::unique("game view")
}

/// Draws the game with no window.
pub fn screenshot(snapshot: &Snapshot, project: &Path) -> Result<RgbaImage> {
    let size = render::SCREENSHOT_SIZE.as_vec2();
    let rect = Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(size.x, size.y));
    let (context, mut hud, mut complaints) = (Context::default(), Hud::default(), Vec::new());
    hud.waits = true;
    theme::apply(&context, &[]);
    let input = egui::RawInput { screen_rect: Some(rect), ..Default::default() };
    let output = context.run_ui(input, |ui| {
        complaints.extend(hud.paint(
            ui.painter(),
            rect,
            &snapshot.overlay.hud,
            (project.to_owned(), 0),
        ));
    });
    let picture = render::screenshot(
        snapshot,
        project,
        &context.tessellate(output.shapes, 1.0),
        output.textures_delta,
    )?;
    if let Some(complaint) = complaints.pop() {
        bail!(complaint);
    }
    Ok(picture)
}
