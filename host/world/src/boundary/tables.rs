//! The functions that a hook may call. `rekindle-abi` says what each does.

use super::arguments::table;
use super::arguments::{Argument, Nothing, serve};
use crate::boundary::arguments::{Changed, Living, OwnBehaviour};
use crate::game::Game;
use crate::state::entities::{Fate, GLOBAL_SLOT};
use crate::state::layouts::LayoutId;
use crate::state::mail::To;
use crate::state::tasks::Wait;
use glam::Vec3;
use rekindle_abi::*;
use rekindle_model::presentation::Line;
use rekindle_model::schema::Precision;
use std::ffi::{CStr, c_void};

pub(crate) fn by_name(name: &CStr) -> *const c_void {
    let tables: [(&CStr, *const c_void); 10] = [
        (RK_WORLD_TABLE, (&raw const WORLD).cast()),
        (RK_ENTITY_TABLE, (&raw const ENTITIES).cast()),
        (RK_FILE_TABLE, (&raw const FILES).cast()),
        (RK_INPUT_TABLE, (&raw const INPUT).cast()),
        (RK_LISTEN_TABLE, (&raw const LISTEN).cast()),
        (RK_MESSAGE_TABLE, (&raw const MESSAGES).cast()),
        (RK_PHYSICS_TABLE, (&raw const PHYSICS).cast()),
        (RK_PRESENTATION_TABLE, (&raw const PRESENTATION).cast()),
        (RK_SERVICE_TABLE, (&raw const SERVICES).cast()),
        (RK_TASK_TABLE, (&raw const TASKS).cast()),
    ];
    tables
        .into_iter()
        .find(|(known, _)| *known == name)
        .map_or(std::ptr::null(), |(_, table)| table)
}

/// Does something, with a warning or a fault and an early return if that fails.
macro_rules! attempt {
    ($game:ident, $work:expr) => {{
        let outcome = $work;
        $game.or_warn(outcome)?
    }};
}

impl Game {
    fn lend_bytes(&mut self, bytes: Vec<u8>) -> RkBytes {
        self.lent.0 = bytes;
        RkBytes::new(&self.lent.0)
    }

    fn lend_entities(&mut self, slots: Vec<usize>) -> RkEntities {
        self.lent.1 = slots.into_iter().map(|slot| self.state.entities.handle(slot)).collect();
        RkEntities { ptr: self.lent.1.as_ptr(), len: self.lent.1.len() }
    }

    pub(crate) fn state_of(&self, entity: usize, behaviour: usize) -> Option<*mut c_void> {
        Some(
            self.state.scripts[entity][self.script_of(entity, behaviour)?]
                .instance
                .as_ref()?
                .state(),
        )
    }
}

table!(WORLD: RkWorldTable {
    fn is_alive(game, entity: RkEntity) -> bool {
        game.state.entities.slot(entity).is_some()
    }
    fn name(game, entity: Living) -> RkStr {
        RkStr::text(game.state.entities.nodes[entity.0].label())
    }
    fn parent(game, entity: Living) -> RkEntity {
        game.state.entities.handle(game.state.entities.nodes[entity.0].parent?)
    }
    fn child(game, entity: Living, index: u32) -> RkEntity {
        game.state.entities.handle(game.state.entities.nodes[entity.0].children.get(index as usize)?)
    }
    fn random(game) -> u64 {
        game.state.random()
    }
    fn transforms(game) -> *mut RkTransform {
        game.state.transforms.as_mut_ptr().cast()
    }
    fn has_faulted(game) -> bool {
        game.failure.is_some()
    }
    fn time_scale(game) -> f32 {
        game.state.clock.scale
    }
    fn set_time_scale(game, scale: f32) {
        game.set_time_scale(scale)
    }
    fn tick_seconds(game) -> f64 {
        game.state.clock.tick_seconds
    }
    fn is_replaying(game) -> bool {
        game.files.environment.is_replaying()
    }
});

table!(ENTITIES: RkEntityTable {
    fn create(game, name: &str, position: Vec3) -> RkEntity {
        let created = attempt!(game, game.create(name, position))?;
        game.state.entities.handle(created)
    }
    fn spawn(game, prefab: &str, position: Vec3) -> RkEntity {
        let spawned = attempt!(game, game.spawn(prefab, position))?;
        game.state.entities.handle(spawned)
    }
    fn destroy(game, entity: Changed) {
        game.destroy(entity.0)
    }
    fn is_doomed(game, entity: Living) -> bool {
        let entities = &game.state.entities;
        entities.lineage(entity.0).any(|it| entities.nodes[it].fate != Fate::Living)
    }
    fn is_active(game, entity: Living) -> bool {
        game.state.entities.nodes[entity.0].is_active
    }
    fn set_active(game, entity: Changed, is_active: bool) {
        game.set_active(entity.0, is_active)
    }
    fn set_name(game, entity: Changed, name: &str) {
        game.set_name(entity.0, name)
    }
    fn set_parent(game, entity: Changed, parent: RkEntity) -> bool {
        let parent = if parent.generation == 0 { None } else { Some(game.slot_to_change(parent)?) };
        attempt!(game, game.set_parent(entity.0, parent).map(|()| true))
    }
    fn note_jump(game, entity: Changed) {
        game.note_jump(entity.0)
    }
    fn has(game, entity: Living, by: u32, key: &str) -> bool {
        let has_it = game.has_trait(entity.0, by, key);
        if by == RK_BY_TAG && !has_it {
            game.check_spelling("tag", key);
        }
        has_it
    }
    fn find(game, by: u32, key: &str, limit: u32) -> RkEntities {
        let found = game.find_all(by, key, true, limit as usize);
        if by == RK_BY_TAG && found.is_empty() {
            game.check_spelling("tag", key);
        }
        game.lend_entities(found)
    }
    fn attach(game, entity: Changed, component: &str) {
        attempt!(game, game.attach(entity.0, component))
    }
    fn detach(game, entity: Changed, component: &str) {
        game.has(entity.0, component).then_some(())?;
        attempt!(game, game.detach(entity.0, component))
    }
    fn set_enabled(game, entity: Changed, behaviour: OwnBehaviour, is_enabled: bool) {
        game.set_enabled(entity.0, game.script_of(entity.0, behaviour.0)?, is_enabled)
    }
    fn script(game, entity: Living, behaviour: OwnBehaviour) -> *mut c_void {
        game.state_of(entity.0, behaviour.0)?
    }
    fn global(game, behaviour: OwnBehaviour) -> *mut c_void {
        game.state_of(GLOBAL_SLOT, behaviour.0)?
    }
    fn component(game, entity: Living, name: &str, of: LayoutId) -> RkBytes {
        attempt!(game, game.lend_component(entity.0, name, of)?);
        RkBytes::new(&game.lent.0)
    }
    fn set_component(game, entity: Changed, name: &str, value: (LayoutId, &[u8])) {
        attempt!(game, game.set_component(entity.0, name, value))
    }
    fn property(game, entity: Living, name: &str, of: LayoutId) -> RkBytes {
        attempt!(game, game.lend_property(entity.0, name, of)?);
        RkBytes::new(&game.lent.0)
    }
    fn set_property(game, entity: Changed, name: &str, value: (LayoutId, &[u8])) {
        let value = attempt!(game, game.state.layouts[value.0].decode(value.1, &game.state.entities, Precision::Exact));
        game.set_property(entity.0, name, Some(&value))
    }
    fn remove_property(game, entity: Changed, name: &str) {
        game.set_property(entity.0, name, None)
    }
});

table!(FILES: RkFileTable {
    fn text(game, path: &str) -> RkStr {
        RkStr::text(&attempt!(game, game.files.lend_text(path)))
    }
    fn revision(game, path: &str) -> u64 {
        attempt!(game, game.files.entry(path).cloned().flatten()).0
    }
    fn load_scene(game, path: &str) {
        attempt!(game, game.load_scene(path))
    }
    fn restart_scene(game) {
        attempt!(game, game.load_scene(&game.state.scene.clone()))
    }
    fn save_game(game, slot: &str) {
        attempt!(game, game.save_game(slot))
    }
    fn load_game(game, slot: &str) -> bool {
        attempt!(game, game.load_game(slot))
    }
});

table!(INPUT: RkInputTable {
    fn control(game, name: &str) -> RkControl {
        attempt!(game, game.control(name))
    }
});

table!(MESSAGES: RkMessageTable {
    fn subscribe(game, entity: Living, behaviour: OwnBehaviour, address: &str, topic: &str, of: LayoutId) {
        game.subscribe(entity.0, game.script_of(entity.0, behaviour.0)?, (address, topic), of)
    }
    fn send(game, sender: RkEntity, receiver: RkEntity, topic: &str, payload: (LayoutId, &[u8])) {
        attempt!(game, game.state.mail.send(sender, To::Entity(receiver), topic, payload))
    }
    fn publish(game, sender: RkEntity, address: &str, topic: &str, payload: (LayoutId, &[u8])) {
        let to = To::Channel(game.state.mail.name(address));
        attempt!(game, game.state.mail.send(sender, to, topic, payload))
    }
    fn heard(game, entity: Living, topic: &str, of: LayoutId, index: u32) -> RkBytes {
        let payload = game.heard(entity.0, topic, of, index as usize)?;
        game.lend_bytes(payload)
    }
});

table!(PHYSICS: RkPhysicsTable {
    fn raycast(game, origin: Vec3, direction: Vec3, max_distance: f32, filter: (RkFilter, &str)) -> RkHit {
        attempt!(game, game.raycast(origin, direction, max_distance, filter))
    }
    fn overlap(game, center: Vec3, size: Vec3, radius: f32, filter: (RkFilter, &str)) -> RkEntities {
        let owners = attempt!(game, game.overlap(center, size, radius, filter));
        game.lend_entities(owners)
    }
    fn slide(game, entity: Changed, motion: Vec3) -> RkSlide {
        attempt!(game, game.slide(entity.0, motion)).unwrap_or_else(|| {
            game.warn_once("`move_and_slide` needs a solid collider, and passes through everything without".into());
            RkSlide { moved: RkVec3 { xyz: motion.into() }, ..RkSlide::NOTHING }
        })
    }
});

table!(PRESENTATION: RkPresentationTable {
    fn draw_hud(game, item: (RkHudItem, String)) {
        attempt!(game, game.draw_hud(item.0, item.1))
    }
    fn draw_line(game, from: Vec3, to: Vec3, color: u32) {
        attempt!(game, game.draw_line(Line { ends: [from, to], color: color.to_be_bytes() }))
    }
    fn play_sound(game, path: &str, volume: f32) {
        attempt!(game, game.play_sound(path, volume))
    }
    fn loop_sound(game, entity: Changed, path: &str, volume: f32) {
        attempt!(game, game.loop_sound(entity.0, path, volume))
    }
});

table!(SERVICES: RkServiceTable {
    fn call(game, name: &str, request: (LayoutId, &[u8]), answer: LayoutId) -> RkBytes {
        let answer = attempt!(game, game.call_service(name, request, answer));
        game.lend_bytes(answer)
    }
});

table!(TASKS: RkTaskTable {
    fn start(game, entity: Living, behaviour: OwnBehaviour, routine: &str, arguments: &[u8]) -> u64 {
        attempt!(game, game.start_task(entity.0, game.script_of(entity.0, behaviour.0)?, routine, arguments))
    }
    fn suspend(game, task: u64, journal: &[u8], wait: Wait) {
        game.state.tasks.suspend(task, Some(journal), wait)
    }
    fn halt(game, task: u64, reason: &str) {
        game.halt_task(task, reason)
    }
    fn end(game, task: u64) {
        game.state.tasks.remove(task)
    }
    fn exists(game, task: u64) -> bool {
        game.state.tasks.exists(task)
    }
    fn layout(_game, of: LayoutId) -> u32 {
        of.0
    }
    fn convert(game, layout: u32, value: &[u8], of: LayoutId) -> RkBytes {
        let converted = game.state.layouts.convert((LayoutId(layout), value), of, &game.state.entities).ok()?;
        game.lend_bytes(converted)
    }
});

table!(LISTEN: RkListenTable {
    fn listen(game, task: u64, topic: &str) {
        game.state.tasks.listen(task, game.state.mail.name(topic)?)
    }
});
