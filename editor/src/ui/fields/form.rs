//! The rows of a value, and of the values in it.

use super::leaves;
use super::menu::FieldMenu;
use super::pickers::{self, Current};
use super::slot::{MIXED, Slot};
use crate::ui::search::{Choice, picker};
use crate::ui::{theme, widgets};
use egui::{Response, RichText, Ui};
use lucide_icons::Icon;
use rekindle_model::schema::{Member, Record, Schema, Type, pairs_of, variant_of};
use rekindle_model::snapshot::Outline;
use rekindle_model::value::{FieldPath, Step, Value};
use rekindle_model::view::FieldView;

use std::borrow::Cow;

/// How many items of a long list are drawn before the user asks for more.
const PAGE: usize = 100;

pub(in crate::ui) struct Form<'a> {
    pub schema: &'a Schema,
    pub outline: &'a Outline,
    pub files: &'a [String],
    /// What its texts can be, if that is known.
    pub names: &'a [String],
    /// Where the selected entities differ.
    pub mixed: &'a [FieldPath],
    /// What the user changed in this frame.
    pub edits: Vec<(FieldPath, Value)>,

    pub menu: FieldMenu<'a>,
}

/// One of the rows under a value's own.
struct Part<'v> {
    label: String,
    doc: String,
    slot: Slot<'v>,
    /// The index by which it can be removed from its collection.
    item: Option<usize>,
}

impl Form<'_> {
    /// Returns whether the user asked for its default back.
    pub(in crate::ui) fn field(&mut self, ui: &mut Ui, member: &Member, field: &FieldView) -> bool {
        let slot = Slot {
            path: FieldPath::new(&field.name),
            ty: member.ty,
            value: &field.value,
            range: member.range,
            mixed: self.mixed,
        };
        let label = widgets::sentence_case(&field.name);
        let reset = field.is_set.then(|| (Icon::RotateCcw, format!("Reset {}", field.name)));
        let color = if field.is_set { theme::TEXT_STRONG } else { theme::TEXT };
        self.rows(ui, 0, (RichText::new(label).color(color), &member.doc), &slot, reset)
    }

    /// Shows a value's row and those under it. Returns whether `button`, at its end, was clicked.
    fn rows(
        &mut self,
        ui: &mut Ui,
        depth: usize,
        (label, doc): (RichText, &str),
        slot: &Slot<'_>,
        button: Option<(Icon, String)>,
    ) -> bool {
        let (mut is_clicked, mut owner) = (false, None);
        let label = ui.push_id(&slot.path, |ui| {
            widgets::property(ui, depth, label, |ui, label| {
                let [mut editor, mut end] = widgets::split_off_button(ui);
                owner = self.editor(&mut editor, label, slot);
                is_clicked = button.is_some_and(|(icon, label)| {
                    widgets::icon_button(&mut end, icon, &label).clicked()
                });
            })
        });
        let is_vector = matches!(self.schema[slot.ty], Type::Vector { .. } | Type::Rotation);
        self.menu.offer(ui, &label.inner, &slot.path, slot.value, is_vector);
        if !doc.is_empty() {
            label.inner.on_hover_text(doc);
        }
        if let Some(owner) = owner {
            self.rows_under(ui, depth + 1, &owner);
        }
        is_clicked
    }

    fn rows_under(&mut self, ui: &mut Ui, depth: usize, owner: &Slot<'_>) {
        let id = ui.scope_id().with((&owner.path, "shown"));
        let shown = ui.data(|data| data.get_temp(id)).unwrap_or(PAGE);
        let is_table =
            matches!((&self.schema[owner.ty], owner.value), (Type::Map { .. }, Value::Table(_)));
        // Of a packed list, only these are unpacked.
        let items: Vec<Cow<'_, Value>> =
            owner.value.items().into_iter().flatten().take(shown).collect();
        for Part { label, doc, slot, item } in self.parts(owner, &items, shown) {
            let mut new_key = None;
            if is_table {
                let key = |ui: &mut Ui, name: &Response| {
                    new_key = leaves::text_box(ui, name, &label, false)
                };
                ui.push_id((&slot.path, "key"), |ui| {
                    widgets::property(ui, depth, "Key".into(), key)
                });
            }
            let remove = item.map(|_| (Icon::Minus, format!("Remove {}", slot.path)));
            let is_removed = self.rows(
                ui,
                depth,
                (if is_table { "Value" } else { &label }.into(), &doc),
                &slot,
                remove,
            );
            if let Some(index) = item.filter(|_| is_removed || new_key.is_some()) {
                let mut items = self.items(owner);
                items.remove(index);
                items.extend(
                    new_key.map(|key| Value::List(vec![Value::Text(key), slot.value.clone()])),
                );
                self.edits.push((owner.path.clone(), Value::List(items)));
            }
        }
        if length_of(owner.value) > shown && widgets::row(ui, |ui| ui.button("Show more")).clicked()
        {
            ui.data_mut(|data| data.insert_temp(id, shown + PAGE));
        }
    }

    /// Fills the right of a row. Returns the value whose parts go under it, if any.
    fn editor<'v>(&mut self, ui: &mut Ui, label: &Response, slot: &Slot<'v>) -> Option<Slot<'v>> {
        let schema = self.schema;
        match &schema[slot.ty] {
            Type::Option(element) => {
                let is_partial = slot.is_mixed_whole() && *slot.value == Value::Null;
                let (response, changed) =
                    leaves::checkbox(ui, *slot.value != Value::Null, is_partial);
                response.labelled_by(label.id);
                if let Some(is_some) = changed {
                    let some = || schema.some_value(*element, schema.initial(*element));
                    self.edits
                        .push((slot.path.clone(), if is_some { some() } else { Value::Null }));
                }
                if *slot.value == Value::Null {
                    ui.label(widgets::faint("None"));
                    return None;
                }
                let inside = schema.inside_some(*element, slot.value);
                let step = (!std::ptr::eq(inside, slot.value)).then(|| Step::Key("some".into()));
                self.editor(ui, label, &slot.inner(step, *element, inside))
            }
            Type::Tuple(Record { members, .. }) if members.len() == 1 => {
                self.editor(ui, label, &slot.member(None, &members[0], slot.value))
            }
            Type::Enum(record) => self.variant(ui, label, slot, record),
            Type::List(_) | Type::Set(_) | Type::Map { .. } => {
                self.collection(ui, slot);
                Some(slot.clone())
            }
            Type::Array { element, length: 3 } if schema[*element] == Type::Bool => {
                self.edits.extend(leaves::axis_switches(ui, slot));
                None
            }
            Type::Text if !self.names.is_empty() => {
                let chosen = pickers::name(
                    ui,
                    label,
                    Current::of(slot.value, slot.is_mixed_whole()),
                    self.names,
                );
                self.edits.extend(chosen.map(|name| (slot.path.clone(), name)));
                None
            }
            Type::Tuple(_) | Type::Struct(_) | Type::Array { .. } => Some(slot.clone()),
            _ => {
                let edit = leaves::leaf(ui, label, slot, self.schema, self.outline, self.files);
                self.edits.extend(edit);
                None
            }
        }
    }

    fn variant<'v>(
        &mut self,
        ui: &mut Ui,
        label: &Response,
        slot: &Slot<'v>,
        record: &Record,
    ) -> Option<Slot<'v>> {
        let (current, data) = variant_of(slot.value)?;
        let is_mixed = slot.is_mixed_whole();
        let choices = record.members.iter().enumerate().map(|(index, variant)| {
            Choice::new(index, widgets::sentence_case(&variant.name))
                .current_if(variant.name == current && !is_mixed)
        });
        let shown = if is_mixed { MIXED.into() } else { widgets::sentence_case(current) };
        match picker(ui, label, shown.into(), choices)
            .0
            .map(|index| (index, &record.members[index]))
        {
            Some((_, variant)) if variant.name == current => {
                self.edits.extend(is_mixed.then(|| (slot.path.clone(), slot.value.clone())))
            }
            Some((index, variant)) => {
                let value =
                    self.schema.variant_value(record, index, self.schema.initial(variant.ty));
                self.edits.push((slot.path.clone(), value));
            }
            None => {}
        }
        let variant = record.members.iter().find(|variant| variant.name == current)?;
        Some(slot.inner(Some(Step::Key(current.into())), variant.ty, data?))
    }

    fn collection(&mut self, ui: &mut Ui, slot: &Slot<'_>) {
        let count = length_of(slot.value);
        let words = format!("{count} item{}", if count == 1 { "" } else { "s" });
        ui.label(widgets::faint(if slot.is_mixed_whole() { MIXED } else { &words }));
        if widgets::at_right(ui, |ui| {
            widgets::icon_button(ui, Icon::Plus, &format!("Add to {}", slot.path))
        })
        .clicked()
        {
            let mut items = self.items(slot);
            items.push(self.schema.new_item(slot.ty, &items));
            self.edits.push((slot.path.clone(), Value::List(items)));
        }
    }

    /// A collection as a list: of `[key, value]` pairs, if it is a map.
    fn items(&self, slot: &Slot<'_>) -> Vec<Value> {
        match slot.value.items() {
            Some(items) => items.map(Cow::into_owned).collect(),
            None => pairs_of(slot.value)
                .into_iter()
                .flatten()
                .map(|(key, it)| Value::List(vec![key, it.clone()]))
                .collect(),
        }
    }

    fn parts<'v>(
        &self,
        owner: &Slot<'v>,
        items: &'v [Cow<'_, Value>],
        shown: usize,
    ) -> Vec<Part<'v>> {
        let items = items.iter().map(|item| &**item).enumerate();
        let part = |label: String, slot, item| Part { label, doc: String::new(), slot, item };
        let numbered = |index: usize, ty, value, is_removable: bool| {
            part(
                index.to_string(),
                owner.inner(Some(Step::Index(index)), ty, value),
                is_removable.then_some(index),
            )
        };
        match (&self.schema[owner.ty], owner.value) {
            (Type::Struct(record), value) => {
                let named = |member: &Member| {
                    let slot = owner.member(
                        Some(Step::Key(member.name.clone())),
                        member,
                        value.entry(&member.name)?,
                    );
                    Some(Part {
                        doc: member.doc.clone(),
                        ..part(widgets::sentence_case(&member.name), slot, None)
                    })
                };
                record.members.iter().filter_map(named).collect()
            }
            (Type::Tuple(Record { members, .. }), value) if members.len() == 1 => {
                vec![part("Value".into(), owner.member(None, &members[0], value), None)]
            }
            (Type::Tuple(record), _) => items
                .zip(&record.members)
                .map(|((index, item), it)| numbered(index, it.ty, item, false))
                .collect(),
            (Type::Array { element, .. }, _) => {
                items.map(|(index, it)| numbered(index, *element, it, false)).collect()
            }
            (Type::List(element) | Type::Set(element), _) => {
                items.map(|(index, item)| numbered(index, *element, item, true)).collect()
            }
            (Type::Map { value: element, .. }, Value::Table(table)) => {
                let entry = |(index, (key, value)): (usize, (&str, &'v Value))| {
                    part(
                        key.into(),
                        owner.inner(Some(Step::Key(key.into())), *element, value),
                        Some(index),
                    )
                };
                table.iter().enumerate().take(shown).map(entry).collect()
            }
            (Type::Map { key, value: element }, _) => {
                let pair = |(index, pair): (usize, &'v Value)| {
                    let sides = [("Key", *key, Some(index)), ("Value", *element, None)].into_iter();
                    let outer = owner.inner(Some(Step::Index(index)), owner.ty, pair);
                    sides.zip(pair.as_list().unwrap_or_default()).enumerate().map(
                        move |(side, ((label, ty, item), it))| {
                            part(label.into(), outer.inner(Some(Step::Index(side)), ty, it), item)
                        },
                    )
                };
                items.flat_map(pair).collect()
            }
            _ => Vec::new(),
        }
    }
}

fn length_of(value: &Value) -> usize {
    value.items().map(|it| it.len()).or(value.as_table().map(|it| it.iter().len())).unwrap_or(0)
}
