use egui::Modifiers;

/// The ids of the selected entities. The inspector shows the one selected last.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Selection(pub Vec<String>);

impl Selection {
    pub(super) fn contains(&self, id: &str) -> bool {
        self.0.iter().any(|selected| selected == id)
    }

    pub(super) fn primary(&self) -> Option<&String> {
        self.0.last()
    }

    /// A click on an entity, or on nothing. With Ctrl or Shift it adds or removes.
    pub(super) fn click(&mut self, id: Option<&str>, modifiers: Modifiers) {
        if !modifiers.command && !modifiers.shift {
            self.0.clear();
        }
        match id {
            Some(id) if self.contains(id) => self.0.retain(|selected| selected != id),
            _ => self.0.extend(id.map(str::to_owned)),
        }
    }
}
