//! The window of `rekindle run`: the game and nothing else.

use crate::client::Client;
use crate::game_view::GameView;
use crate::theme;
use crate::window::{Windowed, open_window};
use anyhow::{Context, Result};
use egui::{CentralPanel, Panel, RichText, Ui, ViewportCommand};
use rekindle_model::presentation::Window;
use rekindle_session::BuildState;

struct Player<'a, F> {
    client: &'a Client,
    game: GameView,
    is_over: F,
    /// What the window has been told of the game's wishes.
    window: Window,
}

/// Shows the game until the user closes the window or `is_over` says so.
pub(crate) fn play_in_window(
    title: &str,
    client: &Client,
    is_over: impl FnMut() -> bool,
) -> Result<()> {
    open_window(title, move |context| {
        context.wgpu_render_state.as_ref().context(crate::render::NO_ADAPTER)?;
        client.play_sounds();
        let mut player =
            Player { client, game: GameView::new(None), is_over, window: Window::default() };
        player.move_to(context);
        Ok(player)
    })
}

impl<F: FnMut() -> bool> Windowed for Player<'_, F> {
    const IS_REMEMBERED: bool = false;

    fn move_to(&mut self, context: &eframe::CreationContext<'_>) {
        theme::apply(&context.egui_ctx, &[]);
        let egui = context.egui_ctx.clone();
        self.client.on_change(move || egui.request_repaint());
        (self.game, self.window) =
            (GameView::new(context.wgpu_render_state.as_ref()), Window::default());
    }
}

impl<F: FnMut() -> bool> eframe::App for Player<'_, F> {
    fn logic(&mut self, context: &egui::Context, _: &mut eframe::Frame) {
        if (self.is_over)() {
            context.send_viewport_cmd(ViewportCommand::Close);
        }
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        let (status, view) = (self.client.status(), self.client.mirror().view.clone());
        let notice = match (&status.fault, &status.build) {
            (_, BuildState::Building(_)) if status.generation == 0 => {
                Some(RichText::new("Building…"))
            }
            (_, BuildState::Failed) => {
                Some(RichText::new("The build failed: see the terminal").color(theme::ERROR))
            }
            (fault, _) => {
                fault.as_ref().map(|fault| RichText::new(fault.to_string()).color(theme::ERROR))
            }
        };
        if let Some(notice) = notice {
            let panel = Panel::bottom("notice").frame(theme::band(theme::PANEL));
            panel.show(ui, |ui| {
                ui.horizontal(|ui| {
                    ui.set_min_height(theme::ROW);
                    ui.label(notice);
                })
            });
        }
        follow_wishes(ui.ctx(), &mut self.window, &view.snapshot.overlay.window);
        self.game.wants_focus = true;
        CentralPanel::no_frame()
            .show(ui, |ui| self.game.show(ui, self.client, (&status).into(), &view));
    }
}

/// Only what has changed is passed on, so that the player can still resize the window.
fn follow_wishes(context: &egui::Context, told: &mut Window, wanted: &Window) {
    if told == wanted {
        return;
    }
    let told = std::mem::replace(told, wanted.clone());
    let title = wanted.title.clone().filter(|_| told.title != wanted.title);
    let fullscreen = (told.is_fullscreen != wanted.is_fullscreen).then_some(wanted.is_fullscreen);
    let size = wanted
        .size
        .filter(|_| !wanted.is_fullscreen && (told.size != wanted.size || told.is_fullscreen));
    let size = size.map(|it| egui::vec2(it.x as f32, it.y as f32));
    let commands = [
        title.map(ViewportCommand::Title),
        fullscreen.map(ViewportCommand::Fullscreen),
        size.map(|size| ViewportCommand::MinInnerSize(size.min(theme::MIN_WINDOW_SIZE))),
        size.map(ViewportCommand::InnerSize),
    ];
    commands.into_iter().flatten().for_each(|command| context.send_viewport_cmd(command));
}
