//! What the HUD remembers from one tick to the next.
//!
//! A tick's input is matched against what the tick before drew, which is what the player saw. So the
//! HUD has taken its presses before any script runs, whatever their order.

use glam::Vec2;
use rekindle_model::presentation::HudItem;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Menus {
    /// Those of the last tick, from back to front.
    pub open: Vec<OpenMenu>,
    /// Its other buttons and panels.
    pub covers: Vec<Area>,
    /// The id of the menu that has the keys, or 0.
    pub active: u64,
    /// By id. It is kept while any menu is open, so that going back a page finds its place.
    pub focus: BTreeMap<u64, Focus>,
    /// Whether the mouse holds the slider that has the focus.
    pub is_dragging: bool,
    /// The key that is held, and the seconds until it counts again.
    pub repeat: Option<(Step, f64)>,
    /// The way that a stick pointed in the last tick, and where the pointer was.
    pub stick: Option<Step>,
    pub pointer: Vec2,
    /// How many characters of the text field that has the focus come after the caret.
    pub after_caret: usize,
    /// Whether a gamepad is choosing that field's letters.
    pub is_spelling: bool,
    /// What the player does in this tick to the item that has the focus.
    #[serde(skip)]
    pub deed: Option<Deed>,
    #[serde(skip)]
    pub draft: Draft,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct OpenMenu {
    pub id: u64,
    pub area: Area,
    pub targets: Vec<Target>,
}

/// An item that can have the focus.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Target {
    pub area: Area,
    pub sort: Sort,
    /// The hash of its label, by which the focus follows it if items come or go before it.
    pub label: u64,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Sort {
    /// A toggle too.
    Button,
    Slider,
    TextField,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Focus {
    /// Into the menu's targets.
    pub index: usize,
    /// How far a menu that is taller than the picture has moved up.
    pub scroll: f32,
}

/// In HUD units.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Area {
    pub corner: Vec2,
    pub size: Vec2,
}

impl Area {
    pub(crate) fn contains(self, point: Vec2) -> bool {
        point.cmpge(self.corner).all() && point.cmple(self.corner + self.size).all()
    }

    pub(crate) fn center(self) -> Vec2 {
        self.corner + self.size / 2.0
    }
}

/// What a key does in a menu, again and again while it is held.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Step {
    Up,
    Down,
    Left,
    Right,
    Tab,
    Backspace,
    Delete,
    Home,
    End,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Deed {
    Confirm,
    /// To this share of a slider.
    Drag(f32),
    /// One that the item takes for itself.
    Step(Step),
}

/// What this tick has drawn so far. Menus are laid out at its end.
#[derive(Default)]
pub(crate) struct Draft {
    /// Each comes after its parent.
    pub nodes: Vec<Node>,
    pub covers: Vec<Area>,
}

pub(crate) struct Node {
    /// The index of its menu's own node, which is its own parent.
    pub root: usize,
    pub parent: usize,
    pub part: Part,
    /// A menu's has its place, and a leaf's has its height.
    pub item: HudItem,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Part {
    Menu {
        id: u64,
        target_count: usize,
    },
    Column,
    Row,
    Space,
    /// What only shows.
    Leaf,
    Target(Sort),
}

impl Menus {
    /// The menu that has the keys, and the index of its item with the focus.
    pub(crate) fn focused(&self) -> Option<(&OpenMenu, usize)> {
        let menu = self.open.iter().find(|it| it.id == self.active)?;
        Some((menu, self.focus.get(&menu.id)?.index))
            .filter(|(_, index)| *index < menu.targets.len())
    }

    pub(crate) fn target(&self) -> Option<Target> {
        self.focused().map(|(menu, index)| menu.targets[index])
    }

    pub(crate) fn is_typing(&self) -> bool {
        self.target().is_some_and(|it| it.sort == Sort::TextField)
    }

    pub(crate) fn give_focus(&mut self, menu: u64, index: usize) {
        let focus = self.focus.entry(menu).or_default();
        if (std::mem::replace(&mut self.active, menu), std::mem::replace(&mut focus.index, index))
            != (menu, index)
        {
            (self.after_caret, self.is_spelling, self.is_dragging) = (0, false, false);
        }
    }
}
