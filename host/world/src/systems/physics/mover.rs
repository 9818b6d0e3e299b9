//! Moves one collider among others that stand still: shape casts, and the sliding between them.

use super::gap::{Gap, SKIN_METRES};
use super::numbers::within;
use super::volume::Volume;
use glam::Vec3;
use rapier3d::prelude::ColliderHandle;
use rekindle_model::component::Character;

/// What a move would pass this far inside the skin is not in its way. So the next tile of a floor
/// or a wall is no obstacle.
const SLACK_METRES: f32 = 0.002;
/// A collider stands on what is this far below its skin.
const FOOTING_METRES: f32 = 0.005;

/// A box would catch on an edge this low, as where a ramp meets a floor, so it is lifted over.
const LIP_METRES: f32 = 0.02;
/// The least upward part of the normal at an edge that can be stood on.
const EDGE_LEAN: f32 = 0.01;
/// How far behind an edge its tread is felt for.
const TREAD_METRES: f32 = 0.03;
const MAX_TURNS: usize = 6;
const MAX_CAST_ROUNDS: usize = 16;

/// How a collider takes to the ground.
#[derive(Clone, Copy)]
pub(super) struct Gait {
    /// The least upward part of a walkable normal, less a little for rounding.
    walkable: f32,
    pub step_height: f32,
    /// Without one, it goes by the collider's height and speed.
    snap: Option<f32>,
}

impl Gait {
    pub(super) fn of(character: Option<&Character>) -> Self {
        character.map_or(Self { walkable: 0.706, step_height: 0.0, snap: None }, |it| Self {
            walkable: within(it.slope_limit, 0.0, 89.0).to_radians().cos() - 0.001,
            step_height: within(it.step_height, 0.0, 100.0),
            snap: Some(within(it.ground_snap, 0.0, 100.0)),
        })
    }

    /// How far it snaps down to keep its footing on stairs and slopes, as Godot's floor snap does.
    pub(super) fn snap_length(self, own: &Volume<'_>, motion: Vec3) -> f32 {
        let height = own.length(Vec3::Y);
        self.snap.unwrap_or((1.5 * motion.with_y(0.0).length()).max(0.2 * height).min(height))
    }

    fn is_walkable(self, normal: Vec3) -> bool {
        normal.y >= self.walkable
    }
}

pub(super) struct Obstacle<'a> {
    pub handle: ColliderHandle,
    pub volume: Volume<'a>,
    /// False for one that physics will move out of the way.
    pub can_push: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Bump {
    pub handle: ColliderHandle,
    pub gap: Gap,
    /// The metres from the start.
    pub travelled: f32,
}

/// Its space has the collider's start as the origin, so that it is as exact far out as near.
pub(super) struct Mover<'a> {
    pub own: Volume<'a>,
    pub gait: Gait,
    pub obstacles: Vec<Obstacle<'a>>,
    pub bumps: Vec<Bump>,
}

/// The share of `motion` that takes `own` to the skin of `other`, if that is in its way.
///
/// The gap between convex shapes never falls faster than its tangent, so following tangents never
/// steps past the hit.
fn cast(own: Volume<'_>, motion: Vec3, other: &Volume<'_>) -> Option<(f32, Gap)> {
    let (mut share, mut stop) = (0.0, None::<(f32, Gap)>);
    for _ in 0..MAX_CAST_ROUNDS {
        let gap = own.shifted(motion * share).gap_to(other);
        let closing = -gap.normal.dot(motion);
        if closing <= 1e-5 * motion.length() {
            return None;
        }
        let at_skin = share + (gap.distance - SKIN_METRES) / closing;
        if at_skin >= 1.0 {
            return None;
        }
        if stop.is_none_or(|(latest, _)| at_skin > latest) {
            stop = Some((at_skin, gap));
        }
        let left = gap.distance - (SKIN_METRES - SLACK_METRES);
        if left < SLACK_METRES / 4.0 {
            break;
        }
        share += left / closing;
    }
    let (share, gap) = stop?;
    let share = share.max(0.0);
    Some((share, Gap { point: own.shifted(motion * share).gap_to(other).point, ..gap }))
}

impl<'a> Mover<'a> {
    /// The whole of `move_and_slide`. Returns what it ends up standing on.
    pub(super) fn move_and_slide(&mut self, motion: Vec3) -> Option<Bump> {
        let start = self.own;
        if let Some((left, _)) = self.advance(motion) {
            // Taken together, gravity would drag a walk down each slope, and a walk climb any cliff.
            let may_climb = self.gait.step_height > 0.0
                && motion.y <= 0.0
                && self.ground_under(self.own).or(self.ground_under(start)).is_some();
            self.walk(motion.with_y(0.0) * left, may_climb);
            self.glide(Vec3::Y * motion.y * left, true);
        }
        let ground = self.ground_under(self.own);
        if motion.y > 0.0 {
            let moved = self.own.center - start.center;
            return ground.filter(|ground| moved.dot(ground.gap.normal) < 1e-4);
        }
        if ground.is_some() || self.ground_under(start).is_none() {
            return ground;
        }
        let down = Vec3::NEG_Y * self.gait.snap_length(&start, motion);
        let (share, ground) = self
            .first_hit(down)
            .filter(|hit| self.is_ground(self.own.shifted(down * hit.0), hit.1.gap))?;
        self.own.center += down * share;
        Some(ground)
    }

    /// How deep it is in the skin of what may push it.
    pub(super) fn depth(&self) -> Option<f32> {
        let pushers = self.obstacles.iter().filter(|it| it.can_push);
        let depths = pushers.map(|it| SKIN_METRES - self.own.gap_to(&it.volume).distance);
        depths.reduce(f32::max).filter(|&depth| depth > SLACK_METRES / 2.0)
    }

    /// Gets out of what has moved into it, but never through something else.
    pub(super) fn get_clear(&mut self) {
        for index in 0..self.obstacles.len() {
            let Obstacle { handle, volume, can_push } = self.obstacles[index];
            let gap = self.own.gap_to(&volume);
            let depth = SKIN_METRES - gap.distance;
            if can_push && depth > SLACK_METRES / 2.0 {
                self.bumps.push(Bump { handle, gap, travelled: self.own.center.length() });
                // Along a slope's normal it would creep downhill.
                let way = if self.gait.is_walkable(gap.normal) {
                    Vec3::Y / gap.normal.y
                } else {
                    gap.normal
                };
                self.glide(way * depth, false);
            }
        }
    }

    /// Moves, and slides along all that it meets, but for the ground if it `lands`.
    pub(super) fn glide(&mut self, motion: Vec3, lands: bool) {
        let (mut rest, mut last) = (motion, None::<Vec3>);
        for _ in 0..MAX_TURNS {
            let Some((left, normal)) = self.advance(rest) else { return };
            if lands && self.bumps.last().is_some_and(|it| self.is_ground(self.own, it.gap)) {
                return;
            }
            let along = (rest * left).reject_from_normalized(normal);
            rest = match last.replace(normal).filter(|last| along.dot(*last) < 0.0) {
                Some(last) => {
                    along.project_onto_normalized(last.cross(normal).normalize_or(normal))
                }
                None => along,
            };
            if rest.dot(motion) <= 0.0 {
                return;
            }
        }
    }

    /// Moves sideways. A ramp changes neither its heading nor its speed, and a steeper slope is a wall.
    fn walk(&mut self, motion: Vec3, may_climb: bool) {
        let (mut rest, mut ramp, mut last_wall) = (motion, None::<Vec3>, None::<Vec3>);
        for _ in 0..MAX_TURNS {
            let floor = ramp.unwrap_or(Vec3::Y);
            let step = rest.with_y(-floor.dot(rest) / floor.y).normalize_or_zero() * rest.length();
            let Some((left, normal)) = self.advance(step) else { return };
            rest *= left;
            // A ceiling is a ramp too, unless it closes in on one.
            if normal.y.abs() >= self.gait.walkable
                && ramp.is_none_or(|ramp| ramp.y * normal.y > 0.0)
            {
                ramp = Some(normal);
                continue;
            }
            if may_climb && self.climb_step(rest, normal) {
                return;
            } else if self.climb_lip(step) {
                continue;
            }
            let wall = (normal - floor * (normal.y / floor.y)).with_y(0.0).normalize_or_zero();
            rest = rest.reject_from_normalized(wall);
            let last_wall = last_wall.replace(wall).filter(|last| last.dot(wall) < 0.999);
            if rest.dot(motion) <= 0.0 || last_wall.is_some_and(|last| rest.dot(last) < 0.0) {
                return;
            }
        }
    }

    /// Goes up, on by `motion` and down again, if that leaves it standing on a step.
    fn climb_step(&mut self, motion: Vec3, normal: Vec3) -> bool {
        let go = |from: Volume<'a>, by: Vec3| {
            let hit = self.hits(from, by).min_by(|a, b| a.0.total_cmp(&b.0));
            (from.shifted(by * hit.map_or(1.0, |(share, _)| share)), hit.map(|(_, bump)| bump.gap))
        };
        // From before an upright face, less than this would not take it over the edge.
        let least = if normal.y > EDGE_LEAN {
            0.0
        } else {
            2.5 * SKIN_METRES / normal.dot(motion.normalize_or_zero()).abs().max(0.3)
        };
        let (raised, _) = go(self.own, Vec3::Y * self.gait.step_height);
        let (over, _) = go(raised, motion.normalize_or_zero() * motion.length().max(least));
        let (landed, ground) = go(over, self.own.center - raised.center);
        let highest = self.own.sole() - SKIN_METRES + self.gait.step_height + SLACK_METRES;
        let is_step = landed.center.y > self.own.center.y + 1e-4
            && ground.is_some_and(|gap| gap.point.y <= highest && self.is_ground(landed, gap));
        if is_step {
            self.own = landed;
        }
        is_step
    }

    /// Whether `own` can stand on what it touches. A round foot meets a step at its edge, where the
    /// normal says nothing of the tread.
    fn is_ground(&self, own: Volume<'_>, Gap { normal, point, .. }: Gap) -> bool {
        let is_on_edge = || {
            let over_tread = point - normal.with_y(0.0).normalize_or_zero() * TREAD_METRES
                + Vec3::Y * 2.0 * TREAD_METRES;
            let below = self.hits(Volume::point(over_tread), Vec3::NEG_Y * 4.0 * TREAD_METRES);
            below
                .min_by(|a, b| a.0.total_cmp(&b.0))
                .is_some_and(|it| self.gait.is_walkable(it.1.gap.normal))
        };
        let is_low = self.gait.step_height > 0.0 && point.y - own.sole() <= self.gait.step_height;
        self.gait.is_walkable(normal) || is_low && normal.y > EDGE_LEAN && is_on_edge()
    }

    /// Rises over what has just stopped it, if that is only a lip.
    fn climb_lip(&mut self, step: Vec3) -> bool {
        let (sole, lift) = (self.own.sole(), Vec3::Y * LIP_METRES);
        // Far enough that a steep slope is in the way again.
        let ahead = step.normalize_or_zero() * 3.0 * LIP_METRES;
        let is_lip = self.bumps.last().is_some_and(|it| it.gap.point.y < sole + LIP_METRES)
            && self.first_hit(lift).is_none()
            && self
                .hits(self.own.shifted(lift), ahead)
                .all(|hit| self.gait.is_walkable(hit.1.gap.normal));
        if is_lip {
            self.own.center += lift;
        }
        is_lip
    }

    /// Goes straight. If something stops it, returns the share that is left and the normal.
    fn advance(&mut self, motion: Vec3) -> Option<(f32, Vec3)> {
        let hit = self.first_hit(motion);
        self.own.center += motion * hit.map_or(1.0, |(share, _)| share);
        let (share, bump) = hit?;
        self.bumps.push(bump);
        Some((1.0 - share, bump.gap.normal))
    }

    fn first_hit(&self, motion: Vec3) -> Option<(f32, Bump)> {
        self.hits(self.own, motion).min_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// Of several, the one that is most nearly under its middle.
    fn ground_under(&self, own: Volume<'_>) -> Option<Bump> {
        let aside = |bump: &Bump| (bump.gap.point - own.center).with_y(0.0).length_squared();
        let below = self.hits(own, Vec3::NEG_Y * FOOTING_METRES).map(|(_, bump)| bump);
        below.filter(|it| self.is_ground(own, it.gap)).min_by(|a, b| aside(a).total_cmp(&aside(b)))
    }

    fn hits(&self, own: Volume<'_>, motion: Vec3) -> impl Iterator<Item = (f32, Bump)> {
        let obstacles = if motion.length_squared() < 1e-14 { &[] } else { &self.obstacles[..] };
        obstacles.iter().filter_map(move |Obstacle { handle, volume, .. }| {
            let (share, gap) = cast(own, motion, volume)?;
            let travelled = (own.center + motion * share).length();
            Some((share, Bump { handle: *handle, gap, travelled }))
        })
    }
}
