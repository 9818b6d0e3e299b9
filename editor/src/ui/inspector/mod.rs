//! The selected entity's components and scripts.

mod names;
mod properties;
mod tasks;

use super::action::Action;
use super::fields::Form;
use super::shell::Shell;
use super::{theme, widgets};
use egui::{Color32, Label, RichText, Role, ScrollArea, Ui, WidgetInfo};
use lucide_icons::Icon;
use rekindle_model::component::{PROPERTIES, built_in_schema, unqualified};
use rekindle_model::edit::{Change, Edit};
use rekindle_model::schema::{Behaviour, Schema};
use rekindle_model::snapshot::Outline;
use rekindle_model::value::FieldPath;
use rekindle_model::view::{ComponentKind, ComponentView, EntityView, GLOBALS, Orphan};
use rekindle_player::rigs::Rigs;
use rekindle_session::Pin;
use rekindle_session::{View, command};
use std::collections::HashSet;

pub(super) fn show(
    ui: &mut Ui,
    shell: &mut Shell<'_>,
    document_outline: &Outline,
    rigs: &mut Rigs,
) {
    let (view, is_in_play) = (&**shell.view, shell.is_in_play());
    let Some(entity) = &view.selected else {
        return widgets::hint(ui, "Select an entity in the hierarchy or the viewport.");
    };
    let panel = ui.interact(ui.max_rect(), ui.scope_id().with("panel"), egui::Sense::hover());
    let is_cancelled = was_escape_just_pressed(ui);
    show_prefab(ui, shell, document_outline, &entity.id);
    let changes =
        shell.dropped_behaviours(&panel).into_iter().map(|component| Change::Attach { component });
    rigs.follow_assets(shell.client.asset_source());
    let mut inspector = Inspector {
        view,
        files: &shell.status.files,
        rigs,
        is_in_play,
        changes: changes.collect(),
        wants_new: false,
        to_plot: None,
    };
    let others = shell.selection.0.len().saturating_sub(1);
    // Ids include the entity's, so that half-typed text never lands on the next one selected.
    ScrollArea::vertical()
        .auto_shrink(false)
        .show(ui, |ui| ui.push_id(&entity.id, |ui| inspector.entity(ui, entity, others)));
    if inspector.rigs.follow_assets(shell.client.asset_source()) {
        ui.ctx().request_repaint();
    }
    shell.actions.extend(inspector.wants_new.then_some(Action::NewBehaviour));
    let pin = |(component, path)| Action::Plot(Pin { entity: entity.id.clone(), component, path });
    shell.actions.extend(inspector.to_plot.take().map(pin));
    if !inspector.changes.is_empty() && !is_cancelled {
        // A click that has moved the selection on also enters what was typed for this entity.
        let others =
            shell.selection.0.iter().filter(|_| shell.selection.primary() == Some(&entity.id));
        let selected: HashSet<&String> = others.chain([&entity.id]).collect();
        let rows = view.snapshot.outline.iter().filter(|row| selected.contains(&row.id));
        let edits = rows.flat_map(|row| {
            let suitable = inspector
                .changes
                .iter()
                .filter(|change| row.id == entity.id || change.suits(&view.schema, row));
            suitable.map(|change| Edit { entity: row.id.clone(), change: change.clone() })
        });
        shell.edit(ui, edits.collect());
    }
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

struct Inspector<'a> {
    view: &'a View,
    files: &'a [String],
    rigs: &'a mut Rigs,
    is_in_play: bool,
    changes: Vec<Change>,
    /// Whether the user asked to write a new behaviour.
    wants_new: bool,
    /// The component and field that the user asked to plot.
    to_plot: Option<(String, FieldPath)>,
}

impl Inspector<'_> {
    fn entity(&mut self, ui: &mut Ui, entity: &EntityView, others: usize) {
        if entity.id == GLOBALS {
            return self.globals(ui, entity);
        }
        body(ui, |ui| {
            widgets::row(ui, |ui| {
                self.changes.extend(
                    switch(ui, entity.active, "Active").map(|active| Change::Activate { active }),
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
            let above = position.checked_sub(built_ins + 1).filter(|_| !self.is_in_play);
            ui.push_id(&component.name, |ui| self.component(ui, component, position > 0, above));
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
            ui.push_id(&component.name, |ui| self.component(ui, component, false, None));
        }
    }

    /// `above` is the position that a script can move up to.
    fn component(
        &mut self,
        ui: &mut Ui,
        component: &ComponentView,
        is_removable: bool,
        above: Option<usize>,
    ) {
        let name = &component.name;
        let schema = if component.kind == ComponentKind::BuiltIn {
            built_in_schema()
        } else {
            &self.view.schema
        };
        let described = schema
            .behaviour(unqualified(name))
            .filter(|_| component.kind != ComponentKind::Missing);
        widgets::header(ui, |ui| {
            if is_removable && component.kind != ComponentKind::BuiltIn {
                let enabled = switch(ui, component.enabled, &format!("Enable {name}"));
                self.changes.extend(
                    enabled.map(|enabled| Change::Enable { behaviour: name.clone(), enabled }),
                );
            }
            let title = ui.label(widgets::strong(name));
            match described {
                Some(described) if described.doc.is_empty() => {}
                Some(described) => drop(title.on_hover_text(&described.doc)),
                None if self.view.schema.behaviours.is_empty() => {
                    drop(ui.label(widgets::faint("not built yet")))
                }
                None => drop(ui.colored_label(theme::WARNING, "missing")),
            }
            widgets::at_right(ui, |ui| {
                if is_removable
                    && widgets::icon_button(ui, Icon::X, &format!("Remove {name}")).clicked()
                {
                    self.changes.push(Change::Detach { component: name.clone() });
                }
                if let Some(position) = above
                    && widgets::icon_button(ui, Icon::ArrowUp, &format!("Move {name} up")).clicked()
                {
                    self.changes.push(Change::Reorder { behaviour: name.clone(), position });
                }
                if described.is_none() {
                    self.reassign_menu(
                        ui,
                        name,
                        None,
                        self.view.schema.attachable().map(|it| &it.name).collect(),
                    );
                }
            });
        });
        body(ui, |ui| {
            if component.is_built_in(PROPERTIES) {
                return properties::show(ui, component, &mut self.changes);
            }
            described
                .into_iter()
                .for_each(|described| self.fields(ui, schema, described, component));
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
            names::names_for(&described.name, &it.id, &self.view.snapshot.outline, self.rigs)
        });
        let mut form = Form {
            schema,
            files: self.files,
            names: names.as_deref().unwrap_or_default(),
            outline: &self.view.snapshot.outline,
            edits: Vec::new(),
            to_plot: None,
        };
        let mut fields: Vec<_> = component
            .fields
            .iter()
            .filter_map(|it| Some((described.field(&it.name)?.1, it)))
            .collect();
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
        self.to_plot =
            form.to_plot.map(|path| (component.name.clone(), path)).or(self.to_plot.take());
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
        egui::Popup::menu(&button).show(|ui| {
            for to in
                choices.into_iter().filter(|choice| ui.button(format!("To {choice}")).clicked())
            {
                let (component, orphan) = (component.to_owned(), orphan.map(str::to_owned));
                self.changes.push(Change::Reassign { component, orphan, to: to.clone() });
            }
        });
    }

    fn attach_menu(&mut self, ui: &mut Ui, entity: &EntityView) {
        let schema = &self.view.schema;
        let mut choices: Vec<(String, &Behaviour)> =
            schema.attachable().map(|it| (it.name.clone(), it)).collect();
        choices.sort_by(|a, b| a.0.cmp(&b.0));
        choices.extend(
            built_in_schema().behaviours.iter().map(|it| (schema.name_of_built_in(&it.name), it)),
        );
        choices.retain(|(name, _)| entity.components.iter().all(|it| it.name != *name));
        ui.menu_button("Add behaviour", |ui| {
            self.wants_new = ui.button("New behaviour…").clicked();
            ui.separator();
            ScrollArea::vertical().show(ui, |ui| {
                for (name, choice) in choices {
                    let button = ui.button(&name);
                    if button.clicked() {
                        self.changes.push(Change::Attach { component: name });
                    } else if !choice.doc.is_empty() {
                        button.on_hover_text(&choice.doc);
                    }
                }
            });
        });
    }
}

fn body(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    theme::band(Color32::TRANSPARENT)
        .inner_margin(egui::vec2(theme::GAP, theme::GAP / 2.0))
        .show(ui, contents);
}

/// A bare checkbox. Returns its new state if it was clicked.
fn switch(ui: &mut Ui, mut is_on: bool, label: &str) -> Option<bool> {
    let response = ui.add(egui::Checkbox::without_text(&mut is_on)).on_hover_text(label);
    response.widget_info(|| WidgetInfo::selected(Role::CheckBox, true, is_on, label));
    response.changed().then_some(is_on)
}
