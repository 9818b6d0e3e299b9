//! The game as a player has it: the picture, the HUD and the controls.

mod controls;
mod cursor;
mod fonts;
mod hud;
mod widgets;

pub use fonts::read_font;

use crate::host::{Host, Phase, Shown, Standing};
use crate::picture::Picture;
use crate::progress::show_loading;
use crate::render::{self, Complaint};
use crate::theme;
use anyhow::Result;
use controls::Controls;
use cursor::CursorLock;
use eframe::egui_wgpu::RenderState;
use egui::{Context, EventFilter, Id, Rect, Response, Role, Sense, Ui, WidgetInfo};
use hud::Hud;
use image::RgbaImage;
use rekindle_model::diagnostic::Level;
use rekindle_model::presentation::Cursor;
use rekindle_model::snapshot::Snapshot;

use std::path::Path;
use std::sync::Arc;

/// The keys that would move egui's focus are the game's too.
const ALL_KEYS: EventFilter =
    EventFilter { tab: true, horizontal_arrows: true, vertical_arrows: true, escape: true };

pub struct GameView {
    picture: Picture,
    hud: Hud,
    controls: Controls,
    cursor: CursorLock,
    /// Whether to take the keys when it is next shown during play.
    pub wants_focus: bool,
}

impl GameView {
    pub fn new(gpu: Option<&RenderState>) -> Self {
        Self {
            picture: Picture::new(gpu),
            hud: Hud::default(),
            controls: Controls::default(),
            cursor: CursorLock::default(),
            wants_focus: false,
        }
    }

    pub fn has_keys(context: &Context) -> bool {
        context.memory(|memory| memory.has_focus(id()))
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        host: &dyn Host,
        standing: Standing,
        view: &Arc<impl Shown>,
    ) -> Response {
        let (_, rect) = ui.allocate_space(ui.available_size());
        let is_in_play = standing.phase != Phase::NoGame;
        let response = ui.interact(
            rect,
            id(),
            if is_in_play { Sense::click_and_drag() } else { Sense::hover() },
        );
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Game view"));
        if is_in_play {
            self.hold_focus(ui, &response);
            self.controls.is_echoing = self.cursor.is_echoing();
            self.controls.forward(ui, &response, host, standing);
        } else {
            response.surrender_focus();
            self.controls = Controls::default();
        }

        let (overlay, is_running) = (&view.snapshot().overlay, standing.phase == Phase::Running);
        self.cursor
            .follow(&response, if is_running { overlay.window.cursor } else { Cursor::Visible });

        self.picture.follow_assets(host);
        let moment = self.picture.moment(ui, view, &[]);
        let shot = self.picture.game_shot(&moment.snapshot);
        let eye = shot.as_ref().map(|it| it.eye);
        shot.into_iter().for_each(|shot| self.picture.paint(ui, host, rect, &moment, shot));
        let complaints = self.hud.prepare(ui.ctx(), &overlay.hud, host.asset_source());
        self.hud.paint(&ui.painter_at(rect), rect, &moment.snapshot, eye);
        complaints.into_iter().for_each(|it| host.report_asset((Level::Error, it)));
        show_loading(ui, rect, self.picture.pending_files().chain(self.hud.pending_files()));
        response
    }

    /// Takes the place of [`Self::show`] while nobody sees the game.
    pub fn hide(&mut self, host: &dyn Host) {
        self.wants_focus = false;
        self.cursor.release();
        self.controls.let_go(host);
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
pub fn screenshot(snapshot: &Snapshot, project: &Path) -> Result<(RgbaImage, Vec<Complaint>)> {
    let size = render::SCREENSHOT_SIZE.as_vec2();
    let rect = Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(size.x, size.y));
    let (context, mut hud, mut complaints) = (Context::default(), Hud::default(), Vec::new());
    hud.waits = true;
    theme::apply(&context, &[]);
    let input = egui::RawInput { screen_rect: Some(rect), ..Default::default() };
    let mut paint = |ui: &mut Ui| {
        complaints.extend(hud.prepare(ui.ctx(), &snapshot.overlay.hud, (project.to_owned(), 0)));
        hud.paint(ui.painter(), rect, snapshot, render::Eye::of_camera(snapshot));
    };
    // The game's fonts take hold in the second pass.
    let mut output = context.run_ui(input.clone(), &mut paint);
    output.append(context.run_ui(input, &mut paint));
    let (picture, mut all) = render::screenshot(
        snapshot,
        project,
        &context.tessellate(output.shapes, 1.0),
        output.textures_delta,
    )?;
    all.extend(complaints.into_iter().map(|it| (Level::Error, it)));
    Ok((picture, all))
}
