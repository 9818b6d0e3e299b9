//! The windows. Every panel is drawn afresh each frame from what the session last said.

mod actions;
mod console;
mod dialogs;
mod dropped_files;
mod editor;
mod fields;
mod folder_browser;
mod game;
mod gizmo;
mod hierarchy;
mod inspector;
mod layout;
mod messages;
mod notices;
mod panels;
mod perform;
mod picture;
mod play_edits;
mod player;
mod preferences;
mod preset;
mod problems;
mod project;
mod prompt;
mod selection;
mod shell;
mod theme;
mod timeline;
mod toast;
mod transport;
mod viewport;
mod widgets;
mod wireframes;

pub use editor::Editor;
pub(crate) use game::screenshot;
pub(crate) use player::play_in_window;

use crate::render::NO_ADAPTER;
use anyhow::{Result, anyhow, ensure};

/// Shows an app until its window closes. The error says why there could be no window.
pub(crate) fn open_window<'app>(
    title: &str,
    create: impl FnOnce(&eframe::CreationContext<'_>) -> Result<Box<dyn eframe::App + 'app>> + 'app,
) -> Result<()> {
    let is_set = |name: &str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let has_display = !cfg!(target_os = "linux") || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY");
    ensure!(has_display, "there is no display");
    let viewport = egui::ViewportBuilder::default()
        .with_title(title)
        .with_inner_size(theme::WINDOW_SIZE)
        .with_min_inner_size(theme::MIN_WINDOW_SIZE);
    let options = eframe::NativeOptions { viewport, ..Default::default() };
    eframe::run_native("rekindle", options, Box::new(|context| Ok(create(context)?))).map_err(
        |error| match error {
            eframe::Error::Wgpu(error) => anyhow!("{NO_ADAPTER} ({error})"),
            error => anyhow!("{error}"),
        },
    )
}
