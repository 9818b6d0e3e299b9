//! The context menu of a field, with the questions to its history.

use crate::ui::action::Action;
use crate::ui::{theme, widgets};
use egui::{Response, Sense, Ui, vec2};
use lucide_icons::Icon;
use rekindle_model::value::{FieldPath, Step, Value};
use rekindle_session::Pin;

/// For the fields of one component.
pub(in crate::ui) struct FieldMenu<'a> {
    pub entity: &'a str,
    pub component: &'a str,
    /// The fields whose changes pause the game.
    pub watched: &'a [Pin],
    pub is_in_play: bool,
    pub chosen: Option<Action>,
}

impl FieldMenu<'_> {
    pub(in crate::ui) fn offer(
        &mut self,
        ui: &Ui,
        label: &Response,
        path: &FieldPath,
        value: &Value,
        is_vector: bool,
    ) {
        let pin = |path: &FieldPath| Pin {
            entity: self.entity.to_owned(),
            component: self.component.to_owned(),
            path: path.clone(),
        };
        let is_watched = !self.watched.is_empty() && self.watched.contains(&pin(path));
        if is_watched {
            ui.painter().circle_filled(
                label.rect.left_center() - vec2(theme::GAP / 2.0, 0.0),
                2.5,
                theme::ERROR,
            );
        }
        label.interact(Sense::click()).context_menu(|ui| {
            let mut item = |icon: Icon, label: &str, action: Action| {
                let is_enabled = self.is_in_play || !matches!(action, Action::Why(_));
                let end =
                    if is_watched && matches!(action, Action::ToggleWatch(_)) { "on" } else { "" };
                if ui
                    .add_enabled(is_enabled, |ui: &mut Ui| {
                        widgets::menu_item(ui, icon, label, end, false)
                    })
                    .clicked()
                {
                    self.chosen = Some(action);
                }
            };
            let axes = ["x", "y", "z", "w"]
                .into_iter()
                .zip(value.as_list().filter(|_| is_vector).unwrap_or_default());
            let parts: Vec<FieldPath> =
                axes.map(|(axis, _)| path.join(Step::Key(axis.into()))).collect();
            item(Icon::History, "Why?", Action::Why(pin(path)));
            parts.iter().for_each(|part| {
                item(Icon::History, &format!("Why {part}?"), Action::Why(pin(part)))
            });
            item(Icon::Pause, "Pause when it changes", Action::ToggleWatch(pin(path)));
            let is_number = matches!(value, Value::Bool(_) | Value::Int(_) | Value::Float(_));
            for path in parts.iter().chain(is_number.then_some(path)) {
                item(Icon::ChartLine, &format!("Plot {path}"), Action::Plot(pin(path)));
            }
        });
    }
}
