//! The bar at the top: the menus, the transport buttons and the build's status.

use super::action::Action;
use super::menus::{self, MENUS};
use super::preferences::Preferences;
use super::shell::Shell;
use super::{theme, widgets};
use egui::{Align, Layout, MenuBar, Rect, RichText, Ui, UiBuilder, vec2};
use lucide_icons::Icon;
use rekindle_session::{BuildState, State, Status};

pub(super) fn show(ui: &mut Ui, shell: &mut Shell<'_>, preferences: &Preferences) {
    let (bar, status) = (ui.max_rect(), shell.status);
    let mut part = |rect, layout| ui.new_child(UiBuilder::new().max_rect(rect).layout(layout));

    let width = 4.0 * (theme::ROW + theme::GAP);
    let middle =
        Rect::from_center_size(bar.center(), vec2(width, bar.height())).with_max_x(bar.max.x);
    let left =
        bar.with_max_x(middle.min.x).shrink2(vec2(0.0, (bar.height() - theme::ROW + 4.0) / 2.0));
    MenuBar::new().ui(&mut part(left, Layout::left_to_right(Align::Center)), |ui| {
        ui.spacing_mut().button_padding.x = theme::GAP - 2.0;
        MENUS.into_iter().for_each(|menu| {
            drop(ui.menu_button(menu, |ui| show_menu(ui, shell, preferences, menu)))
        });
        ui.add_space(theme::GAP);
        let mark = if status.document.has_unsaved_edits { " • unsaved" } else { "" };
        ui.add(
            egui::Label::new(widgets::faint(format!("{}{mark}", status.document.name))).truncate(),
        );
    });

    let middle = &mut part(middle, Layout::left_to_right(Align::Center));
    Action::Play.button(middle, shell, status.state == State::Playing);
    Action::Pause.button(middle, shell, status.state == State::Paused);
    [Action::Step, Action::Stop].into_iter().for_each(|action| action.button(middle, shell, false));
    if shell.is_in_play() {
        middle.add_space(theme::GAP);
        let remark = match &status.span {
            _ if status.is_at_breakpoint => " · at a breakpoint",
            span if span.is_past => " · in the past",
            span if span.is_replaying => " · replaying",
            _ => "",
        };
        middle.label(RichText::new(format!("Tick {}{remark}", status.frame)).color(theme::ACCENT));
    }

    let right = &mut part(bar, Layout::right_to_left(Align::Center));
    Action::Build.button(right, shell, false);
    Action::ToggleDebug.button(right, shell, status.is_debug);
    right.add_space(theme::GAP);
    show_build(right, status);
}

fn show_menu(ui: &mut Ui, shell: &mut Shell<'_>, preferences: &Preferences, menu: &str) {
    let status = shell.status;
    menus::menu_items(ui, shell, menu, &|action| match action {
        Action::ToggleAutoBuild => status.auto_build,
        Action::ToggleDebug => status.is_debug,
        Action::ToggleLoop => status.span.looped.is_some(),
        Action::ToggleBuildOnFocus => preferences.builds_on_focus,
        Action::ToggleSnapping => preferences.snaps,
        Action::ToggleLocalAxes => preferences.uses_local_axes,
        Action::ToggleClearAtPlay => preferences.clears_console_at_play,
        Action::ToggleColliders => preferences.shows_colliders,
        _ => false,
    });
    let project = shell.client.project();
    let root = project.root();
    for path in preferences.recent.iter().filter(|path| menu == "File" && *path != root) {
        let (icon, action) =
            match (path.extension().is_some_and(|it| it == "toml"), path.strip_prefix(root)) {
                (false, _) => (Icon::Folder, Action::OpenProject(path.clone())),
                (true, Ok(scene)) => (Icon::File, Action::OpenScene(scene.into())),
                (true, Err(_)) => continue,
            };
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if widgets::menu_item(ui, icon, &name, "recent", false)
            .on_hover_text(path.display().to_string())
            .clicked()
        {
            shell.actions.push(action);
        }
    }
}

fn show_build(ui: &mut Ui, status: &Status) {
    let generation = status.generation;
    let (icon, color, text) = match &status.build {
        BuildState::Building(it) if it.done < it.total => (
            Icon::Loader,
            theme::ACCENT,
            format!("Building {}/{} · {}", it.done, it.total, it.package),
        ),
        BuildState::Building(_) => (Icon::Loader, theme::ACCENT, "Building".to_owned()),
        BuildState::Loaded => (Icon::Check, theme::GOOD, format!("Build {generation} loaded")),
        BuildState::Failed if generation == 0 => {
            (Icon::CircleX, theme::ERROR, "Build failed".into())
        }
        BuildState::Failed => {
            (Icon::CircleX, theme::ERROR, format!("Build failed, keeping build {generation}"))
        }
    };
    ui.label(text);
    widgets::icon(ui, icon, color);
}
