//! The canvas: the game and nothing else.

use crate::play::Tick;
use crate::surroundings::Surroundings;
use egui::{CentralPanel, Ui};
use rekindle_player::game_view::GameView;
use rekindle_player::host::{Phase, Standing};
use rekindle_player::theme;
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

pub(crate) struct Canvas {
    game: GameView,
    surroundings: Rc<Surroundings>,
    newest: Rc<RefCell<Arc<Tick>>>,
}

impl Canvas {
    pub(crate) fn new(
        context: &eframe::CreationContext<'_>,
        surroundings: Rc<Surroundings>,
        newest: Rc<RefCell<Arc<Tick>>>,
    ) -> Self {
        theme::apply(&context.egui_ctx, &[]);
        Self { game: GameView::new(context.wgpu_render_state.as_ref()), surroundings, newest }
    }
}

impl eframe::App for Canvas {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        let (tick, standing) =
            (Arc::clone(&self.newest.borrow()), Standing { phase: Phase::Running, runner: None });
        self.game.wants_focus = true;
        CentralPanel::no_frame()
            .show(ui, |ui| self.game.show(ui, &*self.surroundings, standing, &tick));
        ui.ctx().request_repaint();
    }
}
