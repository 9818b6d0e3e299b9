//! The track to scrub along.

use crate::ui::shell::Shell;
use crate::ui::theme;
use egui::{
    Align2, Color32, Rangef, Rect, Response, Role, Sense, Stroke, TextStyle, Ui, WidgetInfo, pos2,
    vec2,
};
use rekindle_session::{Mark, MarkKind, Span, command};

/// A short play fills only a part of the track, so that it does not race at first.
const MIN_SECONDS: f64 = 5.0;
const MIN_LABEL_GAP: f32 = 70.0;
const MARK_REACH: f32 = 4.0;

/// Which tick is where.
struct Scale<'a> {
    span: &'a Span,
    across: Rangef,
    ticks: f64,
}

impl Scale<'_> {
    fn x_of(&self, frame: u64) -> f32 {
        self.across.min
            + (frame.saturating_sub(self.span.first) as f64 / self.ticks) as f32
                * self.across.span()
    }

    fn frame_at(&self, x: f32) -> u64 {
        let ticks = f64::from((x - self.across.min) / self.across.span()) * self.ticks;
        (self.span.first + ticks.round() as u64).min(self.span.last)
    }
}

pub(super) fn show(ui: &mut Ui, shell: &Shell<'_>, marks: &[Mark]) {
    let (span, frame) = (&shell.status.span, shell.status.frame);
    let (rect, response) = ui
        .allocate_exact_size(vec2(ui.available_width(), theme::ROW + 4.0), Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::labeled(Role::Slider, true, "Timeline"));
    let ticks = ((span.last - span.first) as f64).max(MIN_SECONDS * span.tick_rate);
    let scale = Scale { span, across: rect.x_range().shrink(theme::GAP / 2.0), ticks };
    let marked = steer(ui, shell, &response, &scale);

    let painter = ui.painter_at(rect);
    let stretch = |from: u64, to: u64| {
        Rect::from_x_y_ranges(scale.x_of(from)..=scale.x_of(to), rect.y_range())
    };
    painter.rect_filled(rect, theme::RADIUS, theme::PANEL);
    painter.rect_filled(stretch(span.first, span.last), 0, theme::WELL);
    painter.rect_filled(stretch(span.first, frame), 0, theme::ACCENT_DIM);
    if let Some((from, to)) = marked.or(span.looped) {
        painter.rect(
            stretch(from, to),
            0,
            theme::LOOP.gamma_multiply(0.2),
            Stroke::new(1.0, theme::LOOP),
            egui::StrokeKind::Inside,
        );
    }
    show_ruler(ui, rect, &scale);
    for mark in marks {
        let height = if mark.kind == MarkKind::Log { 4.0 } else { 10.0 };
        painter.vline(
            scale.x_of(mark.frame),
            rect.max.y - height..=rect.max.y,
            Stroke::new(2.0, color_of(mark.kind)),
        );
    }
    painter.vline(scale.x_of(frame), rect.y_range(), Stroke::new(2.0, theme::ACCENT));

    if let Some(pointer) = response.hover_pos().filter(|_| !response.dragged()) {
        let is_near = |mark: &&Mark| (scale.x_of(mark.frame) - pointer.x).abs() <= MARK_REACH;
        response.on_hover_ui_at_pointer(|ui| {
            ui.label(format!(
                "Tick {}. Drag to rewind; Shift+drag to loop.",
                scale.frame_at(pointer.x)
            ));
            for mark in marks.iter().rev().filter(is_near).take(8) {
                ui.colored_label(
                    color_of(mark.kind),
                    format!("{:?} at {}: {}", mark.kind, mark.frame, mark.text),
                );
            }
        });
    }
}

/// Returns the ticks that are being marked for a loop.
fn steer(ui: &Ui, shell: &Shell<'_>, response: &Response, scale: &Scale<'_>) -> Option<(u64, u64)> {
    let (id, frame) = (response.id, scale.frame_at(response.interact_pointer_pos()?.x));
    let (is_shifted, origin) =
        ui.input(|input| (input.modifiers.shift, input.pointer.press_origin()));
    if let Some(origin) = origin.filter(|_| is_shifted && response.drag_started()) {
        ui.data_mut(|data| data.insert_temp(id, scale.frame_at(origin.x)));
    }
    if let Some(anchor) = ui.data(|data| data.get_temp::<u64>(id)) {
        let range = (anchor.min(frame), anchor.max(frame));
        if response.drag_stopped() {
            ui.data_mut(|data| data.remove::<u64>(id));
            shell.client.send(command::Loop::over(Some(range)));
        }
        return Some(range);
    }
    // A seek may stop short of its tick, and must not then be asked for in every frame.
    let has_moved = ui.input(|input| input.pointer.any_pressed() || input.pointer.delta().x != 0.0);
    if has_moved && !is_shifted {
        shell.client.send(command::Scrub { frame });
    }
    None
}

fn show_ruler(ui: &Ui, rect: Rect, scale: &Scale<'_>) {
    let rate = scale.span.tick_rate;
    let points_per_second = f64::from(scale.across.span()) * rate / scale.ticks;
    let is_roomy = |seconds: &u64| *seconds as f64 * points_per_second >= f64::from(MIN_LABEL_GAP);
    let Some(step) = [1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600].into_iter().find(is_roomy)
    else {
        return;
    };
    let (first, last) =
        (scale.span.first as f64 / rate, (scale.span.first as f64 + scale.ticks) / rate);
    for second in
        ((first.ceil() as u64).next_multiple_of(step)..=last as u64).step_by(step as usize)
    {
        let (x, painter) = (scale.x_of((second as f64 * rate).round() as u64), ui.painter_at(rect));
        painter.vline(x, rect.min.y..=rect.min.y + 5.0, Stroke::new(1.0, theme::TEXT_FAINT));
        let (text, font) =
            (format!("{}:{:02}", second / 60, second % 60), TextStyle::Small.resolve(ui.style()));
        painter.text(pos2(x + 4.0, rect.min.y + 2.0), Align2::LEFT_TOP, text, font, theme::TEXT);
    }
}

fn color_of(kind: MarkKind) -> Color32 {
    match kind {
        MarkKind::Log => theme::TEXT_FAINT,
        MarkKind::Edit => theme::WARNING,
        MarkKind::Reload => theme::GOOD,
        MarkKind::Fault => theme::ERROR,
    }
}
