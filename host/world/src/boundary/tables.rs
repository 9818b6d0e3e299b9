//! The functions that a hook may call. `rekindle-abi` says what each does.

use super::arguments::table;
use super::arguments::{Argument, Nothing, serve};
use crate::boundary::arguments::{Changed, Living, OwnBehaviour};
use crate::game::Game;
use crate::state::entities::{Fate, GLOBAL_SLOT};
use crate::state::layouts::LayoutId;
use crate::state::mail::To;
use crate::state::sounds::Voice;
use crate::state::tasks::Wait;
use crate::systems::menus::widgets::{Response, Widget};
use crate::systems::sound::checked_volume;
use glam::Vec3;
use rekindle_abi::*;
use rekindle_model::animation::Request;
use rekindle_model::presentation::Line;
use rekindle_model::schema::Precision;
use std::ffi::{CStr, c_void};

pub(crate) fn by_name(name: &CStr) -> *const c_void {
    let tables: [(&CStr, *const c_void); 16] = [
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
        (RK_COLLIDER_TABLE, (&raw const COLLIDERS).cast()),
        (RK_IMPLEMENTOR_TABLE, (&raw const IMPLEMENTORS).cast()),
        (RK_SAVE_TABLE, (&raw const SAVES).cast()),
        (RK_SHELL_TABLE, (&raw const SHELL).cast()),
        (RK_WIDGET_TABLE, (&raw const WIDGETS).cast()),
        (RK_ART_TABLE, (&raw const ART).cast()),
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
    /// For one that has found nothing.
    fn check_key(&mut self, by: RkBy, key: &str) {
        match by {
            RK_BY_TAG => self.check_spelling("tag", key),
            RK_BY_COMPONENT => self.check_findable(key),
            _ => {}
        }
    }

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
        if !has_it {
            game.check_key(by, key);
        }
        has_it
    }
    fn find(game, by: u32, key: &str, limit: u32) -> RkEntities {
        let found = game.find_all(by, key, true, limit as usize);
        if found.is_empty() {
            game.check_key(by, key);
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
        game.watches.expose(entity.0);
        game.state_of(entity.0, behaviour.0)?
    }
    fn global(game, behaviour: OwnBehaviour) -> *mut c_void {
        game.watches.expose(GLOBAL_SLOT);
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
        attempt!(game, game.raycast(origin, direction, max_distance, filter)).hit
    }
    fn overlap(game, center: Vec3, size: Vec3, radius: f32, filter: (RkFilter, &str)) -> RkEntities {
        let owners = attempt!(game, game.overlap(center, size, radius, filter));
        game.lend_entities(owners)
    }
    fn slide(game, entity: Changed, motion: Vec3) -> RkSlide {
        attempt!(game, game.slide(entity.0, motion)).slide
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
        attempt!(game, game.play_sound(Voice::plain(path, volume)))
    }
    fn loop_sound(game, entity: Changed, path: &str, volume: f32) {
        attempt!(game, game.loop_sound(entity.0, Voice::plain(path, volume)))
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

table!(COLLIDERS: RkColliderTable {
    fn cast(game, probe: RkProbe, origin: Vec3, direction: Vec3, max_distance: f32, filter: (RkFilter, &str)) -> RkColliderHit {
        attempt!(game, game.cast(probe, (origin, direction), max_distance, filter))
    }
    fn slide(game, entity: Changed, motion: Vec3) -> RkColliderSlide {
        attempt!(game, game.slide(entity.0, motion))
    }
    fn touching(game, entity: Living) -> RkEntities {
        game.lend_entities(game.touching(entity.0))
    }
    fn colliders(game, entity: Living, other: RkEntity) -> RkColliders {
        game.announced_colliders(entity.0, other.index as usize)?
    }
    fn join(game, entity: Changed, other: RkEntity) {
        let other = if other.generation == 0 { None } else { Some(game.state.entities.slot(other)) };
        attempt!(game, game.join(entity.0, other))
    }
});

table!(IMPLEMENTORS: RkImplementorTable {
    fn implementor(game, entity: RkEntity, name: &str) -> RkStr {
        let behaviour = game.implementor(game.state.entities.slot(entity), name)?;
        RkStr::text(&game.code.schema.behaviours[behaviour].name)
    }
});

table!(SAVES: RkSaveTable {
    fn has_slot(game, slot: &str) -> bool {
        attempt!(game, game.has_slot(slot))
    }
    fn slots(game) -> RkStr {
        game.lend_bytes(Vec::from_iter(game.slots()).join("\n").into())
    }
    fn delete_slot(game, slot: &str) {
        attempt!(game, game.delete_slot(slot))
    }
    fn save_settings(game) {
        attempt!(game, game.save_settings())
    }
});

table!(SHELL: RkShellTable {
    fn quit(game) {
        game.state.is_quitting = true
    }
    fn set_window_title(game, title: &str) {
        game.set_window_title(title)
    }
    fn set_window_size(game, width: u32, height: u32) {
        attempt!(game, game.set_window_size((width, height).into()))
    }
    fn is_fullscreen(game) -> bool {
        game.state.overlay.window.is_fullscreen
    }
    fn set_fullscreen(game, is_fullscreen: bool) {
        game.state.overlay.window.is_fullscreen = is_fullscreen
    }
    fn cursor(game) -> RkCursor {
        game.state.overlay.window.cursor as RkCursor
    }
    fn set_cursor(game, cursor: u32) {
        game.set_cursor(cursor)
    }
    fn volume(game) -> f32 {
        game.state.sounds.volume
    }
    fn set_volume(game, volume: f32) {
        game.state.sounds.volume = attempt!(game, checked_volume(volume))
    }
    fn typed(game) -> RkStr {
        let controls = &game.state.controls;
        RkStr::text(if controls.is_text_taken { "" } else { &controls.typed })
    }
    fn pads(game) -> u32 {
        game.state.controls.pads()
    }
    fn pad_control(game, pad: u32, name: &str) -> RkControl {
        attempt!(game, game.pad_control(pad, name))
    }
});

table!(WIDGETS: RkWidgetTable {
    fn draw(game, widget: Widget) -> RkResponse {
        let Response { group, value, amount, is_used } = attempt!(game, game.draw_widget(widget));
        let value = value.map_or(RkBytes::NOTHING, |text| game.lend_bytes(text.into()));
        RkResponse { group, value, amount, is_used }
    }
});

table!(ART: RkArtTable {
    fn animate(game, entity: Changed, request: Request<'_>) { attempt!(game, game.animate(entity.0, request)) }
    fn clip_state(game, entity: Living) -> RkClipState { game.clip_state(entity.0)? }
    fn bone(game, entity: Living, name: &str) -> RkBone {
        let bone = attempt!(game, game.bone(entity.0, name));
        RkBone { position: RkVec3 { xyz: bone.position.into() }, rotation: bone.rotation.into(), is_found: true }
    }
    fn emit(game, entity: Changed, count: u32) { attempt!(game, game.emit(entity.0, count)) }
    fn play(game, voice: Voice) { attempt!(game, game.play_sound(voice)) }
    fn repeat(game, owner: Changed, voice: Voice) { attempt!(game, game.loop_sound(owner.0, voice)) }
    fn channel_volume(game, is_music: bool) -> f32 { game.state.sounds.channels[usize::from(is_music)] }
    fn set_channel_volume(game, is_music: bool, volume: f32) {
        game.state.sounds.channels[usize::from(is_music)] = attempt!(game, checked_volume(volume))
    }
});
