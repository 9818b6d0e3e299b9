//! Opens a window.

use crate::render::NO_ADAPTER;
use crate::theme;
use anyhow::{Result, anyhow, ensure};

/// Shows an app until its window closes. The error says why there could be no window.
pub fn open_window<'app>(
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
