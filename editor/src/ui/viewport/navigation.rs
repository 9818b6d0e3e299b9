//! Moves the scene view's camera.

use crate::ui::action::Action;
use crate::ui::shell::Shell;
use crate::ui::sight::Side;
use crate::ui::{theme, widgets};
use egui::{
    Align2, InputState, Key, PointerButton, Rect, Response, Role, Sense, Stroke, Ui, WidgetInfo,
    vec2,
};
use glam::Vec3;
use rekindle_player::picture::to_glam;
use rekindle_player::render::Orbit;

/// From the compass's middle to the ends of its axes, and the radius of those, in points.
const COMPASS_REACH: f32 = 26.0;
const KNOB: f32 = 8.0;
const ZOOM_PER_POINT: f32 = 0.003;
const SHIFT_FACTOR: f32 = 3.0;

#[derive(Default)]
pub(super) struct Navigation {
    /// The logarithm of a factor on the speed of flying.
    haste: f32,
}

impl Navigation {
    pub(super) fn steer(
        &mut self,
        orbit: &mut Orbit,
        ui: &Ui,
        response: &Response,
        is_drag_taken: bool,
    ) {
        let (modifiers, is_right_down, scrolled, pinched) = ui.input(|input| {
            (
                input.modifiers,
                input.pointer.secondary_down(),
                input.smooth_scroll_delta.y * ZOOM_PER_POINT,
                input.zoom_delta(),
            )
        });
        let (drag, height) = (to_glam(response.drag_delta()), response.rect.height().max(1.0));
        let is_right = is_right_down && response.is_pointer_button_down_on();
        let is_alt_drag =
            modifiers.alt && response.dragged_by(PointerButton::Primary) && !is_drag_taken;
        if is_right && !orbit.is_flat {
            self.haste = (self.haste + scrolled).clamp(-3.0, 3.0);
            orbit.look(drag);
            let way = ui.input(|input| self.flight(input, orbit));
            orbit.fly(way);
            widgets::caption(
                ui,
                response.rect,
                "W A S D fly, Q E sink and rise, Shift is faster, the wheel sets the speed",
            );
            return ui.ctx().request_repaint();
        }
        if is_alt_drag && !modifiers.shift && !orbit.is_flat {
            orbit.turn(drag);
        } else if is_right || is_alt_drag || response.dragged_by(PointerButton::Middle) {
            orbit.pan(drag / height);
        }
        let factor = pinched * scrolled.exp();
        if let Some(pointer) = response.hover_pos().filter(|_| factor != 1.0) {
            // Without perspective, what is under the pointer stays there.
            let offset = to_glam(pointer - response.rect.center()) / height
                * f32::from(!orbit.has_perspective());
            orbit.pan(-offset);
            orbit.zoom(factor);
            orbit.pan(offset);
        }
    }

    /// How far the keys take it in this frame. The further out the view is, the faster.
    fn flight(&self, input: &InputState, orbit: &Orbit) -> Vec3 {
        let along = |more, less| f32::from(input.key_down(more)) - f32::from(input.key_down(less));
        let eye = orbit.eye();
        let way = eye.rotation * Vec3::new(along(Key::D, Key::A), 0.0, along(Key::S, Key::W))
            + Vec3::Y * along(Key::E, Key::Q);
        let speed = eye.focus.max(4.0)
            * 0.6
            * self.haste.exp()
            * if input.modifiers.shift { SHIFT_FACTOR } else { 1.0 };
        way.normalize_or_zero() * speed * input.stable_dt.min(0.1)
    }
}

/// The axes, in a corner. A click on one looks along it, and a drag turns the view.
pub(super) fn show_compass(ui: &Ui, shell: &mut Shell<'_>, orbit: &mut Orbit, view: Rect) {
    if orbit.is_flat {
        return;
    }
    let (radius, painter) = (COMPASS_REACH + KNOB + 2.0, ui.painter_at(view));
    let middle = view.right_top() + vec2(-1.0, 1.0) * (radius + theme::GAP);
    let area = |name: &str, at, radius: f32| {
        let rect = Rect::from_center_size(at, egui::Vec2::splat(2.0 * radius));
        let response = ui.interact(rect, ui.scope_id().with(name), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name));
        response.on_hover_text(name)
    };
    let mut drag = area("Drag to turn the view", middle, radius).drag_delta();
    painter.circle_filled(middle, radius, theme::PANEL.gamma_multiply(0.7));
    let mut ends = Side::ALL.map(|side| (side, orbit.eye().rotation.inverse() * side.direction()));
    ends.sort_by(|a, b| a.1.z.total_cmp(&b.1.z));
    for (side, end) in ends {
        let (at, axis) = (middle + vec2(end.x, -end.y) * COMPASS_REACH, side as usize % 3);
        let response = area(Action::ViewFrom(side).entry().label, at, KNOB);
        let color = if response.hovered() { theme::TEXT_STRONG } else { theme::AXES[axis] };
        if side as usize == axis {
            painter.line_segment([middle, at], Stroke::new(2.0, color));
            painter.circle_filled(at, KNOB, color);
            painter.text(
                at,
                Align2::CENTER_CENTER,
                ["X", "Y", "Z"][axis],
                theme::strong_font(),
                theme::BACKDROP,
            );
        } else {
            painter.circle(at, KNOB - 2.0, theme::PANEL, Stroke::new(1.5, color));
        }
        // The one that faces the user leads to the other side.
        let wanted = if end.z > 0.999 { Side::ALL[(side as usize + 3) % 6] } else { side };
        shell.actions.extend(response.clicked().then_some(Action::ViewFrom(wanted)));
        drag += response.drag_delta();
    }
    orbit.turn(to_glam(drag) * 2.0);
}
