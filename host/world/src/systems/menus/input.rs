//! Works out what the mouse, the keys and the pads do to the menus that are open.

use crate::state::controls::{Controls, Reader};
use crate::state::menus::{Deed, Draft, Menus, Sort, Step, Target};
use glam::Vec2;
use rekindle_model::input::WHEEL;
use rekindle_model::presentation::HudItem;

/// The seconds until a key that is held first counts again, and from then on.
const REPEAT_SECONDS: [f64; 2] = [0.4, 0.08];
const STICK: &str = "PadLeftStick";
const CONFIRMING: [&str; 3] = ["Enter", "Space", "PadSouth"];
const STEPS: [(Step, &str); 13] = [
    (Step::Up, "Up"),
    (Step::Down, "Down"),
    (Step::Left, "Left"),
    (Step::Right, "Right"),
    (Step::Up, "PadUp"),
    (Step::Down, "PadDown"),
    (Step::Left, "PadLeft"),
    (Step::Right, "PadRight"),
    (Step::Tab, "Tab"),
    (Step::Backspace, "Backspace"),
    (Step::Delete, "Delete"),
    (Step::Home, "Home"),
    (Step::End, "End"),
];
/// How many of them mean something outside a text field.
const NAVIGATING: usize = 9;

impl Menus {
    pub(crate) fn begin_tick(&mut self, controls: &mut Controls, seconds: f64) {
        (self.draft, self.deed) = (Draft::default(), None);
        let pointer = controls.pointer();
        let has_moved = std::mem::replace(&mut self.pointer, pointer) != pointer;
        let is_covered =
            self.is_under_menu(pointer) || self.covers.iter().any(|it| it.contains(pointer));
        let (is_open, is_typing) = (self.focused().is_some(), self.is_typing());
        controls.is_text_taken = is_typing;
        controls.take_presses(|control| match control {
            WHEEL => is_open,
            _ if control.starts_with("Mouse") => is_covered,
            _ if is_typing && !control.starts_with("Pad") => control != "Escape",
            _ => is_open && is_navigating(control),
        });
        if !is_open {
            (self.repeat, self.stick) = (None, None);
            return;
        }
        self.follow_mouse(controls, has_moved);
        let step = self.next_step(controls, seconds);
        if self.deed.is_none() {
            self.follow_keys(controls, step);
        }
    }

    pub(super) fn is_under_menu(&self, point: Vec2) -> bool {
        self.open.iter().any(|menu| menu.area.contains(point))
    }

    fn follow_mouse(&mut self, controls: &Controls, has_moved: bool) {
        let (button, pointer) = (controls.read("MouseLeft", Reader::Hud), self.pointer);
        self.is_dragging &= button.is_held && !button.was_pressed;
        let menu = self.open.iter().rfind(|menu| menu.area.contains(pointer));
        let under = menu.and_then(|menu| {
            Some((menu.id, menu.targets.iter().position(|it| it.area.contains(pointer))?))
        });
        let under = under.filter(|_| !self.is_dragging);
        // A nudge of the mouse must not take the keys from someone who is typing.
        if let Some((menu, index)) =
            under.filter(|_| button.was_pressed || has_moved && !self.is_typing())
        {
            self.give_focus(menu, index);
        }
        let Some(Target { area, sort, .. }) = self.target() else { return };
        let [from, to] = HudItem::TRACK;
        let share = ((pointer.x - area.corner.x) / area.size.x - from) / (to - from);
        match sort {
            _ if !button.was_pressed || under.is_none() => {}
            Sort::Button => self.deed = Some(Deed::Confirm),
            Sort::Slider => self.is_dragging = share > -0.1,
            Sort::TextField => {}
        }
        if self.is_dragging && sort == Sort::Slider && share.is_finite() {
            self.deed = Some(Deed::Drag(share));
        }
    }

    fn next_step(&mut self, controls: &Controls, seconds: f64) -> Option<Step> {
        let read = |control: &str| controls.read(control, Reader::Hud);
        let (stick, notches) = (read(STICK), read(WHEEL).value[0]);
        // One that was held when the menu opened is still the game's.
        let way = (stick.was_pressed || stick.is_held && self.stick.is_some())
            .then(|| way_of(stick.value.into()));
        let pushed = way.filter(|_| way != self.stick || stick.was_pressed);
        self.stick = way;
        let pressed = STEPS.iter().find(|(_, key)| read(key).was_pressed).map(|it| it.0);
        if let Some(step) = pressed.or(pushed) {
            return Some(self.repeat.insert((step, REPEAT_SECONDS[0])).0);
        } else if notches.abs() >= 0.5 {
            return Some(if notches > 0.0 { Step::Up } else { Step::Down });
        }
        let is_held =
            |step| way == Some(step) || STEPS.iter().any(|it| it.0 == step && read(it.1).is_held);
        self.repeat.take_if(|(step, _)| !is_held(*step));
        let (step, left) = self.repeat.as_mut()?;
        *left -= seconds;
        (*left <= 0.0).then(|| {
            *left = REPEAT_SECONDS[1];
            *step
        })
    }

    fn follow_keys(&mut self, controls: &Controls, step: Option<Step>) {
        let [enter, space, south] = CONFIRMING.map(|it| controls.read(it, Reader::Hud).was_pressed);
        let Some(Target { sort, .. }) = self.target() else { return };
        match (sort, step) {
            (Sort::Button, _) if enter || space || south => self.deed = Some(Deed::Confirm),
            (Sort::TextField, _) if south && !self.is_spelling => {
                (self.is_spelling, self.after_caret) = (true, 0);
            }
            (Sort::TextField, _) if enter || south => {
                (self.is_spelling, self.deed) = (false, Some(Deed::Confirm));
            }
            (_, None) => {}
            (_, Some(Step::Tab)) => self.move_in_order(controls.read("Shift", Reader::Hud).is_held),
            (Sort::TextField, Some(step))
                if self.is_spelling || !matches!(step, Step::Up | Step::Down) =>
            {
                self.deed = Some(Deed::Step(step));
            }
            (Sort::Slider, Some(step @ (Step::Left | Step::Right))) => {
                self.deed = Some(Deed::Step(step))
            }
            (_, Some(Step::Up)) => self.move_towards(Vec2::NEG_Y),
            (_, Some(Step::Down)) => self.move_towards(Vec2::Y),
            (_, Some(Step::Left)) => self.move_towards(Vec2::NEG_X),
            (_, Some(Step::Right)) => self.move_towards(Vec2::X),
            _ => {}
        }
    }

    fn move_in_order(&mut self, is_backwards: bool) {
        let Some((menu, index)) = self.focused() else { return };
        let count = menu.targets.len();
        self.give_focus(menu.id, (index + if is_backwards { count - 1 } else { 1 }) % count);
    }

    /// To the nearest item that way. Up and down go round.
    fn move_towards(&mut self, way: Vec2) {
        let Some((menu, index)) = self.focused() else { return };
        let (own, across) = (menu.targets[index].area, way.perp().abs());
        let lap = menu.area.size.y * way.y.abs();
        let cost = |(index, Target { area, .. }): (usize, &Target)| {
            let (apart, touching) = (area.center() - own.center(), (area.size + own.size) / 2.0);
            let ahead = apart.dot(way) - touching.dot(way.abs());
            let aside = apart.dot(across).abs();
            let gap_aside = (aside - touching.dot(across)).max(0.0);
            let is_behind = lap > 0.0 && apart.dot(way) < -touching.y;
            let ahead = if is_behind { ahead + 2.0 * lap } else { ahead };
            let is_that_way = ahead > -1.0 && (lap > 0.0 || gap_aside == 0.0);
            is_that_way.then_some((ahead + 2.0 * gap_aside + aside / 100.0, index))
        };
        let nearest =
            menu.targets.iter().enumerate().filter_map(cost).min_by(|a, b| a.0.total_cmp(&b.0));
        let id = menu.id;
        nearest.into_iter().for_each(|(_, index)| self.give_focus(id, index));
    }
}

fn is_navigating(control: &str) -> bool {
    control == STICK
        || CONFIRMING.contains(&control)
        || STEPS[..NAVIGATING].iter().any(|it| it.1 == control)
}

fn way_of(stick: Vec2) -> Step {
    match stick.x.abs() > stick.y.abs() {
        true if stick.x < 0.0 => Step::Left,
        true => Step::Right,
        false if stick.y < 0.0 => Step::Down,
        false => Step::Up,
    }
}
