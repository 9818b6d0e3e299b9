//! The selected entity's components and scripts, or else the selected file.

mod asset;
mod header;
mod names;
mod properties;
mod relevance;
mod sheet;
mod tasks;

use super::action::Action;
use super::fields::{FieldMenu, Form, checkbox};
use super::search::{self, Choice};
use super::shell::Shell;
use super::thumbnails::Thumbnails;
use super::{theme, widgets};
use asset::AssetView;
use egui::{Color32, Label, RichText, Role, ScrollArea, Ui, WidgetInfo};
use rekindle_player::host::Host;

use lucide_icons::Icon;
use rekindle::Component;
use rekindle_model::component::{Collider, PROPERTIES, Sprite, built_in_schema, unqualified};
use rekindle_model::edit::{Change, Edit};
use rekindle_model::schema::{Behaviour, Schema};
use rekindle_model::snapshot::{Outline, OutlineRow};
use rekindle_model::value::{FieldPath, Value};
use rekindle_model::view::{ComponentKind, ComponentView, EntityView, GLOBALS, Orphan};
use rekindle_player::rigs::Rigs;
use rekindle_session::Pin;
use rekindle_session::{View, command};
use std::collections::HashSet;
use std::sync::Arc;

#[derive(Default)]
pub(super) struct InspectorPanel {
    rigs: Rigs,
    /// The components that are folded, on whichever entity.
    folded: HashSet<String>,
    copied: Option<ComponentView>,
    asset: Option<AssetView>,
}

impl InspectorPanel {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        shell: &mut Shell<'_>,
        document_outline: &Outline,
        thumbnails: &mut Thumbnails,
    ) {
        let (view, known) = (&**shell.view, self.asset.take());
        if let Some(path) = shell.selection.files().last() {
            let asset = self.asset.insert(AssetView::of(known, shell, path));
            ScrollArea::vertical()
                .id_salt("asset")
                .auto_shrink(false)
                .show(ui, |ui| body(ui, |ui| asset.show(ui, shell, thumbnails)));
            return;
        }
        let Some(entity) = &view.selected else {
            return widgets::hint(
                ui,
                "Select an entity in the hierarchy or the viewport, or a file in the project.",
            );
        };
        let panel = ui.interact(ui.max_rect(), ui.scope_id().with("panel"), egui::Sense::hover());
        let is_cancelled = was_escape_just_pressed(ui);
        show_prefab(ui, shell, document_outline, &entity.id);
        let dropped = shell.dropped_behaviours(&panel).into_iter();
        self.rigs.follow_assets(shell.client.asset_source());
        let others = shell.selection.ids().len().saturating_sub(1);
        let mut inspector = Inspector {
            view,
            files: &shell.status.files,
            watched: &shell.status.watched,
            row: view.snapshot.outline.iter().find(|row| row.id == entity.id),
            is_in_play: shell.is_in_play(),
            is_multiple: others > 0,
            changes: dropped.map(|component| Change::Attach { component }).collect(),
            actions: Vec::new(),
            panel: self,
            thumbnails,
        };
        // Ids include the entity's, so that half-typed text never lands on the next one selected.
        ScrollArea::vertical()
            .auto_shrink(false)
            .show(ui, |ui| ui.push_id(&entity.id, |ui| inspector.entity(ui, entity, others)));
        let Inspector { changes, actions, .. } = inspector;
        if self.rigs.follow_assets(shell.client.asset_source()) {
            ui.ctx().request_repaint();
        }
        shell.actions.extend(actions);
        if !changes.is_empty() && !is_cancelled {
            shell.edit(ui, edits_for_selection(shell, &entity.id, &changes));
        }
    }
}

/// Each selected entity gets those of the changes to `shown` that make sense for it.
fn edits_for_selection(shell: &Shell<'_>, shown: &String, changes: &[Change]) -> Vec<Edit> {
    // A click that has moved the selection on also enters what was typed for this entity.
    let is_selected = |id: &String| {
        id == shown || shell.selection.primary() == Some(shown) && shell.selection.contains(id)
    };
    let is_attached = |name: &String| changes.contains(&Change::Attach { component: name.clone() });
    let mut edits = Vec::new();
    for row in shell.view.snapshot.outline.iter().filter(|row| is_selected(&row.id)) {
        let suitable = changes.iter().filter(|change| match change {
            Change::Attach { .. } if shell.selection.ids().len() > 1 => {
                change.suits(&shell.view.schema, row)
            }
            Change::Set { component, .. } if is_attached(component) => true,
            _ => row.id == *shown || change.suits(&shell.view.schema, row),
        });
        edits
            .extend(suitable.map(|change| Edit { entity: row.id.clone(), change: change.clone() }));
    }
    edits
}

/// egui enters the text of a number box one frame after Escape has cancelled it.
fn was_escape_just_pressed(ui: &Ui) -> bool {
    let (id, is_pressed) =
        (egui::Id::unique("escape"), ui.input(|input| input.key_pressed(egui::Key::Escape)));
    ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(id), is_pressed))
        || is_pressed
}

/// The row for the instance that an entity is, or is part of.
fn show_prefab(ui: &mut Ui, shell: &mut Shell<'_>, outline: &Outline, id: &str) {
    let root = id.split('/').next();
    let instance = outline.iter().find(|row| Some(row.id.as_str()) == root);
    let Some((instance, prefab)) = instance.and_then(|row| Some((row, row.prefab.as_ref()?)))
    else {
        return;
    };
    widgets::toolbar(ui, |ui| {
        if shell.is_in_play() {
            ui.disable();
        }
        let mut is_clicked =
            |label| ui.add_enabled(instance.has_overrides, egui::Button::new(label)).clicked();
        if is_clicked("Revert") {
            shell.client.send(command::RevertOverrides { entity: instance.id.clone() });
        }
        if is_clicked("Apply") {
            shell.client.send(command::ApplyOverrides { entity: instance.id.clone() });
        }
        widgets::at_left(ui, |ui| {
            if widgets::icon_button(ui, Icon::Package, "Open the prefab").clicked() {
                shell.actions.push(Action::OpenScene(prefab.into()));
            }
            ui.add(Label::new(widgets::faint(prefab)).truncate());
        });
    });
}

/// What can be done with a component's place among the others.
#[derive(Clone, Copy, Default)]
struct Place {
    is_removable: bool,
    /// The positions that a script can move to.
    above: Option<usize>,
    below: Option<usize>,
}

struct Inspector<'a> {
    view: &'a View,
    files: &'a [String],
    watched: &'a [Pin],
    row: Option<&'a Arc<OutlineRow>>,
    panel: &'a mut InspectorPanel,
    thumbnails: &'a mut Thumbnails,
    is_in_play: bool,
    is_multiple: bool,
    /// What the user has asked for in this frame.
    changes: Vec<Change>,
    actions: Vec<Action>,
}

impl<'a> Inspector<'a> {
    fn field_menu<'b>(&self, component: &'b ComponentView) -> FieldMenu<'b>
    where
        'a: 'b,
    {
        let entity = self.view.selected.as_ref().map_or("", |it| &it.id);
        FieldMenu {
            entity,
            component: &component.name,
            watched: self.watched,
            is_in_play: self.is_in_play,
            chosen: None,
        }
    }

    fn entity(&mut self, ui: &mut Ui, entity: &EntityView, others: usize) {
        if entity.id == GLOBALS {
            return self.globals(ui, entity);
        }
        body(ui, |ui| {
            widgets::row(ui, |ui| {
                self.changes.extend(
                    switch(ui, entity.active, self.view.mixed.is_active_mixed, "Active")
                        .map(|active| Change::Activate { active }),
                );
                ui.add(Label::new(widgets::strong(&entity.name)).truncate());
                widgets::at_right(ui, |ui| {
                    ui.add(Label::new(widgets::faint(&entity.id)).truncate())
                });
            });
            if others > 0 {
                widgets::row(ui, |ui| {
                    ui.colored_label(
                        theme::ACCENT,
                        format!("Edits also go to {others} more selected"),
                    )
                });
            }
        });
        let built_ins =
            entity.components.iter().filter(|it| it.kind == ComponentKind::BuiltIn).count();
        for (position, component) in entity.components.iter().enumerate() {
            let script = position.checked_sub(built_ins).filter(|_| !self.is_in_play);
            let place = Place {
                is_removable: position > 0,
                above: script.and_then(|it| it.checked_sub(1)),
                below: script.map(|it| it + 1).filter(|_| position + 1 < entity.components.len()),
            };
            ui.push_id(&component.name, |ui| self.component(ui, component, place));
        }
        body(ui, |ui| widgets::row(ui, |ui| self.attach_menu(ui, entity)));
    }

    fn globals(&mut self, ui: &mut Ui, entity: &EntityView) {
        body(ui, |ui| {
            widgets::row(ui, |ui| {
                ui.label(widgets::strong(&entity.name));
                widgets::at_right(ui, |ui| {
                    ui.add(Label::new(widgets::faint("shared by all scenes")).truncate())
                });
            });
        });
        for component in &entity.components {
            ui.push_id(&component.name, |ui| self.component(ui, component, Place::default()));
        }
    }

    fn component(&mut self, ui: &mut Ui, component: &ComponentView, place: Place) {
        let name = &component.name;
        let schema = if component.kind == ComponentKind::BuiltIn {
            built_in_schema()
        } else {
            &self.view.schema
        };
        let described = schema
            .behaviour(unqualified(name))
            .filter(|_| component.kind != ComponentKind::Missing);
        if !self.header(ui, component, described, place) {
            return ui.add_space(1.0);
        }
        body(ui, |ui| {
            if component.is_built_in(PROPERTIES) {
                let mut menu = self.field_menu(component);
                properties::show(
                    ui,
                    component,
                    self.view.mixed.paths_in(name),
                    &mut menu,
                    &mut self.changes,
                );
                return self.actions.extend(menu.chosen);
            }
            described
                .into_iter()
                .for_each(|described| self.fields(ui, schema, described, component));
            let sprite = self
                .row
                .filter(|_| component.is_built_in(Sprite::NAME))
                .and_then(|it| it.built_ins.sprite.as_deref());
            if let Some(frame) = sprite.and_then(|it| sheet::show(ui, it, self.thumbnails)) {
                let (path, value) = (FieldPath::new("frame"), Value::Int(frame.into()));
                self.changes.push(Change::Set { component: name.clone(), path, value });
            }
            component.orphans.iter().for_each(|orphan| self.orphan(ui, component, orphan));
            tasks::show(ui, &component.tasks, &mut self.changes);
        });
    }

    fn fields(
        &mut self,
        ui: &mut Ui,
        schema: &Schema,
        described: &Behaviour,
        component: &ComponentView,
    ) {
        let entity =
            self.view.selected.as_ref().filter(|_| component.kind == ComponentKind::BuiltIn);
        let names = entity.and_then(|it| {
            names::names_for(
                &described.name,
                &it.id,
                &self.view.snapshot.outline,
                &mut self.panel.rigs,
            )
        });
        let mut form = Form {
            schema,
            files: self.files,
            names: names.as_deref().unwrap_or_default(),
            outline: &self.view.snapshot.outline,
            mixed: self.view.mixed.paths_in(&component.name),
            edits: Vec::new(),
            menu: self.field_menu(component),
        };
        let mut fields: Vec<_> = component
            .fields
            .iter()
            .filter_map(|it| Some((described.field(&it.name)?.1, it)))
            .collect();
        if let Some(row) = self.row.filter(|_| component.kind == ComponentKind::BuiltIn) {
            fields.retain(|(member, _)| {
                relevance::applies(&row.built_ins, &described.name, &member.name)
            });
        }
        fields.sort_by_key(|(member, _)| (!member.public, !member.group.is_empty()));
        let mut heading = "";
        for (member, field) in fields {
            let group = if member.public { member.group.as_str() } else { "State" };
            if std::mem::replace(&mut heading, group) != group && !group.is_empty() {
                widgets::row(ui, |ui| ui.label(widgets::faint(group).font(theme::strong_font())));
            }
            if form.field(ui, member, field) {
                self.changes.push(Change::Reset {
                    component: component.name.clone(),
                    path: FieldPath::new(&field.name),
                });
            }
        }
        self.actions.extend(form.menu.chosen);
        let set = |(path, value)| Change::Set { component: component.name.clone(), path, value };
        self.changes.extend(form.edits.into_iter().map(set));

        for button in &described.buttons {
            let widget = egui::Button::new(widgets::sentence_case(button));
            let response = widgets::row(ui, |ui| ui.add_enabled(self.is_in_play, widget));
            if response.on_disabled_hover_text("Buttons work during play").clicked() {
                self.changes.push(Change::Press {
                    behaviour: component.name.clone(),
                    button: button.clone(),
                });
            }
        }
    }

    fn orphan(
        &mut self,
        ui: &mut Ui,
        component: &ComponentView,
        Orphan { path, value, reason }: &Orphan,
    ) {
        let label = RichText::new(path.to_string()).color(theme::WARNING);
        let label = widgets::property(ui, 0, label, |ui, _| {
            widgets::at_right(ui, |ui| {
                if widgets::icon_button(ui, Icon::Trash2, &format!("Discard {path}")).clicked() {
                    self.changes.push(Change::Reset {
                        component: component.name.clone(),
                        path: path.clone(),
                    });
                }
                if let Some(described) =
                    self.view.schema.behaviour(&component.name).filter(|_| path.steps.is_empty())
                {
                    let fields = described
                        .fields
                        .iter()
                        .filter(|field| field.public)
                        .map(|field| &field.name);
                    self.reassign_menu(ui, &component.name, Some(&path.field), fields.collect());
                }
                widgets::at_left(ui, |ui| {
                    ui.add(Label::new(widgets::faint(value.brief())).truncate())
                });
            });
        });
        label.on_hover_text(format!("Kept, but not used: {reason}"));
    }

    fn reassign_menu(
        &mut self,
        ui: &mut Ui,
        component: &str,
        orphan: Option<&str>,
        choices: Vec<&String>,
    ) {
        if self.is_in_play || choices.is_empty() {
            return;
        }
        let button = widgets::icon_button(
            ui,
            Icon::Replace,
            &format!("Reassign {}", orphan.unwrap_or(component)),
        );
        let chosen = search::menu(
            &button,
            choices.into_iter().map(|it| Choice::new(it, format!("To {it}"))),
        );
        if let Some(to) = chosen {
            let (component, orphan) = (component.to_owned(), orphan.map(str::to_owned));
            self.changes.push(Change::Reassign { component, orphan, to: to.clone() });
        }
    }

    fn attach_menu(&mut self, ui: &mut Ui, entity: &EntityView) {
        let schema = &self.view.schema;
        let button = ui.button("Add behaviour");
        let is_lacking = |name: &String| {
            entity.components.iter().all(|it| it.name != *name)
                || self.view.mixed.partial.contains(name)
        };
        let lacking = std::iter::once_with(|| {
            let mut all: Vec<(String, &Behaviour)> =
                schema.attachable().map(|it| (it.name.clone(), it)).collect();
            all.sort_by(|a, b| a.0.cmp(&b.0));
            all.extend(
                built_in_schema()
                    .behaviours
                    .iter()
                    .map(|it| (schema.name_of_built_in(&it.name), it)),
            );
            all.into_iter().filter(|(name, _)| is_lacking(name))
        });
        let choices = lacking
            .flatten()
            .map(|(name, it)| Choice { doc: &it.doc, ..Choice::new(Some(name.clone()), name) });
        // A new collider begins as large as the model or the sprite.
        let has_art = self
            .row
            .is_some_and(|it| it.built_ins.model().is_some() || it.built_ins.sprite.is_some());
        match search::menu(&button, choices.chain([Choice::new(None, "New behaviour…")])) {
            Some(Some(name))
                if has_art
                    && !self.is_multiple
                    && schema.built_in(&name) == Some(Collider::NAME) =>
            {
                self.actions.push(Action::FitCollider)
            }
            Some(Some(component)) => self.changes.push(Change::Attach { component }),
            Some(None) => self.actions.push(Action::NewBehaviour),
            None => {}
        }
    }
}

fn body(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    theme::band(Color32::TRANSPARENT)
        .inner_margin(egui::vec2(theme::GAP, theme::GAP / 2.0))
        .show(ui, contents);
}

/// A bare checkbox. Returns its new state if it was clicked.
fn switch(ui: &mut Ui, is_on: bool, is_mixed: bool, label: &str) -> Option<bool> {
    let (response, changed) = checkbox(ui, is_on, is_mixed);
    response.on_hover_text(label).widget_info(|| {
        WidgetInfo::selected(Role::CheckBox, true, changed.unwrap_or(is_on), label)
    });
    changed
}
