//! The offer, after Stop, to keep what the user changed by hand.

use super::dialog_parts::{Outcome, buttons, heading};
use super::shell::Shell;
use super::{theme, widgets};
use egui::{Context, Label, ScrollArea, TextWrapMode, Ui};
use rekindle_model::edit::PlayEdit;
use rekindle_model::edit::{Change, Edit};
use rekindle_model::view::EntityView;
use rekindle_player::client::Client;
use rekindle_session::command;
use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

/// The share of a row that an old value may take.
const OLD_VALUE_SHARE: f32 = 0.35;

pub(super) struct PlayEdits {
    edits: Arc<[PlayEdit]>,
    ticks: Vec<bool>,
    /// What each edit would replace, once the session has said.
    old_values: Arc<OnceLock<Vec<Option<String>>>>,
}

impl PlayEdits {
    pub(super) fn new(edits: Arc<[PlayEdit]>, client: &Client, context: &Context) -> Self {
        let offer = Self { ticks: vec![true; edits.len()], edits, old_values: Arc::default() };
        let (edits, old_values, context) =
            (Arc::clone(&offer.edits), Arc::clone(&offer.old_values), context.clone());
        let open = client.status().document.name;
        client.send_then(command::GetEntities, move |entities| {
            let by_id: HashMap<_, _> = entities.iter().map(|it| (&it.id, it)).collect();
            let old = |PlayEdit { file, edit }: &PlayEdit| {
                old_value(by_id.get(&edit.entity).filter(|_| *file == open)?, &edit.change)
            };
            old_values.get_or_init(|| edits.iter().map(old).collect());
            context.request_repaint();
        });
        offer
    }

    pub(super) fn show(&mut self, ui: &mut Ui, shell: &Shell<'_>) -> Option<Outcome> {
        let detail = "The scene is back as it was. You changed these by hand.";
        heading(ui, "Keep your changes from play?", detail);
        let area = ScrollArea::vertical().max_height(theme::LIST_HEIGHT);
        area.show_rows(ui, theme::ROW, self.edits.len(), |ui, visible| {
            visible.for_each(|index| widgets::row(ui, |ui| self.show_edit(ui, shell, index)));
        });
        let keep = if self.ticks.iter().all(|&it| it) { "Keep all" } else { "Keep ticked" };
        let is_keeping = buttons(ui, &[keep, "Keep none"])? == 0;
        let kept = (0..self.ticks.len()).filter(|&index| is_keeping && self.ticks[index]);
        shell.client.send(command::KeepPlayEdits { indices: kept.collect() });
        Some(Outcome::Dismissed)
    }

    fn show_edit(&mut self, ui: &mut Ui, shell: &Shell<'_>, index: usize) {
        let PlayEdit { file, edit: Edit { entity, change } } = &self.edits[index];
        let is_here = *file == shell.status.document.name;
        let row = shell.view.snapshot.outline.iter().find(|row| is_here && row.id == *entity);
        let label = format!("{}: {change}", row.map_or(entity, |row| &row.name));
        ui.style_mut().wrap_mode = Some(TextWrapMode::Truncate);
        ui.scope(|ui| {
            ui.set_max_width(ui.available_width() * (1.0 - OLD_VALUE_SHARE));
            ui.checkbox(&mut self.ticks[index], &label).on_hover_text(&label);
        });
        if let Some(old) = self.old_values.get().and_then(|values| values[index].as_ref()) {
            ui.add(Label::new(widgets::faint(format!("was {old}"))));
        } else if !is_here {
            ui.add(Label::new(widgets::faint(format!("saves {file}"))));
        }
    }
}

fn old_value(entity: &EntityView, change: &Change) -> Option<String> {
    match change {
        Change::Set { component, path, .. } | Change::Reset { component, path } => {
            Some(entity.get(component, path).ok()?.brief())
        }
        _ => None,
    }
}
