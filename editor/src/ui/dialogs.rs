//! The modal dialogs: each asks one thing.

use super::action::Action;
use super::delete_files::DeleteFiles;
use super::dialog_parts::{Outcome, Question, buttons, heading};
use super::folder_browser::FolderBrowser;
use super::menus::TABLE;
use super::play_edits::PlayEdits;
use super::shell::Shell;
use super::system_dialog::SystemDialog;
use super::{theme, widgets};
use crate::files::{is_prefab, is_scene};
use egui::{Id, Key, Modal, Modifiers, TextEdit, Ui};
use lucide_icons::Icon;
use rekindle_session::command;

const PALETTE_ROWS: usize = 12;

pub(super) enum Dialog {
    Text {
        question: Question,
        text: String,
        is_new: bool,
    },
    Palette {
        query: String,
        row: usize,
        is_new: bool,
    },
    /// Asks about unsaved edits before `Action` leaves them behind.
    Unsaved(Action),
    Folder(FolderBrowser),
    System(SystemDialog),
    DeleteFiles(DeleteFiles),
    PlayEdits(PlayEdits),
}

impl Dialog {
    pub(super) fn ask(question: Question) -> Self {
        Self::Text { question, text: String::new(), is_new: true }
    }

    pub(super) fn palette(query: &str) -> Self {
        Self::Palette { query: query.to_owned(), row: 0, is_new: true }
    }

    pub(super) fn show(&mut self, ui: &Ui, shell: &mut Shell<'_>) -> Option<Outcome> {
        let frame = egui::Frame::popup(ui.style()).inner_margin(theme::GAP * 2.0);
        let modal = Modal::new(Id::unique("dialog")).frame(frame).show(ui.ctx(), |ui| {
            ui.set_width(theme::DIALOG_WIDTH);
            ui.visuals_mut().extreme_bg_color = theme::BACKDROP;
            match self {
                Self::Text { question, text, is_new } => {
                    ask_text(ui, question, text, std::mem::take(is_new))
                }
                Self::Palette { query, row, is_new } => {
                    palette(ui, shell, query, row, std::mem::take(is_new))
                }
                Self::Unsaved(action) => ask_about_unsaved(ui, shell, action),
                Self::Folder(browser) => browser.show(ui),
                Self::System(dialog) => dialog.show(ui),
                Self::DeleteFiles(files) => files.show(ui, shell),
                Self::PlayEdits(edits) => edits.show(ui, shell),
            }
        });
        // A stray click must not throw the edits from play away.
        let is_dismissed = modal.should_close() && !matches!(self, Self::PlayEdits(_));
        modal.inner.or(is_dismissed.then_some(Outcome::Dismissed))
    }
}

fn ask_text(ui: &mut Ui, question: &Question, text: &mut String, is_new: bool) -> Option<Outcome> {
    let (title, detail, verb) = match question {
        Question::NewScene => ("New scene", "Its name, under scenes/", "Make scene"),
        Question::Condition => (
            "Find the first tick at which this holds",
            "Lua, such as find(\"Player\").position.y < 0",
            "Find the tick",
        ),
        Question::SaveAs => ("Save as", "The new name, under scenes/", "Save scene"),
        Question::Recording => (
            "Save the play up to this tick as a test",
            "Its name, under recordings/",
            "Save recording",
        ),
        Question::NewFolder(parent) => {
            ("New folder", &*format!("Its name, under {parent}/"), "Make folder")
        }
        Question::NewBehaviour => {
            ("New behaviour", "Its name, such as EnemySpawner", "Make behaviour")
        }
    };
    heading(ui, title, detail);
    let is_entered = widgets::focused_text(
        ui,
        TextEdit::singleline(text).hint_text(if matches!(question, Question::Condition) {
            "Condition"
        } else {
            "Name"
        }),
        is_new,
    )
    .lost_focus()
        && ui.input(|input| input.key_pressed(Key::Enter));
    match buttons(ui, &[verb, "Cancel"]).or(is_entered.then_some(0))? {
        0 if !text.trim().is_empty() => {
            Some(Outcome::Answered(question.clone(), text.trim().to_owned()))
        }
        _ => Some(Outcome::Dismissed),
    }
}

fn palette(
    ui: &mut Ui,
    shell: &mut Shell<'_>,
    query: &mut String,
    row: &mut usize,
    is_new: bool,
) -> Option<Outcome> {
    let pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
    let (is_up, is_down, is_entered) =
        (pressed(Key::ArrowUp), pressed(Key::ArrowDown), pressed(Key::Enter));
    widgets::focused_text(ui, TextEdit::singleline(query).hint_text("Type a command"), is_new)
        .request_focus();
    ui.add_space(theme::GAP);

    let listed =
        TABLE.iter().filter(|it| it.action.is_enabled(shell) && it.action != Action::Palette);
    let listed = listed.map(|it| (it.icon, it.label.to_owned(), it.shortcut, it.action.clone()));
    let scenes = shell
        .status
        .files
        .iter()
        .filter(|it| is_scene(it) || is_prefab(it))
        .map(|it| (Icon::File, format!("Open {it}"), None, Action::OpenScene(it.into())));
    let query = query.to_lowercase();
    let is_match =
        |label: &str| query.split_whitespace().all(|word| label.to_lowercase().contains(word));
    let matches: Vec<_> =
        listed.chain(scenes).filter(|it| is_match(&it.1)).take(PALETTE_ROWS).collect();
    *row = (*row + usize::from(is_down))
        .saturating_sub(usize::from(is_up))
        .min(matches.len().saturating_sub(1));
    // The same height whatever matches, so that the box does not jump about.
    ui.set_min_height(PALETTE_ROWS as f32 * theme::ROW);
    if matches.is_empty() {
        ui.label(widgets::faint("Nothing that can be done now has that name."));
    }
    let mut outcome = None;
    for (index, (icon, label, shortcut, action)) in matches.into_iter().enumerate() {
        let keys = shortcut.map(|keys| ui.ctx().format_shortcut(&keys)).unwrap_or_default();
        if widgets::menu_item(ui, icon, &label, &keys, index == *row).clicked()
            || is_entered && index == *row
        {
            shell.actions.push(action);
            outcome = Some(Outcome::Dismissed);
        }
    }
    outcome
}

fn ask_about_unsaved(ui: &mut Ui, shell: &Shell<'_>, action: &Action) -> Option<Outcome> {
    heading(
        ui,
        "Save this scene before leaving it?",
        &format!("{} has unsaved edits.", shell.status.document.name),
    );
    match buttons(ui, &["Save and close", "Discard and close", "Cancel"])? {
        0 => shell.client.send(command::Save { overwrite: false }),
        1 => shell.client.send(command::RevertScene),
        _ => return Some(Outcome::Dismissed),
    }
    Some(Outcome::WhenClean(action.clone()))
}
