//! The bands above the panels, for what the user must know or decide.

use super::action::Action;
use super::shell::Shell;
use super::{theme, widgets};
use crate::files::is_prefab;
use egui::{Color32, Label, RichText, Ui};
use lucide_icons::Icon;
use rekindle_model::edit::{Change, Edit};
use rekindle_session::AnyCommand;
use rekindle_session::Fault;
use rekindle_session::Move;
use rekindle_session::command;

/// `ignored` are the moved files that the user does not want to hear of again.
pub(super) fn show(ui: &mut Ui, shell: &mut Shell<'_>, ignored: &mut Vec<Move>) {
    let (client, document) = (shell.client, &shell.status.document);
    let mut chosen =
        shell.status.fault.as_ref().map(|fault| show_fault(ui, shell, fault)).unwrap_or_default();
    if let Some(problem) = &document.problem {
        notice::<()>(
            ui,
            theme::ERROR,
            "The scene file cannot be read",
            problem.summary(),
            Vec::new(),
            |_| {},
        );
    } else if document.has_conflict {
        let choices = vec![
            ("Keep mine", vec![command::Save { overwrite: true }.into()]),
            ("Take the file's", vec![command::RevertScene.into()]),
        ];
        let detail = format!("Something else wrote {}, and you have unsaved edits.", document.name);
        chosen.extend(notice(
            ui,
            theme::WARNING,
            "The scene has changed on disk",
            &detail,
            choices,
            |_| {},
        ));
    }
    if document.can_recover {
        let choices = vec![
            ("Recover", vec![command::Recover.into()]),
            ("Discard", vec![command::DiscardRecovery.into()]),
        ];
        let detail = format!("The editor last closed with unsaved edits to {}.", document.name);
        chosen.extend(notice(
            ui,
            theme::WARNING,
            "Unsaved edits were kept",
            &detail,
            choices,
            |_| {},
        ));
    }
    chosen.extend(show_moved(ui, shell, ignored));
    chosen.into_iter().for_each(|command| client.send(command));
    if is_prefab(&document.name) {
        show_open_prefab(ui, shell);
    }
}

fn show_moved(ui: &mut Ui, shell: &Shell<'_>, ignored: &mut Vec<Move>) -> Vec<AnyCommand> {
    let all = &shell.status.moved_files;
    let Some(Move { from, to }) = all.first().filter(|_| !shell.is_in_play() && **all != **ignored)
    else {
        return Vec::new();
    };
    let (title, detail) = match all.len() - 1 {
        0 => ("A file has moved", format!("{from} seems to be {to} now.")),
        more => {
            ("Files have moved", format!("{from} seems to be {to} now, and so with {more} more."))
        }
    };
    let choices = vec![("Mend the references", vec![true]), ("Ignore", vec![false])];
    match notice(ui, theme::WARNING, title, &detail, choices, |_| {})[..] {
        [true] => return vec![command::MendReferences { moves: Some(all.to_vec()) }.into()],
        [false] => *ignored = all.to_vec(),
        _ => {}
    }
    Vec::new()
}

fn show_open_prefab(ui: &mut Ui, shell: &mut Shell<'_>) {
    theme::band(theme::ACCENT_DIM).inner_margin(egui::vec2(theme::GAP, theme::GAP / 2.0)).show(
        ui,
        |ui| {
            widgets::row(ui, |ui| {
                if ui.button(Action::LeavePrefab.entry().label).clicked() {
                    shell.actions.push(Action::LeavePrefab);
                }
                ui.add_space(theme::GAP);
                widgets::icon(ui, Icon::Package, theme::ACCENT);
                ui.label(widgets::strong(format!("Editing {}", shell.status.document.name)));
                ui.add_space(theme::GAP);
                ui.add(Label::new("Saving changes every instance of this prefab.").truncate());
            });
        },
    );
}

fn show_fault(ui: &mut Ui, shell: &mut Shell<'_>, fault: &Fault) -> Vec<AnyCommand> {
    let mut choices = vec![("Retry", vec![command::Resume.into()])];
    if let (Some(entity), Some(behaviour)) = (fault.entity.clone(), fault.behaviour.clone()) {
        let disable = Edit { entity, change: Change::Enable { behaviour, enabled: false } }.into();
        choices.push(("Disable script", vec![disable, command::Resume.into()]));
    }
    notice(
        ui,
        theme::ERROR,
        "Paused at a fault. Save a fix to go on.",
        &fault.to_string(),
        choices,
        |ui| {
            if let (Some(file), Some(line), Some(source)) = (&fault.file, fault.line, &fault.source)
            {
                let text = RichText::new(format!("{line} | {source}"))
                    .monospace()
                    .color(theme::TEXT_STRONG);
                let code = widgets::row(ui, |ui| {
                    ui.add(Label::new(text).truncate().sense(egui::Sense::click()))
                });
                if code
                    .on_hover_cursor(egui::CursorIcon::PointingHand)
                    .on_hover_text(format!("Open {file}"))
                    .clicked()
                {
                    shell.actions.push(Action::OpenSource(file.clone(), line));
                }
            }
        },
    )
}

/// Returns what goes with the choice that was clicked.
fn notice<T>(
    ui: &mut Ui,
    color: Color32,
    title: &str,
    detail: &str,
    choices: Vec<(&str, Vec<T>)>,
    more: impl FnOnce(&mut Ui),
) -> Vec<T> {
    let mut chosen = Vec::new();
    theme::band(theme::PANEL.lerp_to_gamma(color, 0.14)).inner_margin(theme::GAP).show(ui, |ui| {
        widgets::row(ui, |ui| {
            widgets::icon(ui, Icon::TriangleAlert, color);
            ui.label(widgets::strong(title));
            widgets::at_right(ui, |ui| {
                for (label, commands) in choices.into_iter().rev() {
                    if ui.button(label).clicked() {
                        chosen = commands;
                    }
                }
            });
        });
        ui.add(Label::new(detail.chars().take(400).collect::<String>()).wrap().selectable(true));
        more(ui);
    });
    chosen
}
