//! Animation and particles while editing, when no world plays them.

use crate::animation::{Animation, Layer, Plume, Posture, Rig};
use crate::snapshot::{Snapshot, inherit};
use rekindle::Transform;
use std::sync::Arc;

const MAX_PARTICLES: u32 = 20_000;

impl Snapshot {
    /// The scene with its clips at their start, its sockets seated and its emitters in full flow. The
    /// entities that `is_playing` have gone on for `seconds`. `None` if it has none of that.
    pub fn previewed(
        &self,
        seconds: f64,
        is_playing: impl Fn(usize) -> bool,
        mut rig_of: impl FnMut(&str) -> Option<Arc<Rig>>,
    ) -> Option<Self> {
        let animated: Vec<usize> =
            self.with(|it| it.has_art().then_some(())).map(|it| it.0).collect();
        let mut shown = (self.animation.is_none() && !animated.is_empty()).then(|| self.clone())?;
        let mut animation = Animation::default();
        for &index in &animated {
            let built_ins = &self.outline[index].built_ins;
            let Some(animator) = &built_ins.animator else { continue };
            let time = if is_playing(index) { seconds * f64::from(animator.speed) } else { 0.0 };
            let layer = Layer::still(&animator.clip, time);
            if let Some(sprite) = &built_ins.sprite
                && let Some(frame) = layer.frame_of(sprite).filter(|&it| it != sprite.frame)
            {
                let row = Arc::make_mut(&mut Arc::make_mut(&mut shown.outline)[index]);
                row.built_ins.sprite.iter_mut().for_each(|sprite| sprite.frame = frame);
            }
            animation.layers.push((index, vec![layer]));
        }
        shown.seat_sockets(&animated, &animation, &mut rig_of);
        for (index, emitter, at) in shown.with(|it| it.emitter.as_deref()) {
            let seconds = if is_playing(index) { seconds } else { 0.0 };
            let plume = Plume::preview(emitter, at.position, at.rotation, seconds, MAX_PARTICLES);
            animation.plumes.push(plume);
        }
        Some(Self { animation: Some(animation.into()), ..shown })
    }

    fn seat_sockets(
        &mut self,
        candidates: &[usize],
        animation: &Animation,
        rig_of: &mut impl FnMut(&str) -> Option<Arc<Rig>>,
    ) {
        let (outline, mut posture) = (&self.outline, Posture::default());
        let local = |index: usize| {
            let world = self.transforms[index];
            outline[index]
                .parent
                .map_or(world, |parent| world.relative_to(&self.transforms[parent]))
        };
        let seat = |&index: &usize| {
            let (socket, parent) =
                (outline[index].built_ins.socket.as_ref()?, outline[index].parent?);
            let rig = rig_of(outline[parent].built_ins.model()?)?;
            rig.pose(animation.layers_of(parent), 0.0, &mut posture);
            Some((index, posture.seat(rig.node(&socket.bone)?, socket, local(index).scale)))
        };
        let seats: Vec<(usize, Transform)> = candidates.iter().filter_map(seat).collect();
        if !seats.is_empty() {
            let mut transforms: Vec<Transform> = (0..outline.len()).map(local).collect();
            seats.into_iter().for_each(|(index, seat)| transforms[index] = seat);
            inherit(&mut transforms, |index| outline[index].parent, |parent, child| parent * child);
            self.transforms = transforms;
        }
    }
}
