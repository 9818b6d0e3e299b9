//! Opens another project on a thread of its own, and closes the last one so too.

use super::{theme, widgets};
use egui::{Context, Id, Modal};
use rekindle_model::diagnostic::Diagnostic;
use rekindle_player::client::Client;
use rekindle_session::Options;
use rekindle_session::project::Project;
use std::thread::{self, JoinHandle};

#[derive(Default)]
pub(super) struct ProjectSwitch {
    /// With what is being done, in words.
    opening: Option<(String, JoinHandle<Result<Client, Diagnostic>>)>,
    closing: Vec<JoinHandle<()>>,
}

impl ProjectSwitch {
    /// `project` may make or copy it first.
    pub(super) fn begin(
        &mut self,
        what: String,
        options: Options,
        project: impl FnOnce() -> Result<Project, Diagnostic> + Send + 'static,
    ) {
        let open =
            move || Client::open(Options { project: project()?, scene: None, ..options }, |_| {});
        self.opening.get_or_insert_with(|| (what, thread::spawn(open)));
    }

    pub(super) fn is_under_way(&self) -> bool {
        self.opening.is_some()
    }

    /// Covers the window, so that nothing is edited in a project that is about to close.
    pub(super) fn show(&self, context: &Context) {
        let Some((what, _)) = &self.opening else { return };
        Modal::new(Id::unique("project switch")).show(context, |ui| {
            ui.set_width(theme::DIALOG_WIDTH);
            widgets::row(ui, |ui| {
                ui.spinner();
                ui.add(egui::Label::new(what).truncate());
            });
        });
    }

    pub(super) fn take_opened(&mut self) -> Option<Result<Client, Diagnostic>> {
        let (_, thread) = self.opening.take_if(|(_, thread)| thread.is_finished())?;
        Some(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    }

    pub(super) fn close(&mut self, client: Client) {
        self.closing.retain(|thread| !thread.is_finished());
        self.closing.push(thread::spawn(move || drop(client)));
    }
}

/// A copy is finished, and a session has made its backup, before the program ends.
impl Drop for ProjectSwitch {
    fn drop(&mut self) {
        self.opening.take().map(|(_, thread)| thread.join());
        self.closing.drain(..).for_each(|thread| drop(thread.join()));
    }
}
