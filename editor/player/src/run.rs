//! Plays a game from start to end: `rekindle run`, and an exported game.

use crate::client::Client;
use crate::game_view::screenshot;
use crate::game_window::play_in_window;
use crate::host::Host;
use crate::terminal;

use anyhow::{Context, Error, Result, bail, ensure};
use clap::Args;
use rekindle_model::diagnostic::Level;
use rekindle_session::project::Project;
use rekindle_session::world_to_json;
use rekindle_session::{BuildState, Options, State, command};
use std::io::Write;
use std::path::PathBuf;

// An exported game takes these too.
#[derive(Args, Default)]
pub struct PlayArgs {
    /// The scene to play, from the project's folder or the current one
    #[arg(long, value_name = "FILE")]
    scene: Option<PathBuf>,
    /// Open no window. With --frames, run as fast as possible
    #[arg(long)]
    headless: bool,
    /// End after this many ticks
    #[arg(long, value_name = "N")]
    frames: Option<u64>,
    /// The seed of the random numbers
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Reload on each save, and wait for a fix after an error or a fault
    #[arg(long)]
    watch: bool,
    /// Build the behaviours fully optimised
    #[arg(long)]
    release: bool,
    /// Print the final world
    #[arg(long)]
    json: bool,
    /// Draw the final world into a picture
    #[arg(long, value_name = "FILE.png")]
    screenshot: Option<PathBuf>,
}

impl PlayArgs {
    pub fn in_terminal() -> Self {
        Self { headless: true, watch: true, ..Self::default() }
    }
}

pub fn run(project: Project, arguments: &PlayArgs) -> Result<()> {
    let mut options = Options { watch: arguments.watch, ..Options::new(project)? };
    (options.views, options.release) = (!arguments.headless, arguments.release);
    options.scene = arguments.scene.as_ref().map(|scene| options.project.file_meant_by(scene));
    let title = options.project.name();
    let client = if options.project.is_exported() {
        Client::open(options, terminal::quiet_reporter())?
    } else {
        Client::open(options, terminal::reporter())?
    };
    let mut run = Run { arguments, client: &client, played_generation: 0, outcome: None };

    let mut is_headless = arguments.headless;
    if !is_headless && let Err(reason) = play_in_window(&title, &client, || run.is_over()) {
        // Without a console, nothing would show it or end it.
        let would_be_unseen =
            cfg!(windows) && client.options().project.is_exported() && arguments.frames.is_none();
        ensure!(!would_be_unseen, "cannot open a window: {reason}");
        terminal::say(format_args!("Cannot open a window: {reason}. Playing without one."));
        is_headless = true;
    }
    if is_headless {
        let waiter = std::thread::current();
        client.on_change(move || waiter.unpark());
        while !run.is_over() {
            std::thread::park();
        }
    }
    run.outcome.transpose()?;
    report_final_world(arguments, &client)
}

struct Run<'a> {
    arguments: &'a PlayArgs,
    client: &'a Client,
    played_generation: u64,
    outcome: Option<Result<()>>,
}

impl Run<'_> {
    /// Presses Play once there is something to play, and sees whether the end has come.
    fn is_over(&mut self) -> bool {
        if self.outcome.is_none() {
            self.outcome = match self.advance() {
                Ok(is_done) => is_done.then_some(Ok(())),
                Err(_) if self.arguments.watch => None,
                Err(error) => Some(Err(error)),
            };
        }
        self.outcome.is_some()
    }

    fn advance(&mut self) -> Result<bool> {
        let PlayArgs { frames, seed, headless, .. } = *self.arguments;
        let status = self.client.status();
        if status.fault.is_some() {
            bail!("the game stopped at a fault");
        } else if status.state != State::Editing {
            return Ok(status.has_quit || frames.is_some_and(|frames| status.frame >= frames));
        } else if let Some(problem) = status.document.problem {
            bail!(problem);
        }
        match status.build {
            BuildState::Building(_) => Ok(false),
            BuildState::Failed if self.client.options().project.is_exported() => {
                bail!("the game cannot be loaded")
            }
            BuildState::Failed => bail!("the build failed"),
            BuildState::Loaded if status.generation == self.played_generation => {
                bail!("the game has ended")
            }
            BuildState::Loaded => {
                self.played_generation = status.generation;
                let unpaced = headless && frames.is_some();
                let play = command::PlayThrough { seed, until: frames, unpaced };
                self.client.call(play).map_err(Error::msg)?;
                self.advance()
            }
        }
    }
}

fn report_final_world(arguments: &PlayArgs, client: &Client) -> Result<()> {
    if arguments.json {
        let status = client.call(command::Pause).map_err(Error::msg)?;
        let entities = client.call(command::GetEntities).map_err(Error::msg)?;
        writeln!(std::io::stdout(), "{}", world_to_json(status.frame, &entities))?;
    }
    if let Some(path) = &arguments.screenshot {
        let view = client.call(command::GetView).map_err(Error::msg)?;
        let (picture, complaints) = screenshot(&view.snapshot, client.options().project.root())?;
        let saved = picture.save_with_format(path, image::ImageFormat::Png);
        saved.with_context(|| format!("cannot write {}", path.display()))?;
        let (errors, warnings): (Vec<_>, Vec<_>) =
            complaints.into_iter().partition(|it| it.0 == Level::Error);
        warnings.into_iter().for_each(|warning| client.report_asset(warning));
        ensure!(
            errors.is_empty(),
            Vec::from_iter(errors.into_iter().map(|it| it.1)).join("\nerror: ")
        );
    }
    Ok(())
}
