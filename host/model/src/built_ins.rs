//! The built-in components that an entity may have or lack, behind one interface.

use crate::component::{BuiltIn, PROPERTIES, declared};
use crate::diagnostic::not_among;
use crate::edit;
use crate::schema::Member;
use crate::value::{FieldPath, Table, Value, legible};
use crate::view::{ComponentKind, ComponentView, FieldView, Focus};
use rekindle::__private::Reader;
use rekindle::{ColliderShape, Component, Field, Transform};
use serde::{Deserialize, Deserializer, Serialize};
use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

/// How many different sets of components are remembered, to be shared.
const MAX_RECENT: usize = 256;

macro_rules! store {
    ($($key:ident: $component:ident,)*) => {
        /// They are boxed, as most entities lack most.
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        pub struct Components {
            $(#[serde(with = "crate::as_field::optional")]
            pub $key: Option<Box<declared::$component>>,)*
            /// Named values of any type.
            pub properties: Option<Table>,
        }

        static NO_COMPONENTS: Components = Components { $($key: None,)* properties: None };

        const SLOT_COUNT: usize = [$(stringify!($key),)* PROPERTIES].len();

        impl Components {
            pub fn slots(&self) -> [&dyn Slot; SLOT_COUNT] {
                [$(&self.$key,)* &self.properties]
            }

            pub fn slots_mut(&mut self) -> [&mut dyn Slot; SLOT_COUNT] {
                [$(&mut self.$key,)* &mut self.properties]
            }
        }
    };
}

rekindle::__built_ins!(store);

/// An entity's optional built-in components. Copies share them until one is changed, and so do
/// entities that are read with the same ones.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct BuiltIns(#[serde(deserialize_with = "deserialize_shared")] Option<Arc<Components>>);

impl Deref for BuiltIns {
    type Target = Components;

    fn deref(&self) -> &Components {
        self.0.as_deref().unwrap_or(&NO_COMPONENTS)
    }
}

impl DerefMut for BuiltIns {
    fn deref_mut(&mut self) -> &mut Components {
        Arc::make_mut(self.0.get_or_insert_default())
    }
}

impl PartialEq for BuiltIns {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl From<Components> for BuiltIns {
    fn from(components: Components) -> Self {
        Self((components != NO_COMPONENTS).then(|| shared(components)))
    }
}

fn deserialize_shared<'de, D: Deserializer<'de>>(
    from: D,
) -> Result<Option<Arc<Components>>, D::Error> {
    Ok(Option::deserialize(from)?.map(shared))
}

/// Most entities of a large scene have the same components as many others. They are compared by their
/// encoding, in which 0 differs from -0.
fn shared(components: Components) -> Arc<Components> {
    type Recent = HashMap<Vec<u8>, Arc<Components>>;
    thread_local!(static RECENT: RefCell<(Vec<u8>, Recent)> = RefCell::default());
    if components.properties.is_some() {
        return components.into();
    }
    RECENT.with_borrow_mut(|(encoding, recent)| {
        encoding.clear();
        for slot in components.slots() {
            encoding.push(slot.is_filled().into());
            slot.encode(encoding);
        }
        recent.get(encoding).cloned().unwrap_or_else(|| {
            if recent.len() == MAX_RECENT {
                recent.clear();
            }
            Arc::clone(recent.entry(encoding.clone()).or_insert(components.into()))
        })
    })
}

legible!(BuiltIns as Value: |built_ins: &BuiltIns| built_ins.to_value(), |value: Value| BuiltIns::from_value(&value));

/// Why a stored value does not suit a component: the key that is at fault, if one is, and the cause.
pub type Unfit = (Option<String>, String);

/// The place for one kind of component.
pub trait Slot {
    fn name(&self) -> &'static str;
    /// The keys that its table may have, unless any will do.
    fn members(&self) -> Option<&'static [Member]>;
    /// What those are when they are left out.
    fn defaults(&self) -> Option<&'static Table>;
    fn is_filled(&self) -> bool;
    /// All of it, as a scene file has it.
    fn stored(&self) -> Option<Value>;
    /// Fills it from such a value, or empties it.
    fn put(&mut self, stored: Option<&Value>) -> Result<(), Unfit>;
    fn put_default(&mut self);
    fn view(&self, focus: &Focus) -> Option<ComponentView>;
    /// As [`edit::change_built_in`]; `None` if it is empty.
    fn change(&mut self, path: &FieldPath, value: Option<&Value>) -> Option<Result<(), String>>;
    /// Appends the ABI's encoding of it, if it has one.
    fn encode(&self, out: &mut Vec<u8>);
    /// Fills it from that encoding.
    fn decode(&mut self, bytes: &[u8]);

    /// Its key in a scene file.
    fn key(&self) -> &'static str;
}

impl BuiltIns {
    pub fn slot(&self, component: &str) -> Option<&dyn Slot> {
        self.slots().into_iter().find(|slot| slot.name() == component)
    }

    pub fn slot_mut(&mut self, component: &str) -> Option<&mut dyn Slot> {
        self.slots_mut().into_iter().find(|slot| slot.name() == component)
    }

    /// `component` is a plain name. Every entity has a transform.
    pub fn has(&self, component: &str) -> bool {
        component == Transform::NAME || self.slot(component).is_some_and(Slot::is_filled)
    }

    /// The plain names of those that it has, but for the transform.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.slots().into_iter().filter(|slot| slot.is_filled()).map(|slot| slot.name())
    }

    pub fn tags(&self) -> impl Iterator<Item = &str> {
        self.tags.iter().flat_map(|it| &it.tags).map(String::as_str)
    }

    /// The models and images that it shows.
    pub fn files(&self) -> impl Iterator<Item = &'static str> {
        let images = [
            self.mesh.as_ref().map(|it| it.texture),
            self.sprite.as_ref().map(|it| it.image),
            self.emitter.as_ref().map(|it| it.image),
            self.camera.as_ref().map(|it| it.sky_image),
        ];
        let images = images.into_iter().flatten().filter(|it| it.is_set()).map(|it| it.path());
        self.model().into_iter().chain(images)
    }

    pub fn has_tag(&self, tag: &str) -> bool {
        self.tags().any(|known| known == tag)
    }

    /// Whether its collider is made from the triangles of its mesh.
    pub fn has_modelled_collider(&self) -> bool {
        let shape = self.collider.as_ref().map(|collider| collider.shape);
        matches!(shape, Some(ColliderShape::Mesh | ColliderShape::Convex))
    }

    /// The path of its mesh's model.
    pub fn model(&self) -> Option<&'static str> {
        Some(self.mesh.as_ref()?.model.path()).filter(|path| !path.is_empty())
    }

    /// The same if such a collider is made from it.
    pub fn solid_model(&self) -> Option<&str> {
        self.model().filter(|_| self.has_modelled_collider())
    }

    /// Whether it has any of the components that are about animation or particles.
    pub fn has_art(&self) -> bool {
        let Components { sprite, animator, parts, socket, emitter, .. } = &**self;
        sprite.is_some()
            || animator.is_some()
            || parts.is_some()
            || socket.is_some()
            || emitter.is_some()
    }

    /// Its tags, and its collider's layer.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        let layer = self.collider.iter().map(|collider| &collider.layer);
        layer.map(String::as_str).chain(self.tags())
    }

    /// Adds or removes a component. False if `component` is not one of these.
    pub fn set_present(&mut self, component: &str, is_present: bool) -> bool {
        let set = |slot: &mut dyn Slot| {
            if is_present { slot.put_default() } else { drop(slot.put(None)) }
        };
        self.slot_mut(component).map(set).is_some()
    }

    /// `None` if it has no such component.
    pub fn change(
        &mut self,
        component: &str,
        path: &FieldPath,
        value: Option<&Value>,
    ) -> Option<Result<(), String>> {
        self.slot_mut(component)?.change(path, value)
    }

    /// Takes over each component that `other` has.
    pub fn fill_from(&mut self, other: &Self) {
        for (slot, theirs) in self.slots_mut().into_iter().zip(other.slots()) {
            theirs.stored().into_iter().for_each(|stored| drop(slot.put(Some(&stored))));
        }
    }

    /// A table with the keys of a scene file.
    fn to_value(&self) -> Value {
        Value::Table(
            self.slots()
                .into_iter()
                .filter_map(|slot| Some((slot.key().to_owned(), slot.stored()?)))
                .collect(),
        )
    }

    fn from_value(value: &Value) -> Result<Self, String> {
        let mut built_ins = Self::default();
        let table = value.as_table().ok_or("it must be a table, with the keys of a scene file")?;
        let keys = built_ins.slots().map(Slot::key);
        if let Some((unknown, _)) = table.iter().find(|(key, _)| !keys.contains(key)) {
            return Err(not_among("an entity", unknown, keys.into_iter()));
        }
        if !table.iter().all(|(_, part)| part.can_be_stored(0)) {
            return Err("it nests too deep".into());
        }
        built_ins
            .slots_mut()
            .into_iter()
            .try_for_each(|slot| slot.put(value.entry(slot.key())).map_err(|(_, cause)| cause))?;
        Ok(built_ins)
    }

    pub fn views(&self, focus: &Focus) -> impl Iterator<Item = ComponentView> {
        self.slots().into_iter().filter_map(|slot| slot.view(focus))
    }
}

fn table_of<'a>(slot: &dyn Slot, stored: &'a Value) -> Result<&'a Table, Unfit> {
    let cause = || format!("`{}` must be a table, like `{{ key = value }}`", slot.key());
    stored.as_table().ok_or_else(|| (None, cause()))
}

impl<T: BuiltIn> Slot for Option<Box<T>> {
    fn name(&self) -> &'static str {
        T::NAME
    }

    fn key(&self) -> &'static str {
        T::KEY
    }

    fn members(&self) -> Option<&'static [Member]> {
        Some(&T::described().fields)
    }

    fn defaults(&self) -> Option<&'static Table> {
        Some(T::default_table())
    }

    fn is_filled(&self) -> bool {
        self.is_some()
    }

    fn stored(&self) -> Option<Value> {
        let mut table = self.as_ref()?.to_table();
        if T::is_bare() { table.remove(self.key()) } else { Some(Value::Table(table)) }
    }

    fn put(&mut self, stored: Option<&Value>) -> Result<(), Unfit> {
        let read = |stored: &Value| {
            let wrapped = T::is_bare().then(|| Value::tagged(self.key(), stored.clone()));
            T::from_table(table_of(self, wrapped.as_ref().unwrap_or(stored))?)
                .map_err(|misfit| (Some(misfit.path.field.clone()), misfit.to_string()))
        };
        stored.map(read).transpose().map(|component| *self = component.map(Box::new))
    }

    fn put_default(&mut self) {
        *self = Some(Field::initial());
    }

    fn view(&self, focus: &Focus) -> Option<ComponentView> {
        self.as_deref().map(|it| ComponentView::built_in(it, focus))
    }

    fn change(&mut self, path: &FieldPath, value: Option<&Value>) -> Option<Result<(), String>> {
        let component = self.as_deref_mut()?;
        Some(edit::change_built_in(component, path, value).map(|changed| *component = changed))
    }

    fn encode(&self, out: &mut Vec<u8>) {
        self.iter().for_each(|component| component.save(out));
    }

    fn decode(&mut self, bytes: &[u8]) {
        *self = Reader::decode(bytes).or(self.take());
    }
}

/// Properties have no type, so setting one adds it, and resetting one removes it.
impl Slot for Option<Table> {
    fn name(&self) -> &'static str {
        PROPERTIES
    }

    fn key(&self) -> &'static str {
        "properties"
    }

    fn members(&self) -> Option<&'static [Member]> {
        None
    }

    fn defaults(&self) -> Option<&'static Table> {
        None
    }

    fn is_filled(&self) -> bool {
        self.is_some()
    }

    fn stored(&self) -> Option<Value> {
        self.clone().map(Value::Table)
    }

    fn put(&mut self, stored: Option<&Value>) -> Result<(), Unfit> {
        *self = stored.map(|stored| table_of(self, stored)).transpose()?.cloned();
        Ok(())
    }

    fn put_default(&mut self) {
        *self = Some(Table::default());
    }

    fn view(&self, focus: &Focus) -> Option<ComponentView> {
        let field = |(name, value): (&str, &Value)| {
            let value = if focus.has_field(PROPERTIES, name) { value.clone() } else { Value::Null };
            FieldView { name: name.to_owned(), value, is_set: true }
        };
        let fields = self.as_ref()?.iter().map(field).collect();
        Some(ComponentView { fields, ..ComponentView::new(PROPERTIES, ComponentKind::BuiltIn) })
    }

    fn change(&mut self, path: &FieldPath, value: Option<&Value>) -> Option<Result<(), String>> {
        let is_done = match value {
            Some(value) if !value.can_be_stored(path.steps.len()) => {
                return Some(Err(format!("`{path}` nests too deep")));
            }
            Some(value) if path.steps.is_empty() => {
                self.get_or_insert_default().insert(&path.field, value.clone());
                Some(())
            }
            Some(value) => {
                let slot =
                    self.as_mut()?.get_mut(&path.field).and_then(|it| it.at_mut(&path.steps));
                slot.map(|slot| slot.clone_from(value))
            }
            None => self.as_mut()?.remove_at(path).map(drop),
        };
        Some(is_done.ok_or_else(|| format!("there is no property `{path}`")))
    }

    fn encode(&self, _: &mut Vec<u8>) {}

    fn decode(&mut self, _: &[u8]) {}
}

#[cfg(test)]
mod tests {
    use crate::scene::Scene;

    #[test]
    fn only_components_that_are_the_same_to_the_bit_are_shared_and_a_change_parts_them() {
        let entity =
            |(id, x)| format!("[[entity]]\nid = '{id}'\ncollider = {{ center = [{x}, 0, 0] }}\n");
        let text = [("a", "0.0"), ("b", "-0.0"), ("c", "0.0")].map(entity).concat();
        let scene = Scene::parse(&text, "a.toml").unwrap();
        let read = Vec::from_iter(scene.entities().map(|it| it.built_ins.clone()));
        let sent = postcard::from_bytes(&postcard::to_stdvec(&read).unwrap()).unwrap();
        for mut all in [read, sent] {
            assert_eq!([1, 2].map(|it| std::ptr::eq(&*all[0], &*all[it])), [false, true]);
            all[0].collider = None;
            assert!(all[2].collider.is_some());
        }
    }
}
