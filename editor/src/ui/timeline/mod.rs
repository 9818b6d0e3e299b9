//! The bar along the bottom: the history of a play, and the ways to go on from any tick of it.

pub(super) mod plots;
pub(super) mod profile;
mod strip;
pub(super) mod trails;

use super::action::Action;
use super::shell::Shell;
use super::{theme, widgets};
use egui::{Align, Label, Layout, RichText, Ui};
use lucide_icons::Icon;
use rekindle_session::{Span, Timeline};

pub(super) fn show(ui: &mut Ui, shell: &mut Shell<'_>) {
    let (span, timeline) = (&shell.status.span, shell.client.mirror().timeline.clone());
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        if shell.is_in_play() {
            Action::Record.button(ui, shell, false);
            Action::FindTick.button(ui, shell, false);
        } else {
            recordings_menu(ui, shell);
        }
        Action::ToggleLoop.button(ui, shell, span.looped.is_some());
        Action::TakeOver.text_button(ui, shell, false);
        Action::Replay.text_button(ui, shell, span.is_replaying);
        ui.add_space(theme::GAP);
        widgets::at_left(ui, |ui| {
            [Action::StepBack, Action::StepOn]
                .into_iter()
                .for_each(|it| it.button(ui, shell, false));
            ui.add_space(theme::GAP);
            if shell.is_in_play() {
                strip::show(ui, shell, &timeline.marks);
            } else {
                ui.add(
                    Label::new(widgets::faint(
                        "Press Play, and this timeline fills. Drag it back to rewind.",
                    ))
                    .truncate(),
                );
            }
        });
    });
}

/// What the user must know before going on from the past, if anything.
pub(super) fn remark(span: &Span, timeline: &Timeline) -> Option<RichText> {
    let problem = timeline.trails.as_ref().and_then(|trails| trails.problem.as_ref());
    let newer_code = timeline.has_newer_code.then_some("the newest build");
    let pending: Vec<&str> =
        newer_code.into_iter().chain(timeline.tuning.iter().map(|it| &**it)).collect();
    match (&span.divergence, problem) {
        (Some(divergence), _) => Some(RichText::new(divergence).color(theme::WARNING)),
        (_, Some(problem)) => {
            Some(RichText::new(format!("A replay would end early: {problem}")).color(theme::ERROR))
        }
        _ if pending.is_empty() => None,
        _ => Some(
            RichText::new(format!("Replay and Take over will use {}", pending.join(", ")))
                .color(theme::TEXT_STRONG),
        ),
    }
}

fn recordings_menu(ui: &mut Ui, shell: &mut Shell<'_>) {
    let button = widgets::icon_toggle(ui, Icon::Film, "Open a recording", theme::ROW + 2.0, false);
    egui::Popup::menu(&button.on_hover_text("Open a recording")).show(|ui| {
        let mut recordings = shell.status.files.iter().filter(|file| is_recording(file)).peekable();
        if recordings.peek().is_none() {
            ui.label(widgets::faint("Play, and press Save as recording."));
        }
        for path in
            recordings.filter(|path| widgets::menu_item(ui, Icon::Film, path, "", false).clicked())
        {
            shell.actions.push(Action::OpenRecording(path.clone()));
        }
    });
}

fn is_recording(file: &str) -> bool {
    file.starts_with("recordings/")
}
