//! The handler of each command, in the order of their table.

use super::playing::Rescan;
use super::{Coordinator, Stepping};
use crate::api::command::*;
use crate::api::error::SessionError;
use crate::api::event::{Status, View};
use crate::api::explanation::Explanation;
use crate::api::reply::{Evaluation, Responder};
use crate::api::timeline::Timeline;
use crate::collider_fit::fit_colliders;
use crate::filing::Move;
use crate::frontend::Envelope;
use crate::inquiry::{WhenSearch, WhySearch};
use crate::play::game::PlayOptions;
use crate::recording::verdict::Verdict;
use crate::runtime::connection::Connection;
use crate::scripting::console::Console;
use crate::undo::Direction;
use rekindle::Transform;
use rekindle_model::diagnostic::Level;
use rekindle_model::edit::{Change, Edit};
use rekindle_model::filter::Filter;
use rekindle_model::scene::{Arrangement, Scene};
use rekindle_model::value::Value;
use rekindle_model::view::{ComponentKind, EntityView, Focus};
use rekindle_world::Pin as PlottedField;
use rekindle_world::{Operation, OutsideMessage};
use serde_json::Value as Json;
use std::sync::Arc;

type Outcome<T = ()> = Result<T, SessionError>;

impl Handler for Coordinator {
    fn status(&mut self, _: GetStatus) -> Outcome {
        Ok(())
    }

    fn play(&mut self, Play { paused, seed }: Play) -> Outcome {
        self.start_play(seed, PlayOptions { paused, ..PlayOptions::default() })
    }

    fn play_through(&mut self, PlayThrough { seed, until, unpaced }: PlayThrough) -> Outcome {
        self.start_play(
            seed,
            PlayOptions { until, unpaced, holds_at_quit: true, ..PlayOptions::default() },
        )
    }

    fn pause(&mut self, _: Pause) -> Outcome {
        if self.debugger.is_holding() {
            self.stepping = Stepping::CutShort;
        }
        self.play_mut().map(|play| play.pause())
    }

    fn resume(&mut self, _: Resume) -> Outcome {
        if self.debugger.is_holding() {
            self.debugger.release();
            return self.pause_or_resume(false);
        }
        self.resume_play()
    }

    fn step(&mut self, Step { frames }: Step) -> Outcome {
        self.step_play(frames, Rescan::Now)
    }

    fn tick(&mut self, _: Tick) -> Outcome {
        self.step_play(1, Rescan::IfDue)
    }

    fn stop(&mut self, _: Stop) -> Outcome {
        self.deferred.cancel_plays();
        if self.play.is_some() {
            self.end_play();
        }
        if !self.frontend.is_closed() {
            self.or_pause(Self::prepare_runner);
        }
        Ok(())
    }

    fn input(&mut self, input: Input) -> Outcome {
        self.feed_input(FeedInput { events: input.events()? })
    }

    fn feed_input(&mut self, FeedInput { events }: FeedInput) -> Outcome {
        self.play.iter_mut().for_each(|play| play.note_input(&events));
        Ok(())
    }

    fn send(&mut self, message: SendMessage) -> Outcome {
        let (to, author) = (message.recipient()?, self.author);
        let message = OutsideMessage { to, topic: message.topic, payload: message.payload };
        self.with_play(|play, cx| play.act(cx, Operation::Send(message), author))
    }

    fn seek(&mut self, Seek { frame }: Seek) -> Outcome {
        self.seek_to(frame)
    }

    fn scrub(&mut self, Scrub { frame }: Scrub) -> Outcome {
        self.seek_to(frame)
    }

    fn replay(&mut self, Replay { paused }: Replay) -> Outcome {
        self.go_on(true)?;
        self.pause_or_resume(paused)
    }

    fn take_over(&mut self, TakeOver { paused }: TakeOver) -> Outcome {
        self.go_on(false)?;
        self.pause_or_resume(paused)
    }

    fn r#loop(&mut self, command: Loop) -> Outcome {
        self.play_mut()?.set_loop(command.range()?)?;
        self.start_lap()
    }

    fn pin(&mut self, Pin { entity, component, field }: Pin) -> Outcome {
        let pin = PlottedField {
            entity: entity.clone(),
            component: component.clone(),
            path: field.clone(),
        };
        let value = self.get(Get { entity, component, field })?;
        Ok(self.analysis.pin(pin, &value, self.play.as_ref(), &self.runtime)?)
    }

    fn unpin(&mut self, Unpin { entity, component, field }: Unpin) -> Outcome {
        self.analysis.unpin(&PlottedField { entity, component, path: field });
        Ok(())
    }

    fn select(&mut self, Select { entity }: Select) -> Outcome {
        self.viewer.request = (self.viewer.request.0 + 1, entity.clone());
        self.show_selection(ShowSelection { entities: entity.into_iter().collect() })
    }

    fn show_selection(&mut self, ShowSelection { entities }: ShowSelection) -> Outcome {
        self.viewer.select(entities);
        self.analysis.forget_trails();
        Ok(())
    }

    fn timeline(&mut self, _: GetTimeline) -> Outcome<Timeline> {
        let runner = self.runtime.with(&mut self.frontend);
        self.analysis.timeline(self.play.as_ref(), self.builds.current(), runner)
    }

    fn watch(&mut self, Watch { entity, component, field }: Watch) -> Outcome {
        let pin = PlottedField {
            entity: entity.clone(),
            component: component.clone(),
            path: field.clone(),
        };
        match self.get(Get { entity, component: component.clone(), field }) {
            // The document has no private fields.
            Err(_)
                if self.play.is_none()
                    && self
                        .document
                        .schema()
                        .behaviour(&component)
                        .is_some_and(|it| it.field(&pin.path.field).is_some()) => {}
            outcome => drop(outcome?),
        }
        self.set_watched(pin, true)
    }

    fn unwatch(&mut self, Unwatch { entity, component, field }: Unwatch) -> Outcome {
        self.set_watched(PlottedField { entity, component, path: field }, false)
    }

    fn cancel_search(&mut self, _: CancelSearch) -> Outcome {
        self.deferred.search = None;
        Ok(())
    }

    fn detach_debugger(&mut self, DetachDebugger { client }: DetachDebugger) -> Outcome {
        self.debugger.detach(&client);
        Ok(())
    }

    fn await_build(&mut self, _: AwaitBuild) -> Outcome {
        Ok(())
    }

    fn auto_build(&mut self, SetAutoBuild { enabled }: SetAutoBuild) -> Outcome {
        self.builds.set_automatic(enabled);
        Ok(())
    }

    fn hold_builds(&mut self, HoldBuilds { enabled }: HoldBuilds) -> Outcome {
        self.builds.hold(enabled);
        Ok(())
    }

    fn revert_build(&mut self, _: RevertBuild) -> Outcome {
        Ok(self.load_previous_build()?)
    }

    fn new_behaviour(&mut self, NewBehaviour { name }: NewBehaviour) -> Outcome {
        let file = self.options.project.add_behaviour(&name)?;
        self.log(Level::Info, format!("Wrote {}", self.options.project.display(&file)));
        self.builds.build();
        Ok(())
    }

    fn get(&mut self, Get { entity, component, field }: Get) -> Outcome<Value> {
        if self.play.is_some() {
            return self.runner().get(entity, component, field);
        }
        let view = self
            .document
            .inspect(&entity, &Focus::Field(component.clone(), field.field.clone()))?;
        Ok(view.get(&component, &field)?.into_owned())
    }

    fn entities(&mut self, _: GetEntities) -> Outcome<Vec<EntityView>> {
        match self.play {
            Some(_) => self.runner().inspect_all(),
            None => Ok(self.document.inspect_all()?),
        }
    }

    fn describe(&mut self, Describe { entity, fields }: Describe) -> Outcome<EntityView> {
        let focus = if fields { Focus::All } else { Focus::BuiltIns };
        let mut view = match self.play {
            Some(_) => self.runner().inspect(&entity, focus)?,
            None => self.document.inspect(&entity, &focus)?,
        };
        let scripts = view.components.iter_mut().filter(|it| it.kind != ComponentKind::BuiltIn);
        scripts.filter(|_| !fields).for_each(|script| script.fields.clear());
        Ok(view)
    }

    fn find(&mut self, Find { id, name, tag, component, parent }: Find) -> Outcome<Vec<String>> {
        let filter = Filter { id, name, parent, tag, component };
        match self.play {
            Some(_) => self.runner().find(filter),
            None => Ok(self.document.find(&filter)),
        }
    }

    fn overlay(&mut self, _: GetView) -> Outcome<View> {
        self.view()
    }

    fn viewpoint(&mut self, _: GetViewpoint) -> Outcome<Value> {
        let snapshot = self.view()?.snapshot;
        Ok(self.viewer.viewpoint(&snapshot, self.play.is_some()))
    }

    fn set_viewpoint(&mut self, SetViewpoint { position, rotation }: SetViewpoint) -> Outcome {
        self.viewer.move_camera(Transform { rotation, ..Transform::at(position) });
        Ok(())
    }

    fn eval(&mut self, Eval { code, in_full }: Eval) -> Outcome<Evaluation> {
        match self.with_console(|console, host| console.eval(host, &code))? {
            Evaluation { error: Some(error), .. } if !in_full => Err(error.into()),
            evaluation => Ok(Evaluation { is_in_full: in_full, ..evaluation }),
        }
    }

    fn complete(&mut self, Complete { code }: Complete) -> Outcome<Value> {
        Ok(self.with_console(|console, host| console.complete(host, &code))??)
    }

    fn view_prefab(&mut self, ViewPrefab { path }: ViewPrefab) -> Outcome<View> {
        Ok(View { snapshot: self.document.prefab_snapshot(&path)?, ..View::default() })
    }

    fn edit(&mut self, ApplyEdits { edits, gesture }: ApplyEdits) -> Outcome {
        let (gesture, author) = (self.author.gesture().or(gesture), self.author);
        match self.play {
            Some(_) => self.with_play(|play, cx| play.edit(cx, edits, gesture, author)),
            None => Ok(self.document.edit(gesture, &edits)?),
        }
    }

    fn set(&mut self, Set { entity, component, field, value }: Set) -> Outcome {
        self.change(entity, Change::Set { component, path: field, value })
    }

    fn reset(&mut self, Reset { entity, component, field }: Reset) -> Outcome {
        self.change(entity, Change::Reset { component, path: field })
    }

    fn attach(&mut self, Attach { entity, component }: Attach) -> Outcome {
        self.change(entity, Change::Attach { component })
    }

    fn detach(&mut self, Detach { entity, component }: Detach) -> Outcome {
        self.change(entity, Change::Detach { component })
    }

    fn enable(&mut self, Enable { entity, enabled, component }: Enable) -> Outcome {
        match component {
            Some(behaviour) => self.change(entity, Change::Enable { behaviour, enabled }),
            None => self.change(entity, Change::Activate { active: enabled }),
        }
    }

    fn reorder(&mut self, Reorder { entity, component, index }: Reorder) -> Outcome {
        self.change(entity, Change::Reorder { behaviour: component, position: index })
    }

    fn reassign(&mut self, Reassign { entity, component, to, field }: Reassign) -> Outcome {
        self.change(entity, Change::Reassign { component, orphan: field, to })
    }

    fn rename(&mut self, Rename { entity, name }: Rename) -> Outcome {
        self.change(entity, Change::Rename { name })
    }

    fn press(&mut self, Press { entity, component, button }: Press) -> Outcome {
        self.change(entity, Change::Press { behaviour: component, button })
    }

    fn fit_collider(&mut self, FitCollider { entities }: FitCollider) -> Outcome {
        let played = self.shown_build().filter(|_| self.play.is_some()).map(|it| it.schema.clone());
        let schema = played.unwrap_or_else(|| self.document.schema());
        let root = self.options.project.root().to_owned();
        let edits = fit_colliders(&root, &schema, &entities, |id| match self.play {
            Some(_) => self.runner().capture(std::slice::from_ref(id), false),
            None => Ok(self.document.family(id)?),
        })?;
        self.edit(ApplyEdits { edits, gesture: None })
    }

    fn restart_coroutine(
        &mut self,
        RestartCoroutine { entity, coroutine }: RestartCoroutine,
    ) -> Outcome {
        self.change(entity, Change::RestartTask { task: coroutine })
    }

    fn cancel_coroutine(
        &mut self,
        CancelCoroutine { entity, coroutine }: CancelCoroutine,
    ) -> Outcome {
        self.change(entity, Change::CancelTask { task: coroutine })
    }

    fn arrange(&mut self, Arrange { arrangement }: Arrange) -> Outcome<Vec<String>> {
        self.rearrange(arrangement, true)
    }

    fn create(
        &mut self,
        Create { name, components, parent, unique }: Create,
    ) -> Outcome<Vec<String>> {
        let pose = rekindle::Field::initial();
        self.rearrange(Arrangement::Create { name, pose, built_ins: components, parent }, unique)
    }

    fn place_prefab(
        &mut self,
        PlacePrefab { prefab, position, unique }: PlacePrefab,
    ) -> Outcome<Vec<String>> {
        let placement = self.document.placement(&prefab, position)?;
        if self.play.is_some() {
            self.follow_assets()?;
        }
        self.rearrange(placement, unique)
    }

    fn duplicate(&mut self, Duplicate { entities, unique }: Duplicate) -> Outcome<Vec<String>> {
        self.rearrange(Arrangement::Duplicate(entities), unique)
    }

    fn copy(&mut self, CopyEntities { entities }: CopyEntities) -> Outcome<String> {
        Ok(match self.shown_build().filter(|_| self.play.is_some()) {
            Some(build) => Scene::text_of(self.runner().capture(&entities, false)?, &build.schema)?,
            None => self.document.scene()?.copy(&entities)?,
        })
    }

    fn paste(&mut self, Paste { text, unique }: Paste) -> Outcome<Vec<String>> {
        let text = if self.play.is_some() { self.document.expanded_text(&text)? } else { text };
        self.rearrange(Arrangement::Paste(text), unique)
    }

    fn delete(&mut self, Delete { entities }: Delete) -> Outcome<Vec<String>> {
        self.rearrange(Arrangement::Delete { entities }, false)
    }

    fn reparent(&mut self, command: Reparent) -> Outcome<Vec<String>> {
        self.rearrange(command.arrangement()?, false)
    }

    fn make_prefab(&mut self, MakePrefab { entity }: MakePrefab) -> Outcome {
        Ok(self.document.make_prefab(&entity)?)
    }

    fn apply_overrides(&mut self, ApplyOverrides { entity }: ApplyOverrides) -> Outcome {
        Ok(self.document.apply_overrides(&entity)?)
    }

    fn revert_overrides(&mut self, RevertOverrides { entity }: RevertOverrides) -> Outcome {
        Ok(self.document.change(None, |scene, _| scene.clear_overrides(&entity))?)
    }

    fn undo(&mut self, _: Undo) -> Outcome {
        self.travel(Direction::Back)
    }

    fn redo(&mut self, _: Redo) -> Outcome {
        self.travel(Direction::Forward)
    }

    fn keep_play_edits(&mut self, KeepPlayEdits { indices }: KeepPlayEdits) -> Outcome {
        let chosen = indices.iter().filter_map(|&index| self.play_edits.get(index)).cloned();
        // An edit that needs one that was left out is skipped, rather than spoil the rest.
        let edits = self.document.keepable(chosen.collect());
        let count = edits.len();
        self.document.keep(edits)?;
        if count < indices.len() {
            self.log(Level::Warning, "some edits were not kept, because they need others");
        }
        self.play_edits = Arc::default();
        Ok(())
    }

    fn move_asset(&mut self, MoveAsset { from, to }: MoveAsset) -> Outcome {
        self.move_assets(MoveAssets { moves: vec![Move { from, to }] })
    }

    fn move_assets(&mut self, MoveAssets { moves }: MoveAssets) -> Outcome {
        self.change_files(|document| document.move_files(moves))
    }

    fn delete_assets(&mut self, DeleteAssets { paths, keep_references }: DeleteAssets) -> Outcome {
        self.change_files(|document| document.delete_files(&paths, keep_references))
    }

    fn import_assets(
        &mut self,
        ImportAssets { files, into }: ImportAssets,
    ) -> Outcome<Vec<String>> {
        self.change_files(|document| document.import(&files, &into))
    }

    fn new_folder(&mut self, NewFolder { path }: NewFolder) -> Outcome {
        self.change_files(|document| document.new_folder(&path))
    }

    fn asset_users(&mut self, AssetUsers { paths }: AssetUsers) -> Outcome<Vec<String>> {
        Ok(self.document.users_of(&paths)?)
    }

    fn moved_assets(&mut self, _: MovedAssets) -> Outcome<Vec<Move>> {
        self.list_files();
        Ok(self.listing.moved.to_vec())
    }

    fn mend_references(&mut self, MendReferences { moves }: MendReferences) -> Outcome {
        let moves = moves.map_or_else(|| self.moved_assets(MovedAssets), Ok)?;
        self.change_files(|document| document.mend_references(moves))
    }

    fn save(&mut self, Save { overwrite }: Save) -> Outcome {
        Ok(self.document.save(overwrite)?)
    }

    fn save_as(&mut self, SaveAs { path }: SaveAs) -> Outcome {
        self.document.write_new(&path, self.document.scene()?.clone())?;
        self.switch_scene(Some(path));
        Ok(())
    }

    fn open_scene(&mut self, OpenScene { path }: OpenScene) -> Outcome {
        self.check_saved()?;
        if !self.options.project.root().join(&path).is_file() {
            return Err(format!("there is no file {}", path.display()).into());
        }
        self.switch_scene(Some(path));
        Ok(())
    }

    fn new_scene(&mut self, NewScene { path }: NewScene) -> Outcome {
        self.check_saved()?;
        self.document.write_new(&path, Scene::default())?;
        self.switch_scene(Some(path));
        Ok(())
    }

    fn revert_scene(&mut self, _: RevertScene) -> Outcome {
        Ok(self.document.revert()?)
    }

    fn recover(&mut self, _: Recover) -> Outcome {
        Ok(self.document.recover()?)
    }

    fn discard_recovery(&mut self, _: DiscardRecovery) -> Outcome {
        self.document.discard_recovery();
        Ok(())
    }

    fn why(&mut self, command: Why, responder: Responder<Explanation>) {
        let search = self.why_search(command);
        self.answer_from_search(search, responder, WhySearch::run);
    }

    fn when(&mut self, command: When, responder: Responder<Option<u64>>) {
        let search = self.when_search(command);
        self.answer_from_search(search, responder, WhenSearch::run);
    }

    fn debug_request(&mut self, request: DebugRequest, responder: Responder<Json>) {
        self.debugger.handle(request, responder, &self.options.project);
    }

    fn build(&mut self, _: Build, responder: Responder<Status>) {
        self.builds.build();
        self.answer_after_build(Envelope::forward(AwaitBuild, responder));
    }

    fn debug(&mut self, SetDebug { enabled }: SetDebug, responder: Responder<Status>) {
        self.builds.set_debug(enabled);
        self.or_pause(|session| session.runner().welcome_debuggers(enabled));
        self.answer_after_build(Envelope::forward(AwaitBuild, responder));
    }

    fn await_first_build(&mut self, _: AwaitFirstBuild, responder: Responder<Status>) {
        match self.builds.current() {
            Some(_) => (responder.0)(self.conclude(Ok(None))),
            None => self.answer_after_build(Envelope::forward(AwaitBuild, responder)),
        }
    }

    fn record(&mut self, Record { name, overwrite }: Record, responder: Responder<String>) {
        self.answer_from_trial(
            self.trial_of_play(&name, overwrite),
            responder,
            |mut trial, spare| {
                let verdict = trial.judge(spare, true)?;
                match verdict.failed_at() {
                    Some(_) => Err(format!("{} is not written: {verdict}", trial.name)),
                    None => Ok(trial.name),
                }
            },
        );
    }

    fn test_recording(&mut self, command: TestRecording, responder: Responder<Verdict>) {
        let trial = self.trial_of_file(&command.path, command.current_scenes);
        self.answer_from_trial(trial, responder, move |mut it, spare| {
            it.judge(spare, command.bless)
        });
    }

    fn open_recording(&mut self, command: OpenRecording, responder: Responder<Status>) {
        let trial = self.trial_of_file(&command.path, command.current_scenes);
        let frame = command.frame.or_else(|| self.tick_before_fault(trial.as_ref().ok()?));
        match (trial, frame) {
            (Ok(trial), Some(frame)) => {
                let outcome = self.play_recording(trial, frame);
                (responder.0)(self.conclude(outcome.map(|()| None)));
            }
            (Ok(trial), None) => self.open_where_it_differs(trial, responder),
            (Err(reason), _) => responder.send(Err(reason)),
        }
    }
}

/// What several handlers share.
impl Coordinator {
    fn pause_or_resume(&mut self, is_paused: bool) -> Outcome {
        self.play_mut().map(|play| if is_paused { play.pause() } else { play.resume() })
    }

    fn change(&mut self, entity: String, change: Change) -> Outcome {
        self.edit(ApplyEdits { edits: vec![Edit { entity, change }], gesture: None })
    }

    fn rearrange(&mut self, arrangement: Arrangement, unique: bool) -> Outcome<Vec<String>> {
        let author = self.author;
        match self.play {
            Some(_) => self.with_play(|play, cx| play.arrange(cx, arrangement, author)),
            None => Ok(self.document.arrange(&arrangement, unique, author.gesture())?),
        }
    }

    fn travel(&mut self, direction: Direction) -> Outcome {
        match self.play {
            Some(_) => self.with_play(|play, cx| play.travel(cx, direction)),
            None => {
                if self.document.travel(direction)? {
                    self.follow_own_changes();
                }
                Ok(())
            }
        }
    }

    /// The console gives commands to the rest of the session, so it is taken out of that meanwhile.
    fn with_console<R>(&mut self, work: impl FnOnce(&mut Console, &mut Self) -> R) -> Outcome<R> {
        let busy = "the console's last line waits at this breakpoint: evaluate in the debugger";
        let mut console = self.console.take().ok_or(busy)?;
        let result = work(&mut console, self);
        self.console = Some(console);
        Ok(result)
    }

    fn check_saved(&self) -> Outcome {
        match self.document.status().has_unsaved_edits {
            true => Err("save the open scene before opening another scene".into()),
            false => Ok(()),
        }
    }
}
