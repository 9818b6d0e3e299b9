//! What a model, an image or a prefab is once it is placed.

use crate::files::FileKind;
use rekindle::Transform;
use rekindle_model::built_ins::BuiltIns;
use rekindle_model::component::{Mesh, Sprite};
use rekindle_model::snapshot::{OutlineRow, Snapshot};
use rekindle_player::client::{Asked, Client};
use rekindle_player::host::Host;
use rekindle_session::{View, command};
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Default)]
pub(super) struct Specimens {
    prefabs: HashMap<String, Asked<View>>,
    /// The project, and the revision of its assets.
    source: (PathBuf, u64),
}

impl Specimens {
    /// It stands at the origin. `None` until the session has said what is in a prefab.
    pub(super) fn of(&mut self, client: &Client, path: &str) -> Option<Result<Snapshot, String>> {
        if FileKind::of(path) != Some(FileKind::Prefab) {
            let alone = |built_ins| Snapshot {
                outline: Arc::new(vec![row_of(built_ins)]),
                transforms: vec![Transform::IDENTITY],
                ..Snapshot::default()
            };
            return Some(built_ins_for(path).map(alone));
        }
        if std::mem::replace(&mut self.source, client.asset_source()) != self.source {
            self.prefabs.clear();
        }
        let ask = || client.ask(command::ViewPrefab { path: path.to_owned() });
        let reply = self.prefabs.entry(path.to_owned()).or_insert_with(ask).get()?;
        Some(reply.clone().map(|view| view.snapshot))
    }
}

/// Those of an entity that shows a model or an image.
pub(super) fn built_ins_for(path: &str) -> Result<BuiltIns, String> {
    let (interned, mut built_ins) = (rekindle::__private::intern(path), BuiltIns::default());
    match FileKind::of(path) {
        Some(FileKind::Image) => built_ins.sprite = Some(Sprite::new(interned).into()),
        Some(FileKind::Model) => {
            let mut mesh = Mesh::new(rekindle::Shape::Cube, rekindle::Color::WHITE);
            mesh.model = interned.into();
            built_ins.mesh = Some(mesh.into());
        }
        _ => return Err(format!("{path} cannot be placed: drop it on a field in the inspector")),
    }
    Ok(built_ins)
}

pub(super) fn row_of(built_ins: BuiltIns) -> Arc<OutlineRow> {
    let (id, name, parent, prefab, has_overrides, behaviours) = Default::default();
    Arc::new(OutlineRow {
        id,
        name,
        parent,
        active: true,
        is_active: true,
        built_ins,
        prefab,
        has_overrides,
        behaviours,
    })
}
