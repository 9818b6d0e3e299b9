//! One generated game, running under Rekindle and under each peer.

use crate::support::{self, PATIENCE, Project, run};
use std::io::{BufRead, BufReader};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, UNIX_EPOCH};

const ACTOR: &str = include_str!("fixtures/actor.rs");
const ANNOUNCE: &str = include_str!("fixtures/announce.rs");
/// A first build includes the dependencies.
const FIRST_BUILD: Duration = Duration::from_secs(1800);
/// A peer may still be tidying up, or deaf to saves, just after its reload.
const REST: Duration = Duration::from_millis(700);

pub struct Contender {
    project: Project,
    /// The source that is edited, and its path.
    edited: (String, &'static str),
    /// The arguments of a cargo to run at each save.
    cargo: Option<&'static str>,
    game: Option<Game>,
}

impl Contender {
    /// Saves an edit, and returns the milliseconds until it runs, or without a game until it is built.
    pub fn edit(&mut self, revision: u32) -> f64 {
        std::thread::sleep(REST);
        let (source, path) = &self.edited;
        let source = source.replace("revision, 0)", &format!("revision, {revision})"));
        let now = || UNIX_EPOCH.elapsed().unwrap().as_secs_f64();
        let saved_at = now();
        std::fs::write(self.project.path(path), source).unwrap();
        self.cargo.into_iter().for_each(|arguments| run(&mut cargo(&self.project, arguments)));
        let ran_at = self.game.as_mut().map_or_else(now, |game| game.wait_for(revision, PATIENCE));
        (ran_at - saved_at) * 1000.0
    }

    /// By Rekindle's own report.
    pub fn last_build_ms(&mut self) -> f64 {
        let game = self.game.as_mut().unwrap();
        game.number_after("built in ", PATIENCE)
    }
}

/// A process group, and the lines that it prints.
struct Game {
    child: Child,
    lines: Receiver<String>,
    unread: Vec<String>,
}

impl Game {
    fn start(mut command: Command, project: &Project) -> Self {
        let (output, input) = std::io::pipe().unwrap();
        command.current_dir(&project.root).process_group(0).stdin(Stdio::piped());
        let child = command.stdout(input.try_clone().unwrap()).stderr(input).spawn().unwrap();
        let (sender, lines) = mpsc::channel();
        let mut output = BufReader::new(output).lines().map_while(Result::ok);
        std::thread::spawn(move || output.try_for_each(|line| sender.send(line)));
        let mut game = Self { child, lines, unread: Vec::new() };
        game.wait_for(0, FIRST_BUILD);
        game
    }

    /// Returns the time at which that revision first ran.
    fn wait_for(&mut self, revision: u32, patience: Duration) -> f64 {
        self.unread.extend(self.lines.try_iter().filter(|line| line.contains("revision")));
        self.unread.retain(|line| line.contains(&format!("revision {revision} ")));
        self.number_after(&format!("revision {revision} at "), patience)
    }

    fn number_after(&mut self, words: &str, patience: Duration) -> f64 {
        loop {
            if let Some((_, rest)) = self.unread.iter().find_map(|line| line.split_once(words)) {
                return rest.split(' ').next().unwrap().parse().unwrap();
            }
            let line = self.lines.recv_timeout(patience);
            self.unread.push(line.unwrap_or_else(|_| panic!("no {words:?} in {:#?}", self.unread)));
        }
    }
}

impl Drop for Game {
    fn drop(&mut self) {
        run(Command::new("kill").args(["-s", "KILL", "--", &format!("-{}", self.child.id())]));
        self.child.wait().unwrap();
    }
}

fn cargo(project: &Project, arguments: &str) -> Command {
    let mut command = Command::new("cargo");
    command.args(arguments.split(' ')).current_dir(&project.root).env_remove("CARGO_TARGET_DIR");
    command
}

/// Writes the actors into `folder`, and returns the lines of the root module and the first's source.
fn write_actors(project: &Project, folder: &str, size: usize, source: &str) -> (String, String) {
    let actor = |number: usize| source.replace("NUMBER", &number.to_string());
    (0..size).for_each(|n| project.write(&format!("{folder}/actor{n}.rs"), &actor(n)));
    let modules: String = (0..size).map(|number| format!("mod actor{number};\n")).collect();
    (modules + ANNOUNCE, actor(0))
}

pub fn plain_cargo(project: Project, size: usize) -> Contender {
    let (root, first) = write_actors(&project, "src", size, ACTOR);
    let entity =
        |n| format!("[[entity]]\nid = \"e{n}\"\nscript = [{{ behaviour = \"Actor{n}\" }}]\n");
    project.fill(&(root + "rekindle::export!();\n"), &(0..size).map(entity).collect::<String>());
    Contender { project, edited: (first, "src/actor0.rs"), cargo: Some("build"), game: None }
}

pub fn rekindle(project: Project, size: usize) -> Contender {
    let contender = plain_cargo(project, size);
    let mut command = support::rekindle();
    command.args(["run", "--headless", "--watch"]);
    Contender { cargo: None, game: Some(Game::start(command, &contender.project)), ..contender }
}

/// The same logic as plain structs in `folder`, with a `Game` and a `tick` for them.
fn write_plain(project: &Project, folder: &str, size: usize) -> (String, String) {
    project.write("engine/Cargo.toml", &manifest("engine", "glam = \"0.33\""));
    project.write("engine/src/lib.rs", include_str!("fixtures/engine.rs"));
    let lines = ACTOR.lines().filter(|line| !line.contains("#[field"));
    let source = lines.map(|line| format!("{line}\n")).collect::<String>();
    let source = source.replace("#[behaviour]", "#[derive(Default)]").replace("rekindle", "engine");
    let (root, first) = write_actors(project, folder, size, &source);
    let each = |line: fn(usize) -> String| (0..size).map(line).collect::<String>();
    let fields = each(|n| format!("a{n}: actor{n}::Actor{n},\n"));
    let starts = each(|n| format!("game.a{n}.start(ctx);\n"));
    let updates = each(|n| format!("game.a{n}.update(ctx, 1.0 / 60.0);\n"));
    let game = format!(
        "use engine::prelude::*;
         #[derive(Default)]
         pub struct Game {{ ctx: Ctx, {fields} }}
         #[unsafe(no_mangle)]
         pub fn tick(game: &mut Game) {{
             let ctx = &mut game.ctx;
             if ctx.time == 0.0 {{ {starts} }}
             ctx.time += 1.0 / 60.0;
             {updates}
         }}\n"
    );
    (root + &game, first)
}

fn manifest(name: &str, dependencies: &str) -> String {
    format!(
        "[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"2024\"\n\n[dependencies]\n{dependencies}\n"
    )
}

fn main_loop(setup: &str, tick: &str) -> String {
    let sleep = "std::thread::sleep(std::time::Duration::from_secs(1) / 60)";
    format!("fn main() {{ {setup}; loop {{ {tick}; {sleep}; }} }}\n")
}

pub fn hot_lib_reloader(project: Project, size: usize) -> Contender {
    let (root, first) = write_plain(&project, "lib/src", size);
    project.write("lib/src/lib.rs", &root);
    let dylib = "engine.path = \"../engine\"\n[lib]\ncrate-type = [\"rlib\", \"dylib\"]";
    project.write("lib/Cargo.toml", &manifest("lib", dylib));
    let dependencies = "hot-lib-reloader = \"0.8\"\nlib.path = \"lib\"\n[workspace]";
    project.write("Cargo.toml", &manifest("game", dependencies));
    let hot = "#[hot_lib_reloader::hot_module(dylib = \"lib\")]
               mod hot { hot_functions_from_file!(\"lib/src/lib.rs\"); pub use lib::Game; }\n";
    let main = main_loop("let mut game = hot::Game::default()", "hot::tick(&mut game)");
    project.write("src/main.rs", &(hot.to_owned() + &main));
    run(&mut cargo(&project, "build -p lib"));
    let game = Some(Game::start(cargo(&project, "run"), &project));
    Contender { project, edited: (first, "lib/src/actor0.rs"), cargo: Some("build -p lib"), game }
}

pub fn subsecond(project: Project, size: usize) -> Result<Contender, String> {
    // `dx` looks for updates, so it gets a network of its own, with only loopback.
    let alone = |program: &str| {
        let mut command = Command::new("unshare");
        let script = format!("ip link set lo up && exec {program}");
        command.args(["--map-root-user", "--net", "sh", "-c", &script]);
        command.env("DX_TELEMETRY_ENABLED", "false").env_remove("CARGO_TARGET_DIR");
        command
    };
    if !alone("dx --version").output().is_ok_and(|it| it.status.success()) {
        return Err("subsecond is not installed: it needs `dx` 0.7, `unshare` and `ip`".into());
    }
    let (root, first) = write_plain(&project, "src", size);
    let dependencies = "dioxus-devtools = \"0.7\"\nengine.path = \"engine\"\n[workspace]";
    project.write("Cargo.toml", &manifest("game", dependencies));
    let setup = "dioxus_devtools::connect_subsecond(); let mut game = Game::default()";
    let main =
        main_loop(setup, "dioxus_devtools::subsecond::HotFn::current(tick).call((&mut game,))");
    project.write("src/main.rs", &(root.replace("#[unsafe(no_mangle)]", "") + &main));
    run(&mut cargo(&project, "fetch"));
    let serve = "dx serve --hot-patch --desktop --offline --interactive false --addr 127.0.0.1";
    let game = Some(Game::start(alone(serve), &project));
    Ok(Contender { project, edited: (first, "src/actor0.rs"), cargo: None, game })
}
