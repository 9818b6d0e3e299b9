//! The built-in components that an entity may have or lack, behind one interface.

use crate::component::{BuiltIn, Camera, Light, Mesh};
use crate::edit;
use crate::schema::{Behaviour, Misfit};
use crate::value::{FieldPath, Table, Value};
use crate::view::ComponentView;
use serde::{Deserialize, Serialize};

/// An entity's optional built-in components.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each type says what it is")]
pub struct Parts {
    pub mesh: Option<Mesh>,
    pub camera: Option<Camera>,
    pub light: Option<Light>,
}

/// The place for one kind of component.
pub(crate) trait Slot {
    fn described(&self) -> &'static Behaviour;
    fn is_filled(&self) -> bool;
    fn table(&self) -> Option<Table>;
    fn view(&self) -> Option<ComponentView>;
    /// Fills it from the fields in `table`, or empties it.
    fn put(&mut self, table: Option<&Table>) -> Result<(), Misfit>;
    /// As [`edit::change_built_in`]; `None` if it is empty.
    fn change(&mut self, path: &FieldPath, value: Option<&Value>) -> Option<Result<(), String>>;

    /// Its key in a scene file.
    fn key(&self) -> String {
        self.described().name.to_lowercase()
    }
}

impl Parts {
    pub(crate) fn slots(&self) -> [&dyn Slot; 3] {
        [&self.mesh, &self.camera, &self.light]
    }

    pub(crate) fn slots_mut(&mut self) -> [&mut dyn Slot; 3] {
        [&mut self.mesh, &mut self.camera, &mut self.light]
    }

    pub(crate) fn has(&self, component: &str) -> bool {
        self.slots().iter().any(|slot| slot.is_filled() && slot.described().name == component)
    }

    /// Adds or removes a component. False if `component` is not one of these.
    pub(crate) fn set_present(&mut self, component: &str, is_present: bool) -> bool {
        let defaults = is_present.then(Table::default);
        self.slot_mut(component).is_some_and(|slot| slot.put(defaults.as_ref()).is_ok())
    }

    /// `None` if it has no such component.
    pub(crate) fn change(
        &mut self,
        component: &str,
        path: &FieldPath,
        value: Option<&Value>,
    ) -> Option<Result<(), String>> {
        self.slot_mut(component)?.change(path, value)
    }

    /// Takes over each component that `other` has.
    pub(crate) fn fill_from(&mut self, other: &Self) {
        self.mesh = other.mesh.clone().or(self.mesh.take());
        (self.camera, self.light) = (other.camera.or(self.camera), other.light.or(self.light));
    }

    pub(crate) fn views(&self) -> impl Iterator<Item = ComponentView> {
        self.slots().into_iter().filter_map(Slot::view)
    }

    fn slot_mut(&mut self, component: &str) -> Option<&mut dyn Slot> {
        self.slots_mut().into_iter().find(|slot| slot.described().name == component)
    }
}

impl<T: BuiltIn> Slot for Option<T> {
    fn described(&self) -> &'static Behaviour {
        T::described()
    }

    fn is_filled(&self) -> bool {
        self.is_some()
    }

    fn table(&self) -> Option<Table> {
        // An empty path is the same as none, and not worth writing.
        let is_telling = |(_, value): &(String, Value)| value.as_str() != Some("");
        self.as_ref().map(|component| component.to_table().into_iter().filter(is_telling).collect())
    }

    fn view(&self) -> Option<ComponentView> {
        self.as_ref().map(ComponentView::built_in)
    }

    fn put(&mut self, table: Option<&Table>) -> Result<(), Misfit> {
        table.map(T::from_table).transpose().map(|component| *self = component)
    }

    fn change(&mut self, path: &FieldPath, value: Option<&Value>) -> Option<Result<(), String>> {
        let component = self.as_mut()?;
        Some(edit::change_built_in(component, path, value).map(|changed| *component = changed))
    }
}
