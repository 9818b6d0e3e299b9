//! The messages that behaviours have sent each other in this play.

use super::shell::Shell;
use super::{theme, widgets};
use egui::{Label, Modifiers, RichText, ScrollArea, Sense, Ui, UiBuilder, vec2};
use lucide_icons::Icon;
use rekindle_model::presentation::{Delivered, Recipient};
use rekindle_model::value::Value;
use rekindle_player::client::TrafficLine;
use std::sync::Arc;

/// Each with its share of the width.
const COLUMNS: [(&str, f32); 6] = [
    ("Tick", 0.09),
    ("Topic", 0.18),
    ("From", 0.17),
    ("To", 0.17),
    ("Payload", 0.27),
    ("Receivers", 0.12),
];

#[derive(Default)]
pub(super) struct Messages {
    filter: String,
}

impl Messages {
    pub(super) fn show(&mut self, ui: &mut Ui, shell: &mut Shell<'_>) {
        widgets::toolbar(ui, |ui| {
            if widgets::icon_button(ui, Icon::Eraser, "Clear the messages").clicked() {
                shell.client.mirror().traffic.clear();
            }
            widgets::search_box(ui, &mut self.filter, "Filter by topic, entity or address");
        });
        let mut lines: Vec<Arc<TrafficLine>> =
            shell.client.mirror().traffic.iter().cloned().collect();
        if lines.is_empty() {
            return widgets::hint(ui, "What behaviours send each other during play appears here.");
        }
        let filter = self.filter.to_lowercase();
        lines.retain(|line| {
            filter.is_empty() || line.message.as_ref().is_ok_and(|it| mentions(it, &filter))
        });
        if lines.is_empty() {
            return widgets::hint(ui, "The filter hides every message.");
        }
        widgets::row(ui, |ui| {
            for (mut cell, (title, _)) in cells(ui).into_iter().zip(COLUMNS) {
                cell.add(Label::new(widgets::faint(title).font(theme::strong_font())).truncate());
            }
        });
        let area = ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true);
        area.show_rows(ui, theme::ROW, lines.len(), |ui, visible| {
            visible.for_each(|index| {
                widgets::row(ui, |ui| show_line(ui, shell, index, &lines[index]))
            });
        });
    }
}

fn mentions(message: &Delivered, filter: &str) -> bool {
    let texts =
        [&message.topic, message.sender.as_deref().unwrap_or_default(), name_of(&message.to)];
    texts.iter().any(|text| text.to_lowercase().contains(filter))
}

fn name_of(recipient: &Recipient) -> &str {
    match recipient {
        Recipient::Entity(name) | Recipient::Address(name) => name,
        Recipient::All => "everyone",
    }
}

fn show_line(ui: &mut Ui, shell: &mut Shell<'_>, index: usize, line: &TrafficLine) {
    let tick = widgets::faint(line.frame.to_string());
    let Delivered { topic, sender, to, payload, receivers } = match &line.message {
        Ok(message) => message,
        Err(more) => {
            let [mut first, mut second, ..] = cells(ui);
            first.label(tick);
            second
                .add(Label::new(widgets::faint(format!("and {more} more in this tick"))).extend());
            return;
        }
    };
    let target = if let Recipient::Entity(id) = to { Some(id) } else { None };
    let row = widgets::row_background(ui, &index.to_string(), &format!("Message {topic}"), false);
    let mut clicked = sender.as_ref().or(target).filter(|_| row.clicked());
    let is_empty = *payload == Value::Null || payload.as_list().is_some_and(<[_]>::is_empty);
    let texts = [
        (tick, None),
        (RichText::new(topic).color(theme::TEXT_STRONG), None),
        (sender.as_ref().map_or(widgets::faint("outside"), RichText::new), None),
        (if target.is_some() { name_of(to).into() } else { widgets::faint(name_of(to)) }, target),
        (if is_empty { String::new() } else { payload.brief() }.into(), None),
        (
            RichText::new(receivers.to_string()).color(if *receivers == 0 {
                theme::WARNING
            } else {
                theme::TEXT
            }),
            None,
        ),
    ];
    for (mut cell, (text, entity)) in cells(ui).into_iter().zip(texts) {
        let sense = if entity.is_some() { Sense::click() } else { Sense::hover() };
        if cell.add(Label::new(text).truncate().sense(sense)).clicked() {
            clicked = entity;
        }
    }
    if let Some(entity) = clicked {
        shell.selection.click(Some(entity), Modifiers::NONE);
    }
}

/// Divides a row into the columns.
fn cells(ui: &mut Ui) -> [Ui; COLUMNS.len()] {
    let row = ui.max_rect().shrink2(vec2(theme::GAP, 0.0));
    let mut left = row.min.x;
    COLUMNS.map(|(_, share)| {
        let cell = row.with_min_x(left).with_max_x(left + row.width() * share - theme::GAP / 2.0);
        left += row.width() * share;
        ui.new_child(UiBuilder::new().max_rect(cell))
    })
}
