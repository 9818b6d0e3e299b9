use super::{Project, Server};
use serde_json::{Value as Json, json};

/// One build of a library, played with one scene after another, and watched through its log.
pub struct Game {
    pub server: Server,
    pub project: Project,
}

impl Game {
    /// `files` are paths and texts.
    pub fn new(source: &str, files: &[(&str, &str)]) -> Self {
        let project = Project::new(source, "format = 1\n");
        // On a busy machine, a runaway must still reach its own limit first.
        project.configure("hang-limit = 300");
        files.iter().for_each(|(path, text)| project.write(path, text));
        Self { server: project.open(), project }
    }

    /// Plays up to the first tick.
    #[track_caller]
    pub fn play(&mut self, scene: &str) {
        self.server.ask("stop");
        self.project.write("scenes/main.toml", scene);
        self.server.ask("revert_scene");
        self.server.drain("log");
        self.server.play_paused();
    }

    /// Plays one entity, `cube`, with one script.
    #[track_caller]
    pub fn play_one(&mut self, behaviour: &str, fields: &str) {
        self.play(&super::scene_with(fields).replace("Probe", behaviour));
    }

    /// Steps, and takes what the game has logged, each line after its tick.
    #[track_caller]
    pub fn step(&mut self, frames: u64) -> Vec<String> {
        self.server.step(frames);
        assert_eq!(self.server.drain("fault"), [Json::Null; 0]);
        self.heard()
    }

    pub fn heard(&mut self) -> Vec<String> {
        let logs = self.server.drain("log").into_iter().filter(|log| !log["frame"].is_null());
        logs.map(|log| format!("{} {}", log["frame"], log["message"].as_str().unwrap())).collect()
    }

    /// Steps into a fault, which must be on the line of `src/lib.rs` that holds `culprit`.
    #[track_caller]
    pub fn fault_at(&mut self, culprit: &str) -> Json {
        assert!(self.server.step(10_000)["fault"].is_object(), "{:#?}", self.heard());
        let fault = self.server.fault();
        let expected = json!(["src/lib.rs", self.project.line_of(culprit)]);
        assert_eq!(json!([fault["file"], fault["line"]]), expected, "{fault:#}");
        fault
    }

    /// Changes the source, and waits for the reload.
    #[track_caller]
    pub fn edit(&mut self, changes: &[(&str, &str)]) {
        let mut source = self.project.read("src/lib.rs");
        for (old, new) in changes {
            assert!(source.contains(old), "the source has no {old:?}");
            source = source.replace(old, new);
        }
        self.server.drain("reloaded");
        self.project.write("src/lib.rs", &source);
        self.server.reloaded();
    }

    /// Swaps the last two builds: a checkpoint and a restore, with no run of cargo.
    #[track_caller]
    pub fn swap_builds(&mut self) {
        self.server.drain("reloaded");
        self.server.ask("revert_build");
        self.server.reloaded();
    }

    /// Loads a second build that does the same, to swap with.
    pub fn build_twin(&mut self) {
        let twin = "rekindle::export!(); #[unsafe(no_mangle)] static TWIN: u8 = 0;";
        self.edit(&[("rekindle::export!();", twin)]);
    }

    pub fn world(&mut self) -> Json {
        self.server.ask("entities")
    }

    pub fn ids(&mut self) -> Vec<String> {
        let id = |entity: &Json| entity["id"].as_str().unwrap().to_owned();
        self.world()["entities"].as_array().unwrap().iter().map(id).collect()
    }

    #[track_caller]
    pub fn position(&mut self, entity: &str) -> [f64; 3] {
        self.server.position_of(entity)
    }

    /// Plays `scene` straight through, and then with a restore before each tick. Both must show and
    /// log the same at every tick. Returns the log.
    #[track_caller]
    pub fn assert_restoring_changes_nothing(&mut self, scene: &str, ticks: u64) -> Vec<String> {
        self.build_twin();
        self.play(scene);
        let straight: Vec<_> = (0..ticks).map(|_| (self.step(1), self.world())).collect();
        self.play(scene);
        for (tick, expected) in (1..).zip(&straight) {
            self.swap_builds();
            assert_eq!(&(self.step(1), self.world()), expected, "at tick {tick}");
        }
        straight.into_iter().flat_map(|(log, _)| log).collect()
    }
}
