//! The band over a component: it folds, switches, and has a menu.

use super::{Inspector, Place, switch};
use crate::ui::action::Action;
use crate::ui::{theme, widgets};
use egui::{Label, Sense, Ui};
use lucide_icons::Icon;
use rekindle::Component;
use rekindle_model::component::{Collider, PROPERTIES};
use rekindle_model::edit::Change;
use rekindle_model::schema::Behaviour;
use rekindle_model::value::FieldPath;
use rekindle_model::view::{ComponentKind, ComponentView};

impl Inspector<'_> {
    /// Returns whether the component is unfolded.
    pub(super) fn header(
        &mut self,
        ui: &mut Ui,
        component: &ComponentView,
        described: Option<&Behaviour>,
        place: Place,
    ) -> bool {
        let (name, mixed) = (&component.name, &self.view.mixed);
        let is_open = !self.panel.folded.contains(name);
        widgets::header(ui, |ui| {
            let band = ui.interact(ui.max_rect(), ui.scope_id().with("band"), Sense::CLICK);
            band.widget_info(|| {
                egui::WidgetInfo::labeled(egui::Role::Button, true, format!("Header of {name}"))
            });
            if (widgets::fold_arrow(ui, name, is_open) || band.clicked())
                && !self.panel.folded.remove(name)
            {
                self.panel.folded.insert(name.clone());
            }
            if place.is_removable && component.kind != ComponentKind::BuiltIn {
                let enabled = switch(
                    ui,
                    component.enabled,
                    mixed.switched.contains(name),
                    &format!("Enable {name}"),
                );
                self.changes.extend(
                    enabled.map(|enabled| Change::Enable { behaviour: name.clone(), enabled }),
                );
            }
            let title = ui.add(Label::new(widgets::strong(name)).truncate());
            match described {
                Some(described) if described.doc.is_empty() => {}
                Some(described) => drop(title.on_hover_text(&described.doc)),
                None if self.view.schema.behaviours.is_empty() => {
                    drop(ui.label(widgets::faint("not built yet")))
                }
                None => drop(ui.colored_label(theme::WARNING, "missing")),
            }
            if mixed.partial.contains(name) {
                ui.label(widgets::faint("not on all"));
            }
            band.context_menu(|ui| self.menu(ui, component, described, place));
            widgets::at_right(ui, |ui| {
                let more =
                    widgets::icon_button(ui, Icon::EllipsisVertical, &format!("Menu of {name}"));
                egui::Popup::menu(&more).show(|ui| self.menu(ui, component, described, place));
                if place.is_removable
                    && widgets::icon_button(ui, Icon::X, &format!("Remove {name}")).clicked()
                {
                    self.changes.push(Change::Detach { component: name.clone() });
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
        is_open
    }

    fn menu(
        &mut self,
        ui: &mut Ui,
        component: &ComponentView,
        described: Option<&Behaviour>,
        place: Place,
    ) {
        let name = &component.name;
        let mut is_chosen = |icon, label: &str, is_enabled: bool| {
            ui.add_enabled(is_enabled, |ui: &mut Ui| widgets::menu_item(ui, icon, label, "", false))
                .clicked()
        };
        // Private fields are the game's own state.
        let is_public = |field: &str| {
            component.is_built_in(PROPERTIES)
                || described.and_then(|it| it.field(field)).is_some_and(|it| it.1.public)
        };
        let fields = || component.fields.iter().filter(|field| is_public(&field.name));
        if is_chosen(Icon::Copy, "Copy values", described.is_some()) {
            self.panel.copied =
                Some(ComponentView { fields: fields().cloned().collect(), ..component.clone() });
        }
        let copied = self.panel.copied.as_ref().map(|it| it.name.as_str());
        let label = copied
            .filter(|it| it != name)
            .map_or("Paste values".into(), |other| format!("Paste {other}"));
        if is_chosen(Icon::ClipboardPaste, &label, copied.is_some()) {
            self.paste();
        }
        if is_chosen(Icon::RotateCcw, "Reset values", described.is_some()) {
            let set = fields().filter(|field| self.is_multiple || field.is_set);
            self.changes.extend(set.map(|field| Change::Reset {
                component: name.clone(),
                path: FieldPath::new(&field.name),
            }));
        }
        if component.is_built_in(Collider::NAME) && is_chosen(Icon::Shrink, "Fit to model", true) {
            self.actions.push(Action::FitCollider);
        }
        if component.kind == ComponentKind::BuiltIn {
            return;
        }
        for (icon, label, position) in
            [(Icon::ArrowUp, "Move up", place.above), (Icon::ArrowDown, "Move down", place.below)]
        {
            if is_chosen(icon, label, position.is_some()) {
                self.changes.extend(
                    position.map(|position| Change::Reorder { behaviour: name.clone(), position }),
                );
            }
        }
        if is_chosen(Icon::FileCode, "Open the source", described.is_some()) {
            self.actions.extend(described.map(|it| Action::OpenSource(it.file.clone(), it.line)));
        }
    }

    /// Gives the entities the component that was copied, or else just its values.
    pub(super) fn paste(&mut self) {
        let Some(ComponentView { name, fields, .. }) = &self.panel.copied else { return };
        let own =
            self.view.selected.iter().flat_map(|it| &it.components).find(|it| it.name == *name);
        if own.is_none() || self.view.mixed.partial.contains(name) {
            self.changes.push(Change::Attach { component: name.clone() });
        }
        for field in fields {
            // What needs no change goes on following its default, or its prefab.
            let differs = own.map_or(field.is_set, |own| {
                own.fields.iter().all(|it| (&it.name, &it.value) != (&field.name, &field.value))
            });
            if differs || self.is_multiple {
                self.changes.push(Change::Set {
                    component: name.clone(),
                    path: FieldPath::new(&field.name),
                    value: field.value.clone(),
                });
            }
        }
    }
}
