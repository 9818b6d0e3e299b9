//! The one table of what the user can do. Menus, shortcuts, buttons and the palette all read it.

use super::action::Action;
use super::gizmo::Tool;
use super::preset::Preset;
use super::shell::Shell;
use super::sight::Side;
use super::{theme, widgets};
use crate::files::is_prefab;
use egui::{Event, Key, KeyboardShortcut, Modifiers, Ui};
use lucide_icons::Icon;
use rekindle_model::component::Shape;
use rekindle_model::view::GLOBALS;
use rekindle_player::game_view::GameView;

pub(super) struct Entry {
    pub menu: &'static str,
    pub label: &'static str,
    pub icon: Icon,
    pub shortcut: Option<KeyboardShortcut>,
    pub action: Action,
}

pub(super) const MENUS: [&str; 5] = ["File", "Edit", "Create", "Run", "View"];

const PLAIN: Modifiers = Modifiers::NONE;
const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = CTRL.plus(Modifiers::SHIFT);

const fn entry(
    menu: &'static str,
    label: &'static str,
    icon: Icon,
    keys: Option<(Modifiers, Key)>,
    action: Action,
) -> Entry {
    let shortcut = match keys {
        Some((modifiers, key)) => Some(KeyboardShortcut::new(modifiers, key)),
        None => None,
    };
    Entry { menu, label, icon, shortcut, action }
}

#[rustfmt::skip]
pub(super) static TABLE: &[Entry] = {
    use Action::*;
    &[
        entry("File", "New project…", Icon::FolderPlus, None, NewProject),
        entry("File", "Open project…", Icon::FolderOpen, Some((CTRL, Key::O)), AskForProject),
        entry("File", "Save project as…", Icon::Folders, None, SaveProjectAs),
        entry("File", "New scene…", Icon::FilePlus, Some((CTRL, Key::N)), AskForNewScene),
        entry("File", "Open scene…", Icon::File, Some((CTRL_SHIFT, Key::O)), AskForScene),
        entry("File", "Back to the scene", Icon::ArrowLeft, None, LeavePrefab),
        entry("File", "Save", Icon::Save, Some((CTRL, Key::S)), Save),
        entry("File", "Save scene as…", Icon::SaveAll, Some((CTRL_SHIFT, Key::S)), SaveAs),
        entry("File", "Quit", Icon::LogOut, Some((CTRL, Key::Q)), Quit),
        entry("Edit", "Undo", Icon::Undo2, Some((CTRL, Key::Z)), Undo),
        entry("Edit", "Redo", Icon::Redo2, Some((CTRL_SHIFT, Key::Z)), Redo),
        entry("Edit", "Copy", Icon::Copy, Some((CTRL, Key::C)), Copy),
        entry("Edit", "Paste", Icon::ClipboardPaste, Some((CTRL, Key::V)), Paste(String::new())),
        entry("Edit", "Duplicate", Icon::CopyPlus, Some((CTRL, Key::D)), Duplicate),
        entry("Edit", "Rename", Icon::Pencil, Some((PLAIN, Key::F2)), Rename),
        entry("Edit", "Delete", Icon::Trash2, Some((PLAIN, Key::Delete)), Delete),
        entry("Edit", "Make prefab", Icon::Package, None, MakePrefab),
        entry("Edit", "Fit collider to model", Icon::Shrink, None, FitCollider),
        entry("Edit", "Select all", Icon::ListChecks, Some((CTRL, Key::A)), SelectAll),
        entry("Create", "New empty entity", Icon::CircleDashed, Some((CTRL_SHIFT, Key::N)), Create(Preset::Empty)),
        entry("Create", "New cube", Icon::Box, None, Create(Preset::Shape(Shape::Cube))),
        entry("Create", "New sphere", Icon::Circle, None, Create(Preset::Shape(Shape::Sphere))),
        entry("Create", "New capsule", Icon::Pill, None, Create(Preset::Shape(Shape::Capsule))),
        entry("Create", "New cylinder", Icon::Cylinder, None, Create(Preset::Shape(Shape::Cylinder))),
        entry("Create", "New tube", Icon::Torus, None, Create(Preset::Shape(Shape::Tube))),
        entry("Create", "New plane", Icon::Square, None, Create(Preset::Shape(Shape::Plane))),
        entry("Create", "New quad", Icon::Image, None, Create(Preset::Shape(Shape::Quad))),
        entry("Create", "New sprite", Icon::Images, None, Create(Preset::Sprite)),
        entry("Create", "New particles", Icon::Sparkles, None, Create(Preset::Particles)),
        entry("Create", "New camera", Icon::Video, None, Create(Preset::Camera)),
        entry("Create", "New light", Icon::Lightbulb, None, Create(Preset::Light)),
        entry("Create", "New behaviour…", Icon::Braces, None, NewBehaviour),
        entry("Run", "Play", Icon::Play, Some((PLAIN, Key::F5)), Play),
        entry("Run", "Pause", Icon::Pause, Some((PLAIN, Key::F6)), Pause),
        entry("Run", "Step", Icon::StepForward, Some((PLAIN, Key::F10)), Step),
        entry("Run", "Stop", Icon::Square, Some((Modifiers::SHIFT, Key::F5)), Stop),
        entry("Run", "One tick back", Icon::ChevronLeft, Some((PLAIN, Key::F7)), StepBack),
        entry("Run", "One tick on", Icon::ChevronRight, Some((PLAIN, Key::F8)), StepOn),
        entry("Run", "Replay", Icon::RotateCcw, Some((PLAIN, Key::F9)), Replay),
        entry("Run", "Take over", Icon::Gamepad2, Some((Modifiers::SHIFT, Key::F9)), TakeOver),
        entry("Run", "Loop from here", Icon::Repeat, None, ToggleLoop),
        entry("Run", "Find a tick…", Icon::Search, Some((PLAIN, Key::F3)), FindTick),
        entry("Run", "Save as recording…", Icon::Film, None, Record),
        entry("Run", "Debug build", Icon::Bug, None, ToggleDebug),
        entry("Run", "Build", Icon::Hammer, Some((CTRL, Key::B)), Build),
        entry("Run", "Go back to the previous build", Icon::History, None, RevertBuild),
        entry("Run", "Build on save", Icon::Zap, None, ToggleAutoBuild),
        entry("Run", "Build only while focused", Icon::AppWindow, None, ToggleBuildOnFocus),
        entry("View", "Move", Icon::Move, Some((PLAIN, Key::W)), UseTool(Tool::Move)),
        entry("View", "Rotate", Icon::RotateCw, Some((PLAIN, Key::E)), UseTool(Tool::Rotate)),
        entry("View", "Scale", Icon::Scaling, Some((PLAIN, Key::R)), UseTool(Tool::Scale)),
        entry("View", "Edit collider", Icon::Scan, Some((PLAIN, Key::T)), UseTool(Tool::Collider)),
        entry("View", "Local axes", Icon::Axis3d, Some((PLAIN, Key::X)), ToggleLocalAxes),
        entry("View", "Snap", Icon::Magnet, Some((PLAIN, Key::Y)), ToggleSnapping),
        entry("View", "Show all colliders", Icon::SquareDashed, None, ToggleColliders),
        entry("View", "Frame selection", Icon::Focus, Some((PLAIN, Key::F)), FrameSelection),
        entry("View", "2D mode", Icon::Grid2x2, Some((PLAIN, Key::Num2)), ToggleFlat),
        entry("View", "View from the front", Icon::Eye, Some((PLAIN, Key::Num1)), ViewFrom(Side::Front)),
        entry("View", "View from the back", Icon::Eye, Some((CTRL, Key::Num1)), ViewFrom(Side::Back)),
        entry("View", "View from the right", Icon::Eye, Some((PLAIN, Key::Num3)), ViewFrom(Side::Right)),
        entry("View", "View from the left", Icon::Eye, Some((CTRL, Key::Num3)), ViewFrom(Side::Left)),
        entry("View", "View from the top", Icon::Eye, Some((PLAIN, Key::Num7)), ViewFrom(Side::Top)),
        entry("View", "View from the bottom", Icon::Eye, Some((CTRL, Key::Num7)), ViewFrom(Side::Bottom)),
        entry("View", "Clear the console at Play", Icon::BrushCleaning, None, ToggleClearAtPlay),
        entry("View", "Command palette…", Icon::Search, Some((CTRL, Key::P)), Palette),
        entry("View", "Lua prompt", Icon::Terminal, Some((CTRL, Key::L)), FocusPrompt),
        entry("View", "Reset layout", Icon::LayoutDashboard, None, ResetLayout),
    ]
};

impl Action {
    pub(super) fn entry(&self) -> &'static Entry {
        TABLE.iter().find(|entry| entry.action == *self).expect("only listed actions have buttons")
    }

    pub(super) fn is_enabled(&self, shell: &Shell<'_>) -> bool {
        let (is_editing, has_selection) =
            (!shell.is_in_play(), shell.selection.ids().iter().any(|id| id != GLOBALS));
        let span = &shell.status.span;
        match self {
            Self::Undo => shell.status.can_undo,
            Self::Redo => shell.status.can_redo,
            Self::Pause | Self::Step | Self::Stop => !is_editing,
            Self::StepBack => shell.status.frame > span.first,
            Self::StepOn => shell.status.frame < span.last,
            Self::Replay | Self::TakeOver => span.is_past || span.is_replaying,
            Self::ToggleLoop => span.looped.is_some() || shell.status.frame < span.last,
            Self::Record => shell.status.frame > 0,
            Self::FindTick => !is_editing,
            Self::LeavePrefab => is_prefab(&shell.status.document.name),
            Self::RevertBuild => shell.status.can_revert_build,
            // During play the session refuses some of these, and says why.
            Self::MakePrefab | Self::Duplicate | Self::FitCollider => has_selection,
            Self::Rename | Self::Copy | Self::Delete => {
                has_selection || !shell.selection.files().is_empty()
            }
            _ => true,
        }
    }

    pub(super) fn button(self, ui: &mut Ui, shell: &mut Shell<'_>, is_on: bool) {
        let Entry { icon, label, .. } = *self.entry();
        self.widget(ui, shell, |ui: &mut Ui| {
            widgets::icon_toggle(ui, icon, label, theme::ROW + 2.0, is_on)
        });
    }

    pub(super) fn text_button(self, ui: &mut Ui, shell: &mut Shell<'_>, is_on: bool) {
        let button = egui::Button::new(self.entry().label).selected(is_on);
        self.widget(ui, shell, button);
    }

    fn widget(self, ui: &mut Ui, shell: &mut Shell<'_>, widget: impl egui::Widget) {
        let entry = self.entry();
        let keys = entry.shortcut.map(|keys| format!(" ({})", ui.ctx().format_shortcut(&keys)));
        let tooltip = entry.label.to_owned() + &keys.unwrap_or_default();
        let response = ui.add_enabled(self.is_enabled(shell), widget);
        if response.on_hover_text(&tooltip).on_disabled_hover_text(tooltip).clicked() {
            shell.actions.push(self);
        }
    }
}

/// The entries of one menu. `is_on` tells which of them are ticked.
pub(super) fn menu_items(
    ui: &mut Ui,
    shell: &mut Shell<'_>,
    menu: &str,
    is_on: &dyn Fn(&Action) -> bool,
) {
    for entry in TABLE.iter().filter(|entry| entry.menu == menu) {
        let keys = entry.shortcut.map(|keys| ui.ctx().format_shortcut(&keys));
        let end = if is_on(&entry.action) { "on".to_owned() } else { keys.unwrap_or_default() };
        let item = |ui: &mut Ui| widgets::menu_item(ui, entry.icon, entry.label, &end, false);
        if ui.add_enabled(entry.action.is_enabled(shell), item).clicked() {
            shell.actions.push(entry.action.clone());
        }
    }
}

/// The entities of the Create menu, as children of `parent`.
pub(super) fn child_items(ui: &mut Ui, shell: &mut Shell<'_>, parent: &str) {
    for entry in TABLE {
        if let Action::Create(preset) = entry.action
            && widgets::menu_item(ui, entry.icon, entry.label, "", false).clicked()
        {
            shell.actions.push(Action::CreateChild(preset, parent.to_owned()));
        }
    }
}

pub(super) fn handle_shortcuts(ui: &Ui, shell: &mut Shell<'_>) {
    // A text box keeps the keys that mean something to it.
    let is_typing = ui.ctx().text_edit_focused();
    // So do the game, in which Ctrl may be held with the keys that move, and a camera in flight.
    let is_taken = is_typing
        || GameView::has_keys(ui.ctx())
        || ui.input(|input| input.pointer.secondary_down());
    let is_listening = |entry: &Entry| {
        !is_taken
            || ["Run", "File"].contains(&entry.menu)
            || !is_typing && matches!(entry.action, Action::Palette | Action::FocusPrompt)
    };
    let pressed = |event: &Event| match *event {
        Event::Key { key, modifiers, pressed: true, .. } => {
            let is_pressed = |keys: KeyboardShortcut| {
                keys.logical_key == key && modifiers.matches_exact(keys.modifiers)
            };
            let entry = TABLE
                .iter()
                .find(|entry| is_listening(entry) && entry.shortcut.is_some_and(is_pressed))?;
            Some(entry.action.clone())
        }
        Event::Copy if !is_taken => Some(Action::Copy),
        Event::Paste(ref text) if !is_taken => Some(Action::Paste(text.clone())),
        _ => None,
    };
    let mut actions: Vec<Action> =
        ui.input(|input| input.events.iter().filter_map(pressed).collect());
    actions.retain(|action| action.is_enabled(shell));
    if is_typing && !actions.is_empty() {
        // The box enters its text as it loses the focus, which is before the action is performed.
        ui.memory_mut(|memory| memory.stop_text_input());
    }
    shell.actions.extend(actions);
}
