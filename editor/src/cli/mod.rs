//! The command line. Results go to stdout; progress, logs and errors go to stderr.

mod check;
mod ctl;
mod export;
mod opening;
mod test;

use crate::ui::Editor;
use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand, ValueEnum};
use opening::{default_project, options_for};
use rekindle_player::client::Client;
use rekindle_player::run::{self, PlayArgs};
use rekindle_player::window::open_window;
use rekindle_player::{exported, terminal};
use rekindle_session::project::{self, Project, Upgrade};
use rekindle_session::{Options, command};
use rekindle_session::{Role, control};

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// Write game behaviours in Rust, press Play, save, and the running game changes.
#[derive(Parser)]
#[command(name = "rekindle", version, args_conflicts_with_subcommands = true)]
#[command(after_help = "\
Examples:
  rekindle new my-game                     make a project
  rekindle my-game                         open it in the editor
  rekindle run my-game --watch             play it, and reload on each save
  rekindle export my-game --out dist       write a game that needs no Rust

Exit status: 0 success, 1 the project is at fault, 2 wrong usage.")]
struct Cli {
    /// The project to open in the editor [default: the current folder]
    project: Option<PathBuf>,
    /// A recording to open, from the project's folder or the current one
    #[arg(long, value_name = "FILE")]
    recording: Option<String>,
    /// The tick to open it at [default: the first that differs, or else the last]
    #[arg(long, value_name = "N", requires = "recording")]
    frame: Option<u64>,
    /// Play it on today's scenes, prefabs and assets
    #[arg(long, requires = "recording")]
    current_scenes: bool,
    #[command(subcommand)]
    command: Option<CliCommand>,
}

#[derive(Subcommand)]
enum CliCommand {
    /// Make a project, named after its folder
    New {
        /// A new or empty folder
        dir: PathBuf,
        /// What it starts with
        #[arg(long, default_value = "plain")]
        template: Template,
    },
    /// Play a scene without the editor's panels
    Run {
        /// The project's folder
        #[arg(default_value = ".")]
        project: PathBuf,
        #[command(flatten)]
        play: PlayArgs,
    },
    /// Build, then check every scene and prefab against the behaviours
    Check {
        /// The project's folder
        #[arg(default_value = ".")]
        project: PathBuf,
    },
    /// Replay the recordings, and report where the game now differs from them
    Test(test::TestArgs),
    /// Send a command to the project's running editor
    Ctl(ctl::CtlArgs),
    /// Run a session with no window, controlled by JSON-RPC on stdin and stdout
    Serve {
        /// The project's folder
        #[arg(default_value = ".")]
        project: PathBuf,
    },
    /// Debug the running editor's mods: the Debug Adapter Protocol on stdin and stdout
    Dap {
        /// The project's folder
        #[arg(default_value = ".")]
        project: PathBuf,
    },
    /// Write the game as a folder that plays where no Rust is installed
    Export(export::ExportArgs),
    /// Replace the project's copy of the SDK with this Rekindle's
    Upgrade {
        /// The project's folder
        #[arg(default_value = ".")]
        project: PathBuf,
    },
    /// Print the script that completes this command line in a shell
    #[command(after_help = "\
Examples:
  source <(rekindle completions bash)
  rekindle completions fish > ~/.config/fish/completions/rekindle.fish")]
    Completions {
        /// The shell to write it for
        shell: clap_complete::Shell,
    },
}

#[derive(Clone, Copy, ValueEnum)]
enum Template {
    /// A spinning cube
    Plain,
    /// A twin-stick shooter, with prefabs, sounds and a wave script
    Arena,
    /// A 3D platformer, with an animated character, moving platforms and particles
    Platformer,
}

/// Runs the `rekindle` executable.
pub fn main() -> ExitCode {
    rekindle_session::serve_if_child();
    terminal::conclude(exported::play_if_beside().unwrap_or_else(|| obey(Cli::parse())))
}

fn obey(cli: Cli) -> Result<()> {
    match cli.command {
        None => {
            let Cli { project, recording, frame, current_scenes, .. } = cli;
            let open = recording.map(|path| command::OpenRecording { path, frame, current_scenes });
            edit(&project.unwrap_or_else(default_project), open)
        }
        Some(CliCommand::New { dir, template }) => new(&dir, template),
        Some(CliCommand::Run { project, play }) => run::run(Project::open(&project)?, &play),
        Some(CliCommand::Check { project }) => check::check(&project),
        Some(CliCommand::Test(arguments)) => test::test(&arguments),
        Some(CliCommand::Ctl(arguments)) => ctl::ctl(&arguments),
        Some(CliCommand::Serve { project }) => serve(&project),
        Some(CliCommand::Dap { project }) => {
            control::adapt(&project, std::io::stdin().lock(), std::io::stdout());
            Ok(())
        }
        Some(CliCommand::Export(arguments)) => export::export(&arguments),
        Some(CliCommand::Upgrade { project }) => upgrade(&project),
        Some(CliCommand::Completions { shell }) => completions(shell),
    }
}

fn edit(project: &Path, recording: Option<command::OpenRecording>) -> Result<()> {
    let options = Options { watch: true, views: true, role: Role::Editor, ..options_for(project)? };
    let title = format!("{} – Rekindle", options.project.name());
    let recording = recording.map(|open| {
        let path = options.project.file_meant_by(Path::new(&open.path)).display().to_string();
        command::OpenRecording { path, ..open }
    });
    let shown = open_window(&title, |context| {
        let client = Client::open(options, |_| {})?;
        recording.into_iter().for_each(|open| client.send(open));
        Ok(Editor::new(context, client))
    });
    shown.or_else(|reason| {
        terminal::say(format_args!(
            "Cannot open the editor: {reason}.\nPlaying in the terminal instead. Save a source \
             file to reload it; Ctrl+C ends."
        ));
        run::run(Project::open(project)?, &PlayArgs::in_terminal())
    })
}

fn new(folder: &Path, template: Template) -> Result<()> {
    let template = match template {
        Template::Plain => project::Template::Plain,
        Template::Arena => project::Template::Arena,
        Template::Platformer => project::Template::Platformer,
    };
    let project = project::create(folder, template)?;
    let (name, folder) = (project.name(), shell_escape::escape(folder.to_string_lossy()));
    Ok(writeln!(std::io::stdout(), "Made the project {name}. Open it with: rekindle {folder}")?)
}

fn upgrade(project: &Path) -> Result<()> {
    let (project, version) = (Project::open(project)?, env!("CARGO_PKG_VERSION"));
    let report = match project.upgrade_sdk()? {
        Upgrade::UpToDate => format!("The SDK is that of Rekindle {version} already."),
        Upgrade::Restored => format!("Wrote the SDK of Rekindle {version}."),
        Upgrade::Replaced(old) => {
            format!(
                "Wrote the SDK of Rekindle {version}. The old copy is in {}",
                project.display(&old)
            )
        }
    };
    writeln!(std::io::stdout(), "{report}")?;
    for file in project.upgrade_editor_files()? {
        writeln!(std::io::stdout(), "Wrote {file}.")?;
    }
    if project.add_test_dependency()? {
        writeln!(std::io::stdout(), "Added rekindle-test to Cargo.toml, for unit tests.")?;
    }
    Ok(())
}

fn completions(shell: clap_complete::Shell) -> Result<()> {
    // The generator panics if it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "rekindle", &mut script);
    Ok(std::io::stdout().write_all(&script)?)
}

fn serve(project: &Path) -> Result<()> {
    let options = Options { watch: true, role: Role::Editor, ..options_for(project)? };
    Ok(control::serve(options, std::io::stdin().lock(), std::io::stdout())?)
}
