//! The table of all that can be asked of a session: by the panels, the protocol and Lua alike.
//!
//! A new command takes an entry here, and the handler that the compiler then asks for.

use super::error::SessionError;
use super::params::{Params, ParseError};
use super::reply::{Reply, Responder};
use super::table::commands;
use super::table::{Command, Handled, Rule};
use crate::api::dap::DebugClient;
use crate::api::event::{Status, View};
use crate::api::explanation::Explanation;
use crate::api::reply::Evaluation;
use crate::api::timeline::Timeline;
use crate::filing::Move;
use crate::recording::verdict::Verdict;
use glam::{Quat, Vec2, Vec3};
use rekindle_model::built_ins::BuiltIns;
use rekindle_model::edit::Edit;
use rekindle_model::input::{InputEvent, TYPED};
use rekindle_model::presentation::Recipient;
use rekindle_model::scene::Arrangement;

use rekindle_model::value::{FieldPath, Value};
use rekindle_model::view::EntityView;
use rekindle_world::Pin as PlottedField;
use serde::Deserialize;
use std::path::PathBuf;

commands! {
    now {
        // Playing

        /// Does nothing.
        fn status(GetStatus) where Lua;
        /// Builds a game from the document, and runs every `start`.
        fn play(Play { paused: bool = false, seed: u64 = 0 }) where AwaitsBuild, MovesTime, Console;
        /// The same, to pause after the tick `until`. If `unpaced`, it ticks as fast as it can.
        @internal fn play_through(PlayThrough { seed: u64, until: Option<u64>, unpaced: bool })
            where AwaitsBuild;
        fn pause(Pause) where Playing, Lua;
        /// Ticks again. After a fault this is the retry, and in the past it takes over.
        fn resume(Resume) where Playing, Console;
        /// Pauses, and runs this many ticks.
        fn step(Step { frames: u64 = 1 }) where Playing, MovesTime, Console;
        /// Runs one tick for a program that has a loop of its own, and so asks in every frame.
        @internal fn tick(Tick) where Playing, MovesTime;
        /// Throws the game away.
        fn stop(Stop) where Console;
        /// Moves a control, for the next tick.
        fn input(Input { control: String, value: ControlValue }) => Input::events;
        /// Moves several.
        @internal fn feed_input(FeedInput { events: Vec<InputEvent> });
        /// Sends a message, which arrives in the next tick. With no receiver it goes to all.
        fn send(SendMessage {
            topic: String,
            payload: Value = Value::Null,
            entity: Option<String> = None,
            address: Option<String> = None,
        }) where Playing, Lua => SendMessage::recipient;

        // Rewinding

        /// Pauses, and shows a tick of the history as it was.
        fn seek(Seek { frame: u64 }) where Playing, MovesTime, Console;
        /// The same as part of a drag, so that it is left out if the next is waiting.
        @internal fn scrub(Scrub { frame: u64 }) where Playing, MovesTime;
        /// Goes on from the tick that is shown, with the newest code and values and recorded input.
        fn replay(Replay { paused: bool = false }) where Playing, MovesTime;
        /// The same with live input.
        fn take_over(TakeOver { paused: bool = false }) where Playing, MovesTime;
        /// Replays from one tick to another, over and over. With neither, ends that.
        fn r#loop(Loop { from: Option<u64> = None, to: Option<u64> = None })
            where Playing, MovesTime => Loop::range;
        /// Plots a field.
        fn pin(Pin { entity: String, component: String, field: FieldPath }) where NeedsBuild;
        fn unpin(Unpin { entity: String, component: String, field: FieldPath }) where NeedsBuild;
        /// Chooses the entity that has trails, and has the editor select it.
        fn select(Select { entity: Option<String> = None });
        /// Says what the editor has selected. Views show the last in full.
        @internal fn show_selection(ShowSelection { entities: Vec<String> });
        fn timeline(GetTimeline) -> Timeline;
        /// Pauses the game whenever this field changes.
        fn watch(Watch { entity: String, component: String, field: FieldPath }) where NeedsBuild;
        fn unwatch(Unwatch { entity: String, component: String, field: FieldPath });
        /// Ends a running [`Why`] or [`When`].
        fn cancel_search(CancelSearch);
        /// The debugger of Lua has gone.
        @internal fn detach_debugger(DetachDebugger { client: DebugClient });

        // Building

        fn await_build(AwaitBuild) where AwaitsBuild;
        /// Overrides the `auto-build` setting for this session.
        fn auto_build(SetAutoBuild { enabled: bool });
        /// While enabled, saves start no build; they are caught up with afterwards.
        fn hold_builds(HoldBuilds { enabled: bool });
        /// Loads the previous good build again.
        fn revert_build(RevertBuild) where MovesTime;
        /// Writes a new behaviour of this name, and builds it.
        fn new_behaviour(NewBehaviour { name: String });

        // Reading

        fn get(Get { entity: String, component: String, field: FieldPath }) -> Value
            where OnEntities, NeedsBuild, Lua;
        fn entities(GetEntities) -> Vec<EntityView> where OnEntities, NeedsBuild;
        /// Without `fields`, those of its scripts are left out, however large they are.
        fn describe(Describe { entity: String, fields: bool = true }) -> EntityView
            where OnEntities, NeedsBuild, Lua;
        /// The ids of the entities that have all that is given, in the order of the hierarchy.
        fn find(Find {
            id: Option<String> = None,
            name: Option<String> = None,
            tag: Option<String> = None,
            component: Option<String> = None,
            parent: Option<String> = None,
        }) -> Vec<String> where OnEntities, NeedsBuild, Lua;
        /// All that a front end draws. The protocol gives only the HUD and the debug lines.
        fn overlay(GetView) -> View;
        /// The camera's `position` and `forward`.
        fn viewpoint(GetViewpoint) -> Value where Lua;
        /// Says where the editor's camera is.
        @internal fn set_viewpoint(SetViewpoint { position: Vec3, rotation: Quat });
        /// Runs Lua at the console, as one undo step. Unless `in_full`, its error is a refusal.
        fn eval(Eval { code: String, in_full: bool = false }) -> Evaluation
            where OnEntities, NeedsBuild;
        /// The ways to finish the name at the end of a line of Lua.
        fn complete(Complete { code: String }) -> Value;
        /// A prefab by itself, to be drawn.
        @internal fn view_prefab(ViewPrefab { path: String }) -> View;

        // Editing an entity

        /// Makes edits as one undo step. Edits that repeat a `gesture` join that step.
        @internal fn edit(ApplyEdits { edits: Vec<Edit>, gesture: Option<u64> }) -> ()
            where OnEntities, NeedsBuild;
        fn set(Set { entity: String, component: String, field: FieldPath, value: Value }) -> ()
            where OnEntities, NeedsBuild, Lua;
        /// Returns a field or a struct's member to its default, or discards an orphan.
        fn reset(Reset { entity: String, component: String, field: FieldPath }) -> ()
            where OnEntities, NeedsBuild;
        fn attach(Attach { entity: String, component: String }) -> ()
            where OnEntities, NeedsBuild, Lua;
        fn detach(Detach { entity: String, component: String }) -> ()
            where OnEntities, NeedsBuild, Lua;
        /// Switches a script, or else the entity.
        fn enable(Enable { entity: String, enabled: bool, component: Option<String> = None }) -> ()
            where OnEntities, NeedsBuild, Lua;
        /// Moves a script in its entity's list.
        fn reorder(Reorder { entity: String, component: String, index: usize }) -> ()
            where Editing, OnEntities, NeedsBuild;
        /// Gives an orphan to another field, or else a script's values to another behaviour.
        fn reassign(Reassign {
            entity: String,
            component: String,
            to: String,
            field: Option<String> = None,
        }) -> () where Editing, OnEntities, NeedsBuild;
        fn rename(Rename { entity: String, name: String }) -> () where OnEntities, NeedsBuild, Lua;
        /// Calls the method behind a script's button.
        fn press(Press { entity: String, component: String, button: String }) -> ()
            where OnEntities, NeedsBuild;
        /// Sizes colliders to what their entities show, and adds those that are lacking.
        fn fit_collider(FitCollider { entities: Vec<String> }) -> () where OnEntities, NeedsBuild;
        fn restart_coroutine(RestartCoroutine { entity: String, coroutine: u64 }) -> ()
            where OnEntities, NeedsBuild;
        fn cancel_coroutine(CancelCoroutine { entity: String, coroutine: u64 }) -> ()
            where OnEntities, NeedsBuild;

        // Editing the scene. A list in the reply has the new ids, and with `unique` those are ids
        // that no other branch of the project will choose.

        /// Its ids are unique.
        @internal fn arrange(Arrange { arrangement: Arrangement }) -> Vec<String>
            where OnEntities, NeedsBuild;
        fn create(Create {
            name: String,
            components: Box<BuiltIns> = Box::default(),
            parent: Option<String> = None,
            unique: bool = false,
        }) -> Vec<String> where OnEntities, NeedsBuild, Lua;
        fn place_prefab(PlacePrefab {
            prefab: String,
            position: Vec3 = Vec3::ZERO,
            unique: bool = false,
        }) -> Vec<String> where OnEntities, Lua;
        fn duplicate(Duplicate { entities: Vec<String>, unique: bool = false }) -> Vec<String>
            where OnEntities, NeedsBuild;
        /// The text of a scene that has only these entities.
        fn copy(CopyEntities { entities: Vec<String> }) -> String;
        fn paste(Paste { text: String, unique: bool = false }) -> Vec<String>
            where OnEntities, NeedsBuild;
        fn delete(Delete { entities: Vec<String> }) -> Vec<String>
            where OnEntities, NeedsBuild, Lua;
        /// They stay where they are in the world. In place of a parent, it takes a sibling.
        fn reparent(Reparent {
            entities: Vec<String>,
            parent: Option<String> = None,
            before: Option<String> = None,
            after: Option<String> = None,
        }) -> Vec<String> where OnEntities, NeedsBuild, Lua => Reparent::arrangement;
        /// Moves an entity and its children into a new file in `prefabs/`, and leaves an instance.
        fn make_prefab(MakePrefab { entity: String }) where Editing, NeedsBuild;
        /// Writes an instance's overrides into its prefab's file.
        fn apply_overrides(ApplyOverrides { entity: String }) where Editing, NeedsBuild;
        fn revert_overrides(RevertOverrides { entity: String }) where Editing;
        fn undo(Undo) where OnEntities;
        fn redo(Redo) where OnEntities;
        /// Makes those of the last play's edits, as one step, and drops the rest.
        fn keep_play_edits(KeepPlayEdits { indices: Vec<usize> });

        // The project's files. Each change is one undo step.

        /// Moves a file or a folder, and mends the scenes, prefabs and models that name it.
        fn move_asset(MoveAsset { from: String, to: String }) where Editing;
        @internal fn move_assets(MoveAssets { moves: Vec<Move> }) where Editing;
        /// Unless it is to `keep_references`, what names them is cleared.
        fn delete_assets(DeleteAssets { paths: Vec<String>, keep_references: bool = false })
            where Editing;
        /// Copies files and folders from anywhere, and replies with their new paths.
        fn import_assets(ImportAssets { files: Vec<PathBuf>, into: String = "assets".into() })
            -> Vec<String> where Editing;
        fn new_folder(NewFolder { path: String }) where Editing;
        /// The files and the lines of code that name any of these.
        fn asset_users(AssetUsers { paths: Vec<String> }) -> Vec<String>;
        /// The files that scenes miss, and where something else seems to have moved them.
        fn moved_assets(MovedAssets) -> Vec<Move> where Editing;
        /// Has the project follow those moves, or else these.
        fn mend_references(MendReferences { moves: Option<Vec<Move>> = None }) where Editing;

        // The document

        /// With `overwrite`, it writes over changes that someone else has made to the file.
        fn save(Save { overwrite: bool = false });
        /// Writes the document to a file that does not exist yet, and goes on with that one.
        fn save_as(SaveAs { path: PathBuf });
        /// It is refused with unsaved edits.
        fn open_scene(OpenScene { path: PathBuf }) where Editing;
        /// The same for an empty scene, in a file that does not exist yet.
        fn new_scene(NewScene { path: PathBuf }) where Editing;
        /// Gives up the unsaved edits, and reads the file again.
        fn revert_scene(RevertScene);
        /// Takes up the unsaved edits that an earlier session left.
        fn recover(Recover);
        fn discard_recovery(DiscardRecovery);
    }
    later {
        /// The last change of a field, up to the tick that is shown.
        fn why(Why { entity: String, component: String, field: FieldPath }) -> Explanation where Playing;
        /// The first tick of the history, from `from` on, at which a Lua expression is true.
        fn when(When { code: String, from: u64 = 0 }) -> Option<u64> where Playing;
        /// A request of the Debug Adapter Protocol. A client's first attaches it.
        @internal fn debug_request(DebugRequest { client: DebugClient, command: String, arguments: serde_json::Value })
            -> serde_json::Value;
        /// Builds, and replies once that has been loaded or has failed.
        fn build(Build) -> Status;
        /// Builds for a debugger from now on, or no longer, and replies as [`Build`] does.
        fn debug(SetDebug { enabled: bool }) -> Status;
        /// Replies once there is a build, or the first has failed.
        @internal fn await_first_build(AwaitFirstBuild) -> Status;
        /// Writes the play up to the tick that is shown, and replies with the file's path.
        fn record(Record { name: String, overwrite: bool = false }) -> String;
        /// Plays a recording on a spare runner. With `bless`, it accepts what differs. With
        /// `current_scenes`, here and below, it has the project's files in place of its own.
        fn test_recording(TestRecording {
            path: String,
            bless: bool = false,
            current_scenes: bool = false,
        }) -> Verdict
            where AwaitsBuild;
        /// Plays a recording, and pauses: at `frame`, the first tick that differs, or its last.
        fn open_recording(OpenRecording {
            path: String,
            frame: Option<u64> = None,
            current_scenes: bool = false,
        }) -> Status
            where Editing, AwaitsBuild;
    }
}

/// Whether a button is down, how far a trigger is, where a stick is, or what is typed.
#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, expecting = "it must be a bool, a number, `[x, y]` or a string")]
pub enum ControlValue {
    Button(bool),
    Axis(f32),
    Stick(Vec2),
    Text(String),
}

impl Input {
    pub(crate) fn events(&self) -> Result<Vec<InputEvent>, String> {
        let value = match self.value {
            ControlValue::Button(is_down) => Vec2::X * f32::from(is_down),
            ControlValue::Axis(amount) => Vec2::X * amount,
            ControlValue::Stick(place) => place,
            ControlValue::Text(ref text) if self.control.eq_ignore_ascii_case(TYPED) => {
                return Ok(InputEvent::typing(text).collect());
            }
            ControlValue::Text(_) => return Err(format!("only `{TYPED}` takes a string")),
        };
        Ok(vec![InputEvent::new(&self.control, value)?])
    }
}

impl SendMessage {
    pub(crate) fn recipient(&self) -> Result<Recipient, String> {
        match (self.entity.clone(), self.address.clone()) {
            (Some(id), None) => Ok(Recipient::Entity(id)),
            (None, address) => Ok(address.map_or(Recipient::All, Recipient::Address)),
            _ => Err("give `entity` or `address`, not both".into()),
        }
    }
}

impl Reparent {
    pub(crate) fn arrangement(&self) -> Result<Arrangement, String> {
        let Self { entities, parent, before, after } = self.clone();
        match (parent, before, after) {
            (parent, None, None) => Ok(Arrangement::Reparent { entities, parent }),
            (None, Some(beside), None) => {
                Ok(Arrangement::Insert { entities, beside, is_after: false })
            }
            (None, None, Some(beside)) => {
                Ok(Arrangement::Insert { entities, beside, is_after: true })
            }
            _ => Err("give only one of `parent`, `before` and `after`".into()),
        }
    }
}

impl Loop {
    pub fn over(range: Option<(u64, u64)>) -> Self {
        let (from, to) = range.unzip();
        Self { from, to }
    }

    pub(crate) fn range(&self) -> Result<Option<(u64, u64)>, String> {
        match (self.from, self.to) {
            (None, Some(_)) => Err("`from` is missing".into()),
            (Some(_), None) => Err("`to` is missing".into()),
            (from, to) => Ok(from.zip(to)),
        }
    }
}

impl From<PlottedField> for Pin {
    fn from(PlottedField { entity, component, path }: PlottedField) -> Self {
        Self { entity, component, field: path }
    }
}

impl From<PlottedField> for Unpin {
    fn from(PlottedField { entity, component, path }: PlottedField) -> Self {
        Self { entity, component, field: path }
    }
}

impl From<Edit> for AnyCommand {
    fn from(edit: Edit) -> Self {
        ApplyEdits { edits: vec![edit], gesture: None }.into()
    }
}

impl AnyCommand {
    /// Whether this is the next move of the same drag, which leaves `earlier` nothing to do.
    pub(crate) fn supersedes(&self, earlier: &Self) -> bool {
        match (self, earlier) {
            (Self::Scrub(_), Self::Scrub(_)) | (Self::SetViewpoint(_), Self::SetViewpoint(_)) => {
                true
            }
            (Self::ApplyEdits(now), Self::ApplyEdits(before)) => {
                now.gesture.is_some()
                    && now.gesture == before.gesture
                    && before.edits.iter().all(|edit| edit.place().is_some())
                    && now.edits.iter().map(Edit::place).eq(before.edits.iter().map(Edit::place))
            }
            _ => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn the_manual_has_every_method() {
        let manual = include_str!("../../../../docs/protocol.md");
        let missing: Vec<&str> =
            methods().filter(|it| !manual.contains(&format!("`{it}`"))).collect();
        assert_eq!(missing, [""; 0]);
        assert!(methods().any(|method| method == "loop"));
    }

    #[test]
    fn parameters_are_read_by_name_with_their_defaults() {
        let parse = |method, params| AnyCommand::parse(method, params).map_err(|it| it.to_string());
        assert!(matches!(parse("step", json!([])), Ok(AnyCommand::Step(Step { frames: 1 }))));
        for (method, params, message) in [
            ("seek", json!({}), "`frame` is missing"),
            ("seek", json!({"frame": 1, "fast": true}), "`seek` has no parameter `fast`"),
            ("loop", json!({"from": 1}), "`to` is missing"),
            ("scrub", json!({"frame": 1}), "there is no method `scrub`"),
            ("stop", json!(3), "`params` must be an object"),
        ] {
            assert_eq!(parse(method, params).unwrap_err(), message);
        }
    }
}
