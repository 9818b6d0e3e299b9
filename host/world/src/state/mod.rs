//! All of a game that is not in a behaviour's kept fields. A checkpoint holds both.

pub(crate) mod art;
pub(crate) mod children;
pub(crate) mod clock;
pub(crate) mod controls;
pub(crate) mod entities;
pub(crate) mod layouts;
pub(crate) mod mail;
pub(crate) mod menus;
pub(crate) mod physics;
pub(crate) mod saved;
pub(crate) mod script;
pub(crate) mod sounds;
pub(crate) mod tasks;

use crate::setup::GameSetup;
use crate::state::art::Art;
use crate::state::clock::Clock;
use crate::state::controls::Controls;
use crate::state::entities::Entities;
use crate::state::layouts::Layouts;
use crate::state::mail::Mail;
use crate::state::menus::Menus;
use crate::state::physics::Physics;
use crate::state::script::Script;
use crate::state::sounds::Sounds;
use crate::state::tasks::Tasks;
use rekindle::Transform;
use rekindle_model::catalog::Digest;
use rekindle_model::presentation::Overlay;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Serialize, Deserialize)]
pub(crate) struct State {
    pub clock: Clock,
    /// Whether the first `start`s have run.
    pub has_begun: bool,
    pub random: u64,
    pub entities: Entities,
    /// By entity index, like `scripts`. Behaviours write straight into it.
    pub transforms: Vec<Transform>,
    pub scripts: Vec<Vec<Script>>,
    /// How many scripts have been made.
    pub script_count: u64,
    /// The path of the scene that is playing.
    pub scene: String,
    pub catalog: Digest,
    /// The games that were saved or deleted in this play, by path. They hide the catalog's.
    pub saves: BTreeMap<String, Option<String>>,
    pub controls: Controls,
    /// Absent until there is a collider or a body.
    pub physics: Option<Box<Physics>>,
    pub overlay: Overlay,
    pub menus: Menus,
    pub art: Art,
    pub sounds: Sounds,
    /// Whether the game has asked to end, and no tick has told of that yet.
    pub is_quitting: bool,
    pub layouts: Layouts,
    pub mail: Mail,
    pub tasks: Tasks,
    /// How many times `ctx.service` has been called.
    pub service_calls: u64,
}

impl State {
    /// It has only the entity that stands for the globals.
    pub(crate) fn empty(setup: &GameSetup) -> Self {
        let (saves, controls, physics, overlay, layouts, mail, tasks) = Default::default();
        Self {
            clock: Clock::new(setup.tick_rate),
            has_begun: false,
            menus: Menus::default(),
            art: Art::default(),
            sounds: Sounds::default(),
            is_quitting: false,
            random: setup.seed,
            entities: Entities::default(),
            transforms: vec![Transform::IDENTITY],
            scripts: vec![Vec::new()],
            script_count: 0,
            service_calls: 0,
            scene: setup.scene.clone(),
            catalog: setup.catalog,
            saves,
            controls,
            physics,
            overlay,
            layouts,
            mail,
            tasks,
        }
    }

    /// SplitMix64. It is written out because a seed must give the same game in every release.
    pub(crate) fn random(&mut self) -> u64 {
        self.random = self.random.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut bits = self.random;
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ (bits >> 31)
    }

    pub(crate) fn world_transform(&self, entity: usize) -> Transform {
        let (local, parent) = (self.transforms[entity], self.entities.nodes[entity].parent);
        parent.map_or(local, |parent| self.world_transform(parent) * local)
    }
}
