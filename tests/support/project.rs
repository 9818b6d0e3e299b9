use super::{Server, run, scene_with};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::time::{Duration, SystemTime};
use tempfile::TempDir;

pub fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

pub fn rekindle() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_rekindle"));
    for name in ["CARGO_TARGET_DIR", "DISPLAY", "WAYLAND_DISPLAY"] {
        command.env_remove(name);
    }
    // Compiling a player would take minutes. `scripts/try-installed` does.
    command.env("REKINDLE_PLAYER", env!("CARGO_BIN_EXE_rekindle"));
    command.env("XDG_CACHE_HOME", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"));
    command
}

/// A target folder with the SDK built in it. Each project starts from a copy.
static WARM_TARGET: LazyLock<PathBuf> = LazyLock::new(|| {
    let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("warm");
    fs::create_dir_all(&root).unwrap();
    // Test runners that use a process per test share it too.
    let turn = File::open(&root).unwrap();
    turn.lock().unwrap();
    let project = Project::at(root);
    project.fill(&super::probe("", ""), &scene_with(""));
    project.write("Cargo.toml", &manifest("warm"));
    project.depend_on_waves();
    run(rekindle().arg("check").arg(&project.root));
    project.path("target/rekindle")
});

fn manifest(name: &str) -> String {
    let sdk = checkout().join("abi/sdk");
    format!(
        "[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"2024\"\n\n[package.metadata.rekindle]\n\n\
         [lib]\ncrate-type = [\"cdylib\"]\n\n[dependencies]\nrekindle = {{ path = {sdk:?} }}\n\n[workspace]\n"
    )
}

pub struct Project {
    pub root: PathBuf,
    _folder: Option<TempDir>,
}

impl Project {
    /// A project with this `src/lib.rs` and this `scenes/main.toml`.
    pub fn new(source: &str, scene: &str) -> Self {
        let project = Self::empty();
        project.fill(source, scene);
        project.warm("target/rekindle");
        project
    }

    /// A copy of `behaviours/` that opens this scene.
    pub fn sample(scene: &str) -> Self {
        let project = Self::new("", "");
        let folders = ["src", "scenes", "prefabs", "assets", "recordings"];
        let folders = folders.map(|folder| checkout().join("behaviours").join(folder));
        run(Command::new("cp").arg("-r").args(folders).arg(&project.root));
        project.configure(&format!("scene = \"scenes/{scene}.toml\""));
        project.depend_on_waves();
        project
    }

    /// The sample's main scene, with only the behaviours that it uses.
    pub fn orrery() -> Self {
        let source = "mod bouncer; mod follower; mod spinner; mod wave; rekindle::export!();";
        let project = Self::new(source, include_str!("../../behaviours/scenes/main.toml"));
        for file in ["src/bouncer.rs", "src/follower.rs", "src/spinner.rs", "src/wave.rs"] {
            fs::copy(checkout().join("behaviours").join(file), project.path(file)).unwrap();
        }
        project
    }

    /// A folder that something else owns.
    pub fn at(root: PathBuf) -> Self {
        Self { root, _folder: None }
    }

    pub fn empty() -> Self {
        // The space keeps every test honest about quoting.
        let folder = TempDir::with_prefix("rekindle test-").unwrap();
        Self { root: folder.path().canonicalize().unwrap(), _folder: Some(folder) }
    }

    pub fn fill(&self, source: &str, scene: &str) {
        self.write("Cargo.toml", &manifest("game"));
        self.write("Cargo.lock", include_str!("../../behaviours/Cargo.lock"));
        self.write("src/lib.rs", source);
        self.write("scenes/main.toml", scene);
    }

    /// Puts the built SDK into a target folder.
    pub fn warm(&self, target: &str) {
        fs::create_dir_all(self.path(target)).unwrap();
        // Another process may be rebuilding it.
        let turn = File::open(WARM_TARGET.join("../..")).unwrap();
        turn.lock_shared().unwrap();
        run(Command::new("cp").arg("-a").arg(WARM_TARGET.join("debug")).arg(self.path(target)));
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.root.join(file)
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    /// Saves as careful text editors do: into a temporary file, which then takes the name.
    pub fn write(&self, file: &str, text: &str) {
        let path = self.path(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path.with_extension("draft"), text).unwrap();
        fs::rename(path.with_extension("draft"), path).unwrap();
    }

    /// `NAME.gltf`, one upright triangle 2 m wide and high, with `triangle.bin` and `paint.png` beside it.
    pub fn write_triangle(&self, name: &str) {
        self.write(&format!("{name}.gltf"), include_str!("../fixtures/triangle.gltf"));
        let corners = [-1f32, -1.0, 0.0, 1.0, -1.0, 0.0, 0.0, 1.0, 0.0];
        fs::write(
            self.path(name).with_file_name("triangle.bin"),
            corners.map(f32::to_le_bytes).concat(),
        )
        .unwrap();
        let paint = image::RgbImage::from_pixel(1, 1, image::Rgb([255, 0, 255]));
        paint.save(self.path(name).with_file_name("paint.png")).unwrap();
    }

    /// As unpacking an archive does, or restoring a backup.
    pub fn move_older_file_over(&self, file: &str, text: &str) {
        fs::write(self.path(".older"), text).unwrap();
        let long_ago = SystemTime::now() - Duration::from_secs(86_400);
        File::open(self.path(".older")).unwrap().set_modified(long_ago).unwrap();
        fs::rename(self.path(".older"), self.path(file)).unwrap();
    }

    #[track_caller]
    pub fn replace(&self, file: &str, old: &str, new: &str) {
        let text = self.read(file);
        assert!(text.contains(old), "{file} has no {old:?}");
        self.write(file, &text.replace(old, new));
    }

    /// Adds a line to `[package.metadata.rekindle]`.
    pub fn configure(&self, line: &str) {
        self.replace("Cargo.toml", "rekindle]\n", &format!("rekindle]\n{line}\n"));
    }

    /// Gives it what `rekindle new` writes for text editors.
    pub fn upgrade_editor_files(&self) {
        rekindle_session::project::Project::open(&self.root)
            .unwrap()
            .upgrade_editor_files()
            .unwrap();
    }

    pub fn depend_on_waves(&self) {
        let line = format!("rekindle-waves = {{ path = {:?} }}", checkout().join("abi/waves"));
        self.replace("Cargo.toml", "[dependencies]\n", &format!("[dependencies]\n{line}\n"));
    }

    /// The number of the first line of `src/lib.rs` that holds `text`.
    pub fn line_of(&self, text: &str) -> usize {
        1 + self.read("src/lib.rs").lines().position(|line| line.contains(text)).unwrap()
    }

    pub fn serve(&self) -> Server {
        Server::start(rekindle().arg("serve").arg(&self.root))
    }

    /// Serves, and waits for the first build.
    pub fn open(&self) -> Server {
        let mut server = self.serve();
        server.reloaded();
        server
    }

    /// Opens, and plays up to the first tick.
    pub fn play_paused(&self) -> Server {
        let mut server = self.open();
        server.play_paused();
        server
    }
}
