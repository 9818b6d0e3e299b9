//! Plays clips, and holds entities to bones.

use crate::game::Game;
use rekindle::{Animator, Component, Transform};
use rekindle_abi::RkClipState;
use rekindle_model::animation::{Clips, Layer, Posture, Request, Rig, misuses, play};
use std::sync::Arc;

impl Game {
    /// Brings clips, sockets and emitters in step with the components that have changed.
    pub(crate) fn follow_art(&mut self) {
        while let Some(entity) = self.unsettled.art.pop_first() {
            self.follow_art_of(entity);
        }
    }

    /// The same for one entity, before it is asked anything.
    pub(super) fn catch_up(&mut self, entity: usize) {
        if self.unsettled.art.remove(&entity) {
            self.follow_art_of(entity);
        }
    }

    fn follow_art_of(&mut self, entity: usize) {
        self.warn_of_misuses(entity);
        self.follow_animator(entity);
        let (nodes, sockets) = (&self.state.entities.nodes, &mut self.state.art.sockets);
        if nodes[entity].built_ins.model().is_some() && !sockets.is_empty() {
            self.unsettled
                .art
                .extend(nodes[entity].children.iter().filter(|it| sockets.contains(it)));
        }
        if nodes[entity].built_ins.socket.is_some() {
            sockets.insert(entity);
            nodes[entity].parent.into_iter().for_each(|parent| self.catch_up(parent));
            self.seat(vec![entity]);
        } else {
            sockets.remove(&entity);
        }
        self.follow_emitter(entity);
    }

    fn warn_of_misuses(&mut self, entity: usize) {
        let (nodes, mut found) = (&self.state.entities.nodes, Vec::new());
        let (node, parent) = (&nodes[entity], nodes[entity].parent.map(|it| &nodes[it].built_ins));
        let rig_of = |path: &str| self.files.rig(path).map_err(|why| found.push(why)).ok();
        let misused = misuses(&node.built_ins, parent, rig_of);
        // By name, which the copies of a prefab share, so that they share one warning.
        found.extend(misused.into_iter().map(|(_, cause)| format!("`{}`: {cause}", node.label())));
        found.into_iter().for_each(|message| self.warn_once_about(Some(entity), message));
    }

    fn follow_animator(&mut self, entity: usize) {
        let Some(animator) = self.state.entities.nodes[entity].built_ins.animator.clone() else {
            self.state.art.animators.remove(&entity);
            return;
        };
        let playing = self.layers_of(entity).last().filter(|it| *it.clip == *animator.clip);
        let speed = playing.map_or(1.0, |it| it.speed);
        let Animator { ref clip, once: is_once, fade, .. } = *animator;
        self.play_clip(entity, Request { clip, fade, speed, is_once, restarts: false });
    }

    /// A `fade` below 0 stands for the animator's.
    pub(crate) fn animate(&mut self, entity: usize, request: Request<'_>) -> Result<(), String> {
        self.catch_up(entity);
        let node = &self.state.entities.nodes[entity];
        let rig = match node.built_ins.model().map(|path| self.files.rig(path)).transpose() {
            Ok(rig) => rig,
            Err(why) => {
                // One warning does for the file, whoever comes upon it.
                self.warn_once_about(Some(entity), why);
                return Ok(());
            }
        };
        let outcome = Clips::of(&node.built_ins, rig.as_deref()).check(request.clip);
        outcome.map_err(|cause| format!("`{}`: {cause}", node.label()))?;
        if !request.speed.is_finite() {
            return Err("a clip's speed is NaN or infinite, so it stays as it was".into());
        }
        let animator = node.built_ins.animator.as_deref();
        let fade =
            if request.fade >= 0.0 { request.fade } else { animator.map_or(0.0, |it| it.fade) };
        if request.restarts
            || animator.is_none_or(|it| it.clip != request.clip || it.once != request.is_once)
        {
            self.change_built_ins(entity, Animator::NAME, |built_ins| {
                let animator = built_ins.animator.get_or_insert_default();
                (animator.clip, animator.once) = (request.clip.to_owned(), request.is_once);
            });
        }
        self.play_clip(entity, Request { fade, ..request });
        Ok(())
    }

    fn play_clip(&mut self, entity: usize, request: Request<'_>) {
        let (rig, built_ins) = (self.rig_of(entity), &self.state.entities.nodes[entity].built_ins);
        let seconds = Clips::of(built_ins, rig.as_deref()).seconds(request.clip).unwrap_or(0.0);
        let layers = self.state.art.animators.entry(entity).or_default();
        // The first clip has only the rest pose to fade from.
        let fade = if layers.is_empty() { 0.0 } else { request.fade };
        play(
            layers,
            Request { fade, ..request },
            seconds,
            built_ins.animator.as_ref().map_or(1.0, |it| it.speed),
        );
        self.show_frame(entity);
    }

    /// Plays a tick of every clip.
    pub(crate) fn advance_clips(&mut self) {
        self.follow_art();
        let (state, mut sprites) = (&mut self.state, Vec::new());
        for (&entity, layers) in &mut state.art.animators {
            let node = &state.entities.nodes[entity];
            let Some(animator) = node.built_ins.animator.as_ref().filter(|_| node.is_active) else {
                layers.iter_mut().for_each(Layer::stand_still);
                continue;
            };
            let rig = node.built_ins.model().and_then(|path| self.files.rig(path).ok());
            Clips::of(&node.built_ins, rig.as_deref()).advance(
                layers,
                animator.speed,
                state.clock.dt,
            );
            sprites.extend(node.built_ins.sprite.is_some().then_some(entity));
        }
        sprites.into_iter().for_each(|entity| self.show_frame(entity));
        self.seat(self.state.art.sockets.iter().copied().collect());
    }

    fn show_frame(&mut self, entity: usize) {
        let sprite = self.state.entities.nodes[entity].built_ins.sprite.as_deref();
        let frame = sprite.and_then(|sprite| {
            self.layers_of(entity).last()?.frame_of(sprite).filter(|&it| it != sprite.frame)
        });
        if let Some(frame) = frame {
            self.state.entities.nodes[entity]
                .built_ins
                .sprite
                .iter_mut()
                .for_each(|it| it.frame = frame);
            self.touch(entity);
        }
    }

    /// Puts these entities on their bones.
    fn seat(&mut self, mut seated: Vec<usize>) {
        let (nodes, mut posture, mut seats) =
            (&self.state.entities.nodes, Posture::default(), Vec::new());
        seated.sort_by_key(|&entity| nodes[entity].parent);
        for siblings in seated.chunk_by(|&a, &b| nodes[a].parent == nodes[b].parent) {
            let holder = nodes[siblings[0]].parent.and_then(|it| Some((it, self.rig_of(it)?)));
            let Some((holder, rig)) = holder else { continue };
            seats.clear();
            seats.extend(siblings.iter().filter_map(|&entity| {
                let socket = nodes[entity].built_ins.socket.as_ref()?;
                Some((entity, socket, rig.node(&socket.bone)?))
            }));
            rig.pose_bones(seats.iter().map(|it| it.2), self.layers_of(holder), &mut posture);
            for &(entity, socket, bone) in &seats {
                let transform = &mut self.state.transforms[entity];
                *transform = posture.seat(bone, socket, transform.scale);
            }
        }
    }

    pub(crate) fn clip_state(&mut self, entity: usize) -> Option<RkClipState> {
        self.catch_up(entity);
        let (layer, rig) = (self.layers_of(entity).last()?, self.rig_of(entity));
        let seconds = Clips::of(&self.state.entities.nodes[entity].built_ins, rig.as_deref())
            .seconds(&layer.clip)?;
        Some(RkClipState { progress: layer.progress(seconds), has_ended: layer.has_ended })
    }

    /// In the world.
    pub(crate) fn bone(&mut self, entity: usize, name: &str) -> Result<Transform, String> {
        self.catch_up(entity);
        let node = &self.state.entities.nodes[entity];
        let path = node
            .built_ins
            .model()
            .ok_or_else(|| format!("`{}` has no model to find `{name}` in", node.label()))?;
        let (rig, mut posture) = (self.files.rig(path)?, Posture::default());
        let bone = rig.find(path, name)?;
        rig.pose_bones([bone], self.layers_of(entity), &mut posture);
        Ok(self.state.world_transform(entity) * posture.bone(bone))
    }

    fn rig_of(&self, entity: usize) -> Option<Arc<Rig>> {
        self.files.rig(self.state.entities.nodes[entity].built_ins.model()?).ok()
    }

    fn layers_of(&self, entity: usize) -> &[Layer] {
        self.state.art.animators.get(&entity).map_or(&[], Vec::as_slice)
    }
}
