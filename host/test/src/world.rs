use crate::host::TestHost;
use crate::project::Project;
use rekindle::__private::entity_to_abi;
use rekindle::glam::{Vec2, Vec3};
use rekindle::{Behaviour, BuiltIn, Component, Control, Ctx, Entity, Global, Transform};
use rekindle_model::catalog::Catalog;
use rekindle_model::diagnostic::{Level, LogLine};
use rekindle_model::input::{InputEvent, POINTER};
use rekindle_model::presentation::HudItem;
use rekindle_model::service::Services;
use rekindle_world::{Code, Failure, Game, GameSetup, Operation, Restore, TickOptions, TickReport};
use std::any::type_name;
use std::rc::Rc;

const MAX_LISTED_IDS: usize = 100;

/// The real game, with the behaviours of this crate and of its dependencies.
///
/// Worlds share nothing, so tests run in parallel. A world makes no sound and writes no file: its
/// saved games stay in memory. Any method panics if a hook that it runs does.
pub struct TestWorld {
    // Both are taken when it is dropped.
    game: Option<Game>,
    code: Option<Rc<Code>>,
    host: Rc<TestHost>,
    has_quit: bool,
    has_failed: bool,
}

impl TestWorld {
    #[track_caller]
    pub(crate) fn start(mut project: Project, scene: &str, seed: u64, services: Services) -> Self {
        // The files stay as they are for the length of a test run.
        let catalog = Catalog::new(project.files.clone(), &project.settings, |_| 0);
        let (catalog, tick_rate) =
            (project.texts.add_catalog(&catalog), project.settings.tick_rate);
        let (activity, lines, panic) = Default::default();
        let host = Rc::new(TestHost { activity, project, services: services.into(), lines, panic });
        let mut world = Self { game: None, code: None, host, has_quit: false, has_failed: false };
        let code = Rc::new(world.check(Code::linked(world.host.clone())));
        world.code = Some(Rc::clone(&code));
        let setup = GameSetup { scene: scene.to_owned(), entities: None, catalog, seed, tick_rate };
        world.game = Some(world.check(Game::new(code, world.host.clone(), setup)));
        world.game_mut().check_scene();
        world.apply(&Operation::Begin);
        world
    }

    /// Runs this many ticks.
    #[track_caller]
    pub fn step(&mut self, ticks: u64) {
        for _ in 0..ticks {
            let mut report = TickReport::default();
            let outcome = self.game_mut().tick(&TickOptions::default(), &mut report);
            self.check(outcome);
            self.has_quit |= report.has_quit;
            self.game_mut().take_effects();
        }
    }

    /// The entity that has this id in its scene. One inside a prefab's instance is `instance/child`.
    ///
    /// # Panics
    /// If there is none. The message lists the ids that there are.
    #[track_caller]
    pub fn find(&self, id: &str) -> Entity {
        if let Some((entity, _)) = self.game().entities().find(|(_, known)| *known == id) {
            return entity;
        }
        let mut ids = self.game().entities().map(|(_, id)| id);
        let listed: Vec<&str> = ids.by_ref().take(MAX_LISTED_IDS).collect();
        match (listed.join(", "), ids.count()) {
            (none, _) if none.is_empty() => panic!("there is no entity `{id}`: the world is empty"),
            (listed, 0) => panic!("there is no entity `{id}`; the ids are: {listed}"),
            (listed, more) => {
                panic!("there is no entity `{id}`; the ids are: {listed} and {more} more")
            }
        }
    }

    /// Whether the entity still exists.
    pub fn is_alive(&self, entity: impl Into<Entity>) -> bool {
        self.game().world_transform(entity.into()).is_some()
    }

    /// An entity's behaviour.
    ///
    /// # Panics
    /// If the entity is gone or does not have it, here and below.
    #[track_caller]
    pub fn get<T: Behaviour + Component>(&self, entity: impl Into<Entity>) -> &T {
        let entity = entity.into();
        self.found(entity, T::NAME, self.game().script(entity))
    }

    /// A copy of an entity's mesh, body or other built-in component.
    #[track_caller]
    pub fn component<T: BuiltIn>(&self, entity: impl Into<Entity>) -> T {
        let entity = entity.into();
        self.found(entity, T::NAME, self.game().component(entity))
    }

    /// An entity's place in the world, with those of its parents applied.
    #[track_caller]
    pub fn world_transform(&self, entity: impl Into<Entity>) -> Transform {
        let entity = entity.into();
        self.found(entity, Transform::NAME, self.game().world_transform(entity))
    }

    /// The position of [`world_transform`](Self::world_transform).
    #[track_caller]
    pub fn position(&self, entity: impl Into<Entity>) -> Vec3 {
        self.world_transform(entity).position
    }

    /// The game's one `T`.
    #[track_caller]
    pub fn global<T: Global>(&self) -> &T {
        match self.game().global() {
            Some(global) => global,
            None => panic!("the world has no `{}`", type_name::<T>()),
        }
    }

    /// Changes an entity's behaviour or calls its methods, as [`Ctx::with`] does.
    #[track_caller]
    pub fn with<T: Behaviour + Component, R>(
        &mut self,
        entity: impl Into<Entity>,
        work: impl FnOnce(&mut T, &mut Ctx) -> R,
    ) -> R {
        let entity = entity.into();
        let result = self.run(|ctx| ctx.with(entity, work));
        self.found(entity, T::NAME, result)
    }

    /// Does all that a hook can: spawn, send a message, cast a ray or set a global. The context has
    /// no entity of its own. What a hook's work does at the end of the tick happens on return.
    #[track_caller]
    pub fn run<R>(&mut self, work: impl FnOnce(&mut Ctx) -> R) -> R {
        let outcome = self.game_mut().with_ctx(work);
        self.check(outcome)
    }

    /// Adds an entity with one behaviour, which starts in the next tick.
    #[track_caller]
    pub fn spawn_with<T: Behaviour + Component>(&mut self, position: Vec3) -> Entity {
        self.run(|ctx| {
            let entity = ctx.spawn_empty(T::NAME, position);
            ctx.attach::<T>(entity);
            entity
        })
    }

    /// Holds a key, a button or an action down, from the next tick until it is released.
    #[track_caller]
    pub fn press(&mut self, control: impl Control) {
        self.set_input(control, Vec2::X);
    }

    /// Lets it go.
    #[track_caller]
    pub fn release(&mut self, control: impl Control) {
        self.set_input(control, Vec2::ZERO);
    }

    /// Presses and releases it, which the next tick sees as one press.
    #[track_caller]
    pub fn tap(&mut self, control: impl Control) {
        self.press(control.name());
        self.release(control);
    }

    /// Holds a stick, or an action such as `"move"`, at a value: X to the right and Y up.
    /// `"Pointer"` takes shares of the picture from its top left, and `"Pad2South"` is a second gamepad's.
    #[track_caller]
    pub fn set_input(&mut self, control: impl Control, value: Vec2) {
        match self.host.project.settings.actions.events(control.name(), value) {
            Ok(events) => self.apply(&Operation::Input(events)),
            Err(cause) => panic!("{cause}"),
        }
    }

    /// Types text, which the next tick sees. It presses no key.
    #[track_caller]
    pub fn type_text(&mut self, text: &str) {
        self.apply(&Operation::Input(InputEvent::typing(text).collect()));
    }

    /// Clicks the middle of the button or other menu item that has this label, and runs a tick.
    ///
    /// # Panics
    /// If the last tick drew none.
    #[track_caller]
    pub fn click(&mut self, label: &str) {
        let Some(item) =
            self.game().overlay().hud.iter().rfind(|it| it.words() == Some(label)).cloned()
        else {
            panic!("nothing on the HUD says {label:?}; it has {:?}", self.hud_texts());
        };
        let screen = self.run(|ctx| ctx.input().screen());
        self.set_input(POINTER, (item.corner(screen) + item.size / 2.0) / screen);
        self.tap(rekindle::Mouse::Left);
        self.step(1);
    }

    /// The label of the menu item that has the focus, or of a button under the pointer.
    pub fn focused(&self) -> Option<&str> {
        self.game().overlay().hud.iter().rfind(|it| it.is_lit())?.words()
    }

    /// Whether a tick has ended with a call of `quit`. The world can still be stepped.
    pub fn has_quit(&self) -> bool {
        self.has_quit
    }

    /// Does what saving a source file does: every behaviour is rebuilt from its kept fields, and
    /// `reloaded` runs.
    #[track_caller]
    pub fn reload(&mut self) {
        self.restore(Restore::Reload);
    }

    /// For Rekindle's own tests.
    #[doc(hidden)]
    #[track_caller]
    pub fn restore(&mut self, why: Restore) {
        let checkpoint = self.game_mut().checkpoint();
        let (checkpoint, code) = (self.check(checkpoint), self.code.clone().expect(PRESENT));
        let restored = Game::restore(code, self.host.clone(), &checkpoint, why);
        let (game, orphaned) = self.check(restored);
        let dismantled = self.game.replace(game).map_or(Ok(()), Game::dismantle);
        self.check(dismantled);
        for orphan in orphaned.into_iter().filter(|_| why == Restore::Reload) {
            rekindle_world::Monitor::log(&*self.host, LogLine::new(Level::Warning, orphan.message));
        }
    }

    /// The number of the last tick, as [`Ctx::frame`] has it.
    pub fn frame(&self) -> u64 {
        self.game().frame()
    }

    /// The texts and labels that the last tick put on the HUD.
    pub fn hud_texts(&self) -> Vec<&str> {
        self.game().overlay().hud.iter().filter_map(HudItem::words).collect()
    }

    /// Every line that has been logged, oldest first.
    pub fn logs(&self) -> Vec<String> {
        self.messages_from(Level::Debug)
    }

    /// The warnings and errors among them, Rekindle's own included.
    pub fn warnings(&self) -> Vec<String> {
        self.messages_from(Level::Warning)
    }

    fn messages_from(&self, level: Level) -> Vec<String> {
        let lines = self.host.lines.borrow();
        lines.iter().filter(|line| line.level >= level).map(|line| line.message.clone()).collect()
    }

    /// For Rekindle's own tests.
    #[doc(hidden)]
    pub fn take_lines(&mut self) -> Vec<LogLine> {
        self.host.lines.take()
    }

    /// For Rekindle's own tests.
    #[doc(hidden)]
    #[track_caller]
    pub fn apply(&mut self, operation: &Operation) {
        let outcome = self.game_mut().apply(operation);
        self.check(outcome);
    }

    /// For Rekindle's own tests.
    #[doc(hidden)]
    pub fn game(&self) -> &Game {
        self.game.as_ref().expect(PRESENT)
    }

    /// For Rekindle's own tests.
    #[doc(hidden)]
    #[track_caller]
    pub fn game_mut(&mut self) -> &mut Game {
        assert!(!self.has_failed, "this world stopped halfway through a hook, and cannot go on");
        self.game.as_mut().expect(PRESENT)
    }

    #[track_caller]
    fn found<T>(&self, entity: Entity, component: &str, found: Option<T>) -> T {
        let id = || self.game().entities().find(|(known, _)| *known == entity).map(|(_, id)| id);
        match found.ok_or_else(id) {
            Ok(found) => found,
            Err(Some(id)) => panic!("`{id}` has no `{component}`"),
            Err(None) if entity == Entity::NONE => panic!("the entity is unset"),
            Err(None) => panic!("the entity has been destroyed"),
        }
    }

    /// A panic in a hook has been printed with its own line. This one adds the test's.
    #[track_caller]
    fn check<T>(&mut self, outcome: Result<T, Failure>) -> T {
        if let Some(panic) = self.host.panic.take() {
            std::panic::resume_unwind(panic);
        }
        let cause = match outcome {
            Ok(result) => return result,
            Err(Failure::Refused(reason)) => panic!("{reason}"),
            Err(Failure::Runaway(message)) => message,
            Err(Failure::Panicked(panic)) if panic.file.is_empty() => panic.message,
            Err(Failure::Panicked(panic)) => {
                format!("{}:{}: {}", panic.file, panic.line, panic.message)
            }
        };
        self.has_failed = true;
        let activity = &self.host.activity;
        let mut entities = self.game.iter().flat_map(Game::entities);
        let running = entities.find(|(it, _)| Some(entity_to_abi(*it).index) == activity.entity());
        let behaviour = activity.behaviour().map(|name| format!(" in {name}")).unwrap_or_default();
        let entity = running.map(|(_, id)| format!(" on `{id}`")).unwrap_or_default();
        panic!("panic{behaviour}{entity} at tick {}: {cause}", activity.frame());
    }
}

const PRESENT: &str = "a world has its game until it is dropped";

/// Behaviours are dropped with it, and as at Stop no hook runs.
impl Drop for TestWorld {
    fn drop(&mut self) {
        let dismantled = self.game.take().map_or(Ok(()), Game::dismantle);
        self.code.take().and_then(Rc::into_inner).into_iter().for_each(Code::close);
        if !self.has_failed && !std::thread::panicking() {
            self.check(dismantled);
        }
    }
}
