//! Plays what a session's game asks for. Files are read and the device is opened on a thread of
//! its own, so neither the session nor a window waits for them.

mod alsa;
mod clips;
mod mixer;

pub use clips::read_sound;

use alsa::Output;
use clips::Clips;
use mixer::Mixer;
use rekindle_model::diagnostic::Level;
use rekindle_model::presentation::Cue;
use rekindle_session::{Event, State};
use std::path::PathBuf;
use std::sync::mpsc::{Sender, channel};
use std::time::{Duration, Instant};

/// A sound that has waited longer than this behind others is better not heard.
const MAX_DELAY: Duration = Duration::from_millis(500);

/// Listens to a session. Dropping it ends every sound.
pub struct Speaker {
    orders: Sender<Order>,
    ambience: Ambience,
}

/// All that decides which loops are heard.
#[derive(Clone, Default, PartialEq)]
struct Ambience {
    state: State,
    loops: Vec<(String, Cue)>,
    assets_revision: u64,
    /// Where the project is now.
    root: PathBuf,
}

enum Order {
    Play(Cue, Instant),
    Follow(Ambience),
}

impl Speaker {
    pub fn new(project: PathBuf, say: impl Fn(Level, String) + Send + 'static) -> Self {
        let (orders, inbox) = channel();
        std::thread::spawn(move || {
            let mut player = Player {
                clips: Clips::new(project),
                device: Device::Closed,
                has_noted_silence: false,
                say: Box::new(say),
            };
            inbox.into_iter().for_each(|order| player.obey(order));
        });
        Self { orders, ambience: Ambience::default() }
    }

    pub fn hear(&mut self, event: &Event) {
        let ambience = match event {
            Event::Sound(cue) => return self.order(Order::Play(cue.clone(), Instant::now())),
            Event::View(view) => {
                Ambience { loops: view.snapshot.overlay.loops.clone(), ..self.ambience.clone() }
            }
            Event::Status(status) => Ambience {
                state: if status.span.is_replaying { State::Paused } else { status.state },
                assets_revision: status.assets_revision,
                root: status.root.clone(),
                ..self.ambience.clone()
            },
            _ => return,
        };
        if ambience != self.ambience {
            self.ambience = ambience.clone();
            self.order(Order::Follow(ambience));
        }
    }

    fn order(&self, order: Order) {
        // Without its thread, the game goes on in silence.
        let _ = self.orders.send(order);
    }
}

struct Player {
    clips: Clips,
    device: Device,
    has_noted_silence: bool,
    say: Box<dyn Fn(Level, String)>,
}

/// It is open from a play's first sound to its end.
enum Device {
    Closed,
    Open { mixer: Box<Mixer>, _output: Output },
    Missing,
}

impl Player {
    fn obey(&mut self, order: Order) {
        if let Order::Follow(Ambience { root, .. }) = &order
            && root.is_absolute()
        {
            self.clips.project.clone_from(root);
        }
        let warn = |complaint| (self.say)(Level::Warning, complaint);
        match order {
            Order::Play(cue, asked_at) => {
                let is_in_time = asked_at.elapsed() < MAX_DELAY;
                if let Some(clip) = self.clips.get(&cue.path, warn).filter(|_| is_in_time) {
                    self.open().into_iter().for_each(|mixer| mixer.play(&clip, &cue));
                }
            }
            Order::Follow(Ambience { state: State::Editing, .. }) => self.device = Device::Closed,
            Order::Follow(Ambience { state: State::Paused, .. }) => {
                self.mixer().into_iter().for_each(Mixer::pause_loops);
            }
            Order::Follow(Ambience { loops, .. }) => {
                let load = |(entity, cue): (String, Cue)| {
                    let clip = self.clips.get(&cue.path, warn)?;
                    Some(((entity, cue.path.clone()), clip, cue))
                };
                let loops: Vec<_> = loops.into_iter().filter_map(load).collect();
                if let Some(mixer) = if loops.is_empty() { self.mixer() } else { self.open() } {
                    mixer.set_loops(loops);
                }
            }
        }
    }

    fn mixer(&mut self) -> Option<&mut Mixer> {
        if let Device::Open { mixer, .. } = &mut self.device { Some(mixer) } else { None }
    }

    fn open(&mut self) -> Option<&mut Mixer> {
        if matches!(self.device, Device::Closed) {
            let (mixer, renderer) = Mixer::new();
            self.device = match Output::open(renderer) {
                Ok(output) => Device::Open { mixer: mixer.into(), _output: output },
                Err(cause) => {
                    if !std::mem::replace(&mut self.has_noted_silence, true) {
                        (self.say)(Level::Info, format!("Playing without sound: {cause}"));
                    }
                    Device::Missing
                }
            };
        }
        self.mixer()
    }
}
