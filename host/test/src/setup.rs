use crate::project::Project;
use crate::world::TestWorld;
use rekindle_model::service::Services;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// What [`TestSetup::scene`] calls its text.
const INLINE_SCENE: &str = "scenes/(test).toml";

/// Makes a [`TestWorld`] with a seed, files or services of its own.
#[derive(Default)]
#[must_use = "`load` or `scene` makes the world"]
pub struct TestSetup {
    seed: u64,
    files: Vec<(String, String)>,
    services: Services,
}

impl TestSetup {
    /// As for [`TestWorld::load`]: the project's files, no services, and the seed 0.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the seed of `ctx.rng()`.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Adds a scene, prefab, text or saved game by its path in the project, or hides the project's.
    /// Nothing is written.
    pub fn file(mut self, path: &str, text: &str) -> Self {
        self.files.push((path.to_owned(), text.to_owned()));
        self
    }

    /// Answers `ctx.service(name, …)`, as an embedding program would.
    pub fn service<Q: DeserializeOwned, A: Serialize>(
        mut self,
        name: &str,
        answer: impl FnMut(Q) -> A + 'static,
    ) -> Self {
        self.services.add(name, answer);
        self
    }

    /// As [`TestWorld::load`].
    #[track_caller]
    pub fn load(self, scene: &str) -> TestWorld {
        let mut project = match Project::under_test() {
            Ok(project) => project,
            Err(problem) => panic!("{problem}"),
        };
        for (path, text) in self.files {
            project.files.insert(path, Ok(project.texts.add(&text)));
        }
        TestWorld::start(project, scene, self.seed, self.services)
    }

    /// As [`TestWorld::from_scene`].
    #[track_caller]
    pub fn scene(self, text: &str) -> TestWorld {
        self.file(INLINE_SCENE, text).load(INLINE_SCENE)
    }
}

impl TestWorld {
    /// A world with no entities. It has the project's prefabs, assets and settings.
    #[track_caller]
    pub fn new() -> Self {
        Self::from_scene("")
    }

    /// Plays a scene, by its path in the project. Every `start` has run, and no tick.
    #[track_caller]
    pub fn load(scene: &str) -> Self {
        TestSetup::new().load(scene)
    }

    /// The same for the text of a scene file.
    #[track_caller]
    pub fn from_scene(text: &str) -> Self {
        TestSetup::new().scene(text)
    }
}

impl Default for TestWorld {
    #[track_caller]
    fn default() -> Self {
        Self::new()
    }
}
