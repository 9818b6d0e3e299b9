//! Lays a tick's menus out. No size depends on a font, so a game is the same with no window.

use crate::state::menus::{Area, Draft, Menus, Node, OpenMenu, Part, Target};
use glam::Vec2;
use rekindle_model::presentation::{HudItem, HudKind};
use xxhash_rust::xxh3::xxh3_64;

const PADDING: f32 = 20.0;
const GAP: f32 = 10.0;
/// How much a menu that scrolls shows beyond its item with the focus.
const MARGIN: f32 = 70.0;
/// A game that names its menus anew without end must not grow.
const MAX_REMEMBERED: usize = 1000;

impl Menus {
    /// Adds the menus to `hud`, over the rest.
    pub(crate) fn end_tick(&mut self, screen: Vec2, hud: &mut Vec<HudItem>) {
        let Draft { mut nodes, covers } = std::mem::take(&mut self.draft);
        let areas = lay_out(&nodes, screen);
        // A menu's nodes may be mixed with another's.
        let mut order: Vec<usize> = (0..nodes.len()).collect();
        order.sort_by_key(|&index| nodes[index].root);
        let members: Vec<&[usize]> =
            order.chunk_by(|a, b| nodes[*a].root == nodes[*b].root).collect();
        let open = members.iter().map(|members| describe(members, &nodes, &areas)).collect();
        let before = std::mem::replace(&mut self.open, open);
        (self.covers, self.deed) = (covers, None);
        self.keep_focus(&before);
        for (position, members) in members.into_iter().enumerate() {
            let (shift, anchor) = (self.scroll(position, screen.y), nodes[members[0]].item.anchor);
            let focused =
                self.focused().filter(|it| it.0.id == self.open[position].id).map(|it| it.1);
            let mut target_count = 0;
            for &index in members {
                let (Node { part, item, .. }, mut area) = (&mut nodes[index], areas[index]);
                match part {
                    Part::Column | Part::Row | Part::Space => continue,
                    Part::Target(_) => {
                        light(
                            &mut item.kind,
                            (focused == Some(target_count)).then_some(self.after_caret),
                        );
                        target_count += 1;
                    }
                    Part::Leaf if let HudKind::Image(_) = item.kind => {
                        area = Area { corner: area.center() - item.size / 2.0, size: item.size };
                    }
                    Part::Menu { .. } | Part::Leaf => {}
                }
                let offset = area.corner + shift - anchor * (screen - area.size);
                hud.push(HudItem { anchor, offset, size: area.size, ..item.clone() });
            }
        }
    }

    /// A menu that has just opened takes the keys, and where items come or go the focus stays with its label.
    fn keep_focus(&mut self, before: &[OpenMenu]) {
        if self.open.is_empty() || self.focus.len() > MAX_REMEMBERED {
            self.focus.clear();
        }
        let earlier = |menu: &OpenMenu| before.iter().find(|it| it.id == menu.id);
        for menu in &self.open {
            let index = &mut self.focus.entry(menu.id).or_default().index;
            let changed = earlier(menu).filter(|it| it.targets.len() != menu.targets.len());
            let label = changed.and_then(|it| it.targets.get(*index)).map(|it| it.label);
            let alike = (0..menu.targets.len()).filter(|&it| Some(menu.targets[it].label) == label);
            *index = alike.min_by_key(|it| it.abs_diff(*index)).unwrap_or(*index);
            *index = menu.targets.len().saturating_sub(1).min(*index);
        }
        let usable = || self.open.iter().rev().filter(|it| !it.targets.is_empty());
        let active = usable().find(|it| earlier(it).is_none());
        let active = active.or(usable().find(|it| it.id == self.active)).or(usable().next());
        match active.map(|it| it.id) {
            Some(id) => self.give_focus(id, self.focus[&id].index),
            None => self.active = 0,
        }
    }

    /// Moves a menu that is taller than the picture so that its focus shows. Returns by how much.
    fn scroll(&mut self, position: usize, height: f32) -> Vec2 {
        let OpenMenu { id, area, targets } = &mut self.open[position];
        let Some(focus) = self.focus.get_mut(id).filter(|_| area.size.y > height) else {
            return Vec2::ZERO;
        };
        if let Some(Target { area: own, .. }) = targets.get(focus.index) {
            let top = own.corner.y - area.corner.y;
            focus.scroll = focus.scroll.min(top - MARGIN).max(top + own.size.y + MARGIN - height);
        }
        focus.scroll = focus.scroll.clamp(0.0, area.size.y - height);
        let shift = Vec2::Y * (-focus.scroll - area.corner.y);
        area.corner += shift;
        targets.iter_mut().for_each(|target| target.area.corner += shift);
        shift
    }
}

/// The area of each node.
fn lay_out(nodes: &[Node], screen: Vec2) -> Vec<Area> {
    let is_group = |node: &Node| matches!(node.part, Part::Menu { .. } | Part::Column | Part::Row);
    let mut heights: Vec<f32> =
        nodes.iter().map(|it| if is_group(it) { 0.0 } else { it.item.size.y }).collect();
    let mut counts = vec![0.0; nodes.len()];
    for (index, &Node { parent, .. }) in
        nodes.iter().enumerate().rev().filter(|(index, it)| it.parent != *index)
    {
        heights[parent] = match nodes[parent].part {
            Part::Row => heights[parent].max(heights[index]),
            _ => heights[parent] + heights[index] + if counts[parent] > 0.0 { GAP } else { 0.0 },
        };
        counts[parent] += 1.0;
    }
    let mut areas = Vec::with_capacity(nodes.len());
    // For each group: the room for all its items, moved on to where the next one goes.
    let mut rooms: Vec<Area> = Vec::with_capacity(nodes.len());
    for (index, Node { parent, item, .. }) in nodes.iter().enumerate() {
        let Some(room) = rooms.get_mut(*parent) else {
            let size = Vec2::new(item.size.x.max(2.0 * PADDING), heights[index] + 2.0 * PADDING);
            let corner = item.offset + item.anchor * (screen - size);
            areas.push(Area { corner, size });
            rooms.push(Area { corner: corner + PADDING, size: size - 2.0 * PADDING });
            continue;
        };
        let (size, way) = match nodes[*parent].part {
            Part::Row => {
                (room.size.with_x(((room.size.x + GAP) / counts[*parent] - GAP).max(0.0)), Vec2::X)
            }
            _ => (room.size.with_y(heights[index]), Vec2::Y),
        };
        let area = Area { corner: room.corner, size };
        room.corner += (size + GAP) * way;
        areas.push(area);
        rooms.push(area);
    }
    areas
}

/// `members` are the nodes of one menu, its own first.
fn describe(members: &[usize], nodes: &[Node], areas: &[Area]) -> OpenMenu {
    let target = |&index: &usize| {
        let Node { part: Part::Target(sort), item, .. } = &nodes[index] else { return None };
        let label = xxh3_64(item.words().unwrap_or_default().as_bytes());
        Some(Target { area: areas[index], sort: *sort, label })
    };
    let Part::Menu { id, .. } = nodes[members[0]].part else { unreachable!("a root is a menu") };
    OpenMenu { id, area: areas[members[0]], targets: members.iter().filter_map(target).collect() }
}

/// `after_caret` is given for the item that has the focus.
fn light(kind: &mut HudKind, after_caret: Option<usize>) {
    match kind {
        HudKind::Button { is_hovered: is_lit, .. }
        | HudKind::Slider { is_focused: is_lit, .. }
        | HudKind::Toggle { is_focused: is_lit, .. } => *is_lit = after_caret.is_some(),
        HudKind::TextField { text, caret, .. } => {
            *caret = after_caret.map(|after| text.chars().count().saturating_sub(after));
        }
        _ => {}
    }
}
