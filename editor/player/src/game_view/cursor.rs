//! Hides or locks the pointer, as the game asks.

use egui::viewport::CursorGrab;
use egui::{Context, CursorIcon, Rect, Response, ViewportCommand};
use rekindle_model::presentation::Cursor;

#[derive(Default)]
pub(super) struct CursorLock {
    /// The window that has it, while it is held.
    holder: Option<Context>,
}

impl CursorLock {
    /// `cursor` holds only while the view and its window have the focus.
    pub(super) fn follow(&mut self, view: &Response, cursor: Cursor) {
        let context = &view.ctx;
        let has_focus = view.has_focus() && context.input(|input| input.focused);
        let is_locked = has_focus && cursor == Cursor::Locked;
        if is_locked || has_focus && cursor == Cursor::Hidden && view.contains_pointer() {
            context.set_cursor_icon(CursorIcon::None);
        }
        if !is_locked {
            return self.release();
        }
        // Where it is only confined, it could reach the editor's other panels.
        let middle = Rect::from_center_size(view.rect.center(), view.rect.size() / 4.0);
        if context.input(|input| input.pointer.latest_pos()).is_some_and(|at| !middle.contains(at))
            || self.holder.is_none()
        {
            context.send_viewport_cmd(ViewportCommand::CursorPosition(middle.center()));
        }
        if self.holder.replace(context.clone()).is_none() {
            // X11 can only confine it, and macOS can only lock it.
            for grab in [CursorGrab::Confined, CursorGrab::Locked] {
                context.send_viewport_cmd(ViewportCommand::CursorGrab(grab));
            }
        }
    }

    /// Whether each move of the mouse is reported twice, as X11 does to a window that holds the pointer.
    pub(super) fn is_echoing(&self) -> bool {
        let is_wayland = || std::env::var_os("WAYLAND_DISPLAY").is_some_and(|it| !it.is_empty());
        self.holder.is_some() && cfg!(target_os = "linux") && !is_wayland()
    }

    pub(super) fn release(&mut self) {
        if let Some(context) = self.holder.take() {
            context.send_viewport_cmd(ViewportCommand::CursorGrab(CursorGrab::None));
        }
    }
}
