//! From replies and events to JSON.

use crate::api::event::{Event, Status};
use crate::build::BuildState;
use rekindle::Component;
use rekindle_model::component::Tags;
use rekindle_model::component::unqualified;
use rekindle_model::edit::PlayEdit;
use rekindle_model::presentation::{Cue, Line, Overlay};
use rekindle_model::view::{ComponentKind, ComponentView, EntityView, GLOBALS};
use serde_json::{Map, Value as Json, json};

/// The method and parameters, if the protocol has this event.
pub(crate) fn notification(event: &Event) -> Option<(&'static str, Json)> {
    Some(match event {
        Event::Reloaded(reloaded) => ("reloaded", json!(reloaded)),
        Event::BuildFailed(diagnostics) => ("build_failed", json!({"diagnostics": diagnostics})),
        Event::Warnings(warnings) => ("warnings", json!({"warnings": warnings})),
        Event::Fault(fault) => ("fault", json!(fault)),
        Event::Changed(explanation) => ("changed", explanation.to_json()),
        Event::Quit(frame) => ("quit", json!({"frame": frame})),
        Event::Log(line) => ("log", json!(line)),
        Event::Sound(cue) => ("sound", cue_to_json(json!({}), cue)),
        Event::Status(_)
        | Event::PlayBegins
        | Event::Fixed(_)
        | Event::View(_)
        | Event::Traffic(_)
        | Event::Timeline(_) => return None,
    })
}

pub(crate) fn status_to_json(status: &Status) -> Json {
    let in_words = |PlayEdit { file, edit }: &PlayEdit| {
        let place =
            if *file == status.document.name { String::new() } else { format!(", in {file}") };
        format!("{}: {}{place}", edit.entity, edit.change)
    };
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
        "watched": &*status.watched,
        "checkpoint_bytes": status.checkpoint_bytes,
        "checkpoint_ms": status.checkpoint_time.as_secs_f64() * 1000.0,
        "history": status.span,
        "history_bytes": status.history_bytes,
        "play_edits": status.play_edits.iter().map(in_words).collect::<Json>(),
        "scene": status.document.name,
        "unsaved": status.document.has_unsaved_edits,
        "conflict": status.document.has_conflict,
        "recoverable": status.document.can_recover,
    })
}

/// Adds a sound to an object. A pitch of 1 and a pan of 0 go without saying.
fn cue_to_json(mut object: Json, cue: &Cue) -> Json {
    (object["path"], object["volume"]) = (json!(cue.path), json!(cue.volume));
    for (key, value, usual) in [("pitch", cue.pitch, 1.0), ("pan", cue.pan, 0.0)] {
        if value != usual {
            object[key] = json!(value);
        }
    }
    object
}

pub(crate) fn overlay_to_json(Overlay { hud, lines, loops, window }: &Overlay) -> Json {
    let line = |Line { ends, color }: &Line| json!({"ends": ends, "color": color.map(|it| f32::from(it) / 255.0)});
    let sound = |(entity, cue): &(String, Cue)| cue_to_json(json!({"entity": entity}), cue);
    json!({
        "hud": hud,
        "window": window,
        "lines": lines.iter().map(line).collect::<Json>(),
        "loops": loops.iter().map(sound).collect::<Json>(),
    })
}

/// The world as `rekindle run --json` prints it.
pub fn world_to_json(frame: u64, entities: &[EntityView]) -> Json {
    std::iter::once(("frame".to_owned(), frame.into())).chain(entities_to_json(entities)).collect()
}

pub(crate) fn entities_to_json(entities: &[EntityView]) -> Map<String, Json> {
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

pub(crate) fn entity_to_json(entity: &EntityView) -> Json {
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
            ComponentKind::BuiltIn if position == 0 || component.is_built_in(Tags::NAME) => {
                keys.extend(fields)
            }
            ComponentKind::BuiltIn => {
                drop(keys.insert(unqualified(&component.name).to_lowercase(), fields.into()))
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
