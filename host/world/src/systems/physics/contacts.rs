//! Who touches whom, and the hooks that tell of it.
//!
//! The pairs are compared from step to step rather than taken from rapier's events, so that a
//! collider can be made anew without anyone noticing.

use crate::boundary::hooks::CollisionHook;
use crate::failure::Failure;
use crate::game::Game;
use crate::game::schedule::Target;
use crate::state::State;
use crate::state::physics::{Contact, Physics};
use glam::Vec3;
use rapier3d::prelude::ColliderHandle;
use rekindle_abi::*;
use std::collections::BTreeMap;

/// Solids touch within this gap, which is just over the one that a slide leaves.
const TOUCHING_METRES: f32 = 0.015;

type Pairs = Vec<((usize, usize), Contact)>;

impl Physics {
    /// Returns the pairs that have parted, and those that have met.
    pub(crate) fn update_contacts(
        &mut self,
        is_about_to_start: impl Fn(usize) -> bool,
    ) -> [Pairs; 2] {
        let owner = |handle: ColliderHandle| self.rapier.colliders[handle].user_data as usize;
        let mut now: BTreeMap<(usize, usize), Contact> = std::mem::take(&mut self.untold);
        let mut note = |first: usize, second: usize, contact: Contact| {
            let normal = if first < second { contact.normal } else { -contact.normal };
            now.insert((first.min(second), first.max(second)), Contact { normal, ..contact });
        };
        for (first, _, second, ..) in self.rapier.intersection_pairs().filter(|pair| pair.4) {
            note(owner(first), owner(second), Contact { is_trigger: true, ..Contact::default() });
        }
        for pair in self.rapier.contact_pairs() {
            if let Some((manifold, deepest)) =
                pair.find_deepest_contact().filter(|it| it.1.dist <= TOUCHING_METRES)
            {
                let first = self.rapier.colliders[pair.collider1].position();
                let (point, normal) =
                    (first * deepest.local_p1, first.rotation * manifold.local_n1);
                note(
                    owner(pair.collider1),
                    owner(pair.collider2),
                    Contact { point, normal, is_trigger: false },
                );
            }
        }
        let parted = self.part(|pair| !now.contains_key(pair));
        // A bullet that is spawned inside its target would otherwise miss the hit.
        let must_wait = |pair @ &(first, second): &(usize, usize), _: &mut Contact| {
            !self.touching.contains_key(pair) && [first, second].into_iter().any(&is_about_to_start)
        };
        self.untold = now.extract_if(.., must_wait).collect();
        now.retain(|pair, contact| self.touching.insert(*pair, contact.is_trigger).is_none());
        [parted, now.into_iter().collect()]
    }

    fn part(&mut self, has_parted: impl Fn(&(usize, usize)) -> bool) -> Pairs {
        let parted = self.touching.extract_if(.., |pair, _| has_parted(pair));
        parted
            .map(|(pair, is_trigger)| (pair, Contact { is_trigger, ..Contact::default() }))
            .collect()
    }
}

impl State {
    /// Whether none of an entity's scripts has started, and one will in the next tick.
    pub(crate) fn is_about_to_start(&self, entity: usize) -> bool {
        let scripts = &self.scripts[entity];
        scripts.iter().all(|script| !script.has_started)
            && scripts.iter().any(|script| script.enabled && script.instance.is_some())
    }
}

impl Game {
    /// Tells those who touched an entity that has been switched off, or is being destroyed.
    pub(crate) fn part_from_absent_colliders(&mut self) -> Result<(), Failure> {
        self.sync_physics();
        let Some(physics) = &mut self.state.physics else { return Ok(()) };
        let proxies = std::mem::take(&mut physics.proxies);
        let is_absent = |(first, second): &(usize, usize)| {
            !proxies.contains_key(first) || !proxies.contains_key(second)
        };
        physics.untold.retain(|pair, _| !is_absent(pair));
        let parted = physics.part(is_absent);
        physics.proxies = proxies;
        self.announce(CollisionHook::Exit, parted)
    }

    pub(crate) fn announce_contacts(&mut self, [parted, met]: [Pairs; 2]) -> Result<(), Failure> {
        self.announce(CollisionHook::Exit, parted)?;
        self.announce(CollisionHook::Enter, met)
    }

    fn announce(&mut self, hook: CollisionHook, pairs: Pairs) -> Result<(), Failure> {
        let mut told: Vec<(Target, u64, RkCollision)> = Vec::new();
        for ((first, second), Contact { point, normal, is_trigger }) in pairs {
            for (own, other, normal) in
                [(first, second, Vec3::ZERO - normal), (second, first, normal + 0.0)]
            {
                let [point, normal] = [point, normal].map(|it| RkVec3 { xyz: it.into() });
                let event = RkCollision {
                    other: self.state.entities.handle(other),
                    point,
                    normal,
                    is_trigger,
                };
                let age = self.state.entities.nodes[other].serial;
                let targets = self.select([own], |script, _| script.is_running);
                told.extend(targets.into_iter().map(|target| (target, age, event)));
            }
        }
        told.sort_unstable_by_key(|(target, age, _)| (target.turn, *age));
        let (targets, events): (Vec<Target>, Vec<RkCollision>) =
            told.into_iter().map(|it| (it.0, it.2)).unzip();
        self.run_collisions(hook, &targets, &events)
    }
}
