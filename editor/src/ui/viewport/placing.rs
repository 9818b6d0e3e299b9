//! Puts models, images and prefabs on the surface that they are dropped on.

use super::SceneView;
use super::landing::Landing;
use crate::files::{FileKind, split, split_extension};
use crate::ui::shell::{DraggedFiles, Shell, payload};
use crate::ui::sight::Sight;
use crate::ui::specimens::{Specimens, built_ins_for};
use egui::{Context, Pos2, Response};
use glam::Vec3;
use rekindle::Field;
use rekindle_model::component::{Animator, Pose};
use rekindle_model::scene::Arrangement;
use rekindle_model::snapshot::Snapshot;
use rekindle_player::client::Client;
use rekindle_player::render::{Extent, Orbit};
use rekindle_session::command;

impl SceneView {
    /// Where something new goes: on the ground ahead, or in 2D in the middle of the view.
    pub(in crate::ui) fn spot_ahead(&self) -> Vec3 {
        let kept = |orbit: Orbit| Vec3::ONE - if orbit.is_flat { Vec3::Z } else { Vec3::Y };
        self.orbit.map_or(Vec3::ZERO, |orbit| orbit.eye().target().round() * kept(orbit) + 0.0)
    }

    pub(in crate::ui) fn place_ahead(&mut self, path: String) {
        let outward = if self.orbit.is_some_and(|it| it.is_flat) { Vec3::ZERO } else { Vec3::Y };
        self.dropped.push((path, Landing { point: self.spot_ahead(), outward }));
    }

    /// Takes the files that are let go over the view. Until then, gives the one that is held, and
    /// where it would land.
    pub(super) fn follow_drag(
        &mut self,
        response: &Response,
        shell: &Shell<'_>,
        specimens: &mut Specimens,
        (orbit, snapshot): (&Orbit, &Snapshot),
        snaps: bool,
    ) -> Option<(Snapshot, Vec3)> {
        let dragged = response.dnd_hover_payload::<DraggedFiles>()?;
        let (pointer, is_toggled) =
            response.ctx.input(|input| (input.pointer.interact_pos(), input.modifiers.command));
        let landing = self.landing(orbit, response, snapshot, pointer?, snaps != is_toggled);
        if payload::<DraggedFiles>(response).is_some() {
            self.dropped.extend(dragged.0.iter().map(|path| (path.clone(), landing)));
            return None;
        }
        let specimen = specimens.of(shell.client, dragged.grabbed())?.ok()?;
        let position = landing.position_for(Extent::enclose(&self.picture.extents(&specimen)));
        Some((specimen, position))
    }

    fn landing(
        &mut self,
        orbit: &Orbit,
        response: &Response,
        snapshot: &Snapshot,
        pointer: Pos2,
        snaps: bool,
    ) -> Landing {
        let eye = orbit.eye();
        let ray @ (from, along) = Sight { eye, rect: response.rect }.ray_through(pointer);
        let on_plane = |through: Vec3, normal: Vec3| {
            from + along * (through - from).dot(normal) / along.dot(normal)
        };
        let centred =
            |point, normal| Landing { outward: Vec3::ZERO, ..Landing::on(point, normal, snaps) };
        if orbit.is_flat {
            return centred(on_plane(Vec3::ZERO, Vec3::Z).with_z(0.0), Vec3::Z);
        }
        let (ground, back) = (on_plane(Vec3::ZERO, Vec3::Y).with_y(0.0), eye.rotation * Vec3::Z);
        let is_in_sight =
            (ground - from).dot(along) > 0.0 && ground.distance(eye.target()) < 10.0 * eye.focus;
        match self.picture.pick(snapshot, ray) {
            Some(hit) => Landing::on(hit.point, hit.normal, snaps),
            None if is_in_sight && along.y.abs() > 1e-3 => Landing::on(ground, Vec3::Y, snaps),
            None => centred(on_plane(eye.target(), back), back),
        }
    }

    /// To call in every frame, also while the view is hidden.
    pub(in crate::ui) fn finish_drops(
        &mut self,
        context: &Context,
        client: &Client,
        specimens: &mut Specimens,
    ) {
        while let Some((path, landing)) = self.dropped.first().cloned() {
            context.request_repaint();
            self.picture.follow_assets(client);
            let bounds = match specimens.of(client, &path) {
                Some(Ok(it)) if self.picture.has_read(&it) => {
                    Ok(Extent::enclose(&self.picture.extents(&it)))
                }
                Some(Err(problem)) => Err(problem),
                _ => return,
            };
            self.dropped.remove(0);
            let placed =
                bounds.and_then(|bounds| self.place(client, path, landing.position_for(bounds)));
            placed.unwrap_or_else(|problem| client.complain(problem));
        }
    }

    fn place(&mut self, client: &Client, path: String, position: Vec3) -> Result<(), String> {
        if FileKind::of(&path) == Some(FileKind::Prefab) {
            client.arrange(command::PlacePrefab { prefab: path, position, unique: true });
            return Ok(());
        }
        let mut built_ins = built_ins_for(&path)?;
        let rig = built_ins.model().and_then(|model| self.picture.rig(model));
        if let Some(idle) =
            rig.iter().flat_map(|it| &it.clips).find(|it| it.name.eq_ignore_ascii_case("idle"))
        {
            let mut animator = Animator::initial();
            animator.clip.clone_from(&idle.name);
            built_ins.animator = Some(animator.into());
        }
        let (name, pose) =
            (split_extension(split(&path).1).0.to_owned(), Pose { position, ..Pose::initial() });
        let arrangement =
            Arrangement::Create { name, pose, built_ins: built_ins.into(), parent: None };
        client.arrange(command::Arrange { arrangement });
        Ok(())
    }
}
