//! Who touches whom.
//!
//! The pairs are compared from step to step rather than taken from rapier's events, so that a
//! collider can be made anew without anyone noticing. rapier says which colliders are near, but
//! the distances that it keeps for them may be centimetres out of date.

use super::gap::{Gap, SKIN_METRES};
use crate::state::physics::{ColliderId, Contact, Pair, Physics, Touch};
use rapier3d::prelude::{ColliderHandle, ContactPair, Pose};
use std::collections::{BTreeMap, BTreeSet};

/// Solids meet within this gap, which is just over the one that a slide leaves.
const MEETING_METRES: f32 = 1.5 * SKIN_METRES;
/// They part at a wider one, so that trembling at the limit is one touch.
const PARTING_METRES: f32 = 2.5 * SKIN_METRES;

const PUSHING_METRES: f32 = 0.5;

pub(super) type Parted = Vec<(Pair, Touch)>;
pub(super) type Met = Vec<(Pair, Contact)>;

impl Physics {
    /// The pose of each body, by the index of its handle. rapier looks for contacts before it
    /// moves anything, so its pairs go with the poses from before a step.
    pub(super) fn poses(&self) -> Vec<Pose> {
        let mut poses = Vec::with_capacity(self.rapier.bodies.len());
        for (handle, body) in self.rapier.bodies.iter() {
            poses.resize(handle.into_raw_parts().0 as usize, Pose::IDENTITY);
            poses.push(*body.position());
        }
        poses
    }

    /// The meeting of a pair that `is_swept` is left to the sweep.
    pub(super) fn update_contacts(
        &mut self,
        poses: &[Pose],
        is_about_to_run: impl Fn(usize) -> bool,
        is_swept: impl Fn(Pair) -> bool,
    ) -> (Parted, Met) {
        let owner = |handle: ColliderHandle| self.rapier.colliders[handle].user_data as usize;
        let mut now: BTreeMap<Pair, Contact> = std::mem::take(&mut self.untold);
        let mut note = |first: usize, second: usize, contact: Contact| {
            now.extend([contact.between(first, second)]);
        };
        for (first, _, second, ..) in self.rapier.intersection_pairs().filter(|pair| pair.4) {
            let colliders = [first, second].map(|it| ColliderId::of(&self.rapier.colliders[it]));
            note(
                owner(first),
                owner(second),
                Contact { is_trigger: true, colliders, ..Contact::default() },
            );
        }
        for pair in self.rapier.contact_pairs() {
            if let Some((first, second, contact)) = self.measure(pair, poses) {
                note(first, second, contact);
            }
        }
        // A slide may glance off something, and be past it by the time of the step.
        let is_moving = |owner: usize| {
            self.proxies.get(&owner).map(|proxy| !self.rapier.bodies[proxy.handle].is_fixed())
        };
        for (&slider, slid) in &mut self.slides {
            for (other, contact) in slid.bumps.drain(..) {
                if is_moving(slider).zip(is_moving(other)).is_some_and(|(a, b)| a || b) {
                    note(other, slider, contact);
                }
            }
        }
        let parted = self.touching.end(|pair| !now.contains_key(&pair));
        let mut met = Vec::new();
        for (pair, contact) in now {
            if let Some(touch) = self.touching.get_mut(pair) {
                (touch.is_trigger, touch.colliders) = (contact.is_trigger, contact.colliders);
            } else if is_about_to_run(pair.0) || is_about_to_run(pair.1) {
                // A bullet that is spawned inside its target would otherwise miss the hit.
                self.untold.insert(pair, contact);
            } else if !is_swept(pair) {
                self.touching.begin(pair, contact);
                met.push((pair, contact));
            }
        }
        (parted, met)
    }

    /// The owners of two solids and their contact, if they touch.
    fn measure(&self, pair: &ContactPair, poses: &[Pose]) -> Option<(usize, usize, Contact)> {
        let mut sides = [pair.collider1, pair.collider2].map(|it| &self.rapier.colliders[it]);
        let bodies = [sides[0].parent()?, sides[1].parent()?];
        let is_fixed = bodies.map(|body| self.rapier.bodies[body].is_fixed());
        if is_fixed == [true; 2]
            || bodies[0] == bodies[1]
            || !sides[0].collision_groups().test(sides[1].collision_groups())
        {
            return None;
        }
        // The point lies on the first, and the other may have sunk into a floor.
        sides.rotate_left(usize::from(is_fixed[1]));
        let [first, second] = sides.map(|it| it.user_data as usize);
        let was_touching = self.touching.contains((first.min(second), first.max(second)));
        let colliders = sides.map(ColliderId::of);
        // A bounce can begin and end within one step.
        let has_pushed = pair.has_any_active_contact() && pair.total_impulse_magnitude() > 0.0;
        if was_touching && has_pushed {
            return Some((first, second, Contact { colliders, ..Contact::default() }));
        }
        let [first_side, second_side] = sides.map(|it| {
            let body = poses.get(it.parent()?.into_raw_parts().0 as usize)?;
            Some((it.shape(), *body * *it.position_wrt_parent()?))
        });
        let limit = if was_touching { PARTING_METRES } else { MEETING_METRES };
        // What has pushed may have been a whole step's way off.
        let reach = if has_pushed { PUSHING_METRES } else { limit };
        let gap = Gap::between(second_side?, first_side?, reach)?;
        let contact =
            Contact { point: gap.point, normal: gap.normal, is_trigger: false, colliders };
        (has_pushed || gap.distance <= limit).then_some((first, second, contact))
    }

    /// Ends the touches of the owners that are gone, or that have been switched off meanwhile.
    pub(super) fn part_from_absent(&mut self, switched_off: &BTreeSet<usize>) -> Parted {
        let is_absent = |owner| !self.proxies.contains_key(&owner) || switched_off.contains(&owner);
        self.untold.retain(|pair, _| !is_absent(pair.0) && !is_absent(pair.1));
        self.slides.retain(|&owner, slid| {
            slid.bumps.retain(|bump| !is_absent(bump.0));
            slid.footing.take_if(|ground| !self.owners.contains_key(&ground.entity));
            self.proxies.contains_key(&owner)
        });
        self.touching.end(|pair| is_absent(pair.0) || is_absent(pair.1))
    }
}
