//! Takes what a script draws, and tells it what the player has done with that.

use crate::game::Game;
use crate::state::controls::Reader;
use crate::state::menus::{Area, Deed, Node, Part, Sort, Step};
use glam::Vec3;
use rekindle_abi::*;
use rekindle_model::presentation::{HudItem, HudKind, Place};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// How many presses take a slider from end to end, and how many places a drag tells apart.
const SLIDER_STEPS: [f32; 2] = [20.0, 100.0];
/// The height of a line of text and of an item that can be used, in that of their letters.
const LINE_HEIGHT: f32 = 1.3;
const TARGET_HEIGHT: f32 = 2.0;
const DISABLED_OPACITY: f32 = 0.35;

/// An `RkWidget` whose texts have been read.
pub(crate) struct Widget {
    pub raw: RkWidget,
    pub text: String,
    pub font: String,
    pub value: String,
}

/// As `RkResponse`.
#[derive(Default)]
pub(crate) struct Response {
    pub group: u64,
    pub value: Option<String>,
    pub amount: f32,
    pub is_used: bool,
}

impl Game {
    pub(crate) fn draw_widget(&mut self, widget: Widget) -> Result<Response, String> {
        let Widget { raw, text, font, value } = &widget;
        let mut item = self.admit_hud_item(&raw.item, text.len() + value.len())?;
        if !font.is_empty() {
            let found = self.files.entry(font).map(|_| font.clone());
            item.font = self.or_warn(found);
        }
        if raw.group != 0 {
            return self.draw_in_menu(widget, item);
        }
        if raw.is_in_world {
            let Some(place) = self.place_of(raw)? else { return Ok(Response::default()) };
            item.place = Some(place);
        }
        let (menus, controls) = (&mut self.state.menus, &self.state.controls);
        let area = Area { corner: item.corner(controls.screen()), size: item.size };
        let mut response = Response::default();
        match raw.item.kind {
            RK_HUD_MENU => {
                let owner = self.running_entity().and_then(|it| self.state.entities.nodes.get(it));
                let id = xxh3_64_with_seed(text.as_bytes(), owner.map_or(0, |it| it.serial)) | 1;
                let (index, item) = (
                    self.state.menus.draft.nodes.len(),
                    HudItem { color: raw.fill.into(), ..item },
                );
                response.group = self.add_node(index, Part::Menu { id, target_count: 0 }, item);
                return Ok(response);
            }
            RK_HUD_PANEL => {
                item.color = raw.fill.into();
                menus.draft.covers.extend((!raw.is_in_world).then_some(area));
            }
            RK_HUD_BUTTON => {
                let pointer = controls.pointer();
                let is_hovered = area.contains(pointer) && !menus.is_under_menu(pointer);
                response.is_used =
                    is_hovered && controls.read("MouseLeft", Reader::Hud).was_pressed;
                item.kind = HudKind::Button { label: widget.text, is_hovered };
                menus.draft.covers.push(area);
            }
            _ => item.kind = self.plain_hud_kind(&widget.raw.item, widget.text)?,
        }
        self.state.overlay.hud.push(item);
        Ok(response)
    }

    /// `None` if its entity is gone.
    fn place_of(&self, widget: &RkWidget) -> Result<Option<Place>, String> {
        let point = Vec3::from(widget.point.xyz);
        if [RK_HUD_BUTTON, RK_HUD_MENU].contains(&widget.item.kind) {
            return Err(
                "a button or menu cannot stand in the world: place it with `at` alone".into()
            );
        } else if !point.is_finite() {
            return Err("a HUD item holds NaN or infinity, so it is not drawn".into());
        } else if widget.entity.generation == 0 {
            return Ok(Some(Place { entity: None, point }));
        }
        let node = self.state.entities.node(widget.entity);
        Ok(node.map(|it| Place { entity: Some(it.id.to_string()), point }))
    }

    fn draw_in_menu(&mut self, widget: Widget, mut item: HudItem) -> Result<Response, String> {
        let Widget { raw, text: label, value, .. } = widget;
        let (parent, amount) = (self.node_of(raw.group)?, raw.item.amount);
        let sort = match raw.item.kind {
            RK_HUD_BUTTON | RK_HUD_TOGGLE => Some(Sort::Button),
            RK_HUD_SLIDER => Some(Sort::Slider),
            RK_HUD_TEXT_FIELD => Some(Sort::TextField),
            _ => None,
        };
        item.size.y = match raw.item.kind {
            RK_HUD_TEXT => label.lines().count().max(1) as f32 * LINE_HEIGHT * item.font_size,
            _ => sort.map_or(item.size.y, |_| TARGET_HEIGHT * item.font_size),
        };
        item.color.a *= if raw.is_disabled { DISABLED_OPACITY } else { 1.0 };
        let sort = sort.filter(|_| !raw.is_disabled);
        let is_focused = sort.is_some_and(|sort| self.count_target(parent, sort));
        let (menus, mut response) =
            (&mut self.state.menus, Response { amount, ..Response::default() });
        let deed = menus.deed.take_if(|_| is_focused);
        response.is_used = deed == Some(Deed::Confirm);
        item.kind = match raw.item.kind {
            RK_HUD_ROW | RK_HUD_COLUMN | RK_HUD_SPACE => HudKind::Panel,
            RK_HUD_TEXT => HudKind::Label(label),
            RK_HUD_TOGGLE => {
                HudKind::Toggle { label, is_on: (amount > 0.0) != response.is_used, is_focused }
            }
            RK_HUD_SLIDER => {
                let moved = deed.and_then(|deed| slide(amount.clamp(0.0, 1.0), deed));
                (response.is_used, response.amount) = (moved.is_some(), moved.unwrap_or(amount));
                HudKind::Slider { label, share: response.amount.clamp(0.0, 1.0), is_focused }
            }
            RK_HUD_TEXT_FIELD => {
                let step = if let Some(Deed::Step(step)) = deed { Some(step) } else { None };
                let controls = &self.state.controls;
                let typed = if controls.is_text_taken { &controls.typed } else { "" };
                let edited = is_focused.then(|| menus.edit(&value, step, typed, amount as usize));
                response.value = edited.filter(|it| *it != value);
                HudKind::TextField {
                    label,
                    text: response.value.clone().unwrap_or(value),
                    caret: None,
                }
            }
            _ => self.plain_hud_kind(&raw.item, label)?,
        };
        let part = match raw.item.kind {
            RK_HUD_ROW => Part::Row,
            RK_HUD_COLUMN => Part::Column,
            RK_HUD_SPACE => Part::Space,
            _ => sort.map_or(Part::Leaf, Part::Target),
        };
        Ok(Response { group: self.add_node(parent, part, item), ..response })
    }

    /// Notes one more target in the menu of `parent`, and says whether that has the focus.
    fn count_target(&mut self, parent: usize, sort: Sort) -> bool {
        let menus = &mut self.state.menus;
        let focused =
            menus.focused().map(|(menu, index)| (menu.id, index, menu.targets[index].sort));
        let root = menus.draft.nodes[parent].root;
        let Part::Menu { id, target_count } = &mut menus.draft.nodes[root].part else {
            return false;
        };
        *target_count += 1;
        focused == Some((*id, *target_count - 1, sort))
    }

    /// Returns its `group`: the tick, and its number in that.
    fn add_node(&mut self, parent: usize, part: Part, item: HudItem) -> u64 {
        let nodes = &mut self.state.menus.draft.nodes;
        let root = nodes.get(parent).map_or(parent, |it| it.root);
        nodes.push(Node { root, parent, part, item });
        self.state.clock.frame << 32 | nodes.len() as u64
    }

    fn node_of(&self, group: u64) -> Result<usize, String> {
        let index = (group as u32 as usize).wrapping_sub(1);
        let node = self
            .state
            .menus
            .draft
            .nodes
            .get(index)
            .filter(|_| group >> 32 == self.state.clock.frame);
        let is_group = |it: &&Node| matches!(it.part, Part::Menu { .. } | Part::Column | Part::Row);
        let stale =
            "an item's menu is not drawn: begin a `Menu` anew in each tick, and do not keep it";
        node.filter(is_group).map(|_| index).ok_or_else(|| stale.into())
    }
}

fn slide(share: f32, deed: Deed) -> Option<f32> {
    let [coarse, fine] = SLIDER_STEPS;
    let moved = match deed {
        Deed::Step(Step::Left) => ((share * coarse).round() - 1.0) / coarse,
        Deed::Step(Step::Right) => ((share * coarse).round() + 1.0) / coarse,
        Deed::Drag(share) => (share * fine).round() / fine,
        _ => return None,
    };
    Some(moved.clamp(0.0, 1.0) + 0.0)
}
