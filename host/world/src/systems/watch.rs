//! Notes who changes a watched field, by looking at it after each hook and each phase of a tick.

use crate::failure::Failure;
use crate::game::Game;
use crate::game::watches::{Holder, Place, Watch};
use crate::operation::Operation;
use crate::report::Pin;
use crate::state::entities::GLOBAL_SLOT;
use crate::writes::{Watched, Write, Writer};
use rekindle::Component;
use rekindle_model::component::{PROPERTIES, Pose};
use rekindle_model::view::GLOBALS;

/// A script's field of this size is looked at only after the hooks that could reach it.
const LARGE_BYTES: usize = 256;
const MAX_WRITES: usize = 32;

/// What has just happened.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum After {
    /// A hook of the entity in this slot.
    Hook(usize),
    Phase,
    /// Something that can change a value and not its bytes, as a removal does to a reference.
    Anything,
}

impl Game {
    /// Notes the changes of these fields from now on. Hooks are then called one script at a time.
    pub fn watch(&mut self, pins: Vec<Pin>) -> Result<(), Failure> {
        let watch = |pin| Watch {
            pin,
            place: None,
            bytes: Vec::new(),
            is_exposed: false,
            seen: Watched::default(),
        };
        self.watches.all = pins.into_iter().map(watch).collect();
        self.note_writes(After::Anything, |_| Writer::Engine)?;
        for Watch { seen, .. } in &mut self.watches.all {
            (seen.first, seen.writes) = (seen.last.clone(), Vec::new());
        }
        Ok(())
    }

    pub fn has_seen_a_write(&self) -> bool {
        self.watches.all.iter().any(|it| !it.seen.writes.is_empty())
    }

    /// Ends that, and tells of each field.
    pub fn unwatch(&mut self) -> Vec<Watched> {
        std::mem::take(&mut self.watches).all.into_iter().map(|it| it.seen).collect()
    }

    /// What `work` changes outside hooks is put down to `writer`.
    #[inline]
    pub(crate) fn on_behalf_of<R>(
        &mut self,
        writer: Writer,
        work: impl FnOnce(&mut Self) -> Result<R, Failure>,
    ) -> Result<R, Failure> {
        if self.watches.all.is_empty() {
            return work(self);
        }
        self.note_phase(After::Phase)?;
        let after = if matches!(writer, Writer::Removal | Writer::Operation(_)) {
            After::Anything
        } else {
            After::Phase
        };
        let outer = std::mem::replace(&mut self.watches.writer, writer);
        let outcome = work(self).and_then(|result| self.note_phase(after).map(|()| result));
        self.watches.writer = outer;
        outcome
    }

    #[inline]
    pub(crate) fn note_phase(&mut self, after: After) -> Result<(), Failure> {
        self.note_writes(after, |game| game.watches.writer.clone())
    }

    pub(crate) fn note_dead_senders(&mut self) {
        let (entities, mail) = (&self.state.entities, &self.state.mail);
        let senders = mail
            .arrived
            .messages
            .iter()
            .take_while(|_| !self.watches.all.is_empty())
            .map(|it| it.sender);
        let dead = senders.filter(|it| entities.slot(*it).is_none());
        self.watches.dead_senders =
            dead.filter_map(|it| Some((it, entities.remembered(it)?.id.to_string()))).collect();
    }

    pub(crate) fn name_operation(&mut self, operation: &Operation) {
        for write in self.watches.all.iter_mut().flat_map(|it| &mut it.seen.writes) {
            if let Writer::Operation(unnamed @ None) = &mut write.writer {
                *unnamed = Some(operation.clone().into());
            }
        }
    }

    #[inline]
    pub(crate) fn note_writes(
        &mut self,
        after: After,
        writer: impl Fn(&Self) -> Writer,
    ) -> Result<(), Failure> {
        for index in 0..self.watches.all.len() {
            if !self.may_have_changed(index, after)? {
                continue;
            }
            let Watch { pin, place, seen, .. } = &self.watches.all[index];
            let now = match place.map(|_| self.get(&pin.entity, &pin.component, &pin.path)) {
                None | Some(Err(Failure::Refused(_))) => None,
                Some(read) => Some(read?),
            };
            if now != seen.last {
                let (frame, writer) = (self.state.clock.frame, writer(self));
                let seen = &mut self.watches.all[index].seen;
                let before = std::mem::replace(&mut seen.last, now.clone());
                seen.writes.retain(|it| it.frame == frame && now.is_some());
                seen.writes.drain(..seen.writes.len().saturating_sub(MAX_WRITES - 1));
                seen.writes.extend(now.map(|after| Write { frame, before, after, writer }));
            }
        }
        Ok(())
    }

    fn may_have_changed(&mut self, index: usize, after: After) -> Result<bool, Failure> {
        let watch = &self.watches.all[index];
        let place =
            watch.place.filter(|it| self.still_holds(it)).or_else(|| self.locate(&watch.pin));
        let is_out_of_reach = matches!(
            (after, place),
            (After::Hook(running), Some(Place { entity, holder: Holder::Script { .. }, .. })) if running != entity
        ) && !watch.is_exposed;
        if place == watch.place && is_out_of_reach && watch.bytes.len() > LARGE_BYTES {
            return Ok(false);
        }
        let mut bytes = std::mem::take(&mut self.watches.scratch);
        bytes.clear();
        if let Some(place) = place {
            self.encode_field(place, &self.watches.all[index].pin.path.field, &mut bytes)?;
        }
        let watch = &mut self.watches.all[index];
        let differs = (place, &bytes) != (watch.place, &watch.bytes);
        (watch.place, watch.is_exposed) = (place, false);
        self.watches.scratch = std::mem::replace(&mut watch.bytes, bytes);
        Ok(differs || after == After::Anything)
    }

    fn still_holds(&self, &Place { entity, serial, holder }: &Place) -> bool {
        (entity == GLOBAL_SLOT || self.state.entities.is_alive(entity, serial))
            && match holder {
                Holder::Script { position, serial, .. } => {
                    self.state.scripts[entity].get(position).is_some_and(|it| it.serial == serial)
                }
                _ => true,
            }
    }

    fn locate(&self, Pin { entity: id, component, path }: &Pin) -> Option<Place> {
        let entity = self.state.entities.index_of(id).or((id == GLOBALS).then_some(GLOBAL_SLOT))?;
        let (node, scripts) = (&self.state.entities.nodes[entity], &self.state.scripts[entity]);
        let holder = match self.built_in(entity, component) {
            Some(Pose::NAME) => Holder::Transform,
            Some(PROPERTIES) => Holder::Properties,
            Some(name) => {
                Holder::BuiltIn(node.built_ins.slots().iter().position(|it| it.name() == name)?)
            }
            None => {
                let position = scripts.iter().position(|it| it.behaviour == *component)?;
                let behaviour =
                    scripts[position].class().map(|it| &self.code.schema.behaviours[it]);
                let field = behaviour.and_then(|it| it.field(&path.field)).map(|it| it.0);
                Holder::Script { position, serial: scripts[position].serial, field }
            }
        };
        Some(Place { entity, serial: node.serial, holder })
    }

    /// It may encode more than the field.
    fn encode_field(
        &self,
        Place { entity, holder, .. }: Place,
        name: &str,
        bytes: &mut Vec<u8>,
    ) -> Result<(), Failure> {
        let built_ins = &self.state.entities.nodes[entity].built_ins;
        match holder {
            Holder::Transform => {
                let rekindle::Transform { position, rotation, scale } =
                    self.state.transforms[entity];
                let floats = match name {
                    "position" => position.extend(0.0).to_array(),
                    "rotation" => rotation.to_array(),
                    _ => scale.extend(0.0).to_array(),
                };
                bytes.extend_from_slice(floats.map(f32::to_le_bytes).as_flattened());
            }
            Holder::Properties => {
                let value = built_ins.properties.as_ref().and_then(|it| it.get(name));
                *bytes = postcard::to_extend(&value, std::mem::take(bytes))
                    .expect("plain data always serialises");
            }
            Holder::BuiltIn(slot) => built_ins.slots()[slot].encode(bytes),
            Holder::Script { position, field, .. } => {
                if let Some((instance, field)) =
                    self.state.scripts[entity][position].instance.as_ref().zip(field)
                {
                    self.code.save(instance, Some(entity as u32), field, |it| {
                        bytes.extend_from_slice(it)
                    })?;
                }
            }
        }
        Ok(())
    }
}
