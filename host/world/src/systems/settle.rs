//! The end of a tick or an edit: switches, removals and the change of scene take effect.

use crate::boundary::hooks::Hook;
use crate::failure::Failure;
use crate::game::{Game, Unsettled};
use crate::state::entities::Fate;
use crate::state::script::Script;
use crate::writes::Writer;
use std::collections::BTreeSet;
use std::mem::take;

/// Each round's hooks may call for another, as when one `destroyed` destroys the next entity.
const MAX_ROUNDS: usize = 100_000;

impl Game {
    pub(crate) fn settle(&mut self) -> Result<(), Failure> {
        let mut has_buried = false;
        for _ in 0..MAX_ROUNDS {
            self.part_from_absent_colliders()?;
            if !self.unsettled.art.is_empty() {
                self.on_behalf_of(Writer::Animation, |game| {
                    game.follow_art();
                    Ok(())
                })?;
            }
            let Unsettled {
                switched, detached, doomed, physical, switched_off, next_scene, ..
            } = &mut self.unsettled;
            if !switched.is_empty() {
                self.switch_scripts()?;
            } else if !detached.is_empty() {
                self.remove_detached()?;
            } else if !doomed.is_empty() {
                has_buried = true;
                self.on_behalf_of(Writer::Removal, Self::bury_doomed)?;
            } else if next_scene.is_some() {
                self.on_behalf_of(Writer::Scene, Self::change_scene)?;
            } else if physical.is_empty() && switched_off.is_empty() {
                if has_buried {
                    self.state.entities.sweep();
                }
                self.unsettled.spawn_count = 0;
                self.mix_loops();
                return Ok(());
            }
        }
        let message = "`enabled`, `disabled` or `destroyed` hooks keep undoing each other's work";
        Err(Failure::Runaway(message.into()))
    }

    fn switch_scripts(&mut self) -> Result<(), Failure> {
        let entities = take(&mut self.unsettled.switched);
        let is_waiting =
            |entity: &usize| self.state.scripts[*entity].iter().any(|it| !it.has_started);
        self.schedule.starting.extend(entities.iter().copied().filter(is_waiting));
        for (hook, is_on) in [(Hook::Disabled, false), (Hook::Enabled, true)] {
            let flipped = self.select(entities.iter().copied(), |script, is_active| {
                let should_flip = script.has_started && script.is_running != is_on;
                let should_flip = should_flip && (is_active && script.enabled) == is_on;
                script.is_running ^= should_flip;
                should_flip
            });
            flipped.iter().for_each(|&target| self.schedule.set_running(target, is_on));
            self.run_on(hook, &flipped)?;
        }
        Ok(())
    }

    fn remove_detached(&mut self) -> Result<(), Failure> {
        let detached = take(&mut self.unsettled.detached);
        let entities: BTreeSet<usize> = detached.iter().map(|(entity, _)| *entity).collect();
        let serials: BTreeSet<u64> = detached.iter().map(|(_, serial)| *serial).collect();
        self.remove_scripts(&Vec::from_iter(entities), |script| serials.contains(&script.serial))
    }

    fn bury_doomed(&mut self) -> Result<(), Failure> {
        let mut family = Vec::new();
        for root in take(&mut self.unsettled.doomed) {
            if self.state.entities.nodes[root].fate >= Fate::Leaving {
                continue;
            }
            self.note_physical_change(root);
            for index in self.state.entities.family(root) {
                let fate =
                    std::mem::replace(&mut self.state.entities.nodes[index].fate, Fate::Leaving);
                family.extend((fate != Fate::Leaving).then_some(index));
            }
        }
        self.part_from_absent_colliders()?;
        self.remove_scripts(&family, |_| true)?;
        self.follow_art();
        family.iter().for_each(|&entity| self.state.art.forget(entity));
        let nodes = &self.state.entities.nodes;
        self.state.sounds.loops.retain(|(owner, _)| nodes[*owner].fate < Fate::Leaving);
        family.iter().for_each(|&entity| self.state.transforms[entity] = Default::default());
        self.state.entities.remove(&family);
        Ok(())
    }

    /// Every `destroyed` runs before any script goes, so that they can still reach each other.
    fn remove_scripts(
        &mut self,
        entities: &[usize],
        is_meant: impl Fn(&Script) -> bool,
    ) -> Result<(), Failure> {
        let told = self
            .select(entities.iter().copied(), |script, _| script.has_started && is_meant(script));
        self.run_on(Hook::Destroyed, &told)?;
        told.iter().for_each(|&target| self.schedule.set_running(target, false));
        told.iter().for_each(|target| self.unsubscribe(target));
        for &entity in entities {
            for script in self.state.scripts[entity].extract_if(.., |script| is_meant(script)) {
                self.state.tasks.remove_of_script(script.serial);
                script.free(&self.code, entity)?;
            }
            self.touch(entity);
        }
        Ok(())
    }

    /// What the old scene's last hooks spawn goes too, in another round.
    fn change_scene(&mut self) -> Result<(), Failure> {
        let living: Vec<usize> = self.state.entities.living().collect();
        living.iter().for_each(|&entity| self.destroy(entity));
        let Some((path, scene)) = self.unsettled.next_scene.take_if(|_| living.is_empty()) else {
            return Ok(());
        };
        (self.state.scene, self.state.clock.scale, self.state.physics) = (path, 1.0, None);
        self.has_loaded_scene = true;
        self.state.art = Default::default();
        self.populate(scene.entities(), scene.entity_count()).map(drop)
    }
}
