//! The docked panels.

use super::console::Console;
use super::hierarchy::Hierarchy;
use super::preferences::Tab;
use super::shell::Shell;
use super::viewport::{Picture, SceneView};
use super::{inspector, problems, project, theme, widgets};
use eframe::egui_wgpu::RenderState;
use egui::{Id, Ui, WidgetText};
use egui_dock::{DockArea, DockState, TabViewer};
use rekindle_host::session::BuildState;
use rekindle_host::view::OutlineRow;
use std::sync::Arc;

pub(super) struct Panels {
    pub hierarchy: Hierarchy,
    pub scene: SceneView,
    game: Picture,
    console: Console,
    /// Kept through play, as the world knows nothing of prefabs.
    document_outline: Arc<Vec<OutlineRow>>,
    was_build_failed: bool,
}

impl Panels {
    pub(super) fn new(gpu: Option<&RenderState>) -> Self {
        Self {
            hierarchy: Hierarchy::default(),
            scene: SceneView::new(gpu),
            game: Picture::new(gpu),
            console: Console::default(),
            document_outline: Arc::default(),
            was_build_failed: false,
        }
    }

    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        shell: &mut Shell<'_>,
        layout: &mut DockState<Tab>,
        snaps: bool,
    ) {
        if !shell.is_in_play() {
            self.document_outline = Arc::clone(&shell.view.stage.outline);
        }
        // A failure brings its errors to the front, and the fix puts the log back.
        let is_failed = shell.status.build == BuildState::Failed;
        if !matches!(shell.status.build, BuildState::Building(_))
            && std::mem::replace(&mut self.was_build_failed, is_failed) != is_failed
            && let Some(tab) =
                layout.find_tab(&if is_failed { Tab::Problems } else { Tab::Console })
        {
            // It was found just now.
            let _ = layout.set_active_tab(tab);
        }
        DockArea::new(layout)
            .style(theme::dock_style(ui.style()))
            .show_close_buttons(false)
            .show_leaf_close_all_buttons(false)
            .show_leaf_collapse_buttons(false)
            .tab_context_menus(false)
            .show_inside(ui, &mut Viewer { panels: self, shell, snaps });
    }
}

struct Viewer<'a, 'shell> {
    panels: &'a mut Panels,
    shell: &'a mut Shell<'shell>,
    snaps: bool,
}

impl TabViewer for Viewer<'_, '_> {
    type Tab = Tab;

    fn id(&mut self, tab: &mut Tab) -> Id {
        Id::unique(*tab)
    }

    fn title(&mut self, tab: &mut Tab) -> WidgetText {
        let count =
            if *tab == Tab::Problems { self.shell.client.heard().diagnostics.len() } else { 0 };
        let title = if count == 0 { format!("{tab:?}") } else { format!("{tab:?} ({count})") };
        egui::RichText::new(title).font(theme::strong_font()).into()
    }

    fn ui(&mut self, ui: &mut Ui, tab: &mut Tab) {
        let Self { panels, shell, snaps } = self;
        match tab {
            Tab::Hierarchy => panels.hierarchy.show(ui, shell),
            Tab::Project => project::show(ui, shell),
            Tab::Scene => panels.scene.show(ui, shell, *snaps),
            Tab::Game if shell.view.stage.with(|parts| parts.camera).next().is_none() => {
                widgets::hint(ui, "The scene has no camera. Add one with Create, New camera.");
            }
            Tab::Game => panels.game.show_game(ui, shell.client, shell.view),
            Tab::Inspector => inspector::show(ui, shell, &panels.document_outline),
            Tab::Console => panels.console.show(ui, shell),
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
