//! A list to choose from, which typing narrows.

use super::{theme, widgets};
use egui::{
    Button, ComboBox, Key, Modifiers, PopupCloseBehavior, Response, RichText, ScrollArea, TextEdit,
    Ui, vec2,
};
use std::borrow::Cow;

const ROWS: usize = 12;

pub(super) struct Choice<'a, T> {
    pub value: T,
    pub name: Cow<'a, str>,
    /// Its tooltip.
    pub doc: &'a str,
    pub is_current: bool,
}

impl<'a, T> Choice<'a, T> {
    pub(super) fn new(value: T, name: impl Into<Cow<'a, str>>) -> Self {
        Self { value, name: name.into(), doc: "", is_current: false }
    }

    pub(super) fn current_if(self, is_current: bool) -> Self {
        Self { is_current, ..self }
    }
}

#[derive(Clone, Default)]
struct State {
    query: String,
    cursor: usize,
    /// The pass in which it was last shown.
    shown_in: u64,
}

/// Whether each word of `query`, which is in lower case, is somewhere in `text`.
pub(super) fn is_match(query: &str, text: &str) -> bool {
    query.is_empty() || {
        let text = text.to_lowercase();
        query.split_whitespace().all(|word| text.contains(word))
    }
}

/// A box that fills the rest of a row, and opens the list.
pub(super) fn picker<'a, T>(
    ui: &mut Ui,
    label: &Response,
    shown: RichText,
    choices: impl Iterator<Item = Choice<'a, T>>,
) -> (Option<T>, Response) {
    let menu = ComboBox::from_id_salt("picker").width(ui.available_width()).height(f32::INFINITY);
    let menu = menu.truncate().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let menu = menu.selected_text(shown).show_ui(ui, |ui| list(ui, choices));
    (menu.inner.flatten(), menu.response.labelled_by(label.id))
}

/// The list, under a button that opens it.
pub(super) fn menu<'a, T>(
    button: &Response,
    choices: impl Iterator<Item = Choice<'a, T>>,
) -> Option<T> {
    let popup = egui::Popup::menu(button).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    popup.show(|ui| list(ui, choices))?.inner
}

/// The contents of a popup that clicks inside it do not close. A choice does.
pub(super) fn list<'a, T>(ui: &mut Ui, choices: impl Iterator<Item = Choice<'a, T>>) -> Option<T> {
    let (id, pass) = (ui.scope_id().with("search"), ui.ctx().cumulative_pass_nr());
    let known =
        ui.data_mut(|data| data.remove_temp::<State>(id)).filter(|it| it.shown_in + 1 >= pass);
    let (is_new, mut state) = (known.is_none(), known.unwrap_or_default());
    let [is_up, is_down, is_entered] = [Key::ArrowUp, Key::ArrowDown, Key::Enter]
        .map(|key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)));
    ui.set_width(theme::MENU_WIDTH);
    let search = ui.add(
        TextEdit::singleline(&mut state.query)
            .hint_text("Type to search")
            .desired_width(f32::INFINITY),
    );
    search.request_focus();
    ui.add_space(theme::GAP / 2.0);

    let query = state.query.trim().to_lowercase();
    let mut count = 0;
    let mut found: Vec<_> =
        choices.inspect(|_| count += 1).filter(|it| is_match(&query, &it.name)).collect();
    if !query.is_empty() {
        found.sort_by_cached_key(|it| {
            (!it.name.eq_ignore_ascii_case(&query), !it.name.to_lowercase().starts_with(&query))
        });
    }
    state.cursor = match () {
        () if is_new => found.iter().position(|it| it.is_current).unwrap_or(0),
        () if search.changed() => 0,
        () => (state.cursor + usize::from(is_down)).saturating_sub(usize::from(is_up)),
    }
    .min(found.len().saturating_sub(1));
    let mut chosen = Some(state.cursor).filter(|_| is_entered && !found.is_empty());
    // The same height whatever matches, so that it does not jump about.
    let height = count.clamp(1, ROWS) as f32 * theme::ROW;
    let area =
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).auto_shrink(false);
    area.show_rows(ui, theme::ROW, found.len(), |ui, visible| {
        if is_new || is_up || is_down || search.changed() {
            widgets::scroll_to_row(ui, state.cursor, visible.start);
        }
        if found.is_empty() {
            widgets::row(ui, |ui| ui.label(widgets::faint("Nothing has that name.")));
        }
        for index in visible {
            let Choice { name, doc, is_current, .. } = &found[index];
            let text = RichText::new(&**name).color(if *is_current {
                theme::ACCENT
            } else {
                theme::TEXT_STRONG
            });
            let button =
                Button::selectable(index == state.cursor, (text, egui::Atom::grow())).truncate();
            let response = ui.add(button.min_size(vec2(ui.available_width(), theme::ROW)));
            if response.clicked() {
                chosen = Some(index);
            } else if !doc.is_empty() {
                response.on_hover_text(*doc);
            }
        }
    });
    ui.data_mut(|data| data.insert_temp(id, State { shown_in: pass, ..state }));
    chosen.inspect(|_| ui.close()).map(|index| found.swap_remove(index).value)
}
