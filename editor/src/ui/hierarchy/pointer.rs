//! Clicks, drags and drops in the hierarchy.

use super::lines::Line;
use crate::ui::action::Action;
use crate::ui::selection::stretch;
use crate::ui::shell::{DraggedEntities, DraggedFiles, Shell, payload};
use crate::ui::{menus, theme, widgets};
use egui::{Response, Stroke, Ui};
use lucide_icons::Icon;
use rekindle_model::edit::Change;
use rekindle_model::scene::Arrangement;
use rekindle_model::view::GLOBALS;
use rekindle_session::command;

/// The share of a line, at its top and at its bottom, where a drop goes beside it and not into it.
const EDGE_SHARE: f32 = 0.27;

/// Returns whether the line's entity is given children.
pub(super) fn respond(
    ui: &Ui,
    shell: &mut Shell<'_>,
    response: &Response,
    (lines, position): (&[Line], usize),
    can_reorder: bool,
) -> bool {
    let outline = &shell.view.snapshot.outline;
    let id_at = |position: usize| &outline[lines[position].index].id;
    let (id, modifiers) = (id_at(position), ui.input(|input| input.modifiers));
    if response.clicked() || response.secondary_clicked() && !shell.selection.contains(id) {
        let anchor = shell.selection.primary().filter(|_| modifiers.shift);
        match anchor.and_then(|anchor| (0..lines.len()).find(|&it| id_at(it) == anchor)) {
            Some(anchor) => {
                shell.selection.set(stretch(anchor, position).map(|it| id_at(it).clone()).collect())
            }
            None => shell.selection.click(Some(id), modifiers),
        }
    }
    if id == GLOBALS {
        return false;
    }
    if response.double_clicked() {
        shell.actions.push(Action::FrameSelection);
    }
    // Dragging does not select, so that an entity can be dropped on a field of another.
    if response.drag_started() {
        let dragged = if shell.selection.contains(id) {
            shell.selection.ids().to_vec()
        } else {
            vec![id.clone()]
        };
        response.dnd_set_drag_payload(DraggedEntities(dragged));
    }
    for component in shell.dropped_behaviours(response) {
        shell.change(id, Change::Attach { component });
        shell.selection.set(vec![id.clone()]);
    }
    response.context_menu(|ui| {
        ui.set_width(theme::MENU_WIDTH);
        widgets::submenu(ui, Icon::Plus, "Create child", |ui| menus::child_items(ui, shell, id));
        ui.separator();
        menus::menu_items(ui, shell, "Edit", &|_| false);
    });
    let Some(dragged) = response.dnd_hover_payload::<DraggedEntities>() else {
        widgets::drop_target(ui, response);
        return false;
    };
    if dragged.0.contains(id) {
        // A drag that ends where it began is not one onto the background.
        payload::<DraggedEntities>(response);
        return false;
    }
    let (rect, depth) = (response.rect, lines[position].depth);
    let pointer = ui.input(|input| input.pointer.interact_pos()).unwrap_or(rect.center());
    let share = (pointer.y - rect.min.y) / rect.height();
    let shows_children = lines.get(position + 1).is_some_and(|next| next.depth > depth);
    let is_after = share > 1.0 - EDGE_SHARE && !shows_children;
    let is_beside = can_reorder && (share < EDGE_SHARE || is_after);
    if is_beside {
        let (left, y) = (
            rect.min.x + theme::ROW + depth as f32 * theme::INDENT,
            if is_after { rect.max.y - 1.0 } else { rect.min.y + 1.0 },
        );
        ui.painter().hline(left..=rect.max.x, y, Stroke::new(2.0, theme::ACCENT));
    } else {
        widgets::drop_target(ui, response);
    }
    let Some(entities) = payload::<DraggedEntities>(response).map(|it| it.0.clone()) else {
        return false;
    };
    let arrangement = match is_beside {
        true => Arrangement::Insert { entities, beside: id.clone(), is_after },
        false => Arrangement::Reparent { entities, parent: Some(id.clone()) },
    };
    shell.client.send(command::Arrange { arrangement });
    !is_beside
}

/// It lies under the lines too.
pub(super) fn respond_to_background(shell: &mut Shell<'_>, background: &Response) {
    if background.clicked() {
        shell.selection.clear();
    }
    if let Some(dragged) = payload::<DraggedEntities>(background) {
        let arrangement = Arrangement::Reparent { entities: dragged.0.clone(), parent: None };
        shell.client.send(command::Arrange { arrangement });
    }
    let files = payload::<DraggedFiles>(background).map(|it| it.0.clone());
    shell.actions.extend(files.into_iter().flatten().map(Action::Place));
    background.context_menu(|ui| menus::menu_items(ui, shell, "Create", &|_| false));
}
