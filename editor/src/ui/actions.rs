//! The one table of what the user can do, with each label, icon and shortcut.

use super::{theme, widgets};
use crate::client::Client;
use egui::{Key, KeyboardShortcut, Modifiers, Ui};
use lucide_icons::Icon;
use rekindle_host::session::{Command, PlayOptions, State, Status};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Action {
    Play,
    Pause,
    Step,
    Stop,
    Build,
    ToggleAutoBuild,
    RevertBuild,
    Save,
}

/// In the order to test shortcuts in: those with Shift before those without.
const ALL: [Action; 8] = {
    use Action::*;
    [Stop, Play, Pause, Step, RevertBuild, Build, ToggleAutoBuild, Save]
};

impl Action {
    fn look(self) -> (&'static str, Icon, Option<KeyboardShortcut>) {
        let keys = |modifiers, key| Some(KeyboardShortcut::new(modifiers, key));
        match self {
            Self::Play => ("Play", Icon::Play, keys(Modifiers::NONE, Key::F5)),
            Self::Pause => ("Pause", Icon::Pause, keys(Modifiers::NONE, Key::F6)),
            Self::Step => ("Step", Icon::StepForward, keys(Modifiers::NONE, Key::F10)),
            Self::Stop => ("Stop", Icon::Square, keys(Modifiers::SHIFT, Key::F5)),
            Self::Build => ("Build", Icon::Hammer, keys(Modifiers::COMMAND, Key::B)),
            Self::ToggleAutoBuild => ("Build on save", Icon::Zap, None),
            Self::RevertBuild => ("Go back to the previous build", Icon::History, None),
            Self::Save => ("Save", Icon::Save, keys(Modifiers::COMMAND, Key::S)),
        }
    }

    /// What it does now, if it can be done.
    fn command(self, status: &Status) -> Option<Command> {
        let is_in_play = status.state != State::Editing;
        match self {
            Self::Play if is_in_play => Some(Command::Resume),
            Self::Play => Some(Command::Play(PlayOptions::default())),
            Self::Pause if status.state == State::Paused => Some(Command::Resume),
            Self::Pause => is_in_play.then_some(Command::Pause),
            Self::Step => is_in_play.then_some(Command::Step(1)),
            Self::Stop => is_in_play.then_some(Command::Stop),
            Self::Build => Some(Command::Build),
            Self::ToggleAutoBuild => Some(Command::SetAutoBuild(!status.auto_build)),
            Self::RevertBuild => status.can_revert_build.then_some(Command::RevertBuild),
            Self::Save => Some(Command::Save { overwrite: false }),
        }
    }

    pub(super) fn button(self, ui: &mut Ui, client: &Client, status: &Status) {
        let (label, icon, shortcut) = self.look();
        let is_on = match self {
            Self::Play => status.state == State::Playing,
            Self::Pause => status.state == State::Paused,
            _ => false,
        };
        let (icon, mut tooltip) = match self {
            Self::ToggleAutoBuild if status.auto_build => (icon, format!("{label} is on")),
            Self::ToggleAutoBuild => (Icon::ZapOff, format!("{label} is off")),
            _ => (icon, label.to_owned()),
        };
        tooltip.extend(shortcut.map(|keys| format!(" ({})", ui.ctx().format_shortcut(&keys))));
        let command = self.command(status);
        let draw = |ui: &mut Ui| widgets::icon_toggle(ui, icon, label, theme::ROW + 4.0, is_on);
        let response = ui.add_enabled(command.is_some(), draw);
        let is_clicked = response.on_hover_text(&tooltip).on_disabled_hover_text(tooltip).clicked();
        command.filter(|_| is_clicked).into_iter().for_each(|command| client.send(command));
    }
}

pub(super) fn handle_shortcuts(ui: &Ui, client: &Client, status: &Status) {
    for action in ALL {
        let (_, _, shortcut) = action.look();
        if shortcut.is_some_and(|keys| ui.input_mut(|input| input.consume_shortcut(&keys))) {
            action.command(status).into_iter().for_each(|command| client.send(command));
        }
    }
}
