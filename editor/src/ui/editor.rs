//! The editor's window: what it holds, and one frame of it.

use super::action::Action;
use super::dialog_parts::Outcome;
use super::dialogs::Dialog;
use super::folder_browser::FolderBrowser;
use super::inquiry::Inquiry;
use super::layout::Tab;
use super::layout::bring_forward;
use super::layout::default_layout;
use super::layout::with_every_tab;
use super::menus;
use super::panels::Panels;
use super::play_edits::PlayEdits;
use super::preferences::Preferences;
use super::selection::Selection;
use super::shell::Shell;
use super::switch::ProjectSwitch;
use super::system_dialog::SystemDialog;
use super::toast::Toast;
use super::{dropped_files, notices, theme, timeline, transport};
use crate::files::is_scene;
use egui::{CentralPanel, Panel, Ui, ViewportCommand};
use egui_dock::DockState;
use rekindle::Transform;
use rekindle_model::edit::PlayEdit;
use rekindle_player::client::Client;
use rekindle_player::window::Windowed;
use rekindle_session::command;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};

const PREFERENCES: &str = "preferences";
const LAYOUT: &str = "layout";

/// The editor, as an eframe app.
pub struct Editor {
    pub(super) client: Client,
    pub(super) panels: Panels,
    pub(super) layout: DockState<Tab>,
    pub(super) preferences: Preferences,
    pub(super) selection: Selection,
    pub(super) dialog: Option<Dialog>,
    pub(super) inquiry: Option<Inquiry>,
    pub(super) switch: ProjectSwitch,
    /// Where leaving a prefab leads.
    pub(super) last_scene: Option<String>,
    /// Absent until the window is known, and `None` inside if the system has no dialogs.
    pub(super) system_dialog: Option<Option<rfd::FileDialog>>,
    /// The files to select, once the session has made or moved them.
    pub(super) filed: (Sender<Vec<String>>, Receiver<Vec<String>>),
    /// The count of the selections that clients have asked for.
    followed_selection: u64,
    toast: Option<Toast>,
    /// What to do as soon as nothing is unsaved, unless saving fails.
    when_clean: Option<Action>,
    /// What the session was last told, and what the user was last asked.
    told: (Option<u64>, bool),
    told_viewpoint: Option<Transform>,
    offered: Arc<[PlayEdit]>,
}

impl Editor {
    /// An editor for the session of `client`.
    pub fn new(context: &eframe::CreationContext<'_>, client: Client) -> Self {
        theme::apply_with_icons(&context.egui_ctx);
        let storage = context.storage;
        let mut editor = Self {
            client,
            panels: Panels::new(context.wgpu_render_state.as_ref()),
            layout: storage
                .and_then(|it| eframe::get_value(it, LAYOUT))
                .map_or_else(default_layout, with_every_tab),
            preferences: storage
                .and_then(|it| eframe::get_value(it, PREFERENCES))
                .unwrap_or_default(),
            selection: Selection::default(),
            dialog: None,
            inquiry: None,
            switch: ProjectSwitch::default(),
            last_scene: None,
            system_dialog: None,
            filed: mpsc::channel(),
            followed_selection: 0,
            toast: None,
            when_clean: None,
            told: (None, false),
            told_viewpoint: None,
            offered: Arc::default(),
        };
        editor.panels.console.prompt.history.clone_from(&editor.preferences.lua_history);
        editor.greet_client(&context.egui_ctx);
        editor
    }

    /// Its session.
    pub fn client(&self) -> &Client {
        &self.client
    }

    fn follow_switch(&mut self, context: &egui::Context) {
        match self.switch.take_opened() {
            Some(Ok(client)) => {
                self.switch.close(std::mem::replace(&mut self.client, client));
                self.panels.scene.forget_scenes();
                self.selection.clear();
                self.followed_selection = 0;
                self.greet_client(context);
            }
            Some(Err(problem)) => self.client.complain(problem.to_string()),
            None => {}
        }
    }

    fn greet_client(&mut self, context: &egui::Context) {
        self.show_client_in(context);
        self.client.play_sounds();
        self.preferences.remember(self.client.project().root());
        (self.told, self.told_viewpoint, self.last_scene) = ((None, false), None, None);
    }

    fn show_client_in(&self, context: &egui::Context) {
        let (name, egui) = (self.client.project().name(), context.clone());
        self.client.on_change(move || egui.request_repaint());
        context.send_viewport_cmd(ViewportCommand::Title(format!("{name} – Rekindle")));
    }

    fn show(&mut self, ui: &mut Ui, actions: &mut Vec<Action>) -> Option<Outcome> {
        // In this order, a status of editing never comes with the view of a play that has just begun.
        let view = self.client.mirror().view.clone();
        let status = &self.client.status();
        let shell = &mut Shell {
            client: &self.client,
            status,
            view: &view,
            selection: &mut self.selection,
            from_desktop: dropped_files::behaviours(ui, &self.client, &view.schema),
            to_import: dropped_files::assets(ui),
            actions,
        };
        if egui::DragAndDrop::has_any_payload(ui.ctx()) {
            // A search box would else keep the keys after a drag from its results.
            ui.memory_mut(|memory| memory.stop_text_input());
        }
        if self.dialog.is_none() && !self.switch.is_under_way() {
            menus::handle_shortcuts(ui, shell);
        }
        let tint = if shell.is_in_play() { theme::PLAY_TINT } else { theme::BACKDROP };
        let bar = Panel::top("transport").exact_size(theme::BAR_HEIGHT).frame(theme::band(tint));
        bar.show(ui, |ui| transport::show(ui, shell, &self.preferences));
        let bar = Panel::bottom("timeline")
            .exact_size(theme::BAR_HEIGHT)
            .frame(theme::band(theme::BACKDROP));
        bar.show(ui, |ui| timeline::show(ui, shell));
        CentralPanel::no_frame().show(ui, |ui| {
            notices::show(ui, shell, &mut self.panels.ignored_moves);
            self.inquiry = self.inquiry.take().and_then(|it| it.show(ui, shell));
            self.panels.show(ui, shell, &mut self.layout, &self.preferences);
        });
        dropped_files::attach_rest_to_selection(ui, shell);
        if !shell.to_import.is_empty() {
            shell
                .actions
                .push(Action::Import(std::mem::take(&mut shell.to_import), "assets".into()));
        }
        self.toast.take_if(|toast| !toast.show(ui.ctx()));
        self.dialog.as_mut()?.show(ui, shell)
    }

    /// Brings the session up to date with the selection, the camera and the window's focus.
    fn tell_session(&mut self, ui: &Ui) {
        let is_held = self.preferences.builds_on_focus && !ui.input(|input| input.focused);
        let (selected, was_held) =
            std::mem::replace(&mut self.told, (Some(self.selection.revision()), is_held));
        if selected != self.told.0 {
            self.client.send(command::ShowSelection { entities: self.selection.ids().to_vec() });
        }
        self.client.mirror().clears_console_at_play = self.preferences.clears_console_at_play;
        let eye = self.panels.scene.orbit.map(|orbit| orbit.eye());
        let viewpoint = eye.map(|eye| eye.transform());
        if std::mem::replace(&mut self.told_viewpoint, viewpoint) != viewpoint {
            viewpoint.into_iter().for_each(|at| {
                self.client
                    .send(command::SetViewpoint { position: at.position, rotation: at.rotation })
            });
        }
        if was_held != is_held {
            self.client.send(command::HoldBuilds { enabled: is_held });
        }
    }
}

impl Windowed for Editor {
    const IS_REMEMBERED: bool = true;

    fn move_to(&mut self, context: &eframe::CreationContext<'_>) {
        theme::apply_with_icons(&context.egui_ctx);
        self.panels.move_to(context.wgpu_render_state.as_ref());
        (self.toast, self.system_dialog) = (None, None);
        self.show_client_in(&context.egui_ctx);
    }
}

impl eframe::App for Editor {
    fn logic(&mut self, context: &egui::Context, frame: &mut eframe::Frame) {
        self.system_dialog.get_or_insert_with(|| SystemDialog::for_window(frame));
        self.follow_switch(context);
        let status = self.client.status();
        let is_clean = !status.document.has_unsaved_edits;
        if !is_clean && context.input(|input| input.viewport().close_requested()) {
            context.send_viewport_cmd(ViewportCommand::CancelClose);
            self.dialog = Some(Dialog::Unsaved(Action::Quit));
        }
        let refusal = self.client.take_refusal();
        let was_refused = refusal.is_some();
        if let Some(reason) = refusal {
            self.toast = Some(Toast::new(&reason, context));
            // Edits from play that could not be kept are offered again.
            self.offered = Arc::default();
        }
        if is_scene(&status.document.name) {
            self.last_scene = Some(status.document.name.clone());
        }
        if let Some(action) =
            self.when_clean.take_if(|_| is_clean || was_refused).filter(|_| is_clean)
        {
            self.perform(action, context);
        }
        self.dialog
            .take_if(|it| matches!(it, Dialog::PlayEdits(_)) && status.play_edits.is_empty());
        if self.dialog.is_none()
            && !status.play_edits.is_empty()
            && !Arc::ptr_eq(&self.offered, &status.play_edits)
        {
            let offer = PlayEdits::new(Arc::clone(&status.play_edits), &self.client, context);
            self.dialog = Some(Dialog::PlayEdits(offer));
            self.offered = status.play_edits;
        }
        let changed = self.client.mirror().changed.take();
        if let Some(explanation) = changed {
            let frame = explanation.frame;
            self.inquiry = Some(Inquiry::Explained(explanation.into(), frame));
        }
        self.client.take_created().into_iter().for_each(|ids| self.selection.set(ids));
        self.filed.1.try_iter().for_each(|paths| self.selection.set_files(paths));
        let (count, entity) = status.selection;
        if std::mem::replace(&mut self.followed_selection, count) != count {
            self.selection.set(entity.into_iter().collect());
            bring_forward(&mut self.layout, Tab::Hierarchy);
        }
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        let mut actions = Vec::new();
        if let Some(outcome) = self.show(ui, &mut actions) {
            self.dialog = None;
            match outcome {
                Outcome::Dismissed => {}
                Outcome::Answered(question, text) => self.answer(question, &text, ui.ctx()),
                Outcome::Chose(purpose, paths) => self.use_paths(purpose, paths, ui.ctx()),
                Outcome::Browse(purpose) => {
                    self.dialog =
                        Some(Dialog::Folder(FolderBrowser::beside(&self.client.project(), purpose)))
                }
                Outcome::WhenClean(action) => self.when_clean = Some(action),
            }
        }
        actions.into_iter().for_each(|action| self.perform(action, ui.ctx()));
        self.switch.show(ui.ctx());
        self.tell_session(ui);
    }

    fn save(&mut self, storage: &mut dyn eframe::Storage) {
        self.preferences.lua_history.clone_from(&self.panels.console.prompt.history);
        eframe::set_value(storage, PREFERENCES, &self.preferences);
        eframe::set_value(storage, LAYOUT, &self.layout);
    }
}
