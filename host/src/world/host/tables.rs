//! The functions that a hook may call. `rekindle-abi` says what each does.

use super::arguments::{Argument, Changed, Living, Nothing, serve, table};
use crate::presentation::Line;
use crate::schema::Precision;
use crate::world::World;
use crate::world::entities::{Fate, GLOBAL_SLOT};
use crate::world::layouts::LayoutId;
use crate::world::mail::To;
use crate::world::tasks::Wait;
use glam::Vec3;
use rekindle_abi::*;
use std::ffi::{CStr, c_void};

pub(super) fn by_name(name: &CStr) -> *const c_void {
    let tables: [(&CStr, *const c_void); 8] = [
        (RK_WORLD_TABLE, (&raw const WORLD).cast()),
        (RK_ENTITY_TABLE, (&raw const ENTITIES).cast()),
        (RK_FILE_TABLE, (&raw const FILES).cast()),
        (RK_INPUT_TABLE, (&raw const INPUT).cast()),
        (RK_MESSAGE_TABLE, (&raw const MESSAGES).cast()),
        (RK_PHYSICS_TABLE, (&raw const PHYSICS).cast()),
        (RK_PRESENTATION_TABLE, (&raw const PRESENTATION).cast()),
        (RK_TASK_TABLE, (&raw const TASKS).cast()),
    ];
    tables
        .into_iter()
        .find(|(known, _)| *known == name)
        .map_or(std::ptr::null(), |(_, table)| table)
}

/// Does something, with a warning or a fault and an early return if that fails.
macro_rules! attempt {
    ($world:ident, $work:expr) => {{
        let outcome = $work;
        $world.or_warn(outcome)?
    }};
}

impl World {
    fn lend_bytes(&mut self, bytes: Vec<u8>) -> RkBytes {
        self.lent.0 = bytes;
        RkBytes::new(&self.lent.0)
    }

    fn lend_entities(&mut self, slots: Vec<usize>) -> RkEntities {
        self.lent.1 = slots.into_iter().map(|slot| self.state.entities.handle(slot)).collect();
        RkEntities { ptr: self.lent.1.as_ptr(), len: self.lent.1.len() }
    }

    fn state_of(&self, entity: usize, behaviour: u32) -> Option<*mut c_void> {
        Some(
            self.state.scripts[entity][self.script_of(entity, behaviour)?]
                .instance
                .as_ref()?
                .state(),
        )
    }
}

table!(WORLD: RkWorldTable {
    fn is_alive(world, entity: RkEntity) -> bool {
        world.state.entities.slot(entity).is_some()
    }
    fn name(world, entity: Living) -> RkStr {
        RkStr::text(world.state.entities.nodes[entity.0].label())
    }
    fn parent(world, entity: Living) -> RkEntity {
        world.state.entities.handle(world.state.entities.nodes[entity.0].parent?)
    }
    fn child(world, entity: Living, index: u32) -> RkEntity {
        world.state.entities.handle(*world.state.entities.nodes[entity.0].children.get(index as usize)?)
    }
    fn random(world) -> u64 {
        world.state.random()
    }
    fn transforms(world) -> *mut RkTransform {
        world.state.transforms.as_mut_ptr().cast()
    }
    fn has_faulted(world) -> bool {
        world.failure.is_some()
    }
    fn time_scale(world) -> f32 {
        world.state.clock.scale
    }
    fn set_time_scale(world, scale: f32) {
        world.set_time_scale(scale)
    }
    fn tick_seconds(world) -> f64 {
        world.state.clock.tick_seconds
    }
    fn is_replaying(world) -> bool {
        world.files.surroundings.is_replaying()
    }
});

table!(ENTITIES: RkEntityTable {
    fn create(world, name: &str, position: Vec3) -> RkEntity {
        let created = attempt!(world, world.create(name, position))?;
        world.state.entities.handle(created)
    }
    fn spawn(world, prefab: &str, position: Vec3) -> RkEntity {
        let spawned = attempt!(world, world.spawn(prefab, position))?;
        world.state.entities.handle(spawned)
    }
    fn destroy(world, entity: Changed) {
        world.destroy(entity.0)
    }
    fn is_doomed(world, entity: Living) -> bool {
        let entities = &world.state.entities;
        entities.lineage(entity.0).any(|it| entities.nodes[it].fate != Fate::Living)
    }
    fn is_active(world, entity: Living) -> bool {
        world.state.entities.nodes[entity.0].is_active
    }
    fn set_active(world, entity: Changed, is_active: bool) {
        world.set_active(entity.0, is_active)
    }
    fn set_name(world, entity: Changed, name: &str) {
        world.set_name(entity.0, name)
    }
    fn set_parent(world, entity: Changed, parent: RkEntity) -> bool {
        let parent = if parent.generation == 0 { None } else { Some(world.slot_to_change(parent)?) };
        attempt!(world, world.set_parent(entity.0, parent).map(|()| true))
    }
    fn note_jump(world, entity: Changed) {
        world.note_jump(entity.0)
    }
    fn has(world, entity: Living, by: u32, key: &str) -> bool {
        let has_it = world.has_trait(entity.0, by, key);
        if by == RK_BY_TAG && !has_it {
            world.check_spelling("tag", key);
        }
        has_it
    }
    fn find(world, by: u32, key: &str, limit: u32) -> RkEntities {
        let found: Vec<usize> = world.find_all(by, key).take(limit as usize).collect();
        if by == RK_BY_TAG && found.is_empty() {
            world.check_spelling("tag", key);
        }
        world.lend_entities(found)
    }
    fn attach(world, entity: Changed, component: &str) {
        attempt!(world, world.attach(entity.0, component))
    }
    fn detach(world, entity: Changed, component: &str) {
        world.has(entity.0, component).then_some(())?;
        attempt!(world, world.detach(entity.0, component))
    }
    fn set_enabled(world, entity: Changed, behaviour: u32, is_enabled: bool) {
        world.set_enabled(entity.0, world.script_of(entity.0, behaviour)?, is_enabled)
    }
    fn script(world, entity: Living, behaviour: u32) -> *mut c_void {
        world.state_of(entity.0, behaviour)?
    }
    fn global(world, behaviour: u32) -> *mut c_void {
        world.state_of(GLOBAL_SLOT, behaviour)?
    }
    fn component(world, entity: Living, name: &str, of: LayoutId) -> RkBytes {
        attempt!(world, world.lend_component(entity.0, name, of)?);
        RkBytes::new(&world.lent.0)
    }
    fn set_component(world, entity: Changed, name: &str, value: (LayoutId, &[u8])) {
        attempt!(world, world.set_component(entity.0, name, value))
    }
    fn property(world, entity: Living, name: &str, of: LayoutId) -> RkBytes {
        attempt!(world, world.lend_property(entity.0, name, of)?);
        RkBytes::new(&world.lent.0)
    }
    fn set_property(world, entity: Changed, name: &str, value: (LayoutId, &[u8])) {
        let value = attempt!(world, world.state.layouts[value.0].decode(value.1, &world.state.entities, Precision::Exact));
        world.set_property(entity.0, name, Some(&value))
    }
    fn remove_property(world, entity: Changed, name: &str) {
        world.set_property(entity.0, name, None)
    }
});

table!(FILES: RkFileTable {
    fn text(world, path: &str) -> RkStr {
        // The surroundings keep it.
        RkStr::text(&attempt!(world, world.files.text(path)))
    }
    fn revision(world, path: &str) -> u64 {
        attempt!(world, world.files.entry(path).cloned().flatten()).0
    }
    fn load_scene(world, path: &str) {
        attempt!(world, world.load_scene(path))
    }
    fn restart_scene(world) {
        attempt!(world, world.load_scene(&world.state.scene.clone()))
    }
    fn save_game(world, slot: &str) {
        attempt!(world, world.save_game(slot))
    }
    fn load_game(world, slot: &str) -> bool {
        attempt!(world, world.load_game(slot))
    }
});

table!(INPUT: RkInputTable {
    fn control(world, name: &str) -> RkControl {
        attempt!(world, world.control(name))
    }
});

table!(MESSAGES: RkMessageTable {
    fn subscribe(world, entity: Living, behaviour: u32, address: &str, topic: &str, of: LayoutId) {
        world.subscribe(entity.0, world.script_of(entity.0, behaviour)?, (address, topic), of)
    }
    fn send(world, sender: RkEntity, receiver: RkEntity, topic: &str, payload: (LayoutId, &[u8])) {
        attempt!(world, world.state.mail.send(sender, To::Entity(receiver), topic, payload))
    }
    fn publish(world, sender: RkEntity, address: &str, topic: &str, payload: (LayoutId, &[u8])) {
        let to = To::Channel(world.state.mail.name(address));
        attempt!(world, world.state.mail.send(sender, to, topic, payload))
    }
    fn heard(world, entity: Living, topic: &str, of: LayoutId, index: u32) -> RkBytes {
        let payload = world.heard(entity.0, topic, of, index as usize)?;
        world.lend_bytes(payload)
    }
});

table!(PHYSICS: RkPhysicsTable {
    fn raycast(world, origin: Vec3, direction: Vec3, max_distance: f32, filter: (RkFilter, &str)) -> RkHit {
        attempt!(world, world.raycast(origin, direction, max_distance, filter))
    }
    fn overlap(world, center: Vec3, size: Vec3, radius: f32, filter: (RkFilter, &str)) -> RkEntities {
        let owners = attempt!(world, world.overlap(center, size, radius, filter));
        world.lend_entities(owners)
    }
    fn slide(world, entity: Changed, motion: Vec3) -> RkSlide {
        attempt!(world, world.slide(entity.0, motion)).unwrap_or_else(|| {
            world.warn_once("`move_and_slide` needs a solid collider, and passes through everything without".into());
            RkSlide { moved: RkVec3 { xyz: motion.into() }, ..RkSlide::NOTHING }
        })
    }
});

table!(PRESENTATION: RkPresentationTable {
    fn draw_hud(world, item: (RkHudItem, String)) {
        attempt!(world, world.draw_hud(item.0, item.1))
    }
    fn draw_line(world, from: Vec3, to: Vec3, color: u32) {
        attempt!(world, world.draw_line(Line { ends: [from, to], color: color.to_be_bytes() }))
    }
    fn play_sound(world, path: &str, volume: f32) {
        attempt!(world, world.play_sound(path, volume))
    }
    fn loop_sound(world, entity: Changed, path: &str, volume: f32) {
        attempt!(world, world.loop_sound(entity.0, path, volume))
    }
});

table!(TASKS: RkTaskTable {
    fn start(world, entity: Living, behaviour: u32, routine: &str, arguments: &[u8]) -> u64 {
        attempt!(world, world.start_task(entity.0, world.script_of(entity.0, behaviour)?, routine, arguments))
    }
    fn suspend(world, task: u64, journal: &[u8], wait: Wait) {
        world.state.tasks.suspend(task, Some(journal), wait)
    }
    fn halt(world, task: u64, reason: &str) {
        world.halt_task(task, reason)
    }
    fn end(world, task: u64) {
        world.end_task(task)
    }
    fn exists(world, task: u64) -> bool {
        world.state.tasks.exists(task)
    }
    fn layout(_world, of: LayoutId) -> u32 {
        of.0
    }
    fn convert(world, layout: u32, value: &[u8], of: LayoutId) -> RkBytes {
        let converted = world.state.layouts.convert((LayoutId(layout), value), of, &world.state.entities).ok()?;
        world.lend_bytes(converted)
    }
});
