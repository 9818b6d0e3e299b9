//! The bar at the top: the scene, the transport buttons and the build's status.

use super::actions::Action;
use super::{theme, widgets};
use crate::client::Client;
use egui::{Align, Layout, Rect, RichText, Ui, UiBuilder, vec2};
use lucide_icons::Icon;
use rekindle_host::session::{BuildState, State, Status};

const TRANSPORT: [Action; 4] = [Action::Play, Action::Pause, Action::Step, Action::Stop];

pub(super) fn show(ui: &mut Ui, client: &Client, status: &Status) {
    let bar = ui.max_rect();
    let part =
        |ui: &mut Ui, rect, layout| ui.new_child(UiBuilder::new().max_rect(rect).layout(layout));

    let left = &mut part(ui, bar, Layout::left_to_right(Align::Center));
    Action::Save.button(left, client, status);
    left.label(widgets::strong(&status.document.name));
    if status.document.has_unsaved_edits {
        left.label(widgets::faint("unsaved"));
    }

    let width = TRANSPORT.len() as f32 * (theme::ROW + theme::GAP);
    let middle =
        Rect::from_center_size(bar.center(), vec2(width, bar.height())).with_max_x(bar.max.x);
    let middle = &mut part(ui, middle, Layout::left_to_right(Align::Center));
    TRANSPORT.into_iter().for_each(|action| action.button(middle, client, status));
    if status.state != State::Editing {
        middle.add_space(theme::GAP);
        middle.label(RichText::new(format!("Tick {}", status.frame)).color(theme::ACCENT));
    }

    let right = &mut part(ui, bar, Layout::right_to_left(Align::Center));
    for action in [Action::Build, Action::ToggleAutoBuild, Action::RevertBuild] {
        action.button(right, client, status);
    }
    right.add_space(theme::GAP);
    let (icon, color, text) = match &status.build {
        BuildState::Building(it) if it.done < it.total => (
            Icon::Loader,
            theme::ACCENT,
            format!("Building {}/{} · {}", it.done, it.total, it.package),
        ),
        BuildState::Building(_) => (Icon::Loader, theme::ACCENT, "Building".to_owned()),
        BuildState::Loaded => {
            (Icon::Check, theme::GOOD, format!("Build {} loaded", status.generation))
        }
        BuildState::Failed if status.generation == 0 => {
            (Icon::CircleX, theme::ERROR, "Build failed".into())
        }
        BuildState::Failed => (
            Icon::CircleX,
            theme::ERROR,
            format!("Build failed, keeping build {}", status.generation),
        ),
    };
    right.label(text);
    widgets::icon(right, icon, color);
}
