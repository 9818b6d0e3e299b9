//! The system's own dialog for files and folders.

use super::dialog_parts::{Outcome, Purpose, heading};
use egui::Ui;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, TryRecvError};

/// One that is open. It runs on a thread of its own, so that the window goes on drawing.
pub(super) struct SystemDialog {
    purpose: Purpose,
    chosen: Receiver<Vec<PathBuf>>,
}

impl SystemDialog {
    /// A dialog that belongs to the window, if the system has any.
    pub(super) fn for_window(frame: &eframe::Frame) -> Option<rfd::FileDialog> {
        let window = frame.winit_window().filter(|_| is_installed())?;
        Some(rfd::FileDialog::new().set_parent(&**window))
    }

    /// `start` is the folder to show first, or the path to suggest for a new one.
    pub(super) fn open(
        dialog: rfd::FileDialog,
        purpose: Purpose,
        start: &Path,
        context: &egui::Context,
    ) -> Self {
        let dialog = dialog
            .set_title(purpose.words().0)
            .set_directory(start.ancestors().find(|it| it.is_dir()).unwrap_or(start));
        let name = start.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let ((sender, chosen), context, wanted) =
            (mpsc::channel(), context.clone(), purpose.clone());
        std::thread::spawn(move || {
            let paths = match wanted {
                Purpose::NewProject | Purpose::SaveProjectAs => {
                    Vec::from_iter(dialog.set_file_name(name).save_file())
                }
                Purpose::Import { is_folder: false, .. } => dialog.pick_files().unwrap_or_default(),
                Purpose::OpenProject | Purpose::Import { .. } => {
                    Vec::from_iter(dialog.pick_folder())
                }
            };
            // The user may have stopped waiting.
            let _ = sender.send(paths);
            context.request_repaint();
        });
        Self { purpose, chosen }
    }

    pub(super) fn show(&self, ui: &mut Ui) -> Option<Outcome> {
        heading(ui, self.purpose.words().0, "Choose in the window that has opened.");
        if ui.button("Type a path instead").clicked() {
            return Some(Outcome::Browse(self.purpose.clone()));
        }
        match self.chosen.try_recv() {
            Err(TryRecvError::Empty) => None,
            Ok(paths) if !paths.is_empty() => Some(Outcome::Chose(self.purpose.clone(), paths)),
            _ => Some(Outcome::Dismissed),
        }
    }
}

/// On Linux rfd asks the desktop's portal and then zenity, and having neither looks like Cancel.
fn is_installed() -> bool {
    let is_among = |variable: &str, usual: &str, file: &str| {
        let folders =
            std::env::var_os(variable).filter(|it| !it.is_empty()).unwrap_or(usual.into());
        std::env::split_paths(&folders).any(|folder| folder.join(file).is_file())
    };
    let portal = "dbus-1/services/org.freedesktop.portal.Desktop.service";
    cfg!(any(windows, target_os = "macos"))
        || is_among("PATH", "", "zenity")
        || std::env::var_os("DBUS_SESSION_BUS_ADDRESS").is_some()
            && is_among("XDG_DATA_DIRS", "/usr/local/share:/usr/share", portal)
}
