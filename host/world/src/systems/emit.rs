//! Notes the births of particles. Their chance is their own, so they leave the game's untouched.

use crate::game::Game;
use rekindle::Emitter;
use rekindle_model::animation::{Births, Plume};

const MAX_PARTICLES: u32 = 200_000;

impl Game {
    pub(super) fn follow_emitter(&mut self, entity: usize) {
        let Some(Emitter { burst, .. }) = self.emitter_of(entity) else {
            self.state.art.emitters.remove(&entity);
            return;
        };
        let is_active = self.state.entities.nodes[entity].is_active;
        let source = self.state.art.emitters.entry(entity).or_default();
        source.place.take_if(|_| !is_active);
        if !std::mem::replace(&mut source.has_burst, is_active) && is_active {
            self.burst(entity, burst);
        }
    }

    pub(crate) fn emit(&mut self, entity: usize, count: u32) -> Result<(), String> {
        self.catch_up(entity);
        let node = &self.state.entities.nodes[entity];
        if node.built_ins.emitter.is_none() {
            return Err(format!(
                "`{}` has no emitter to give off particles: add one, with a `rate` of 0",
                node.label()
            ));
        }
        self.burst(entity, if node.is_active { count } else { 0 });
        Ok(())
    }

    fn burst(&mut self, entity: usize, count: u32) {
        let at = self.state.world_transform(entity);
        self.give_birth(
            entity,
            Births::at_once(count, self.state.clock.time, at.position, at.rotation),
        );
    }

    /// Ends the particles that are too old, and adds those of a tick, along each emitter's way.
    pub(crate) fn advance_emitters(&mut self) {
        self.follow_art();
        let (art, now, dt) = (&mut self.state.art, self.state.clock.time, self.state.clock.dt);
        // A picture may show any moment of this tick.
        art.plumes.retain(|_, plume| {
            art.particle_count -= plume.forget_ended(now - dt);
            !plume.is_empty()
        });
        for entity in Vec::from_iter(art.emitters.keys().copied()) {
            let emitter =
                self.emitter_of(entity).filter(|_| self.state.entities.nodes[entity].is_active);
            let Some(emitter) = emitter else { continue };
            let at = self.state.world_transform(entity);
            let source = self.state.art.emitters.entry(entity).or_default();
            let way = at.position - source.place.replace(at.position).unwrap_or(at.position);
            let rate = if emitter.rate > 0.0 { f64::from(emitter.rate).min(1e9) } else { continue };
            let owed = source.owed + rate * dt;
            source.owed = owed.fract();
            let (interval, age) = (rate.recip(), (owed - 1.0) / rate);
            let (place, stride) =
                (at.position - way * (age / dt) as f32, way * (interval / dt) as f32);
            self.give_birth(
                entity,
                Births {
                    count: owed as u32,
                    time: now - age,
                    interval,
                    place,
                    stride,
                    facing: at.rotation,
                },
            );
        }
    }

    /// It leaves no trail along the way.
    pub(super) fn note_emitters_jump(&mut self, root: usize) {
        if !self.state.art.emitters.is_empty() {
            for entity in self.state.entities.family(root) {
                self.state.art.emitters.entry(entity).and_modify(|source| source.place = None);
            }
        }
    }

    fn give_birth(&mut self, entity: usize, births: Births) {
        let count = births.count.min(MAX_PARTICLES - self.state.art.particle_count);
        if count < births.count {
            self.warn_once_about(
                None,
                format!("over {MAX_PARTICLES} particles at once: the rest are dropped"),
            );
        }
        let Some(emitter) = self.emitter_of(entity).filter(|_| count > 0) else { return };
        let art = &mut self.state.art;
        let source = art.emitters.entry(entity).or_default();
        source.plume.take_if(|number| art.plumes.get(number).is_none_or(|it| !it.suits(&emitter)));
        let number = *source.plume.get_or_insert_with(|| {
            art.plume_count = art.plume_count.wrapping_add(1);
            art.plume_count
        });
        art.plumes
            .entry(number)
            .or_insert_with(|| Plume::new(&emitter, number))
            .add(Births { count, ..births });
        art.particle_count += count;
    }

    fn emitter_of(&self, entity: usize) -> Option<Emitter> {
        self.state.entities.nodes[entity].built_ins.emitter.as_deref().copied()
    }
}
