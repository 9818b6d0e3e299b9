//! Runs `collision_enter` and `collision_exit`.

use super::contacts::{Met, Parted};
use crate::boundary::hooks::CollisionHook;
use crate::failure::Failure;
use crate::game::Game;
use crate::game::schedule::Target;
use crate::state::State;
use crate::state::physics::{Contact, Pair};
use glam::Vec3;
use rekindle_abi::*;
use std::collections::BTreeSet;

/// What one script is to be told of one pair.
struct Notice {
    target: Target,
    pair: Pair,
    own: usize,
    other: usize,
    event: RkCollision,
}

impl State {
    /// Whether none of an entity's scripts runs, and one will in the next tick.
    pub(super) fn is_about_to_run(&self, entity: usize) -> bool {
        let scripts = &self.scripts[entity];
        scripts.iter().all(|script| !script.is_running)
            && scripts.iter().any(|script| script.enabled && script.instance.is_some())
    }
}

impl Game {
    /// Tells those who touched an entity that has been switched off, or is being destroyed.
    pub(crate) fn part_from_absent_colliders(&mut self) -> Result<(), Failure> {
        self.sync_physics();
        let switched_off = std::mem::take(&mut self.unsettled.switched_off);
        let Some(physics) = &mut self.state.physics else { return Ok(()) };
        let parted = physics.part_from_absent(&switched_off);
        self.announce_exits(parted)
    }

    pub(super) fn announce_exits(&mut self, parted: Parted) -> Result<(), Failure> {
        let mut notices = Vec::new();
        self.announced.clear();
        for (pair, touch) in parted {
            let contact = Contact {
                is_trigger: touch.is_trigger,
                colliders: touch.colliders,
                ..Contact::default()
            };
            self.add_notices(pair, contact, &touch.untold_scripts, &mut notices);
        }
        self.sort_notices(&mut notices);
        let (targets, events): (Vec<Target>, Vec<RkCollision>) =
            notices.into_iter().map(|it| (it.target, it.event)).unzip();
        self.run_collisions(CollisionHook::Exit, &targets, &events)
    }

    /// One by one, because a hook may switch off an entity that has more coming.
    pub(super) fn announce_enters(&mut self, met: Met) -> Result<(), Failure> {
        let (mut notices, mut told) = (Vec::new(), BTreeSet::new());
        self.announced.clear();
        met.into_iter().for_each(|(pair, it)| self.add_notices(pair, it, &[], &mut notices));
        self.sort_notices(&mut notices);
        for Notice { target, pair, own, other, event } in notices {
            let (switched_off, serial) = (&self.unsettled.switched_off, target.turn.1);
            let is_on = !switched_off.contains(&own)
                && self.state.scripts[own].iter().any(|it| it.serial == serial && it.enabled);
            // A target still hears of the hit at which its bullet switched itself off.
            if is_on && (told.contains(&pair) || !switched_off.contains(&other)) {
                told.insert(pair);
                self.run_collisions(CollisionHook::Enter, &[target], &[event])?;
            } else if let Some(touch) =
                self.state.physics.as_mut().and_then(|it| it.touching.get_mut(pair))
            {
                touch.untold_scripts.push(serial);
            }
        }
        Ok(())
    }

    fn add_notices(&mut self, pair: Pair, contact: Contact, except: &[u64], to: &mut Vec<Notice>) {
        let Contact { point, normal, is_trigger, colliders } = contact;
        self.announced.insert(pair, colliders);
        for (own, other, normal) in
            [(pair.0, pair.1, Vec3::ZERO - normal), (pair.1, pair.0, normal + 0.0)]
        {
            let [point, normal] = [point, normal].map(|it| RkVec3 { xyz: it.into() });
            let event =
                RkCollision { other: self.state.entities.handle(other), point, normal, is_trigger };
            let targets = self.select([own], |it, _| it.is_running && !except.contains(&it.serial));
            to.extend(targets.into_iter().map(|target| Notice { target, pair, own, other, event }));
        }
    }

    pub(crate) fn announced_colliders(&self, own: usize, other: usize) -> Option<RkColliders> {
        let mut colliders =
            self.announced.get(&(own.min(other), own.max(other)))?.map(|it| it.entity());
        colliders.rotate_left(usize::from(own > other));
        Some(RkColliders { own: colliders[0], other: colliders[1] })
    }

    /// The owners that touch the entity's, oldest first.
    pub(crate) fn touching(&self, entity: usize) -> Vec<usize> {
        let owner = self.state.owner_of(entity);
        let mut others: Vec<usize> =
            self.state.physics.iter().flat_map(|it| it.touching.of(owner)).collect();
        others.sort_unstable_by_key(|&other| self.state.entities.nodes[other].serial);
        others
    }

    fn sort_notices(&self, notices: &mut [Notice]) {
        let nodes = &self.state.entities.nodes;
        notices.sort_unstable_by_key(|it| (it.target.turn, nodes[it.other].serial));
    }
}
