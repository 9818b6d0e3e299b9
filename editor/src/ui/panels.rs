//! The docked panels.

use super::console::Console;
use super::hierarchy::Hierarchy;
use super::inspector::InspectorPanel;
use super::layout::{Tab, bring_forward, in_front_beside};
use super::messages::Messages;
use super::preferences::Preferences;
use super::project::ProjectPanel;
use super::shell::Shell;
use super::specimens::Specimens;
use super::thumbnails::Thumbnails;
use super::viewport::SceneView;
use super::{problems, theme, timeline, widgets};
use eframe::egui_wgpu::RenderState;
use egui::{Id, Ui, WidgetText};
use egui_dock::{DockArea, DockState, TabViewer};
use rekindle_model::snapshot::Outline;
use rekindle_player::game_view::GameView;
use rekindle_player::render::Eye;

use rekindle_session::{BuildState, Move, State};
use std::sync::Arc;

pub(super) struct Panels {
    pub hierarchy: Hierarchy,
    pub scene: SceneView,
    game: GameView,
    pub console: Console,
    messages: Messages,
    pub project: ProjectPanel,
    inspector: InspectorPanel,
    specimens: Specimens,
    thumbnails: Thumbnails,
    /// The moved files that the user does not want to mend.
    pub ignored_moves: Vec<Move>,
    /// Kept through play, as the world knows nothing of prefabs.
    document_outline: Arc<Outline>,
    was_build_failed: bool,
    last_state: State,
    /// The tab that Play covered with the game, for Stop to go back to.
    covered: Option<Tab>,
}

impl Panels {
    pub(super) fn new(gpu: Option<&RenderState>) -> Self {
        Self {
            hierarchy: Hierarchy::default(),
            scene: SceneView::new(gpu),
            game: GameView::new(gpu),
            console: Console::default(),
            messages: Messages::default(),
            project: ProjectPanel::default(),
            inspector: InspectorPanel::default(),
            specimens: Specimens::default(),
            thumbnails: Thumbnails::new(gpu),
            ignored_moves: Vec::new(),
            document_outline: Arc::default(),
            was_build_failed: false,
            last_state: State::Editing,
            covered: None,
        }
    }

    /// Draws with another device from now on.
    pub(super) fn move_to(&mut self, gpu: Option<&RenderState>) {
        self.scene.move_to(gpu);
        (self.game, self.thumbnails) = (GameView::new(gpu), Thumbnails::new(gpu));
    }

    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        shell: &mut Shell<'_>,
        layout: &mut DockState<Tab>,
        preferences: &Preferences,
    ) {
        if !shell.is_in_play() {
            self.document_outline = Arc::clone(&shell.view.snapshot.outline);
        }
        // A failure brings its errors to the front, and the fix puts the log back.
        let is_failed = shell.status.build == BuildState::Failed;
        if !matches!(shell.status.build, BuildState::Building(_))
            && std::mem::replace(&mut self.was_build_failed, is_failed) != is_failed
        {
            bring_forward(layout, if is_failed { Tab::Problems } else { Tab::Console });
        }
        self.follow_play(ui, shell, layout);
        let mut viewer = Viewer { panels: self, shell, preferences, has_shown_game: false };
        DockArea::new(layout)
            .style(theme::dock_style(ui.style()))
            .show_close_buttons(false)
            .show_leaf_close_all_buttons(false)
            .show_leaf_collapse_buttons(false)
            .tab_context_menus(false)
            .show_inside(ui, &mut viewer);
        if !viewer.has_shown_game {
            self.game.hide(shell.client);
        }
        self.scene.finish_drops(ui.ctx(), shell.client, &mut self.specimens);
        self.thumbnails.work(ui.ctx(), shell.client, &mut self.specimens);
    }

    /// Play brings the game forward and gives it the keys, and Stop goes back.
    fn follow_play(&mut self, ui: &Ui, shell: &Shell<'_>, layout: &mut DockState<Tab>) {
        let state = shell.status.state;
        let last_state = std::mem::replace(&mut self.last_state, state);
        if state == last_state {
            return;
        }
        self.game.wants_focus = state == State::Playing && !ui.ctx().text_edit_focused();
        let front = in_front_beside(layout, Tab::Game);
        if state == State::Editing {
            let covered = self.covered.take().filter(|_| front == Some(Tab::Game));
            covered.into_iter().for_each(|tab| bring_forward(layout, tab));
        } else if last_state == State::Editing && Eye::of_camera(&shell.view.snapshot).is_some() {
            self.covered = front;
            bring_forward(layout, Tab::Game);
        }
    }

    fn show_game(&mut self, ui: &mut Ui, shell: &Shell<'_>) {
        if !shell.is_in_play() && Eye::of_camera(&shell.view.snapshot).is_none() {
            self.game.hide(shell.client);
            return widgets::hint(ui, "The scene has no camera. Add one with Create, New camera.");
        }
        let view = self.game.show(ui, shell.client, shell.status.into(), shell.view);
        timeline::trails::show(ui, shell, view.rect, Eye::of_camera(&shell.view.snapshot).as_ref());
        if view.has_focus() {
            widgets::outline(ui, view.rect, theme::ACCENT);
        } else if shell.status.state == State::Playing {
            widgets::caption(ui, view.rect, "Click to give the game the keys");
        }
    }
}

struct Viewer<'a, 'shell> {
    panels: &'a mut Panels,
    shell: &'a mut Shell<'shell>,
    preferences: &'a Preferences,
    has_shown_game: bool,
}

impl TabViewer for Viewer<'_, '_> {
    type Tab = Tab;

    fn id(&mut self, tab: &mut Tab) -> Id {
        Id::unique(*tab)
    }

    fn title(&mut self, tab: &mut Tab) -> WidgetText {
        let count =
            if *tab == Tab::Problems { self.shell.client.mirror().diagnostics.len() } else { 0 };
        let title = if count == 0 { format!("{tab:?}") } else { format!("{tab:?} ({count})") };
        egui::RichText::new(title).font(theme::strong_font()).into()
    }

    fn ui(&mut self, ui: &mut Ui, tab: &mut Tab) {
        self.has_shown_game |= *tab == Tab::Game;
        let Self { panels, shell, preferences, .. } = self;
        match tab {
            Tab::Hierarchy => panels.hierarchy.show(ui, shell),
            Tab::Project => {
                panels.project.show(ui, shell, &mut panels.thumbnails, !preferences.lists_files)
            }
            Tab::Scene => panels.scene.show(ui, shell, &mut panels.specimens, preferences),
            Tab::Game => panels.show_game(ui, shell),
            Tab::Inspector => {
                panels.inspector.show(ui, shell, &panels.document_outline, &mut panels.thumbnails)
            }
            Tab::Console => panels.console.show(ui, shell, preferences.clears_console_at_play),
            Tab::Messages => panels.messages.show(ui, shell),
            Tab::Plots => timeline::plots::show(ui, shell),
            Tab::Profile => timeline::profile::show(ui, shell),
            Tab::Problems => problems::show(ui, shell),
        }
    }

    fn is_closeable(&self, _: &Tab) -> bool {
        false
    }

    fn scroll_bars(&self, _: &Tab) -> [bool; 2] {
        [false; 2]
    }
}
