//! From replies and events to JSON.

use crate::component::Tags;
use crate::presentation::{Cue, Line, Overlay};
use crate::session::{BuildState, Event, Reply, Status};
use crate::view::{ComponentKind, ComponentView, EntityView, GLOBALS};
use rekindle::Component;
use serde_json::{Map, Value as Json, json};

pub(crate) fn reply(reply: &Reply) -> Json {
    match reply {
        Reply::Status(status) => status_to_json(status),
        Reply::Value(value) => value.to_json(),
        Reply::Entities(entities) => entities_to_json(entities).into(),
        Reply::Entity(entity) => entity_to_json(entity),
        Reply::Evaluation(evaluation) => json!(evaluation),
        Reply::Timeline(timeline) => json!(timeline),
        Reply::Verdict(verdict) => json!(verdict),
        Reply::View(view) => overlay_to_json(&view.stage.overlay),
    }
}

/// The method and parameters, if the protocol has this event.
pub(crate) fn notification(event: &Event) -> Option<(&'static str, Json)> {
    Some(match event {
        Event::Reloaded(reloaded) => ("reloaded", json!(reloaded)),
        Event::BuildFailed(diagnostics) => ("build_failed", json!({"diagnostics": diagnostics})),
        Event::Fault(fault) => ("fault", json!(fault)),
        Event::Log(line) => ("log", json!(line)),
        Event::Sound(cue) => ("sound", json!(cue)),
        Event::Status(_) | Event::View(_) | Event::Traffic(_) | Event::Timeline(_) => return None,
    })
}

fn status_to_json(status: &Status) -> Json {
    json!({
        "version": env!("CARGO_PKG_VERSION"),
        "state": status.state,
        "frame": status.frame,
        "generation": status.generation,
        "runner_pid": status.runner_pid,
        "build": match status.build {
            BuildState::Building(_) => "building",
            BuildState::Loaded => "loaded",
            BuildState::Failed => "failed",
        },
        "debug": status.is_debug,
        "at_breakpoint": status.is_at_breakpoint,
        "fault": status.fault,
        "checkpoint_bytes": status.checkpoint_bytes,
        "checkpoint_ms": status.checkpoint_time.as_secs_f64() * 1000.0,
        "history": status.span,
        "history_bytes": status.history_bytes,
        "play_edits": status.play_edits.iter().map(|it| format!("{}: {}", it.entity, it.change)).collect::<Json>(),
        "scene": status.document.name,
        "unsaved": status.document.has_unsaved_edits,
        "conflict": status.document.has_conflict,
        "recoverable": status.document.can_recover,
    })
}

fn overlay_to_json(Overlay { hud, lines, loops }: &Overlay) -> Json {
    let line = |Line { ends, color }: &Line| json!({"ends": ends, "color": color.map(|it| f32::from(it) / 255.0)});
    let sound = |(entity, Cue { path, volume }): &(String, Cue)| json!({"entity": entity, "path": path, "volume": volume});
    json!({
        "hud": hud,
        "lines": lines.iter().map(line).collect::<Json>(),
        "loops": loops.iter().map(sound).collect::<Json>(),
    })
}

/// The world as `rekindle run --json` prints it.
pub fn world_to_json(frame: u64, entities: &[EntityView]) -> Json {
    std::iter::once(("frame".to_owned(), frame.into())).chain(entities_to_json(entities)).collect()
}

fn entities_to_json(entities: &[EntityView]) -> Map<String, Json> {
    let (globals, entities): (Vec<_>, Vec<_>) = entities.iter().partition(|it| it.id == GLOBALS);
    let globals = globals.into_iter().flat_map(|it| &it.components);
    Map::from_iter([
        ("entities".into(), entities.into_iter().map(entity_to_json).collect()),
        (
            "globals".into(),
            globals.map(|it| (it.name.clone(), Json::from(fields_to_json(it)))).collect(),
        ),
    ])
}

fn entity_to_json(entity: &EntityView) -> Json {
    let mut keys = Map::new();
    keys.insert("id".into(), json!(entity.id));
    keys.insert("name".into(), json!(entity.name));
    keys.insert("parent".into(), json!(entity.parent));
    keys.insert("active".into(), json!(entity.active));
    let mut scripts = Vec::new();
    for (position, component) in entity.components.iter().enumerate() {
        let fields = fields_to_json(component);
        match component.kind {
            // As in a scene file, the transform's fields and the tags are the entity's own.
            ComponentKind::BuiltIn if position == 0 || component.name == Tags::NAME => {
                keys.extend(fields)
            }
            ComponentKind::BuiltIn => {
                drop(keys.insert(component.name.to_lowercase(), fields.into()))
            }
            ComponentKind::Script | ComponentKind::Missing => scripts.push(json!({
                "behaviour": component.name,
                "enabled": component.enabled,
                "fields": fields,
                "coroutines": component.tasks,
            })),
        }
    }
    keys.insert("scripts".into(), scripts.into());
    keys.into()
}

fn fields_to_json(component: &ComponentView) -> Map<String, Json> {
    component.fields.iter().map(|field| (field.name.clone(), field.value.to_json())).collect()
}
