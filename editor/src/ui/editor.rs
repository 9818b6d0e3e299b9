//! The editor's window: where its panels go, and how it closes.

use super::console::Console;
use super::hierarchy::Hierarchy;
use super::viewport::Viewport;
use super::{actions, inspector, notices, theme, transport, widgets};
use crate::client::Client;
use egui::{CentralPanel, Frame, Id, Modal, Panel, Stroke, StrokeKind, Ui, ViewportCommand};
use rekindle_host::session::{Command, State, Status};

/// The editor, as an eframe app.
pub struct Editor {
    client: Client,
    hierarchy: Hierarchy,
    console: Console,
    /// Absent without a graphics adapter, as in tests.
    viewport: Option<Viewport>,
    selected: Option<String>,
    closing: Closing,
}

#[derive(Clone, Copy, PartialEq)]
enum Closing {
    No,
    Asking,
    /// As soon as nothing is unsaved, which a failed save prevents.
    WhenClean,
}

impl Editor {
    /// An editor for the session of `client`.
    pub fn new(context: &eframe::CreationContext<'_>, client: Client) -> Self {
        theme::apply(&context.egui_ctx);
        let egui = context.egui_ctx.clone();
        client.on_change(move || egui.request_repaint());
        Self {
            client,
            hierarchy: Hierarchy::default(),
            console: Console::default(),
            viewport: context.wgpu_render_state.as_ref().map(|gpu| Viewport::new(gpu, true)),
            selected: None,
            closing: Closing::No,
        }
    }

    /// Its session.
    pub fn client(&self) -> &Client {
        &self.client
    }

    fn show_panels(&mut self, ui: &mut Ui, status: &Status) {
        let (client, view) = (&self.client, self.client.heard().view.clone());
        let is_in_play = status.state != State::Editing;
        let plain = Frame::new().fill(theme::PANEL);
        Panel::top("transport")
            .exact_size(theme::BAR_HEIGHT)
            .frame(theme::band(if is_in_play { theme::PLAY_TINT } else { theme::BACKDROP }))
            .show(ui, |ui| transport::show(ui, client, status));
        Panel::right("inspector")
            .default_size(theme::INSPECTOR_WIDTH)
            .min_size(theme::HIERARCHY_WIDTH)
            .frame(plain)
            .show(ui, |ui| inspector::show(ui, client, &view, is_in_play));
        Panel::bottom("console")
            .resizable(true)
            .default_size(theme::CONSOLE_HEIGHT)
            .frame(plain)
            .show(ui, |ui| {
                ui.take_available_space();
                self.console.show(ui, client, status);
            });
        Panel::left("hierarchy")
            .default_size(theme::HIERARCHY_WIDTH)
            .frame(plain)
            .show(ui, |ui| self.hierarchy.show(ui, &view.stage.outline, &mut self.selected));
        CentralPanel::no_frame().show(ui, |ui| {
            notices::show(ui, client, status);
            let rect = ui.available_rect_before_wrap();
            self.viewport
                .iter_mut()
                .for_each(|viewport| viewport.show(ui, &view, &mut self.selected));
            if is_in_play {
                ui.painter().rect_stroke(
                    rect,
                    0,
                    Stroke::new(1.5, theme::ACCENT),
                    StrokeKind::Inside,
                );
            }
        });
    }

    fn ask_about_unsaved_edits(&mut self, ui: &Ui, status: &Status) {
        let modal = Modal::new(Id::unique("closing")).show(ui.ctx(), |ui| {
            ui.set_width(theme::DIALOG_WIDTH);
            ui.spacing_mut().item_spacing.y = theme::GAP;
            ui.label(widgets::strong("Save before closing?"));
            ui.label(format!("{} has unsaved edits.", status.document.name));
            widgets::row(ui, |ui| {
                widgets::at_right(ui, |ui| {
                    let choices = [
                        ("Save and close", Some(Command::Save { overwrite: false })),
                        ("Discard and close", Some(Command::RevertScene)),
                        ("Cancel", None),
                    ];
                    for (label, command) in choices {
                        if ui.button(label).clicked() {
                            self.closing =
                                command.as_ref().map_or(Closing::No, |_| Closing::WhenClean);
                            command.into_iter().for_each(|command| self.client.send(command));
                        }
                    }
                });
            });
        });
        if modal.should_close() {
            self.closing = Closing::No;
        }
    }
}

impl eframe::App for Editor {
    fn logic(&mut self, context: &egui::Context, _: &mut eframe::Frame) {
        let has_unsaved_edits = self.client.status().document.has_unsaved_edits;
        if has_unsaved_edits && context.input(|input| input.viewport().close_requested()) {
            context.send_viewport_cmd(ViewportCommand::CancelClose);
            self.closing = Closing::Asking;
        }
        if self.closing == Closing::WhenClean && !has_unsaved_edits {
            context.send_viewport_cmd(ViewportCommand::Close);
        } else if self.closing == Closing::WhenClean && self.client.take_refusal() {
            self.closing = Closing::No;
        }
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        let (status, was_selected) = (self.client.status(), self.selected.clone());
        actions::handle_shortcuts(ui, &self.client, &status);
        self.show_panels(ui, &status);
        if self.closing == Closing::Asking {
            self.client.take_refusal();
            self.ask_about_unsaved_edits(ui, &status);
        }
        if self.selected != was_selected {
            self.client.send(Command::Select(self.selected.clone()));
        }
    }
}
