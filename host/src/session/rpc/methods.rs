//! From a request to a command.

use super::{Error, INVALID_PARAMS, METHOD_NOT_FOUND};
use crate::edit::{Change, Edit};
use crate::input::InputEvent;
use crate::presentation::Recipient;
use crate::scene::Arrangement;
use crate::session::{Command, Letter, Pin, PlayOptions};
use crate::value::FieldPath;
use glam::Vec2;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value as Json};

pub(crate) fn parse(method: &str, params: Json) -> Result<Command, Error> {
    let mut params = match params {
        Json::Object(named) => Params(named),
        Json::Array(none) if none.is_empty() => Params(Map::new()),
        _ => return Err((INVALID_PARAMS, "`params` must be an object".into())),
    };
    let command = match method {
        "status" => Command::Status,
        "build" => Command::Build,
        "debug" => Command::SetDebug(params.required("enabled")?),
        "auto_build" => Command::SetAutoBuild(params.required("enabled")?),
        "hold_builds" => Command::HoldBuilds(params.required("enabled")?),
        "await_build" => Command::AwaitBuild,
        "new_behaviour" => Command::NewBehaviour(params.required("name")?),
        "revert_build" => Command::RevertBuild,
        "play" => Command::Play(PlayOptions {
            paused: params.optional("paused")?.unwrap_or(false),
            seed: params.optional("seed")?.unwrap_or(0),
            ..PlayOptions::default()
        }),
        "pause" => Command::Pause,
        "resume" => Command::Resume,
        "step" => Command::Step(params.optional("frames")?.unwrap_or(1)),
        "stop" => Command::Stop,
        "seek" => Command::Seek(params.required("frame")?),
        "take_over" | "replay" => Command::GoOn {
            replays: method == "replay",
            paused: params.optional("paused")?.unwrap_or(false),
        },
        "loop" if params.0.is_empty() => Command::Loop(None),
        "loop" => Command::Loop(Some((params.required("from")?, params.required("to")?))),
        "pin" | "unpin" => {
            let (entity, component) = (params.required("entity")?, params.required("component")?);
            Command::Pin(Pin { entity, component, path: params.path()? }, method == "pin")
        }
        "select" => Command::Select(params.optional("entity")?),
        "timeline" => Command::Timeline,
        "record" => Command::Record {
            name: params.required("name")?,
            overwrite: params.optional("overwrite")?.unwrap_or(false),
        },
        "test_recording" => Command::TestRecording {
            path: params.required("path")?,
            bless: params.optional("bless")?.unwrap_or(false),
        },
        "open_recording" => Command::OpenRecording {
            path: params.required("path")?,
            frame: params.optional("frame")?,
        },
        "input" => Command::Input(vec![params.input_event()?]),
        "send" => Command::Send(Letter {
            to: match (params.optional("entity")?, params.optional("address")?) {
                (Some(id), None) => Recipient::Entity(id),
                (None, address) => address.map_or(Recipient::All, Recipient::Address),
                _ => return Err((INVALID_PARAMS, "give `entity` or `address`, not both".into())),
            },
            topic: params.required("topic")?,
            payload: params.optional::<Json>("payload")?.unwrap_or_default().into(),
        }),
        "entities" => Command::Entities,
        "describe" => Command::Describe(params.required("entity")?),
        "find" => {
            let filter = serde_json::from_value(std::mem::take(&mut params.0).into());
            Command::Find(filter.map_err(|error| (INVALID_PARAMS, error.to_string()))?)
        }
        "viewpoint" => Command::Viewpoint,
        "eval" => Command::Eval {
            code: params.required("code")?,
            in_full: params.optional("in_full")?.unwrap_or(false),
        },
        "complete" => Command::Complete(params.required("code")?),
        "save_as" => Command::SaveAs(params.required("path")?),
        "open_scene" => Command::OpenScene(params.required("path")?),
        "new_scene" => Command::NewScene(params.required("path")?),
        "copy" => Command::Copy(params.required("entities")?),
        "paste" => Command::Arrange(Arrangement::Paste(params.required("text")?)),
        "overlay" => Command::View,
        "get" => Command::Get {
            entity: params.required("entity")?,
            component: params.required("component")?,
            path: params.path()?,
        },
        "save" => Command::Save { overwrite: params.optional("overwrite")?.unwrap_or(false) },
        "revert_scene" => Command::RevertScene,
        "recover" => Command::Recover,
        "discard_recovery" => Command::DiscardRecovery,
        "undo" => Command::Undo,
        "redo" => Command::Redo,
        "keep_play_edits" => Command::KeepPlayEdits(params.required("indices")?),
        "create" => Command::Arrange(Arrangement::Create {
            name: params.required("name")?,
            pose: rekindle::Field::initial(),
            parts: params.optional("components")?.unwrap_or_default(),
            parent: params.optional("parent")?,
        }),
        "place_prefab" => Command::PlacePrefab {
            prefab: params.required("prefab")?,
            position: params.optional("position")?.unwrap_or_default(),
        },
        "make_prefab" => Command::MakePrefab(params.required("entity")?),
        "apply_overrides" => Command::ApplyOverrides(params.required("entity")?),
        "revert_overrides" => Command::RevertOverrides(params.required("entity")?),
        "duplicate" => Command::Arrange(Arrangement::Duplicate(params.required("entities")?)),
        "delete" => {
            Command::Arrange(Arrangement::Delete { entities: params.required("entities")? })
        }
        "reparent" => Command::Arrange(Arrangement::Reparent {
            entities: params.required("entities")?,
            parent: params.optional("parent")?,
        }),
        _ => Edit { change: params.change(method)?, entity: params.required("entity")? }.into(),
    };
    match params.0.keys().next() {
        Some(extra) => Err((INVALID_PARAMS, format!("`{method}` has no parameter `{extra}`"))),
        None => Ok(command),
    }
}

/// The parameters that have not been read yet.
struct Params(Map<String, Json>);

impl Params {
    fn change(&mut self, method: &str) -> Result<Change, Error> {
        Ok(match method {
            "set" => Change::Set {
                component: self.required("component")?,
                path: self.path()?,
                value: self.required::<Json>("value")?.into(),
            },
            "reset" => Change::Reset { component: self.required("component")?, path: self.path()? },
            "attach" => Change::Attach { component: self.required("component")? },
            "detach" => Change::Detach { component: self.required("component")? },
            "enable" => match (self.optional("component")?, self.required("enabled")?) {
                (Some(behaviour), enabled) => Change::Enable { behaviour, enabled },
                (None, active) => Change::Activate { active },
            },
            "reorder" => Change::Reorder {
                behaviour: self.required("component")?,
                position: self.required("index")?,
            },
            "reassign" => Change::Reassign {
                component: self.required("component")?,
                orphan: self.optional("field")?,
                to: self.required("to")?,
            },
            "rename" => Change::Rename { name: self.required("name")? },
            "press" => Change::Press {
                behaviour: self.required("component")?,
                button: self.required("button")?,
            },
            "restart_coroutine" => Change::RestartTask { task: self.required("coroutine")? },
            "cancel_coroutine" => Change::CancelTask { task: self.required("coroutine")? },
            _ => return Err((METHOD_NOT_FOUND, format!("there is no method `{method}`"))),
        })
    }

    fn input_event(&mut self) -> Result<InputEvent, Error> {
        let value = match self.0.get("value") {
            Some(Json::Bool(_)) => Vec2::X * f32::from(self.required::<bool>("value")?),
            Some(Json::Number(_)) => Vec2::X * self.required::<f32>("value")?,
            _ => self.required("value")?,
        };
        InputEvent::new(&self.required::<String>("control")?, value)
            .map_err(|it| (INVALID_PARAMS, it))
    }

    fn path(&mut self) -> Result<FieldPath, Error> {
        self.required::<String>("field")?.parse().map_err(|reason| (INVALID_PARAMS, reason))
    }

    fn required<T: DeserializeOwned>(&mut self, name: &str) -> Result<T, Error> {
        let given =
            self.0.remove(name).ok_or_else(|| (INVALID_PARAMS, format!("`{name}` is missing")))?;
        serde_json::from_value(given)
            .map_err(|error| (INVALID_PARAMS, format!("`{name}`: {error}")))
    }

    fn optional<T: DeserializeOwned>(&mut self, name: &str) -> Result<Option<T>, Error> {
        if self.0.contains_key(name) { self.required(name) } else { Ok(None) }
    }
}
