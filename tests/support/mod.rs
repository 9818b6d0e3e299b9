//! Real projects in temporary folders, and the real executable to run them with.

mod command;
mod game;
mod playing;
mod project;
mod server;
mod window;

pub use command::{final_world, outcome, output_of};
pub use game::Game;
pub use project::{Project, checkout, rekindle};
pub use server::Server;
pub use window::Window;

use std::io::{BufRead, BufReader, Read};
use std::process::Command;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

/// Only a test that is going to fail waits this long.
pub const PATIENCE: Duration = Duration::from_secs(300);

pub const JUMPER: &str = include_str!("../fixtures/jumper.rs");

/// Jumps in tick 31, and plays up to tick 120.
pub fn jump(server: &mut Server) {
    server.step(30);
    server.tap("Space");
    server.step(90);
}

/// One entity, `cube`, with the behaviour `Probe`.
pub fn scene_with(fields: &str) -> String {
    format!(
        "format = 1\n\n[[entity]]\nid = \"cube\"\n\n[[entity.script]]\nbehaviour = \"Probe\"\nfields = {{ {fields} }}\n"
    )
}

/// A library with the behaviour `Probe`.
pub fn probe(fields: &str, hooks: &str) -> String {
    format!(
        "#![allow(unused, invalid_null_arguments)]\nuse rekindle::prelude::*;\nrekindle::export!();\n\n\
         #[behaviour]\npub struct Probe {{\n{fields}\n}}\n\nimpl Behaviour for Probe {{\n{hooks}\n}}\n"
    )
}

/// A `Probe` whose `update` sets `answer`, an integer, to `expression`.
pub fn answering(expression: &str) -> String {
    let update = format!(
        "fn update(&mut self, _: &mut Ctx, _: f32) {{ self.ticks += 1; self.answer = {expression}; }}"
    );
    probe("answer: i64, ticks: u64,", &update)
}

/// Waits for something that sends no notification.
#[track_caller]
pub fn eventually(what: &str, mut is_so: impl FnMut() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !is_so() {
        assert!(Instant::now() < deadline, "it never came about that {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

#[track_caller]
pub fn run(command: &mut Command) {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
}

pub fn signal(name: &str, pid: impl ToString) {
    run(Command::new("kill").args(["-s", name, &pid.to_string()]));
}

/// A number from a process's status, such as `Threads`, or `VmRSS` in KiB.
pub fn proc_status(pid: impl std::fmt::Display, key: &str) -> u64 {
    let status = std::fs::read_to_string(format!("/proc/{pid}/status")).unwrap();
    let line = status.lines().find(|line| line.starts_with(key)).unwrap();
    line.split_whitespace().nth(1).unwrap().parse().unwrap()
}

#[allow(dead_code, reason = "for the benchmarks")]
pub fn summary(mut milliseconds: Vec<f64>) -> String {
    milliseconds.sort_by(f64::total_cmp);
    let at = |share: f64| milliseconds[(milliseconds.len() as f64 * share) as usize];
    format!("median {:.1} ms, 95th percentile {:.1} ms", at(0.5), at(0.95))
}

/// A process that has ended may linger until somebody collects it.
pub fn is_gone(pid: impl std::fmt::Display) -> bool {
    std::fs::read_to_string(format!("/proc/{pid}/stat")).map_or(true, |stat| stat.contains(") Z "))
}

/// The lines of a child's output, which can then be waited for with [`PATIENCE`].
pub fn lines_of(output: impl Read + Send + 'static) -> Receiver<String> {
    let (sender, lines) = mpsc::channel();
    std::thread::spawn(move || {
        BufReader::new(output).lines().map_while(Result::ok).try_for_each(|it| sender.send(it))
    });
    lines
}

/// The project of a test that [`this_test`] has started.
pub fn inherited_project() -> Option<Project> {
    std::env::var_os("REKINDLE_TEST_PROJECT").map(|root| Project::at(root.into()))
}

/// A process with threads cannot safely set its own environment, so a test that needs to runs itself.
pub fn this_test(name: &str, project: &Project) -> Command {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["--exact", name, "--nocapture"]).env("REKINDLE_TEST_PROJECT", &project.root);
    command
}
