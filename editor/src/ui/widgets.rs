//! The few pieces that all panels are made of.

use super::theme;
use egui::text::CCursorRange;
use egui::{Align, Align2, Color32, Label, Layout, Response, RichText, Sense, Ui, UiBuilder};
use egui::{Event, Galley, Key, Modifiers, Role, TextEdit, WidgetInfo, vec2};
use lucide_icons::Icon;

pub(super) fn icon(ui: &mut Ui, icon: Icon, color: Color32) {
    let (rect, _) = ui.allocate_exact_size(vec2(16.0, theme::ROW - 4.0), Sense::hover());
    paint_icon(ui, rect.center(), icon, color);
}

/// `label` names it for screen readers; the caller adds a tooltip.
pub(super) fn icon_toggle(
    ui: &mut Ui,
    icon: Icon,
    label: &str,
    size: f32,
    is_on: bool,
) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(size, size), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, ui.is_enabled(), label));
    let is_lit = response.hovered() || response.has_focus();
    let (fill, color) = match (is_on, is_lit) {
        (true, _) => (theme::ACCENT, theme::BACKDROP),
        (false, true) => (theme::HOVER, theme::TEXT_STRONG),
        (false, false) => (Color32::TRANSPARENT, theme::TEXT),
    };
    ui.painter().rect_filled(rect, theme::RADIUS, fill);
    paint_icon(ui, rect.center(), icon, color);
    response
}

pub(super) fn icon_button(ui: &mut Ui, icon: Icon, label: &str) -> Response {
    icon_toggle(ui, icon, label, theme::ROW - 4.0, false).on_hover_text(label)
}

/// One of a row of filters: filled and in `color` while it is on, and greyed while it is off.
pub(super) fn filter_toggle(
    ui: &mut Ui,
    icon: Icon,
    color: Color32,
    label: &str,
    is_on: &mut bool,
) {
    let size = vec2(theme::ROW + 2.0, theme::ROW - 4.0);
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    *is_on ^= response.clicked();
    response.widget_info(|| WidgetInfo::selected(Role::CheckBox, true, *is_on, label));
    let (fill, color) = match (*is_on, response.hovered() || response.has_focus()) {
        (true, _) => (theme::PANEL.lerp_to_gamma(color, 0.25), color),
        (false, true) => (theme::HEADER, theme::TEXT_FAINT),
        (false, false) => (Color32::TRANSPARENT, theme::TEXT_FAINT.gamma_multiply(0.5)),
    };
    ui.painter().rect_filled(rect, theme::RADIUS, fill);
    paint_icon(ui, rect.center(), icon, color);
    response.on_hover_text(format!("{label} are {}", if *is_on { "shown" } else { "hidden" }));
}

pub(super) fn strong(text: impl Into<String>) -> RichText {
    RichText::new(text).font(theme::strong_font()).color(theme::TEXT_STRONG)
}

pub(super) fn faint(text: impl Into<String>) -> RichText {
    RichText::new(text).color(theme::TEXT_FAINT)
}

/// One row, as wide as the panel, with its contents centred vertically.
pub(super) fn row<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    // Space is taken first, so that long contents cannot widen the panel.
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), theme::ROW));
    let layout = Layout::left_to_right(Align::Center);
    contents(&mut ui.new_child(UiBuilder::new().max_rect(rect).layout(layout)))
}

pub(super) fn at_right<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    ui.with_layout(Layout::right_to_left(Align::Center), contents).inner
}

/// The lighter band at the top of a panel or section.
pub(super) fn header(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    theme::band(theme::HEADER).show(ui, |ui| row(ui, contents));
}

/// The two-column row. `editor` gets the label, to name its widgets after.
pub(super) fn property(
    ui: &mut Ui,
    depth: usize,
    label: RichText,
    editor: impl FnOnce(&mut Ui, &Response),
) -> Response {
    row(ui, |ui| {
        let (_, mut rect) =
            ui.allocate_space(vec2(ui.available_width() * theme::LABEL_SHARE, theme::ROW));
        rect.min.x = (rect.min.x + depth as f32 * theme::INDENT).min(rect.max.x - theme::ROW);
        let label = ui.new_child(UiBuilder::new().max_rect(rect)).add(Label::new(label).truncate());
        editor(ui, &label);
        label
    })
}

/// Divides the rest of a row into room for an editor, and room for an icon button at its end.
pub(super) fn split_off_button(ui: &mut Ui) -> [Ui; 2] {
    let rect = ui.available_rect_before_wrap();
    let (editor, end) = rect.split_left_right_at_x(rect.max.x - theme::ROW + 2.0);
    [editor, end.with_min_x(end.min.x + 2.0)]
        .map(|rect| ui.new_child(UiBuilder::new().max_rect(rect)))
}

/// What an empty panel says to do next.
pub(super) fn hint(ui: &mut Ui, text: &str) {
    ui.add_space(theme::GAP);
    theme::band(Color32::TRANSPARENT).show(ui, |ui| ui.add(Label::new(faint(text)).wrap()));
}

/// A remark over the bottom of a picture.
pub(super) fn caption(ui: &Ui, picture: egui::Rect, text: &str) {
    let font = egui::TextStyle::Body.resolve(ui.style());
    let galley = ui.painter().layout_no_wrap(text.to_owned(), font, theme::TEXT);
    let bottom = picture.center_bottom() - vec2(0.0, 1.5 * theme::GAP);
    let rect = Align2::CENTER_BOTTOM.anchor_size(bottom, galley.size());
    ui.painter().rect_filled(
        rect.expand2(vec2(theme::GAP, theme::GAP / 2.0)),
        theme::RADIUS,
        theme::PANEL,
    );
    ui.painter().galley(rect.min, galley, theme::TEXT);
}

/// `max_speed` as "Max speed".
pub(super) fn sentence_case(name: &str) -> String {
    let spaced = name.trim_matches('_').replace('_', " ");
    let mut letters = spaced.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

pub(super) fn at_left<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    ui.with_layout(Layout::left_to_right(Align::Center), contents).inner
}

/// The row at the top of a panel, filled from the right.
pub(super) fn toolbar(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    theme::band(Color32::TRANSPARENT).show(ui, |ui| row(ui, |ui| at_right(ui, contents)));
}

pub(super) fn search_box(ui: &mut Ui, text: &mut String, hint: &str) -> Response {
    ui.add(TextEdit::singleline(text).hint_text(hint).desired_width(ui.available_width()))
}

/// A text box that takes the focus, with all its text selected, when it `is_new`.
pub(super) fn focused_text(ui: &mut Ui, text_box: TextEdit<'_>, is_new: bool) -> Response {
    text_selecting(ui, text_box, is_new.then_some(CCursorRange::select_all))
}

/// A text box that takes the focus when it is given something to `select`.
pub(super) fn text_selecting(
    ui: &mut Ui,
    text_box: TextEdit<'_>,
    select: Option<fn(&Galley) -> CCursorRange>,
) -> Response {
    let mut output = text_box.desired_width(f32::INFINITY).show(ui);
    let response = output.response.response;
    if let Some(select) = select {
        output.state.cursor.set_char_range(Some(select(&output.galley)));
        output.state.store(ui.ctx(), response.id);
        response.request_focus();
        ui.ctx().request_repaint();
    }
    response
}

/// Makes a whole [`row`] something to click, drag and drop on.
pub(super) fn row_background(ui: &Ui, id: &str, label: &str, is_selected: bool) -> Response {
    let response = ui.interact(ui.max_rect(), ui.scope_id().with(id), Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_selected, label));
    if is_selected || response.contains_pointer() || response.dragged() {
        ui.painter().rect_filled(
            response.rect,
            0,
            if is_selected { theme::ACCENT_DIM } else { theme::HEADER },
        );
    }
    response
}

/// Brings a row of a list into sight, from within the list, whose first row in sight is `first`.
pub(super) fn scroll_to_row(ui: &Ui, position: usize, first: usize) {
    let top = ui.cursor().min.y + (position as f32 - first as f32) * theme::ROW;
    scroll_to(ui, top, theme::ROW);
}

pub(super) fn scroll_to(ui: &Ui, top: f32, height: f32) {
    let rect = ui.max_rect().with_min_y(top).with_max_y(top + height);
    ui.scroll_to_rect_animation(rect, None, egui::style::ScrollAnimation::none());
}

/// From within a list: scrolls it while something is dragged near its top or its bottom.
pub(super) fn scroll_under_drag(ui: &Ui) {
    let (rect, pointer) = (ui.clip_rect(), ui.input(|input| input.pointer.hover_pos()));
    let is_dragging = egui::DragAndDrop::has_any_payload(ui.ctx());
    let Some(pointer) = pointer.filter(|it| is_dragging && rect.contains(*it)) else { return };
    let nearness = |edge: f32| (1.0 - (pointer.y - edge).abs() / (theme::ROW / 2.0)).max(0.0);
    let speed = (nearness(rect.min.y) - nearness(rect.max.y)) * 25.0 * theme::ROW;
    if speed != 0.0 {
        let by = vec2(0.0, speed * ui.input(|input| input.stable_dt).min(0.05));
        ui.scroll_with_delta_animation(by, egui::style::ScrollAnimation::none());
        ui.ctx().request_repaint();
    }
}

/// The arrow of something that folds. Returns whether it was clicked.
pub(super) fn fold_arrow(ui: &mut Ui, name: &str, is_open: bool) -> bool {
    let (arrow, verb) =
        if is_open { (Icon::ChevronDown, "Collapse") } else { (Icon::ChevronRight, "Expand") };
    icon_toggle(ui, arrow, &format!("{verb} {name}"), 16.0, false).clicked()
}

/// A box in the place of a name. `draft` is absent in its first frame. Once it is left, gives the
/// new name, if there is one.
pub(super) fn rename_box(
    ui: &mut Ui,
    draft: &mut Option<String>,
    old: &str,
) -> Option<Option<String>> {
    let is_new = draft.is_none();
    let name = draft.get_or_insert_with(|| old.to_owned());
    let response = focused_text(ui, TextEdit::singleline(name).hint_text("Name"), is_new);
    let is_wanted =
        |it: &&str| !it.is_empty() && *it != old && !ui.input(|it| it.key_pressed(Key::Escape));
    response.lost_focus().then(|| Some(name.trim()).filter(is_wanted).map(str::to_owned))
}

/// The arrow keys that were pressed in this frame, unless a text box, a menu or the game has the keys.
pub(super) fn arrow_keys(ui: &Ui) -> Vec<(Key, Modifiers)> {
    let is_taken =
        ui.memory(|memory| memory.focused().is_some() || memory.top_modal_layer().is_some());
    let arrow = |event: &Event| match *event {
        Event::Key {
            key:
                key @ (Key::ArrowUp
                | Key::ArrowDown
                | Key::ArrowLeft
                | Key::ArrowRight
                | Key::Home
                | Key::End),
            pressed: true,
            modifiers,
            ..
        } => Some((key, modifiers)),
        _ => None,
    };
    if is_taken || egui::Popup::is_any_open(ui.ctx()) {
        return Vec::new();
    }
    let keys: Vec<_> = ui.input(|input| input.events.iter().filter_map(arrow).collect());
    if !keys.is_empty() {
        // Else egui would move the focus by them.
        ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
    }
    keys
}

/// Shows that what is being dragged can be dropped here.
pub(super) fn drop_target(ui: &Ui, response: &Response) {
    if response.contains_pointer() && egui::DragAndDrop::has_any_payload(ui.ctx()) {
        outline(ui, response.rect, theme::ACCENT);
    }
}

pub(super) fn outline(ui: &Ui, rect: egui::Rect, color: Color32) {
    ui.painter().rect_stroke(rect, 0, egui::Stroke::new(1.5, color), egui::StrokeKind::Inside);
}

/// A line of a menu or of the palette, with a shortcut or a remark at its `end`.
pub(super) fn menu_item(
    ui: &mut Ui,
    icon: Icon,
    label: &str,
    end: &str,
    is_current: bool,
) -> Response {
    let width = theme::MENU_WIDTH.max(ui.min_rect().width());
    let (rect, response) = ui.allocate_exact_size(vec2(width, theme::ROW), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::MenuItem, ui.is_enabled(), label));
    let (painter, inner) = (ui.painter(), rect.shrink2(vec2(theme::GAP / 2.0, 0.0)));
    if is_current || response.hovered() || response.has_focus() {
        painter.rect_filled(
            rect,
            theme::RADIUS,
            if is_current { theme::ACCENT_DIM } else { theme::HOVER },
        );
    }
    let font = egui::TextStyle::Body.resolve(ui.style());
    painter.text(
        inner.left_center(),
        Align2::LEFT_CENTER,
        icon.unicode(),
        theme::icon_font(),
        theme::TEXT_FAINT,
    );
    let start = inner.left_center() + vec2(theme::ROW, 0.0);
    painter.text(start, Align2::LEFT_CENTER, label, font.clone(), theme::TEXT_STRONG);
    painter.text(inner.right_center(), Align2::RIGHT_CENTER, end, font, theme::TEXT_FAINT);
    response
}

/// A line of a menu that opens another menu beside it.
pub(super) fn submenu(ui: &mut Ui, icon: Icon, label: &str, contents: impl FnOnce(&mut Ui)) {
    let response = menu_item(ui, icon, label, "", false);
    let end = response.rect.right_center() - vec2(theme::GAP, 0.0);
    paint_icon(ui, end, Icon::ChevronRight, theme::TEXT_FAINT);
    egui::containers::menu::SubMenu::new().show(ui, &response, contents);
}

pub(super) fn paint_icon(ui: &Ui, at: egui::Pos2, icon: Icon, color: Color32) {
    ui.painter().text(at, Align2::CENTER_CENTER, icon.unicode(), theme::icon_font(), color);
}
