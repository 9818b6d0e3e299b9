//! One generated game, running under Rekindle and under each peer.

use crate::support::{self, PATIENCE, Project, run};
use std::io::{BufRead, BufReader};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, UNIX_EPOCH};

const ACTOR: &str = include_str!("fixtures/actor.rs");
const RULES: &str = include_str!("fixtures/rules.rs");
const ANNOUNCE: &str = include_str!("fixtures/announce.rs");
/// A first build includes the dependencies.
const FIRST_BUILD: Duration = Duration::from_secs(1800);
/// A peer may still be tidying up, or deaf to saves, just after its reload.
const REST: Duration = Duration::from_millis(700);

pub struct Contender {
    project: Project,
    /// The folder of the actors, and how many there are.
    actors: (&'static str, usize),
    /// The arguments of a cargo to run at each save.
    cargo: Option<&'static str>,
    game: Option<Game>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Edit {
    /// Changes a number in `update`. Every other one adds a line there too.
    Body,
    NewField,
}

impl Contender {
    /// Saves an edit, each time of another actor. Returns the milliseconds until it runs, or without
    /// a game until it is built.
    pub fn edit(&mut self, edit: Edit, revision: u32) -> f64 {
        std::thread::sleep(REST);
        let (folder, size) = self.actors;
        let path = format!("{folder}/actor{}.rs", 7 * revision as usize % size);
        let source = self.project.read(&path);
        let (before, rest) = source.split_once("&mut self.revision, ").unwrap();
        let line = ["", "\n        self.fatigue += 0.001;"][revision as usize % 2];
        let mut source = format!(
            "{before}&mut self.revision, {revision});{line}{}",
            rest.split_once(");").unwrap().1
        );
        if edit == Edit::NewField {
            source = source.replace("    home:", &format!("    added{revision}: f32,\n    home:"));
        }
        let now = || UNIX_EPOCH.elapsed().unwrap().as_secs_f64();
        let saved_at = now();
        std::fs::write(self.project.path(&path), source).unwrap();
        self.cargo.into_iter().for_each(|arguments| run(&mut cargo(&self.project, arguments)));
        let ran_at = self.game.as_mut().map_or_else(now, |game| game.wait_for(revision, PATIENCE));
        self.await_compilers();
        (ran_at - saved_at) * 1000.0
    }

    /// The full build behind a patch must not slow the next contender.
    fn await_compilers(&self) {
        let pattern = format!("incremental={}/", self.project.root.display());
        while Command::new("pgrep").args(["-f", &pattern]).output().unwrap().status.success() {
            std::thread::sleep(Duration::from_millis(100));
        }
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

pub fn cargo(project: &Project, arguments: &str) -> Command {
    let mut command = Command::new("cargo");
    command.args(arguments.split(' ')).current_dir(&project.root).env_remove("CARGO_TARGET_DIR");
    command
}

/// Writes the game's modules into `folder`, and returns the lines of the root module.
fn write_actors(project: &Project, folder: &str, size: usize, adapt: fn(&str) -> String) -> String {
    for number in 0..size {
        let foe = ((number + 1) % size).to_string();
        let actor = ACTOR.replace("NUMBER", &number.to_string()).replace("FOE", &foe);
        project.write(&format!("{folder}/actor{number}.rs"), &adapt(&actor));
    }
    project.write(&format!("{folder}/rules.rs"), &adapt(RULES));
    let modules: String = (0..size).map(|number| format!("mod actor{number};\n")).collect();
    modules + "mod rules;\n" + ANNOUNCE
}

pub fn plain_cargo(project: Project, size: usize) -> Contender {
    let root = write_actors(&project, "src", size, str::to_owned);
    let entity =
        |n| format!("[[entity]]\nid = \"e{n}\"\nscript = [{{ behaviour = \"Actor{n}\" }}]\n");
    project.fill(&(root + "rekindle::export!();\n"), &(0..size).map(entity).collect::<String>());
    Contender { project, actors: ("src", size), cargo: Some("build"), game: None }
}

pub fn rekindle(project: Project, size: usize) -> Contender {
    let contender = plain_cargo(project, size);
    let mut command = support::rekindle();
    command.args(["run", "--headless", "--watch"]);
    Contender { cargo: None, game: Some(Game::start(command, &contender.project)), ..contender }
}

/// The same logic as plain structs in `folder`, with a `Game` and a `tick` for them.
fn write_plain(project: &Project, folder: &str, size: usize) -> String {
    project.write("engine/Cargo.toml", &manifest("engine", "glam = \"0.33\""));
    project.write("engine/src/lib.rs", include_str!("fixtures/engine.rs"));
    let root = write_actors(project, folder, size, |source| {
        let lines = source.lines().filter(|line| !line.contains("#[field"));
        let source =
            lines.map(|line| format!("{line}\n")).collect::<String>().replace("rekindle", "engine");
        source
            .replace("#[behaviour]", "#[derive(Default)]")
            .replace("#[global]", "#[derive(Default)]")
    });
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
    root + &game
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
    let root = write_plain(&project, "lib/src", size);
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
    Contender { project, actors: ("lib/src", size), cargo: Some("build -p lib"), game }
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
    let root = write_plain(&project, "src", size);
    let dependencies = "dioxus-devtools = \"0.7\"\nengine.path = \"engine\"\n[workspace]";
    project.write("Cargo.toml", &manifest("game", dependencies));
    let setup = "dioxus_devtools::connect_subsecond(); let mut game = Game::default()";
    let main =
        main_loop(setup, "dioxus_devtools::subsecond::HotFn::current(tick).call((&mut game,))");
    project.write("src/main.rs", &(root.replace("#[unsafe(no_mangle)]", "") + &main));
    run(&mut cargo(&project, "fetch"));
    let serve = "dx serve --hot-patch --desktop --offline --interactive false --addr 127.0.0.1";
    let game = Some(Game::start(alone(serve), &project));
    Ok(Contender { project, actors: ("src", size), cargo: None, game })
}
