//! Opens a window, and another in its place if the graphics device is lost.

use crate::render::NO_ADAPTER;
use crate::{terminal, theme};
use anyhow::{Result, anyhow, bail, ensure};
use eframe::{App, CreationContext, Frame, wgpu};
use egui::{Ui, ViewportCommand};
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

/// A device that is lost so many times in a row, each time within this long, is given up.
const HOPELESS: (u32, Duration) = (3, Duration::from_secs(5));

/// An app that can outlive its window.
pub trait Windowed: App {
    /// Whether its window opens as it was left. A game sizes its own, which the editor must not inherit.
    const IS_REMEMBERED: bool;

    /// Makes again all that it had on the graphics device or in egui's memory.
    fn move_to(&mut self, context: &CreationContext<'_>);
}

/// Shows an app until the user closes its window. The error says why there could be no window.
pub fn open_window<A: Windowed>(
    title: &str,
    create: impl FnOnce(&CreationContext<'_>) -> Result<A>,
) -> Result<()> {
    let is_set = |name: &str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let has_display = !cfg!(target_os = "linux") || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY");
    ensure!(has_display, "there is no display");
    let (mut create, mut app, mut quick_losses) = (Some(create), None::<A>, 0);
    loop {
        let (loss, opened) = (Loss::default(), Instant::now());
        let (slot, create, watched) = (&mut app, create.take(), loss.clone());
        run::<A>(
            title,
            Box::new(move |context| {
                watched.watch(context);
                slot.iter_mut().for_each(|app| app.move_to(context));
                if let Some(create) = create {
                    *slot = Some(create(context)?);
                }
                let app = slot.as_mut().ok_or("the window has nothing to show")?;
                Ok(Box::new(UntilLost { app, loss: watched }))
            }),
        )?;
        let Some(cause) = loss.0.get() else { return Ok(()) };
        quick_losses = if opened.elapsed() < HOPELESS.1 { quick_losses + 1 } else { 0 };
        if quick_losses == HOPELESS.0 {
            bail!("the graphics device is lost again and again ({cause})");
        }
        terminal::say(format_args!(
            "The graphics device was lost ({cause}). Opening the window again."
        ));
    }
}

fn run<A: Windowed>(title: &str, create: eframe::AppCreator<'_>) -> Result<()> {
    let viewport = egui::ViewportBuilder::default()
        .with_title(title)
        .with_inner_size(theme::WINDOW_SIZE)
        .with_min_inner_size(theme::MIN_WINDOW_SIZE);
    let options =
        eframe::NativeOptions { viewport, persist_window: A::IS_REMEMBERED, ..Default::default() };
    let name = if A::IS_REMEMBERED { "rekindle" } else { "rekindle-game" };
    eframe::run_native(name, options, create).map_err(|error| match error {
        eframe::Error::Wgpu(error) => anyhow!("{NO_ADAPTER} ({error})"),
        error => anyhow!("{error}"),
    })
}

/// Why a window's device was lost, once it has been.
#[derive(Clone, Default)]
struct Loss(Arc<OnceLock<String>>);

impl Loss {
    fn watch(&self, context: &CreationContext<'_>) {
        let Some(gpu) = &context.wgpu_render_state else { return };
        let (loss, egui) = (self.clone(), context.egui_ctx.clone());
        gpu.device.set_device_lost_callback(move |reason, message| {
            loss.note(if message.is_empty() { format!("{reason:?}") } else { message });
            egui.request_repaint();
        });
        // By default wgpu panics. Whatever the error, a new device is the way on.
        let loss = self.clone();
        gpu.device
            .on_uncaptured_error(Arc::new(move |error: wgpu::Error| loss.note(error.to_string())));
    }

    fn note(&self, cause: String) {
        self.0.get_or_init(|| cause);
    }

    fn has_happened(&self) -> bool {
        self.0.get().is_some()
    }
}

struct UntilLost<'a, A> {
    app: &'a mut A,
    loss: Loss,
}

impl<A: App> App for UntilLost<'_, A> {
    fn logic(&mut self, context: &egui::Context, frame: &mut Frame) {
        if self.loss.has_happened() {
            context.send_viewport_cmd(ViewportCommand::Close);
        } else {
            self.app.logic(context, frame);
        }
    }

    fn ui(&mut self, ui: &mut Ui, frame: &mut Frame) {
        // wgpu panics at a new buffer on a lost device, and may tell of the loss only when polled.
        let draw = || (!self.loss.has_happened()).then(|| self.app.ui(ui, frame));
        let outcome = panic::catch_unwind(AssertUnwindSafe(draw));
        if let Some(gpu) = frame.wgpu_render_state() {
            let how = if outcome.is_ok() {
                wgpu::PollType::Poll
            } else {
                wgpu::PollType::wait_indefinitely()
            };
            // A failure reaches `loss` by itself.
            let _ = gpu.device.poll(how);
        }
        if let (Err(payload), false) = (outcome, self.loss.has_happened()) {
            panic::resume_unwind(payload);
        }
        if self.loss.has_happened() {
            // egui panics if it has anything to draw on a lost device.
            ui.ctx().graphics_mut(|layers| *layers = Default::default());
            ui.ctx().request_repaint();
        }
    }

    fn save(&mut self, storage: &mut dyn eframe::Storage) {
        self.app.save(storage);
    }
}
