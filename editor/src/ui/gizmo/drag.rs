//! What dragging a handle does to the entities.

use super::handles::{Handle, Placement, Tool};
use glam::{Quat, Vec2, Vec3};
use rekindle::Transform;

const SNAP_METRES: f32 = 0.25;
const SNAP_DEGREES: f32 = 15.0;
const SNAP_FACTOR: f32 = 0.25;
/// Dragging the centre this many points to the right or up doubles the size.
const POINTS_TO_DOUBLE: f32 = 75.0;
const MIN_FACTOR: f32 = 0.01;

/// All of it follows from where it began, so that no rounding adds up.
pub(super) struct Drag {
    pub handle: Handle,
    tool: Tool,
    placement: Placement,
    /// The world transforms, and the pointer, at the press.
    before: Vec<Transform>,
    from: Vec2,
    last: Vec2,
    /// How far the pointer has gone round the middle, in radians. It may pass a whole turn.
    swept: f32,
}

impl Drag {
    pub(super) fn begin(
        tool: Tool,
        handle: Handle,
        placement: Placement,
        before: Vec<Transform>,
        from: Vec2,
    ) -> Self {
        Self { handle, tool, placement, before, from, last: from, swept: 0.0 }
    }

    pub(super) fn count(&self) -> usize {
        self.before.len()
    }

    /// The new world transforms. `None` if the pointer has not moved, or has left the handle's plane.
    pub(super) fn follow(&mut self, pointer: Vec2, snaps: bool) -> Option<Vec<Transform>> {
        let (last, Placement { origin, axes, middle, .. }) =
            (std::mem::replace(&mut self.last, pointer), self.placement);
        if pointer == last {
            return None;
        }
        let snap =
            |amount: f32, step: f32| if snaps { (amount / step).round() * step } else { amount };
        let mut after = self.before.clone();
        match (self.tool, self.handle) {
            (_, Handle::Ring(axis)) => {
                let (a, b) = (last - middle, pointer - middle);
                self.swept += a.perp_dot(b).atan2(a.dot(b));
                // The picture's Y is down, so clockwise is positive there.
                let angle = self.swept * axes[axis].dot(self.placement.line_of_sight()).signum();
                let turn =
                    Quat::from_axis_angle(axes[axis], snap(angle, SNAP_DEGREES.to_radians()));
                for it in &mut after {
                    (it.position, it.rotation) =
                        (origin + turn * (it.position - origin), turn * it.rotation);
                }
            }
            (Tool::Scale, handle) => {
                let factor = snap(self.factor(pointer), SNAP_FACTOR);
                let factor = factor.max(if snaps { SNAP_FACTOR } else { MIN_FACTOR });
                let scaled =
                    if let Handle::Axis(axis) = handle { Vec3::AXES[axis] } else { Vec3::ONE };
                after.iter_mut().for_each(|it| it.scale *= Vec3::ONE + scaled * (factor - 1.0));
            }
            _ => {
                let motion = self.motion(pointer)?;
                let by: Vec3 =
                    axes.iter().map(|axis| axis * snap(motion.dot(*axis), SNAP_METRES)).sum();
                after.iter_mut().for_each(|it| it.position += by);
            }
        }
        Some(after)
    }

    fn motion(&self, pointer: Vec2) -> Option<Vec3> {
        let (placement, sight) = (&self.placement, self.placement.line_of_sight());
        let on = |normal| {
            Some(placement.on_plane(pointer, normal)? - placement.on_plane(self.from, normal)?)
        };
        match self.handle {
            // Of the planes through the axis, the one that faces the camera best.
            Handle::Axis(axis) => {
                let axis = placement.axes[axis];
                Some(on(sight.reject_from_normalized(axis))?.project_onto_normalized(axis))
            }
            Handle::Plane(axis) => {
                Some(on(placement.axes[axis])?.reject_from_normalized(placement.axes[axis]))
            }
            _ => on(sight),
        }
    }

    fn factor(&self, pointer: Vec2) -> f32 {
        let middle = self.placement.middle;
        match (self.handle, self.placement.outline(self.handle).last()) {
            (Handle::Axis(_), Some(&tip)) => {
                (pointer - middle).dot(tip - middle) / (self.from - middle).dot(tip - middle)
            }
            _ => ((pointer - self.from).dot(Vec2::new(1.0, -1.0)) / POINTS_TO_DOUBLE).exp2(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rekindle_player::render::{Eye, Orbit};

    const SIZE: Vec2 = Vec2::new(800.0, 600.0);
    const START: Transform = Transform::at(Vec3::new(0.5, 1.0, -0.25));

    /// From all round, above and below.
    fn views() -> impl Iterator<Item = (Eye, Placement)> {
        (0..60).map(|step| {
            let mut orbit = Orbit::around(&[]);
            orbit.turn(Vec2::new(step as f32 * 37.0, (step % 7) as f32 * 40.0 - 170.0));
            (
                orbit.eye(),
                Placement::new(orbit.eye(), SIZE, START.position, Quat::IDENTITY).unwrap(),
            )
        })
    }

    fn dragged(
        tool: Tool,
        handle: Handle,
        placement: Placement,
        way: &[Vec2],
        snaps: bool,
    ) -> Transform {
        let mut drag = Drag::begin(tool, handle, placement, vec![START], way[0]);
        way.iter().filter_map(|&pointer| drag.follow(pointer, snaps)).last().unwrap()[0]
    }

    #[test]
    fn an_entity_follows_the_pointer_along_an_axis_or_a_plane() {
        let mut tried = 0;
        for ((eye, placement), axis) in views().flat_map(|view| [0, 1, 2].map(|axis| (view, axis)))
        {
            let along = Vec3::AXES[axis];
            for (handle, by) in
                [(Handle::Axis(axis), along * 0.6), (Handle::Plane(axis), (1.0 - along) * 0.3)]
            {
                if placement.outline(handle).is_empty() {
                    continue;
                }
                let way =
                    [0.5, 1.5].map(|share| eye.project(START.position + by * share, SIZE).unwrap());
                let moved = |snaps| {
                    dragged(Tool::Move, handle, placement, &way, snaps).position - START.position
                };
                assert!(
                    moved(false).abs_diff_eq(by, 2e-3),
                    "{handle:?}: {} for {by}",
                    moved(false)
                );
                assert_eq!(moved(true), (by * 4.0).round() / 4.0);
                tried += 1;
            }
        }
        assert!(tried > 300, "{tried}");
    }

    #[test]
    fn a_ring_turns_the_way_that_the_pointer_goes_round_it() {
        for ((_, placement), axis) in views().flat_map(|view| [0, 1, 2].map(|axis| (view, axis))) {
            // The outline goes anticlockwise about the axis, and half of it is half a turn.
            let ring = placement.outline(Handle::Ring(axis));
            let turned = |count: usize| {
                dragged(Tool::Rotate, Handle::Ring(axis), placement, &ring[..=count], true)
            };
            let half = Quat::from_axis_angle(Vec3::AXES[axis], std::f32::consts::PI);
            assert!(turned(32).rotation.angle_between(half) < 1e-2);
            assert!(turned(24).rotation.xyz().dot(Vec3::AXES[axis]) >= 0.0);
            assert_eq!(turned(24).position, START.position);
        }
    }

    #[test]
    fn the_tip_of_an_axis_is_picked_and_scales_that_axis_alone() {
        let (_, placement) = views().nth(4).unwrap();
        for axis in 0..3 {
            let tip = placement.outline(Handle::Axis(axis))[1];
            assert_eq!(placement.pick(Tool::Scale, tip), Some(Handle::Axis(axis)));
            for (share, factor) in [(3.0, 3.0), (-1.0, MIN_FACTOR)] {
                let way = [tip, placement.middle.lerp(tip, share)];
                let scale = dragged(Tool::Scale, Handle::Axis(axis), placement, &way, false).scale;
                assert!(
                    scale.abs_diff_eq(1.0 + Vec3::AXES[axis] * (factor - 1.0), 1e-3),
                    "{scale}"
                );
            }
        }
        assert_eq!(placement.pick(Tool::Move, placement.middle), Some(Handle::Centre));
        assert_eq!(placement.pick(Tool::Move, placement.middle + 200.0), None);
    }
}
